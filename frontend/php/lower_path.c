/* frontend/php/lower_path.c: variables, and chains of elements and properties, as member paths.
 *
 * As in PHP, the base and all the keys of a chain are evaluated before its first step is taken. A "?->" starts a new
 * path, whose base is on the stack.
 */
#include "frontend/php/lowering.h"

/* A path being built. */
typedef struct Walk {
    PathMode mode;
    uint32_t *null_exit;
    Path *path;
    uint32_t *lines;      /* of each step, where a read spans lines; or NULL */
    bool keeps_reference; /* that a call at its base returns */
} Walk;

bool variable_name(const Ast *node, Slice *name)
{
    if (node->kind == AST_DYNAMIC_VARIABLE && node->operand->kind == AST_STRING)
        node = node->operand;
    else if (node->kind != AST_VARIABLE)
        return false;
    *name = node->text;
    return true;
}

bool is_variable_named(const Ast *node, Slice name)
{
    Slice own;

    return variable_name(node, &own) && slice_equal(own, name);
}

bool is_superglobal(Slice name)
{
    static const char *const names[] = {"GLOBALS", "_GET", "_POST",    "_COOKIE", "_FILES",
                                        "_SERVER", "_ENV", "_REQUEST", "_SESSION"};

    if (name.length < 4 || (name.data[0] != '_' && name.data[0] != 'G'))
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (slice_equal(name, slice_of(names[i])))
            return true;
    }
    return false;
}

bool is_local(const Ast *node)
{
    Slice name;

    return variable_name(node, &name) && !slice_equal(name, SLICE("this")) && !is_superglobal(name);
}

uint32_t local_of(Lowering *lower, const Ast *node, PathMode mode)
{
    Slice name = {0};

    variable_name(node, &name);
    if (slice_equal(name, SLICE("http_response_header")) && !lower->response_header_settled) {
        if (mode == PATH_READ || mode == PATH_ARGUMENT) {
            warn(lower, E_DEPRECATED,
                 "The predefined locally scoped $http_response_header variable is deprecated, "
                 "call http_get_last_response_headers() instead");
        }
        lower->response_header_settled = mode != PATH_QUIET && mode != PATH_UNSET;
    }
    return named_local(lower, name);
}

bool is_variable(const Ast *node)
{
    return node->kind == AST_VARIABLE || node->kind == AST_DYNAMIC_VARIABLE || node->kind == AST_INDEX ||
           node->kind == AST_PROPERTY || node->kind == AST_STATIC_PROPERTY;
}

bool is_call(const Ast *node)
{
    return node->kind == AST_CALL || node->kind == AST_METHOD_CALL || node->kind == AST_STATIC_CALL;
}

bool is_pipe(const Ast *node)
{
    return node->kind == AST_BINARY && node->binary.op == BINARY_PIPE;
}

bool is_short_circuited(const Ast *node)
{
    while (!(node->flags & AST_NULLSAFE)) {
        switch (node->kind) {
        case AST_INDEX: node = node->index.base; break;
        case AST_PROPERTY:
        case AST_STATIC_PROPERTY: node = node->member.base; break;
        case AST_METHOD_CALL:
        case AST_STATIC_CALL: node = node->call.callee; break;
        default: return false;
        }
    }
    return true;
}

static bool is_globals(const Ast *node)
{
    return is_variable_named(node, SLICE("GLOBALS"));
}

void check_writable(Lowering *lower, const Ast *node)
{
    if (node->kind == AST_CALL)
        refuse(lower, "Can't use function return value in write context");
    else if (is_call(node))
        refuse(lower, "Can't use method return value in write context");
    else if (is_short_circuited(node))
        refuse(lower, "Can't use nullsafe operator in write context");
    else if (is_globals(node))
        refuse(lower, "$GLOBALS can only be modified using the $GLOBALS[$name] = $value syntax");
}

Path *bare_path(Lowering *lower, Operand base)
{
    Path *path = path_new(lower->arena, BASE_VALUE, 0);

    path->base = base;
    return path;
}

Instruction *emit_path(Lowering *lower, Opcode op, Path *path)
{
    Instruction *instruction = emit(lower, op);

    instruction->imm[0].path = path;
    return instruction;
}

Operand skip_chain_if_null(Lowering *lower, Operand operand, uint32_t *null_exit)
{
    if (operand_kind(operand) == OPERAND_THIS)
        return operand;
    if (*null_exit == NO_INDEX)
        *null_exit = builder_label(&lower->code);
    emit_push(lower, operand);
    emit_index(lower, OP_JumpIfNull, *null_exit);
    return STACK_OPERAND;
}

