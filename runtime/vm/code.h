/* runtime/vm/code.h: a function's body as it runs: its frame layout, and a Step for each bytecode instruction.
 *
 * Both stay for the life of the Vm, but for late code (runtime/vm/nursery.h). The steps run alone until the function
 * has proved worth lowering: most code runs only once or twice. The register code is made again when more of the
 * program has been declared or an assumption about a callee fails. Old register code stays valid, and frames that are
 * in it pass into the new at their next slow path: wherever a Step has an `op`, the frame is exactly as the bytecode
 * describes it.
 */
#pragma once

#include "bytecode/frame_layout.h"
#include "runtime/vm/frame.h"

typedef struct Op Op;

/* How a call's activation record gets its function and `self`. */
typedef enum Binding {
    BINDING_NONE,   /* the push writes them */
    BINDING_FIXED,  /* the push does nothing. The call uses `function` and `self` */
    BINDING_OWN,    /* the same, but it passes on the caller's own `self` */
    BINDING_VIRTUAL /* the same again, and calls whatever overrides `function` */
} Binding;

typedef struct CallSite {
    uint32_t offset; /* of the activation record */
    uint32_t push;   /* the step */
    Binding binding; /* never returns to BINDING_NONE */
    /* An unbound call is first assumed to take its arguments by value. This says that some callee did not. */
    bool is_cautious;
    bool calls_more_than_getters; /* of a PushMethod, as far as it has run */
    Function *latest_method;
    Function *function; /* also of an unbound PushFunction that has run: PHP resolves its name only once */
    Value self;
} CallSite;

typedef struct Step {
    const Op *op;  /* the register code that starts here, or NULL */
    uint32_t base; /* the offset of the deepest cell that it pops, where its result goes; for a call, of the record */
    uint32_t top;  /* the offset just above the stack as it starts */
    union {
        CallSite *site;        /* that it begins, ends or passes to */
        const Value *constant; /* that a Constant has resolved to */
    };
    bool is_label;   /* control can arrive other than from the step before */
    bool gains_heat; /* it starts the function or a loop */
    bool has_moves;
    uint32_t compiled_start; /* while the function has compiled code: the CompiledStart for this step, or 0 */
} Step;

typedef struct Code {
    Step *steps;
    const Body *body;
    Arena *arena; /* of all this, and of its register code */
    FrameLayout layout;
    Op *ops; /* the latest register code */
    uint32_t op_count;
    const Op *checked_entry; /* as Function.entry, for a call that passes all arguments, with their declared types */
    int64_t heat;            /* how many more calls and turns of its loops it takes to be stitched */
    /* How many more steps may run before it is worth lowering: at first any, then those that lowering could not bind.
     */
    int64_t patience;
    struct Candidate *candidate; /* or NULL: see runtime/vm/compiled/install.h */
    struct StepRecord *observed; /* for each step, or NULL: see runtime/vm/compiled/observe.h */
    uint64_t observed_key;       /* its compiled_key, once it is observed */
    int32_t returned_slot;       /* of a method that only returns a property of $this: its offset. Otherwise 0 */
    uint32_t generation;         /* how often it has been lowered */
    uint32_t surprises;          /* how often a site has turned cautious */
    uint32_t generators;         /* that have a frame in it */
    bool is_running;             /* the nursery's mark */
} Code;

/* Each field is valid only while the frame has its flag. */
typedef struct FrameExtras {
    union {
        Array *arguments; /* those past the last parameter; for a variadic function, as they were passed */
        Value spare;      /* in place of that, if there is only one and it is not counted */
    };
    VariableTable *variables;
    Object *generator; /* borrowed */
} FrameExtras;

_Static_assert(sizeof(FrameExtras) <= EXTRAS_CELLS * sizeof(Value), "the layout has room for them");

/* Reads and verifies the body of a function that has one, on its first call. */
Code *function_load_code(Vm *vm, Function *function);

/* Where to go on at a label. Before the first lowering, that is an Op which only runs steps. */
const Op *code_op_at(const Code *code, uint32_t step);

static inline const Instruction *step_instruction(const Code *code, const Step *step)
{
    return &code->body->code.items[step - code->steps];
}

/* The next step that is not an assertion. There is one, unless `step` ends the flow. */
static inline const Step *step_after(const Code *code, const Step *step)
{
    do
        step++;
    while (op_is_assertion(step_instruction(code, step)->op));
    return step;
}

static inline FrameExtras *frame_extras(const Frame *frame)
{
    return (FrameExtras *)frame_cell(frame, frame->function->code->layout.starts[AREA_EXTRAS]);
}

static inline uint32_t code_iterator_offset(const Code *code, uint32_t iterator)
{
    return code->layout.starts[AREA_ITERATORS] + iterator * CELLS_PER_ITERATOR * (uint32_t)sizeof(Value);
}

static inline uint32_t code_closure_offset(const Code *code)
{
    return code->layout.starts[AREA_COUNTED + 1] - (uint32_t)sizeof(Value);
}

/* Frame.position is an Op, or one of these. */
enum {
    POSITION_IS_STEP = 1,
    POSITION_IS_PARAMETER = 2
};

static inline const void *step_position(const Step *step)
{
    return (const char *)step + POSITION_IS_STEP;
}

static inline Step *position_step(const void *position)
{
    return (Step *)((const char *)position - POSITION_IS_STEP);
}

static inline const void *parameter_position(const ParamInfo *param)
{
    return (const char *)param + POSITION_IS_PARAMETER;
}

/* The step that a frame is executing; NULL while it is being entered. */
Step *frame_step(const Frame *frame);

/* The function and the borrowed `self` that a bound call from `frame` has. */
ALWAYS_INLINE Function *bound_callee(const Frame *frame, Binding binding, Function *function, Value *self)
{
    if (binding == BINDING_FIXED)
        return function;
    Class *class = frame->self.tag == KIND_CLASS ? frame->self.class : frame->self.object->class;
    *self = function->modifiers & MOD_STATIC ? value_class(class)
                                             : (Value){.object = frame->self.object, .tag = KIND_OBJECT};
    return binding == BINDING_VIRTUAL ? class->vtable[function->slot] : function;
}
