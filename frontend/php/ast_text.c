/* frontend/php/ast_text.c: prints expressions. Parentheses come from precedence, and not from the source. */
#include <stdlib.h>

#include "base/memory.h"
#include "frontend/php/ast_printer.h"
#include "value/convert.h"
#include "value/number_text.h"

/* Loosest first. */
typedef enum Level {
    LEVEL_NONE,
    LEVEL_ITEM,
    LEVEL_XOR,
    LEVEL_PRINT,
    LEVEL_YIELD,
    LEVEL_PAIR,
    LEVEL_YIELD_FROM,
    LEVEL_ASSIGN,
    LEVEL_TERNARY,
    LEVEL_COALESCE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_BIT_OR,
    LEVEL_BIT_XOR,
    LEVEL_BIT_AND,
    LEVEL_EQUALITY,
    LEVEL_ORDER,
    LEVEL_PIPE,
    LEVEL_CONCAT,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_UNARY,
    LEVEL_POWER,
    LEVEL_MEMBER
} Level;

typedef struct BinarySyntax {
    const char *text;
    Level level;
    enum {
        LEANS_LEFT,
        LEANS_RIGHT,
        LEANS_NOWHERE
    } lean;
} BinarySyntax;

static const BinarySyntax binary_syntax[] = {
    [BINARY_ADD] = {"+", LEVEL_SUM, LEANS_LEFT},
    [BINARY_SUBTRACT] = {"-", LEVEL_SUM, LEANS_LEFT},
    [BINARY_MULTIPLY] = {"*", LEVEL_PRODUCT, LEANS_LEFT},
    [BINARY_DIVIDE] = {"/", LEVEL_PRODUCT, LEANS_LEFT},
    [BINARY_MODULO] = {"%", LEVEL_PRODUCT, LEANS_LEFT},
    [BINARY_POWER] = {"**", LEVEL_POWER, LEANS_RIGHT},
    [BINARY_CONCAT] = {".", LEVEL_CONCAT, LEANS_LEFT},
    [BINARY_SHIFT_LEFT] = {"<<", LEVEL_SHIFT, LEANS_LEFT},
    [BINARY_SHIFT_RIGHT] = {">>", LEVEL_SHIFT, LEANS_LEFT},
    [BINARY_BIT_AND] = {"&", LEVEL_BIT_AND, LEANS_LEFT},
    [BINARY_BIT_OR] = {"|", LEVEL_BIT_OR, LEANS_LEFT},
    [BINARY_BIT_XOR] = {"^", LEVEL_BIT_XOR, LEANS_LEFT},
    [BINARY_COALESCE] = {"??", LEVEL_COALESCE, LEANS_RIGHT},
    [BINARY_AND] = {"&&", LEVEL_AND, LEANS_LEFT},
    [BINARY_OR] = {"||", LEVEL_OR, LEANS_LEFT},
    [BINARY_XOR] = {"xor", LEVEL_XOR, LEANS_LEFT},
    [BINARY_EQUAL] = {"==", LEVEL_EQUALITY, LEANS_NOWHERE},
    [BINARY_NOT_EQUAL] = {"!=", LEVEL_EQUALITY, LEANS_NOWHERE},
    [BINARY_IDENTICAL] = {"===", LEVEL_EQUALITY, LEANS_NOWHERE},
    [BINARY_NOT_IDENTICAL] = {"!==", LEVEL_EQUALITY, LEANS_NOWHERE},
    [BINARY_LESS] = {"<", LEVEL_ORDER, LEANS_NOWHERE},
    [BINARY_LESS_EQUAL] = {"<=", LEVEL_ORDER, LEANS_NOWHERE},
    [BINARY_GREATER] = {">", LEVEL_ORDER, LEANS_NOWHERE},
    [BINARY_GREATER_EQUAL] = {">=", LEVEL_ORDER, LEANS_NOWHERE},
    [BINARY_SPACESHIP] = {"<=>", LEVEL_ORDER, LEANS_NOWHERE},
    [BINARY_PIPE] = {"|>", LEVEL_PIPE, LEANS_LEFT},
};

