/* model/traits.c: copying the members of traits into the class that uses them. */
#include "model/linking.h"

/* A rule, with the trait that it is about. */
typedef struct Rule {
    const TraitRule *info;
    const Class *trait;
} Rule;

typedef struct Composition {
    Linking *linking;
    VEC(Rule) aliases;
    VEC(Rule) exclusions;
    NameMap origins; /* of each method that has come from a trait: the Function there */
} Composition;

static const Class *used_trait(Linking *linking, const String *name)
{
    const Class *trait = linking->linker->find_class(linking->linker->context, string_slice(name));

    VEC_EACH (used, linking->class->used_traits) {
        if (*used == trait)
            return trait;
    }
    if (!trait)
        link_fail(linking, "Could not find trait %s", name->data);
    else if (trait->kind != CLASS_TRAIT)
        link_fail(linking, "Class %s is not a trait, Only traits may be used in 'as' and 'insteadof' statements",
                  trait->name->data);
    else
        link_fail(linking, "Required Trait %s wasn't added to %s", trait->name->data, linking->class->name->data);
    return NULL;
}

static bool rule_is_about(const Rule *rule, const Class *trait, const String *method)
{
    return rule->trait == trait && slice_equal_folded(string_slice(rule->info->method), string_slice(method));
}

static bool is_excluded(const Composition *composition, const Class *trait, const String *method)
{
    VEC_EACH (rule, composition->exclusions) {
        if (rule_is_about(rule, trait, method))
            return true;
    }
    return false;
}

static void add_precedence(Composition *composition, const TraitRule *info)
{
    Linking *linking = composition->linking;
    const Class *winner = used_trait(linking, info->trait);
    const char *method = info->method->data;

    if (winner && !class_find_method(winner, string_slice(info->method)))
        link_fail(linking, "A precedence rule was defined for %s::%s but this method does not exist",
                  winner->name->data, method);
    VEC_EACH (name, info->excluded) {
        const Class *loser = used_trait(linking, *name);
        if (!winner || !loser)
            return;
        if (is_excluded(composition, loser, info->method))
            link_fail(linking,
                      "Failed to evaluate a trait precedence (%s). Method of trait %s was defined to be excluded "
                      "multiple times",
                      method, loser->name->data);
        if (loser == winner)
            link_fail(linking,
                      "Inconsistent insteadof definition. The method %s is to be used from %s, but %s is also on the "
                      "exclude list",
                      method, winner->name->data, winner->name->data);
        VEC_PUSH(linking->arena, composition->exclusions, (Rule){info, loser});
    }
}

static const Class *only_trait_with(Linking *linking, const TraitRule *info)
{
    const Class *found = NULL;
    const char *method = info->method->data;

    VEC_EACH (trait, linking->class->used_traits) {
        if (*trait == found || !class_find_method(*trait, string_slice(info->method)))
            continue;
        if (found)
            link_fail(linking,
                      "An alias was defined for method %s(), which exists in both %s and %s. Use %s::%s or %s::%s to "
                      "resolve the ambiguity",
                      method, found->name->data, (*trait)->name->data, found->name->data, method, (*trait)->name->data,
                      method);
        found = *trait;
    }
    if (!found && info->alias)
        link_fail(linking, "An alias (%s) was defined for method %s(), but this method does not exist",
                  info->alias->data, method);
    else if (!found)
        link_fail(linking, "The modifiers of the trait method %s() are changed, but this method does not exist. Error",
                  method);
    return found;
}

static void add_alias(Composition *composition, const TraitRule *info)
{
    Linking *linking = composition->linking;
    const Class *trait = info->trait ? used_trait(linking, info->trait) : only_trait_with(linking, info);

    if (trait && !class_find_method(trait, string_slice(info->method)))
        link_fail(linking, "An alias was defined for %s::%s but this method does not exist", trait->name->data,
                  info->method->data);
    VEC_PUSH(linking->arena, composition->aliases, (Rule){info, trait});
}

static uint32_t changed_modifiers(uint32_t modifiers, uint32_t change)
{
    return (change & MOD_VISIBILITY ? modifiers & ~(uint32_t)MOD_VISIBILITY : modifiers) | change;
}

