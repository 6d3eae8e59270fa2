/* analysis/walk_paths.c: member paths: what reading one gives, and what writing one does to its base. */
#include "analysis/walk.h"

/* The part of a path that has been followed. */
typedef struct Cursor {
    const Path *path;
    uint32_t at;    /* the next access */
    uint32_t input; /* the next input */
    Type value;
} Cursor;

static Fact *property_fact(const Walk *walk, Operand name)
{
    return operand_is_literal(name, MAY_BE_STRING) ? find_exactly(&walk->index->properties, name.literal->string)
                                                   : NULL;
}

/* A declared type is the same in every subclass, and holds for references, hooks and __get too. */
static Type property_type(Walk *walk, Type instances, Operand name, bool is_static)
{
    Scope scope = {walk->scope.class, walk->scope.is_unknown, is_static};
    const PropertyInfo *property = operand_is_literal(name, MAY_BE_STRING)
                                       ? index_find_property(walk->index, instances, name.literal->string, scope).member
                                       : NULL;

    if (!property || (property->modifiers & MOD_VIRTUAL) || is_static != !!(property->modifiers & MOD_STATIC))
        return ANY_VALUE;
    const Fact *fact = property_is_inferable(property) ? property_fact(walk, name) : NULL;
    return fact ? walk_use_fact(walk, fact) : walk_constraint_type(walk, &property->constraint);
}

static Cursor start_at_base(Walk *walk, const Path *path, uint32_t first, bool is_quiet)
{
    Cursor cursor = {.path = path, .input = first + 1, .value = ANY_VALUE};

    if (path->base_kind == BASE_VALUE) {
        uint32_t local = walk->inputs.items[first].local;
        if (local < walk->tracked_locals && path->count && path->accesses[0].kind == ACCESS_PROPERTY)
            walk->uses[local].has_members = true;
        cursor.value = walk_value(walk, first);
        if (!is_quiet && type_may_be(walk->inputs.items[first].type, MAY_BE_UNINIT))
            walk->impact = IMPACT_ANY;
        return cursor;
    }
    if (path->base_kind == BASE_STATIC) {
        cursor.value = property_type(walk, walk_class_operand(walk, first), path->base, true);
        cursor.value = type_join(cursor.value, type_of_kinds(is_quiet ? MAY_BE_NULL : 0));
        cursor.input++;
    }
    walk->impact = IMPACT_ANY;
    return cursor;
}

static void read_access(Walk *walk, Cursor *cursor, bool is_quiet)
{
    const Access *access = &cursor->path->accesses[cursor->at++];
    Transfer read = {ANY_VALUE, false};

    if (access->kind == ACCESS_ELEMENT) {
        read = transfer_element(cursor->value, walk_value(walk, cursor->input), is_quiet);
    } else if (access->kind == ACCESS_PROPERTY) {
        bool may_be_missing = is_quiet || !type_is(cursor->value, MAY_BE_OBJECT);
        read.result = type_join(property_type(walk, cursor->value, access->key, false),
                                type_of_kinds(may_be_missing ? MAY_BE_NULL : 0));
    }
    cursor->input += access->kind != ACCESS_APPEND;
    cursor->value = read.result;
    if (!read.is_quiet)
        walk->impact = IMPACT_ANY;
}

Type walk_read_path(Walk *walk, const Path *path, uint32_t first, bool is_quiet)
{
    Cursor cursor = start_at_base(walk, path, first, is_quiet);

    while (cursor.at < path->count)
        read_access(walk, &cursor, is_quiet);
    return cursor.value;
}

/* Writing */

/* What a write leaves in the member that its path ends at. */
typedef struct Write {
    const Path *path;
    uint32_t first;
    Type stored; /* may be unset or a reference */
} Write;

