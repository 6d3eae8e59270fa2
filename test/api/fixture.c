#include "test/api/fixture.h"

#include <inttypes.h>

#include "driver/late_build.h"

void fixture_begin(Fixture *fixture)
{
    *fixture = (Fixture){.program = kiln_program_new(), .options.jobs = 1};
    fixture->unit = kiln_add_unit(fixture->program, "/main.x");
    kiln_set_entry(fixture->unit);
}

static bool open_repo(Fixture *fixture)
{
    fixture->repo = kiln_repo_open_bytes(fixture->bytes.data, fixture->bytes.length, &fixture->error);
    return fixture->repo != NULL;
}

bool fixture_try_link(Fixture *fixture, bool analyzes)
{
    KilnIndex *index = kiln_index_new(fixture->program, &fixture->options, &fixture->error);

    if (!index)
        return false;
    if (analyzes)
        kiln_analyze(index);
    fixture->bytes.data = kiln_repo_bytes(index, &fixture->bytes.length, &fixture->error);
    return fixture->bytes.data && open_repo(fixture);
}

void fixture_link(Fixture *fixture, bool analyzes)
{
    cr_assert(fixture_try_link(fixture, analyzes), "%s", fixture->error.message);
}

void fixture_compile(Fixture *fixture, const char *source)
{
    BuildOptions options = {.optimize.level = OPTIMIZE_NOTHING};
    Diagnostic error = {0};

    *fixture = (Fixture){0};
    cr_assert(build_late_code(&options, &(LateSource){SLICE("main.php"), slice_of(source), .comes_again = true},
                              &fixture->compiled, &error));
    fixture->bytes = buffer_slice(&fixture->compiled);
    cr_assert(open_repo(fixture));
}

static void collect_output(void *output, const char *bytes, size_t length)
{
    buffer_append_bytes(output, bytes, length);
}

void fixture_start(Fixture *fixture)
{
    fixture->vm = kiln_vm_new(fixture->repo);
    kiln_vm_set_output(fixture->vm, collect_output, &fixture->output);
}

void fixture_run(Fixture *fixture)
{
    fixture_start(fixture);
    cr_assert_eq(kiln_vm_run(fixture->vm, NULL, NULL, &fixture->error), KILN_OK, "%s", fixture->error.message);
}

void fixture_free(Fixture *fixture)
{
    kiln_vm_free(fixture->vm);
    kiln_repo_close(fixture->repo);
    kiln_program_free(fixture->program);
    buffer_free(&fixture->compiled);
    buffer_free(&fixture->output);
}

KilnFunction *add_native(KilnUnit *unit, const char *name)
{
    KilnFunction *function = kiln_add_function(unit, name);

    kiln_function_set(function, "flags", kiln_string("native"));
    kiln_add_param(function, "arguments");
    kiln_function_set(function, "param[0].flags", kiln_string("variadic"));
    return function;
}

void append_return(KilnBlock *block, KilnValue operand)
{
    KILN_APPEND(block, "Push", operand);
    append_bare(block, "Return");
}

static void describe_array(Buffer *out, KilnValue array)
{
    const char *separator = "";
    KilnValue key, value;

    buffer_append_byte(out, '[');
    for (size_t cursor = 0; kiln_array_next(array, &cursor, &key, &value); separator = ", ") {
        buffer_append(out, slice_of(separator));
        describe_value(out, key);
        buffer_append(out, SLICE(" => "));
        describe_value(out, value);
    }
    buffer_append_byte(out, ']');
}

void describe_value(Buffer *out, KilnValue value)
{
    switch (value.kind) {
    case KILN_NOTHING: buffer_append(out, SLICE("nothing")); break;
    case KILN_NULL: buffer_append(out, SLICE("null")); break;
    case KILN_BOOL: buffer_append(out, slice_of(value.integer ? "true" : "false")); break;
    case KILN_INT: buffer_format(out, "%" PRId64, value.integer); break;
    case KILN_DOUBLE: buffer_format(out, "%.1f", value.number); break;
    case KILN_STRING:
        buffer_append_byte(out, '"');
        buffer_append_escaped(out, (Slice){value.bytes, value.length});
        buffer_append_byte(out, '"');
        break;
    case KILN_ARRAY: describe_array(out, value); break;
    case KILN_OBJECT: buffer_append(out, SLICE("object")); break;
    default: buffer_format(out, "kind %d", value.kind); break;
    }
}
