/* runtime/lib/random/engines.c: the classes in Random\Engine.
 *
 * PCG is O'Neill's, with Brown's way of jumping ahead; xoshiro256** is Blackman and Vigna's.
 */
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>

#include "runtime/lib/random/engine.h"
#include "runtime/vm/native.h"
#include "runtime/vm/object.h"

__extension__ typedef unsigned __int128 Wide;

#define WIDE(high, low) ((Wide)(high) << 64 | (low))
#define PCG_MULTIPLIER WIDE(2549297995355413924U, 4865540595714422341U)
#define PCG_INCREMENT WIDE(6364136223846793005U, 1442695040888963407U)

enum {
    PCG_WORDS = 2, /* high, then low */
    XOSHIRO_WORDS = 4
};

/* The state of either. */
typedef struct Words {
    uint64_t at[XOSHIRO_WORDS];
} Words;

static void clone_twister(UNUSED Vm *vm, Object *copy, Object *original)
{
    *OBJECT_DATA(Twister, copy) = *OBJECT_DATA(Twister, original);
}

static void clone_words(UNUSED Vm *vm, Object *copy, Object *original)
{
    *OBJECT_DATA(Words, copy) = *OBJECT_DATA(Words, original);
}

NATIVE_CLASS(Random_Engine_Mt19937) = {.size = sizeof(Twister), .clone = clone_twister};
NATIVE_CLASS(Random_Engine_PcgOneseq128XslRr64) = {.size = sizeof(Words), .clone = clone_words};
NATIVE_CLASS(Random_Engine_Xoshiro256StarStar) = {.size = sizeof(Words), .clone = clone_words};

static uint64_t rotate_left(uint64_t word, unsigned count)
{
    return word << (count & 63) | word >> (-count & 63);
}

static void pcg_store(Words *words, Wide state)
{
    words->at[0] = (uint64_t)(state >> 64);
    words->at[1] = (uint64_t)state;
}

static Bits generate_pcg(UNUSED Vm *vm, void *state)
{
    Words *words = state;

    pcg_store(words, WIDE(words->at[0], words->at[1]) * PCG_MULTIPLIER + PCG_INCREMENT);
    return (Bits){rotate_left(words->at[0] ^ words->at[1], -(unsigned)(words->at[0] >> 58)), sizeof(uint64_t)};
}

static Bits generate_xoshiro(UNUSED Vm *vm, void *state)
{
    uint64_t *at = ((Words *)state)->at, result = rotate_left(at[1] * 5, 7) * 9, shifted = at[1] << 17;

    at[2] ^= at[0];
    at[3] ^= at[1];
    at[1] ^= at[2];
    at[0] ^= at[3];
    at[2] ^= shifted;
    at[3] = rotate_left(at[3], 45);
    return (Bits){result, sizeof result};
}

static Bits generate_by_method(Vm *vm, void *object)
{
    Value result = vm_call_method(vm, object, "generate", NULL, 0);
    Bits bits = {0, value_kind(result) == KIND_STRING ? MIN(result.string->length, sizeof bits.value) : 0};

    if (bits.size)
        memcpy(&bits.value, result.string->data, bits.size);
    else if (!vm_threw(vm))
        throw_error(vm->cx, "Random\\BrokenRandomEngineError", "A random engine must return a non-empty string");
    value_release(vm->cx, result);
    return (Bits){le64toh(bits.value), bits.size};
}

Engine engine_of_object(Object *object)
{
    const NativeClass *native = object->class->native;

    if (native == &native_class_Random_Engine_Mt19937)
        return engine_of_twister(OBJECT_DATA(Twister, object));
    if (native == &native_class_Random_Engine_PcgOneseq128XslRr64)
        return (Engine){generate_pcg, OBJECT_DATA(Words, object)};
    if (native == &native_class_Random_Engine_Xoshiro256StarStar)
        return (Engine){generate_xoshiro, OBJECT_DATA(Words, object)};
    return object->class->traits & IS_BUILTIN ? engine_of_system() : (Engine){generate_by_method, object};
}

NATIVE_METHOD(Random_Engine_Mt19937, generate)
{
    Engine engine = engine_of_object(native_this(args));
    Bits bits = engine.generate(vm, engine.state);
    uint64_t bytes = htole64(bits.value);

    return value_text(vm->cx, (Slice){(const char *)&bytes, bits.size});
}

