/* runtime/lib/strings/uniqid.c: uniqid, which is the time in microseconds and never the same twice in a row. */
#include <sys/random.h>
#include <sys/time.h>

#include "runtime/lib/strings/bytes.h"

static const Module last_time_module = {.size = sizeof(struct timeval)};

NATIVE(uniqid)
{
    struct timeval *last = vm_module(vm, &last_time_module), now;
    uint32_t entropy = 0;

    if (args[1].tag == KIND_TRUE && getentropy(&entropy, sizeof entropy) != 0)
        return throw_error(vm->cx, "Error", "uniqid(): Could not gather sufficient random data");
    do
        gettimeofday(&now, NULL);
    while (now.tv_sec == last->tv_sec && now.tv_usec == last->tv_usec);
    *last = now;

    StringBuilder out = {.cx = vm->cx};
    builder_format(&out, "%s%08x%05x", args[0].string->data, (unsigned)now.tv_sec, (unsigned)now.tv_usec);
    if (args[1].tag == KIND_TRUE)
        builder_format(&out, "%u.%08u", entropy / 100000000 % 10, entropy % 100000000);
    return value_string(builder_finish(&out));
}
