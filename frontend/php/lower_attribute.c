/* frontend/php/lower_attribute.c: attributes, and the checks that PHP makes on its own while compiling. */
#include "frontend/php/lowering.h"

static const struct {
    const char *name;
    uint32_t targets;
} builtin_attributes[] = {
    {"Attribute", TARGET_CLASS},
    {"AllowDynamicProperties", TARGET_CLASS},
    {"ReturnTypeWillChange", TARGET_METHOD},
    {"SensitiveParameter", TARGET_PARAMETER},
    {"Override", TARGET_METHOD | TARGET_PROPERTY},
    {"Deprecated", TARGET_CLASS | TARGET_FUNCTION | TARGET_METHOD | TARGET_CLASS_CONSTANT | TARGET_CONSTANT},
    {"NoDiscard", TARGET_FUNCTION | TARGET_METHOD},
    {"DelayedTargetValidation", TARGET_CONSTANT * 2 - 1},
};

/* 0 for an attribute that is not builtin. */
static uint32_t builtin_targets(const String *name)
{
    for (size_t i = 0; i < COUNT_OF(builtin_attributes); i++) {
        if (slice_equal_folded(string_slice(name), slice_of(builtin_attributes[i].name)))
            return builtin_attributes[i].targets;
    }
    return 0;
}

static uint32_t count_attribute(const AttributeList *attributes, Slice name)
{
    uint32_t count = 0;

    VEC_EACH (attribute, *attributes)
        count += slice_equal_folded(string_slice(attribute->name), name);
    return count;
}

bool has_checked_attribute(const AttributeList *attributes, const char *name)
{
    return has_attribute(attributes, name) && !has_attribute(attributes, "DelayedTargetValidation");
}

static void check_builtin_attributes(Lowering *lower, const AttributeList *attributes, AttributeTarget target)
{
    VEC_EACH (attribute, *attributes) {
        uint32_t targets = builtin_targets(attribute->name);
        if (targets && !(targets & target) && has_checked_attribute(attributes, attribute->name->data)) {
            refuse(lower, "Attribute \"%s\" cannot target %s (allowed targets: %s)", attribute->name->data,
                   attribute_target_names(target).text, attribute_target_names(targets).text);
        }
        if (targets && count_attribute(attributes, string_slice(attribute->name)) > 1)
            refuse(lower, "Attribute \"%s\" must not be repeated", attribute->name->data);
    }
}

static void lower_argument(Lowering *lower, Attribute *attribute, Ast *node)
{
    AttributeArgument argument = {0};

    if (node->kind == AST_SPREAD) {
        refuse(lower, "Cannot use unpacking in attribute argument list");
        return;
    }
    if (node->kind == AST_NAMED_ARGUMENT) {
        argument.name = intern(lower, node->named_argument.name);
        node = node->named_argument.value;
        VEC_EACH (earlier, attribute->arguments) {
            if (earlier->name == argument.name)
                refuse(lower, "Duplicate named parameter $%s", argument.name->data);
        }
    } else if (attribute->arguments.count && VEC_LAST(attribute->arguments).name) {
        refuse(lower, "Cannot use positional argument after named argument");
    }
    argument.value = lower_initializer(lower, node, true);
    argument.text = initializer_text(lower, node, &argument.value);
    VEC_PUSH(lower->arena, attribute->arguments, argument);
}

AttributeList lower_attributes(Lowering *lower, AstList nodes, AttributeTarget target, AttributeTarget twin)
{
    AttributeList attributes = {0};

    for (uint32_t i = 0; i < nodes.count; i++) {
        const Ast *node = nodes.items[i];
        if (is_steering_attribute(lower, node))
            continue;
        if (node->flags & AST_CALLABLE_SYNTAX)
            refuse(lower, "Cannot create Closure as attribute argument");
        Attribute attribute = {.name = resolve_class_name(lower, node->call.callee), .line = node->line};
        uint32_t targets = builtin_targets(attribute.name);
        if (!(targets & target) && (targets & twin))
            continue;
        for (uint32_t j = 0; j < node->call.arguments.count; j++)
            lower_argument(lower, &attribute, node->call.arguments.items[j]);
        VEC_PUSH(lower->arena, attributes, attribute);
    }

    check_builtin_attributes(lower, &attributes, target);
    return attributes;
}
