/* runtime/lib/arrays/sets.c: differences, intersections and array_unique.
 *
 * Each gives those elements of its first array that it keeps. Where a callback compares the keys, or values are matched
 * whatever their keys, the arrays are sorted and walked side by side, which shows in the calls that are made.
 */
#include "runtime/lib/arrays/elements.h"
#include "runtime/lib/arrays/order.h"
#include "runtime/vm/callable.h"

typedef enum Matching {
    INTERSECTS = 1, /* keeps what all the others have, rather than what none has */
    VALUES = 2,
    KEYS = 4,
    VALUES_BY_CALLBACK = 8 | VALUES,
    KEYS_BY_CALLBACK = 16 | KEYS
} Matching;

/* A sorted array, and how far it has been walked. */
typedef struct Walk {
    const Array *array;
    SortItem *items;
    uint32_t at;
} Walk;

typedef struct Sets {
    Vm *vm;
    Matching matching;
    const Value *arrays;
    uint32_t count;
    Order values, keys;
    Walk *walks;
} Sets;

static bool has(Matching matching, Matching part)
{
    return (matching & part) == part;
}

static bool values_match(Sets *sets, const Array *a, uint32_t a_position, const Array *b, uint32_t b_position)
{
    SortItem left = item_at(a, a_position, false), right = item_at(b, b_position, false);
    return !has(sets->matching, VALUES) || order_compare(&sets->values, &left, &right) == 0;
}

/* Room for the result, which saves growing it again and again. */
static uint32_t likely_kept(const Sets *sets)
{
    uint32_t first = sets->arrays[0].array->count, last = sets->arrays[sets->count - 1].array->count;
    return has(sets->matching, INTERSECTS) ? MIN(first, last) : first - MIN(first, last);
}

static Array *match_by_lookup(Sets *sets)
{
    const Array *first = sets->arrays[0].array;
    bool wanted = has(sets->matching, INTERSECTS);
    Array *kept = array_new(sets->vm->cx, likely_kept(sets));

    ARRAY_EACH (position, first) {
        uint32_t i = 1;
        for (; i < sets->count; i++) {
            const Array *other = sets->arrays[i].array;
            const Value *found = array_find_inline(other, array_key_at(first, position));
            if ((found && (!has(sets->matching, VALUES) ||
                           values_match(sets, first, position, other, (uint32_t)(found - other->values)))) != wanted)
                break;
        }
        if (i == sets->count)
            element_copy_to(sets->vm->cx, kept, first, position, true);
    }
    return kept;
}

/* The place for a value's text in a set; NULL if that is missing, unless it `adds` it, with null. */
ALWAYS_INLINE Value *text_place(Context *cx, Array *set, Value value, bool adds)
{
    if (LIKELY(value_kind(value) == KIND_STRING))
        return adds ? array_place(cx, set, key_text(value.string)) : array_find_inline(set, key_text(value.string));

    String *text = value.tag == KIND_INT ? NULL : value_to_string(cx, value);
    Key key = text ? key_text(text) : key_index(value.integer);
    Value *place = adds ? array_place(cx, set, key) : array_find(set, key);

    if (text)
        string_release(cx, text);
    return place;
}

/* Each text in the set counts the other arrays, from the second on, that have it. */
static Array *match_by_text(Sets *sets)
{
    Context *cx = sets->vm->cx;
    const Array *first = sets->arrays[0].array;
    Array *set = array_new(cx, 0), *kept = array_new(cx, likely_kept(sets));
    bool intersects = has(sets->matching, INTERSECTS);

    for (uint32_t i = 1; i < sets->count && first->count; i++) {
        ARRAY_EACH (position, sets->arrays[i].array) {
            Value *seen = text_place(cx, set, element_peek(sets->arrays[i].array, position), !intersects || i == 1);
            if (seen && (i == 1 || seen->integer == i - 1))
                *seen = value_int(i);
        }
    }
    ARRAY_EACH (position, first) {
        const Value *seen = set->count ? text_place(cx, set, element_peek(first, position), false) : NULL;
        if (intersects ? sets->count == 1 || (seen && seen->integer == sets->count - 1) : !seen)
            element_copy_to(cx, kept, first, position, true);
    }
    array_release(cx, set);
    return kept;
}

/* A lone element is turned to text once, and compared until it is found. */
static Array *subtract_from_one(Sets *sets)
{
    Context *cx = sets->vm->cx;
    const Array *first = sets->arrays[0].array;
    String *text = value_to_string(cx, element_peek(first, first->used - 1));
    bool found = false;

    for (uint32_t i = 1; i < sets->count && !found; i++) {
        ARRAY_EACH (position, sets->arrays[i].array) {
            String *other = value_to_string(cx, element_peek(sets->arrays[i].array, position));
            found = string_equal(text, other);
            string_release(cx, other);
            if (found)
                break;
        }
    }
    string_release(cx, text);
    return found ? array_empty() : array_dup(first);
}

static bool is_done(const Walk *walk)
{
    return walk->at == walk->array->count;
}

static Order *leading_order(Sets *sets)
{
    return has(sets->matching, KEYS) ? &sets->keys : &sets->values;
}

