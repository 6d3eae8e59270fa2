/* api/runtime/host_function.c: the program calls the host. */
#include "api/runtime/embedding.h"
#include "api/shared/values.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/arguments.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/native.h"
#include "runtime/vm/object.h"
#include "runtime/vm/type_checks.h"

enum {
    FEW_ARGUMENTS = 8
};

/* One for each name, so that a Function can remember its own and still see a later binding. */
typedef struct HostBinding {
    KilnHostFunction *function; /* or NULL */
    void *context;
} HostBinding;

static HostBinding *binding_named(KilnVm *host, Slice name)
{
    Arena *arena = &host->vm->arena;
    HostBinding *binding = name_map_find(&host->bindings, name);

    if (!binding) {
        binding = ARENA_NEW(arena, HostBinding);
        *name_map_place(arena, &host->bindings, (Slice){arena_text(arena, name), name.length}) = binding;
    }
    return binding;
}

void kiln_vm_bind(KilnVm *vm, const char *name, KilnHostFunction *function, void *context)
{
    if (vm && name)
        *binding_named(vm, slice_of(name)) = (HostBinding){function, context};
}

static const HostBinding *binding_of(KilnVm *host, Function *function)
{
    const String *native_name = function->info->native_name;

    if (UNLIKELY(!function->binding))
        function->binding = binding_named(host, native_name ? string_slice(native_name)
                                                            : slice_of(function_display_name(host->vm, function)));
    return function->binding;
}

static void call_host(KilnVm *host, const HostBinding *binding, HostScope *scope)
{
    const FuncInfo *info = scope->frame->function->info;
    uint32_t count = MAX(scope->frame->argc, info->params.count - function_is_variadic(info));
    Heap *heap = &host->vm->cx->heap;
    KilnValue few[FEW_ARGUMENTS];
    KilnValue *arguments = count <= FEW_ARGUMENTS ? few : heap_alloc(heap, count * sizeof(KilnValue));

    for (uint32_t i = 0; i < count; i++)
        arguments[i] = value_export(scope->frame->cells[i], host);
    host->scope = scope;
    binding->function(host, binding->context, count ? arguments : NULL, count);
    host->scope = NULL;
    if (arguments != few)
        heap_free(heap, arguments, count * sizeof(KilnValue));
}

/* The optimizer trusts a declared return type, so a host is held to it. */
static void check_result(Vm *vm, HostScope *scope)
{
    if (scope->frame->function->info->returns.flags & CONSTRAINT_VOID)
        value_replace_take(vm->cx, &scope->returned, VALUE_NULL);
    else
        return_check(vm, scope->frame, &scope->returned);
}

Value host_function_run(Vm *vm, Value *args)
{
    KilnVm *host = vm->options.host;
    HostScope scope = {.returned = VALUE_NULL, .frame = native_frame(args)};
    const HostBinding *binding = binding_of(host, scope.frame->function);

    if (UNLIKELY(!binding->function))
        return native_refuse_unbound(vm, args);
    call_host(host, binding, &scope);
    if (UNLIKELY(host->ending == KILN_FATAL))
        vm_abandon(vm);
    value_release(vm->cx, scope.lent);
    if (!vm_threw(vm))
        check_result(vm, &scope);
    return scope.returned;
}

KilnValue kiln_vm_this(KilnVm *vm)
{
    Object *object = vm && vm->scope && vm->scope->frame ? frame_this(vm->scope->frame) : NULL;

    return object ? value_export(value_object(object), vm) : kiln_nothing();
}

/* How a host function ends */

typedef struct OutcomeRequest {
    Request request;
    void (*apply)(Vm *vm, struct OutcomeRequest *outcome);
    const KilnValue *value;
    const char *class_name;
} OutcomeRequest;

/* A host function has nowhere to report that its outcome was refused, so the program hears of it. */
static Value set_outcome(Vm *vm, Request *request)
{
    OutcomeRequest *outcome = (OutcomeRequest *)request;
    const Frame *frame = request->scope->frame;

    if (!frame) {
        fail(&request->refusal, "no host function is running");
        return VALUE_UNINIT;
    }
    if (request_accepts(request, outcome->value))
        outcome->apply(vm, outcome);
    if (request->refusal.message)
        throw_error(vm->cx, "Error", "The host function %s() failed: %s", function_display_name(vm, frame->function),
                    request->refusal.message);
    return VALUE_UNINIT;
}

static KilnStatus run_outcome(KilnVm *host, OutcomeRequest *outcome)
{
    outcome->request = (Request){.body = set_outcome, .host = host, .keeps_exception = true};
    return request_run(&outcome->request, NULL);
}

static void apply_return(Vm *vm, OutcomeRequest *outcome)
{
    value_replace_take(vm->cx, &outcome->request.scope->returned, value_import(vm->cx, outcome->value));
}

KilnStatus kiln_vm_return(KilnVm *vm, KilnValue value)
{
    HostScope *scope = vm && vm->ending == KILN_OK && !vm_threw(vm->vm) ? vm->scope : NULL;

    /* A number takes no memory and runs no code, so it need not enter the VM. */
    if (scope && scope->frame && !value_is_counted(scope->returned) && scalar_import(&value, &scope->returned))
        return KILN_OK;
    return run_outcome(vm, &(OutcomeRequest){.apply = apply_return, .value = &value});
}

static void apply_throw(Vm *vm, OutcomeRequest *outcome)
{
    Value name = value_text(vm->cx, slice_of(outcome->class_name ? outcome->class_name : ""));
    Class *class = class_load(vm, name.string);

    if (class && (class->traits & IS_THROWABLE)) {
        Value message = value_import(vm->cx, outcome->value);
        Object *exception = object_construct(vm, class, &message, 1);
        value_release(vm->cx, message);
        if (exception)
            throw_object_take(vm, exception);
    } else if (!vm_threw(vm)) {
        fail(&outcome->request.refusal, "\"%s\" is not a class of exception", name.string->data);
    }
    value_release(vm->cx, name);
}

KilnStatus kiln_vm_throw(KilnVm *vm, const char *class_name, const char *message)
{
    KilnValue text = kiln_string(message ? message : "");

    return run_outcome(vm, &(OutcomeRequest){.apply = apply_throw, .value = &text, .class_name = class_name});
}

static void apply_rethrow(Vm *vm, OutcomeRequest *outcome)
{
    Object *exception = outcome->value->kind == KILN_OBJECT ? handle_peek(outcome->value).object : NULL;

    if (exception && (exception->class->traits & IS_THROWABLE))
        throw_object_take(vm, object_dup(exception));
    else
        fail(&outcome->request.refusal, "only an exception can be thrown");
}

KilnStatus kiln_vm_rethrow(KilnVm *vm, KilnValue exception)
{
    return run_outcome(vm, &(OutcomeRequest){.apply = apply_rethrow, .value = &exception});
}
