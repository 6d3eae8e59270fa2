/* frontend/php/ast_text_statement.c: prints the statements and declarations that a closure in assert() may hold. */
#include "frontend/php/ast_printer.h"

static void print_statement(Printer *printer, const Ast *node);
static void print_member(Printer *printer, const Ast *node);

void print_indent(Printer *printer)
{
    for (uint32_t i = 0; i < printer->indent; i++)
        print(printer, "    ");
}

static void print_named(Printer *printer, const char *prefix, Slice name)
{
    print(printer, prefix);
    buffer_append(printer->out, name);
}

static void print_optional(Printer *printer, const char *prefix, const Ast *node)
{
    if (node) {
        print(printer, prefix);
        print_node(printer, node);
    }
}

static void open_braces(Printer *printer)
{
    print(printer, " {\n");
    printer->indent++;
}

static void close_braces(Printer *printer)
{
    printer->indent--;
    print_indent(printer);
    print(printer, "}");
}

static void print_body(Printer *printer, const Ast *body)
{
    open_braces(printer);
    print_statement(printer, body);
    close_braces(printer);
}

/* Declarations */

static void print_type(Printer *printer, const Ast *node)
{
    if (node->kind == AST_NAME) {
        print_node(printer, node);
    } else if (node->kind == AST_NULLABLE_TYPE) {
        print_optional(printer, "?", node->operand);
    } else {
        for (uint32_t i = 0; i < node->list.count; i++) {
            print(printer, !i ? "" : node->kind == AST_UNION_TYPE ? "|" : "&");
            print_type(printer, node->list.items[i]);
        }
    }
}

static void print_attributes(Printer *printer, AstList attributes, bool on_own_lines)
{
    for (uint32_t i = 0; i < attributes.count; i++) {
        const Ast *attribute = attributes.items[i];
        print_optional(printer, attribute->flags & AST_GROUP_START ? "#[" : ", ", attribute->call.callee);
        if (attribute->call.arguments.count)
            print_arguments(printer, attribute);
        if (i + 1 < attributes.count && !(attributes.items[i + 1]->flags & AST_GROUP_START))
            continue;
        print(printer, on_own_lines ? "]\n" : "] ");
        if (on_own_lines)
            print_indent(printer);
    }
}

/* Each is followed by a space. */
static void print_modifiers(Printer *printer, uint32_t modifiers)
{
    static const struct {
        uint32_t modifier;
        const char *text;
    } words[] = {{MODIFIER_PUBLIC, "public "},
                 {MODIFIER_PROTECTED, "protected "},
                 {MODIFIER_PRIVATE, "private "},
                 {MODIFIER_PUBLIC_SET, "public(set) "},
                 {MODIFIER_PROTECTED_SET, "protected(set) "},
                 {MODIFIER_PRIVATE_SET, "private(set) "},
                 {MODIFIER_STATIC, "static "},
                 {MODIFIER_ABSTRACT, "abstract "},
                 {MODIFIER_FINAL, "final "},
                 {MODIFIER_READONLY, "readonly "}};

    for (size_t i = 0; i < COUNT_OF(words); i++)
        print(printer, modifiers & words[i].modifier ? words[i].text : "");
}

static uint32_t with_visibility(uint32_t modifiers)
{
    return modifiers & MODIFIER_VISIBILITY ? modifiers : modifiers | MODIFIER_PUBLIC;
}

static void print_hooks(Printer *printer, AstList hooks)
{
    open_braces(printer);
    for (uint32_t i = 0; i < hooks.count; i++) {
        const AstFunction *hook = hooks.items[i]->function;
        print_indent(printer);
        print_named(printer, hook->modifiers & MODIFIER_FINAL ? "final " : "", hook->name);
        if (hook->body && hook->body->kind == AST_BLOCK) {
            print_body(printer, hook->body);
        } else {
            print_optional(printer, " => ", hook->body);
            print(printer, ";");
        }
        print(printer, "\n");
    }
    close_braces(printer);
}

