/* runtime/vm/compiled/operations.h: what generated C is written in. native/generate.c shows how each macro is used.
 *
 * Values are in their cells of the frame, so the interpreter can take over at any Op. A cell that is known to hold an
 * int or a double is kept in a C variable, and saved when it has to be (native/saving.h).
 */
#pragma once

#include "runtime/vm/compiled/frameless.h"
#include "runtime/vm/compiled/plain.h"
#include "runtime/vm/compiled/run.h"
#include "runtime/vm/register/all.h"
#include "runtime/vm/stitch/run.h"

#define CELL(offset) frame_cell(frame, offset)
#define SLOT(offset) object_cell(frame->self.object, offset)
#define LITERAL(index, offset) ((const Value *)op_displaced(&ops[index], offset))

#define BITS(number) value_double(number).integer

#define BEGIN_FUNCTION                                                                                                 \
    Machine m = {vm, frame, NULL};                                                                                     \
    Outcome outcome;                                                                                                   \
    Resumption resumption;                                                                                             \
    uint32_t exit;

#define END_FUNCTION                                                                                                   \
    exits:                                                                                                             \
    return compiled_exit(vm, frame, start, exit);                                                                      \
    RARE(goes_on)                                                                                                      \
    return compiled_go_on(vm, frame, start, resumption_op(resumption));

/* The assembler makes the line table from these. The C compiler's own would name the lines of the operations. */
#define LINE(file, line) __asm__ volatile(".loc " #file " " #line ::);

