#include "native/generate.h"

#include <ctype.h>
#include <inttypes.h>

#include "native/choose.h"
#include "native/traits.h"
#include "native/writer.h"
#include "runtime/vm/compiled/run.h"
#include "runtime/vm/register/all.h"

enum {
    LONGEST_NAME = 120
};

void append_symbol(Buffer *out, const Specimen *specimen, CopyKind copy)
{
    static const char suffixes[][11] = {
        [COPY_INLINED] = "_inlined", [COPY_FRAMELESS] = "_frameless", [COPY_BODY] = "_body"};

    buffer_append(out, SLICE("php_"));
    for (const char *byte = specimen->name; *byte && byte < specimen->name + LONGEST_NAME; byte++)
        buffer_append_byte(out, isascii(*byte) && isalnum(*byte) ? *byte : '_');
    buffer_format(out, "_%016" PRIx64 "%s", specimen->key, suffixes[copy]);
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

static void write_outcome_tests(Writer *w)
{
    const Observation *seen = &w->specimen->observations.items[w->index];

    SAY(w, "if (%s(outcome == OUTCOME_SLOW)) ", seen->gave_up > seen->runs / 4 ? "" : "UNLIKELY");
    write_slow_path(w);
    exit_unless(w, "outcome != OUTCOME_THREW");
}

/* Results */

static bool consumes_input(const OpPlan *plan)
{
    bool consumes = false;

    for (Field field = 0; field < FIELD_COUNT; field++)
        consumes |= plan->inputs[field].form == INPUT_TEMP || plan->inputs[field].form == INPUT_MOVE;
    return consumes;
}

static void write_result(Writer *w)
{
    const OpPlan *plan = &w->plan;
    KindMask known = facts_at(&plan->after, plan->op.a);

    if (plan->op.options & OPTION_DISCARDS) {
        exit_unless(w, "drop(&m, &op, result)");
        return;
    }
    SAY(w, "CHECK_RESULT(%#x)\n", plan->result);
    if (kinds_are_unboxed(known))
        SAY(w, "%c%d = result.%s;\n", variable_letter(known), plan->op.a, payload_member(known));
    if (facts_hold_byte(&plan->after, plan->op.a))
        SAY(w, "b%d = byte_of_string(result.string);\n", plan->op.a);
    if (w->saving.defers_result)
        return;
    if (plan->overwritten & COUNTED_KINDS) {
        exit_unless(w, arena_format(&w->arena, "overwrite(&m, &op, %#x, result)", plan->overwritten));
    } else if (kinds_are_unboxed(known) && facts_at(&plan->before_results, plan->op.a) == known &&
               (uint32_t)plan->op.a < w->specimen->code.frame.starts[AREA_EXTRAS] && !consumes_input(plan)) {
        SAY(w, "CELL(%d)->%s = result.%s;\n", plan->op.a, payload_member(known), payload_member(known));
    } else {
        SAY(w, "value_store(CELL(%d), value_with_kinds(result, %#x));\n", plan->op.a, plan->result);
    }
    if (has_view(w, plan->op.a, known))
        load_variable(w, plan->op.a, known);
}

/* A call leaves no variable in a register, and the frame is as good a place to keep them as any. */
static void reload_variables(const Writer *w)
{
    const OpPlan *plan = &w->plan;
    RegisterOp kind = plan->op.kind;
    Facts reloaded = plan->after;

    if (op_has_trait(kind, CALLS)) {
        if (w->saving.defers_result)
            reloaded.cells[plan->op.a / sizeof(Value)] = ANY_KINDS;
        load_variables(w, &reloaded);
    } else if (kind == R_IterNext) {
        load_variable(w, plan->op.c, facts_at(&plan->after, plan->op.c));
        if (plan->op.options & OPTION_HAS_KEY)
            load_variable(w, plan->op.d, facts_at(&plan->after, plan->op.d));
    } else if (kind == R_AssignAndKeep || (plan->inputs[FIELD_B].is_in_frame && field_is_written(kind, FIELD_B) &&
                                           !(w->saving.defers_result && plan->op.a == plan->op.b))) {
        load_variable(w, plan->op.b, facts_at(&plan->after, plan->op.b));
    }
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
        if (is_listed[target] && target != otherwise) {
            SAY(w, "case %u: ", target);
            write_jump(w, target);
        }
    }
    SAY(w, "default: ");
    write_jump(w, otherwise);
    SAY(w, "}\n");
}

