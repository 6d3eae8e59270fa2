/* frontend/php/lower_type.c: type declarations: their rules, their constraints and their canonical spelling. */
#include "bytecode/constraint_text.h"
#include "frontend/php/lowering.h"

static void write_intersection(Buffer *text, const StringList *classes)
{
    for (uint32_t i = 0; i < classes->count; i++) {
        if (i)
            buffer_append_byte(text, '&');
        buffer_append(text, string_slice(classes->items[i]));
    }
}

static String *spell(Lowering *lower, const Constraint *type)
{
    Buffer text = {0};
    KindMask kinds = type->kinds;
    uint32_t members = 0;
    bool is_union = type->classes.count > 1 || kinds || type->flags, has_intersection = false;

    /* The first byte is room for a question mark. */
    buffer_append_byte(&text, '?');
    VEC_EACH (classes, type->classes) {
        bool is_bracketed = classes->count > 1 && is_union;
        has_intersection |= classes->count > 1;
        buffer_append(&text, members++ ? SLICE("|") : SLICE(""));
        buffer_append(&text, is_bracketed ? SLICE("(") : SLICE(""));
        write_intersection(&text, classes);
        buffer_append(&text, is_bracketed ? SLICE(")") : SLICE(""));
    }
    bool is_marked = false;
    for (const TypeKeyword *keyword = type_keywords; keyword < type_keywords + COUNT_OF(type_keywords); keyword++) {
        if (keyword->kinds ? (kinds & keyword->kinds) != keyword->kinds : !(type->flags & keyword->flags))
            continue;
        kinds &= ~keyword->kinds;
        is_marked = keyword->kinds == MAY_BE_NULL && members == 1 && !has_intersection;
        if (is_marked)
            break;
        buffer_append(&text, members++ ? SLICE("|") : SLICE(""));
        buffer_append(&text, slice_of(keyword->name));
    }
    String *spelling = intern(lower, slice_from(buffer_slice(&text), !is_marked));
    buffer_free(&text);
    return spelling;
}

Constraint simple_constraint(Lowering *lower, KindMask kinds, uint32_t flags)
{
    Constraint type = {.kinds = kinds, .flags = flags};

    type.spelling = spell(lower, &type);
    return type;
}

static Constraint class_constraint(Lowering *lower, String *name)
{
    Constraint type = {0};

    VEC_ALLOCATE(lower->arena, type.classes, 1);
    VEC_ALLOCATE(lower->arena, type.classes.items[0], 1);
    type.classes.items[0].items[0] = name;
    return type;
}

static void warn_about_confusable_name(Lowering *lower, Slice name, const String *class)
{
    static const struct {
        const char *name, *meant;
    } confusables[] = {{"boolean", "bool"}, {"integer", "int"}, {"double", "float"}, {"resource", NULL}};

    for (size_t i = 0; i < COUNT_OF(confusables); i++) {
        if (!slice_equal(name, slice_of(confusables[i].name)) ||
            name_map_find(&lower->file->imports[IMPORT_CLASS], name))
            continue;
        const char *import = lower->file->namespace.length ? " or import the class with \"use\"" : "";
        if (confusables[i].meant) {
            warn(lower, E_COMPILE_WARNING,
                 "\"%s\" will be interpreted as a class name. Did you mean \"%s\"? Write \"\\%s\"%s to suppress this "
                 "warning",
                 confusables[i].name, confusables[i].meant, class->data, import);
        } else {
            warn(lower, E_COMPILE_WARNING,
                 "\"%s\" is not a supported builtin type and will be interpreted as a class name. Write \"\\%s\"%s to "
                 "suppress this warning",
                 confusables[i].name, class->data, import);
        }
    }
}

static const TypeKeyword *find_keyword(const Ast *node)
{
    for (const TypeKeyword *keyword = type_keywords; keyword < type_keywords + COUNT_OF(type_keywords); keyword++) {
        if (ascii_lower(node->name.text.data[0]) != keyword->name[0] ||
            !slice_equal_folded(node->name.text, slice_of(keyword->name)))
            continue;
        bool is_token = keyword->kinds == MAY_BE_ARRAY || (keyword->flags & (CONSTRAINT_STATIC | CONSTRAINT_CALLABLE));
        return !is_token || (node->flags & AST_KEYWORD) ? keyword : NULL;
    }
    return slice_equal_folded(node->name.text, SLICE("iterable")) ? &iterable_keyword : NULL;
}

static Constraint lower_single_type(Lowering *lower, const Ast *node)
{
    const TypeKeyword *keyword = find_keyword(node);

    if (keyword) {
        if (node->name.form != NAME_UNQUALIFIED)
            refuse(lower, "Type declaration '%s' must be unqualified", keyword->name);
        if (keyword->flags & CONSTRAINT_STATIC)
            check_class_keyword(lower, OPERAND_STATIC);
        Constraint type = {0};
        if (keyword->flags & CONSTRAINT_ITERABLE)
            type = class_constraint(lower, intern(lower, SLICE("Traversable")));
        type.kinds = keyword->kinds;
        type.flags = keyword->flags;
        return type;
    }
    OperandKind relative = class_keyword_of(node);
    String *name = resolve_class_name(lower, node);
    check_class_keyword(lower, relative);
    if (relative == OPERAND_LITERAL)
        check_class_name(lower, string_slice(name), "a type name");
    else if (known_class_name(lower, relative))
        name = known_class_name(lower, relative);
    if (node->name.form == NAME_UNQUALIFIED)
        warn_about_confusable_name(lower, node->name.text, name);
    return class_constraint(lower, name);
}

