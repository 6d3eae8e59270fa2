/* frontend/php/lower_property.c: declared and promoted properties, and their hooks. */
#include "frontend/php/lowering.h"

/* Hooks */

typedef struct BackingSearch {
    Slice property;
    bool is_found;
} BackingSearch;

static bool find_backing_use(const Ast *node, void *context)
{
    BackingSearch *search = context;

    if (node->kind == AST_PROPERTY && is_variable_named(node->member.base, SLICE("this")) &&
        node->member.name->kind == AST_STRING && slice_equal(node->member.name->text, search->property))
        search->is_found = true;
    return !search->is_found && node->kind != AST_CLOSURE && node->kind != AST_ARROW_FUNCTION &&
           node->kind != AST_FUNCTION && node->kind != AST_CLASS;
}

/* A property stores a value only if one of its hooks mentions it. */
static bool is_virtual(Slice name, AstList hooks)
{
    BackingSearch search = {name, false};

    for (uint32_t i = 0; i < hooks.count; i++) {
        const AstFunction *hook = hooks.items[i]->function;
        if (hook->body && hook->body->kind != AST_BLOCK && slice_equal_folded(hook->name, SLICE("set")))
            return false;
        if (hook->body)
            ast_walk(hook->body, find_backing_use, &search);
    }
    return !search.is_found;
}

static uint32_t check_hook_modifiers(Lowering *lower, const PropertyInfo *property, const AstFunction *hook)
{
    uint32_t modifiers = (hook->modifiers & MODIFIER_FINAL ? MOD_FINAL : 0) | (property->modifiers & MOD_VISIBILITY);
    bool is_interface = lower->scope.class->info->kind == CLASS_INTERFACE;

    if (property->modifiers & MOD_STATIC)
        refuse(lower, "Cannot declare hooks for static property");
    if ((modifiers & MOD_FINAL) && (modifiers & MOD_PRIVATE))
        refuse(lower, "Property hook cannot be both final and private");
    if (!is_interface && (hook->body || !(property->modifiers & MOD_ABSTRACT))) {
        if (!hook->body)
            refuse(lower, "Non-abstract property hook must have a body");
        return modifiers;
    }
    if (hook->body)
        refuse(lower, "Abstract property hook cannot have body");
    if (modifiers & (MOD_PRIVATE | MOD_FINAL))
        refuse(lower, "Property hook cannot be both abstract and %s", modifiers & MOD_PRIVATE ? "private" : "final");
    return modifiers | MOD_ABSTRACT;
}

static void check_hook_parameters(Lowering *lower, const PropertyInfo *property, const Ast *node, HookKind kind)
{
    const char *class_name = lower->scope.class->info->name->data, *name = property->name->data;
    AstList parameters = node->function->parameters;
    Slice hook = node->function->name;

    if (kind == HOOK_GET) {
        refuse(lower, "get hook of property %s::$%s must not have a parameter list", class_name, name);
        return;
    }
    if (parameters.count != 1) {
        refuse(lower, "%.*s hook of property %s::$%s must accept exactly one parameters", SLICE_ARGS(hook), class_name,
               name);
        return;
    }
    const Ast *value = parameters.items[0];
    const char *fault = value->flags & AST_BY_REFERENCE   ? "be pass-by-reference"
                        : value->flags & AST_VARIADIC     ? "be variadic"
                        : value->parameter->default_value ? "have a default value"
                                                          : NULL;
    if (fault) {
        refuse(lower, "Parameter $%.*s of %.*s hook %s::$%s must not %s", SLICE_ARGS(value->parameter->name),
               SLICE_ARGS(hook), class_name, name, fault);
    }
    if (!value->parameter->type != !property->constraint.spelling) {
        refuse(lower, "Type of parameter $%.*s of hook %s::$%s::set must be compatible with property type",
               SLICE_ARGS(value->parameter->name), class_name, name);
    }
}

