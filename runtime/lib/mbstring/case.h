/* runtime/lib/mbstring/case.h: Unicode case mapping of decoded text. */
#pragma once

#include "runtime/lib/mbstring/encoding.h"

/* PHP's MB_CASE_* constants. */
typedef enum CaseMode {
    CASE_UPPER,
    CASE_LOWER,
    CASE_TITLE,
    CASE_FOLD,
    CASE_SIMPLE /* added to one of the others: each character maps to exactly one */
} CaseMode;

String *decoded_change_case(Vm *vm, const Encoding *encoding, const String *decoded, unsigned mode);
