/* runtime/lib/serialize/nesting.h: what writing and reading share: the calls in progress, and incomplete objects. */
#pragma once

#include "runtime/lib/serialize/serialize.h"

/* The states that a nested call would join, or NULL. */
typedef struct Nesting {
    Serializer *serializer;
    Unserializer *unserializer;
    uint32_t locks; /* while there is one, calls neither join a state nor offer theirs */
} Nesting;

Nesting *nesting_of(Vm *vm);

/* Calls a magic method, whose own uses of serialize and unserialize stand alone. */
Value call_unnested(Vm *vm, Object *object, Function *method, const Value *args, uint32_t argc);

bool class_is_serializable_itself(Vm *vm, const Class *class);

/* An object of __PHP_Incomplete_Class stands in for one whose class is unknown, and keeps that name in a property. */
#define INCOMPLETE_NAME_PROPERTY "__PHP_Incomplete_Class_Name"

Object *incomplete_new(Vm *vm, String *class_name);
bool object_is_incomplete(const Object *object);

/* NULL if it has none. */
String *incomplete_name_peek(const Object *object);
