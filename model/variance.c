/* model/variance.c: whether one declared type is a subtype of another, and what that means for overriding members. */
#include "model/linking.h"

static Verdict both(Verdict a, Verdict b)
{
    return MAX(a, b);
}

static Verdict either(Verdict a, Verdict b)
{
    return MIN(a, b);
}

/* Inside a trait, `self` is the class that is being linked. */
static const Class *scope_of(const Linking *linking, const Class *scope)
{
    return scope->kind == CLASS_TRAIT ? linking->class : scope;
}

static const String *resolved_name(const Linking *linking, const String *name, const Class *scope)
{
    scope = scope_of(linking, scope);
    if (slice_equal_folded(string_slice(name), SLICE("self")))
        return scope->name;
    return scope->parent && slice_equal_folded(string_slice(name), SLICE("parent")) ? scope->parent->name : name;
}

static const Class *find_class(Linking *linking, const String *name)
{
    if (slice_equal_folded(string_slice(name), string_slice(linking->class->name)))
        return linking->class;
    const Class *class = linking->linker->find_class(linking->linker->context, string_slice(name));
    if (!class && !linking->missing)
        linking->missing = name;
    if (!class)
        VEC_PUSH(linking->arena, linking->link.wanted, name);
    return class;
}

static Verdict class_is_subtype(Linking *linking, const String *sub_name, const String *super_name)
{
    if (slice_equal_folded(string_slice(sub_name), string_slice(super_name)))
        return VERDICT_YES;
    const Class *sub = find_class(linking, sub_name), *super = find_class(linking, super_name);
    if (!sub || !super)
        return VERDICT_UNKNOWN;
    /* A class that is still being linked knows its interfaces only from some point on. */
    return (sub->interface_bits || super->kind != CLASS_INTERFACE) && class_is_a(sub, super) ? VERDICT_YES : VERDICT_NO;
}

/* Whether an object of all the classes in `names` has the type `super`. */
static Verdict intersection_is_subtype(Linking *linking, const StringList *names, const Class *scope, ScopedType super)
{
    Verdict verdict = VERDICT_NO;

    VEC_EACH (each, *names) {
        const String *name = resolved_name(linking, *each, scope);
        const Class *own = scope_of(linking, scope);
        if (super.constraint->kinds & MAY_BE_OBJECT)
            verdict = either(verdict, find_class(linking, name) ? VERDICT_YES : VERDICT_UNKNOWN);
        if ((super.constraint->flags & CONSTRAINT_CALLABLE) && slice_equal_folded(string_slice(name), SLICE("Closure")))
            return VERDICT_YES;
        if ((super.constraint->flags & CONSTRAINT_STATIC) && (own->modifiers & MOD_FINAL) &&
            slice_equal_folded(string_slice(name), string_slice(own->name)))
            return VERDICT_YES;
    }
    VEC_EACH (alternative, super.constraint->classes) {
        Verdict has_all = VERDICT_YES;
        VEC_EACH (needed, *alternative) {
            Verdict has_it = VERDICT_NO;
            VEC_EACH (name, *names)
                has_it = either(has_it, class_is_subtype(linking, resolved_name(linking, *name, scope),
                                                         resolved_name(linking, *needed, super.scope)));
            has_all = both(has_all, has_it);
        }
        verdict = either(verdict, has_all);
    }
    return verdict;
}

Verdict type_is_subtype(Linking *linking, ScopedType sub, ScopedType super)
{
    uint32_t added_flags = sub.constraint->flags & ~super.constraint->flags;

    if ((sub.constraint->flags & CONSTRAINT_NEVER) ||
        (super.constraint->kinds == MAY_BE_ANY && !(added_flags & CONSTRAINT_VOID)))
        return VERDICT_YES;
    if ((sub.constraint->kinds & ~super.constraint->kinds) || (added_flags & (CONSTRAINT_CALLABLE | CONSTRAINT_VOID)) ||
        (super.constraint->flags & ~sub.constraint->flags & (CONSTRAINT_VOID | CONSTRAINT_NEVER)))
        return VERDICT_NO;

    Verdict verdict = VERDICT_YES;
    if (added_flags & CONSTRAINT_STATIC) {
        String *own = scope_of(linking, sub.scope)->name;
        /* What `static` is an instance of has been declared already. */
        if (intersection_is_subtype(linking, &(StringList){&own, 1, 1}, sub.scope, super) != VERDICT_YES)
            return VERDICT_NO;
    }
    VEC_EACH (intersection, sub.constraint->classes) {
        const String *missing = linking->missing;
        uint32_t wanted_before = linking->link.wanted.count;
        Verdict fits = intersection_is_subtype(linking, intersection, sub.scope, super);
        if (fits != VERDICT_UNKNOWN) {
            linking->missing = missing;
            linking->link.wanted.count = wanted_before;
        }
        verdict = both(verdict, fits);
    }
    return verdict;
}