static bool has_class(const StringList *classes, const String *name)
{
    VEC_EACH (class, *classes) {
        if (slice_equal_folded(string_slice(*class), string_slice(name)))
            return true;
    }
    return false;
}

static Constraint lower_intersection(Lowering *lower, const Ast *node)
{
    Constraint type = {0};

    VEC_ALLOCATE(lower->arena, type.classes, 1);
    for (uint32_t i = 0; i < node->list.count; i++) {
        Constraint member = lower_single_type(lower, node->list.items[i]);
        String *name = member.kinds || member.flags ? NULL : member.classes.items[0].items[0];
        if (!name || class_keyword(string_slice(name)) != OPERAND_LITERAL)
            refuse(lower, "Type %s cannot be part of an intersection type", spell(lower, &member)->data);
        else if (has_class(&type.classes.items[0], name))
            refuse(lower, "Duplicate type %s is redundant", name->data);
        else
            VEC_PUSH(lower->arena, type.classes.items[0], name);
    }
    return type;
}

static const char *spell_intersection(Lowering *lower, StringList *classes)
{
    return spell(lower, &(Constraint){.classes = {classes, 1, 1}})->data;
}

static void check_redundancy(Lowering *lower, StringList *earlier, StringList *later)
{
    StringList *smaller = later->count < earlier->count ? later : earlier, *larger = smaller == later ? earlier : later;

    VEC_EACH (class, *smaller) {
        if (!has_class(larger, *class))
            return;
    }
    if (larger->count == 1) {
        refuse(lower, "Duplicate type %s is redundant", later->items[0]->data);
    } else {
        refuse(lower, "Type %s is redundant %s type %s", spell_intersection(lower, larger),
               larger->count == smaller->count ? "with" : "as it is more restrictive than",
               spell_intersection(lower, smaller));
    }
}

static void add_union_member(Lowering *lower, Constraint *type, const Constraint *member)
{
    Constraint overlap = {.kinds = type->kinds & member->kinds, .flags = type->flags & member->flags};

    if (member->kinds == MAY_BE_ANY)
        refuse(lower, "Type mixed can only be used as a standalone type");
    else if (overlap.kinds || overlap.flags)
        refuse(lower, "Duplicate type %s is redundant", spell(lower, &overlap)->data);
    else if ((type->kinds & MAY_BE_BOOL) && (member->kinds & MAY_BE_BOOL))
        refuse(lower, "Type contains both true and false, bool must be used instead");
    type->kinds |= member->kinds;
    type->flags |= member->flags;
    if (member->classes.count) {
        VEC_EACH (earlier, type->classes)
            check_redundancy(lower, earlier, &member->classes.items[0]);
        VEC_PUSH(lower->arena, type->classes, member->classes.items[0]);
    }
}

static Constraint lower_union(Lowering *lower, const Ast *node)
{
    Constraint type = {0};

    for (uint32_t i = 0; i < node->list.count && !has_failed(lower); i++) {
        const Ast *item = node->list.items[i];
        Constraint member = item->kind == AST_NAME ? lower_single_type(lower, item) : lower_intersection(lower, item);
        add_union_member(lower, &type, &member);
    }
    bool has_classes = type.classes.count > (type.flags & CONSTRAINT_ITERABLE ? 1 : 0);
    if ((type.kinds & MAY_BE_OBJECT) && (has_classes || (type.flags & CONSTRAINT_STATIC)))
        refuse(lower, "Type %s contains both object and a class type, which is redundant", spell(lower, &type)->data);
    /* In a union, reflection shows it as its two parts. */
    type.flags &= ~CONSTRAINT_ITERABLE;
    return type;
}

Constraint lower_type(Lowering *lower, const Ast *node, bool adds_null)
{
    bool is_marked = node->kind == AST_NULLABLE_TYPE;
    const Ast *inner = is_marked ? node->operand : node;
    Constraint type = inner->kind == AST_NAME         ? lower_single_type(lower, inner)
                      : inner->kind == AST_UNION_TYPE ? lower_union(lower, inner)
                                                      : lower_intersection(lower, inner);

    if (is_marked && type.kinds == MAY_BE_ANY)
        refuse(lower, "Type mixed cannot be marked as nullable since mixed already includes null");
    else if (is_marked && type.kinds == MAY_BE_NULL)
        refuse(lower, "null cannot be marked as nullable");
    if (is_marked || adds_null)
        type.kinds |= MAY_BE_NULL;
    if ((type.flags & CONSTRAINT_VOID) && (type.kinds || inner->kind != AST_NAME))
        refuse(lower, "Void can only be used as a standalone type");
    if ((type.flags & CONSTRAINT_NEVER) && (type.kinds || inner->kind != AST_NAME))
        refuse(lower, "never can only be used as a standalone type");
    type.spelling = spell(lower, &type);
    return type;
}

String *nullable_spelling(Lowering *lower, Constraint type)
{
    type.kinds |= MAY_BE_NULL;
    return spell(lower, &type);
}

bool constraint_admits_default(const Constraint *constraint, Value *value)
{
    if (!constraint->spelling || value_is(*value, constraint->kinds))
        return true;
    if (value->tag != KIND_INT || !(constraint->kinds & MAY_BE_DOUBLE))
        return false;
    *value = value_double((double)value->integer);
    return true;
}

const char *literal_type_name(Value value)
{
    /* Only the name of an object needs a context. */
    return value_type_name(NULL, value);
}