/* Brackets the expression if it binds more loosely than `level`. */
static void print_at(Printer *printer, const Ast *node, Level level);

static bool folds(const Printer *printer, const Ast *node, Value *value)
{
    return printer->resolver && printer->resolver->fold(printer->resolver->context, node, value);
}

/* Literals */

static void print_quoted(Printer *printer, Slice text)
{
    print(printer, "'");
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '\'' || text.data[i] == '\\')
            print(printer, "\\");
        buffer_append_byte(printer->out, (uint8_t)text.data[i]);
    }
    print(printer, "'");
}

static void print_float(Printer *printer, double number)
{
    enum {
        DEFAULT_PRECISION = 14
    };
    char buffer[DOUBLE_TEXT_SIZE];
    Slice text = double_to_text(buffer, number, DEFAULT_PRECISION);

    buffer_append(printer->out, text);
    if (__builtin_isfinite(number) && !memchr(text.data, '.', text.length))
        print(printer, ".0");
}

static void print_value(Printer *printer, Value value)
{
    switch (value_kind(value)) {
    case KIND_NULL: print(printer, "null"); return;
    case KIND_FALSE: print(printer, "false"); return;
    case KIND_TRUE: print(printer, "true"); return;
    case KIND_INT: buffer_format(printer->out, "%lld", (long long)value.integer); return;
    case KIND_DOUBLE: print_float(printer, value.number); return;
    case KIND_STRING: print_quoted(printer, string_slice(value.string)); return;
    default: break;
    }
    bool is_list = array_is_list(value.array);
    print(printer, "[");
    ARRAY_EACH (position, value.array) {
        print(printer, position ? ", " : "");
        if (!is_list) {
            print_value(printer, key_value(array_key_at(value.array, position)));
            print(printer, " => ");
        }
        print_value(printer, value.array->values[position]);
    }
    print(printer, "]");
}

static bool is_name_byte(char byte)
{
    char lower = ascii_lower(byte);

    return byte == '_' || (uint8_t)byte >= 0x7f || (byte >= '0' && byte <= '9') || (lower >= 'a' && lower <= 'z');
}

static void print_escaped(Printer *printer, Slice text, char quote)
{
    static const char controls[] = "\n\r\t\f\v\033", letters[] = "nrtfve";

    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        const char *control = byte ? strchr(controls, byte) : NULL;
        if (control)
            buffer_format(printer->out, "\\%c", letters[control - controls]);
        else if ((uint8_t)byte < ' ')
            buffer_format(printer->out, "\\%03o", byte);
        else
            buffer_format(printer->out, "%s%c", byte == quote || byte == '$' || byte == '\\' ? "\\" : "", byte);
    }
}

static bool would_extend_variable(const Ast *part)
{
    return part->kind == AST_STRING && (is_name_byte(part->text.data[0]) || part->text.data[0] == '[');
}

static void print_interpolation(Printer *printer, const Ast *node, char quote)
{
    AstList parts = node->kind == AST_STRING ? (AstList){(Ast **)&node, 1} : node->list;

    buffer_append_byte(printer->out, (uint8_t)quote);
    for (uint32_t i = 0; i < parts.count; i++) {
        const Ast *part = parts.items[i];
        if (part->kind == AST_STRING) {
            print_escaped(printer, part->text, quote);
            continue;
        }
        bool runs_on = i + 1 < parts.count && would_extend_variable(parts.items[i + 1]);
        bool is_braced = part->kind != AST_VARIABLE || runs_on;
        print(printer, is_braced ? "{" : "");
        print_node(printer, part);
        print(printer, is_braced ? "}" : "");
    }
    buffer_append_byte(printer->out, (uint8_t)quote);
}

