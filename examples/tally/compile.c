/* examples/tally/compile.c: from Tally's tokens straight to Kiln's blocks.
 *
 * Every expression leaves its value on the stack, and no call to Kiln is checked: the optimizer tidies up after the
 * first habit, and kiln_index_new reports any mistake that the second lets through.
 */
#include <errno.h>
#include <stdlib.h>

#include "tally.h"

/* The function that is being compiled. */
typedef struct Compiler {
    Scanner *scanner;
    KilnFunction *function;
    KilnBlock *block;                        /* that takes the next instruction */
    KilnRegion *region;                      /* the innermost try around it */
    char variables[MAX_VARIABLES][MAX_NAME]; /* variable i is local i */
    uint32_t variable_count;
    uint32_t nesting;
} Compiler;

static void expression(Compiler *c);
static void statement(Compiler *c);

/* Blocks and variables */

static void emit(Compiler *c, const char *opcode)
{
    kiln_append(c->block, opcode, NULL, 0);
}

static KilnBlock *new_block(Compiler *c)
{
    return kiln_add_block(c->function, c->region);
}

/* The code so far falls through to `next`, and what follows goes in `then`. */
static void go_to(Compiler *c, KilnBlock *next, KilnBlock *then)
{
    kiln_set_fallthrough(c->block, next);
    c->block = then;
}

static void continue_in(Compiler *c, KilnBlock *next)
{
    go_to(c, next, next);
}

/* Errors and traces will point at this token. */
static void point_at(Compiler *c, Token token)
{
    kiln_set_position(c->function, token.line, token.column, token.line, token.column + (uint32_t)token.length - 1);
}

static void enter_nesting(Compiler *c)
{
    if (++c->nesting > MAX_NESTING)
        refuse(c->scanner, &c->scanner->token, "this is nested too deeply");
}

static uint32_t find_variable(const Compiler *c, const char *name)
{
    uint32_t i = 0;

    while (i < c->variable_count && strcmp(c->variables[i], name) != 0)
        i++;
    return i;
}

/* `add` is kiln_add_local or kiln_add_param. */
static KilnValue declare(Compiler *c, const char *name, uint32_t add(KilnFunction *, const char *))
{
    uint32_t local = find_variable(c, name);

    if (local == MAX_VARIABLES)
        refuse(c->scanner, &c->scanner->token, "there are too many variables");
    if (local == c->variable_count) {
        memcpy(c->variables[c->variable_count++], name, strlen(name) + 1);
        add(c->function, name);
    }
    return kiln_local(local);
}

/* Expressions */

static void call(Compiler *c, Token at, const char *name)
{
    int count = 0;

    KILN_APPEND(c->block, "PushFunction", kiln_string(name));
    for (; !accept(c->scanner, ")"); count++) {
        if (count)
            expect(c->scanner, ",");
        expression(c);
        KILN_APPEND(c->block, "Pass", kiln_int(count), kiln_nothing(), kiln_stack());
    }
    point_at(c, at);
    KILN_APPEND(c->block, "Call", kiln_int(count));
}

static void name_or_call(Compiler *c)
{
    char name[MAX_NAME];
    Token token = expect_name(c->scanner, name);

    if (accept(c->scanner, "("))
        call(c, token, name);
    else if (find_variable(c, name) < c->variable_count)
        KILN_APPEND(c->block, "Push", kiln_local(find_variable(c, name)));
    else
        refuse(c->scanner, &token, "%s is not declared", name);
}

static KilnValue literal(Compiler *c)
{
    Token token = advance(c->scanner);

    if (token.kind == TOKEN_STRING)
        return kiln_bytes(token.text, token.length);
    errno = 0;
    long long number = strtoll(token.text, NULL, 10);
    if (token.kind != TOKEN_NUMBER || errno)
        refuse(c->scanner, &token, errno ? "the number is too large" : "expected a value");
    return kiln_int(number);
}