#define FIRST_LINE(file, line)                                                                                         \
    __asm__(".loc " #file " " #line);                                                                                  \
    __attribute__((no_reorder))

#define VARIABLES(offset)                                                                                              \
    int64_t i##offset;                                                                                                 \
    double d##offset;                                                                                                  \
    uint8_t b##offset;                                                                                                 \
    ListView v##offset;
#define VIEW(offset) v##offset = view_of(CELL(offset)->array);
#define SAVE_i(offset) value_store(CELL(offset), value_int(i##offset));
#define SAVE_d(offset) value_store(CELL(offset), value_double(d##offset));

#define EXIT(code, label)                                                                                              \
    {                                                                                                                  \
        exit = code;                                                                                                   \
        goto label;                                                                                                    \
    }

#ifdef __clang__
#define RARE(label)                                                                                                    \
    label:;
#else
#define RARE(label)                                                                                                    \
    label:                                                                                                             \
    __attribute__((cold));
#endif

/* No other pointer in the function leads to the frame. Only gcc still assumes that any call may reach it. */
#ifdef __clang__
#define UNALIASED
#else
#define UNALIASED __restrict
#endif

/* Builds with sanitizers test what the generator has inferred, and so does CC='cc -DKILN_CHECKS_FACTS'. */
#if defined(KILN_PLAIN_MALLOC) || defined(KILN_CHECKS_FACTS)
#define CHECK_RESULT(kinds)                                                                                            \
    if (!value_is(result, kinds))                                                                                      \
        __builtin_trap();
#else
#define CHECK_RESULT(kinds)
#endif

#define ASSUME(condition)                                                                                              \
    if (!(condition))                                                                                                  \
    __builtin_unreachable()

#define ENTER(least, span)                                                                                             \
    if ((!frame_may_enter_directly(vm, frame, least, span) || !machine_code_has_stack(vm)) &&                          \
        start != START_SPARE_CALL)                                                                                     \
        return compiled_enter_slowly(vm, frame);

#define ENTER_INLINED(least, span)                                                                                     \
    if (!frame_may_enter_directly(vm, frame, least, span))                                                             \
        return compiled_enter_slowly(vm, frame);

#define TRY_FRAMELESS(symbol, parameter_count)                                                                         \
    if ((resumption = frameless_attempt(vm, frame, symbol, parameter_count)).tag != KIND_UNINIT)                       \
        return resumption;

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
#define POLL(index, saving)                                                                                            \
    if (UNLIKELY(vm->interrupts)) {                                                                                    \
        saving resumption = goes_on_at(&ops[index]);                                                                   \
        goto goes_on;                                                                                                  \
    }

#define BY_CHANCE(condition, chance) __builtin_expect_with_probability(condition, 1, chance)

ALWAYS_INLINE ListView view_of(const Array *array)
{
    return (ListView){array, array->values, array->keys ? 0 : array->used};
}

/* The whole of a SetElement, if that puts an uncounted value over another in an unshared list. The view then stands. */
ALWAYS_INLINE bool replace_in_view(const Machine *m, const Fields *op)
{
    Value key = raw_input(m, op, FIELD_C), value = raw_input(m, op, FIELD_D);
    const ListView *view = VIEW_OF(op);

    if (key.tag != KIND_INT || (uint64_t)key.integer >= view->length || view->array->header.count != 1 ||
        !value_is(value, MAY_BE_NULL | MAY_BE_BOOL | MAY_BE_NUMBER))
        return false;

    Value *element = &view->values[key.integer];
    if (element->tag - KIND_NULL > KIND_DOUBLE - KIND_NULL)
        return false;
    value_store(element, value);
    consume(m, op, FIELD_C);
    consume(m, op, FIELD_D);
    return true;
}

ALWAYS_INLINE Outcome outcome_of_call(Value result)
{
    return done_unless_thrown(result.tag != KIND_UNINIT);
}

ALWAYS_INLINE CompiledStart start_of_call(const Fields *op)
{
    return op->options & OPTION_CHECKED ? START_CHECKED_CALL : START_CALL;
}

ALWAYS_INLINE Outcome call_function(const Machine *m, const Fields *op, const Function *function, Value *result)
{
    Frame *callee = record_at(m, op->b);

    *result = LIKELY(function->compiled) ? compiled_run(VM(m), function, callee, start_of_call(op))
                                         : compiled_call_other(VM(m), callee, start_of_call(op));
    return outcome_of_call(*result);
}

/* These are of the function `called`, which generated C has declared. The second is followed by the other case. */
#define CALL_INLINED(symbol)                                                                                           \
    outcome_of_call(result = LIKELY(called->compiled == (symbol))                                                      \
                                 ? symbol##_inlined(vm, record_at(&m, op.b), start_of_call(&op), called->compiled_ops) \
                                 : compiled_call_other(vm, record_at(&m, op.b), start_of_call(&op)))
#define EXPECT_CALLEE(symbol)                                                                                          \
    called->compiled == (symbol)                                                                                       \
        ? outcome_of_call(result = symbol(vm, record_at(&m, op.b), start_of_call(&op), called->compiled_ops))          \
        :

ALWAYS_INLINE Outcome call_slowly(const Machine *m, const Fields *op, Value *result)
{
    *result = stitched_call_slowly(VM(m), FRAME(m), AT(op));
    return outcome_of_call(*result);
}

ALWAYS_INLINE Outcome run_plainly(Machine *m, RegisterOp kind, const Op *op)
{
    PlainOutcome done = plain_operations[kind](VM(m), FRAME(m), op, PLACE(m));

    PLACE(m) = done.place;
    return done.outcome;
}

/* Leaves the function, unless the Op gives up. */
#define RETURN_PLAINLY(index)                                                                                          \
    resumption = plain_return(vm, frame, &ops[index]);                                                                 \
    if (LIKELY(resumption.tag != TAG_GOES_ON))                                                                         \
        return resumption;

/* Stores a result in a local, of whose old value this much is known. False if that threw. */
ALWAYS_INLINE bool overwrite(const Machine *m, const Fields *op, KindMask old_kinds, Value result)
{
    Value *cell = frame_cell(FRAME(m), op->a);
    if (old_kinds == MAY_BE_STRING) {
        Value old = value_load(cell);
        value_store(cell, result);
        return drop_string(m, old);
    }
    return assign_over(m, op, cell, value_with_kinds(value_load(cell), old_kinds), result);
}

/* A return that has its result releases each cell that may be counted, and then ends with `leave`. */
ALWAYS_INLINE bool release_known(const Machine *m, const Fields *op, intptr_t offset, KindMask kinds)
{
    Value value = value_with_kinds(value_load(frame_cell(FRAME(m), offset)), kinds);
    return kinds == MAY_BE_STRING ? drop_string(m, value) : release_on_return(m, op, &value);
}

ALWAYS_INLINE Value leave(const Machine *m, bool released, Value result)
{
    return LIKELY(released) ? result : stitched_drop_result(VM(m), FRAME(m), result);
}

#include "runtime/vm/compiled/frameless_operations.h"
