/* runtime/vm/stitch/stencils.c: the source of the stencils. It is compiled to assembly, and never linked.
 *
 * Going on to other machine code is written as a tail call. The
 * code of a frame returns its result, or KIND_UNINIT once an exception has left it.
 */
#define MAKES_STENCILS

#include "runtime/vm/register/all.h"
#include "runtime/vm/register/give_up.h"
#include "runtime/vm/stitch/run.h"
#include "runtime/vm/stitch/stencil.h"

typedef Value MachineCode(void);
MachineCode hole_next, hole_taken;
Value hand_on(Value result) __asm__("hole_next");
Value hole_slow(const Op *op), hole_threw(const Op *op);

ALWAYS_INLINE Value literal_hole(Datum payload, const char *tag)
{
    return (Value){.integer = payload.integer, .tag = (uintptr_t)tag};
}

ALWAYS_INLINE Op *own_op(void)
{
    return AT(NULL);
}

/* Only the stencils of STENCIL_LIST use it. */
UNUSED ALWAYS_INLINE Fields holes(InputForm b, InputForm c, InputForm d, uint8_t options, uint8_t choice)
{
    return (Fields){.a = (intptr_t)hole_a,
                    .b = (intptr_t)hole_b,
                    .c = (intptr_t)hole_c,
                    .d = (intptr_t)hole_d,
                    .options = options,
                    .choice = choice,
                    .is_stencil = true,
                    .forms = {b, c, d},
                    .literals = {literal_hole(WIDE_HOLE(payload_b, ), hole_tag_b),
                                 literal_hole(WIDE_HOLE(payload_c, ), hole_tag_c),
                                 literal_hole(WIDE_HOLE(payload_d, ), hole_tag_d)}};
}

ALWAYS_INLINE MachineCode *code_at(uint32_t offset)
{
    return (MachineCode *)((char *)WIDE_HOLE(base, ).place + offset);
}

/* gcc would not always make this a tail call, and shape.awk could not tell it from a real one. */
ALWAYS_INLINE Value go_to(uint32_t offset)
{
    __asm__ volatile("jmp\t*%0" : : "r"(code_at(offset)) : "memory");
    return hole_next();
}

ALWAYS_INLINE Value resume(Resumption resumption)
{
    return LIKELY(resumption.tag == TAG_GOES_ON) ? go_to((uint32_t)resumption.integer) : resumption;
}

#define LEAVE_UNLESS_DONE(outcome)                                                                                     \
    if (UNLIKELY((outcome) == OUTCOME_SLOW))                                                                           \
        return hole_slow(own_op());                                                                                    \
    if (UNLIKELY((outcome) == OUTCOME_THREW))                                                                          \
    return hole_threw(own_op())

/* The body of each form's stencils */

#define BODY_VALUE(function, variant)                                                                                  \
    Value result;                                                                                                      \
    Outcome outcome = function(&m, &op, &result);                                                                      \
    LEAVE_UNLESS_DONE(outcome);                                                                                        \
    return hand_on(result);

#define BODY_EFFECT(function, variant)                                                                                 \
    Outcome outcome = function(&m, &op);                                                                               \
    LEAVE_UNLESS_DONE(outcome);                                                                                        \
    return hole_next();

#define BODY_TEST(function, variant)                                                                                   \
    Outcome outcome = function(&m, &op);                                                                               \
    LEAVE_UNLESS_DONE(outcome);                                                                                        \
    if ((variant) == VARIANT_PLAIN)                                                                                    \
        return hand_on(value_bool(outcome));                                                                           \
    return __builtin_expect_with_probability(outcome == ((variant) == VARIANT_IF), 1, 0.2) ? hole_taken() : hole_next();

#define BODY_BRANCH BODY_TEST

#define BODY_CALL(function, variant)                                                                                   \
    MachineCode *entry = code_at(function(&m, &op)->machine_entries[!!(op.options & OPTION_CHECKED)]);                 \
    frame_register = record_at(&m, op.b);                                                                              \
    Value result = entry();                                                                                            \
    frame_register = (Frame *)((char *)frame_register - op.b);                                                         \
    return LIKELY(result.tag != KIND_UNINIT) ? hand_on(result) : hole_threw(own_op());

