/* analysis/passes/builtins.c: replaces the calls of builtins whose literal arguments tell just what they will do. */
#include "analysis/passes/passes.h"
#include "value/number_text.h"

/* sprintf */

static void add_text(Rewriter *rewriter, OperandList *parts, Buffer *text)
{
    Unit *unit = rewriter->optimizer->unit;

    if (text->length)
        VEC_PUSH(&unit->arena, *parts,
                 literal_operand(&unit->arena, value_string(unit_string(unit, buffer_slice(text)))));
    text->length = 0;
}

/* An untraced call converts its arguments as a Join does. Any other would show in a trace if that ran code. */
static bool joins_as_formatted(char conversion, Type argument, const Instruction *call)
{
    if (conversion == 'd')
        return type_is(argument, MAY_BE_INT);
    return conversion == 's' && ((call->imm[1].index & CALL_UNTRACED) || type_is(argument, MAY_BE_INT | MAY_BE_STRING));
}

static bool split_format(Rewriter *rewriter, const Instruction *call, Slice format, OperandList *parts)
{
    const Walk *walk = rewriter->walk;
    Buffer text = {0};
    uint32_t input = 1;
    size_t at = 0;

    for (; at < format.length; at++) {
        bool is_conversion = format.data[at] == '%' && (at + 1 == format.length || format.data[++at] != '%');
        if (!is_conversion) {
            buffer_append_byte(&text, (uint8_t)format.data[at]);
            continue;
        }
        if (input == walk->inputs.count || !joins_as_formatted(format.data[at], walk_value(walk, input++), call))
            break;
        add_text(rewriter, parts, &text);
        VEC_PUSH(&rewriter->optimizer->unit->arena, *parts, STACK_OPERAND);
    }
    add_text(rewriter, parts, &text);
    buffer_free(&text);
    return at == format.length && input == walk->inputs.count;
}

/* The literal that the rewritten instruction at this place pushes, or NULL. */
static const Value *pushed_literal(const Rewriter *rewriter, uint32_t at, KindMask kinds)
{
    const Instruction *push = &rewriter->code.items[at].instruction;

    return push->op == OP_Push && operand_is_literal(push->imm[0].operand, kinds) ? push->imm[0].operand.literal : NULL;
}

static bool replace_sprintf(Rewriter *rewriter, const Instruction *call)
{
    uint32_t first = rewriter->push + 1;
    const Value *format = pushed_literal(rewriter, first, MAY_BE_STRING);
    OperandList parts = {0};

    if (!format || rewriter_producer(rewriter, rewriter->walk->inputs.count - 1) != first ||
        !split_format(rewriter, call, string_slice(format->string), &parts) || parts.count < 2)
        return false;
    rewriter->code.items[first].instruction.op = OP_Nop;
    OperandList *operands = arena_copy(&rewriter->optimizer->unit->arena, &parts, sizeof parts);
    rewriter_append(rewriter, (Instruction){.op = OP_Join, .imm = {{.operands = operands}}}, call, false);
    return true;
}

/* in_array */

static bool is_numeric(const String *text)
{
    Value number;
    return text_to_number(string_slice(text), &number, NULL) == NUMERIC_YES;
}

/* Whether looking the needle up among these values, as keys, finds just what comparing it with each would. */
static bool compares_as_keys(Type needle, const Array *values, bool is_strict)
{
    Kind kind = type_is(needle, MAY_BE_INT) ? KIND_INT : KIND_STRING;

    ARRAY_EACH (position, values) {
        Value value = values->values[position];
        if (value_kind(value) != kind ||
            (kind == KIND_STRING && (is_strict ? !key_text(value.string).string : is_numeric(value.string))))
            return false;
    }
    return values->count && type_is(needle, 1U << kind);
}

static bool replace_in_array(Rewriter *rewriter, const Instruction *call)
{
    Arena *arena = &rewriter->optimizer->unit->arena;
    uint32_t argc = rewriter->walk->inputs.count, last = rewriter->code.count - 1;
    const Value *strictness = argc == 3 ? pushed_literal(rewriter, last, MAY_BE_BOOL) : &VALUE_FALSE;
    const Value *values = strictness ? pushed_literal(rewriter, last - (argc == 3), MAY_BE_ARRAY) : NULL;

    if (!values || !array_is_packed(values->array) ||
        !compares_as_keys(walk_value(rewriter->walk, 0), values->array, strictness->tag == KIND_TRUE))
        return false;
    rewriter->code.count -= argc - 1;
    Path *path = path_new(arena, BASE_VALUE, 1);
    path->base = literal_operand(
        arena, value_array(rewriter_keys(rewriter, values->array->values, values->array->count, VALUE_TRUE)));
    path->accesses[0] = (Access){ACCESS_ELEMENT, STACK_OPERAND};
    rewriter_append(rewriter, (Instruction){.op = OP_Isset, .imm = {{.path = path}}}, call, false);
    return true;
}

bool replace_builtin(Rewriter *rewriter, const Instruction *instruction)
{
    const Callee *callee = &rewriter->walk->callee;

    if (instruction->op != OP_Call || rewriter->push == NO_INDEX || callee->func ||
        !walk_arguments_fit(rewriter->walk, instruction))
        return false;
    const char *name = callee->info->name->data;
    if (!(strcmp(name, "sprintf") == 0 && replace_sprintf(rewriter, instruction)) &&
        !(strcmp(name, "in_array") == 0 && replace_in_array(rewriter, instruction)))
        return false;
    rewriter->code.items[rewriter->push].instruction.op = OP_Nop;
    return count_change(rewriter->optimizer, PASS_BUILTINS);
}
