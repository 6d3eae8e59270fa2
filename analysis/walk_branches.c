/* analysis/walk_branches.c: tests, and what taking an edge tells of the locals that were tested or iterated into. */
#include "analysis/flow.h"

static void add_subject(Walk *walk, uint32_t local, Type when_true, Type when_false)
{
    Test *test = &walk->test;

    test->subjects[test->count].local = local;
    test->subjects[test->count].when[true] = when_true;
    test->subjects[test->count++].when[false] = when_false;
}

static void add_compared(Walk *walk, uint32_t input, Operator kind)
{
    uint32_t local = walk_input_local(walk, input);
    Type other = walk_value(walk, !input);

    if (local != NO_INDEX)
        add_subject(walk, local, type_compared(walk_local(walk, local), kind, other, true),
                    type_compared(walk_local(walk, local), kind, other, false));
}

void walk_comparison(Walk *walk, Operator kind)
{
    walk_apply(walk, transfer_binary(walk->constants, kind, walk_value(walk, 0), walk_value(walk, 1)));
    add_compared(walk, 0, kind);
    add_compared(walk, 1, operator_mirrored(kind));
}

void walk_test_kinds(Walk *walk, KindMask kinds)
{
    Type value = walk_value(walk, 0);
    uint32_t local = walk_input_local(walk, 0);
    /* A resource that has been closed is of no kind. */
    KindMask certain = kinds & ~MAY_BE_RESOURCE;
    KindMask unset = kinds & MAY_BE_NULL ? MAY_BE_UNINIT : 0;

    walk->result = type_of_truth(type_may_be(value, kinds), type_may_be(value, MAY_BE_ANY & ~certain));
    if (local != NO_INDEX)
        add_subject(walk, local, type_only(walk_local(walk, local), kinds | unset | MAY_BE_REF),
                    type_without(walk_local(walk, local), (certain & MAY_BE_ANY) | unset));
}

void walk_test_truth(Walk *walk, bool negates)
{
    uint32_t local = walk_input_local(walk, 0);
    Test *test = &walk->test;

    walk_apply(walk, transfer_cast(walk->constants, CAST_BOOL, walk_value(walk, 0)));
    if (!test->count && local != NO_INDEX)
        add_subject(walk, local, type_where(walk_local(walk, local), true), type_where(walk_local(walk, local), false));
    if (!negates)
        return;
    walk->result = type_negated(walk->result);
    for (uint32_t i = 0; i < test->count; i++) {
        Type when_true = test->subjects[i].when[true];
        test->subjects[i].when[true] = test->subjects[i].when[false];
        test->subjects[i].when[false] = when_true;
    }
}

void walk_instance_of(Walk *walk)
{
    Operand class = *walk->inputs.items[1].operand;
    Type value = walk_value(walk, 0);
    /* A name is not autoloaded here, so looking it up has no impact. */
    Type instances = operand_kind(class) == OPERAND_LITERAL ? walk_named_class(walk, class.literal->string, false)
                                                            : walk_class_operand(walk, 1);
    uint32_t local = walk_input_local(walk, 0);

    walk->result = type_of_truth(type_may_be(value, MAY_BE_OBJECT), true);
    if (local == NO_INDEX)
        return;
    Type subject = walk_local(walk, local), known = type_only(subject, MAY_BE_OBJECT);
    instances.is_exact = false;
    if (!known.bits || known.is_exact || type_is_within(known, instances))
        instances = known;
    instances.bits |= subject.bits & MAY_BE_REF;
    add_subject(walk, local, instances, subject);
}

void walk_iterator_start(Walk *walk, uint32_t iterator, Type source)
{
    uint32_t variable = walk->tracked_locals + iterator;

    walk->impact = IMPACT_ANY;
    if (variable >= walk->variable_count)
        return;
    walk->state.variables[variable] = source;
    if (walk->region)
        region_admit(walk->region, variable, source);
}

/* Edges */

