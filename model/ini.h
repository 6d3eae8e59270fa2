/* model/ini.h: the syntax of php.ini values. The compiler reads some settings too. */
#pragma once

#include "base/diagnostic.h"

/* Reads the `name=value` of a -d option as PHP does: quotes, words such as "off", builtin constants and bitwise
 * operators all have their meaning. Appends the value to `value` and returns the name. */
Slice ini_read_option(Slice assignment, Buffer *value);

/* "1", "on", "yes", "true" and any other nonzero number are true. `text` is followed by a NUL byte. */
bool ini_to_bool(Slice text);

/* Reads a size such as "128M". A malformed one still has a value, and `problem` gets PHP's warning. `text` is followed
 * by a NUL byte. */
int64_t ini_to_quantity(Slice text, Diagnostic *problem);
