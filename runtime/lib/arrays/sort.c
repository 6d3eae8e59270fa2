/* runtime/lib/arrays/sort.c: the builtins that sort arrays in place. */
#include "runtime/lib/arrays/elements.h"
#include "runtime/lib/arrays/order.h"
#include "runtime/vm/callable.h"
#include "value/array_splice.h"

typedef enum Sorting {
    BY_KEY = 1,
    DESCENDING = 2,
    DROPS_INDEXES = 4,
    DROPS_NAMES = 8,
    DROPS_KEYS = DROPS_INDEXES | DROPS_NAMES
} Sorting;

/* For an array without holes or cursors that keeps all its keys. The items serve to hold the values meanwhile. */
static void permute(Context *cx, Array *array, SortItem *items)
{
    uint32_t count = array->count;
    Value *values = array->values;
    Keys *keys = keys_new(cx, count);

    for (uint32_t i = 0; i < count; i++) {
        keys_append_take(keys, entry_dup(array->keys->entries[items[i].position]));
        items[i] = item_at(array, items[i].position, false);
    }
    for (uint32_t i = 0; i < count; i++)
        value_store(&values[i], (Value){.integer = (int64_t)items[i].payload, .tag = items[i].tag});
    keys_release(cx, array->keys);
    array->keys = keys;
    array->position = 0;
}

static void rearrange(Context *cx, Array *array, SortItem *items, Sorting how)
{
    if (!(how & DROPS_KEYS) && array->keys && array->used == array->count &&
        !(array->header.flags & ARRAY_HAS_CURSORS)) {
        permute(cx, array, items);
        return;
    }

    uint32_t count = array->count;
    Array *sorted = how & DROPS_INDEXES ? array_new(cx, count) : array_new_map(cx, count);

    for (uint32_t i = 0; i < count; i++) {
        Key key = array_key_at(array, items[i].position);
        Value value = value_load(&array->values[items[i].position]);
        if (how & (key.string ? DROPS_NAMES : DROPS_INDEXES))
            array_append_take(cx, sorted, value);
        else
            array_fill_take(cx, sorted, key, value);
    }
    if (!(how & DROPS_INDEXES))
        sorted->next_index = MAX(sorted->next_index, array->next_index);
    array_adopt_take(cx, array, sorted);
}

/* The array of a parameter, with a count that keeps callbacks from changing it while it is sorted. */
static Array *hold(Vm *vm, Value *argument)
{
    return array_dup(argument_writable_array(vm, argument));
}

/* Stores the held array in the parameter, in its new order, whatever callbacks have done to the variable. */
static void finish_take(Vm *vm, Value *argument, Array *held, SortItem *items, Sorting how)
{
    Value *place = place_deref(argument), array = value_array(held);

    if (place->tag == TAG_ARRAY && place->array == held) {
        held->header.count--;
        rearrange(vm->cx, place_writable_array(vm->cx, place), items, how);
    } else {
        rearrange(vm->cx, place_writable_array(vm->cx, &array), items, how);
        native_assign_take(vm, *argument, array);
    }
}

static Value sort_argument(Vm *vm, Value *argument, Order *order, Sorting how)
{
    uint32_t count = value_deref(*argument).array->count;

    if (!count)
        return VALUE_TRUE;

    Array *held = hold(vm, argument);
    SortItem *items = items_new(vm->cx, held, how & BY_KEY);
    order->descends = how & DESCENDING;
    items_sort(order, items, count);
    finish_take(vm, argument, held, items, how);
    items_free(vm->cx, items, count);
    return VALUE_TRUE;
}

static Value sort_by_flags(Vm *vm, Value *args, int64_t flags, Sorting how)
{
    Order order = order_by_flags(vm, flags, how & BY_KEY);
    return sort_argument(vm, args, &order, how);
}

static Value sort_by_callback(Vm *vm, Value *args, Sorting how)
{
    Callable callback;

    if (!callable_from_argument(vm, args, 1, &callback))
        return VALUE_NULL;

    /* An autoloader may have changed the variable. */
    Order order = order_by_callback(vm, &callback, true);
    if (value_kind(value_deref(args[0])) == KIND_ARRAY)
        sort_argument(vm, args, &order, how);
    callable_release(vm, &callback);
    return VALUE_TRUE;
}

NATIVE(sort)
{
    return sort_by_flags(vm, args, args[1].integer, DROPS_KEYS);
}

NATIVE(rsort)
{
    return sort_by_flags(vm, args, args[1].integer, DROPS_KEYS | DESCENDING);
}

NATIVE(asort)
{
    return sort_by_flags(vm, args, args[1].integer, 0);
}

NATIVE(arsort)
{
    return sort_by_flags(vm, args, args[1].integer, DESCENDING);
}

