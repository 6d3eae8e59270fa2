#include "model/linking.h"

void link_report(Linking *linking, ErrorLevel level, struct SourceUnit *unit, uint32_t line, const char *text)
{
    if (!linking->failed)
        VEC_PUSH(linking->arena, linking->link.messages, (LinkMessage){level, unit, line, text});
    linking->failed |= level == E_COMPILE_ERROR;
}

bool link_fail(Linking *linking, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    link_report(linking, E_COMPILE_ERROR, linking->class->unit, linking->class->info->line,
                arena_vformat(linking->arena, format, arguments));
    va_end(arguments);
    return false;
}

bool link_fail_at(Linking *linking, const Function *method, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    link_report(linking, E_COMPILE_ERROR, method->is_builtin ? linking->class->unit : method->unit,
                method->is_builtin ? linking->class->info->line : method->info->line,
                arena_vformat(linking->arena, format, arguments));
    va_end(arguments);
    return false;
}

const char *class_kind_word(const Class *class, bool capital)
{
    static const char words[][2][10] = {[CLASS_PLAIN] = {"class", "Class"},
                                        [CLASS_INTERFACE] = {"interface", "Interface"},
                                        [CLASS_TRAIT] = {"trait", "Trait"},
                                        [CLASS_ENUM] = {"enum", "Enum"}};
    return words[class->kind][capital];
}

const char *visibility_word(uint32_t modifiers)
{
    if (modifiers & MOD_PRIVATE)
        return "private";
    return modifiers & MOD_PROTECTED ? "protected" : "public";
}

static Class *builtin(const Linking *linking, const char *name)
{
    return linking->linker->find_class(linking->linker->context, slice_of(name));
}

static bool is_builtin_named(const Class *class, const char *name)
{
    return (class->traits & IS_BUILTIN) && strcmp(class->name->data, name) == 0;
}

/* By name, so that the builtin interface need not be loaded to ask. */
static bool implements(const Class *class, const char *name)
{
    VEC_EACH (interface, class->interfaces) {
        if (is_builtin_named(*interface, name))
            return true;
    }
    return is_builtin_named(class, name);
}

static bool check_parent(Linking *linking, const Class *parent)
{
    const Class *class = linking->class;
    bool is_readonly = class->modifiers & MOD_READONLY;

    if (parent->kind != CLASS_PLAIN)
        return link_fail(linking, "Class %s cannot extend %s %s", class->name->data, class_kind_word(parent, false),
                         parent->name->data);
    if (parent->modifiers & MOD_FINAL)
        return link_fail(linking, "Class %s cannot extend final class %s", class->name->data, parent->name->data);
    if (is_readonly != !!(parent->modifiers & MOD_READONLY))
        return link_fail(linking, "%s class %s cannot extend %s class %s", is_readonly ? "Readonly" : "Non-readonly",
                         class->name->data, is_readonly ? "non-readonly" : "readonly", parent->name->data);
    return true;
}

static void set_ancestors(Linking *linking)
{
    Class *class = linking->class;
    const Class *parent = class->parent;

    class->depth = parent ? parent->depth + 1 : 0;
    class->ancestors = ARENA_ARRAY(linking->arena, Class *, class->depth + 1);
    for (uint32_t depth = 0; parent && depth < class->depth; depth++)
        class->ancestors[depth] = parent->ancestors[depth];
    class->ancestors[class->depth] = class;
}

static void mark_interface(Class *class, const Class *interface)
{
    class->interface_bits[interface->interface_id / 64] |= (uint64_t)1 << interface->interface_id % 64;
}

static void add_interface(Linking *linking, Class *interface)
{
    if (!class_is_a(linking->class, interface)) {
        mark_interface(linking->class, interface);
        VEC_PUSH(linking->arena, linking->class->interfaces, interface);
    }
}

/* Those that the class names, and those that PHP adds to them. */
static uint32_t list_direct_interfaces(Linking *linking, const LinkRequest *request, Class **direct)
{
    const Class *class = linking->class;
    uint32_t count = 0;
    bool names_stringable = is_builtin_named(class, "Stringable");

    for (; count < request->info->interfaces.count; count++) {
        direct[count] = request->interfaces[count];
        names_stringable |= is_builtin_named(direct[count], "Stringable");
    }
    if (class->kind == CLASS_ENUM)
        direct[count++] = builtin(linking, "UnitEnum");
    if (class->kind == CLASS_ENUM && class->info->enum_base)
        direct[count++] = builtin(linking, "BackedEnum");
    if (!names_stringable && class->kind != CLASS_TRAIT && class_find_method(class, SLICE("__toString")))
        direct[count++] = builtin(linking, "Stringable");
    return count;
}

