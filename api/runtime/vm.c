/* api/runtime/vm.c: the life of an embedded VM: its settings, its output, and running its units. */
#include <stdio.h>
#include <stdlib.h>

#include "api/runtime/embedding.h"
#include "api/runtime/repo.h"
#include "base/memory.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/shutdown.h"

/* Through stdio, so that it stays in order with what the host prints. */
static void write_to_standard_output(UNUSED void *context, const char *bytes, size_t length)
{
    fwrite(bytes, 1, length, stdout);
}

static void write_output(void *context, Slice text)
{
    const KilnVm *host = context;

    host->output(host->output_context, text.data, text.length);
}

KilnVm *kiln_vm_new(KilnRepo *repo)
{
    if (!repo)
        return NULL;

    KilnVm *host = must_calloc(1, sizeof *host);
    host->vm = vm_new(
        &(VmOptions){.repo = repo_of(repo), .host = host, .write = write_output, .call_host = host_function_run});
    host->scope = &host->top;
    host->thread = pthread_self();
    host->output = write_to_standard_output;
    host->bindings.folds_case = true;
    return host;
}

void kiln_vm_free(KilnVm *vm)
{
    if (!vm || vm->scope != &vm->top)
        return;
    if (!pthread_equal(vm->thread, pthread_self()))
        vm_adopt_thread(vm->vm);
    /* Shutdown functions run however the program ended, and may call host functions. */
    vm->ending = KILN_OK;
    vm->scope = NULL;
    shutdown_run(vm->vm);
    vm_free(vm->vm);
    free(vm);
}

void kiln_vm_set_output(KilnVm *vm, KilnOutput *output, void *context)
{
    if (!vm)
        return;
    vm->output = output ? output : write_to_standard_output;
    vm->output_context = context;
}

typedef struct TextRequest {
    Request request;
    const char *text;
} TextRequest;

static Value configure(Vm *vm, Request *request)
{
    const char *assignment = ((TextRequest *)request)->text;

    if (assignment)
        settings_define(vm, slice_of(assignment));
    else
        fail(&request->refusal, "the setting is NULL");
    return VALUE_UNINIT;
}

KilnStatus kiln_vm_configure(KilnVm *vm, const char *assignment, KilnError *error)
{
    TextRequest setting = {{.body = configure, .host = vm}, assignment};

    return request_run(&setting.request, error);
}

static Value run_unit(Vm *vm, Request *request)
{
    uint32_t unit = NO_INDEX;

    /* The globals can lie in only one frame, and that of a unit further out may hold them. */
    if (request->scope->frame)
        fail(&request->refusal, "a host function cannot run a unit");
    else if (repo_require_unit(vm->options.repo, ((TextRequest *)request)->text, &unit, &request->refusal) &&
             (unit == repo_entry_unit(vm->options.repo) || request_may_intervene(request)))
        return unit_run_entry(vm, unit);
    return VALUE_UNINIT;
}

KilnStatus kiln_vm_run(KilnVm *vm, const char *path, KilnValue *result, KilnError *error)
{
    TextRequest run = {{.body = run_unit, .host = vm, .result = result}, path};

    return request_run(&run.request, error);
}
