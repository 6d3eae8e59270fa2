/* frontend/php/lower_expression.c: the dispatch on kinds of expression, and those that need no file of their own. */
#include "frontend/php/lowering.h"

Operand lower_class_operand(Lowering *lower, Ast *node)
{
    OperandKind keyword;
    String *name;

    if (node->kind == AST_NAME) {
        keyword = class_keyword_of(node);
        name = keyword == OPERAND_LITERAL ? resolve_class_name(lower, node) : NULL;
    } else {
        Operand operand = lower_operand(lower, node);
        /* PHP does not fold a cast, so a wrong type is then an error at run time. */
        if (operand_kind(operand) != OPERAND_LITERAL || node->kind == AST_CAST)
            return node->kind == AST_CAST ? emit_push(lower, operand) : operand;
        if (!operand_is_literal(operand, MAY_BE_STRING)) {
            refuse(lower, "Illegal class name");
            return operand;
        }
        Slice text = string_slice(operand.literal->string);
        keyword = class_keyword(text);
        name = intern(lower, slice_from(text, slice_starts_with(text, SLICE("\\"))));
        if (keyword == OPERAND_LITERAL && class_keyword(string_slice(name)) != OPERAND_LITERAL)
            refuse(lower, "'\\%s' is an invalid class name", name->data);
    }
    if (!lower->scope.is_constant)
        check_class_keyword(lower, keyword);
    return keyword == OPERAND_LITERAL ? literal(lower, value_string(name)) : operand_of_kind(keyword);
}

Operand lower_resolved_class(Lowering *lower, Ast *node)
{
    Operand class = lower_class_operand(lower, node);

    if (operand_kind(class) == OPERAND_LITERAL || operand_kind(class) >= OPERAND_SELF)
        return class;
    return emit_unary(lower, OP_ResolveClass, class);
}

static Operand lower_constant(Lowering *lower, const Ast *node)
{
    ResolvedName resolved = resolve_name(lower, node, IMPORT_CONSTANT);
    Instruction *constant = emit(lower, OP_Constant);

    constant->imm[0].string = resolved.name;
    constant->imm[1].string = resolved.fallback;
    return STACK_OPERAND;
}

static Operand lower_class_constant(Lowering *lower, Ast *node)
{
    Ast *base = node->member.base, *name = node->member.name;
    Operand class = name->kind == AST_STRING ? lower_class_operand(lower, base) : lower_resolved_class(lower, base);
    Operand key = lower_operand(lower, name);

    relocate(lower, node);
    return emit_binary(lower, OP_ClassConstant, class, key);
}

static Operand lower_class_name(Lowering *lower, Ast *base)
{
    Value value;

    if (base->kind == AST_NAME) {
        check_class_keyword(lower, class_keyword_of(base));
    } else if (!fold(lower, base, &value) || base->kind == AST_CAST) {
        return emit_unary(lower, OP_ClassName, emit_push(lower, lower_operand(lower, base)));
    } else if (value.tag != KIND_STRING && base->kind != AST_INT && base->kind != AST_FLOAT) {
        refuse(lower, "Cannot use \"::class\" on %s", value_name(NULL, value));
    }
    Operand class = lower_class_operand(lower, base);
    return operand_kind(class) == OPERAND_LITERAL ? class : emit_unary(lower, OP_ClassName, class);
}

/* What does not fold is __CLASS__ in a trait, and __CLASS__ and __METHOD__ in an anonymous class. */
static Operand lower_magic_constant(Lowering *lower, const Ast *node)
{
    emit_unary(lower, OP_ClassName, operand_of_kind(OPERAND_SELF));
    if (node->magic == MAGIC_METHOD) {
        String *suffix = intern_format(lower, "::%s", lower->scope.function->info.name->data);
        emit_binary(lower, OP_Concat, STACK_OPERAND, literal(lower, value_string(suffix)));
    }
    return STACK_OPERAND;
}

static Operand lower_silence(Lowering *lower, Ast *operand, bool is_used)
{
    uint32_t level = take_temporary(lower);

    emit_index(lower, OP_BeginSilence, level);
    Builder funclet = builder_begin_funclet(&lower->code, builder_open_node(&lower->code));
    builder_append(&funclet, OP_EndSilence)->imm[0].index = level;
    builder_append(&funclet, OP_Unwind);
    if (is_used)
        lower_push(lower, operand);
    else if (is_local(operand))
        emit_discard(lower, lower_operand(lower, operand));
    else
        lower_effect(lower, operand);
    builder_close_node(&lower->code);
    emit_index(lower, OP_EndSilence, level);
    give_back_temporary(lower, level);
    return STACK_OPERAND;
}

