/* model/methods.c: inheriting and overriding methods. */
#include "base/buffer.h"
#include "model/linking.h"

Function *method_new(Linking *linking, struct SourceUnit *unit, uint32_t index)
{
    Function *method = linking->linker->make_function(linking->linker->context, unit, index);

    method->scope = linking->class;
    return method;
}

static bool is_constructor(const Function *method)
{
    return slice_equal_folded(string_slice(method->name), SLICE("__construct"));
}

static bool check_modifiers(Linking *linking, const Function *method, const Function *inherited)
{
    const char *owner = inherited->scope->name->data, *name = method->name->data, *class = method->scope->name->data;
    uint32_t gained = method->modifiers & ~inherited->modifiers, lost = inherited->modifiers & ~method->modifiers;

    if ((inherited->modifiers & MOD_FINAL) && name[0] == '$')
        return link_fail(linking, "Cannot override final property hook %s::%s()", owner, name);
    if (inherited->modifiers & MOD_FINAL)
        return link_fail_at(linking, method, "Cannot override final method %s::%s()", owner, inherited->name->data);
    if (gained & MOD_STATIC)
        return link_fail_at(linking, method, "Cannot make non static method %s::%s() static in class %s", owner, name,
                            class);
    if (lost & MOD_STATIC)
        return link_fail_at(linking, method, "Cannot make static method %s::%s() non static in class %s", owner, name,
                            class);
    if (gained & MOD_ABSTRACT)
        return link_fail_at(linking, method, "Cannot make non abstract method %s::%s() abstract in class %s", owner,
                            name, class);
    return true;
}

void check_override(Linking *linking, Function *method, const Function *inherited, bool checks_visibility)
{
    const Function *prototype = inherited->prototype ? inherited->prototype : inherited;
    uint32_t visibility = inherited->modifiers & MOD_VISIBILITY;

    if (visibility == MOD_PRIVATE && !(inherited->modifiers & MOD_ABSTRACT) && !is_constructor(inherited))
        return;
    if ((inherited->modifiers & MOD_HIDDEN) || !check_modifiers(linking, method, inherited))
        return;
    /* Only an abstract constructor binds those of subclasses. */
    if (is_constructor(inherited) && inherited->scope->kind != CLASS_INTERFACE) {
        if (!(prototype->modifiers & MOD_ABSTRACT))
            return;
        inherited = prototype;
    }
    if (method->scope == linking->class && checks_visibility)
        method->prototype = prototype;
    if (checks_visibility && (method->modifiers & MOD_VISIBILITY) > visibility)
        link_fail_at(linking, method, "Access level to %s::%s() must be %s (as in class %s)%s",
                     method->scope->name->data, method->name->data, visibility_word(visibility),
                     inherited->scope->name->data, visibility == MOD_PUBLIC ? "" : " or weaker");
    if (!(linking->class->traits & IS_BUILTIN))
        check_obligation(linking, (Obligation){.method = method, .inherited_method = inherited});
}

void inherit_methods(Linking *linking, const Class *from)
{
    Class *class = linking->class;

    if (from == class->parent && !class->methods.entries.count) {
        class->methods = name_map_copy(linking->arena, &from->methods);
        return;
    }
    VEC_EACH (entry, from->methods.entries) {
        Function *inherited = entry->value;
        Function **own = (Function **)name_map_place(linking->arena, &class->methods, string_slice(inherited->name));

        if (*own && (*own)->info != inherited->info)
            check_override(linking, *own, inherited, true);
        else if (*own && (*own)->scope == class)
            (*own)->prototype = inherited->prototype ? inherited->prototype : inherited;
        else if (!*own)
            /* An interface's method gets a place in the vtable, which differs from class to class. */
            *own = from->kind == CLASS_INTERFACE && class->kind != CLASS_INTERFACE
                       ? arena_copy(linking->arena, inherited, sizeof *inherited)
                       : inherited;
    }
}

