/* runtime/vm/closure.h: Closure objects. The values that one has captured are its `slots`. */
#pragma once

#include "runtime/vm/call.h"
#include "runtime/vm/object.h"

typedef struct Closure {
    Function *function; /* in the scope that the closure is bound to */
    Value self;         /* owned: the bound $this, the class that `static` means, or KIND_UNINIT */
    Value *statics;     /* as Function.statics, on the heap; NULL until one is used */
} Closure;

static inline Closure *closure_of(const Object *object)
{
    return OBJECT_DATA(Closure, object);
}

static inline bool object_is_closure(const Vm *vm, const Object *object)
{
    return object->class == vm->known_classes[KNOWN_Closure];
}

/* What calling it calls, with `self` borrowed. A closure that only wraps a named function needs no Closure at entry. */
static inline Callable closure_callable_peek(Object *object)
{
    const Closure *closure = closure_of(object);
    bool is_anonymous = closure->function->info->flags & FUNC_CLOSURE;
    return (Callable){closure->function, is_anonymous ? value_object(object) : closure->self};
}

/* Borrows `self`. The caller stores a value, a reference or KIND_UNINIT in a slot for each capture. */
Object *closure_new(Vm *vm, Function *function, Value self);

/* The same, bound as one that is written in the frame's function is. */
static inline Object *closure_new_in(Vm *vm, Function *function, const Frame *frame)
{
    return closure_new(vm, function, frame_this(frame) ? value_object(frame->self.object) : frame->self);
}

/* The last of entering a closure's function: moves the Closure from `self` to a cell, and borrows its bound `self`. */
ALWAYS_INLINE void frame_adopt_closure(Frame *frame, Value *cell)
{
    Value closure = value_load(&frame->self), bound = value_load(&closure_of(closure.object)->self);

    value_store(cell, closure);
    bound.tag &= ~(uint64_t)COUNTED;
    value_store(&frame->self, bound);
}

/* What `f(...)` and Closure::fromCallable give. */
Object *closure_from_callable(Vm *vm, const Callable *callable);

/* A closure's size depends on its function, so it is not cloned as other objects are. */
Object *closure_clone(Vm *vm, const Object *object);

/* Its captured and static variables, by name. */
Array *closure_variables(Vm *vm, const Object *object);

/* Adds a function's static variables by name. `statics` is NULL if it has not used any yet. */
void add_static_variables(Vm *vm, Array *variables, const FuncInfo *info, const Value *statics);

/* The static variables that a running frame uses: its closure's or its function's, made on first use. */
Value *frame_statics(Vm *vm, const Frame *frame);
