#include "runtime/vm/compiled/install.h"

#include <stdlib.h>

#include "runtime/loader/unit.h"
#include "runtime/vm/compiled/frameless.h"
#include "runtime/vm/lower/lower.h"
#include "runtime/vm/nursery.h"

enum {
    MOST_ATTEMPTS = 10,
    LONGEST_WAIT_BITS = 30,
    /* An exit costs some tens of nanoseconds, so these many in that time are a hundredth of the program's. */
    EXITS_PER_CHECK = 1000,
    LEAST_NANOSECONDS_PER_CHECK = 3 * 1000 * 1000
};

uint64_t compiled_key(const Function *function, const Body *body)
{
    const String *owner = function->scope ? function->scope->name : function->name;
    const uint64_t parts[] = {
        /* The name of an anonymous class goes on after a NUL byte, with a number that depends on the run. */
        hash_content(owner->data, strlen(owner->data)),
        hash_content(function->name->data, function->name->length),
        function_is_named(function->info) ? 0 : function->info->line,
        body->code.count,
    };
    return hash_content(parts, sizeof parts);
}

Candidate *candidate_find(Vm *vm, Function *function, const Body *body)
{
    const CompiledImage *image = vm->image;
    uint64_t key = compiled_key(function, body);
    const CompiledFunction *compiled =
        bsearch(&key, image->functions, image->function_count, sizeof(CompiledFunction), hash_compare);

    if (!compiled || compiled->step_count != body->code.count)
        return NULL;
    function_keep_code(function);
    Candidate *candidate = ARENA_NEW(&vm->arena, Candidate);
    *candidate = (Candidate){compiled, image->first_wait, .hinted.hints = image->hints + compiled->first_hint};
    return candidate;
}

void candidate_try(Vm *vm, Function *function)
{
    Candidate *candidate = function->code->candidate;
    HintedCode hinted = {.hints = candidate->hinted.hints};
    Arena scratch = {0};

    lower_with_hints(vm, function, &hinted);
    PortableCode portable = portable_describe(function, &hinted, &scratch);
    bool matches = portable_hash(&portable) == candidate->compiled->form;
    arena_free(&scratch);

    candidate->attempts++;
    candidate->wait = matches || candidate->attempts == MOST_ATTEMPTS
                          ? INT64_MAX
                          : (int64_t)vm->image->first_wait << 2 * candidate->attempts;
    if (!matches)
        return;
    candidate->hinted = hinted;
    for (uint32_t step = 0; step < function->code->body->code.count; step++)
        function->code->steps[step].compiled_start =
            hinted.starts[step] ? START_AT_OP + (uint32_t)(hinted.starts[step] - hinted.ops) : 0;
    function->compiled_ops = hinted.ops;
    function->compiled = candidate->compiled->code;
    function->frameless = candidate->compiled->frameless;
    memset(function->machine_entries, 0, sizeof function->machine_entries);
}

void compiled_uninstall(Function *function)
{
    if (!code_is_compiled(function->code))
        return;
    function->code->candidate->hinted.starts = NULL;
    function->compiled = NULL;
    function->frameless = NULL;
}

void compiled_note_exit(Vm *vm, Function *function)
{
    Candidate *candidate = function->code->candidate;
    struct timespec now;

    if (++candidate->exits % EXITS_PER_CHECK)
        return;
    clock_gettime(CLOCK_MONOTONIC, &now);
    int64_t nanoseconds = now.tv_sec * 1000 * 1000 * 1000 + now.tv_nsec;
    if (nanoseconds - candidate->exits_since < LEAST_NANOSECONDS_PER_CHECK && function->compiled) {
        compiled_uninstall(function);
        lower_function(vm, function);
    }
    candidate->exits_since = nanoseconds;
}

void frameless_note_failure(Function *function)
{
    Candidate *candidate = function->code->candidate;

    function->frameless_wait = 1 << candidate->frameless_failures;
    candidate->frameless_failures += candidate->frameless_failures < LONGEST_WAIT_BITS;
}
