/* runtime/lib/reflection/reflector.h: what a reflection object knows about its subject.
 *
 * Every kind of declaration is described by one structure, so the methods that several classes have are written once,
 * as those of `Reflector`. A Reflector that is not in an object owns nothing.
 */
#pragma once

#include "bytecode/attribute_target.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/native.h"
#include "runtime/vm/object.h"
#include "value/string_builder.h"

// clang-format off
/* X(name): the classes, without their common prefix, that builtins make instances of. */
#define REFLECTION_CLASSES(X) \
    X(Class) X(Enum) X(Function) X(Method) X(Parameter) X(Property) X(ClassConstant) X(EnumUnitCase) \
    X(EnumBackedCase) X(NamedType) X(UnionType) X(IntersectionType) X(Attribute) X(Extension) X(Reference)
// clang-format on

typedef enum ReflectionClass {
#define REFLECTION_CLASS(name) REFLECTION_##name,
    REFLECTION_CLASSES(REFLECTION_CLASS)
#undef REFLECTION_CLASS
    REFLECTION_CLASS_COUNT
} ReflectionClass;

typedef enum Subject {
    SUBJECT_NONE, /* the constructor has not run */
    SUBJECT_CLASS = TARGET_CLASS,
    SUBJECT_FUNCTION = TARGET_FUNCTION,
    SUBJECT_METHOD = TARGET_METHOD,
    SUBJECT_PROPERTY = TARGET_PROPERTY,
    SUBJECT_CLASS_CONSTANT = TARGET_CLASS_CONSTANT,
    SUBJECT_PARAMETER = TARGET_PARAMETER,
    SUBJECT_CONSTANT = TARGET_CONSTANT,
    SUBJECT_OTHER = 2 * TARGET_CONSTANT
} Subject;

/* A ReflectionAttribute has the fields of the declaration that bears the attribute, but for `name` and `index`. */
typedef struct Reflector {
    Subject subject;
    uint32_t modifiers;
    uint32_t index; /* of a parameter or an attribute */
    bool is_builtin;
    bool is_invoker; /* it is, or belongs to, the __invoke method of the closure in `held` */
    String *name;
    Class *class; /* through which it was found, or NULL */
    Class *owner; /* which declares it, or NULL */
    SourceUnit *unit;
    String *doc_comment;
    const AttributeList *attributes; /* or NULL */
    const Constraint *type;          /* or NULL */
    union {
        Function *function; /* also of a parameter */
        Property *property; /* NULL for a dynamic one */
        ClassConstant *class_constant;
        Constant *constant;
        const char *spelling; /* of a type, `index` bytes long */
    };
    Value held; /* an object that it is about, or a name that is not static */
} Reflector;

static inline Reflector *reflector_of(const Object *object)
{
    return OBJECT_DATA(Reflector, object);
}

Value throw_unconstructed(Vm *vm) COLD;

/* A method that needs a constructed object, whose data it gets as `self`. */
#define REFLECTOR_METHOD(class, name)                                                                                  \
    static Value class##_##name(Vm *vm, Value *args, const Reflector *self);                                           \
    NATIVE_METHOD(class, name)                                                                                         \
    {                                                                                                                  \
        const Reflector *self = reflector_of(native_this(args));                                                       \
        return self->subject ? class##_##name(vm, args, self) : throw_unconstructed(vm);                               \
    }                                                                                                                  \
    static Value class##_##name(UNUSED Vm *vm, UNUSED Value *args, UNUSED const Reflector *self)

#define throw_reflection(vm, ...) throw_error((vm)->cx, "ReflectionException", __VA_ARGS__)

/* Gives the pending exception the code -1, as PHP does with some. Returns null. */
Value mark_exception_code(Vm *vm) COLD;

Reflector reflect_function(Function *function, Value closure);
Reflector reflect_method(Class *class, Function *method);
Reflector reflect_parameter(const Reflector *function, uint32_t position);
Reflector reflect_property(Class *class, Property *property);
Reflector reflect_dynamic_property(Class *class, String *name);
Reflector reflect_class_constant(ClassConstant *constant);

/* These two are false if the class has no such member. `object` is an instance, or any other kind of value. */
bool reflect_method_named(Vm *vm, Class *class, Value object, Slice name, Reflector *method);
bool reflect_property_named(Vm *vm, Class *class, Value object, String *name, Reflector *property);

Value reflector_new(Vm *vm, ReflectionClass which, const Reflector *reflector);

/* Makes `object` describe this, whatever it described before. Returns null. */
Value reflector_assign(Vm *vm, Object *object, const Reflector *reflector);

/* A ReflectionClass or a ReflectionEnum; null for NULL. */
Value class_reflector_new(Vm *vm, Class *class);

/* A ReflectionMethod for a function that has a class, and otherwise a ReflectionFunction. */
Value function_reflector_new(Vm *vm, Function *function, Value closure);

/* Null where no type is declared. */
Value type_reflector_new(Vm *vm, const Constraint *type);

/* An object's class, or the one that a string names. NULL after throwing, with the code -1 if `marks_code`. */
Class *reflected_class(Vm *vm, Value object_or_name, bool marks_code);

/* An ancestor's private properties, and what the system library hides, do not exist for reflection. */
static inline bool property_is_reflected(const Class *class, const Property *property)
{
    return property && !(property->modifiers & MOD_HIDDEN) &&
           (!(property->modifiers & MOD_PRIVATE) || property->owner == class);
}

/* Empty for anything but an object. A lazy one is initialized. */
const Array *reflected_dynamic_properties(Vm *vm, Value object);

/* The declared property that a ReflectionProperty means on this object, which may have redeclared it; or NULL. */
const Property *reflected_property_of(const Reflector *self, const Object *object);

/* Writes it without running its hooks. */
void reflected_set_raw(Vm *vm, const Reflector *self, Object *object, Value value);

bool parameter_has_default(const Reflector *parameter);
bool property_has_default(const Property *property);

/* Its initial value, or KIND_UNINIT if it has none. */
Value property_default(Vm *vm, const Property *property);

/* The first declaration of the method, as seen from the class through which it was found; or NULL. */
const Function *reflected_prototype(const Reflector *method);

/* The captured and static variables of a function, by name. */
Array *reflected_variables(Vm *vm, const Reflector *function);

/* The name of the extension that has a builtin, or NULL. */
const char *reflected_extension(const Reflector *reflector);

/* Writes what __toString gives for a declaration. */
void describe(Vm *vm, StringBuilder *out, const Reflector *reflector);

/* Writes a constant expression: `text`, if it is not a literal. */
void describe_initializer(Vm *vm, StringBuilder *out, const Initializer *initializer, const String *text);

/* NULL if it has none. Nothing else may read `doc_comment`, which is not checked yet. */
const String *reflector_comment(Vm *vm, const Reflector *self);

static inline Value text_or_false(const String *text)
{
    return text ? value_string(string_dup(text)) : VALUE_FALSE;
}