/* A processor predicts the tests far better than an indirect call that has several targets. */
static void write_expected_calls(const Writer *w, const char *macro, CopyKind copy)
{
    const ImagePlan *image = w->generation->image;
    const Callees callees = expected_callees(image->inlining.specimens, &w->specimen->observations.items[w->index]);

    for (uint32_t i = 0; i < callees.count; i++) {
        if (copy == COPY_FRAMELESS && !frameless_role(image, callees.items[i])->copy)
            continue;
        SAY(w, "%s(", macro);
        append_symbol(w->out, callees.items[i], copy);
        SAY(w, ") ");
    }
}

static void write_frameless_call(const Writer *w)
{
    if (is_recursive_call(w->specimen, w->index)) {
        SAY(w, "%s(", is_tail_call(w->specimen, w->index) ? "RECURSE_AT_TAIL" : "RECURSE");
        append_symbol(w->out, w->specimen, COPY_BODY);
        SAY(w, ");\n");
        return;
    }
    write_expected_calls(w, "EXPECT_FRAMELESS", COPY_FRAMELESS);
    SAY(w, "call_frameless(&m, &op, called, called->frameless, &result);\n");
}

static void write_call(Writer *w)
{
    const Specimen *inlined = w->generation->copy == COPY_ORDINARY
                                  ? inlined_callee(&w->generation->image->inlining, w->specimen, w->index)
                                  : NULL;

    if (inlined) {
        SAY(w, "CALL_INLINED(");
        append_symbol(w->out, inlined, COPY_ORDINARY);
        SAY(w, ");\n");
        w->line = 0;
        return;
    }
    if (w->specimen->observations.items[w->index].callee == MANY_CALLEES)
        write_expected_calls(w, "EXPECT_CALLEE", COPY_ORDINARY);
    SAY(w, "call_function(&m, &op, called, &result);\n");
}

