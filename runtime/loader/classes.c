/* runtime/loader/classes.c: finding, autoloading and declaring classes. */
#include "base/hash.h"
#include "runtime/loader/autoload.h"
#include "runtime/loader/tables.h"
#include "runtime/vm/errors.h"
#include "runtime/vm/native.h"
#include "runtime/vm/object.h"
#include "value/static_value.h"

#define KNOWN_CLASS(name) #name,
static const char known_class_names[KNOWN_CLASS_COUNT][16] = {KNOWN_CLASSES(KNOWN_CLASS)};
#undef KNOWN_CLASS

static Function *make_method(void *vm, SourceUnit *unit, uint32_t index)
{
    return unit_make_function(vm, unit, index);
}

static Class *link_builtin_class(Vm *vm, Slice name);

static Class *find_any_class(void *context, Slice name)
{
    Vm *vm = context;
    uint32_t hash = hash_text_folded(name);
    Class *class = name_map_find_hashed(&vm->declarations->classes, name, hash);

    if (!class)
        class = name_map_find_hashed(&vm->declarations->builtin_classes, name, hash);
    return class ? class : link_builtin_class(vm, name);
}

static bool initializers_agree(void *context, Class *scope, const Initializer *a, SourceUnit *a_unit,
                               const Initializer *b, SourceUnit *b_unit)
{
    Vm *vm = context;
    Value first = initializer_evaluate(vm, a, a_unit, scope), second = initializer_evaluate(vm, b, b_unit, scope);
    bool same = !vm_threw(vm) && value_same(vm->cx, first, second);

    value_release(vm->cx, first);
    value_release(vm->cx, second);
    return same;
}

void classes_start(Vm *vm)
{
    vm->declarations->linker = (Linker){&vm->arena, vm, make_method, find_any_class, initializers_agree, 0};
}

static void raise_messages(Vm *vm, const LinkMessages *messages)
{
    VEC_EACH (message, *messages) {
        String *file = message->unit ? message->unit->path : string_new(vm->cx, SLICE("Unknown"));
        diagnose_at(vm, message->level, file, message->line, "%s", message->text);
    }
}

typedef Class *DependencyFinder(Vm *vm, String *name, const char *kind);

static Class **find_all(Vm *vm, const StringList *names, DependencyFinder *find, const char *kind)
{
    Class **found = ARENA_ARRAY(&vm->arena, Class *, names->count);

    for (uint32_t i = 0; i < names->count; i++) {
        if (!(found[i] = find(vm, names->items[i], kind)))
            return NULL;
    }
    return found;
}

/* False if a class that it needs was not found. */
static bool make_request(Vm *vm, LinkRequest *request, SourceUnit *unit, const ClassInfo *info, DependencyFinder *find)
{
    *request = (LinkRequest){.info = info, .unit = unit, .name = info->name};
    if (info->parent && !(request->parent = find(vm, info->parent, "Class")))
        return false;
    request->traits = find_all(vm, &info->traits, find, "Trait");
    request->interfaces = request->traits ? find_all(vm, &info->interfaces, find, "Interface") : NULL;
    return request->interfaces;
}

static Class *builtin_dependency(Vm *vm, String *name, UNUSED const char *kind)
{
    return builtin_class_find(vm, string_slice(name));
}

static void note_known_class(Vm *vm, Class *class)
{
    for (KnownClass which = 0; which < KNOWN_CLASS_COUNT; which++) {
        if (strcmp(known_class_names[which], class->name->data) == 0 && class_prepare(vm, class))
            vm->known_classes[which] = class;
    }
}

