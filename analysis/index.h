/* analysis/index.h: what is known of the whole program: its declarations, and the facts inferred about them.
 *
 * While functions are analyzed or rewritten the index is only read, so any number of threads may do that.
 *
 * A name is *resolved* only to a declaration that it must mean whenever it means anything. In an open world late code
 * may take any name first, which leaves builtins, and what the asking unit or the entry unit hoists. In a closed world
 * it is also whatever the program declares just once.
 */
#pragma once

#include "analysis/options.h"
#include "analysis/type.h"
#include "repr/repr.h"

/* What running some code may do, beside giving a result and writing its own locals. */
typedef enum Impact {
    IMPACT_THROWS = 1,
    IMPACT_REENTERS = 2, /* runs user code, as any diagnostic or release of an object may */
    IMPACT_LASTS = 4,    /* changes something else, or does not end */
    IMPACT_ANY = 7
} Impact;

/* An upper bound that holds from the start, and that the fixed point only lowers. */
typedef struct Fact {
    Type type;
    Impact impact; /* of a function, in its `returns` */
    /* The fixed point's own. */
    Type floor; /* what it holds apart from any contribution: a property's defaults */
    Type gathered_type;
    Impact gathered_impact;
    bool has_changed;
} Fact;

/* What one function adds to a fact: by returning, passing an argument or writing a property. */
typedef struct Contribution {
    Fact *fact;
    Type type;
    Impact impact;
} Contribution;

/* What a constructor stores in one of its object's properties. */
typedef struct PropertyStore {
    String *name;
    uint32_t parameter; /* or NO_INDEX for the literal */
    Value literal;
} PropertyStore;

typedef struct IndexedFunc {
    const Func *func;
    const struct IndexedUnit *unit;
    const struct IndexedClass *class;     /* that declares it, or NULL */
    VEC(struct IndexedFunc *) overriders; /* in a closed world: all of them, unless the class has opaque heirs */
    bool uses_names;                      /* its locals may be reached by name */
    bool is_ambiguous;                    /* a call may reach it without being resolved to it */
    uint32_t creator_count;               /* of a closure: how many instructions make one */
    VEC(PropertyStore) stores;            /* of a constructor that does nothing else, and otherwise empty */
    const struct IndexedFunc *excerpt;    /* what a caller may inline; or NULL */
    Fact returns;
    Fact *params; /* for each, what any caller passes; NULL unless all callers are known */

    /* From its latest analysis in the fixed point. */
    VEC(const Fact *) dependencies;
    VEC(Contribution) contributions;
    bool is_solved, is_stale;
} IndexedFunc;

typedef struct IndexedClass {
    const ClassInfo *info;
    const struct IndexedUnit *unit;
    struct IndexedClass *parent;   /* NULL also where `info->parent` is not resolved */
    struct IndexedClass *namesake; /* the next declaration of the same name */
    uint32_t depth;
    bool is_extended;
    bool has_opaque_heirs; /* not all overriders of its methods are listed */
    NameMap methods;       /* its own: of IndexedFunc, PropertyInfo and ConstantInfo */
    NameMap properties;
    NameMap constants;
} IndexedClass;

/* The first thing in a unit that may bring in late code. */
typedef struct Opening {
    const Unit *unit; /* NULL if there is none */
    uint32_t line;
    const char *what;
} Opening;

typedef struct ConstantDefinition {
    const String *name;
    Value value; /* KIND_UNINIT if it is not a literal, or if the program has another definition */
} ConstantDefinition;

typedef struct IndexedUnit {
    const Unit *unit;
    Arena arena;
    LiteralPool literals; /* of the constants in its functions' contributions */
    IndexedFunc *functions;
    IndexedClass *classes;
    NameMap hoisted_functions, hoisted_classes;

    /* What its code names and does. */
    NameMap called_names, class_names, constant_names; /* each maps a name to its String */
    VEC(ConstantDefinition) defined_constants;
    Opening opening;
    bool makes_aliases;
    bool has_finalizers; /* a destructor, or a generator that may run `finally` blocks as it is freed */
    bool is_reflective;  /* it calls a function or reaches a property by a name that is not a literal */
} IndexedUnit;

typedef struct Index {
    OptimizeOptions options;
    Arena arena;
    VEC(IndexedUnit) units;
    NameMap paths;              /* of IndexedUnit */
    const IndexedUnit *entry;   /* whose hoisted declarations come before all others; or NULL */
    NameMap builtins;           /* the FuncInfo of each that is called */
    NameMap builtin_constants;  /* the ConstantInfo of each that is read */
    NameMap constants;          /* in a sealed world: the first ConstantDefinition of each name, in any case */
    NameMap functions, classes; /* at -O2: the first declaration of each name */
    NameMap properties;         /* in a sealed world: a Fact for each name, of all that is stored under it */
    NameMap private_methods;    /* in a sealed world: the first IndexedFunc of each name that only code can call */
    VEC(Fact *) facts;          /* that the fixed point solves */

    Opening opening;
    bool is_closed; /* there is no late code */
    bool has_aliases;
    bool is_sealed;        /* closed, and every call and every write of a property names its target in the code */
    bool releases_quietly; /* sealed, and freeing an object runs no code */
    uint32_t rounds;
} Index;

