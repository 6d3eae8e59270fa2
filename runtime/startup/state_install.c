/* runtime/startup/state_install.c: giving a new Vm the state that another listed. It runs no PHP code. */
#include "runtime/lib/random/engine.h"
#include "runtime/loader/autoload.h"
#include "runtime/loader/tables.h"
#include "runtime/startup/fallbacks.h"
#include "runtime/startup/state.h"
#include "runtime/vm/code.h"
#include "runtime/vm/handlers.h"
#include "runtime/vm/member/typed_ref.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/shutdown.h"
#include "runtime/vm/variables.h"

static bool install_fallback(Vm *vm, const StateItem *item)
{
    Fallbacks *fallbacks = vm_fallbacks(vm);

    VEC_PUSH(&vm->arena, *fallbacks, (Fallback){item->name, item->function, item->index});
    return function_has_body(item->function->info);
}

static bool install_twister(Vm *vm, Value bytes)
{
    bool fits = bytes.tag == KIND_STRING && bytes.string->length == sizeof(Twister);

    if (fits)
        shared_twister_set(vm, (const Twister *)bytes.string->data);
    return fits;
}

static bool install_constant(Vm *vm, const StateItem *item)
{
    if (item->index && (!item->unit || item->index > item->unit->stored->info.constants.count))
        return false;
    constant_add_take(vm, (String *)item->name,
                      item->index ? &item->unit->stored->info.constants.items[item->index - 1] : NULL, item->unit,
                      item->value);
    return true;
}

static bool install_member(Vm *vm, const StateItem *item)
{
    Class *class = item->class;

    if (item->kind == ITEM_CLASS_CONSTANT) {
        ClassConstant *constant = class_find_constant(class, item->name);
        if (constant)
            constant->value = item->value;
        return constant;
    }
    Property *property = class_find_property(class, item->name);
    if (property && item->kind == ITEM_STATIC_PROPERTY) {
        property->static_value = item->value;
        if (item->value.tag == TAG_REF)
            typed_ref_attach(vm, item->value.ref, property);
        return true;
    }
    if (!property || item->index >= class->slot_count)
        return false;
    class->defaults = class->defaults ?: ARENA_ARRAY(&vm->arena, Value, class->slot_count);
    class->defaults[item->index] = item->value;
    return true;
}

static bool install_static_variable(Vm *vm, const StateItem *item)
{
    Function *function = item->function;

    if (item->index >= function->info->statics.count)
        return false;
    function->statics = function->statics ?: ARENA_ARRAY(&vm->arena, Value, function->info->statics.count);
    function->statics[item->index] = item->value;
    return true;
}

static void install_handler(Vm *vm, HandlerStack *stack, const StateItem *item)
{
    VEC_PUSH(&vm->arena, stack->saved, (Handler){item->value, {item->function, item->self}, (int)item->index});
}

/* The last one that was installed is the current one. */
static void finish_handlers(HandlerStack *stack)
{
    if (stack->saved.count)
        stack->current = VEC_POP(stack->saved);
}

static bool install_frame(Vm *vm, const StateItem *item)
{
    const Frame *includer = vm->frame;
    Function *function = item->function;
    const Op *entry;

    if (!function_has_body(function->info) || function->info->required_count)
        return false;
    Frame *frame = vm_enter_function(vm, function, VALUE_UNINIT, &entry);
    if (!frame || !entry || item->index >= function->code->body->code.count)
        return false;
    frame->position = step_position(&function->code->steps[item->index]);
    if (includer && !frame_variable_table(includer))
        return false;
    if (function->info->flags & FUNC_PSEUDOMAIN)
        frame_set_variable_table(frame, includer ? frame_variable_table(includer) : &vm->globals);
    return true;
}

static bool install_in_frame(Vm *vm, const StateItem *item)
{
    Frame *frame = vm->frame;

    if (item->kind == ITEM_LOCAL) {
        if (item->index >= frame_locals(frame)->count)
            return false;
        *frame_local(frame, item->index) = item->value;
    } else if (item->kind == ITEM_TABLE) {
        VariableTable *table = frame_variables(vm, frame);
        array_release(vm->cx, table->variables);
        table->variables = array_new_map(vm->cx, 0);
    } else {
        const VariableTable *table = item->kind == ITEM_GLOBAL ? &vm->globals : frame_variable_table(frame);
        if (!table || !item->name)
            return false;
        *array_place(vm->cx, table->variables, key_name(item->name)) = item->value;
    }
    return true;
}

bool state_install_take(Vm *vm, const StateItem *item)
{
    Callable callable = {item->function, item->self};

    switch (item->kind) {
    case ITEM_INCLUDED: return item->unit && (unit_note_included(vm, item->unit), true);
    case ITEM_FALLBACK: return item->function && item->name && install_fallback(vm, item);
    case ITEM_FUNCTION: return item->function && (function_add(vm, item->function), true);
    case ITEM_SETTING:
        return item->name && item->value.tag == KIND_STRING &&
               setting_change(vm, string_slice(item->name), item->value.string);
    case ITEM_TWISTER: return install_twister(vm, item->value);
    case ITEM_CONSTANT: return item->name && install_constant(vm, item);
    case ITEM_CLASS_CONSTANT:
    case ITEM_STATIC_PROPERTY:
    case ITEM_DEFAULT: return item->class && item->name && install_member(vm, item);
    case ITEM_PREPARED: return item->class && class_prepare(vm, item->class);
    case ITEM_STATIC_VARIABLE: return item->function && install_static_variable(vm, item);
    case ITEM_AUTOLOADER: autoload_add_take(vm, callable, item->value, false); return item->function;
    case ITEM_ERROR_HANDLER: install_handler(vm, &vm_handlers(vm)->errors, item); return true;
    case ITEM_EXCEPTION_HANDLER: install_handler(vm, &vm_handlers(vm)->exceptions, item); return true;
    case ITEM_SHUTDOWN:
        shutdown_register_take(vm, callable, item->value.array);
        return item->function && value_kind(item->value) == KIND_ARRAY;
    case ITEM_FRAME: return item->function && install_frame(vm, item);
    case ITEM_LOCAL:
    case ITEM_TABLE:
    case ITEM_VARIABLE:
    case ITEM_GLOBAL: return vm->frame && install_in_frame(vm, item);
    default: return false;
    }
}

void state_finish(Vm *vm)
{
    VariableTable *table = frame_variable_table(vm->frame);

    if (table)
        table->frame = vm->frame;
    finish_handlers(&vm_handlers(vm)->errors);
    finish_handlers(&vm_handlers(vm)->exceptions);
}
