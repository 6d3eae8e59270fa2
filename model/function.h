/* model/function.h: a function or method as a program sees it: a declaration, in a scope, under a name.
 *
 * A subclass shares the Function of each method that it inherits. Each class that uses a trait has its own copies, and
 * so has each scope that a closure, an initializer or an included file runs in.
 */
#pragma once

#include "bytecode/metadata.h"

struct Frame;
struct Op;
struct Vm;

/* See runtime/vm/native.h. */
typedef Value NativeFunction(struct Vm *vm, Value *args);

/* See runtime/vm/compiled/image.h. */
typedef Value CompiledCode(struct Vm *vm, struct Frame *frame, uint32_t start, struct Op *ops);

/* See runtime/vm/compiled/frameless.h. */
struct Function;
typedef Value FramelessCode(struct Vm *vm, struct Function *function, uint64_t tags, int64_t self, int64_t first,
                            int64_t second, int64_t third, int64_t fourth, int64_t fifth);

enum {
    VARIADIC_SPAN = 1 << 30 /* the `direct_span` of a function that takes any number of arguments */
};

typedef struct Function {
    /* The runtime's, and zero until the first call. A call with `direct_min + n` arguments, for any n below
     * `direct_span`, may start at `entry`. */
    const struct Op *entry;
    uint32_t direct_min, direct_span;
    uint32_t machine_entries[2]; /* offsets in the machine code: for any arguments, and for checked ones */
    CompiledCode *compiled;      /* while it is installed */
    struct Op *compiled_ops;     /* that it stands for */
    FramelessCode *frameless;    /* the same, if it has any */
    NativeFunction *native;
    struct NativeSignature *signature;
    struct HostBinding *binding; /* of a native function that is not builtin */
    struct Code *code;
    const char *display_name;
    Value *statics; /* one for each static variable, KIND_UNINIT or a reference; a closure has its own */

    const FuncInfo *info;
    String *name;       /* a trait's method may have an alias */
    uint32_t modifiers; /* and another visibility */
    uint32_t slot;      /* of a method that is not private: its place in the `vtable` of its class and all subclasses */
    int32_t frameless_wait;           /* the runtime's: how many calls until it next tries that code */
    bool takes_refs;                  /* some parameter is by reference */
    bool is_builtin;                  /* declared by the system library */
    bool keeps_code;                  /* the runtime's: its code must not be dropped, or has been once */
    Class *scope;                     /* what `self` means, or NULL */
    const struct Function *prototype; /* the first declaration of the method that this one overrides, or NULL */

    /* Where it is declared. The user of the model decides what a source unit is. */
    struct SourceUnit *unit;
    uint32_t index;

    /* For the stand-in of an undefined method: the __call or __callStatic that receives `name` and the arguments. */
    struct Function *forwards_to;
    struct Function *next_variant; /* the same declaration in another scope */
} Function;

static inline Function *function_new(Arena *arena, const FuncInfo *info, struct SourceUnit *unit, uint32_t index)
{
    Function *function = ARENA_NEW(arena, Function);

    *function = (Function){
        .info = info, .name = info->name, .modifiers = info->modifiers, .slot = NO_INDEX, .unit = unit, .index = index};
    VEC_EACH (param, info->params)
        function->takes_refs |= param->flags & PARAM_BY_REF;
    return function;
}

static inline bool function_is_variadic(const FuncInfo *info)
{
    return info->params.count && (VEC_LAST(info->params).flags & PARAM_VARIADIC);
}

/* Its `default_text`, without the backslash that may start the name of a class constant. */
static inline Slice param_default_name(const ParamInfo *param)
{
    return slice_from(string_slice(param->default_text), param->default_text->data[0] == '\\');
}

/* The parameter that receives the argument at `position`, or NULL. */
static inline const ParamInfo *function_param_at(const FuncInfo *info, uint32_t position)
{
    if (position < info->params.count)
        return &info->params.items[position];
    return function_is_variadic(info) ? &VEC_LAST(info->params) : NULL;
}