static void write_operation(Writer *w)
{
    const PortableOp *op = &w->plan.op;
    OpForm form = register_op_form(op->kind);

    if (op->kind == R_SetElement && op_has_view(w) && !(op->options & OPTION_KEEPS) &&
        w->index + 1 < w->specimen->code.ops.count) {
        SAY(w, "if (LIKELY(replace_in_view(&m, &op))) ");
        write_jump(w, w->index + 1);
    }
    if (form == FORM_CALL)
        SAY(w, "Function *called = %s(&m, &op);\noutcome = ", function_of(op->kind));
    if (form == FORM_CALL && w->generation->copy == COPY_FRAMELESS)
        write_frameless_call(w);
    else if (form == FORM_CALL)
        write_call(w);
    else if (op->kind == R_CallSlowly)
        SAY(w, "outcome = call_slowly(&m, &op, &result);\n");
    else if (form == FORM_EFFECT && (op->options & OPTION_PROLOGUE) && op->kind != R_GatherRest)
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

static void write_plain_operation(Writer *w)
{
    if (w->plan.op.kind == R_Return) {
        SAY(w, "RETURN_PLAINLY(%u)\n", w->index);
        write_slow_path(w);
        return;
    }
    SAY(w, "outcome = run_plainly(&m, %u, ops + %u);\n", w->plan.op.kind, w->index);
    write_outcome_tests(w);
    load_variables(w, &w->plan.after);
    if (w->plan.op.variant != VARIANT_PLAIN)
        write_branch(w);
}

static void write_op(Writer *w)
{
    RegisterOp kind = w->plan.op.kind;
    uint32_t line = w->specimen->lines.items[w->index];

    SAY(w, "op%u:;\n", w->index);
    save_cells(w, &w->saving.first, &w->plan.before_results);
    if (w->plan.always_exits) {
        write_exit(w);
        return;
    }
    if (w->file && line && line != w->line && kind != R_Jump && kind != R_Heat)
        SAY(w, "LINE(%u, %u)\n", w->file, w->line = line);
    if (kind == R_Jump) {
        write_jump(w, branch_target(&w->specimen->code, w->index));
    } else if (kind == R_Steps) {
        write_slow_path(w);
    } else if (w->plan.is_plain) {
        write_guards(w);
        write_plain_operation(w);
    } else if (kind != R_Heat) {
        write_guards(w);
        SAY(w, "{ Value result;\n");
        write_fields(w);
        kind == R_Return ? write_return(w) : kind == R_Switch ? write_switch(w) : write_operation(w);
        SAY(w, "}\n");
    }
    if (op_falls_through(kind) && w->index + 1 < w->specimen->code.ops.count)
        write_jump(w, w->index + 1);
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

static void write_heading(const Writer *w)
{
    static const char qualifiers[][15] = {[COPY_INLINED] = "ALWAYS_INLINE ", [COPY_FRAMELESS] = "static inline "};
    CopyKind copy = w->generation->copy;

    if (w->file && copy == COPY_ORDINARY)
        SAY(w, "\nFIRST_LINE(%u, %u)", w->file, w->line);
    SAY(w, "\n%sValue ", qualifiers[copy]);
    append_symbol(w->out, w->specimen, copy == COPY_FRAMELESS ? COPY_BODY : copy);
    if (copy == COPY_FRAMELESS)
        SAY(w, "(FRAMELESS_PARAMETERS)\n{\n");
    else
        SAY(w, "(Vm *vm, Frame *%sframe, uint32_t start, Op *ops)\n{\n",
            w->specimen->code.frame.shares_locals ? "" : "UNALIASED ");
}

static void write_frameless_start(Writer *w)
{
    const PortableCode *code = &w->specimen->code;
    bool has_calls = false;

    VEC_EACH (op, code->ops)
        has_calls |= register_op_form(op->kind) == FORM_CALL;
    SAY(w, "BEGIN_FRAMELESS(%u)\n", code->frame.starts[AREA_COUNT]);
    declare_variables(w);
    for (uint32_t position = 0; position < code->frame.parameter_count; position++)
        SAY(w, "RECEIVE(%u)\n", position);
    SAY(w, "ENTER_FRAMELESS(%u, %d)\n", code->frame.direct_min, has_calls);
}

static void write_frameless_entry(const Writer *w)
{
    SAY(w, "inline Value ");
    append_symbol(w->out, w->specimen, COPY_FRAMELESS);
    SAY(w, "(FRAMELESS_PARAMETERS)\n{\n");
    for (uint32_t index = 0; index < w->specimen->code.ops.count; index++) {
        if (is_recursive_call(w->specimen, index))
            SAY(w, "REQUIRE_RECURSION(%u)\n", index);
    }
    SAY(w, "return ");
    append_symbol(w->out, w->specimen, COPY_BODY);
    SAY(w, "(FRAMELESS_ARGUMENTS);\n}\n");
}

static void write_start(Writer *w)
{
    const PortableFrame *frame = &w->specimen->code.frame;

    SAY(w, "BEGIN_FUNCTION\n");
    declare_variables(w);
    if (w->generation->copy == COPY_ORDINARY)
        write_entries(w);
    else
        SAY(w, "ENTER_INLINED(%u, %u)\n", frame->direct_min, frame->direct_span);
    if (!frameless_role(w->generation->image, w->specimen)->is_root)
        return;
    SAY(w, "TRY_FRAMELESS(");
    append_symbol(w->out, w->specimen, COPY_FRAMELESS);
    SAY(w, ", %u)\n", frame->parameter_count);
}

void generate_function(Buffer *out, const Specimen *specimen, const Generation *generation)
{
    bool is_frameless = generation->copy == COPY_FRAMELESS;
    Writer w = {out, generation, specimen, .file = generation->file};

    w.points = follow_facts(specimen, &w.arena);
    w.line = generation->copy == COPY_ORDINARY ? specimen->lines.items[0] : 0;
    write_heading(&w);
    is_frameless ? write_frameless_start(&w) : write_start(&w);
    for (w.index = 0; w.index < specimen->code.ops.count; w.index++) {
        const FlowPoint *point = &w.points[w.index];
        if (point->is_reached) {
            plan_op(specimen, w.index, &point->facts, &w.plan);
            plan_saving(&specimen->code.frame, &w.plan, &point->unsaved, &w.saving);
            write_op(&w);
        }
    }
    write_saving_exits(&w);
    SAY(&w, "%s\n}\n", is_frameless ? "END_FRAMELESS" : "END_FUNCTION");
    if (is_frameless)
        write_frameless_entry(&w);
    arena_free(&w.arena);
}
