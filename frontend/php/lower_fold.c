/* frontend/php/lower_fold.c: evaluates constant expressions with the operators that the runtime uses.
 *
 * An operation that raises anything is left for run time. A node that does not fold is marked, so asking at every
 * level of a tree costs linear time. Values are counted until the whole expression is done, and only that is interned;
 * but each array literal is interned at once, so that a large table never exists twice.
 */
#include "frontend/php/lowering.h"

#include <limits.h>
#include <unistd.h>

static bool evaluate(Lowering *lower, Ast *node, Value *value);

static Context *context_of(Lowering *lower)
{
    return folder_context(&lower->file->folder);
}

static void release(Lowering *lower, Value value)
{
    if (value_is_counted(value))
        value_release(context_of(lower), value);
}

static LiteralPool *pool_of(Lowering *lower)
{
    return &lower->file->unit->literals;
}

static bool evaluate_truth(Lowering *lower, Ast *node, bool *truth)
{
    Value value;

    if (!evaluate(lower, node, &value))
        return false;
    *truth = value_to_bool(context_of(lower), value);
    release(lower, value);
    return folder_was_quiet(&lower->file->folder, VALUE_NULL);
}

Operator binary_operator(AstBinaryOperator op)
{
    static const Operator operators[BINARY_PIPE + 1] = {
        [BINARY_ADD] = OPERATOR_ADD,
        [BINARY_SUBTRACT] = OPERATOR_SUBTRACT,
        [BINARY_MULTIPLY] = OPERATOR_MULTIPLY,
        [BINARY_DIVIDE] = OPERATOR_DIVIDE,
        [BINARY_MODULO] = OPERATOR_MODULO,
        [BINARY_POWER] = OPERATOR_POWER,
        [BINARY_CONCAT] = OPERATOR_CONCAT,
        [BINARY_SHIFT_LEFT] = OPERATOR_SHIFT_LEFT,
        [BINARY_SHIFT_RIGHT] = OPERATOR_SHIFT_RIGHT,
        [BINARY_BIT_AND] = OPERATOR_BIT_AND,
        [BINARY_BIT_OR] = OPERATOR_BIT_OR,
        [BINARY_BIT_XOR] = OPERATOR_BIT_XOR,
        [BINARY_XOR] = OPERATOR_XOR,
        [BINARY_EQUAL] = OPERATOR_EQUAL,
        [BINARY_NOT_EQUAL] = OPERATOR_NOT_EQUAL,
        [BINARY_IDENTICAL] = OPERATOR_SAME,
        [BINARY_NOT_IDENTICAL] = OPERATOR_NOT_SAME,
        [BINARY_LESS] = OPERATOR_LESS,
        [BINARY_LESS_EQUAL] = OPERATOR_LESS_OR_EQUAL,
        [BINARY_GREATER] = OPERATOR_GREATER,
        [BINARY_GREATER_EQUAL] = OPERATOR_GREATER_OR_EQUAL,
        [BINARY_SPACESHIP] = OPERATOR_COMPARE,
    };
    return operators[op];
}

/* This and the next replace `*value`, the left operand, with the result. If they fail it is released. */
static bool apply_operator(Lowering *lower, Operator kind, Value *value, Value right)
{
    Context *cx = context_of(lower);

    if (operator_may_print_float(kind, *value, right)) {
        release(lower, *value);
        return false;
    }
    if (kind == OPERATOR_CONCAT)
        place_operate(cx, kind, value, right);
    else
        value_replace_take(cx, value, value_operate(cx, kind, *value, right));
    return folder_was_quiet(&lower->file->folder, *value);
}

static bool apply_binary(Lowering *lower, Ast *node, Value *value)
{
    AstBinaryOperator op = node->binary.op;
    Value right;

    if (op == BINARY_COALESCE)
        return value->tag != KIND_NULL || evaluate(lower, node->binary.right, value);
    if (op == BINARY_AND || op == BINARY_OR) {
        bool truth = value_to_bool(context_of(lower), *value);
        release(lower, *value);
        if (!folder_was_quiet(&lower->file->folder, VALUE_NULL) ||
            (truth == (op == BINARY_AND) && !evaluate_truth(lower, node->binary.right, &truth)))
            return false;
        *value = value_bool(truth);
        return true;
    }
    if (op == BINARY_PIPE || !evaluate(lower, node->binary.right, &right)) {
        release(lower, *value);
        return false;
    }
    bool is_done = apply_operator(lower, binary_operator(op), value, right);
    release(lower, right);
    return is_done;
}