static void print_array(Printer *printer, const Ast *node)
{
    print(printer, "[");
    for (uint32_t i = 0; i < node->array.count; i++) {
        const AstArrayItem *item = &node->array.items[i];
        print(printer, i ? ", " : "");
        if (item->key) {
            print_at(printer, item->key, LEVEL_PAIR);
            print(printer, " => ");
        }
        print(printer, item->by_reference ? "&" : "");
        if (item->value)
            print_at(printer, item->value, LEVEL_PAIR);
    }
    print(printer, "]");
}

/* Names and members */

static void print_name(Printer *printer, const Ast *node, AstImportType type)
{
    Slice text = node->name.text;
    bool is_keyword = slice_equal_folded(text, SLICE("self")) || slice_equal_folded(text, SLICE("parent"));

    if (printer->resolver && !is_keyword) {
        text = printer->resolver->resolve(printer->resolver->context, node, type);
        bool may_fall_back =
            type == IMPORT_FUNCTION && node->name.form == NAME_UNQUALIFIED && text.length > node->name.text.length;
        print(printer, type == IMPORT_CONSTANT || may_fall_back ? "" : "\\");
    } else if (node->name.form == NAME_FULLY_QUALIFIED || node->name.form == NAME_RELATIVE) {
        print(printer, node->name.form == NAME_RELATIVE ? "namespace\\" : "\\");
    }
    buffer_append(printer->out, text);
}

/* Where PHP leaves a name as it was written if that is already its full name. */
static void print_plain_name(Printer *printer, const Ast *node, AstImportType type)
{
    if (printer->resolver && node->name.form != NAME_FULLY_QUALIFIED &&
        slice_equal(node->name.text, printer->resolver->resolve(printer->resolver->context, node, type)))
        buffer_append(printer->out, node->name.text);
    else
        print_name(printer, node, type);
}

static bool is_identifier(Slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!is_name_byte(text.data[i]))
            return false;
    }
    return text.length && (text.data[0] < '0' || text.data[0] > '9');
}

static void print_bare(Printer *printer, const Ast *node)
{
    if (node->kind == AST_STRING)
        buffer_append(printer->out, node->text);
    else
        print_node(printer, node);
}

/* What follows "$", "->" or "::". */
static void print_member_name(Printer *printer, const Ast *node)
{
    bool is_plain = node->kind == AST_VARIABLE || node->kind == AST_DYNAMIC_VARIABLE ||
                    (node->kind == AST_STRING && is_identifier(node->text));

    print(printer, is_plain ? "" : "{");
    print_bare(printer, node);
    print(printer, is_plain ? "" : "}");
}

static void print_member(Printer *printer, const Ast *base, const char *separator, const Ast *name)
{
    print_node(printer, base);
    print(printer, separator);
    print_member_name(printer, name);
}

void print_list(Printer *printer, AstList nodes, const char *separator)
{
    for (uint32_t i = 0; i < nodes.count; i++) {
        print(printer, i ? separator : "");
        print_at(printer, nodes.items[i], LEVEL_ITEM);
    }
}

void print_arguments(Printer *printer, const Ast *call)
{
    print(printer, call->flags & AST_CALLABLE_SYNTAX ? "(..." : "(");
    print_list(printer, call->call.arguments, ", ");
    print(printer, ")");
}

static void print_wrapped(Printer *printer, const char *before, const Ast *node, const char *after)
{
    print(printer, before);
    if (node)
        print_node(printer, node);
    print(printer, after);
}

static void print_call(Printer *printer, const Ast *node)
{
    const Ast *callee = node->call.callee;

    if (node->kind == AST_NEW)
        print(printer, "new ");
    if (callee->kind == AST_CLASS) {
        print_anonymous_class(printer, node);
        return;
    }
    if (node->kind == AST_METHOD_CALL)
        print_member(printer, callee, node->flags & AST_NULLSAFE ? "?->" : "->", node->call.method);
    else if (node->kind == AST_STATIC_CALL)
        print_member(printer, callee, "::", node->call.method);
    else if (node->kind == AST_CALL && callee->kind == AST_NAME)
        print_plain_name(printer, callee, IMPORT_FUNCTION);
    else if (callee->kind == AST_CLOSURE)
        print_wrapped(printer, "(", callee, ")");
    else
        print_node(printer, callee);
    print_arguments(printer, node);
}

