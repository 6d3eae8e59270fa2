/* frontend/php/lowering.c: messages, locals, temporaries and short forms for appending instructions. */
#include "frontend/php/lowering.h"

void refuse(Lowering *lower, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vfail_at(lower->file->error, lower->code.range, format, arguments);
    va_end(arguments);
}

void warn(Lowering *lower, ErrorLevel level, const char *format, ...)
{
    va_list arguments;

    if (has_failed(lower) || lower->file->muted || is_system(lower))
        return;
    va_start(arguments, format);
    String *text = intern(lower, slice_of(arena_vformat(lower->file->scratch, format, arguments)));
    va_end(arguments);
    VEC_PUSH(lower->arena, lower->file->unit->info.messages, (UnitMessage){level, lower->code.range.line, text});
}

String *intern_format(Lowering *lower, const char *format, ...)
{
    va_list arguments;
    Buffer text = {0};

    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    String *string = intern(lower, buffer_slice(&text));
    buffer_free(&text);
    return string;
}

bool is_one_of(Slice text, const char *words)
{
    for (const char *end; (end = strchr(words, ' ')); words = end + 1) {
        if (slice_equal_folded(text, (Slice){words, (size_t)(end - words)}))
            return true;
    }
    return false;
}

Lowering begin_function(Compilation *file, Func *func, Scope scope)
{
    Arena *arena = &file->unit->arena;

    if (file->strict_types)
        func->info.flags |= FUNC_STRICT_TYPES;
    return (Lowering){.file = file,
                      .arena = arena,
                      .scope = scope,
                      .func = func,
                      .code = {.func = func, .arena = arena, .funclet = NO_INDEX, .node = NO_INDEX}};
}

uint32_t named_local(Lowering *lower, Slice name)
{
    void **place = name_map_place(lower->file->scratch, &lower->locals, name);

    if (!*place) {
        uint32_t *index = ARENA_NEW(lower->file->scratch, uint32_t);
        *index = func_add_local(lower->func, intern(lower, name));
        *place = index;
    }
    return *(uint32_t *)*place;
}

uint32_t take_temporary(Lowering *lower)
{
    return lower->free_temporaries.count ? VEC_POP(lower->free_temporaries) : func_add_local(lower->func, NULL);
}

void give_back_temporary(Lowering *lower, uint32_t local)
{
    VEC_PUSH(lower->file->scratch, lower->free_temporaries, local);
}

void guard_temporaries(Lowering *lower, const uint32_t *locals, uint32_t count)
{
    Builder funclet = builder_begin_funclet(&lower->code, builder_open_node(&lower->code));

    for (uint32_t i = 0; i < count; i++)
        builder_append(&funclet, OP_UnsetLocal)->imm[0].index = locals[i];
    builder_append(&funclet, OP_Unwind);
}

void hold_temporaries(Lowering *lower, uint32_t *locals, uint32_t count)
{
    for (uint32_t i = count; i-- > 0;) {
        locals[i] = take_temporary(lower);
        emit_indexed(lower, OP_SetLocal, locals[i], STACK_OPERAND);
    }
    if (count)
        guard_temporaries(lower, locals, count);
}

void release_temporaries(Lowering *lower, const uint32_t *locals, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        /* The others are still held if a destructor throws. */
        if (i + 1 == count)
            builder_close_node(&lower->code);
        emit_index(lower, OP_UnsetLocal, locals[i]);
        give_back_temporary(lower, locals[i]);
    }
}

Operand literal(Lowering *lower, Value value)
{
    return literal_operand(lower->arena, value);
}

Operand text_literal(Lowering *lower, Slice text)
{
    return literal(lower, value_string(intern(lower, text)));
}

Operand emit_unary(Lowering *lower, Opcode op, Operand operand)
{
    emit(lower, op)->imm[0].operand = operand;
    return STACK_OPERAND;
}

Operand emit_binary(Lowering *lower, Opcode op, Operand left, Operand right)
{
    Instruction *instruction = emit(lower, op);

    instruction->imm[0].operand = left;
    instruction->imm[1].operand = right;
    return STACK_OPERAND;
}

Operand emit_indexed(Lowering *lower, Opcode op, uint32_t index, Operand operand)
{
    Instruction *instruction = emit(lower, op);

    instruction->imm[0].index = index;
    instruction->imm[1].operand = operand;
    return STACK_OPERAND;
}

OperandList *operand_list(Lowering *lower, const Operand *operands, uint32_t count)
{
    OperandList *list = ARENA_NEW(lower->arena, OperandList);

    VEC_ALLOCATE(lower->arena, *list, count);
    for (uint32_t i = 0; i < count; i++)
        list->items[i] = operands[i];
    return list;
}

Operand emit_list(Lowering *lower, Opcode op, const Operand *operands, uint32_t count)
{
    emit(lower, op)->imm[0].operands = operand_list(lower, operands, count);
    return STACK_OPERAND;
}

void emit_index(Lowering *lower, Opcode op, uint32_t index)
{
    emit(lower, op)->imm[0].index = index;
}

void emit_branch(Lowering *lower, Operand condition, bool when, uint32_t label)
{
    Instruction *branch = emit(lower, when ? OP_JumpIf : OP_JumpUnless);

    branch->imm[0].operand = condition;
    branch->imm[1].index = label;
}

Operand emit_push(Lowering *lower, Operand operand)
{
    return is_on_stack(operand) ? operand : emit_unary(lower, OP_Push, operand);
}

void emit_discard(Lowering *lower, Operand operand)
{
    if (operand_kind(operand) == OPERAND_LITERAL)
        return;
    /* Reading a variable may warn. */
    emit_push(lower, operand);
    emit(lower, OP_Pop);
}

Operand *scratch_operands(Lowering *lower, uint32_t count)
{
    return ARENA_ARRAY(lower->file->scratch, Operand, count);
}