static void operand(Compiler *c)
{
    point_at(c, c->scanner->token);
    if (accept(c->scanner, "(")) {
        expression(c);
        expect(c->scanner, ")");
    } else if (c->scanner->token.kind == TOKEN_NAME) {
        name_or_call(c);
    } else {
        KILN_APPEND(c->block, "Push", literal(c));
    }
}

typedef struct Operator {
    const char *symbol, *opcode;
    int precedence;
} Operator;

static const Operator *next_operator(const Compiler *c)
{
    static const Operator operators[] = {
        {"==", "Same", 1},    {"!=", "NotSame", 1},        {"<", "Less", 1},   {"<=", "LessOrEqual", 1},
        {">", "Greater", 1},  {">=", "GreaterOrEqual", 1}, {"~", "Concat", 2}, {"+", "Add", 3},
        {"-", "Subtract", 3}, {"*", "Multiply", 4},        {"/", "Divide", 4}, {"%", "Modulo", 4},
    };

    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
        if (next_is(c->scanner, operators[i].symbol))
            return &operators[i];
    }
    return NULL;
}

static void operations_above(Compiler *c, int precedence)
{
    operand(c);
    for (const Operator *next; (next = next_operator(c)) && next->precedence > precedence;) {
        Token token = advance(c->scanner);
        operations_above(c, next->precedence);
        point_at(c, token);
        KILN_APPEND(c->block, next->opcode, kiln_stack(), kiln_stack());
    }
}

static void expression(Compiler *c)
{
    enter_nesting(c);
    operations_above(c, 0);
    c->nesting--;
}

/* Statements */

static void body(Compiler *c)
{
    expect(c->scanner, "{");
    enter_nesting(c);
    while (!accept(c->scanner, "}"))
        statement(c);
    c->nesting--;
}

/* Continues where the condition holds, and returns the block for where it does not. A branch ends its block. */
static KilnBlock *condition(Compiler *c)
{
    KilnBlock *otherwise = new_block(c);

    expression(c);
    KILN_APPEND(c->block, "JumpUnless", kiln_stack(), kiln_target(otherwise));
    continue_in(c, new_block(c));
    return otherwise;
}

static void if_statement(Compiler *c)
{
    KilnBlock *otherwise = condition(c), *end = new_block(c);

    body(c);
    go_to(c, end, otherwise);
    if (accept(c->scanner, "else"))
        body(c);
    continue_in(c, end);
}

static void while_statement(Compiler *c)
{
    KilnBlock *top = new_block(c);

    continue_in(c, top);
    KilnBlock *end = condition(c);
    body(c);
    go_to(c, top, end);
}

static void let_statement(Compiler *c)
{
    char name[MAX_NAME];

    expect_name(c->scanner, name);
    expect(c->scanner, "=");
    expression(c);
    KILN_APPEND(c->block, "SetLocal", declare(c, name, kiln_add_local), kiln_stack());
}

static void print_statement(Compiler *c)
{
    expression(c);
    KILN_APPEND(c->block, "Echo", kiln_stack());
    KILN_APPEND(c->block, "Echo", kiln_string("\n"));
}

/* Kiln drops the block that follows, unless something branches to it. */
static void return_statement(Compiler *c)
{
    expression(c);
    emit(c, "Return");
    c->block = new_block(c);
}

/* PushNew leaves the object under its constructor's call, whose own result is of no use. */
static void throw_statement(Compiler *c)
{
    KILN_APPEND(c->block, "PushNew", kiln_string("Exception"));
    expression(c);
    KILN_APPEND(c->block, "Pass", kiln_int(0), kiln_nothing(), kiln_stack());
    KILN_APPEND(c->block, "Call", kiln_int(1));
    emit(c, "Pop");
    KILN_APPEND(c->block, "Throw", kiln_stack());
    c->block = new_block(c);
}

