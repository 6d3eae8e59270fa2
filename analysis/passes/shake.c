/* analysis/passes/shake.c: removes the functions and classes that nothing can reach.
 *
 * The roots are the pseudomain and the constants of every unit, and the names that the user keeps. A name is reached by
 * any string in reached code or declarations that has it as a word, so "A::b", "\\A" and serialized objects count. A
 * reached class keeps all its members.
 */
#include "analysis/passes/shake.h"

#include "bytecode/schema.h"

/* A function or a class. */
typedef struct Declaration {
    struct ShakenUnit *unit;
    uint32_t index;
    bool is_class, is_reached;
    struct Declaration *namesake;
} Declaration;

typedef struct ShakenUnit {
    Unit *unit;
    Declaration *functions, *classes; /* as the sweep starts, each gets its new index */
} ShakenUnit;

/* Records may share a list of attributes, so no number in one is changed until all have been read. */
typedef struct Renumbering {
    uint32_t *place;
    uint32_t index;
} Renumbering;

typedef struct Shaker {
    Arena arena;
    NameMap by_name; /* of Declaration; namesakes are reached together */
    NameMap seen_arrays;
    VEC(Declaration *) pending;
    VEC(const Array *) pending_arrays;
    VEC(Renumbering) renumberings;
    ShakenUnit *current;
    bool lists_declarations; /* the program can find names that it does not spell */
} Shaker;

typedef void FieldVisitor(void *context, const Field *field, void *item);

static void visit_fields(SchemaId schema, const void *record, FieldVisitor *visit, void *context)
{
    SCHEMA_EACH (field, schema) {
        for (uint32_t i = 0; i < field_count(field, record); i++) {
            if (field->kind == FIELD_RECORD)
                visit_fields(field->schema, field_item(field, record, i), visit, context);
            else
                visit(context, field, field_item(field, record, i));
        }
    }
}

static void visit_unit_fields(const Unit *unit, FieldVisitor *visit, void *context)
{
    VEC_EACH (alias, unit->info.aliases)
        visit_fields(SCHEMA_ALIAS, alias, visit, context);
    VEC_EACH (constant, unit->info.constants)
        visit_fields(SCHEMA_CONSTANT, constant, visit, context);
}

/* Marking */

static void reach(Shaker *shaker, Declaration *declaration)
{
    if (!declaration->is_reached)
        VEC_PUSH(&shaker->arena, shaker->pending, declaration);
    declaration->is_reached = true;
}

static void reach_name(Shaker *shaker, Slice name)
{
    name = slice_from(name, slice_starts_with(name, SLICE("\\")));
    Declaration *first = name_map_find(&shaker->by_name, name);

    if (first && !first->is_reached) {
        for (Declaration *each = first; each; each = each->namesake)
            reach(shaker, each);
    }
    shaker->lists_declarations |=
        slice_starts_with(name, SLICE("get_declared_")) || slice_equal_folded(name, SLICE("get_defined_functions"));
}

static bool is_name_byte(uint8_t byte)
{
    return byte >= 0x80 || byte == '_' || byte == '\\' || (uint8_t)(byte - '0') < 10 ||
           (uint8_t)((byte | 0x20) - 'a') < 26;
}

static void reach_words(Shaker *shaker, const String *text)
{
    for (uint32_t start = 0, end; text && start < text->length; start = end + 1) {
        for (end = start; end < text->length && is_name_byte((uint8_t)text->data[end]);)
            end++;
        if (end > start)
            reach_name(shaker, (Slice){text->data + start, end - start});
        /* Another front end's names need not be PHP's words. */
        if (!start && end < text->length)
            reach_name(shaker, string_slice(text));
    }
}

static void reach_value(Shaker *shaker, Value value)
{
    if (value_kind(value) == KIND_STRING)
        reach_words(shaker, value.string);
    if (value_kind(value) != KIND_ARRAY)
        return;
    /* An array's header points to its values, so it tells one array from another. */
    void **seen = name_map_place(&shaker->arena, &shaker->seen_arrays, (Slice){(char *)value.array, sizeof(Array)});
    if (!*seen)
        VEC_PUSH(&shaker->arena, shaker->pending_arrays, value.array);
    *seen = shaker;
}

