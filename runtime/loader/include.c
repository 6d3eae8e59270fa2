/* runtime/loader/include.c: running a unit: as the entry, by include and require, or by eval. */
#include <errno.h>

#include "base/file.h"
#include "runtime/loader/include_path.h"
#include "runtime/loader/syntax.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/variables.h"

static const char include_words[][13] = {[INCLUDE] = "include",
                                         [INCLUDE_ONCE] = "include_once",
                                         [REQUIRE] = "require",
                                         [REQUIRE_ONCE] = "require_once",
                                         [EVAL] = "eval"};

static void raise_unit_message(Vm *vm, const SourceUnit *unit, const UnitMessage *message)
{
    if (message->level != E_PARSE && message->level != E_ERROR) {
        diagnose_at(vm, message->level, unit->path, message->line, "%s", message->text->data);
        return;
    }
    throw_error(vm->cx, message->level == E_PARSE ? "ParseError" : "CompileError", "%s", message->text->data);

    Object *error = vm_take_exception(vm);
    exception_set_take(vm, error, EXCEPTION_FILE, value_string(unit->path));
    exception_set_take(vm, error, EXCEPTION_LINE, value_int(message->line));
    throw_object_take(vm, error);
}

static void hoist(Vm *vm, SourceUnit *unit)
{
    const StoredUnit *stored = unit->stored;

    VEC_EACH (index, stored->hoisted_functions)
        function_declare(vm, unit, *index);
    VEC_EACH (index, stored->hoisted_classes) {
        /* From an earlier include. DefineClass will find the name taken. */
        unit->classes[*index] = NULL;
        class_hoist(vm, unit, *index);
    }
    VEC_EACH (constant, stored->info.constants) {
        if (!initializer_is_present(&constant->value))
            continue;
        Value value = initializer_evaluate(vm, &constant->value, unit, NULL);
        if (!vm_threw(vm))
            constant_declare(vm, unit, constant->name, value);
        value_release(vm->cx, value);
    }
}

/* `includer` is NULL for a unit that runs among the globals. */
static Value run_unit(Vm *vm, SourceUnit *unit, Frame *includer)
{
    VEC_EACH (message, unit->stored->info.messages) {
        if (!vm_threw(vm))
            raise_unit_message(vm, unit, message);
    }
    if (!vm_threw(vm))
        hoist(vm, unit);
    if (vm_threw(vm) || (unit->stored->info.flags & UNIT_MERGE_ONLY))
        return value_int(1);

    VariableTable *table = includer ? frame_variables(vm, includer) : &vm->globals;
    Frame *attached = table->frame;
    Value self = !includer ? VALUE_UNINIT : frame_this(includer) ? value_object(frame_this(includer)) : includer->self;
    Function *pseudomain = unit_function(vm, unit, 0, includer ? includer->function->scope : NULL);

    /* Each inclusion starts with fresh static variables. */
    pseudomain->statics = NULL;
    variables_detach(vm, table);
    Value result = vm_run_pseudomain(vm, pseudomain, self, table);
    if (attached)
        variables_attach(vm, table, attached);
    return result;
}

static void note_included(Vm *vm, SourceUnit *unit)
{
    *name_map_place(&vm->arena, &vm->declarations->included, string_slice(unit->path)) = unit;
}

Value unit_run_entry(Vm *vm, uint32_t index)
{
    if (index == NO_INDEX)
        fatal_error(vm->cx, "The repo has no entry script");

    SourceUnit *unit = shelf_unit(vm, &vm->declarations->program, index);
    note_included(vm, unit);
    return run_unit(vm, unit, NULL);
}

