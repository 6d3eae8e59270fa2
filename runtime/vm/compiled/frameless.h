/* runtime/vm/compiled/frameless.h: compiled code that only reads, and so needs no frame and counts nothing.
 *
 * While such code runs nothing can be freed or changed, so it borrows every value, and keeps its cells where the C
 * compiler likes. It calls only other frameless code. Wherever ordinary code would exit, it *fails*: the whole attempt
 * has then had no effect, and the function that made it runs in the ordinary way.
 */
#pragma once

#include "runtime/vm/frame.h"

enum {
    MOST_FRAMELESS_ARGUMENTS = 5,
    /* `tags` has the count of the arguments, and then the tag of `self` and that of each. */
    FRAMELESS_FIELD_BITS = 9
};

ALWAYS_INLINE uint32_t frameless_field(uint64_t tags, uint32_t position)
{
    return tags >> position * FRAMELESS_FIELD_BITS & ((1 << FRAMELESS_FIELD_BITS) - 1);
}

ALWAYS_INLINE Value frameless_argument(const Frame *record, uint32_t argc, uint32_t position)
{
    return position < argc ? value_load(&record->cells[position]) : VALUE_UNINIT;
}

/* What a FramelessCode takes after the function. */
typedef struct FramelessArguments {
    uint64_t tags;
    int64_t self, p0, p1, p2, p3, p4;
} FramelessArguments;

/* From the `self` and the first `argc` arguments of an activation record. */
ALWAYS_INLINE FramelessArguments frameless_arguments(const Frame *record, uint32_t argc)
{
    const Value a = frameless_argument(record, argc, 0), b = frameless_argument(record, argc, 1),
                c = frameless_argument(record, argc, 2), d = frameless_argument(record, argc, 3),
                e = frameless_argument(record, argc, 4);
    const unsigned bits = FRAMELESS_FIELD_BITS;
    uint64_t tags = argc | record->self.tag << bits | a.tag << 2 * bits | b.tag << 3 * bits | c.tag << 4 * bits |
                    d.tag << 5 * bits | e.tag << 6 * bits;

    return (FramelessArguments){tags,      record->self.tag == KIND_UNINIT ? 0 : record->self.integer,
                                a.integer, b.integer,
                                c.integer, d.integer,
                                e.integer};
}

/* Gives a borrowed result, or KIND_UNINIT if it fails. */
ALWAYS_INLINE Value frameless_call(Vm *vm, FramelessCode *code, Function *function, const Frame *record, uint32_t argc)
{
    const FramelessArguments all = frameless_arguments(record, argc);
    return code(vm, function, all.tags, all.self, all.p0, all.p1, all.p2, all.p3, all.p4);
}

/* Adds to the count of all that the frame holds. False if one is then zero. */
ALWAYS_INLINE bool add_to_counts(const Frame *frame, uint32_t argc, int change)
{
    bool all_live = !value_is_counted(frame->self) || (frame->self.header->count += change);

#pragma GCC unroll 5
    for (uint32_t i = 0; i < argc; i++)
        all_live &= !value_is_counted(frame->cells[i]) || (frame->cells[i].header->count += change);
    return all_live;
}

/* A failure may have wasted any amount of work, so each makes the function wait twice as long for its next attempt. */
void frameless_note_failure(Function *function) COLD;

/* For a frame at its function's entry. With a result, which is owned, the frame is over. Otherwise nothing has
 * happened.
 *
 * The arguments are released first. If that would free one, the moment and the order would show, so it is not tried. */
ALWAYS_INLINE Value frameless_attempt(Vm *vm, Frame *frame, FramelessCode *code, uint32_t parameter_count)
{
    Function *function = frame->function;

    if (UNLIKELY(function->frameless_wait)) {
        function->frameless_wait--;
        return VALUE_UNINIT;
    }
    if (UNLIKELY(frame->argc < parameter_count || (frame->flags & FRAME_EXTRA_ARGUMENTS) || vm->interrupts))
        return VALUE_UNINIT;
    if (LIKELY(add_to_counts(frame, parameter_count, -1))) {
        Value result = frameless_call(vm, code, function, frame, parameter_count);
        if (LIKELY(result.tag != KIND_UNINIT))
            return value_dup(result);
        frameless_note_failure(function);
    }
    add_to_counts(frame, parameter_count, 1);
    return VALUE_UNINIT;
}
