/* frontend/php/lower_call.c: calls and `new`: the push that begins each kind, the arguments, and the call itself. */
#include "bytecode/function_flags.h"
#include "frontend/php/ast_text.h"
#include "frontend/php/lowering.h"

/* The arguments that have been pushed. */
typedef struct Arguments {
    uint32_t cells;
    uint32_t flags; /* CallFlags */
    VEC(Key) names;
    const Func *callee; /* if the file has already declared it, or else NULL */
} Arguments;

/* Arguments */

static Instruction *emit_pass(Lowering *lower, Opcode op, Arguments *arguments, String *name)
{
    Instruction *pass = emit(lower, op);

    pass->imm[0].index = arguments->cells++;
    pass->imm[1].string = name;
    if (name)
        VEC_PUSH(lower->file->scratch, arguments->names, key_name(name));
    return pass;
}

static void pass_operand(Lowering *lower, Arguments *arguments, String *name, Operand operand)
{
    emit_pass(lower, OP_Pass, arguments, name)->imm[2].operand = operand;
}

static bool is_known_by_value(const Arguments *arguments)
{
    const FuncInfo *callee = arguments->callee ? &arguments->callee->info : NULL;

    return callee && arguments->cells < callee->params.count &&
           !(callee->params.items[arguments->cells].flags & PARAM_BY_REF);
}

/* Whether the chain starts at a computed value, no part of which can be passed by reference. */
static bool starts_at_temporary(Lowering *lower, Ast *node)
{
    Value value;

    while (node->kind == AST_INDEX ? node->index.offset != NULL : node->kind == AST_PROPERTY)
        node = node->kind == AST_INDEX ? node->index.base : node->member.base;
    return !is_variable(node) && !fold(lower, node, &value) &&
           (!gives_writable_result(node) || is_operator_call(lower, node));
}

static void pass_value(Lowering *lower, Arguments *arguments, String *name, Ast *node)
{
    locate(lower, node);
    if (!name && is_known_by_value(arguments)) {
        pass_operand(lower, arguments, name, lower_operand(lower, node));
    } else if (is_variable(node) && !is_local(node) && !is_variable_named(node, SLICE("this")) &&
               !is_short_circuited(node) && !is_variable_named(node, SLICE("GLOBALS")) &&
               !starts_at_temporary(lower, node)) {
        Path *path = lower_plain_path(lower, node, PATH_ARGUMENT);
        emit_pass(lower, OP_PassPath, arguments, name)->imm[2].path = path;
    } else if (node->kind == AST_ASSIGN_REFERENCE && is_local(node->binary.left)) {
        lower_effect(lower, node);
        pass_operand(lower, arguments, name, local_operand(local_of(lower, node->binary.left, PATH_WRITE)));
    } else if (node->kind == AST_ASSIGN && node->binary.left->kind == AST_ARRAY &&
               pattern_has_references(node->binary.left)) {
        lower_destructured_source(lower, node->binary.left, node->binary.right);
        emit_pass(lower, OP_PassResult, arguments, name);
    } else if (gives_writable_result(node)) {
        emit_push(lower, is_call(node) ? lower_whole_call(lower, node, CALL_KEEPS_REF) : lower_reference(lower, node));
        emit_pass(lower, OP_PassResult, arguments, name);
    } else {
        pass_operand(lower, arguments, name, lower_operand(lower, node));
    }
}

static void pass_spread(Lowering *lower, Arguments *arguments, Ast *node)
{
    if (arguments->names.count)
        refuse(lower, "Cannot use argument unpacking after named arguments");
    if (!(arguments->flags & CALL_SPREADS)) {
        arguments->flags |= CALL_SPREADS;
        arguments->cells++;
        emit_push(lower, empty_array_literal(lower));
    }
    Path *source = bare_path(lower, lower_operand(lower, node));
    Instruction *spread = emit(lower, OP_PassSpread);
    spread->imm[0].index = arguments->cells - 1;
    spread->imm[1].path = source;
}

static void check_positional(Lowering *lower, const Arguments *arguments)
{
    if (arguments->flags & CALL_SPREADS)
        refuse(lower, "Cannot use positional argument after argument unpacking");
    else if (arguments->names.count)
        refuse(lower, "Cannot use positional argument after named argument");
}

