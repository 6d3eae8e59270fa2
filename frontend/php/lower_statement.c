/* frontend/php/lower_statement.c: the top level of a file, and the statements that need no file of their own.
 *
 * Invariant: the stack is empty and no call is pending between statements.
 */
#include "frontend/php/lowering.h"

static void lower_top_statement(Lowering *lower, Ast *node);

static void lower_if(Lowering *lower, Ast *node)
{
    AstList branches = node->conditional.branches;
    uint32_t end = builder_label(&lower->code);

    for (uint32_t i = 0; i < branches.count; i++) {
        bool is_last = i + 1 == branches.count && !node->conditional.otherwise;
        uint32_t next = is_last ? end : builder_label(&lower->code);
        lower_branch(lower, branches.items[i]->branch.condition, false, next);
        lower_statement(lower, branches.items[i]->branch.body);
        if (!is_last) {
            builder_jump(&lower->code, end);
            builder_start(&lower->code, next);
        }
    }
    if (node->conditional.otherwise)
        lower_statement(lower, node->conditional.otherwise);
    builder_start(&lower->code, end);
}

static void lower_echo(Lowering *lower, Ast *node)
{
    emit_unary(lower, OP_Echo, lower_operand(lower, node));
}

static void lower_global(Lowering *lower, Ast *node)
{
    Path *global = path_new(lower->arena, BASE_GLOBAL, 0), *variable;
    Slice name;

    locate(lower, node);
    if (variable_name(node, &name)) {
        if (slice_equal(name, SLICE("this")))
            refuse(lower, "Cannot use $this as global variable");
        if (!is_local(node))
            return;
        global->base = text_literal(lower, name);
        variable = bare_path(lower, local_operand(local_of(lower, node, PATH_WRITE)));
    } else {
        variable = lower_plain_path(lower, node, PATH_WRITE);
        global->base = variable->base;
        if (is_on_stack(global->base))
            emit(lower, OP_Dup);
    }
    emit_path(lower, OP_Box, global);
    emit_bind(lower, variable);
}

static void lower_static(Lowering *lower, Ast *node)
{
    Slice name = node->binding.name;
    Value initial = VALUE_NULL;

    locate(lower, node);
    if (slice_equal(name, SLICE("this")))
        refuse(lower, "Cannot use $this as static variable");
    if (!claim_static_name(lower, name))
        refuse(lower, "Duplicate declaration of static variable $%.*s", SLICE_ARGS(name));

    bool is_literal = !node->binding.value || fold(lower, node->binding.value, &initial);
    uint32_t index = lower->func->info.statics.count, ready = builder_label(&lower->code);
    VEC_PUSH(lower->arena, lower->func->info.statics,
             (StaticInfo){intern(lower, name), is_literal ? initial : VALUE_UNINIT});
    Instruction *skip = emit(lower, OP_JumpIfStatic);
    skip->imm[0].index = index;
    skip->imm[1].index = ready;
    emit_indexed(lower, OP_InitStatic, index,
                 is_literal ? literal(lower, initial) : lower_operand(lower, node->binding.value));
    builder_start(&lower->code, ready);

    uint32_t local = named_local(lower, name);
    Instruction *bind = emit(lower, OP_BindStatic);
    bind->imm[0].index = index;
    bind->imm[1].index = local;
}

/* Whether only `declare` statements, and empty ones if those are allowed, come before the node in its file. */
static bool is_first_statement(const Lowering *lower, const Ast *node, bool allows_empty)
{
    AstList statements = lower->file->root->list;

    for (uint32_t i = 0; i < statements.count; i++) {
        const Ast *statement = statements.items[i];
        if (statement == node)
            return true;
        if (statement->kind != AST_DECLARE && !(allows_empty && statement->kind == AST_EMPTY_STATEMENT))
            break;
    }
    return false;
}

