/* native/write_cells.c: the C variables of unboxed cells, and the ways out of an Op. */
#include "native/writer.h"
#include "runtime/vm/compiled/run.h"

char variable_letter(KindMask kinds)
{
    return kinds == MAY_BE_INT ? 'i' : 'd';
}

const char *payload_member(KindMask kinds)
{
    return kinds == MAY_BE_INT ? "integer" : "number";
}

void load_variable(const Writer *w, int32_t offset, KindMask kinds)
{
    if (cell_is_tracked(offset) && kinds_are_unboxed(kinds))
        SAY(w, "%c%d = CELL(%d)->%s;\n", variable_letter(kinds), offset, offset, payload_member(kinds));
}

void load_variables(const Writer *w, const Facts *facts)
{
    for (int32_t offset = 0; cell_is_tracked(offset); offset += sizeof(Value))
        load_variable(w, offset, facts_at(facts, offset));
}

/* Only a cell that is unboxed somewhere has a variable. */
void declare_variables(const Writer *w)
{
    KindMask unboxed[MOST_TRACKED_CELLS] = {0};
    OpPlan plan;

    for (uint32_t index = 0; index < w->specimen->code.ops.count; index++) {
        if (!w->points[index].is_reached)
            continue;
        plan_op(w->specimen, index, &w->points[index].facts, &plan);
        for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
            const KindMask stages[] = {w->points[index].facts.cells[cell], plan.before_results.cells[cell],
                                       plan.after.cells[cell]};
            for (size_t i = 0; i < COUNT_OF(stages); i++)
                unboxed[cell] |= kinds_are_unboxed(stages[i]) ? stages[i] : 0;
            unboxed[cell] |= plan.after.bytes[cell] ? MAY_BE_STRING : 0;
        }
    }
    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
        if (unboxed[cell])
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
