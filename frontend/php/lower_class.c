/* frontend/php/lower_class.c: class-like declarations, with their constants, cases and uses of traits.
 *
 * Only what a declaration shows by itself is checked here. The linker checks all that involves another class.
 */
#include "frontend/php/lowering.h"

uint32_t member_modifiers(uint32_t written)
{
    static const uint32_t pairs[][2] = {{MODIFIER_PUBLIC, MOD_PUBLIC},
                                        {MODIFIER_PROTECTED, MOD_PROTECTED},
                                        {MODIFIER_PRIVATE, MOD_PRIVATE},
                                        {MODIFIER_PUBLIC_SET, MOD_PUBLIC_SET},
                                        {MODIFIER_PROTECTED_SET, MOD_PROTECTED_SET},
                                        {MODIFIER_PRIVATE_SET, MOD_PRIVATE_SET},
                                        {MODIFIER_STATIC, MOD_STATIC},
                                        {MODIFIER_ABSTRACT, MOD_ABSTRACT},
                                        {MODIFIER_FINAL, MOD_FINAL},
                                        {MODIFIER_READONLY, MOD_READONLY}};
    uint32_t modifiers = written & MODIFIER_VISIBILITY ? 0 : MOD_PUBLIC;

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        modifiers |= written & pairs[i][0] ? pairs[i][1] : 0;
    return modifiers;
}

/* For a place where no visibility is implied. */
static uint32_t written_modifiers(uint32_t written)
{
    return member_modifiers(written) & ~(written & MODIFIER_PUBLIC ? 0U : MOD_PUBLIC);
}

/* Constants and cases */

static void add_constant(Lowering *lower, const Ast *group, const Ast *binding, ConstantInfo constant)
{
    ClassScope *class = lower->scope.class;
    const char *class_name = class->info->name->data;
    Slice name = binding->binding.name;

    if (class->info->kind == CLASS_INTERFACE && !(constant.modifiers & MOD_PUBLIC))
        refuse(lower, "Access type for interface constant %s::%.*s must be public", class_name, SLICE_ARGS(name));
    if (slice_equal_folded(name, SLICE("class")))
        refuse(lower, "A class constant must not be called 'class'; it is reserved for class name fetching");
    if (name_map_find(&class->constants, name))
        refuse(lower, "Cannot redefine class constant %s::%.*s", class_name, SLICE_ARGS(name));

    constant.name = intern(lower, name);
    constant.line = binding->line;
    constant.modifiers |= steered_modifiers(lower, group->group.attributes);
    constant.doc_comment = intern_optional(lower, binding->binding.doc_comment);
    constant.attributes = lower_attributes(lower, group->group.attributes, TARGET_CLASS_CONSTANT, 0);
    VEC_PUSH(lower->arena, class->info->constants, constant);

    Value *known = ARENA_NEW(lower->file->scratch, Value);
    if (!(constant.modifiers & MOD_ENUM_CASE) && !has_attribute(&constant.attributes, "Deprecated"))
        *known = constant.value.value;
    *name_map_place(lower->file->scratch, &class->constants, name) = known;
}

static void lower_class_constant(Lowering *lower, const Ast *group, const Ast *binding)
{
    const char *class_name = lower->scope.class->info->name->data;
    Slice name = binding->binding.name;
    ConstantInfo constant = {.modifiers = member_modifiers(group->group.modifiers)};
    const Constraint *type = &constant.constraint;

    if (group->group.type)
        constant.constraint = lower_type(lower, group->group.type, false);
    if (type->flags & (CONSTRAINT_CALLABLE | CONSTRAINT_VOID | CONSTRAINT_NEVER))
        refuse(lower, "Class constant %s::%.*s cannot have type %s", class_name, SLICE_ARGS(name),
               type->spelling->data);
    if ((constant.modifiers & MOD_PRIVATE) && (constant.modifiers & MOD_FINAL)) {
        refuse(lower, "Private constant %s::%.*s cannot be final as it is not visible to other classes", class_name,
               SLICE_ARGS(name));
    }
    constant.value = lower_initializer(lower, binding->binding.value, false);
    Value *value = &constant.value.value;
    if (value->tag != KIND_UNINIT && !constraint_admits_default(type, value)) {
        refuse(lower, "Cannot use %s as value for class constant %s::%.*s of type %s", literal_type_name(*value),
               class_name, SLICE_ARGS(name), type->spelling->data);
    }
    add_constant(lower, group, binding, constant);
}

