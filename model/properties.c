/* model/properties.c: inheriting properties and constants, and giving properties their slots. */
#include "model/linking.h"

Property *property_new(Linking *linking, const PropertyInfo *info, struct SourceUnit *unit)
{
    Property *property = ARENA_NEW(linking->arena, Property);

    *property = (Property){.name = info->name,
                           .info = info,
                           .modifiers = info->modifiers,
                           .slot = NO_INDEX,
                           .owner = linking->class,
                           .prototype = property,
                           .unit = unit};
    for (HookKind kind = 0; kind < HOOK_COUNT; kind++)
        property->hooks[kind] = info->hooks[kind] ? method_new(linking, unit, info->hooks[kind]) : NULL;
    return property;
}

ClassConstant *constant_new(Linking *linking, const ConstantInfo *info, struct SourceUnit *unit)
{
    ClassConstant *constant = ARENA_NEW(linking->arena, ClassConstant);

    *constant = (ClassConstant){
        .name = info->name, .info = info, .modifiers = info->modifiers, .owner = linking->class, .unit = unit};
    return constant;
}

static bool has_hooks(const Property *property)
{
    return property->hooks[HOOK_GET] || property->hooks[HOOK_SET];
}

/* Ordered as the visibilities are: a higher one is narrower. */
static uint32_t set_visibility(const Property *property)
{
    if (property->modifiers & MOD_PRIVATE_SET)
        return MOD_PRIVATE;
    if ((property->modifiers & MOD_PROTECTED_SET) ||
        (property->modifiers & (MOD_READONLY | MOD_PUBLIC_SET | MOD_PUBLIC)) == (MOD_READONLY | MOD_PUBLIC))
        return MOD_PROTECTED;
    return property->modifiers & MOD_VISIBILITY;
}

static bool check_modifiers(Linking *linking, const Property *own, const Property *inherited)
{
    const char *class = linking->class->name->data, *owner = inherited->owner->name->data, *name = own->name->data;
    uint32_t changed = own->modifiers ^ inherited->modifiers, visibility = inherited->modifiers & MOD_VISIBILITY;
    bool is_static = own->modifiers & MOD_STATIC, is_readonly = own->modifiers & MOD_READONLY;
    bool can_be_set = !(inherited->modifiers & MOD_VIRTUAL) || inherited->hooks[HOOK_SET];

    if (inherited->modifiers & (MOD_FINAL | MOD_PRIVATE_SET))
        return link_fail(linking, "Cannot override final property %s::$%s", owner, name);
    if (changed & MOD_STATIC)
        return link_fail(linking, "Cannot redeclare %s %s::$%s as %s %s::$%s", is_static ? "non static" : "static",
                         owner, name, is_static ? "static" : "non static", class, name);
    if ((changed & MOD_READONLY) && !(inherited->modifiers & MOD_ABSTRACT) && inherited->owner->kind != CLASS_INTERFACE)
        return link_fail(linking, "Cannot redeclare %s property %s::$%s as %s %s::$%s",
                         is_readonly ? "non-readonly" : "readonly", owner, name,
                         is_readonly ? "readonly" : "non-readonly", class, name);
    if (can_be_set && set_visibility(own) > (own->modifiers & MOD_VISIBILITY) &&
        set_visibility(own) > set_visibility(inherited)) {
        bool is_narrowed = set_visibility(inherited) != visibility;
        return link_fail(linking, "Set access level of %s::$%s must be %s (as in class %s)%s", class, name,
                         is_narrowed ? "protected(set)" : "omitted", owner, is_narrowed ? " or weaker" : "");
    }
    if ((own->modifiers & MOD_VISIBILITY) > visibility)
        return link_fail(linking, "Access level to %s::$%s must be %s (as in class %s)%s", class, name,
                         visibility_word(visibility), owner, visibility == MOD_PUBLIC ? "" : " or weaker");
    return true;
}

static void inherit_hook(Linking *linking, Property *own, const Property *inherited, HookKind kind)
{
    Function *hook = inherited->hooks[kind];
    bool is_stored = !(own->modifiers & MOD_VIRTUAL) && (kind == HOOK_GET || !(own->modifiers & MOD_READONLY));

    if (hook && own->hooks[kind] && own->hooks[kind] != hook)
        check_override(linking, own->hooks[kind], hook, true);
    else if (hook && !((hook->modifiers & MOD_ABSTRACT) && is_stored) && own->owner == linking->class)
        own->hooks[kind] = hook;
}

static void override_property(Linking *linking, Property *own, const Property *inherited)
{
    if (!check_modifiers(linking, own, inherited))
        return;
    if (own->owner == linking->class) {
        if (own->prototype == own)
            own->prototype = inherited->prototype;
        if (!(inherited->modifiers & MOD_VIRTUAL))
            own->modifiers &= ~(uint32_t)MOD_VIRTUAL;
    }
    for (HookKind kind = 0; kind < HOOK_COUNT; kind++)
        inherit_hook(linking, own, inherited, kind);
    check_obligation(linking, (Obligation){.property = own, .inherited_property = inherited});
}