static bool evaluate_binary(Lowering *lower, Ast *node, Value *value)
{
    uint32_t count = 0;
    Ast *first = node;

    for (; first->kind == AST_BINARY && !(first->flags & AST_NOT_CONSTANT); first = first->binary.left)
        count++;
    if (!evaluate(lower, first, value)) {
        for (; node != first; node = node->binary.left)
            node->flags |= AST_NOT_CONSTANT;
        return false;
    }

    Ast **chain = ARENA_ARRAY(lower->file->scratch, Ast *, count);
    for (uint32_t i = 0; i < count; i++, node = node->binary.left)
        chain[i] = node;
    while (count && apply_binary(lower, chain[count - 1], value))
        count--;
    for (uint32_t i = 0; i < count; i++)
        chain[i]->flags |= AST_NOT_CONSTANT;
    return !count;
}

static bool evaluate_unary(Lowering *lower, Ast *node, Value *value)
{
    AstUnaryOperator op = node->unary.op;

    if (op > UNARY_BIT_NOT || !evaluate(lower, node->unary.operand, value))
        return false;
    if (op == UNARY_PLUS || op == UNARY_MINUS)
        return apply_operator(lower, OPERATOR_MULTIPLY, value, value_int(op == UNARY_PLUS ? 1 : -1));
    Context *cx = context_of(lower);
    value_replace_take(cx, value, op == UNARY_NOT ? value_bool(!value_to_bool(cx, *value)) : value_bit_not(cx, *value));
    return folder_was_quiet(&lower->file->folder, *value);
}

static bool evaluate_cast(Lowering *lower, Ast *node, Value *value)
{
    Value operand;
    bool is_done = true;

    if (!evaluate(lower, node->cast.operand, &operand))
        return false;
    Context *cx = context_of(lower);
    switch (node->cast.type) {
    case AST_CAST_INT: *value = value_int(value_to_int(cx, operand)); break;
    case AST_CAST_FLOAT: *value = value_double(value_to_double(cx, operand)); break;
    case AST_CAST_BOOL: *value = value_bool(value_to_bool(cx, operand)); break;
    case AST_CAST_ARRAY: *value = value_array(value_to_array(cx, operand)); break;
    case AST_CAST_STRING:
        is_done = !value_is(operand, MAY_BE_DOUBLE);
        if (is_done)
            *value = value_string(value_to_string(cx, operand));
        break;
    default: is_done = false;
    }
    release(lower, operand);
    return is_done && folder_was_quiet(&lower->file->folder, *value);
}

static bool spread_into(Lowering *lower, Array *array, Ast *operand)
{
    Context *cx = context_of(lower);
    Value source;

    if (!fold(lower, operand, &source) || !value_is(source, MAY_BE_ARRAY))
        return false;
    ARRAY_EACH (position, source.array) {
        Key key = array_key_at(source.array, position);
        if (key.string)
            array_set_take(cx, array, key, source.array->values[position]);
        else
            array_append_take(cx, array, source.array->values[position]);
    }
    return true;
}

static bool add_item(Lowering *lower, Array *array, const AstArrayItem *item)
{
    Context *cx = context_of(lower);
    Value element, offset;
    Key key;

    if (!item->value || item->by_reference)
        return false;
    if (item->value->kind == AST_SPREAD)
        return spread_into(lower, array, item->value->operand);
    if (!fold(lower, item->value, &element))
        return false;
    if (!item->key) {
        array_append_take(cx, array, element);
        return true;
    }
    if (!fold(lower, item->key, &offset) || !value_to_key(cx, offset, KEY_FOR_ACCESS, &key))
        return false;
    array_set_take(cx, array, key, element);
    return true;
}

