/* model/linking.h: the state of linking one class, shared by the linker's files. */
#pragma once

#include "model/link.h"

typedef struct Linking {
    Linker *linker;
    Arena *arena;
    Class *class;
    Link link;
    bool failed;
    bool is_last_chance;
    const String *missing;       /* the first class that a check of variance could not find */
    VEC(Obligation) from_traits; /* abstract trait methods, to check once the class has all its own */
} Linking;

typedef enum Verdict {
    VERDICT_YES,
    VERDICT_UNKNOWN,
    VERDICT_NO
} Verdict;

/* A declared type, with the class that gives `self`, `parent` and `static` their meaning. */
typedef struct ScopedType {
    const Constraint *constraint;
    const Class *scope;
} ScopedType;

/* Each keeps the first failure only, and returns false. The place is the class's, or the method's. */
bool link_fail(Linking *linking, const char *format, ...) PRINTF_LIKE(2, 3);
bool link_fail_at(Linking *linking, const Function *method, const char *format, ...) PRINTF_LIKE(3, 4);
void link_report(Linking *linking, ErrorLevel level, struct SourceUnit *unit, uint32_t line, const char *text);

static inline void *add_member(Linking *linking, NameMap *members, const String *name, void *member)
{
    return *name_map_place(linking->arena, members, string_slice(name)) = member;
}

/* signature.c */
const char *type_text(Arena *arena, ScopedType type);

/* variance.c. An obligation that cannot be decided yet is added to the link. */
Verdict type_is_subtype(Linking *linking, ScopedType sub, ScopedType super);
bool types_are_equal(Linking *linking, ScopedType a, ScopedType b);
void check_obligation(Linking *linking, Obligation obligation);

/* methods.c */
Function *method_new(Linking *linking, struct SourceUnit *unit, uint32_t index);
void check_override(Linking *linking, Function *method, const Function *inherited, bool checks_visibility);
void inherit_methods(Linking *linking, const Class *from);
void build_vtable(Linking *linking);
void check_abstract_members(Linking *linking);
void check_override_attributes(Linking *linking);

/* properties.c */
Property *property_new(Linking *linking, const PropertyInfo *info, struct SourceUnit *unit);
ClassConstant *constant_new(Linking *linking, const ConstantInfo *info, struct SourceUnit *unit);
void inherit_properties(Linking *linking, const Class *from);
void inherit_constants(Linking *linking, const Class *from);
void assign_slots(Linking *linking);
void check_hooks(Linking *linking);

/* traits.c */
void use_traits(Linking *linking);
void use_trait_members(Linking *linking, const Class *trait);
