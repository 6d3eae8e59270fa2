/* emit/encode_body.c: encoding a function's code, by the opcode table. It mirrors bytecode/decode_body.c.
 *
 * All the branches of one function have one size: two bytes if the code is short enough for any distance to fit, and
 * four otherwise. That takes at most two passes, where choosing a size for each branch would need a fixed point.
 */
#include "emit/encoder.h"

/* A branch whose distance is written once every offset is known. */
typedef struct Patch {
    size_t place; /* in the output */
    uint32_t source, target;
} Patch;

typedef struct CodeEncoder {
    Encoder *encoder;
    Body *body;
    Arena *scratch;
    uint32_t branch_size;
    uint32_t at; /* the current instruction */
    VEC(Patch) patches;
} CodeEncoder;

static void encode_operand(Encoder *encoder, Operand operand)
{
    OperandKind kind = operand_kind(operand);
    uint64_t rest = kind == OPERAND_LITERAL ? value_kind(*operand.literal) : operand_local(operand);

    encode_number(encoder, rest << OPERAND_KIND_BITS | kind);
    if (kind == OPERAND_LITERAL)
        encode_payload(encoder, *operand.literal);
}

static void encode_operands(Encoder *encoder, const OperandList *operands)
{
    encode_number(encoder, operands->count);
    VEC_EACH (operand, *operands)
        encode_operand(encoder, *operand);
}

static void encode_indexes(Encoder *encoder, const IndexList *indexes)
{
    encode_number(encoder, indexes->count);
    VEC_EACH (index, *indexes)
        encode_number(encoder, *index);
}

static void encode_path(Encoder *encoder, const Path *path)
{
    encode_number(encoder, path->base_kind);
    encode_number(encoder, path->count);
    if (path->base_kind == BASE_STATIC)
        encode_operand(encoder, path->class);
    encode_operand(encoder, path->base);
    for (const Access *access = path->accesses; access < path->accesses + path->count; access++) {
        encode_number(encoder, access->kind);
        if (access->kind != ACCESS_APPEND)
            encode_operand(encoder, access->key);
    }
}

static void encode_target(CodeEncoder *code, uint32_t target)
{
    VEC_PUSH(code->scratch, code->patches, (Patch){code->encoder->out->length, code->at, target});
    buffer_extend(code->encoder->out, code->branch_size);
}

static void encode_cases(CodeEncoder *code, const Cases *cases)
{
    encode_number(code->encoder, cases->count);
    encode_target(code, cases->otherwise);
    for (uint32_t i = 0; i < cases->count; i++) {
        encode_payload(code->encoder, cases->items[i].key);
        encode_target(code, cases->items[i].target);
    }
}

static void encode_immediate(CodeEncoder *code, ImmediateKind kind, Immediate imm)
{
    Encoder *encoder = code->encoder;

    switch (kind) {
    case IMM_VALUE:
    case IMM_REF:
    case IMM_CLASS: encode_operand(encoder, imm.operand); break;
    case IMM_VALUES:
    case IMM_REFS: encode_operands(encoder, imm.operands); break;
    case IMM_PATH: encode_path(encoder, imm.path); break;
    case IMM_OPTIONAL_LOCAL: encode_index(encoder, imm.index); break;
    case IMM_ITERATORS: encode_indexes(encoder, imm.indexes); break;
    case IMM_STRING:
    case IMM_OPTIONAL_STRING: encode_literal(encoder, LITERAL_STRING, imm.string); break;
    case IMM_KEYS:
    case IMM_OPTIONAL_KEYS: encode_literal(encoder, LITERAL_ARRAY, imm.keys); break;
    case IMM_TARGET: encode_target(code, imm.index); break;
    case IMM_INT_CASES:
    case IMM_STRING_CASES: encode_cases(code, imm.cases); break;
    case IMM_TYPE: encode_type(encoder, *imm.type); break;
    default: encode_number(encoder, imm.index); break;
    }
}

/* Gives up at a failure, or as soon as the code is longer than `limit`. */
static bool encode_instructions(CodeEncoder *code, uint32_t branch_size, size_t limit)
{
    Encoder *encoder = code->encoder;
    Body *body = code->body;

    code->branch_size = branch_size;
    code->patches.count = 0;
    encode_number(encoder, branch_size);
    encode_number(encoder, body->code.count);

    size_t start = encoder->out->length;
    for (code->at = 0; code->at < body->code.count; code->at++) {
        const Instruction *instruction = &body->code.items[code->at];
        const Immediate *imm = instruction->imm;

        body->states[code->at].offset = (uint32_t)(encoder->out->length - start);
        encode_number(encoder, instruction->op);
        for (const uint8_t *kind = op_info[instruction->op].immediates; *kind != IMM_NONE; kind++)
            encode_immediate(code, *kind, *imm++);
        if (encoder->failed || encoder->out->length - start > limit)
            return false;
    }
    body->size = (uint32_t)(encoder->out->length - start);
    return true;
}

static bool encode_code(CodeEncoder *code)
{
    Encoder *encoder = code->encoder;
    size_t start = encoder->out->length;

    if (encode_instructions(code, sizeof(int16_t), INT16_MAX))
        return true;
    if (encoder->failed)
        return false;
    encoder->out->length = start;
    if (encode_instructions(code, sizeof(int32_t), MAX_CODE_SIZE))
        return true;
    if (!encoder->failed)
        encoder_fail(encoder, "the code is longer than the limit of %d bytes", MAX_CODE_SIZE);
    return false;
}

static void patch_branches(const CodeEncoder *code)
{
    const InstructionState *states = code->body->states;

    VEC_EACH (patch, code->patches) {
        uint32_t distance = states[patch->target].offset - states[patch->source].offset;
        memcpy(code->encoder->out->data + patch->place, &distance, code->branch_size);
    }
}

static void encode_source_ranges(Encoder *encoder, const Body *body)
{
    uint32_t line = 0;

    VEC_EACH (instruction, body->code) {
        SourceRange range = instruction->range;
        char *at = buffer_extend(encoder->out, (size_t)4 * LONGEST_VARINT);

        at = varint_write(at, zigzag((int64_t)range.line - line));
        at = varint_write(at, range.column);
        at = varint_write(at, range.end_line - range.line);
        buffer_cut_at(encoder->out, varint_write(at, range.end_column));
        line = range.line;
    }
}

RangesPlace encode_body(Encoder *encoder, Body *body, Arena *scratch, uint32_t *at)
{
    CodeEncoder code = {.encoder = encoder, .body = body, .scratch = scratch};
    size_t start = encoder->out->length;

    if (!encode_code(&code)) {
        *at = code.at;
        return (RangesPlace){0};
    }
    *at = NO_INDEX;
    patch_branches(&code);

    RangesPlace ranges = {.start = (uint32_t)(encoder->out->length - start)};
    encode_source_ranges(encoder, body);
    ranges.size = (uint32_t)(encoder->out->length - start) - ranges.start;
    encoder->body = body;
    encode_record(encoder, SCHEMA_TABLES, body);
    encoder->body = NULL;
    return ranges;
}
