/* runtime/lib/reflection/type.c: ReflectionType and its subclasses.
 *
 * A constraint's spelling lists its members in PHP's order, so each member is just a part of that text.
 */
#include "runtime/lib/reflection/reflector.h"

static Slice spelling_of(const Reflector *self)
{
    return (Slice){self->spelling, self->index};
}

static Value type_new(Vm *vm, const Constraint *whole, Slice spelling)
{
    Reflector type = {
        .subject = SUBJECT_OTHER, .type = whole, .spelling = spelling.data, .index = (uint32_t)spelling.length};
    ReflectionClass which = REFLECTION_NamedType;

    if (memchr(spelling.data, '|', spelling.length))
        which = REFLECTION_UnionType;
    else if (memchr(spelling.data, '&', spelling.length))
        which = REFLECTION_IntersectionType;
    return reflector_new(vm, which, &type);
}

Value type_reflector_new(Vm *vm, const Constraint *type)
{
    if (!type || !type->spelling)
        return VALUE_NULL;
    if (type->flags & CONSTRAINT_ITERABLE)
        return type_new(vm, type, type->kinds & MAY_BE_NULL ? SLICE("?iterable") : SLICE("iterable"));
    return type_new(vm, type, string_slice(type->spelling));
}

/* One of the constraint's own strings where it can be, as those are static and have their hash. */
static Value text_of(Vm *vm, const Constraint *whole, Slice text)
{
    if (text.data == whole->spelling->data && text.length == whole->spelling->length)
        return value_string(whole->spelling);
    if (whole->classes.count && slice_equal(text, string_slice(whole->classes.items[0].items[0])))
        return value_string(whole->classes.items[0].items[0]);
    return value_text(vm->cx, text);
}

static Slice name_of(const Reflector *self)
{
    return slice_from(spelling_of(self), self->spelling[0] == '?');
}

REFLECTOR_METHOD(ReflectionType, __toString)
{
    return text_of(vm, self->type, spelling_of(self));
}

REFLECTOR_METHOD(ReflectionType, allowsNull)
{
    Slice text = spelling_of(self);
    return value_bool(text.data[0] == '?' || slice_equal(text, SLICE("mixed")) || slice_equal(text, SLICE("null")) ||
                      slice_ends_with(text, SLICE("|null")));
}

REFLECTOR_METHOD(ReflectionNamedType, getName)
{
    return text_of(vm, self->type, name_of(self));
}

REFLECTOR_METHOD(ReflectionNamedType, isBuiltin)
{
    VEC_EACH (intersection, self->type->classes) {
        VEC_EACH (class, *intersection) {
            if (slice_equal(string_slice(*class), name_of(self)))
                return VALUE_FALSE;
        }
    }
    return value_bool(!slice_equal(name_of(self), SLICE("static")));
}

static Value list_members(Vm *vm, const Reflector *self, char separator)
{
    Array *members = array_new(vm->cx, 2);
    const char *start = self->spelling, *end = start + self->index;

    while (start < end) {
        const char *stop = memchr(start, separator, (size_t)(end - start));
        size_t length = (size_t)((stop ? stop : end) - start), brackets = *start == '(';
        array_append_take(vm->cx, members, type_new(vm, self->type, (Slice){start + brackets, length - 2 * brackets}));
        start += length + 1;
    }
    return value_array(members);
}

REFLECTOR_METHOD(ReflectionUnionType, getTypes)
{
    return list_members(vm, self, '|');
}

REFLECTOR_METHOD(ReflectionIntersectionType, getTypes)
{
    return list_members(vm, self, '&');
}