NATIVE_METHOD(Random_Engine_Mt19937, __construct)
{
    if (args[1].integer != 0 && args[1].integer != 1)
        return throw_argument_error(vm, "ValueError", 1, "must be either MT_RAND_MT19937 or MT_RAND_PHP");
    twister_seed_from(vm, OBJECT_DATA(Twister, native_this(args)), args[0], args[1].integer);
    return VALUE_NULL;
}

/* For a seed that is null or a string. False after throwing. */
static bool read_seed(Vm *vm, Value seed, Words *words, size_t count)
{
    size_t size = count * sizeof(uint64_t);

    if (seed.tag == KIND_NULL)
        return random_fill(vm, words->at, size);
    if (seed.string->length != size) {
        throw_argument_error(vm, "ValueError", 0, "must be a %zu byte (%zu bit) string", size, size * 8);
        return false;
    }
    memcpy(words->at, seed.string->data, size);
    for (size_t i = 0; i < count; i++)
        words->at[i] = le64toh(words->at[i]);
    return true;
}

NATIVE_METHOD(Random_Engine_PcgOneseq128XslRr64, __construct)
{
    Words seed = {{0, (uint64_t)args[0].integer}};

    if (args[0].tag == KIND_INT || read_seed(vm, args[0], &seed, PCG_WORDS)) {
        pcg_store(OBJECT_DATA(Words, native_this(args)),
                  (PCG_INCREMENT + WIDE(seed.at[0], seed.at[1])) * PCG_MULTIPLIER + PCG_INCREMENT);
    }
    return VALUE_NULL;
}

NATIVE_METHOD(Random_Engine_PcgOneseq128XslRr64, jump)
{
    Words *words = OBJECT_DATA(Words, native_this(args));
    Wide state = WIDE(words->at[0], words->at[1]), multiplier = PCG_MULTIPLIER, increment = PCG_INCREMENT;

    if (args[0].integer < 0)
        return throw_argument_error(vm, "ValueError", 0, "must be greater than or equal to 0");
    for (int64_t steps = args[0].integer; steps; steps /= 2) {
        if (steps % 2)
            state = state * multiplier + increment;
        increment *= multiplier + 1;
        multiplier *= multiplier;
    }
    pcg_store(words, state);
    return VALUE_NULL;
}

static uint64_t split_mix(uint64_t *state)
{
    uint64_t word = *state += 0x9e3779b97f4a7c15U;

    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
    word = (word ^ word >> 27) * 0x94d049bb133111ebU;
    return word ^ word >> 31;
}

NATIVE_METHOD(Random_Engine_Xoshiro256StarStar, __construct)
{
    uint64_t mixer = (uint64_t)args[0].integer;
    Words seed;

    for (size_t i = 0; i < XOSHIRO_WORDS; i++)
        seed.at[i] = split_mix(&mixer);
    if (args[0].tag != KIND_INT && !read_seed(vm, args[0], &seed, XOSHIRO_WORDS))
        return VALUE_NULL;
    if (!(seed.at[0] | seed.at[1] | seed.at[2] | seed.at[3]))
        return throw_argument_error(vm, "ValueError", 0, "must not consist entirely of NUL bytes");
    *OBJECT_DATA(Words, native_this(args)) = seed;
    return VALUE_NULL;
}

static Value jump_xoshiro(Vm *vm, Object *object, Words polynomial)
{
    Words *words = OBJECT_DATA(Words, object), sum = {{0}};

    for (size_t bit = 0; bit < sizeof polynomial * 8; bit++) {
        for (size_t i = 0; i < XOSHIRO_WORDS && (polynomial.at[bit / 64] >> bit % 64 & 1); i++)
            sum.at[i] ^= words->at[i];
        generate_xoshiro(vm, words);
    }
    *words = sum;
    return VALUE_NULL;
}

NATIVE_METHOD(Random_Engine_Xoshiro256StarStar, jump)
{
    return jump_xoshiro(vm, native_this(args),
                        (Words){{0x180ec6d33cfd0abaU, 0xd5a61266f0c9392cU, 0xa9582618e03fc9aaU, 0x39abdc4529b1661cU}});
}

