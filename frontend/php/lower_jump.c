/* frontend/php/lower_jump.c: break, continue, goto, return and try, which all leave regions.
 *
 * A jump does the work of each region that it leaves, innermost first, and in the exception node around that region.
 * There is one copy of a finally block. Whoever enters it stores a number in a temporary, and its end branches on that
 * number to where the jump goes on.
 */
#include "frontend/php/lowering.h"

typedef struct Finally {
    uint32_t action, exception, result; /* temporaries; the last two are unset unless a throw or return is pending */
    uint32_t entry, dispatch, end;
    uint32_t outer_node;
    IndexList resumptions; /* the block for each action; any other action ends the statement */
    SourceRange range;
} Finally;

/* A label, or a goto whose block is filled in once all labels are known. */
typedef struct JumpSite {
    const Ast *node;
    Region *region;
    uint32_t block, exception_node;
} JumpSite;

/* What a jump carries on the stack. */
typedef enum Cargo {
    CARGO_NONE,
    CARGO_VALUE,
    CARGO_REFERENCE
} Cargo;

static uint32_t depth_of(const Region *region)
{
    return region ? region->depth : 0;
}

Region *enter_region(Lowering *lower, RegionKind kind)
{
    Region *region = ARENA_NEW(lower->file->scratch, Region);

    *region = (Region){.kind = kind,
                       .parent = lower->region,
                       .depth = depth_of(lower->region) + 1,
                       .outer_node = lower->code.node,
                       .iterator = NO_INDEX,
                       .temporary = NO_INDEX};
    if (kind == REGION_LOOP || kind == REGION_SWITCH)
        region->break_label = builder_label(&lower->code);
    if (kind == REGION_LOOP)
        region->continue_label = builder_label(&lower->code);
    return lower->region = region;
}

void leave_region(Lowering *lower)
{
    lower->region = lower->region->parent;
}

/* Runs the finally block, and goes on after it. */
static void pass_through(Lowering *lower, Finally *finally, Cargo cargo)
{
    uint32_t resumption = builder_label(&lower->code);

    if (cargo == CARGO_VALUE)
        emit_indexed(lower, OP_SetLocal, finally->result, STACK_OPERAND);
    else if (cargo == CARGO_REFERENCE)
        emit_bind(lower, bare_path(lower, local_operand(finally->result)));
    emit_indexed(lower, OP_SetLocal, finally->action, literal(lower, value_int(finally->resumptions.count)));
    VEC_PUSH(lower->file->scratch, finally->resumptions, resumption);
    builder_jump(&lower->code, finally->entry);
    builder_start(&lower->code, resumption);
    if (cargo == CARGO_VALUE)
        emit_push(lower, move_operand(finally->result));
    else if (cargo == CARGO_REFERENCE)
        box_temporary(lower, finally->result);
}

/* Leaves `region` and those around it, up to but not including `outer`. */
static void leave_regions(Lowering *lower, const Region *region, const Region *outer, Cargo cargo)
{
    for (; region != outer; region = region->parent) {
        builder_move_to_node(&lower->code, region->outer_node);
        if (region->iterator != NO_INDEX)
            emit_iterator_free(&lower->code, region->iterator);
        if (region->temporary != NO_INDEX)
            emit_index(lower, OP_UnsetLocal, region->temporary);
        if (region->kind == REGION_GUARDED) {
            pass_through(lower, region->finally, cargo);
        } else if (region->kind == REGION_FINALLY) {
            emit_index(lower, OP_UnsetLocal, region->finally->result);
            emit_index(lower, OP_UnsetLocal, region->finally->exception);
        }
    }
}

/* Any jump but a return. */
static void jump_out(Lowering *lower, const Region *region, const Region *outer, uint32_t label)
{
    uint32_t node = lower->code.node;

    for (const Region *left = region; left != outer; left = left->parent) {
        if (left->kind == REGION_FINALLY)
            refuse(lower, "jump out of a finally block is disallowed");
    }
    leave_regions(lower, region, outer, CARGO_NONE);
    builder_jump(&lower->code, label);
    builder_move_to_node(&lower->code, node);
}

