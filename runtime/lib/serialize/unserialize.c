/* runtime/lib/serialize/unserialize.c: unserialize: its options, its numbered values and the calls that it delays. */
#include "runtime/lib/serialize/reader.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/member/typed_ref.h"
#include "runtime/vm/native.h"
#include "runtime/vm/object.h"
#include "runtime/vm/settings.h"

Unserializer *unserializer_begin(Vm *vm)
{
    Nesting *nesting = nesting_of(vm);
    Unserializer *state = nesting->locks ? NULL : nesting->unserializer;

    if (!state) {
        state = heap_alloc(&vm->cx->heap, sizeof *state);
        *state = (Unserializer){.vm = vm, .limits.max_depth = setting_int(vm, "unserialize_max_depth")};
    }
    if (!nesting->locks)
        nesting->unserializer = state;
    state->users++;
    return state;
}

static Array *kept_values(Unserializer *state)
{
    if (!state->kept)
        state->kept = array_new(state->vm->cx, 0);
    return state->kept;
}

void unserializer_keep_take(Unserializer *state, Value value)
{
    if (value_is_counted(value))
        array_append_take(state->vm->cx, kept_values(state), value);
}

void numbered_open(Unserializer *state, Home home)
{
    if (state->count == state->capacity) {
        size_t size = state->capacity * sizeof(Numbered);
        state->capacity = MAX(2 * state->capacity, 16);
        state->numbered = heap_resize(&state->vm->cx->heap, state->numbered, size, state->capacity * sizeof(Numbered));
    }
    value_dup(home.holder);
    value_dup(key_value(home.key));
    state->numbered[state->count++] = (Numbered){home, state->innermost, true, VALUE_NULL};
    state->innermost = state->count;
}

Value numbered_close_take(Unserializer *state, Value value)
{
    Numbered *numbered = &state->numbered[state->innermost - 1];
    Value opening = numbered->opening;

    numbered->is_open = false;
    state->innermost = numbered->parent;
    if (opening.tag != TAG_REF)
        return value;
    if (value.tag != KIND_UNINIT && place_assign_take(state->vm, &opening, value))
        return opening;
    unserializer_keep_take(state, opening);
    return VALUE_UNINIT;
}

/* NULL if nothing is there. */
static Value *place_of(Home home)
{
    if (home.property) {
        Value *slot = &home.holder.object->slots[home.property->slot];
        return slot->tag == KIND_UNINIT ? NULL : slot;
    }

    const Array *array = home.holder.tag == TAG_OBJECT ? home.holder.object->dynamic : home.holder.array;
    return array ? array_find(array, home.key) : NULL;
}

static bool is_same_home(const Home *a, const Home *b)
{
    if (a->holder.header != b->holder.header || a->property != b->property)
        return false;
    if (a->property)
        return true;
    return a->key.string && b->key.string ? string_equal(a->key.string, b->key.string)
                                          : a->key.string == b->key.string && a->key.index == b->key.index;
}

/* A number stands for a place, so where a key is repeated it means the value that is being read for that place. */
static Numbered *find_numbered(const Unserializer *state, uint64_t number)
{
    if (number < 1 || number > state->count || state->numbered[number - 1].home.holder.tag == KIND_NULL)
        return NULL;

    Numbered *target = &state->numbered[number - 1];
    for (size_t open = state->innermost; open > number; open = state->numbered[open - 1].parent) {
        if (is_same_home(&state->numbered[open - 1].home, &target->home))
            return &state->numbered[open - 1];
    }
    return target;
}

Value numbered_reference(Unserializer *state, uint64_t number, Home home)
{
    Numbered *target = find_numbered(state, number);
    Vm *vm = state->vm;

    if (!target)
        return VALUE_UNINIT;
    if (target->is_open) {
        /* An array that is still being read gets there when it is closed. */
        if (target->opening.tag != TAG_REF) {
            Value inner = target->opening.tag == TAG_OBJECT ? value_dup(target->opening) : value_array(array_empty());
            target->opening = value_ref(ref_new_take(vm->cx, inner));
        }
        return value_dup(target->opening);
    }

    Value *place = place_of(target->home);
    if (!place || place == place_of(home))
        return VALUE_UNINIT;
    if (place->tag != TAG_REF && target->home.property)
        typed_ref_attach(vm, place_box(vm->cx, place), target->home.property);
    return value_dup(value_ref(place_box(vm->cx, place)));
}

