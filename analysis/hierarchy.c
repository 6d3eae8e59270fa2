/* analysis/hierarchy.c: the index's classes: their parents, the families of their methods, and the lookup of members.
 */
#include "analysis/index.h"

enum {
    /* A longer line of ancestors is cut, which also ends a cycle. */
    DEEPEST_HIERARCHY = 64
};

static void link_parent(const Index *index, IndexedClass *class)
{
    class->parent = class->info->parent ? index_find_class(index, class->unit, class->info->parent) : NULL;
}

static void cut_deep_line(UNUSED const Index *index, IndexedClass *class)
{
    uint32_t depth = 0;

    for (const IndexedClass *ancestor = class->parent; ancestor && class->parent; ancestor = ancestor->parent) {
        if (++depth == DEEPEST_HIERARCHY)
            class->parent = NULL;
    }
}

static void count_ancestors(UNUSED const Index *index, IndexedClass *class)
{
    for (const IndexedClass *ancestor = class->parent; ancestor; ancestor = ancestor->parent)
        class->depth++;
}

/* Marks every class that `heir` may extend. */
static void mark_opaque_heir(const Index *index, const IndexedClass *heir)
{
    VEC(const IndexedClass *) pending = {0};
    Arena scratch = {0};

    VEC_PUSH(&scratch, pending, heir);
    while (pending.count) {
        const String *name = VEC_POP(pending)->info->parent;
        for (IndexedClass *class = name ? name_map_find(&index->classes, string_slice(name)) : NULL; class;
             class = class->namesake) {
            if (!class->has_opaque_heirs)
                VEC_PUSH(&scratch, pending, class);
            class->is_extended = class->has_opaque_heirs = true;
        }
    }
    arena_free(&scratch);
}

static void join_families(const Index *index, IndexedClass *class)
{
    if (class->info->traits.count || !class->parent)
        mark_opaque_heir(index, class);
    for (IndexedClass *ancestor = class->parent; ancestor; ancestor = ancestor->parent) {
        ancestor->is_extended = true;
        VEC_EACH (method, class->methods.entries) {
            IndexedFunc *overridden =
                name_map_find_hashed(&ancestor->methods, (Slice){method->name, method->length}, method->hash);
            if (overridden)
                VEC_PUSH((Arena *)&index->arena, overridden->overriders, method->value);
        }
    }
}

static void for_each_class(const Index *index, void (*visit)(const Index *index, IndexedClass *class))
{
    VEC_EACH (unit, index->units) {
        for (uint32_t i = 0; i < unit->unit->classes.count; i++)
            visit(index, &unit->classes[i]);
    }
}

void index_link_classes(Index *index)
{
    for_each_class(index, link_parent);
    for_each_class(index, cut_deep_line);
    for_each_class(index, count_ancestors);
    if (index->is_closed)
        for_each_class(index, join_families);
}

const IndexedClass *indexed_class_common_ancestor(const IndexedClass *a, const IndexedClass *b)
{
    while (a && b && a != b) {
        if (a->depth > b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a == b ? a : NULL;
}

/* Methods and properties are inherited, hidden and shadowed by the same rules. */
typedef struct Lookup {
    const Index *index;
    const String *name;
    bool is_method;
} Lookup;

static uint32_t modifiers_of(const Lookup *lookup, const void *member)
{
    return lookup->is_method ? ((const IndexedFunc *)member)->func->info.modifiers
                             : ((const PropertyInfo *)member)->modifiers;
}

static const void *find_declared(const Lookup *lookup, const IndexedClass *class)
{
    return lookup->is_method ? name_map_find(&class->methods, string_slice(lookup->name))
                             : find_exactly(&class->properties, lookup->name);
}

/* In the class and its traits. An abstract method of a trait gives way to others, so it resolves nothing. */
static FoundMember find_flattened(const Lookup *lookup, const IndexedClass *class)
{
    FoundMember found = {.member = find_declared(lookup, class), .owner = class};

    if (found.member || class->info->trait_rules.count || class->info->kind == CLASS_ENUM)
        return found;
    VEC_EACH (name, class->info->traits) {
        const IndexedClass *trait = index_find_class(lookup->index, class->unit, *name);
        if (!trait || trait->info->traits.count)
            return found;
        const void *member = find_declared(lookup, trait);
        if (member)
            return (FoundMember){.member = modifiers_of(lookup, member) & MOD_ABSTRACT ? NULL : member, .owner = class};
    }
    return (FoundMember){.is_absent = true};
}

static FoundMember find_inherited(const Lookup *lookup, const IndexedClass *class)
{
    for (;; class = class->parent) {
        FoundMember found = find_flattened(lookup, class);
        if (!found.is_absent || !class->info->parent)
            return found;
        if (!class->parent)
            return (FoundMember){0};
    }
}

/* Whether an ancestor of `owner` may have a private member of that name, which wins in its own scope. */
static bool may_be_shadowed(const Lookup *lookup, const IndexedClass *owner)
{
    while (owner->info->parent) {
        FoundMember above = owner->parent ? find_inherited(lookup, owner->parent) : (FoundMember){0};
        if (!above.member || (modifiers_of(lookup, above.member) & MOD_PRIVATE))
            return !above.is_absent;
        owner = above.owner;
    }
    return false;
}

static FoundMember find_member(const Lookup *lookup, Type instances, Scope scope)
{
    const IndexedClass *class = type_has_detail(instances, MAY_BE_OBJECT) ? instances.class : NULL;
    if (!class)
        return (FoundMember){0};

    bool is_inside = scope.class && indexed_class_extends(class, scope.class);
    FoundMember own = scope.class ? find_flattened(lookup, scope.class) : (FoundMember){.is_absent = true};

    if (own.member && (modifiers_of(lookup, own.member) & MOD_PRIVATE))
        return (scope.is_through_class ? class == scope.class && instances.is_exact : is_inside) ? own
                                                                                                 : (FoundMember){0};
    if (!own.member && !own.is_absent)
        return own;

    FoundMember found = find_inherited(lookup, class);
    if (!found.member)
        return found;
    uint32_t modifiers = modifiers_of(lookup, found.member);
    if ((modifiers & MOD_PRIVATE) || ((modifiers & MOD_PROTECTED) && !is_inside) ||
        (scope.is_unknown && may_be_shadowed(lookup, found.owner)))
        return (FoundMember){0};
    return found;
}

FoundMember index_find_method(const Index *index, Type instances, const String *name, Scope scope)
{
    return find_member(&(Lookup){index, name, true}, instances, scope);
}

FoundMember index_find_property(const Index *index, Type instances, const String *name, Scope scope)
{
    return find_member(&(Lookup){index, name, false}, instances, scope);
}
