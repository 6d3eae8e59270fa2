#include "native/facts.h"

#include "runtime/vm/register/all.h"

enum {
    /* Fewer runs than this say too little about an input's kind. */
    LEAST_RUNS_TO_EXPECT = 3,
    /* An Op that gave up less often than once in this many runs exits instead. */
    RARE_GIVING_UP = 500,
    EXPECTABLE_KINDS = MAY_BE_NUMBER | MAY_BE_STRING | MAY_BE_ARRAY | MAY_BE_OBJECT | MAY_BE_REF
};

Facts facts_unknown(void)
{
    Facts facts;

    for (size_t cell = 0; cell < MOST_TRACKED_CELLS; cell++)
        facts.cells[cell] = ANY_KINDS;
    return facts;
}

static void set_fact(Facts *facts, int32_t offset, KindMask kinds)
{
    if (cell_is_tracked(offset))
        facts->cells[offset / sizeof(Value)] = (uint16_t)kinds;
}

static void set_range(Facts *facts, uint32_t start, uint32_t end, KindMask kinds)
{
    for (; start < end && cell_is_tracked((int32_t)start); start += sizeof(Value))
        set_fact(facts, (int32_t)start, kinds);
}

/* Inputs */

static int32_t field_of(const PortableOp *op, Field field)
{
    const int32_t fields[] = {op->b, op->c, op->d};
    return fields[field];
}

static KindMask proved_kinds(const PortableFrame *frame, const PortableOp *op, Field field)
{
    static const KindMask by_proof[] = {ANY_KINDS, MAY_BE_ANY, MAY_BE_ANY & ~MAY_BE_OBJECT, MAY_BE_INT};
    uint32_t offset = (uint32_t)field_of(op, field);
    bool is_read = !field_is_written(op->kind, field);

    if (is_read && (op->kind == R_AddInt || op->kind == R_SubtractInt))
        return MAY_BE_INT;
    if (is_read && (op->kind == R_AddDouble || op->kind == R_SubtractDouble || op->kind == R_MultiplyDouble))
        return MAY_BE_DOUBLE;
    if (is_read && offset >= frame->starts[AREA_DOUBLES] && offset < frame->starts[AREA_SCALARS])
        return MAY_BE_DOUBLE;
    return by_proof[op->proofs >> 2 * field & 3];
}

static bool is_expectable(const Observation *seen, KindMask kinds)
{
    return seen->runs >= LEAST_RUNS_TO_EXPECT && !(kinds & (kinds - 1)) && (kinds & EXPECTABLE_KINDS);
}

/* One kind, or else just that there is a value. Null and the booleans are too likely to stand for others. */
static KindMask expected_kinds(const Observation *seen, Field field)
{
    KindMask kinds = seen->inputs[field];

    if (!kinds)
        return ANY_KINDS;
    if (is_expectable(seen, kinds))
        return kinds;
    return kinds & ~MAY_BE_ANY ? ANY_KINDS : MAY_BE_ANY;
}

static InputForm form_of_cell(const PortableFrame *frame, const PortableOp *op, Field field, KindMask kinds)
{
    uint32_t offset = (uint32_t)field_of(op, field);

    if ((op->sources >> 2 * field & 3) == SOURCE_TEMP)
        return offset >= frame->starts[AREA_STACK] ? INPUT_TEMP : INPUT_MOVE;
    if (!offset)
        return INPUT_SELF;
    if (kinds & ~MAY_BE_ANY)
        return INPUT_CELL;
    return !(kinds & COUNTED_KINDS) || (op->proofs >> 2 * field & 3) >= PROOF_UNCOUNTED ? INPUT_UNCOUNTED : INPUT_VALUE;
}

