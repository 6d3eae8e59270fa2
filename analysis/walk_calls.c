/* analysis/walk_calls.c: resolving callees, passing arguments, and what calls give and do. */
#include "analysis/walk.h"
#include "model/function.h"

enum {
    /* A call with more possible callees than this only relies on the declaration. */
    LARGEST_FAMILY = 8
};

static Callee callee_of(const IndexedFunc *func, bool is_exact)
{
    /* What a host's function returns is not checked. */
    if ((func->func->info.flags & FUNC_NATIVE) || (is_exact && (func->func->info.modifiers & MOD_ABSTRACT)))
        return (Callee){0};
    return (Callee){.info = &func->func->info, .func = func, .is_exact = is_exact};
}

static void pass_anything(Walk *walk, const IndexedFunc *func)
{
    for (uint32_t i = 0; func && func->params && i < func->func->info.params.count; i++)
        walk_contribute(walk, &func->params[i], ANY_VALUE, 0);
}

static Callee resolve_function(Walk *walk, const String *name, const String *fallback)
{
    FoundFunction found = walk->assumed.func ? (FoundFunction){.func = walk->assumed.func, .is_declared = true}
                                             : index_find_function(walk->index, walk->unit, name);

    if (fallback && !found.is_declared) {
        FoundFunction second = index_find_function(walk->index, walk->unit, fallback);
        if (!found.is_absent && !second.is_absent) {
            pass_anything(walk, found.func);
            pass_anything(walk, second.func);
            return (Callee){0};
        }
        found = found.is_absent ? second : found;
    }
    Callee callee =
        found.func ? callee_of(found.func, true) : (Callee){.info = found.builtin, .is_exact = found.builtin};
    callee.begins_quietly = callee.info && found.is_declared;
    return callee;
}

/* An overrider is compatible with the method, unless that is a constructor or its return type is tentative. */
static Callee resolve_method(const Walk *walk, Type instances, const String *name, bool is_through_class)
{
    Scope scope = {walk->scope.class, walk->scope.is_unknown, is_through_class};
    FoundMember found = index_find_method(walk->index, instances, name, scope);
    const IndexedFunc *method = found.member;
    bool is_constructor = slice_equal_folded(string_slice(name), SLICE("__construct"));

    if (!method)
        return (Callee){.is_empty = found.is_absent && is_constructor && instances.is_exact};
    bool has_known_family = walk->index->is_closed && !walk->index->has_aliases && method->class == found.owner &&
                            instances.class->info->kind == CLASS_PLAIN && !found.owner->has_opaque_heirs;
    bool is_exact = instances.is_exact || (has_known_family && !method->overriders.count) ||
                    (method->func->info.modifiers & (is_constructor ? MOD_FINAL : MOD_PRIVATE | MOD_FINAL));
    if (!is_exact && (is_constructor || (method->func->info.flags & FUNC_TENTATIVE_RETURN)))
        return (Callee){0};

    Callee callee = callee_of(method, is_exact);
    callee.has_known_family = has_known_family && method->overriders.count < LARGEST_FAMILY;
    return callee;
}

static Callee resolve_named_method(Walk *walk, Type instances, bool is_through_class)
{
    Value name;

    if (!type_constant(walk_value(walk, 1), &name) || name.tag != KIND_STRING)
        return (Callee){0};
    Callee callee = resolve_method(walk, instances, name.string, is_through_class);
    const IndexedFunc *namesake = name_map_find(&walk->index->private_methods, string_slice(name.string));
    if (callee.func != namesake)
        pass_anything(walk, namesake);
    return callee.is_empty ? (Callee){0} : callee;
}

static Callee resolve_static_method(Walk *walk)
{
    Type instances = walk_class_operand(walk, 0);
    Callee callee = resolve_named_method(walk, instances, true);

    callee.begins_quietly = callee.is_exact && !walk->impact && (callee.info->modifiers & MOD_STATIC) &&
                            instances.class->info->kind != CLASS_TRAIT;
    return callee;
}

