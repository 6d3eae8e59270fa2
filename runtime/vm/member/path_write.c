/* runtime/vm/member/path_write.c: Set, SetOp, IncDec, Unset and Bind, at the end of a walk.
 *
 * The value to assign is taken before the walk, so that an array which is assigned into itself is copied first.
 */
#include "runtime/vm/member/element.h"
#include "runtime/vm/member/path.h"
#include "runtime/vm/member/shortcut.h"
#include "runtime/vm/member/walk.h"
#include "runtime/vm/variables.h"

/* Gives the warning for an unset right side while the walk stands on a place. */
static bool settle_pinned(Walk *walk, Input *input, Value *pin)
{
    if (LIKELY(input->value.tag != KIND_UNINIT))
        return true;
    place_pin(walk->vm, &walk->place, pin);
    return input_settle(walk->run, input);
}

/* PHP reads the right side before the left, unless that is a static property or ends in an element. */
static bool settle_early(Execution *run, const Path *path, Input *input)
{
    bool is_late = path->count > 1 || path->base_kind == BASE_STATIC ||
                   (path->count == 1 && path->accesses[0].kind != ACCESS_PROPERTY);
    return is_late || input_settle(run, input);
}

static void offset_write(Walk *walk, Value value)
{
    value_release(walk->vm->cx, offset_call(walk->vm, walk->held.object, MAGIC_OFFSET_SET, walk->key.value, &value));
}

/* Set */

/* A write is dropped if a handler or __toString has replaced the string. */
static bool holds_string(const Walk *walk, const String *string)
{
    const Value *place = place_deref(walk->place.value);
    return value_kind(*place) == KIND_STRING && place->string == string;
}

static void assign_byte(Walk *walk, Input *input)
{
    Vm *vm = walk->vm;
    String *string = string_dup(place_deref(walk->place.value)->string);
    Value pin = VALUE_NULL;
    size_t position = 0;
    char byte = 0;

    if (!string_offset_write_is_plain(walk->key.value, input->value))
        place_pin(vm, &walk->place, &pin);
    bool proceeds = input_settle(walk->run, &walk->key) &&
                    string_offset_to_write(vm, string, walk->key.value, &position) && holds_string(walk, string) &&
                    input_settle(walk->run, input) && string_offset_byte(vm, input->value, &byte);

    proceeds = proceeds && holds_string(walk, string);
    string_release(vm->cx, string);
    if (proceeds)
        string_offset_write(vm, place_deref(walk->place.value), position, byte);
    value_replace_take(vm->cx, &input->value, proceeds ? value_string(string_of_byte((uint8_t)byte)) : VALUE_NULL);
    value_release(vm->cx, pin);
}

/* The input becomes the value of the expression. */
static void assign(Walk *walk, Input *input)
{
    Member member;
    Value pin = VALUE_NULL;

    switch (walk->target) {
    case TARGET_BYTE: assign_byte(walk, input); break;
    case TARGET_OFFSET:
        if (input_settle(walk->run, input))
            offset_write(walk, input->value);
        break;
    case TARGET_PROPERTY:
        if (input_settle(walk->run, input) && walk_open_member(walk, &member, MAGIC_SET))
            member_write(&member, &input->value);
        break;
    default:
        if (!walk_enter(walk, PURPOSE_ASSIGN))
            break;
        if (walk_is_adrift(walk))
            value_replace_take(walk->vm->cx, &input->value, VALUE_NULL);
        else if (settle_pinned(walk, input, &pin))
            place_assign(walk->vm, walk->place, &input->value);
        value_release(walk->vm->cx, pin);
    }
}

Value step_set(Execution *run)
{
    const Path *path = run->imm[0].path;
    Input input = last_input(run, run->imm[1].operand);
    Walk walk;

    if (input.value.tag != KIND_UNINIT && !vm_threw(run->vm) && shortcut_set(run, path, input.value))
        return input.value;
    if (!settle_early(run, path, &input)) {
        /* As with SetLocal, a variable gets the null even though the warning threw. */
        if (path_is_bare(path, OPERAND_LOCAL))
            place_assign_untyped(run->vm, operand_place(run, path->base), &input.value);
        return input.value;
    }
    if (walk_path(&walk, run, path, PURPOSE_ASSIGN))
        assign(&walk, &input);
    walk_end(&walk);
    return input.value;
}

/* SetOp and IncDec. A target that has no place is read, and then written. */

static Value operate_take(Vm *vm, Operator kind, Value left, Value right)
{
    if (!vm_threw(vm))
        place_operate(vm->cx, kind, &left, right);
    return left;
}

static Value operate_on_property(Walk *walk, Operator kind, Value right)
{
    Vm *vm = walk->vm;
    Member member;

    if (!walk_open_member(walk, &member, MAGIC_GET))
        return VALUE_NULL;
    if (member_find_place(&member, MODE_UPDATE, &walk->place))
        return place_update(vm, walk->place, kind, right);
    if (vm_threw(vm))
        return VALUE_NULL;

    Value result = operate_take(vm, kind, member_read(&member, false), right);
    if (!vm_threw(vm))
        member_write(&member, &result);
    return result;
}

/* PHP takes any failure to read for a sign that the object has no elements, unless a builtin class keeps them. */
static Value operate_on_offset(Walk *walk, Operator kind, Value right)
{
    const Class *class = walk->held.object->class;
    Value old = element_read(walk->vm, walk->held, walk->key.value, false);

    if (vm_threw(walk->vm) && !(class->native && class->magic[MAGIC_OFFSET_GET]))
        refuse_elements(walk->vm, class);
    Value result = operate_take(walk->vm, kind, old, right);
    if (!vm_threw(walk->vm))
        offset_write(walk, result);
    return result;
}

