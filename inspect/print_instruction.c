#include "inspect/print_instruction.h"

#include "base/name_map.h"
#include "base/split.h"
#include "bytecode/words.h"
#include "inspect/print_type.h"
#include "inspect/print_value.h"

static bool is_identifier(Slice name)
{
    for (size_t i = 0; i < name.length; i++) {
        char byte = ascii_lower(name.data[i]);
        if (!(byte >= 'a' && byte <= 'z') && byte != '_' && !(i > 0 && byte >= '0' && byte <= '9'))
            return false;
    }
    return name.length > 0;
}

CodeNames code_names_of(LocalList locals, Arena *arena)
{
    bool *repeats = ARENA_ARRAY(arena, bool, locals.count);
    NameMap seen = {0};

    for (uint32_t i = 0; i < locals.count; i++) {
        if (!locals.items[i].name)
            continue;
        void **place = name_map_place(arena, &seen, string_slice(locals.items[i].name));
        repeats[i] = *place;
        *place = &locals.items[i];
    }
    return (CodeNames){.locals = locals, .repeats = repeats};
}

void print_local(Buffer *out, const CodeNames *names, uint32_t local)
{
    const String *name = local < names->locals.count ? names->locals.items[local].name : NULL;

    if (!name || (names->repeats && names->repeats[local])) {
        buffer_format(out, "%%%u", local);
        return;
    }
    buffer_append_byte(out, '$');
    if (is_identifier(string_slice(name)))
        buffer_append(out, string_slice(name));
    else
        print_quoted(out, string_slice(name));
}

void print_reference(Buffer *out, const StringList *names, uint32_t index)
{
    Slice name = index < names->count ? slice_after_last(string_slice(names->items[index]), '\\') : SLICE("");

    if (is_identifier(name))
        buffer_format(out, "#%.*s.%u", SLICE_ARGS(name), index);
    else
        buffer_format(out, "#%u", index);
}

static void print_operand(Buffer *out, const CodeNames *names, Operand operand)
{
    switch (operand_kind(operand)) {
    case OPERAND_LITERAL: print_value(out, *operand.literal); break;
    case OPERAND_STACK: buffer_append(out, SLICE("_")); break;
    case OPERAND_MOVE: buffer_append(out, SLICE("move ")); FALLTHROUGH;
    case OPERAND_LOCAL: print_local(out, names, operand_local(operand)); break;
    case OPERAND_THIS: buffer_append(out, SLICE("this")); break;
    case OPERAND_SELF: buffer_append(out, SLICE("self")); break;
    case OPERAND_PARENT: buffer_append(out, SLICE("parent")); break;
    case OPERAND_STATIC: buffer_append(out, SLICE("static")); break;
    }
}

/* Writes what comes before item `index` of a list. */
static void separate(Buffer *out, uint32_t index)
{
    if (index)
        buffer_append(out, SLICE(", "));
}

static void print_operands(Buffer *out, const CodeNames *names, const OperandList *operands)
{
    buffer_append_byte(out, '(');
    for (uint32_t i = 0; i < operands->count; i++) {
        separate(out, i);
        print_operand(out, names, operands->items[i]);
    }
    buffer_append_byte(out, ')');
}

static void print_indexes(Buffer *out, const IndexList *indexes)
{
    buffer_append_byte(out, '(');
    for (uint32_t i = 0; i < indexes->count; i++) {
        separate(out, i);
        buffer_format(out, "%u", indexes->items[i]);
    }
    buffer_append_byte(out, ')');
}

static void print_keys(Buffer *out, const Array *keys)
{
    buffer_append_byte(out, '(');
    for (uint32_t i = 0; i < keys->used; i++) {
        separate(out, i);
        print_value(out, key_value(array_key_at(keys, i)));
    }
    buffer_append_byte(out, ')');
}

