/* api/runtime/variables.c: the values that outlast a call: the program's globals, and the handles that the host keeps.
 */
#include "runtime/vm/variables.h"
#include "api/runtime/embedding.h"
#include "api/shared/values.h"
#include "runtime/vm/constraint.h"

typedef struct VariableRequest {
    Request request;
    const char *name;
    const KilnValue *value;
} VariableRequest;

/* NULL after refusing. */
static String *name_of(Vm *vm, VariableRequest *variable)
{
    if (variable->name)
        return string_new(vm->cx, slice_of(variable->name));
    fail(&variable->request.refusal, "the variable's name is NULL");
    return NULL;
}

static Value get_global(Vm *vm, Request *request)
{
    String *name = name_of(vm, (VariableRequest *)request);
    if (!name)
        return VALUE_UNINIT;

    const Value *place = variable_find(vm, &vm->globals, name);
    string_release(vm->cx, name);
    return place ? value_dup(value_deref(*place)) : VALUE_UNINIT;
}

KilnStatus kiln_vm_get_global(KilnVm *vm, const char *name, KilnValue *result, KilnError *error)
{
    VariableRequest get = {{.body = get_global, .host = vm, .result = result}, name, NULL};

    return request_run(&get.request, error);
}

static Value set_global(Vm *vm, Request *request)
{
    VariableRequest *set = (VariableRequest *)request;
    bool unsets = set->value->kind == KILN_NOTHING;
    bool is_allowed = request_may_intervene(request) && (unsets || request_accepts(request, set->value));
    String *name = is_allowed ? name_of(vm, set) : NULL;

    if (!name)
        return VALUE_UNINIT;
    if (unsets) {
        variable_unset(vm, &vm->globals, name);
    } else {
        Value value = value_import(vm->cx, set->value);
        place_assign_take(vm, variable_place(vm, &vm->globals, name), value);
    }
    string_release(vm->cx, name);
    return VALUE_UNINIT;
}

KilnStatus kiln_vm_set_global(KilnVm *vm, const char *name, KilnValue value, KilnError *error)
{
    VariableRequest set = {{.body = set_global, .host = vm}, name, &value};

    return request_run(&set.request, error);
}

/* The table of kept handles lets a drop that has no keep be refused, rather than free what the program still holds. */
static bool find_kept_key(Vm *vm, VariableRequest *variable, Key *key)
{
    KilnVm *host = variable->request.host;
    const KilnValue *handle = variable->value;

    if (!kind_is_counted_handle(handle->kind))
        return fail(&variable->request.refusal, "%s cannot be kept", kind_description(handle->kind));
    if (!host->kept)
        host->kept = array_new_map(vm->cx, 0);
    *key = key_index((intptr_t)handle->handle);
    return request_accepts(&variable->request, handle);
}

static Value keep(Vm *vm, Request *request)
{
    VariableRequest *variable = (VariableRequest *)request;
    Key key = {0};

    if (find_kept_key(vm, variable, &key)) {
        Value *times = array_place(vm->cx, request->host->kept, key);
        *times = value_int(times->tag == KIND_INT ? times->integer + 1 : 1);
        value_dup(handle_peek(variable->value));
    }
    return VALUE_UNINIT;
}

KilnStatus kiln_vm_keep(KilnVm *vm, KilnValue handle, KilnError *error)
{
    VariableRequest kept = {{.body = keep, .host = vm}, NULL, &handle};

    return request_run(&kept.request, error);
}

static Value drop(Vm *vm, Request *request)
{
    VariableRequest *variable = (VariableRequest *)request;
    Key key = {0};

    if (!find_kept_key(vm, variable, &key))
        return VALUE_UNINIT;
    Value *times = array_find(request->host->kept, key);
    if (!times) {
        fail(&request->refusal, "the handle is not kept");
        return VALUE_UNINIT;
    }
    if (--times->integer == 0)
        array_remove(vm->cx, request->host->kept, key);
    value_release(vm->cx, handle_peek(variable->value));
    return VALUE_UNINIT;
}

KilnStatus kiln_vm_drop(KilnVm *vm, KilnValue handle, KilnError *error)
{
    VariableRequest dropped = {{.body = drop, .host = vm}, NULL, &handle};

    return request_run(&dropped.request, error);
}
