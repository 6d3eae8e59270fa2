/* frontend/php/source.h: how PHP source is to be read, and the warnings that reading it may raise. */
#pragma once

#include "base/diagnostic.h"

typedef struct SourceOptions {
    bool short_open_tag;    /* "<?" opens code, as it does by default in PHP */
    bool skip_shebang;      /* a first line that starts with "#!" is dropped */
    bool starts_in_code;    /* no opening tag is needed, as in eval */
    bool declares_builtins; /* a function may be named clone, exit or die */
} SourceOptions;

typedef struct SourceWarning {
    struct SourceWarning *next;
    enum {
        SOURCE_COMPILE_WARNING,
        SOURCE_DEPRECATED
    } level; /* E_COMPILE_WARNING or E_DEPRECATED */
    const char *message;
    SourceRange range;
} SourceWarning;
