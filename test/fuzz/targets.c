#include "test/fuzz/targets.h"

#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    FuzzTarget *run;
} targets[] = {
    {"php", fuzz_php},         {"kasm", fuzz_kasm},         {"repo", fuzz_repo},
    {"profile", fuzz_profile}, {"specimen", fuzz_specimen}, {"unserialize", fuzz_unserialize},
    {"json", fuzz_json},       {"date", fuzz_date},
};

FuzzTarget *fuzz_target_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        if (strcmp(name, targets[i].name) == 0)
            return targets[i].run;
    }
    fprintf(stderr, "there is no target '%s'\n", name);
    exit(2);
}

_Noreturn void fuzz_fail(const char *stage, const char *message)
{
    fprintf(stderr, "%s: %s\n", stage, message);
    abort();
}