static Type *changing(Edge *edge, Type *place)
{
    edge->changes[edge->count].place = place;
    edge->changes[edge->count++].old = *place;
    return place;
}

void walk_leave_edge(const Edge *edge)
{
    for (uint32_t i = edge->count; i-- > 0;)
        *edge->changes[i].place = edge->changes[i].old;
}

static bool enter_condition(Walk *walk, bool outcome, Edge *edge)
{
    /* A condition that has no value is never reached, but its block still needs its successors. */
    if (type_is(walk->result, outcome ? MAY_BE_FALSE : MAY_BE_TRUE))
        return false;
    for (uint32_t i = 0; i < walk->test.count; i++)
        *changing(edge, &walk->state.variables[walk->test.subjects[i].local]) = walk->test.subjects[i].when[outcome];
    return true;
}

static void narrow_null(Type *type, bool is_null)
{
    const KindMask nothing = MAY_BE_NULL | MAY_BE_UNINIT;
    *type = is_null ? type_only(*type, nothing | MAY_BE_REF) : type_without(*type, nothing);
}

static bool enter_null_test(Walk *walk, bool is_null, Edge *edge)
{
    if (type_is(walk->result, is_null ? MAY_BE_ANY & ~MAY_BE_NULL : MAY_BE_NULL))
        return false;
    narrow_null(changing(edge, &VEC_LAST(walk->state.stack)), is_null);
    if (walk->copied_local != NO_INDEX)
        narrow_null(changing(edge, &walk->state.variables[walk->copied_local]), is_null);
    return true;
}

static bool switch_may_go(const Walk *walk, const Cases *cases, KindMask kind, uint32_t which)
{
    Type subject = walk_value(walk, 0);
    Value constant;

    if (which > cases->count)
        return !type_is(subject, kind);
    if (!type_may_be(subject, kind))
        return false;
    if (!type_constant(type_only(subject, kind), &constant))
        return true;
    for (uint32_t i = which ? which - 1 : 0, end = which ? which : cases->count; i < end; i++) {
        if (type_equal(type_of_literal(constant), type_of_literal(cases->items[i].key)))
            return which != 0;
    }
    return which == 0;
}

static void assign_on_edge(Walk *walk, uint32_t local, Type value, Edge *edge)
{
    if (local >= walk->tracked_locals)
        return;
    changing(edge, &walk->state.variables[local]);
    walk_assign_local(walk, local, value);
}

static void enter_iteration(Walk *walk, const Immediate *imm, Edge *edge)
{
    Type source = walk_iterated(walk, imm[0].index);
    Type key = ANY_VALUE, value = ANY_VALUE;

    if (!type_may_be(source, MAY_BE_OBJECT | MAY_BE_REF)) {
        key = type_of_kinds(shape_of(source).keys);
        value = type_read(type_of_kinds(shape_of(source).values));
        if (shape_of(source).is_list)
            key = type_of_range((Range){0, ARRAY_MAX_COUNT});
    }
    value.bits |= source.bits & MAY_BE_REF;
    assign_on_edge(walk, imm[1].index, value, edge);
    assign_on_edge(walk, imm[2].index, key, edge);
}

bool walk_enter_edge(Walk *walk, const Instruction *last, uint32_t which, Edge *edge)
{
    bool is_taken = which == 0;

    edge->count = 0;
    switch (last->op) {
    case OP_JumpIf: return enter_condition(walk, is_taken, edge);
    case OP_JumpUnless: return enter_condition(walk, !is_taken, edge);
    case OP_JumpIfNull: return enter_null_test(walk, is_taken, edge);
    case OP_JumpUnlessNull: return enter_null_test(walk, !is_taken, edge);
    case OP_SwitchInt: return switch_may_go(walk, last->imm[1].cases, MAY_BE_INT, which);
    case OP_SwitchString: return switch_may_go(walk, last->imm[1].cases, MAY_BE_STRING, which);
    case OP_IterNext:
        if (is_taken)
            enter_iteration(walk, last->imm, edge);
        return true;
    default: return true;
    }
}
