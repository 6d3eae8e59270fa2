/* test/fuzz/replay.c: `fuzz-replay TARGET FILE...` gives files to a target, in a build that has no libFuzzer. */
#include <errno.h>

#include "base/file.h"
#include "test/fuzz/targets.h"

int main(int argc, char **argv)
{
    FuzzTarget *target = fuzz_target_named(argc > 1 ? argv[1] : "");

    for (int i = 2; i < argc; i++) {
        Buffer input = {0};
        if (!file_read(argv[i], &input))
            fuzz_fail(argv[i], strerror(errno));
        target(buffer_slice(&input));
        buffer_free(&input);
    }
    return 0;
}
