/* runtime/startup/state_list.c: listing the state of a Vm, and naming its values. */
#include "runtime/lib/random/engine.h"
#include "runtime/loader/autoload.h"
#include "runtime/loader/tables.h"
#include "runtime/startup/fallbacks.h"
#include "runtime/startup/state.h"
#include "runtime/vm/code.h"
#include "runtime/vm/handlers.h"
#include "runtime/vm/settings.h"
#include "runtime/vm/shutdown.h"

typedef struct Listing {
    Vm *vm;
    Arena *arena;
    StateItems items;
} Listing;

static void add(Listing *listing, StateItem item)
{
    VEC_PUSH(listing->arena, listing->items, item);
}

static void list_statics(Listing *listing, Function *function)
{
    for (uint32_t i = 0; function->statics && i < function->info->statics.count; i++) {
        if (function->statics[i].tag != KIND_UNINIT)
            add(listing, (StateItem){ITEM_STATIC_VARIABLE, i, .function = function, .value = function->statics[i]});
    }
}

static void list_unit_statics(Listing *listing, const SourceUnit *unit)
{
    for (uint32_t index = 0; unit && unit->functions && index < unit->stored->function_count; index++) {
        for (Function *variant = unit->functions[index]; variant; variant = variant->next_variant)
            list_statics(listing, variant);
    }
}

static void list_constants(Listing *listing)
{
    VEC_EACH (entry, listing->vm->declarations->constants.entries) {
        const Constant *constant = entry->value;
        uint32_t index =
            constant->info ? (uint32_t)(constant->info - constant->unit->stored->info.constants.items) + 1 : 0;
        add(listing, (StateItem){ITEM_CONSTANT, index, constant->name, constant->unit, .value = constant->value});
    }
}

static void list_declarations(Listing *listing)
{
    Vm *vm = listing->vm;
    const Declarations *tables = vm->declarations;
    const Fallbacks *fallbacks = vm_fallbacks(vm);
    SettingState setting;

    VEC_EACH (entry, tables->included.entries)
        add(listing, (StateItem){ITEM_INCLUDED, .unit = entry->value});
    VEC_EACH (fallback, *fallbacks)
        add(listing, (StateItem){ITEM_FALLBACK, fallback->step, fallback->missing, .function = fallback->function});
    VEC_EACH (entry, tables->functions.entries)
        add(listing, (StateItem){ITEM_FUNCTION, .function = entry->value});
    for (uint32_t i = 0; setting_state_at(vm, i, &setting); i++) {
        if (setting.changed)
            add(listing, (StateItem){ITEM_SETTING, .name = string_new(vm->cx, slice_of(setting.name)),
                                     .value = value_string(setting.changed)});
    }
    list_constants(listing);
    for (uint32_t i = 0; tables->program.units && i < repo_unit_count(tables->program.repo); i++)
        list_unit_statics(listing, tables->program.units[i]);
    VEC_EACH (entry, tables->builtin_functions.entries)
        list_statics(listing, entry->value);
}

static void list_property(Listing *listing, Class *class, const Property *property)
{
    if (property->modifiers & MOD_STATIC) {
        if (property->static_value.tag != KIND_UNINIT)
            add(listing, (StateItem){ITEM_STATIC_PROPERTY, .name = property->name, .class = class,
                                     .value = property->static_value});
    } else if (property->slot != NO_INDEX && property->info->default_value.function && class->defaults &&
               !(class->traits & IS_BUILTIN) && class->defaults[property->slot].tag != KIND_UNINIT) {
        add(listing, (StateItem){ITEM_DEFAULT, property->slot, property->name, .class = class,
                                 .value = class->defaults[property->slot]});
    }
}

/* A literal is left out, as finding it again costs nothing and runs no code. */
static void list_members(Listing *listing, Class *class)
{
    VEC_EACH (entry, class->constants.entries) {
        const ClassConstant *constant = entry->value;
        bool is_computed = constant->info->value.function || (constant->modifiers & MOD_ENUM_CASE);
        if (constant->owner == class && is_computed && constant->value.tag != KIND_UNINIT)
            add(listing,
                (StateItem){ITEM_CLASS_CONSTANT, .name = constant->name, .class = class, .value = constant->value});
    }
    VEC_EACH (entry, class->properties.entries) {
        if (((const Property *)entry->value)->owner == class)
            list_property(listing, class, entry->value);
    }
    VEC_EACH (entry, class->methods.entries) {
        if (((const Function *)entry->value)->scope == class)
            list_statics(listing, entry->value);
    }
}

/* A builtin class is prepared again when it is needed, which shows only if that makes enum cases. */
static void list_classes(Listing *listing, const NameMap *classes, bool are_builtin)
{
    VEC_EACH (entry, classes->entries) {
        Class *class = entry->value;
        bool is_alias = !slice_equal((Slice){entry->name, entry->length}, string_slice(class->name));
        if (is_alias)
            continue;
        list_members(listing, class);
        if (class->is_prepared && (!are_builtin || class->kind == CLASS_ENUM))
            add(listing, (StateItem){ITEM_PREPARED, .class = class});
    }
}

static void add_callable(Listing *listing, ItemKind kind, uint32_t index, Callable callable, Value value)
{
    add(listing, (StateItem){kind, index, .function = callable.function, .value = value, .self = callable.self});
}

static void list_handlers(Listing *listing, ItemKind kind, const HandlerStack *stack)
{
    VEC_EACH (saved, stack->saved)
        add_callable(listing, kind, (uint32_t)saved->levels, saved->callable, saved->value);
    add_callable(listing, kind, (uint32_t)stack->current.levels, stack->current.callable, stack->current.value);
}

