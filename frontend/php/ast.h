/* frontend/php/ast.h: the syntax tree of a PHP file.
 *
 * The tree lives in an arena, together with a copy of the source from which it borrows its text. It holds what PHP's
 * grammar accepts: the rules that PHP checks while compiling ("Cannot use [] for reading") are the lowering's to check.
 *
 * Invariant: expressions and statements nest at most AST_DEPTH_LIMIT deep, but an AST_BINARY on the left of an
 * AST_BINARY does not count. Such chains have any length, so follow them with a loop.
 * A node is allocated with room for its own member of the union only: never copy one or change its kind.
 */
#pragma once

#include "base/diagnostic.h"

enum {
    AST_DEPTH_LIMIT = 3000
};

typedef struct Ast Ast;

typedef struct AstList {
    Ast **items;
    uint32_t count;
} AstList;

/* Each kind's comment starts with the member of Ast that it uses. A "?" marks a child that may be NULL. */
typedef enum __attribute__((packed)) AstKind {
    /* Expressions. `true`, `false` and `null` are constants; `exit` and `die` are calls of \exit. */
    AST_INT,              /* integer: negative only as the offset in "$a[-1]" */
    AST_FLOAT,            /* number */
    AST_STRING,           /* text: any string without variables; also an identifier after "->", "::" or "$" */
    AST_INTERPOLATION,    /* list: non-empty AST_STRING pieces and at least one variable expression */
    AST_SHELL,            /* operand: the AST_STRING or AST_INTERPOLATION between backticks */
    AST_MAGIC_CONSTANT,   /* magic */
    AST_NAME,             /* name: of a class, function or type. Never an expression by itself */
    AST_CONSTANT,         /* name */
    AST_ARRAY,            /* array: a literal or a destructuring pattern */
    AST_VARIABLE,         /* text: $name, without the "$" */
    AST_DYNAMIC_VARIABLE, /* operand: $$operand or ${operand}, which may be a literal */
    AST_INDEX,            /* index: base[offset?] */
    AST_PROPERTY,         /* member: base->name, or base?->name with AST_NULLSAFE */
    AST_STATIC_PROPERTY,  /* member: base::$name */
    AST_CLASS_CONSTANT,   /* member: base::NAME or base::{name} */
    AST_CLASS_NAME,       /* operand: operand::class */
    AST_CALL,             /* call: callee(arguments), where callee is an AST_NAME or an expression */
    AST_METHOD_CALL,      /* call: callee->method(arguments), or "?->" with AST_NULLSAFE */
    AST_STATIC_CALL,      /* call: callee::method(arguments) */
    AST_NEW,              /* call: callee is an AST_NAME, an expression or an anonymous AST_CLASS */
    AST_UNARY,            /* unary */
    AST_CAST,             /* cast */
    AST_BINARY,           /* binary */
    AST_INSTANCEOF,       /* binary: right is an AST_NAME or an expression; no operator */
    AST_ASSIGN,           /* binary: left may be an AST_ARRAY; no operator */
    AST_ASSIGN_REFERENCE, /* binary: left = &right; no operator */
    AST_COMPOUND_ASSIGN,  /* binary: left op= right, which includes "??=" */
    AST_TERNARY,          /* ternary: condition ? then? : otherwise */
    AST_ISSET,            /* list */
    AST_EMPTY,            /* operand */
    AST_CLONE,            /* operand: any other argument list, as in clone($a, [...]), makes a call of \clone */
    AST_PRINT,            /* operand */
    AST_THROW,            /* operand */
    AST_INCLUDE,          /* include: eval too */
    AST_YIELD,            /* yield: key?, value? */
    AST_YIELD_FROM,       /* operand */
    AST_MATCH,            /* selection: of AST_MATCH_ARM */
    AST_CLOSURE,          /* function */
    AST_ARROW_FUNCTION,   /* function: its body is an expression */

    /* Statements. An empty statement is left out of a list, and is an empty AST_BLOCK as a body. */
    AST_BLOCK,           /* list */
    AST_EMPTY_STATEMENT, /* nothing: a lone ";" or "?>", kept at the top level only, where `declare` minds it */
    AST_EXPRESSION,      /* operand */
    AST_ECHO,            /* list: also "<?=", and text outside the tags with AST_INLINE_HTML */
    AST_IF,              /* conditional */
    AST_WHILE,           /* branch */
    AST_DO_WHILE,        /* branch */
    AST_FOR,             /* for_loop */
    AST_FOREACH,         /* foreach_loop */
    AST_SWITCH,          /* selection: of AST_CASE */
    AST_BREAK,           /* operand? */
    AST_CONTINUE,        /* operand? */
    AST_RETURN,          /* operand? */
    AST_GOTO,            /* text */
    AST_LABEL,           /* text */
    AST_TRY,             /* try_block */
    AST_GLOBAL,          /* list: of AST_VARIABLE and AST_DYNAMIC_VARIABLE */
    AST_STATIC,          /* list: of AST_BINDING */
    AST_UNSET,           /* list */
    AST_DECLARE,         /* declare */
    AST_NAMESPACE,       /* namespace_block */
    AST_USE,             /* list: of AST_IMPORT */
    AST_CONST,           /* group: constants outside a class */
    AST_HALT_COMPILER,   /* integer: the offset of the first byte after it. Always the file's last statement */
    AST_FUNCTION,        /* function */
    AST_CLASS,           /* class_like: interfaces, traits and enums too */

    /* Members of classes. */
    AST_METHOD,          /* function */
    AST_PROPERTIES,      /* group */
    AST_CLASS_CONSTANTS, /* group */
    AST_ENUM_CASE,       /* group: with one binding */
    AST_TRAIT_USE,       /* trait_use */

    /* Types. A simple type is an AST_NAME; so are `array`, `callable` and `static`, with AST_KEYWORD. */
    AST_NULLABLE_TYPE,     /* operand */
    AST_UNION_TYPE,        /* list: of AST_NAME and AST_INTERSECTION_TYPE */
    AST_INTERSECTION_TYPE, /* list: of AST_NAME */

    /* Parts of other nodes. */
    AST_NAMED_ARGUMENT,   /* named_argument */
    AST_SPREAD,           /* operand: "...operand" among arguments or as the value of an array item */
    AST_MATCH_ARM,        /* match_arm */
    AST_BRANCH,           /* branch: an `if` or `elseif` */
    AST_CASE,             /* branch: condition is NULL for `default`. May have AST_SEMICOLON_CASE */
    AST_CATCH,            /* catch_clause */
    AST_BINDING,          /* binding: one constant, property, static variable, enum case or declare directive */
    AST_IMPORT,           /* import */
    AST_PARAMETER,        /* parameter */
    AST_HOOK,             /* function: named "get", "set" or anything else, as written */
    AST_ATTRIBUTE,        /* call: callee is an AST_NAME */
    AST_TRAIT_PRECEDENCE, /* trait_rule: trait::method insteadof excluded */
    AST_TRAIT_ALIAS,      /* trait_rule: trait?::method as modifiers alias */
} AstKind;