static Verdict type_is_equivalent(Linking *linking, ScopedType a, ScopedType b, bool covariant, bool contravariant)
{
    if (!a.constraint->spelling || !b.constraint->spelling)
        return a.constraint->spelling == b.constraint->spelling ? VERDICT_YES : VERDICT_NO;
    if (string_equal(a.constraint->spelling, b.constraint->spelling))
        return VERDICT_YES;
    Verdict verdict = covariant ? type_is_subtype(linking, a, b) : VERDICT_YES;
    return both(verdict, contravariant ? type_is_subtype(linking, b, a) : VERDICT_YES);
}

bool types_are_equal(Linking *linking, ScopedType a, ScopedType b)
{
    return type_is_equivalent(linking, a, b, true, true) == VERDICT_YES;
}

/* Whether a parameter of type `own` takes all that one of type `inherited` does. */
static Verdict parameter_accepts(Linking *linking, ScopedType own, ScopedType inherited)
{
    if (!own.constraint->spelling || own.constraint->kinds == MAY_BE_ANY)
        return VERDICT_YES;
    return inherited.constraint->spelling ? type_is_subtype(linking, inherited, own) : VERDICT_NO;
}

static Verdict parameters_fit(Linking *linking, const Function *method, const Function *inherited)
{
    const FuncInfo *own = method->info, *old = inherited->info;
    Verdict verdict = VERDICT_YES;

    if (own->required_count > old->required_count || (old->flags & ~own->flags & FUNC_RETURNS_REF) ||
        (function_is_variadic(old) && !function_is_variadic(own)))
        return VERDICT_NO;
    for (uint32_t i = 0; i < MAX(own->params.count, old->params.count); i++) {
        const ParamInfo *own_param = function_param_at(own, i), *old_param = function_param_at(old, i);
        if (!old_param)
            continue;
        if (!own_param || ((own_param->flags ^ old_param->flags) & PARAM_BY_REF))
            return VERDICT_NO;
        verdict = both(verdict, parameter_accepts(linking, (ScopedType){&own_param->constraint, method->scope},
                                                  (ScopedType){&old_param->constraint, inherited->scope}));
    }
    return verdict;
}

static Verdict check_method(Linking *linking, const Function *method, const Function *inherited)
{
    Verdict verdict = parameters_fit(linking, method, inherited), returns = VERDICT_YES;
    Arena *arena = linking->arena;

    if (inherited->info->returns.spelling)
        returns = method->info->returns.spelling
                      ? type_is_subtype(linking, (ScopedType){&method->info->returns, method->scope},
                                        (ScopedType){&inherited->info->returns, inherited->scope})
                      : VERDICT_NO;
    if (verdict == VERDICT_YES && returns == VERDICT_NO && (inherited->info->flags & FUNC_TENTATIVE_RETURN)) {
        if (!method->is_builtin && !has_attribute(&method->info->attributes, "ReturnTypeWillChange"))
            link_report(
                linking, E_DEPRECATED, method->unit, method->info->line,
                arena_format(arena,
                             "Return type of %s should either be compatible with %s, or the #[\\ReturnTypeWillChange] "
                             "attribute should be used to temporarily suppress the notice",
                             function_signature(arena, method), function_signature(arena, inherited)));
        return VERDICT_YES;
    }
    verdict = both(verdict, returns);
    if (verdict == VERDICT_NO)
        link_fail_at(linking, method, "Declaration of %s must be compatible with %s", function_signature(arena, method),
                     function_signature(arena, inherited));
    else if (verdict == VERDICT_UNKNOWN && linking->is_last_chance)
        link_fail_at(linking, method,
                     "Could not check compatibility between %s and %s, because class %s is not available",
                     function_signature(arena, method), function_signature(arena, inherited), linking->missing->data);
    return verdict;
}

static bool is_refusal(const Linking *linking, Verdict verdict)
{
    return verdict == VERDICT_NO || (verdict == VERDICT_UNKNOWN && linking->is_last_chance);
}

