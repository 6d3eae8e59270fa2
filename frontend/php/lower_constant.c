/* frontend/php/lower_constant.c: constant expressions, which PHP limits to some kinds of node, and `const`. */
#include "frontend/php/ast_text.h"
#include "frontend/php/lowering.h"

typedef struct ConstantCheck {
    Lowering *lowering;
    bool allows_objects;
} ConstantCheck;

static void check_class(Lowering *lower, const Ast *class, const char *dynamic_message, const char *static_message)
{
    Value value;

    if (class->kind == AST_CLASS)
        refuse(lower, "Cannot use anonymous class in constant expression");
    else if (class->kind != AST_NAME && !fold(lower, (Ast *)class, &value))
        refuse(lower, "%s", dynamic_message);
    else if (class->kind != AST_NAME && value.tag != KIND_STRING)
        refuse(lower, "Class name must be a valid object or a string");
    else if (class->kind == AST_NAME && class_keyword_of(class) == OPERAND_STATIC)
        refuse(lower, "%s", static_message);
}

static void check_new(const ConstantCheck *check, const Ast *node)
{
    Lowering *lower = check->lowering;

    if (!check->allows_objects)
        refuse(lower, "New expressions are not supported in this context");
    check_class(lower, node->call.callee, "Cannot use dynamic class name in constant expression",
                "\"static\" is not allowed in compile-time constants");
    for (uint32_t i = 0; i < node->call.arguments.count; i++) {
        if (node->call.arguments.items[i]->kind == AST_SPREAD)
            refuse(lower, "Argument unpacking in constant expressions is not supported");
    }
}

static void check_callable(Lowering *lower, const Ast *node)
{
    const Ast *name = node->kind == AST_CALL ? node->call.callee : node->call.method;
    const char *noun = node->kind == AST_CALL ? "function" : "method";

    if (!(node->flags & AST_CALLABLE_SYNTAX))
        refuse(lower, "Constant expression contains invalid operations");
    if (node->kind == AST_STATIC_CALL) {
        check_class(lower, node->call.callee, "Cannot use dynamic class name in constant expression",
                    "\"static\" is not allowed in compile-time constants");
    }
    if (name->kind == AST_INT || name->kind == AST_FLOAT)
        refuse(lower, "Illegal %s name", noun);
    else if (name->kind != AST_NAME && name->kind != AST_STRING)
        refuse(lower, "Cannot use dynamic %s name in constant expression", noun);
}

static bool is_allowed_kind(const Ast *node)
{
    switch (node->kind) {
    case AST_NAME:
    case AST_CONSTANT:
    case AST_MAGIC_CONSTANT:
    case AST_ARRAY:
    case AST_INDEX:
    case AST_PROPERTY:
    case AST_TERNARY:
    case AST_SPREAD:
    case AST_NAMED_ARGUMENT: return true;
    case AST_UNARY: return node->unary.op <= UNARY_BIT_NOT;
    case AST_BINARY: return node->binary.op != BINARY_PIPE;
    default: return false;
    }
}

static bool check_node(const Ast *node, void *context)
{
    const ConstantCheck *check = context;
    Lowering *lower = check->lowering;
    Value value;

    if (has_failed(lower) || fold(lower, (Ast *)node, &value))
        return false;
    switch (node->kind) {
    case AST_CLASS_CONSTANT:
        check_class(lower, node->member.base,
                    "Dynamic class names are not allowed in compile-time class constant references",
                    "\"static::\" is not allowed in compile-time constants");
        return true;
    case AST_CLASS_NAME:
        if (node->operand->kind != AST_NAME && node->operand->kind != AST_STRING)
            refuse(lower, "(expression)::class cannot be used in constant expressions");
        else if (node->operand->kind == AST_NAME && class_keyword_of(node->operand) == OPERAND_STATIC)
            refuse(lower, "static::class cannot be used for compile-time class name resolution");
        return false;
    case AST_CAST:
        if (node->cast.type == AST_CAST_OBJECT && !check->allows_objects)
            refuse(lower, "Object casts are not supported in this context");
        return true;
    case AST_NEW: check_new(check, node); return true;
    case AST_CALL:
    case AST_STATIC_CALL: check_callable(lower, node); return false;
    case AST_CLOSURE:
        if (!(node->function->modifiers & MODIFIER_STATIC))
            refuse(lower, "Closures in constant expressions must be static");
        if (node->function->uses.count)
            refuse(lower, "Cannot use(...) variables in constant expression");
        return false;
    default:
        if (!is_allowed_kind(node))
            refuse(lower, "Constant expression contains invalid operations");
        return true;
    }
}

