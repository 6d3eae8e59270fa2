/* runtime/lib/arrays/order.c: the comparisons that sort flags and callbacks stand for. */
#include "runtime/lib/arrays/order.h"

#include "runtime/lib/strings/compare.h"
#include "runtime/lib/strings/locale.h"
#include "runtime/vm/native.h"

static int sign_of(int64_t number)
{
    return (number > 0) - (number < 0);
}

static bool is_enum_case(Value value)
{
    return value.tag == TAG_OBJECT && value.object->class->kind == CLASS_ENUM;
}

/* Enum cases have no order, yet array_unique needs equal ones side by side: they go last, by identity. */
int compare_regularly(Order *order, const SortItem *a, const SortItem *b)
{
    Value left = item_peek(a), right = item_peek(b);

    if (left.tag == KIND_INT && right.tag == KIND_INT)
        return (left.integer > right.integer) - (left.integer < right.integer);

    int result = value_compare(order->vm->cx, left, right);
    if (result == 1 && UNLIKELY(is_enum_case(item_peek(b))))
        return item_peek(a).tag == TAG_OBJECT ? sign_of((int64_t)item_peek(a).object->id - item_peek(b).object->id)
                                              : -1;
    return result;
}

int compare_as_numbers(Order *order, const SortItem *a, const SortItem *b)
{
    double left = value_to_double(order->vm->cx, item_peek(a)), right = value_to_double(order->vm->cx, item_peek(b));
    return left == right ? 0 : left < right ? -1 : 1;
}

static int compare_keys_as_numbers(Order *order, const SortItem *a, const SortItem *b)
{
    return a->tag == KIND_INT && b->tag == KIND_INT ? compare_regularly(order, a, b) : compare_as_numbers(order, a, b);
}

ALWAYS_INLINE int compare_texts(Order *order, const SortItem *a, const SortItem *b, int flags)
{
    Context *cx = order->vm->cx;
    String *left = value_to_string(cx, item_peek(a)), *right = value_to_string(cx, item_peek(b));
    int result;

    if (flags == SORT_STRING)
        result = slice_compare(string_slice(left), string_slice(right));
    else if (flags == (SORT_STRING | SORT_FLAG_CASE))
        result = text_compare_folded(string_slice(left), string_slice(right));
    else if (flags == SORT_LOCALE_STRING)
        result = locale_compare(order->vm, left, right);
    else
        result = text_compare_naturally(string_slice(left), string_slice(right), flags & SORT_FLAG_CASE);
    string_release(cx, left);
    string_release(cx, right);
    return result;
}

int compare_as_strings(Order *order, const SortItem *a, const SortItem *b)
{
    return compare_texts(order, a, b, SORT_STRING);
}

static int compare_folded(Order *order, const SortItem *a, const SortItem *b)
{
    return compare_texts(order, a, b, SORT_STRING | SORT_FLAG_CASE);
}

static int compare_by_locale(Order *order, const SortItem *a, const SortItem *b)
{
    return compare_texts(order, a, b, SORT_LOCALE_STRING);
}

static int compare_naturally(Order *order, const SortItem *a, const SortItem *b)
{
    return compare_texts(order, a, b, SORT_NATURAL);
}

static int compare_naturally_folded(Order *order, const SortItem *a, const SortItem *b)
{
    return compare_texts(order, a, b, SORT_NATURAL | SORT_FLAG_CASE);
}

static Comparison *comparison_for(int64_t flags, bool of_keys)
{
    switch (flags & ~SORT_FLAG_CASE) {
    case SORT_NUMERIC: return of_keys ? compare_keys_as_numbers : compare_as_numbers;
    case SORT_STRING: return flags & SORT_FLAG_CASE ? compare_folded : compare_as_strings;
    case SORT_NATURAL: return flags & SORT_FLAG_CASE ? compare_naturally_folded : compare_naturally;
    case SORT_LOCALE_STRING: return compare_by_locale;
    default: return compare_regularly;
    }
}

Order order_by_flags(Vm *vm, int64_t flags, bool of_keys)
{
    return (Order){.vm = vm, .compare = comparison_for(flags, of_keys)};
}

ALWAYS_INLINE Value ask(Order *order, const SortItem *a, const SortItem *b)
{
    Value pair[] = {{.integer = (int64_t)a->payload, .tag = a->tag}, {.integer = (int64_t)b->payload, .tag = b->tag}};
    return vm_call(order->vm, &order->callback, pair, 2);
}

ALWAYS_INLINE int sign_of_answer_take(Context *cx, Value answer)
{
    if (LIKELY(answer.tag == KIND_INT))
        return sign_of(answer.integer);
    int sign = sign_of(value_to_int(cx, answer));
    value_release(cx, answer);
    return sign;
}

static int compare_by_callback(Order *order, const SortItem *a, const SortItem *b)
{
    return sign_of_answer_take(order->vm->cx, ask(order, a, b));
}

static int compare_leniently(Order *order, const SortItem *a, const SortItem *b)
{
    Value answer = ask(order, a, b);

    if (LIKELY(!value_is(answer, MAY_BE_BOOL)))
        return sign_of_answer_take(order->vm->cx, answer);
    if (!order->has_warned) {
        order->has_warned = true;
        native_diagnose(order->vm, E_DEPRECATED,
                        "Returning bool from comparison function is deprecated, return an integer less than, equal to, "
                        "or greater than zero");
    }
    return answer.tag == KIND_TRUE ? 1 : -compare_by_callback(order, b, a);
}

Order order_by_callback(Vm *vm, const Callable *callback, bool is_lenient)
{
    return (Order){.vm = vm, .compare = is_lenient ? compare_leniently : compare_by_callback, .callback = *callback};
}

SortItem *items_new(Context *cx, const Array *array, bool of_keys)
{
    SortItem *items = heap_alloc(&cx->heap, array->count * sizeof *items), *next = items;

    ARRAY_EACH (position, array)
        *next++ = item_at(array, position, of_keys);
    return items;
}

void items_free(Context *cx, SortItem *items, uint32_t count)
{
    heap_free(&cx->heap, items, count * sizeof *items);
}