void end_chain(Lowering *lower, uint32_t null_exit)
{
    if (null_exit != NO_INDEX)
        builder_start(&lower->code, null_exit);
}

static Operand this_operand(Lowering *lower)
{
    lower->func->info.flags |= FUNC_USES_THIS;
    return operand_of_kind(OPERAND_THIS);
}

bool gives_writable_result(const Ast *node)
{
    switch (node->kind) {
    case AST_NEW:
    case AST_INCLUDE:
    case AST_SHELL:

    case AST_ASSIGN_REFERENCE: return true;
    case AST_BINARY: return node->binary.op == BINARY_PIPE;
    case AST_UNARY: return node->unary.op == UNARY_SILENCE && gives_writable_result(node->unary.operand);
    default: return is_call(node);
    }
}

static Operand lower_temporary_base(Lowering *lower, Ast *node, const Walk *walk)
{
    bool writes = walk->mode >= PATH_WRITE;
    Operand base = is_call(node) ? lower_call(lower, node, walk->keeps_reference ? CALL_KEEPS_REF : 0, walk->null_exit)
                                 : lower_operand(lower, node);

    if (writes && (node->kind == AST_CLONE || is_operator_call(lower, node)))
        refuse(lower, "Cannot use result of built-in function in write context");
    else if (writes && !gives_writable_result(node))
        refuse(lower, "Cannot use temporary expression in write context");
    return base;
}

static void lower_static_base(Lowering *lower, Ast *node, Walk *walk)
{
    Ast *class = node->member.base;
    Path *path = walk->path;

    path->base_kind = BASE_STATIC;
    if (is_short_circuited(class))
        path->class = emit_unary(lower, OP_ResolveClass, lower_link(lower, class, PATH_READ, walk->null_exit));
    else
        path->class = walk->mode == PATH_TWICE ? lower_class_operand(lower, class) : lower_resolved_class(lower, class);
    path->base = lower_operand(lower, node->member.name);
}

static void lower_base(Lowering *lower, Ast *node, Walk *walk)
{
    Path *path = walk->path;
    Slice name;

    if (variable_name(node, &name)) {
        if (slice_equal(name, SLICE("this"))) {
            path->base = this_operand(lower);
        } else if (!is_superglobal(name)) {
            path->base = local_operand(local_of(lower, node, walk->mode));
        } else if (is_globals(node)) {
            emit(lower, OP_Globals);
            path->base = STACK_OPERAND;
        } else {
            path->base_kind = BASE_GLOBAL;
            path->base = text_literal(lower, name);
        }
    } else if (node->kind == AST_DYNAMIC_VARIABLE) {
        lower->func->info.flags |= FUNC_VARIABLES_BY_NAME;
        path->base_kind = BASE_VARIABLE;
        path->base = lower_operand(lower, node->operand);
    } else if (node->kind == AST_STATIC_PROPERTY) {
        lower_static_base(lower, node, walk);
    } else if (node->kind == AST_INDEX) {
        if (!node->index.offset)
            refuse(lower, "Cannot append to $GLOBALS");
        path->base_kind = BASE_GLOBAL;
        path->base = node->index.offset ? lower_operand(lower, node->index.offset) : STACK_OPERAND;
    } else {
        path->base = lower_temporary_base(lower, node, walk);
    }
}

/* What the node takes a step from, or NULL if it is a base. $GLOBALS['name'] is one. */
static Ast *step_base(const Ast *node)
{
    if (node->kind == AST_INDEX)
        return is_globals(node->index.base) ? NULL : node->index.base;
    return node->kind == AST_PROPERTY ? node->member.base : NULL;
}

bool starts_at_call_element(const Ast *node)
{
    for (const Ast *base; (base = step_base(node)); node = base) {
        if (is_call(base))
            return node->kind == AST_INDEX;
    }
    return false;
}

/* A constant array becomes a string during compilation, which is when it warns. */
static Operand lower_property_name(Lowering *lower, Ast *node)
{
    Operand name = lower_operand(lower, node);

    if (lower->is_in_constant || !operand_is_literal(name, MAY_BE_ARRAY))
        return name;
    warn(lower, E_WARNING, "Array to string conversion");
    return text_literal(lower, SLICE("Array"));
}