static void check_constant_expression(Lowering *lower, const Ast *node, bool allows_objects)
{
    ast_walk(node, check_node, &(ConstantCheck){lower, allows_objects});
}

Initializer lower_initializer(Lowering *lower, Ast *node, bool allows_objects)
{
    Initializer initializer = {0};

    if (fold(lower, node, &initializer.value))
        return initializer;
    check_constant_expression(lower, node, allows_objects);
    if (has_failed(lower))
        return initializer;

    Func *func = unit_add_function(lower->file->unit, intern(lower, SLICE("{initializer}")));
    Lowering inner = begin_function(lower->file, func, lower->scope);
    inner.scope.is_constant = inner.is_in_constant = true;
    func->info.flags |= FUNC_INITIALIZER;
    func->info.line = node->range.line;
    func->info.end_line = node->range.end_line;
    builder_init(&inner.code, func);
    emit_return(&inner, lower_operand(&inner, node));
    initializer.function = func->index;
    return initializer;
}

static bool fold_for_text(void *lower, const Ast *node, Value *value)
{
    return fold(lower, (Ast *)node, value);
}

static Slice resolve_for_text(void *lower, const Ast *node, AstImportType type)
{
    if (node->kind == AST_CLOSURE)
        return string_slice(closure_name(lower, node));
    return string_slice(resolve_name(lower, node, type).name);
}

String *expression_text(Lowering *lower, Ast *node)
{
    Buffer text = {0};

    ast_write_text(&text, node, &(AstResolver){lower, fold_for_text, resolve_for_text});
    String *string = intern(lower, buffer_slice(&text));
    buffer_free(&text);
    return string;
}

String *initializer_text(Lowering *lower, Ast *node, const Initializer *initializer)
{
    return initializer->function ? expression_text(lower, node) : NULL;
}

static void lower_constant(Lowering *lower, const Ast *group, const Ast *binding)
{
    Slice name = binding->binding.name;
    ConstantInfo constant = {.line = binding->line, .modifiers = steered_modifiers(lower, group->group.attributes)};
    Operand value = STACK_OPERAND;

    if (is_system(lower)) {
        constant.value = lower_initializer(lower, binding->binding.value, true);
    } else {
        check_constant_expression(lower, binding->binding.value, true);
        lower->is_in_constant = true;
        value = lower_operand(lower, binding->binding.value);
        lower->is_in_constant = false;
        locate(lower, group);
        constant.line = lower->code.range.line;
        if (is_one_of(name, "true false null "))
            refuse(lower, "Cannot redeclare constant '%.*s'", SLICE_ARGS(name));
    }
    constant.name = declare_name(lower, name, IMPORT_CONSTANT);
    if (group->group.attributes.count && group->group.bindings.count > 1)
        refuse(lower, "Cannot apply attributes to multiple constants at once");
    constant.attributes = lower_attributes(lower, group->group.attributes, TARGET_CONSTANT, 0);
    if (is_system(lower) || constant.attributes.count)
        VEC_PUSH(lower->arena, lower->file->unit->info.constants, constant);
    if (!is_system(lower)) {
        Instruction *definition = emit(lower, OP_DefineConstant);
        definition->imm[0].string = constant.name;
        definition->imm[1].operand = value;
    }
}

void lower_constants(Lowering *lower, const Ast *group)
{
    for (uint32_t i = 0; i < group->group.bindings.count; i++)
        lower_constant(lower, group, group->group.bindings.items[i]);
}