static Function *copy_method(Linking *linking, const Function *original, String *name, uint32_t modifiers)
{
    Function *copy = method_new(linking, original->unit, original->index);

    copy->name = name;
    copy->modifiers = modifiers;
    return copy;
}

static void note_abstract(Linking *linking, const Function *original, String *name)
{
    Function *required = arena_copy(linking->arena, original, sizeof *original);

    required->name = name;
    VEC_PUSH(linking->arena, linking->from_traits, (Obligation){.inherited_method = required});
}

static bool is_private_final(uint32_t modifiers)
{
    return (modifiers & MOD_PRIVATE) && (modifiers & MOD_FINAL);
}

static void add_method(Composition *composition, const Function *original, String *name, uint32_t modifiers)
{
    Linking *linking = composition->linking;
    Class *class = linking->class;
    const Function *existing = class_find_method(class, string_slice(name));
    const Function *origin = name_map_find(&composition->origins, string_slice(name));
    const Function *inherited = class->parent ? class_find_method(class->parent, string_slice(name)) : NULL;

    if (origin && origin->info == original->info &&
        (existing->modifiers & MOD_VISIBILITY) == (modifiers & MOD_VISIBILITY))
        return;
    if ((modifiers & MOD_ABSTRACT) && (existing || inherited)) {
        note_abstract(linking, original, name);
        return;
    }
    if (existing && !origin)
        return;
    if (existing && !(existing->modifiers & MOD_ABSTRACT)) {
        link_fail(linking, "Trait method %s::%s has not been applied as %s::%s, because of collision with %s::%s",
                  original->scope->name->data, original->name->data, class->name->data, name->data,
                  origin->scope->name->data, existing->name->data);
        return;
    }
    if (existing)
        note_abstract(linking, origin, name);
    if (is_private_final(modifiers) && !(original->modifiers & MOD_FINAL) &&
        !slice_equal_folded(string_slice(name), SLICE("__construct")))
        link_report(linking, E_COMPILE_WARNING, class->unit, class->info->line,
                    "Private methods cannot be final as they are never overridden by other classes");
    add_member(linking, &class->methods, name, copy_method(linking, original, name, modifiers));
    add_member(linking, &composition->origins, name, (void *)original);
}

static void add_methods(Composition *composition, const Class *trait)
{
    VEC_EACH (entry, trait->methods.entries) {
        const Function *method = entry->value;
        uint32_t modifiers = method->modifiers;

        VEC_EACH (rule, composition->aliases) {
            if (!rule_is_about(rule, trait, method->name))
                continue;
            if (rule->info->alias)
                add_method(composition, method, rule->info->alias,
                           changed_modifiers(method->modifiers, rule->info->modifiers));
            else
                modifiers = changed_modifiers(method->modifiers, rule->info->modifiers);
        }
        if (!is_excluded(composition, trait, method->name))
            add_method(composition, method, method->name, modifiers);
    }
}

static bool same_initializer(Linking *linking, const Initializer *a, struct SourceUnit *a_unit, const Initializer *b,
                             struct SourceUnit *b_unit)
{
    if (a == b)
        return true;
    if (a->function || b->function || value_kind(a->value) == KIND_ARRAY)
        return initializer_is_present(a) && initializer_is_present(b) &&
               linking->linker->same_value(linking->linker->context, linking->class, a, a_unit, b, b_unit);
    /* Comparing scalars needs no context. */
    return value_same(NULL, a->value.tag == KIND_UNINIT ? VALUE_NULL : a->value,
                      b->value.tag == KIND_UNINIT ? VALUE_NULL : b->value);
}

#define IS_ITEM_OF(item, vec) ((uintptr_t)(item) - (uintptr_t)(vec).items < (vec).count * sizeof *(item))

/* The class itself, or the first trait with a member of this name. */
static const char *first_definer(const Linking *linking, const String *name, bool is_constant, bool is_own)
{
    VEC_EACH (trait, linking->class->used_traits) {
        if (!is_own && (is_constant ? !!class_find_constant(*trait, name) : !!class_find_property(*trait, name)))
            return (*trait)->name->data;
    }
    return linking->class->name->data;
}