static Type array_after_write(const Walk *walk, const Write *write, Type old)
{
    const Access *access = &write->path->accesses[0];
    Shape shape = type_may_be(old, MAY_BE_ARRAY) ? shape_of(old) : (Shape){.is_list = true};

    shape.model = NULL;
    shape.is_model = false;
    shape.is_list &= access->kind == ACCESS_APPEND;
    shape.keys |= access->kind == ACCESS_APPEND ? MAY_BE_INT : key_kinds(walk_value(walk, write->first + 1));
    shape.values |= write->path->count == 1 ? kinds_of(write->stored) & ~MAY_BE_UNINIT : MAY_BE_ANY;
    return type_of_shape(shape);
}

/* Writing an element turns what is unset, null or false into an array. The old kinds stay if it throws or unsets. */
static void write_through_local(Walk *walk, const Write *write, uint32_t local)
{
    const KindMask vacant = MAY_BE_UNINIT | MAY_BE_NULL | MAY_BE_FALSE;
    Type old = walk_local(walk, local);

    if (write->path->accesses[0].kind == ACCESS_PROPERTY)
        return;
    Type others = type_without(old, MAY_BE_ARRAY | (type_may_be(write->stored, MAY_BE_UNINIT) ? 0 : vacant));
    if (type_may_be(others, MAY_BE_STRING))
        others = type_of_kinds(kinds_of(others));
    if (type_may_be(old, MAY_BE_ARRAY | vacant))
        others = type_join(others, array_after_write(walk, write, old));
    walk_set_local(walk, local, others);
}

/* `rest` is the first access after the property. A string may be changed in place later. */
static void write_property(Walk *walk, const Write *write, Operand name, uint32_t rest)
{
    const Path *path = write->path;
    Fact *fact = property_fact(walk, name);

    if (!fact || (rest < path->count && path->accesses[rest].kind == ACCESS_PROPERTY))
        return;
    Type stored = rest < path->count ? type_of_kinds(MAY_BE_ARRAY) : write->stored;
    if (type_may_be(stored, MAY_BE_UNINIT | MAY_BE_REF))
        stored = ANY_VALUE;
    walk_contribute(walk, fact, type_may_be(stored, MAY_BE_STRING) ? type_of_kinds(kinds_of(stored)) : stored, 0);
}

/* In a sealed world: tells the fact of each property on the path, as even one on the way may turn into an array. */
static void write_properties(Walk *walk, const Write *write)
{
    const Path *path = write->path;

    if (path->base_kind == BASE_STATIC)
        write_property(walk, write, path->base, 0);
    for (uint32_t at = 0; at < path->count; at++) {
        if (path->accesses[at].kind == ACCESS_PROPERTY)
            write_property(walk, write, path->accesses[at].key, at + 1);
    }
}

static uint32_t base_local(const Path *path)
{
    return path->base_kind == BASE_VALUE && operand_kind(path->base) == OPERAND_LOCAL ? operand_local(path->base)
                                                                                      : NO_INDEX;
}

/* Reaching an unset variable for anything but an assignment may leave it null. */
static void reach_for_writing(Walk *walk, const Path *path)
{
    uint32_t local = base_local(path);

    if (local != NO_INDEX && type_may_be(walk_local(walk, local), MAY_BE_UNINIT))
        walk_set_local(walk, local, type_join(walk_local(walk, local), type_of_kinds(MAY_BE_NULL)));
}

static void write_path(Walk *walk, const Write *write)
{
    uint32_t local = base_local(write->path);

    if (write->path->count)
        reach_for_writing(walk, write->path);
    if (local != NO_INDEX && !write->path->count) {
        if (type_may_be(write->stored, MAY_BE_UNINIT | MAY_BE_REF))
            walk_set_local(walk, local, write->stored);
        else
            walk_assign_local(walk, local, write->stored);
        return;
    }
    walk->impact = IMPACT_ANY;
    if (local != NO_INDEX)
        write_through_local(walk, write, local);
    if (walk->index->is_sealed)
        write_properties(walk, write);
}