typedef enum AstFlag {
    AST_PARENTHESIZED = 1 << 0, /* any expression that stood in parentheses, which its range leaves out */
    AST_NULLSAFE = 1 << 1,
    AST_BY_REFERENCE = 1 << 2,    /* a parameter, a closure's used variable, a foreach, a function that returns one */
    AST_VARIADIC = 1 << 3,        /* a parameter */
    AST_CALLABLE_SYNTAX = 1 << 4, /* a call, `new` or attribute whose arguments are "(...)" */
    AST_KEYWORD = 1 << 5,         /* an AST_NAME that is `static`, `array` or `callable`; its text is in lower case */
    AST_INLINE_HTML = 1 << 6,
    AST_SEMICOLON_CASE = 1 << 7, /* "case X;", which is deprecated */
    AST_DOLLAR_BRACE = 1 << 8,   /* "${name}", "${name[1]}" or "${expression}" in a string, which are deprecated */
    AST_HAS_PARAMETERS = 1 << 9, /* a hook with a parameter list, even an empty one */
    AST_HAS_HOOKS = 1 << 10,     /* a binding or parameter with a hook list, even an empty one */
    AST_GENERATOR = 1 << 11,     /* a function whose own body holds a `yield` */
    AST_GROUP_START = 1 << 12,   /* the first attribute of a "#[...]" */
    AST_GROUPED = 1 << 13,       /* an AST_USE with braces */
    AST_ELSE_IF = 1 << 14,       /* an AST_BRANCH that is written "else if" */
    AST_NOT_CONSTANT = 1 << 15,  /* set by the lowering on an expression that it could not evaluate */
} AstFlag;

