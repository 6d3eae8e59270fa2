#include "runtime/vm/type_checks.h"

#include "bytecode/notes.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/constraint.h"

static bool refuse_argument(Vm *vm, const Frame *frame, const char *class_name, const ParamInfo *param,
                            uint32_t position, String *problem)
{
    String *which = describe_argument(vm, param, position);

    throw_error(vm->cx, class_name, "%s(): Argument %s %s", function_display_name(vm, frame->function), which->data,
                problem->data);
    string_release(vm->cx, which);
    string_release(vm->cx, problem);
    return false;
}

bool argument_fill_gap(Vm *vm, Frame *frame, uint32_t position)
{
    const Function *function = frame->function;
    const ParamInfo *param = &function->info->params.items[position];

    if (position < function->info->required_count || (param->flags & PARAM_NO_DEFAULT) ||
        !initializer_is_present(&param->default_value)) {
        Slice problem = position < function->info->required_count
                            ? SLICE("not passed")
                            : SLICE("must be passed explicitly, because the default value is not known");
        return refuse_argument(vm, frame, "ArgumentCountError", param, position, string_new(vm->cx, problem));
    }
    Value value = initializer_evaluate(vm, &param->default_value, function->unit, function->scope);
    frame->cells[position] = param->flags & PARAM_BY_REF ? value_ref(ref_new_take(vm->cx, value)) : value;
    return !vm_threw(vm);
}

static bool refuse_type(Vm *vm, const Frame *frame, const ParamInfo *param, uint32_t position, Value value)
{
    const Function *function = frame->function;
    const Constraint *constraint = &param->constraint;
    const Frame *caller = frame_direct_caller(frame);
    String *problem, *why = NULL;
    Callable callable;

    if (function->is_builtin && (constraint->flags & CONSTRAINT_CALLABLE) && !(constraint->kinds & ~MAY_BE_NULL) &&
        !callable_resolve(vm, value, &callable, &why) && why) {
        problem =
            string_format(vm->cx, "must be a valid callback%s, %s", constraint->kinds ? " or null" : "", why->data);
        string_release(vm->cx, why);
        return refuse_argument(vm, frame, "TypeError", param, position, problem);
    }
    /* The builtins that take an object as its properties, such as reset, ask for an array. */
    bool wants_array = function->is_builtin && !function->scope &&
                       slice_equal(string_slice(constraint->spelling), SLICE("object|array"));
    String *expected = wants_array ? string_new(vm->cx, SLICE("array"))
                                   : constraint_describe(vm, constraint, function->scope, frame_static_class(frame));
    if (caller && !function->is_builtin)
        problem = string_format(vm->cx, "must be of type %s, %s given, called in %s on line %s", expected->data,
                                value_name(vm->cx, value), function_file(caller->function)->data,
                                repo_line_text(vm->options.repo, frame_line(caller)).text);
    else
        problem = string_format(vm->cx, "must be of type %s, %s given", expected->data, value_name(vm->cx, value));
    string_release(vm->cx, expected);
    return refuse_argument(vm, frame, "TypeError", param, position, problem);
}

/* A builtin takes null for a scalar, with a deprecation. */
static bool coerce_null(Vm *vm, const Frame *frame, const ParamInfo *param, uint32_t position, Value *cell)
{
    KindMask kinds = param->constraint.kinds;

    if (kinds & MAY_BE_INT)
        *cell = value_int(0);
    else if (kinds & MAY_BE_DOUBLE)
        *cell = value_double(0);
    else if (kinds & MAY_BE_STRING)
        *cell = value_string(string_empty());
    else if ((kinds & MAY_BE_BOOL) == MAY_BE_BOOL)
        *cell = VALUE_FALSE;
    else
        return false;

    String *which = describe_argument(vm, param, position);
    diagnose(vm->cx, E_DEPRECATED, "%s(): Passing null to parameter %s of type %s is deprecated",
             function_display_name(vm, frame->function), which->data, param->constraint.spelling->data);
    string_release(vm->cx, which);
    return true;
}