#define BODY_RETURN(function, variant)                                                                                 \
    Value result;                                                                                                      \
    Outcome outcome = function(&m, &op, &result);                                                                      \
    if (UNLIKELY(outcome == OUTCOME_SLOW))                                                                             \
        return hole_slow(own_op());                                                                                    \
    return LIKELY(outcome == OUTCOME_DONE) ? result : stitched_drop_result(vm_register, frame_register, result);

#define BODY_YIELD(function, variant)                                                                                  \
    Outcome outcome = function(&m, &op);                                                                               \
    LEAVE_UNLESS_DONE(outcome);                                                                                        \
    return VALUE_NULL;

#define BODY_SWITCH(function, variant) return go_to(function(&m, &op)->machine_code);

#define STENCIL(key, form, function, b, c, d, variant, options, choice)                                                \
    MachineCode stencil_##key;                                                                                         \
    Value stencil_##key(void)                                                                                          \
    {                                                                                                                  \
        Machine m = {0};                                                                                               \
        const Fields op = holes(b, c, d, options, choice);                                                             \
        BODY_##form(function, variant)                                                                                 \
    }

/* The build lists them all, in parts that are compiled at the same time. */
#ifdef STENCIL_LIST
#include STENCIL_LIST
#else

/* The pieces. Each is named by the number of its Piece. */
#define PIECE(number, key, parameter)                                                                                  \
    _Static_assert((key) == (number), "it is named by its key");                                                       \
    Value stencil_##number(parameter);                                                                                 \
    Value stencil_##number(parameter)

PIECE(1, PIECE_CALLED_COLD, void)
{
    return stitched_call_cold(vm_register, frame_register);
}

PIECE(2, PIECE_GAVE_UP, const Op *op)
{
    return resume(stitched_give_up(vm_register, frame_register, op));
}

PIECE(3, PIECE_THREW, const Op *op)
{
    return resume(stitched_unwind(vm_register, frame_register, op));
}

/* Branches unless there is stack for the frame, and it has from `b` arguments to fewer than `b` + `c`. */
PIECE(4, PIECE_GUARD_ENTRY, void)
{
    return frame_may_enter_directly(vm_register, frame_register, (uint32_t)(uintptr_t)hole_b,
                                    (uint32_t)(uintptr_t)hole_c) &&
                   machine_code_has_stack(vm_register)
               ? hole_next()
               : hole_taken();
}

PIECE(5, PIECE_ENTER_SLOWLY, void)
{
    return resume(stitched_enter_slowly(vm_register, frame_register));
}

PIECE(6, PIECE_PUT, Value result)
{
    value_store(frame_cell(frame_register, (intptr_t)hole_a), result);
    return hole_next();
}

PIECE(7, PIECE_PUT_OVER, Value result)
{
    return assign(NULL, NULL, frame_cell(frame_register, (intptr_t)hole_a), result) ? hole_next()
                                                                                    : hole_threw(own_op());
}

PIECE(8, PIECE_DISCARD, Value result)
{
    return drop(NULL, NULL, result) ? hole_next() : hole_threw(own_op());
}

PIECE(9, PIECE_NEGATE, Value truth)
{
    return hand_on((Value){.integer = truth.integer, .tag = truth.tag ^ (KIND_TRUE ^ KIND_FALSE)});
}

PIECE(10, PIECE_JUMP, void)
{
    return hole_taken();
}

PIECE(11, PIECE_POLL, void)
{
    if (LIKELY(!vm_register->interrupts))
        return hole_taken();
    return stitched_poll(vm_register, frame_register, own_op()) ? hole_taken() : hole_threw(own_op());
}

PIECE(12, PIECE_CALL_SLOWLY, void)
{
    Value result = stitched_call_slowly(vm_register, frame_register, own_op());
    return LIKELY(result.tag != KIND_UNINIT) ? hand_on(result) : hole_threw(own_op());
}

/* Each has its own jump, which the processor then predicts. */
PIECE(13, PIECE_STEPS, void)
{
    return resume(stitched_give_up(vm_register, frame_register, own_op()));
}

/* Goes on until the count at `x` runs out. */
PIECE(14, PIECE_WAIT, void)
{
    if (LIKELY(--*DATUM_X(NULL).count > 0))
        return hole_next();
    return interpret_rest(vm_register, frame_register, own_op());
}

PIECE(15, PIECE_INTERPRET, void)
{
    return interpret_rest(vm_register, frame_register, own_op());
}

#endif
