/* test/fuzz/libfuzzer.c: what libFuzzer calls. The variable KILN_FUZZ_TARGET names the target. */
#include <stdlib.h>

#include "test/fuzz/targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("KILN_FUZZ_TARGET");

    fuzz_target_named(name ? name : "")((Slice){(const char *)data, size});
    return 0;
}
