/* frontend/php/lower_name.c: namespaces, imports, and the names that PHP reserves. */
#include "frontend/php/lowering.h"

static Slice last_segment(Slice name)
{
    const char *separator = name.length ? memrchr(name.data, '\\', name.length) : NULL;

    return separator ? slice_from(name, (size_t)(separator + 1 - name.data)) : name;
}

static String *join_names(Lowering *lower, Slice prefix, Slice name)
{
    size_t length = prefix.length + 1 + name.length;
    char *text = arena_alloc(lower->file->scratch, length);

    memcpy(text, prefix.data, prefix.length);
    text[prefix.length] = '\\';
    memcpy(text + prefix.length + 1, name.data, name.length);
    return intern(lower, (Slice){text, length});
}

static String *name_in_namespace(Lowering *lower, Slice name)
{
    return lower->file->namespace.length ? join_names(lower, lower->file->namespace, name) : intern(lower, name);
}

static String *resolve_qualified(Lowering *lower, Slice name)
{
    size_t length = (size_t)((const char *)memchr(name.data, '\\', name.length) - name.data);
    const String *import = name_map_find(&lower->file->imports[IMPORT_CLASS], (Slice){name.data, length});

    return import ? join_names(lower, string_slice(import), slice_from(name, length + 1))
                  : name_in_namespace(lower, name);
}

ResolvedName resolve_name(Lowering *lower, const Ast *name, AstImportType type)
{
    Slice text = name->name.text;

    switch (name->name.form) {
    case NAME_FULLY_QUALIFIED: return (ResolvedName){intern(lower, text), NULL};
    case NAME_RELATIVE: return (ResolvedName){name_in_namespace(lower, text), NULL};
    case NAME_QUALIFIED: return (ResolvedName){resolve_qualified(lower, text), NULL};
    case NAME_UNQUALIFIED: break;
    }
    String *import = name_map_find(&lower->file->imports[type], text);
    if (import)
        return (ResolvedName){import, NULL};
    bool falls_back = type != IMPORT_CLASS && lower->file->namespace.length;
    return (ResolvedName){name_in_namespace(lower, text), falls_back ? intern(lower, text) : NULL};
}

OperandKind class_keyword(Slice name)
{
    if (slice_equal_folded(name, SLICE("self")))
        return OPERAND_SELF;
    if (slice_equal_folded(name, SLICE("parent")))
        return OPERAND_PARENT;
    return slice_equal_folded(name, SLICE("static")) ? OPERAND_STATIC : OPERAND_LITERAL;
}

OperandKind class_keyword_of(const Ast *name)
{
    return name->name.form == NAME_UNQUALIFIED ? class_keyword(name->name.text) : OPERAND_LITERAL;
}

void check_class_keyword(Lowering *lower, OperandKind keyword)
{
    if (keyword == OPERAND_LITERAL || !lower->scope.is_known)
        return;
    if (!lower->scope.class) {
        const char *word = keyword == OPERAND_SELF ? "self" : keyword == OPERAND_PARENT ? "parent" : "static";
        refuse(lower, "Cannot use \"%s\" when no class scope is active", word);
    } else if (keyword == OPERAND_PARENT && !lower->scope.class->info->parent) {
        refuse(lower, "Cannot use \"parent\" when current class scope has no parent");
    }
}

String *resolve_class_name(Lowering *lower, const Ast *name)
{
    if (class_keyword(name->name.text) == OPERAND_LITERAL)
        return resolve_name(lower, name, IMPORT_CLASS).name;
    if (name->name.form != NAME_UNQUALIFIED) {
        refuse(lower, "'%s\\%.*s' is an invalid class name", name->name.form == NAME_RELATIVE ? "namespace" : "",
               SLICE_ARGS(name->name.text));
    }
    return intern(lower, name->name.text);
}

String *resolve_declared_class(Lowering *lower, const Ast *name, const char *role)
{
    if (class_keyword_of(name) != OPERAND_LITERAL)
        refuse(lower, "Cannot use \"%.*s\" as %s, as it is reserved", SLICE_ARGS(name->name.text), role);
    return resolve_class_name(lower, name);
}