Value numbered_object(Unserializer *state, uint64_t number)
{
    const Numbered *target = find_numbered(state, number);
    const Value *place = !target ? NULL : target->is_open ? &target->opening : place_of(target->home);

    return place && value_deref(*place).tag == TAG_OBJECT ? value_dup(value_deref(*place)) : VALUE_UNINIT;
}

/* Those from `first` on keep their numbers, but can no longer be referred to. */
static void forget_numbered(Unserializer *state, size_t first)
{
    for (size_t i = first; i < state->count; i++) {
        Home home = state->numbered[i].home;
        state->numbered[i].home = (Home){.holder = VALUE_NULL};
        value_release(state->vm->cx, key_value(home.key));
        value_release(state->vm->cx, home.holder);
    }
}

/* Returns the result's place, where it lives to the end of the outermost call; or NULL. */
static Value *read_result(Reader *reader)
{
    Unserializer *state = reader->state;
    Array *kept = kept_values(state);
    size_t first = state->count;
    uint32_t index = kept->count;

    array_append_take(reader->vm->cx, kept, VALUE_UNINIT);

    String *names[SHARED_NAMES];
    reader->names = names;
    Value value = reader_value(reader, (Home){value_array(kept), key_index(index), NULL});
    for (; reader->names_held; reader->names_held &= reader->names_held - 1)
        string_release(reader->vm->cx, names[__builtin_ctzll(reader->names_held)]);
    reader->names = NULL;
    kept->values[index] = value.tag == KIND_UNINIT ? VALUE_NULL : value;
    if (value.tag == KIND_UNINIT)
        forget_numbered(state, first);
    return value.tag == KIND_UNINIT ? NULL : &kept->values[index];
}

static Value read_at(Unserializer *state, Slice text, size_t *offset, bool numbers_values)
{
    Reader reader = {state->vm, state, text.data + *offset, text.data + text.length, .numbers_values = numbers_values};
    const Value *result = read_result(&reader);

    *offset = (size_t)(reader.at - text.data);
    return result ? value_dup(*result) : VALUE_UNINIT;
}

Value unserializer_read(Unserializer *unserializer, Slice text, size_t *offset)
{
    return read_at(unserializer, text, offset, true);
}

/* Once one throws, the rest are neither woken nor destructed. */
static void make_delayed_calls(Vm *vm, const Array *delayed)
{
    for (const Value *pair = delayed->values; pair < delayed->values + delayed->count; pair += 2) {
        Object *object = pair[0].object;
        bool has_data = pair[1].tag != KIND_NULL;
        Function *method = class_find_method(object->class, has_data ? SLICE("__unserialize") : SLICE("__wakeup"));
        value_release(vm->cx, call_unnested(vm, object, method, pair + 1, has_data));
        if (vm_threw(vm))
            object->flags |= OBJECT_DESTRUCTED;
    }
}

void unserializer_end(Unserializer *unserializer)
{
    Vm *vm = unserializer->vm;
    Nesting *nesting = nesting_of(vm);

    if (--unserializer->users)
        return;
    if (nesting->unserializer == unserializer)
        nesting->unserializer = NULL;
    forget_numbered(unserializer, 0);
    if (unserializer->delayed) {
        make_delayed_calls(vm, unserializer->delayed);
        array_release(vm->cx, unserializer->delayed);
    }
    if (unserializer->kept)
        array_release(vm->cx, unserializer->kept);
    if (unserializer->numbered)
        heap_free(&vm->cx->heap, unserializer->numbered, unserializer->capacity * sizeof(Numbered));
    heap_free(&vm->cx->heap, unserializer, sizeof *unserializer);
}

static void allow_class(Vm *vm, Array *allowed, Value name)
{
    if (!value_is(name, MAY_BE_STRING | MAY_BE_OBJECT)) {
        throw_error(vm->cx, "TypeError",
                    "unserialize(): Option \"allowed_classes\" must be an array of class names, %s given",
                    value_name(vm->cx, name));
        return;
    }

    String *text = value_to_string(vm->cx, name), *folded = string_lower(vm->cx, text);
    if (!is_class_name(string_slice(text))) {
        throw_error(vm->cx, "ValueError",
                    "unserialize(): Option \"allowed_classes\" must be an array of class names, \"%s\" given",
                    text->data);
    }
    array_place(vm->cx, allowed, key_name(folded));
    string_release(vm->cx, text);
    string_release(vm->cx, folded);
}

