/* bytecode/words.h: the words that text uses for flags, enumerations and kinds. The assembler and the dumps share them.
 */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "bytecode/opcode.h"

enum {
    /* Of the text form. Raise it only if a file that keeps to docs/kasm.md would change its meaning. */
    KASM_VERSION = 1
};

typedef enum Vocabulary {
    WORDS_NONE,
    WORDS_KINDS,
    WORDS_MODIFIERS,
    WORDS_CONSTRAINT_FLAGS,
    WORDS_PARAM_FLAGS,
    WORDS_FUNCTION_FLAGS,
    WORDS_EFFECTS,
    WORDS_CLASS_FLAGS,
    WORDS_UNIT_FLAGS,
    WORDS_CALL_FLAGS,
    /* The words above are joined by |. Those from here on exclude one another. */
    FIRST_ENUMERATION,
    WORDS_CLASS_KINDS = FIRST_ENUMERATION,
    WORDS_HOISTINGS,
    WORDS_LEVELS,
    WORDS_OPERATORS,
    WORDS_INC_DECS,
    WORDS_CASTS,
    WORDS_INCLUDES,
    WORDS_HOOKS,
    WORDS_SHAPES,
    WORDS_FILE_KINDS,
    VOCABULARY_COUNT
} Vocabulary;

typedef struct Word {
    char text[24];
    uint32_t value;
} Word;

/* They end with one whose text is empty. */
const Word *vocabulary_words(Vocabulary vocabulary);

/* NULL if the vocabulary has no such word. */
const Word *vocabulary_find(Vocabulary vocabulary, Slice text);

/* Writes the value's words with `separator` between them, and a number for what has no word. */
void vocabulary_print(Buffer *out, Vocabulary vocabulary, uint32_t value, const char *separator);

/* The bits that have a word. */
uint32_t vocabulary_mask(Vocabulary vocabulary);

/* WORDS_NONE for an immediate that is not a sub-operation. */
Vocabulary immediate_vocabulary(ImmediateKind kind);

/* Whether text may leave the immediate out. */
bool immediate_is_optional(ImmediateKind kind);

/* What the manual calls an immediate of this kind. */
const char *immediate_name(ImmediateKind kind);

/* How an instruction is written, such as "Call count, [flags], [keys]". */
const char *opcode_synopsis(Arena *arena, Opcode op);

/* Names this build's instruction set. Text that holds the optimizer's own instructions must carry it. */
const char *kasm_build_stamp(Arena *arena);
