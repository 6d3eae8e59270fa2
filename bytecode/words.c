#include "bytecode/words.h"

#include "bytecode/format.h"
#include "bytecode/metadata.h"

// clang-format off
/* A word is printed where a value has all of its bits, and no earlier word has taken one of them. */
static const Word kinds[] = {
    {"uninit", MAY_BE_UNINIT}, {"static_string", MAY_BE_STRING | TYPE_STATIC_STRINGS},
    {"static_array", MAY_BE_ARRAY | TYPE_STATIC_ARRAYS}, {"any", MAY_BE_ANY}, {"null", MAY_BE_NULL},
    {"bool", MAY_BE_BOOL}, {"false", MAY_BE_FALSE}, {"true", MAY_BE_TRUE}, {"int", MAY_BE_INT},
    {"double", MAY_BE_DOUBLE}, {"string", MAY_BE_STRING}, {"array", MAY_BE_ARRAY}, {"resource", MAY_BE_RESOURCE},
    {"ref", MAY_BE_REF}, {"object", MAY_BE_OBJECT}, {"never", 0}, {"", 0},
};

static const Word modifiers[] = {
    {"public", MOD_PUBLIC}, {"protected", MOD_PROTECTED}, {"private", MOD_PRIVATE}, {"static", MOD_STATIC},
    {"final", MOD_FINAL}, {"abstract", MOD_ABSTRACT}, {"readonly", MOD_READONLY}, {"virtual", MOD_VIRTUAL},
    {"public_set", MOD_PUBLIC_SET}, {"protected_set", MOD_PROTECTED_SET}, {"private_set", MOD_PRIVATE_SET},
    {"promoted", MOD_PROMOTED}, {"hidden", MOD_HIDDEN}, {"enum_case", MOD_ENUM_CASE},
    {"type_constant", MOD_TYPE_CONSTANT}, {"", 0},
};

static const Word constraint_flags[] = {
    {"callable", CONSTRAINT_CALLABLE}, {"iterable", CONSTRAINT_ITERABLE}, {"static", CONSTRAINT_STATIC},
    {"void", CONSTRAINT_VOID}, {"never", CONSTRAINT_NEVER}, {"", 0},
};

static const Word param_flags[] = {
    {"by_ref", PARAM_BY_REF}, {"variadic", PARAM_VARIADIC}, {"promoted", PARAM_PROMOTED},
    {"prefers_ref", PARAM_PREFERS_REF}, {"no_default", PARAM_NO_DEFAULT}, {"names_constant", PARAM_NAMES_CONSTANT},
    {"unchecked", PARAM_UNCHECKED}, {"", 0},
};

static const Word function_flags[] = {
    {"pseudomain", FUNC_PSEUDOMAIN}, {"hoisted", FUNC_HOISTED}, {"closure", FUNC_CLOSURE},
    {"initializer", FUNC_INITIALIZER}, {"generator", FUNC_GENERATOR}, {"pair_generator", FUNC_PAIR_GENERATOR},
    {"async", FUNC_ASYNC}, {"returns_ref", FUNC_RETURNS_REF}, {"strict_types", FUNC_STRICT_TYPES},
    {"native", FUNC_NATIVE}, {"variables_by_name", FUNC_VARIABLES_BY_NAME}, {"reads_arguments", FUNC_READS_ARGUMENTS},
    {"uses_this", FUNC_USES_THIS}, {"tentative_return", FUNC_TENTATIVE_RETURN}, {"deprecated", FUNC_DEPRECATED},
    {"no_discard", FUNC_NO_DISCARD}, {"", 0},
};

static const Word effects[] = {
    {"undeclared", EFFECTS_UNDECLARED}, {"reads_vm", EFFECT_READS_VM}, {"writes_vm", EFFECT_WRITES_VM},
    {"reads_external", EFFECT_READS_EXTERNAL}, {"writes_external", EFFECT_WRITES_EXTERNAL},
    {"calls_back", EFFECT_CALLS_BACK}, {"uses_caller", EFFECT_USES_CALLER}, {"pure", 0}, {"", 0},
};

static const Word class_flags[] = {
    {"anonymous", CLASS_ANONYMOUS}, {"not_serializable", CLASS_NOT_SERIALIZABLE},
    {"not_cloneable", CLASS_NOT_CLONEABLE}, {"no_dynamic_properties", CLASS_NO_DYNAMIC_PROPERTIES},
    {"native", CLASS_NATIVE}, {"", 0},
};

