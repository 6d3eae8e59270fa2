#include "inspect/dump.h"

#include "bytecode/mapping.h"
#include "inspect/print_instruction.h"
#include "inspect/print_record.h"
#include "inspect/print_type.h"

typedef struct Dump {
    Buffer *out;
    DumpFilter filter;
    Diagnostic *error;
    Arena unit_arena, body_arena;
    uint32_t functions_shown;
} Dump;

static void dump_record(Buffer *out, const char *label, uint32_t index, SchemaId schema, const void *record,
                        const Body *body)
{
    buffer_format(out, "%s %u ", label, index);
    print_record(out, schema, record, body);
    buffer_append_byte(out, '\n');
}

static void dump_frame(Buffer *out, const Body *body, const CodeNames *names)
{
    buffer_format(out, "  max_stack_cells %u, iterators %u, %s\n", body->max_stack_cells, body->iterator_count,
                  body->has_calls ? "has calls" : "no calls");
    for (uint32_t i = 0; i < body->locals.count; i++) {
        InferredType type = body->locals.items[i].type;

        buffer_format(out, "  local %u ", i);
        print_local(out, names, i);
        if (type.bits != TYPE_KINDS || type.class_name || type.shape) {
            buffer_append(out, SLICE(": "));
            print_type(out, type);
        }
        if (i < body->default_entries.count && body->default_entries.items[i] != NO_INDEX)
            buffer_format(out, ", DV entry @%u", body_offset(body, body->default_entries.items[i]));
        buffer_append_byte(out, '\n');
    }
}

static void dump_body(Buffer *out, const Body *body)
{
    CodeNames names = {body->locals, body->states};

    dump_frame(out, body, &names);
    buffer_append(out, SLICE("  offset  line depth\n"));
    for (uint32_t i = 0; i < body->code.count; i++) {
        if (i == body->first_funclet)
            buffer_append(out, SLICE("  funclets:\n"));
        buffer_format(out, "  %6u %5u %5u  ", body->states[i].offset, body->code.items[i].range.line,
                      body->states[i].depth);
        print_instruction(out, &names, &body->code.items[i]);
        buffer_append_byte(out, '\n');
    }
    for (uint32_t i = 0; i < body->fpi.count; i++)
        dump_record(out, "  fpi", i, SCHEMA_FPI, &body->fpi.items[i], body);
    for (uint32_t i = 0; i < body->eh.count; i++)
        dump_record(out, "  eh", i, SCHEMA_EH, &body->eh.items[i], body);
}

static bool dump_function(Dump *dump, StoredUnit *unit, uint32_t index)
{
    const FuncInfo *info = unit_read_function(unit, index, dump->error);
    const char *wanted = dump->filter.function_name;

    if (!info || (wanted && !slice_equal_folded(string_slice(info->name), slice_of(wanted))))
        return info;
    dump->functions_shown++;
    dump_record(dump->out, "\nfunction", index, SCHEMA_FUNCTION, info, NULL);
    if (!function_has_body(info))
        return true;

    const Body *body = unit_read_body(unit, index, &dump->body_arena, dump->error);
    if (body)
        dump_body(dump->out, body);
    arena_reset(&dump->body_arena);
    return body;
}

static bool dump_declarations(Dump *dump, StoredUnit *unit)
{
    for (uint32_t i = 0; i < unit->constant_count; i++) {
        const ConstantInfo *constant = unit_read_constant(unit, i, dump->error);
        if (!constant)
            return false;
        dump_record(dump->out, "constant", i, SCHEMA_CONSTANT, constant, NULL);
    }
    for (uint32_t i = 0; i < unit->class_count; i++) {
        const ClassInfo *class = unit_read_class(unit, i, dump->error);
        if (!class)
            return false;
        dump_record(dump->out, "\nclass", i, SCHEMA_CLASS, class, NULL);
    }
    return true;
}

static bool dump_unit(Dump *dump, Repo *repo, uint32_t index)
{
    StoredUnit *unit = repo_read_unit(repo, index, &dump->unit_arena, dump->error);
    if (!unit)
        return false;
    if (dump->filter.unit_path && !slice_equal(string_slice(unit->info.path), slice_of(dump->filter.unit_path)))
        return true;

    dump_record(dump->out, index == repo_entry_unit(repo) ? "\nentry unit" : "\nunit", index, SCHEMA_UNIT, &unit->info,
                NULL);
    if (!dump->filter.function_name && !dump_declarations(dump, unit))
        return false;
    for (uint32_t i = 0; i < unit->function_count; i++) {
        if (!dump_function(dump, unit, i))
            return false;
    }
    return true;
}

static void dump_sizes(Buffer *out, const Repo *repo)
{
    buffer_format(out, "repo of version %d, %zu bytes\n", REPO_VERSION, repo->size);
    for (SectionId id = 0; id < SECTION_COUNT; id++)
        buffer_format(out, "  %-10s %10u\n", section_name(id), repo->sections[id].size);
}

bool dump_repo(Buffer *out, Repo *repo, DumpFilter filter, Diagnostic *error)
{
    Dump dump = {.out = out, .filter = filter, .error = error};
    bool is_filtered = filter.unit_path || filter.function_name, sound = true;

    if (!is_filtered)
        dump_sizes(out, repo);
    for (uint32_t i = 0; sound && i < repo_unit_count(repo); i++) {
        sound = dump_unit(&dump, repo, i);
        arena_reset(&dump.unit_arena);
    }
    arena_free(&dump.body_arena);
    arena_free(&dump.unit_arena);
    if (sound && is_filtered && !dump.functions_shown)
        return fail(error, "the repo has no such %s", filter.function_name ? "function" : "unit");
    return sound;
}