/* Evaluates the operand of `node`, for an instruction that belongs to `node`. */
static Operand lower_child(Lowering *lower, const Ast *node, Ast *child)
{
    Operand operand = lower_operand(lower, child);

    relocate(lower, node);
    return operand;
}

static Operand lower_unary(Lowering *lower, Ast *node)
{
    Ast *operand = node->unary.operand;

    switch (node->unary.op) {
    case UNARY_NOT: return emit_unary(lower, OP_Not, lower_child(lower, node, operand));
    case UNARY_BIT_NOT: return emit_unary(lower, OP_BitNot, lower_child(lower, node, operand));
    case UNARY_SILENCE: return lower_silence(lower, operand, true);
    case UNARY_PRE_INCREMENT: return lower_increment(lower, operand, PRE_INCREMENT);
    case UNARY_PRE_DECREMENT: return lower_increment(lower, operand, PRE_DECREMENT);
    case UNARY_POST_INCREMENT: return lower_increment(lower, operand, POST_INCREMENT);
    case UNARY_POST_DECREMENT: return lower_increment(lower, operand, POST_DECREMENT);
    case UNARY_PLUS:
    case UNARY_MINUS: break;
    }
    Operand number = lower_child(lower, node, operand);
    return emit_binary(lower, OP_Multiply, number, literal(lower, value_int(node->unary.op == UNARY_PLUS ? 1 : -1)));
}

static Operand lower_cast(Lowering *lower, Ast *node)
{
    static const Cast casts[AST_CAST_VOID + 1] = {
        [AST_CAST_INT] = CAST_INT,   [AST_CAST_FLOAT] = CAST_DOUBLE, [AST_CAST_STRING] = CAST_STRING,
        [AST_CAST_BOOL] = CAST_BOOL, [AST_CAST_ARRAY] = CAST_ARRAY,  [AST_CAST_OBJECT] = CAST_OBJECT};
    Operand operand = lower_child(lower, node, node->cast.operand);

    if (node->cast.type == AST_CAST_UNSET)
        refuse(lower, "The (unset) cast is no longer supported");
    if (node->cast.type != AST_CAST_VOID)
        return emit_indexed(lower, OP_Cast, casts[node->cast.type], operand);
    if (operand_kind(operand) != OPERAND_LOCAL)
        emit_discard(lower, operand);
    return literal(lower, VALUE_NULL);
}

static Operand lower_instanceof(Lowering *lower, Ast *node)
{
    Operand object = lower_operand(lower, node->binary.left);

    if (operand_kind(object) == OPERAND_LITERAL)
        return literal(lower, VALUE_FALSE);
    Operand class = lower_class_operand(lower, node->binary.right);
    relocate(lower, node);
    return emit_binary(lower, OP_InstanceOf, object, class);
}

static Operand lower_include(Lowering *lower, Ast *node)
{
    static const IncludeKind kinds[] = {[AST_INCLUDE_PLAIN] = INCLUDE,
                                        [AST_INCLUDE_ONCE] = INCLUDE_ONCE,
                                        [AST_REQUIRE_PLAIN] = REQUIRE,
                                        [AST_REQUIRE_ONCE] = REQUIRE_ONCE,
                                        [AST_INCLUDE_EVAL] = EVAL};

    lower->func->info.flags |= FUNC_VARIABLES_BY_NAME;
    return emit_indexed(lower, OP_Include, kinds[node->include.type], lower_child(lower, node, node->include.operand));
}

static void check_in_function(Lowering *lower)
{
    if (!lower->scope.function)
        refuse(lower, "The \"yield\" expression can only be used inside a function");
}

static Operand lower_yield(Lowering *lower, Ast *node)
{
    Ast *value = node->yield.value;
    Operand key = STACK_OPERAND, yielded;

    check_in_function(lower);
    if (node->yield.key)
        key = lower_operand(lower, node->yield.key);
    if (!value)
        yielded = literal(lower, VALUE_NULL);
    else if (lower->func->info.flags & FUNC_RETURNS_REF)
        yielded = lower_reference(lower, value);
    else
        yielded = lower_operand(lower, value);
    relocate(lower, node);
    return node->yield.key ? emit_binary(lower, OP_YieldPair, key, yielded) : emit_unary(lower, OP_Yield, yielded);
}