void walk_push(Walk *walk, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;
    Callee callee = {0};

    if (instruction->op == OP_PushFunction) {
        callee = resolve_function(walk, imm[0].string, imm[1].string);
    } else if (instruction->op == OP_PushMethod) {
        callee = resolve_named_method(walk, walk_value(walk, 0), false);
        callee.begins_quietly = callee.is_exact && !walk->impact && operand_kind(imm[0].operand) == OPERAND_THIS;
    } else if (instruction->op == OP_PushStatic) {
        callee = resolve_static_method(walk);
    } else if (instruction->op == OP_PushNew) {
        walk->result = walk_class_operand(walk, 0);
        callee =
            resolve_method(walk, walk->result, literal_string(&walk->constants->literals, SLICE("__construct")), true);
        callee.made = callee.func && walk->result.is_exact ? walk->result.class : NULL;
    }
    if (!callee.begins_quietly)
        walk->impact = IMPACT_ANY;
    VEC_PUSH(walk->arena, walk->state.calls, walk->callee = callee);
}

/* Arguments */

static const ParamInfo *named_parameter(const FuncInfo *info, const String *name)
{
    VEC_EACH (param, info->params) {
        if (string_equal(param->name, name))
            return param;
    }
    return NULL;
}

/* An overrider takes the same positions by reference, but may add parameters and rename them. */
Passing callee_passing(const Callee *callee, uint32_t position, const String *name)
{
    if (!callee->info || (name && !callee->is_exact))
        return callee->is_empty ? PASSING_BY_VALUE : PASSING_UNKNOWN;

    const ParamInfo *param = name ? named_parameter(callee->info, name) : function_param_at(callee->info, position);
    if (!param)
        return callee->is_exact && !name ? PASSING_BY_VALUE : PASSING_UNKNOWN;
    if (param->flags & PARAM_PREFERS_REF)
        return PASSING_UNKNOWN;
    return param->flags & PARAM_BY_REF ? PASSING_BY_REF : PASSING_BY_VALUE;
}

static bool takes_only_values(const Callee *callee)
{
    if (!callee->is_exact)
        return callee->is_empty;
    VEC_EACH (param, callee->info->params) {
        if (param->flags & PARAM_BY_REF)
            return false;
    }
    return true;
}

/* Where it is not known whether a path is boxed or read, its base may be as it was. */
static void maybe_box_path(Walk *walk, const Path *path, uint32_t first)
{
    walk_box_path(walk, path, first);
    if (path->base_kind == BASE_VALUE && operand_kind(path->base) == OPERAND_LOCAL) {
        uint32_t local = operand_local(path->base);
        walk_set_local(walk, local, type_join(walk_local(walk, local), walk->inputs.items[first].type));
    }
}

/* Unpacking for by-reference parameters turns the array's elements into references. */
static void walk_pass_spread(Walk *walk, const Path *path)
{
    if (!takes_only_values(&walk->callee) && path_is_bare(path, OPERAND_LOCAL)) {
        uint32_t local = operand_local(path->base);
        walk_set_local(walk, local, type_join(walk_local(walk, local), type_of_kinds(MAY_BE_ARRAY)));
    } else if (!takes_only_values(&walk->callee)) {
        maybe_box_path(walk, path, 1);
    }
    walk_apply(walk, (Transfer){type_of_kinds(MAY_BE_ARRAY), false});
}

