/* model/link.h: linking a class's declaration with its parent, interfaces and traits, by PHP's rules.
 *
 * Linking runs no code and declares nothing: it returns the class with what PHP would say about it, so a caller may
 * also try it and drop the result. Checks of variance that name a class which is not declared yet come back as
 * obligations, to be settled once the class is visible and autoloaders have had their turn.
 */
#pragma once

#include "model/class.h"

typedef struct Linker {
    Arena *arena;
    void *context;
    /* A new Function for a declaration, with `native` and `is_builtin` set. */
    Function *(*make_function)(void *context, struct SourceUnit *unit, uint32_t index);
    /* A declared class, hidden builtin ones included, or NULL. It runs no code. */
    Class *(*find_class)(void *context, Slice name);
    /* Whether the constant expressions of two clashing trait members are equal. */
    bool (*same_value)(void *context, Class *scope, const Initializer *a, struct SourceUnit *a_unit,
                       const Initializer *b, struct SourceUnit *b_unit);
    uint32_t interface_count;
} Linker;

/* The parent, interfaces and traits are those that `info` names, in its order. The linker checks their kinds. */
typedef struct LinkRequest {
    const ClassInfo *info;
    struct SourceUnit *unit;
    String *name;
    bool is_builtin;
    Class *parent;
    Class *const *interfaces;
    Class *const *traits;
} LinkRequest;

typedef struct LinkMessage {
    ErrorLevel level; /* E_COMPILE_ERROR only in the last one, if linking failed */
    struct SourceUnit *unit;
    uint32_t line;
    const char *text;
} LinkMessage;

typedef VEC(LinkMessage) LinkMessages;

/* A member of `class` that must be compatible with an inherited one. */
typedef struct Obligation {
    Class *class;
    const Function *method, *inherited_method;
    const Property *property, *inherited_property;
    const ClassConstant *constant, *inherited_constant;
    const String *missing; /* a class that the answer depends on */
} Obligation;

typedef struct Link {
    Class *class; /* NULL if it failed */
    LinkMessages messages;
    VEC(Obligation) obligations;
    VEC(const String *) wanted; /* the classes that those need, in the order in which PHP loads them */
} Link;

/* An enum gets its members from the hidden builtin traits UnitEnumMembers ($name, in slot 0, and cases), and
 * IntEnumMembers or StringEnumMembers ($value, in slot 1, from and tryFrom). */
Link class_link(Linker *linker, const LinkRequest *request);

/* Checks again. False if it still depends on `missing`, which may now be another class; with `is_last_chance` that is
 * reported instead. */
bool obligation_settle(Linker *linker, Obligation *obligation, bool is_last_chance, LinkMessages *messages);

/* As PHP's messages show it, such as "& Cart::add(int $count = 1): static". */
const char *function_signature(Arena *arena, const Function *function);

/* "class", "interface", "trait" or "enum"; and "public", "protected" or "private". */
const char *class_kind_word(const Class *class, bool capital);
const char *visibility_word(uint32_t modifiers);
