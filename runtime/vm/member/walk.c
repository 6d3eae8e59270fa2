/* runtime/vm/member/walk.c: see the header. */
#include "runtime/vm/member/walk.h"

#include "runtime/vm/member/element.h"
#include "runtime/vm/member/path.h"
#include "runtime/vm/member/shortcut.h"
#include "runtime/vm/variables.h"
#include "value/number_text.h"

static Input local_input(Execution *run, Operand operand)
{
    return (Input){value_dup(value_deref(value_load(operand_place(run, operand)))), operand};
}

Input last_input(Execution *run, Operand operand)
{
    return operand_is_local(operand) ? local_input(run, operand) : (Input){last_operand_take(run, operand), operand};
}

bool input_settle(Execution *run, Input *input)
{
    if (UNLIKELY(input->value.tag == KIND_UNINIT)) {
        input->value = VALUE_NULL;
        warn_undefined_local(run->vm, run->frame, operand_local(input->operand));
        return !vm_threw(run->vm);
    }
    return true;
}

/* Makes the walk stand on a value of its own. */
static bool hold_take(Walk *walk, Value value)
{
    value_replace_take(walk->vm->cx, &walk->held, value);
    walk->place = (Place){.value = &walk->held};
    walk->target = TARGET_PLACE;
    return !vm_threw(walk->vm);
}

static bool set_name_take(Walk *walk, String *name)
{
    if (name)
        value_replace_take(walk->vm->cx, &walk->key.value, value_string(name));
    return name != NULL;
}

/* Ends the hold that the array had while a diagnostic ran. Whether it may still be written. */
static bool reclaim_array(Walk *walk)
{
    bool is_unshared = walk->array->header.count == 2;

    array_release(walk->vm->cx, walk->array);
    return is_unshared && !vm_threw(walk->vm);
}

/* Aiming */

static void deprecate_false_to_array(Vm *vm)
{
    diagnose(vm->cx, E_DEPRECATED, "Automatic conversion of false to array is deprecated");
}

static bool aim_at_new_array(Walk *walk, Purpose purpose)
{
    Value *base = place_deref(walk->place.value);
    /* PHP overlooks a false behind a reference, unless it assigns to or unsets the element itself. */
    bool is_direct = purpose == PURPOSE_ASSIGN || purpose == PURPOSE_OPERATE || purpose == PURPOSE_UNSET;
    bool was_false = base->tag == KIND_FALSE && (is_direct || walk->place.value->tag != TAG_REF);

    if (walk->mode == MODE_UNSET) {
        if (was_false)
            deprecate_false_to_array(walk->vm);
        return !vm_threw(walk->vm) && input_settle(walk->run, &walk->key) && hold_take(walk, VALUE_NULL);
    }
    if (!place_check_array_allowed(walk->vm, walk->place))
        return false;

    walk->array = array_new(walk->vm->cx, 0);
    walk->target = TARGET_ELEMENT;
    value_store(base, value_array(walk->array));
    if (!was_false)
        return true;
    array_dup(walk->array);
    deprecate_false_to_array(walk->vm);
    return reclaim_array(walk) || hold_take(walk, VALUE_NULL);
}

/* `key` is set already. */
static bool aim_at_element(Walk *walk, Purpose purpose)
{
    Context *cx = walk->vm->cx;
    Value *base = place_deref(walk->place.value);

    switch (value_kind(*base)) {
    case KIND_ARRAY:
        walk->array = place_writable_array(cx, base);
        walk->target = TARGET_ELEMENT;
        return true;
    case KIND_UNINIT:
    case KIND_NULL:
    case KIND_FALSE: return aim_at_new_array(walk, purpose);
    case KIND_OBJECT:
        if (!hold_take(walk, value_object(object_dup(base->object))))
            return false;
        walk->target = TARGET_OFFSET;
        if (walk->appends) {
            walk->key.value = VALUE_UNINIT;
            return true;
        }
        return input_settle(walk->run, &walk->key);
    case KIND_STRING:
        walk->target = TARGET_BYTE;
        if (walk->appends)
            throw_error(cx, "Error", "[] operator not supported for strings");
        return !walk->appends;
    default:
        if ((purpose == PURPOSE_OPERATE || purpose == PURPOSE_UNSET) && !input_settle(walk->run, &walk->key))
            return false;
        throw_error(cx, "Error",
                    walk->mode == MODE_UNSET ? "Cannot unset offset in a non-array variable"
                                             : "Cannot use a scalar value as an array");
        return false;
    }
}