/* The handler starts with the exception on the stack, and Tally's variable gets its message. */
static void try_statement(Compiler *c)
{
    KilnRegion *outside = c->region;
    KilnBlock *handler = new_block(c), *end = new_block(c);
    char name[MAX_NAME];

    c->region = kiln_add_try(c->function, outside);
    kiln_add_catch(c->region, "Throwable", handler);
    continue_in(c, new_block(c));
    body(c);
    c->region = outside;
    go_to(c, end, handler);

    expect(c->scanner, "catch");
    point_at(c, expect_name(c->scanner, name));
    KILN_APPEND(c->block, "PushMethod", kiln_stack(), kiln_string("getMessage"));
    KILN_APPEND(c->block, "Call", kiln_int(0));
    KILN_APPEND(c->block, "SetLocal", declare(c, name, kiln_add_local), kiln_stack());
    body(c);
    continue_in(c, end);
}

static void statement(Compiler *c)
{
    static const struct {
        const char *keyword;
        void (*compile)(Compiler *c);
    } forms[] = {
        {"if", if_statement},         {"while", while_statement}, {"let", let_statement}, {"print", print_statement},
        {"return", return_statement}, {"throw", throw_statement}, {"try", try_statement},
    };

    point_at(c, c->scanner->token);
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (accept(c->scanner, forms[i].keyword)) {
            forms[i].compile(c);
            return;
        }
    }
    expression(c);
    emit(c, "Pop");
}

/* Functions */

static void end_function(Compiler *c)
{
    KILN_APPEND(c->block, "Push", kiln_null());
    emit(c, "Return");
}

/* A call that omits the argument starts here, and goes on through the later defaults to the body. */
static void default_value(Compiler *c, uint32_t param)
{
    KilnBlock *entry = new_block(c);

    if (c->block)
        kiln_set_fallthrough(c->block, entry);
    c->block = entry;
    kiln_set_default_entry(entry, param);
    c->variable_count--; /* a default cannot use its own parameter */
    expression(c);
    c->variable_count++;
    KILN_APPEND(c->block, "SetLocal", kiln_local(param), kiln_stack());
}

static void parameters(Compiler *c, bool may_have_defaults)
{
    char name[MAX_NAME];

    expect(c->scanner, "(");
    for (uint32_t count = 0; !accept(c->scanner, ")"); count++) {
        if (count)
            expect(c->scanner, ",");
        Token token = expect_name(c->scanner, name);
        if (find_variable(c, name) < count)
            refuse(c->scanner, &token, "%s is a parameter already", name);
        declare(c, name, kiln_add_param);
        if (may_have_defaults && accept(c->scanner, "="))
            default_value(c, count);
        else if (c->block)
            refuse(c->scanner, &token, "%s follows a default, so it needs one too", name);
    }
}

static void function(Scanner *scanner, KilnUnit *unit, bool is_native)
{
    char name[MAX_NAME];
    Token token = expect_name(scanner, name);
    Compiler c = {.scanner = scanner, .function = kiln_add_function(unit, name)};

    kiln_function_set(c.function, "line", kiln_int(token.line));
    if (is_native) {
        kiln_function_set(c.function, "flags", kiln_string("native"));
        parameters(&c, false);
        return;
    }
    KilnBlock *main_entry = new_block(&c);
    parameters(&c, true);
    if (c.block)
        kiln_set_fallthrough(c.block, main_entry);
    c.block = main_entry;
    body(&c);
    end_function(&c);
}

void compile(Scanner *scanner, KilnUnit *unit)
{
    Compiler top = {.scanner = scanner, .function = kiln_unit_main(unit)};

    top.block = new_block(&top);
    while (scanner->token.kind != TOKEN_END) {
        bool is_native = accept(scanner, "native");
        if (is_native || accept(scanner, "function"))
            function(scanner, unit, is_native);
        else
            statement(&top);
    }
    end_function(&top);
}