static Operand emit_call(Lowering *lower, const Arguments *arguments)
{
    Array *names = arguments->names.count ? distinct_keys(lower, arguments->names.items, arguments->names.count) : NULL;
    Instruction *call = emit(lower, OP_Call);

    call->imm[0].index = arguments->cells;
    call->imm[1].index = arguments->flags;
    call->imm[2].keys = names;
    return STACK_OPERAND;
}

static Operand call_with(Lowering *lower, Operand argument, uint32_t flags)
{
    Arguments arguments = {.flags = flags};

    pass_operand(lower, &arguments, NULL, argument);
    return emit_call(lower, &arguments);
}

void emit_error(Lowering *lower, const String *message)
{
    emit_unary(lower, OP_PushNew, text_literal(lower, SLICE("Error")));
    call_with(lower, literal(lower, value_string(message)), 0);
    emit(lower, OP_Pop);
    emit_unary(lower, OP_Throw, STACK_OPERAND);
}

static const Func *known_callee(Lowering *lower, const Ast *call)
{
    if (call->kind != AST_CALL || call->call.callee->kind != AST_NAME || !lower->file->hoisted_functions.entries.count)
        return NULL;
    ResolvedName function = resolve_name(lower, call->call.callee, IMPORT_FUNCTION);
    return function.fallback ? NULL : name_map_find(&lower->file->hoisted_functions, string_slice(function.name));
}

/* PHP knows that these builtins write to their first argument, so passing $http_response_header to one is no read. */
static void settle_response_header(Lowering *lower, const Ast *call)
{
    if (call->kind != AST_CALL || call->call.callee->kind != AST_NAME || !call->call.arguments.count ||
        !is_variable_named(call->call.arguments.items[0], SLICE("http_response_header")))
        return;
    ResolvedName function = resolve_name(lower, call->call.callee, IMPORT_FUNCTION);
    lower->response_header_settled |=
        !function.fallback &&
        is_one_of(string_slice(function.name), "array_shift array_unshift array_pop array_push array_splice "
                                               "array_walk end reset next prev sort rsort usort");
}

static Arguments pass_arguments(Lowering *lower, const Ast *call, uint32_t flags)
{
    AstList nodes = call->call.arguments;
    Arguments arguments = {.flags = flags, .callee = known_callee(lower, call)};
    NameMap names = {0};

    settle_response_header(lower, call);
    for (uint32_t i = 0; i < nodes.count; i++) {
        Ast *node = nodes.items[i];
        if (node->kind == AST_SPREAD) {
            pass_spread(lower, &arguments, node->operand);
        } else if (node->kind == AST_NAMED_ARGUMENT) {
            String *name = intern(lower, node->named_argument.name);
            pass_value(lower, &arguments, name, node->named_argument.value);
            void **seen = name_map_place(lower->file->scratch, &names, string_slice(name));
            /* A name that is given twice is an error only when the call is reached, but a call cannot list it twice. */
            if (*seen)
                emit_error(lower, intern_format(lower, "Named parameter $%s overwrites previous argument", name->data));
            *seen = name;
        } else {
            check_positional(lower, &arguments);
            pass_value(lower, &arguments, NULL, node);
        }
    }
    return arguments;
}

/* Callees */

static void emit_push_function(Lowering *lower, ResolvedName function)
{
    Instruction *push = emit(lower, OP_PushFunction);

    push->imm[0].string = function.name;
    push->imm[1].string = function.fallback;
    lower->func->info.flags |= flags_implied_by_call(string_slice(function.name));
}

static void push_function(Lowering *lower, Ast *callee)
{
    if (callee->kind == AST_NAME) {
        emit_push_function(lower, resolve_name(lower, callee, IMPORT_FUNCTION));
    } else if (callee->kind == AST_STRING && callee->text.length > 1 &&
               !memchr(callee->text.data, ':', callee->text.length)) {
        Slice name = slice_from(callee->text, callee->text.data[0] == '\\');
        emit_push_function(lower, (ResolvedName){intern(lower, name), NULL});
    } else {
        emit_unary(lower, OP_PushCallable, lower_operand(lower, callee));
    }
}

static Operand lower_method_name(Lowering *lower, Ast *node)
{
    Operand name = lower_operand(lower, node);

    if (operand_is_literal(name, MAY_BE_ANY & ~MAY_BE_STRING))
        refuse(lower, "Method name must be a string");
    return name;
}

