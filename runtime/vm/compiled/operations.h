/* runtime/vm/compiled/operations.h: what generated C is written in. native/generate.c shows how each macro is used.
 *
 * Every value is written to its cell of the frame, so the interpreter can take over at any Op. A cell that is known to
 * hold an int or a double is also kept in a C variable, and is read from there.
 */
#pragma once

#include "runtime/vm/compiled/run.h"
#include "runtime/vm/register/all.h"
#include "runtime/vm/stitch/run.h"

#define CELL(offset) frame_cell(frame, offset)
#define SLOT(offset) object_cell(frame->self.object, offset)
#define LITERAL(index, offset) ((const Value *)op_displaced(&ops[index], offset))

#define BEGIN_FUNCTION                                                                                                 \
    Op *const ops = frame->function->compiled_ops;                                                                     \
    Machine m = {vm, frame, NULL};                                                                                     \
    Outcome outcome;                                                                                                   \
    Resumption resumption;                                                                                             \
    uint32_t exit;

#define END_FUNCTION                                                                                                   \
    exits:                                                                                                             \
    return compiled_exit(vm, frame, start, exit);                                                                      \
    goes_on:                                                                                                           \
    return compiled_go_on(vm, frame, start, resumption_op(resumption));

/* The assembler makes the line table from these. The C compiler's own would name the lines of the operations. */
#define LINE(file, line) __asm__ volatile(".loc " #file " " #line ::);

#define FIRST_LINE(file, line)                                                                                         \
    __asm__(".loc " #file " " #line);                                                                                  \
    __attribute__((no_reorder))

#define EXIT(code)                                                                                                     \
    {                                                                                                                  \
        exit = code;                                                                                                   \
        goto exits;                                                                                                    \
    }

#define ASSUME(condition)                                                                                              \
    if (!(condition))                                                                                                  \
    __builtin_unreachable()

#define ENTER(least, span)                                                                                             \
    if (!frame_may_enter_directly(vm, frame, least, span) || !machine_code_has_stack(vm))                              \
        return compiled_enter_slowly(vm, frame);

/* Any Op that gave up while the program was trained may come back from its slow path. */
#define GIVE_UP(index)                                                                                                 \
    resumption = compiled_give_up(vm, frame, &ops[index]);                                                             \
    if (resumption.tag != TAG_GOES_ON)                                                                                 \
        return resumption;

#define CAME_TO(index) (resumption_op(resumption) == &ops[index])

#define REFUSE_ENTRY return goes_on_at(NULL);

#define REQUIRE(...)                                                                                                   \
    static const CellFact facts[] = {__VA_ARGS__};                                                                     \
    if (!frame_bears_out(frame, facts, COUNT_OF(facts)))                                                               \
    REFUSE_ENTRY

#define IS_CHECKED(parameter_count) (start == START_CHECKED_CALL && frame->argc == (parameter_count))

/* The interpreter serves the interrupt, so that a loop has no call in it. */
#define POLL(index)                                                                                                    \
    if (UNLIKELY(vm->interrupts)) {                                                                                    \
        resumption = goes_on_at(&ops[index]);                                                                          \
        goto goes_on;                                                                                                  \
    }

#define BY_CHANCE(condition, chance) __builtin_expect_with_probability(condition, 1, chance)

/* After this test, value_with_kinds is right. */
ALWAYS_INLINE bool has_kinds(const Value *cell, KindMask kinds)
{
    KindMask plain = kinds & ~(KindMask)MAY_BE_BORROWED;

    if (plain & (plain - 1))
        return value_is(*cell, plain);
    if (plain == MAY_BE_STRING || plain == MAY_BE_ARRAY || kinds == (MAY_BE_OBJECT | MAY_BE_BORROWED))
        return value_kind(*cell) == (Kind)__builtin_ctz(plain);
    return cell->tag == value_with_kinds(VALUE_NULL, plain).tag;
}

ALWAYS_INLINE Outcome outcome_of_call(Value result)
{
    return done_unless_thrown(result.tag != KIND_UNINIT);
}

ALWAYS_INLINE Outcome call_function(const Machine *m, const Fields *op, const Function *function, Value *result)
{
    uint32_t start = op->options & OPTION_CHECKED ? START_CHECKED_CALL : START_CALL;
    Frame *callee = record_at(m, op->b);

    *result = LIKELY(function->compiled) ? function->compiled(VM(m), callee, start)
                                         : compiled_call_other(VM(m), callee, start);
    return outcome_of_call(*result);
}

ALWAYS_INLINE Outcome call_slowly(const Machine *m, const Fields *op, Value *result)
{
    *result = stitched_call_slowly(VM(m), FRAME(m), AT(op));
    return outcome_of_call(*result);
}

/* Stores a result in a local, of whose old value this much is known. False if that threw. */
ALWAYS_INLINE bool overwrite(const Machine *m, const Fields *op, KindMask old_kinds, Value result)
{
    Value *cell = frame_cell(FRAME(m), op->a);
    return assign_over(m, op, cell, value_with_kinds(value_load(cell), old_kinds), result);
}

/* A return that has its result releases each cell that may be counted, and then ends with `leave`. */
ALWAYS_INLINE bool release_known(const Machine *m, const Fields *op, intptr_t offset, KindMask kinds)
{
    Value value = value_with_kinds(value_load(frame_cell(FRAME(m), offset)), kinds);
    return release_on_return(m, op, &value);
}

ALWAYS_INLINE Value leave(const Machine *m, bool released, Value result)
{
    return LIKELY(released) ? result : stitched_drop_result(VM(m), FRAME(m), result);
}
