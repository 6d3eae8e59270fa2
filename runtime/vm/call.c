#include "runtime/vm/call.h"

#include "runtime/vm/arguments.h"
#include "runtime/vm/enter.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/interpreter.h"
#include "runtime/vm/native.h"
#include "runtime/vm/stack.h"
#include "runtime/vm/variables.h"

/* NULL if nothing may be called now. */
ALWAYS_INLINE Frame *push_frame(Vm *vm, Function *function, Value self, uint32_t argc, uint32_t flags)
{
    if (vm_threw(vm) ||
        (UNLIKELY((const char *)__builtin_frame_address(0) < vm->cx->stack_floor) && !context_has_stack(vm->cx)))
        return NULL;

    Frame *frame = stack_top(vm);
    stack_reserve(vm, &frame->cells[argc]);
    value_store(&frame->self, value_dup(self));
    frame->function = function;
    frame->caller = vm->frame;
    frame->argc = argc;
    frame->flags = flags;
    return frame;
}

/* Passing may warn, and the handler's frame would overwrite a half-built one, so the arguments are gathered first. */
static Value call_gathered(Vm *vm, const Callable *callable, const Value *args, uint32_t argc, const Array *more,
                           uint32_t flags)
{
    Array *all = array_new(vm->cx, (size_t)argc + more->count);
    bool has_names = false;

    for (uint32_t i = 0; i < argc; i++)
        array_append_take(vm->cx, all, argument_from_value(vm, callable->function, i, NULL, args[i]));
    ARRAY_EACH (position, more) {
        String *name = array_key_at(more, position).string;
        if (!name && has_names) {
            throw_error(vm->cx, "Error", "Cannot use positional argument after named argument");
            break;
        }
        Value value = argument_from_value(vm, callable->function, all->count, name, more->values[position]);
        array_set_take(vm->cx, all, name ? key_name(name) : key_index(all->count), value);
        has_names |= name != NULL;
    }

    Frame *frame = push_frame(vm, callable->function, callable->self, 0, flags);
    bool ready = frame && arguments_add(vm, frame, all);
    array_release(vm->cx, all);
    return ready ? frame_run(vm, frame) : VALUE_NULL;
}

ALWAYS_INLINE bool takes_ref_at(const Function *function, uint32_t position)
{
    const ParamInfo *param = function_param_at(function->info, position);
    return param && (param->flags & PARAM_BY_REF);
}

/* For a frame from push_frame, with FRAME_ENTRY, whose arguments leave no gaps. It lies within the stack's limit. */
ALWAYS_INLINE Value start(Vm *vm, Frame *frame, const Function *function, uint32_t argc)
{
    if (LIKELY(argc - function->direct_min < function->direct_span))
        return run_frame_at_entry(vm, frame);
    if (function->forwards_to)
        return frame_run(vm, frame);
    return function->native ? native_invoke(vm, frame) : run_frame_at(vm, frame, frame_enter(vm, frame));
}

static NOINLINE Value call_with_refs(Vm *vm, Function *function, Value self, const Value *args, uint32_t argc,
                                     uint32_t flags)
{
    for (uint32_t i = 0; i < argc; i++) {
        if (function->forwards_to || (args[i].tag != TAG_REF && takes_ref_at(function, i)))
            return call_gathered(vm, &(Callable){function, self}, args, argc, array_empty(), flags);
    }

    Frame *frame = push_frame(vm, function, self, argc, flags | FRAME_ENTRY);
    if (!frame)
        return VALUE_NULL;
    for (uint32_t i = 0; i < argc; i++) {
        Value value = value_load(&args[i]);
        value_store(&frame->cells[i],
                    value_dup(value.tag == TAG_REF && takes_ref_at(function, i) ? value : value_deref(value)));
    }
    return start(vm, frame, function, argc);
}

ALWAYS_INLINE Value call(Vm *vm, Function *function, Value self, const Value *args, uint32_t argc, uint32_t flags)
{
    if (UNLIKELY(function->takes_refs))
        return call_with_refs(vm, function, self, args, argc, flags);

    Frame *frame = push_frame(vm, function, self, argc, flags | FRAME_ENTRY);
    if (!frame)
        return VALUE_NULL;
    for (uint32_t i = 0; i < argc; i++)
        value_store(&frame->cells[i], value_dup(value_deref(value_load(&args[i]))));
    return start(vm, frame, function, argc);
}

Value vm_call_function(Vm *vm, Function *function, Value self, const Value *args, uint32_t argc)
{
    return call(vm, function, self, args, argc, FRAME_DYNAMIC);
}

Value vm_call_on_held(Vm *vm, Function *method, Object *object)
{
    Frame *frame =
        push_frame(vm, method, (Value){.object = object, .tag = KIND_OBJECT}, 0, FRAME_DYNAMIC | FRAME_ENTRY);
    return frame ? start(vm, frame, method, 0) : VALUE_NULL;
}

Value vm_call_as_by_name(Vm *vm, Function *function, const Value *args, uint32_t argc)
{
    return call(vm, function, VALUE_UNINIT, args, argc, 0);
}

Value vm_call_keeping_ref(Vm *vm, Function *function, Value self, const Value *args, uint32_t argc)
{
    return call(vm, function, self, args, argc, FRAME_DYNAMIC | FRAME_KEEPS_REF);
}

Value vm_call_with_array(Vm *vm, const Callable *callable, const Value *args, uint32_t argc, const Array *more)
{
    if (!more)
        return vm_call(vm, callable, args, argc);
    if (argc == 0 && array_is_packed(more) && !callable->function->forwards_to)
        return vm_call(vm, callable, more->values, more->count);
    return call_gathered(vm, callable, args, argc, more, FRAME_DYNAMIC);
}

Value vm_call_method(Vm *vm, Object *object, const char *name, const Value *args, uint32_t argc)
{
    Function *method = class_find_method(object->class, slice_of(name));

    if (!method)
        return throw_error(vm->cx, "Error", "Call to undefined method %s::%s()", object->class->name->data, name);
    Value self = method->modifiers & MOD_STATIC ? value_class(object->class) : value_object(object);
    return vm_call_function(vm, method, self, args, argc);
}

Frame *vm_enter_function(Vm *vm, Function *function, Value self, const Op **entry)
{
    Frame *frame = push_frame(vm, function, self, 0, FRAME_DYNAMIC | FRAME_ENTRY);

    *entry = frame ? frame_enter(vm, frame) : NULL;
    return frame;
}

Value vm_run_pseudomain(Vm *vm, Function *pseudomain, Value self, VariableTable *table)
{
    const Op *entry;
    Frame *frame = vm_enter_function(vm, pseudomain, self, &entry);
    if (!frame)
        return VALUE_NULL;

    /* A stored heap knows of no loans. */
    Frame *attached = table->frame;
    bool takes_over = !attached || vm->options.evaluation;
    if (takes_over) {
        variables_detach(vm, table);
        variables_attach(vm, table, frame);
    } else {
        variables_lend(vm, table, frame);
    }
    frame_set_variable_table(frame, table);
    if (vm->options.evaluation)
        vm->options.evaluation->enter(vm, frame);

    Value result = run_frame_at(vm, frame, entry);
    if (takes_over && attached)
        variables_attach(vm, table, attached);
    return result;
}

const char *function_display_name(Vm *vm, const Function *function)
{
    if (!function->scope)
        return function->name->data;
    if (!function->display_name)
        ((Function *)function)->display_name =
            arena_format(&vm->arena, "%s::%s", function->scope->name->data, function->name->data);
    return function->display_name;
}
