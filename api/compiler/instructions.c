/* api/compiler/instructions.c: from a flat list of arguments to an instruction, by the opcode table.
 *
 * This checks only that each argument is of the right sort. What it refers to is the verifier's business.
 */
#include <inttypes.h>

#include "api/compiler/handles.h"
#include "api/shared/values.h"

typedef struct Arguments {
    const KilnValue *next, *end;
    KilnFunction *function;
    KilnUnit *unit;
} Arguments;

static size_t remaining(const Arguments *in)
{
    return (size_t)(in->end - in->next);
}

/* Past the end there is always nothing. */
static const KilnValue *take(Arguments *in)
{
    static const KilnValue nothing = {.kind = KILN_NOTHING};

    return in->next < in->end ? in->next++ : &nothing;
}

static bool skip_nothing(Arguments *in)
{
    if (in->next < in->end && in->next->kind != KILN_NOTHING)
        return false;
    take(in);
    return true;
}

static bool is_word(const KilnValue *given, KilnWord word)
{
    return given->kind == KILN_WORD && given->integer == word;
}

static bool skip_word(Arguments *in, KilnWord word)
{
    return in->next < in->end && is_word(in->next, word) && take(in);
}

static bool read_index(Arguments *in, KilnKind kind, uint32_t *index)
{
    const KilnValue *given = take(in);

    *index = (uint32_t)given->integer;
    return kind_expect(given, kind, &in->unit->mistake) &&
           ((uint64_t)given->integer < NO_INDEX ||
            fail(&in->unit->mistake, "%" PRId64 " is out of range", given->integer));
}

static bool read_target(Arguments *in, uint32_t *target)
{
    const KilnValue *given = take(in);

    return kind_expect(given, KILN_TARGET, &in->unit->mistake) && block_index(in->function, given->handle, target);
}

static bool read_operand(Arguments *in, Operand *operand)
{
    static const uint8_t kinds[] = {[KILN_STACK] = OPERAND_STACK,
                                    [KILN_THIS] = OPERAND_THIS,
                                    [KILN_SELF] = OPERAND_SELF,
                                    [KILN_PARENT] = OPERAND_PARENT,
                                    [KILN_STATIC] = OPERAND_STATIC};
    const KilnValue *given = take(in);
    Value literal;

    if (given->kind == KILN_LOCAL)
        *operand = local_operand((uint32_t)given->integer);
    else if (given->kind == KILN_WORD && (uint64_t)given->integer < COUNT_OF(kinds))
        *operand = operand_of_kind(kinds[given->integer]);
    else if (unit_literal(in->unit, given, &literal))
        *operand = literal_operand(unit_arena(in->unit), literal);
    else
        return false;
    return true;
}

/* A list is always an opcode's last immediate, so it takes the rest of the arguments. */
static bool read_operands(Arguments *in, Immediate *imm)
{
    imm->operands = ARENA_NEW(unit_arena(in->unit), OperandList);
    VEC_ALLOCATE(unit_arena(in->unit), *imm->operands, (uint32_t)remaining(in));
    VEC_EACH (operand, *imm->operands) {
        if (!read_operand(in, operand))
            return false;
    }
    return true;
}

static bool read_iterators(Arguments *in, Immediate *imm)
{
    imm->indexes = ARENA_NEW(unit_arena(in->unit), IndexList);
    VEC_ALLOCATE(unit_arena(in->unit), *imm->indexes, (uint32_t)remaining(in));
    VEC_EACH (iterator, *imm->indexes) {
        if (!read_index(in, KILN_INT, iterator))
            return false;
    }
    return true;
}

/* The default, and then each key with its target. */
static bool read_cases(Arguments *in, Immediate *imm)
{
    Cases *cases = imm->cases = cases_new(unit_arena(in->unit), (uint32_t)(remaining(in) / 2));

    if (!read_target(in, &cases->otherwise))
        return false;
    for (Case *item = cases->items; item < cases->items + cases->count; item++) {
        if (!unit_literal(in->unit, take(in), &item->key) || !read_target(in, &item->target))
            return false;
    }
    return true;
}

static uint32_t count_steps(const Arguments *in)
{
    uint32_t count = 0;

    for (const KilnValue *given = in->next; given < in->end; given++)
        count += is_word(given, KILN_ELEMENT) || is_word(given, KILN_PROPERTY) || is_word(given, KILN_NEW_ELEMENT);
    return count;
}

static bool read_step(Arguments *in, Access *access)
{
    if (skip_word(in, KILN_NEW_ELEMENT)) {
        access->kind = ACCESS_APPEND;
        return true;
    }
    if (skip_word(in, KILN_ELEMENT))
        access->kind = ACCESS_ELEMENT;
    else if (skip_word(in, KILN_PROPERTY))
        access->kind = ACCESS_PROPERTY;
    else
        return fail(&in->unit->mistake, "expected a step of the path, not %s", kind_description(take(in)->kind));
    return read_operand(in, &access->key);
}

