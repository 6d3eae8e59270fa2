#include "runtime/vm/backtrace.h"

#include <inttypes.h>
#include <math.h>

#include "bytecode/notes.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/closure.h"
#include "runtime/vm/code.h"
#include "runtime/vm/settings.h"

/* Which fields an entry has. Entries of one shape share their keys. */
typedef enum EntryShape {
    HAS_PLACE = 1,
    HAS_CLASS = 2,
    HAS_OBJECT = 4,
    HAS_ARGS = 8,
    ARGS_COME_FIRST = 16, /* in the entry of an include */
    SHAPE_LIMIT = 32
} EntryShape;

typedef struct Tracer {
    Array *models[SHAPE_LIMIT];
    String *arrow, *colons;
} Tracer;

static void start_tracer(Vm *vm, void *state)
{
    Tracer *tracer = state;

    tracer->arrow = string_new(vm->cx, SLICE("->"));
    tracer->colons = string_new(vm->cx, SLICE("::"));
}

static const Module tracer_module = {.size = sizeof(Tracer), .start = start_tracer, .is_at_rest = module_always_rests};

static Array *make_model(Context *cx, uint32_t shape)
{
    static const struct {
        char name[12];
        uint32_t needs;
    } fields[] = {{"file", HAS_PLACE},  {"line", HAS_PLACE},    {"args", ARGS_COME_FIRST}, {"function", 0},
                  {"class", HAS_CLASS}, {"object", HAS_OBJECT}, {"type", HAS_CLASS},       {"args", HAS_ARGS}};
    Array *model = array_new_map(cx, COUNT_OF(fields));

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if ((shape & fields[i].needs) == fields[i].needs)
            array_set_field_take(cx, model, fields[i].name, VALUE_NULL);
    }
    return model;
}

/* It owns `function` and `arguments`, and borrows the rest. */
typedef struct Entry {
    CodePlace place;
    String *function;
    const Class *class;
    Object *object;
    Array *arguments;
    bool is_include;
} Entry;

static Value entry_to_array_take(Vm *vm, Tracer *tracer, const Entry *entry, uint32_t options)
{
    uint32_t shape = (entry->place.file ? HAS_PLACE : 0) | (entry->class ? HAS_CLASS : 0);

    if (entry->object && (options & BACKTRACE_PROVIDE_OBJECT))
        shape |= HAS_OBJECT;
    if (entry->arguments)
        shape |= entry->is_include ? ARGS_COME_FIRST : HAS_ARGS;
    if (!tracer->models[shape])
        tracer->models[shape] = make_model(vm->cx, shape);

    Array *array = array_new_like(vm->cx, tracer->models[shape]);
    Value *field = array->values;
    if (shape & HAS_PLACE) {
        *field++ = value_dup(value_string(entry->place.file));
        *field++ = value_int(entry->place.line);
    }
    if (shape & ARGS_COME_FIRST)
        *field++ = value_array(entry->arguments);
    *field++ = value_string(entry->function);
    if (shape & HAS_CLASS)
        *field++ = value_dup(value_string(entry->class->name));
    if (shape & HAS_OBJECT)
        *field++ = value_dup(value_object(entry->object));
    if (shape & HAS_CLASS)
        *field++ = value_dup(value_string(entry->object ? tracer->arrow : tracer->colons));
    if (shape & HAS_ARGS)
        *field = value_array(entry->arguments);
    return value_array(array);
}

static CodePlace place_of(const Frame *frame)
{
    if (!frame || frame->function->is_builtin || (frame->function->info->flags & FUNC_NATIVE))
        return (CodePlace){0};
    return (CodePlace){function_file(frame->function), frame_line(frame)};
}

static Frame *skip_untraced(Frame *frame)
{
    while (frame && ((frame->flags & FRAME_LEAVING) || frame_is_untraced(frame)))
        frame = frame->caller;
    return frame;
}

/* PHP evaluates an initializer that is just a constant's name as a part of the code that needs it. */
static bool reads_lone_constant(const Frame *frame)
{
    if (!(frame->function->info->flags & FUNC_INITIALIZER) || !frame->function->code)
        return false;

    const Body *body = frame->function->code->body;
    uint32_t count = 0;
    VEC_EACH (instruction, body->code)
        count += !op_is_assertion(instruction->op);
    return count == 2 && body->code.items[0].op == OP_Constant;
}