static Access lower_access(Lowering *lower, Ast *node, PathMode mode)
{
    if (node->kind == AST_PROPERTY)
        return (Access){ACCESS_PROPERTY, lower_property_name(lower, node->member.name)};
    if (node->index.offset)
        return (Access){ACCESS_ELEMENT, lower_operand(lower, node->index.offset)};
    if (mode == PATH_UNSET)
        refuse(lower, "Cannot use [] for unsetting");
    else if (mode != PATH_WRITE && mode != PATH_ARGUMENT)
        refuse(lower, "Cannot use [] for reading");
    return (Access){.kind = ACCESS_APPEND};
}

/* `node` is the last of the path's first `count` steps. */
static void lower_steps(Lowering *lower, Ast *node, uint32_t count, Walk *walk)
{
    if (!count) {
        lower_base(lower, node, walk);
        return;
    }
    if (node->flags & AST_NULLSAFE) {
        Operand object =
            lower_link(lower, step_base(node), walk->mode == PATH_QUIET ? PATH_QUIET : PATH_READ, walk->null_exit);
        walk->path->base = skip_chain_if_null(lower, object, walk->null_exit);
    } else {
        lower_steps(lower, step_base(node), count - 1, walk);
    }
    walk->path->accesses[count - 1] = lower_access(lower, node, walk->mode);
    if (walk->lines)
        walk->lines[count - 1] = lower->code.range.line;
}

/* Reads each part of the path that has a line of its own, as long as no later key is on the stack; returns the rest. */
static Path *read_earlier_lines(Lowering *lower, const Walk *walk)
{
    Path *rest = walk->path;
    uint32_t count = rest->count, done = 0, first = count;

    while (first > 0 && !is_on_stack(rest->accesses[first - 1].key))
        first--;
    for (uint32_t i = MAX(first, 1); i < count; i++) {
        if (walk->lines[i] == walk->lines[i - 1])
            continue;
        Path *start = rest;
        rest = path_new(lower->arena, BASE_VALUE, count - i);
        rest->base = STACK_OPERAND;
        memcpy(rest->accesses, start->accesses + (i - done), rest->count * sizeof(Access));
        start->count = i - done;
        done = i;
        move_to_line(lower, walk->lines[i - 1]);
        emit_path(lower, OP_Get, start);
    }
    move_to_line(lower, walk->lines[count - 1]);
    return rest;
}

Path *lower_path(Lowering *lower, Ast *node, PathMode mode, uint32_t *null_exit)
{
    Walk walk = {.mode = mode, .null_exit = null_exit};
    uint32_t count = 0;

    for (const Ast *step = node, *base; (base = step_base(step)); step = base) {
        count++;
        if (step->flags & AST_NULLSAFE)
            break;
    }
    walk.path = path_new(lower->arena, BASE_VALUE, count);
    walk.keeps_reference = mode == PATH_TWICE ? starts_at_call_element(node) : mode >= PATH_ARGUMENT;
    if (mode == PATH_READ && count > 1 && node->range.line != node->range.end_line)
        walk.lines = ARENA_ARRAY(lower->file->scratch, uint32_t, count);
    lower_steps(lower, node, count, &walk);
    Path *path = walk.lines ? read_earlier_lines(lower, &walk) : walk.path;
    relocate(lower, node);
    return path;
}

Path *lower_plain_path(Lowering *lower, Ast *node, PathMode mode)
{
    uint32_t null_exit = NO_INDEX;

    return lower_path(lower, node, mode, &null_exit);
}

/* A constant expression reads no element of an object, and properties only of enum cases. */
static void check_constant_base(Lowering *lower, const Ast *node, Operand base)
{
    uint32_t allowed = builder_label(&lower->code);

    emit_branch(lower, emit_indexed(lower, OP_IsKind, MAY_BE_OBJECT, base), false, allowed);
    if (node->kind == AST_PROPERTY)
        emit_branch(lower, emit_binary(lower, OP_InstanceOf, base, text_literal(lower, SLICE("UnitEnum"))), true,
                    allowed);
    emit_error(lower,
               intern(lower, node->kind == AST_PROPERTY
                                 ? SLICE("Fetching properties on non-enums in constant expressions is not allowed")
                                 : SLICE("Cannot use [] on objects in constant expression")));
    builder_start(&lower->code, allowed);
}

