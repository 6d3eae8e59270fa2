/* runtime/lib/random/functions.c: the random functions, which share one Twister or ask the operating system. */
#include "runtime/lib/random/engine.h"
#include "runtime/vm/native.h"

typedef struct SharedTwister {
    Twister twister;
    bool is_seeded;
} SharedTwister;

static const Module twister_module = {.size = sizeof(SharedTwister), .is_at_rest = module_always_rests};

Twister *seeded_shared_twister(Vm *vm)
{
    SharedTwister *shared = vm_module(vm, &twister_module);
    return shared->is_seeded ? &shared->twister : NULL;
}

void shared_twister_set(Vm *vm, const Twister *twister)
{
    *(SharedTwister *)vm_module(vm, &twister_module) = (SharedTwister){*twister, true};
}

static Twister *shared_twister(Vm *vm)
{
    SharedTwister *shared = vm_module(vm, &twister_module);

    if (UNLIKELY(!shared->is_seeded)) {
        twister_seed_from(vm, &shared->twister, VALUE_NULL, false);
        shared->is_seeded = true;
    }
    return &shared->twister;
}

NATIVE(mt_srand)
{
    SharedTwister *shared = vm_module(vm, &twister_module);

    twister_seed_from(vm, &shared->twister, args[0], args[1].integer == 1);
    shared->is_seeded = true;
    return VALUE_NULL;
}

NATIVE(mt_getrandmax)
{
    return value_int(INT32_MAX);
}

static Value draw_from_shared(Vm *vm, const Value *args, bool takes_any_order)
{
    Twister *twister = shared_twister(vm);
    int64_t first = args[0].integer, second = args[1].integer;

    if (!native_argc(args))
        return value_int(twister_next(twister) >> 1);
    if (native_argc(args) == 1) {
        return throw_error(vm->cx, "ArgumentCountError", "%s() expects exactly 2 arguments, 1 given",
                           vm->frame->function->name->data);
    }
    if (second < first && !takes_any_order)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to argument #1 ($min)");
    if (twister->is_legacy)
        return value_int(twister_scale(twister, MIN(first, second), MAX(first, second)));
    return value_int(draw_between(vm, engine_of_twister(twister), MIN(first, second), MAX(first, second)));
}

NATIVE(mt_rand)
{
    return draw_from_shared(vm, args, false);
}

NATIVE(rand)
{
    return draw_from_shared(vm, args, true);
}

NATIVE(shuffle)
{
    shuffle_array(vm, engine_of_twister(shared_twister(vm)), place_deref(args));
    return VALUE_TRUE;
}

NATIVE(str_shuffle)
{
    return value_string(shuffle_bytes(vm, engine_of_twister(shared_twister(vm)), args[0].string));
}

NATIVE(array_rand)
{
    return pick_keys(vm, engine_of_twister(shared_twister(vm)), args);
}

/* No program can seed it, so any uniform source will do. It is never 0 or 1. */
NATIVE(lcg_value)
{
    return value_double(((double)draw_word(vm, engine_of_system(), sizeof(uint32_t)) + 0.5) * 0x1p-32);
}

NATIVE(random_int)
{
    if (args[0].integer > args[1].integer)
        return throw_argument_error(vm, "ValueError", 0, "must be less than or equal to argument #2 ($max)");
    return value_int(draw_between(vm, engine_of_system(), args[0].integer, args[1].integer));
}

NATIVE(random_bytes)
{
    if (args[0].integer < 1)
        return throw_argument_error(vm, "ValueError", 0, "must be greater than 0");

    String *bytes = string_alloc(vm->cx, (size_t)args[0].integer);
    random_fill(vm, bytes->data, bytes->length);
    return value_string(bytes);
}
