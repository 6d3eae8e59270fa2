#include "runtime/vm/register/fallbacks.h"

#include "runtime/loader/declarations.h"
#include "runtime/vm/call.h"
#include "runtime/vm/member/access.h"
#include "runtime/vm/member/shortcut.h"
#include "runtime/vm/member/typed_ref.h"
#include "runtime/vm/register/all.h"
#include "runtime/vm/register/attempt.h"
#include "runtime/vm/register/call_fallbacks.h"

ALWAYS_INLINE const Op *finish_with_value(const Attempt *at, const Op *op, Value result)
{
    if (UNLIKELY(vm_threw(at->m.vm))) {
        value_release(at->m.vm->cx, result);
        return NULL;
    }
    return store_result(&at->m, op, result) ? op + 1 : NULL;
}

ALWAYS_INLINE const Op *finish_with_truth(const Attempt *at, const Op *op, bool truth)
{
    if (op->variant == VARIANT_PLAIN)
        return finish_with_value(at, op, value_bool(truth != !!(op->options & OPTION_NEGATES)));
    if (UNLIKELY(vm_threw(at->m.vm)))
        return NULL;
    return truth == (op->variant == VARIANT_IF) ? op_displaced(op, op->a) : op + 1;
}

ALWAYS_INLINE const Op *finish_with_stored(const Attempt *at, const Op *op, Value value)
{
    if (op->options & OPTION_KEEPS)
        return finish_with_value(at, op, value);
    value_release(at->m.vm->cx, value);
    return vm_threw(at->m.vm) ? NULL : op + 1;
}

/* Whether the object has no such property of any sort, and nothing keeps its accessor from standing in. */
ALWAYS_INLINE bool is_plainly_magic(const Member *member, Magic accessor)
{
    const Object *object = member->object;
    return !member->property && !object->dynamic && !(object->flags & (OBJECT_LAZY | OBJECT_GUARDED)) &&
           object->class->magic[accessor];
}

ALWAYS_INLINE Value call_accessor(const Member *member, Magic accessor, const Value *value)
{
    Value result = member_call_accessor(member, accessor, value);
    return UNLIKELY(result.tag == TAG_REF) ? value_unbox_take(member->vm->cx, result) : result;
}

static NOINLINE const Op *get_property(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Member member;

    if ((op->options & OPTION_QUIET) || !open_member(&at, op, read_name(op), &member))
        return op;
    if (is_plainly_magic(&member, MAGIC_GET)) {
        Value got = call_accessor(&member, MAGIC_GET, NULL);
        object_release(vm, member.object);
        return finish_with_value(&at, op, got);
    }
    Function *hook = member.runs_hooks ? member.property->hooks[HOOK_GET] : NULL;
    Value result = hook ? vm_call_function(vm, hook, (Value){.object = member.object, .tag = KIND_OBJECT}, NULL, 0)
                        : member_read(&member, false);
    object_release(vm, member.object);
    return finish_with_value(&at, op, result);
}

/* An isset is a PeekProperty and an IsNull. */
static NOINLINE const Op *test_property(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Member member;

    if (!open_member(&at, op, read_name(op), &member))
        return op;
    Value answer = is_plainly_magic(&member, MAGIC_ISSET) ? call_accessor(&member, MAGIC_ISSET, NULL)
                                                          : value_bool(member_test(&member, false));
    bool is_set = answer.tag == KIND_TRUE || value_to_bool(vm->cx, answer);
    value_release(vm->cx, answer);
    object_release(vm, member.object);
    return finish_with_truth(&at, op + 1, !is_set);
}

/* The slot that the Op has cached, if all that keeps it from taking the value is that it was unset. */
ALWAYS_INLINE Value *refilled_slot(Object *object, const PropertyCache *cache, Value value)
{
    if (object->class != cache->class || cache->is_readonly || cache->class->magic[MAGIC_SET] || cache->class->native ||
        (object->flags & OBJECT_LAZY))
        return NULL;
    Value *slot = object_cell(object, cache->offset);
    return slot->tag == KIND_UNINIT && slot->integer == SLOT_UNSET && value_is(value, cache->kinds) ? slot : NULL;
}