static InputPlan plan_input(const Specimen *specimen, uint32_t index, Field field, Facts *facts)
{
    const PortableOp *op = &specimen->code.ops.items[index];
    Source source = op->sources >> 2 * field & 3;
    InputPlan input = {INPUT_NONE, field_of(op, field), .kinds = ANY_KINDS};

    if (!field_is_input(op->kind, field))
        return input;
    if (source == SOURCE_LITERAL) {
        input.form = field_is_written(op->kind, field) ? INPUT_PLACE : INPUT_LITERAL;
        input.kinds = input.form == INPUT_PLACE ? ANY_KINDS : 1U << (op->literals[field].tag & 15);
        return input;
    }

    input.is_in_frame = source != SOURCE_THIS;
    KindMask known = input.is_in_frame ? facts_at(facts, input.offset) : ANY_KINDS;
    KindMask proved = input.is_in_frame ? known & proved_kinds(&specimen->code.frame, op, field) : known;
    KindMask expected = expected_kinds(&specimen->observations.items[index], field);

    /* Nothing in a temporary is unset, and few Ops test it for a reference. */
    if (source == SOURCE_TEMP && expected == MAY_BE_ANY)
        expected = ANY_KINDS;
    input.guard = proved & ~expected ? expected : 0;
    input.kinds = proved & expected;
    input.is_newly_known = input.kinds != known;
    input.form = input.is_in_frame ? form_of_cell(&specimen->code.frame, op, field, input.kinds) : INPUT_SLOT;
    if (input.is_in_frame)
        set_fact(facts, input.offset, input.kinds);
    return input;
}

/* Arithmetic */

static RegisterOp operation_of_update(const PortableOp *op)
{
    static const uint8_t operations[] = {[OPERATOR_ADD] = R_Add,
                                         [OPERATOR_SUBTRACT] = R_Subtract,
                                         [OPERATOR_MULTIPLY] = R_Multiply,
                                         [OPERATOR_DIVIDE] = R_Divide,
                                         [OPERATOR_MODULO] = R_Modulo,
                                         [OPERATOR_BIT_AND] = R_BitAnd,
                                         [OPERATOR_BIT_OR] = R_BitOr,
                                         [OPERATOR_BIT_XOR] = R_BitXor,
                                         [OPERATOR_SHIFT_LEFT] = R_ShiftLeft,
                                         [OPERATOR_SHIFT_RIGHT] = R_ShiftRight};

    if (op->kind == R_Update)
        return (uint32_t)op->d < COUNT_OF(operations) && operations[op->d] ? operations[op->d] : R_Update;
    return op->kind == R_AddTo ? R_Add : R_Subtract;
}

static bool works_on_doubles(RegisterOp kind)
{
    return kind == R_Add || kind == R_Subtract || kind == R_Multiply || kind == R_Divide;
}

static bool works_on_ints(RegisterOp kind)
{
    return kind >= R_Add && kind <= R_ShiftRight && kind != R_Divide && kind != R_Power;
}

static bool is_comparison(RegisterOp kind)
{
    return kind >= R_Less && kind <= R_Equal;
}

/* The kind that the inline code gives for inputs of these kinds, or 0 if it does not cover them. */
static KindMask inline_result(RegisterOp kind, KindMask left, KindMask right)
{
    if (!kinds_are_unboxed(left) || !kinds_are_unboxed(right))
        return 0;
    if ((left | right) == MAY_BE_INT)
        return works_on_ints(kind) ? MAY_BE_INT : 0;
    return works_on_doubles(kind) ? MAY_BE_DOUBLE : 0;
}

static void plan_arithmetic(OpPlan *plan, const Observation *seen)
{
    InputPlan *left = &plan->inputs[FIELD_B], *right = &plan->inputs[FIELD_C];
    bool is_update = plan->op.kind == R_AddTo || plan->op.kind == R_SubtractFrom || plan->op.kind == R_Update;
    RegisterOp kind = is_update ? operation_of_update(&plan->op) : plan->op.kind;
    KindMask result = inline_result(kind, left->kinds, right->kinds);
    bool is_mixed = left->kinds != right->kinds && (left->kinds | right->kinds) == MAY_BE_NUMBER &&
                    kinds_are_unboxed(left->kinds) && kinds_are_unboxed(right->kinds);

    if (works_on_doubles(kind) && ((left->kinds & MAY_BE_ANY) == MAY_BE_DOUBLE || right->kinds == MAY_BE_DOUBLE))
        plan->op.choice = CHOICE_DOUBLES;
    if (is_mixed && (is_comparison(kind) || works_on_doubles(kind)) && !(is_update && left->kinds == MAY_BE_INT))
        (left->kinds == MAY_BE_INT ? left : right)->is_widened = true;
    if (!result || (seen->results & ~result) || (is_update && (!left->is_in_frame || result != left->kinds)))
        return;
    /* An update of a local is its operation and a store, which keeps it in its C variable. */
    if (is_update)
        plan->op = (PortableOp){kind,
                                .choice = plan->op.choice,
                                .flags = PORTABLE_C,
                                .a = plan->op.b,
                                .b = plan->op.b,
                                .c = plan->op.c,
                                .literals[FIELD_C] = plan->op.literals[FIELD_C]};
    plan->stays_inline = true;
    plan->result = result;
}