static void print_parameter(Printer *printer, const Ast *node)
{
    const AstParameter *parameter = node->parameter;

    print_attributes(printer, parameter->attributes, false);
    print_modifiers(printer, parameter->modifiers & ~MODIFIER_READONLY);
    if (parameter->type) {
        print_type(printer, parameter->type);
        print(printer, " ");
    }
    print(printer, node->flags & AST_BY_REFERENCE ? "&" : "");
    print_named(printer, node->flags & AST_VARIADIC ? "...$" : "$", parameter->name);
    print_optional(printer, " = ", parameter->default_value);
    if (node->flags & AST_HAS_HOOKS)
        print_hooks(printer, parameter->hooks);
}

void print_function(Printer *printer, const Ast *node)
{
    const AstFunction *function = node->function;
    bool is_arrow = node->kind == AST_ARROW_FUNCTION, is_named = !is_arrow && node->kind != AST_CLOSURE;

    print_attributes(printer, function->attributes, is_named);
    print_modifiers(printer, node->kind == AST_METHOD ? with_visibility(function->modifiers) : function->modifiers);
    print(printer, is_arrow ? "fn" : "function ");
    print_named(printer, node->flags & AST_BY_REFERENCE ? "&" : "", function->name);
    print(printer, "(");
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        print(printer, i ? ", " : "");
        print_parameter(printer, function->parameters.items[i]);
    }
    for (uint32_t i = 0; i < function->uses.count; i++) {
        print(printer, i ? ", " : ") use(");
        print_optional(printer, function->uses.items[i]->flags & AST_BY_REFERENCE ? "&" : "", function->uses.items[i]);
    }
    print(printer, function->return_type ? "): " : ")");
    if (function->return_type)
        print_type(printer, function->return_type);
    if (is_arrow)
        print_optional(printer, " => ", function->body);
    else if (function->body)
        print_body(printer, function->body);
    else
        print(printer, ";");
    print(printer, is_named ? "\n" : "");
}

static void print_bindings(Printer *printer, AstList bindings, const char *sigil)
{
    for (uint32_t i = 0; i < bindings.count; i++) {
        const Ast *binding = bindings.items[i];
        print(printer, i ? ", " : "");
        print_named(printer, sigil, binding->binding.name);
        print_optional(printer, " = ", binding->binding.value);
        if (binding->flags & AST_HAS_HOOKS)
            print_hooks(printer, binding->binding.hooks);
    }
}

static void print_group(Printer *printer, const Ast *node)
{
    AstList bindings = node->group.bindings;

    print_attributes(printer, node->group.attributes, true);
    if (node->kind == AST_PROPERTIES) {
        print_modifiers(printer, with_visibility(node->group.modifiers));
    } else if (node->kind == AST_CLASS_CONSTANTS) {
        print_modifiers(printer, with_visibility(node->group.modifiers) & MODIFIER_VISIBILITY);
        print(printer, "const ");
    } else {
        print(printer, "case ");
    }
    if (node->group.type) {
        print_type(printer, node->group.type);
        print(printer, " ");
    }
    print_bindings(printer, bindings, node->kind == AST_PROPERTIES ? "$" : "");
    print(printer, bindings.items[bindings.count - 1]->flags & AST_HAS_HOOKS ? "" : ";");
}

static void print_trait_rule(Printer *printer, const Ast *node)
{
    print_optional(printer, "", node->trait_rule.trait);
    print_named(printer, node->trait_rule.trait ? "::" : "", node->trait_rule.method);
    print(printer, node->kind == AST_TRAIT_ALIAS ? " as " : " insteadof ");
    print_list(printer, node->trait_rule.excluded, ", ");
    print_modifiers(printer, node->trait_rule.modifiers & MODIFIER_VISIBILITY);
    if (node->kind == AST_TRAIT_ALIAS && !node->trait_rule.alias.length)
        printer->out->length--; /* the space after the last word */
    print_named(printer, "", node->trait_rule.alias);
    print(printer, ";");
}