static void lower_enum_case(Lowering *lower, const Ast *group)
{
    const ClassInfo *class = lower->scope.class->info;
    const Ast *binding = group->group.bindings.items[0];
    ConstantInfo constant = {.modifiers = MOD_PUBLIC | MOD_ENUM_CASE};
    Slice name = binding->binding.name;

    if (class->kind != CLASS_ENUM)
        refuse(lower, "Case can only be used in enums");
    else if (class->enum_base && !binding->binding.value)
        refuse(lower, "Case %.*s of backed enum %s must have a value", SLICE_ARGS(name), class->name->data);
    else if (!class->enum_base && binding->binding.value)
        refuse(lower, "Case %.*s of non-backed enum %s must not have a value", SLICE_ARGS(name), class->name->data);
    if (binding->binding.value)
        constant.value = lower_initializer(lower, binding->binding.value, false);
    add_constant(lower, group, binding, constant);
}

/* Traits */

static void resolve_names(Lowering *lower, AstList names, const char *role, StringList *list)
{
    for (uint32_t i = 0; i < names.count; i++)
        VEC_PUSH(lower->arena, *list, resolve_declared_class(lower, names.items[i], role));
}

static void lower_trait_rule(Lowering *lower, const Ast *node)
{
    TraitRule rule = {.method = intern(lower, node->trait_rule.method),
                      .alias = intern_optional(lower, node->trait_rule.alias),
                      .modifiers = written_modifiers(node->trait_rule.modifiers)};

    if (rule.modifiers & (MOD_STATIC | MOD_ABSTRACT))
        refuse(lower, "Cannot use \"%s\" as method modifier in trait alias",
               rule.modifiers & MOD_STATIC ? "static" : "abstract");
    if (node->trait_rule.trait)
        rule.trait = resolve_declared_class(lower, node->trait_rule.trait, "trait name");
    resolve_names(lower, node->trait_rule.excluded, "trait name", &rule.excluded);
    VEC_PUSH(lower->arena, lower->scope.class->info->trait_rules, rule);
}

static void lower_trait_use(Lowering *lower, const Ast *node)
{
    ClassInfo *class = lower->scope.class->info;

    if (class->kind == CLASS_INTERFACE) {
        refuse(lower, "Cannot use traits inside of interfaces. %.*s is used in %s",
               SLICE_ARGS(node->trait_use.traits.items[0]->name.text), class->name->data);
    }
    resolve_names(lower, node->trait_use.traits, "trait name", &class->traits);
    for (uint32_t i = 0; i < node->trait_use.rules.count; i++)
        lower_trait_rule(lower, node->trait_use.rules.items[i]);
}

/* The declaration */

static void lower_member(Lowering *lower, Ast *node)
{
    locate(lower, node);
    switch (node->kind) {
    case AST_METHOD: lower_method(lower, node); break;
    case AST_PROPERTIES: lower_properties(lower, node); break;
    case AST_ENUM_CASE: lower_enum_case(lower, node); break;
    case AST_TRAIT_USE: lower_trait_use(lower, node); break;
    default:
        for (uint32_t i = 0; i < node->group.bindings.count; i++)
            lower_class_constant(lower, node, node->group.bindings.items[i]);
    }
}

/* "class", "interface", "trait" or "enum". */
static const char *class_noun(const ClassInfo *class)
{
    static const char *const nouns[] = {
        [CLASS_PLAIN] = "class", [CLASS_INTERFACE] = "interface", [CLASS_TRAIT] = "trait", [CLASS_ENUM] = "enum"};

    return nouns[class->kind];
}

static void check_class_attributes(Lowering *lower, const ClassInfo *class)
{
    VEC_EACH (attribute, class->attributes) {
        const char *kind = attribute_refused_kind(string_slice(attribute->name), class);
        if (kind && has_checked_attribute(&class->attributes, attribute->name->data))
            refuse(lower, "Cannot apply #[\\%s] to %s %s", attribute->name->data, kind, class->name->data);
    }
}

