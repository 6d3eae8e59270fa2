/* api/shared/errors.h: handing diagnostics to the API's users. */
#pragma once

#include "base/diagnostic.h"
#include "kiln/value.h"

/* Copies the diagnostic to `error`, which may be NULL, under the source's path if there is one. Returns false. */
bool error_export(KilnError *error, const Diagnostic *diagnostic, const char *path) COLD;

/* The same, and then frees the diagnostic. */
bool error_export_take(KilnError *error, Diagnostic *diagnostic, const char *path) COLD;

/* For a fault that belongs to no source. Returns false. */
bool error_format(KilnError *error, const char *format, ...) PRINTF_LIKE(2, 3) COLD;