static void print_path(Buffer *out, const CodeNames *names, const Path *path)
{
    if (path->base_kind == BASE_STATIC) {
        print_operand(out, names, path->class);
        buffer_append(out, SLICE("::"));
    } else if (path->base_kind != BASE_VALUE) {
        buffer_append(out, path->base_kind == BASE_GLOBAL ? SLICE("global ") : SLICE("variable "));
    }
    print_operand(out, names, path->base);
    for (const Access *access = path->accesses; access < path->accesses + path->count; access++) {
        buffer_append(out, access->kind == ACCESS_PROPERTY ? SLICE("->") : SLICE("["));
        if (access->kind != ACCESS_APPEND)
            print_operand(out, names, access->key);
        if (access->kind != ACCESS_PROPERTY)
            buffer_append_byte(out, ']');
    }
}

void print_target(Buffer *out, const CodeNames *names, uint32_t target)
{
    buffer_format(out, "@%u", names->labels ? names->labels[target] : target);
}

static void print_cases(Buffer *out, const CodeNames *names, const Cases *cases)
{
    buffer_append_byte(out, '(');
    for (uint32_t i = 0; i < cases->count; i++) {
        print_value(out, cases->items[i].key);
        buffer_append(out, SLICE(": "));
        print_target(out, names, cases->items[i].target);
        buffer_append(out, SLICE(", "));
    }
    buffer_append(out, SLICE("default: "));
    print_target(out, names, cases->otherwise);
    buffer_append_byte(out, ')');
}

bool immediate_is_absent(ImmediateKind kind, Immediate imm)
{
    switch (kind) {
    case IMM_OPTIONAL_LOCAL: return imm.index == NO_INDEX;
    case IMM_OPTIONAL_STRING: return !imm.string;
    case IMM_OPTIONAL_KEYS: return !imm.keys;
    case IMM_CALL_FLAGS: return !imm.index;
    default: return false;
    }
}

void print_immediate(Buffer *out, const CodeNames *names, ImmediateKind kind, Immediate imm)
{
    switch (kind) {
    case IMM_VALUE:
    case IMM_REF:
    case IMM_CLASS: print_operand(out, names, imm.operand); break;
    case IMM_VALUES:
    case IMM_REFS: print_operands(out, names, imm.operands); break;
    case IMM_PATH: print_path(out, names, imm.path); break;
    case IMM_LOCAL:
    case IMM_OPTIONAL_LOCAL: print_local(out, names, imm.index); break;
    case IMM_ITERATORS: print_indexes(out, imm.indexes); break;
    case IMM_STRING:
    case IMM_OPTIONAL_STRING: print_quoted(out, string_slice(imm.string)); break;
    case IMM_KEYS:
    case IMM_OPTIONAL_KEYS: print_keys(out, imm.keys); break;
    case IMM_TARGET: print_target(out, names, imm.index); break;
    case IMM_INT_CASES:
    case IMM_STRING_CASES: print_cases(out, names, imm.cases); break;
    case IMM_TYPE: print_type(out, *imm.type); break;
    case IMM_FUNCTION: print_reference(out, &names->functions, imm.index); break;
    case IMM_CLASS_INDEX: print_reference(out, &names->classes, imm.index); break;
    default: vocabulary_print(out, immediate_vocabulary(kind), imm.index, "|"); break;
    }
}

void print_instruction(Buffer *out, const CodeNames *names, const Instruction *instruction)
{
    const uint8_t *kinds = op_info[instruction->op].immediates;
    size_t count = strlen((const char *)kinds);

    while (count && immediate_is_absent(kinds[count - 1], instruction->imm[count - 1]))
        count--;
    buffer_append(out, slice_of(op_info[instruction->op].name));
    for (size_t i = 0; i < count; i++) {
        buffer_append(out, i ? SLICE(", ") : SLICE(" "));
        if (immediate_is_absent(kinds[i], instruction->imm[i]))
            buffer_append_byte(out, '-');
        else
            print_immediate(out, names, kinds[i], instruction->imm[i]);
    }
}
