/* runtime/vm/step/calls.c: steps that begin a call, pass its arguments and make it. */
#include "runtime/loader/declarations.h"
#include "runtime/startup/fallbacks.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/callable.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/compiled/install.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/iterate.h"
#include "runtime/vm/lower/lower.h"
#include "runtime/vm/method.h"
#include "runtime/vm/step/run.h"

static Value do_nothing(UNUSED Vm *vm, UNUSED Value *args)
{
    return VALUE_NULL;
}

static void make_empty_constructor(UNUSED Vm *vm, void *function)
{
    static const FuncInfo info = {.name = (String *)&short_strings[256], .flags = FUNC_NATIVE};
    *(Function *)function = (Function){.native = do_nothing, .info = &info, .name = info.name};
}

Function *empty_constructor(Vm *vm)
{
    static const Module module = {
        .size = sizeof(Function), .start = make_empty_constructor, .is_at_rest = module_always_rests};
    return vm_module(vm, &module);
}

static void push_function(Execution *run, Callable *callee)
{
    CallSite *site = run->step->site;
    bool for_system = run->frame->function->is_builtin;

    if (!site->function)
        site->function = function_find(run->vm, string_slice(run->imm[0].string), for_system);
    if (!site->function && run->imm[1].string &&
        (site->function = function_find(run->vm, string_slice(run->imm[1].string), for_system)))
        fallbacks_note(run->vm, run->frame);
    if (!site->function)
        throw_error(run->vm->cx, "Error", "Call to undefined function %s()", run->imm[0].string->data);
    callee->function = site->function;
    step_note_unbound(run);
}

static bool is_method_name(Vm *vm, Value name)
{
    if (value_kind(name) != KIND_STRING && !vm_threw(vm))
        throw_error(vm->cx, "Error", "Method name must be a string");
    return !vm_threw(vm);
}

static void push_method(Execution *run, Callable *callee)
{
    Vm *vm = run->vm;
    Value name = last_operand_take(run, run->imm[1].operand);
    Value object = is_method_name(vm, name) ? operand_take(run, run->imm[0].operand) : VALUE_NULL;

    if (value_kind(object) == KIND_OBJECT)
        callee->function = method_resolve(vm, object.object->class, name.string, run->frame->function->scope);
    else if (!vm_threw(vm))
        throw_error(vm->cx, "Error", "Call to a member function %s() on %s", name.string->data,
                    value_name(vm->cx, object));
    if (callee->function && (callee->function->modifiers & MOD_HIDDEN) && object_is_closure(vm, object.object) &&
        !closure_of(object.object)->function->takes_refs)
        callee->function = method_invoke_by_value(vm, callee->function);
    if (callee->function)
        callee->self = callee->function->modifiers & MOD_STATIC ? value_class(object.object->class) : value_dup(object);
    value_release(vm->cx, object);
    value_release(vm->cx, name);
}

/* An unbound site keeps the class that a literal name has meant, as no other can take that name. */
static Class *pushed_class(Execution *run)
{
    CallSite *site = run->step->site;
    Operand operand = run->imm[0].operand;

    if (site->self.tag == KIND_CLASS) {
        step_note_unbound(run);
        return site->self.class;
    }
    Class *class = operand_class(run, operand);
    if (class && site->binding == BINDING_NONE && operand_is_literal(operand, MAY_BE_STRING) &&
        class_name_keyword(string_slice(operand.literal->string)) == OPERAND_LITERAL &&
        class == class_find(run->vm, string_slice(operand.literal->string)))
        site->self = value_class(class);
    return class;
}

static void push_static(Execution *run, Callable *callee)
{
    Class *class = pushed_class(run);
    Value name = class ? last_operand_take(run, run->imm[1].operand) : VALUE_NULL;
    bool forwards = operand_kind(run->imm[0].operand) >= OPERAND_SELF;

    if (class && is_method_name(run->vm, name) &&
        !static_method_resolve(run->vm, class, name.string, run->frame, forwards, callee))
        *callee = (Callable){0};
    value_release(run->vm->cx, name);
}