static Class *link_builtin_class(Vm *vm, Slice name)
{
    Declarations *tables = vm->declarations;
    uint32_t index;
    SourceUnit *unit = system_symbol(vm, SYMBOL_CLASS, name, &index);
    LinkRequest request;

    if (!unit)
        return NULL;
    if (!make_request(vm, &request, unit, unit_class_info(vm, unit, index), builtin_dependency))
        fatal_error(vm->cx, "The builtin class %.*s needs a class that does not exist", SLICE_ARGS(name));
    request.is_builtin = true;

    Link link = class_link(&tables->linker, &request);
    raise_messages(vm, &link.messages);
    Class *class = unit->classes[index] = link.class;
    if (request.info->flags & CLASS_NATIVE)
        class->native = system_native_class(unit->stored->index, index);
    else if (class->parent)
        class->native = class->parent->native;
    *name_map_place(&vm->arena, &tables->builtin_classes, string_slice(class->name)) = class;
    note_known_class(vm, class);
    return class;
}

Class *builtin_class_find(Vm *vm, Slice name)
{
    Class *class = name_map_find(&vm->declarations->builtin_classes, name);
    return class ? class : link_builtin_class(vm, name);
}

static bool runs_system_code(const Vm *vm)
{
    return vm->frame && vm->frame->function->is_builtin && !vm->frame->function->native;
}

bool is_class_name(Slice name)
{
    /* Digits; letters, the backslash and the underscore; and all that is not ASCII. */
    static const uint64_t allowed[] = {0x03ff000000000000U, 0x07fffffe97fffffeU, UINT64_MAX, UINT64_MAX};
    uint64_t is_name = 1;

    for (size_t i = 0; i < name.length; i++)
        is_name &= allowed[(uint8_t)name.data[i] / 64] >> (uint8_t)name.data[i] % 64;
    return is_name;
}

Class *class_find(Vm *vm, Slice name)
{
    Class *class = find_any_class(vm, name);
    return class && (class->modifiers & MOD_HIDDEN) && !runs_system_code(vm) ? NULL : class;
}

Class *builtin_class(Vm *vm, const char *name)
{
    Class **recent = &vm->declarations->recent_builtin_classes[(uintptr_t)name % (RECENT_NAMES / 4 - 1)];

    if (*recent && strcmp((*recent)->name->data, name) == 0)
        return *recent;

    Class *class = builtin_class_find(vm, slice_of(name));
    Object *pending = vm_take_exception(vm);

    if (!class)
        fatal_error(vm->cx, "There is no builtin class %s", name);
    if (class_prepare(vm, class) && class->is_prepared)
        *recent = class;
    vm->cx->exception = pending;
    return class;
}

Class *known_class_load(Vm *vm, KnownClass which)
{
    return vm->known_classes[which] = builtin_class(vm, known_class_names[which]);
}

static Slice without_backslash(const String *name)
{
    return slice_from(string_slice(name), name->data[0] == '\\');
}

Class *class_find_spelled(Vm *vm, const String *name)
{
    NameMap *spelled = &vm->declarations->spelled_classes;
    Class *class = name_map_find_hashed(spelled, string_slice(name), string_hash(name));

    if (class)
        return class;
    class = class_find(vm, without_backslash(name));
    if (class && !(class->modifiers & MOD_HIDDEN) && string_equal(class->name, name))
        name_map_enter(&vm->arena, spelled, string_slice(class->name), name->hash)->value = class;
    return class;
}

Class *class_load(Vm *vm, String *name)
{
    Slice bare = without_backslash(name);
    Class *class = class_find_spelled(vm, name);

    if (class || !vm->declarations->autoloaders)
        return class;
    String *wanted = string_substring(vm->cx, name, name->length - bare.length, bare.length);
    class = autoload_class(vm, wanted);
    string_release(vm->cx, wanted);
    return class;
}

static Class *required_dependency(Vm *vm, String *name, const char *kind)
{
    Class *class = class_load(vm, name);

    if (!class && !vm_threw(vm))
        throw_error(vm->cx, "Error", "%s \"%s\" not found", kind, name->data);
    return class;
}

static bool uses_only_traits(Vm *vm, const LinkRequest *request)
{
    for (uint32_t i = 0; i < request->info->traits.count && !vm_threw(vm); i++) {
        if (request->traits[i]->kind != CLASS_TRAIT)
            throw_error(vm->cx, "Error", "%s cannot use %s - it is not a trait", request->name->data,
                        request->traits[i]->name->data);
    }
    return !vm_threw(vm);
}

