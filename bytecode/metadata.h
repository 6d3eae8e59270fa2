/* bytecode/metadata.h: what a unit declares, apart from code.
 *
 * The representation holds these structures, the emitter stores them and the loader reads them back. Functions and
 * classes refer to one another by their index in the unit. Strings are static, and NULL where absent. Class and
 * function names are fully qualified, without a leading backslash; variable and property names have no dollar.
 */
#pragma once

#include "base/vec.h"
#include "bytecode/opcode.h"
#include "bytecode/type.h"

typedef VEC(String *) StringList;

/* The values are those that PHP's reflection reports. */
typedef enum Modifiers {
    MOD_PUBLIC = 1,
    MOD_PROTECTED = 2,
    MOD_PRIVATE = 4,
    MOD_STATIC = 16,
    MOD_FINAL = 32,
    MOD_ABSTRACT = 64,
    MOD_READONLY = 128,
    MOD_VIRTUAL = 512, /* a hooked property that stores nothing */
    MOD_PUBLIC_SET = 1024,
    MOD_PROTECTED_SET = 2048,
    MOD_PRIVATE_SET = 4096,
    MOD_VISIBILITY = MOD_PUBLIC | MOD_PROTECTED | MOD_PRIVATE,
    MOD_SET_VISIBILITY = MOD_PUBLIC_SET | MOD_PROTECTED_SET | MOD_PRIVATE_SET,
    /* Kiln's own, which reflection masks out. */
    MOD_PROMOTED = 1 << 20,
    MOD_HIDDEN = 1 << 21, /* a part of the system library that only system code can see */
    MOD_ENUM_CASE = 1 << 22,
    MOD_TYPE_CONSTANT = 1 << 23
} Modifiers;

/* A constant expression: a literal, or else a function of no parameters that computes it in the owner's class scope.
 * A zeroed one is absent (function 0 is the pseudomain). */
typedef struct Initializer {
    Value value;
    uint32_t function;
} Initializer;

static inline bool initializer_is_present(const Initializer *initializer)
{
    return initializer->value.tag != KIND_UNINIT || initializer->function;
}

typedef enum ConstraintFlags {
    CONSTRAINT_CALLABLE = 1,
    CONSTRAINT_ITERABLE = 2, /* `kinds` has MAY_BE_ARRAY and `classes` has Traversable, as one keyword */
    CONSTRAINT_STATIC = 4,
    CONSTRAINT_VOID = 8,
    CONSTRAINT_NEVER = 16
} ConstraintFlags;

/* A declared type: a union of kinds, keywords and intersections of classes. `mixed` is MAY_BE_ANY. */
typedef struct Constraint {
    String *spelling; /* as PHP prints it; NULL where no type is declared, and then the rest is zero */
    KindMask kinds;
    uint32_t flags;
    VEC(StringList) classes; /* "self" and "parent" stand for themselves where the class is not known */
} Constraint;

typedef struct AttributeArgument {
    String *name;
    Initializer value;
    String *text; /* of a value that is not a literal */
} AttributeArgument;

typedef struct Attribute {
    String *name;
    uint32_t line;
    VEC(AttributeArgument) arguments;
} Attribute;

typedef VEC(Attribute) AttributeList;

static inline bool has_attribute(const AttributeList *attributes, const char *name)
{
    VEC_EACH (attribute, *attributes) {
        if (slice_equal_folded(string_slice(attribute->name), slice_of(name)))
            return true;
    }
    return false;
}

typedef enum ParamFlags {
    PARAM_BY_REF = 1,
    PARAM_VARIADIC = 2,
    PARAM_PROMOTED = 4,
    PARAM_PREFERS_REF = 8,     /* of a native function: by reference where the argument allows it */
    PARAM_NO_DEFAULT = 16,     /* of a native function: optional, and uninitialized when omitted */
    PARAM_NAMES_CONSTANT = 32, /* the default is just a constant, and `default_text` is its full name */
    PARAM_UNCHECKED = 64       /* of a native function: it checks the argument itself, and the type is for reflection */
} ParamFlags;