static bool is_overridable(const Property *property)
{
    return !(property->modifiers & (MOD_PRIVATE | MOD_HIDDEN));
}

void inherit_properties(Linking *linking, const Class *from)
{
    VEC_EACH (entry, from->properties.entries) {
        Property *inherited = entry->value;
        Property **own =
            (Property **)name_map_place(linking->arena, &linking->class->properties, string_slice(inherited->name));

        if (!*own)
            *own = inherited;
        else if (*own != inherited && is_overridable(inherited))
            override_property(linking, *own, inherited);
    }
}

void assign_slots(Linking *linking)
{
    Class *class = linking->class;
    const Class *parent = class->parent;
    uint32_t inherited_count = parent ? parent->slot_count : 0;

    class->slots = ARENA_ARRAY(linking->arena, Property *, inherited_count + class->properties.entries.count);
    for (class->slot_count = 0; class->slot_count < inherited_count; class->slot_count++)
        class->slots[class->slot_count] = parent->slots[class->slot_count];

    VEC_EACH (entry, class->properties.entries) {
        Property *property = entry->value;
        class->traits |= has_hooks(property) ? HAS_HOOKS : 0;
        if (property->owner != class || (property->modifiers & (MOD_STATIC | MOD_VIRTUAL)))
            continue;

        const Property *old = parent ? class_find_property(parent, property->name) : NULL;
        if (!old || !is_overridable(old) || old->slot == NO_INDEX) {
            property->slot = class->slot_count++;
            class->slots[property->slot] = property;
            continue;
        }
        for (uint32_t slot = 0; slot < inherited_count; slot++)
            class->slots[slot] = class->slots[slot] == old ? property : class->slots[slot];
        /* The parent's code uses the old slot directly, so that one has to stay empty for it to notice the hooks. */
        property->slot = has_hooks(property) && !has_hooks(old) ? class->slot_count++ : old->slot;
    }
}

static void check_property_hooks(Linking *linking, const Property *property)
{
    const char *class = linking->class->name->data, *name = property->name->data;
    const Function *get = property->hooks[HOOK_GET], *set = property->hooks[HOOK_SET];
    bool is_virtual = property->modifiers & MOD_VIRTUAL;
    uint32_t hook_modifiers = (get ? get->modifiers : 0) | (set ? set->modifiers : 0);

    if (is_virtual && initializer_is_present(&property->info->default_value))
        link_fail(linking, "Cannot specify default value for virtual hooked property %s::$%s", class, name);
    if (!is_virtual && get && set && (get->info->flags & FUNC_RETURNS_REF))
        link_fail(linking, "Get hook of backed property %s::%s with set hook may not return by reference", class, name);
    if ((property->modifiers & MOD_ABSTRACT) && !(hook_modifiers & MOD_ABSTRACT))
        link_fail(linking, "Abstract property %s::$%s must specify at least one abstract hook", class, name);
    if (is_virtual && (property->modifiers & MOD_SET_VISIBILITY) && !(get && set))
        link_fail(linking, "%s virtual property %s::$%s must not specify asymmetric visibility",
                  get ? "Read-only" : "Write-only", class, name);
    if (set && set->scope == linking->class)
        check_obligation(linking, (Obligation){.method = set, .property = property});
}

void check_hooks(Linking *linking)
{
    VEC_EACH (entry, linking->class->properties.entries) {
        const Property *property = entry->value;
        if (property->owner == linking->class && has_hooks(property))
            check_property_hooks(linking, property);
    }
}

static void override_constant(Linking *linking, const ClassConstant *own, const ClassConstant *inherited)
{
    const Class *class = linking->class;
    const char *name = own->name->data, *owner = inherited->owner->name->data;
    uint32_t visibility = inherited->modifiers & MOD_VISIBILITY;

    if (inherited->modifiers & MOD_FINAL)
        link_fail(linking, "%s::%s cannot override final constant %s::%s", own->owner->name->data, name, owner, name);
    else if (own->owner != class)
        link_fail(linking, "%s %s inherits both %s::%s and %s::%s, which is ambiguous", class_kind_word(class, true),
                  class->name->data, own->owner->name->data, name, owner, name);
    else if ((own->modifiers & MOD_VISIBILITY) > visibility)
        link_fail(linking, "Access level to %s::%s must be %s (as in %s %s)%s", class->name->data, name,
                  visibility_word(visibility), class_kind_word(inherited->owner, false), owner,
                  visibility == MOD_PUBLIC ? "" : " or weaker");
    else if (inherited->info->constraint.spelling)
        check_obligation(linking, (Obligation){.constant = own, .inherited_constant = inherited});
}

void inherit_constants(Linking *linking, const Class *from)
{
    VEC_EACH (entry, from->constants.entries) {
        ClassConstant *inherited = entry->value;
        if (inherited->modifiers & MOD_PRIVATE)
            continue;

        ClassConstant **own =
            (ClassConstant **)name_map_place(linking->arena, &linking->class->constants, string_slice(inherited->name));
        if (!*own)
            *own = inherited;
        else if (*own != inherited)
            override_constant(linking, *own, inherited);
    }
}
