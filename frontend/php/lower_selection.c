/* frontend/php/lower_selection.c: switch and match.
 *
 * The subject is compared several times, so it is a literal, a variable, or a temporary that lives to the end.
 */
#include "frontend/php/lowering.h"
#include "value/number_text.h"

/* One value to compare with, and where to go if it matches. */
typedef struct Choice {
    Ast *condition;
    uint32_t target;
} Choice;

typedef struct Selection {
    Operand subject;
    uint32_t held; /* the subject's temporary, or NO_INDEX */
    VEC(Choice) choices;
    uint32_t *targets; /* of each arm */
    uint32_t otherwise;
} Selection;

static void lower_subject(Lowering *lower, const Ast *node, Selection *selection)
{
    selection->subject = lower_operand(lower, node->selection.subject);
    selection->targets = ARENA_ARRAY(lower->file->scratch, uint32_t, node->selection.arms.count);
    selection->held = selection->otherwise = NO_INDEX;
    if (is_on_stack(selection->subject)) {
        hold_temporaries(lower, &selection->held, 1);
        selection->subject = local_operand(selection->held);
    }
}

/* The kinds of the choices, or MAY_BE_ANY if one is no literal. Numeric strings count only for a strict comparison. */
static KindMask literal_kinds(Lowering *lower, const Selection *selection, bool is_strict)
{
    KindMask kinds = 0;
    Value value, number;

    VEC_EACH (choice, selection->choices) {
        if (!fold(lower, choice->condition, &value))
            return MAY_BE_ANY;
        if (!is_strict && value.tag == KIND_STRING &&
            text_to_number(string_slice(value.string), &number, NULL) == NUMERIC_YES)
            return MAY_BE_ANY;
        kinds |= 1U << value_kind(value);
    }
    return kinds;
}

/* A table of the choices of one kind, in which the first of equal ones wins. */
static void emit_table(Lowering *lower, const Selection *selection, Kind kind)
{
    Cases *cases = cases_new(lower->arena, selection->choices.count);
    NameMap seen = {0};

    cases->otherwise = selection->otherwise;
    cases->count = 0;
    VEC_EACH (choice, selection->choices) {
        Value key;
        if (!fold(lower, choice->condition, &key) || key.tag != kind)
            continue;
        /* Strings are interned, so the payload tells keys of either kind apart. */
        Slice payload = {arena_copy(lower->file->scratch, &key.integer, sizeof key.integer), sizeof key.integer};
        void **place = name_map_place(lower->file->scratch, &seen, payload);
        if (!*place)
            cases->items[cases->count++] = (Case){key, choice->target};
        *place = cases;
    }
    Instruction *table = emit(lower, kind == KIND_INT ? OP_SwitchInt : OP_SwitchString);
    table->imm[0].operand = selection->subject;
    table->imm[1].cases = cases;
}

/* PHP folds the first choice to see whether a table will do, which moves it to the subject's line. */
static bool is_computed_literal(const Ast *node, Operand operand)
{
    return operand_kind(operand) == OPERAND_LITERAL && node->kind != AST_INT && node->kind != AST_FLOAT &&
           node->kind != AST_STRING;
}

static void emit_comparisons(Lowering *lower, const Selection *selection, Opcode op)
{
    bool tests_truth = op == OP_Equal && operand_is_literal(selection->subject, MAY_BE_TRUE);
    SourceRange subject_range = lower->code.range;

    VEC_EACH (choice, selection->choices) {
        if (tests_truth) {
            lower_branch(lower, choice->condition, true, choice->target);
        } else {
            Operand condition = lower_operand(lower, choice->condition);
            if (choice == selection->choices.items && is_computed_literal(choice->condition, condition))
                lower->code.range = subject_range;
            emit_branch(lower, emit_binary(lower, op, selection->subject, condition), true, choice->target);
        }
    }
}