static void scan_array(Shaker *shaker, const Array *array)
{
    ARRAY_EACH (position, array) {
        reach_words(shaker, array_key_at(array, position).string);
        reach_value(shaker, array->values[position]);
    }
}

static void scan_field(void *context, const Field *field, void *item)
{
    Shaker *shaker = context;

    if (field->kind == FIELD_FUNCTION)
        reach(shaker, &shaker->current->functions[*(uint32_t *)item]);
    else if (field->kind == FIELD_VALUE)
        reach_value(shaker, *(Value *)item);
    else if ((field->kind == FIELD_NAME || field->kind == FIELD_STRING) && !field->is_comment)
        reach_words(shaker, *(String **)item);
}

static void scan_operand(void *shaker, Operand *operand, UNUSED ImmediateKind role)
{
    if (operand_kind(*operand) == OPERAND_LITERAL)
        reach_value(shaker, *operand->literal);
}

static void scan_instruction(Shaker *shaker, const Instruction *instruction)
{
    const Immediate *imm = instruction->imm;

    instruction_visit_operands(instruction, scan_operand, shaker);
    if (instruction->op == OP_Closure)
        reach(shaker, &shaker->current->functions[imm->index]);
    if (instruction->op == OP_AnonymousClass)
        reach(shaker, &shaker->current->classes[imm->index]);
    for (const uint8_t *kind = op_info[instruction->op].immediates; *kind != IMM_NONE; kind++, imm++) {
        if (*kind == IMM_STRING || *kind == IMM_OPTIONAL_STRING)
            reach_words(shaker, imm->string);
        else if (*kind == IMM_KEYS)
            reach_value(shaker, value_array(imm->keys));
    }
}

static void scan_function(Shaker *shaker, const Func *func)
{
    visit_fields(SCHEMA_FUNCTION, &func->info, scan_field, shaker);
    if (func->class != NO_INDEX)
        reach(shaker, &shaker->current->classes[func->class]);
    VEC_EACH (node, func->nodes) {
        VEC_EACH (clause, node->catches)
            reach_words(shaker, clause->class_name);
    }
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code)
            scan_instruction(shaker, instruction);
    }
}

static void scan_pending(Shaker *shaker)
{
    while (shaker->pending.count || shaker->pending_arrays.count) {
        if (shaker->pending_arrays.count) {
            scan_array(shaker, VEC_POP(shaker->pending_arrays));
            continue;
        }
        const Declaration *next = VEC_POP(shaker->pending);
        shaker->current = next->unit;
        if (next->is_class)
            visit_fields(SCHEMA_CLASS, next->unit->unit->classes.items[next->index], scan_field, shaker);
        else
            scan_function(shaker, next->unit->unit->functions.items[next->index]);
    }
}

static void list_by_name(Shaker *shaker, Declaration *declaration, const String *name)
{
    Declaration **first = (Declaration **)name_map_place(&shaker->arena, &shaker->by_name, string_slice(name));

    declaration->namesake = *first;
    *first = declaration;
}

static void list_declarations(Shaker *shaker, ShakenUnit *shaken, Unit *unit)
{
    *shaken = (ShakenUnit){unit, ARENA_ARRAY(&shaker->arena, Declaration, unit->functions.count),
                           ARENA_ARRAY(&shaker->arena, Declaration, unit->classes.count)};
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        const Func *func = unit->functions.items[i];
        shaken->functions[i] = (Declaration){.unit = shaken, .index = i};
        if (func->class == NO_INDEX && function_is_named(&func->info))
            list_by_name(shaker, &shaken->functions[i], func->info.name);
    }
    for (uint32_t i = 0; i < unit->classes.count; i++) {
        shaken->classes[i] = (Declaration){.unit = shaken, .index = i, .is_class = true};
        if (!(unit->classes.items[i]->flags & CLASS_ANONYMOUS))
            list_by_name(shaker, &shaken->classes[i], unit->classes.items[i]->name);
    }
}

