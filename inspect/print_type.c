#include "inspect/print_type.h"

#include "base/vec.h"
#include "inspect/print_value.h"

typedef struct OpenShape {
    const ArrayShape *shape;
    uint32_t next;
} OpenShape;

/* A name is used where a type has all of its bits, and none of them has been named by an earlier row. */
static const struct {
    char name[16];
    uint32_t bits;
} kind_names[] = {
    {"uninit", MAY_BE_UNINIT},
    {"static-string", MAY_BE_STRING | TYPE_STATIC_STRINGS},
    {"static-array", MAY_BE_ARRAY | TYPE_STATIC_ARRAYS},
    {"any", MAY_BE_ANY},
    {"null", MAY_BE_NULL},
    {"bool", MAY_BE_BOOL},
    {"false", MAY_BE_FALSE},
    {"true", MAY_BE_TRUE},
    {"int", MAY_BE_INT},
    {"double", MAY_BE_DOUBLE},
    {"string", MAY_BE_STRING},
    {"array", MAY_BE_ARRAY},
    {"resource", MAY_BE_RESOURCE},
    {"ref", MAY_BE_REF},
    {"object", MAY_BE_OBJECT},
};

void print_kinds(Buffer *out, KindMask kinds)
{
    size_t start = out->length;

    for (size_t i = 0; i < COUNT_OF(kind_names); i++) {
        if ((kinds & kind_names[i].bits) != kind_names[i].bits)
            continue;
        buffer_format(out, "%s%s", out->length > start ? "|" : "", kind_names[i].name);
        kinds &= ~kind_names[i].bits;
    }
    if (out->length == start)
        buffer_append(out, SLICE("never"));
}

static void print_up_to_shape_types(Buffer *out, InferredType type)
{
    static const char shape_names[][8] = {[SHAPE_LIST] = "list", [SHAPE_RECORD] = "record", [SHAPE_MAP] = "map"};

    print_kinds(out, type.bits);
    if (type.class_name) {
        buffer_append(out, type.bits & TYPE_EXACT_CLASS ? SLICE("=") : SLICE("<="));
        print_quoted(out, string_slice(type.class_name));
    }
    if (type.shape)
        buffer_format(out, ":%s<", shape_names[type.shape->kind]);
}

/* Writes what comes before a shape's next type, and returns that type. */
static InferredType begin_member(Buffer *out, OpenShape *open)
{
    if (open->next)
        buffer_append(out, SLICE(", "));
    if (open->shape->kind == SHAPE_RECORD) {
        print_value(out, key_value(array_key_at(open->shape->keys, open->next)));
        buffer_append(out, SLICE(": "));
    }
    return open->shape->types[open->next++];
}

void print_type(Buffer *out, InferredType type)
{
    Arena scratch = {0};
    VEC(OpenShape) open = {0};

    for (;; type = begin_member(out, &VEC_LAST(open))) {
        print_up_to_shape_types(out, type);
        if (type.shape)
            VEC_PUSH(&scratch, open, (OpenShape){type.shape, 0});
        for (; open.count && VEC_LAST(open).next == VEC_LAST(open).shape->type_count; open.count--)
            buffer_append_byte(out, '>');
        if (!open.count)
            break;
    }
    arena_free(&scratch);
}