static void name_class(Lowering *lower, const AstClass *source, ClassInfo *class)
{
    if (source->name.length) {
        if (lower->scope.class)
            refuse(lower, "Class declarations may not be nested");
        const char *article = class->kind == CLASS_INTERFACE || class->kind == CLASS_ENUM ? "an" : "a";
        check_class_name(lower, source->name,
                         arena_format(lower->file->scratch, "%s %s name", article, class_noun(class)));
        class->name = declare_name(lower, source->name, IMPORT_CLASS);
    }
    if (source->parent)
        class->parent = resolve_declared_class(lower, source->parent, "class name");
    resolve_names(lower, source->interfaces, "interface name", &class->interfaces);
    if (!source->name.length) {
        const String *model = class->parent             ? class->parent
                              : class->interfaces.count ? class->interfaces.items[0]
                                                        : NULL;
        class->name = intern_format(lower, "%s@anonymous", model ? model->data : "class");
        class->flags |= CLASS_ANONYMOUS;
    }
}

static void lower_backing_type(Lowering *lower, const Ast *node, ClassInfo *class)
{
    Constraint type = lower_type(lower, node, false);

    if ((type.kinds != MAY_BE_INT && type.kinds != MAY_BE_STRING) || type.flags || type.classes.count)
        refuse(lower, "Enum backing type must be int or string, %s given", type.spelling->data);
    class->enum_base = type.kinds;
}

/* PHP binds no class early that has a trait or an interface, even an implied one. */
static Hoisting choose_hoisting(Lowering *lower, const ClassScope *scope)
{
    const ClassInfo *class = scope->info;
    bool is_stringable = class->kind != CLASS_TRAIT && name_map_find(&scope->methods, SLICE("__toString"));

    if (is_system(lower))
        return HOIST_ALWAYS;
    if (class->interfaces.count || class->traits.count || class->kind == CLASS_ENUM || is_stringable)
        return HOIST_NEVER;
    if (name_map_find(&lower->file->hoisted_classes, string_slice(class->name)))
        return HOIST_NEVER;
    if (class->parent)
        return HOIST_IF_LINKABLE;
    *name_map_place(lower->file->scratch, &lower->file->hoisted_classes, string_slice(class->name)) = class->name;
    return HOIST_ALWAYS;
}

uint32_t lower_class(Lowering *lower, Ast *node, bool is_top_level)
{
    static const ClassKind kinds[] = {[AST_PLAIN_CLASS] = CLASS_PLAIN,
                                      [AST_INTERFACE] = CLASS_INTERFACE,
                                      [AST_TRAIT] = CLASS_TRAIT,
                                      [AST_ENUM] = CLASS_ENUM};
    const AstClass *source = node->class_like;
    ClassInfo *class = unit_add_class(lower->file->unit, NULL);
    ClassScope scope = {.info = class, .index = lower->file->unit->classes.count - 1, .methods.folds_case = true};

    locate(lower, node);
    class->kind = kinds[source->type];
    class->modifiers = written_modifiers(source->modifiers) | (class->kind == CLASS_ENUM ? MOD_FINAL : 0);
    class->line = node->line;
    class->end_line = node->range.end_line;
    class->doc_comment = intern_optional(lower, source->doc_comment);
    name_class(lower, source, class);
    steer_class(lower, source->attributes, class);

    Lowering body = {
        .file = lower->file, .arena = lower->arena, .scope = {.class = &scope, .is_known = class->kind != CLASS_TRAIT}};
    locate(&body, node);
    class->attributes = lower_attributes(&body, source->attributes, TARGET_CLASS, 0);
    check_class_attributes(&body, class);
    if (source->backing_type)
        lower_backing_type(&body, source->backing_type, class);
    for (uint32_t i = 0; i < source->members.count && !has_failed(lower); i++)
        lower_member(&body, source->members.items[i]);
    if (is_top_level)
        class->hoisting = choose_hoisting(lower, &scope);
    return scope.index;
}
