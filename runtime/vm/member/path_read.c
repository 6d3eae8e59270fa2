/* runtime/vm/member/path_read.c: the paths of Get, GetQuiet, Isset and Empty.
 *
 * Each step owns the value that it reads from, so PHP code that runs on the way cannot take it away.
 */
#include "runtime/vm/member/access.h"
#include "runtime/vm/member/element.h"
#include "runtime/vm/member/path.h"
#include "runtime/vm/member/shortcut.h"
#include "runtime/vm/variables.h"

String *path_name(Execution *run, Operand operand)
{
    Context *cx = run->vm->cx;
    Value value = operand_take(run, operand);
    String *name;

    if (LIKELY(value_kind(value) == KIND_STRING)) {
        name = value.string;
    } else {
        name = value_to_string(cx, value);
        value_release(cx, value);
    }
    if (!vm_threw(run->vm))
        return name;
    string_release(cx, name);
    return NULL;
}

VariableTable *path_variables(Execution *run, const Path *path)
{
    return path->base_kind == BASE_GLOBAL ? &run->vm->globals : frame_variables(run->vm, run->frame);
}

void warn_undefined_variable(Vm *vm, const Path *path, const String *name)
{
    diagnose(vm->cx, E_WARNING, "Undefined %svariable $%s", path->base_kind == BASE_GLOBAL ? "global " : "",
             name->data);
}

static Value read_variable(Execution *run, const Path *path, String *name, bool quiet)
{
    const Value *variable = variable_find(run->vm, path_variables(run, path), name);

    if (variable)
        return value_dup(value_deref(value_load(variable)));
    if (path_names_this(path, name) && frame_this(run->frame))
        return value_object(object_dup(frame_this(run->frame)));
    if (!quiet)
        warn_undefined_variable(run->vm, path, name);
    return VALUE_NULL;
}

static Value read_static(Execution *run, Class *class, const String *name, bool quiet)
{
    const Property *property = static_property_resolve(run->vm, class, name, path_scope(run), quiet);

    if (!property || (quiet && property->static_value.tag == KIND_UNINIT) ||
        !static_property_check_initialized(run->vm, property))
        return VALUE_NULL;
    return value_dup(value_deref(value_load(&property->static_value)));
}

static Value read_base(Execution *run, const Path *path, bool quiet)
{
    if (LIKELY(path->base_kind == BASE_VALUE)) {
        if (operand_kind(path->base) == OPERAND_THIS || (operand_is_local(path->base) && !quiet))
            return operand_take(run, path->base);

        Value value = value_load(operand_place(run, path->base));
        return value.tag == KIND_UNINIT ? VALUE_NULL : value_dup(value_deref(value));
    }

    Class *class = path->base_kind == BASE_STATIC ? operand_class(run, path->class) : NULL;
    String *name = vm_threw(run->vm) ? NULL : path_name(run, path->base);
    if (!name)
        return VALUE_NULL;

    Value value = class ? read_static(run, class, name, quiet) : read_variable(run, path, name, quiet);
    string_release(run->vm->cx, name);
    return value;
}

/* Where no message needs the name, PHP does not convert it. An unset variable still warns. */
static void skip_name(Execution *run, Operand operand)
{
    value_release(run->vm->cx, operand_take(run, operand));
}

static Value read_property(Execution *run, Value base, Operand operand, bool quiet)
{
    Vm *vm = run->vm;

    if (quiet && base.tag != TAG_OBJECT) {
        skip_name(run, operand);
        return VALUE_NULL;
    }

    String *name = path_name(run, operand);
    Value value = VALUE_NULL;
    Member member;
    if (!name)
        return value;
    if (UNLIKELY(base.tag != TAG_OBJECT))
        diagnose(vm->cx, E_WARNING, "Attempt to read property \"%s\" on %s", name->data, value_name(vm->cx, base));
    else if (member_open(&member, vm, base.object, name, path_scope(run), quiet ? MAGIC_ISSET : MAGIC_GET))
        value = member_read(&member, quiet);
    string_release(vm->cx, name);
    return value;
}

static Value read_access(Execution *run, Value base, const Access *access, bool quiet)
{
    Vm *vm = run->vm;

    if (access->kind == ACCESS_PROPERTY)
        return read_property(run, base, access->key, quiet);
    if (UNLIKELY(access->kind == ACCESS_APPEND))
        return throw_error(vm->cx, "Error", "Cannot use [] for reading");

    Value key = operand_take(run, access->key);
    Value element = vm_threw(vm) ? VALUE_NULL : element_read(vm, base, key, quiet);
    value_release(vm->cx, key);
    return element;
}

/* The value after the first `count` accesses. */
static Value read_path(Execution *run, const Path *path, uint32_t count, bool quiet)
{
    Value value = read_base(run, path, quiet);

    for (uint32_t i = 0; i < count && !vm_threw(run->vm); i++)
        value_replace_take(run->vm->cx, &value, read_access(run, value, &path->accesses[i], quiet));
    return value;
}

Value path_get(Execution *run, const Path *path)
{
    Value found;
    return shortcut_peek(run, path, &found) && found.tag != KIND_UNINIT ? value_dup(found)
                                                                        : read_path(run, path, path->count, false);
}

Value path_get_quietly(Execution *run, const Path *path)
{
    Value found;

    if (shortcut_peek(run, path, &found))
        return found.tag == KIND_UNINIT ? VALUE_NULL : value_dup(found);
    return read_path(run, path, path->count, true);
}

static bool test_property(Execution *run, Value base, Operand operand, bool needs_truth)
{
    if (base.tag != TAG_OBJECT) {
        skip_name(run, operand);
        return false;
    }

    String *name = path_name(run, operand);
    Member member;
    if (!name)
        return false;
    bool passes = member_open(&member, run->vm, base.object, name, path_scope(run), MAGIC_ISSET) &&
                  member_test(&member, needs_truth);
    string_release(run->vm->cx, name);
    return passes;
}

static bool test_access(Execution *run, Value base, const Access *access, bool needs_truth)
{
    if (access->kind == ACCESS_PROPERTY)
        return test_property(run, base, access->key, needs_truth);
    if (UNLIKELY(access->kind == ACCESS_APPEND))
        return read_access(run, base, access, true).tag != KIND_NULL;

    Value key = operand_take(run, access->key);
    bool passes = !vm_threw(run->vm) && element_test(run->vm, base, key, needs_truth);
    value_release(run->vm->cx, key);
    return passes;
}

static bool test_path(Execution *run, const Path *path, bool needs_truth)
{
    if (path_is_bare(path, OPERAND_THIS))
        return frame_this(run->frame) != NULL;

    Value base = read_path(run, path, path->count ? path->count - 1 : 0, true);
    bool passes;
    if (path->count)
        passes = !vm_threw(run->vm) && test_access(run, base, &path->accesses[path->count - 1], needs_truth);
    else
        passes = needs_truth ? value_to_bool(run->vm->cx, base) : base.tag != KIND_NULL;
    value_release(run->vm->cx, base);
    return passes;
}

Value step_isset(Execution *run)
{
    Value found;
    return value_bool(shortcut_peek(run, run->imm[0].path, &found) ? value_kind(found) > KIND_NULL
                                                                   : test_path(run, run->imm[0].path, false));
}

Value step_empty(Execution *run)
{
    return value_bool(!test_path(run, run->imm[0].path, true));
}
