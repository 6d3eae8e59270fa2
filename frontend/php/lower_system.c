/* frontend/php/lower_system.c: the attributes that steer the system library: see runtime/systemlib/README.md. */
#include "frontend/php/lowering.h"

bool is_steering_attribute(const Lowering *lower, const Ast *attribute)
{
    return is_system(lower) &&
           is_one_of(attribute->call.callee->name.text, "Native Tentative PreferRef NoDefault Hidden "
                                                        "Unchecked NotSerializable NotCloneable "
                                                        "NoDynamicProperties ");
}

static const Ast *find_steering(const Lowering *lower, AstList attributes, const char *name)
{
    for (uint32_t i = 0; i < attributes.count && is_system(lower); i++) {
        if (slice_equal_folded(attributes.items[i]->call.callee->name.text, slice_of(name)))
            return attributes.items[i];
    }
    return NULL;
}

uint32_t steered_modifiers(const Lowering *lower, AstList attributes)
{
    return find_steering(lower, attributes, "Hidden") ? MOD_HIDDEN : 0;
}

static uint32_t effect_named(Lowering *lower, const Ast *node)
{
    static const struct {
        const char *name;
        uint32_t effects;
    } effects[] = {{"pure", 0},
                   {"reads_vm", EFFECT_READS_VM},
                   {"writes_vm", EFFECT_WRITES_VM},
                   {"reads_external", EFFECT_READS_EXTERNAL},
                   {"writes_external", EFFECT_WRITES_EXTERNAL},
                   {"calls_back", EFFECT_CALLS_BACK},
                   {"uses_caller", EFFECT_USES_CALLER}};

    for (size_t i = 0; i < COUNT_OF(effects) && node->kind == AST_STRING; i++) {
        if (slice_equal(node->text, slice_of(effects[i].name)))
            return effects[i].effects;
    }
    refuse(lower, "#[Native] takes the names of effects and \"as:\" with a string, not %.*s",
           SLICE_ARGS(written_text(lower, node)));
    return 0;
}

void steer_function(Lowering *lower, AstList attributes, FuncInfo *info)
{
    const Ast *native = find_steering(lower, attributes, "Native");
    bool has_effects = false;

    info->modifiers |= steered_modifiers(lower, attributes);
    if (find_steering(lower, attributes, "Tentative"))
        info->flags |= FUNC_TENTATIVE_RETURN;
    if (!native)
        return;
    info->flags |= FUNC_NATIVE;
    for (uint32_t i = 0; i < native->call.arguments.count; i++) {
        const Ast *argument = native->call.arguments.items[i];
        if (argument->kind == AST_NAMED_ARGUMENT && slice_equal(argument->named_argument.name, SLICE("as")) &&
            argument->named_argument.value->kind == AST_STRING) {
            info->native_name = intern(lower, argument->named_argument.value->text);
        } else {
            info->effects |= effect_named(lower, argument);
            has_effects = true;
        }
    }
    if (!has_effects)
        info->effects = EFFECTS_UNDECLARED;
}

void steer_parameter(const Lowering *lower, AstList attributes, ParamInfo *param)
{
    if (find_steering(lower, attributes, "PreferRef"))
        param->flags |= PARAM_PREFERS_REF | PARAM_BY_REF;
    if (find_steering(lower, attributes, "NoDefault"))
        param->flags |= PARAM_NO_DEFAULT;
    if (find_steering(lower, attributes, "Unchecked"))
        param->flags |= PARAM_UNCHECKED;
}

void steer_class(const Lowering *lower, AstList attributes, ClassInfo *class)
{
    class->modifiers |= steered_modifiers(lower, attributes);
    class->flags |= (find_steering(lower, attributes, "Native") ? CLASS_NATIVE : 0) |
                    (find_steering(lower, attributes, "NotSerializable") ? CLASS_NOT_SERIALIZABLE : 0) |
                    (find_steering(lower, attributes, "NotCloneable") ? CLASS_NOT_CLONEABLE : 0) |
                    (find_steering(lower, attributes, "NoDynamicProperties") ? CLASS_NO_DYNAMIC_PROPERTIES : 0);
}

static size_t offset_of(Compilation *file, uint32_t line, uint32_t column)
{
    if (!file->line_starts.count) {
        VEC_PUSH(file->scratch, file->line_starts, 0);
        for (size_t i = 0; i < file->source.length; i++) {
            if (file->source.data[i] == '\n')
                VEC_PUSH(file->scratch, file->line_starts, i + 1);
        }
    }
    return MIN(file->line_starts.items[MIN(line, file->line_starts.count) - 1] + column - 1, file->source.length);
}

Slice written_text(Lowering *lower, const Ast *node)
{
    size_t start = offset_of(lower->file, node->range.line, node->range.column);
    size_t end = offset_of(lower->file, node->range.end_line, node->range.end_column + 1);

    return (Slice){lower->file->source.data + start, MAX(start, end) - start};
}