Class *class_require(Vm *vm, String *name)
{
    return required_dependency(vm, name, "Class");
}

bool class_register(Vm *vm, String *name, Class *class)
{
    if (class_find(vm, string_slice(name)))
        return false;
    *name_map_place(&vm->arena, &vm->declarations->classes, string_slice(string_dup(name))) = class;
    return true;
}

static void refuse_redeclaration(Vm *vm, const SourceUnit *unit, const ClassInfo *info)
{
    const Class *old = class_find(vm, string_slice(info->name));

    if (old && (old->traits & IS_BUILTIN))
        diagnose_at(vm, E_COMPILE_ERROR, unit->path, info->line, "Cannot redeclare %s %s", class_kind_word(old, false),
                    old->name->data);
    if (old)
        diagnose_at(vm, E_COMPILE_ERROR, unit->path, info->line,
                    "Cannot redeclare %s %s (previously declared in %s:%u)", class_kind_word(old, false),
                    old->name->data, old->unit->path->data, old->info->line);
}

static void warn_of_deprecated_traits(Vm *vm, const Class *class)
{
    VEC_EACH (trait, class->used_traits) {
        if (has_attribute(&(*trait)->info->attributes, "Deprecated"))
            diagnose_deprecated(
                vm, arena_format(&vm->arena, "Trait %s used by %s", (*trait)->name->data, class->name->data),
                &(*trait)->info->attributes, (*trait)->unit, *trait);
    }
}

/* Fatal if linking failed. */
static Class *install(Vm *vm, const Link *link, SourceUnit *unit, uint32_t index)
{
    Class *class = link->class;

    if (class) {
        class->native = class->parent ? class->parent->native : NULL;
        if (!class_register(vm, class->name, class))
            refuse_redeclaration(vm, unit, class->info);
        unit->classes[index] = class;
    }
    raise_messages(vm, &link->messages);
    if (class)
        warn_of_deprecated_traits(vm, class);
    return class;
}

static Class *declared_dependency(Vm *vm, String *name, UNUSED const char *kind)
{
    return class_find(vm, string_slice(name));
}

void class_hoist(Vm *vm, SourceUnit *unit, uint32_t index)
{
    const ClassInfo *info = unit_class_info(vm, unit, index);
    LinkRequest request;

    if (class_find(vm, string_slice(info->name)) || !make_request(vm, &request, unit, info, declared_dependency))
        return;
    Link link = class_link(&vm->declarations->linker, &request);
    if (!link.class || !link.obligations.count)
        install(vm, &link, unit, index);
}

static bool try_to_settle(Vm *vm, Obligation *obligation, bool is_last_chance)
{
    LinkMessages messages = {0};
    bool settled = obligation_settle(&vm->declarations->linker, obligation, is_last_chance, &messages);

    raise_messages(vm, &messages);
    return settled;
}

/* The class is already visible, so its declaration cannot be taken back. */
static _Noreturn void fatal_uncaught_during(Vm *vm, const char *activity)
{
    String *text = value_to_string(vm->cx, value_object(vm_take_exception(vm)));
    fatal_error(vm->cx, "%s: Uncaught %s", activity, text->data);
}

static bool is_waiting(const Vm *vm, const Class *class)
{
    VEC_EACH (obligation, vm->declarations->obligations) {
        if (class && class_is_a(class, obligation->class))
            return true;
    }
    return false;
}

/* Checks the waiting obligations again, oldest first. One that needs a class which is itself being declared stays. */
static void settle_obligations(Vm *vm, bool is_last_chance)
{
    Declarations *tables = vm->declarations;
    uint32_t kept = 0, count = tables->obligations.count;
    Obligation *waiting = tables->obligations.items;

    /* A deprecation may run a handler that declares classes. */
    memset(&tables->obligations, 0, sizeof tables->obligations);
    for (uint32_t i = 0; i < count; i++) {
        if (!try_to_settle(vm, &waiting[i], is_last_chance))
            waiting[kept++] = waiting[i];
    }
    for (uint32_t i = 0; i < kept; i++)
        VEC_PUSH(&vm->arena, tables->obligations, waiting[i]);
}

