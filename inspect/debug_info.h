/* inspect/debug_info.h: the source positions of a repo's addresses, which a debug file holds (bytecode/notes.h). */
#pragma once

#include "bytecode/repo.h"

/* Each holds from its address up to the next one's. */
typedef struct DebugRow {
    uint64_t address;
    const char *path;
    uint32_t line, column;
} DebugRow;

typedef struct DebugFunction {
    uint64_t start, end;
    const char *name, *path;
    uint32_t line;
} DebugFunction;

/* A zeroed one is empty. Free its arena. Both lists are in the order of their addresses. */
typedef struct DebugInfo {
    Arena arena;
    const char *id;
    VEC(DebugFunction) functions;
    VEC(DebugRow) rows; /* one is at the start of each function */
} DebugInfo;

/* From two repos of the same contents, of which only the first has its source ranges. */
bool debug_info_collect(Repo *whole, Repo *split, DebugInfo *info, Diagnostic *error);

/* Appends "FUNCTION at PATH:LINE:COLUMN". False if no function has the address. */
bool debug_info_describe(const DebugInfo *info, uint64_t address, Buffer *out);

/* Appends the text, with a line in the place of each address. */
void debug_info_symbolize(const DebugInfo *info, Slice text, Buffer *out);

/* Reads a whole word as a decimal number, or a hexadecimal one after "0x". */
bool debug_read_address(Slice word, uint64_t *address);
