/* native/write_inputs.c: the guards and the Fields of an Op. */
#include <inttypes.h>

#include "native/writer.h"

enum {
    MOST_UNROLLED_INPUTS = 8,
    LEAST_HEAT_TO_UNROLL = 64
};

/* A test that the input has one of these kinds. */
static void write_kind_test(const Writer *w, const InputPlan *input, KindMask kinds)
{
    const char *where = input->is_in_frame ? "CELL" : "SLOT";

    SAY(w, "has_kinds(%s(%d), %#x)", where, input->offset, kinds | (input->form == INPUT_SELF ? MAY_BE_BORROWED : 0));
}

void write_guards(Writer *w)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const InputPlan *input = &w->plan.inputs[field];

        if (input->guard) {
            SAY(w, "if (UNLIKELY(!");
            write_kind_test(w, input, input->guard);
            SAY(w, ")) ");
            write_exit(w);
        } else if (input->is_in_frame && input->kinds == MAY_BE_ARRAY && field_is_written(w->plan.op.kind, field)) {
            SAY(w, "ASSUME(");
            write_kind_test(w, input, input->kinds);
            SAY(w, ");\n");
        }
        if (input->is_in_frame && input->is_newly_known)
            load_variable(w, input->offset, input->kinds);
    }
}

static KindMask given_kinds(const InputPlan *input)
{
    return input->is_widened ? MAY_BE_DOUBLE : input->kinds;
}

/* 0 unless the Fields have the input's payload. */
static unsigned given_tag(const OpPlan *plan, Field field)
{
    const InputPlan *input = &plan->inputs[field];

    if (input->form != INPUT_NONE && kinds_are_unboxed(given_kinds(input)))
        return (unsigned)__builtin_ctz(given_kinds(input));
    if (input->is_byte)
        return KIND_STRING;
    return input->form == INPUT_LITERAL ? plan->op.literals[field].tag : 0;
}

static void write_payload(const Writer *w, Field field)
{
    const InputPlan *input = &w->plan.inputs[field];

    SAY(w, ", %s(", input->is_widened || (input->kinds == MAY_BE_DOUBLE && input->form != INPUT_LITERAL) ? "BITS" : "");
    if (!given_tag(&w->plan, field))
        SAY(w, "0");
    else if (input->is_byte)
        SAY(w, "(int64_t)string_of_byte(b%d)", input->offset);
    else if (input->form == INPUT_LITERAL && !(input->kinds & COUNTED_KINDS))
        SAY(w, "(int64_t)%" PRIu64 "U", (uint64_t)w->plan.op.literals[field].payload);
    else if (input->form == INPUT_LITERAL)
        SAY(w, "LITERAL(%u, %d)->integer", w->index, input->offset);
    else if (input->is_in_frame && cell_is_tracked(input->offset))
        SAY(w, "%c%d", variable_letter(input->kinds), input->offset);
    else
        SAY(w, "%s(%d)->%s", input->is_in_frame ? "CELL" : "SLOT", input->offset, payload_member(input->kinds));
    SAY(w, ")");
}

static KindMask known_kinds(const InputPlan *input)
{
    if (input->form == INPUT_LITERAL || given_kinds(input) == ANY_KINDS)
        return 0;
    return given_kinds(input) | (input->form == INPUT_SELF ? MAY_BE_BORROWED : 0);
}

/* Returns how many there are, or 0 if the Op leaves its list to shared code. */
static uint32_t write_places(const Writer *w)
{
    const PortableOp *op = &w->plan.op;

    if ((op->kind != R_NewArray && op->kind != R_Join) || !op->item_count || op->item_count > MOST_UNROLLED_INPUTS ||
        w->specimen->observations.items[w->index].heat < LEAST_HEAT_TO_UNROLL)
        return 0;
    SAY(w, "static const struct ListedInput places[] = {");
    for (uint32_t i = 0; i < op->item_count; i++) {
        const PortableInput *item = &w->specimen->code.items.items[op->first_item + i];
        SAY(w, "{%u, %d}, ", item->source, item->offset);
    }
    SAY(w, "};\n");
    return op->item_count;
}

static void write_knowledge(const Writer *w)
{
    uint32_t place_count = write_places(w);
    const OpPlan *plan = &w->plan;
    const InputPlan *b = &plan->inputs[FIELD_B], *c = &plan->inputs[FIELD_C], *d = &plan->inputs[FIELD_D];

    SAY(w, "static const Knowledge known = {{'%c', '%c', '%c'}, {%#x, %#x, %#x}, {%u, %u, %u}, ", b->form, c->form,
        d->form, known_kinds(b), known_kinds(c), known_kinds(d), given_tag(plan, FIELD_B), given_tag(plan, FIELD_C),
        given_tag(plan, FIELD_D));
    SAY(w, "{%d, %d, %d}, ", b->is_byte, c->is_byte, d->is_byte);
    SAY(w, "%#x, %#x, %d, %d, %d, {%" PRIu64 "U}", plan->expected_key, plan->expected, !!(plan->op.flags & PORTABLE_X),
        plan->stays_inline, plan->is_polymorphic, (uint64_t)plan->op.x);
    SAY(w, ", %s, %u};\n", place_count ? "places" : "NULL", place_count);
}

void write_fields(const Writer *w)
{
    const PortableOp *op = &w->plan.op;

    write_knowledge(w);
    SAY(w, "const Fields op = {ops + %u, %d, %d, ", w->index, op->a, op->b);
    (op->flags & PORTABLE_C) ? SAY(w, "%d, ", op->c) : SAY(w, "ops[%u].c, ", w->index);
    (op->flags & PORTABLE_D) ? SAY(w, "%d, ", op->d) : SAY(w, "ops[%u].d, ", w->index);
    SAY(w, "%u, %u, &known", op->options, op->choice);
    for (Field field = 0; field < FIELD_COUNT; field++)
        write_payload(w, field);
    if (op_has_view(w))
        SAY(w, ", &v%d", op->b);
    SAY(w, "};\n");
}