static void print_members(Printer *printer, AstList members)
{
    open_braces(printer);
    for (uint32_t i = 0; i < members.count; i++) {
        print_indent(printer);
        print_member(printer, members.items[i]);
        print(printer, "\n");
    }
    close_braces(printer);
}

static void print_member(Printer *printer, const Ast *node)
{
    switch (node->kind) {
    case AST_METHOD: print_function(printer, node); break;
    case AST_TRAIT_ALIAS:
    case AST_TRAIT_PRECEDENCE: print_trait_rule(printer, node); break;
    case AST_TRAIT_USE:
        print(printer, "use ");
        print_list(printer, node->trait_use.traits, ", ");
        if (node->trait_use.rules.count)
            print_members(printer, node->trait_use.rules);
        else
            print(printer, ";");
        break;
    default: print_group(printer, node);
    }
}

static void print_class_rest(Printer *printer, const AstClass *class)
{
    print_optional(printer, " extends ", class->parent);
    print(printer, class->interfaces.count ? " implements " : "");
    print_list(printer, class->interfaces, ", ");
    print_members(printer, class->members);
}

void print_anonymous_class(Printer *printer, const Ast *node)
{
    const AstClass *class = node->call.callee->class_like;

    print_attributes(printer, class->attributes, false);
    print(printer, "class");
    if (node->call.arguments.count)
        print_arguments(printer, node);
    print_class_rest(printer, class);
}

static void print_class(Printer *printer, const AstClass *class)
{
    static const char *const keywords[] = {
        [AST_PLAIN_CLASS] = "class ", [AST_INTERFACE] = "interface ", [AST_TRAIT] = "trait ", [AST_ENUM] = "enum "};

    print_attributes(printer, class->attributes, true);
    print_modifiers(printer, class->modifiers);
    print_named(printer, keywords[class->type], class->name);
    if (class->backing_type) {
        print(printer, ": ");
        print_type(printer, class->backing_type);
    }
    print_class_rest(printer, class);
    print(printer, "\n");
}

/* Statements */

static void print_headed(Printer *printer, const char *head, const Ast *condition, const Ast *body)
{
    print_optional(printer, head, condition);
    print(printer, ")");
    print_body(printer, body);
}

static void print_if(Printer *printer, const Ast *node)
{
    for (uint32_t i = 0; i < node->conditional.branches.count; i++) {
        const Ast *branch = node->conditional.branches.items[i];
        const char *head = !i ? "if (" : branch->flags & AST_ELSE_IF ? " else if (" : " elseif (";
        print_headed(printer, head, branch->branch.condition, branch->branch.body);
    }
    if (node->conditional.otherwise) {
        print(printer, " else");
        print_body(printer, node->conditional.otherwise);
    }
}

static void print_for(Printer *printer, const Ast *node)
{
    print(printer, "for (");
    print_list(printer, node->for_loop.initial, ", ");
    print(printer, node->for_loop.conditions.count ? "; " : ";");
    print_list(printer, node->for_loop.conditions, ", ");
    print(printer, node->for_loop.steps.count ? "; " : ";");
    print_list(printer, node->for_loop.steps, ", ");
    print_headed(printer, "", NULL, node->for_loop.body);
}

static void print_foreach(Printer *printer, const Ast *node)
{
    print_optional(printer, "foreach (", node->foreach_loop.subject);
    print_optional(printer, " as ", node->foreach_loop.key);
    print(printer, node->foreach_loop.key ? " => " : " as ");
    print_headed(printer, node->flags & AST_BY_REFERENCE ? "&" : "", node->foreach_loop.value, node->foreach_loop.body);
}