/* Parameter i is local i. */
typedef struct ParamInfo {
    String *name;
    uint32_t flags;
    uint32_t line;
    Constraint constraint;
    Initializer default_value; /* the same value that the DV entry computes, for evaluating it alone */
    String *default_text;
    AttributeList attributes;
} ParamInfo;

typedef struct Capture {
    uint32_t local; /* of the closure's own function */
    bool by_ref;
    bool implicit; /* by an arrow function: an unset variable is skipped without a warning */
} Capture;

typedef struct StaticInfo {
    String *name;
    Value literal; /* the initial value if it is one, for reflection */
} StaticInfo;

typedef enum FuncFlags {
    FUNC_PSEUDOMAIN = 1 << 0,
    FUNC_HOISTED = 1 << 1, /* declared as soon as its unit is included */
    FUNC_CLOSURE = 1 << 2,
    FUNC_INITIALIZER = 1 << 3, /* computes an Initializer; traces do not show it as a call */
    FUNC_GENERATOR = 1 << 4,
    FUNC_PAIR_GENERATOR = 1 << 5,
    FUNC_ASYNC = 1 << 6,
    FUNC_RETURNS_REF = 1 << 7,
    FUNC_STRICT_TYPES = 1 << 8,
    FUNC_NATIVE = 1 << 9,             /* has no body: the host binds it */
    FUNC_VARIABLES_BY_NAME = 1 << 10, /* may use $$, extract, compact, get_defined_vars, include or eval */
    FUNC_READS_ARGUMENTS = 1 << 11,   /* may use func_get_args or its kin */
    FUNC_USES_THIS = 1 << 12,
    FUNC_TENTATIVE_RETURN = 1 << 13, /* an overrider that ignores the return type is only deprecated */
    FUNC_DEPRECATED = 1 << 14,       /* has #[\Deprecated] */
    FUNC_NO_DISCARD = 1 << 15        /* has #[\NoDiscard] */
} FuncFlags;

/* What a native function may do beyond computing its result, writing its by-reference arguments, raising diagnostics
 * and throwing. None at all means pure. */
typedef enum Effects {
    EFFECT_READS_VM = 1, /* settings, declarations, objects */
    EFFECT_WRITES_VM = 2,
    EFFECT_READS_EXTERNAL = 4,
    EFFECT_WRITES_EXTERNAL = 8,
    EFFECT_CALLS_BACK = 16,
    EFFECT_USES_CALLER = 32, /* its caller's variables or arguments; it cannot be called dynamically */
    EFFECTS_UNDECLARED = 31
} Effects;

typedef struct FuncInfo {
    String *name; /* without its class. A hook is "$property::get"; a closure is as PHP's traces show it */
    uint32_t flags;
    uint32_t modifiers;
    uint32_t effects;
    uint32_t line, end_line;
    String *doc_comment;
    String *original_file; /* where that is not the unit's path */
    String *native_name;   /* the name that a native function is bound by, where that is not its own */
    AttributeList attributes;
    VEC(ParamInfo) params;
    uint32_t required_count;
    Constraint returns;
    VEC(Capture) captures;
    VEC(StaticInfo) statics;
} FuncInfo;

/* Whether it is a function or a method that code can call by its name. */
static inline bool function_is_named(const FuncInfo *info)
{
    return !(info->flags & (FUNC_PSEUDOMAIN | FUNC_CLOSURE | FUNC_INITIALIZER));
}

typedef struct PropertyInfo {
    String *name;
    uint32_t modifiers;
    uint32_t line;
    Constraint constraint;
    Initializer default_value;
    String *default_text;       /* of one that is not a literal */
    uint32_t hooks[HOOK_COUNT]; /* functions, or 0 */
    String *doc_comment;
    AttributeList attributes;
    InferredType inferred; /* zero bits where nothing is known */
} PropertyInfo;