static const char *property_verb(Purpose purpose)
{
    if (purpose == PURPOSE_ASSIGN || purpose == PURPOSE_OPERATE)
        return "assign";
    return purpose == PURPOSE_STEP ? "increment/decrement" : "modify";
}

/* PHP reads the right side of an assignment before it finds that there is no object. */
static bool read_right_side(Walk *walk, Purpose purpose)
{
    bool is_unread = walk->path->count > 1 || walk->path->base_kind == BASE_STATIC;

    if (is_unread && (purpose == PURPOSE_ASSIGN || purpose == PURPOSE_OPERATE))
        value_release(walk->vm->cx,
                      last_operand_take(walk->run, walk->run->imm[purpose == PURPOSE_ASSIGN ? 1 : 2].operand));
    return !vm_threw(walk->vm);
}

static bool aim_at_property(Walk *walk, Operand name, Purpose purpose)
{
    Context *cx = walk->vm->cx;
    Value base = value_deref(value_load(walk->place.value));

    if (!hold_take(walk, base.tag == KIND_UNINIT ? VALUE_NULL : value_dup(base)))
        return false;
    if (base.tag != TAG_OBJECT && walk->mode == MODE_UNSET) {
        value_release(cx, operand_take(walk->run, name));
        return hold_take(walk, VALUE_NULL);
    }
    if (!set_name_take(walk, path_name(walk->run, name)))
        return false;
    if (UNLIKELY(base.tag != TAG_OBJECT)) {
        if (read_right_side(walk, purpose))
            throw_error(cx, "Error", "Attempt to %s property \"%s\" on %s", property_verb(purpose),
                        walk->key.value.string->data, value_name(cx, walk->held));
        return false;
    }
    walk->target = TARGET_PROPERTY;
    return true;
}

static bool aim(Walk *walk, const Access *access, Purpose purpose)
{
    if (access->kind == ACCESS_PROPERTY)
        return aim_at_property(walk, access->key, purpose);

    /* Only a key that went to offsetGet can have a destructor, and then the place is `held`. */
    value_replace_take(walk->vm->cx, &walk->key.value, VALUE_NULL);
    walk->appends = access->kind == ACCESS_APPEND;
    if (!walk->appends) {
        walk->key = operand_is_local(access->key) ? local_input(walk->run, access->key)
                                                  : (Input){operand_take(walk->run, access->key), access->key};
    }
    return !vm_threw(walk->vm) && aim_at_element(walk, purpose);
}

static bool unset_local_warns(const Walk *walk)
{
    const Path *path = walk->path;

    if (walk->mode != MODE_UNSET)
        return walk->mode == MODE_UPDATE;
    return path->count > 1 || (path->count == 1 && path->accesses[0].kind != ACCESS_PROPERTY);
}

static bool aim_at_operand(Walk *walk, Operand operand)
{
    Execution *run = walk->run;

    if (operand_kind(operand) == OPERAND_LITERAL || operand_kind(operand) == OPERAND_THIS)
        return hold_take(walk, operand_take(run, operand));

    Value *cell = operand_place(run, operand);
    walk->place = (Place){.value = cell};
    if (LIKELY(cell->tag != KIND_UNINIT) || !unset_local_warns(walk))
        return true;
    warn_undefined_local(walk->vm, run->frame, operand_local(operand));
    if (cell->tag == KIND_UNINIT && walk->path->count == 0)
        value_store(cell, VALUE_NULL);
    return !vm_threw(walk->vm);
}

static bool aim_at_static(Walk *walk, Purpose purpose)
{
    Execution *run = walk->run;
    Class *class = operand_class(run, walk->path->class);

    if (!class || !set_name_take(walk, path_name(run, walk->path->base)))
        return false;

    const String *name = walk->key.value.string;
    if (purpose == PURPOSE_UNSET) {
        throw_error(walk->vm->cx, "Error", "Attempt to unset static property %s::$%s", class->name->data, name->data);
        return false;
    }
    walk->target = TARGET_STATIC;
    walk->property = static_property_resolve(walk->vm, class, name, path_scope(run), false);
    return walk->property != NULL;
}

static bool aim_at_base(Walk *walk, Purpose purpose)
{
    switch (walk->path->base_kind) {
    case BASE_VALUE: return aim_at_operand(walk, walk->path->base);
    case BASE_STATIC: return aim_at_static(walk, purpose);
    default: walk->target = TARGET_VARIABLE; return set_name_take(walk, path_name(walk->run, walk->path->base));
    }
}

