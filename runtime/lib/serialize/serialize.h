/* runtime/lib/serialize/serialize.h: PHP's serialization format, for builtins that write or read values in it.
 *
 * The values of one text are numbered so that later ones can refer to them. A Serializable's methods continue the
 * numbering of the call that they run under, so `_begin` joins that call's state where there is one.
 */
#pragma once

#include "runtime/vm/vm.h"
#include "value/string_builder.h"

typedef struct Serializer Serializer;
typedef struct Unserializer Unserializer;

Serializer *serializer_begin(Vm *vm);
void serializer_write(Serializer *serializer, StringBuilder *out, Value value);
void serializer_end(Serializer *serializer);

Unserializer *unserializer_begin(Vm *vm);

/* Reads one value at `*offset`, and moves that past it, or to the fault. The result is uninitialized if the text is
 * malformed or something threw. It may be a reference. */
Value unserializer_read(Unserializer *unserializer, Slice text, size_t *offset);

/* The outermost one calls __wakeup and __unserialize on the objects that were read. */
void unserializer_end(Unserializer *unserializer);

/* Sets properties as unserialize does, from an array with mangled names as keys. False after throwing. */
bool object_restore_properties(Vm *vm, Object *object, const Array *properties);
