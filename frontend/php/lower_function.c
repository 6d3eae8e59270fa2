/* frontend/php/lower_function.c: what functions, methods, hooks and closures share; and functions and closures. */
#include "frontend/php/lowering.h"

const char *qualified_function_name(Lowering *lower)
{
    const char *name = lower->func->info.name->data;

    if (lower->func->class == NO_INDEX)
        return name;
    return arena_format(lower->file->scratch, "%s::%s", lower->scope.class->info->name->data, name);
}

const char *function_noun(const Lowering *lower)
{
    return lower->scope.class ? "method" : "function";
}

bool claim_static_name(Lowering *lower, Slice name)
{
    void **place = name_map_place(lower->file->scratch, &lower->statics, name);
    bool is_free = !*place;

    *place = lower->func;
    return is_free;
}

static Scope scope_inside(const Lowering *lower, const Ast *node, const Func *func)
{
    bool is_closure = node->kind == AST_CLOSURE || node->kind == AST_ARROW_FUNCTION;
    Scope scope = {.class = node->kind == AST_FUNCTION ? NULL : lower->scope.class, .function = func};

    scope.is_known = !is_closure && !(scope.class && scope.class->info->kind == CLASS_TRAIT);
    if (node->kind == AST_HOOK) {
        scope.property = lower->scope.property;
        scope.hook = node->function->name;
    }
    return scope;
}

Lowering open_function(Lowering *lower, const Ast *node, String *name, uint32_t modifiers)
{
    Func *func = unit_add_function(lower->file->unit, name);
    FuncInfo *info = &func->info;
    Lowering inner = begin_function(lower->file, func, scope_inside(lower, node, func));
    bool is_member = node->kind == AST_METHOD || node->kind == AST_HOOK;

    locate(&inner, node);
    if (is_member)
        func->class = lower->scope.class->index;
    info->modifiers = modifiers;
    info->line = node->line;
    info->end_line = node->range.end_line;
    info->doc_comment = intern_optional(lower, node->function->doc_comment);
    info->flags |= (node->flags & AST_BY_REFERENCE ? FUNC_RETURNS_REF : 0) |
                   (node->flags & AST_GENERATOR ? FUNC_GENERATOR : 0) |
                   (node->kind == AST_CLOSURE || node->kind == AST_ARROW_FUNCTION ? FUNC_CLOSURE : 0);
    info->attributes =
        lower_attributes(&inner, node->function->attributes, is_member ? TARGET_METHOD : TARGET_FUNCTION, 0);
    info->flags |= (has_attribute(&info->attributes, "Deprecated") ? FUNC_DEPRECATED : 0) |
                   (has_attribute(&info->attributes, "NoDiscard") ? FUNC_NO_DISCARD : 0);
    steer_function(&inner, node->function->attributes, info);
    if (!(info->flags & FUNC_NATIVE))
        builder_init(&inner.code, func);
    locate(&inner, node);
    return inner;
}

static bool admits_generator(const Constraint *type)
{
    VEC_EACH (classes, type->classes) {
        VEC_EACH (class, *classes) {
            if (is_one_of(string_slice(*class), "Traversable Iterator Generator "))
                return true;
        }
    }
    return type->kinds & MAY_BE_OBJECT;
}

static void check_no_discard(Lowering *lower, const Ast *node)
{
    const FuncInfo *info = &lower->func->info;

    if (node->kind == AST_HOOK) {
        if (has_checked_attribute(&info->attributes, "NoDiscard"))
            refuse(lower, "#[\\NoDiscard] is not supported for property hooks");
    } else if (info->returns.flags & (CONSTRAINT_VOID | CONSTRAINT_NEVER)) {
        refuse(lower, "A %s %s does not return a value, but #[\\NoDiscard] requires a return value",
               info->returns.flags & CONSTRAINT_VOID ? "void" : "never returning", function_noun(lower));
    }
}

