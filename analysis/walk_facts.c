/* analysis/walk_facts.c: where the abstract interpreter meets the index: facts, classes and declared types. */
#include "analysis/walk.h"

static Arena *records_arena(const Walk *walk)
{
    return (Arena *)&walk->unit->arena;
}

Type walk_use_fact(Walk *walk, const Fact *fact)
{
    IndexedFunc *solving = walk->solving;

    if (solving && (!solving->dependencies.count || VEC_LAST(solving->dependencies) != fact))
        VEC_PUSH(records_arena(walk), solving->dependencies, fact);
    return fact->type;
}

/* Facts outlive the walk, and so do not point to its constants. A shape loses its model by a join. */
static Type kept_type(const Walk *walk, Type type)
{
    LiteralPool *pool = (LiteralPool *)&walk->unit->literals;

    if (type_has_detail(type, MAY_BE_STRING))
        type.string = literal_string(pool, string_slice(type.string));
    else if (type_has_detail(type, MAY_BE_OBJECT))
        type.class_name = literal_string(pool, string_slice(type.class_name));
    else if (type_has_detail(type, MAY_BE_ARRAY))
        type = type_join(type, type_of_literal(value_array(array_empty())));
    return type;
}

void walk_contribute(Walk *walk, Fact *fact, Type type, Impact impact)
{
    if (walk->solving)
        VEC_PUSH(records_arena(walk), walk->solving->contributions,
                 (Contribution){fact, kept_type(walk, type), impact});
}

/* Classes */

static bool same_name(const String *a, const String *b)
{
    return slice_equal_folded(string_slice(a), string_slice(b));
}

Type walk_class_type(const Walk *walk, const IndexedClass *class, bool is_exact)
{
    return type_of_class(class->info->name, class, is_exact || index_class_is_leaf(walk->index, class));
}

Type walk_named_class(const Walk *walk, String *name, bool is_exact)
{
    const IndexedClass *own = walk->scope.class;
    const IndexedClass *class =
        own && same_name(own->info->name, name) ? own : index_find_class(walk->index, walk->unit, name);

    if (slice_equal_folded(string_slice(name), SLICE("self")) ||
        slice_equal_folded(string_slice(name), SLICE("parent")) ||
        slice_equal_folded(string_slice(name), SLICE("static")))
        return type_of_kinds(MAY_BE_OBJECT);
    return class ? walk_class_type(walk, class, is_exact) : type_of_class(name, NULL, is_exact);
}

Type walk_class_operand(Walk *walk, uint32_t input)
{
    Operand operand = *walk->inputs.items[input].operand;
    const IndexedClass *own = walk->scope.class;
    Type instances = type_of_kinds(MAY_BE_OBJECT);

    if (walk->assumed.class)
        return walk_class_type(walk, walk->assumed.class, true);
    if (own && (operand_kind(operand) == OPERAND_SELF || operand_kind(operand) == OPERAND_STATIC))
        return walk_class_type(walk, own, operand_kind(operand) == OPERAND_SELF);
    if (own && own->info->parent && operand_kind(operand) == OPERAND_PARENT)
        return walk_named_class(walk, own->info->parent, true);
    if (operand_kind(operand) == OPERAND_LITERAL)
        instances = walk_named_class(walk, operand.literal->string, true);

    const IndexedClass *class = instances.has_detail ? instances.class : NULL;
    if (!class || (class != own && !index_class_is_declared(walk->index, walk->unit, class)))
        walk->impact = IMPACT_ANY;
    return instances;
}

void walk_constant(Walk *walk, const String *name, const String *fallback)
{
    FoundConstant found = index_find_constant(walk->index, name);

    if (found.is_absent && fallback)
        found = index_find_constant(walk->index, fallback);
    walk_apply(walk,
               (Transfer){found.value.tag == KIND_UNINIT ? ANY_VALUE : type_of_literal(found.value), found.is_builtin});
}

void walk_class_constant(Walk *walk)
{
    Type instances = walk_class_operand(walk, 0);
    const IndexedClass *class = instances.has_detail && instances.is_exact ? instances.class : NULL;
    const ConstantInfo *constant = NULL;
    Value name;

    if (class && class->info->kind != CLASS_TRAIT && type_constant(walk_value(walk, 1), &name) &&
        name.tag == KIND_STRING)
        constant = find_exactly(&class->constants, name.string);
    if (constant && (constant->modifiers & MOD_ENUM_CASE))
        walk_apply(walk, (Transfer){instances, false});
    else if (!constant || constant->value.value.tag == KIND_UNINIT ||
             !type_meets_constraint(type_of_literal(constant->value.value), &constant->constraint))
        walk_apply(walk, (Transfer){ANY_VALUE, false});
    else
        walk_apply(walk, (Transfer){type_of_literal(constant->value.value),
                                    !constant->attributes.count &&
                                        ((constant->modifiers & MOD_PUBLIC) || class == walk->scope.class)});
}

/* Declared types */

Type walk_constraint_type(const Walk *walk, const Constraint *constraint)
{
    KindMask kinds = constraint->kinds;

    if (!constraint->spelling)
        return ANY_VALUE;
    if (constraint->flags & CONSTRAINT_VOID)
        kinds |= MAY_BE_NULL;
    if (constraint->flags & CONSTRAINT_CALLABLE)
        kinds |= MAY_BE_STRING | MAY_BE_ARRAY | MAY_BE_OBJECT;
    if ((constraint->flags & CONSTRAINT_STATIC) || constraint->classes.count > 1)
        kinds |= MAY_BE_OBJECT;
    if (constraint->classes.count != 1)
        return type_of_kinds(kinds);
    return type_join(type_of_kinds(kinds), walk_named_class(walk, constraint->classes.items[0].items[0], false));
}

static bool instances_are_a(Type instances, const String *name)
{
    for (const IndexedClass *class = instances.class; class; class = class->parent) {
        if (class->info->parent && same_name(class->info->parent, name))
            return true;
        VEC_EACH (interface, class->info->interfaces) {
            if (same_name(*interface, name))
                return true;
        }
    }
    return same_name(instances.class_name, name);
}

bool type_meets_constraint(Type type, const Constraint *constraint)
{
    KindMask unmet = kinds_of(type) & ~(constraint->kinds | (constraint->flags & CONSTRAINT_VOID ? MAY_BE_NULL : 0));

    if (!constraint->spelling || !unmet)
        return true;
    if (unmet != MAY_BE_OBJECT || !type_has_detail(type, MAY_BE_OBJECT))
        return false;
    VEC_EACH (intersection, constraint->classes) {
        if (intersection->count == 1 && instances_are_a(type, intersection->items[0]))
            return true;
    }
    return false;
}
