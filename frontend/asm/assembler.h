/* frontend/asm/assembler.h: the state that the parts of the assembler share. It is private to this folder. */
#pragma once

#include "bytecode/schema.h"
#include "frontend/asm/assemble.h"
#include "frontend/asm/scanner.h"
#include "repr/builder.h"

/* A name that may be used before it is defined: a label, or a reference to a function or a class. */
typedef struct AsmName {
    uint32_t index;
    bool is_defined;
    AsmToken first_use;
} AsmName;

/* References to functions or to classes. Until link_unit, the unit holds places in `slots`, and not real indexes. */
typedef struct References {
    NameMap by_name;
    IndexList slots; /* the index that each stands for */
} References;

/* An open pair of braces in a function's code. */
typedef struct Nesting {
    SourceRange opening;
    uint32_t outer_node;
    Builder *outer_code; /* of a funclet: the cursor to go back to */
} Nesting;

typedef struct FunctionScope {
    Func *func;
    Builder code;
    NameMap locals, temporaries, regions; /* to an index in an AsmName */
    NameMap labels;
    VEC(Nesting) nesting;
    IndexList block_order;
    bool declares_iterators;
    bool has_position; /* an `at` has set `position`, which lasts until the next */
    SourceRange position;
} FunctionScope;

/* What the text says of a class, beyond its ClassInfo. */
typedef struct ClassNote {
    SourceRange start;
} ClassNote;

typedef struct Assembler {
    Scanner in;
    AsmOptions options;
    Arena arena;
    NameMap opcodes;
    NameMap paths; /* of the units so far */
    bool names_build, allows_internal;

    /* Of the current unit. */
    Unit *unit;
    bool is_verbatim, has_main;
    References functions, classes;
    VEC(ClassNote) class_notes;
    bool is_in_class;
    FunctionScope *scope; /* of the function that is being read, or NULL */
} Assembler;

/* A record that is being read. */
typedef struct OpenRecord {
    SchemaId schema;
    void *fields;
    const char *keyword; /* that began it */
    uint64_t given;      /* a bit for each field that has had an entry */
    SourceRange start;
} OpenRecord;

static inline uint64_t field_bit(const OpenRecord *record, const Field *field)
{
    return (uint64_t)1 << (field - schemas[record->schema].fields);
}

/* read_literal.c */
String *read_string(Assembler *as);
bool sees_literal(const Scanner *in);
Value read_literal(Assembler *as);
Array *read_keys(Assembler *as);
uint32_t read_words(Assembler *as, Vocabulary vocabulary);
InferredType read_type(Assembler *as);

/* Fails unless the text may use what belongs to the optimizer. */
void require_this_build(Assembler *as, SourceRange range, const char *what);

/* read_record.c */

/* Reads the entries on the rest of the line. */
void read_header(Assembler *as, OpenRecord *record);

/* Reads one entry in the record's braces. */
void read_entry(Assembler *as, OpenRecord *record);

/* Reads the subject, the header and any braces, and completes the record. */
void read_record(Assembler *as, OpenRecord *record);

/* read_function.c. The first two start after their keyword. */
void read_main(Assembler *as);
uint32_t read_function(Assembler *as, const char *keyword); /* returns its slot */
uint32_t read_local(Assembler *as);
uint32_t read_declared_local(Assembler *as); /* declares it if it is new */
uint32_t read_label(Assembler *as);
uint32_t read_iterator(Assembler *as);
Instruction *append_instruction(Assembler *as, Opcode op);

/* read_instruction.c */
void list_opcodes(Assembler *as);
void read_instruction(Assembler *as);

/* references.c */
AsmName *find_name(Assembler *as, NameMap *names, AsmToken token, bool *is_new);
void define_name(Assembler *as, AsmName *name, AsmToken token);
void check_names_are_defined(Assembler *as, const NameMap *names, const char *what);

/* Both return a slot. A definition need not have a name. */
uint32_t read_reference(Assembler *as, References *references);
uint32_t read_definition(Assembler *as, References *references, uint32_t index);
void link_unit(Assembler *as);

/* defaults.c: what a unit that is not verbatim may leave out. */
void complete_record(Assembler *as, const OpenRecord *record);