static void push_method(Lowering *lower, Ast *node, uint32_t *null_exit)
{
    Operand object = lower_link(lower, node->call.callee, PATH_READ, null_exit);

    if (node->flags & AST_NULLSAFE)
        object = skip_chain_if_null(lower, object, null_exit);
    emit_binary(lower, OP_PushMethod, object, lower_method_name(lower, node->call.method));
}

/* parent::$property::get() */
static bool is_parent_hook_call(const Ast *node)
{
    const Ast *property = node->call.callee, *hook = node->call.method;

    return property->kind == AST_STATIC_PROPERTY && !(property->flags & AST_PARENTHESIZED) &&
           property->member.base->kind == AST_NAME && class_keyword_of(property->member.base) == OPERAND_PARENT &&
           property->member.name->kind == AST_STRING && hook->kind == AST_STRING && is_one_of(hook->text, "get set ");
}

static void push_parent_hook(Lowering *lower, const Ast *node)
{
    Slice property = node->call.callee->member.name->text, hook = node->call.method->text;
    const Scope *scope = &lower->scope;

    if (!scope->class) {
        refuse(lower, "Cannot use \"parent\" when no class scope is active");
    } else if (node->flags & AST_CALLABLE_SYNTAX) {
        refuse(lower, "Cannot create Closure for parent property hook call");
    } else if (!scope->hook.length) {
        refuse(lower, "Must not use parent::$%.*s::%.*s() outside a property hook", SLICE_ARGS(property),
               SLICE_ARGS(hook));
    } else if (!slice_equal(property, scope->property)) {
        refuse(lower, "Must not use parent::$%.*s::%.*s() in a different property ($%.*s)", SLICE_ARGS(property),
               SLICE_ARGS(hook), SLICE_ARGS(scope->property));
    } else if (!slice_equal_folded(hook, scope->hook)) {
        refuse(lower, "Must not use parent::$%.*s::%.*s() in a different property hook (%.*s)", SLICE_ARGS(property),
               SLICE_ARGS(hook), SLICE_ARGS(scope->hook));
    }
    Instruction *push = emit(lower, OP_PushParentHook);
    push->imm[0].string = intern(lower, property);
    push->imm[1].index = slice_equal_folded(hook, SLICE("get")) ? HOOK_GET : HOOK_SET;
}

static void push_static(Lowering *lower, Ast *node, uint32_t *null_exit)
{
    Ast *callee = node->call.callee, *method = node->call.method;
    Operand class;

    if (is_parent_hook_call(node)) {
        push_parent_hook(lower, node);
        return;
    }
    if (is_short_circuited(callee))
        class = emit_unary(lower, OP_ResolveClass, lower_link(lower, callee, PATH_READ, null_exit));
    else
        class = method->kind == AST_STRING ? lower_class_operand(lower, callee) : lower_resolved_class(lower, callee);
    emit_binary(lower, OP_PushStatic, class, lower_method_name(lower, method));
}

static void push_new(Lowering *lower, Ast *node)
{
    Ast *callee = node->call.callee;

    if (callee->kind == AST_CLASS) {
        uint32_t class = lower_class(lower, callee, false);
        locate(lower, callee);
        emit_index(lower, OP_AnonymousClass, class);
        emit_unary(lower, OP_PushNew, STACK_OPERAND);
    } else {
        emit_unary(lower, OP_PushNew, lower_class_operand(lower, callee));
    }
    if (node->flags & AST_CALLABLE_SYNTAX)
        refuse(lower, "Cannot create Closure for new expression");
}

static void begin_call(Lowering *lower, Ast *node, uint32_t *null_exit)
{
    locate(lower, node);
    switch (node->kind) {
    case AST_CALL: push_function(lower, node->call.callee); break;
    case AST_METHOD_CALL: push_method(lower, node, null_exit); break;
    case AST_STATIC_CALL: push_static(lower, node, null_exit); break;
    default: push_new(lower, node);
    }
    if (node->kind == AST_METHOD_CALL && (node->flags & AST_CALLABLE_SYNTAX) && *null_exit != NO_INDEX)
        refuse(lower, "Cannot combine nullsafe operator with Closure creation");
}

static void locate_call(Lowering *lower, const Ast *node)
{
    locate(lower, node);
    if (node->kind == AST_METHOD_CALL || node->kind == AST_STATIC_CALL)
        locate(lower, node->call.method);
    relocate(lower, node);
}