/* NULL after throwing. */
static SourceUnit *compile_late(Vm *vm, const String *path, Slice source, bool is_eval)
{
    LateRepo late = {0};
    Diagnostic error = {0};

    if (!vm->options.compile) {
        throw_error(vm->cx, "Error", "Cannot run %s, which is not in the repo: %s", path->data,
                    is_eval ? "use \"kiln run\", which has the compiler"
                            : "add it to the build, or use \"kiln run\", which has the compiler");
        return NULL;
    }
    if (vm->options.compile(vm->options.compile_context, string_slice(path), source, is_eval,
                            setting_bool(vm, "short_open_tag"), &late.bytes, &error))
        late.repo = repo_open_bytes(late.bytes.data, late.bytes.length, &error);
    if (!late.repo) {
        buffer_free(&late.bytes);
        fatal_damage(vm, &error);
    }
    VEC_PUSH(&vm->arena, vm->declarations->late_repos, late);
    return source_unit_read(vm, late.repo, 0);
}

void source_check_syntax(Vm *vm, const String *source)
{
    const SourceUnit *unit = compile_late(vm, string_empty(), string_slice(source), false);

    for (uint32_t i = 0; unit && i < unit->stored->info.messages.count && !vm_threw(vm); i++) {
        const UnitMessage *message = &unit->stored->info.messages.items[i];
        if (message->level == E_PARSE || message->level == E_ERROR)
            raise_unit_message(vm, unit, message);
    }
}

static Value evaluate(Vm *vm, Frame *frame, const String *source)
{
    String *path =
        string_format(vm->cx, "%s(%u) : eval()'d code", function_file(frame->function)->data, frame_line(frame));
    SourceUnit *unit = compile_late(vm, path, string_slice(source), true);

    string_release(vm->cx, path);
    return unit ? run_unit(vm, unit, frame) : VALUE_NULL;
}

static Value report_missing(Vm *vm, IncludeKind kind, const String *name, int reason)
{
    const char *word = include_words[kind], *search = setting_peek(vm, "include_path")->data;

    if (!name->length)
        return throw_error(vm->cx, "ValueError", "Path must not be empty");
    if (strlen(name->data) == name->length)
        diagnose(vm->cx, E_WARNING, "%s(%s): Failed to open stream: %s", word, name->data, strerror(reason));
    if (vm_threw(vm))
        return VALUE_FALSE;
    if (kind == REQUIRE || kind == REQUIRE_ONCE)
        return throw_error(vm->cx, "Error", "Failed opening required '%s' (include_path='%s')", name->data, search);
    diagnose(vm->cx, E_WARNING, "%s(): Failed opening '%s' for inclusion (include_path='%s')", word, name->data,
             search);
    return VALUE_FALSE;
}

/* NULL with `*reason` set if the file cannot be read, or after throwing. */
static SourceUnit *load_from_disk(Vm *vm, const String *path, int *reason)
{
    Buffer source = {0};
    SourceUnit *unit = NULL;

    if (file_read(path->data, &source))
        unit = compile_late(vm, path, buffer_slice(&source), false);
    else
        *reason = errno;
    buffer_free(&source);
    return unit;
}

static Value include_file(Vm *vm, Frame *frame, IncludeKind kind, const String *name)
{
    IncludedFile file = include_resolve(vm, name);
    int reason = ENOENT;

    if (!file.path)
        return report_missing(vm, kind, name, reason);

    bool is_done = (kind == INCLUDE_ONCE || kind == REQUIRE_ONCE) &&
                   name_map_find(&vm->declarations->included, string_slice(file.path));
    SourceUnit *unit = NULL;
    if (!is_done)
        unit = file.unit == NO_INDEX ? load_from_disk(vm, file.path, &reason)
                                     : shelf_unit(vm, &vm->declarations->program, file.unit);
    string_release(vm->cx, file.path);
    if (is_done || vm_threw(vm))
        return VALUE_TRUE;
    if (!unit)
        return report_missing(vm, kind, name, reason);
    note_included(vm, unit);
    return run_unit(vm, unit, frame);
}

Value unit_include(Vm *vm, Frame *frame, IncludeKind kind, Value operand)
{
    String *text = value_to_string(vm->cx, operand);
    Value result = VALUE_NULL;

    if (!vm_threw(vm))
        result = kind == EVAL ? evaluate(vm, frame, text) : include_file(vm, frame, kind, text);
    string_release(vm->cx, text);
    return result;
}
