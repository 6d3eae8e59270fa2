/* Runs each block on a stack of what is known: literals, their concatenations, and dirname of those. A wrong guess, as
 * where a namespace has its own dirname, only adds a file that the program does not use.
 */
#include "driver/includes.h"

#include <libgen.h>

typedef struct Finder {
    Arena arena;
    LiteralPool literals;
    VEC(Value) stack;    /* KIND_UNINIT for what is not known */
    VEC(bool) calls;     /* for each pending call, whether it is to dirname */
    VEC(Value) operands; /* of the current instruction */
    uint32_t next_cell;  /* that its next stack operand names */
} Finder;

static void gather_operand(void *context, Operand *operand, UNUSED ImmediateKind role)
{
    Finder *finder = context;
    Value value = VALUE_UNINIT;

    if (operand_kind(*operand) == OPERAND_LITERAL)
        value = *operand->literal;
    else if (operand_kind(*operand) == OPERAND_STACK)
        value = finder->stack.items[finder->next_cell++];
    VEC_PUSH(&finder->arena, finder->operands, value);
}

static bool is_path(Value value)
{
    return value.tag == KIND_STRING && strlen(value.string->data) == value.string->length;
}

static Value join_operands(Finder *finder)
{
    Buffer text = {0};
    bool is_known = true;

    VEC_EACH (operand, finder->operands) {
        is_known &= is_path(*operand);
        if (is_known)
            buffer_append(&text, string_slice(operand->string));
    }
    Value result = is_known ? value_string(literal_string(&finder->literals, buffer_slice(&text))) : VALUE_UNINIT;
    buffer_free(&text);
    return result;
}

static Value call_dirname(Finder *finder, const Value *args, uint32_t argc)
{
    if (argc < 1 || argc > 2 || !is_path(args[0]) || (argc == 2 && args[1].tag != KIND_INT))
        return VALUE_UNINIT;

    char *path = arena_text(&finder->arena, string_slice(args[0].string));
    for (int64_t levels = argc == 2 ? MIN(args[1].integer, args[0].string->length) : 1; levels > 0; levels--)
        path = dirname(path);
    return value_string(literal_string(&finder->literals, slice_of(path)));
}

static bool names_dirname(const String *name)
{
    return name && slice_equal_folded(string_slice(name), SLICE("dirname"));
}

/* What the instruction pushes. `popped` has the cells that it took. */
static Value evaluate(Finder *finder, const Instruction *instruction, const Value *popped, uint32_t pop_count)
{
    const Immediate *imm = instruction->imm;

    if (op_info[instruction->op].flags & OP_BEGINS_CALL)
        VEC_PUSH(&finder->arena, finder->calls,
                 instruction->op == OP_PushFunction && (names_dirname(imm[0].string) || names_dirname(imm[1].string)));
    if ((op_info[instruction->op].flags & OP_ENDS_CALL) && finder->calls.count && VEC_POP(finder->calls))
        return call_dirname(finder, popped, pop_count);
    switch (instruction->op) {
    case OP_Push:
    case OP_Pass: return finder->operands.items[0];
    case OP_PassResult: return popped[0];
    case OP_Concat:
    case OP_Join: return join_operands(finder);
    default: return VALUE_UNINIT;
    }
}

static void step(Finder *finder, const Instruction *instruction, Buffer *paths)
{
    uint32_t pop_count = instruction_pops(instruction);

    /* It takes cells that an earlier block pushed. */
    if (pop_count > finder->stack.count)
        VEC_ALLOCATE(&finder->arena, finder->stack, pop_count);
    finder->stack.count -= pop_count;
    finder->next_cell = finder->stack.count;
    finder->operands.count = 0;
    instruction_visit_operands(instruction, gather_operand, finder);

    if (instruction->op == OP_Include && instruction->imm[0].index != EVAL && is_path(finder->operands.items[0])) {
        const String *path = finder->operands.items[0].string;
        buffer_append_bytes(paths, path->data, path->length + 1);
    }
    Value result = evaluate(finder, instruction, finder->stack.items + finder->stack.count, pop_count);
    for (uint32_t i = instruction_pushes(instruction); i > 0; i--)
        VEC_PUSH(&finder->arena, finder->stack, result);
}

static void list_block_includes(const Block *block, Buffer *paths)
{
    Finder finder = {.literals.arena = &finder.arena};

    VEC_PUSH(&finder.arena, finder.stack, VALUE_UNINIT);
    VEC_EACH (instruction, block->code)
        step(&finder, instruction, paths);
    arena_free(&finder.arena);
}

static bool has_include(const Block *block)
{
    VEC_EACH (instruction, block->code) {
        if (instruction->op == OP_Include)
            return true;
    }
    return false;
}

void unit_list_includes(const Unit *unit, Buffer *paths)
{
    VEC_EACH (function, unit->functions) {
        if (!((*function)->info.flags & FUNC_VARIABLES_BY_NAME))
            continue;
        VEC_EACH (block, (*function)->blocks) {
            if (has_include(*block))
                list_block_includes(*block, paths);
        }
    }
}
