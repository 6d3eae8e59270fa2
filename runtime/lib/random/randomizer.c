/* runtime/lib/random/randomizer.c: Random\Randomizer. Floats come from Goualard's gamma-section algorithm. */
#include <float.h>
#include <math.h>

#include "runtime/lib/random/engine.h"
#include "runtime/vm/native.h"

/* The class is final, and no instance is made without its constructor or __unserialize, which may have failed. */
static Bits generate_nothing(Vm *vm, UNUSED void *state)
{
    throw_error(vm->cx, "Error",
                "Typed property Random\\Randomizer::$engine must not be accessed before initialization");
    return (Bits){0, sizeof(uint64_t)};
}

static Engine own_engine(const Value *args)
{
    Value engine = value_deref(native_this(args)->slots[0]);
    return engine.tag == TAG_OBJECT ? engine_of_object(engine.object) : (Engine){generate_nothing, NULL};
}

NATIVE_METHOD(Random_Randomizer, nextInt)
{
    Engine engine = own_engine(args);
    return value_int((int64_t)(engine.generate(vm, engine.state).value >> 1));
}

NATIVE_METHOD(Random_Randomizer, nextFloat)
{
    return value_double((double)(draw_word(vm, own_engine(args), sizeof(uint64_t)) >> 11) * 0x1p-53);
}

/* How many steps of `gap` it takes to cover the interval, minding the error of the subtraction. */
static uint64_t count_steps(double low, double high, double gap)
{
    double steps = high / gap - low / gap;
    double error = fabs(low) <= fabs(high) ? -low / gap - (steps - high / gap) : high / gap - (steps + low / gap);

    return (uint64_t)ceil(steps) + (steps == ceil(steps) && error > 0);
}

/* The candidates are evenly spaced from the end with the greater magnitude. NAN if there is none. */
static double draw_float(Vm *vm, Engine engine, double low, double high, bool has_low, bool has_high)
{
    bool descends = fabs(low) <= fabs(high);
    double from = descends ? high : low, to = descends ? low : high;
    double stride = nextafter(from, descends ? -DBL_MAX : DBL_MAX) - from;
    uint64_t steps = count_steps(low, high, fabs(stride)), left_out = (uint64_t)!has_low + !has_high;

    if (steps < left_out)
        return NAN;

    uint64_t step = draw_up_to(vm, engine, steps - left_out, sizeof step) + !(descends ? has_high : has_low);
    uint64_t fours = step / 4;
    /* In quarters, so that nothing overflows or loses a bit. */
    return step == steps ? to : 4 * (from / 4 + (double)fours * stride) + (double)(step % 4) * stride;
}

NATIVE_METHOD(Random_Randomizer, getFloat)
{
    const char *boundary = native_argc(args) < 3 ? "ClosedOpen" : args[2].object->slots[0].string->data;
    bool has_low = boundary[0] == 'C', has_high = strstr(boundary + 1, "Closed");
    double low = args[0].number, high = args[1].number;

    if (!isfinite(low) || !isfinite(high))
        return throw_argument_error(vm, "ValueError", isfinite(low), "must be finite");
    if (has_low && has_high ? high < low : high <= low) {
        return throw_argument_error(vm, "ValueError", 1, "must be greater than %sargument #1 ($min)",
                                    has_low && has_high ? "or equal to " : "");
    }

    double drawn = draw_float(vm, own_engine(args), low, high, has_low, has_high);
    if (isnan(drawn)) {
        return throw_error(
            vm->cx, "ValueError",
            "The given interval is empty, there are no floats between argument #1 ($min) and argument #2 ($max)");
    }
    return value_double(drawn);
}

NATIVE_METHOD(Random_Randomizer, getInt)
{
    Engine engine = own_engine(args);
    Twister *twister = engine_twister(engine);

    if (args[1].integer < args[0].integer)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than or equal to argument #1 ($min)");
    return value_int(twister && twister->is_legacy ? twister_scale(twister, args[0].integer, args[1].integer)
                                                   : draw_between(vm, engine, args[0].integer, args[1].integer));
}

/* Each byte from the engine is cut to the bits of `greatest`, and dropped if it is still greater. */
static String *draw_bytes(Vm *vm, Engine engine, size_t length, uint8_t greatest)
{
    String *bytes = string_alloc(vm->cx, length);
    unsigned mask = greatest ? UINT32_MAX >> __builtin_clz(greatest) : 0;
    int rejections = 0;

    memset(bytes->data, 0, length);
    for (size_t done = 0; done < length && !vm_threw(vm);) {
        for (Bits bits = engine.generate(vm, engine.state); bits.size && done < length; bits.size--, bits.value >>= 8) {
            if ((bits.value & mask) > greatest) {
                draw_may_retry(vm, &rejections);
            } else {
                bytes->data[done++] = (char)(bits.value & mask);
                rejections = 0;
            }
        }
    }
    return bytes;
}

NATIVE_METHOD(Random_Randomizer, getBytes)
{
    if (args[0].integer < 1)
        return throw_argument_error(vm, "ValueError", 0, "must be greater than 0");
    return value_string(draw_bytes(vm, own_engine(args), (size_t)args[0].integer, UINT8_MAX));
}

NATIVE_METHOD(Random_Randomizer, getBytesFromString)
{
    const String *source = args[0].string;
    size_t length = (size_t)args[1].integer;
    Engine engine = own_engine(args);

    if (!source->length)
        return throw_argument_error(vm, "ValueError", 0, "must not be empty");
    if (args[1].integer < 1)
        return throw_argument_error(vm, "ValueError", 1, "must be greater than 0");

    bool is_short = source->length - 1 <= UINT8_MAX;
    String *bytes =
        is_short ? draw_bytes(vm, engine, length, (uint8_t)(source->length - 1)) : string_alloc(vm->cx, length);
    for (size_t i = 0; i < length && !vm_threw(vm); i++)
        bytes->data[i] =
            source->data[is_short ? (uint8_t)bytes->data[i] : draw_between(vm, engine, 0, source->length - 1)];
    return value_string(bytes);
}

NATIVE_METHOD(Random_Randomizer, shuffleArray)
{
    shuffle_array(vm, own_engine(args), args);
    return value_dup(args[0]);
}

NATIVE_METHOD(Random_Randomizer, shuffleBytes)
{
    return value_string(shuffle_bytes(vm, own_engine(args), args[0].string));
}

NATIVE_METHOD(Random_Randomizer, pickArrayKeys)
{
    Value picked = pick_keys(vm, own_engine(args), args);

    if (value_kind(picked) == KIND_ARRAY)
        return picked;
    Array *keys = array_new(vm->cx, 1);
    array_append_take(vm->cx, keys, picked);
    return value_array(keys);
}