static Operand lower_yield_from(Lowering *lower, Ast *node)
{
    check_in_function(lower);
    if (lower->func->info.flags & FUNC_RETURNS_REF)
        refuse(lower, "Cannot use \"yield from\" inside a by-reference generator");
    return emit_unary(lower, OP_YieldFrom, lower_child(lower, node, node->operand));
}

Operand lower_operand(Lowering *lower, Ast *node)
{
    Value value;

    locate(lower, node);
    if (node->kind == AST_VARIABLE)
        return lower_chain(lower, node, PATH_READ);
    if (fold(lower, node, &value))
        return literal(lower, value);

    switch (node->kind) {
    case AST_INTERPOLATION: return lower_interpolation(lower, node);
    case AST_SHELL: return lower_shell(lower, node);
    case AST_MAGIC_CONSTANT: return lower_magic_constant(lower, node);
    case AST_CONSTANT: return lower_constant(lower, node);
    case AST_ARRAY: return lower_array(lower, node);
    case AST_CLASS_CONSTANT: return lower_class_constant(lower, node);
    case AST_CLASS_NAME: return lower_class_name(lower, node->operand);
    case AST_CALL:
    case AST_METHOD_CALL:
    case AST_STATIC_CALL:
    case AST_NEW: return lower_whole_call(lower, node, 0);
    case AST_UNARY: return lower_unary(lower, node);
    case AST_CAST: return lower_cast(lower, node);
    case AST_BINARY: return lower_binary(lower, node);
    case AST_INSTANCEOF: return lower_instanceof(lower, node);
    case AST_ASSIGN: return lower_assignment(lower, node, true);
    case AST_ASSIGN_REFERENCE: return lower_reference_assignment(lower, node);
    case AST_COMPOUND_ASSIGN: return lower_compound_assignment(lower, node);
    case AST_TERNARY: return lower_ternary(lower, node);
    case AST_ISSET:
        return node->list.count > 1 ? lower_truth(lower, node) : lower_presence(lower, node->list.items[0], OP_Isset);
    case AST_EMPTY: return lower_presence(lower, node->operand, OP_Empty);
    case AST_CLONE: return emit_unary(lower, OP_Clone, lower_child(lower, node, node->operand));
    case AST_PRINT:
        emit_unary(lower, OP_Echo, lower_child(lower, node, node->operand));
        return literal(lower, value_int(1));
    case AST_THROW:
        emit_unary(lower, OP_Throw, lower_child(lower, node, node->operand));
        return literal(lower, VALUE_NULL);
    case AST_INCLUDE: return lower_include(lower, node);
    case AST_YIELD: return lower_yield(lower, node);
    case AST_YIELD_FROM: return lower_yield_from(lower, node);
    case AST_MATCH: return lower_match(lower, node);
    case AST_CLOSURE:
    case AST_ARROW_FUNCTION: return lower_closure(lower, node);
    default: assert(is_variable(node)); return lower_chain(lower, node, PATH_READ);
    }
}

void lower_push(Lowering *lower, Ast *node)
{
    emit_push(lower, lower_operand(lower, node));
}

void lower_effect(Lowering *lower, Ast *node)
{
    locate(lower, node);
    if (node->kind == AST_ASSIGN) {
        lower_assignment(lower, node, false);
    } else if (is_call(node)) {
        emit_discard(lower, lower_whole_call(lower, node, CALL_UNUSED));
    } else if (node->kind == AST_UNARY && node->unary.op == UNARY_SILENCE) {
        lower_silence(lower, node->unary.operand, false);
    } else if (is_pipe(node)) {
        emit_discard(lower, lower_pipe(lower, node, lower_operand(lower, node->binary.left), CALL_UNUSED));
    } else if (is_local(node)) {
        /* PHP does not read a variable that stands alone. */
        local_of(lower, node, PATH_READ);
    } else {
        emit_discard(lower, lower_operand(lower, node));
    }
}

bool is_immediate(Lowering *lower, Ast *node)
{
    Value value;

    return node->kind == AST_STRING || is_local(node) || is_variable_named(node, SLICE("this")) ||
           fold(lower, node, &value);
}