CodePlace vm_current_place(const Vm *vm)
{
    Frame *frame = frame_find_user(vm->frame);

    if (frame && reads_lone_constant(frame) && frame_find_user(frame->caller))
        frame = frame_find_user(frame->caller);
    return place_of(frame);
}

/* Whether a builtin that is written in PHP made this call as a part of its own work. */
static bool is_inner_builtin(const Frame *frame)
{
    if (!frame->function->is_builtin)
        return false;
    if ((frame->function->modifiers & MOD_HIDDEN) && !frame->function->native)
        return true;
    for (frame = frame->caller; frame && frame->function->is_builtin && !(frame->flags & FRAME_UNTRACED);
         frame = frame->caller) {
        if (!(frame->function->info->flags & FUNC_NATIVE))
            return true;
    }
    return false;
}

static bool is_sensitive(const ParamInfo *param)
{
    VEC_EACH (attribute, param->attributes) {
        if (slice_equal_folded(string_slice(attribute->name), SLICE("SensitiveParameter")))
            return true;
    }
    return false;
}

static Array *visible_arguments(Vm *vm, const Frame *frame)
{
    Value arguments = value_array(frame_arguments(vm, frame, true));

    ARRAY_EACH (position, arguments.array) {
        const ParamInfo *param = function_param_at(frame->function->info, position);
        if (!param || LIKELY(!param->attributes.count) || !is_sensitive(param))
            continue;
        Value *argument = &place_writable_array(vm->cx, &arguments)->values[position];
        Object *wrapper = object_new_unchecked(vm, builtin_class(vm, "SensitiveParameterValue"), 0);
        wrapper->slots[0] = *argument;
        *argument = value_object(wrapper);
    }
    return arguments.array;
}

static void describe_call(Vm *vm, const Frame *frame, uint32_t options, Entry *entry)
{
    const Function *function = frame->function;
    Object *object = frame_this(frame);

    if (object && object_is_closure(vm, object) && closure_of(object)->function == function) {
        Value bound = closure_of(object)->self;
        object = value_kind(bound) == KIND_OBJECT ? bound.object : NULL;
    }
    entry->function = string_dup(function->name);
    entry->object = object;
    entry->class = function->scope || !object ? function->scope : object->class;
    if (!(options & BACKTRACE_IGNORE_ARGS))
        entry->arguments = visible_arguments(vm, frame);
}

/* False for top-level code that no include started. PHP leaves the path out of a trace's first entry. */
static bool describe_include(Vm *vm, const Frame *frame, bool is_first, Entry *entry)
{
    const Instruction *instruction = entry->place.file ? frame_instruction(skip_untraced(frame->caller)) : NULL;
    if (!instruction || instruction->op != OP_Include)
        return false;

    static const char names[][16] = {[INCLUDE] = "include",
                                     [INCLUDE_ONCE] = "include_once",
                                     [REQUIRE] = "require",
                                     [REQUIRE_ONCE] = "require_once",
                                     [EVAL] = "eval"};
    IncludeKind kind = instruction->imm[0].index;
    entry->function = string_new(vm->cx, slice_of(names[kind]));
    entry->is_include = true;
    if (kind != EVAL && !is_first) {
        entry->arguments = array_new(vm->cx, 1);
        array_append_take(vm->cx, entry->arguments, value_dup(value_string(function_file(frame->function))));
    }
    return true;
}

/* A class's constant expression gets an entry only where the trace starts in it, away from the code that needs it. */
static bool describe_initializer(Vm *vm, const Frame *frame, bool is_first, Entry *entry)
{
    CodePlace own = place_of(frame);

    entry->place = place_of(frame_find_user(frame->caller));
    if (!is_first || reads_lone_constant(frame) || !frame->function->scope || !own.file || !entry->place.file ||
        (own.line == entry->place.line && string_equal(own.file, entry->place.file)))
        return false;
    entry->function = string_new(vm->cx, SLICE("[constant expression]"));
    return true;
}

