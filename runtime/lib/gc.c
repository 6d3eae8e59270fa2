/* runtime/lib/gc.c: the builtins that steer the cycle collector. */
#include "runtime/vm/collector.h"
#include "runtime/vm/native.h"
#include "runtime/vm/settings.h"

NATIVE(gc_collect_cycles)
{
    return value_int(collector_run(vm, true));
}

NATIVE(gc_enable)
{
    setting_change(vm, SLICE("zend.enable_gc"), string_of_byte('1'));
    return VALUE_NULL;
}

NATIVE(gc_disable)
{
    setting_change(vm, SLICE("zend.enable_gc"), string_of_byte('0'));
    return VALUE_NULL;
}

NATIVE(gc_enabled)
{
    return value_bool(setting_bool(vm, "zend.enable_gc"));
}

/* The heap gives large blocks back as they are freed, and keeps runs of small ones for good. */
NATIVE(gc_mem_caches)
{
    return value_int(0);
}

/* There is no buffer of possible roots, so that is never full or protected, and holds none. */
NATIVE(gc_status)
{
    const CollectorStatus *status = collector_status(vm);
    const struct {
        const char *name;
        Value value;
    } fields[] = {
        {"running", value_bool(status->is_running)},
        {"protected", VALUE_FALSE},
        {"full", VALUE_FALSE},
        {"runs", value_int(status->runs)},
        {"collected", value_int(status->collected)},
        {"threshold", value_int((int64_t)status->threshold)},
        {"buffer_size", value_int(0)},
        {"roots", value_int(0)},
        {"application_time", value_double(collector_clock() - status->started_at)},
        {"collector_time", value_double(status->total_time)},
        {"destructor_time", value_double(status->destructor_time)},
        {"free_time", value_double(status->free_time)},
    };
    Array *result = array_new_map(vm->cx, COUNT_OF(fields));

    for (size_t i = 0; i < COUNT_OF(fields); i++)
        array_set_field_take(vm->cx, result, fields[i].name, fields[i].value);
    return value_array(result);
}
