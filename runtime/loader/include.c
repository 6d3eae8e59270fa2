/* runtime/loader/include.c: running a unit: as the entry, by include and require, or by eval. */
#include "runtime/lib/streams/context.h"
#include "runtime/lib/streams/wrapper.h"
#include "runtime/loader/held_files.h"
#include "runtime/loader/include_path.h"
#include "runtime/loader/late_code.h"
#include "runtime/loader/tables.h"
#include "runtime/startup/startup.h"
#include "runtime/vm/evaluation.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/handlers.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/variables.h"

static const char include_words[][13] = {[INCLUDE] = "include",
                                         [INCLUDE_ONCE] = "include_once",
                                         [REQUIRE] = "require",
                                         [REQUIRE_ONCE] = "require_once",
                                         [EVAL] = "eval"};

void unit_raise_message(Vm *vm, const SourceUnit *unit, const UnitMessage *message)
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

/* PHP calls the program's error handler only once a file is compiled, so the handler can use what it declares. */
static bool handler_hears_messages(Vm *vm, const SourceUnit *unit)
{
    VEC_EACH (message, unit->stored->info.messages) {
        if (message->level & (E_ERROR | E_PARSE | E_COMPILE_ERROR))
            return false;
    }
    return unit->stored->info.messages.count && vm_handlers(vm)->errors.current.value.tag != KIND_UNINIT;
}

static void declare_unit(Vm *vm, SourceUnit *unit, bool is_eval)
{
    bool hoists_first = !is_eval && handler_hears_messages(vm, unit);

    if (hoists_first)
        hoist(vm, unit);
    VEC_EACH (message, unit->stored->info.messages) {
        if (!vm_threw(vm))
            unit_raise_message(vm, unit, message);
    }
    if (!hoists_first && !vm_threw(vm))
        hoist(vm, unit);
}

Value unit_run_top_level(Vm *vm, SourceUnit *unit, Frame *includer)
{
    if (vm_threw(vm) || (unit->stored->info.flags & UNIT_MERGE_ONLY))
        return value_int(1);

    VariableTable *table = includer ? frame_variables(vm, includer) : &vm->globals;
    Value self = !includer ? VALUE_UNINIT : frame_this(includer) ? value_object(frame_this(includer)) : includer->self;
    Function *pseudomain = unit_function(vm, unit, 0, includer ? includer->function->scope : NULL);

    /* Each inclusion starts with fresh static variables. */
    pseudomain->statics = NULL;
    return vm_run_pseudomain(vm, pseudomain, self, table);
}

static Value run_unit(Vm *vm, SourceUnit *unit, Frame *includer, bool is_eval)
{
    declare_unit(vm, unit, is_eval);

    Value result = unit_run_top_level(vm, unit, includer);
    late_unit_close(vm, unit);
    return result;
}

void unit_note_included(Vm *vm, SourceUnit *unit)
{
    NameEntry *entry =
        name_map_enter(&vm->arena, &vm->declarations->included, string_slice(unit->path), string_hash(unit->path));

    if (!entry->value) {
        entry->value = unit;
        unit->may_be_freed = false;
    }
}

uint32_t unit_read_entry(Vm *vm)
{
    uint32_t index = repo_entry_unit(vm->options.repo);

    if (index == NO_INDEX)
        fatal_error(vm->cx, "The repo has no entry script");
    shelf_unit(vm, &vm->declarations->program, index);
    return index;
}

Value unit_run_entry(Vm *vm, uint32_t index)
{
    SourceUnit *unit = shelf_unit(vm, &vm->declarations->program, index);

    unit_note_included(vm, unit);
    declare_unit(vm, unit, false);
    return index == repo_entry_unit(vm->options.repo) ? startup_run(vm, unit, 0) : unit_run_top_level(vm, unit, NULL);
}

static Value evaluate(Vm *vm, Frame *frame, const String *source)
{
    String *path =
        string_format(vm->cx, "%s(%u) : eval()'d code", function_file(frame->function)->data, frame_line(frame));
    SourceUnit *unit = late_unit_open(vm, path, source, true);

    string_release(vm->cx, path);
    return unit ? run_unit(vm, unit, frame, true) : VALUE_NULL;
}

