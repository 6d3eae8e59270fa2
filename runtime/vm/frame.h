/* runtime/vm/frame.h: activation records, and what a trace or a builtin may ask about them.
 *
 * A caller builds the callee's record on its own evaluation stack and evaluates the arguments just above it, where
 * they become the callee's first cells. runtime/vm/code.h lays out the rest.
 */
#pragma once

#include "runtime/vm/vm.h"

typedef enum FrameFlags {
    FRAME_KEEPS_REF = 1,       /* the caller wants a returned reference as it is */
    FRAME_DYNAMIC = 2,         /* called through a value rather than by name */
    FRAME_ENTRY = 4,           /* called from C */
    FRAME_EXTRA_ARGUMENTS = 8, /* FrameExtras.arguments is set */
    FRAME_NAMED_EXTRAS = 16,   /* until entry, and in a native frame: an array of unknown named arguments follows */
    FRAME_VARIABLES = 32,      /* FrameExtras.variables is set */
    FRAME_GENERATOR = 64,
    FRAME_LEAVING = 128,       /* its locals are being released: traces leave it out */
    FRAME_UNTRACED = 256,      /* of a native frame: traces have no entry for it, but it is the caller of the next */
    FRAME_SPARE_ARGUMENT = 512 /* FrameExtras.spare is set */
} FrameFlags;

struct Frame {
    /* $this, or the class that `static` means, or KIND_UNINIT. An object without the COUNTED bit is borrowed.
     * Until a closure's function is entered, this is the Closure. */
    Value self;
    Function *function;
    Frame *caller;
    const void *position; /* what it is executing: see frame_step. NULL until it has been entered, and if native */
    uint32_t argc;        /* as passed */
    uint32_t flags;
    Value cells[];
};

_Static_assert(sizeof(Frame) == CELLS_PER_ACTIVATION * sizeof(Value), "max_stack_cells counts on this");

ALWAYS_INLINE Value *frame_cell(const Frame *frame, intptr_t offset)
{
    return (Value *)((char *)frame + offset);
}

static inline Object *frame_this(const Frame *frame)
{
    return value_kind(frame->self) == KIND_OBJECT ? frame->self.object : NULL;
}

/* What `static` means, or NULL. */
static inline Class *frame_static_class(const Frame *frame)
{
    if (value_kind(frame->self) == KIND_OBJECT)
        return frame->self.object->class;
    return frame->self.tag == KIND_CLASS ? frame->self.class : NULL;
}

/* The innermost frame, from `frame` outwards, that runs a user's code rather than a builtin's; or NULL. */
Frame *frame_find_user(Frame *frame);

/* Whether it is a builtin's that PHP would have compiled away: see CALL_UNTRACED. */
bool frame_is_untraced(const Frame *frame);
bool frame_result_is_unused(const Frame *frame);

/* The frame of the user's code that made the call, or NULL if a builtin did. */
const Frame *frame_direct_caller(const Frame *frame);
bool frame_has_strict_caller(const Frame *frame);

/* The class scope from which members are accessed now: that of the innermost frame that is not a builtin function. */
Class *vm_scope(const Vm *vm);

/* These need a frame that is not native. The instruction is NULL while its parameters are being checked. */
const Instruction *frame_instruction(const Frame *frame);
uint32_t frame_line(const Frame *frame);
const LocalList *frame_locals(const Frame *frame);
Value *frame_local(const Frame *frame, uint32_t local);

/* The Closure whose function is running, or NULL. */
Object *frame_closure(const Frame *frame);

/* The table that the frame's variables are attached to, or NULL. The frame frees the table when it ends, unless it is
 * a pseudomain's, which only borrows it. */
VariableTable *frame_variable_table(const Frame *frame);
void frame_set_variable_table(Frame *frame, VariableTable *table);

/* The current values of the passed arguments, without references; with the unknown named ones if `with_names`. */
Array *frame_arguments(Vm *vm, const Frame *frame, bool with_names);
