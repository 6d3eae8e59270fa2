/* frontend/php/lower_parameter.c: parameters, their default values and DV entries, and constructor promotion. */
#include "frontend/php/lowering.h"

static bool is_promoted(const Ast *node)
{
    return node->parameter->modifiers || (node->flags & AST_HAS_HOOKS);
}

ParamInfo *add_parameter(Lowering *lower, Slice name)
{
    uint32_t *index = ARENA_NEW(lower->file->scratch, uint32_t);

    *index = lower->func->locals.count;
    *name_map_place(lower->file->scratch, &lower->locals, name) = index;
    ParamInfo *param = func_add_param(lower->func, intern(lower, name));
    param->line = lower->code.range.line;
    return param;
}

static void check_name(Lowering *lower, Slice name)
{
    const FuncInfo *info = &lower->func->info;

    if (is_superglobal(name))
        refuse(lower, "Cannot re-assign auto-global variable %.*s", SLICE_ARGS(name));
    else if (name_map_find(&lower->locals, name))
        refuse(lower, "Redefinition of parameter $%.*s", SLICE_ARGS(name));
    else if (slice_equal(name, SLICE("this")))
        refuse(lower, "Cannot use $this as parameter");
    else if (info->params.count && (VEC_LAST(info->params).flags & PARAM_VARIADIC))
        refuse(lower, "Only the last parameter can be variadic");
}

/* The name that reflection gives for a default that is just a constant, or NULL. */
static bool names_constant(const Ast *node)
{
    if (node->kind == AST_CLASS_CONSTANT)
        return node->member.base->kind == AST_NAME && node->member.name->kind == AST_STRING;
    return node->kind == AST_CONSTANT || (node->kind == AST_MAGIC_CONSTANT && node->magic == MAGIC_CLASS);
}

/* PHP shows the default of a builtin as it is written, but a string always in double quotes. */
static String *builtin_default_text(Lowering *lower, const Ast *node)
{
    Slice text = written_text(lower, node);

    if (node->kind == AST_STRING && text.data[0] == '\'' && !memchr(text.data, '"', text.length))
        return intern_format(lower, "\"%.*s\"", (int)text.length - 2, text.data + 1);
    return intern(lower, text);
}

static void lower_default(Lowering *lower, Ast *node, ParamInfo *param)
{
    lower->scope.keeps_class_names = true;
    param->default_value = lower_initializer(lower, node, true);
    if (param->default_value.function && names_constant(node))
        param->flags |= PARAM_NAMES_CONSTANT;
    param->default_text = is_system(lower) ? builtin_default_text(lower, node) : expression_text(lower, node);
    lower->scope.keeps_class_names = false;
}

/* Returns whether the default of null has made the type nullable. */
static bool lower_parameter_type(Lowering *lower, const Ast *node, ParamInfo *param)
{
    Value *initial = &param->default_value.value;
    const Ast *type = node->parameter->type;

    param->constraint = lower_type(lower, type, false);
    bool adds_null = initial->tag == KIND_NULL && !(param->constraint.kinds & MAY_BE_NULL) && !is_promoted(node);
    if (adds_null) {
        lower->file->muted++;
        param->constraint = lower_type(lower, type, true);
        lower->file->muted--;
        warn(lower, E_DEPRECATED,
             "%s(): Implicitly marking parameter $%s as nullable is deprecated, the explicit nullable type must be "
             "used instead",
             qualified_function_name(lower), param->name->data);
    }
    if (param->constraint.flags & (CONSTRAINT_VOID | CONSTRAINT_NEVER)) {
        refuse(lower, "%s cannot be used as a parameter type",
               param->constraint.flags & CONSTRAINT_VOID ? "void" : "never");
    } else if (initial->tag != KIND_UNINIT && !constraint_admits_default(&param->constraint, initial)) {
        refuse(lower, "Cannot use %s as default value for parameter $%s of type %s", literal_type_name(*initial),
               param->name->data, param->constraint.spelling->data);
    }
    return adds_null;
}