/* An increment whose result is not used is an addition. */
static void plan_increment(OpPlan *plan)
{
    const PortableOp *op = &plan->op;

    if (op->kind != R_IncDec || !(op->options & OPTION_DISCARDS) || !plan->inputs[FIELD_B].is_in_frame ||
        plan->inputs[FIELD_B].kinds != MAY_BE_INT)
        return;
    plan->op =
        (PortableOp){R_Add, .flags = PORTABLE_C, .a = op->b, .b = op->b, .literals[FIELD_C] = {op->x, .tag = KIND_INT}};
    plan->inputs[FIELD_C] = (InputPlan){INPUT_LITERAL, .kinds = MAY_BE_INT};
    plan->stays_inline = true;
    plan->result = MAY_BE_INT;
}

/* One test of the tag then stands for those that look for a reference, a hole and a count. */
static void plan_read(OpPlan *plan, const Observation *seen)
{
    static const uint8_t reads[] = {R_CallGetter, R_GetElement,  R_GetField,  R_GetProperty,  R_GetStatic,
                                    R_ListGet,    R_PeekElement, R_PeekField, R_PeekProperty, R_PeekStatic};

    if (memchr(reads, plan->op.kind, sizeof reads) && is_expectable(seen, seen->results) &&
        !(plan->op.options & (OPTION_QUIET | OPTION_DISCARDS)) && seen->results != MAY_BE_REF)
        plan->result = plan->expected = seen->results;
}

static void plan_choice(OpPlan *plan, const Observation *seen)
{
    KindMask base = seen->inputs[FIELD_B] ?: plan->inputs[FIELD_B].kinds,
             key = seen->inputs[FIELD_C] ?: plan->inputs[FIELD_C].kinds;
    RegisterOp kind = plan->op.kind;

    if (kind == R_GetElement || kind == R_PeekElement || kind == R_IssetElement || kind == R_PlaceElement ||
        kind == R_SetElement)
        plan->op.choice = base == MAY_BE_STRING ? CHOICE_STRING_OFFSET : key == MAY_BE_STRING ? CHOICE_STRING_KEY : 0;
    if (kind == R_Same && (base | key) != MAY_BE_INT)
        plan->op.choice = CHOICE_NOT_INTS;
}

/* Results and other writes */

static KindMask copied_kinds(const InputPlan *input)
{
    if (input->form == INPUT_TEMP || input->form == INPUT_MOVE)
        return input->kinds;
    return input->kinds & MAY_BE_REF ? MAY_BE_ANY : input->kinds & MAY_BE_ANY;
}

