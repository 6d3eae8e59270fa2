#include "analysis/options.h"

const char *pass_name(Pass pass)
{
    static const char *const names[] = {
#define PASS(id, name, ...) name,
#include "analysis/passes.def"
#undef PASS
    };
    return names[pass];
}

const char *pass_count_meaning(Pass pass)
{
    static const char *const meanings[] = {
#define PASS(id, name, meaning) meaning,
#include "analysis/passes.def"
#undef PASS
    };
    return meanings[pass];
}

Pass pass_named(const char *name)
{
    Pass pass = 0;

    while (pass < PASS_COUNT && strcmp(pass_name(pass), name) != 0)
        pass++;
    return pass;
}