String *known_class_name(const Lowering *lower, OperandKind keyword)
{
    if (!lower->scope.is_known || !lower->scope.class)
        return NULL;
    const ClassInfo *class = lower->scope.class->info;
    if (keyword == OPERAND_PARENT)
        return class->parent;
    return keyword == OPERAND_SELF && !(class->flags & CLASS_ANONYMOUS) ? class->name : NULL;
}

static bool is_reserved_class_name(Slice name)
{
    return is_one_of(last_segment(name), "bool false float int null parent self static string true void never "
                                         "iterable object mixed array callable ");
}

void check_class_name(Lowering *lower, Slice name, const char *role)
{
    if (is_reserved_class_name(name))
        refuse(lower, "Cannot use \"%.*s\" as %s as it is reserved", SLICE_ARGS(name), role);
    if (slice_equal(name, SLICE("_")))
        warn(lower, E_DEPRECATED, "Using \"_\" as %s is deprecated since 8.4", role);
}

static bool is_same_name(Slice a, Slice b, AstImportType type)
{
    return type == IMPORT_CONSTANT ? slice_equal(a, b) : slice_equal_folded(a, b);
}

String *declare_name(Lowering *lower, Slice name, AstImportType type)
{
    String *full = name_in_namespace(lower, name);
    const String *import = name_map_find(&lower->file->imports[type], name);

    if (import && !is_same_name(string_slice(import), string_slice(full), type)) {
        if (type == IMPORT_CONSTANT)
            refuse(lower, "Cannot declare const %s because the name is already in use", full->data);
        else if (type == IMPORT_FUNCTION)
            refuse(lower, "Cannot redeclare function %s() (previously declared as local import)", full->data);
        else
            refuse(lower, "Cannot redeclare class %s (previously declared as local import)", full->data);
    }
    *name_map_place(lower->file->scratch, &lower->file->declared[type], string_slice(full)) = full;
    return full;
}

static void lower_import(Lowering *lower, const Ast *node)
{
    static const char *const kinds[] = {
        [IMPORT_CLASS] = "", [IMPORT_FUNCTION] = " function", [IMPORT_CONSTANT] = " const"};
    Compilation *file = lower->file;
    AstImportType type = node->import.type;
    Slice name = node->import.name;
    Slice alias = node->import.alias.length ? node->import.alias : last_segment(name);

    if (!node->import.alias.length && alias.length == name.length && !file->namespace.length)
        warn(lower, E_WARNING, "The use statement with non-compound name '%.*s' has no effect", SLICE_ARGS(name));
    if (type == IMPORT_CLASS && is_reserved_class_name(alias)) {
        refuse(lower, "Cannot use %.*s as %.*s because '%.*s' is a special class name", SLICE_ARGS(name),
               SLICE_ARGS(alias), SLICE_ARGS(alias));
    }

    const String *declared = NULL;
    if (file->declared[type].entries.count)
        declared = name_map_find(&file->declared[type], string_slice(name_in_namespace(lower, alias)));
    void **place = name_map_place(file->scratch, &file->imports[type], alias);
    if (*place || (declared && !slice_equal_folded(string_slice(declared), name))) {
        refuse(lower, "Cannot use%s %.*s as %.*s because the name is already in use", kinds[type], SLICE_ARGS(name),
               SLICE_ARGS(alias));
    }
    *place = intern(lower, name);
}

void lower_use(Lowering *lower, const Ast *node)
{
    for (uint32_t i = 0; i < node->list.count; i++)
        lower_import(lower, node->list.items[i]);
}

void reset_imports(Compilation *file)
{
    for (int type = 0; type < IMPORT_TYPE_COUNT; type++) {
        file->imports[type] = (NameMap){.folds_case = type != IMPORT_CONSTANT};
        file->declared[type] = (NameMap){.folds_case = type != IMPORT_CONSTANT};
    }
}
