#include "inspect/print_type.h"

#include "base/vec.h"
#include "bytecode/words.h"
#include "inspect/print_value.h"

typedef struct OpenShape {
    const ArrayShape *shape;
    uint32_t next;
} OpenShape;

/* Names joined by |. `any` is every kind of value, `bool` is both booleans, and `never` is no kind at all. */
static void print_kinds(Buffer *out, KindMask kinds)
{
    vocabulary_print(out, WORDS_KINDS, kinds, "|");
}

static void print_up_to_shape_types(Buffer *out, InferredType type)
{
    print_kinds(out, type.class_name ? type.bits & ~TYPE_EXACT_CLASS : type.bits);
    if (type.class_name) {
        buffer_append(out, type.bits & TYPE_EXACT_CLASS ? SLICE("=") : SLICE("<="));
        print_quoted(out, string_slice(type.class_name));
    }
    if (type.shape) {
        buffer_append_byte(out, ':');
        vocabulary_print(out, WORDS_SHAPES, type.shape->kind, "");
        buffer_append_byte(out, '<');
    }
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
