/* bytecode/decode_body.c: decoding a function's code, by the opcode table. It mirrors emit/encode_body.c. */
#include "base/varint.h"
#include "bytecode/decoder.h"
#include "bytecode/notes.h"

typedef struct CodeDecoder {
    Decoder *in;
    Arena *scratch;
    uint32_t branch_size;
    uint32_t offset;         /* of the current instruction */
    VEC(uint32_t *) targets; /* which hold byte offsets until every instruction's is known */
} CodeDecoder;

static Operand decode_operand(Decoder *in)
{
    uint64_t first = decode_up_to(in, ((uint64_t)1 << (32 + OPERAND_KIND_BITS)) - 1, "an operand");
    uint64_t kind = first & ((1 << OPERAND_KIND_BITS) - 1), rest = first >> OPERAND_KIND_BITS;

    if (kind == OPERAND_LITERAL)
        return literal_operand(in->arena, decode_payload(in, rest));
    return (Operand){.bits = rest << 32 | kind};
}

static OperandList *decode_operands(Decoder *in)
{
    OperandList *operands = ARENA_NEW(in->arena, OperandList);

    VEC_ALLOCATE(in->arena, *operands, decode_count(in));
    VEC_EACH (operand, *operands)
        *operand = decode_operand(in);
    return operands;
}

static IndexList *decode_indexes(Decoder *in)
{
    IndexList *indexes = ARENA_NEW(in->arena, IndexList);

    VEC_ALLOCATE(in->arena, *indexes, decode_count(in));
    VEC_EACH (index, *indexes)
        *index = decode_number(in);
    return indexes;
}

static Path *decode_path(Decoder *in)
{
    BaseKind base_kind = decode_number(in);
    Path *path = path_new(in->arena, base_kind, decode_count(in));

    if (base_kind == BASE_STATIC)
        path->class = decode_operand(in);
    path->base = decode_operand(in);
    for (Access *access = path->accesses; access < path->accesses + path->count; access++) {
        access->kind = decode_number(in);
        if (access->kind != ACCESS_APPEND)
            access->key = decode_operand(in);
    }
    return path;
}

static void decode_target(CodeDecoder *code, uint32_t *target)
{
    uint32_t bits = 0, unused_bits = 32 - 8 * code->branch_size;

    decode_bytes(code->in, &bits, code->branch_size);
    *target = code->offset + (uint32_t)((int32_t)(bits << unused_bits) >> unused_bits);
    VEC_PUSH(code->scratch, code->targets, target);
}

static Cases *decode_cases(CodeDecoder *code, Kind key_kind)
{
    Cases *cases = cases_new(code->in->arena, decode_count(code->in));

    decode_target(code, &cases->otherwise);
    for (uint32_t i = 0; i < cases->count; i++) {
        cases->items[i].key = decode_payload(code->in, key_kind);
        decode_target(code, &cases->items[i].target);
    }
    return cases;
}

static const InferredType *decode_boxed_type(Decoder *in)
{
    InferredType type = decode_type(in);
    return arena_copy(in->arena, &type, sizeof type);
}

ALWAYS_INLINE void decode_immediate(CodeDecoder *code, ImmediateKind kind, Immediate *imm)
{
    Decoder *in = code->in;

    switch (kind) {
    case IMM_NONE: break;
    case IMM_VALUE:
    case IMM_REF:
    case IMM_CLASS: imm->operand = decode_operand(in); break;
    case IMM_VALUES:
    case IMM_REFS: imm->operands = decode_operands(in); break;
    case IMM_PATH: imm->path = decode_path(in); break;
    case IMM_OPTIONAL_LOCAL: imm->index = decode_index(in); break;
    case IMM_ITERATORS: imm->indexes = decode_indexes(in); break;
    case IMM_STRING:
    case IMM_OPTIONAL_STRING: imm->string = decode_literal(in, LITERAL_STRING, true); break;
    case IMM_KEYS:
    case IMM_OPTIONAL_KEYS: imm->keys = decode_literal(in, LITERAL_ARRAY, true); break;
    case IMM_TARGET: decode_target(code, &imm->index); break;
    case IMM_INT_CASES: imm->cases = decode_cases(code, KIND_INT); break;
    case IMM_STRING_CASES: imm->cases = decode_cases(code, KIND_STRING); break;
    case IMM_TYPE: imm->type = decode_boxed_type(in); break;
    default: imm->index = decode_number(in); break;
    }
}