static void print_switch(Printer *printer, const Ast *node)
{
    print_optional(printer, "switch (", node->selection.subject);
    print(printer, ")");
    open_braces(printer);
    for (uint32_t i = 0; i < node->selection.arms.count; i++) {
        const Ast *arm = node->selection.arms.items[i];
        print_indent(printer);
        print_optional(printer, "case ", arm->branch.condition);
        print(printer, arm->branch.condition ? ":\n" : "default:\n");
        printer->indent++;
        print_statement(printer, arm->branch.body);
        printer->indent--;
    }
    close_braces(printer);
}

static void print_try(Printer *printer, const Ast *node)
{
    print(printer, "try");
    print_body(printer, node->try_block.body);
    for (uint32_t i = 0; i < node->try_block.catches.count; i++) {
        const Ast *clause = node->try_block.catches.items[i];
        print(printer, " catch (");
        print_list(printer, clause->catch_clause.classes, "|");
        print_named(printer, clause->catch_clause.variable.length ? " $" : "", clause->catch_clause.variable);
        print_headed(printer, "", NULL, clause->catch_clause.body);
    }
    if (node->try_block.finally) {
        print(printer, " finally");
        print_body(printer, node->try_block.finally);
    }
}

static void print_simple(Printer *printer, const char *keyword, const Ast *operand)
{
    print(printer, keyword);
    print_optional(printer, *keyword ? " " : "", operand);
    print(printer, ";");
}

static void print_single_statement(Printer *printer, const Ast *node)
{
    switch (node->kind) {
    case AST_IF: print_if(printer, node); break;
    case AST_WHILE: print_headed(printer, "while (", node->branch.condition, node->branch.body); break;
    case AST_DO_WHILE:
        print(printer, "do");
        print_body(printer, node->branch.body);
        print_optional(printer, " while (", node->branch.condition);
        print(printer, ");");
        break;
    case AST_FOR: print_for(printer, node); break;
    case AST_FOREACH: print_foreach(printer, node); break;
    case AST_SWITCH: print_switch(printer, node); break;
    case AST_TRY: print_try(printer, node); break;
    case AST_BREAK: print_simple(printer, "break", node->operand); break;
    case AST_CONTINUE: print_simple(printer, "continue", node->operand); break;
    case AST_RETURN: print_simple(printer, "return", node->operand); break;
    case AST_GOTO: buffer_format(printer->out, "goto %.*s;", SLICE_ARGS(node->text)); break;
    case AST_LABEL: buffer_format(printer->out, "%.*s:", SLICE_ARGS(node->text)); break;
    case AST_DECLARE:
        print(printer, "declare(");
        print_bindings(printer, node->declare.directives, "");
        if (node->declare.body)
            print_headed(printer, "", NULL, node->declare.body);
        else
            print(printer, ");");
        break;
    case AST_FUNCTION: print_function(printer, node); break;
    case AST_CLASS: print_class(printer, node->class_like); break;
    default: print_simple(printer, "", node->operand);
    }
}

/* One item of a statement that has a list, each of which is shown as a statement of its own. */
static void print_listed(Printer *printer, AstKind kind, Ast *item)
{
    print(printer, kind == AST_ECHO     ? "echo "
                   : kind == AST_GLOBAL ? "global "
                   : kind == AST_STATIC ? "static "
                                        : "unset(");
    if (kind == AST_STATIC)
        print_bindings(printer, (AstList){&item, 1}, "$");
    else
        print_node(printer, item);
    print(printer, kind == AST_UNSET ? ");" : ";");
}

static void print_statement(Printer *printer, const Ast *node)
{
    AstKind kind = node->kind;
    bool has_list =
        kind == AST_BLOCK || kind == AST_ECHO || kind == AST_GLOBAL || kind == AST_STATIC || kind == AST_UNSET;

    for (uint32_t i = 0; i < (has_list ? node->list.count : 1); i++) {
        if (kind == AST_BLOCK) {
            print_statement(printer, node->list.items[i]);
            continue;
        }
        print_indent(printer);
        if (has_list)
            print_listed(printer, kind, node->list.items[i]);
        else
            print_single_statement(printer, node);
        print(printer, "\n");
    }
}