/* `required` is the last parameter that has no default, if that comes later; or else NULL. */
static void lower_parameter(Lowering *lower, const Ast *node, const Ast *required)
{
    const AstParameter *source = node->parameter;

    locate(lower, node);
    check_name(lower, source->name);
    ParamInfo *param = add_parameter(lower, source->name);
    param->flags = (node->flags & AST_BY_REFERENCE ? PARAM_BY_REF : 0) |
                   (node->flags & AST_VARIADIC ? PARAM_VARIADIC : 0) | (is_promoted(node) ? PARAM_PROMOTED : 0);
    steer_parameter(lower, source->attributes, param);
    if (source->default_value && (param->flags & PARAM_VARIADIC))
        refuse(lower, "Variadic parameter cannot have a default value");
    if (source->default_value && !(param->flags & PARAM_NO_DEFAULT))
        lower_default(lower, source->default_value, param);

    bool is_implicitly_nullable = source->type && lower_parameter_type(lower, node, param);
    if (required && source->default_value && !is_system(lower)) {
        if (!is_implicitly_nullable) {
            warn(lower, E_DEPRECATED,
                 "%s(): Optional parameter $%s declared before required parameter $%.*s is implicitly treated as a "
                 "required parameter",
                 qualified_function_name(lower), param->name->data, SLICE_ARGS(required->parameter->name));
        }
        param->default_value = (Initializer){0};
        param->default_text = NULL;
        param->flags &= ~PARAM_NAMES_CONSTANT;
    }
    param->attributes =
        lower_attributes(lower, source->attributes, TARGET_PARAMETER, is_promoted(node) ? TARGET_PROPERTY : 0);
    if (is_promoted(node))
        lower_promoted_property(lower, node, &param->constraint);
}

/* Leaves the cursor in the main entry again. */
static void lower_default_entries(Lowering *lower, AstList parameters)
{
    Builder main = lower->code;

    lower->code.block = NULL;
    lower->scope.is_constant = lower->scope.keeps_class_names = true;
    lower->file->muted++;
    lower->is_in_constant = true;
    for (uint32_t i = lower->func->info.required_count; i < parameters.count; i++) {
        const ParamInfo *param = &lower->func->info.params.items[i];
        if (param->flags & PARAM_VARIADIC)
            break;
        lower->func->default_entries.items[i] = builder_here(&lower->code);
        const Initializer *initial = &param->default_value;
        Operand value = initial->function
                            ? lower_operand(lower, parameters.items[i]->parameter->default_value)
                            : literal(lower, initial->value.tag == KIND_UNINIT ? VALUE_NULL : initial->value);
        locate(lower, parameters.items[i]);
        emit_indexed(lower, OP_SetLocal, i, value);
        if (initial->function && param->constraint.spelling)
            emit_index(lower, OP_CheckParameter, i);
    }
    builder_jump(&lower->code, lower->func->main_entry);
    lower->is_in_constant = false;
    lower->file->muted--;
    lower->scope.is_constant = lower->scope.keeps_class_names = false;
    lower->code = main;
}

void lower_parameters(Lowering *lower, AstList parameters)
{
    uint32_t required = 0;

    for (uint32_t i = 0; i < parameters.count; i++) {
        if (!parameters.items[i]->parameter->default_value && !(parameters.items[i]->flags & AST_VARIADIC))
            required = i + 1;
    }
    lower->func->info.required_count += required;
    for (uint32_t i = 0; i < parameters.count; i++)
        lower_parameter(lower, parameters.items[i], i < required ? parameters.items[required - 1] : NULL);
    if (!(lower->func->info.flags & FUNC_NATIVE) && !has_failed(lower))
        lower_default_entries(lower, parameters);
}

void assign_promoted_properties(Lowering *lower)
{
    for (uint32_t i = 0; i < lower->func->info.params.count; i++) {
        const ParamInfo *param = &lower->func->info.params.items[i];
        if (!(param->flags & PARAM_PROMOTED))
            continue;
        Path *property = path_new(lower->arena, BASE_VALUE, 1);
        property->base = operand_of_kind(OPERAND_THIS);
        property->accesses[0] = (Access){ACCESS_PROPERTY, literal(lower, value_string(param->name))};
        lower->func->info.flags |= FUNC_USES_THIS;
        move_to_line(lower, VEC_LAST(lower->func->info.params).line);
        if (param->flags & PARAM_BY_REF) {
            emit_path(lower, OP_Box, bare_path(lower, local_operand(i)));
            emit_bind(lower, property);
        } else {
            emit_path(lower, OP_Set, property)->imm[1].operand = local_operand(i);
            emit(lower, OP_Pop);
        }
    }
}
