/* runtime/vm/vm.h: one running program. All mutable state hangs off its Vm, which has one thread at a time.
 *
 * A function that can throw leaves the exception in the context and returns a harmless value; callers test
 * vm_threw. A fatal error does not return: it jumps to the innermost vm_protect, and the heap goes with the Vm.
 */
#pragma once

#include <setjmp.h>
#include <signal.h>
#include <time.h>

#include "bytecode/repo.h"
#include "model/class.h"
#include "model/late_source.h"
#include "value/operators.h"

/* For a loop whose count is a constant in generated C. */
#ifdef MAKES_NATIVE_CODE
#define UNROLLED_IF_NATIVE _Pragma("GCC unroll 8")
#else
#define UNROLLED_IF_NATIVE
#endif

typedef struct Frame Frame;
typedef struct Vm Vm;

/* Compiles late code to a repo of one unit, in memory from malloc. PHP's errors are in the unit. */
typedef bool LateCompiler(void *context, const LateSource *source, Buffer *repo, Diagnostic *error);

typedef struct VmOptions {
    Repo *repo;            /* borrowed */
    LateCompiler *compile; /* NULL where there is no compiler */
    void *compile_context;
    bool only_interprets;          /* make no machine code */
    bool is_alone;                 /* in its process, so it can afford huge pages */
    bool checks_types;             /* test every type assertion as it is reached */
    struct Evaluation *evaluation; /* NULL unless the Vm runs at build time */
    /* A host's, or NULL. */
    void *host;
    void (*write)(void *host, Slice text); /* takes the place of standard output */
    NativeFunction *call_host;             /* runs each native function that the repo declares */
} VmOptions;

/* Ids are reused last freed first, as on PHP. A free entry holds the next free id, shifted left, with bit 0 set. */
typedef struct ObjectTable {
    Object **items;           /* by id, from 1 */
    uint32_t free_id;         /* or 0 */
    uint32_t count, capacity; /* ids in use are below `count` */
} ObjectTable;

/* Variables by name: the globals, or those of a function that has asked for them. */
typedef struct VariableTable {
    Array *variables;   /* never shared. A KIND_LOCAL holds the offset of a cell from `frame` */
    Frame *frame;       /* or NULL */
    struct Loan *loans; /* to the included code that is running, newest first */
} VariableTable;

/* X(name): the builtin classes that the runtime itself refers to. */
#define KNOWN_CLASSES(X) X(Closure) X(Generator) X(stdClass) X(Throwable) X(Exception) X(Error) X(Traversable)

typedef enum KnownClass {
#define KNOWN_CLASS(name) KNOWN_##name,
    KNOWN_CLASSES(KNOWN_CLASS)
#undef KNOWN_CLASS
    KNOWN_CLASS_COUNT
} KnownClass;

typedef enum Interrupt {
    INTERRUPT_COLLECT = 1, /* the cycle collector is due */
    INTERRUPT_TIMEOUT = 2,
    INTERRUPT_COUNT = 4 /* stays set while evaluation counts its steps */
} Interrupt;

/* The frames of one fiber, or of the main program. */
typedef struct Stack {
    char *start;
    char *limit; /* a frame may start below this; there is room for a small one above */
    size_t size;
    Frame *vacant; /* where calls go while the current frame lies elsewhere: in a generator, or on another stack */
} Stack;

struct Vm {
    Context cx[1]; /* an array, so that `vm->cx` is the pointer that value/ takes */
    Frame *frame;  /* the innermost; NULL when no code runs */
    Stack stack;
    volatile sig_atomic_t interrupts; /* served where a loop polls */
    ObjectTable objects;
    VEC(struct Guard) guards; /* see runtime/vm/member/guard.h */
    struct MemberCache *member_cache;
    const uint8_t *machine_code;       /* see runtime/vm/stitch/stitch.h; NULL until there is some */
    int64_t stitch_after;              /* or 0 for never */
    int64_t lower_after;               /* how often each step of a function runs, on average, before it is lowered */
    struct Observer *observer;         /* or NULL */
    const struct CompiledImage *image; /* the repo's native code, or NULL */

    VmOptions options;
    Arena arena; /* units, classes, functions and their code */
    Class *known_classes[KNOWN_CLASS_COUNT];
    Object *fiber; /* the one that is running, or NULL */
    bool has_run_fibers;
    VariableTable globals;
    struct Declarations *declarations;
    VEC(struct ModuleState) modules;
    uint8_t module_guesses[128]; /* by the address of a Module: where it was last found */
    jmp_buf *fatal_exit;
    int error_reporting;
    int assertions; /* zend.assertions */
    int exit_status;
    struct timespec started; /* by the wall clock */
    struct Output *output;
    struct Locale *locale;    /* NULL while it is the one that programs start in */
    struct Regexes *regexes;  /* NULL until the regex builtins have read the current settings and locale */
    bool has_charset_setting; /* default_charset or internal_encoding has been set, so text may not be UTF-8 */
    int argc;                 /* the program's path and arguments */
    char *const *argv;
};

static inline Vm *vm_of(Context *cx)
{
    return (Vm *)cx;
}

static inline bool vm_threw(const Vm *vm)
{
    return UNLIKELY(vm->cx->exception != NULL);
}

/* NULL for a free id, and for an object that is being freed. Ids are below `objects.count`. */
static inline Object *object_with_id(const Vm *vm, uint32_t id)
{
    Object *object = vm->objects.items[id];
    return (uintptr_t)object & 1 || !object->header.count ? NULL : object;
}

Vm *vm_new(const VmOptions *options);
void vm_free(Vm *vm);

/* Makes the calling thread the one that runs the Vm, in place of the one that made it. No code may be running. */
void vm_adopt_thread(Vm *vm);

/* Runs the repo's entry unit, then shutdown functions and destructors, and returns the exit status. */
int vm_run_main(Vm *vm, int argc, char *const *argv);

/* Runs `body`. False if a fatal error ended it, which has been reported; the frames that it had are dropped. */
bool vm_protect(Vm *vm, void (*body)(Vm *vm, void *context), void *context);

/* Jumps to the innermost vm_protect. No object that exists by then has its destructor run. */
_Noreturn void vm_abandon(Vm *vm) COLD;
void vm_cancel_destructors(Vm *vm);

/* Acts on `interrupts`. It may run destructors and throw. */
void vm_serve_interrupts(Vm *vm);

/* State that one part of the runtime keeps for each Vm. It is made, zeroed, on first use. */
typedef struct Module {
    size_t size;
    void (*start)(Vm *vm, void *state); /* or NULL */
    void (*stop)(Vm *vm, void *state);  /* or NULL; frees what is not in the Vm's heap or arena */
    /* Or NULL. Called as the program ends, for what the world outside must see: the commands never free the Vm. */
    void (*finish)(Vm *vm, void *state);
    /* Whether a stored heap loses nothing by leaving the state out. NULL keeps the module from build-time evaluation.
     */
    bool (*is_at_rest)(const void *state);
} Module;

/* The `is_at_rest` of a cache, and of state that runtime/startup/ stores or that only the outside world can change. */
bool module_always_rests(const void *state);

typedef struct ModuleState {
    const Module *module;
    void *state;
} ModuleState;

void *vm_module(Vm *vm, const Module *module);