void walk_pass(Walk *walk, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;

    walk->callee = VEC_LAST(walk->state.calls);
    if (instruction->op == OP_PassSpread) {
        walk_pass_spread(walk, imm[1].path);
        return;
    }
    Passing passing = callee_passing(&walk->callee, imm[0].index, imm[1].string);
    walk->result = instruction->op == OP_PassPath ? walk_read_path(walk, imm[2].path, 0, false) : walk_value(walk, 0);
    if (passing == PASSING_BY_VALUE) {
        walk->copied_local = instruction->op == OP_Pass ? walk_input_local(walk, 0) : NO_INDEX;
        return;
    }
    walk->result.bits |= MAY_BE_REF;
    walk->impact = IMPACT_ANY;
    if (instruction->op == OP_PassPath) {
        maybe_box_path(walk, imm[2].path, 0);
    } else if (instruction->op == OP_Pass && operand_kind(imm[2].operand) == OPERAND_LOCAL) {
        Type boxed = passing == PASSING_BY_REF ? NO_VALUE : walk->inputs.items[0].type;
        boxed.bits |= MAY_BE_REF;
        walk_set_local(walk, operand_local(imm[2].operand), boxed);
    }
}

/* Calls */

bool walk_arguments_fit(const Walk *walk, const Instruction *call)
{
    const FuncInfo *info = walk->callee.info;
    uint32_t argc = walk->inputs.count;

    if (!info || !call_is_positional(call) || argc < info->required_count ||
        (argc > info->params.count && !function_is_variadic(info)))
        return false;
    for (uint32_t i = 0; i < argc; i++) {
        const ParamInfo *param = function_param_at(info, i);
        if ((param->flags & PARAM_BY_REF) || !type_meets_constraint(walk->inputs.items[i].type, &param->constraint))
            return false;
    }
    return true;
}

static void contribute_arguments(Walk *walk, const Instruction *call, const IndexedFunc *func)
{
    if (!call_is_positional(call)) {
        pass_anything(walk, func);
        return;
    }
    for (uint32_t i = 0; func->params && i < MIN(walk->inputs.count, func->func->info.params.count); i++)
        walk_contribute(walk, &func->params[i], walk_value(walk, i), 0);
}

static Type family_result(Walk *walk, const Callee *callee)
{
    if (!callee->is_exact && !callee->has_known_family)
        return ANY_VALUE;

    Type result = callee->info->modifiers & MOD_ABSTRACT ? NO_VALUE : walk_use_fact(walk, &callee->func->returns);
    for (uint32_t i = 0; !callee->is_exact && i < callee->func->overriders.count; i++) {
        const IndexedFunc *overrider = callee->func->overriders.items[i];
        if (!(overrider->func->info.modifiers & MOD_ABSTRACT))
            result = type_join(result, walk_use_fact(walk, &overrider->returns));
    }
    return result;
}

static bool enters_quietly(const Walk *walk, const Instruction *call)
{
    return walk->callee.begins_quietly && !(walk->callee.info->flags & (FUNC_DEPRECATED | FUNC_NO_DISCARD)) &&
           walk_arguments_fit(walk, call);
}

static void walk_known_call(Walk *walk, const Instruction *call)
{
    const Callee *callee = &walk->callee;
    bool is_quiet = enters_quietly(walk, call);

    walk->result =
        walk_checked_type(walk, callee->func ? family_result(walk, callee) : ANY_VALUE, &callee->info->returns);
    if (callee->func) {
        contribute_arguments(walk, call, callee->func);
        walk->impact |= is_quiet ? callee->func->returns.impact : IMPACT_ANY;
    } else if (call_is_positional(call)) {
        walk_builtin(walk, callee->info, is_quiet);
    } else {
        walk->impact = IMPACT_ANY;
    }
}

void walk_call(Walk *walk, const Instruction *instruction)
{
    const Callee *callee = &walk->callee;

    walk->callee = VEC_POP(walk->state.calls);
    if (callee->info)
        walk_known_call(walk, instruction);
    else
        walk_apply(walk, (Transfer){ANY_VALUE, false});
    if ((instruction->imm[1].index & CALL_KEEPS_REF) && (!callee->is_exact || (callee->info->flags & FUNC_RETURNS_REF)))
        walk->result.bits |= MAY_BE_REF;
}