static void declare_strict_types(Lowering *lower, const Ast *node, const Ast *value)
{
    if (!is_first_statement(lower, node, false))
        refuse(lower, "strict_types declaration must be the very first statement in the script");
    if (node->declare.body)
        refuse(lower, "strict_types declaration must not use block mode");
    if (value->kind != AST_INT || value->integer > 1) {
        refuse(lower, "strict_types declaration must have 0 or 1 as its value");
    } else if (value->integer) {
        lower->file->strict_types = true;
        lower->func->info.flags |= FUNC_STRICT_TYPES;
    }
}

static void lower_declare(Lowering *lower, Ast *node)
{
    int64_t outer_ticks = lower->file->ticks;

    for (uint32_t i = 0; i < node->declare.directives.count; i++) {
        Slice name = node->declare.directives.items[i]->binding.name;
        const Ast *value = node->declare.directives.items[i]->binding.value;
        bool is_encoding = slice_equal_folded(name, SLICE("encoding"));

        if (value->kind != AST_INT && value->kind != AST_FLOAT && value->kind != AST_STRING) {
            if (is_encoding && !has_failed(lower)) {
                refuse(lower, "Encoding must be a literal");
                lower->file->throws_error = true;
            }
            refuse(lower, "declare(%.*s) value must be a literal", SLICE_ARGS(name));
        } else if (is_encoding) {
            warn(lower, E_COMPILE_WARNING,
                 "declare(encoding=...) ignored because Zend multibyte feature is turned off by settings");
            if (!is_first_statement(lower, node, false))
                refuse(lower, "Encoding declaration pragma must be the very first statement in the script");
        } else if (slice_equal_folded(name, SLICE("strict_types"))) {
            declare_strict_types(lower, node, value);
        } else if (slice_equal_folded(name, SLICE("ticks"))) {
            lower->file->ticks = value->kind == AST_INT ? value->integer : 0;
        } else {
            warn(lower, E_COMPILE_WARNING, "Unsupported declare '%.*s'", SLICE_ARGS(name));
        }
    }
    if (node->declare.body) {
        lower_statement(lower, node->declare.body);
        lower->file->ticks = outer_ticks;
    }
}

static void lower_namespace(Lowering *lower, Ast *node)
{
    Compilation *file = lower->file;
    Ast *body = node->namespace_block.body;
    Slice name = node->namespace_block.name;

    if (file->has_braced_namespaces ? !body : body && file->namespace.length)
        refuse(lower, "Cannot mix bracketed namespace declarations with unbracketed namespace declarations");
    else if (file->has_braced_namespaces && file->in_namespace)
        refuse(lower, "Namespace declarations cannot be nested");
    if ((body ? !file->has_braced_namespaces : !file->namespace.length) && !is_first_statement(lower, node, true)) {
        refuse(lower, "Namespace declaration statement has to be the very first statement or after any declare call in "
                      "the script");
    }
    if (slice_equal_folded(name, SLICE("namespace")))
        refuse(lower, "Cannot use '%.*s' as namespace name", SLICE_ARGS(name));

    file->namespace = name;
    file->in_namespace = true;
    reset_imports(file);
    if (body) {
        file->has_braced_namespaces = true;
        lower_top_statement(lower, body);
        file->namespace = (Slice){0};
        file->in_namespace = false;
        reset_imports(file);
    }
}

static void lower_class_declaration(Lowering *lower, Ast *node, bool is_top_level)
{
    uint32_t class = lower_class(lower, node, is_top_level);

    locate(lower, node);
    if (!is_system(lower))
        emit_index(lower, OP_DefineClass, class);
}

static void lower_each(Lowering *lower, AstList nodes, void (*lower_one)(Lowering *, Ast *))
{
    for (uint32_t i = 0; i < nodes.count && !has_failed(lower); i++)
        lower_one(lower, nodes.items[i]);
}