static void list_callbacks(Listing *listing)
{
    Vm *vm = listing->vm;

    for (const Autoloader *loader = vm->declarations->autoloaders; loader; loader = loader->next)
        add_callable(listing, ITEM_AUTOLOADER, 0, loader->callable, loader->listed);
    list_handlers(listing, ITEM_ERROR_HANDLER, &vm_handlers(vm)->errors);
    list_handlers(listing, ITEM_EXCEPTION_HANDLER, &vm_handlers(vm)->exceptions);
    VEC_EACH (call, *shutdown_calls(vm))
        add_callable(listing, ITEM_SHUTDOWN, 0, call->callable, value_array(call->arguments ?: array_empty()));
}

static void list_table(Listing *listing, ItemKind kind, const VariableTable *table)
{
    ARRAY_EACH (position, table->variables)
        add(listing, (StateItem){kind, .name = array_key_at(table->variables, position).string,
                                 .value = table->variables->values[position]});
}

static void list_frames(Listing *listing)
{
    Vm *vm = listing->vm;
    VEC(const Frame *) frames = {0};

    for (const Frame *frame = vm->frame; frame; frame = frame->caller)
        VEC_PUSH(listing->arena, frames, frame);
    for (uint32_t at = frames.count; at-- > 0;) {
        const Frame *frame = frames.items[at];
        const LocalList *locals = frame_locals(frame);
        const VariableTable *table = frame_variable_table(frame);

        add(listing, (StateItem){ITEM_FRAME, (uint32_t)(frame_step(frame) - frame->function->code->steps),
                                 .function = frame->function});
        for (uint32_t local = 0; local < locals->count; local++) {
            if (frame_local(frame, local)->tag != KIND_UNINIT)
                add(listing,
                    (StateItem){ITEM_LOCAL, local, locals->items[local].name, .value = *frame_local(frame, local)});
        }
        if (!frame->caller && table && table != &vm->globals) {
            add(listing, (StateItem){.kind = ITEM_TABLE});
            list_table(listing, ITEM_VARIABLE, table);
        }
    }
}

StateItems state_list(Vm *vm, Arena *arena)
{
    Listing listing = {.vm = vm, .arena = arena};
    const Twister *twister = seeded_shared_twister(vm);

    list_declarations(&listing);
    if (twister)
        add(&listing,
            (StateItem){ITEM_TWISTER, .value = value_text(vm->cx, (Slice){(const char *)twister, sizeof *twister})});
    list_classes(&listing, &vm->declarations->builtin_classes, true);
    list_classes(&listing, &vm->declarations->classes, false);
    list_callbacks(&listing);
    list_frames(&listing);
    list_table(&listing, ITEM_GLOBAL, &vm->globals);
    return listing.items;
}

/* The run fills these in. */
static bool is_request_variable(const String *name)
{
    static const char names[][8] = {"argv", "argc", "_GET", "_POST", "_COOKIE", "_FILES", "_SERVER"};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (slice_equal(string_slice(name), slice_of(names[i])))
            return true;
    }
    return false;
}

/* NULL for an item that is not shown. `ordinal` counts the items of its kind, from 1. */
static const char *root_name(Vm *vm, Arena *arena, const StateItem *item, uint32_t ordinal)
{
    const char *name = item->name ? item->name->data : "", *class = item->class ? item->class->name->data : "";

    switch (item->kind) {
    case ITEM_SETTING: return arena_format(arena, "setting %s", name);
    case ITEM_CONSTANT: return name;
    case ITEM_CLASS_CONSTANT: return arena_format(arena, "%s::%s", class, name);
    case ITEM_STATIC_PROPERTY: return arena_format(arena, "%s::$%s", class, name);
    case ITEM_DEFAULT: return arena_format(arena, "%s->%s", class, name);
    case ITEM_STATIC_VARIABLE:
        return arena_format(arena, "%s()::$%s", function_display_name(vm, item->function),
                            item->function->info->statics.items[item->index].name->data);
    case ITEM_AUTOLOADER: return arena_format(arena, "autoloader %u", ordinal);
    case ITEM_ERROR_HANDLER: return arena_format(arena, "error handler %u", ordinal - 1);
    case ITEM_EXCEPTION_HANDLER: return arena_format(arena, "exception handler %u", ordinal - 1);
    case ITEM_SHUTDOWN: return arena_format(arena, "shutdown function %u", ordinal);
    case ITEM_LOCAL:
    case ITEM_VARIABLE:
    case ITEM_GLOBAL: return item->name && !is_request_variable(item->name) ? arena_format(arena, "$%s", name) : NULL;
    default: return NULL;
    }
}

GraphRoots state_roots(Vm *vm, Arena *arena)
{
    StateItems items = state_list(vm, arena);
    uint32_t counts[ITEM_KIND_COUNT] = {0};
    GraphRoots roots = {0};

    VEC_EACH (item, items) {
        const char *name = root_name(vm, arena, item, ++counts[item->kind]);
        if (!name || !value_is(item->value, MAY_BE_ANY | MAY_BE_REF))
            continue;
        VEC_PUSH(arena, roots, (GraphRoot){slice_of(name), item->value});
        if (item->kind == ITEM_SHUTDOWN && item->self.tag == TAG_OBJECT)
            VEC_PUSH(arena, roots, (GraphRoot){slice_of(arena_format(arena, "%s $this", name)), item->self});
    }
    return roots;
}