/* break and continue */

static bool is_breakable(const Region *region)
{
    return region->kind == REGION_LOOP || region->kind == REGION_SWITCH;
}

static const Region *innermost_breakable(const Region *region)
{
    while (region && !is_breakable(region))
        region = region->parent;
    return region;
}

static void warn_about_continue(Lowering *lower, const Region *target, long long levels)
{
    const char *count = levels == 1 ? "" : arena_format(lower->file->scratch, " %lld", levels);
    const char *hint = "";

    if (innermost_breakable(target->parent))
        hint = arena_format(lower->file->scratch, ". Did you mean to use \"continue %lld\"?", levels + 1);
    warn(lower, E_COMPILE_WARNING, "\"continue%s\" targeting switch is equivalent to \"break%s\"%s", count, count,
         hint);
}

void lower_break(Lowering *lower, Ast *node)
{
    const char *word = node->kind == AST_BREAK ? "break" : "continue";
    const Ast *operand = node->operand;
    long long levels = !operand ? 1 : operand->kind == AST_INT ? operand->integer : 0;
    const Region *target = innermost_breakable(lower->region);

    if (operand && operand->kind != AST_INT && operand->kind != AST_FLOAT && operand->kind != AST_STRING)
        refuse(lower, "'%s' operator with non-integer operand is no longer supported", word);
    else if (levels < 1)
        refuse(lower, "'%s' operator accepts only positive integers", word);
    else if (!target)
        refuse(lower, "'%s' not in the 'loop' or 'switch' context", word);
    for (long long level = 1; target && level < levels; level++)
        target = innermost_breakable(target->parent);
    if (!target) {
        refuse(lower, "Cannot '%s' %lld levels", word, levels);
        return;
    }
    if (node->kind == AST_CONTINUE && target->kind == REGION_LOOP) {
        jump_out(lower, lower->region, target, target->continue_label);
        return;
    }
    if (node->kind == AST_CONTINUE)
        warn_about_continue(lower, target, levels);
    jump_out(lower, lower->region, target->parent, target->break_label);
}

/* goto */

static JumpSite *new_site(Lowering *lower, const Ast *node)
{
    JumpSite *site = ARENA_NEW(lower->file->scratch, JumpSite);

    *site = (JumpSite){node, lower->region, builder_label(&lower->code), lower->code.node};
    return site;
}

void lower_goto(Lowering *lower, const Ast *node)
{
    JumpSite *site = new_site(lower, node);

    VEC_PUSH(lower->file->scratch, lower->gotos, site);
    builder_jump(&lower->code, site->block);
}

void lower_label(Lowering *lower, const Ast *node)
{
    JumpSite *site = new_site(lower, node);
    void **place = name_map_place(lower->file->scratch, &lower->labels, node->text);

    if (*place)
        refuse(lower, "Label '%.*s' already defined", SLICE_ARGS(node->text));
    *place = site;
    builder_start(&lower->code, site->block);
}

static void finish_goto(Lowering *lower, const JumpSite *site)
{
    const JumpSite *label = name_map_find(&lower->labels, site->node->text);

    locate(lower, site->node);
    if (!label) {
        refuse(lower, "'goto' to undefined label '%.*s'", SLICE_ARGS(site->node->text));
        return;
    }
    const Region *from = site->region, *to = label->region;
    bool enters_finally = false;
    while (from != to) {
        if (depth_of(from) > depth_of(to) || !to) {
            from = from->parent;
            continue;
        }
        if (is_breakable(to))
            refuse(lower, "'goto' into loop or switch statement is disallowed");
        enters_finally |= to->kind == REGION_FINALLY;
        to = to->parent;
    }
    if (enters_finally)
        refuse(lower, "jump into a finally block is disallowed");
    builder_move_to_node(&lower->code, site->exception_node);
    builder_start(&lower->code, site->block);
    jump_out(lower, site->region, from, label->block);
}

