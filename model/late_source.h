/* model/late_source.h: what the runtime hands to the compiler, for code that is not in the repo. */
#pragma once

#include "base/slice.h"

typedef struct LateSource {
    Slice path, text;
    bool is_eval, short_open_tag;
    bool lacks_checksums; /* as RepoContents has it */
    bool comes_again;     /* it has run before, so even its top level is worth optimizing */
} LateSource;
