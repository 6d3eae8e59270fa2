/* driver/needs.c: what one unit needs from elsewhere.
 *
 * A test such as function_exists is answered from the system library, and only the code that its answer leads to is
 * read. A name or an extension that is tested anywhere in the unit counts as guarded all through it, as the answer is
 * often kept in a variable, or checked once in a constructor.
 */
#include "driver/gaps.h"
#include "model/extensions.h"
#include "model/system.h"
#include "repr/cfg.h"

typedef enum Subject {
    SUBJECT_FUNCTION = SYMBOL_FUNCTION,
    SUBJECT_CLASS = SYMBOL_CLASS,
    SUBJECT_CONSTANT = SYMBOL_CONSTANT,
    SUBJECT_EXTENSION,
    SUBJECT_COUNT
} Subject;

typedef struct Guard {
    char function[20];
    Subject subject;
} Guard;

static const Guard guards[] = {
    {"function_exists", SUBJECT_FUNCTION}, {"is_callable", SUBJECT_FUNCTION},       {"class_exists", SUBJECT_CLASS},
    {"interface_exists", SUBJECT_CLASS},   {"trait_exists", SUBJECT_CLASS},         {"enum_exists", SUBJECT_CLASS},
    {"method_exists", SUBJECT_CLASS},      {"extension_loaded", SUBJECT_EXTENSION}, {"defined", SUBJECT_CONSTANT},
};

typedef struct Reader {
    const Unit *unit;
    Arena arena;
    NameMap tested[SUBJECT_COUNT];
    NameMap used[SYMBOL_CLASS + 1];
    VEC(Mention) uses;
    bool *guarded_functions, *guarded_classes; /* made or declared only where a test that fails leads */
} Reader;

static bool is_builtin(Subject subject, Slice name)
{
    return subject == SUBJECT_EXTENSION ? extension_is_loaded(name) : system_declares((SymbolKind)subject, name);
}

/* Tests */

static const Guard *guard_begun_by(const Instruction *push)
{
    Slice name = string_slice(push->imm[1].string ? push->imm[1].string : push->imm[0].string);

    for (const Guard *guard = guards; guard < guards + COUNT_OF(guards); guard++) {
        if (name.length < sizeof guard->function && !guard->function[name.length] &&
            slice_equal_folded(name, (Slice){guard->function, name.length}))
            return guard;
    }
    return NULL;
}

/* The successor that the block takes if it branches on the call whose arguments start at `at`; or NO_INDEX. */
static uint32_t successor_after(const Block *block, const Instruction *at, bool answer)
{
    const Instruction *last = &VEC_LAST(block->code);

    while (at < last && at->op == OP_Pass)
        at++;
    if (at == last || at->op != OP_Call)
        return NO_INDEX;
    for (at++; at < last && at->op == OP_Not && operand_kind(at->imm[0].operand) == OPERAND_STACK; at++)
        answer = !answer;
    if ((at->op != OP_JumpIf && at->op != OP_JumpUnless) || operand_kind(at->imm[0].operand) != OPERAND_STACK)
        return NO_INDEX;
    return (at->op == OP_JumpIf) == answer ? at->imm[1].index : block->fallthrough;
}

/* Notes the test that `push` begins, if it is one of a literal name. Returns the successor that it decides on. */
static uint32_t read_test(Reader *reader, const Block *block, const Instruction *push)
{
    const Instruction *pass = push + 1;
    const Guard *guard = pass <= &VEC_LAST(block->code) && pass->op == OP_Pass ? guard_begun_by(push) : NULL;

    if (!guard || !operand_is_literal(pass->imm[2].operand, MAY_BE_STRING))
        return NO_INDEX;
    Slice name = string_slice(pass->imm[2].operand.literal->string);
    name = slice_from(name, slice_starts_with(name, SLICE("\\")));
    *name_map_place(&reader->arena, &reader->tested[guard->subject], name) = reader;
    return successor_after(block, pass, is_builtin(guard->subject, name));
}

/* For each block, whether control gets there past the tests. NULL if no test decides a branch. */
static const bool *follow_tests(Reader *reader, const Func *func)
{
    uint32_t *decided = NULL;

    for (uint32_t i = 0; i < func->blocks.count; i++) {
        VEC_EACH (instruction, func->blocks.items[i]->code) {
            uint32_t successor =
                instruction->op == OP_PushFunction ? read_test(reader, func->blocks.items[i], instruction) : NO_INDEX;
            if (successor == NO_INDEX)
                continue;
            if (!decided)
                decided = memset(ARENA_ARRAY(&reader->arena, uint32_t, func->blocks.count), UINT8_MAX,
                                 func->blocks.count * sizeof *decided);
            decided[i] = successor;
        }
    }
    if (!decided)
        return NULL;

    CfgWalk walk = cfg_walk_new(func, &reader->arena);
    walk.sole_successors = decided;
    cfg_walk_from_entries(&walk);
    return walk.reached_blocks;
}

/* Uses */