static KindMask result_kinds(const OpPlan *plan)
{
    const PortableOp *op = &plan->op;

    switch (op->kind) {
    case R_Literal: return 1U << (op->c & 15);
    case R_Copy: return copied_kinds(&plan->inputs[FIELD_B]);
    case R_AssignAndKeep: return copied_kinds(&plan->inputs[FIELD_C]);
    case R_Dup: return facts_at(&plan->before_results, op->b);
    case R_Box: return MAY_BE_REF;
    case R_AddInt:
    case R_SubtractInt:
    case R_Count:
    case R_IncDec:
    case R_Intdiv:
    case R_Ord:
    case R_StringLength:
    case R_ToInt: return MAY_BE_INT;
    case R_AddDouble:
    case R_SubtractDouble:
    case R_MultiplyDouble:
    case R_Sqrt:
    case R_ToDouble: return MAY_BE_DOUBLE;
    case R_Chr:
    case R_Concat:
    case R_Join:
    case R_ToString: return MAY_BE_STRING;
    case R_NewArray: return MAY_BE_ARRAY;
    case R_Clone:
    case R_New:
    case R_NewClosure: return MAY_BE_OBJECT;
    case R_CallGetter:
    case R_GetElement:
    case R_GetField:
    case R_GetProperty:
    case R_GetStatic:
    case R_LateConstant:
    case R_ListGet:
    case R_PeekElement:
    case R_PeekField:
    case R_PeekGlobal:
    case R_PeekProperty:
    case R_PeekStatic: return MAY_BE_ANY;
    default: break;
    }
    if (op->kind == R_Add && (plan->inputs[FIELD_B].kinds & (MAY_BE_ARRAY | MAY_BE_REF)) &&
        (plan->inputs[FIELD_C].kinds & (MAY_BE_ARRAY | MAY_BE_REF)))
        return MAY_BE_NUMBER | MAY_BE_ARRAY;
    if (op->kind >= R_Add && op->kind <= R_Compare)
        return MAY_BE_NUMBER;
    if (register_op_form(op->kind) == FORM_CALL || (op->kind >= R_CallBuiltin1 && op->kind <= R_CallBuiltin5))
        return op->kind >= R_Call && (op->d & FRAME_KEEPS_REF) ? MAY_BE_ANY | MAY_BE_REF : MAY_BE_ANY;
    return register_op_form(op->kind) == FORM_TEST ? MAY_BE_BOOL : ANY_KINDS;
}

static void assign_fact(Facts *facts, int32_t offset, KindMask kinds)
{
    KindMask old = facts_at(facts, offset);
    set_fact(facts, offset, old == MAY_BE_REF ? old : kinds | (old & MAY_BE_REF));
}

static void forget_moved_items(const PortableCode *code, const PortableOp *op, Facts *facts)
{
    for (const PortableInput *item = &code->items.items[op->first_item];
         item < &code->items.items[op->first_item + op->item_count]; item++) {
        if (item->source == SOURCE_TEMP)
            set_fact(facts, item->offset, facts_at(facts, item->offset) | MAY_BE_UNINIT);
    }
}

