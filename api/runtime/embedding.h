/* api/runtime/embedding.h: a VM inside a host, and the one gate through which the host enters it.
 *
 * A fatal error is a longjmp, which must never cross the host's frames. So everything that may raise one runs as a
 * Request, and a host function's trampoline carries the end of the program onwards once the host has returned.
 */
#pragma once

#include <pthread.h>

#include "kiln/runtime.h"
#include "runtime/vm/call.h"

/* The host's code that has control: the top level, or one call of a host function. */
typedef struct HostScope {
    Value lent;     /* the last result that it was given */
    Value returned; /* by a host function */
    Frame *frame;   /* of a host function; NULL at the top level */
} HostScope;

struct KilnVm {
    Vm *vm;
    HostScope top;
    HostScope *scope;  /* NULL while the VM has control, and so also in the output callback */
    KilnStatus ending; /* KILN_OK until the program is over */
    pthread_t thread;  /* that ran it last */
    bool is_hosted;    /* the repo has been found to allow for a host */
    KilnOutput *output;
    void *output_context;
    NameMap bindings; /* of HostBinding */
    Array *kept;      /* for the address of each handle that the host keeps, how many times it does */
};

/* One call of the API. Its own arguments follow, in a structure that starts with this one. */
typedef struct Request Request;

/* Returns an owned result. To refuse, it describes the fault in the request before it has run any code. */
typedef Value RequestBody(Vm *vm, Request *request);

struct Request {
    RequestBody *body;
    KilnVm *host;
    KilnValue *result;    /* or NULL, which leaves the last result alone */
    bool keeps_exception; /* what it throws is for the running host function's caller */
    Diagnostic refusal;
    /* request_run's own. */
    HostScope *scope;
    KilnError *error;
    KilnStatus status;
};

KilnStatus request_run(Request *request, KilnError *error);

/* Whether a value can go into the VM. If it cannot, the request has been refused. */
bool request_accepts(Request *request, const KilnValue *value);

/* Whether the repo lets its host do more than run the entry. If not, the request has been refused. */
bool request_may_intervene(Request *request);

/* The VmOptions.call_host. */
NativeFunction host_function_run;
