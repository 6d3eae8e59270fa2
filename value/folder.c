#include "value/folder.h"

static void note_diagnostic(Context *cx, UNUSED ErrorLevel level, UNUSED String *message)
{
    ((Folder *)cx)->has_raised = true;
}

static void note_exception(Context *cx, UNUSED const char *class_name, UNUSED String *message)
{
    static const Object any_exception;

    ((Folder *)cx)->has_raised = true;
    cx->exception = (Object *)&any_exception;
}

Context *folder_context(Folder *folder)
{
    static const ContextHooks hooks = {.diagnose = note_diagnostic, .throw_error = note_exception};

    if (!folder->context.hooks)
        context_init(&folder->context, &hooks);
    return &folder->context;
}

void folder_free(Folder *folder)
{
    if (folder->context.hooks)
        context_destroy(&folder->context);
}

bool folder_was_quiet(Folder *folder, Value result)
{
    if (!folder->has_raised)
        return true;
    folder->has_raised = false;
    folder->context.exception = NULL;
    value_release(&folder->context, result);
    return false;
}

bool operator_may_print_float(Operator kind, Value left, Value right)
{
    if (kind == OPERATOR_CONCAT)
        return value_is(left, MAY_BE_DOUBLE) || value_is(right, MAY_BE_DOUBLE);
    if (kind < OPERATOR_EQUAL)
        return false;
    KindMask kinds = 1U << value_kind(left) | 1U << value_kind(right);
    return kinds == (MAY_BE_DOUBLE | MAY_BE_STRING) ||
           (kinds == MAY_BE_ARRAY && left.array->count && right.array->count);
}