static bool describe_frame(Vm *vm, const Frame *frame, uint32_t options, bool is_first, Entry *entry)
{
    uint32_t flags = frame->function->info->flags;

    if ((frame->flags & FRAME_UNTRACED) || is_inner_builtin(frame))
        return false;
    if (flags & FUNC_INITIALIZER) {
        const Frame *caller = frame->caller;
        bool is_nested = caller && (caller->function->info->flags & FUNC_INITIALIZER);
        return !is_nested && describe_initializer(vm, frame, is_first, entry);
    }
    entry->place = place_of(skip_untraced(frame->caller));
    if (flags & FUNC_PSEUDOMAIN)
        return describe_include(vm, frame, is_first, entry);
    describe_call(vm, frame, options, entry);
    return true;
}

Array *backtrace_capture(Vm *vm, Frame *frame, uint32_t options, size_t limit)
{
    Tracer *tracer = vm_module(vm, &tracer_module);
    size_t depth = 0;

    if (!limit)
        limit = SIZE_MAX;
    for (const Frame *counted = frame; counted && depth < limit; counted = counted->caller)
        depth++;
    Array *trace = array_new(vm->cx, depth);
    for (frame = skip_untraced(frame); frame && trace->count < limit; frame = skip_untraced(frame->caller)) {
        Entry entry = {0};
        if (describe_frame(vm, frame, options, trace->count == 0, &entry))
            array_append_take(vm->cx, trace, entry_to_array_take(vm, tracer, &entry, options));

        /* A handler or a stream wrapper that an include has called is followed by the include itself. */
        Entry include = {.place = entry.place};
        if (entry.place.file && entry.function && (frame->flags & FRAME_DYNAMIC) &&
            !(frame->function->info->flags & (FUNC_PSEUDOMAIN | FUNC_INITIALIZER)) && trace->count < limit &&
            describe_include(vm, frame, true, &include))
            array_append_take(vm->cx, trace, entry_to_array_take(vm, tracer, &include, options));
    }
    return trace;
}

uint32_t backtrace_error_options(Vm *vm)
{
    return setting_bool(vm, "zend.exception_ignore_args") ? BACKTRACE_IGNORE_ARGS : 0;
}

/* Text */

static void format_string(Vm *vm, StringBuilder *out, const String *string)
{
    size_t shown = MIN(string->length, (size_t)setting_int(vm, "zend.exception_string_param_max_len"));
    size_t plain = 0;

    while (plain < shown && string->data[plain] >= ' ' && string->data[plain] <= '~' && string->data[plain] != '\\')
        plain++;
    builder_append_byte(out, '\'');
    builder_append(out, (Slice){string->data, plain});
    if (plain < shown) {
        Buffer escaped = {0};
        buffer_append_escaped(&escaped, (Slice){string->data + plain, shown - plain});
        builder_append(out, buffer_slice(&escaped));
        buffer_free(&escaped);
    }
    builder_append(out, shown < string->length ? SLICE("...'") : SLICE("'"));
}

static void format_double(Vm *vm, StringBuilder *out, double number)
{
    size_t start = out->length;

    builder_append_double(out, number, vm->cx->precision);
    if (isfinite(number) && !memchr(builder_slice(out).data + start, '.', out->length - start))
        builder_append(out, SLICE(".0"));
}

static void format_object(StringBuilder *out, const Object *object)
{
    if (object->class->kind == CLASS_ENUM) {
        builder_format(out, "%s::%s", object->class->name->data, object->slots[0].string->data);
        return;
    }
    builder_append(out, SLICE("Object("));
    builder_append(out, slice_of(object->class->name->data));
    builder_append_byte(out, ')');
}

void backtrace_format_value(Vm *vm, StringBuilder *out, Value value)
{
    switch (value_kind(value)) {
    case KIND_FALSE: builder_append(out, SLICE("false")); break;
    case KIND_TRUE: builder_append(out, SLICE("true")); break;
    case KIND_INT: builder_append_int(out, value.integer); break;
    case KIND_DOUBLE: format_double(vm, out, value.number); break;
    case KIND_STRING: format_string(vm, out, value.string); break;
    case KIND_ARRAY: builder_append(out, SLICE("Array")); break;
    case KIND_RESOURCE: builder_format(out, "Resource id #%" PRId64, value.resource->id); break;
    case KIND_OBJECT: format_object(out, value.object); break;
    default: builder_append(out, SLICE("NULL"));
    }
}

