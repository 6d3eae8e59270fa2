#include "bytecode/constraint_text.h"

#include "base/split.h"

const TypeKeyword type_keywords[] = {
    {"mixed", MAY_BE_ANY, 0},       {"static", 0, CONSTRAINT_STATIC}, {"callable", 0, CONSTRAINT_CALLABLE},
    {"object", MAY_BE_OBJECT, 0},   {"array", MAY_BE_ARRAY, 0},       {"string", MAY_BE_STRING, 0},
    {"int", MAY_BE_INT, 0},         {"float", MAY_BE_DOUBLE, 0},      {"bool", MAY_BE_BOOL, 0},
    {"false", MAY_BE_FALSE, 0},     {"true", MAY_BE_TRUE, 0},         {"void", 0, CONSTRAINT_VOID},
    {"never", 0, CONSTRAINT_NEVER}, {"null", MAY_BE_NULL, 0},
};

const TypeKeyword iterable_keyword = {"iterable", MAY_BE_ARRAY, CONSTRAINT_ITERABLE};

static bool is_class_name(Slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        if (strchr(" ?()", name.data[i]))
            return false;
    }
    return name.length > 0;
}

static bool add_intersection(Constraint *constraint, LiteralPool *pool, Slice text)
{
    StringList classes = {0};

    if (slice_starts_with(text, SLICE("(")) && slice_ends_with(text, SLICE(")")))
        text = (Slice){text.data + 1, text.length - 2};
    while (text.data) {
        Slice name = slice_take_part(&text, '&');
        if (!is_class_name(name))
            return false;
        VEC_PUSH(pool->arena, classes, literal_string(pool, name));
    }
    VEC_PUSH(pool->arena, constraint->classes, classes);
    return true;
}

static bool add_keyword(Constraint *constraint, const TypeKeyword *keyword, Slice text)
{
    if (!slice_equal_folded(text, slice_of(keyword->name)))
        return false;
    constraint->kinds |= keyword->kinds;
    constraint->flags |= keyword->flags;
    return true;
}

static bool add_alternative(Constraint *constraint, LiteralPool *pool, Slice text)
{
    for (size_t i = 0; i < COUNT_OF(type_keywords); i++) {
        if (add_keyword(constraint, &type_keywords[i], text))
            return true;
    }
    return add_intersection(constraint, pool,
                            add_keyword(constraint, &iterable_keyword, text) ? SLICE("Traversable") : text);
}

bool constraint_from_text(Constraint *constraint, LiteralPool *pool, Slice text)
{
    bool is_nullable = slice_starts_with(text, SLICE("?"));

    *constraint = (Constraint){.spelling = literal_string(pool, text), .kinds = is_nullable ? MAY_BE_NULL : 0};
    for (Slice rest = slice_from(text, is_nullable); rest.data;) {
        if (!add_alternative(constraint, pool, slice_take_part(&rest, '|')))
            return false;
    }
    return true;
}