static void note_use(Reader *reader, SymbolKind kind, const String *name, const String *namespaced, uint32_t line)
{
    void **seen = name_map_place(&reader->arena, &reader->used[kind], string_slice(namespaced ? namespaced : name));

    if (!*seen)
        VEC_PUSH(&reader->arena, reader->uses,
                 (Mention){kind, line, string_slice(name), namespaced ? string_slice(namespaced) : SLICE("")});
    *seen = reader;
}

static void note_class_use(Reader *reader, Operand class, uint32_t line)
{
    if (operand_is_literal(class, MAY_BE_STRING))
        note_use(reader, SYMBOL_CLASS, class.literal->string, NULL, line);
}

/* instanceof, catch and declared types work without their class. */
static void read_instruction(Reader *reader, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;
    uint32_t line = instruction->range.line;

    if (instruction->op == OP_PushFunction)
        note_use(reader, SYMBOL_FUNCTION, imm[imm[1].string != NULL].string, imm[1].string ? imm[0].string : NULL,
                 line);
    else if (op_info[instruction->op].immediates[0] == IMM_CLASS)
        note_class_use(reader, imm[0].operand, line);
    else if (op_info[instruction->op].immediates[0] == IMM_PATH && imm[0].path->base_kind == BASE_STATIC)
        note_class_use(reader, imm[0].path->class, line);
}

static void guard_definition(Reader *reader, const Instruction *instruction)
{
    if (op_info[instruction->op].immediates[0] == IMM_FUNCTION)
        reader->guarded_functions[instruction->imm[0].index] = true;
    else if (op_info[instruction->op].immediates[0] == IMM_CLASS_INDEX)
        reader->guarded_classes[instruction->imm[0].index] = true;
}

static void read_function(Reader *reader, const Func *func)
{
    bool is_guarded =
        reader->guarded_functions[func->index] || (func->class != NO_INDEX && reader->guarded_classes[func->class]);
    const bool *reached = follow_tests(reader, func);

    for (uint32_t i = 0; i < func->blocks.count; i++) {
        VEC_EACH (instruction, func->blocks.items[i]->code) {
            if (is_guarded || (reached && !reached[i]))
                guard_definition(reader, instruction);
            else
                read_instruction(reader, instruction);
        }
    }
}

static void read_class(Reader *reader, const ClassInfo *class)
{
    if (class->parent)
        note_use(reader, SYMBOL_CLASS, class->parent, NULL, class->line);
    VEC_EACH (name, class->interfaces)
        note_use(reader, SYMBOL_CLASS, *name, NULL, class->line);
    VEC_EACH (name, class->traits)
        note_use(reader, SYMBOL_CLASS, *name, NULL, class->line);
}

/* Results */

static Mention kept_copy(UnitNeeds *needs, Mention mention)
{
    mention.name.data = arena_text(&needs->arena, mention.name);
    mention.namespaced.data = arena_text(&needs->arena, mention.namespaced);
    return mention;
}

static void keep_declaration(UnitNeeds *needs, SymbolKind kind, const String *name)
{
    VEC_PUSH(&needs->arena, needs->declared, kept_copy(needs, (Mention){.kind = kind, .name = string_slice(name)}));
}

static bool is_tested(const Reader *reader, const Mention *use)
{
    const NameMap *extensions = &reader->tested[SUBJECT_EXTENSION];
    const char *extension = extensions->entries.count ? absent_extension_of(use->name) : NULL;

    return name_map_find(&reader->tested[use->kind], use->name) ||
           (extension && name_map_find(extensions, slice_of(extension)));
}

static void keep_results(const Reader *reader, UnitNeeds *needs)
{
    VEC_EACH (func, reader->unit->functions) {
        if ((*func)->class == NO_INDEX && function_is_named(&(*func)->info))
            keep_declaration(needs, SYMBOL_FUNCTION, (*func)->info.name);
    }
    VEC_EACH (class, reader->unit->classes)
        keep_declaration(needs, SYMBOL_CLASS, (*class)->name);
    VEC_EACH (use, reader->uses) {
        if (!system_declares(use->kind, use->name) && !is_tested(reader, use))
            VEC_PUSH(&needs->arena, needs->needed, kept_copy(needs, *use));
    }
}

void unit_list_needs(const Unit *unit, const char *path, UnitNeeds *needs)
{
    Reader reader = {.unit = unit};

    for (Subject subject = 0; subject < SUBJECT_COUNT; subject++)
        reader.tested[subject].folds_case = true;
    reader.guarded_functions = ARENA_ARRAY(&reader.arena, bool, unit->functions.count);
    reader.guarded_classes = ARENA_ARRAY(&reader.arena, bool, unit->classes.count);
    /* A function comes before those that it makes or declares. */
    VEC_EACH (func, unit->functions)
        read_function(&reader, *func);
    for (uint32_t i = 0; i < unit->classes.count; i++) {
        if (!reader.guarded_classes[i])
            read_class(&reader, unit->classes.items[i]);
    }
    needs->path = path;
    keep_results(&reader, needs);
    arena_free(&reader.arena);
}