void lower_switch(Lowering *lower, Ast *node)
{
    AstList arms = node->selection.arms;
    Region *region = enter_region(lower, REGION_SWITCH);
    Selection selection = {0};

    lower_subject(lower, node, &selection);
    region->temporary = selection.held;
    SourceRange subject_range = lower->code.range;
    for (uint32_t i = 0; i < arms.count; i++) {
        const Ast *arm = arms.items[i];
        selection.targets[i] = builder_label(&lower->code);
        locate(lower, arm);
        if (arm->flags & AST_SEMICOLON_CASE)
            warn(lower, E_DEPRECATED,
                 "Case statements followed by a semicolon (;) are deprecated, use a colon (:) instead");
        if (arm->branch.condition)
            VEC_PUSH(lower->file->scratch, selection.choices, (Choice){arm->branch.condition, selection.targets[i]});
        else if (selection.otherwise == NO_INDEX)
            selection.otherwise = selection.targets[i];
        else
            refuse(lower, "Switch statements may only contain one default clause");
    }
    uint32_t end = builder_label(&lower->code);
    if (selection.otherwise == NO_INDEX)
        selection.otherwise = end;

    lower->code.range = subject_range;
    KindMask kinds = literal_kinds(lower, &selection, false);
    if (selection.choices.count > 1 && (kinds == MAY_BE_INT || kinds == MAY_BE_STRING))
        emit_table(lower, &selection, kinds == MAY_BE_INT ? KIND_INT : KIND_STRING);
    emit_comparisons(lower, &selection, OP_Equal);
    builder_jump(&lower->code, selection.otherwise);
    for (uint32_t i = 0; i < arms.count; i++) {
        builder_start(&lower->code, selection.targets[i]);
        lower_statement(lower, arms.items[i]->branch.body);
    }
    builder_start(&lower->code, end);
    release_temporaries(lower, &selection.held, selection.held != NO_INDEX);
    leave_region(lower);
    builder_start(&lower->code, region->break_label);
}

static void choose_match_arm(Lowering *lower, const Selection *selection)
{
    KindMask kinds = literal_kinds(lower, selection, true);

    if (selection->choices.count < 2 || (kinds & ~(MAY_BE_INT | MAY_BE_STRING))) {
        emit_comparisons(lower, selection, OP_Same);
    } else {
        if (kinds & MAY_BE_INT)
            emit_table(lower, selection, KIND_INT);
        if (kinds & MAY_BE_STRING)
            emit_table(lower, selection, KIND_STRING);
        if (selection->held == NO_INDEX)
            emit_discard(lower, selection->subject);
    }
    builder_jump(&lower->code, selection->otherwise);
}

static void emit_match_error(Lowering *lower, Operand subject)
{
    /* The comparisons have already warned about a variable that is not set. */
    if (operand_kind(subject) == OPERAND_LOCAL) {
        emit_path(lower, OP_GetQuiet, bare_path(lower, subject));
        subject = STACK_OPERAND;
    }
    emit_unary(lower, OP_MatchError, subject);
}

Operand lower_match(Lowering *lower, Ast *node)
{
    AstList arms = node->selection.arms;
    Selection selection = {0};

    lower_subject(lower, node, &selection);
    SourceRange subject_range = lower->code.range;
    for (uint32_t i = 0; i < arms.count; i++) {
        AstList conditions = arms.items[i]->match_arm.conditions;
        selection.targets[i] = builder_label(&lower->code);
        for (uint32_t j = 0; j < conditions.count; j++)
            VEC_PUSH(lower->file->scratch, selection.choices, (Choice){conditions.items[j], selection.targets[i]});
        if (conditions.count)
            continue;
        locate(lower, arms.items[i]);
        if (selection.otherwise != NO_INDEX)
            refuse(lower, "Match expressions may only contain one default arm");
        selection.otherwise = selection.targets[i];
    }
    bool has_default = selection.otherwise != NO_INDEX;
    if (!has_default)
        selection.otherwise = builder_label(&lower->code);

    lower->code.range = subject_range;
    choose_match_arm(lower, &selection);
    if (!has_default) {
        builder_start(&lower->code, selection.otherwise);
        emit_match_error(lower, selection.subject);
    }
    uint32_t end = builder_label(&lower->code);
    for (uint32_t i = 0; i < arms.count; i++) {
        builder_start(&lower->code, selection.targets[i]);
        lower_push(lower, arms.items[i]->match_arm.result);
        builder_jump(&lower->code, end);
    }
    builder_start(&lower->code, end);
    release_temporaries(lower, &selection.held, selection.held != NO_INDEX);
    return STACK_OPERAND;
}