/* Operators */

static Level level_of(const Ast *node)
{
    switch (node->kind) {
    case AST_BINARY: return binary_syntax[node->binary.op].level;
    case AST_ISSET: return node->list.count > 1 ? LEVEL_AND : LEVEL_MEMBER;
    case AST_UNARY:
    case AST_CAST: return LEVEL_UNARY;
    case AST_ASSIGN:
    case AST_ASSIGN_REFERENCE:
    case AST_COMPOUND_ASSIGN: return LEVEL_ASSIGN;
    case AST_TERNARY: return LEVEL_TERNARY;
    case AST_PRINT: return LEVEL_PRINT;
    case AST_THROW:
    case AST_YIELD: return LEVEL_YIELD;
    case AST_YIELD_FROM: return LEVEL_YIELD_FROM;
    default: return LEVEL_MEMBER;
    }
}

static Level left_level(const Ast *node)
{
    const BinarySyntax *syntax = &binary_syntax[node->binary.op];

    return syntax->level + (syntax->lean != LEANS_LEFT);
}

/* The chain of left operands may have any length. */
static void print_binary(Printer *printer, const Ast *node)
{
    size_t count = 1;
    Value value;

    for (const Ast *left = node->binary.left; left->kind == AST_BINARY && !folds(printer, left, &value);
         left = left->binary.left)
        count++;
    const Ast **chain = must_calloc(count, sizeof(Ast *));
    for (size_t i = 0; i < count; i++, node = node->binary.left) {
        chain[i] = node;
        print(printer, i && level_of(node) < left_level(chain[i - 1]) ? "(" : "");
    }
    print_at(printer, node, left_level(chain[count - 1]));
    for (size_t i = count; i-- > 0;) {
        const BinarySyntax *syntax = &binary_syntax[chain[i]->binary.op];
        buffer_format(printer->out, " %s ", syntax->text);
        print_at(printer, chain[i]->binary.right, syntax->level + (syntax->lean != LEANS_RIGHT));
        print(printer, i && syntax->level < left_level(chain[i - 1]) ? ")" : "");
    }
    free((void *)chain);
}

static void print_assignment(Printer *printer, const Ast *node)
{
    print_at(printer, node->binary.left, LEVEL_ASSIGN + 1);
    buffer_format(printer->out, " %s=%s ", node->kind == AST_COMPOUND_ASSIGN ? binary_syntax[node->binary.op].text : "",
                  node->kind == AST_ASSIGN_REFERENCE ? "&" : "");
    print_at(printer, node->binary.right, LEVEL_ASSIGN);
}

static void print_prefixed(Printer *printer, const char *prefix, const Ast *operand, Level level)
{
    print(printer, prefix);
    if (operand)
        print_at(printer, operand, level);
}

static void print_unary(Printer *printer, const Ast *node)
{
    static const char *const operators[] = {
        [UNARY_PLUS] = "+",           [UNARY_MINUS] = "-",           [UNARY_NOT] = "!",
        [UNARY_BIT_NOT] = "~",        [UNARY_SILENCE] = "@",         [UNARY_PRE_INCREMENT] = "++",
        [UNARY_PRE_DECREMENT] = "--", [UNARY_POST_INCREMENT] = "++", [UNARY_POST_DECREMENT] = "--"};
    const char *text = operators[node->unary.op];
    bool is_postfix = node->unary.op == UNARY_POST_INCREMENT || node->unary.op == UNARY_POST_DECREMENT;

    print_prefixed(printer, is_postfix ? "" : text, node->unary.operand, LEVEL_UNARY + 1);
    print(printer, is_postfix ? text : "");
}

static void print_ternary(Printer *printer, const Ast *node)
{
    print_at(printer, node->ternary.condition, LEVEL_TERNARY);
    if (node->ternary.then)
        print_prefixed(printer, " ? ", node->ternary.then, LEVEL_TERNARY + 1);
    print_prefixed(printer, node->ternary.then ? " : " : " ?: ", node->ternary.otherwise, LEVEL_TERNARY + 1);
}