static void lower_hook(Lowering *lower, PropertyInfo *property, Ast *node)
{
    Slice name = node->function->name;
    HookKind kind = slice_equal_folded(name, SLICE("get")) ? HOOK_GET : HOOK_SET;

    locate(lower, node);
    uint32_t modifiers = check_hook_modifiers(lower, property, node->function);
    if (!is_one_of(name, "get set ")) {
        refuse(lower, "Unknown hook \"%.*s\" for property %s::$%s, expected \"get\" or \"set\"", SLICE_ARGS(name),
               lower->scope.class->info->name->data, property->name->data);
    }
    if (node->flags & AST_HAS_PARAMETERS)
        check_hook_parameters(lower, property, node, kind);
    if (has_failed(lower))
        return;

    Lowering inner = open_function(
        lower, node, intern_format(lower, "$%s::%.*s", property->name->data, SLICE_ARGS(name)), modifiers);
    FuncInfo *info = &inner.func->info;
    info->returns = kind == HOOK_GET ? property->constraint : simple_constraint(lower, 0, CONSTRAINT_VOID);
    if (kind == HOOK_SET && !(node->flags & AST_HAS_PARAMETERS)) {
        add_parameter(&inner, SLICE("value"))->constraint = property->constraint;
        info->required_count = 1;
    }
    lower_signature(&inner, node);
    lower_body(&inner, node);
    if (property->hooks[kind])
        refuse(lower, "Cannot redeclare property hook \"%.*s\"", SLICE_ARGS(name));
    property->hooks[kind] = inner.func->index;
}

static const FuncInfo *hook_info(const Lowering *lower, const PropertyInfo *property, HookKind kind)
{
    return property->hooks[kind] ? &lower->file->unit->functions.items[property->hooks[kind]]->info : NULL;
}

/* A parent could add storage or hooks, so for a class that has one these are the linker's to check. */
static void check_hooked_property(Lowering *lower, const PropertyInfo *property)
{
    const char *class_name = lower->scope.class->info->name->data, *name = property->name->data;
    const FuncInfo *get = hook_info(lower, property, HOOK_GET), *set = hook_info(lower, property, HOOK_SET);
    bool stores_nothing = property->modifiers & MOD_VIRTUAL;

    if (stores_nothing && initializer_is_present(&property->default_value))
        refuse(lower, "Cannot specify default value for virtual hooked property %s::$%s", class_name, name);
    if (!stores_nothing && get && set && (get->flags & FUNC_RETURNS_REF))
        refuse(lower, "Get hook of backed property %s::%s with set hook may not return by reference", class_name, name);
    if ((property->modifiers & MOD_ABSTRACT) && !(get && (get->modifiers & MOD_ABSTRACT)) &&
        !(set && (set->modifiers & MOD_ABSTRACT)))
        refuse(lower, "Abstract property %s::$%s must specify at least one abstract hook", class_name, name);
    if (stores_nothing && (property->modifiers & MOD_SET_VISIBILITY) && (!get || !set)) {
        refuse(lower, "%s virtual property %s::$%s must not specify asymmetric visibility",
               get ? "Read-only" : "Write-only", class_name, name);
    }
}

static void lower_hooks(Lowering *lower, PropertyInfo *property, AstList hooks)
{
    Slice outer = lower->scope.property;

    if (property->modifiers & MOD_READONLY)
        refuse(lower, "Hooked properties cannot be readonly");
    if (!hooks.count)
        refuse(lower, "Property hook list must not be empty");
    if (is_virtual(string_slice(property->name), hooks))
        property->modifiers |= MOD_VIRTUAL;
    lower->scope.property = string_slice(property->name);
    for (uint32_t i = 0; i < hooks.count; i++)
        lower_hook(lower, property, hooks.items[i]);
    lower->scope.property = outer;
    if (!lower->scope.class->info->parent)
        check_hooked_property(lower, property);
}

/* Properties */