/* A reference that a typed property is bound to must fit as it is. */
static bool coerce_cell(Vm *vm, const Frame *frame, const Constraint *constraint, Value *cell, bool strict)
{
    Value *place = place_deref(cell);
    Value value = value_dup(*place);
    bool fits = constraint_coerce(vm, constraint, &value, frame->function->scope, frame_static_class(frame), strict);

    if (fits && value_kind(value) != value_kind(*place)) {
        fits = cell->tag != TAG_REF || !cell->ref->sources;
        if (fits)
            value_replace_take(vm->cx, place, value_dup(value));
    }
    value_release(vm->cx, value);
    return fits;
}

bool argument_check(Vm *vm, Frame *frame, const ParamInfo *param, uint32_t position, Value *cell)
{
    const Constraint *constraint = &param->constraint;

    if (!constraint->spelling || value_is(value_deref(*cell), constraint->kinds) || (param->flags & PARAM_UNCHECKED))
        return true;

    bool strict = frame_has_strict_caller(frame);
    if (frame->function->is_builtin && !strict && cell->tag == KIND_NULL &&
        coerce_null(vm, frame, param, position, cell))
        return !vm_threw(vm);
    if (coerce_cell(vm, frame, constraint, cell, strict) || vm_threw(vm))
        return !vm_threw(vm);
    return refuse_type(vm, frame, param, position, value_deref(*cell));
}

bool argument_count_check(Vm *vm, const Frame *frame)
{
    const Function *function = frame->function;
    uint32_t least = function->info->required_count, most = function->info->params.count;
    bool variadic = function_is_variadic(function->info), too_few = frame->argc < least;

    if (!too_few && (variadic || frame->argc <= most || !function->is_builtin))
        return true;

    const char *name = function_display_name(vm, function);
    const Frame *caller = frame_direct_caller(frame);
    if (function->is_builtin) {
        uint32_t expected = too_few ? least : most;
        const char *bound = too_few ? "at least" : "at most";
        throw_error(vm->cx, "ArgumentCountError", "%s() expects %s %u argument%s, %u given", name,
                    least == most ? "exactly" : bound, expected, expected == 1 ? "" : "s", frame->argc);
        return false;
    }
    const char *bound = least == most - variadic ? "exactly" : "at least";
    if (caller)
        throw_error(vm->cx, "ArgumentCountError",
                    "Too few arguments to function %s(), %u passed in %s on line %s and %s %u expected", name,
                    frame->argc, function_file(caller->function)->data,
                    repo_line_text(vm->options.repo, frame_line(caller)).text, bound, least);
    else
        throw_error(vm->cx, "ArgumentCountError", "Too few arguments to function %s(), %u passed and %s %u expected",
                    name, frame->argc, bound, least);
    return false;
}

bool return_check(Vm *vm, const Frame *frame, Value *cell)
{
    const Function *function = frame->function;
    const Constraint *constraint = &function->info->returns;
    bool strict = function->info->flags & FUNC_STRICT_TYPES;

    if (cell && (!constraint->spelling || ((constraint->flags & CONSTRAINT_VOID) && cell->tag == KIND_NULL)))
        return true;
    /* Unlike an argument's, this error is thrown even on top of an exception from the conversion. */
    if (cell && (value_is(value_deref(*cell), constraint->kinds) || coerce_cell(vm, frame, constraint, cell, strict)))
        return !vm_threw(vm);

    const char *name = function_display_name(vm, function);
    if (!constraint->spelling || (constraint->flags & CONSTRAINT_NEVER)) {
        throw_error(vm->cx, "TypeError", "%s(): never-returning %s must not implicitly return", name,
                    function->scope ? "method" : "function");
        return false;
    }
    String *expected = constraint_describe(vm, constraint, function->scope, frame_static_class(frame));
    throw_error(vm->cx, "TypeError", "%s(): Return value must be of type %s, %s returned", name, expected->data,
                cell ? value_name(vm->cx, value_deref(*cell)) : "none");
    string_release(vm->cx, expected);
    return false;
}
