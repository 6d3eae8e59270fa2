/* frontend/php/ast.c: the walk over a syntax tree. Its stack is on the heap, since operator chains have any length. */
#include "frontend/php/ast.h"
#include "base/vec.h"

typedef struct Walk {
    Arena arena;
    VEC(const Ast *) pending;
} Walk;

static void add(Walk *walk, const Ast *child)
{
    if (child)
        VEC_PUSH(&walk->arena, walk->pending, child);
}

static void add_pair(Walk *walk, const Ast *first, const Ast *second)
{
    add(walk, first);
    add(walk, second);
}

static void add_list(Walk *walk, AstList children)
{
    for (uint32_t i = 0; i < children.count; i++)
        add(walk, children.items[i]);
}

static void add_declaration_children(Walk *walk, const Ast *node)
{
    switch (node->kind) {
    case AST_CLOSURE:
    case AST_ARROW_FUNCTION:
    case AST_FUNCTION:
    case AST_METHOD:
    case AST_HOOK:
        add_list(walk, node->function->attributes);
        add_list(walk, node->function->parameters);
        add_list(walk, node->function->uses);
        add_pair(walk, node->function->return_type, node->function->body);
        break;
    case AST_PARAMETER:
        add_list(walk, node->parameter->attributes);
        add_pair(walk, node->parameter->type, node->parameter->default_value);
        add_list(walk, node->parameter->hooks);
        break;
    case AST_CLASS:
        add_list(walk, node->class_like->attributes);
        add_pair(walk, node->class_like->parent, node->class_like->backing_type);
        add_list(walk, node->class_like->interfaces);
        add_list(walk, node->class_like->members);
        break;
    case AST_CONST:
    case AST_PROPERTIES:
    case AST_CLASS_CONSTANTS:
    case AST_ENUM_CASE:
        add_list(walk, node->group.attributes);
        add(walk, node->group.type);
        add_list(walk, node->group.bindings);
        break;
    case AST_BINDING:
        add(walk, node->binding.value);
        add_list(walk, node->binding.hooks);
        break;
    case AST_TRAIT_USE:
        add_list(walk, node->trait_use.traits);
        add_list(walk, node->trait_use.rules);
        break;
    case AST_TRAIT_PRECEDENCE:
    case AST_TRAIT_ALIAS:
        add(walk, node->trait_rule.trait);
        add_list(walk, node->trait_rule.excluded);
        break;
    default: break;
    }
}

static void add_statement_children(Walk *walk, const Ast *node)
{
    switch (node->kind) {
    case AST_IF:
        add_list(walk, node->conditional.branches);
        add(walk, node->conditional.otherwise);
        break;
    case AST_WHILE:
    case AST_BRANCH:
    case AST_CASE: add_pair(walk, node->branch.condition, node->branch.body); break;
    case AST_DO_WHILE: add_pair(walk, node->branch.body, node->branch.condition); break;
    case AST_FOR:
        add_list(walk, node->for_loop.initial);
        add_list(walk, node->for_loop.conditions);
        add_list(walk, node->for_loop.steps);
        add(walk, node->for_loop.body);
        break;
    case AST_FOREACH:
        add_pair(walk, node->foreach_loop.subject, node->foreach_loop.key);
        add_pair(walk, node->foreach_loop.value, node->foreach_loop.body);
        break;
    case AST_TRY:
        add(walk, node->try_block.body);
        add_list(walk, node->try_block.catches);
        add(walk, node->try_block.finally);
        break;
    case AST_CATCH:
        add_list(walk, node->catch_clause.classes);
        add(walk, node->catch_clause.body);
        break;
    case AST_DECLARE:
        add_list(walk, node->declare.directives);
        add(walk, node->declare.body);
        break;
    case AST_NAMESPACE: add(walk, node->namespace_block.body); break;
    default: add_declaration_children(walk, node);
    }
}

static void add_children(Walk *walk, const Ast *node)
{
    switch (node->kind) {
    case AST_SHELL:
    case AST_DYNAMIC_VARIABLE:
    case AST_CLASS_NAME:
    case AST_EMPTY:
    case AST_CLONE:
    case AST_PRINT:
    case AST_THROW:
    case AST_YIELD_FROM:
    case AST_EXPRESSION:
    case AST_BREAK:
    case AST_CONTINUE:
    case AST_RETURN:
    case AST_NULLABLE_TYPE:
    case AST_SPREAD: add(walk, node->operand); break;
    case AST_INTERPOLATION:
    case AST_ISSET:
    case AST_BLOCK:
    case AST_ECHO:
    case AST_GLOBAL:
    case AST_STATIC:
    case AST_UNSET:
    case AST_USE:
    case AST_UNION_TYPE:
    case AST_INTERSECTION_TYPE: add_list(walk, node->list); break;
    case AST_ARRAY:
        for (uint32_t i = 0; i < node->array.count; i++)
            add_pair(walk, node->array.items[i].key, node->array.items[i].value);
        break;
    case AST_INDEX: add_pair(walk, node->index.base, node->index.offset); break;
    case AST_PROPERTY:
    case AST_STATIC_PROPERTY:
    case AST_CLASS_CONSTANT: add_pair(walk, node->member.base, node->member.name); break;
    case AST_CALL:
    case AST_METHOD_CALL:
    case AST_STATIC_CALL:
    case AST_NEW:
    case AST_ATTRIBUTE:
        add_pair(walk, node->call.callee, node->call.method);
        add_list(walk, node->call.arguments);
        break;
    case AST_UNARY: add(walk, node->unary.operand); break;
    case AST_CAST: add(walk, node->cast.operand); break;
    case AST_INCLUDE: add(walk, node->include.operand); break;
    case AST_NAMED_ARGUMENT: add(walk, node->named_argument.value); break;
    case AST_BINARY:
    case AST_INSTANCEOF:
    case AST_ASSIGN:
    case AST_ASSIGN_REFERENCE:
    case AST_COMPOUND_ASSIGN: add_pair(walk, node->binary.left, node->binary.right); break;
    case AST_TERNARY:
        add(walk, node->ternary.condition);
        add_pair(walk, node->ternary.then, node->ternary.otherwise);
        break;
    case AST_YIELD: add_pair(walk, node->yield.key, node->yield.value); break;
    case AST_MATCH:
    case AST_SWITCH:
        add(walk, node->selection.subject);
        add_list(walk, node->selection.arms);
        break;
    case AST_MATCH_ARM:
        add_list(walk, node->match_arm.conditions);
        add(walk, node->match_arm.result);
        break;
    default: add_statement_children(walk, node);
    }
}

void ast_walk(const Ast *root, bool (*visit)(const Ast *node, void *context), void *context)
{
    enum {
        USUAL_DEPTH = 64
    };
    const Ast *first_items[USUAL_DEPTH];
    Walk walk = {.pending = {first_items, 0, USUAL_DEPTH}};

    add(&walk, root);
    while (walk.pending.count) {
        const Ast *node = VEC_POP(walk.pending);
        uint32_t low = walk.pending.count;
        if (visit(node, context))
            add_children(&walk, node);
        /* The first child must come off the stack first. */
        for (uint32_t high = walk.pending.count; low + 1 < high; low++, high--) {
            const Ast *swapped = walk.pending.items[low];
            walk.pending.items[low] = walk.pending.items[high - 1];
            walk.pending.items[high - 1] = swapped;
        }
    }
    arena_free(&walk.arena);
}