/* An entry has few fields, so this is faster than hashing the name. */
ALWAYS_INLINE Value field_peek(const Array *entry, Slice name)
{
    ARRAY_EACH (position, entry) {
        const String *key = array_key_at(entry, position).string;
        if (key && slice_equal(name, string_slice(key)))
            return value_deref(value_load(&entry->values[position]));
    }
    return VALUE_UNINIT;
}

static void format_place(Vm *vm, StringBuilder *out, const Array *entry)
{
    Value file = field_peek(entry, SLICE("file"));
    Value line = field_peek(entry, SLICE("line"));

    if (file.tag == KIND_UNINIT) {
        builder_append(out, SLICE("[internal function]: "));
    } else if (value_kind(file) != KIND_STRING) {
        diagnose(vm->cx, E_WARNING, "File name is not a string");
        builder_append(out, SLICE("[unknown file]: "));
    } else {
        builder_append_string(out, file.string);
        if (!value_is(line, MAY_BE_UNINIT | MAY_BE_INT))
            diagnose(vm->cx, E_WARNING, "Line is not an int");
        int64_t number = line.tag == KIND_INT ? line.integer : 0;
        builder_append_byte(out, '(');
        if (vm->options.repo && repo_has_address(vm->options.repo, number))
            builder_append(out, slice_of(repo_line_text(vm->options.repo, number).text));
        else
            builder_append_int(out, number);
        builder_append(out, SLICE("): "));
    }
}

ALWAYS_INLINE void format_name(Vm *vm, StringBuilder *out, const Array *entry, Slice name)
{
    Value field = field_peek(entry, name);

    if (value_kind(field) == KIND_STRING) {
        builder_append(out, slice_of(field.string->data));
    } else if (field.tag != KIND_UNINIT) {
        diagnose(vm->cx, E_WARNING, "Value for %s is not a string", name.data);
        builder_append(out, SLICE("[unknown]"));
    }
}

static void format_arguments(Vm *vm, StringBuilder *out, Value arguments)
{
    size_t start = out->length;

    if (value_kind(arguments) != KIND_ARRAY) {
        if (arguments.tag != KIND_UNINIT)
            diagnose(vm->cx, E_WARNING, "args element is not an array");
        return;
    }
    ARRAY_EACH (position, arguments.array) {
        Key key = array_key_at(arguments.array, position);
        if (out->length > start)
            builder_append(out, SLICE(", "));
        if (key.string)
            builder_format(out, "%s: ", key.string->data);
        backtrace_format_value(vm, out, value_deref(arguments.array->values[position]));
    }
}

static void format_number(StringBuilder *out, uint32_t number)
{
    builder_append_byte(out, '#');
    builder_append_int(out, number);
    builder_append_byte(out, ' ');
}

void backtrace_format(Vm *vm, StringBuilder *out, const Array *trace, bool with_main)
{
    uint32_t number = 0;

    ARRAY_EACH (position, trace) {
        Value entry = value_deref(trace->values[position]);
        if (value_kind(entry) != KIND_ARRAY) {
            diagnose(vm->cx, E_WARNING, "Expected array for frame %" PRId64, array_key_at(trace, position).index);
            continue;
        }
        value_dup(entry);
        format_number(out, number++);
        format_place(vm, out, entry.array);
        format_name(vm, out, entry.array, SLICE("class"));
        format_name(vm, out, entry.array, SLICE("type"));
        format_name(vm, out, entry.array, SLICE("function"));
        builder_append_byte(out, '(');
        format_arguments(vm, out, field_peek(entry.array, SLICE("args")));
        builder_append(out, SLICE(")\n"));
        value_release(vm->cx, entry);
    }
    if (with_main) {
        format_number(out, number);
        builder_append(out, SLICE("{main}"));
    }
}
