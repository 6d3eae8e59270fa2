/* model/class.h: a linked class, with everything that it inherits and takes from traits.
 *
 * Invariant: a subclass keeps the slot of every property, and the vtable slot of every method, of its parent. So code
 * in a class reaches the members of $this without looking at its class.
 */
#pragma once

#include "base/name_map.h"
#include "model/function.h"

/* What the payload of a KIND_UNINIT property slot says. */
typedef enum SlotState {
    SLOT_UNINITIALIZED, /* a typed property that never had a value: a write skips __set */
    SLOT_UNSET,
    /* Every access takes the slow path: the object is lazy, or this class has given hooks to an inherited property,
     * whose value has therefore moved to a new slot. */
    SLOT_INTERCEPTED
} SlotState;

typedef struct Property {
    String *name;
    const PropertyInfo *info;
    uint32_t modifiers;
    uint32_t slot;                    /* NO_INDEX if it is static or virtual */
    Class *owner;                     /* the class that declares it, or uses the trait that does */
    const struct Property *prototype; /* the first declaration in the line of inheritance; may be itself */
    Function *hooks[HOOK_COUNT];
    struct SourceUnit *unit; /* of `info` */
    Value static_value;      /* the runtime's; a subclass that does not redeclare it shares this Property */
    String *mangled_name;    /* the runtime's; NULL until it is needed */
} Property;

typedef struct ClassConstant {
    String *name;
    const ConstantInfo *info;
    uint32_t modifiers;
    Class *owner;
    struct SourceUnit *unit;
    Value value; /* the runtime's; KIND_UNINIT until it is evaluated */
    bool evaluating, is_warning;
} ClassConstant;

typedef enum Magic {
    MAGIC_CONSTRUCT,
    MAGIC_DESTRUCT,
    MAGIC_GET,
    MAGIC_SET,
    MAGIC_ISSET,
    MAGIC_UNSET,
    MAGIC_CALL,
    MAGIC_CALL_STATIC,
    MAGIC_INVOKE,
    MAGIC_TO_STRING,
    MAGIC_CLONE,
    /* These are set only where the class implements the interface. */
    MAGIC_OFFSET_GET,
    MAGIC_OFFSET_SET,
    MAGIC_OFFSET_EXISTS,
    MAGIC_OFFSET_UNSET,
    MAGIC_COUNT,
    MAGIC_GET_ITERATOR,
    MAGIC_REWIND,
    MAGIC_VALID,
    MAGIC_CURRENT,
    MAGIC_KEY,
    MAGIC_NEXT,
    MAGIC_LIMIT
} Magic;

/* Facts that linking derives, inherited ones included. */
typedef enum Traits {
    IS_BUILTIN = 1,
    IS_TRAVERSABLE = 2,
    IS_THROWABLE = 4,
    HAS_HOOKS = 8,
    ALLOWS_DYNAMIC_PROPERTIES = 16,
    FORBIDS_DYNAMIC_PROPERTIES = 32,
    IS_NOT_SERIALIZABLE = 64,
    IS_NOT_CLONEABLE = 128
} Traits;

struct Class {
    /* The runtime's, set by class_prepare. */
    Value *defaults;      /* of each slot */
    uint32_t slot_count;  /* the linker's */
    SizeClass size_class; /* of an instance, with its native data */
    bool is_prepared;
    bool is_plain; /* prepared, instantiable and not native: an instance is just its header and `defaults` */
    const struct NativeClass *native; /* its own or the nearest ancestor's, or NULL; set when it is declared */

    Function **vtable;
    Class **ancestors; /* from the root, at 0, to the class itself, at `depth` */
    uint32_t depth;
    uint32_t interface_id; /* of an interface: its bit. NO_INDEX for any other kind */
    uint32_t interface_words;
    uint64_t *interface_bits; /* the interfaces that it implements or extends, or is */
    Function *magic[MAGIC_LIMIT];

    String *name;
    const ClassInfo *info;
    ClassKind kind;
    uint32_t modifiers;
    uint32_t traits;
    uint32_t vtable_count;
    Class *parent;
    VEC(Class *) interfaces; /* all of them, in PHP's order */
    VEC(Class *) used_traits;

    /* Each in PHP's order, with the private methods and properties of ancestors where no other has the name. */
    NameMap methods;    /* of Function */
    NameMap properties; /* of Property, static ones too */
    NameMap constants;  /* of ClassConstant */
    Property **slots;   /* the property that is listed at each slot; NULL at a new slot that only holds a moved value */

    struct SourceUnit *unit;
    const Array *listed_names; /* the runtime's: the slots that listings show, by their mangled names */
    Array *cases_by_value;     /* the runtime's: of a backed enum that is prepared */
    NameMap stand_ins[2]; /* the runtime's: the Functions that forward to __call and to __callStatic, by exact name */
};

ALWAYS_INLINE bool class_has_ancestor(const Class *class, const Class *ancestor, uint32_t depth)
{
    return class->depth >= depth && class->ancestors[depth] == ancestor;
}

ALWAYS_INLINE bool class_has_interface(const Class *class, uint32_t id)
{
    return id / 64 < class->interface_words && class->interface_bits[id / 64] >> id % 64 & 1;
}

/* Whether `class` is `other`, extends it or implements it. */
ALWAYS_INLINE bool class_is_a(const Class *class, const Class *other)
{
    return other->interface_id == NO_INDEX ? class_has_ancestor(class, other, other->depth)
                                           : class_has_interface(class, other->interface_id);
}

/* The rule for protected members. `scope` may be NULL. */
static inline bool class_is_related(const Class *scope, const Class *owner)
{
    return scope && (class_is_a(scope, owner) || class_is_a(owner, scope));
}

static inline Function *class_find_method(const Class *class, Slice name)
{
    return name_map_find(&class->methods, name);
}

static inline Property *class_find_property(const Class *class, const String *name)
{
    return name_map_find_hashed(&class->properties, string_slice(name), string_hash(name));
}

static inline ClassConstant *class_find_constant(const Class *class, const String *name)
{
    return name_map_find_hashed(&class->constants, string_slice(name), string_hash(name));
}