void build_vtable(Linking *linking)
{
    Class *class = linking->class;
    const Class *parent = class->parent;

    if (class->kind == CLASS_INTERFACE || class->kind == CLASS_TRAIT)
        return;
    class->vtable_count = parent ? parent->vtable_count : 0;
    VEC_EACH (entry, class->methods.entries) {
        Function *method = entry->value;
        if (method->slot != NO_INDEX || (method->modifiers & MOD_PRIVATE))
            continue;
        const Function *overridden =
            parent ? name_map_find_hashed(&parent->methods, string_slice(method->name), entry->hash) : NULL;
        bool overrides = overridden && overridden->slot != NO_INDEX && !(overridden->modifiers & MOD_HIDDEN);
        method->slot = overrides ? overridden->slot : class->vtable_count++;
    }

    class->vtable = ARENA_ARRAY(linking->arena, Function *, class->vtable_count);
    for (uint32_t slot = 0; parent && slot < parent->vtable_count; slot++)
        class->vtable[slot] = parent->vtable[slot];
    VEC_EACH (entry, class->methods.entries) {
        Function *method = entry->value;
        if (method->slot != NO_INDEX)
            class->vtable[method->slot] = method;
    }
}

enum {
    ABSTRACT_METHODS_SHOWN = 3
};

typedef struct AbstractList {
    bool only_private;
    uint32_t count;
    Buffer names;
} AbstractList;

static void note_if_abstract(AbstractList *list, const Function *method)
{
    if (!method || !(method->modifiers & MOD_ABSTRACT) || (list->only_private && !(method->modifiers & MOD_PRIVATE)))
        return;
    if (list->count < ABSTRACT_METHODS_SHOWN)
        buffer_format(&list->names, "%s%s::%s", list->count ? ", " : "", method->scope->name->data, method->name->data);
    else if (list->count == ABSTRACT_METHODS_SHOWN)
        buffer_append(&list->names, SLICE(", ..."));
    list->count++;
}

void check_abstract_members(Linking *linking)
{
    const Class *class = linking->class;
    AbstractList list = {.only_private = class->modifiers & MOD_ABSTRACT};

    if (class->kind == CLASS_INTERFACE || class->kind == CLASS_TRAIT)
        return;
    VEC_EACH (entry, class->methods.entries)
        note_if_abstract(&list, entry->value);
    VEC_EACH (entry, class->properties.entries) {
        for (HookKind kind = 0; kind < HOOK_COUNT; kind++)
            note_if_abstract(&list, ((const Property *)entry->value)->hooks[kind]);
    }

    const char *plural = list.count == 1 ? "" : "s";
    if (list.count && !list.only_private && class->kind == CLASS_PLAIN && !(class->info->flags & CLASS_ANONYMOUS))
        link_fail(linking,
                  "Class %s contains %u abstract method%s and must therefore be declared abstract or implement the "
                  "remaining method%s (%s)",
                  class->name->data, list.count, plural, plural, buffer_text(&list.names));
    else if (list.count)
        link_fail(linking, "%s %s must implement %u abstract method%s (%s)", class_kind_word(class, true),
                  class->name->data, list.count, plural, buffer_text(&list.names));
    buffer_free(&list.names);
}

static void check_override_attribute(Linking *linking, const Function *method, bool overrides)
{
    if (!method || overrides || method->scope != linking->class || method->prototype ||
        !has_attribute(&method->info->attributes, "Override"))
        return;
    VEC_EACH (abstract, linking->from_traits) {
        if (slice_equal_folded(string_slice(abstract->inherited_method->name), string_slice(method->name)))
            return;
    }
    link_fail_at(linking, method, "%s::%s() has #[\\Override] attribute, but no matching parent method exists",
                 linking->class->name->data, method->name->data);
}

void check_override_attributes(Linking *linking)
{
    const Class *class = linking->class;

    if (class->kind == CLASS_TRAIT)
        return;
    VEC_EACH (entry, class->methods.entries)
        check_override_attribute(linking, entry->value, false);
    VEC_EACH (entry, class->properties.entries) {
        const Property *property = entry->value, *first = property->prototype;
        if (property->owner == class && first == property && has_attribute(&property->info->attributes, "Override"))
            link_fail(linking, "%s::$%s has #[\\Override] attribute, but no matching parent property exists",
                      class->name->data, property->name->data);
        /* A backed property has both hooks, in effect. */
        for (HookKind kind = 0; kind < HOOK_COUNT; kind++)
            check_override_attribute(linking, property->hooks[kind],
                                     first != property && !(first->modifiers & MOD_VIRTUAL));
    }
}