NATIVE(ksort)
{
    return sort_by_flags(vm, args, args[1].integer, BY_KEY);
}

NATIVE(krsort)
{
    return sort_by_flags(vm, args, args[1].integer, BY_KEY | DESCENDING);
}

NATIVE(natsort)
{
    return sort_by_flags(vm, args, SORT_NATURAL, 0);
}

NATIVE(natcasesort)
{
    return sort_by_flags(vm, args, SORT_NATURAL | SORT_FLAG_CASE, 0);
}

NATIVE(usort)
{
    return sort_by_callback(vm, args, DROPS_KEYS);
}

NATIVE(uasort)
{
    return sort_by_callback(vm, args, 0);
}

NATIVE(uksort)
{
    return sort_by_callback(vm, args, BY_KEY);
}

/* One of the arrays of array_multisort. */
typedef struct Column {
    Value *argument;
    Order order;
    bool has_direction, has_flags;
    Array *held;
    SortItem *items;
} Column;

typedef struct Table {
    Column *columns;
    uint32_t count;
} Table;

static bool read_column_flag(Vm *vm, Column *column, uint32_t index, int64_t flag)
{
    int64_t kind = flag & ~SORT_FLAG_CASE;
    bool is_direction = kind == SORT_ASCENDING || kind == SORT_DESCENDING;

    if (kind < SORT_REGULAR || kind > SORT_NATURAL) {
        throw_argument_error(vm, "ValueError", index, "must be a valid sort flag");
    } else if (!column || (is_direction ? column->has_direction : column->has_flags)) {
        throw_argument_error(vm, "TypeError", index,
                             "must be an array or a sort flag that has not already been specified");
    } else if (is_direction) {
        column->has_direction = true;
        column->order.descends = flag == SORT_DESCENDING;
    } else {
        column->has_flags = true;
        column->order.compare = order_by_flags(vm, flag, false).compare;
    }
    return !vm_threw(vm);
}

static bool read_columns(Vm *vm, Value *args, Table *table)
{
    for (uint32_t i = 0; i < native_argc(args) && !vm_threw(vm); i++) {
        Value argument = value_deref(args[i]);
        if (value_kind(argument) == KIND_ARRAY)
            table->columns[table->count++] = (Column){&args[i], .order = order_by_flags(vm, SORT_REGULAR, false)};
        else if (argument.tag == KIND_INT)
            read_column_flag(vm, i ? &table->columns[table->count - 1] : NULL, i, argument.integer);
        else
            throw_argument_error(vm, "TypeError", i, "must be an array or a sort flag");
    }
    for (uint32_t i = 1; i < table->count && !vm_threw(vm); i++) {
        if (value_deref(*table->columns[i].argument).array->count != value_deref(args[0]).array->count)
            throw_error(vm->cx, "ValueError", "Array sizes are inconsistent");
    }
    return !vm_threw(vm);
}

/* The position of each of these items is the number of a row. */
static int compare_rows(Order *order, const SortItem *a, const SortItem *b)
{
    const Table *table = order->context;
    int result = 0;

    for (Column *column = table->columns; !result && column < table->columns + table->count; column++)
        result = order_compare(&column->order, &column->items[a->position], &column->items[b->position]);
    return result;
}

static void sort_table(Vm *vm, const Table *table, uint32_t count)
{
    SortItem *rows = heap_alloc(&vm->cx->heap, count * sizeof *rows),
             *moves = heap_alloc(&vm->cx->heap, count * sizeof *moves);
    Column *end = table->columns + table->count;

    for (Column *column = table->columns; column < end; column++) {
        column->held = hold(vm, column->argument);
        column->items = items_new(vm->cx, column->held, false);
    }
    for (uint32_t row = 0; row < count; row++)
        rows[row] = (SortItem){.position = row};
    items_sort_exactly(&(Order){.vm = vm, .compare = compare_rows, .context = table}, rows, count);
    for (Column *column = table->columns; column < end; column++) {
        for (uint32_t row = 0; row < count; row++)
            moves[row] = column->items[rows[row].position];
        if (vm_threw(vm))
            array_release(vm->cx, column->held);
        else
            finish_take(vm, column->argument, column->held, moves, DROPS_INDEXES);
        items_free(vm->cx, column->items, count);
    }
    items_free(vm->cx, rows, count);
    items_free(vm->cx, moves, count);
}

NATIVE(array_multisort)
{
    size_t size = native_argc(args) * sizeof(Column);
    Table table = {heap_alloc(&vm->cx->heap, size), 0};

    if (arguments_have_no_names(vm, args) && read_columns(vm, args, &table) && value_deref(args[0]).array->count)
        sort_table(vm, &table, value_deref(args[0]).array->count);
    heap_free(&vm->cx->heap, table.columns, size);
    return VALUE_TRUE;
}
