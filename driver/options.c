#include "driver/options.h"

#include <stdlib.h>

#include "model/ini.h"

void build_options_define(BuildOptions *options, Slice assignment)
{
    Buffer value = {0};
    Slice name = ini_read_option(assignment, &value);
    const char *text = buffer_text(&value);

    if (slice_equal(name, SLICE("short_open_tag")))
        options->short_open_tag = ini_to_bool(slice_of(text));
    else if (slice_equal(name, SLICE("zend.assertions")))
        options->strips_assertions = strtol(text, NULL, 10) < 0;
    buffer_free(&value);
}