/* Or through a reference, or to an input in a way that keeps its kind. To leave one out only costs speed. */
static bool writes_only_its_result(RegisterOp kind)
{
    static const uint8_t kinds[] = {R_Literal,
                                    R_Copy,
                                    R_Dup,
                                    R_ReleaseRange,
                                    R_Finish,
                                    R_PeekGlobal,
                                    R_PlaceGlobal,
                                    R_Add,
                                    R_Subtract,
                                    R_Multiply,
                                    R_Divide,
                                    R_Modulo,
                                    R_Power,
                                    R_BitAnd,
                                    R_BitOr,
                                    R_BitXor,
                                    R_ShiftLeft,
                                    R_ShiftRight,
                                    R_Compare,
                                    R_AddInt,
                                    R_SubtractInt,
                                    R_AddDouble,
                                    R_SubtractDouble,
                                    R_MultiplyDouble,
                                    R_ToInt,
                                    R_ToDouble,
                                    R_AddTo,
                                    R_SubtractFrom,
                                    R_Update,
                                    R_IncDec,
                                    R_Less,
                                    R_LessOrEqual,
                                    R_Greater,
                                    R_GreaterOrEqual,
                                    R_Equal,
                                    R_Same,
                                    R_SameInt,
                                    R_SameString,
                                    R_IsNull,
                                    R_IsKind,
                                    R_IsTrue,
                                    R_InstanceOf,
                                    R_InstanceOfName,
                                    R_InstanceOfValue,
                                    R_ToString,
                                    R_Concat,
                                    R_Echo,
                                    R_ConcatTo,
                                    R_GetElement,
                                    R_GetField,
                                    R_PeekElement,
                                    R_PeekField,
                                    R_ListGet,
                                    R_IssetElement,
                                    R_IssetField,
                                    R_PlaceElement,
                                    R_UnsetElement,
                                    R_IterInit,
                                    R_IterFree,
                                    R_GetProperty,
                                    R_PeekProperty,
                                    R_PlaceProperty,
                                    R_InitProperty,
                                    R_GetStatic,
                                    R_PeekStatic,
                                    R_PlaceStatic,
                                    R_LateConstant,
                                    R_StringLength,
                                    R_Count,
                                    R_Ord,
                                    R_Chr,
                                    R_Abs,
                                    R_Sqrt,
                                    R_Intdiv,
                                    R_Min,
                                    R_Max,
                                    R_KeyExists,
                                    R_AssertsAreOff,
                                    R_New,
                                    R_Clone,
                                    R_PushNew,
                                    R_PushNewStatic,
                                    R_PushMethod,
                                    R_PushNamedMethod,
                                    R_PushClosure,
                                    R_CallGetter,
                                    R_ExpectByValue,
                                    R_CallNative,
                                    R_CallBuiltin1,
                                    R_CallBuiltin2,
                                    R_CallBuiltin3,
                                    R_CallBuiltin4,
                                    R_CallBuiltin5,
                                    R_Call,
                                    R_CallFunction,
                                    R_CallFixed,
                                    R_CallOnThis,
                                    R_CallOnStatic,
                                    R_CheckKind,
                                    R_CheckKinds,
                                    R_CheckClass,
                                    R_CheckConstraint,
                                    R_Capture,
                                    R_HasArguments,
                                    R_Return,
                                    R_Generator,
                                    R_Yield,
                                    R_YieldFrom,
                                    R_Switch,
                                    R_Jump,
                                    R_Heat,
                                    R_CallSlowly};

    return memchr(kinds, (int)kind, sizeof kinds);
}

/* What an Op writes besides its result and the temporaries that it consumes. */
static void apply_writes(const PortableCode *code, OpPlan *plan)
{
    const PortableOp *op = &plan->op;
    Facts *facts = &plan->after;
    const uint32_t cell_size = sizeof(Value);

    switch (op->kind) {
    case R_AssignAndKeep: set_fact(facts, op->b, copied_kinds(&plan->inputs[FIELD_C])); break;
    case R_Release: set_fact(facts, op->b, MAY_BE_UNINIT); break;
    case R_BindStatic: set_fact(facts, op->b, MAY_BE_REF); break;
    case R_Box:
    case R_PassLocal:
        if (plan->inputs[FIELD_B].is_in_frame)
            set_fact(facts, op->b, MAY_BE_REF | (op->kind == R_Box ? 0 : facts_at(facts, op->b)));
        break;
    case R_NewArray:
    case R_Join:
    case R_NewClosure: forget_moved_items(code, op, facts); break;
    case R_IterNext:
        assign_fact(facts, op->c,
                    facts_at(facts, op->c) | MAY_BE_ANY | (op->options & OPTION_CHECKED ? 0 : MAY_BE_REF));
        if (op->options & OPTION_HAS_KEY)
            assign_fact(facts, op->d, facts_at(facts, op->d) | MAY_BE_ANY);
        break;
    case R_ClearLocals:
        set_range(facts, (uint32_t)op->b,
                  op->choice == CHOICE_MANY_CELLS ? (uint32_t)op->c : (uint32_t)op->b + (op->choice + 1) * cell_size,
                  MAY_BE_UNINIT);
        break;
    case R_ClearOmitted:
        for (int32_t offset = sizeof(Frame); offset < (int32_t)sizeof(Frame) + op->b * (int32_t)cell_size;
             offset += cell_size)
            set_fact(facts, offset, facts_at(facts, offset) | MAY_BE_UNINIT);
        break;
    case R_EnterClosure:
        set_fact(facts, 0, ANY_KINDS);
        set_fact(facts, op->b, ANY_KINDS);
        break;
    case R_SetElement:
    case R_Append:
    case R_SetProperty:
    case R_SetOwnProperty:
    case R_SetStatic:
        if (op->options & OPTION_KEEPS)
            set_fact(facts, op->a, ANY_KINDS);
        break;
    default:
        if (!writes_only_its_result(op->kind))
            *facts = facts_unknown();
    }
}

