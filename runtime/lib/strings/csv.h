/* runtime/lib/strings/csv.h: reads and writes one record of comma-separated values, as PHP does. */
#pragma once

#include "runtime/vm/vm.h"

enum {
    CSV_NO_ESCAPE = -1
};

typedef struct CsvDialect {
    char separator, enclosure;
    int escape; /* an unsigned byte, or CSV_NO_ESCAPE */
} CsvDialect;

/* Reads the running builtin's three string arguments from `args[first]` on, with PHP's errors and its deprecation of
 * the default escape. False if that threw. */
bool csv_dialect_from_arguments(Vm *vm, const Value *args, uint32_t first, CsvDialect *dialect);

/* The next line with its ending, for a field that goes on; or NULL if there is none. */
typedef String *CsvLineSource(Vm *vm, void *context);

/* `line` includes its ending. `source` may be NULL. A blank line gives [null]. */
Array *csv_read(Vm *vm, Slice line, CsvDialect dialect, CsvLineSource *source, void *context);

/* Converting the fields may throw. */
String *csv_write(Vm *vm, const Array *fields, CsvDialect dialect, Slice ending);
