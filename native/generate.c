#include "native/generate.h"

#include <ctype.h>
#include <inttypes.h>

#include "native/flow.h"
#include "runtime/vm/compiled/run.h"
#include "runtime/vm/register/all.h"

enum {
    LONGEST_NAME = 120
};

typedef struct Writer {
    Buffer *out;
    const Specimen *specimen;
    const FlowPoint *points;
    Arena arena;
    uint32_t file, line;
    uint32_t index; /* of the Op being written */
    OpPlan plan;
} Writer;

#define SAY(w, ...) buffer_format((w)->out, __VA_ARGS__)

void append_symbol(Buffer *out, const Specimen *specimen)
{
    buffer_append(out, SLICE("php_"));
    for (const char *byte = specimen->name; *byte && byte < specimen->name + LONGEST_NAME; byte++)
        buffer_append_byte(out, isascii(*byte) && isalnum(*byte) ? *byte : '_');
    buffer_format(out, "_%016" PRIx64, specimen->key);
}

static const char *function_of(RegisterOp kind)
{
    static const char *const functions[] = {
#define REGISTER_OP(name, form, function, ...) #function,
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
    };
    return functions[kind];
}

/* Unboxed cells */

static char variable_letter(KindMask kinds)
{
    return kinds == MAY_BE_INT ? 'i' : 'd';
}

static const char *payload_member(KindMask kinds)
{
    return kinds == MAY_BE_INT ? "integer" : "number";
}

static void load_variable(const Writer *w, int32_t offset, KindMask kinds)
{
    if (cell_is_tracked(offset) && kinds_are_unboxed(kinds))
        SAY(w, "%c%d = CELL(%d)->%s;\n", variable_letter(kinds), offset, offset, payload_member(kinds));
}

static void load_variables(const Writer *w, const Facts *facts)
{
    for (int32_t offset = 0; cell_is_tracked(offset); offset += sizeof(Value))
        load_variable(w, offset, facts_at(facts, offset));
}

/* Only a cell that is unboxed somewhere has a variable. */
static void declare_variables(const Writer *w)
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
        }
    }
    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
        if (unboxed[cell])
            SAY(w, "int64_t i%zu; double d%zu;\n", cell * sizeof(Value), cell * sizeof(Value));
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

static void write_slow_path(Writer *w)
{
    if (!w->plan.rejoins) {
        SAY(w, "EXIT(%u)\n", exit_code(w));
        return;
    }
    IndexList targets = rejoining_ops(&w->specimen->code, w->index, &w->arena);
    SAY(w, "{ GIVE_UP(%u)\n", w->index);
    VEC_EACH (target, targets)
        SAY(w, "if (CAME_TO(%u)) goto op%u;\n", *target, *target);
    SAY(w, "goto goes_on; }\n");
}

static void exit_unless(const Writer *w, const char *has_not_thrown)
{
    SAY(w, "if (UNLIKELY(!(%s))) EXIT(%u)\n", has_not_thrown, w->index * 2 + EXIT_THREW);
}

static void write_outcome_tests(Writer *w)
{
    const Observation *seen = &w->specimen->observations.items[w->index];

    SAY(w, "if (%s(outcome == OUTCOME_SLOW)) ", seen->gave_up > seen->runs / 4 ? "" : "UNLIKELY");
    write_slow_path(w);
    exit_unless(w, "outcome != OUTCOME_THREW");
}

static void write_jump(const Writer *w, uint32_t target)
{
    if (target <= w->index && !(w->plan.op.options & OPTION_NO_POLL))
        SAY(w, "{ POLL(%u) goto op%u; }\n", target, target);
    else
        SAY(w, "goto op%u;\n", target);
}

/* Inputs */

/* A test that the input has one of these kinds. */
static void write_kind_test(const Writer *w, const InputPlan *input, KindMask kinds)
{
    const char *where = input->is_in_frame ? "CELL" : "SLOT";

    SAY(w, "has_kinds(%s(%d), %#x)", where, input->offset, kinds | (input->form == INPUT_SELF ? MAY_BE_BORROWED : 0));
}

