/* runtime/lib/reflection/reflector.c: making reflection objects, and the methods that their classes share. */
#include "runtime/lib/reflection/reflector.h"

#include "bytecode/partial_reads.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/exception.h"
#include "runtime/vm/property.h"

enum {
    REPORTED_READONLY_CLASS = 1 << 16
};

static const Module classes_module = {.size = REFLECTION_CLASS_COUNT * sizeof(Class *),
                                      .is_at_rest = module_always_rests};

static Class *reflection_class(Vm *vm, ReflectionClass which)
{
#define REFLECTION_CLASS(name) "Reflection" #name,
    static const char names[][28] = {REFLECTION_CLASSES(REFLECTION_CLASS)};
#undef REFLECTION_CLASS
    Class **classes = vm_module(vm, &classes_module);

    if (UNLIKELY(!classes[which]))
        classes[which] = builtin_class(vm, names[which]);
    return classes[which];
}

static void free_reflector(Vm *vm, Object *object)
{
    reflector_of(object)->subject = SUBJECT_NONE;
    value_replace_take(vm->cx, &reflector_of(object)->held, VALUE_UNINIT);
}

static void visit_reflector(Object *object, ValueVisitor *visit, void *context)
{
    visit(context, reflector_of(object)->held);
}

static void refuse_write(Vm *vm, Object *object, const Property *property)
{
    throw_reflection(vm, "Cannot set read-only property %s::$%s", object->class->name->data, property->name->data);
}

#define REFLECTOR_CLASS(name)                                                                                          \
    NATIVE_CLASS(name) = {                                                                                             \
        .size = sizeof(Reflector), .free = free_reflector, .visit = visit_reflector, .refuse_write = refuse_write}

REFLECTOR_CLASS(ReflectionAttribute);
REFLECTOR_CLASS(ReflectionClass);
REFLECTOR_CLASS(ReflectionClassConstant);
REFLECTOR_CLASS(ReflectionConstant);
REFLECTOR_CLASS(ReflectionExtension);
REFLECTOR_CLASS(ReflectionFiber);
REFLECTOR_CLASS(ReflectionFunctionAbstract);
REFLECTOR_CLASS(ReflectionGenerator);
REFLECTOR_CLASS(ReflectionParameter);
REFLECTOR_CLASS(ReflectionProperty);
REFLECTOR_CLASS(ReflectionReference);
REFLECTOR_CLASS(ReflectionType);

/* How many of the properties $name and $class it has. They are its first slots; ReflectionMethod adds the second. */
static uint32_t label_count(const Object *object)
{
    return object->class->ancestors[object->class->depth && object->class->ancestors[1]->traits & IS_BUILTIN]
        ->slot_count;
}

static Value label_of(const Reflector *reflector, uint32_t which)
{
    return value_string(string_dup(which ? reflector->owner->name : reflector->name));
}

Value reflector_assign(Vm *vm, Object *object, const Reflector *reflector)
{
    Reflector *data = reflector_of(object);
    Value old = data->held;
    uint32_t labels = label_count(object);

    *data = *reflector;
    value_dup(data->held);
    for (uint32_t i = 0; i < labels; i++) {
        Value *slot = &object->slots[object->class->slots[i]->slot];
        value_replace_take(vm->cx, place_deref(slot), label_of(data, i));
    }
    value_release(vm->cx, old);
    return VALUE_NULL;
}

Value reflector_new(Vm *vm, ReflectionClass which, const Reflector *reflector)
{
    Class *class = reflection_class(vm, which);
    Reflector *data = heap_alloc_class(&vm->cx->heap, class->size_class);
    Object *object = (Object *)((char *)data + align_up(sizeof *data, HEAP_GRANULE));

    *data = *reflector;
    value_dup(reflector->held);
    object_register(vm, object, class, class->size_class);
    for (uint32_t i = 0; i < class->slot_count; i++)
        value_store(&object->slots[i], label_of(reflector, i));
    return value_object(object);
}