/* Compares the first array's current item with that of another. */
static int compare_current(Sets *sets, const Walk *other)
{
    return order_compare(leading_order(sets), &sets->walks->items[sets->walks->at], &other->items[other->at]);
}

static bool current_values_match(Sets *sets, const Walk *other)
{
    const Walk *first = sets->walks;
    return values_match(sets, first->array, first->items[first->at].position, other->array,
                        other->items[other->at].position);
}

/* Passes the smaller items of `other`. Whether it then stands at an equal one. */
static bool catch_up(Sets *sets, Walk *other)
{
    for (; !is_done(other); other->at++) {
        int result = compare_current(sets, other);
        if (result <= 0)
            return result == 0;
    }
    return false;
}

static void drop_current(Sets *sets, Array *kept)
{
    const Walk *first = sets->walks;
    array_remove(sets->vm->cx, kept, array_key_at(first->array, first->items[first->at].position));
}

/* Passes the current item and the equal values after it, which are removed from `kept` if that is not NULL. */
static void pass_run(Sets *sets, Array *kept)
{
    Walk *first = sets->walks;

    do {
        if (kept)
            drop_current(sets, kept);
        first->at++;
    } while (!is_done(first) && !has(sets->matching, KEYS) &&
             order_compare(&sets->values, &first->items[first->at - 1], &first->items[first->at]) == 0);
}

/* Keys are searched for from the start each time, so a callback for them need only tell equal from unequal. */
static bool other_has_current(Sets *sets, Walk *other)
{
    if (!has(sets->matching, KEYS)) {
        bool found = catch_up(sets, other);
        other->at += found;
        return found;
    }
    for (other->at = 0; !is_done(other); other->at++) {
        if (compare_current(sets, other) == 0)
            return current_values_match(sets, other);
    }
    return false;
}

static void subtract_next(Sets *sets, Array *kept)
{
    bool found = false;

    for (uint32_t i = 1; i < sets->count && !found; i++)
        found = other_has_current(sets, &sets->walks[i]);
    pass_run(sets, found ? kept : NULL);
}

static void intersect_next(Sets *sets, Array *kept)
{
    for (Walk *other = sets->walks + 1; other < sets->walks + sets->count; other++) {
        if (catch_up(sets, other) && (!has(sets->matching, KEYS) || current_values_match(sets, other))) {
            other->at++;
            continue;
        }
        do {
            drop_current(sets, kept);
            sets->walks->at++;
        } while (!is_done(sets->walks) &&
                 (is_done(other) || (!has(sets->matching, KEYS) && compare_current(sets, other) < 0)));
        return;
    }
    pass_run(sets, NULL);
}

static Array *match_by_sorting(Sets *sets)
{
    Context *cx = sets->vm->cx;

    sets->walks = heap_alloc(&cx->heap, sets->count * sizeof(Walk));
    leading_order(sets)->ignores_ties = true;
    for (uint32_t i = 0; i < sets->count; i++) {
        const Array *array = sets->arrays[i].array;
        sets->walks[i] = (Walk){array, items_new(cx, array, has(sets->matching, KEYS)), 0};
        items_sort_exactly(leading_order(sets), sets->walks[i].items, array->count);
    }

    Array *kept = array_copy(cx, sets->arrays[0].array);
    while (!is_done(sets->walks) && !vm_threw(sets->vm))
        (has(sets->matching, INTERSECTS) ? intersect_next : subtract_next)(sets, kept);
    for (uint32_t i = 0; i < sets->count; i++)
        items_free(cx, sets->walks[i].items, sets->walks[i].array->count);
    heap_free(&cx->heap, sets->walks, sets->count * sizeof(Walk));
    return kept;
}

/* Whether turning the values to text runs no code and raises nothing. */
static bool has_quiet_texts(const Sets *sets)
{
    for (uint32_t i = 0; i < sets->count; i++) {
        ARRAY_EACH (position, sets->arrays[i].array) {
            if (value_is(element_peek(sets->arrays[i].array, position), MAY_BE_ARRAY | MAY_BE_OBJECT))
                return false;
        }
    }
    return true;
}

static Array *match(Sets *sets)
{
    if (has(sets->matching, KEYS) && !has(sets->matching, KEYS_BY_CALLBACK))
        return match_by_lookup(sets);
    if (sets->matching == VALUES)
        return sets->arrays[0].array->count == 1 ? subtract_from_one(sets) : match_by_text(sets);
    if (sets->matching == (INTERSECTS | VALUES) && has_quiet_texts(sets))
        return match_by_text(sets);
    return match_by_sorting(sets);
}

static bool read_callback(Vm *vm, const Value *args, uint32_t index, Order *order)
{
    Callable callback;

    if (!callable_from_argument(vm, args, index, &callback))
        return false;
    *order = order_by_callback(vm, &callback, false);
    return true;
}

