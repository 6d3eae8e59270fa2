/* native/write_cells.c: the C variables of unboxed cells, and the ways out of an Op. */
#include "native/traits.h"
#include "native/writer.h"
#include "runtime/vm/compiled/run.h"

enum {
    LONGEST_TIGHT_LOOP = 64 /* in Ops */
};

char variable_letter(KindMask kinds)
{
    return kinds == MAY_BE_INT ? 'i' : 'd';
}

const char *payload_member(KindMask kinds)
{
    return kinds == MAY_BE_INT ? "integer" : "number";
}

bool has_view(const Writer *w, int32_t offset, KindMask kinds)
{
    return kinds == MAY_BE_ARRAY && cell_is_tracked(offset) && w->viewed.has[offset / sizeof(Value)];
}

static bool indexes_local(const OpPlan *plan)
{
    RegisterOp kind = plan->op.kind;

    return (kind == R_GetElement || kind == R_PeekElement || kind == R_IssetElement || kind == R_SetElement) &&
           !plan->is_plain && plan->inputs[FIELD_B].form == INPUT_VALUE && plan->inputs[FIELD_C].kinds == MAY_BE_INT;
}

bool op_has_view(const Writer *w)
{
    return indexes_local(&w->plan) && has_view(w, w->plan.op.b, w->plan.inputs[FIELD_B].kinds);
}

/* In a loop that makes no call, as one leaves no variable in a register. */
static bool is_in_tight_loop(const PortableCode *code, uint32_t index)
{
    uint32_t start = index;

    while (start && !op_has_trait(code->ops.items[start - 1].kind, CALLS) && index - start < LONGEST_TIGHT_LOOP)
        start--;
    for (uint32_t end = index;
         end < code->ops.count && end - index < LONGEST_TIGHT_LOOP && !op_has_trait(code->ops.items[end].kind, CALLS);
         end++) {
        if (branch_target(code, end) >= start && branch_target(code, end) <= index)
            return true;
    }
    return false;
}

void load_variable(const Writer *w, int32_t offset, KindMask kinds)
{
    if (cell_is_tracked(offset) && kinds_are_unboxed(kinds))
        SAY(w, "%c%d = CELL(%d)->%s;\n", variable_letter(kinds), offset, offset, payload_member(kinds));
    else if (has_view(w, offset, kinds))
        SAY(w, "VIEW(%d)\n", offset);
}

void load_variables(const Writer *w, const Facts *facts)
{
    for (int32_t offset = 0; cell_is_tracked(offset); offset += sizeof(Value))
        load_variable(w, offset, facts_at(facts, offset));
}

/* Only a cell that is unboxed or viewed somewhere has variables. */
void declare_variables(Writer *w)
{
    const PortableCode *code = &w->specimen->code;
    KindMask unboxed[MOST_TRACKED_CELLS] = {0};
    OpPlan plan;

    for (uint32_t index = 0; index < w->specimen->code.ops.count; index++) {
        if (!w->points[index].is_reached)
            continue;
        plan_op(w->specimen, index, &w->points[index].facts, &plan);
        if (indexes_local(&plan) && cell_is_tracked(plan.op.b) &&
            (uint32_t)plan.op.b < code->frame.starts[AREA_EXTRAS] && !code->frame.shares_locals &&
            is_in_tight_loop(code, index))
            w->viewed.has[plan.op.b / sizeof(Value)] = true;
        for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
            const KindMask stages[] = {w->points[index].facts.cells[cell], plan.before_results.cells[cell],
                                       plan.after.cells[cell]};
            for (size_t i = 0; i < COUNT_OF(stages); i++)
                unboxed[cell] |= kinds_are_unboxed(stages[i]) ? stages[i] : 0;
            unboxed[cell] |= plan.after.bytes[cell] ? MAY_BE_STRING : 0;
        }
    }
    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
        if (unboxed[cell] || w->viewed.has[cell])
            SAY(w, "VARIABLES(%zu)\n", cell * sizeof(Value));
    }
}

void save_cells(const Writer *w, const CellSet *cells, const Facts *facts)
{
    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
        if (cells->has[cell])
            SAY(w, "SAVE_%c(%zu) ", variable_letter(facts->cells[cell]), cell * sizeof(Value));
    }
}

/* Leaving */

/* The interpreter has no Machine.place, so it starts again from the Op that sets it. */
static uint32_t exit_code(const Writer *w)
{
    const PortableOp *ops = w->specimen->code.ops.items;
    uint32_t index = w->index;

    while (index && field_is_input(ops[index].kind, FIELD_B) && field_is_written(ops[index].kind, FIELD_B) &&
           (ops[index].sources & 3) == SOURCE_PLACE)
        index--;
    return index * 2;
}

static void exit_with(Writer *w, uint32_t code)
{
    SavingExit wanted = {.cells = w->saving.during};
    uint32_t number = 0;

    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++)
        wanted.facts.cells[cell] = wanted.cells.has[cell] ? w->plan.before_results.cells[cell] : 0;
    while (number < w->exits.count && memcmp(&w->exits.items[number], &wanted, sizeof wanted) != 0)
        number++;
    if (number == w->exits.count)
        VEC_PUSH(&w->arena, w->exits, wanted);
    SAY(w, "EXIT(%u, exit%u)\n", code, number);
}

void write_exit(Writer *w)
{
    exit_with(w, exit_code(w));
}

void exit_unless(Writer *w, const char *has_not_thrown)
{
    SAY(w, "if (UNLIKELY(!(%s))) ", has_not_thrown);
    exit_with(w, w->index * 2 + EXIT_THREW);
}

void write_slow_path(Writer *w)
{
    if (!w->plan.rejoins) {
        write_exit(w);
        return;
    }
    IndexList targets = rejoining_ops(&w->specimen->code, w->index, &w->arena);
    SAY(w, "{ ");
    save_cells(w, &w->saving.during, &w->plan.before_results);
    SAY(w, "GIVE_UP(%u)\n", w->index);
    VEC_EACH (target, targets)
        SAY(w, "if (CAME_TO(%u)) goto op%u;\n", *target, *target);
    SAY(w, "goto goes_on; }\n");
}

void write_jump(const Writer *w, uint32_t target)
{
    CellSet saved = w->saving.after;

    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++)
        saved.has[cell] &= !w->points[target].unsaved.has[cell] && !cell_is_dead_at(&w->specimen->code, target, cell);
    SAY(w, "{ ");
    save_cells(w, &saved, &w->plan.after);
    if (target <= w->index && !(w->plan.op.options & OPTION_NO_POLL)) {
        SAY(w, "POLL(%u, ", target);
        save_cells(w, &w->points[target].unsaved, &w->points[target].facts);
        SAY(w, ") ");
    }
    SAY(w, "goto op%u; }\n", target);
}

void write_saving_exits(const Writer *w)
{
    VEC_EACH (exit, w->exits) {
        SAY(w, "RARE(exit%td) ", exit - w->exits.items);
        save_cells(w, &exit->cells, &exit->facts);
        SAY(w, "goto exits;\n");
    }
}
