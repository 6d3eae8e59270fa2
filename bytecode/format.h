/* bytecode/format.h: the fixed-size parts of a repo, shared by its writer and its reader (docs/repo-format.md).
 *
 * A repo holds values in the layout of the runtime, so it is for 64-bit little-endian machines. Offsets count from the
 * start of the file unless a comment says otherwise.
 */
#pragma once

#include "base/hash.h"

_Static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the layout of a repo");

#define REPO_MAGIC "\x7fKILN\r\n\x1a"

/* The pointers inside stored literals are right for a repo that is mapped here. */
#define REPO_PREFERRED_ADDRESS ((uintptr_t)0x200000000000)

#define MAX_REPO_SIZE ((size_t)UINT32_MAX)

enum {
    /* Raise it with any change to a stored byte: these structures, ops.def, schema.c, static values or their hashes. */
    REPO_VERSION = 4,
    REPO_ALIGNMENT = 8,
    CHECKSUM_PAGE_SIZE = 512,
    MAX_SECTIONS = 64,
    MAX_CODE_SIZE = 1 << 30,
    MAX_STACK_CELLS = 1 << 28
};

/* In the order of the file. The first three follow LiteralKind, and the three after the paths follow SymbolKind. */
typedef enum SectionId {
    SECTION_STRINGS,
    SECTION_ARRAYS,
    SECTION_SHAPES,
    SECTION_UNITS,
    SECTION_DIRECTORY,
    SECTION_PATHS,
    SECTION_FUNCTIONS,
    SECTION_CLASSES,
    SECTION_CONSTANTS,
    SECTION_FILES,
    SECTION_SETTINGS,
    SECTION_DEBUG_ID,
    SECTION_STARTUP,
    SECTION_CHECKSUMS,
    SECTION_COUNT,
    /* A reader skips the sections from this id on that it does not know. They may lie anywhere before the checksums. */
    FIRST_OPTIONAL_SECTION = 256
} SectionId;

/* Each section starts at the first aligned offset after the one before, and the last ends the file. */
typedef struct SectionHeader {
    uint32_t id, offset, size;
} SectionHeader;

typedef struct RepoHeader {
    char magic[8];
    uint32_t version;
    uint32_t entry_unit; /* or NO_INDEX */
    uint32_t section_count;
    SectionHeader sections[];
} RepoHeader;

/* A row of the directory. The unit itself is two tables of 32-bit offsets, and then its pieces. The first table has the
 * place of each literal. The second has the start of each piece and the end of the last, counted from that table's end.
 * Pieces name literals by their place in the first table, so a unit's bytes do not depend on the repo around it. */
typedef struct UnitRow {
    uint32_t offset;
    uint32_t literal_count, function_count, class_count, constant_count;
} UnitRow;

static inline uint64_t piece_table_offset(const UnitRow *row)
{
    return row->offset + (uint64_t)row->literal_count * sizeof(uint32_t);
}

/* The pieces: the unit's head, each function's declaration, each class, each constant, and each function's body. */
static inline uint64_t piece_of_function(uint32_t function)
{
    return 1 + (uint64_t)function;
}

static inline uint64_t piece_of_class(const UnitRow *row, uint32_t class)
{
    return piece_of_function(row->function_count) + class;
}

static inline uint64_t piece_of_constant(const UnitRow *row, uint32_t constant)
{
    return piece_of_class(row, row->class_count) + constant;
}

static inline uint64_t piece_of_body(const UnitRow *row, uint32_t function)
{
    return piece_of_constant(row, row->constant_count) + function;
}

static inline uint64_t piece_count(const UnitRow *row)
{
    return piece_of_body(row, row->function_count);
}

/* An index is a hash table with linear probing. It has no slots or a power of two of them, at most half in use. */
typedef struct IndexSlot {
    uint32_t hash; /* zero in a free slot */
    uint32_t name; /* the offset of a string */
    uint32_t unit, index;
} IndexSlot;

static inline bool index_folds_case(SectionId section)
{
    return section == SECTION_FUNCTIONS || section == SECTION_CLASSES;
}

typedef enum FileKind {
    FILE_DIRECTORY,
    FILE_CODE, /* a source file whose text is not kept */
    FILE_DATA,
    FILE_LINK /* its contents are an absolute path */
} FileKind;

/* The files section is empty, or a tree: rows, of which the first is the root, and then names and contents. Offsets
 * count from the start of the section. A directory's children are `size` rows from row `start` on, in the order of
 * their names' bytes. */
typedef struct FileRow {
    uint32_t kind, parent;
    uint32_t name, name_length;
    uint32_t start, size;
} FileRow;

/* The last section has one of these for each page of the `covered` bytes before it. */
static inline uint32_t page_checksum(const void *repo, size_t covered, size_t page)
{
    size_t start = page * CHECKSUM_PAGE_SIZE;
    return (uint32_t)hash_content((const char *)repo + start, MIN(covered - start, (size_t)CHECKSUM_PAGE_SIZE));
}

static inline size_t page_count(size_t covered)
{
    return align_up(covered, CHECKSUM_PAGE_SIZE) / CHECKSUM_PAGE_SIZE;
}

static inline void fill_checksums(char *repo, size_t covered)
{
    for (size_t page = 0; page < page_count(covered); page++)
        ((uint32_t *)(repo + covered))[page] = page_checksum(repo, covered, page);
}

enum {
    /* An operand's first number is its OperandKind, with its local or its literal's Kind above these bits. */
    OPERAND_KIND_BITS = 3,
    /* A type's first number says which literals follow, with the type's own bits above these. */
    TYPE_HAS_CLASS = 1,
    TYPE_HAS_SHAPE = 2,
    TYPE_FLAG_BITS = 2
};