static bool evaluate_array(Lowering *lower, Ast *node, Value *value)
{
    uint32_t count = node->array.count;

    if (node->array.syntax == AST_ARRAY_LIST)
        return false;
    *value = value_array(count ? array_new(context_of(lower), count) : array_empty());
    for (uint32_t i = 0; i < count; i++) {
        bool is_added = add_item(lower, value->array, &node->array.items[i]);
        if (!folder_was_quiet(&lower->file->folder, *value))
            return false;
        if (!is_added) {
            release(lower, *value);
            return false;
        }
    }
    Array *literal = literal_array_of_literals(pool_of(lower), value->array);
    release(lower, *value);
    *value = value_array(literal);
    return true;
}

static bool evaluate_index(Lowering *lower, Ast *node, Value *value)
{
    Value base, offset;
    const Value *found = NULL;

    if (!node->index.offset || !evaluate(lower, node->index.base, &base))
        return false;
    if (value_is(base, MAY_BE_ARRAY) && evaluate(lower, node->index.offset, &offset)) {
        if (value_is(offset, MAY_BE_INT | MAY_BE_STRING))
            found =
                array_find(base.array, offset.tag == KIND_INT ? key_index(offset.integer) : key_text(offset.string));
        release(lower, offset);
    }
    if (found)
        *value = value_dup(*found);
    release(lower, base);
    return found;
}

static bool evaluate_ternary(Lowering *lower, Ast *node, Value *value)
{
    Ast *condition = node->ternary.condition;
    bool truth;

    /* Lowering refuses most such nesting. */
    if (condition->kind == AST_TERNARY && !(condition->flags & AST_PARENTHESIZED))
        return false;
    if (!evaluate(lower, condition, value))
        return false;
    truth = value_to_bool(context_of(lower), *value);
    if (!folder_was_quiet(&lower->file->folder, *value))
        return false;
    if (truth && !node->ternary.then)
        return true;
    release(lower, *value);
    return evaluate(lower, truth ? node->ternary.then : node->ternary.otherwise, value);
}

static bool evaluate_constant(Lowering *lower, const Ast *node, Value *value)
{
    Slice name = node->name.text;
    AstNameForm form = node->name.form;

    if (form == NAME_QUALIFIED || (form == NAME_RELATIVE && lower->file->namespace.length))
        return false;
    const String *import =
        form == NAME_UNQUALIFIED ? name_map_find(&lower->file->imports[IMPORT_CONSTANT], name) : NULL;
    if (import)
        name = string_slice(import);
    if (slice_equal_folded(name, SLICE("null")))
        *value = VALUE_NULL;
    else if (slice_equal_folded(name, SLICE("true")))
        *value = VALUE_TRUE;
    else if (slice_equal_folded(name, SLICE("false")))
        *value = VALUE_FALSE;
    else if (lower->file->unit->info.halt_offset && slice_equal(name, SLICE("__COMPILER_HALT_OFFSET__")))
        *value = value_int(lower->file->unit->info.halt_offset);
    else
        return false;
    return true;
}

static bool give_string(String *string, Value *value)
{
    if (string)
        *value = value_string(string);
    return string;
}

static bool evaluate_class_name(Lowering *lower, const Ast *name, Value *value)
{
    if (name->kind != AST_NAME)
        return false;
    OperandKind keyword = class_keyword_of(name);
    return give_string(keyword == OPERAND_LITERAL ? resolve_class_name(lower, name) : known_class_name(lower, keyword),
                       value);
}

/* Only a constant that the class around it has already declared is known. */
static bool evaluate_class_constant(Lowering *lower, const Ast *node, Value *value)
{
    const ClassScope *class = lower->scope.class;
    const Ast *base = node->member.base, *name = node->member.name;

    if (!class || !lower->scope.is_known || lower->scope.keeps_class_names || base->kind != AST_NAME ||
        name->kind != AST_STRING)
        return false;
    const Value *known = name_map_find(&class->constants, name->text);
    if (!known || known->tag == KIND_UNINIT)
        return false;
    if (class_keyword_of(base) != OPERAND_SELF && resolve_class_name(lower, base) != class->info->name)
        return false;
    *value = *known;
    return true;
}

