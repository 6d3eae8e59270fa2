#include "test/emit/sample.h"

#include <stdlib.h>

#include "inspect/print_instruction.h"
#include "inspect/verify_repo.h"

enum {
    SAMPLE_LOCALS = 4,
    SAMPLE_ITERATORS = 2
};

typedef struct Writer {
    Builder builder;
    char *words;          /* the rest of the statement */
    uint32_t labels[128]; /* by letter; the main entry, 0, is never a label */
} Writer;

static char *next_word(Writer *writer)
{
    return strtok_r(NULL, " ", &writer->words);
}

static uint32_t number_of(const char *word)
{
    return word && *word != '-' ? (uint32_t)strtoul(word + (*word == '$'), NULL, 10) : 0;
}

static uint32_t label_of(Writer *writer, const char *word)
{
    uint32_t *label = &writer->labels[(uint8_t)*word];

    if (!*label)
        *label = builder_label(&writer->builder);
    return *label;
}

static String *string_of(Writer *writer, const char *word)
{
    return word && *word != '-' ? unit_string(writer->builder.func->unit, slice_of(word)) : NULL;
}

static Value value_of(Writer *writer, const char *word)
{
    char *end;
    int64_t integer = strtoll(word, &end, 10);
    return *end ? value_string(string_of(writer, word)) : value_int(integer);
}

static Operand operand_of(Writer *writer, const char *word)
{
    if (*word == '_')
        return STACK_OPERAND;
    if (*word == '$')
        return local_operand(number_of(word));
    if (strcmp(word, "self") == 0)
        return operand_of_kind(OPERAND_SELF);
    return literal_operand(writer->builder.arena, value_of(writer, word));
}

/* The default's label, and then two keys, each with its label. */
static Cases *read_cases(Writer *writer, const char *word)
{
    Cases *cases = cases_new(writer->builder.arena, 2);

    cases->otherwise = label_of(writer, word);
    for (uint32_t i = 0; i < cases->count; i++) {
        cases->items[i].key = value_of(writer, next_word(writer));
        cases->items[i].target = label_of(writer, next_word(writer));
    }
    return cases;
}

static Immediate read_immediate(Writer *writer, ImmediateKind kind)
{
    Arena *arena = writer->builder.arena;
    const char *word = next_word(writer);
    Immediate imm = {.operand = {0}};

    switch (kind) {
    case IMM_VALUE:
    case IMM_REF:
    case IMM_CLASS: imm.operand = operand_of(writer, word); break;
    case IMM_VALUES:
    case IMM_REFS:
        for (imm.operands = ARENA_NEW(arena, OperandList); word; word = next_word(writer))
            VEC_PUSH(arena, *imm.operands, operand_of(writer, word));
        break;
    case IMM_ITERATORS:
        for (imm.indexes = ARENA_NEW(arena, IndexList); word; word = next_word(writer))
            VEC_PUSH(arena, *imm.indexes, number_of(word));
        break;
    case IMM_PATH:
        imm.path = path_new(arena, BASE_VALUE, 0);
        imm.path->base = operand_of(writer, word);
        break;
    case IMM_STRING:
    case IMM_OPTIONAL_STRING: imm.string = string_of(writer, word); break;
    case IMM_OPTIONAL_LOCAL: imm.index = *word == '-' ? NO_INDEX : number_of(word); break;
    case IMM_TARGET: imm.index = label_of(writer, word); break;
    case IMM_INT_CASES:
    case IMM_STRING_CASES: imm.cases = read_cases(writer, word); break;
    default: imm.index = number_of(word); break;
    }
    return imm;
}

static void write_instruction(Writer *writer, const char *name)
{
    Opcode op = 0;

    while (op < OPCODE_COUNT && strcmp(op_info[op].name, name) != 0)
        op++;
    cr_assert_lt(op, OPCODE_COUNT, "no instruction is called %s", name);

    writer->builder.range.line++;
    Instruction *instruction = builder_append(&writer->builder, op);
    for (uint32_t i = 0; op_info[op].immediates[i] != IMM_NONE; i++)
        instruction->imm[i] = read_immediate(writer, op_info[op].immediates[i]);
}

