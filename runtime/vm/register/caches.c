#include "runtime/vm/register/caches.h"

#include "base/memory.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/member/lookup.h"

/* True if `*entry` has the answer. Otherwise it has been claimed, and the caller stores the answer there. */
ALWAYS_INLINE bool recall(Vm *vm, const void *site, const Class *class, MemberEntry **entry)
{
    if (UNLIKELY(!vm->member_cache))
        vm->member_cache = must_calloc(1, sizeof(MemberCache));
    *entry = member_cache_entry(vm, site, class);
    if (LIKELY((*entry)->site == site && (*entry)->class == class))
        return true;
    **entry = (MemberEntry){site, class, {NULL}};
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

/* The offset of the slot that a read comes to, or 0. A hook may only return another slot. In a hook, neither is sure.
 */
static int32_t read_offset(const Class *class, const String *name, const Function *reader, bool may_be_hooked)
{
    const Property *property = property_find_accessible(class, name, reader->scope);

    if (!property || (property_is_hooked(property) && (!may_be_hooked || reader->name->data[0] == '$')))
        return 0;
    if (property->hooks[HOOK_GET])
        return getter_slot(property->hooks[HOOK_GET]);
    return property->slot == NO_INDEX ? 0 : slot_offset(property);
}

static NOINLINE const Value *find_dynamic_property(const Object *object, const String *name, bool is_quiet)
{
    static const Value missing = {.tag = KIND_NULL};
    const Class *class = object->class;

    if (class->native || (object->flags & OBJECT_LAZY))
        return NULL;
    const Value *found = object->dynamic ? array_find_name(object->dynamic, name) : NULL;
    if (found || !is_quiet)
        return found;
    return class->magic[MAGIC_ISSET] || class->magic[MAGIC_GET] ? NULL : &missing;
}

static NOINLINE const Value *remember_property(Vm *vm, const Frame *frame, Op *op, const Object *object,
                                               const String *name)
{
    MemberEntry first = {0}, *entry = &first;

    if (op->c)
        recall(vm, op, object->class, &entry);
    entry->offset = read_offset(object->class, name, frame->function, op->kind == R_GetProperty);
    op->c = MAX(op->c, 1);
    if (!entry->offset)
        return NULL;
    op->x.class = object->class;
    op->c = (int32_t)entry->offset;
    return (const Value *)((const char *)object + op->c);
}

const Value *cache_property(Vm *vm, const Frame *frame, Op *op, const Object *object, const String *name, bool is_quiet)
{
    if (!object->class->properties.entries.count)
        return find_dynamic_property(object, name, is_quiet);

    const MemberEntry *entry = member_cache_peek(vm, op, object->class);
    if (!entry)
        return remember_property(vm, frame, op, object, name);
    return entry->offset ? (const Value *)((const char *)object + entry->offset) : NULL;
}

void property_cache_fill(PropertyCache *cache, const Property *property)
{
    const Constraint *constraint = &property->info->constraint;

    if (cache->property != property)
        cache->admitted = NULL;
    cache->property = property;
    cache->offset = (uint32_t)slot_offset(property);
    cache->kinds = constraint->spelling ? constraint->kinds : MAY_BE_ANY;
    cache->is_readonly = property->modifiers & MOD_READONLY;
}

static Value *describe_dynamic_property(PropertyCache *cache, const Object *object)
{
    if (!object->dynamic || object->class->native || (object->flags & OBJECT_LAZY) || !cache->name->data[0])
        return NULL;

    Value *place = array_find_name(object->dynamic, cache->name);
    if (place)
        *cache = (PropertyCache){.offset = cache->offset, .kinds = MAY_BE_ANY, .name = cache->name};
    return place;
}

/* Here and in an Op that reads, an offset is set once the site has run, even if it found no slot. */
Value *cache_written_property(Vm *vm, const Frame *frame, PropertyCache *cache, Object *object)
{
    const Class *class = object->class;
    MemberEntry first = {0}, *entry = &first;

    if (!class->properties.entries.count)
        return describe_dynamic_property(cache, object);
    if (!cache->offset || !recall(vm, cache, class, &entry))
        entry->answer = plain_property(class, cache->name, frame->function->scope, true);
    cache->offset = MAX(cache->offset, 1);
    if (!entry->answer)
        return NULL;
    cache->class = class;
    if (cache->property != entry->answer)
        property_cache_fill(cache, entry->answer);
    return (Value *)((char *)object + cache->offset);
}

const void *remember_meaning(Vm *vm, const Frame *frame, const Op *op, const Class *class, const String *name)
{
    Lookup lookup = property_lookup(class, name, frame->function->scope);
    MemberEntry *entry;

    recall(vm, &op->x, class, &entry);
    if (lookup.meaning == MEANS_DECLARED)
        entry->answer = lookup.property;
    else if (lookup.meaning == MEANS_DYNAMIC)
        entry->answer = class;
    return entry->answer;
}

bool method_is_plainly_callable(const Function *method, const Class *scope)
{
    if (method->modifiers & MOD_HIDDEN)
        return scope && (scope->traits & IS_BUILTIN);
    if ((method->modifiers & MOD_PUBLIC) || method->scope == scope)
        return true;
    return (method->modifiers & MOD_PROTECTED) && class_is_related(scope, method->scope);
}

static bool may_be_called_by(const Op *op, const Function *method, const Class *scope)
{
    return !(method->modifiers & MOD_ABSTRACT) && method_is_plainly_callable(method, scope) &&
           (!method->takes_refs || (op->options & OPTION_CAUTIOUS));
}

static Function *plain_method(const Op *op, const Class *class, Slice name, const Class *scope)
{
    Function *own = scope && class_is_a(class, scope) ? class_find_method(scope, name) : NULL;
    Function *method =
        own && own->scope == scope && (own->modifiers & MOD_PRIVATE) ? own : class_find_method(class, name);

    return method && may_be_called_by(op, method, scope) ? method : NULL;
}

static CallSite *site_of(const Frame *frame, const Op *op)
{
    return frame->function->code->steps[op->step].site;
}

static Function *find_method(const Frame *frame, const Op *op, const Class *class)
{
    return plain_method(op, class, string_slice(immediates(frame, op)[1].operand.literal->string),
                        frame->function->scope);
}

/* A method that the class lacks altogether means __call, whatever the scope. */
static Function *find_stand_in(Vm *vm, const Frame *frame, const Op *op, const Class *class)
{
    Slice name = string_slice(immediates(frame, op)[1].operand.literal->string);
    return class->magic[MAGIC_CALL] && !class_find_method(class, name)
               ? method_stand_in(vm, class->magic[MAGIC_CALL], name)
               : NULL;
}

static NOINLINE Function *remember_method(Vm *vm, const Frame *frame, Op *op, Class *class)
{
    CallSite *site = site_of(frame, op);
    Function *method = find_method(frame, op, class) ?: find_stand_in(vm, frame, op, class);
    MemberEntry *entry;

    if (op->x.class || site->latest_method) {
        recall(vm, op, class, &entry);
        entry->answer = method;
    }
    site->calls_more_than_getters |= site->latest_method && !getter_slot(site->latest_method);
    site->latest_method = method;
    if (method && !(method->modifiers & MOD_STATIC)) {
        op->x.class = class;
        op->y.function = method;
    }
    return method;
}

/* A site that meets many classes keeps the latest new one, and finds the others in the table. */
Function *cache_method(Vm *vm, const Frame *frame, Op *op, Class *class)
{
    const MemberEntry *entry = member_cache_find(vm, op, class);
    return entry ? (Function *)entry->answer : remember_method(vm, frame, op, class);
}

static NOINLINE int32_t remember_getter(Vm *vm, const Frame *frame, Op *op, Class *class)
{
    MemberEntry *entry;

    if (!recall(vm, &op->x, class, &entry))
        entry->answer = find_method(frame, op, class);
    const Function *method = entry->answer;
    int32_t offset = getter_slot(method);
    if (offset) {
        recall(vm, op, class, &entry);
        entry->offset = offset;
        op->x.class = class;
        op->c = offset;
    } else if ((!method || method->entry || method->native) && !site_of(frame, op)->calls_more_than_getters) {
        site_of(frame, op)->calls_more_than_getters = true;
        frame->function->code->patience = -1;
    }
    return offset;
}

int32_t cache_getter(Vm *vm, const Frame *frame, Op *op, Class *class)
{
    const MemberEntry *entry = member_cache_find(vm, op, class);
    return entry ? (int32_t)entry->offset : remember_getter(vm, frame, op, class);
}

/* The name's hash tells the entries of one site apart. Since two may share it, a hit is checked by its name. */
Function *cache_named_method(Vm *vm, const Frame *frame, const Op *op, const Class *class, const String *name)
{
    MemberEntry *entry;
    uintptr_t key = (uintptr_t)op ^ (uint64_t)string_hash(name) << 32;
    bool is_recalled = recall(vm, (const void *)key, class, &entry); // NOLINT(performance-no-int-to-ptr)
    const Function *method = entry->answer;

    if (!is_recalled || !method || !string_equal(method->name, name) ||
        !may_be_called_by(op, method, frame->function->scope))
        entry->answer = plain_method(op, class, string_slice(name), frame->function->scope);
    return (Function *)entry->answer;
}

const Value *cache_late_constant(Vm *vm, const Frame *frame, Op *op, Class *class)
{
    MemberEntry *entry;

    /* A constant that has not been evaluated yet will be by the next time. */
    if (!recall(vm, op, class, &entry) || !entry->answer)
        entry->answer =
            class_constant_find(class, immediates(frame, op)[1].operand.literal->string, frame->function->scope);
    if (entry->answer) {
        op->x.class = class;
        op->y.constant = entry->answer;
    }
    return entry->answer;
}

static NOINLINE bool look_for_class(Vm *vm, const Frame *frame, Op *op, const Class *subject)
{
    op->c = (int32_t)vm->declarations->classes.entries.count;
    op->x.class = class_find(vm, string_slice(immediates(frame, op)[1].operand.literal->string));
    return op->x.class && class_is_a(subject, op->x.class);
}

/* `c` is how many classes there were when the name was last looked for. */
bool cache_is_instance(Vm *vm, const Frame *frame, Op *op, const Class *subject)
{
    if (op->x.class)
        return class_is_a(subject, op->x.class);
    return (!op->c || (uint32_t)op->c != vm->declarations->classes.entries.count) &&
           look_for_class(vm, frame, op, subject);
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

bool cache_frame_admits(Vm *vm, const Frame *frame, Op *op, Value value)
{
    const Function *function = frame->function;
    const Constraint *constraint =
        op->c ? &function->info->params.items[op->c - 1].constraint : &function->info->returns;

    value = value_deref(value);
    if (value_is(value, (KindMask)op->d))
        return true;
    if (value_kind(value) != KIND_OBJECT)
        return false;
    if ((constraint->flags & CONSTRAINT_STATIC) && value.object->class == frame_static_class(frame))
        return true;
    return (op->x.admitted && class_is_a(value.object->class, op->x.admitted)) ||
           admits_class(vm, &op->x.admitted, constraint, value.object->class, function->scope);
}
