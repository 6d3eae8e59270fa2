/* runtime/loader/late_code.c: compiling late code, remembering what comes up again, and freeing what does not.
 *
 * All its literals go to a pool, in which equal ones are stored once. A *passing* unit declares nothing, so only those
 * can outlive its run, and all the rest lies in an arena of its own.
 */
#include "runtime/loader/late_code.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "bytecode/partial_reads.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/code.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/register/caches.h"
#include "runtime/vm/settings.h"

enum {
    MAX_REMEMBERED_SOURCE = 1 << 20,
    /* Of the hashes of what has come up, and of the units that are remembered although they could pass. */
    MAX_REMEMBERED = 1 << 12,
    MAX_REMEMBERED_IN_ALL = 8 << 20, /* bytes of the source of such units */
    PASSING_ARENA_SIZE = 2048
};

typedef struct Passing {
    Arena arena;
    Buffer bytes;
    Repo *repo;
    struct Passing *next, **link;
    uint64_t start_of_arena[];
} Passing;

typedef struct LateCode {
    VEC(Repo *) lasting;
    Passing *passing;
    LiteralPool literals;
    NameMap compiled;     /* of the SourceUnits that have come up twice, by path and source */
    size_t compiled_size; /* of its keys */
    NameMap seen;         /* the hashes of such keys, for the latest that have come up once */
    Arena seen_arena;
} LateCode;

static void passing_free(Passing *passing)
{
    *passing->link = passing->next;
    if (passing->next)
        passing->next->link = passing->link;
    repo_close(passing->repo);
    buffer_free(&passing->bytes);
    arena_free(&passing->arena);
    free(passing);
}

static void start_late_code(Vm *vm, void *state)
{
    ((LateCode *)state)->literals.arena = &vm->arena;
}

static void stop_late_code(UNUSED Vm *vm, void *state)
{
    LateCode *late = state;

    for (Passing *passing = late->passing, *next; passing; passing = next) {
        next = passing->next;
        passing_free(passing);
    }
    VEC_EACH (repo, late->lasting)
        repo_close(*repo);
    arena_free(&late->seen_arena);
}

static const Module late_module = {.size = sizeof(LateCode), .start = start_late_code, .stop = stop_late_code};

/* Compiling */

typedef struct Compilation {
    const VmOptions *options;
    const LateSource *source;
    Buffer repo;
    Diagnostic error;
    bool succeeded;
} Compilation;

static void compile_here(void *context, UNUSED size_t index)
{
    Compilation *job = context;

    job->succeeded = job->options->compile(job->options->compile_context, job->source, &job->repo, &job->error);
}

/* The compiler recurses as deeply as the source nests, which a fiber or a deep recursion has no room for. */
static Buffer compile(Vm *vm, const LateSource *source)
{
    Compilation job = {.options = &vm->options, .source = source};
    uintptr_t room = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)vm->cx->stack_floor;

    if ((intptr_t)room >= WORKER_STACK_SIZE / 2 || !run_on_worker(compile_here, &job))
        compile_here(&job, 0);
    if (job.succeeded)
        return job.repo;
    buffer_free(&job.repo);
    fatal_damage(vm, &job.error);
}

static Repo *open_compiled(Vm *vm, Slice bytes)
{
    Diagnostic error = {0};
    Repo *repo = repo_open_trusted(bytes, &error);

    if (!repo)
        fatal_damage(vm, &error);
    return repo;
}

static SourceUnit *read_passing_take(Vm *vm, LateCode *late, Repo *repo, Buffer bytes)
{
    Passing *passing = must_malloc(sizeof *passing + PASSING_ARENA_SIZE);

    *passing = (Passing){.arena = {.next = (char *)passing->start_of_arena, .room = PASSING_ARENA_SIZE},
                         .bytes = bytes,
                         .repo = repo,
                         .next = late->passing,
                         .link = &late->passing};
    if (passing->next)
        passing->next->link = &passing->next;
    late->passing = passing;
    repo_pool_literals(repo, &late->literals);

    SourceUnit *unit = source_unit_read(vm, repo, 0, &passing->arena);
    unit->may_be_freed = true;
    return unit;
}

static SourceUnit *read_lasting_take(Vm *vm, LateCode *late, Repo *repo, Buffer bytes)
{
    Diagnostic error = {0};
    bool is_kept = repo_keep_unit(repo, &late->literals, &error);

    VEC_PUSH(&vm->arena, late->lasting, repo);
    buffer_free(&bytes);
    if (!is_kept)
        fatal_damage(vm, &error);
    return source_unit_read(vm, repo, 0, &vm->arena);
}