static void write_guards(const Writer *w)
{
    for (Field field = 0; field < FIELD_COUNT; field++) {
        const InputPlan *input = &w->plan.inputs[field];

        if (input->guard) {
            SAY(w, "if (UNLIKELY(!");
            write_kind_test(w, input, input->guard);
            SAY(w, ")) EXIT(%u)\n", exit_code(w));
        } else if (input->is_in_frame && input->kinds == MAY_BE_ARRAY && field_is_written(w->plan.op.kind, field)) {
            SAY(w, "ASSUME(");
            write_kind_test(w, input, input->kinds);
            SAY(w, ");\n");
        }
        if (input->is_in_frame && input->is_newly_known)
            load_variable(w, input->offset, input->kinds);
    }
}

static void write_payload(const Writer *w, Field field)
{
    const InputPlan *input = &w->plan.inputs[field];
    const PortableInput *literal = &w->plan.op.literals[field];
    const char *member = input->is_widened ? "number" : payload_member(input->kinds);

    if (input->form == INPUT_LITERAL && input->is_widened)
        SAY(w, ".number = (int64_t)%" PRIu64 "U, .tag = KIND_DOUBLE", (uint64_t)literal->payload);
    else if (input->form == INPUT_LITERAL && !(input->kinds & COUNTED_KINDS))
        SAY(w, ".integer = %" PRIu64 "U, .tag = %u", (uint64_t)literal->payload, literal->tag);
    else if (input->form == INPUT_LITERAL)
        SAY(w, ".integer = LITERAL(%u, %d)->integer, .tag = %u", w->index, input->offset, literal->tag);
    else if (input->is_in_frame && cell_is_tracked(input->offset))
        SAY(w, ".%s = %c%d", member, variable_letter(input->kinds), input->offset);
    else
        SAY(w, ".%s = %s(%d)->%s", member, input->is_in_frame ? "CELL" : "SLOT", input->offset,
            payload_member(input->kinds));
}

static void write_input(const Writer *w, Field field)
{
    const InputPlan *input = &w->plan.inputs[field];
    KindMask kinds = input->is_widened ? MAY_BE_DOUBLE : input->kinds;
    bool is_unboxed = input->form != INPUT_LITERAL && kinds_are_unboxed(kinds);

    SAY(w, ", .forms[%d] = '%c'", field, input->form);
    if (input->form != INPUT_LITERAL && kinds != ANY_KINDS)
        SAY(w, ", .kinds[%d] = %#x", field, kinds | (input->form == INPUT_SELF ? MAY_BE_BORROWED : 0));
    if (is_unboxed)
        SAY(w, ", .is_unboxed[%d] = true", field);
    if (is_unboxed || input->form == INPUT_LITERAL) {
        SAY(w, ", .literals[%d] = {", field);
        write_payload(w, field);
        SAY(w, "}");
    }
}

static void write_fields(const Writer *w)
{
    const PortableOp *op = &w->plan.op;

    SAY(w, "const Fields op = {ops + %u, %d, %d, ", w->index, op->a, op->b);
    op->flags &PORTABLE_C ? SAY(w, "%d, ", op->c) : SAY(w, "ops[%u].c, ", w->index);
    op->flags &PORTABLE_D ? SAY(w, "%d, ", op->d) : SAY(w, "ops[%u].d, ", w->index);
    SAY(w, "%u, %u, true", op->options, op->choice);
    for (Field field = 0; field < FIELD_COUNT; field++)
        write_input(w, field);
    if (op->flags & PORTABLE_X)
        SAY(w, ", .has_x = true, .x.integer = %" PRIu64 "U", (uint64_t)op->x);
    SAY(w, "%s};\n", w->plan.stays_inline ? ", .stays_inline = true" : "");
}

/* Results */

static void write_result(const Writer *w)
{
    const OpPlan *plan = &w->plan;
    KindMask known = facts_at(&plan->after, plan->op.a);

    if (plan->op.options & OPTION_DISCARDS) {
        exit_unless(w, "drop(&m, &op, result)");
        return;
    }
    if (kinds_are_unboxed(known))
        SAY(w, "%c%d = result.%s;\n", variable_letter(known), plan->op.a, payload_member(known));
    if (plan->overwritten & COUNTED_KINDS) {
        SAY(w, "if (UNLIKELY(!overwrite(&m, &op, %#x, result))) EXIT(%u)\n", plan->overwritten,
            w->index * 2 + EXIT_THREW);
    } else if (kinds_are_unboxed(known) && facts_at(&plan->before_results, plan->op.a) == known &&
               (uint32_t)plan->op.a < w->specimen->code.frame.starts[AREA_EXTRAS] && !(plan->op.sources & 0x15)) {
        SAY(w, "CELL(%d)->%s = result.%s;\n", plan->op.a, payload_member(known), payload_member(known));
    } else {
        SAY(w, "value_store(CELL(%d), value_with_kinds(result, %#x));\n", plan->op.a, plan->result);
    }
}

