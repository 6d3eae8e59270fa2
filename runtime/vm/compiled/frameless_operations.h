/* runtime/vm/compiled/frameless_operations.h: how a frameless function starts, calls and ends, in generated C.
 *
 * Its frame is a C variable, whose address the operations that it may use never let out.
 */
#pragma once

#define FRAMELESS_PARAMETERS                                                                                           \
    Vm *vm, Function *function, uint64_t tags, int64_t self, int64_t p0, int64_t p1, int64_t p2, int64_t p3, int64_t p4

#define FRAMELESS_ARGUMENTS vm, function, tags, self, p0, p1, p2, p3, p4

/* A function that calls itself is split. Its entry makes sure of those sites, and the rest then needs no Ops for them.
 */
#define REQUIRE_RECURSION(index)                                                                                       \
    if (UNLIKELY(function->compiled_ops[index].x.function != function))                                                \
        return VALUE_UNINIT;

enum {
    /* Frames for more would have exhausted the default memory_limit, so an endless recursion still ends. */
    MOST_TAIL_CALLS = 1 << 20
};

#define BEGIN_FRAMELESS(frame_bytes)                                                                                   \
    Value cells[(frame_bytes) / sizeof(Value)];                                                                        \
    Frame *const frame = (Frame *)cells;                                                                               \
    Op *const ops = function->compiled_ops;                                                                            \
    Machine m = {vm, frame, NULL};                                                                                     \
    Outcome outcome;                                                                                                   \
    Resumption resumption;                                                                                             \
    uint32_t exit;                                                                                                     \
    const uint32_t start = START_CALL;                                                                                 \
    uint32_t tail_calls = 0;                                                                                           \
    again:                                                                                                             \
    value_store(&frame->self, (Value){.integer = self, .tag = frameless_field(tags, 1)});                              \
    frame->function = function;                                                                                        \
    frame->argc = frameless_field(tags, 0);                                                                            \
    frame->flags = 0;

#define RECEIVE(position)                                                                                              \
    value_store(&frame->cells[position], (Value){.integer = p##position, .tag = frameless_field(tags, 2 + (position))});

#define ENTER_FRAMELESS(least, has_calls)                                                                              \
    if (UNLIKELY(frame->argc < (least)) || ((has_calls) && !machine_code_has_stack(vm)))                               \
        return VALUE_UNINIT;

#define RECURSE(body) call_frameless(&m, &op, function, body, &result)

#define RECURSE_AT_TAIL(body)                                                                                          \
    OUTCOME_SLOW;                                                                                                      \
    const FramelessArguments all = frameless_arguments(record_at(&m, op.b), (uint32_t)op.c);                           \
    tags = all.tags, self = all.self, p0 = all.p0, p1 = all.p1, p2 = all.p2, p3 = all.p3, p4 = all.p4;                 \
    if (LIKELY(++tail_calls < MOST_TAIL_CALLS))                                                                        \
    goto again

#define END_FRAMELESS                                                                                                  \
    exits:                                                                                                             \
    RARE(goes_on)                                                                                                      \
    return VALUE_UNINIT;

/* `code` may be NULL. */
ALWAYS_INLINE Outcome call_frameless(const Machine *m, const Fields *op, Function *function, FramelessCode *code,
                                     Value *result)
{
    if (UNLIKELY(!code))
        return OUTCOME_SLOW;
    *result = frameless_call(VM(m), code, function, record_at(m, op->b), (uint32_t)op->c);
    return done_if(result->tag != KIND_UNINIT);
}

/* As EXPECT_CALLEE. */
#define EXPECT_FRAMELESS(symbol) called->frameless == (symbol) ? call_frameless(&m, &op, called, symbol, &result):