static String *directory_name(Lowering *lower)
{
    Slice path = string_slice(lower->file->unit->info.path);
    const char *slash = memrchr(path.data, '/', path.length);
    char current[PATH_MAX];

    if (slash)
        return intern(lower, (Slice){path.data, slash == path.data ? 1 : (size_t)(slash - path.data)});
    return intern(lower, slice_of(getcwd(current, sizeof current) ? current : "."));
}

/* NULL where the text depends on the class at run time. */
static String *magic_text(Lowering *lower, AstMagic magic)
{
    const ClassInfo *class = lower->scope.class ? lower->scope.class->info : NULL;
    const Func *function = lower->scope.function;
    bool is_anonymous = class && (class->flags & CLASS_ANONYMOUS), is_trait = class && class->kind == CLASS_TRAIT;
    String *empty = intern(lower, SLICE(""));

    switch (magic) {
    case MAGIC_FILE: return lower->file->unit->info.path;
    case MAGIC_DIR: return directory_name(lower);
    case MAGIC_CLASS: return is_anonymous || is_trait ? NULL : class ? class->name : empty;
    case MAGIC_TRAIT: return is_trait ? class->name : empty;
    case MAGIC_PROPERTY: return lower->scope.property.length ? intern(lower, lower->scope.property) : empty;
    case MAGIC_NAMESPACE: return lower->file->namespace.length ? intern(lower, lower->file->namespace) : empty;
    case MAGIC_METHOD:
        if (class && function && function->class != NO_INDEX)
            return is_anonymous ? NULL : intern_format(lower, "%s::%s", class->name->data, function->info.name->data);
        FALLTHROUGH;
    default: return function ? function->info.name : empty;
    }
}

static bool evaluate_kind(Lowering *lower, Ast *node, Value *value)
{
    switch (node->kind) {
    case AST_INT: *value = value_int(node->integer); return true;
    case AST_FLOAT: *value = value_double(node->number); return true;
    case AST_STRING: return give_string(intern(lower, node->text), value);
    case AST_CONSTANT: return evaluate_constant(lower, node, value);
    case AST_CLASS_CONSTANT: return evaluate_class_constant(lower, node, value);
    case AST_CLASS_NAME: return evaluate_class_name(lower, node->operand, value);
    case AST_ARRAY: return evaluate_array(lower, node, value);
    case AST_INDEX: return evaluate_index(lower, node, value);
    case AST_UNARY: return evaluate_unary(lower, node, value);
    case AST_CAST: return evaluate_cast(lower, node, value);
    case AST_BINARY: return evaluate_binary(lower, node, value);
    case AST_TERNARY: return evaluate_ternary(lower, node, value);
    case AST_MAGIC_CONSTANT:
        if (node->magic != MAGIC_LINE)
            return give_string(magic_text(lower, node->magic), value);
        *value = value_int(node->line);
        return true;
    default: return false;
    }
}

static bool evaluate(Lowering *lower, Ast *node, Value *value)
{
    if (!(node->flags & AST_NOT_CONSTANT) && evaluate_kind(lower, node, value))
        return true;
    node->flags |= AST_NOT_CONSTANT;
    return false;
}

bool fold(Lowering *lower, Ast *node, Value *value)
{
    Value result;

    if (!evaluate(lower, node, &result))
        return false;
    bool is_interned =
        node->kind == AST_STRING || node->kind == AST_ARRAY || !value_is(result, MAY_BE_STRING | MAY_BE_ARRAY);
    *value = is_interned ? result : literal_value(pool_of(lower), result);
    release(lower, result);
    return true;
}

Array *distinct_keys(Lowering *lower, const Key *keys, uint32_t count)
{
    Context *cx = context_of(lower);
    Array *array = array_new(cx, count);

    for (uint32_t i = 0; i < count && !array_find(array, keys[i]); i++)
        array_add(cx, array, keys[i]);
    Array *result = literal_value(pool_of(lower), value_array(array)).array;
    array_release(cx, array);
    return result;
}

Operand empty_array_literal(Lowering *lower)
{
    return literal(lower, literal_value(pool_of(lower), value_array(array_empty())));
}