void lower_signature(Lowering *lower, const Ast *node)
{
    FuncInfo *info = &lower->func->info;

    if (node->function->return_type)
        info->returns = lower_type(lower, node->function->return_type, false);
    if ((info->flags & FUNC_RETURNS_REF) && (info->returns.flags & CONSTRAINT_VOID))
        warn(lower, E_DEPRECATED, "%s(): Returning by reference from a void function is deprecated",
             qualified_function_name(lower));
    lower_parameters(lower, node->function->parameters);
    if ((info->flags & FUNC_GENERATOR) && info->returns.spelling && !admits_generator(&info->returns))
        refuse(lower, "Generator return type must be a supertype of Generator, %s given", info->returns.spelling->data);
    if (info->flags & FUNC_NO_DISCARD)
        check_no_discard(lower, node);
}

/* `set => value` assigns the property. */
static void lower_short_setter(Lowering *lower, Ast *value)
{
    Path *path = path_new(lower->arena, BASE_VALUE, 1);

    lower->func->info.flags |= FUNC_USES_THIS;
    path->base = operand_of_kind(OPERAND_THIS);
    path->accesses[0] = (Access){ACCESS_PROPERTY, text_literal(lower, lower->scope.property)};
    Operand operand = lower_operand(lower, value);
    emit_path(lower, OP_Set, path)->imm[1].operand = operand;
    emit(lower, OP_Pop);
}

void lower_body(Lowering *lower, Ast *node)
{
    const FuncInfo *info = &lower->func->info;
    Ast *body = node->function->body;

    if (info->flags & FUNC_NATIVE)
        return;
    locate(lower, node);
    if (info->flags & FUNC_GENERATOR)
        emit(lower, OP_Generator);
    assign_promoted_properties(lower);
    if (body && body->kind == AST_BLOCK)
        lower_function_block(lower, body);
    else if (body && slice_equal_folded(lower->scope.hook, SLICE("set")))
        lower_short_setter(lower, body);
    else if (body && (info->returns.flags & CONSTRAINT_NEVER))
        lower_effect(lower, body);
    else if (body)
        lower_return(lower, body);

    move_to_line(lower, info->end_line);
    bool must_return =
        info->returns.spelling && !(info->returns.flags & CONSTRAINT_VOID) && !(info->flags & FUNC_GENERATOR);
    if (builder_is_flowing(&lower->code) && must_return)
        emit(lower, OP_MissingReturn);
    else if (builder_is_flowing(&lower->code))
        emit_return(lower, literal(lower, VALUE_NULL));
    finish_jumps(lower);
}

/* Named functions */

static void hoist_function(Lowering *lower, Func *func)
{
    void **place = name_map_place(lower->file->scratch, &lower->file->hoisted_functions, string_slice(func->info.name));
    const Func *earlier = *place;

    if (earlier) {
        refuse(lower, "Cannot redeclare function %s() (previously declared in %s:%u)", func->info.name->data,
               lower->file->unit->info.path->data, earlier->info.line);
    }
    *place = func;
    func->info.flags |= FUNC_HOISTED;
}

void lower_function_declaration(Lowering *lower, Ast *node, bool is_top_level)
{
    String *name = declare_name(lower, node->function->name, IMPORT_FUNCTION);

    if (slice_equal_folded(string_slice(name), SLICE("__autoload")))
        refuse(lower, "__autoload() is no longer supported, use spl_autoload_register() instead");
    if (slice_equal_folded(node->function->name, SLICE("assert")) && !is_system(lower))
        refuse(lower, "Defining a custom assert() function is not allowed, as the function has special semantics");

    Lowering inner = open_function(lower, node, name, 0);
    lower_signature(&inner, node);
    lower_body(&inner, node);
    if (is_top_level)
        hoist_function(lower, inner.func);
    else
        emit_index(lower, OP_DefineFunction, inner.func->index);
}

/* Closures */

String *closure_name(Lowering *lower, const Ast *node)
{
    const Func *outer = lower->scope.function;

    if (!outer)
        return intern_format(lower, "{closure:%s:%u}", lower->file->unit->info.path->data, node->line);
    if (outer->info.flags & FUNC_CLOSURE)
        return intern_format(lower, "{closure:%s:%u}", outer->info.name->data, node->line);
    bool is_member = outer->class != NO_INDEX;
    return intern_format(lower, "{closure:%s%s%s():%u}", is_member ? lower->scope.class->info->name->data : "",
                         is_member ? "::" : "", outer->info.name->data, node->line);
}