/* NULL if all are allowed. It may throw. */
static Array *read_allowed_classes(Vm *vm, const Array *options)
{
    const Value *found = array_find_slice(options, SLICE("allowed_classes"));
    Value option = found ? value_deref(*found) : VALUE_TRUE;

    if (!value_is(option, MAY_BE_ARRAY | MAY_BE_BOOL)) {
        throw_error(vm->cx, "TypeError",
                    "unserialize(): Option \"allowed_classes\" must be of type array|bool, %s given",
                    value_name(vm->cx, option));
    }
    if (value_kind(option) != KIND_ARRAY)
        return option.tag == KIND_TRUE ? NULL : array_empty();

    Array *names = array_dup(option.array), *allowed = array_new_map(vm->cx, names->count);
    ARRAY_EACH (position, names) {
        if (!vm_threw(vm))
            allow_class(vm, allowed, value_deref(names->values[position]));
    }
    array_release(vm->cx, names);
    return allowed;
}

/* A nested call that names a depth counts afresh. */
static void read_max_depth(Vm *vm, const Array *options, UnserializeLimits *limits)
{
    const Value *found = array_find_slice(options, SLICE("max_depth"));

    if (!found || vm_threw(vm))
        return;

    Value option = value_deref(*found);
    if (option.tag != KIND_INT)
        throw_error(vm->cx, "TypeError", "unserialize(): Option \"max_depth\" must be of type int, %s given",
                    value_name(vm->cx, option));
    else if (option.integer < 0)
        throw_error(vm->cx, "ValueError", "unserialize(): Option \"max_depth\" must be greater than 0");
    limits->max_depth = option.integer;
    limits->depth = 0;
}

/* A back reference follows the semicolon of its key. A Serializable may hide some in its data. */
static bool may_refer_back(Slice text)
{
    typedef char Bytes __attribute__((vector_size(16)));
    Bytes found = {0}, run[3];
    uint64_t halves[2];

    for (size_t at = 0; at < text.length; at += sizeof(Bytes)) {
        char tail[sizeof(Bytes) + 2] = {0};
        size_t left = text.length - at;
        const char *bytes = left >= sizeof tail ? text.data + at : memcpy(tail, text.data + at, left);
        memcpy(&run[0], bytes, sizeof(Bytes));
        memcpy(&run[1], bytes + 1, sizeof(Bytes));
        memcpy(&run[2], bytes + 2, sizeof(Bytes));
        found |= (run[0] == ';') & ((run[1] == 'r') | (run[1] == 'R') | (run[1] == 'C')) & (run[2] == ':');
    }
    memcpy(halves, &found, sizeof halves);
    return text.data[0] == 'C' || halves[0] || halves[1];
}

static Value read_whole(Unserializer *state, Slice text)
{
    size_t offset = 0;
    Value result = read_at(state, text, &offset, state->users > 1 || may_refer_back(text));

    if (vm_threw(state->vm))
        return result;
    if (!text.length)
        return VALUE_FALSE;
    if (result.tag == KIND_UNINIT)
        return native_diagnose(state->vm, E_WARNING, "Error at offset %zu of %zu bytes", offset, text.length);
    if (offset < text.length)
        native_diagnose(state->vm, E_WARNING, "Extra data starting at offset %zu of %zu bytes", offset, text.length);
    return result;
}

NATIVE(unserialize)
{
    Unserializer *state = unserializer_begin(vm);
    UnserializeLimits outer = state->limits;
    Array *allowed = read_allowed_classes(vm, args[1].array);

    if (native_argc(args) > 1)
        state->limits.allowed_classes = allowed;
    read_max_depth(vm, args[1].array, &state->limits);

    Value result = vm_threw(vm) ? VALUE_NULL : read_whole(state, string_slice(args[0].string));
    state->limits = outer;
    if (allowed)
        array_release(vm->cx, allowed);
    unserializer_end(state);
    return value_unbox_take(vm->cx, result);
}
