#include "inspect/opcode_reference.h"

#include "bytecode/words.h"

static const char introduction[] =
    "# Instructions\n"
    "\n"
    "`kiln opcodes > docs/opcodes.md` makes this page from `bytecode/ops.def`. [kasm.md](kasm.md#immediates) tells\n"
    "how each kind of immediate is written; one in brackets is optional.\n"
    "\n"
    "*Stack* has a letter for each cell that an instruction pops, deepest first, and then for each that it pushes: "
    "`V`\n"
    "is a value, `R` a value or a reference, `C` a class, `A` any of those, `=` the cell that was popped, and `*` the\n"
    "arguments of a call. Each operand that is written `_` pops one more cell. Those lie on top, in the order in "
    "which\n"
    "they are written. An instruction that throws still consumes what it pops, and pushes nothing.\n";

static const Word notes[] = {
    {"Ends the flow.", OP_ENDS_FLOW},
    {"Needs a pending call.", OP_IN_CALL | OP_ENDS_CALL},
};

static void write_group(Buffer *out, const char *title, const char *remark)
{
    buffer_format(out, "\n## %s\n\n%s%s", title, remark, *remark ? "\n\n" : "");
    buffer_append(out, SLICE("| Instruction | Stack | Meaning |\n|---|---|---|\n"));
}

static void write_prose(Buffer *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("|*<\\", *text))
            buffer_append_byte(out, '\\');
        buffer_append_byte(out, (uint8_t)*text);
    }
}

static void write_cells(Buffer *out, const char *letters, int count)
{
    if (count)
        buffer_format(out, "`%.*s`", count, letters);
    else
        buffer_append_byte(out, '-');
}

static void write_opcode(Buffer *out, Opcode op, const char *meaning, Arena *arena)
{
    const OpInfo *info = &op_info[op];

    buffer_format(out, "| `%s` | ", opcode_synopsis(arena, op));
    write_cells(out, info->pops, info->pop_count);
    buffer_append(out, SLICE(" &rarr; "));
    write_cells(out, info->pushes, info->push_count);
    buffer_append(out, SLICE(" | "));
    write_prose(out, meaning);
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (info->flags & notes[i].value)
            buffer_format(out, " *%s*", notes[i].text);
    }
    buffer_append(out, SLICE(" |\n"));
}

static void write_sub_operations(Buffer *out)
{
    buffer_append(out, SLICE("\n## Sub-operations\n\n| Immediate | Words |\n|---|---|\n"));
    for (ImmediateKind kind = IMM_KINDS; immediate_vocabulary(kind) != WORDS_NONE; kind++) {
        Vocabulary vocabulary = immediate_vocabulary(kind);
        const char *separator = "";

        buffer_format(out, "| `%s` | ", immediate_name(kind));
        for (const Word *word = vocabulary_words(vocabulary); *word->text; word++) {
            if (kind == IMM_KINDS && word->value & ~MAY_BE_ANY)
                continue;
            buffer_format(out, "%s`%s`", separator, word->text);
            separator = ", ";
        }
        buffer_append(out, vocabulary < FIRST_ENUMERATION ? SLICE(", joined by `\\|` |\n") : SLICE(" |\n"));
    }
}

void write_opcode_reference(Buffer *out)
{
    static const struct {
        const char *title; /* of a group; NULL for an opcode */
        const char *text;
    } rows[] = {
#undef OP_GROUP
#define OP_GROUP(title, remark) {title, remark},
#define OP(name, immediates, pops, pushes, flags, meaning) {NULL, meaning},
#include "bytecode/ops.def"
#undef OP
    };
    Arena arena = {0};
    Opcode op = 0;

    buffer_append(out, slice_of(introduction));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].title)
            write_group(out, rows[i].title, rows[i].text);
        else
            write_opcode(out, op++, rows[i].text, &arena);
    }
    write_sub_operations(out);
    arena_free(&arena);
}