/* Functions that PHP treats specially */

static bool has_plain_arguments(const Ast *node)
{
    for (uint32_t i = 0; i < node->call.arguments.count; i++) {
        AstKind kind = node->call.arguments.items[i]->kind;
        if (kind == AST_SPREAD || kind == AST_NAMED_ARGUMENT)
            return false;
    }
    return !(node->flags & AST_CALLABLE_SYNTAX);
}

/* The function that a call is sure to reach, if it has plain arguments; or else an empty name. */
static Slice certain_function(Lowering *lower, const Ast *node)
{
    if (node->kind != AST_CALL || node->call.callee->kind != AST_NAME || !has_plain_arguments(node))
        return SLICE("");
    ResolvedName function = resolve_name(lower, node->call.callee, IMPORT_FUNCTION);
    return function.fallback ? SLICE("") : string_slice(function.name);
}

/* What the call tests for if it is one of is_int() and its kin, or else 0. */
static KindMask tested_kinds(Lowering *lower, const Ast *node)
{
    static const struct {
        const char *names;
        KindMask kinds;
    } tests[] = {{"is_null ", MAY_BE_NULL},
                 {"is_bool ", MAY_BE_BOOL},
                 {"is_int is_integer is_long ", MAY_BE_INT},
                 {"is_float is_double ", MAY_BE_DOUBLE},
                 {"is_string ", MAY_BE_STRING},
                 {"is_array ", MAY_BE_ARRAY},
                 {"is_object ", MAY_BE_OBJECT},
                 {"is_scalar ", MAY_BE_BOOL | MAY_BE_NUMBER | MAY_BE_STRING}};

    Slice name = node->call.arguments.count == 1 ? certain_function(lower, node) : SLICE("");
    if (name.length < 3 || name.data[2] != '_')
        return 0;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        if (is_one_of(name, tests[i].names))
            return tests[i].kinds;
    }
    return 0;
}

bool is_operator_call(Lowering *lower, const Ast *node)
{
    Slice name = certain_function(lower, node);

    if (!name.length)
        return false;
    switch (node->call.arguments.count) {
    case 0:
        return is_one_of(name, "get_class get_called_class ") ||
               (lower->scope.function && is_one_of(name, "func_num_args func_get_args "));
    case 1:
        return tested_kinds(lower, node) ||
               is_one_of(name, "strlen is_resource boolval intval floatval doubleval strval "
                               "count sizeof get_class gettype clone ");
    default: return node->call.arguments.count == 2 && is_one_of(name, "array_key_exists ");
    }
}

/* Whether a format has nothing but %s, %d and %%, with one for each of `count` values. */
static bool is_plain_format(Slice format, uint32_t count)
{
    for (size_t i = 0; i < format.length; i++) {
        if (format.data[i] != '%')
            continue;
        if (++i == format.length || !memchr("sd%", format.data[i], 3))
            return false;
        count -= format.data[i] != '%';
    }
    return count == 0;
}

/* Whether PHP compiles the call to instructions, which leave no frame in traces. */
static bool is_compiled_away(Lowering *lower, const Ast *node)
{
    Slice name = certain_function(lower, node);
    AstList arguments = node->call.arguments;

    if (!name.length || !arguments.count)
        return is_operator_call(lower, node);
    if (is_one_of(name, "sprintf "))
        return arguments.items[0]->kind == AST_STRING && is_plain_format(arguments.items[0]->text, arguments.count - 1);
    return is_one_of(name, "call_user_func ") || (arguments.count == 2 && is_one_of(name, "call_user_func_array ")) ||
           is_operator_call(lower, node);
}

static bool is_assertion(Lowering *lower, const Ast *node)
{
    const Ast *callee = node->call.callee;

    if (node->kind != AST_CALL || callee->kind != AST_NAME || (node->flags & AST_CALLABLE_SYNTAX) ||
        !slice_equal_folded(callee->name.text, SLICE("assert")))
        return false;
    ResolvedName function = resolve_name(lower, callee, IMPORT_FUNCTION);
    return function.fallback || slice_equal_folded(string_slice(function.name), SLICE("assert"));
}