static void print_match(Printer *printer, const Ast *node)
{
    print_wrapped(printer, "match (", node->selection.subject, ") {\n");
    printer->indent++;
    for (uint32_t i = 0; i < node->selection.arms.count; i++) {
        const Ast *arm = node->selection.arms.items[i];
        print_indent(printer);
        print_list(printer, arm->match_arm.conditions, ", ");
        /* PHP forgets the indentation inside an arm. */
        Printer inner = {printer->out, printer->resolver, 0};
        print_wrapped(&inner, arm->match_arm.conditions.count ? " => " : "default => ", arm->match_arm.result, ",\n");
    }
    printer->indent--;
    print_indent(printer);
    print(printer, "}");
}

static void print_class_constant(Printer *printer, const Ast *node)
{
    if (node->member.base->kind == AST_NAME)
        print_plain_name(printer, node->member.base, IMPORT_CLASS);
    else
        print_wrapped(printer, "", node->member.base, "");
    print(printer, "::");
    print_bare(printer, node->member.name);
}

static void print_closure(Printer *printer, const Ast *node)
{
    if (printer->resolver) {
        Slice name = printer->resolver->resolve(printer->resolver->context, node, IMPORT_FUNCTION);
        buffer_format(printer->out, "Closure(%.*s)", SLICE_ARGS(name));
    } else {
        bool is_bracketed = node->kind == AST_ARROW_FUNCTION && (node->flags & AST_PARENTHESIZED);
        print(printer, is_bracketed ? "(" : "");
        print_function(printer, node);
        print(printer, is_bracketed ? ")" : "");
    }
}

static void print_operation(Printer *printer, const Ast *node)
{
    static const char *const casts[] = {
        [AST_CAST_INT] = "(int)",     [AST_CAST_FLOAT] = "(float)", [AST_CAST_STRING] = "(string)",
        [AST_CAST_BOOL] = "(bool)",   [AST_CAST_ARRAY] = "(array)", [AST_CAST_OBJECT] = "(object)",
        [AST_CAST_UNSET] = "(unset)", [AST_CAST_VOID] = "(void)"};
    static const char *const includes[] = {[AST_INCLUDE_PLAIN] = "include(",
                                           [AST_INCLUDE_ONCE] = "include_once(",
                                           [AST_REQUIRE_PLAIN] = "require(",
                                           [AST_REQUIRE_ONCE] = "require_once(",
                                           [AST_INCLUDE_EVAL] = "eval("};

    switch (node->kind) {
    case AST_UNARY: print_unary(printer, node); break;
    case AST_CAST: print_prefixed(printer, casts[node->cast.type], node->cast.operand, LEVEL_UNARY + 1); break;
    case AST_BINARY: print_binary(printer, node); break;
    case AST_INSTANCEOF:
        print_wrapped(printer, "", node->binary.left, " instanceof ");
        print_node(printer, node->binary.right);
        break;
    case AST_TERNARY: print_ternary(printer, node); break;
    case AST_ISSET:
        for (uint32_t i = 0; i < node->list.count; i++)
            print_wrapped(printer, i ? " && isset(" : "isset(", node->list.items[i], ")");
        break;
    case AST_EMPTY: print_wrapped(printer, "empty(", node->operand, ")"); break;
    case AST_CLONE: print_wrapped(printer, "\\clone(", node->operand, ")"); break;
    case AST_PRINT: print_prefixed(printer, "print ", node->operand, LEVEL_PRINT + 1); break;
    case AST_THROW: print_wrapped(printer, "throw ", node->operand, ""); break;
    case AST_INCLUDE: print_wrapped(printer, includes[node->include.type], node->include.operand, ")"); break;
    case AST_YIELD:
        print_prefixed(printer, "yield ", node->yield.key, LEVEL_YIELD);
        print_prefixed(printer, node->yield.key ? " => " : "", node->yield.value, LEVEL_YIELD);
        break;
    case AST_YIELD_FROM: print_prefixed(printer, "yield from ", node->operand, LEVEL_YIELD_FROM + 1); break;
    case AST_MATCH: print_match(printer, node); break;
    case AST_SPREAD: print_wrapped(printer, "...", node->operand, ""); break;
    case AST_NAMED_ARGUMENT:
        buffer_append(printer->out, node->named_argument.name);
        print_wrapped(printer, ": ", node->named_argument.value, "");
        break;
    default: print_assignment(printer, node);
    }
}