void walk_box_path(Walk *walk, const Path *path, uint32_t first)
{
    write_path(walk, &(Write){path, first, type_of_kinds(MAY_BE_REF)});
    walk->impact = IMPACT_ANY;
}

/* Whether what is written is a plain local, so that no declared type converts it and no accessor intercepts it. */
static bool writes_plain_local(const Walk *walk, const Path *path)
{
    return path_is_bare(path, OPERAND_LOCAL) && !type_may_be(walk->inputs.items[0].type, MAY_BE_REF);
}

static void write_value(Walk *walk, const Path *path, Type stored)
{
    bool is_plain = writes_plain_local(walk, path);

    write_path(walk, &(Write){path, 0, stored});
    walk->result = is_plain ? stored : ANY_VALUE;
    if (is_plain && operand_local(path->base) < walk->tracked_locals)
        walk->copied_local = operand_local(path->base);
}

/* An element that a compound assignment finds missing is made null first, and stays so if the operator throws. */
static void walk_update(Walk *walk, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;
    const Path *path = imm[0].path;
    bool is_plain = writes_plain_local(walk, path);
    Type old = walk_read_path(walk, path, 0, false);

    reach_for_writing(walk, path);
    if (instruction->op == OP_SetOp)
        walk_apply(walk, transfer_binary(walk->constants, imm[1].index, old, walk_value(walk, walk->inputs.count - 1)));
    else
        walk_apply(walk, transfer_increment(walk->constants, old, imm[1].index <= POST_INCREMENT));
    bool ends_at_element = path->count && path->accesses[path->count - 1].kind != ACCESS_PROPERTY;
    write_value(walk, path, type_join(walk->result, type_of_kinds(ends_at_element ? MAY_BE_NULL : 0)));
    if (instruction->op == OP_IncDec && (imm[1].index == POST_INCREMENT || imm[1].index == POST_DECREMENT)) {
        walk->result = is_plain ? old : ANY_VALUE;
        walk->copied_local = NO_INDEX;
    }
}

static void walk_presence_test(Walk *walk, const Path *path, bool is_isset)
{
    Type value = walk_read_path(walk, path, 0, true);
    bool is_bare = path_is_bare(path, OPERAND_LOCAL);

    if (is_bare && is_isset)
        walk_test_kinds(walk, MAY_BE_ANY & ~MAY_BE_NULL);
    else if (is_bare)
        walk_test_truth(walk, true);
    else
        walk->result = type_of_truth(!is_isset || type_may_be(value, MAY_BE_ANY & ~MAY_BE_NULL), true);
    if (!is_isset && type_may_be(value, MAY_BE_DOUBLE))
        walk->impact = IMPACT_ANY;
}

void walk_member(Walk *walk, const Instruction *instruction)
{
    const Path *path = instruction->imm[0].path;

    switch (instruction->op) {
    case OP_Get:
    case OP_GetQuiet:
        walk->result = walk_read_path(walk, path, 0, instruction->op == OP_GetQuiet);
        if (path_is_bare(path, OPERAND_LOCAL))
            walk->copied_local = walk_input_local(walk, 0);
        break;
    case OP_Isset:
    case OP_Empty: walk_presence_test(walk, path, instruction->op == OP_Isset); break;
    case OP_Set: write_value(walk, path, walk_value(walk, walk->inputs.count - 1)); break;
    case OP_SetOp:
    case OP_IncDec: walk_update(walk, instruction); break;
    case OP_Unset:
        write_path(walk, &(Write){path, 0, type_of_kinds(MAY_BE_UNINIT)});
        walk->impact = IMPACT_ANY;
        break;
    case OP_Box:
        walk_box_path(walk, path, 0);
        walk->result = type_of_kinds(MAY_BE_ANY | MAY_BE_REF);
        break;
    default:
        write_path(walk, &(Write){path, 0, type_of_kinds(MAY_BE_ANY | MAY_BE_REF)});
        walk_apply(walk, (Transfer){ANY_VALUE, false});
    }
}
