#include "runtime/vm/arguments.h"

#include "runtime/loader/unit.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/stack.h"

enum {
    MAX_PLACED_NAMES = 32
};

ALWAYS_INLINE uint32_t find_named_parameter(const FuncInfo *info, const String *name)
{
    for (uint32_t i = 0; i < info->params.count; i++) {
        if (string_equal(info->params.items[i].name, name))
            return info->params.items[i].flags & PARAM_VARIADIC ? NO_INDEX : i;
    }
    return NO_INDEX;
}

const ParamInfo *argument_parameter(const Function *function, uint32_t position, const String *name)
{
    return function_param_at(function->info, name ? find_named_parameter(function->info, name) : position);
}

String *describe_argument(Vm *vm, const ParamInfo *param, uint32_t position)
{
    if (param->flags & PARAM_VARIADIC)
        return string_format(vm->cx, "#%u", position + 1);
    return string_format(vm->cx, "#%u ($%s)", position + 1, param->name->data);
}

/* Closure::__invoke has the parameters of its closure, so a fault in an argument is reported as its own. */
static const Function *blamed_function(const Vm *vm, const Function *callee)
{
    const Function *caller = vm->frame ? vm->frame->function : NULL;
    bool is_invoker = caller && caller->native && caller->scope == vm->known_classes[KNOWN_Closure] &&
                      slice_equal(string_slice(caller->name), SLICE("__invoke"));

    return is_invoker ? caller : callee;
}

Value argument_from_value(Vm *vm, const Function *function, uint32_t position, const String *name, Value value)
{
    const ParamInfo *param = function->takes_refs ? argument_parameter(function, position, name) : NULL;

    if (function->forwards_to)
        return value_dup_element(value);
    if (!param || !(param->flags & PARAM_BY_REF))
        return value_dup(value_deref(value));
    if (value.tag == TAG_REF || (param->flags & PARAM_PREFERS_REF))
        return value_dup(value);

    Value boxed = value_ref(ref_new_take(vm->cx, value_dup(value)));
    String *which = describe_argument(vm, param, name ? (uint32_t)(param - function->info->params.items) : position);
    diagnose(vm->cx, E_WARNING, "%s(): Argument %s must be passed by reference, value given",
             function_display_name(vm, blamed_function(vm, function)), which->data);
    string_release(vm->cx, which);
    return boxed;
}

void arguments_abandon(Vm *vm, Frame *frame)
{
    /* Destructors put their frames where this one is, so its values move out first. */
    Array *doomed = array_new(vm->cx, (size_t)frame->argc + 2);

    for (uint32_t i = 0; i < frame->argc; i++) {
        if (value_is_counted(frame->cells[i]))
            array_append_take(vm->cx, doomed, frame->cells[i]);
    }
    if (frame->flags & FRAME_NAMED_EXTRAS)
        array_append_take(vm->cx, doomed, *named_extras_cell(frame));
    if (value_is_counted(frame->self))
        array_append_take(vm->cx, doomed, frame->self);
    array_release(vm->cx, doomed);
}

static bool accepts_unknown_names(const Function *function)
{
    return function_is_variadic(function->info) &&
           (!function->native || function->forwards_to || (function->info->effects & EFFECT_CALLS_BACK));
}

static bool add_named(Vm *vm, Frame *frame, Array **unknown, String *name, Value value)
{
    uint32_t position = find_named_parameter(frame->function->info, name);

    if (position == NO_INDEX && !accepts_unknown_names(frame->function)) {
        if (function_is_variadic(frame->function->info))
            throw_error(vm->cx, "ArgumentCountError", "%s() does not accept unknown named parameters",
                        function_display_name(vm, frame->function));
        else
            throw_error(vm->cx, "Error", "Unknown named parameter $%s", name->data);
        return false;
    }
    if (position == NO_INDEX) {
        *unknown = *unknown ? *unknown : array_new_map(vm->cx, 4);
        array_set_take(vm->cx, *unknown, key_name(name), value_dup(value));
        return true;
    }
    while (frame->argc <= position)
        frame->cells[frame->argc++] = VALUE_UNINIT;
    if (frame->cells[position].tag != KIND_UNINIT) {
        throw_error(vm->cx, "Error", "Named parameter $%s overwrites previous argument", name->data);
        return false;
    }
    frame->cells[position] = value_dup(value);
    return true;
}