static void print_kind(Printer *printer, const Ast *node)
{
    static const char *const magic[] = {
        [MAGIC_LINE] = "__LINE__",         [MAGIC_FILE] = "__FILE__",         [MAGIC_DIR] = "__DIR__",
        [MAGIC_CLASS] = "__CLASS__",       [MAGIC_TRAIT] = "__TRAIT__",       [MAGIC_METHOD] = "__METHOD__",
        [MAGIC_FUNCTION] = "__FUNCTION__", [MAGIC_PROPERTY] = "__PROPERTY__", [MAGIC_NAMESPACE] = "__NAMESPACE__"};

    switch (node->kind) {
    case AST_INT: print_value(printer, value_int(node->integer)); break;
    case AST_FLOAT: print_float(printer, node->number); break;
    case AST_STRING: print_quoted(printer, node->text); break;
    case AST_INTERPOLATION: print_interpolation(printer, node, '"'); break;
    case AST_SHELL: print_interpolation(printer, node->operand, '`'); break;
    case AST_MAGIC_CONSTANT: print(printer, magic[node->magic]); break;
    case AST_NAME: print_name(printer, node, IMPORT_CLASS); break;
    case AST_CONSTANT: print_name(printer, node, IMPORT_CONSTANT); break;
    case AST_ARRAY: print_array(printer, node); break;
    case AST_VARIABLE:
        buffer_format(printer->out, is_identifier(node->text) ? "$%.*s" : "${%.*s}", SLICE_ARGS(node->text));
        break;
    case AST_DYNAMIC_VARIABLE:
        print(printer, "$");
        print_member_name(printer, node->operand);
        break;
    case AST_INDEX:
        print_at(printer, node->index.base, LEVEL_MEMBER);
        print_wrapped(printer, "[", node->index.offset, "]");
        break;
    case AST_PROPERTY:
        print_member(printer, node->member.base, node->flags & AST_NULLSAFE ? "?->" : "->", node->member.name);
        break;
    case AST_STATIC_PROPERTY: print_member(printer, node->member.base, "::$", node->member.name); break;
    case AST_CLASS_CONSTANT: print_class_constant(printer, node); break;
    case AST_CLASS_NAME: print_wrapped(printer, "", node->operand, "::class"); break;
    case AST_CALL:
    case AST_METHOD_CALL:
    case AST_STATIC_CALL:
    case AST_NEW: print_call(printer, node); break;
    case AST_CLOSURE:
    case AST_ARROW_FUNCTION: print_closure(printer, node); break;
    default: print_operation(printer, node);
    }
}

static void print_at(Printer *printer, const Ast *node, Level level)
{
    Value value;

    if (folds(printer, node, &value)) {
        print_value(printer, value);
    } else if (node->kind == AST_TERNARY && node->ternary.then && folds(printer, node->ternary.condition, &value)) {
        print_at(printer, value_to_bool_quietly(value) ? node->ternary.then : node->ternary.otherwise, level);
    } else {
        bool is_bracketed = level_of(node) < level;
        print(printer, is_bracketed ? "(" : "");
        print_kind(printer, node);
        print(printer, is_bracketed ? ")" : "");
    }
}

void print_node(Printer *printer, const Ast *node)
{
    print_at(printer, node, LEVEL_NONE);
}

void ast_write_text(Buffer *out, const Ast *node, const AstResolver *resolver)
{
    print_node(&(Printer){out, resolver, 0}, node);
}