static void claim_name(Lowering *lower, const PropertyInfo *property)
{
    ClassScope *class = lower->scope.class;
    void **place = name_map_place(lower->file->scratch, &class->properties, string_slice(property->name));

    if (*place)
        refuse(lower, "Cannot redeclare %s::$%s", class->info->name->data, property->name->data);
    *place = property->name;
}

static void check_type(Lowering *lower, const PropertyInfo *property)
{
    if (property->constraint.flags & (CONSTRAINT_CALLABLE | CONSTRAINT_VOID | CONSTRAINT_NEVER)) {
        refuse(lower, "Property %s::$%s cannot have type %s", lower->scope.class->info->name->data,
               property->name->data, property->constraint.spelling->data);
    }
}

static void settle_readonly(Lowering *lower, PropertyInfo *property)
{
    const ClassInfo *class = lower->scope.class->info;

    property->modifiers |= class->modifiers & MOD_READONLY;
    if (!(property->modifiers & MOD_READONLY))
        return;
    if (!property->constraint.spelling)
        refuse(lower, "Readonly property %s::$%s must have type", class->name->data, property->name->data);
    if (initializer_is_present(&property->default_value))
        refuse(lower, "Readonly property %s::$%s cannot have default value", class->name->data, property->name->data);
    if (property->modifiers & MOD_STATIC)
        refuse(lower, "Static property %s::$%s cannot be readonly", class->name->data, property->name->data);
}

/* Leaves a set-visibility only where it is stricter than the visibility. */
static void settle_set_visibility(Lowering *lower, PropertyInfo *property)
{
    const char *class_name = lower->scope.class->info->name->data;
    uint32_t written = property->modifiers & MOD_SET_VISIBILITY;
    uint32_t equal = (property->modifiers & MOD_VISIBILITY) * (MOD_PUBLIC_SET / MOD_PUBLIC);

    if (!written) {
        if ((property->modifiers & MOD_READONLY) && (property->modifiers & MOD_PUBLIC))
            property->modifiers |= MOD_PROTECTED_SET;
        return;
    }
    if (!property->constraint.spelling)
        refuse(lower, "Property with asymmetric visibility %s::$%s must have type", class_name, property->name->data);
    if (written < equal)
        refuse(lower, "Visibility of property %s::$%s must not be weaker than set visibility", class_name,
               property->name->data);
    /* On a readonly property, public(set) is not the default. */
    if (!(property->modifiers & MOD_READONLY) || equal != MOD_PUBLIC_SET)
        property->modifiers &= ~equal;
    if (property->modifiers & MOD_PRIVATE_SET)
        property->modifiers |= MOD_FINAL;
}

static void check_modifiers(Lowering *lower, uint32_t modifiers)
{
    const ClassInfo *class = lower->scope.class->info;

    if (class->kind == CLASS_ENUM)
        refuse(lower, "Enum %s cannot include properties", class->name->data);
    if ((modifiers & MOD_FINAL) && (modifiers & MOD_PRIVATE))
        refuse(lower, "Property cannot be both final and private");
    if (class->kind != CLASS_INTERFACE)
        return;
    if (modifiers & MOD_FINAL)
        refuse(lower, "Property in interface cannot be final");
    if (!(modifiers & MOD_PUBLIC))
        refuse(lower, "Property in interface cannot be protected or private");
    if (modifiers & MOD_ABSTRACT)
        refuse(lower,
               "Property in interface cannot be explicitly abstract. All interface members are implicitly abstract");
}