static Value push_new(Execution *run, Callable *callee)
{
    Vm *vm = run->vm;
    Class *class = pushed_class(run);
    Object *object = class ? object_new(vm, class) : NULL;

    if (!object)
        return VALUE_NULL;
    Function *constructor = constructor_resolve(vm, class, run->frame->function->scope);
    if (vm_threw(vm))
        object->flags |= OBJECT_DESTRUCTED;
    /* The cell below the record keeps the object alive. */
    *callee = (Callable){constructor ? constructor : empty_constructor(vm), {.object = object, .tag = KIND_OBJECT}};
    return value_object(object);
}

static void push_callable(Execution *run, Callable *callee)
{
    Value value = operand_take(run, run->imm[0].operand);

    if (!vm_threw(run->vm) && !callable_resolve_for_call(run->vm, value, callee))
        *callee = (Callable){0};
    value_release(run->vm->cx, value);
}

Value step_push(Execution *run, Opcode op, Callable *callee)
{
    if (run->step->site->binding != BINDING_NONE)
        return VALUE_NULL;
    switch (op) {
    case OP_PushFunction: push_function(run, callee); break;
    case OP_PushCallable: push_callable(run, callee); break;
    case OP_PushMethod: push_method(run, callee); break;
    case OP_PushStatic: push_static(run, callee); break;
    case OP_PushNew: return push_new(run, callee);
    default:
        callee->function =
            parent_hook_resolve(run->vm, run->frame->function->scope, run->imm[0].string, run->imm[1].index);
        callee->self = (Value){.object = run->frame->self.object, .tag = value_kind(run->frame->self)};
    }
    return VALUE_NULL;
}

void step_begin_call(Execution *run, const Callable *callee)
{
    CallSite *site = run->step->site;
    Frame *record = (Frame *)frame_cell(run->frame, site->offset);

    if (!callee->function)
        return;
    record->function = callee->function;
    value_store(&record->self, value_load(&callee->self));
    /* The caller's own $this is only borrowed, so that the site can still be bound while this call is pending. */
    if (record->self.tag == TAG_OBJECT && record->self.object == frame_this(run->frame)) {
        record->self.header->count--;
        record->self.tag = KIND_OBJECT;
    }
    if (!site->is_cautious && site->binding == BINDING_NONE && callee->function->takes_refs) {
        site->is_cautious = true;
        if (!run->frame->function->code->generation)
            return;
        run->frame->function->code->surprises++;
        compiled_uninstall(run->frame->function);
        lower_function(run->vm, run->frame->function);
    }
}

Frame *step_pending_record(const Frame *frame, const CallSite *site)
{
    Frame *record = (Frame *)frame_cell(frame, site->offset);

    if (site->binding != BINDING_NONE) {
        Value self = value_load(&site->self);
        record->function = bound_callee(frame, site->binding, site->function, &self);
        value_store(&record->self, self);
    }
    return record;
}

static const Function *pending_callee(const Execution *run)
{
    return step_pending_record(run->frame, run->step->site)->function;
}

/* The parameter that the argument being passed goes to, if that is by reference. */
static const ParamInfo *ref_parameter(const Function *callee, uint32_t position, const String *name)
{
    const ParamInfo *param = callee->takes_refs ? argument_parameter(callee, position, name) : NULL;
    return param && (param->flags & PARAM_BY_REF) ? param : NULL;
}

static const ParamInfo *passed_ref_parameter(const Execution *run)
{
    return ref_parameter(pending_callee(run), run->imm[0].index, run->imm[1].string);
}

static Value refuse_reference(Execution *run, const ParamInfo *param)
{
    const Function *callee = pending_callee(run);
    const char *name = function_display_name(run->vm, callee);

    if (param->flags & PARAM_VARIADIC)
        return throw_error(run->vm->cx, "Error", "%s(): Argument #%u could not be passed by reference", name,
                           run->imm[0].index + 1);
    return throw_error(run->vm->cx, "Error", "%s(): Argument #%td ($%s) could not be passed by reference", name,
                       param - callee->info->params.items + 1, param->name->data);
}

Value step_pass(Execution *run)
{
    const ParamInfo *param = passed_ref_parameter(run);
    Operand operand = run->imm[2].operand;

    if (param && operand_kind(operand) == OPERAND_LOCAL)
        return value_dup(value_ref(place_box(run->vm->cx, operand_place(run, operand))));
    if (!param || (param->flags & PARAM_PREFERS_REF))
        return operand_take(run, operand);
    if (operand_kind(operand) == OPERAND_THIS)
        return value_ref(ref_new_take(run->vm->cx, operand_take(run, operand)));
    return refuse_reference(run, param);
}