static Value report_missing(Vm *vm, IncludeKind kind, const String *name)
{
    const char *search = setting_peek(vm, "include_path")->data;

    if (kind == REQUIRE || kind == REQUIRE_ONCE)
        return throw_error(vm->cx, "Error", "Failed opening required '%s' (include_path='%s')", name->data, search);
    diagnose(vm->cx, E_WARNING, "%s(): Failed opening '%s' for inclusion (include_path='%s')", include_words[kind],
             name->data, search);
    return VALUE_FALSE;
}

/* One include on its way to a unit. */
typedef struct Inclusion {
    bool is_once, is_done;
    SourceUnit *unit;      /* if the repo has it */
    String *path, *source; /* otherwise, if it could be read */
} Inclusion;

static bool is_included(const Vm *vm, const String *path)
{
    return name_map_find_hashed(&vm->declarations->included, string_slice(path), string_hash(path));
}

static void read_source(Vm *vm, const String *path, int flags, Inclusion *inclusion)
{
    evaluation_refuse(vm, OBSTACLE_FILE, "includes %s, which is not in the repo", path->data);
    Stream *stream =
        stream_open(vm, path, "rb", flags | OPEN_FOR_INCLUDE | OPEN_REPORT_ERRORS, default_stream_context(vm));
    if (!stream)
        return;

    inclusion->path = string_dup(stream->opened_path ? stream->opened_path : path);
    if (stream->wrapper_data.tag == TAG_OBJECT)
        stream_control(stream, CONTROL_READ_BUFFER, 0, BUFSIZ);
    inclusion->is_done = inclusion->is_once && is_included(vm, inclusion->path);
    if (!inclusion->is_done)
        inclusion->source = stream_read_all(stream, STREAM_ALL);
    /* A wrapper may answer with false once it has given everything. */
    if (inclusion->source && stream->has_failed && (stream->read_filters || !inclusion->source->length)) {
        string_release(vm->cx, inclusion->source);
        inclusion->source = NULL;
    }
    stream_release(stream);
}

static void locate(Vm *vm, const String *name, Inclusion *inclusion)
{
    IncludedFile file = include_resolve(vm, name);

    if (inclusion->is_once && file.path && is_included(vm, file.path)) {
        inclusion->is_done = true;
    } else if (file.unit != NO_INDEX && !file_wrapper_is_replaced(vm)) {
        inclusion->unit = shelf_unit(vm, &vm->declarations->program, file.unit);
        /* PHP opens a stream here, which shows in the ids of later resources. */
        default_stream_context(vm);
        vm->cx->last_resource_id++;
    } else if (!vm_threw(vm) && strlen(name->data) == name->length) {
        read_source(vm, file.path ? file.path : name, file.path ? 0 : OPEN_USE_PATH, inclusion);
    }
    if (file.path)
        string_release(vm->cx, file.path);
}

static Value include_file(Vm *vm, Frame *frame, IncludeKind kind, const String *name)
{
    Inclusion inclusion = {.is_once = kind == INCLUDE_ONCE || kind == REQUIRE_ONCE};

    if (inclusion.is_once && name->data[0] == '/' && is_included(vm, name))
        return VALUE_TRUE;
    const char *outer = wrapper_set_includer(vm, include_words[kind]);
    locate(vm, name, &inclusion);
    wrapper_set_includer(vm, outer);
    if (inclusion.source && !vm_threw(vm))
        inclusion.unit = late_unit_open(vm, inclusion.path, inclusion.source, false);
    if (inclusion.source)
        string_release(vm->cx, inclusion.source);
    if (inclusion.path)
        string_release(vm->cx, inclusion.path);
    if (inclusion.is_done || vm_threw(vm))
        return VALUE_TRUE;
    if (!inclusion.unit)
        return report_missing(vm, kind, name);
    unit_note_included(vm, inclusion.unit);
    return run_unit(vm, inclusion.unit, frame, false);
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