bool arguments_add(Vm *vm, Frame *frame, const Array *more)
{
    Array *unknown = NULL;
    bool has_names = false, ok = true;

    stack_reserve(vm, &frame->cells[(size_t)frame->argc + more->count + frame->function->info->params.count]);
    for (uint32_t at = array_skip_holes(more, 0); ok && at < more->used; at = array_skip_holes(more, at + 1)) {
        String *name = array_key_at(more, at).string;
        if (name) {
            has_names = true;
            ok = add_named(vm, frame, &unknown, name, more->values[at]);
        } else if (has_names) {
            throw_error(vm->cx, "Error", "Cannot use positional argument after named argument");
            ok = false;
        } else {
            frame->cells[frame->argc++] = value_dup(more->values[at]);
        }
    }
    if (unknown) {
        frame->flags |= FRAME_NAMED_EXTRAS;
        *named_extras_cell(frame) = value_array(unknown);
    }
    if (!ok)
        arguments_abandon(vm, frame);
    return ok;
}

bool arguments_spread_as_they_are(const Function *callee, const Array *source)
{
    if (!array_is_packed(source) || source->next_index > source->count || callee->takes_refs)
        return false;
    for (const Value *value = source->values, *end = value + source->count; value < end; value++) {
        if (value->tag == TAG_REF)
            return false;
    }
    return true;
}

bool arguments_unpack_last(Vm *vm, Frame *frame)
{
    uint32_t first = frame->argc - 1;
    Value list = value_load(&frame->cells[first]);

    if (value_kind(list) != KIND_ARRAY || !array_is_packed(list.array))
        return false;
    uint32_t count = list.array->count;
    const Value *values = list.array->values;
    Value *cells = &frame->cells[first];

    stack_reserve(vm, &cells[count]);
    for (uint32_t i = 0; i < count; i++)
        value_store(&cells[i], value_dup(value_load(&values[i])));
    frame->argc = first + count;
    value_release(vm->cx, list);
    return true;
}

/* The default of a parameter that may be skipped, where that takes no work; otherwise KIND_UNINIT. */
ALWAYS_INLINE Value literal_default(const FuncInfo *info, uint32_t position)
{
    const ParamInfo *param = &info->params.items[position];

    if (position < info->required_count || (param->flags & (PARAM_NO_DEFAULT | PARAM_BY_REF)) ||
        param->default_value.function)
        return VALUE_UNINIT;
    return value_load(&param->default_value.value);
}

bool arguments_place_named(Vm *vm, Frame *frame, const Array *names)
{
    const FuncInfo *info = frame->function->info;
    uint32_t count = names->count, first = frame->argc - count, end = first;
    Value placed[MAX_PLACED_NAMES];
    uint32_t given = 0;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t position = find_named_parameter(info, array_key_at(names, i).string);
        if (position < first || position - first >= MAX_PLACED_NAMES)
            return false;
        value_store(&placed[position - first], value_load(&frame->cells[first + i]));
        given |= 1U << (position - first);
        end = MAX(end, position + 1);
    }
    stack_reserve(vm, &frame->cells[end]);

    /* After a gap that is left, a trace has to show the others as gaps too. */
    bool fills = !(info->flags & FUNC_DEPRECATED);
    for (uint32_t i = first; i < end; i++) {
        Value value = VALUE_UNINIT;
        if (given >> (i - first) & 1)
            value = value_load(&placed[i - first]);
        else if (fills)
            value = literal_default(info, i);
        fills &= value.tag != KIND_UNINIT;
        value_store(&frame->cells[i], value);
    }
    frame->argc = end;
    return true;
}