static void add_ancestors_of(Linking *linking, const Class *interface)
{
    for (uint32_t i = interface->interfaces.count; i-- > 0;)
        add_interface(linking, interface->interfaces.items[i]);
}

/* PHP lists the interfaces of a builtin class in another order than those of a user's. */
static void set_builtin_interfaces(Linking *linking, Class *const *direct, uint32_t count)
{
    const Class *class = linking->class;

    if (class->kind == CLASS_PLAIN && class_find_method(class, SLICE("__toString")))
        add_interface(linking, builtin(linking, "Stringable"));
    if (class->parent)
        add_ancestors_of(linking, class->parent);
    for (uint32_t i = 0; i < count; i++) {
        add_interface(linking, direct[i]);
        add_ancestors_of(linking, direct[i]);
    }
}

static void set_interfaces(Linking *linking, Class *const *direct, uint32_t count)
{
    Class *class = linking->class;

    class->interface_words = linking->linker->interface_count / 64 + 1;
    class->interface_bits = ARENA_ARRAY(linking->arena, uint64_t, class->interface_words);
    if (class->kind == CLASS_INTERFACE)
        mark_interface(class, class);
    if (class->traits & IS_BUILTIN) {
        set_builtin_interfaces(linking, direct, count);
        return;
    }
    for (uint32_t i = 0; class->parent && i < class->parent->interfaces.count; i++)
        add_interface(linking, class->parent->interfaces.items[count ? i : class->parent->interfaces.count - 1 - i]);

    for (uint32_t i = 0; i < count && !linking->failed; i++) {
        if (direct[i]->kind != CLASS_INTERFACE) {
            link_fail(linking, "%s cannot implement %s - it is not an interface", class->name->data,
                      direct[i]->name->data);
            return;
        }
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (direct[earlier] == direct[i])
                link_fail(linking, "%s %s cannot implement previously implemented interface %s",
                          class_kind_word(class, true), class->name->data, direct[i]->name->data);
        }
        add_interface(linking, direct[i]);
    }
    for (uint32_t i = 0; i < count; i++)
        add_ancestors_of(linking, direct[i]);
}

/* Growing would leave the smaller tables behind in the arena. Without methods of its own, a class copies its parent's.
 */
static void reserve_members(Linking *linking)
{
    Class *class = linking->class;
    const ClassInfo *info = class->info;
    const Class *parent = class->parent;
    uint32_t properties = info->properties.count + (parent ? parent->properties.entries.count : 0);
    uint32_t constants = info->constants.count + (parent ? parent->constants.entries.count : 0);

    if (info->methods.count)
        name_map_reserve(linking->arena, &class->methods,
                         info->methods.count + (parent ? parent->methods.entries.count : 0));
    if (properties)
        name_map_reserve(linking->arena, &class->properties, properties);
    if (constants)
        name_map_reserve(linking->arena, &class->constants, constants);
}

static void declare_own_members(Linking *linking)
{
    Class *class = linking->class;
    const ClassInfo *info = class->info;

    if (class->kind == CLASS_ENUM)
        use_trait_members(linking, builtin(linking, "UnitEnumMembers"));
    if (class->kind == CLASS_ENUM && info->enum_base)
        use_trait_members(linking,
                          builtin(linking, info->enum_base == MAY_BE_INT ? "IntEnumMembers" : "StringEnumMembers"));
    VEC_EACH (index, info->methods) {
        Function *method = method_new(linking, class->unit, *index);
        if (method->name->data[0] == '$')
            continue;
        if (class_find_method(class, string_slice(method->name)))
            link_fail(linking, "Cannot redeclare %s::%s()", class->name->data, method->name->data);
        add_member(linking, &class->methods, method->name, method);
    }
    VEC_EACH (property, info->properties)
        add_member(linking, &class->properties, property->name, property_new(linking, property, class->unit));
    VEC_EACH (constant, info->constants)
        add_member(linking, &class->constants, constant->name, constant_new(linking, constant, class->unit));
}

