/* frontend/asm/read_instruction.c: one instruction, by the opcode table. A new opcode needs no code here. */
#include "base/spelling.h"
#include "frontend/asm/assembler.h"

void list_opcodes(Assembler *as)
{
    for (Opcode op = 0; op < OPCODE_COUNT; op++)
        *name_map_place(&as->arena, &as->opcodes, slice_of(op_info[op].name)) = (void *)&op_info[op];
}

static Operand read_operand(Assembler *as)
{
    static const Word keywords[] = {{"_", OPERAND_STACK},
                                    {"this", OPERAND_THIS},
                                    {"self", OPERAND_SELF},
                                    {"parent", OPERAND_PARENT},
                                    {"static", OPERAND_STATIC}};
    Scanner *in = &as->in;

    if (in->token.kind == ASM_LOCAL || in->token.kind == ASM_TEMPORARY)
        return local_operand(read_local(as));
    if (scan_accept(in, "move"))
        return move_operand(read_local(as));
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (scan_accept(in, keywords[i].text))
            return operand_of_kind(keywords[i].value);
    }
    if (!sees_literal(in))
        scan_fail_expecting(in, "an operand: a literal, a local, this, or _ for the stack");
    return literal_operand(&as->unit->arena, read_literal(as));
}

static OperandList *read_operands(Assembler *as)
{
    OperandList *operands = ARENA_NEW(&as->unit->arena, OperandList);

    scan_expect(&as->in, "(");
    while (scan_next_item(&as->in, ")", operands->count))
        VEC_PUSH(&as->unit->arena, *operands, read_operand(as));
    return operands;
}

static IndexList *read_iterators(Assembler *as)
{
    IndexList *iterators = ARENA_NEW(&as->unit->arena, IndexList);

    scan_expect(&as->in, "(");
    while (scan_next_item(&as->in, ")", iterators->count))
        VEC_PUSH(&as->unit->arena, *iterators, read_iterator(as));
    return iterators;
}

static Access read_access(Assembler *as)
{
    if (scan_accept(&as->in, "->"))
        return (Access){ACCESS_PROPERTY, read_operand(as)};
    scan_expect(&as->in, "[");
    if (scan_accept(&as->in, "]"))
        return (Access){.kind = ACCESS_APPEND};

    Access element = {ACCESS_ELEMENT, read_operand(as)};
    scan_expect(&as->in, "]");
    return element;
}

static Path *read_path(Assembler *as)
{
    Scanner *in = &as->in;
    BaseKind kind = scan_accept(in, "global") ? BASE_GLOBAL : scan_accept(in, "variable") ? BASE_VARIABLE : BASE_VALUE;
    Operand class = {0}, base = read_operand(as);
    VEC(Access) accesses = {0};

    if (kind == BASE_VALUE && scan_accept(in, "::")) {
        kind = BASE_STATIC;
        class = base;
        base = read_operand(as);
    }
    while (scan_sees(in, "[") || scan_sees(in, "->"))
        VEC_PUSH(&as->arena, accesses, read_access(as));

    Path *path = path_new(&as->unit->arena, kind, accesses.count);
    path->class = class;
    path->base = base;
    for (uint32_t i = 0; i < accesses.count; i++)
        path->accesses[i] = accesses.items[i];
    return path;
}

static Cases *read_cases(Assembler *as)
{
    Scanner *in = &as->in;
    VEC(Case) items = {0};
    uint32_t otherwise = NO_INDEX;

    scan_expect(in, "(");
    for (uint32_t count = 0; scan_next_item(in, ")", count); count++) {
        bool is_default = otherwise == NO_INDEX && scan_accept(in, "default");
        Value key = is_default ? VALUE_NULL : read_literal(as);

        scan_expect(in, ":");
        if (is_default)
            otherwise = read_label(as);
        else
            VEC_PUSH(&as->arena, items, (Case){key, read_label(as)});
    }
    if (otherwise == NO_INDEX)
        scan_fail(in, in->previous, "the cases need a 'default: @label'");

    Cases *cases = cases_new(&as->unit->arena, items.count);
    cases->otherwise = otherwise;
    for (uint32_t i = 0; i < items.count; i++)
        cases->items[i] = items.items[i];
    return cases;
}

static const InferredType *read_stored_type(Assembler *as)
{
    InferredType type = read_type(as);
    return arena_copy(&as->unit->arena, &type, sizeof type);
}

