/* runtime/vm/constraint.c: declared types. A class that is not declared yet has no instances, so none is loaded. */
#include "runtime/vm/constraint.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"
#include "value/string_builder.h"

/* Whether the name is self or parent. If so, `*class` is what it means, or NULL. */
static bool resolve_keyword(Slice name, const Class *self, const Class **class)
{
    if (slice_equal_folded(name, SLICE("self")))
        *class = self;
    else if (slice_equal_folded(name, SLICE("parent")))
        *class = self ? self->parent : NULL;
    else
        return false;
    return true;
}

static bool class_is_all_of(Vm *vm, const Class *class, const StringList *names, const Class *self)
{
    for (uint32_t i = 0; i < names->count; i++) {
        const String *name = names->items[i];
        const Class *wanted;

        if (string_equal(name, class->name))
            continue;
        if (!resolve_keyword(string_slice(name), self, &wanted))
            wanted = class_find(vm, string_slice(name));
        if (!wanted || !class_is_a(class, wanted))
            return false;
    }
    return true;
}

bool constraint_admits_class(Vm *vm, const Constraint *constraint, const Class *class, const Class *self)
{
    if (!constraint->spelling || (constraint->kinds & MAY_BE_OBJECT))
        return true;
    VEC_EACH (intersection, constraint->classes) {
        if (class_is_all_of(vm, class, intersection, self))
            return true;
    }
    return false;
}

static bool is_callable(Vm *vm, Value value)
{
    Callable callable;

    if (!callable_resolve(vm, value, &callable, NULL))
        return false;
    callable_release(vm, &callable);
    return true;
}

bool constraint_admits(Vm *vm, const Constraint *constraint, Value value, const Class *self, const Class *called)
{
    if (value_is(value, constraint->kinds) || !constraint->spelling)
        return true;
    if (value_kind(value) == KIND_OBJECT) {
        if (constraint_admits_class(vm, constraint, value.object->class, self))
            return true;
        if ((constraint->flags & CONSTRAINT_STATIC) && called && class_is_a(value.object->class, called))
            return true;
    }
    return (constraint->flags & CONSTRAINT_CALLABLE) && is_callable(vm, value);
}

bool constraint_coerce(Vm *vm, const Constraint *constraint, Value *value, const Class *self, const Class *called,
                       bool strict)
{
    if (constraint_admits(vm, constraint, value_load(value), self, called))
        return true;
    return !vm_threw(vm) && value_coerce(vm->cx, value, constraint->kinds, strict) && !vm_threw(vm);
}

String *constraint_describe(Vm *vm, const Constraint *constraint, const Class *self, const Class *called)
{
    StringBuilder out = {.cx = vm->cx};

    for (const char *rest = constraint->spelling ? constraint->spelling->data : "mixed"; *rest;) {
        Slice word = {rest, MAX(strcspn(rest, "?|&()"), 1)};
        const Class *class = NULL;

        if (!resolve_keyword(word, self, &class) && slice_equal(word, SLICE("static")))
            class = called;
        builder_append(&out, class ? slice_of(class->name->data) : word);
        rest += word.length;
    }
    return builder_finish(&out);
}

bool vm_is_strict(const Vm *vm)
{
    const Function *function = vm->frame ? vm->frame->function : NULL;
    return function && !function->is_builtin && (function->info->flags & FUNC_STRICT_TYPES);
}
