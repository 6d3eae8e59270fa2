#include "runtime/vm/register/caches.h"

#include "base/memory.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/property.h"

enum {
    MEMBER_CACHE_BITS = 12
};

typedef struct MemberEntry {
    const void *site;
    const Class *class;
    const void *answer; /* may be NULL */
} MemberEntry;

typedef struct MemberCache {
    MemberEntry entries[1 << MEMBER_CACHE_BITS];
} MemberCache;

/* True if `*entry` has the answer. Otherwise it has been claimed, and the caller stores the answer there. */
ALWAYS_INLINE bool recall(Vm *vm, const void *site, const Class *class, MemberEntry **entry)
{
    if (UNLIKELY(!vm->member_cache))
        vm->member_cache = must_calloc(1, sizeof(MemberCache));
    uint64_t hash = ((uintptr_t)site * 31 + (uintptr_t) class) * 0x9e3779b97f4a7c15U;

    *entry = &vm->member_cache->entries[hash >> (64 - MEMBER_CACHE_BITS)];
    if (LIKELY((*entry)->site == site && (*entry)->class == class))
        return true;
    **entry = (MemberEntry){site, class, NULL};
    return false;
}

void member_cache_clear(Vm *vm)
{
    if (vm->member_cache)
        memset(vm->member_cache, 0, sizeof(MemberCache));
}

static const Immediate *immediates(const Frame *frame, const Op *op)
{
    return frame->function->code->body->code.items[op->step].imm;
}

const Property *plain_property(const Class *class, const String *name, const Class *scope, bool for_write)
{
    const Property *property = property_find_accessible(class, name, scope);

    if (!property || property->slot == NO_INDEX || property->hooks[HOOK_GET] || property->hooks[HOOK_SET])
        return NULL;
    return !for_write || (property_is_settable(property, scope) && !property_refuses_writes(property)) ? property
                                                                                                       : NULL;
}

const Value *cache_property(Vm *vm, const Frame *frame, Op *op, const Object *object)
{
    const String *name = ((const Value *)((const char *)op + op->d))->string;
    Class *class = object->class;
    MemberEntry first = {0}, *entry = &first;

    if (!class->properties.entries.count)
        return object->dynamic && !class->native && !(object->flags & OBJECT_LAZY)
                   ? array_find_name(object->dynamic, name)
                   : NULL;
    if (!op->x.class || !recall(vm, op, class, &entry))
        entry->answer = plain_property(class, name, frame->function->scope, false);
    if (!entry->answer)
        return NULL;
    op->x.class = class;
    op->c = slot_offset(entry->answer);
    return (const Value *)((const char *)object + op->c);
}

void property_cache_fill(PropertyCache *cache, const Property *property)
{
    const Constraint *constraint = &property->info->constraint;

    if (cache->property != property)
        cache->admitted = NULL;
    cache->property = property;
    cache->offset = (uint32_t)slot_offset(property);
    cache->kinds = constraint->spelling ? constraint->kinds : MAY_BE_ANY;
    cache->replaceable = property->modifiers & MOD_READONLY ? MAY_BE_UNINIT : MAY_BE_UNINIT | MAY_BE_ANY;
}

bool cache_written_property(Vm *vm, const Frame *frame, PropertyCache *cache, const Class *class)
{
    MemberEntry first = {0}, *entry = &first;

    if (!cache->class || !recall(vm, cache, class, &entry))
        entry->answer = plain_property(class, cache->name, frame->function->scope, true);
    if (!entry->answer)
        return false;
    cache->class = class;
    property_cache_fill(cache, entry->answer);
    return true;
}

bool method_is_plainly_callable(const Function *method, const Class *scope)
{
    if (method->modifiers & MOD_HIDDEN)
        return scope && (scope->traits & IS_BUILTIN);
    if ((method->modifiers & MOD_PUBLIC) || method->scope == scope)
        return true;
    return (method->modifiers & MOD_PROTECTED) && class_is_related(scope, method->scope);
}