static bool has_result(const PortableOp *op)
{
    OpForm form = register_op_form(op->kind);
    return form == FORM_VALUE || form == FORM_CALL || op->kind == R_CallSlowly ||
           (form == FORM_TEST && op->variant == VARIANT_PLAIN);
}

static void apply_op(const PortableCode *code, OpPlan *plan)
{
    const PortableOp *op = &plan->op;

    plan->after = plan->before_results;
    for (const InputPlan *input = plan->inputs; input < plan->inputs + FIELD_COUNT; input++) {
        if (input->form == INPUT_TEMP || input->form == INPUT_MOVE)
            set_fact(&plan->after, input->offset, input->form == INPUT_TEMP ? ANY_KINDS : input->kinds | MAY_BE_UNINIT);
    }
    apply_writes(code, plan);
    /* Whatever runs user code may change variables that can be reached by name. */
    if (code->frame.shares_locals && !plan->stays_inline && op->kind != R_Heat && op->kind != R_Jump)
        set_range(&plan->after, sizeof(Frame), code->frame.starts[AREA_EXTRAS], ANY_KINDS);

    plan->has_result = has_result(op);
    if (!plan->has_result || (op->options & OPTION_DISCARDS))
        return;
    plan->result = plan->result ?: result_kinds(plan);
    plan->overwritten = op->overwrites ? facts_at(&plan->after, op->a) : MAY_BE_UNINIT;
    if (op->overwrites)
        assign_fact(&plan->after, op->a, plan->result);
    else
        set_fact(&plan->after, op->a, plan->result);
    if (code->frame.shares_locals && (plan->overwritten & COUNTED_KINDS))
        set_range(&plan->after, sizeof(Frame), code->frame.starts[AREA_EXTRAS], ANY_KINDS);
}

/* Or has no plain form. */
static bool is_small(const OpPlan *plan)
{
    static const uint8_t kinds[] = {R_AddDouble,      R_AddInt,       R_CheckKind,      R_ClearLocals, R_ClearOmitted,
                                    R_Copy,           R_HasArguments, R_IsKind,         R_IsNull,      R_Literal,
                                    R_MultiplyDouble, R_SameInt,      R_SubtractDouble, R_SubtractInt};
    const PortableOp *op = &plan->op;
    OpForm form = register_op_form(op->kind);

    if (form == FORM_TEST && kinds_are_unboxed(plan->inputs[FIELD_B].kinds))
        return true;
    return memchr(kinds, op->kind, sizeof kinds) || (form > FORM_BRANCH && op->kind != R_Return) ||
           (form == FORM_EFFECT && (op->options & OPTION_PROLOGUE));
}

void plan_op(const Specimen *specimen, uint32_t index, const Facts *facts, OpPlan *plan)
{
    const PortableOp *op = &specimen->code.ops.items[index];
    const Observation *seen = &specimen->observations.items[index];

    *plan = (OpPlan){.op = *op, .before_results = *facts};
    if (op->flags & PORTABLE_STARTS_GROUP)
        set_range(&plan->before_results, op->top, UINT32_MAX, ANY_KINDS);
    plan->always_exits = op->flags & PORTABLE_IS_COLD;
    for (Field field = 0; field < FIELD_COUNT; field++) {
        plan->inputs[field] = plan_input(specimen, index, field, &plan->before_results);
        plan->always_exits |= !plan->inputs[field].kinds;
    }
    plan->rejoins = op->kind == R_Steps || (uint64_t)seen->gave_up * RARE_GIVING_UP > seen->runs;
    plan_choice(plan, seen);
    plan_arithmetic(plan, seen);
    plan_increment(plan);
    plan->is_plain = seen->heat < specimen->least_runs && !plan->stays_inline && !is_small(plan);
    if (!plan->is_plain)
        plan_read(plan, seen);
    apply_op(&specimen->code, plan);
}