ALWAYS_INLINE void decode_immediates(CodeDecoder *code, Immediate *imm, ImmediateKind a, ImmediateKind b,
                                     ImmediateKind c, ImmediateKind d)
{
    decode_immediate(code, a, &imm[0]);
    decode_immediate(code, b, &imm[1]);
    decode_immediate(code, c, &imm[2]);
    decode_immediate(code, d, &imm[3]);
}

/* With a case for each opcode, the kinds of its immediates are constants. */
static void decode_instruction(CodeDecoder *code, Instruction *instruction)
{
    instruction->op = (Opcode)decode_up_to(code->in, OPCODE_COUNT - 1, "an opcode");
    switch (instruction->op) {
#define OP(name, immediates, ...)                                                                                      \
    case OP_##name:                                                                                                    \
        decode_immediates(code, instruction->imm, ALL_IMMEDIATES immediates);                                          \
        break;
#include "bytecode/ops.def"
#undef OP
    case OPCODE_COUNT: break;
    }
}

static void decode_instructions(CodeDecoder *code, Body *body)
{
    Decoder *in = code->in;
    const uint8_t *start = in->at;

    for (uint32_t i = 0; i < body->code.count && !in->failed; i++) {
        code->offset = body->states[i].offset = (uint32_t)(in->at - start);
        decode_instruction(code, &body->code.items[i]);
    }
    body->size = (uint32_t)(in->at - start);
    if (body->size > MAX_CODE_SIZE)
        decoder_fail(in, "the code is longer than %d bytes", MAX_CODE_SIZE);
}

static void resolve_targets(const CodeDecoder *code, const Body *body)
{
    Decoder *in = code->in;

    in->code_size = body->size;
    in->positions = ARENA_ARRAY(code->scratch, uint32_t, body->size + 1);
    for (uint32_t i = 0; i < body->code.count; i++)
        in->positions[body->states[i].offset] = i + 1;
    in->positions[body->size] = body->code.count + 1;
    VEC_EACH (target, code->targets)
        **target = decoder_position(in, **target);
}

static void decode_source_ranges(Decoder *in, Body *body)
{
    uint32_t line = 0;

    VEC_EACH (instruction, body->code) {
        const uint8_t *at = in->at;

        /* Nearly all have a byte for each number. */
        if (in->end - at >= 4 && (at[0] | at[1] | at[2] | at[3]) < 0x80) {
            line += (uint32_t)unzigzag(at[0]);
            instruction->range =
                (SourceRange){.line = line, .column = at[1], .end_line = line + at[2], .end_column = at[3]};
            in->at += 4;
            continue;
        }
        line += (uint32_t)unzigzag(decode_wide(in));
        instruction->range.line = line;
        instruction->range.column = decode_number(in);
        instruction->range.end_line = line + decode_number(in);
        instruction->range.end_column = decode_number(in);
    }
}

static void give_addresses(Body *body, size_t start)
{
    for (uint32_t i = 0; i < body->code.count; i++) {
        uint32_t address = FIRST_ADDRESS + (uint32_t)start + body->states[i].offset;
        body->code.items[i].range = (SourceRange){.line = address, .end_line = address};
    }
}

size_t decode_body(Decoder *in, Body *body, Arena *scratch)
{
    CodeDecoder code = {.in = in, .scratch = scratch, .branch_size = decode_number(in)};

    if (code.branch_size != sizeof(int16_t) && code.branch_size != sizeof(int32_t))
        decoder_fail(in, "branches cannot take %u bytes", code.branch_size);
    VEC_ALLOCATE(in->arena, body->code, decode_count(in));
    body->states = ARENA_ARRAY(in->arena, InstructionState, body->code.count);

    size_t start = decoder_offset(in);
    decode_instructions(&code, body);
    resolve_targets(&code, body);
    if (in->repo->sections[SECTION_DEBUG_ID].size)
        give_addresses(body, start);
    else
        decode_source_ranges(in, body);
    decode_record(in, SCHEMA_TABLES, body);
    return start;
}