static NOINLINE const Op *write_member(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Member member;

    if (peek(&at, FIELD_D).tag == KIND_UNINIT || !open_member(&at, op, op->x.property->name, &member))
        return op;
    Value value = take(&at, FIELD_D);
    if (is_plainly_magic(&member, MAGIC_SET))
        value_release(vm->cx, call_accessor(&member, MAGIC_SET, &value));
    else if (member.property || !shortcut_set_dynamic(vm, member.object, member.name, value))
        member_write(&member, &value);
    object_release(vm, member.object);
    return finish_with_stored(&at, op, value);
}

static NOINLINE const Op *set_property(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value base = peek(&at, FIELD_B), value = peek(&at, FIELD_D), *slot;

    if (value_kind(base) != KIND_OBJECT || value.tag == KIND_UNINIT)
        return op;
    save_position(&at.m, &at.fields);
    if (base.object->class->properties.entries.count)
        slot = refilled_slot(base.object, op->x.property, value);
    else
        slot = shortcut_dynamic_place(vm, base.object, op->x.property->name);
    if (!slot || value_is_counted(*slot))
        return write_member(vm, frame, op);
    value = take(&at, FIELD_D);
    value_store(slot, value_dup(value));
    consume(&at.m, &at.fields, FIELD_B);
    return finish_with_stored(&at, op, value);
}

ALWAYS_INLINE bool is_offset_of_object(const Attempt *at)
{
    return value_kind(peek(at, FIELD_B)) == KIND_OBJECT && peek(at, FIELD_C).tag != KIND_UNINIT;
}

static NOINLINE const Op *read_offset(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    bool is_field = op->kind == R_GetField || op->kind == R_IssetField;
    bool is_test = register_op_form(op->kind) == FORM_TEST;

    if (is_field ? value_kind(peek(&at, FIELD_B)) != KIND_OBJECT : !is_offset_of_object(&at))
        return op;
    Value base = take(&at, FIELD_B), key = is_field ? value_dup(value_string(op->x.string)) : take(&at, FIELD_C);
    Value result = is_test ? value_bool(element_test(vm, base, key, false))
                           : element_read(vm, base, key, op->options & OPTION_QUIET);
    value_release(vm->cx, key);
    value_release(vm->cx, base);
    return is_test ? finish_with_truth(&at, op, result.tag == KIND_TRUE) : finish_with_value(&at, op, result);
}

static NOINLINE const Op *write_offset(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);

    if (op_source(op, FIELD_B) == SOURCE_PLACE || !is_offset_of_object(&at) || peek(&at, FIELD_D).tag == KIND_UNINIT)
        return op;
    Value base = take(&at, FIELD_B), key = take(&at, FIELD_C), value = take(&at, FIELD_D);
    value_release(vm->cx, offset_call(vm, base.object, MAGIC_OFFSET_SET, key, &value));
    value_release(vm->cx, key);
    value_release(vm->cx, base);
    return finish_with_stored(&at, op, value);
}

static NOINLINE const Op *compare(Vm *vm, Frame *frame, const Op *op, Operator kind)
{
    const Attempt at = attempt_at(vm, frame, op);

    if (peek(&at, FIELD_B).tag == KIND_UNINIT || peek(&at, FIELD_C).tag == KIND_UNINIT)
        return op;
    Value left = take(&at, FIELD_B), right = take(&at, FIELD_C);
    bool holds = value_operate(vm->cx, kind, left, right).tag == KIND_TRUE;
    value_release(vm->cx, left);
    value_release(vm->cx, right);
    return finish_with_truth(&at, op, holds);
}

/* Lowering may have exchanged the inputs, so `kinds` must be such that no message would show that. */
static NOINLINE const Op *operate(Vm *vm, Frame *frame, const Op *op, Operator kind, KindMask kinds)
{
    const Attempt at = attempt_at(vm, frame, op);

    if (!value_is(peek(&at, FIELD_B), kinds) || !value_is(peek(&at, FIELD_C), kinds))
        return op;
    Value left = take(&at, FIELD_B), right = take(&at, FIELD_C);
    Value result = value_operate_on_held(vm->cx, kind, left, right);
    value_release(vm->cx, left);
    value_release(vm->cx, right);
    return finish_with_value(&at, op, result);
}

static NOINLINE const Op *convert_to_string(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);

    if (peek(&at, FIELD_B).tag == KIND_UNINIT)
        return op;
    Value value = take(&at, FIELD_B), result = value_string(value_to_string(vm->cx, value));
    value_release(vm->cx, value);
    return finish_with_value(&at, op, result);
}

