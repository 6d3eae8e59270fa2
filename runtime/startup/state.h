/* runtime/startup/state.h: all that a Vm holds between two statements, apart from its classes and the values that
 * these items reach, as a flat list. Installing the items in order in a new Vm gives it the same state.
 */
#pragma once

#include "runtime/heap/graph.h"
#include "runtime/loader/unit.h"
#include "runtime/vm/call.h"

/* Each comment names the fields that the kind uses. */
typedef enum ItemKind {
    ITEM_INCLUDED,          /* unit */
    ITEM_FALLBACK,          /* name, function, index: see runtime/startup/fallbacks.h */
    ITEM_FUNCTION,          /* function */
    ITEM_SETTING,           /* name, value */
    ITEM_TWISTER,           /* value: the bytes of the one behind mt_rand */
    ITEM_CONSTANT,          /* name, value, unit, index (of its declaration there, plus one) */
    ITEM_CLASS_CONSTANT,    /* class, name, value */
    ITEM_STATIC_PROPERTY,   /* class, name, value */
    ITEM_DEFAULT,           /* class, name, index (the slot), value */
    ITEM_PREPARED,          /* class */
    ITEM_STATIC_VARIABLE,   /* function, index, value */
    ITEM_AUTOLOADER,        /* function, self, value */
    ITEM_ERROR_HANDLER,     /* function, self, value, index (its levels); the current one comes last */
    ITEM_EXCEPTION_HANDLER, /* the same */
    ITEM_SHUTDOWN,          /* function, self, value (its arguments) */
    ITEM_FRAME,             /* function, index (the step that it is at); the outermost comes first */
    ITEM_LOCAL,             /* of the last frame: name, index, value */
    ITEM_TABLE,             /* the outermost frame is a function's, and has variables by name */
    ITEM_VARIABLE,          /* in that table: name, value, which may be a KIND_LOCAL */
    ITEM_GLOBAL,            /* the same */
    ITEM_KIND_COUNT
} ItemKind;

typedef struct StateItem {
    ItemKind kind;
    uint32_t index;
    const String *name;
    SourceUnit *unit;
    Class *class;
    Function *function;
    Value value, self;
} StateItem;

typedef VEC(StateItem) StateItems;
typedef VEC(GraphRoot) GraphRoots;

/* The items borrow their values. The frames must be an initializer's or the entry's, and those of included files. */
StateItems state_list(Vm *vm, Arena *arena);

/* Takes the item's values. False if it does not fit the program. */
bool state_install_take(Vm *vm, const StateItem *item);

/* Call it once all items are installed, of which one is a frame. */
void state_finish(Vm *vm);

/* The values of the state, under names such as "$cart" and "Cart::$count". */
GraphRoots state_roots(Vm *vm, Arena *arena);