static const Word unit_flags[] = {
    {"merge_only", UNIT_MERGE_ONLY}, {"system", UNIT_SYSTEM}, {"closed", UNIT_CLOSED}, {"standalone", UNIT_STANDALONE}, {"knows_builtins", UNIT_KNOWS_BUILTINS},
    {"", 0},
};

static const Word call_flags[] = {
    {"keeps_ref", CALL_KEEPS_REF}, {"spreads", CALL_SPREADS}, {"unused", CALL_UNUSED}, {"untraced", CALL_UNTRACED},
    {"", 0},
};

static const Word class_kinds[] = {
    {"class", CLASS_PLAIN}, {"interface", CLASS_INTERFACE}, {"trait", CLASS_TRAIT}, {"enum", CLASS_ENUM}, {"", 0},
};

static const Word hoistings[] = {
    {"never", HOIST_NEVER}, {"if_linkable", HOIST_IF_LINKABLE}, {"always", HOIST_ALWAYS}, {"", 0},
};

static const Word levels[] = {
    {"error", E_ERROR}, {"warning", E_WARNING}, {"parse", E_PARSE}, {"notice", E_NOTICE},
    {"compile_error", E_COMPILE_ERROR}, {"compile_warning", E_COMPILE_WARNING}, {"deprecated", E_DEPRECATED}, {"", 0},
};

static const Word operators[] = {
    {"add", OPERATOR_ADD}, {"subtract", OPERATOR_SUBTRACT}, {"multiply", OPERATOR_MULTIPLY},
    {"divide", OPERATOR_DIVIDE}, {"modulo", OPERATOR_MODULO}, {"power", OPERATOR_POWER}, {"concat", OPERATOR_CONCAT},
    {"bit_and", OPERATOR_BIT_AND}, {"bit_or", OPERATOR_BIT_OR}, {"bit_xor", OPERATOR_BIT_XOR},
    {"shift_left", OPERATOR_SHIFT_LEFT}, {"shift_right", OPERATOR_SHIFT_RIGHT}, {"", 0},
};

static const Word inc_decs[] = {
    {"pre_increment", PRE_INCREMENT}, {"post_increment", POST_INCREMENT}, {"pre_decrement", PRE_DECREMENT},
    {"post_decrement", POST_DECREMENT}, {"", 0},
};

static const Word casts[] = {
    {"bool", CAST_BOOL}, {"int", CAST_INT}, {"double", CAST_DOUBLE}, {"string", CAST_STRING}, {"array", CAST_ARRAY},
    {"object", CAST_OBJECT}, {"", 0},
};

static const Word includes[] = {
    {"include", INCLUDE}, {"include_once", INCLUDE_ONCE}, {"require", REQUIRE}, {"require_once", REQUIRE_ONCE},
    {"eval", EVAL}, {"", 0},
};

static const Word file_kinds[] = {
    {"code", FILE_CODE}, {"data", FILE_DATA}, {"link", FILE_LINK}, {"", 0},
};

static const Word hooks[] = {{"get", HOOK_GET}, {"set", HOOK_SET}, {"", 0}};
static const Word shapes[] = {{"list", SHAPE_LIST}, {"record", SHAPE_RECORD}, {"map", SHAPE_MAP}, {"", 0}};
static const Word no_words[] = {{"", 0}};

static const Word *const vocabularies[VOCABULARY_COUNT] = {
    [WORDS_NONE]             = no_words,
    [WORDS_KINDS]            = kinds,
    [WORDS_MODIFIERS]        = modifiers,
    [WORDS_CONSTRAINT_FLAGS] = constraint_flags,
    [WORDS_PARAM_FLAGS]      = param_flags,
    [WORDS_FUNCTION_FLAGS]   = function_flags,
    [WORDS_EFFECTS]          = effects,
    [WORDS_CLASS_FLAGS]      = class_flags,
    [WORDS_UNIT_FLAGS]       = unit_flags,
    [WORDS_CALL_FLAGS]       = call_flags,
    [WORDS_CLASS_KINDS]      = class_kinds,
    [WORDS_HOISTINGS]        = hoistings,
    [WORDS_LEVELS]           = levels,
    [WORDS_OPERATORS]        = operators,
    [WORDS_INC_DECS]         = inc_decs,
    [WORDS_CASTS]            = casts,
    [WORDS_INCLUDES]         = includes,
    [WORDS_HOOKS]            = hooks,
    [WORDS_SHAPES]           = shapes,
    [WORDS_FILE_KINDS]       = file_kinds,
};
// clang-format on