static bool read_path(Arguments *in, Immediate *imm)
{
    Path *path = imm->path = path_new(unit_arena(in->unit), BASE_VALUE, count_steps(in));

    if (skip_word(in, KILN_VARIABLE))
        path->base_kind = BASE_VARIABLE;
    else if (skip_word(in, KILN_GLOBAL))
        path->base_kind = BASE_GLOBAL;
    else if (skip_word(in, KILN_STATIC_PROPERTY))
        path->base_kind = BASE_STATIC;
    if ((path->base_kind == BASE_STATIC && !read_operand(in, &path->class)) || !read_operand(in, &path->base))
        return false;
    for (Access *access = path->accesses; access < path->accesses + path->count; access++) {
        if (!read_step(in, access))
            return false;
    }
    return true;
}

/* From a list of keys, to the array that has null for each. */
static bool read_keys(Arguments *in, Immediate *imm)
{
    const KilnValue *list = take(in);

    if (!kind_expect(list, KILN_LIST, &in->unit->mistake) || !value_check(list, NULL, &in->unit->mistake))
        return false;

    Arena scratch = {0};
    KilnValue *pairs = ARENA_ARRAY(&scratch, KilnValue, 2 * list->length);
    for (size_t i = 0; i < list->length; i++) {
        pairs[2 * i] = list->items[i];
        pairs[2 * i + 1] = kiln_null();
    }
    KilnValue map = kiln_map(pairs, list->length);
    Value keys = VALUE_NULL;
    bool is_literal = unit_literal(in->unit, &map, &keys);
    arena_free(&scratch);
    imm->keys = keys.array;
    return is_literal && (imm->keys->count == list->length || fail(&in->unit->mistake, "a key is repeated"));
}

static bool read_immediate(Arguments *in, ImmediateKind kind, Immediate *imm)
{
    if (immediate_is_optional(kind) && skip_nothing(in)) {
        if (kind == IMM_OPTIONAL_LOCAL)
            imm->index = NO_INDEX;
        return true;
    }
    switch (kind) {
    case IMM_VALUE:
    case IMM_REF:
    case IMM_CLASS: return read_operand(in, &imm->operand);
    case IMM_VALUES:
    case IMM_REFS: return read_operands(in, imm);
    case IMM_PATH: return read_path(in, imm);
    case IMM_OPTIONAL_LOCAL:
    case IMM_LOCAL: return read_index(in, KILN_LOCAL, &imm->index);
    case IMM_COUNT:
    case IMM_ITERATOR:
    case IMM_STATIC:
    case IMM_FUNCTION:
    case IMM_CLASS_INDEX: return read_index(in, KILN_INT, &imm->index);
    case IMM_ITERATORS: return read_iterators(in, imm);
    case IMM_OPTIONAL_STRING:
    case IMM_STRING: return unit_text(in->unit, take(in), &imm->string);
    case IMM_OPTIONAL_KEYS:
    case IMM_KEYS: return read_keys(in, imm);
    case IMM_TARGET: return read_target(in, &imm->index);
    case IMM_INT_CASES:
    case IMM_STRING_CASES: return read_cases(in, imm);
    default: return words_import(take(in), immediate_vocabulary(kind), &imm->index, &in->unit->mistake);
    }
}

static bool read_instruction(Arguments *in, const char *opcode, Instruction *instruction)
{
    Diagnostic *mistake = &in->unit->mistake;
    const OpInfo *info = name_map_find(&in->unit->program->opcodes, slice_of(opcode));

    if (!info)
        return fail(mistake, "front ends have no such opcode");
    instruction->op = (Opcode)(info - op_info);
    for (uint32_t i = 0; info->immediates[i] != IMM_NONE; i++) {
        if (!read_immediate(in, info->immediates[i], &instruction->imm[i]))
            return fail_within(mistake, "immediate %u (%s)", i, immediate_name(info->immediates[i]));
    }
    return !remaining(in) || fail(mistake, "it has too many arguments");
}

void kiln_append(KilnBlock *block, const char *opcode, const KilnValue *arguments, size_t count)
{
    if (!block || !function_is_open(block->function))
        return;

    KilnFunction *function = block->function;
    Diagnostic *mistake = &function->unit->mistake;
    Block *built = function->func->blocks.items[block->index];
    Instruction instruction = {.range = function->position};
    bool are_there = !count || (arguments && count <= ARRAY_MAX_COUNT);
    Arguments in = {arguments, are_there && count ? arguments + count : arguments, function, function->unit};

    opcode = opcode ? opcode : "NULL";
    if ((are_there || fail(mistake, "there cannot be %zu arguments there", count)) &&
        read_instruction(&in, opcode, &instruction)) {
        VEC_PUSH(unit_arena(function->unit), built->code, instruction);
        return;
    }
    mistake->range = instruction.range;
    fail_within(mistake, "block %u, instruction %u (%s)", block->index, built->code.count, opcode);
    blame_function(function);
}

void kiln_set_position(KilnFunction *function, uint32_t line, uint32_t column, uint32_t end_line, uint32_t end_column)
{
    if (!function_is_open(function))
        return;
    function->position = (SourceRange){line, column, end_line, end_column};
    if (end_line < line)
        function_fail(function, "a source range starts on line %u but ends on line %u", line, end_line);
}
