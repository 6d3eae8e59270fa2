/* runtime/loader/tables.h: the tables behind runtime/loader/declarations.h. Each lists in the order of declaration. */
#pragma once

#include "model/link.h"
#include "runtime/loader/declarations.h"
#include "runtime/vm/call.h"

typedef struct Constant {
    String *name;
    Value value;              /* KIND_UNINIT until a builtin one is evaluated */
    const ConstantInfo *info; /* or NULL */
    SourceUnit *unit;         /* or NULL */
    bool is_deprecated, is_warning;
} Constant;

/* The units of one repo that have been read, by index. */
typedef struct UnitShelf {
    Repo *repo;
    SourceUnit **units;
} UnitShelf;

enum {
    RECENT_NAMES = 128
};

typedef struct Declarations {
    NameMap functions, classes, constants;
    NameMap builtin_functions, builtin_classes, builtin_constants; /* those that have been looked up */
    NameMap unknown_constants; /* some names without a namespace that were found to mean no builtin */
    NameMap spelled_classes;   /* those that a program has asked for by a string, by their exact names */
    NameMap included;          /* of the first SourceUnit with each path */
    UnitShelf program, system;
    uint32_t unit_flags; /* of all the units that have been read */

    /* What names have meant, by their hash. An entry answers only for its own exact name, and none is hidden. */
    Function *recent_functions[RECENT_NAMES];
    Class *recent_builtin_classes[RECENT_NAMES / 4]; /* by the address of the name; they are prepared */

    Linker linker;
    VEC(Obligation) obligations; /* that wait for a class which is being declared */
    VEC(const String *) wanted;  /* the classes that those need, of which the first `next_wanted` have been tried */
    uint32_t next_wanted;
    uint32_t declaring_depth;
    uint32_t anonymous_count;
    struct Autoloader *autoloaders;
    uint32_t autoload_walks;   /* under way through that list */
    VEC(String *) autoloading; /* the names that autoloaders are at work on */
} Declarations;

SourceUnit *shelf_unit(Vm *vm, UnitShelf *shelf, uint32_t index);
SourceUnit *source_unit_read(Vm *vm, Repo *repo, uint32_t index, Arena *arena);
void unit_raise_message(Vm *vm, const SourceUnit *unit, const UnitMessage *message);

/* The unit of the system library that declares the name, with its index there; or NULL. */
SourceUnit *system_symbol(Vm *vm, SymbolKind kind, Slice name, uint32_t *index);

/* A new Function, with no scope. */
Function *unit_make_function(Vm *vm, SourceUnit *unit, uint32_t index);
const ClassInfo *unit_class_info(Vm *vm, SourceUnit *unit, uint32_t index);

void classes_start(Vm *vm);

/* Declares the class if that needs nothing which is not declared yet. */
void class_hoist(Vm *vm, SourceUnit *unit, uint32_t index);

/* Adds a name for a class. False if the name is taken. */
bool class_register(Vm *vm, String *name, Class *class);

/* The names that the system library shows to programs, as a list. */
Array *system_names(Vm *vm, SymbolKind kind);

/* Finds without evaluating; NULL for an unknown name. */
Constant *constant_lookup(Vm *vm, Slice name);

/* Evaluates it if need be, and raises nothing else. NULL if that threw. */
const Value *constant_value(Vm *vm, Constant *constant);

/* Both are for a name that is free. */
void function_add(Vm *vm, Function *function);
void constant_add_take(Vm *vm, String *name, const ConstantInfo *info, SourceUnit *unit, Value value);

/* A class of the system library, hidden or not, without preparing it; or NULL. */
Class *builtin_class_find(Vm *vm, Slice name);

/* Declares a class that another Vm has declared under this name, after the same classes. It runs no code, and checks
 * nothing again. NULL if it cannot be linked. */
Class *class_declare_again(Vm *vm, SourceUnit *unit, uint32_t index, String *name);