/* A lone argument is followed by its own source text, as the message. */
static Operand lower_assertion(Lowering *lower, Ast *node)
{
    if (lower->file->options->strips_assertions)
        return literal(lower, VALUE_TRUE);

    uint32_t skipped = builder_label(&lower->code), end = builder_label(&lower->code);
    emit_index(lower, OP_JumpNoAsserts, skipped);
    push_function(lower, node->call.callee);
    Arguments arguments = pass_arguments(lower, node, 0);
    if (node->call.arguments.count == 1) {
        Buffer text = {0};
        buffer_append(&text, SLICE("assert("));
        ast_write_text(&text, node->call.arguments.items[0], NULL);
        buffer_append_byte(&text, ')');
        if (!arguments.names.count)
            check_positional(lower, &arguments);
        String *name = arguments.names.count ? intern(lower, SLICE("description")) : NULL;
        if (name && arguments.names.items[0].string == name)
            emit_error(lower, intern(lower, SLICE("Named parameter $description overwrites previous argument")));
        else
            pass_operand(lower, &arguments, name, text_literal(lower, buffer_slice(&text)));
        buffer_free(&text);
    }
    locate(lower, node);
    emit_call(lower, &arguments);
    builder_jump(&lower->code, end);
    builder_start(&lower->code, skipped);
    emit_push(lower, literal(lower, VALUE_TRUE));
    builder_start(&lower->code, end);
    return STACK_OPERAND;
}

/* Whole calls */

Operand lower_call(Lowering *lower, Ast *node, uint32_t flags, uint32_t *null_exit)
{
    locate(lower, node);
    if (is_assertion(lower, node))
        return lower_assertion(lower, node);
    KindMask kinds = tested_kinds(lower, node);
    if (kinds)
        return emit_indexed(lower, OP_IsKind, kinds, lower_operand(lower, node->call.arguments.items[0]));

    begin_call(lower, node, null_exit);
    if (node->flags & AST_CALLABLE_SYNTAX) {
        emit(lower, OP_MakeCallable);
        return STACK_OPERAND;
    }
    Arguments arguments = pass_arguments(lower, node, flags | (is_compiled_away(lower, node) ? CALL_UNTRACED : 0));
    SourceRange last = lower->code.range;
    locate_call(lower, node);
    emit_call(lower, &arguments);
    if (node->kind == AST_NEW)
        emit(lower, OP_Pop);
    move_to_line(lower, last.line);
    return STACK_OPERAND;
}

Operand lower_whole_call(Lowering *lower, Ast *node, uint32_t flags)
{
    uint32_t null_exit = NO_INDEX;
    Operand result = lower_call(lower, node, flags, &null_exit);

    end_chain(lower, null_exit);
    return result;
}

Operand lower_pipe(Lowering *lower, Ast *node, Operand argument, uint32_t flags)
{
    Ast *callee = node->binary.right;
    uint32_t held = NO_INDEX, null_exit = NO_INDEX;

    if (callee->kind == AST_ARROW_FUNCTION && !(callee->flags & AST_PARENTHESIZED))
        refuse(lower, "Arrow functions on the right hand side of |> must be parenthesized");
    /* The value comes before the callee, but must lie above its activation record. */
    if (operand_kind(argument) != OPERAND_LITERAL) {
        emit_push(lower, argument);
        hold_temporaries(lower, &held, 1);
        argument = move_operand(held);
    }
    if (is_call(callee) && (callee->flags & AST_CALLABLE_SYNTAX) && !is_short_circuited(callee))
        begin_call(lower, callee, &null_exit);
    else
        push_function(lower, callee);
    call_with(lower, argument, flags);
    if (held != NO_INDEX) {
        builder_close_node(&lower->code);
        give_back_temporary(lower, held);
    }
    return STACK_OPERAND;
}

Operand lower_shell(Lowering *lower, Ast *node)
{
    warn(lower, E_DEPRECATED, "The backtick (`) operator is deprecated, use shell_exec() instead");
    emit_push_function(lower, (ResolvedName){intern(lower, SLICE("shell_exec")), NULL});
    return call_with(lower, lower_operand(lower, node->operand), 0);
}

void emit_tick(Lowering *lower)
{
    if (!lower->file->ticks || lower->ends_with_tick || !builder_is_flowing(&lower->code))
        return;
    emit_push_function(lower, (ResolvedName){intern(lower, SLICE("Kiln\\tick")), NULL});
    emit_discard(lower, call_with(lower, literal(lower, value_int(lower->file->ticks)), CALL_UNTRACED));
    lower->ends_with_tick = true;
}