/* return */

static void check_return_statement(Lowering *lower, const Constraint *type, const Ast *node, Operand value)
{
    const char *noun = function_noun(lower);

    if ((type->flags & CONSTRAINT_VOID) && node) {
        refuse(lower, "A void %s must not return a value%s", noun,
               operand_is_literal(value, MAY_BE_NULL) ? " (did you mean \"return;\" instead of \"return null;\"?)"
                                                      : "");
    } else if (type->flags & CONSTRAINT_NEVER) {
        refuse(lower, "A never-returning %s must not return", noun);
    } else if (!node && !(type->flags & CONSTRAINT_VOID)) {
        refuse(lower, "A %s with return type must return a value%s", noun,
               type->kinds & MAY_BE_NULL ? " (did you mean \"return null;\" instead of \"return;\"?)" : "");
    }
}

static bool has_finally(const Region *region)
{
    while (region && region->kind != REGION_GUARDED)
        region = region->parent;
    return region;
}

void emit_return(Lowering *lower, Operand value)
{
    emit_push(lower, value);
    emit(lower, OP_Return);
}

void lower_return(Lowering *lower, Ast *node)
{
    const FuncInfo *info = &lower->func->info;
    bool is_generator = info->flags & FUNC_GENERATOR;
    bool by_reference = (info->flags & FUNC_RETURNS_REF) && !is_generator && node &&
                        (is_variable(node) || is_call(node) || is_pipe(node));
    Operand value = !node          ? literal(lower, VALUE_NULL)
                    : by_reference ? lower_reference(lower, node)
                                   : lower_operand(lower, node);
    bool is_checked = info->returns.spelling && !is_generator;
    uint32_t exception_node = lower->code.node;

    if (is_checked)
        check_return_statement(lower, &info->returns, node, value);
    is_checked =
        is_checked && node && info->returns.kinds != MAY_BE_ANY && !operand_is_literal(value, info->returns.kinds);
    /* Outside a try with finally, PHP reads a variable to check it and again to return it: an unset one warns twice. */
    if (is_checked && operand_kind(value) == OPERAND_LOCAL && (info->returns.kinds & MAY_BE_NULL) &&
        !has_finally(lower->region)) {
        emit_push(lower, value);
        emit(lower, OP_Pop);
    }
    if (is_checked || operand_kind(value) != OPERAND_LITERAL)
        value = emit_push(lower, value);
    if (is_checked)
        emit(lower, OP_CheckReturn);
    leave_regions(lower, lower->region, NULL,
                  by_reference         ? CARGO_REFERENCE
                  : is_on_stack(value) ? CARGO_VALUE
                                       : CARGO_NONE);
    /* A finally block may have changed what the reference holds. */
    if (is_checked && by_reference && has_finally(lower->region))
        emit(lower, OP_CheckReturn);
    emit_return(lower, value);
    builder_move_to_node(&lower->code, exception_node);
}

/* try */

static void lower_catch(Lowering *lower, const Ast *node, uint32_t try_node)
{
    uint32_t handler = builder_here(&lower->code);
    Slice variable = node->catch_clause.variable;

    locate(lower, node);
    for (uint32_t i = 0; i < node->catch_clause.classes.count; i++) {
        const Ast *class = node->catch_clause.classes.items[i];
        if (class_keyword_of(class) != OPERAND_LITERAL)
            refuse(lower, "Bad class name in the catch statement");
        builder_add_catch(&lower->code, try_node, resolve_class_name(lower, class), handler);
    }
    if (slice_equal(variable, SLICE("this")))
        refuse(lower, "Cannot re-assign $this");
    if (variable.length)
        emit_indexed(lower, OP_SetLocal, named_local(lower, variable), STACK_OPERAND);
    else
        emit(lower, OP_Pop);
    lower_statement(lower, node->catch_clause.body);
}

