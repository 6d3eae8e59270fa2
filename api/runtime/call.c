/* api/runtime/call.c: the host calls the program. */
#include "api/runtime/embedding.h"
#include "api/shared/values.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/callable.h"

enum {
    FEW_ARGUMENTS = 8
};

typedef struct CallRequest {
    Request request;
    const KilnValue *callee;
    const KilnValue *arguments;
    size_t count;
} CallRequest;

static bool accepts_callee(Request *request, const KilnValue *callee)
{
    if (callee->kind != KILN_FUNCTION)
        return request_accepts(request, callee) || fail_within(&request->refusal, "the callee");
    return callee->owner == request->host || fail(&request->refusal, "the callee belongs to another VM");
}

static bool accepts_arguments(CallRequest *call)
{
    Diagnostic *refusal = &call->request.refusal;
    Value scalar;

    if (UNLIKELY(call->count > ARRAY_MAX_COUNT || (call->count && !call->arguments)))
        return fail(refusal, "there cannot be %zu arguments there", call->count);
    for (size_t i = 0; i < call->count; i++) {
        if (!scalar_import(&call->arguments[i], &scalar) && !request_accepts(&call->request, &call->arguments[i]))
            return fail_within(refusal, "argument %zu", i + 1);
    }
    return true;
}

/* False after throwing. */
static bool resolve(Vm *vm, const KilnValue *callee, Callable *callable)
{
    if (LIKELY(callee->kind == KILN_FUNCTION)) {
        *callable = (Callable){(Function *)callee->handle, VALUE_UNINIT};
        return true;
    }
    Value value = value_import(vm->cx, callee);
    bool is_found = callable_resolve_for_call(vm, value, callable);
    value_release(vm->cx, value);
    return is_found;
}

static Value call_with_few(Vm *vm, const Callable *callable, const KilnValue *arguments, uint32_t count)
{
    Value values[FEW_ARGUMENTS];

    for (uint32_t i = 0; i < count; i++) {
        if (!scalar_import(&arguments[i], &values[i]))
            values[i] = value_import(vm->cx, &arguments[i]);
    }
    Value result = vm_call(vm, callable, count ? values : NULL, count);
    for (uint32_t i = 0; i < count; i++)
        value_release(vm->cx, values[i]);
    return result;
}

static Value call_with_many(Vm *vm, const Callable *callable, KilnValue list)
{
    Value arguments = value_import(vm->cx, &list);
    Value result = vm_call_with_array(vm, callable, NULL, 0, arguments.array);

    value_release(vm->cx, arguments);
    return result;
}

static Value make_call(Vm *vm, Request *request)
{
    CallRequest *call = (CallRequest *)request;
    Callable callable;

    if (!request_may_intervene(request) || !accepts_callee(request, call->callee) || !accepts_arguments(call) ||
        !resolve(vm, call->callee, &callable))
        return VALUE_UNINIT;
    Value result = call->count <= FEW_ARGUMENTS
                       ? call_with_few(vm, &callable, call->arguments, (uint32_t)call->count)
                       : call_with_many(vm, &callable, kiln_list(call->arguments, call->count));
    callable_release(vm, &callable);
    return result;
}

KilnStatus kiln_vm_call(KilnVm *vm, KilnValue callee, const KilnValue *arguments, size_t count, KilnValue *result,
                        KilnError *error)
{
    CallRequest call = {{.body = make_call, .host = vm, .result = result}, &callee, arguments, count};

    return request_run(&call.request, error);
}

typedef struct LookupRequest {
    Request request;
    const char *name;
    Function *found;
} LookupRequest;

static Value look_up(Vm *vm, Request *request)
{
    LookupRequest *lookup = (LookupRequest *)request;

    lookup->found = lookup->name ? function_find(vm, slice_of(lookup->name), false) : NULL;
    return VALUE_UNINIT;
}

KilnValue kiln_vm_function(KilnVm *vm, const char *name)
{
    LookupRequest lookup = {{.body = look_up, .host = vm}, name, NULL};

    if (request_run(&lookup.request, NULL) != KILN_OK || !lookup.found)
        return kiln_nothing();
    return (KilnValue){.kind = KILN_FUNCTION, .handle = lookup.found, .owner = vm};
}