static Function *plain_method(const Op *op, const Class *class, Slice name, const Class *scope)
{
    Function *own = scope && class_is_a(class, scope) ? class_find_method(scope, name) : NULL;
    Function *method =
        own && own->scope == scope && (own->modifiers & MOD_PRIVATE) ? own : class_find_method(class, name);

    if (!method || (method->modifiers & MOD_STATIC) || !method_is_plainly_callable(method, scope))
        return NULL;
    return !method->takes_refs || (op->options & OPTION_CAUTIOUS) ? method : NULL;
}

bool cache_method(Vm *vm, const Frame *frame, Op *op, Class *class)
{
    MemberEntry first = {0}, *entry = &first;

    if (!op->x.class || !recall(vm, op, class, &entry)) {
        const String *name = immediates(frame, op)[1].operand.literal->string;
        entry->answer = plain_method(op, class, string_slice(name), frame->function->scope);
    }
    if (!entry->answer)
        return false;
    op->x.class = class;
    op->method = (Function *)entry->answer;
    return true;
}

bool cache_late_constant(Vm *vm, const Frame *frame, Op *op, Class *class)
{
    MemberEntry *entry;

    /* A constant that has not been evaluated yet will be by the next time. */
    if (!recall(vm, op, class, &entry) || !entry->answer)
        entry->answer =
            class_constant_find(class, immediates(frame, op)[1].operand.literal->string, frame->function->scope);
    if (!entry->answer)
        return false;
    op->x.class = class;
    op->constant = entry->answer;
    return true;
}

const Class *cache_named_class(Vm *vm, const Frame *frame, Op *op, const Class *subject)
{
    MemberEntry *entry;

    /* A class cannot gain an ancestor that was not declared before it. */
    if (recall(vm, op, subject, &entry))
        return NULL;
    op->x.class = class_find(vm, string_slice(immediates(frame, op)[1].operand.literal->string));
    return op->x.class;
}

/* Remembers the class that a constraint names where that is all it says; otherwise the class of the value. */
static bool admits_class(Vm *vm, const Class **admitted, const Constraint *constraint, const Class *class,
                         const Class *scope)
{
    MemberEntry first = {0}, *entry = &first;

    if (!*admitted || !recall(vm, admitted, class, &entry)) {
        bool is_callable = (constraint->flags & CONSTRAINT_CALLABLE) && class == vm->known_classes[KNOWN_Closure];
        entry->answer = is_callable || constraint_admits_class(vm, constraint, class, scope) ? class : NULL;
    }
    if (!entry->answer || *admitted)
        return entry->answer;

    *admitted = class;
    VEC_EACH (intersection, constraint->classes) {
        const Class *named = intersection->count == 1 ? class_find(vm, string_slice(intersection->items[0])) : NULL;
        if (named && class_is_a(class, named))
            *admitted = named;
    }
    return true;
}

bool cache_property_admits(Vm *vm, PropertyCache *cache, Value value)
{
    const Property *property = cache->property;

    value = value_deref(value);
    if (value_is(value, cache->kinds))
        return true;
    return value_kind(value) == KIND_OBJECT &&
           admits_class(vm, &cache->admitted, &property->info->constraint, value.object->class, property->owner);
}

bool cache_frame_admits(Vm *vm, const Frame *frame, Op *op, const ParamInfo *param, Value value)
{
    const Function *function = frame->function;
    const Constraint *constraint = param ? &param->constraint : &function->info->returns;

    /* A reference in a temporary is being returned as one. */
    if (value.tag == TAG_REF && !param && is_temp(op, FIELD_B))
        return false;
    value = value_deref(value);
    if (value_is(value, (KindMask)op->d))
        return true;
    if (value_kind(value) != KIND_OBJECT)
        return false;
    if ((constraint->flags & CONSTRAINT_STATIC) && value.object->class == frame_static_class(frame))
        return true;
    return admits_class(vm, &op->x.admitted, constraint, value.object->class, function->scope);
}