typedef enum AstModifier {
    MODIFIER_PUBLIC = 1 << 0, /* `var` too. No visibility is implied where none is written */
    MODIFIER_PROTECTED = 1 << 1,
    MODIFIER_PRIVATE = 1 << 2,
    MODIFIER_PUBLIC_SET = 1 << 3,
    MODIFIER_PROTECTED_SET = 1 << 4,
    MODIFIER_PRIVATE_SET = 1 << 5,
    MODIFIER_STATIC = 1 << 6,
    MODIFIER_ABSTRACT = 1 << 7,
    MODIFIER_FINAL = 1 << 8,
    MODIFIER_READONLY = 1 << 9,
    MODIFIER_VISIBILITY = MODIFIER_PUBLIC | MODIFIER_PROTECTED | MODIFIER_PRIVATE,
    MODIFIER_SET_VISIBILITY = MODIFIER_PUBLIC_SET | MODIFIER_PROTECTED_SET | MODIFIER_PRIVATE_SET,
} AstModifier;

typedef enum AstNameForm {
    NAME_UNQUALIFIED,     /* A */
    NAME_QUALIFIED,       /* A\B */
    NAME_FULLY_QUALIFIED, /* \A\B, whose text is A\B */
    NAME_RELATIVE,        /* namespace\A\B, whose text is A\B */
} AstNameForm;

typedef enum AstMagic {
    MAGIC_LINE,
    MAGIC_FILE,
    MAGIC_DIR,
    MAGIC_CLASS,
    MAGIC_TRAIT,
    MAGIC_METHOD,
    MAGIC_FUNCTION,
    MAGIC_PROPERTY,
    MAGIC_NAMESPACE,
} AstMagic;

typedef enum AstUnaryOperator {
    UNARY_PLUS,
    UNARY_MINUS,
    UNARY_NOT,
    UNARY_BIT_NOT,
    UNARY_SILENCE,
    UNARY_PRE_INCREMENT,
    UNARY_PRE_DECREMENT,
    UNARY_POST_INCREMENT,
    UNARY_POST_DECREMENT,
} AstUnaryOperator;

typedef enum AstBinaryOperator {
    BINARY_ADD,
    BINARY_SUBTRACT,
    BINARY_MULTIPLY,
    BINARY_DIVIDE,
    BINARY_MODULO,
    BINARY_POWER,
    BINARY_CONCAT,
    BINARY_SHIFT_LEFT,
    BINARY_SHIFT_RIGHT,
    BINARY_BIT_AND,
    BINARY_BIT_OR,
    BINARY_BIT_XOR,
    BINARY_COALESCE,
    BINARY_AND, /* "&&" and `and` */
    BINARY_OR,  /* "||" and `or` */
    BINARY_XOR,
    BINARY_EQUAL,
    BINARY_NOT_EQUAL,
    BINARY_IDENTICAL,
    BINARY_NOT_IDENTICAL,
    BINARY_LESS,
    BINARY_LESS_EQUAL,
    BINARY_GREATER,
    BINARY_GREATER_EQUAL,
    BINARY_SPACESHIP,
    BINARY_PIPE,
} AstBinaryOperator;

/* Spellings such as "(integer)" are reported among the parser's warnings. */
typedef enum AstCastType {
    AST_CAST_INT,
    AST_CAST_FLOAT,
    AST_CAST_STRING,
    AST_CAST_BOOL,
    AST_CAST_ARRAY,
    AST_CAST_OBJECT,
    AST_CAST_UNSET,
    AST_CAST_VOID, /* only as a whole statement or a whole clause of `for` */
} AstCastType;

typedef enum AstIncludeType {
    AST_INCLUDE_PLAIN,
    AST_INCLUDE_ONCE,
    AST_REQUIRE_PLAIN,
    AST_REQUIRE_ONCE,
    AST_INCLUDE_EVAL,
} AstIncludeType;

typedef enum AstImportType {
    IMPORT_CLASS,
    IMPORT_FUNCTION,
    IMPORT_CONSTANT,
} AstImportType;

typedef enum AstClassType {
    AST_PLAIN_CLASS,
    AST_INTERFACE,
    AST_TRAIT,
    AST_ENUM,
} AstClassType;

typedef struct AstArrayItem {
    Ast *key;   /* or NULL */
    Ast *value; /* NULL for a hole, as in [, $b]. A trailing comma makes none */
    bool by_reference;
} AstArrayItem;

/* An absent name or doc comment has length 0. Attribute lists hold AST_ATTRIBUTE, with their groups run together. */
typedef struct AstFunction {
    Slice name, doc_comment;
    AstList attributes;
    AstList parameters; /* AST_PARAMETER */
    AstList uses;       /* AST_VARIABLE */
    Ast *return_type;   /* or NULL */
    Ast *body;          /* an AST_BLOCK, the expression after "=>", or NULL for ";" */
    uint32_t modifiers;
} AstFunction;

