/* runtime/vm/native.c: calling builtins that are written in C. */
#include "runtime/vm/native.h"

#include "runtime/loader/unit.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/constraint.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/type_checks.h"

typedef struct NativeParameter {
    KindMask kinds; /* that need no closer look */
    bool has_default;
    const Class *admitted; /* of the last object that passed as it was */
    Value default_value;   /* evaluated when it is first needed */
} NativeParameter;

/* What each call needs of the declaration, packed. */
typedef struct NativeSignature {
    uint32_t required_count, fixed_count, most_count;
    uint32_t refused_flags; /* of a frame */
    bool is_bare;           /* it has no parameters, and is plain */
    bool is_plain;          /* it needs no more than its arguments checked */
    NativeParameter params[];
} NativeSignature;

static NOINLINE NativeSignature *make_signature(Vm *vm, Function *function)
{
    const FuncInfo *info = function->info;
    NativeSignature *signature =
        arena_alloc(&vm->arena, sizeof *signature + info->params.count * sizeof(NativeParameter));

    signature->required_count = info->required_count;
    signature->fixed_count = info->params.count - function_is_variadic(info);
    signature->most_count = function_is_variadic(info) ? UINT32_MAX : signature->fixed_count;
    signature->is_plain = !(info->flags & FUNC_DEPRECATED);
    signature->is_bare = signature->is_plain && !info->params.count;
    signature->refused_flags = info->effects & EFFECT_USES_CALLER ? FRAME_DYNAMIC : 0;
    for (uint32_t i = 0; i < info->params.count; i++)
        signature->params[i].kinds = native_parameter_kinds(&info->params.items[i]);
    return function->signature = signature;
}

static NOINLINE void evaluate_default(Vm *vm, const Function *function, uint32_t position)
{
    const ParamInfo *param = &function->info->params.items[position];
    NativeParameter *known = &function->signature->params[position];
    /* Making an enum's case would use up an object's id, so C supplies such a default itself. */
    bool is_object = param->constraint.classes.count && param->default_value.function;

    if (!(param->flags & PARAM_NO_DEFAULT) && !is_object && initializer_is_present(&param->default_value))
        known->default_value = initializer_evaluate(vm, &param->default_value, function->unit, function->scope);
    known->has_default = !vm_threw(vm);
}

bool native_find_default(const Function *function, uint32_t position, Value *value)
{
    const ParamInfo *param = &function->info->params.items[position];
    const NativeParameter *known = function->signature ? &function->signature->params[position] : NULL;

    if ((param->flags & PARAM_NO_DEFAULT) || !param->default_value.function) {
        *value = param->flags & PARAM_NO_DEFAULT ? VALUE_UNINIT : param->default_value.value;
        return true;
    }
    *value = known ? known->default_value : VALUE_UNINIT;
    return known && known->has_default && !value_is_counted(*value);
}

/* Everything about the arguments that the quick test in native_invoke leaves open. */
static NOINLINE bool check_arguments(Vm *vm, Frame *frame)
{
    const Function *function = frame->function;
    const FuncInfo *info = function->info;

    if (info->flags & FUNC_DEPRECATED)
        frame_warn_deprecated(vm, frame);
    for (uint32_t i = 0; i < frame->argc && !vm_threw(vm); i++) {
        if (frame->cells[i].tag == KIND_UNINIT)
            argument_fill_gap(vm, frame, i);
    }
    if (vm_threw(vm) || !argument_count_check(vm, frame))
        return false;
    for (uint32_t i = 0; i < frame->argc; i++) {
        const ParamInfo *param = function_param_at(info, i);
        if (param && !argument_check(vm, frame, param, i, &frame->cells[i]))
            return false;
        if (param && frame->cells[i].tag == TAG_OBJECT)
            function->signature->params[param - info->params.items].admitted = frame->cells[i].object->class;
    }
    if ((info->effects & EFFECT_USES_CALLER) && (frame->flags & FRAME_DYNAMIC)) {
        throw_error(vm->cx, "Error", "Cannot call %s() dynamically", function->name->data);
        return false;
    }
    return true;
}

ALWAYS_INLINE bool arguments_plainly_fit(const NativeSignature *signature, const Frame *frame, uint32_t argc)
{
    if (UNLIKELY(argc < signature->required_count || argc > signature->most_count || !signature->is_plain ||
                 (frame->flags & signature->refused_flags)))
        return false;
    for (uint32_t i = 0; i < argc; i++) {
        const NativeParameter *param = &signature->params[MIN(i, signature->fixed_count)];
        Value value = value_load(&frame->cells[i]);
        if (UNLIKELY(!value_is(value, param->kinds)) && !value_is(value_deref(value), param->kinds) &&
            !(value.tag == TAG_OBJECT && value.object->class == param->admitted))
            return false;
    }
    return true;
}