static void write_statement(Writer *writer, const char *word)
{
    Builder *builder = &writer->builder;

    if (word[1] == ':') {
        builder_start(builder, label_of(writer, word));
    } else if (strcmp(word, "goto") == 0) {
        builder_jump(builder, label_of(writer, next_word(writer)));
    } else if (strcmp(word, "cold") == 0) {
        builder->block->cold = true;
    } else if (strcmp(word, "default") == 0) {
        func_add_param(builder->func, string_of(writer, "parameter"));
        VEC_LAST(builder->func->default_entries) = label_of(writer, next_word(writer));
    } else if (strcmp(word, "try") == 0) {
        builder_open_node(builder);
    } else if (strcmp(word, "end") == 0) {
        builder_close_node(builder);
    } else if (strcmp(word, "catch") == 0) {
        uint32_t node = number_of(next_word(writer));
        String *name = string_of(writer, next_word(writer));
        builder_add_catch(builder, node, name, label_of(writer, next_word(writer)));
    } else if (strcmp(word, "fault") == 0) {
        *builder = builder_begin_funclet(builder, number_of(next_word(writer)));
    } else {
        write_instruction(writer, word);
    }
}

void sample_write(Func *func, const char *code)
{
    Writer writer = {0};
    char *rest = arena_text(&func->unit->arena, slice_of(code));

    builder_init(&writer.builder, func);
    for (char *statement; (statement = strsep(&rest, ";"));) {
        char *word = strtok_r(statement, " ", &writer.words);
        for (; word; word = next_word(&writer))
            write_statement(&writer, word);
    }
    while (func->locals.count < SAMPLE_LOCALS)
        func_add_local(func, NULL);
    func->iterator_count = SAMPLE_ITERATORS;
}

Sample sample_new(void)
{
    Unit *unit = unit_new(SLICE("/sample.php"));
    return (Sample){.unit = unit, .main = unit->functions.items[0]};
}

void sample_free(Sample *sample)
{
    repo_close(sample->repo);
    buffer_free(&sample->bytes);
    buffer_free(&sample->text);
    diagnostic_free(&sample->error);
    arena_free(&sample->arena);
    unit_free(sample->unit);
}

String *sample_string(Sample *sample, const char *text)
{
    return unit_string(sample->unit, slice_of(text));
}

void sample_load(Sample *sample)
{
    Diagnostic *error = &sample->error;
    EmittedUnit *emitted = emit_unit(sample->unit, error);

    cr_assert(emitted, "%s", error->message);
    cr_assert(emit_repo(&(RepoContents){.units = &emitted, .unit_count = 1, .entry = emitted}, &sample->bytes, error));
    emitted_unit_free(emitted);
    sample->repo = repo_open_bytes(sample->bytes.data, sample->bytes.length, error);
    cr_assert(sample->repo && verify_repo(sample->repo, error), "%s", error->message);
    sample->stored = repo_read_unit(sample->repo, 0, &sample->arena, error);
    sample->body = unit_read_body(sample->stored, 0, &sample->arena, error);
}

const char *sample_record(Sample *sample, SchemaId schema, const void *record)
{
    sample->text.length = 0;
    print_record(&sample->text, schema, record, NULL);
    return buffer_text(&sample->text);
}

const char *sample_code(Sample *sample)
{
    sample->text.length = 0;
    VEC_EACH (instruction, sample->body->code) {
        if (sample->text.length)
            buffer_append(&sample->text, SLICE("; "));
        print_instruction(&sample->text, &(CodeNames){0}, instruction);
    }
    return buffer_text(&sample->text);
}

Sample sample_of(const char *code)
{
    Sample sample = sample_new();

    sample_write(sample.main, code);
    sample_load(&sample);
    return sample;
}

void sample_expect_refusal(Sample *sample, const char *words)
{
    cr_assert_null(emit_unit(sample->unit, &sample->error), "accepted, instead of: %s", words);
    cr_expect(strstr(sample->error.message, words), "\"%s\" lacks \"%s\"", sample->error.message, words);
    sample_free(sample);
}

void expect_layout(const char *code, const char *expected)
{
    Sample sample = sample_of(code);
    const char *actual = sample_code(&sample);

    cr_expect_str_eq(actual, expected, "got \"%s\", not \"%s\"", actual, expected);
    sample_free(&sample);
}

void expect_refusal(const char *code, const char *words)
{
    Sample sample = sample_new();

    sample_write(sample.main, code);
    sample_expect_refusal(&sample, words);
}

void expect_accepted(const char *code)
{
    Sample sample = sample_of(code);
    sample_free(&sample);
}