/* A call leaves no variable in a register, and the frame is as good a place to keep them as any. */
static void reload_variables(const Writer *w)
{
    const OpPlan *plan = &w->plan;
    RegisterOp kind = plan->op.kind;

    if (register_op_form(kind) == FORM_CALL || kind == R_CallSlowly || (kind >= R_CallNative && kind <= R_CallBuiltin5))
        load_variables(w, &plan->after);
    else if (kind == R_AssignAndKeep || (plan->inputs[FIELD_B].is_in_frame && field_is_written(kind, FIELD_B)))
        load_variable(w, plan->op.b, facts_at(&plan->after, plan->op.b));
}

/* Forms */

static void write_branch(const Writer *w)
{
    const Observation *seen = &w->specimen->observations.items[w->index];
    const char *test = w->plan.op.variant == VARIANT_IF ? "outcome == OUTCOME_TRUE" : "outcome != OUTCOME_TRUE";
    uint64_t total = (uint64_t)seen->taken + seen->fell;

    /* In coarse steps, so that a small change in training leaves the text as it was. */
    if (total)
        SAY(w, "if (BY_CHANCE(%s, 0.%02u)) ", test, (unsigned)(seen->taken * UINT64_C(8) / total) * 12 + 2);
    else
        SAY(w, "if (%s) ", test);
    write_jump(w, branch_target(&w->specimen->code, w->index));
}

static void write_return(Writer *w)
{
    const PortableOp *op = &w->plan.op;
    const InputPlan *input = &w->plan.inputs[FIELD_B];

    SAY(w, "if (UNLIKELY(run_take_result(&m, &op, &result) == OUTCOME_SLOW)) ");
    write_slow_path(w);
    SAY(w, "bool released = true;\n");
    if (op->c - op->a > MOST_TRACKED_CELLS * (int32_t)sizeof(Value) / 8) {
        SAY(w, "for (int at = %d; at < %d; at += sizeof(Value)) released &= release_known(&m, &op, at, 0);\n", op->a,
            op->c);
    } else {
        for (int32_t offset = op->a; offset < op->c; offset += sizeof(Value)) {
            KindMask kinds = facts_at(&w->plan.before_results, offset);
            if ((kinds & COUNTED_KINDS) && !(input->form == INPUT_MOVE && input->offset == offset))
                SAY(w, "released &= release_known(&m, &op, %d, %#x);\n", offset,
                    w->specimen->code.frame.shares_locals ? 0 : kinds);
        }
    }
    if (op->options & OPTION_HAS_SELF)
        SAY(w, "released &= release_known(&m, &op, 0, 0);\n");
    SAY(w, "return leave(&m, released, result);\n");
}

static void write_switch(Writer *w)
{
    const PortableCode *code = &w->specimen->code;
    bool *is_listed = ARENA_ARRAY(&w->arena, bool, code->ops.count);
    uint32_t otherwise = branch_target(code, w->index);

    SAY(w, "switch (run_switch(&m, &op) - ops) {\n");
    is_listed[w->index + 1] = true;
    for (uint32_t i = 0; i < w->plan.op.item_count; i++)
        is_listed[code->items.items[w->plan.op.first_item + i].offset] = true;
    for (uint32_t target = w->index + 1; target < code->ops.count; target++) {
        if (is_listed[target] && target != otherwise)
            SAY(w, "case %u: goto op%u;\n", target, target);
    }
    SAY(w, "default: goto op%u;\n}\n", otherwise);
}

