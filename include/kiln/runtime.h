/* kiln/runtime.h: running a repo inside your own program. Link with `pkg-config --libs kiln-runtime`.
 *
 * VMs share nothing that can change, so each may run on its own thread. One VM has one thread at a time.
 * docs/embedding.md is the guide.
 *
 * A `result` may be NULL. What it receives lasts until the next call on the VM that is given one, or until the host
 * function that asked for it returns; it may be an argument of that next call. kiln_vm_keep makes a handle last longer.
 */
#ifndef KILN_RUNTIME_H
#define KILN_RUNTIME_H

#include "kiln/loader.h"

typedef struct KilnVm KilnVm;

/* Anything but KILN_OK comes with an error. */
typedef enum KilnStatus {
    KILN_OK,
    KILN_THREW,   /* the result is an exception that nothing caught. The VM goes on */
    KILN_REFUSED, /* the arguments were wrong, and no code ran */
    /* After either of these the program is over, and every later call gives the same status. */
    KILN_EXITED, /* the result is its exit status */
    KILN_FATAL
} KilnStatus;

/* The repo must outlive the VM. Nothing is declared until a unit is run. */
KILN_API KilnVm *kiln_vm_new(KilnRepo *repo);

/* Ends the program as PHP does (shutdown functions, destructors, output buffers), and frees all that it has. Inside a
 * callback from the VM it does nothing. */
KILN_API void kiln_vm_free(KilnVm *vm);

/* Applies a php.ini setting, such as "memory_limit=16M". Call it before any code runs. */
KILN_API KilnStatus kiln_vm_configure(KilnVm *vm, const char *assignment, KilnError *error);

/* Receives the output piece by piece, in place of standard output. It cannot use the VM. */
typedef void KilnOutput(void *context, const char *bytes, size_t length);
KILN_API void kiln_vm_set_output(KilnVm *vm, KilnOutput *output, void *context);

/* Declares what the unit of that path hoists, and runs its top-level code. NULL means the repo's entry. */
KILN_API KilnStatus kiln_vm_run(KilnVm *vm, const char *path, KilnValue *result, KilnError *error);

/* `callee` is a handle from kiln_vm_function, a function's name, "Class::method", a closure, or a list of an object and
 * a method's name. */
KILN_API KilnStatus kiln_vm_call(KilnVm *vm, KilnValue callee, const KilnValue *arguments, size_t count,
                                 KilnValue *result, KilnError *error);

/* Looks a function up once, for many calls. The handle lasts as long as the VM. Nothing if it is not declared. */
KILN_API KilnValue kiln_vm_function(KilnVm *vm, const char *name);

/* Names have no dollar. Nothing stands for a variable that is not set, in both directions. */
KILN_API KilnStatus kiln_vm_get_global(KilnVm *vm, const char *name, KilnValue *result, KilnError *error);
KILN_API KilnStatus kiln_vm_set_global(KilnVm *vm, const char *name, KilnValue value, KilnError *error);

/* Keeps an array, object or resource alive until it is dropped or the VM is freed. Dropping may run destructors. */
KILN_API KilnStatus kiln_vm_keep(KilnVm *vm, KilnValue handle, KilnError *error);
KILN_API KilnStatus kiln_vm_drop(KilnVm *vm, KilnValue handle, KilnError *error);

typedef enum KilnGraphFormat {
    KILN_GRAPH_TEXT,
    KILN_GRAPH_JSON,
    KILN_GRAPH_DOT
} KilnGraphFormat;

/* Draws the values and all that they reach, as a string. Values that share something share its node. */
KILN_API KilnStatus kiln_vm_heap_graph(KilnVm *vm, const KilnValue *values, size_t count, KilnGraphFormat format,
                                       KilnValue *result, KilnError *error);

/* Host functions */

/* The body of a function that the repo declares native. There is an argument for each parameter, checked against its
 * type and with defaults filled in, and then the variadic ones; they last until it returns. It may call back into the
 * VM. It must return normally: no longjmp and no C++ exception may leave it. */
typedef void KilnHostFunction(KilnVm *vm, void *context, const KilnValue *arguments, size_t count);

/* `name` is the declaration's `native_name`, or else its own: "area" or "Shape::area". A later binding replaces an
 * earlier one. Calling a native function that has none throws an Error. */
KILN_API void kiln_vm_bind(KilnVm *vm, const char *name, KilnHostFunction *function, void *context);

/* The rest are for a running host function. Its result is null unless it sets one, which is checked against the
 * declared type. A value that is refused becomes an Error in the program, as the function has nothing to return. */
KILN_API KilnStatus kiln_vm_return(KilnVm *vm, KilnValue value);

/* $this, if the function is a method that is not static; otherwise nothing. */
KILN_API KilnValue kiln_vm_this(KilnVm *vm);

/* Makes the function throw `new class_name(message)`, or an exception that it has. It should return next: until it
 * does, the VM refuses other calls. */
KILN_API KilnStatus kiln_vm_throw(KilnVm *vm, const char *class_name, const char *message);
KILN_API KilnStatus kiln_vm_rethrow(KilnVm *vm, KilnValue exception);

#endif