const Word *vocabulary_words(Vocabulary vocabulary)
{
    return vocabularies[vocabulary];
}

const Word *vocabulary_find(Vocabulary vocabulary, Slice text)
{
    for (const Word *word = vocabularies[vocabulary]; *word->text; word++) {
        if (slice_equal(slice_of(word->text), text))
            return word;
    }
    return NULL;
}

void vocabulary_print(Buffer *out, Vocabulary vocabulary, uint32_t value, const char *separator)
{
    const char *before = "";

    for (const Word *word = vocabularies[vocabulary]; *word->text; word++) {
        bool is_part = vocabulary < FIRST_ENUMERATION && word->value && (value & word->value) == word->value;
        if (!is_part && word->value != value)
            continue;
        buffer_append(out, slice_of(before));
        buffer_append(out, slice_of(word->text));
        before = separator;
        value &= ~word->value;
        if (!value)
            return;
    }
    buffer_format(out, "%s%u", before, value);
}

uint32_t vocabulary_mask(Vocabulary vocabulary)
{
    uint32_t mask = 0;

    for (const Word *word = vocabularies[vocabulary]; *word->text; word++)
        mask |= word->value;
    return mask;
}

Vocabulary immediate_vocabulary(ImmediateKind kind)
{
    switch (kind) {
    case IMM_KINDS: return WORDS_KINDS;
    case IMM_OPERATOR: return WORDS_OPERATORS;
    case IMM_INC_DEC: return WORDS_INC_DECS;
    case IMM_CAST: return WORDS_CASTS;
    case IMM_INCLUDE: return WORDS_INCLUDES;
    case IMM_HOOK: return WORDS_HOOKS;
    case IMM_CALL_FLAGS: return WORDS_CALL_FLAGS;
    default: return WORDS_NONE;
    }
}

bool immediate_is_optional(ImmediateKind kind)
{
    return kind == IMM_OPTIONAL_LOCAL || kind == IMM_OPTIONAL_STRING || kind == IMM_OPTIONAL_KEYS ||
           kind == IMM_CALL_FLAGS;
}

const char *immediate_name(ImmediateKind kind)
{
    switch (kind) {
    case IMM_VALUE: return "value";
    case IMM_REF: return "ref";
    case IMM_CLASS: return "class";
    case IMM_VALUES: return "values";
    case IMM_REFS: return "refs";
    case IMM_PATH: return "path";
    case IMM_LOCAL:
    case IMM_OPTIONAL_LOCAL: return "local";
    case IMM_ITERATOR: return "iterator";
    case IMM_ITERATORS: return "iterators";
    case IMM_STATIC: return "static";
    case IMM_FUNCTION: return "#function";
    case IMM_CLASS_INDEX: return "#class";
    case IMM_STRING:
    case IMM_OPTIONAL_STRING: return "string";
    case IMM_KEYS:
    case IMM_OPTIONAL_KEYS: return "keys";
    case IMM_TARGET: return "@label";
    case IMM_INT_CASES:
    case IMM_STRING_CASES: return "cases";
    case IMM_TYPE: return "type";
    case IMM_KINDS: return "kinds";
    case IMM_OPERATOR: return "operator";
    case IMM_INC_DEC: return "step";
    case IMM_CAST: return "cast";
    case IMM_INCLUDE: return "mode";
    case IMM_HOOK: return "hook";
    case IMM_CALL_FLAGS: return "flags";
    default: return "count";
    }
}

const char *opcode_synopsis(Arena *arena, Opcode op)
{
    const uint8_t *immediates = op_info[op].immediates;
    const char *text = op_info[op].name;

    for (uint32_t i = 0; immediates[i] != IMM_NONE; i++) {
        text = arena_format(arena, immediate_is_optional(immediates[i]) ? "%s%s [%s]" : "%s%s %s", text, i ? "," : "",
                            immediate_name(immediates[i]));
    }
    return text;
}

const char *kasm_build_stamp(Arena *arena)
{
    return arena_format(arena, "%s+%d.%08x", PACKAGE_VERSION, REPO_VERSION,
                        (uint32_t)hash_content(op_info, sizeof op_info));
}