static NOINLINE const Op *add_arrays(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);

    if (op_source(op, FIELD_B) == SOURCE_PLACE || value_kind(peek(&at, FIELD_B)) != KIND_ARRAY ||
        value_kind(peek(&at, FIELD_C)) != KIND_ARRAY)
        return op;
    Value other = take(&at, FIELD_C);
    place_operate(vm->cx, OPERATOR_ADD, place_deref(written_cell(&at.m, &at.fields)), other);
    value_release(vm->cx, other);
    return vm_threw(vm) ? NULL : op + 1;
}

/* The first element of a local that is unset or null. */
static NOINLINE const Op *append_to_nothing(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value *local = frame_cell(frame, op->b);

    if (!is_local(&at.fields, FIELD_B) || local->tag > KIND_NULL || peek(&at, FIELD_D).tag == KIND_UNINIT)
        return op;
    Value value = take(&at, FIELD_D);
    value_store(local, value_array(array_new(vm->cx, 0)));
    array_append_take(vm->cx, local->array, value_dup(value));
    return finish_with_stored(&at, op, value);
}

/* The builtin is called as the steps would call it, unless traces would leave it out. */
static NOINLINE const Op *count_object(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value object = peek(&at, FIELD_B);

    if (value_kind(object) != KIND_OBJECT || !object.object->class->magic[MAGIC_COUNT])
        return op;
    object = take(&at, FIELD_B);
    const Code *code = frame->function->code;
    Value count;
    if (code->body->code.items[op->step].imm[1].index & CALL_UNTRACED) {
        Value answer = vm_call_on_held(vm, object.object->class->magic[MAGIC_COUNT], object.object);
        count = answer.tag == KIND_INT ? answer : value_int(value_to_int(vm->cx, answer));
        value_release(vm->cx, answer);
    } else {
        count = vm_call_function(vm, code->steps[op->step].site->function, VALUE_UNINIT, &object, 1);
    }
    value_release(vm->cx, object);
    return finish_with_value(&at, op, count);
}

/* Whether no later Op has to release temporaries that the chain has borrowed. */
static bool ends_its_group(const Op *op)
{
    return op[1].kind != R_Finish && op[1].kind != R_ReleaseRange;
}

const Op *op_fall_back(Vm *vm, Frame *frame, const Op *op)
{
    /* Only the steps serve an interrupt. */
    if (op->kind == R_Steps || UNLIKELY(vm->interrupts))
        return op;
    switch (op->kind) {
    case R_GetProperty: return ends_its_group(op) ? get_property(vm, frame, op) : op;
    case R_PeekProperty: return op[1].kind == R_IsNull && ends_its_group(op + 1) ? test_property(vm, frame, op) : op;
    case R_SetProperty: return ends_its_group(op) ? set_property(vm, frame, op) : op;
    case R_GetElement:
    case R_GetField:
    case R_IssetElement:
    case R_IssetField: return ends_its_group(op) ? read_offset(vm, frame, op) : op;
    case R_SetElement: return ends_its_group(op) ? write_offset(vm, frame, op) : op;
    case R_Append: return append_to_nothing(vm, frame, op);
    case R_AddTo: return ends_its_group(op) ? add_arrays(vm, frame, op) : op;
    case R_PushClosure: return push_callable_at(vm, frame, op);
    case R_Concat: return operate(vm, frame, op, OPERATOR_CONCAT, MAY_BE_ANY);
    case R_Add: return operate(vm, frame, op, OPERATOR_ADD, MAY_BE_ARRAY);
    case R_BitAnd: return operate(vm, frame, op, OPERATOR_BIT_AND, MAY_BE_STRING);
    case R_BitOr: return operate(vm, frame, op, OPERATOR_BIT_OR, MAY_BE_STRING);
    case R_BitXor: return operate(vm, frame, op, OPERATOR_BIT_XOR, MAY_BE_STRING);
    case R_ToString: return convert_to_string(vm, frame, op);
    case R_Count: return count_object(vm, frame, op);
    case R_Equal: return compare(vm, frame, op, OPERATOR_EQUAL);
    case R_Same: return compare(vm, frame, op, OPERATOR_SAME);
    default: return op;
    }
}