static void write_operation(Writer *w)
{
    const PortableOp *op = &w->plan.op;
    OpForm form = register_op_form(op->kind);

    if (form == FORM_CALL)
        SAY(w, "outcome = call_function(&m, &op, %s(&m, &op), &result);\n", function_of(op->kind));
    else if (op->kind == R_CallSlowly)
        SAY(w, "outcome = call_slowly(&m, &op, &result);\n");
    else if (form == FORM_EFFECT && (op->options & OPTION_PROLOGUE))
        SAY(w, "outcome = IS_CHECKED(%u) ? OUTCOME_DONE : %s(&m, &op);\n", w->specimen->code.frame.parameter_count,
            function_of(op->kind));
    else
        SAY(w, "outcome = %s(&m, &op%s);\n", function_of(op->kind),
            form == FORM_VALUE || form == FORM_RETURN ? ", &result" : "");
    write_outcome_tests(w);

    if (form == FORM_TEST && w->plan.has_result)
        SAY(w, "result = value_bool(outcome %s OUTCOME_TRUE);\n", op->options & OPTION_NEGATES ? "!=" : "==");
    if (w->plan.has_result)
        write_result(w);
    reload_variables(w);
    if (op->variant != VARIANT_PLAIN)
        write_branch(w);
    if (form == FORM_YIELD || form == FORM_RETURN)
        SAY(w, "return %s;\n", form == FORM_YIELD ? "VALUE_NULL" : "result");
}

static void write_op(Writer *w)
{
    RegisterOp kind = w->plan.op.kind;
    uint32_t line = w->specimen->lines.items[w->index];

    SAY(w, "op%u:;\n", w->index);
    if (w->plan.always_exits) {
        SAY(w, "EXIT(%u)\n", exit_code(w));
        return;
    }
    if (w->file && line && line != w->line && kind != R_Jump && kind != R_Heat)
        SAY(w, "LINE(%u, %u)\n", w->file, w->line = line);
    if (kind == R_Jump) {
        write_jump(w, branch_target(&w->specimen->code, w->index));
    } else if (kind == R_Steps) {
        write_slow_path(w);
    } else if (kind != R_Heat) {
        write_guards(w);
        SAY(w, "{ Value result;\n");
        write_fields(w);
        kind == R_Return ? write_return(w) : kind == R_Switch ? write_switch(w) : write_operation(w);
        SAY(w, "}\n");
    }
}

/* Entries */

static void write_entry(const Writer *w, uint32_t index)
{
    const Facts *facts = &w->points[index].facts;
    uint32_t count = 0;

    SAY(w, "case START_AT_OP + %u: {\n", index);
    for (uint32_t cell = 0; cell < MOST_TRACKED_CELLS; cell++) {
        if (facts->cells[cell] != ANY_KINDS)
            SAY(w, "%s{%u, %#x}, ", count++ ? "" : "REQUIRE(", cell, facts->cells[cell]);
    }
    if (count)
        SAY(w, ")\n");
    load_variables(w, facts);
    SAY(w, "goto op%u; }\n", index);
}

static void write_entries(const Writer *w)
{
    const PortableCode *code = &w->specimen->code;

    SAY(w, "if (%s(start >= START_AT_OP)) switch (start) {\n", code->frame.direct_span ? "UNLIKELY" : "");
    for (uint32_t index = 0; index < code->ops.count; index++) {
        if (w->points[index].is_entry)
            write_entry(w, index);
    }
    SAY(w, "default: REFUSE_ENTRY }\n");
    if (code->frame.direct_span)
        SAY(w, "ENTER(%u, %u)\n", code->frame.direct_min, code->frame.direct_span);
    else
        SAY(w, "return compiled_enter_slowly(vm, frame);\n");
}

void generate_function(Buffer *out, const Specimen *specimen, uint32_t file)
{
    Writer w = {out, specimen, .file = file};

    w.points = follow_facts(specimen, &w.arena);
    if (file)
        SAY(&w, "\nFIRST_LINE(%u, %u)", file, w.line = specimen->lines.items[0]);
    SAY(&w, "\nValue ");
    append_symbol(out, specimen);
    SAY(&w, "(Vm *vm, Frame *frame, uint32_t start)\n{\nBEGIN_FUNCTION\n");
    declare_variables(&w);
    write_entries(&w);
    for (w.index = 0; w.index < specimen->code.ops.count; w.index++) {
        if (w.points[w.index].is_reached) {
            plan_op(specimen, w.index, &w.points[w.index].facts, &w.plan);
            write_op(&w);
        }
    }
    SAY(&w, "END_FUNCTION\n}\n");
    arena_free(&w.arena);
}