void lower_statement(Lowering *lower, Ast *node)
{
    locate(lower, node);
    switch (node->kind) {
    case AST_BLOCK: lower_each(lower, node->list, lower_statement); break;
    case AST_EXPRESSION: lower_effect(lower, node->operand); break;
    case AST_ECHO: lower_each(lower, node->list, lower_echo); break;
    case AST_IF: lower_if(lower, node); break;
    case AST_WHILE: lower_while(lower, node); break;
    case AST_DO_WHILE: lower_do_while(lower, node); break;
    case AST_FOR: lower_for(lower, node); break;
    case AST_FOREACH: lower_foreach(lower, node); break;
    case AST_SWITCH: lower_switch(lower, node); break;
    case AST_BREAK:
    case AST_CONTINUE: lower_break(lower, node); break;
    case AST_RETURN: lower_return(lower, node->operand); break;
    case AST_GOTO: lower_goto(lower, node); break;
    case AST_LABEL: lower_label(lower, node); break;
    case AST_TRY: lower_try(lower, node); break;
    case AST_GLOBAL: lower_each(lower, node->list, lower_global); break;
    case AST_STATIC: lower_each(lower, node->list, lower_static); break;
    case AST_UNSET: lower_each(lower, node->list, lower_unset); break;
    case AST_DECLARE: lower_declare(lower, node); break;
    case AST_NAMESPACE: lower_namespace(lower, node); break;
    case AST_USE: lower_use(lower, node); break;
    case AST_CONST: lower_constants(lower, node); break;
    case AST_FUNCTION: lower_function_declaration(lower, node, false); break;
    case AST_CLASS: lower_class_declaration(lower, node, false); break;
    case AST_HALT_COMPILER:
        if (lower->file->in_namespace && lower->file->has_braced_namespaces)
            refuse(lower, "__HALT_COMPILER() can only be used from the outermost scope");
        break;
    default: assert(node->kind == AST_EMPTY_STATEMENT);
    }
    if (node->kind != AST_BLOCK && node->kind != AST_LABEL && node->kind != AST_EMPTY_STATEMENT)
        emit_tick(lower);
}

static void emit_checkpoint(Lowering *lower)
{
    lower->has_checkpoint = true;
    if (builder_is_flowing(&lower->code))
        emit(lower, OP_Checkpoint);
}

/* A file of declarations stays without code. */
static void lower_marked_statement(Lowering *lower, Ast *node)
{
    locate(lower, node);
    if (lower->file->options->marks_statements && node->kind != AST_USE && node->kind != AST_DECLARE)
        emit_checkpoint(lower);
    lower_statement(lower, node);
}

static bool is_initializer(const Lowering *lower)
{
    const PhpOptions *options = lower->file->options;
    const FuncInfo *info = &lower->func->info;

    for (uint32_t i = 0; i < options->initializer_count && options->marks_statements; i++) {
        if (slice_equal_folded(string_slice(info->name), slice_of(options->initializers[i])))
            return !(info->flags & FUNC_GENERATOR);
    }
    return false;
}

void lower_function_block(Lowering *lower, Ast *block)
{
    if (!is_initializer(lower)) {
        lower_statement(lower, block);
        return;
    }
    lower_each(lower, block->list, lower_marked_statement);
    move_to_line(lower, lower->func->info.end_line);
    emit_checkpoint(lower);
}

static void lower_top_statement(Lowering *lower, Ast *node)
{
    locate(lower, node);
    switch (node->kind) {
    case AST_BLOCK: lower_each(lower, node->list, lower_top_statement); return;
    case AST_EMPTY_STATEMENT:
    case AST_NAMESPACE:
    case AST_HALT_COMPILER: lower_statement(lower, node); return;
    case AST_FUNCTION:
        lower_function_declaration(lower, node, true);
        move_to_line(lower, node->range.end_line);
        break;
    case AST_CLASS:
        lower_class_declaration(lower, node, true);
        move_to_line(lower, node->range.end_line);
        break;
    default: lower_marked_statement(lower, node);
    }
    if (lower->file->has_braced_namespaces && !lower->file->in_namespace)
        refuse(lower, "No code may exist outside of namespace {}");
}

void lower_file(Lowering *lower, Ast *root)
{
    const Ast *last = root->list.count ? root->list.items[root->list.count - 1] : NULL;

    if (last && last->kind == AST_HALT_COMPILER)
        lower->file->unit->info.halt_offset = last->integer;
    lower_top_statement(lower, root);
    if (lower->has_checkpoint)
        emit_checkpoint(lower);
}