static Value operate(Walk *walk, Operator kind, Input *right)
{
    if (walk->target == TARGET_PROPERTY)
        return input_settle(walk->run, right) ? operate_on_property(walk, kind, right->value) : VALUE_NULL;
    if (walk->target == TARGET_OFFSET)
        return input_settle(walk->run, right) ? operate_on_offset(walk, kind, right->value) : VALUE_NULL;

    Value pin = VALUE_NULL, result = VALUE_NULL;
    if (walk_enter(walk, PURPOSE_OPERATE) && !walk_is_adrift(walk) && settle_pinned(walk, right, &pin))
        result = place_update(walk->vm, walk->place, kind, right->value);
    value_release(walk->vm->cx, pin);
    return result;
}

Value step_set_op(Execution *run)
{
    const Path *path = run->imm[0].path;
    Input right = last_input(run, run->imm[2].operand);
    Value result = VALUE_NULL;
    Walk walk;

    if (!settle_early(run, path, &right))
        return result;
    if (walk_path(&walk, run, path, PURPOSE_OPERATE))
        result = operate(&walk, (Operator)run->imm[1].index, &right);
    value_release(run->vm->cx, right.value);
    walk_end(&walk);
    return result;
}

static Value step_property(Walk *walk, IncDec kind)
{
    Vm *vm = walk->vm;
    Member member;

    if (!walk_open_member(walk, &member, MAGIC_GET))
        return VALUE_NULL;
    if (member_find_place(&member, MODE_UPDATE, &walk->place))
        return place_step(vm, walk->place, kind);

    Value before = vm_threw(vm) ? VALUE_NULL : member_read(&member, false);
    if (vm_threw(vm))
        return before;

    /* Where the step itself throws, PHP still says that the property could not have been written. */
    Value after = value_step(vm->cx, before, kind);
    if (!vm_threw(vm))
        member_write(&member, &after);
    else if (member_is_write_protected(&member))
        member_write(&member, &before);
    return step_result_take(vm->cx, kind, before, after);
}

Value step_inc_dec(Execution *run)
{
    IncDec kind = (IncDec)run->imm[1].index;
    Value result = VALUE_NULL;
    Walk walk;

    if (walk_path(&walk, run, run->imm[0].path, PURPOSE_STEP)) {
        if (walk.target == TARGET_PROPERTY)
            result = step_property(&walk, kind);
        else if (walk_enter(&walk, PURPOSE_STEP))
            result = place_step(run->vm, walk.place, kind);
    }
    walk_end(&walk);
    return result;
}

/* Unset */

static void unset(Walk *walk)
{
    Vm *vm = walk->vm;
    Member member;
    Key key;

    switch (walk->target) {
    case TARGET_VARIABLE: variable_unset(vm, path_variables(walk->run, walk->path), walk->key.value.string); break;
    case TARGET_ELEMENT:
        if (walk_convert_key(walk, KEY_FOR_UNSET, &key))
            array_remove(vm->cx, walk->array, key);
        break;
    case TARGET_BYTE:
        if (input_settle(walk->run, &walk->key))
            throw_error(vm->cx, "Error", "Cannot unset string offsets");
        break;
    case TARGET_OFFSET:
        value_release(vm->cx, offset_call(vm, walk->held.object, MAGIC_OFFSET_UNSET, walk->key.value, NULL));
        break;
    case TARGET_PROPERTY:
        if (walk_open_member(walk, &member, MAGIC_UNSET))
            member_unset(&member);
        break;
    default: value_replace_take(vm->cx, walk->place.value, VALUE_UNINIT);
    }
}

Value step_unset(Execution *run)
{
    Walk walk;

    if (walk_path(&walk, run, run->imm[0].path, PURPOSE_UNSET))
        unset(&walk);
    walk_end(&walk);
    return VALUE_NULL;
}

/* Bind */

/* A function that does not return by reference gave the right side. */
static Value assign_instead_of_binding(Walk *walk, Value source)
{
    Vm *vm = walk->vm;
    Value pin, value = value_dup(source);

    place_pin(vm, &walk->place, &pin);
    diagnose(vm->cx, E_NOTICE, "Only variables should be assigned by reference");
    if (!vm_threw(vm))
        place_assign(vm, walk->place, &value);
    value_release(vm->cx, pin);
    return value;
}

static Value bind(Walk *walk, Value source)
{
    Vm *vm = walk->vm;
    TargetKind target = walk->target;

    if (target == TARGET_PROPERTY)
        walk->mode = MODE_BIND;
    if (!walk_enter(walk, PURPOSE_REFER))
        return VALUE_NULL;
    if (target == TARGET_OFFSET && walk_is_adrift(walk))
        return throw_error(vm->cx, "Error", "Cannot assign by reference to an array dimension of an object");
    if (target == TARGET_PROPERTY && walk_is_adrift(walk))
        return throw_error(vm->cx, "Error", "Cannot assign by reference to overloaded object");
    if (source.tag != TAG_REF)
        return assign_instead_of_binding(walk, source);
    place_bind(vm, walk->place, source.ref);
    return value_dup(value_load(&source.ref->value));
}

Value step_bind(Execution *run)
{
    Value source = last_operand_take_ref(run, run->imm[1].operand);
    Value *variable = source.tag == TAG_REF ? shortcut_variable(run, run->imm[0].path) : NULL;
    Walk walk;

    if (variable) {
        value_replace_take(run->vm->cx, variable, value_dup(source));
        return value_unbox_take(run->vm->cx, source);
    }
    Value result = walk_path(&walk, run, run->imm[0].path, PURPOSE_REFER) ? bind(&walk, source) : VALUE_NULL;

    value_release(run->vm->cx, source);
    walk_end(&walk);
    return result;
}