/* Of a class or a unit. An enum case's `value` is its backing value, if it has one. */
typedef struct ConstantInfo {
    String *name;
    uint32_t modifiers;
    uint32_t line;
    Constraint constraint;
    Initializer value;
    String *doc_comment;
    AttributeList attributes;
} ConstantInfo;

/* `trait::method insteadof excluded`, or, where that list is empty, `[trait::]method as [modifiers] [alias]`. */
typedef struct TraitRule {
    String *trait, *method, *alias;
    uint32_t modifiers;
    StringList excluded;
} TraitRule;

typedef struct Requirement {
    String *name;
    bool implements; /* or else extends */
} Requirement;

typedef enum ClassKind {
    CLASS_PLAIN,
    CLASS_INTERFACE,
    CLASS_TRAIT,
    CLASS_ENUM
} ClassKind;

typedef enum Hoisting {
    HOIST_NEVER,
    HOIST_IF_LINKABLE, /* when its unit is included, if that needs no class that is not declared yet */
    HOIST_ALWAYS
} Hoisting;

typedef enum ClassFlags {
    CLASS_ANONYMOUS = 1, /* `name` is the part before the NUL byte; the runtime adds the place */
    CLASS_NOT_SERIALIZABLE = 2,
    CLASS_NOT_CLONEABLE = 4,
    CLASS_NO_DYNAMIC_PROPERTIES = 8,
    CLASS_NATIVE = 16 /* the host binds its behaviour */
} ClassFlags;

typedef struct ClassInfo {
    String *name;
    ClassKind kind;
    uint32_t flags;
    uint32_t modifiers;
    Hoisting hoisting;
    uint32_t line, end_line;
    String *doc_comment;
    AttributeList attributes;
    String *parent;
    StringList interfaces; /* as written: without Stringable, UnitEnum or BackedEnum where those are implied */
    StringList traits;
    VEC(TraitRule) trait_rules;
    VEC(Requirement) requirements;
    KindMask enum_base; /* MAY_BE_INT, MAY_BE_STRING or 0 */
    VEC(ConstantInfo) constants;
    VEC(PropertyInfo) properties;
    IndexList methods;
    /* The emitter's: the instruction that defines the class, by function and offset, or NO_INDEX for both. */
    uint32_t defining_function, defining_offset;
} ClassInfo;

typedef struct TypeAlias {
    String *name;
    Constraint constraint;
    AttributeList attributes;
} TypeAlias;

/* Raised each time the unit is included, before anything is hoisted. */
typedef struct UnitMessage {
    ErrorLevel level; /* E_PARSE throws a ParseError, and E_ERROR a CompileError; E_COMPILE_ERROR is fatal */
    uint32_t line;
    String *text;
} UnitMessage;

typedef enum UnitFlags {
    UNIT_MERGE_ONLY = 1, /* hoisting is all that including it does: the pseudomain just returns 1 */
    UNIT_SYSTEM = 2,     /* a part of the system library: what it declares is builtin, and loaded by name */
    UNIT_CLOSED = 4, /* the optimizer has relied on there being no late code, so there may be none once it is read */
    UNIT_STANDALONE = 8,     /* it has relied on there being no host, which may then only run the entry */
    UNIT_KNOWS_BUILTINS = 16 /* it has relied on a builtin's name meaning that builtin */
} UnitFlags;

typedef struct UnitInfo {
    String *path;
    uint64_t content_hash;
    int32_t priority; /* units with a higher one come first in the repo */
    uint32_t flags;
    int64_t halt_offset; /* __COMPILER_HALT_OFFSET__, or 0 */
    VEC(UnitMessage) messages;
    VEC(ConstantInfo) constants; /* those with a value are hoisted; the others hold attributes for DefineConstant */
    VEC(TypeAlias) aliases;
} UnitInfo;

/* Part of a function's body, as the loader does not need it before the first call. */
typedef struct LocalInfo {
    String *name;      /* NULL for a front end's temporary */
    InferredType type; /* of everything that the local ever holds; TYPE_UNKNOWN without analysis */
} LocalInfo;

typedef VEC(LocalInfo) LocalList;
