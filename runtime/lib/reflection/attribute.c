/* runtime/lib/reflection/attribute.c: listing a declaration's attributes, and ReflectionAttribute. */
#include "runtime/lib/reflection/reflector.h"
#include "runtime/vm/stack.h"

enum {
    FILTER_IS_INSTANCEOF = 2,
    ATTRIBUTE_TARGETS = SUBJECT_OTHER - 1,
    ATTRIBUTE_IS_REPEATABLE = 128
};

static const Attribute *attribute_of(const Reflector *self)
{
    return &self->attributes->items[self->index];
}

static bool is_selected(Vm *vm, const Attribute *attribute, Value name, const Class *base)
{
    if (name.tag == KIND_NULL)
        return true;
    if (!base)
        return slice_equal_folded(string_slice(attribute->name), string_slice(name.string));

    const Class *class = class_load(vm, attribute->name);
    return class && class_is_a(class, base);
}

REFLECTOR_METHOD(Reflector, getAttributes)
{
    Reflector reflector = *self;

    if (args[1].integer & ~FILTER_IS_INSTANCEOF)
        return throw_argument_error(vm, "ValueError", 1, "must be a valid attribute filter flag");

    const Class *base = args[1].integer && args[0].tag != KIND_NULL ? class_require(vm, args[0].string) : NULL;
    if (!reflector.attributes || !reflector.attributes->count)
        return value_array(array_empty());

    Array *attributes = array_new(vm->cx, reflector.attributes->count);
    reflector.held = VALUE_UNINIT;
    if (reflector.is_invoker)
        reflector.owner = reflector.function->scope;
    for (reflector.index = 0; reflector.index < reflector.attributes->count && !vm_threw(vm); reflector.index++) {
        reflector.name = attribute_of(&reflector)->name;
        if (is_selected(vm, attribute_of(&reflector), args[0], base))
            array_append_take(vm->cx, attributes, reflector_new(vm, REFLECTION_Attribute, &reflector));
    }
    return value_array(attributes);
}

NATIVE_METHOD(ReflectionAttribute, __construct)
{
    return throw_reflection(vm, "Cannot directly instantiate ReflectionAttribute");
}

REFLECTOR_METHOD(ReflectionAttribute, getTarget)
{
    return value_int(self->subject);
}

static bool is_repeated(const Reflector *self)
{
    VEC_EACH (other, *self->attributes) {
        if (other != attribute_of(self) && slice_equal_folded(string_slice(other->name), string_slice(self->name)))
            return true;
    }
    return false;
}

REFLECTOR_METHOD(ReflectionAttribute, isRepeated)
{
    return value_bool(is_repeated(self));
}

static Array *evaluate_arguments(Vm *vm, const Reflector *self)
{
    Array *values = array_new(vm->cx, attribute_of(self)->arguments.count);

    VEC_EACH (argument, attribute_of(self)->arguments)
        array_set_take(vm->cx, values, argument->name ? key_name(argument->name) : key_index(values->count),
                       initializer_evaluate(vm, &argument->value, self->unit, self->owner));
    return values;
}

REFLECTOR_METHOD(ReflectionAttribute, getArguments)
{
    return value_array(evaluate_arguments(vm, self));
}

REFLECTOR_METHOD(ReflectionAttribute, __toString)
{
    const Attribute *attribute = attribute_of(self);
    StringBuilder out = {.cx = vm->cx};

    builder_format(&out, "Attribute [ %s ]", self->name->data);
    if (attribute->arguments.count)
        builder_format(&out, " {\n  - Arguments [%u] {\n", attribute->arguments.count);
    for (uint32_t i = 0; i < attribute->arguments.count; i++) {
        const AttributeArgument *argument = &attribute->arguments.items[i];
        builder_format(&out, "    Argument #%u [ ", i);
        if (argument->name)
            builder_format(&out, "%s = ", argument->name->data);
        describe_initializer(vm, &out, &argument->value, argument->text);
        builder_append(&out, SLICE(" ]\n"));
    }
    builder_append(&out, attribute->arguments.count ? SLICE("  }\n}\n") : SLICE("\n"));
    return value_string(builder_finish(&out));
}

/* Making an instance */