static Verdict check_property(Linking *linking, const Property *own, const Property *inherited)
{
    bool is_virtual = inherited->modifiers & MOD_VIRTUAL;
    bool only_read = is_virtual && !inherited->hooks[HOOK_SET],
         only_written = is_virtual && !inherited->hooks[HOOK_GET];
    ScopedType type = {&own->info->constraint, own->owner}, old = {&inherited->info->constraint, inherited->owner};
    const char *class = own->owner->name->data, *name = own->name->data, *owner = inherited->owner->name->data;
    Verdict verdict = type_is_equivalent(linking, type, old, !only_written, !only_read);
    const char *relation = only_read ? "subtype of " : "supertype of ";

    if (is_refusal(linking, verdict) && !old.constraint->spelling)
        link_fail(linking, "Type of %s::$%s must be omitted to match the parent definition in class %s", class, name,
                  owner);
    else if (is_refusal(linking, verdict))
        link_fail(linking, "Type of %s::$%s must be %s%s (as in class %s)", class, name,
                  only_read || only_written ? relation : "", type_text(linking->arena, old), owner);

    const Function *set = inherited->hooks[HOOK_SET];
    if (!set || !set->info->params.count || own->hooks[HOOK_SET])
        return verdict;
    ScopedType taken = {&set->info->params.items[0].constraint, set->scope};
    Verdict accepts = taken.constraint->spelling ? parameter_accepts(linking, type, taken) : VERDICT_YES;
    if (is_refusal(linking, accepts))
        link_fail(linking, "Set type of %s::$%s must be supertype of %s (as in %s %s)", class, name,
                  type_text(linking->arena, taken), class_kind_word(inherited->owner, false), owner);
    return both(verdict, accepts);
}

static Verdict check_set_hook(Linking *linking, const Function *set, const Property *property)
{
    const ParamInfo *param = function_param_at(set->info, 0);
    Verdict verdict = param ? parameter_accepts(linking, (ScopedType){&param->constraint, set->scope},
                                                (ScopedType){&property->info->constraint, property->owner})
                            : VERDICT_YES;

    if (param && is_refusal(linking, verdict))
        link_fail(linking, "Type of parameter $%s of hook %s::$%s::set must be compatible with property type",
                  param->name->data, property->owner->name->data, property->name->data);
    return verdict;
}

static Verdict check_constant(Linking *linking, const ClassConstant *own, const ClassConstant *inherited)
{
    ScopedType type = {&own->info->constraint, own->owner}, old = {&inherited->info->constraint, inherited->owner};
    Verdict verdict = type.constraint->spelling ? type_is_subtype(linking, type, old) : VERDICT_NO;

    if (is_refusal(linking, verdict))
        link_fail(linking, "Type of %s::%s must be compatible with %s::%s of type %s", own->owner->name->data,
                  own->name->data, inherited->owner->name->data, own->name->data, type_text(linking->arena, old));
    return verdict;
}

static bool is_undecided(Linking *linking, Obligation *obligation)
{
    Verdict verdict;

    linking->missing = NULL;
    if (obligation->inherited_method)
        verdict = check_method(linking, obligation->method, obligation->inherited_method);
    else if (obligation->inherited_property)
        verdict = check_property(linking, obligation->property, obligation->inherited_property);
    else if (obligation->inherited_constant)
        verdict = check_constant(linking, obligation->constant, obligation->inherited_constant);
    else
        verdict = check_set_hook(linking, obligation->method, obligation->property);
    obligation->missing = linking->missing;
    return verdict == VERDICT_UNKNOWN && !linking->failed;
}

void check_obligation(Linking *linking, Obligation obligation)
{
    uint32_t wanted_before = linking->link.wanted.count;

    obligation.class = linking->class;
    if (is_undecided(linking, &obligation))
        VEC_PUSH(linking->arena, linking->link.obligations, obligation);
    else
        linking->link.wanted.count = wanted_before;
}

bool obligation_settle(Linker *linker, Obligation *obligation, bool is_last_chance, LinkMessages *messages)
{
    Linking linking = {.linker = linker,
                       .arena = linker->arena,
                       .class = obligation->class,
                       .link.messages = *messages,
                       .is_last_chance = is_last_chance};
    bool undecided = is_undecided(&linking, obligation);

    *messages = linking.link.messages;
    return !undecided;
}