/* A class whose parent still waits loads what is left of the parent's list too, before it is used. */
static void load_wanted_classes(Vm *vm, const Link *link)
{
    Declarations *tables = vm->declarations;

    VEC_EACH (obligation, link->obligations)
        VEC_PUSH(&vm->arena, tables->obligations, *obligation);
    VEC_EACH (name, link->wanted)
        VEC_PUSH(&vm->arena, tables->wanted, *name);
    if (!is_waiting(vm, link->class))
        return;
    while (tables->next_wanted < tables->wanted.count) {
        const String *name = tables->wanted.items[tables->next_wanted++];
        if (!class_load(vm, (String *)name) && vm_threw(vm))
            fatal_uncaught_during(vm, arena_format(&vm->arena, "During inheritance of %s, while autoloading %s",
                                                   link->class->name->data, name->data));
    }
    tables->next_wanted = tables->wanted.count = 0;
    settle_obligations(vm, false);
}

/* Loads the parent, traits and interfaces. No autoloader is asked for the class itself meanwhile. */
static bool load_dependencies(Vm *vm, LinkRequest *request, SourceUnit *unit, const ClassInfo *info)
{
    autoload_block(vm, info->name);
    bool is_complete = make_request(vm, request, unit, info, required_dependency) && uses_only_traits(vm, request);
    autoload_unblock(vm, info->name);

    VEC_EACH (obligation, vm->declarations->obligations) {
        if (vm_threw(vm) && slice_equal_folded(string_slice(obligation->missing), string_slice(info->name)))
            fatal_uncaught_during(
                vm, arena_format(&vm->arena, "During inheritance of %s with variance dependencies", info->name->data));
    }
    return is_complete;
}

static String *anonymous_name(Vm *vm, const SourceUnit *unit, const ClassInfo *info)
{
    Buffer text = {0};

    buffer_format(&text, "%s%c%s:%u$%x", info->name->data, 0, unit->path->data, info->line,
                  vm->declarations->anonymous_count++);
    String *name = static_string_init(arena_alloc(&vm->arena, static_string_size(text.length)), buffer_slice(&text));
    buffer_free(&text);
    return name;
}

Class *class_declare(Vm *vm, SourceUnit *unit, uint32_t index)
{
    Declarations *tables = vm->declarations;
    const ClassInfo *info = unit_class_info(vm, unit, index);
    bool is_anonymous = info->flags & CLASS_ANONYMOUS;
    Class *class = unit->classes[index];
    LinkRequest request;

    if (class && (is_anonymous || info->hoisting != HOIST_NEVER))
        return class;
    if (!is_anonymous)
        refuse_redeclaration(vm, unit, info);

    tables->declaring_depth++;
    class = NULL;
    if (load_dependencies(vm, &request, unit, info)) {
        request.name = is_anonymous ? anonymous_name(vm, unit, info) : info->name;
        Link link = class_link(&tables->linker, &request);
        class = install(vm, &link, unit, index);
        load_wanted_classes(vm, &link);
    }
    if (--tables->declaring_depth == 0)
        settle_obligations(vm, true);
    return vm_threw(vm) ? NULL : class;
}

static bool always_agree(UNUSED void *context, UNUSED Class *scope, UNUSED const Initializer *a,
                         UNUSED SourceUnit *a_unit, UNUSED const Initializer *b, UNUSED SourceUnit *b_unit)
{
    return true;
}

Class *class_declare_again(Vm *vm, SourceUnit *unit, uint32_t index, String *name)
{
    Linker *linker = &vm->declarations->linker;
    LinkRequest request;

    if (!make_request(vm, &request, unit, unit_class_info(vm, unit, index), declared_dependency))
        return NULL;
    request.name = name;
    linker->same_value = always_agree;
    Link link = class_link(linker, &request);
    linker->same_value = initializers_agree;
    return install(vm, &link, unit, index);
}