Value throw_unconstructed(Vm *vm)
{
    return throw_error(vm->cx, "Error", "Internal error: Failed to retrieve the reflection object");
}

Value mark_exception_code(Vm *vm)
{
    vm->cx->exception->slots[EXCEPTION_CODE] = value_int(-1);
    return VALUE_NULL;
}

Class *reflected_class(Vm *vm, Value object_or_name, bool marks_code)
{
    if (value_kind(object_or_name) == KIND_OBJECT)
        return object_or_name.object->class;

    Class *class = class_load(vm, object_or_name.string);
    if (!class && !vm_threw(vm)) {
        throw_reflection(vm, "Class \"%s\" does not exist", object_or_name.string->data);
        if (marks_code)
            mark_exception_code(vm);
    }
    return class;
}

NATIVE_METHOD(Reflector, __clone)
{
    return throw_reflection(vm, "Cannot clone object using __clone()");
}

/* A class constant takes its name from the object's property, which a program can change. NULL after throwing. */
static String *name_peek(Vm *vm, const Reflector *self, Object *object)
{
    if (self->subject != SUBJECT_CLASS_CONSTANT)
        return self->name;

    Value name = value_deref(*object_slot(object, object->class->ancestors[0], "name"));
    if (name.tag != KIND_UNINIT)
        return name.string;
    throw_error(vm->cx, "Error",
                "Typed property ReflectionClassConstant::$name must not be accessed before initialization");
    return NULL;
}

REFLECTOR_METHOD(Reflector, __toString)
{
    if (!name_peek(vm, self, native_this(args)))
        return VALUE_NULL;

    StringBuilder out = {.cx = vm->cx};
    Reflector copy = *self; /* Evaluating a constant may run code that constructs the object again. */

    value_dup(copy.held);
    describe(vm, &out, &copy);
    value_release(vm->cx, copy.held);
    return value_string(builder_finish(&out));
}

REFLECTOR_METHOD(Reflector, setAccessible)
{
    return VALUE_NULL;
}

/* Names */

REFLECTOR_METHOD(Reflector, getName)
{
    String *name = name_peek(vm, self, native_this(args));
    return name ? value_string(string_dup(name)) : VALUE_NULL;
}

/* With its last backslash. A closure's name may hold that of a function, but it is in no namespace. */
static size_t namespace_length(const Reflector *self)
{
    const char *last = self->name->data[0] == '{' ? NULL : memrchr(self->name->data, '\\', self->name->length);
    return last ? (size_t)(last - self->name->data) + 1 : 0;
}

REFLECTOR_METHOD(Reflector, inNamespace)
{
    return value_bool(namespace_length(self));
}

REFLECTOR_METHOD(Reflector, getNamespaceName)
{
    return value_string(string_substring(vm->cx, self->name, 0, MAX(namespace_length(self), 1) - 1));
}

REFLECTOR_METHOD(Reflector, getShortName)
{
    size_t start = namespace_length(self);
    return value_string(string_substring(vm->cx, self->name, start, self->name->length - start));
}

/* Where it is declared */

REFLECTOR_METHOD(Reflector, isInternal)
{
    return value_bool(self->is_builtin);
}

REFLECTOR_METHOD(Reflector, isUserDefined)
{
    return value_bool(!self->is_builtin);
}

REFLECTOR_METHOD(Reflector, getFileName)
{
    if (self->is_builtin || !self->unit)
        return VALUE_FALSE;
    return text_or_false(self->subject & (SUBJECT_FUNCTION | SUBJECT_METHOD) ? function_file(self->function)
                                                                             : self->unit->path);
}

REFLECTOR_METHOD(Reflector, getStartLine)
{
    if (self->is_builtin)
        return VALUE_FALSE;
    return value_int(self->subject == SUBJECT_CLASS ? self->class->info->line : self->function->info->line);
}