static void lower_default(Lowering *lower, PropertyInfo *property, Ast *node)
{
    const Constraint *type = &property->constraint;
    Value *value = &property->default_value.value;

    lower->scope.property = string_slice(property->name);
    property->default_value = lower_initializer(lower, node, false);
    property->default_text = initializer_text(lower, node, &property->default_value);
    lower->scope.property = (Slice){0};
    if (value->tag == KIND_UNINIT || constraint_admits_default(type, value))
        return;
    bool is_intersection = !type->kinds && type->classes.count == 1 && type->classes.items[0].count > 1;
    if (value->tag == KIND_NULL && !is_intersection) {
        refuse(lower,
               "Default value for property of type %s may not be null. Use the nullable type %s to allow null default "
               "value",
               type->spelling->data, nullable_spelling(lower, *type)->data);
    }
    refuse(lower, "Cannot use %s as default value for property %s::$%s of type %s", literal_type_name(*value),
           lower->scope.class->info->name->data, property->name->data, type->spelling->data);
}

static void lower_property(Lowering *lower, const Ast *group, const Ast *binding)
{
    ClassInfo *class = lower->scope.class->info;
    PropertyInfo property = {.name = intern(lower, binding->binding.name),
                             .modifiers = member_modifiers(group->group.modifiers) |
                                          steered_modifiers(lower, group->group.attributes),
                             .line = binding->line,
                             .doc_comment = intern_optional(lower, binding->binding.doc_comment)};

    check_modifiers(lower, property.modifiers);
    if (class->kind == CLASS_INTERFACE)
        property.modifiers |= MOD_ABSTRACT;
    if (!(binding->flags & AST_HAS_HOOKS) && class->kind == CLASS_INTERFACE)
        refuse(lower, "Interfaces may only include hooked properties");
    if (!(binding->flags & AST_HAS_HOOKS) && (property.modifiers & MOD_ABSTRACT))
        refuse(lower, "Only hooked properties may be declared abstract");
    if (group->group.type)
        property.constraint = lower_type(lower, group->group.type, false);
    check_type(lower, &property);
    claim_name(lower, &property);
    if (binding->binding.value)
        lower_default(lower, &property, binding->binding.value);
    settle_readonly(lower, &property);
    settle_set_visibility(lower, &property);
    if (binding->flags & AST_HAS_HOOKS)
        lower_hooks(lower, &property, binding->binding.hooks);
    lower->scope.property = string_slice(property.name);
    property.attributes = lower_attributes(lower, group->group.attributes, TARGET_PROPERTY, 0);
    lower->scope.property = (Slice){0};
    VEC_PUSH(lower->arena, class->properties, property);
}

void lower_properties(Lowering *lower, const Ast *group)
{
    for (uint32_t i = 0; i < group->group.bindings.count; i++)
        lower_property(lower, group, group->group.bindings.items[i]);
}

void lower_promoted_property(Lowering *lower, const Ast *node, const Constraint *constraint)
{
    const AstParameter *source = node->parameter;
    const FuncInfo *constructor = &lower->func->info;
    PropertyInfo property = {.name = intern(lower, source->name),
                             .modifiers = member_modifiers(source->modifiers) | MOD_PROMOTED |
                                          steered_modifiers(lower, source->attributes),
                             .line = node->line,
                             .constraint = *constraint,
                             .doc_comment = intern_optional(lower, source->doc_comment)};

    if (lower->func->class == NO_INDEX || !slice_equal_folded(string_slice(constructor->name), SLICE("__construct"))) {
        refuse(lower, "Cannot declare promoted property outside a constructor");
        return;
    }
    if (constructor->modifiers & MOD_ABSTRACT)
        refuse(lower, "Cannot declare promoted property in an abstract constructor");
    if (node->flags & AST_VARIADIC)
        refuse(lower, "Cannot declare variadic promoted property");
    claim_name(lower, &property);
    check_type(lower, &property);
    settle_readonly(lower, &property);
    settle_set_visibility(lower, &property);
    if (node->flags & AST_HAS_HOOKS)
        lower_hooks(lower, &property, source->hooks);
    property.attributes = lower_attributes(lower, source->attributes, TARGET_PROPERTY, TARGET_PARAMETER);
    VEC_PUSH(lower->arena, lower->scope.class->info->properties, property);
}