static SourceUnit *compile_afresh(Vm *vm, LateCode *late, const LateSource *source, bool may_pass)
{
    Buffer bytes = compile(vm, source);
    Repo *repo = open_compiled(vm, buffer_slice(&bytes));

    return (may_pass && repo_declares_nothing(repo) ? read_passing_take : read_lasting_take)(vm, late, repo, bytes);
}

/* Remembering */

static bool has_come_up_before(LateCode *late, Slice key)
{
    if (late->seen.entries.count == MAX_REMEMBERED) {
        arena_reset(&late->seen_arena);
        late->seen = (NameMap){0};
    }
    uint64_t hash = hash_content(key.data, key.length);
    Slice name = {arena_copy(&late->seen_arena, &hash, sizeof hash), sizeof hash};
    void **seen = &name_map_enter(&late->seen_arena, &late->seen, name, (uint32_t)hash | HASH_TEXT_BIT)->value;
    bool was_seen = *seen;

    *seen = late;
    return was_seen;
}

/* Templates are included and evaluated over and over, but most source comes up once, and is not worth a copy. */
static SourceUnit *recall_or_compile(Vm *vm, LateSource *source, Slice key)
{
    LateCode *late = vm_module(vm, &late_module);
    SourceUnit *unit = name_map_find(&late->compiled, key);

    /* Each inclusion has anonymous classes of its own. */
    if (unit)
        return unit->stored->class_count ? source_unit_read(vm, unit->stored->repo, 0, &vm->arena) : unit;

    bool is_repeat = key.length <= MAX_REMEMBERED_SOURCE && has_come_up_before(late, key);
    source->comes_again =
        is_repeat && late->compiled.entries.count < MAX_REMEMBERED && late->compiled_size < MAX_REMEMBERED_IN_ALL;
    unit = compile_afresh(vm, late, source, !source->comes_again);
    if (is_repeat && !unit->may_be_freed) {
        *name_map_place(&vm->arena, &late->compiled, (Slice){arena_text(&vm->arena, key), key.length}) = unit;
        late->compiled_size += key.length;
    }
    return unit;
}

static SourceUnit *find_unit(Vm *vm, const String *path, const String *text, bool is_eval)
{
    evaluation_refuse(vm, OBSTACLE_STATE, "runs code that is not in the repo");
    if (!vm->options.compile) {
        throw_error(vm->cx, "Error",
                    "Cannot run %s, which is not in the repo: %suse \"kiln run\", which has the compiler", path->data,
                    is_eval ? "" : "add it to the build, or ");
        return NULL;
    }
    LateSource source = {string_slice(path), string_slice(text), is_eval, setting_bool(vm, "short_open_tag"),
                         .lacks_checksums = true};
    Buffer key = {0};

    buffer_grow(&key, path->length + 2 + text->length);
    buffer_append(&key, (Slice){path->data, path->length + 1});
    buffer_append_byte(&key, (char)(is_eval << 1 | source.short_open_tag));
    buffer_append(&key, source.text);

    SourceUnit *unit = recall_or_compile(vm, &source, buffer_slice(&key));
    buffer_free(&key);
    return unit;
}

SourceUnit *late_unit_open(Vm *vm, const String *path, const String *source, bool is_eval)
{
    if (!(vm->declarations->unit_flags & UNIT_CLOSED) || !vm->options.compile)
        return find_unit(vm, path, source, is_eval);
    throw_error(vm->cx, "Error", "Cannot run %s, which is not in the repo: %sbuild without --closed-world", path->data,
                is_eval ? "" : "add it to the build, or ");
    return NULL;
}

void late_unit_close(Vm *vm, SourceUnit *unit)
{
    const Function *pseudomain = unit->functions ? unit->functions[0] : NULL;

    /* A profile refers to every function that has run. */
    if (!unit->may_be_freed || vm->observer)
        return;
    if (pseudomain && pseudomain->code && pseudomain->code->generation)
        member_cache_clear(vm);
    passing_free((Passing *)unit->stored->arena);
}

void source_check_syntax(Vm *vm, const String *source)
{
    SourceUnit *unit = find_unit(vm, string_empty(), source, false);

    if (!unit)
        return;
    VEC_EACH (message, unit->stored->info.messages) {
        if ((message->level == E_PARSE || message->level == E_ERROR) && !vm_threw(vm))
            unit_raise_message(vm, unit, message);
    }
    late_unit_close(vm, unit);
}
