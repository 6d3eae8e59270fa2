#include "runtime/vm/compiled/portable.h"

#include "runtime/vm/compiled/image.h"
#include "runtime/vm/register/op_calls.h"

typedef struct Description {
    const Code *code;
    const HintedCode *hinted;
    Arena *arena;
    PortableCode portable;
} Description;

static bool has_plain_payload(uint64_t tag)
{
    return tag == KIND_INT || tag == KIND_DOUBLE;
}

/* The fields that are plain numbers, besides the inputs. To leave one out only costs speed. */
static PortableFlags plain_fields(const Op *op)
{
    switch (op->kind) {
    case R_Literal: return PORTABLE_C | (has_plain_payload((uint32_t)op->c) ? PORTABLE_X : 0);
    case R_IncDec:
    case R_SameInt: return PORTABLE_X;
    case R_CallOnThis:
    case R_CallOnStatic: return PORTABLE_C | PORTABLE_D | (op->choice == CHOICE_VIRTUAL ? PORTABLE_X : 0);
    case R_CheckClass: return PORTABLE_D;
    case R_Call:
    case R_CallBuiltin1:
    case R_CallBuiltin2:
    case R_CallBuiltin3:
    case R_CallBuiltin4:
    case R_CallBuiltin5:
    case R_CallFixed:
    case R_CallFunction:
    case R_CallNative:
    case R_CheckConstraint:
    case R_CheckKind:
    case R_CheckKinds:
    case R_ClearLocals:
    case R_ExpectByValue:
    case R_Finish:
    case R_GetField:
    case R_InitProperty:
    case R_IsKind:
    case R_IssetField:
    case R_IterNext:
    case R_PassLocal:
    case R_PeekField:
    case R_ReleaseRange:
    case R_Return:
    case R_SameString:
    case R_SetOwnProperty:
    case R_Switch:
    case R_Update: return PORTABLE_C | PORTABLE_D;
    default: return 0;
    }
}

static PortableInput describe_input(Source source, int32_t offset, const Value *literal)
{
    if (source != SOURCE_LITERAL)
        return (PortableInput){.offset = offset, .source = source};
    return (PortableInput){.payload = has_plain_payload(literal->tag) ? literal->integer : 0,
                           .source = source,
                           .tag = (uint16_t)literal->tag};
}

static void add_target(Description *d, const Op *target)
{
    if (target)
        VEC_PUSH(d->arena, d->portable.items, (PortableInput){.offset = (int32_t)(target - d->hinted->ops)});
}

static void describe_items(Description *d, const Op *op)
{
    const uint32_t *target;

    if (op->kind == R_NewArray || op->kind == R_Join || op->kind == R_NewClosure) {
        VEC_EACH (item, *op->x.list)
            VEC_PUSH(d->arena, d->portable.items, describe_input(item->source, item->offset, &item->literal));
    } else if (op->kind == R_Switch) {
        ARRAY_EACH (position, op->x.table)
            add_target(d, op_displaced(op, op->x.table->values[position].integer));
    } else if (op->kind == R_Steps && !(d->hinted->hints[op->step] & HINT_COLD)) {
        for (uint32_t which = 0; (target = instruction_target(&d->code->body->code.items[op->step], which)); which++)
            add_target(d, d->hinted->starts[*target]);
    }
}

static PortableOp describe_op(Description *d, const Op *op)
{
    uint8_t flags = plain_fields(op) | (field_is_input(op->kind, FIELD_C) ? PORTABLE_C : 0) |
                    (field_is_input(op->kind, FIELD_D) ? PORTABLE_D : 0);
    PortableOp portable = {.kind = op->kind,
                           .variant = op->variant,
                           .sources = op->sources,
                           .proofs = op->proofs,
                           .options = op->options,
                           .choice = op->choice,
                           .overwrites = op->overwrites,
                           .flags = flags,
                           .a = op->a,
                           .b = op->b,
                           .c = flags & PORTABLE_C ? op->c : 0,
                           .d = flags & PORTABLE_D ? op->d : 0,
                           .x = flags & PORTABLE_X ? op->x.integer : 0,
                           .first_item = d->portable.items.count,
                           .step = op->step};

    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (field_is_input(op->kind, field) && op_source(op, field) == SOURCE_LITERAL &&
            !field_is_written(op->kind, field))
            portable.literals[field] =
                describe_input(SOURCE_LITERAL, 0, (const Value *)op_displaced(op, op_offset(op, field)));
    }
    describe_items(d, op);
    portable.item_count = d->portable.items.count - portable.first_item;
    return portable;
}

static bool suspends(Opcode op)
{
    return op == OP_Generator || op == OP_Yield || op == OP_YieldPair || op == OP_YieldFrom;
}

static void mark_groups(const Description *d)
{
    const Body *body = d->code->body;

    for (uint32_t step = 0; step < body->code.count; step++) {
        const Op *start = d->hinted->starts[step];
        if (!start)
            continue;
        /* Where several steps start at one Op, the first ones do nothing but drop cells or begin a bound call. */
        PortableOp *op = &d->portable.ops.items[start - d->hinted->ops];
        op->top = op->flags & PORTABLE_STARTS_GROUP ? MIN(op->top, d->code->steps[step].top) : d->code->steps[step].top;
        op->flags |= PORTABLE_STARTS_GROUP | (d->hinted->hints[step] & HINT_COLD ? PORTABLE_IS_COLD : 0) |
                     (step && suspends(body->code.items[step - 1].op) ? PORTABLE_RESUMES : 0);
    }
}

PortableCode portable_describe(const Function *function, const HintedCode *hinted, Arena *arena)
{
    Description d = {
        function->code, hinted, arena,
        .portable.frame = {function->direct_min, function->direct_span, function->info->params.count,
                           .shares_locals = !!(function->info->flags & (FUNC_PSEUDOMAIN | FUNC_VARIABLES_BY_NAME))}};

    memcpy(d.portable.frame.starts, d.code->layout.starts, sizeof d.portable.frame.starts);
    VEC_ALLOCATE(arena, d.portable.ops, hinted->op_count);
    for (uint32_t i = 0; i < hinted->op_count; i++)
        d.portable.ops.items[i] = describe_op(&d, &hinted->ops[i]);
    mark_groups(&d);
    return d.portable;
}

uint64_t portable_hash(const PortableCode *code)
{
    const uint64_t parts[] = {
        hash_content(&code->frame, sizeof code->frame),
        hash_content(code->ops.items, code->ops.count * sizeof(PortableOp)),
        hash_content(code->items.items, code->items.count * sizeof(PortableInput)),
    };
    return hash_content(parts, sizeof parts);
}