/* Sweeping */

static uint32_t number_reached(Declaration *declarations, uint32_t count)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < count; i++)
        declarations[i].index = declarations[i].is_reached ? kept++ : NO_INDEX;
    return kept;
}

static void renumber_field(void *context, const Field *field, void *item)
{
    Shaker *shaker = context;
    uint32_t *place = item;

    if (field->kind == FIELD_FUNCTION && *place)
        VEC_PUSH(&shaker->arena, shaker->renumberings, (Renumbering){place, shaker->current->functions[*place].index});
}

static void renumber_instruction(const ShakenUnit *shaken, Instruction *instruction)
{
    ImmediateKind kind = op_info[instruction->op].immediates[0];
    uint32_t *index = &instruction->imm[0].index;

    if (kind != IMM_FUNCTION && kind != IMM_CLASS_INDEX)
        return;
    *index = (kind == IMM_FUNCTION ? shaken->functions : shaken->classes)[*index].index;
    if (*index == NO_INDEX)
        instruction->op = OP_Nop;
}

static void renumber_function(Shaker *shaker, Func *func)
{
    const ShakenUnit *shaken = shaker->current;

    func->index = shaken->functions[func->index].index;
    if (func->class != NO_INDEX)
        func->class = shaken->classes[func->class].index;
    visit_fields(SCHEMA_FUNCTION, &func->info, renumber_field, shaker);
    VEC_EACH (block, func->blocks) {
        VEC_EACH (instruction, (*block)->code)
            renumber_instruction(shaken, instruction);
    }
    shaken->unit->functions.items[func->index] = func;
}

/* Returns how many declarations it removed. */
static uint32_t sweep(Shaker *shaker)
{
    const ShakenUnit *shaken = shaker->current;
    Unit *unit = shaken->unit;
    uint32_t function_count = unit->functions.count, class_count = unit->classes.count;

    unit->functions.count = number_reached(shaken->functions, function_count);
    unit->classes.count = number_reached(shaken->classes, class_count);
    visit_unit_fields(unit, renumber_field, shaker);
    for (uint32_t i = 0; i < function_count; i++) {
        if (shaken->functions[i].is_reached)
            renumber_function(shaker, unit->functions.items[i]);
    }
    for (uint32_t i = 0; i < class_count; i++) {
        if (!shaken->classes[i].is_reached)
            continue;
        visit_fields(SCHEMA_CLASS, unit->classes.items[i], renumber_field, shaker);
        unit->classes.items[shaken->classes[i].index] = unit->classes.items[i];
    }
    while (shaker->renumberings.count) {
        Renumbering next = VEC_POP(shaker->renumberings);
        *next.place = next.index;
    }
    return function_count - unit->functions.count + class_count - unit->classes.count;
}

uint64_t shake_program(Program *program, const OptimizeOptions *options)
{
    if (options->level != OPTIMIZE_PROGRAM || !options->closed_world || options->is_late ||
        (options->disabled_passes >> PASS_SHAKE & 1))
        return 0;

    Shaker shaker = {.by_name.folds_case = true};
    ShakenUnit *units = ARENA_ARRAY(&shaker.arena, ShakenUnit, program->units.count);
    uint64_t removed = 0;

    for (uint32_t i = 0; i < program->units.count; i++)
        list_declarations(&shaker, &units[i], program->units.items[i]);
    VEC_EACH (name, options->kept)
        reach_name(&shaker, slice_of(*name));
    for (shaker.current = units; shaker.current < units + program->units.count; shaker.current++) {
        reach(&shaker, &shaker.current->functions[0]);
        visit_unit_fields(shaker.current->unit, scan_field, &shaker);
    }
    scan_pending(&shaker);
    for (shaker.current = units; shaker.current < units + program->units.count; shaker.current++)
        removed += shaker.lists_declarations ? 0 : sweep(&shaker);
    arena_free(&shaker.arena);
    return removed;
}
