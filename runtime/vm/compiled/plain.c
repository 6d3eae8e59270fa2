#include "runtime/vm/compiled/plain.h"

#include "runtime/vm/register/all.h"
#include "runtime/vm/stitch/run.h"

static Outcome finish_value(const Machine *m, const Op *op, Outcome outcome, Value result)
{
    return outcome == OUTCOME_DONE ? done_unless_thrown(put_result(m, op, result)) : outcome;
}

static Outcome finish_test(const Machine *m, const Op *op, Outcome outcome)
{
    if (op->variant != VARIANT_PLAIN || outcome > OUTCOME_TRUE)
        return outcome;
    return done_unless_thrown(put_result(m, op, value_bool(outcome != (Outcome) !!(op->options & OPTION_NEGATES))));
}

#define PLAIN(name, function, statements)                                                                              \
    static PlainOutcome plain_##function(Vm *vm, Frame *frame, const Op *op, Value *place)                             \
    {                                                                                                                  \
        Machine m = {vm, frame, place};                                                                                \
        const Fields fields = fields_of(op);                                                                           \
        Outcome outcome;                                                                                               \
        statements;                                                                                                    \
        return (PlainOutcome){outcome, m.place};                                                                       \
    }
#define PLAIN_VALUE(name, function)                                                                                    \
    PLAIN(name, function, Value result = VALUE_NULL; outcome = function(&m, &fields, &result);                         \
          outcome = finish_value(&m, op, outcome, result))
#define PLAIN_EFFECT(name, function) PLAIN(name, function, outcome = function(&m, &fields))
#define PLAIN_TEST(name, function) PLAIN(name, function, outcome = finish_test(&m, op, function(&m, &fields)))
#define PLAIN_BRANCH PLAIN_EFFECT
#define PLAIN_CALL(name, function)
#define PLAIN_RETURN(name, function)
#define PLAIN_YIELD(name, function)
#define PLAIN_SWITCH(name, function)
#define PLAIN_OWN(name, function)

#define REGISTER_OP(name, form, function, ...) PLAIN_##form(name, function)
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP

#undef PLAIN
#define PLAIN(name, function, statements) [R_##name] = plain_##function,

PlainOperation *const plain_operations[REGISTER_OP_COUNT] = {
#define REGISTER_OP(name, form, function, ...) PLAIN_##form(name, function)
#include "runtime/vm/register/ops.def"
#undef REGISTER_OP
};

Value plain_return(Vm *vm, Frame *frame, const Op *op)
{
    const Fields fields = fields_of(op);
    Value result = VALUE_NULL;
    Outcome outcome = run_return(&(Machine){vm, frame, NULL}, &fields, &result);

    if (UNLIKELY(outcome == OUTCOME_SLOW))
        return goes_on_at(NULL);
    return LIKELY(outcome == OUTCOME_DONE) ? result : stitched_drop_result(vm, frame, result);
}