/* Ends a frame whose arguments have been released. */
ALWAYS_INLINE Value leave(Vm *vm, Frame *frame, Value result)
{
    value_release(vm->cx, value_load(&frame->self));
    if (vm_threw(vm)) {
        value_release(vm->cx, result);
        result = VALUE_NULL;
    } else if (UNLIKELY(result.tag == TAG_REF) && !(frame->flags & FRAME_KEEPS_REF)) {
        result = value_unbox_take(vm->cx, result);
    }
    vm->frame = frame->caller;
    return result;
}

static NOINLINE Value invoke_with_arguments(Vm *vm, Frame *frame)
{
    Function *function = frame->function;
    const NativeSignature *signature = LIKELY(function->signature) ? function->signature : make_signature(vm, function);
    uint32_t argc = frame->argc, end = argc;
    Value result = VALUE_NULL;

    frame->position = NULL;
    vm->frame = frame;
    if (LIKELY(arguments_plainly_fit(signature, frame, argc)) || check_arguments(vm, frame)) {
        for (; end < signature->fixed_count; end++) {
            if (UNLIKELY(!signature->params[end].has_default))
                evaluate_default(vm, function, end);
            value_store(&frame->cells[end], value_dup(value_load(&signature->params[end].default_value)));
        }
        if (!vm_threw(vm))
            result = function->native(vm, frame->cells);
    }

    frame->flags |= FRAME_LEAVING;
    for (uint32_t i = 0; i < end; i++)
        value_release(vm->cx, value_load(&frame->cells[i]));
    if (UNLIKELY(frame->flags & FRAME_NAMED_EXTRAS))
        value_release(vm->cx, *named_extras_cell(frame));
    return leave(vm, frame, result);
}

Value native_invoke(Vm *vm, Frame *frame)
{
    const Function *function = frame->function;
    const NativeSignature *signature = function->signature;

    if (frame->argc || !signature || !signature->is_bare ||
        (frame->flags & (signature->refused_flags | FRAME_NAMED_EXTRAS)) || vm_threw(vm))
        return invoke_with_arguments(vm, frame);
    frame->position = NULL;
    vm->frame = frame;

    Value result = function->native(vm, frame->cells);
    frame->flags |= FRAME_LEAVING;
    return leave(vm, frame, result);
}

Value native_refuse_unbound(Vm *vm, Value *args)
{
    return throw_error(vm->cx, "Error", "Call to native function %s(), which no host has bound",
                       function_display_name(vm, native_frame(args)->function));
}

Array *native_named_extras(const Value *args)
{
    const Frame *frame = native_frame(args);
    return frame->flags & FRAME_NAMED_EXTRAS ? named_extras_cell(frame)->array : NULL;
}

void native_assign_take(Vm *vm, Value parameter, Value value)
{
    if (parameter.tag == TAG_REF)
        place_assign_take(vm, &parameter, value);
    else
        value_release(vm->cx, value);
}

/* The builtin that the user's code called, which may be PHP of the system library that has called others. */
static const Function *running_builtin(const Vm *vm)
{
    const Frame *frame = vm->frame;

    while ((frame->function->modifiers & MOD_HIDDEN) && frame->caller && frame->caller->function->is_builtin)
        frame = frame->caller;
    return frame->function;
}

/* Whether PHP of the system library made this call as a part of its own work, and not as a step of some iterator. */
static bool serves_system_code(const Frame *frame)
{
    const Function *function = frame->function, *caller = frame->caller ? frame->caller->function : NULL;

    if (!caller || !caller->is_builtin)
        return false;
    if (function->modifiers & MOD_HIDDEN)
        return true;
    return !caller->native && (!function->scope || function == function->scope->magic[MAGIC_CONSTRUCT]);
}

const char *native_name(Vm *vm)
{
    const Frame *frame = vm->frame;

    while (frame && serves_system_code(frame))
        frame = frame->caller;
    return frame ? function_display_name(vm, frame->function) : "Unknown";
}

Value throw_argument_error(Vm *vm, const char *class_name, uint32_t index, const char *format, ...)
{
    const Function *function = running_builtin(vm);
    const ParamInfo *param = function_param_at(function->info, index);
    const char *name = function_display_name(vm, function);
    va_list arguments;

    va_start(arguments, format);
    String *problem = string_vformat(vm->cx, format, arguments);
    va_end(arguments);
    if (param && !(param->flags & PARAM_VARIADIC))
        throw_error(vm->cx, class_name, "%s(): Argument #%u ($%s) %s", name, index + 1, param->name->data,
                    problem->data);
    else
        throw_error(vm->cx, class_name, "%s(): Argument #%u %s", name, index + 1, problem->data);
    string_release(vm->cx, problem);
    return VALUE_NULL;
}

Value native_diagnose(Vm *vm, ErrorLevel level, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    String *problem = string_vformat(vm->cx, format, arguments);
    va_end(arguments);
    diagnose(vm->cx, level, "%s(): %s", native_name(vm), problem->data);
    string_release(vm->cx, problem);
    return VALUE_FALSE;
}
