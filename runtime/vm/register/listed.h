/* runtime/vm/register/listed.h: building an array or a string from an InputList.
 *
 * `places` has the source and the offset of each of the `count` inputs. That is the list's own `items`, except in
 * generated C, where it is a constant and the loops unroll.
 */
#pragma once

#include "runtime/vm/register/machine.h"
#include "value/array_allocate.h"
#include "value/number_text.h"
#include "value/string_join.h"

enum {
    MOST_GATHERED_PIECES = 16
};

#define EACH_LISTED(i, count) UNROLLED_IF_NATIVE for (uint32_t i = 0; (i) < (count); (i)++)

typedef struct Listed {
    const InputList *list;
    const struct ListedInput *places;
    uint32_t count;
} Listed;

ALWAYS_INLINE Listed listed_inputs(const InputList *list)
{
    return (Listed){list, list->items, list->count};
}

ALWAYS_INLINE Value *listed_cell(const Frame *frame, Listed inputs, uint32_t i)
{
    Source source = inputs.places[i].source;
    const char *base = source == SOURCE_THIS ? (const char *)frame->self.object : (const char *)frame;
    const char *place = base + inputs.places[i].offset;

#ifndef MAKES_NATIVE_CODE
    /* One loop serves all sites, so a branch on the source would be mispredicted. */
    __asm__("" : "+r"(place));
#endif
    return (Value *)(source == SOURCE_LITERAL ? (const char *)&inputs.list->items[i].literal : place);
}

ALWAYS_INLINE bool listed_has_value(const Frame *frame, Listed inputs, uint32_t i)
{
    return !value_is(*listed_cell(frame, inputs, i), MAY_BE_UNINIT | 1 << KIND_CLASS);
}

/* A reference in a temporary stays one. */
ALWAYS_INLINE Value take_listed(const Frame *frame, Listed inputs, uint32_t i)
{
    Value *cell = listed_cell(frame, inputs, i);
    Value value = value_load(cell);

    if (inputs.places[i].source != SOURCE_TEMP)
        return value_dup(value.tag == KIND_OBJECT ? value_object(value.object) : value_deref(value));
    cell->tag = KIND_UNINIT;
    return value;
}

/* See collect_inputs. */
ALWAYS_INLINE Array *collect_listed(Vm *vm, const Frame *frame, Listed inputs)
{
    EACH_LISTED(i, inputs.count)
    {
        if (UNLIKELY(!listed_has_value(frame, inputs, i)))
            return NULL;
    }
    Array *array = inputs.list->keys ? array_allocate_like(vm->cx, inputs.list->keys, inputs.count)
                   : inputs.count    ? array_allocate(vm->cx, inputs.count)
                                     : array_new(vm->cx, 0);
    Value *values = array->values;
    array->used = array->count = inputs.count;
    EACH_LISTED(i, inputs.count)
    value_store(&values[i], take_listed(frame, inputs, i));
    return array;
}

/* As join_inputs, for any values. */
String *join_converting(Vm *vm, Frame *frame, const InputList *list);

/* For at most MOST_GATHERED_PIECES inputs. */
ALWAYS_INLINE String *join_listed(Vm *vm, Frame *frame, Listed inputs)
{
    Slice pieces[MOST_GATHERED_PIECES];
    char digits[MOST_GATHERED_PIECES][TEXT_LEAD + INT_TEXT_SIZE];
    size_t length = 0;

    EACH_LISTED(i, inputs.count)
    {
        Value value = value_load(listed_cell(frame, inputs, i));
        if (settle_as(&value, KIND_STRING))
            pieces[i] = string_slice(value.string);
        else if (value.tag == KIND_INT)
            pieces[i] = int_to_text(digits[i] + TEXT_LEAD, value.integer);
        else
            return join_converting(vm, frame, inputs.list);
        length += pieces[i].length;
    }
    String *joined = string_join_led(vm->cx, pieces, inputs.count, length);
    EACH_LISTED(i, inputs.count)
    {
        Value *cell = listed_cell(frame, inputs, i);
        if ((inputs.places[i].source == SOURCE_TEMP) & (cell->tag == TAG_STRING)) {
            string_release(vm->cx, cell->string);
            cell->tag = KIND_UNINIT;
        }
    }
    return joined;
}