typedef struct AstParameter {
    Slice name, doc_comment;
    AstList attributes, hooks;
    Ast *type, *default_value; /* or NULL */
    uint32_t modifiers;
} AstParameter;

typedef struct AstClass {
    AstClassType type;
    uint32_t modifiers;
    Slice name, doc_comment;
    AstList attributes;
    Ast *parent;        /* an AST_NAME or NULL */
    AstList interfaces; /* AST_NAME: what a class implements or an interface extends */
    Ast *backing_type;  /* of an enum, or NULL */
    AstList members;
} AstClass;

struct Ast {
    AstKind kind;
    uint16_t flags; /* AstFlag */
    /* The line that PHP's own tree gives this node, which is its first child's: `return` on one line with its value
     * on the next has the value's line. For functions and classes it is the start line that reflection reports, and
     * range.end_line is the end line. PHP reports a method call at the line of its `method`. */
    uint32_t line;
    SourceRange range;
    union {
        int64_t integer;
        double number;
        Slice text;
        AstMagic magic;
        Ast *operand;
        AstList list;
        struct {
            Slice text;
            AstNameForm form;
        } name;
        struct {
            AstArrayItem *items;
            uint32_t count;
            enum {
                AST_ARRAY_SHORT,
                AST_ARRAY_LONG,
                AST_ARRAY_LIST
            } syntax; /* [], array() or list() */
        } array;
        struct {
            Ast *base, *offset;
        } index;
        /* Before "::" stands an AST_NAME or an expression. A name that is written out is an AST_STRING. */
        struct {
            Ast *base, *name;
        } member;
        struct {
            Ast *callee, *method;
            AstList arguments; /* expressions, AST_NAMED_ARGUMENT and AST_SPREAD */
        } call;
        struct {
            Ast *operand;
            AstUnaryOperator op;
        } unary;
        struct {
            Ast *operand;
            AstCastType type;
        } cast;
        struct {
            Ast *left, *right;
            AstBinaryOperator op;
        } binary;
        struct {
            Ast *condition, *then, *otherwise;
        } ternary;
        struct {
            Ast *operand;
            AstIncludeType type;
        } include;
        struct {
            Ast *key, *value;
        } yield;
        struct {
            Slice name;
            Ast *value;
        } named_argument;
        struct {
            Ast *subject;
            AstList arms;
        } selection;
        struct {
            AstList conditions; /* none for `default` */
            Ast *result;
        } match_arm;
        struct {
            Ast *condition, *body;
        } branch;
        struct {
            AstList branches; /* AST_BRANCH; "else if" continues the list as `elseif` does */
            Ast *otherwise;   /* or NULL */
        } conditional;
        struct {
            AstList initial, conditions, steps;
            Ast *body;
        } for_loop;
        struct {
            Ast *subject, *key, *value, *body; /* key may be NULL; key and value may be AST_ARRAY */
            bool key_by_reference;             /* the grammar allows what the compiler must refuse */
        } foreach_loop;
        struct {
            Ast *body;
            AstList catches;
            Ast *finally; /* or NULL */
        } try_block;
        struct {
            AstList classes; /* AST_NAME */
            Slice variable;  /* may be absent */
            Ast *body;
        } catch_clause;
        struct {
            AstList directives; /* AST_BINDING */
            Ast *body;          /* NULL for "declare(...);" */
        } declare;
        struct {
            Slice name; /* absent for the global namespace */
            Ast *body;  /* NULL without braces */
        } namespace_block;
        struct {
            Slice name;  /* whole, with a group's prefix and without a leading backslash */
            Slice alias; /* absent without `as` */
            AstImportType type;
        } import;
        struct {
            AstList attributes;
            AstList bindings; /* AST_BINDING */
            Ast *type;        /* or NULL */
            uint32_t modifiers;
        } group;
        struct {
            Slice name, doc_comment;
            Ast *value; /* or NULL */
            AstList hooks;
        } binding;
        struct {
            AstList traits; /* AST_NAME */
            AstList rules;  /* AST_TRAIT_PRECEDENCE and AST_TRAIT_ALIAS */
        } trait_use;
        struct {
            Ast *trait; /* an AST_NAME or NULL */
            Slice method, alias;
            AstList excluded; /* AST_NAME */
            uint32_t modifiers;
        } trait_rule;
        AstFunction *function;
        AstParameter *parameter;
        AstClass *class_like;
    };
};

/* Calls `visit` on `root` and its descendants, parents first and in source order, without recursion. Returning false
 * skips the children of that node. */
void ast_walk(const Ast *root, bool (*visit)(const Ast *node, void *context), void *context);