/* Entering */

static bool enter_variable(Walk *walk)
{
    Vm *vm = walk->vm;
    VariableTable *table = path_variables(walk->run, walk->path);
    String *name = walk->key.value.string;
    Value *variable = variable_find(vm, table, name);

    if (!variable) {
        if (path_names_this(walk->path, name)) {
            throw_error(vm->cx, "Error", "Cannot %s $this", walk->mode == MODE_UNSET ? "unset" : "re-assign");
            return false;
        }
        if (walk->mode == MODE_UNSET)
            return hold_take(walk, VALUE_NULL);
        if (walk->mode == MODE_UPDATE)
            warn_undefined_variable(vm, walk->path, name);
        if (vm_threw(vm))
            return false;
        variable = variable_place(vm, table, name);
    }
    walk->place = (Place){.value = variable, .is_in_table = true};
    return true;
}

static bool enter_static(Walk *walk, Purpose purpose)
{
    Property *property = walk->property;
    const Class *scope = path_scope(walk->run);
    Value stored = value_load(&property->static_value);

    if (walk->mode == MODE_UPDATE && !static_property_check_initialized(walk->vm, property))
        return false;
    walk->place = property_place_at(&property->static_value, property);
    if (LIKELY(property_is_settable(property, scope)))
        return true;
    /* An object is changed through its handle, which leaves the property as it is. */
    if (stored.tag == TAG_OBJECT && (purpose == PURPOSE_ELEMENT || purpose == PURPOSE_PROPERTY))
        return hold_take(walk, value_dup(stored));
    if (stored.tag == KIND_UNINIT && walk->mode == MODE_UNSET)
        return true;
    return property_check_settable(walk->vm, property, scope,
                                   purpose == PURPOSE_ASSIGN ? "modify" : "indirectly modify");
}

bool walk_convert_key(Walk *walk, KeyUse use, Key *key)
{
    Value value = walk->key.value;

    if (LIKELY(value_is(value, MAY_BE_INT | MAY_BE_STRING))) {
        *key = value.tag == KIND_INT ? key_index(value.integer) : key_text(value.string);
        return true;
    }
    array_dup(walk->array);
    bool converted = input_settle(walk->run, &walk->key) && value_to_key(walk->vm->cx, walk->key.value, use, key);
    return reclaim_array(walk) && converted;
}

/* NULL where there is none to write. */
static Value *find_element(Walk *walk)
{
    Context *cx = walk->vm->cx;
    Key key;

    if (walk->appends)
        return array_append_place(cx, walk->array);
    if (!walk_convert_key(walk, KEY_FOR_ACCESS, &key))
        return NULL;
    if (walk->mode == MODE_WRITE)
        return array_place(cx, walk->array, key);

    Value *element = array_find(walk->array, key);
    if (element || walk->mode == MODE_UNSET)
        return element;
    array_dup(walk->array);
    warn_undefined_key(walk->vm, key);
    return reclaim_array(walk) ? array_add(cx, walk->array, key) : NULL;
}

static bool enter_element(Walk *walk)
{
    Value *element = find_element(walk);

    if (!element)
        return hold_take(walk, VALUE_NULL);
    walk->place = (Place){.value = element, .array = walk->array};
    return true;
}

static const char *byte_refusal(Purpose purpose)
{
    switch (purpose) {
    case PURPOSE_ELEMENT: return "Cannot use string offset as an array";
    case PURPOSE_PROPERTY: return "Cannot use string offset as an object";
    case PURPOSE_OPERATE: return "Cannot use assign-op operators with string offsets";
    case PURPOSE_STEP: return "Cannot increment/decrement string offsets";
    default: return "Cannot create references to/from string offsets";
    }
}

static bool starts_with_int(Value key)
{
    Value number;

    return value_kind(key) == KIND_STRING && text_to_number(string_slice(key.string), &number, NULL) != NUMERIC_NO &&
           number.tag == KIND_INT;
}

static bool refuse_byte(Walk *walk, Purpose purpose)
{
    Value key = walk->key.value;
    int64_t offset;

    if (walk->mode == MODE_UNSET && value_is(key, MAY_BE_STRING | MAY_BE_ARRAY | MAY_BE_OBJECT))
        throw_error(walk->vm->cx, "Error", "%s",
                    starts_with_int(key) ? byte_refusal(purpose) : "Cannot unset string offsets");
    else if (input_settle(walk->run, &walk->key) && string_offset_of(walk->vm, walk->key.value, false, &offset))
        throw_error(walk->vm->cx, "Error", "%s", byte_refusal(purpose));
    return false;
}

