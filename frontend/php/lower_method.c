/* frontend/php/lower_method.c: methods, and the signatures that PHP demands of magic ones. */
#include "frontend/php/lowering.h"

enum {
    ANY_COUNT = -1
};

typedef struct MagicRule {
    const char *name;
    int parameter_count;
    KindMask parameters[2]; /* what a declared type must include; 0 for anything */
    KindMask returns;       /* what a declared type must lie within; 0 for anything */
    bool is_void, has_no_return_type, is_static, may_be_hidden;
} MagicRule;

static const MagicRule magic_rules[] = {
    {"__construct", ANY_COUNT, .has_no_return_type = true, .may_be_hidden = true},
    {"__destruct", 0, .has_no_return_type = true, .may_be_hidden = true},
    {"__clone", 0, .is_void = true, .may_be_hidden = true},
    {"__get", 1, .parameters = {MAY_BE_STRING}},
    {"__set", 2, .parameters = {MAY_BE_STRING}, .is_void = true},
    {"__unset", 1, .parameters = {MAY_BE_STRING}, .is_void = true},
    {"__isset", 1, .parameters = {MAY_BE_STRING}, .returns = MAY_BE_BOOL},
    {"__call", 2, .parameters = {MAY_BE_STRING, MAY_BE_ARRAY}},
    {"__callStatic", 2, .parameters = {MAY_BE_STRING, MAY_BE_ARRAY}, .is_static = true},
    {"__toString", 0, .returns = MAY_BE_STRING},
    {"__debugInfo", 0, .returns = MAY_BE_ARRAY | MAY_BE_NULL},
    {"__serialize", 0, .returns = MAY_BE_ARRAY},
    {"__unserialize", 1, .parameters = {MAY_BE_ARRAY}, .is_void = true},
    {"__set_state", 1, .parameters = {MAY_BE_ARRAY}, .returns = MAY_BE_OBJECT, .is_static = true},
    {"__invoke", .parameter_count = ANY_COUNT},
    {"__sleep", 0, .returns = MAY_BE_ARRAY},
    {"__wakeup", 0, .is_void = true},
};

static const MagicRule *find_magic_rule(Slice name)
{
    for (size_t i = 0; i < COUNT_OF(magic_rules) && slice_starts_with(name, SLICE("__")); i++) {
        if (slice_equal_folded(name, slice_of(magic_rules[i].name)))
            return &magic_rules[i];
    }
    return NULL;
}

static void check_magic_arity(Lowering *lower, const MagicRule *rule, const char *name)
{
    const FuncInfo *info = &lower->func->info;
    uint32_t count = info->params.count - (info->params.count && (VEC_LAST(info->params).flags & PARAM_VARIADIC));
    int wanted = rule->parameter_count;

    if (wanted == ANY_COUNT)
        return;
    if (count != (uint32_t)wanted && wanted == 0)
        refuse(lower, "Method %s() cannot take arguments", name);
    else if (count != (uint32_t)wanted)
        refuse(lower, "Method %s() must take exactly %d argument%s", name, wanted, wanted == 1 ? "" : "s");
    for (uint32_t i = 0; i < count; i++) {
        if (info->params.items[i].flags & PARAM_BY_REF)
            refuse(lower, "Method %s() cannot take arguments by reference", name);
    }
}

static void check_magic_return(Lowering *lower, const MagicRule *rule, const char *name)
{
    const FuncInfo *info = &lower->func->info;
    const Constraint *type = &info->returns;

    if ((rule->is_void || rule->has_no_return_type) && (info->flags & FUNC_NO_DISCARD))
        refuse(lower, "Method %s cannot be #[\\NoDiscard]", name);
    if (!type->spelling)
        return;
    if (rule->has_no_return_type)
        refuse(lower, "Method %s() cannot declare a return type", name);
    if ((!rule->returns && !rule->is_void) || (type->flags & CONSTRAINT_NEVER))
        return;
    uint32_t flags = rule->is_void ? CONSTRAINT_VOID : 0;
    KindMask kinds = type->kinds | (type->classes.count || (type->flags & CONSTRAINT_STATIC) ? MAY_BE_OBJECT : 0);
    if ((kinds & ~rule->returns) || (type->flags & ~(flags | CONSTRAINT_STATIC)))
        refuse(lower, "%s(): Return type must be %s when declared", name,
               simple_constraint(lower, rule->returns, flags).spelling->data);
}