Value step_pass_path(Execution *run)
{
    const Path *path = run->imm[2].path;

    if (!passed_ref_parameter(run))
        return path_get(run, path);
    if (path->base_kind == BASE_VALUE && operand_kind(path->base) == OPERAND_LITERAL)
        return throw_error(run->vm->cx, "Error", "Cannot use temporary expression in write context");
    return path_box(run, path);
}

Value step_pass_result(Execution *run)
{
    const ParamInfo *param = passed_ref_parameter(run);
    Value value = step_input_take(run);

    if (!param)
        return value_unbox_take(run->vm->cx, value);
    if (value.tag == TAG_REF || (param->flags & PARAM_PREFERS_REF))
        return value;
    diagnose(run->vm->cx, E_NOTICE, "Only variables should be passed by reference");
    return value_ref(ref_new_take(run->vm->cx, value));
}

static void add_spread_argument(Vm *vm, Array *arguments, String *name, Value value)
{
    bool follows_name = arguments->count && array_key_at(arguments, arguments->used - 1).string;

    if (name && array_find_name(arguments, name)) {
        throw_error(vm->cx, "Error", "Named parameter $%s overwrites previous argument", name->data);
    } else if (!name && follows_name) {
        throw_error(vm->cx, "Error", "Cannot use positional argument after named argument during unpacking");
    } else {
        array_set_take(vm->cx, arguments, name ? key_name(name) : key_index(arguments->count), value);
        return;
    }
    value_release(vm->cx, value);
}

/* `source` is written only where the callee wants references to its elements. */
static void spread_array(Execution *run, Array *arguments, Value *source)
{
    const Function *callee = pending_callee(run);
    Context *cx = run->vm->cx;

    for (uint32_t at = 0; (at = array_skip_holes(source->array, at)) < source->array->used && !vm_threw(run->vm);
         at++) {
        String *name = array_key_at(source->array, at).string;
        Value value = value_deref(source->array->values[at]);

        if (ref_parameter(callee, run->imm[0].index + arguments->count, name))
            value = value_ref(place_box(cx, &place_writable_array(cx, source)->values[at]));
        add_spread_argument(run->vm, arguments, name, value_dup(value));
    }
}

static void spread_traversable(Execution *run, Array *arguments, Value source)
{
    const Function *callee = pending_callee(run);
    Vm *vm = run->vm;
    Iterator iterator;
    Value key, value;

    iterator_start(vm, &iterator, source, false);
    while (!vm_threw(vm) && iterator_next(vm, &iterator, &key, &value)) {
        String *name = value_kind(key) == KIND_STRING ? key_text(key.string).string : NULL;
        uint32_t position = run->imm[0].index + arguments->count;
        const ParamInfo *param = ref_parameter(callee, position, name);

        if (!value_is(key, MAY_BE_INT | MAY_BE_STRING)) {
            throw_error(vm->cx, "Error", "Keys must be of type int|string during argument unpacking");
        } else if (param && !(param->flags & PARAM_PREFERS_REF)) {
            diagnose(
                vm->cx, E_WARNING,
                "Cannot pass by-reference argument %u of %s() by unpacking a Traversable, passing by-value instead",
                name ? (uint32_t)(param - callee->info->params.items) + 1 : position + 1,
                function_display_name(vm, callee));
            value = value_ref(ref_new_take(vm->cx, value));
        }
        if (vm_threw(vm))
            value_release(vm->cx, value);
        else
            add_spread_argument(vm, arguments, name, value);
        value_release(vm->cx, key);
    }
    iterator_end(vm, &iterator);
}