static bool enter_offset(Walk *walk)
{
    Object *object = walk->held.object;

    if (offset_find_place(walk->vm, object, walk->key.value, walk->mode, &walk->place))
        return true;
    return !vm_threw(walk->vm) && hold_take(walk, offset_read_for_write(walk->vm, object, walk->key.value));
}

bool walk_open_member(Walk *walk, Member *member, Magic accessor)
{
    return member_open(member, walk->vm, walk->held.object, walk->key.value.string, path_scope(walk->run), accessor);
}

static bool enter_property(Walk *walk)
{
    Member member;

    if (!walk_open_member(walk, &member, MAGIC_GET))
        return false;
    if (member_find_place(&member, walk->mode, &walk->place))
        return true;
    return !vm_threw(walk->vm) && hold_take(walk, member_read_for_write(&member, walk->mode));
}

bool walk_enter(Walk *walk, Purpose purpose)
{
    switch (walk->target) {
    case TARGET_VARIABLE: return enter_variable(walk);
    case TARGET_STATIC: return enter_static(walk, purpose);
    case TARGET_ELEMENT: return enter_element(walk);
    case TARGET_BYTE: return refuse_byte(walk, purpose);
    case TARGET_OFFSET: return enter_offset(walk);
    case TARGET_PROPERTY: return enter_property(walk);
    default: return true;
    }
}

/* Whole walks */

static WriteMode mode_for(Purpose purpose)
{
    if (purpose == PURPOSE_UNSET)
        return MODE_UNSET;
    return purpose == PURPOSE_OPERATE || purpose == PURPOSE_STEP ? MODE_UPDATE : MODE_WRITE;
}

/* What is done to the target that the access at `index` starts from. */
static Purpose purpose_before(const Path *path, uint32_t index, Purpose last)
{
    if (index == path->count)
        return last;
    return path->accesses[index].kind == ACCESS_PROPERTY ? PURPOSE_PROPERTY : PURPOSE_ELEMENT;
}

bool walk_path(Walk *walk, Execution *run, const Path *path, Purpose purpose)
{
    /* Field by field, since clearing the whole takes as long as a short walk. */
    walk->vm = run->vm;
    walk->run = run;
    walk->path = path;
    walk->mode = mode_for(purpose);
    walk->target = TARGET_PLACE;
    walk->place = (Place){0};
    walk->key.value = walk->held = VALUE_UNINIT;
    walk->appends = false;
    if (vm_threw(run->vm) || !aim_at_base(walk, purpose_before(path, 0, purpose)))
        return false;
    for (uint32_t i = 0; i < path->count; i++) {
        if (!walk_enter(walk, purpose_before(path, i, purpose)) ||
            !aim(walk, &path->accesses[i], purpose_before(path, i + 1, purpose)))
            return false;
    }
    return true;
}

void walk_end(Walk *walk)
{
    value_release(walk->vm->cx, walk->key.value);
    value_release(walk->vm->cx, walk->held);
}

static Value share_target(Walk *walk)
{
    Ref *ref = walk_enter(walk, PURPOSE_REFER) ? place_share(walk->vm, walk->place) : NULL;
    return ref ? value_ref(ref) : VALUE_NULL;
}

Value path_box(Execution *run, const Path *path)
{
    Value *variable = shortcut_variable(run, path);
    Walk walk;

    if (variable)
        return value_dup(value_ref(place_box(run->vm->cx, variable)));
    Value ref = walk_path(&walk, run, path, PURPOSE_REFER) ? share_target(&walk) : VALUE_NULL;

    walk_end(&walk);
    return ref;
}

Value destructure_box(Vm *vm, Value source, Value key)
{
    if (source.tag != TAG_REF) {
        diagnose(vm->cx, E_NOTICE, "Attempting to set reference to non referenceable value");
        return value_ref(ref_new_take(vm->cx, vm_threw(vm) ? VALUE_NULL : destructure_get(vm, source, key)));
    }

    Walk walk = {.vm = vm, .mode = MODE_WRITE, .place = {.value = &source}, .key = {.value = value_dup(key)}};
    Value ref = aim_at_element(&walk, PURPOSE_REFER) ? share_target(&walk) : VALUE_NULL;
    walk_end(&walk);
    return ref;
}