/* Reads the program, which must outlive it. All its units have been verified. */
Index *index_new(Program *program, const OptimizeOptions *options);
void index_free(Index *index);

/* The fixed point over the whole program (analysis/fixed_point.c). It only reads the program. */
void index_analyze(Index *index);

static inline const IndexedUnit *index_unit(const Index *index, const Unit *unit)
{
    return name_map_find(&index->paths, string_slice(unit->info.path));
}

static inline void *find_exactly(const NameMap *map, const String *name)
{
    return name_map_find_hashed(map, string_slice(name), string_hash(name));
}

/* Whether a sealed world infers the property's type. */
static inline bool property_is_inferable(const PropertyInfo *property)
{
    return (property->modifiers & MOD_PRIVATE) && !property->constraint.spelling && !property->hooks[HOOK_GET] &&
           !property->hooks[HOOK_SET];
}

typedef struct FoundFunction {
    const FuncInfo *builtin; /* at most one of these two is set */
    const IndexedFunc *func;
    bool is_declared; /* whenever the asking unit's code runs */
    bool is_absent;   /* it is never declared */
} FoundFunction;

FoundFunction index_find_function(const Index *index, const IndexedUnit *asker, const String *name);

typedef struct FoundConstant {
    Value value;     /* the literal that it is wherever it is defined; or KIND_UNINIT */
    bool is_builtin; /* it has that value from the start, and reading it raises nothing */
    bool is_absent;  /* it is never defined */
} FoundConstant;

FoundConstant index_find_constant(const Index *index, const String *name);

/* NULL if the name is not resolved, as a builtin class's never is. */
IndexedClass *index_find_class(const Index *index, const IndexedUnit *asker, const String *name);

/* Whether using the class by its name never runs an autoloader. */
bool index_class_is_declared(const Index *index, const IndexedUnit *asker, const IndexedClass *class);

/* The program's only declaration of a name, where that needs a guard to count as declared; or NULL. */
const IndexedFunc *index_likely_function(const Index *index, const IndexedUnit *asker, const String *name);
const IndexedClass *index_likely_class(const Index *index, const IndexedUnit *asker, const String *name);

/* analysis/hierarchy.c */

void index_link_classes(Index *index);

/* By `parent` alone. NULL if none is known. */
const IndexedClass *indexed_class_common_ancestor(const IndexedClass *a, const IndexedClass *b);

static inline bool indexed_class_extends(const IndexedClass *class, const IndexedClass *ancestor)
{
    return indexed_class_common_ancestor(class, ancestor) == ancestor;
}

static inline bool index_class_is_leaf(const Index *index, const IndexedClass *class)
{
    return (class->info->modifiers & MOD_FINAL) || class->info->kind == CLASS_ENUM ||
           (index->is_closed && !index->has_aliases && class->info->kind == CLASS_PLAIN && !class->is_extended);
}

/* From where a member is accessed. */
typedef struct Scope {
    const IndexedClass *class; /* or NULL */
    bool is_unknown;           /* the code of closures, traits and files runs in many scopes */
    bool is_through_class;     /* as with ::, where the scope's private members do not take precedence */
} Scope;

typedef struct FoundMember {
    const void *member;        /* an IndexedFunc or a PropertyInfo; NULL if it is not resolved */
    const IndexedClass *owner; /* the class that declares it, or uses the trait that does */
    bool is_absent;            /* the class certainly has none */
} FoundMember;

/* The accessible member that the name means for those objects, apart from what subclasses override. */
FoundMember index_find_method(const Index *index, Type instances, const String *name, Scope scope);
FoundMember index_find_property(const Index *index, Type instances, const String *name, Scope scope);

/* analysis/survey.c */

/* Fills in what can be told from the unit alone. */
void unit_survey(const Index *index, IndexedUnit *unit);

/* analysis/excerpt.c */

enum {
    MOST_EXCERPT_LOCALS = 8,
    /* The block of an excerpt that stands for all those that it lacks. */
    EXCERPT_CUT = 0
};

/* A function of its own, with fewer than 32 blocks and only a count of locals. NULL where no path could be inlined. */
const IndexedFunc *function_excerpt(Arena *arena, const IndexedFunc *indexed);