REFLECTOR_METHOD(Reflector, getEndLine)
{
    if (self->is_builtin)
        return VALUE_FALSE;
    return value_int(self->subject == SUBJECT_CLASS ? self->class->info->end_line : self->function->info->end_line);
}

const String *reflector_comment(Vm *vm, const Reflector *self)
{
    const String *comment = self->is_builtin ? NULL : self->doc_comment;
    Diagnostic error = {0};

    if (comment && vm->options.repo && !(comment = repo_read_comment(vm->options.repo, comment, &error)))
        fatal_damage(vm, &error);
    return comment;
}

REFLECTOR_METHOD(Reflector, getDocComment)
{
    return text_or_false(reflector_comment(vm, self));
}

REFLECTOR_METHOD(Reflector, getDeclaringClass)
{
    return class_reflector_new(vm, self->owner);
}

REFLECTOR_METHOD(Reflector, isDeprecated)
{
    return value_bool(self->attributes && has_attribute(self->attributes, "Deprecated"));
}

/* Types */

REFLECTOR_METHOD(Reflector, hasType)
{
    return value_bool(self->type && self->type->spelling);
}

REFLECTOR_METHOD(Reflector, getType)
{
    return type_reflector_new(vm, self->type);
}

/* Modifiers */

REFLECTOR_METHOD(Reflector, getModifiers)
{
    uint32_t modifiers = self->modifiers & (MOD_PROMOTED - 1);

    if (self->subject == SUBJECT_CLASS && (modifiers & MOD_READONLY))
        modifiers ^= MOD_READONLY | REPORTED_READONLY_CLASS;
    return value_int(modifiers);
}

#define MODIFIER_TEST(name, modifier)                                                                                  \
    REFLECTOR_METHOD(Reflector, name)                                                                                  \
    {                                                                                                                  \
        return value_bool(self->modifiers & (modifier));                                                               \
    }

MODIFIER_TEST(isPublic, MOD_PUBLIC)
MODIFIER_TEST(isProtected, MOD_PROTECTED)
MODIFIER_TEST(isPrivate, MOD_PRIVATE)
MODIFIER_TEST(isProtectedSet, MOD_PROTECTED_SET)
MODIFIER_TEST(isPrivateSet, MOD_PRIVATE_SET)
MODIFIER_TEST(isStatic, MOD_STATIC)
MODIFIER_TEST(isFinal, MOD_FINAL)
MODIFIER_TEST(isAbstract, MOD_ABSTRACT)
MODIFIER_TEST(isReadOnly, MOD_READONLY)
MODIFIER_TEST(isVirtual, MOD_VIRTUAL)
MODIFIER_TEST(isPromoted, MOD_PROMOTED)
MODIFIER_TEST(isEnumCase, MOD_ENUM_CASE)

NATIVE_METHOD(Reflection, getModifierNames)
{
    /* A word applies if one of its bits is set, and no other bit of its group. */
    static const struct {
        char word[16];
        uint32_t bits, group;
    } words[] = {{"abstract", MOD_ABSTRACT, 0},
                 {"final", MOD_FINAL, 0},
                 {"virtual", MOD_VIRTUAL, 0},
                 {"public", MOD_PUBLIC, MOD_VISIBILITY},
                 {"protected", MOD_PROTECTED, MOD_VISIBILITY},
                 {"private", MOD_PRIVATE, MOD_VISIBILITY},
                 {"protected(set)", MOD_PROTECTED_SET, MOD_SET_VISIBILITY},
                 {"private(set)", MOD_PRIVATE_SET, MOD_SET_VISIBILITY},
                 {"static", MOD_STATIC, 0},
                 {"readonly", MOD_READONLY | REPORTED_READONLY_CLASS, 0}};
    Array *names = array_new(vm->cx, 0);

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if ((args[0].integer & words[i].bits) && !(args[0].integer & words[i].group & ~words[i].bits))
            array_append_take(vm->cx, names, value_text(vm->cx, slice_of(words[i].word)));
    }
    return value_array(names);
}
