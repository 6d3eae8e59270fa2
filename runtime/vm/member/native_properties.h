/* runtime/vm/member/native_properties.h: public properties whose values a native class keeps in its C data. */
#pragma once

#include "runtime/vm/object.h"

typedef struct NativeProperties {
    bool (*serves)(const Object *object, const String *name);
    Value (*read)(Vm *vm, Object *object, const String *name);
    void (*write)(Vm *vm, Object *object, const String *name, Value value); /* NULL if they are readonly */
    void (*unset)(Vm *vm, Object *object, const String *name);              /* NULL if that does nothing */
    void (*list)(Vm *vm, Object *object, Array *listing); /* adds them, for get_object_vars and foreach */
} NativeProperties;

/* NULL for most objects. */
static inline const NativeProperties *native_properties(const Object *object)
{
    return UNLIKELY(object->class->native) ? object->class->native->properties : NULL;
}

static inline bool property_is_native(const Object *object, const String *name)
{
    return native_properties(object) && native_properties(object)->serves(object, name);
}