static Immediate read_immediate(Assembler *as, ImmediateKind kind)
{
    switch (kind) {
    case IMM_VALUE:
    case IMM_REF:
    case IMM_CLASS: return (Immediate){.operand = read_operand(as)};
    case IMM_VALUES:
    case IMM_REFS: return (Immediate){.operands = read_operands(as)};
    case IMM_PATH: return (Immediate){.path = read_path(as)};
    case IMM_LOCAL:
    case IMM_OPTIONAL_LOCAL: return (Immediate){.index = read_local(as)};
    case IMM_ITERATOR: return (Immediate){.index = read_iterator(as)};
    case IMM_ITERATORS: return (Immediate){.indexes = read_iterators(as)};
    case IMM_FUNCTION: return (Immediate){.index = read_reference(as, &as->functions)};
    case IMM_CLASS_INDEX: return (Immediate){.index = read_reference(as, &as->classes)};
    case IMM_STRING:
    case IMM_OPTIONAL_STRING: return (Immediate){.string = read_string(as)};
    case IMM_KEYS:
    case IMM_OPTIONAL_KEYS: return (Immediate){.keys = read_keys(as)};
    case IMM_TARGET: return (Immediate){.index = read_label(as)};
    case IMM_INT_CASES:
    case IMM_STRING_CASES: return (Immediate){.cases = read_cases(as)};
    case IMM_TYPE: return (Immediate){.type = read_stored_type(as)};
    default: return (Immediate){.index = read_words(as, immediate_vocabulary(kind))};
    }
}

static void read_immediates(Assembler *as, const OpInfo *info, Immediate *imm)
{
    Scanner *in = &as->in;

    for (uint32_t i = 0; info->immediates[i] != IMM_NONE; i++) {
        ImmediateKind kind = info->immediates[i];
        bool is_over = scan_sees_statement_end(in) || scan_sees(in, "at");

        if (is_over && !immediate_is_optional(kind))
            scan_fail(in, in->token.range, "too few immediates: write %s", opcode_synopsis(&as->arena, info - op_info));
        if (i && !is_over)
            scan_expect(in, ",");
        if (!immediate_is_optional(kind) || !(is_over || scan_accept(in, "-")))
            imm[i] = read_immediate(as, kind);
        else if (kind == IMM_OPTIONAL_LOCAL)
            imm[i].index = NO_INDEX;
    }
    if (!scan_sees_statement_end(in) && !scan_sees(in, "at"))
        scan_fail_expecting(in, arena_format(&as->arena, "the end of %s", opcode_synopsis(&as->arena, info - op_info)));
}

/* LINE, LINE:COLUMN, LINE:COLUMN..COLUMN or LINE:COLUMN..LINE:COLUMN. */
static SourceRange read_position(Scanner *in)
{
    SourceRange range = {0};

    range.line = range.end_line = scan_count(in);
    if (!scan_accept(in, ":"))
        return range;
    range.column = range.end_column = scan_count(in);
    if (!scan_accept(in, ".."))
        return range;
    range.end_column = scan_count(in);
    if (scan_accept(in, ":")) {
        range.end_line = range.end_column;
        range.end_column = scan_count(in);
    }
    return range;
}

static void refuse_opcode(Assembler *as, AsmToken name)
{
    Suggestions near = {.wanted = name.text};

    for (Opcode op = 0; op < OPCODE_COUNT; op++)
        suggestions_offer(&near, &as->arena, slice_of(op_info[op].name));
    scan_fail(&as->in, name.range, "there is no instruction '%.*s'%s", SLICE_ARGS(name.text),
              suggestions_text(&near, &as->arena));
}

void read_instruction(Assembler *as)
{
    FunctionScope *scope = as->scope;
    AsmToken name = scan(&as->in);
    const OpInfo *info = name_map_find(&as->opcodes, name.text);

    if (!info) {
        refuse_opcode(as, name);
        return;
    }
    if (info->flags & OP_INTERNAL)
        require_this_build(as, name.range, info->name);

    Instruction instruction = {.op = (Opcode)(info - op_info), .range = name.range};
    read_immediates(as, info, instruction.imm);
    instruction.range.end_line = as->in.previous.end_line;
    instruction.range.end_column = as->in.previous.end_column;
    if (scan_accept(&as->in, "at")) {
        scope->position = read_position(&as->in);
        scope->has_position = true;
    }
    if (scope->has_position && !as->options.ignores_positions)
        instruction.range = scope->position;
    *append_instruction(as, instruction.op) = instruction;
}