static Operand lower_constant_step(Lowering *lower, Ast *node, PathMode mode, uint32_t *null_exit)
{
    Path *path = path_new(lower->arena, BASE_VALUE, 1);
    uint32_t held;

    emit_push(lower, lower_link(lower, step_base(node), mode, null_exit));
    if (node->flags & AST_NULLSAFE)
        skip_chain_if_null(lower, STACK_OPERAND, null_exit);
    hold_temporaries(lower, &held, 1);
    path->base = local_operand(held);
    path->accesses[0] = lower_access(lower, node, mode);
    if (node->kind == AST_PROPERTY && is_on_stack(path->accesses[0].key))
        emit_indexed(lower, OP_Cast, CAST_STRING, STACK_OPERAND);
    relocate(lower, node);
    check_constant_base(lower, node, path->base);
    emit_path(lower, mode == PATH_QUIET ? OP_GetQuiet : OP_Get, path);
    release_temporaries(lower, &held, 1);
    return STACK_OPERAND;
}

Operand lower_link(Lowering *lower, Ast *node, PathMode mode, uint32_t *null_exit)
{
    locate(lower, node);
    if (lower->is_in_constant && step_base(node))
        return lower_constant_step(lower, node, mode, null_exit);
    if (is_call(node))
        return lower_call(lower, node, 0, null_exit);
    if (!is_variable(node))
        return lower_operand(lower, node);
    if (mode == PATH_READ && is_local(node))
        return local_operand(local_of(lower, node, mode));
    if (is_variable_named(node, SLICE("this")))
        return this_operand(lower);

    Path *path = lower_path(lower, node, mode, null_exit);
    if (!path_is_bare(path, OPERAND_STACK))
        emit_path(lower, mode == PATH_QUIET ? OP_GetQuiet : OP_Get, path);
    return STACK_OPERAND;
}

Operand lower_chain(Lowering *lower, Ast *node, PathMode mode)
{
    uint32_t null_exit = NO_INDEX;
    Operand result = lower_link(lower, node, mode, &null_exit);

    end_chain(lower, null_exit);
    return result;
}

Operand lower_presence(Lowering *lower, Ast *node, Opcode op)
{
    uint32_t null_exit = NO_INDEX;

    locate(lower, node);
    if (!is_variable(node)) {
        if (op == OP_Isset) {
            refuse(lower, "Cannot use isset() on the result of an expression "
                          "(you can use \"null !== expression\" instead)");
        }
        return emit_unary(lower, OP_Not, lower_operand(lower, node));
    }
    if (is_globals(node))
        return literal(lower, value_bool(op == OP_Isset));
    if (node->kind == AST_INDEX && !node->index.offset)
        refuse(lower, "Cannot use [] for reading");

    emit_path(lower, op, lower_path(lower, node, PATH_QUIET, &null_exit));
    if (null_exit != NO_INDEX) {
        uint32_t end = builder_label(&lower->code);
        builder_jump(&lower->code, end);
        builder_start(&lower->code, null_exit);
        emit(lower, OP_Pop);
        emit_push(lower, literal(lower, value_bool(op == OP_Empty)));
        builder_start(&lower->code, end);
    }
    return STACK_OPERAND;
}

Operand box_temporary(Lowering *lower, uint32_t local)
{
    emit_path(lower, OP_Box, bare_path(lower, local_operand(local)));
    emit_index(lower, OP_UnsetLocal, local);
    return STACK_OPERAND;
}

Operand lower_reference(Lowering *lower, Ast *node)
{
    locate(lower, node);
    if (is_pipe(node))
        return lower_pipe(lower, node, lower_operand(lower, node->binary.left), CALL_KEEPS_REF);
    if (!is_variable(node) && !is_call(node))
        return lower_operand(lower, node);
    if (is_short_circuited(node))
        refuse(lower, "Cannot take reference of a nullsafe chain");
    if (is_call(node))
        return lower_whole_call(lower, node, CALL_KEEPS_REF);

    Path *path = lower_plain_path(lower, node, PATH_WRITE);
    if (path_is_bare(path, OPERAND_THIS)) {
        /* $this cannot change, so the reference is to a copy. */
        uint32_t copy = take_temporary(lower);
        emit_indexed(lower, OP_SetLocal, copy, path->base);
        box_temporary(lower, copy);
        give_back_temporary(lower, copy);
    } else if (!path_is_bare(path, OPERAND_STACK)) {
        emit_path(lower, OP_Box, path);
    }
    return STACK_OPERAND;
}