static void find_magic_methods(Class *class)
{
    /* In the order of Magic. */
    static const struct {
        char interface[18], name[14];
    } methods[MAGIC_LIMIT] = {
        {"", "__construct"},
        {"", "__destruct"},
        {"", "__get"},
        {"", "__set"},
        {"", "__isset"},
        {"", "__unset"},
        {"", "__call"},
        {"", "__callStatic"},
        {"", "__invoke"},
        {"", "__toString"},
        {"", "__clone"},
        {"ArrayAccess", "offsetGet"},
        {"ArrayAccess", "offsetSet"},
        {"ArrayAccess", "offsetExists"},
        {"ArrayAccess", "offsetUnset"},
        {"Countable", "count"},
        {"IteratorAggregate", "getIterator"},
        {"Iterator", "rewind"},
        {"Iterator", "valid"},
        {"Iterator", "current"},
        {"Iterator", "key"},
        {"Iterator", "next"},
    };

    for (Magic which = 0; which < MAGIC_LIMIT; which++) {
        if (!methods[which].interface[0] || implements(class, methods[which].interface))
            class->magic[which] = class_find_method(class, slice_of(methods[which].name));
    }
}

static uint32_t derive_traits(const Class *class)
{
    uint32_t flags = class->info->flags;
    uint32_t traits = class->parent ? class->parent->traits & ~(uint32_t)IS_BUILTIN : 0;

    traits |= implements(class, "Traversable") ? IS_TRAVERSABLE : 0;
    traits |= implements(class, "Throwable") ? IS_THROWABLE : 0;
    traits |= has_attribute(&class->info->attributes, "AllowDynamicProperties") ? ALLOWS_DYNAMIC_PROPERTIES : 0;
    if (class->kind == CLASS_ENUM || (class->modifiers & MOD_READONLY) || (flags & CLASS_NO_DYNAMIC_PROPERTIES))
        traits |= FORBIDS_DYNAMIC_PROPERTIES;
    traits |= flags & (CLASS_NOT_SERIALIZABLE | CLASS_ANONYMOUS) ? IS_NOT_SERIALIZABLE : 0;
    traits |= class->kind == CLASS_ENUM || (flags & CLASS_NOT_CLONEABLE) ? IS_NOT_CLONEABLE : 0;
    return traits;
}

static void check_enum(Linking *linking)
{
    static const char forbidden[][14] = {"__construct",   "__destruct", "__clone",    "__get",       "__set",
                                         "__unset",       "__isset",    "__toString", "__debugInfo", "__serialize",
                                         "__unserialize", "__sleep",    "__wakeup",   "__set_state"};
    const Class *class = linking->class;

    if (class->properties.entries.count > 1U + (class->info->enum_base != 0))
        link_fail(linking, "Enum %s cannot include properties", class->name->data);
    for (size_t i = 0; i < COUNT_OF(forbidden); i++) {
        if (class_find_method(class, slice_of(forbidden[i])))
            link_fail(linking, "Enum %s cannot include magic method %s", class->name->data, forbidden[i]);
    }
    if (implements(class, "Serializable"))
        link_fail(linking, "Enum %s cannot implement the Serializable interface", class->name->data);
}

