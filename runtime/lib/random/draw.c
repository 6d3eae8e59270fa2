/* runtime/lib/random/draw.c: uniform integers, shuffles and samples from any engine. */
#include <errno.h>
#include <sys/random.h>

#include "runtime/lib/arrays/elements.h"
#include "runtime/lib/random/engine.h"
#include "runtime/vm/evaluation.h"
#include "value/array_splice.h"

bool random_fill(Vm *vm, void *bytes, size_t size)
{
    evaluation_refuse(vm, OBSTACLE_WORLD, "draws a random number without a seed");
    for (size_t done = 0; done < size;) {
        ssize_t got = getrandom((char *)bytes + done, size - done, 0);
        if (got < 0 && errno != EINTR) {
            throw_error(vm->cx, "Random\\RandomException", "Could not gather sufficient random data");
            return false;
        }
        done += (size_t)MAX(got, 0);
    }
    return true;
}

static Bits generate_from_system(Vm *vm, UNUSED void *state)
{
    Bits bits = {0, sizeof bits.value};

    random_fill(vm, &bits.value, bits.size);
    return bits;
}

Engine engine_of_system(void)
{
    return (Engine){generate_from_system, NULL};
}

uint64_t draw_word(Vm *vm, Engine engine, size_t size)
{
    Bits word = engine.generate(vm, engine.state);

    while (word.size < size && !vm_threw(vm)) {
        Bits more = engine.generate(vm, engine.state);
        word = (Bits){word.value | more.value << word.size * 8, word.size + more.size};
    }
    return size == sizeof(uint32_t) ? (uint32_t)word.value : word.value;
}

bool draw_may_retry(Vm *vm, int *rejections)
{
    if (++*rejections > MOST_REJECTIONS && !vm_threw(vm)) {
        throw_error(vm->cx, "Random\\BrokenRandomEngineError",
                    "Failed to generate an acceptable random number in %d attempts", MOST_REJECTIONS);
    }
    return !vm_threw(vm);
}

ALWAYS_INLINE uint64_t draw_word_quickly(Vm *vm, Engine engine, size_t size)
{
    return engine_twister(engine) && size == sizeof(uint32_t) ? twister_next(engine.state)
                                                              : draw_word(vm, engine, size);
}

uint64_t draw_up_to(Vm *vm, Engine engine, uint64_t greatest, size_t size)
{
    uint64_t largest = size == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX, word = draw_word_quickly(vm, engine, size);
    int rejections = 0;

    if (!(greatest & (greatest + 1)))
        return word & greatest;
    /* The last, incomplete round of remainders would favour the small ones. Most words are plainly below it. */
    while (UNLIKELY(word >= largest - greatest) && word >= largest - largest % (greatest + 1) &&
           draw_may_retry(vm, &rejections))
        word = draw_word(vm, engine, size);
    return size == sizeof(uint32_t) ? (uint32_t)word % (uint32_t)(greatest + 1) : word % (greatest + 1);
}

int64_t draw_between(Vm *vm, Engine engine, int64_t least, int64_t greatest)
{
    uint64_t span = (uint64_t)greatest - (uint64_t)least;
    return (int64_t)((uint64_t)least +
                     draw_up_to(vm, engine, span, span > UINT32_MAX ? sizeof span : sizeof(uint32_t)));
}

static uint32_t draw_below(Vm *vm, Engine engine, uint32_t limit)
{
    return (uint32_t)draw_up_to(vm, engine, limit - 1, sizeof limit);
}

void shuffle_array(Vm *vm, Engine engine, Value *place)
{
    if (!place->array->count)
        return;

    Array *array = place_writable_array(vm->cx, place);
    if (!array_is_packed(array)) {
        Array *list = array_new(vm->cx, array->count);
        ARRAY_EACH (position, array)
            array_append_take(vm->cx, list, array->values[position]);
        array_adopt_take(vm->cx, array, list);
    }
    array->position = 0;
    array->next_index = array->count;
    for (uint32_t left = array->count; left > 1 && !vm_threw(vm); left--) {
        Value *chosen = &array->values[draw_below(vm, engine, left)], last = array->values[left - 1];
        array->values[left - 1] = *chosen;
        *chosen = last;
    }
}

String *shuffle_bytes(Vm *vm, Engine engine, const String *string)
{
    String *shuffled = string_alloc(vm->cx, string->length);

    memcpy(shuffled->data, string->data, string->length);
    for (uint32_t left = string->length; left > 1 && !vm_threw(vm); left--) {
        char *chosen = &shuffled->data[draw_below(vm, engine, left)], last = shuffled->data[left - 1];
        shuffled->data[left - 1] = *chosen;
        *chosen = last;
    }
    return shuffled;
}

/* Positions are drawn until one has an element, unless most are holes. */
static Value pick_key(Vm *vm, Engine engine, const Array *array)
{
    uint32_t position;
    int rejections = 0;

    if (array->count * 2 < array->used)
        return element_key(array, position_after(array, draw_below(vm, engine, array->count)));
    while (!array_has_position(array, position = draw_below(vm, engine, array->used))) {
        if (!draw_may_retry(vm, &rejections))
            return VALUE_NULL;
    }
    return element_key(array, position);
}

/* When more than half are wanted, those to leave out are drawn instead. */
static Value pick_several_keys(Vm *vm, Engine engine, const Array *array, uint32_t wanted)
{
    bool *is_drawn = memset(heap_alloc(&vm->cx->heap, array->count), false, array->count);
    bool draws_unwanted = wanted > array->count / 2;
    int rejections = 0;

    for (uint32_t left = draws_unwanted ? array->count - wanted : wanted; left && !vm_threw(vm);) {
        bool *mark = &is_drawn[draw_below(vm, engine, array->count)];
        if (*mark) {
            draw_may_retry(vm, &rejections);
        } else {
            *mark = true;
            rejections = 0;
            left--;
        }
    }

    Array *keys = array_new(vm->cx, wanted);
    const bool *mark = is_drawn;
    ARRAY_EACH (position, array) {
        if (*mark++ != draws_unwanted)
            array_append_take(vm->cx, keys, element_key(array, position));
    }
    heap_free(&vm->cx->heap, is_drawn, array->count);
    return value_array(keys);
}

Value pick_keys(Vm *vm, Engine engine, const Value *args)
{
    const Array *array = args[0].array;
    int64_t wanted = args[1].integer;

    if (!array->count)
        return throw_argument_error(vm, "ValueError", 0, "must not be empty");
    if (wanted < 1 || wanted > array->count)
        return throw_argument_error(vm, "ValueError", 1,
                                    "must be between 1 and the number of elements in argument #1 ($array)");
    return wanted == 1 ? pick_key(vm, engine, array) : pick_several_keys(vm, engine, array, (uint32_t)wanted);
}