typedef struct Captures {
    Arena *arena;
    NameMap names; /* of the node that names the variable */
} Captures;

static void note_capture(Captures *captures, const Ast *variable)
{
    Slice name;

    if (is_local(variable) && variable_name(variable, &name))
        *name_map_place(captures->arena, &captures->names, name) = (void *)variable;
}

static bool find_implicit_captures(const Ast *node, void *captures)
{
    if (node->kind == AST_CLOSURE) {
        for (uint32_t i = 0; i < node->function->uses.count; i++)
            note_capture(captures, node->function->uses.items[i]);
    } else if (node->kind == AST_ARROW_FUNCTION) {
        ast_walk(node->function->body, find_implicit_captures, captures);
    } else if (node->kind != AST_CLASS) {
        note_capture(captures, node);
        return true;
    }
    return false;
}

static Captures find_captures(Lowering *lower, const Ast *node)
{
    Captures captures = {.arena = lower->file->scratch};

    if (node->kind == AST_ARROW_FUNCTION)
        ast_walk(node->function->body, find_implicit_captures, &captures);
    for (uint32_t i = 0; i < node->function->uses.count; i++) {
        const Ast *variable = node->function->uses.items[i];
        if (slice_equal(variable->text, SLICE("this")))
            refuse(lower, "Cannot use $this as lexical variable");
        else if (is_superglobal(variable->text))
            refuse(lower, "Cannot use auto-global as lexical variable");
        else if (name_map_find(&captures.names, variable->text))
            refuse(lower, "Cannot use variable $%.*s twice", SLICE_ARGS(variable->text));
        note_capture(&captures, variable);
    }
    return captures;
}

/* Adds the captures to `inner`, and returns the operands in `lower` that fill them. */
static OperandList *bind_captures(Lowering *lower, Lowering *inner, const Captures *captures, bool is_implicit)
{
    Operand *operands = scratch_operands(lower, captures->names.entries.count);
    FuncInfo *info = &inner->func->info;

    VEC_EACH (entry, captures->names.entries) {
        const Ast *variable = entry->value;
        Slice name = {entry->name, entry->length};
        uint32_t local = named_local(inner, name);
        if (local < info->params.count) {
            if (!is_implicit)
                refuse(inner, "Cannot use lexical variable $%.*s as a parameter name", SLICE_ARGS(name));
            continue;
        }
        bool by_reference = !is_implicit && (variable->flags & AST_BY_REFERENCE);
        Operand source = local_operand(named_local(lower, name));
        if (!is_implicit)
            locate(lower, variable);
        if (by_reference)
            emit_path(lower, OP_Box, bare_path(lower, source));
        operands[info->captures.count] = by_reference ? STACK_OPERAND : source;
        claim_static_name(inner, name);
        VEC_PUSH(lower->arena, info->captures, (Capture){local, by_reference, is_implicit});
    }
    return operand_list(lower, operands, info->captures.count);
}

static void emit_closure(Lowering *lower, const Func *func, OperandList *captured)
{
    Instruction *closure = emit(lower, OP_Closure);

    closure->imm[0].index = func->index;
    closure->imm[1].operands = captured;
}

Operand lower_closure(Lowering *lower, Ast *node)
{
    Slice address = {(const char *)&node->function, sizeof(AstFunction *)};
    const Func *known = name_map_find(&lower->file->constant_closures, address);

    if (known) {
        emit_closure(lower, known, operand_list(lower, NULL, 0));
        return STACK_OPERAND;
    }
    uint32_t modifiers = node->function->modifiers & MODIFIER_STATIC ? MOD_STATIC : 0;
    Lowering inner = open_function(lower, node, closure_name(lower, node), modifiers);
    Captures captures = find_captures(lower, node);
    lower_signature(&inner, node);
    OperandList *captured = bind_captures(lower, &inner, &captures, node->kind == AST_ARROW_FUNCTION);
    lower_body(&inner, node);
    relocate(lower, node);
    emit_closure(lower, inner.func, captured);
    move_to_line(lower, node->range.end_line);
    if (lower->func->info.flags & FUNC_INITIALIZER)
        *name_map_place(lower->file->scratch, &lower->file->constant_closures, address) = inner.func;
    return STACK_OPERAND;
}