static bool read_sets(Sets *sets, const Value *args)
{
    Vm *vm = sets->vm;
    bool asks_values = has(sets->matching, VALUES_BY_CALLBACK), asks_keys = has(sets->matching, KEYS_BY_CALLBACK);
    uint32_t argc = native_argc(args), callbacks = (uint32_t)asks_values + asks_keys;

    if (!arguments_have_no_names(vm, args))
        return false;
    if (argc <= callbacks) {
        throw_error(vm->cx, "ArgumentCountError", "%s() expects at least %u arguments, %u given",
                    vm->frame->function->name->data, callbacks + 1, argc);
        return false;
    }
    sets->count = argc - callbacks;
    if ((asks_values && !read_callback(vm, args, sets->count, &sets->values)) ||
        (asks_keys && !read_callback(vm, args, argc - 1, &sets->keys)))
        return false;
    for (uint32_t i = 0; i < sets->count; i++) {
        if (!argument_is_array(vm, args, i))
            return false;
    }
    return true;
}

static Value match_arguments(Vm *vm, const Value *args, Matching matching)
{
    Sets sets;

    /* Clearing all of it would cost as much as matching a few elements. */
    sets.vm = vm;
    sets.matching = matching;
    sets.arrays = args;
    sets.values = (Order){.vm = vm, .compare = compare_as_strings};
    sets.keys.callback.self = VALUE_UNINIT;

    Value kept = read_sets(&sets, args) ? value_array(match(&sets)) : VALUE_NULL;

    callable_release(vm, &sets.values.callback);
    callable_release(vm, &sets.keys.callback);
    return kept;
}

NATIVE(array_diff)
{
    return match_arguments(vm, args, VALUES);
}

NATIVE(array_diff_key)
{
    return match_arguments(vm, args, KEYS);
}

NATIVE(array_diff_assoc)
{
    return match_arguments(vm, args, KEYS | VALUES);
}

NATIVE(array_udiff)
{
    return match_arguments(vm, args, VALUES_BY_CALLBACK);
}

NATIVE(array_diff_ukey)
{
    return match_arguments(vm, args, KEYS_BY_CALLBACK);
}

NATIVE(array_udiff_assoc)
{
    return match_arguments(vm, args, KEYS | VALUES_BY_CALLBACK);
}

NATIVE(array_diff_uassoc)
{
    return match_arguments(vm, args, KEYS_BY_CALLBACK | VALUES);
}

NATIVE(array_udiff_uassoc)
{
    return match_arguments(vm, args, KEYS_BY_CALLBACK | VALUES_BY_CALLBACK);
}

NATIVE(array_intersect)
{
    return match_arguments(vm, args, INTERSECTS | VALUES);
}

NATIVE(array_intersect_key)
{
    return match_arguments(vm, args, INTERSECTS | KEYS);
}

NATIVE(array_intersect_assoc)
{
    return match_arguments(vm, args, INTERSECTS | KEYS | VALUES);
}

NATIVE(array_uintersect)
{
    return match_arguments(vm, args, INTERSECTS | VALUES_BY_CALLBACK);
}

NATIVE(array_intersect_ukey)
{
    return match_arguments(vm, args, INTERSECTS | KEYS_BY_CALLBACK);
}

NATIVE(array_uintersect_assoc)
{
    return match_arguments(vm, args, INTERSECTS | KEYS | VALUES_BY_CALLBACK);
}

NATIVE(array_intersect_uassoc)
{
    return match_arguments(vm, args, INTERSECTS | KEYS_BY_CALLBACK | VALUES);
}

NATIVE(array_uintersect_uassoc)
{
    return match_arguments(vm, args, INTERSECTS | KEYS_BY_CALLBACK | VALUES_BY_CALLBACK);
}

static Array *unique_by_text(Context *cx, const Array *array)
{
    enum {
        MOST_EXPECTED = 1024 /* many elements may still have few values */
    };
    size_t room = MIN(array->count, MOST_EXPECTED);
    Array *seen = array_new_map(cx, room), *kept = array_new(cx, 0);

    ARRAY_EACH (position, array) {
        uint32_t known = seen->count;
        text_place(cx, seen, element_peek(array, position), true);
        if (seen->count > known)
            element_copy_to(cx, kept, array, position, true);
    }
    array_release(cx, seen);
    return kept;
}

static Array *unique_by_sorting(Context *cx, const Array *array, Order order)
{
    SortItem *items = items_new(cx, array, false);
    Array *kept = array_copy(cx, array);
    const SortItem *earliest = items;

    order.ignores_ties = true;
    items_sort_exactly(&order, items, array->count);
    for (const SortItem *item = items + 1; item < items + array->count; item++) {
        bool repeats = order_compare(&order, earliest, item) == 0;
        if (repeats)
            array_remove(cx, kept, array_key_at(array, MAX(earliest->position, item->position)));
        if (!repeats || item->position < earliest->position)
            earliest = item;
    }
    items_free(cx, items, array->count);
    return kept;
}

NATIVE(array_unique)
{
    if (args[0].array->count <= 1)
        return value_dup(args[0]);
    if (args[1].integer == SORT_STRING)
        return value_array(unique_by_text(vm->cx, args[0].array));
    return value_array(unique_by_sorting(vm->cx, args[0].array, order_by_flags(vm, args[1].integer, false)));
}