/* Some builtin interfaces are not for every class. */
static void check_special_interfaces(Linking *linking)
{
    const Class *class = linking->class, *root = class->ancestors[0];
    const char *name = class->name->data;
    bool is_iterator = implements(class, "Iterator"), is_aggregate = implements(class, "IteratorAggregate");
    bool is_abstract = class->modifiers & MOD_ABSTRACT;

    if (is_iterator && is_aggregate)
        link_fail(linking, "Class %s cannot implement both Iterator and IteratorAggregate", name);
    if ((class->traits & IS_TRAVERSABLE) && !is_iterator && !is_aggregate && !is_abstract)
        link_report(linking, E_COMPILE_ERROR, NULL, 0,
                    arena_format(
                        linking->arena,
                        "Class %s must implement interface Traversable as part of either Iterator or IteratorAggregate",
                        name));
    if ((class->traits & IS_THROWABLE) && !is_builtin_named(root, "Exception") && !is_builtin_named(root, "Error"))
        link_fail(linking, "Class %s cannot implement interface Throwable, extend Exception or Error instead", name);
    if (implements(class, "DateTimeInterface") && !(root->traits & IS_BUILTIN))
        link_fail(linking, "DateTimeInterface can't be implemented by user classes");
    if (class->kind != CLASS_ENUM && implements(class, "UnitEnum"))
        link_fail(linking, "Non-enum class %s cannot implement interface %s", name,
                  implements(class, "BackedEnum") ? "BackedEnum" : "UnitEnum");
    if (!class->info->enum_base && implements(class, "BackedEnum"))
        link_fail(linking, "Non-backed enum %s cannot implement interface BackedEnum", name);
    if (!is_abstract && implements(class, "Serializable") &&
        !(class_find_method(class, SLICE("__serialize")) && class_find_method(class, SLICE("__unserialize"))))
        link_report(
            linking, E_DEPRECATED, class->unit, class->info->line,
            arena_format(linking->arena,
                         "%s implements the Serializable interface, which is deprecated. Implement __serialize() and "
                         "__unserialize() instead (or in addition, if support for old PHP versions is necessary)",
                         name));
}

static void inherit(Linking *linking, const Class *from)
{
    inherit_properties(linking, from);
    inherit_constants(linking, from);
    inherit_methods(linking, from);
}

static void link_members(Linking *linking, const LinkRequest *request)
{
    Class *class = linking->class;
    Class **direct = ARENA_ARRAY(linking->arena, Class *, request->info->interfaces.count + 3);

    /* A builtin class lists its parent's constants before its own. */
    if (class->parent && (class->traits & IS_BUILTIN)) {
        VEC_EACH (entry, class->parent->constants.entries) {
            const ClassConstant *constant = entry->value;
            if (!(constant->modifiers & MOD_PRIVATE))
                name_map_place(linking->arena, &class->constants, string_slice(constant->name));
        }
    }
    declare_own_members(linking);
    for (uint32_t i = 0; i < request->info->traits.count; i++)
        VEC_PUSH(linking->arena, class->used_traits, request->traits[i]);
    use_traits(linking);

    uint32_t direct_count = list_direct_interfaces(linking, request, direct);
    set_interfaces(linking, direct, direct_count);
    if (linking->failed)
        return;
    if (class->parent)
        inherit(linking, class->parent);
    VEC_EACH (abstract, linking->from_traits)
        check_override(linking, class_find_method(class, string_slice(abstract->inherited_method->name)),
                       abstract->inherited_method, false);
    for (uint32_t i = 0; i < direct_count; i++) {
        if (!class->parent || !class_is_a(class->parent, direct[i]))
            inherit(linking, direct[i]);
    }
}

Link class_link(Linker *linker, const LinkRequest *request)
{
    const ClassInfo *info = request->info;
    Class *class = ARENA_NEW(linker->arena, Class);
    Linking linking = {.linker = linker, .arena = linker->arena, .class = class};

    *class = (Class){.name = request->name,
                     .info = info,
                     .kind = info->kind,
                     .modifiers = info->modifiers | (info->kind == CLASS_ENUM ? MOD_FINAL : 0),
                     .traits = request->is_builtin ? IS_BUILTIN : 0,
                     .parent = request->parent,
                     .interface_id = info->kind == CLASS_INTERFACE ? linker->interface_count++ : NO_INDEX,
                     .methods.folds_case = true,
                     .unit = request->unit};
    if (class->parent && !check_parent(&linking, class->parent))
        return linking.link;
    set_ancestors(&linking);
    reserve_members(&linking);
    link_members(&linking, request);
    if (linking.failed)
        return linking.link;

    class->traits |= derive_traits(class);
    assign_slots(&linking);
    build_vtable(&linking);
    find_magic_methods(class);
    if (!request->is_builtin) {
        if (class->kind != CLASS_INTERFACE && class->interfaces.count)
            check_special_interfaces(&linking);
        check_abstract_members(&linking);
        if (class->kind == CLASS_ENUM)
            check_enum(&linking);
        check_hooks(&linking);
        check_override_attributes(&linking);
    }
    linking.link.class = linking.failed ? NULL : class;
    return linking.link;
}