/* PHP unpacks an object with hooks too, as it walks one with an iterator. */
Value step_pass_spread(Execution *run)
{
    Context *cx = run->vm->cx;
    const Path *path = run->imm[1].path;
    Value *local = path_is_bare(path, OPERAND_LOCAL) ? place_deref(operand_place(run, path->base)) : NULL;
    Value copy = local && value_kind(*local) == KIND_ARRAY ? VALUE_UNINIT : path_get(run, path);
    Value *source = local && copy.tag == KIND_UNINIT ? local : &copy;
    bool is_object = value_kind(*source) == KIND_OBJECT;

    if (value_kind(*step_input(run)) != KIND_ARRAY)
        value_replace_take(cx, step_input(run), value_array(array_empty()));
    if (value_kind(*source) == KIND_ARRAY && !step_input(run)->array->count &&
        arguments_spread_as_they_are(pending_callee(run), source->array))
        value_replace_take(cx, step_input(run), value_dup(*source));
    else if (value_kind(*source) == KIND_ARRAY)
        spread_array(run, place_writable_array(cx, step_input(run)), source);
    else if (is_object && (source->object->class->traits & (IS_TRAVERSABLE | HAS_HOOKS)))
        spread_traversable(run, place_writable_array(cx, step_input(run)), *source);
    else if (!vm_threw(run->vm))
        throw_error(cx, "TypeError", "Only arrays and Traversables can be unpacked, %s given", value_name(cx, *source));
    value_release(cx, copy);
    return step_input_take(run);
}

uint32_t call_frame_flags(const Code *code, const Step *call)
{
    return (step_instruction(code, call)->imm[1].index & CALL_KEEPS_REF ? FRAME_KEEPS_REF : 0) |
           (code->body->code.items[call->site->push].op == OP_PushCallable ? FRAME_DYNAMIC : 0);
}

/* Takes the array of spread arguments and the named ones off the end of the record's cells. */
static Value gather_tail(Vm *vm, Frame *callee, bool spreads, const Array *names)
{
    uint32_t first_named = callee->argc - names->count;
    Value tail = spreads ? callee->cells[first_named - 1] : value_array(array_empty());

    if (value_kind(tail) != KIND_ARRAY)
        value_replace_take(vm->cx, &tail, value_array(array_empty()));
    for (uint32_t i = 0; i < names->count; i++)
        add_spread_argument(vm, place_writable_array(vm->cx, &tail), array_key_at(names, i).string,
                            callee->cells[first_named + i]);
    callee->argc = first_named - spreads;
    return tail;
}

Frame *step_prepare_call(Vm *vm, Frame *frame, const Step *step, uint32_t flags)
{
    const Immediate *imm = step_instruction(frame->function->code, step)->imm;
    Frame *callee = step_pending_record(frame, step->site);
    Value tail = VALUE_UNINIT;

    callee->caller = frame;
    callee->argc = imm[0].index;
    callee->flags = flags;
    /* A deprecated function gives this warning itself, after the other. */
    if ((imm[1].index & CALL_UNUSED) &&
        (callee->function->info->flags & (FUNC_NO_DISCARD | FUNC_DEPRECATED)) == FUNC_NO_DISCARD)
        diagnose_discarded(vm, callee->function);
    if ((imm[1].index & CALL_SPREADS) && !imm[2].keys && !vm_threw(vm) && arguments_unpack_last(vm, callee))
        return callee;
    if ((imm[1].index & CALL_SPREADS) || (imm[2].keys && !arguments_place_named(vm, callee, imm[2].keys)))
        tail = gather_tail(vm, callee, imm[1].index & CALL_SPREADS, imm[2].keys ? imm[2].keys : array_empty());

    if (vm_threw(vm))
        arguments_abandon(vm, callee);
    bool ready = !vm_threw(vm) && (tail.tag == KIND_UNINIT || arguments_add(vm, callee, tail.array));
    value_release(vm->cx, tail);
    return ready ? callee : NULL;
}

Value step_make_callable(Execution *run)
{
    const Frame *record = step_pending_record(run->frame, run->step->site);
    Callable callable = {record->function, record->self};
    Value owned = record->self;

    if (callable.function->forwards_to && step_is_constant_expression(run))
        return throw_error(
            run->vm->cx, "Error",
            "Creating a callable for the magic __callStatic() method is not supported in constant expressions");
    if (value_kind(callable.self) == KIND_OBJECT)
        callable.self = value_object(callable.self.object);
    Object *closure = closure_from_callable(run->vm, &callable);
    value_release(run->vm->cx, owned);
    return value_object(closure);
}

Value step_construct(Execution *run)
{
    const Frame *record = step_pending_record(run->frame, run->step->site);
    Object *object = record->self.object;

    for (uint32_t i = 0; i < run->imm[0].index; i++) {
        const Property *property =
            class_find_property(record->function->scope, array_key_at(run->imm[1].keys, i).string);
        value_store(&object->slots[property->slot], value_load(&record->cells[i]));
    }
    return VALUE_NULL;
}