NATIVE_METHOD(Random_Engine_Xoshiro256StarStar, jumpLong)
{
    return jump_xoshiro(vm, native_this(args),
                        (Words){{0x76e15d3efefdcbbfU, 0xc5004e441c522fb3U, 0x77710069854ee241U, 0x39109bb02acbe635U}});
}

/* An engine's state is saved as words in hexadecimal, lowest byte first. A Twister adds its position and its mode. */

static size_t saved_word_count(Engine engine)
{
    return engine_twister(engine) ? TWISTER_WORDS : engine.generate == generate_pcg ? PCG_WORDS : XOSHIRO_WORDS;
}

static Value save_state(Vm *vm, Engine engine)
{
    const Twister *twister = engine_twister(engine);
    Array *saved = array_new(vm->cx, saved_word_count(engine));

    for (size_t i = 0; i < saved_word_count(engine); i++) {
        String *text = twister
                           ? string_format(vm->cx, "%08" PRIx32, __builtin_bswap32(twister->words[i]))
                           : string_format(vm->cx, "%016" PRIx64, __builtin_bswap64(((Words *)engine.state)->at[i]));
        array_append_take(vm->cx, saved, value_string(text));
    }
    if (twister) {
        array_append_take(vm->cx, saved, value_int(twister->next));
        array_append_take(vm->cx, saved, value_int(twister->is_legacy));
    }
    return value_array(saved);
}

static bool restore_word(const Value *saved, size_t digits, uint64_t *word)
{
    if (!saved || value_kind(*saved) != KIND_STRING || saved->string->length != digits ||
        strspn(saved->string->data, "0123456789abcdefABCDEF") != digits)
        return false;
    *word = __builtin_bswap64(strtoull(saved->string->data, NULL, 16)) >> (64 - digits * 4);
    return true;
}

static bool is_int_up_to(const Value *saved, int64_t greatest)
{
    return saved && saved->tag == KIND_INT && saved->integer >= 0 && saved->integer <= greatest;
}

static bool restore_state(Engine engine, const Array *saved)
{
    Twister *twister = engine_twister(engine);
    int64_t count = (int64_t)saved_word_count(engine);
    uint64_t word, any_bits = 0;

    if (saved->count != count + (twister ? 2 : 0))
        return false;
    for (int64_t i = 0; i < count; i++, any_bits |= word) {
        if (!restore_word(array_find_index(saved, i), twister ? 8 : 16, &word))
            return false;
        if (twister)
            twister->words[i] = (uint32_t)word;
        else
            ((Words *)engine.state)->at[i] = word;
    }
    if (!twister)
        return any_bits || engine.generate == generate_pcg;

    const Value *next = array_find_index(saved, count), *mode = array_find_index(saved, count + 1);
    if (!is_int_up_to(next, TWISTER_WORDS) || !is_int_up_to(mode, 1))
        return false;
    twister->next = (uint32_t)next->integer;
    twister->is_legacy = mode->integer;
    return true;
}

NATIVE_METHOD(Random_Engine_Mt19937, __serialize)
{
    Array *data = array_new(vm->cx, 2);

    array_append_take(vm->cx, data, value_array(array_empty()));
    array_append_take(vm->cx, data, save_state(vm, engine_of_object(native_this(args))));
    return value_array(data);
}

NATIVE_METHOD(Random_Engine_Mt19937, __unserialize)
{
    const Value *properties = array_find_index(args[0].array, 0), *state = array_find_index(args[0].array, 1);
    Object *object = native_this(args);

    if (args[0].array->count == 2 && properties && value_kind(*properties) == KIND_ARRAY && !properties->array->count &&
        state && value_kind(*state) == KIND_ARRAY && restore_state(engine_of_object(object), state->array))
        return VALUE_NULL;
    return throw_error(vm->cx, "Exception", "Invalid serialization data for %s object", object->class->name->data);
}

NATIVE_METHOD(Random_Engine_Mt19937, __debugInfo)
{
    Array *info = array_new_map(vm->cx, 1);

    array_set_field_take(vm->cx, info, "__states", save_state(vm, engine_of_object(native_this(args))));
    return value_array(info);
}
