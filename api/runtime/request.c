/* api/runtime/request.c: entering a VM for the host, and turning the way in which that ends into a status. */
#include "api/runtime/embedding.h"
#include "api/shared/errors.h"
#include "api/shared/values.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/handlers.h"
#include "runtime/vm/object.h"

bool request_accepts(Request *request, const KilnValue *value)
{
    return value_check(value, request->host, &request->refusal);
}

/* The optimizer marks all the units or none. */
bool request_may_intervene(Request *request)
{
    KilnVm *host = request->host;
    UnitShelf *units = &host->vm->declarations->program;

    if (UNLIKELY(!host->is_hosted))
        host->is_hosted =
            !repo_unit_count(units->repo) || !(shelf_unit(host->vm, units, 0)->stored->info.flags & UNIT_STANDALONE);
    return host->is_hosted ||
           fail(&request->refusal,
                "the repo was optimized to run alone: build it with --hosted, or without `standalone`");
}

/* From the slots as they are: a subclass's hooks could throw again. */
static COLD void describe_exception(const Object *exception, KilnError *error)
{
    Value message = value_deref(exception->slots[EXCEPTION_MESSAGE]);
    Value file = value_deref(exception->slots[EXCEPTION_FILE]);
    Value line = value_deref(exception->slots[EXCEPTION_LINE]);
    const char *text = value_kind(message) == KIND_STRING ? message.string->data : "";
    SourceRange range = {.line = line.tag == KIND_INT ? (uint32_t)line.integer : 0};
    bool has_place = range.line && value_kind(file) == KIND_STRING;
    Diagnostic diagnostic = {0};

    fail_at(&diagnostic, range, "%s%s%s", exception->class->name->data, *text ? ": " : "", text);
    error_export_take(error, &diagnostic, has_place ? file.string->data : NULL);
}

static COLD KilnStatus report_ending(const Request *request, KilnStatus ending)
{
    Vm *vm = request->host->vm;
    const LastError *fatal = &vm_handlers(vm)->last_error;
    Diagnostic diagnostic = {0};

    if (ending == KILN_EXITED) {
        if (request->result)
            *request->result = kiln_int(vm->exit_status);
        error_format(request->error, "the program has exited with status %d", vm->exit_status);
    } else if (fatal->message) {
        fail_at(&diagnostic, (SourceRange){.line = fatal->line}, "%s", fatal->message->data);
        error_export_take(request->error, &diagnostic, fatal->line ? fatal->file->data : NULL);
    } else {
        error_format(request->error, "a fatal error has ended the program");
    }
    return ending;
}

/* Turns what is pending into the result. An exit, or the discarding of a fiber, still has to unwind the frames that
 * lie outside a host function, so there it stays pending. */
static COLD Value catch_exception(Vm *vm, Request *request)
{
    Unwinding unwinding = exception_unwinding(vm, vm->cx->exception);

    if (unwinding == UNWINDING_NONE) {
        request->status = KILN_THREW;
        describe_exception(vm->cx->exception, request->error);
        return value_object(vm_take_exception(vm));
    }
    request->status = KILN_EXITED;
    if (unwinding == UNWINDING_EXIT)
        request->host->ending = KILN_EXITED;
    if (!request->scope->frame)
        object_release(vm, vm_take_exception(vm));
    return VALUE_UNINIT;
}

/* The last result may be among the arguments, so it is released only after the body. */
static void serve(Vm *vm, void *context)
{
    Request *request = context;
    Value *lent = &request->scope->lent;
    Value result = request->body(vm, request);

    if (request->result && !request->refusal.message) {
        value_replace_take(vm->cx, lent, VALUE_UNINIT);
        value_store(lent, result);
    } else {
        value_release(vm->cx, result);
    }
    while (vm_threw(vm) && !request->keeps_exception && request->status != KILN_EXITED) {
        Value exception = catch_exception(vm, request);
        if (request->result)
            value_replace_take(vm->cx, lent, exception);
        else
            value_release(vm->cx, exception);
    }
}

static const char *reason_to_refuse(const KilnVm *host)
{
    if (!host)
        return "the VM is NULL";
    if (!host->scope)
        return "the VM cannot be used while it writes output";
    return host->ending == KILN_OK && vm_threw(host->vm) ? "the host function is throwing, and must return" : NULL;
}

static void follow_thread(KilnVm *host)
{
    if (UNLIKELY(!pthread_equal(host->thread, pthread_self())) && host->scope == &host->top) {
        host->thread = pthread_self();
        vm_adopt_thread(host->vm);
    }
}

KilnStatus request_run(Request *request, KilnError *error)
{
    KilnVm *host = request->host;
    const char *reason = reason_to_refuse(host);

    request->error = error;
    if (UNLIKELY(reason)) {
        fail(&request->refusal, "%s", reason);
    } else if (UNLIKELY(host->ending != KILN_OK)) {
        request->status = host->ending;
    } else {
        follow_thread(host);
        request->scope = host->scope;
        host->scope = NULL;
        if (!vm_protect(host->vm, serve, request))
            request->status = host->ending = KILN_FATAL;
        host->scope = request->scope;
    }

    if (LIKELY(request->status <= KILN_THREW && !request->refusal.message)) {
        if (request->result)
            *request->result = value_export(request->scope->lent, host);
        return request->status;
    }
    if (request->result)
        *request->result = kiln_nothing();
    if (request->status > KILN_THREW) {
        diagnostic_free(&request->refusal);
        return report_ending(request, request->status);
    }
    error_export_take(error, &request->refusal, NULL);
    return KILN_REFUSED;
}