static void add_property(Linking *linking, const Class *trait, const Property *property)
{
    const uint32_t compared = MOD_VISIBILITY | MOD_SET_VISIBILITY | MOD_STATIC | MOD_READONLY;
    Class *class = linking->class;
    const Property *own = class_find_property(class, property->name);
    const PropertyInfo *info = property->info;

    if (!own) {
        if ((class->modifiers & MOD_READONLY) && !(property->modifiers & MOD_READONLY))
            link_fail(linking, "Readonly class %s cannot use trait with a non-readonly property %s::$%s",
                      class->name->data, trait->name->data, info->name->data);
        add_member(linking, &class->properties, info->name, property_new(linking, info, property->unit));
        return;
    }
    bool is_own = IS_ITEM_OF(own->info, class->info->properties);
    const char *first = first_definer(linking, info->name, false, is_own);
    if (own->info != info &&
        (own->hooks[HOOK_GET] || own->hooks[HOOK_SET] || info->hooks[HOOK_GET] || info->hooks[HOOK_SET]))
        link_fail(
            linking,
            "%s and %s define the same hooked property ($%s) in the composition of %s. Conflict resolution between "
            "hooked properties is currently not supported. Class was composed",
            first, trait->name->data, info->name->data, class->name->data);
    else if (((own->modifiers ^ property->modifiers) & compared) ||
             !types_are_equal(linking, (ScopedType){&own->info->constraint, class},
                              (ScopedType){&info->constraint, class}) ||
             !same_initializer(linking, &own->info->default_value, own->unit, &info->default_value, property->unit))
        link_fail(
            linking,
            "%s and %s define the same property ($%s) in the composition of %s. However, the definition differs and is "
            "considered incompatible. Class was composed",
            first, trait->name->data, info->name->data, class->name->data);
}

static void add_constant(Linking *linking, const Class *trait, const ClassConstant *constant)
{
    Class *class = linking->class;
    const ClassConstant *own = class_find_constant(class, constant->name);
    const ConstantInfo *info = constant->info;

    if (!own) {
        add_member(linking, &class->constants, info->name, constant_new(linking, info, constant->unit));
        return;
    }
    bool is_own = IS_ITEM_OF(own->info, class->info->constants);
    if (own->modifiers != constant->modifiers ||
        !types_are_equal(linking, (ScopedType){&own->info->constraint, class},
                         (ScopedType){&info->constraint, class}) ||
        !same_initializer(linking, &own->info->value, own->unit, &info->value, constant->unit))
        link_fail(
            linking,
            "%s and %s define the same constant (%s) in the composition of %s. However, the definition differs and is "
            "considered incompatible. Class was composed",
            first_definer(linking, info->name, true, is_own), trait->name->data, info->name->data, class->name->data);
}

static void add_data_members(Linking *linking, const Class *trait)
{
    VEC_EACH (entry, trait->constants.entries)
        add_constant(linking, trait, entry->value);
    VEC_EACH (entry, trait->properties.entries)
        add_property(linking, trait, entry->value);
}

void use_trait_members(Linking *linking, const Class *trait)
{
    add_methods(&(Composition){.linking = linking, .origins.folds_case = true}, trait);
    add_data_members(linking, trait);
}

void use_traits(Linking *linking)
{
    const Class *class = linking->class;
    Composition composition = {.linking = linking, .origins.folds_case = true};

    VEC_EACH (trait, class->used_traits) {
        if ((*trait)->kind != CLASS_TRAIT)
            link_fail(linking, "%s cannot use %s - it is not a trait", class->name->data, (*trait)->name->data);
    }
    VEC_EACH (rule, class->info->trait_rules) {
        if (rule->excluded.count)
            add_precedence(&composition, rule);
        else
            add_alias(&composition, rule);
    }
    if (linking->failed)
        return;
    VEC_EACH (trait, class->used_traits)
        add_methods(&composition, *trait);
    VEC_EACH (trait, class->used_traits)
        add_data_members(linking, *trait);
}