/* Whether releasing the frame's locals frees nothing that could have a destructor. */
static bool locals_free_nothing(const Frame *frame)
{
    const Value *end = frame_cell(frame, frame->function->code->layout.starts[AREA_COUNTED + 1]);
    uint32_t shared = 0, fewest = UINT32_MAX;

    for (const Value *cell = frame->cells; cell < end; cell++) {
        if (value_is_counted(*cell) && cell->tag != TAG_STRING) {
            shared++;
            fewest = MIN(fewest, cell->header->count);
        }
    }
    return !value_is_counted(frame->self) && fewest > shared;
}

bool frame_shed_arguments(Vm *vm, Frame *frame)
{
    if ((frame->flags & ~(uint32_t)(FRAME_KEEPS_REF | FRAME_DYNAMIC | FRAME_ENTRY)) != FRAME_EXTRA_ARGUMENTS)
        return false;

    Array *arguments = frame_extras(frame)->arguments;
    for (const Value *value = arguments->values, *end = value + arguments->used; value < end; value++) {
        if (value_is_counted(*value) && value->tag != TAG_STRING &&
            (value->header->count <= arguments->used || !locals_free_nothing(frame)))
            return false;
    }
    frame->flags &= ~(uint32_t)FRAME_EXTRA_ARGUMENTS;
    array_release(vm->cx, arguments);
    return true;
}

/* Parts of operations */

Value input_to_string(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);

    if (peek(&at, FIELD_B).tag == KIND_UNINIT)
        return VALUE_UNINIT;
    Value value = take(&at, FIELD_B), text = value_string(value_to_string(vm->cx, value));
    value_release(vm->cx, value);
    return text;
}

Outcome input_is_instance(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    Value subject = peek(&at, FIELD_B), of = peek(&at, FIELD_C);
    const Class *class = NULL;

    if (op->d)
        class = frame_static_class(frame);
    else if (value_kind(of) == KIND_STRING)
        class = class_find_spelled(vm, of.string);
    else if (value_kind(of) == KIND_OBJECT)
        class = of.object->class;
    if (!class || subject.tag == KIND_UNINIT)
        return OUTCOME_SLOW;
    bool matches = value_kind(subject) == KIND_OBJECT && class_is_a(subject.object->class, class);
    return truth_unless_thrown(consume_both(&at.m, &at.fields), matches);
}

Outcome start_iterator_at(Vm *vm, Frame *frame, const Op *op)
{
    const Attempt at = attempt_at(vm, frame, op);
    bool by_ref = op->options & OPTION_BY_REF;
    Value source = raw_input(&at.m, &at.fields, FIELD_B);

    if (!value_is(value_deref(source), MAY_BE_ARRAY | MAY_BE_OBJECT) ||
        (by_ref && (source.tag != TAG_REF || !is_temp(&at.fields, FIELD_B))))
        return OUTCOME_SLOW;
    save_position(&at.m, &at.fields);
    take_input(&at.m, &at.fields, FIELD_B, &source);
    iterator_start(vm, (Iterator *)frame_cell(frame, op->a), source, by_ref);
    value_release(vm->cx, source);
    return done_unless_thrown(!vm_threw(vm));
}

void box_place(Vm *vm, Value *place, const PropertyCache *cache)
{
    Ref *ref = place_box(vm->cx, place);

    if (cache && cache->property)
        typed_ref_attach(vm, ref, cache->property);
}

bool store_byte_at(Vm *vm, Frame *frame, const Op *op, Value *place)
{
    const Attempt at = attempt_at(vm, frame, op);

    if ((op->options & OPTION_KEEPS) || !shortcut_set_byte(place_deref(place), peek(&at, FIELD_C), peek(&at, FIELD_D)))
        return false;
    consume(&at.m, &at.fields, FIELD_D);
    return true;
}

Value *place_new_array_at(Vm *vm, Frame *frame, const Op *op, Array *array, Value key)
{
    if (frame->function->code->body->code.items[op->step].op != OP_Set)
        return NULL;
    frame->position = op;
    vm->frame = frame;
    key = value_deref(key);
    Value *element = array_add(vm->cx, array, key.tag == KIND_INT ? key_index(key.integer) : key_text(key.string));
    value_store(element, value_array(array_empty()));
    return element;
}

Value *place_native_element_at(Vm *vm, Frame *frame, const Op *op, const Value *holder, Value key)
{
    Value base = value_deref(value_load(holder));

    frame->position = op;
    vm->frame = frame;
    return value_kind(base) == KIND_OBJECT ? offset_peek_for_change(vm, base.object, value_deref(key)) : NULL;
}
