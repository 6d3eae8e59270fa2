#include "runtime/lib/fold.h"

#include "model/system.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/call.h"

enum {
    /* It is checked for each call, whatever the Vm holds already. */
    MEMORY_BUDGET = 1 << 20,
    LONGEST_ARGUMENT_STRING = 4096,
    MOST_RESULT_VALUES = 256,
    LONGEST_RESULT_STRING = 1024
};

typedef struct Folding {
    const String *name;
    const Value *args;
    uint32_t argc;
    Value result;
} Folding;

/* The builtin goes on, so that it frees what it holds outside the Vm. */
static void note_diagnostic(Context *cx, ErrorLevel level, UNUSED String *message)
{
    BuiltinRunner *runner = (BuiltinRunner *)cx->hooks;

    runner->has_raised = true;
    if (level & (E_ERROR | E_CORE_ERROR | E_COMPILE_ERROR))
        vm_abandon(vm_of(cx));
}

static void call_builtin(Vm *vm, void *context)
{
    Folding *folding = context;
    Function *builtin = function_find(vm, string_slice(folding->name), false);

    vm->cx->heap.limit = vm->cx->heap.used + MEMORY_BUDGET;
    if (builtin)
        folding->result = vm_call_as_by_name(vm, builtin, folding->args, folding->argc);
    if (!builtin || vm_threw(vm) || ((BuiltinRunner *)vm->cx->hooks)->has_raised)
        vm_abandon(vm);
}

/* Whether it is small, and can be a literal. Each element uses up some of `*room`, which so bounds the depth. */
static bool fits(Value value, int *room)
{
    if (value_kind(value) == KIND_STRING)
        return value.string->length <= LONGEST_RESULT_STRING;
    if (value_kind(value) != KIND_ARRAY)
        return !value_is_counted(value);
    ARRAY_EACH (position, value.array) {
        if (--*room < 0 || !fits(value.array->values[position], room))
            return false;
    }
    return true;
}

/* The memory budget bounds the time of all but a builtin that is quadratic in its arguments, or slow on purpose. */
static bool ends_soon(const Folding *folding)
{
    for (const Value *argument = folding->args; argument < folding->args + folding->argc; argument++) {
        if (value_kind(*argument) == KIND_STRING && argument->string->length > LONGEST_ARGUMENT_STRING)
            return false;
    }
    return !slice_equal(string_slice(folding->name), SLICE("hash_pbkdf2"));
}

static void start_vm(BuiltinRunner *runner)
{
    runner->vm = vm_new(&(VmOptions){.repo = system_repo()});
    runner->hooks = *runner->vm->cx->hooks;
    runner->hooks.diagnose = note_diagnostic;
    runner->has_raised = false;
    runner->vm->cx->hooks = &runner->hooks;
}

bool builtin_runner_fold(void *context, const String *name, const Value *args, uint32_t argc, LiteralPool *pool,
                         Value *result)
{
    BuiltinRunner *runner = context;
    Folding folding = {name, args, argc, VALUE_NULL};
    bool is_folded = false;

    if (!ends_soon(&folding))
        return false;
    pthread_mutex_lock(&runner->lock);
    if (!runner->vm)
        start_vm(runner);
    vm_adopt_thread(runner->vm);
    if (vm_protect(runner->vm, call_builtin, &folding)) {
        is_folded = fits(folding.result, &(int){MOST_RESULT_VALUES});
        if (is_folded)
            *result = literal_value(pool, folding.result);
        value_release(runner->vm->cx, folding.result);
    } else {
        builtin_runner_free(runner);
    }
    pthread_mutex_unlock(&runner->lock);
    return is_folded;
}

void builtin_runner_free(BuiltinRunner *runner)
{
    if (runner->vm)
        vm_free(runner->vm);
    runner->vm = NULL;
}