static void check_magic_method(Lowering *lower, const MagicRule *rule)
{
    const FuncInfo *info = &lower->func->info;
    const char *name = qualified_function_name(lower);

    check_magic_arity(lower, rule, name);
    if (rule->is_static != !!(info->modifiers & MOD_STATIC))
        refuse(lower, "Method %s() %s be static", name, rule->is_static ? "must" : "cannot");
    if (!rule->may_be_hidden && !(info->modifiers & MOD_PUBLIC))
        warn(lower, E_WARNING, "The magic method %s() must have public visibility", name);
    for (uint32_t i = 0; i < MIN(info->params.count, COUNT_OF(rule->parameters)); i++) {
        const ParamInfo *param = &info->params.items[i];
        if (rule->parameters[i] && param->constraint.spelling && !(param->constraint.kinds & rule->parameters[i])) {
            refuse(lower, "%s(): Parameter #%u ($%s) must be of type %s when declared", name, i + 1, param->name->data,
                   simple_constraint(lower, rule->parameters[i], 0).spelling->data);
        }
    }
    check_magic_return(lower, rule, name);
}

static void check_abstract_method(Lowering *lower, const ClassInfo *class, const char *name)
{
    if (class->flags & CLASS_ANONYMOUS) {
        refuse(lower, "Anonymous class method %s() must not be abstract", name);
    } else if (class->kind == CLASS_ENUM || class->kind == CLASS_INTERFACE) {
        refuse(lower, "%s method %s::%s() must not be abstract", class->kind == CLASS_ENUM ? "Enum" : "Interface",
               class->name->data, name);
    } else if (class->kind == CLASS_PLAIN && !(class->modifiers & MOD_ABSTRACT)) {
        refuse(lower, "Class %s declares abstract method %s() and must therefore be declared abstract",
               class->name->data, name);
    }
}

/* Returns the modifiers, with the one that an interface implies. */
static uint32_t check_method_modifiers(Lowering *lower, const AstFunction *method, const String *own_name)
{
    const ClassInfo *class = lower->scope.class->info;
    const char *class_name = class->name->data, *name = own_name->data;
    uint32_t modifiers = member_modifiers(method->modifiers);
    bool is_interface = class->kind == CLASS_INTERFACE;

    if (modifiers & MOD_READONLY)
        refuse(lower, "Cannot use 'readonly' as method modifier");
    if ((modifiers & MOD_PRIVATE) && (modifiers & MOD_FINAL) && !slice_equal_folded(method->name, SLICE("__construct")))
        warn(lower, E_COMPILE_WARNING, "Private methods cannot be final as they are never overridden by other classes");
    if (modifiers & MOD_ABSTRACT)
        check_abstract_method(lower, class, name);
    if (is_interface && !(modifiers & MOD_PUBLIC))
        refuse(lower, "Access type for interface method %s::%s() must be public", class_name, name);
    if (is_interface && (modifiers & MOD_FINAL))
        refuse(lower, "Interface method %s::%s() must not be final", class_name, name);
    if (is_interface)
        modifiers |= MOD_ABSTRACT;

    const char *adjective = is_interface ? "Interface" : "Abstract";
    if ((modifiers & MOD_ABSTRACT) && (modifiers & MOD_PRIVATE) && class->kind != CLASS_TRAIT)
        refuse(lower, "%s function %s::%s() cannot be declared private", adjective, class_name, name);
    if ((modifiers & MOD_ABSTRACT) && method->body)
        refuse(lower, "%s function %s::%s() cannot contain body", adjective, class_name, name);
    if (!(modifiers & MOD_ABSTRACT) && !method->body)
        refuse(lower, "Non-abstract method %s::%s() must contain body", class_name, name);
    return modifiers;
}

void lower_method(Lowering *lower, Ast *node)
{
    ClassScope *class = lower->scope.class;
    String *name = intern(lower, node->function->name);
    uint32_t modifiers = check_method_modifiers(lower, node->function, name);
    void **place = name_map_place(lower->file->scratch, &class->methods, string_slice(name));

    if (*place)
        refuse(lower, "Cannot redeclare %s::%s()", class->info->name->data, name->data);
    *place = name;

    Lowering inner = open_function(lower, node, name, modifiers);
    VEC_PUSH(lower->arena, class->info->methods, inner.func->index);
    if (slice_equal_folded(string_slice(name), SLICE("__toString")))
        inner.func->info.returns = simple_constraint(lower, MAY_BE_STRING, 0);
    lower_signature(&inner, node);
    lower_body(&inner, node);

    const MagicRule *rule = find_magic_rule(string_slice(name));
    locate(&inner, node);
    if (rule && !is_system(lower))
        check_magic_method(&inner, rule);
}