static void lower_try_and_catches(Lowering *lower, Ast *node)
{
    AstList catches = node->try_block.catches;

    if (!catches.count) {
        lower_statement(lower, node->try_block.body);
        return;
    }
    uint32_t end = builder_label(&lower->code), try_node = builder_open_node(&lower->code);
    lower_statement(lower, node->try_block.body);
    builder_close_node(&lower->code);
    for (uint32_t i = 0; i < catches.count; i++) {
        builder_jump(&lower->code, end);
        lower_catch(lower, catches.items[i], try_node);
    }
    builder_start(&lower->code, end);
}

/* An exception that leaves the block replaces what was pending. */
static void lower_finally_block(Lowering *lower, Finally *finally, Ast *body)
{
    builder_start(&lower->code, finally->entry);
    enter_region(lower, REGION_FINALLY)->finally = finally;
    Builder funclet = builder_begin_funclet(&lower->code, builder_open_node(&lower->code));
    builder_append(&funclet, OP_UnsetLocal)->imm[0].index = finally->result;
    builder_append(&funclet, OP_ChainPrevious)->imm[0].index = finally->exception;
    builder_append(&funclet, OP_Unwind);
    lower_statement(lower, body);
    builder_close_node(&lower->code);
    leave_region(lower);
    builder_jump(&lower->code, finally->dispatch);
}

static Finally *new_finally(Lowering *lower)
{
    Finally *finally = ARENA_NEW(lower->file->scratch, Finally);

    finally->action = take_temporary(lower);
    finally->exception = take_temporary(lower);
    finally->result = take_temporary(lower);
    finally->entry = builder_label(&lower->code);
    finally->dispatch = builder_label(&lower->code);
    finally->end = builder_label(&lower->code);
    finally->outer_node = lower->code.node;
    finally->range = lower->code.range;
    VEC_PUSH(lower->file->scratch, lower->finallies, finally);
    return finally;
}

void lower_try(Lowering *lower, Ast *node)
{
    if (!node->try_block.finally) {
        if (!node->try_block.catches.count)
            refuse(lower, "Cannot use try without catch or finally");
        lower_try_and_catches(lower, node);
        return;
    }
    Finally *finally = new_finally(lower);
    enter_region(lower, REGION_GUARDED)->finally = finally;
    uint32_t guard = builder_open_node(&lower->code);
    lower_try_and_catches(lower, node);
    builder_close_node(&lower->code);
    leave_region(lower);

    locate(lower, node->try_block.finally);
    emit_indexed(lower, OP_SetLocal, finally->action, literal(lower, value_int(-1)));
    builder_jump(&lower->code, finally->entry);

    builder_add_catch(&lower->code, guard, NULL, builder_here(&lower->code));
    emit_indexed(lower, OP_SetLocal, finally->exception, STACK_OPERAND);
    pass_through(lower, finally, CARGO_NONE);
    emit_unary(lower, OP_Throw, move_operand(finally->exception));

    lower_finally_block(lower, finally, node->try_block.finally);
    builder_start(&lower->code, finally->end);
    give_back_temporary(lower, finally->result);
    give_back_temporary(lower, finally->exception);
    give_back_temporary(lower, finally->action);
}

static void finish_finally(Lowering *lower, const Finally *finally)
{
    Cases *cases = cases_new(lower->arena, finally->resumptions.count);

    cases->otherwise = finally->end;
    for (uint32_t i = 0; i < cases->count; i++)
        cases->items[i] = (Case){value_int(i), finally->resumptions.items[i]};
    lower->code.range = finally->range;
    builder_move_to_node(&lower->code, finally->outer_node);
    builder_start(&lower->code, finally->dispatch);
    Instruction *dispatch = emit(lower, OP_SwitchInt);
    dispatch->imm[0].operand = local_operand(finally->action);
    dispatch->imm[1].cases = cases;
    builder_jump(&lower->code, finally->end);
}

void finish_jumps(Lowering *lower)
{
    VEC_EACH (site, lower->gotos)
        finish_goto(lower, *site);
    VEC_EACH (finally, lower->finallies)
        finish_finally(lower, *finally);
}