/* The argument of the class's own #[Attribute]. It throws if that is missing or wrong. */
static int64_t declared_flags(Vm *vm, Class *class)
{
    VEC_EACH (marker, class->info->attributes) {
        if (!slice_equal_folded(string_slice(marker->name), SLICE("Attribute")))
            continue;
        if (!marker->arguments.count)
            return ATTRIBUTE_TARGETS;
        Value flags = initializer_evaluate(vm, &marker->arguments.items[0].value, class->unit, class);
        if (flags.tag != KIND_INT && !vm_threw(vm))
            throw_error(vm->cx, "Error", "Attribute::__construct(): Argument #1 ($flags) must be of type int, %s given",
                        value_name(vm->cx, flags));
        else if (flags.tag == KIND_INT && (flags.integer & ~(ATTRIBUTE_TARGETS | ATTRIBUTE_IS_REPEATABLE)))
            throw_error(vm->cx, "Error", "Invalid attribute flags specified");
        value_release(vm->cx, flags);
        return flags.integer;
    }
    throw_error(vm->cx, "Error", "Attempting to use non-attribute class \"%s\" as attribute", class->name->data);
    return 0;
}

/* The compiler's checks of builtin attributes, which #[\DelayedTargetValidation] puts off until now. */
static bool check_delayed(Vm *vm, const Reflector *self, const Class *class)
{
    const char *kind =
        self->subject == SUBJECT_CLASS ? attribute_refused_kind(string_slice(class->name), self->owner->info) : NULL;

    if (kind)
        throw_error(vm->cx, "Error", "Cannot apply #[\\%s] to %s %s", class->name->data, kind, self->owner->name->data);
    else if (self->subject == SUBJECT_METHOD && self->function->name->data[0] == '$' &&
             slice_equal(string_slice(class->name), SLICE("NoDiscard")))
        throw_error(vm->cx, "Error", "#[\\NoDiscard] is not supported for property hooks");
    return !vm_threw(vm);
}

static bool check_use(Vm *vm, const Reflector *self, Class *class)
{
    int64_t flags = declared_flags(vm, class);

    if (vm_threw(vm))
        return false;
    if (!(flags & self->subject))
        throw_error(vm->cx, "Error", "Attribute \"%s\" cannot target %s (allowed targets: %s)", self->name->data,
                    attribute_target_names(self->subject).text, attribute_target_names((uint32_t)flags).text);
    else if (!(flags & ATTRIBUTE_IS_REPEATABLE) && is_repeated(self))
        throw_error(vm->cx, "Error", "Attribute \"%s\" must not be repeated", self->name->data);
    return !vm_threw(vm);
}

/* Traces, messages and strict_types take the attribute itself for the caller, so it gets a frame that runs nothing. */
static void call_from_attribute(Vm *vm, const Reflector *self, const Callable *callable, const Array *arguments)
{
    FuncInfo info = {.name = self->name,
                     .line = attribute_of(self)->line,
                     .flags = unit_function(vm, self->unit, 0, NULL)->info->flags & FUNC_STRICT_TYPES};
    Function place = {.native = vm->frame->function->native,
                      .info = &info,
                      .name = self->name,
                      .is_builtin = self->is_builtin,
                      .unit = self->unit};
    Frame *frame = stack_top(vm);

    stack_reserve(vm, frame + 1);
    *frame = (Frame){.function = &place, .caller = vm->frame, .flags = FRAME_UNTRACED};
    vm->frame = frame;
    Value result = vm_call_with_array(vm, callable, NULL, 0, arguments);
    vm->frame = frame->caller;
    value_release(vm->cx, result);
}

static void construct_attribute(Vm *vm, const Reflector *self, Object *object, const Array *arguments)
{
    Function *constructor = object->class->magic[MAGIC_CONSTRUCT];
    const char *name = object->class->name->data;

    if (constructor && !(constructor->modifiers & MOD_PUBLIC))
        throw_error(vm->cx, "Error", "Attribute constructor of class %s must be public", name);
    else if (constructor)
        call_from_attribute(vm, self, &(Callable){constructor, value_object(object)}, arguments);
    else if (arguments->count)
        throw_error(vm->cx, "Error", "Attribute class %s does not have a constructor, cannot pass arguments", name);
    if (vm_threw(vm))
        object->flags |= OBJECT_DESTRUCTED;
}

REFLECTOR_METHOD(ReflectionAttribute, newInstance)
{
    Class *class = class_load(vm, self->name);

    if (!class)
        return vm_threw(vm) ? VALUE_NULL
                            : throw_error(vm->cx, "Error", "Attribute class \"%s\" not found", self->name->data);
    if (!check_delayed(vm, self, class) || !check_use(vm, self, class))
        return VALUE_NULL;

    Array *arguments = evaluate_arguments(vm, self);
    Object *object = vm_threw(vm) ? NULL : object_new(vm, class);
    if (object)
        construct_attribute(vm, self, object, arguments);
    array_release(vm->cx, arguments);
    return object ? value_object(object) : VALUE_NULL;
}
