/* emit/emit_unit.c: one unit, piece by piece. A body goes from graph to bytes in emit_body. */
#include <stdlib.h>

#include "base/memory.h"
#include "bytecode/repo.h"
#include "emit/block_order.h"
#include "emit/emitted_unit.h"
#include "emit/encoder.h"
#include "emit/layout.h"

/* The instruction that defines a class. */
typedef struct Definition {
    uint32_t function, offset;
} Definition;

typedef struct Emitter {
    const Unit *unit;
    EmittedUnit *emitted;
    Encoder encoder;
    Diagnostic *error;
    Arena scratch;           /* for the whole unit */
    Arena body_scratch;      /* for one function */
    Definition *definitions; /* for each class */
    Buffer bodies;           /* they are stored after the classes, which need their offsets */
    IndexList body_ends;
} Emitter;

static bool fail_in(Emitter *emitter, const char *what, const String *name)
{
    return fail_within(emitter->error, "%s %s", what, name ? name->data : "without a name");
}

/* Bodies */

static const FuncInfo *find_function(void *unit, uint32_t index, UNUSED Diagnostic *error)
{
    return &((const Unit *)unit)->functions.items[index]->info;
}

/* An anonymous class may be reached by copies of its instruction. After a failure, `*at` is the second definition. */
static bool note_definitions(Emitter *emitter, const Func *func, const Body *body, uint32_t *at)
{
    for (*at = 0; *at < body->code.count; ++*at) {
        const Instruction *instruction = &body->code.items[*at];
        if (instruction->op != OP_DefineClass && instruction->op != OP_AnonymousClass)
            continue;

        Definition *definition = &emitter->definitions[instruction->imm[0].index];
        if (definition->function == NO_INDEX)
            *definition = (Definition){func->index, body->states[*at].offset};
        else if (instruction->op == OP_DefineClass)
            return fail(emitter->error, "class %u is defined twice", instruction->imm[0].index);
    }
    return true;
}

static bool emit_body(Emitter *emitter, const Func *func)
{
    Body body = {.locals = func->locals, .iterator_count = func->iterator_count};
    Verifier verifier = {
        .info = &func->info,
        .body = &body,
        .function_count = emitter->unit->functions.count,
        .class_count = emitter->unit->classes.count,
        .find_function = find_function,
        .unit = (void *)emitter->unit,
        .scratch = &emitter->body_scratch,
        .error = emitter->error,
    };
    if (!check_graph(func, &verifier))
        return false;

    CfgWalk walk = cfg_walk_new(func, &emitter->body_scratch);
    IndexList order = order_blocks(&walk);
    if (!check_reached_blocks(&walk, emitter->error))
        return false;

    const Origin *origins = lay_out_body(&walk, order, &body);
    if (verify_and_derive(&verifier)) {
        emitter->emitted->ranges[func->index] =
            encode_body(&emitter->encoder, &body, &emitter->body_scratch, &verifier.at);
        if (!emitter->encoder.failed && note_definitions(emitter, func, &body, &verifier.at))
            return true;
    }
    if (verifier.at != NO_INDEX)
        locate_failure(func, origins[verifier.at], emitter->error);
    return false;
}

static bool emit_bodies(Emitter *emitter)
{
    emitter->emitted->ranges = ARENA_ARRAY(&emitter->emitted->arena, RangesPlace, emitter->unit->functions.count);
    emitter->encoder.out = &emitter->bodies;
    VEC_EACH (each, emitter->unit->functions) {
        const Func *func = *each;
        if (function_has_body(&func->info) && !emit_body(emitter, func))
            return fail_in(emitter, "function", func->info.name);
        VEC_PUSH(&emitter->scratch, emitter->body_ends, (uint32_t)emitter->bodies.length);
        arena_reset(&emitter->body_scratch);
    }
    emitter->encoder.out = &emitter->emitted->pieces;
    return true;
}

/* Declarations */

static void end_piece(Emitter *emitter, size_t end)
{
    VEC_PUSH(&emitter->emitted->arena, emitter->emitted->piece_bounds, (uint32_t)end);
}

static bool emit_record(Emitter *emitter, SchemaId schema, const void *record)
{
    encode_record(&emitter->encoder, schema, record);
    end_piece(emitter, emitter->emitted->pieces.length);
    return !emitter->encoder.failed;
}

static void add_export(Emitter *emitter, SectionId section, const String *name, uint32_t index)
{
    uint32_t id = literals_add(emitter->encoder.literals, LITERAL_STRING, name, emitter->error);
    VEC_PUSH(&emitter->emitted->arena, emitter->emitted->exports, (Export){section, id, index});
}

/* What a system unit declares is found by name, so reading its head need not cost more for a larger unit. */
static void list_hoisted(Emitter *emitter, StoredUnit *head)
{
    const Unit *unit = emitter->unit;

    if (unit->info.flags & UNIT_SYSTEM)
        return;
    for (uint32_t i = 0; i < unit->functions.count; i++) {
        if (unit->functions.items[i]->info.flags & FUNC_HOISTED)
            VEC_PUSH(&emitter->scratch, head->hoisted_functions, i);
    }
    for (uint32_t i = 0; i < unit->classes.count; i++) {
        if (unit->classes.items[i]->hoisting != HOIST_NEVER)
            VEC_PUSH(&emitter->scratch, head->hoisted_classes, i);
    }
}

static bool emit_head(Emitter *emitter)
{
    StoredUnit head = {.info = emitter->unit->info};

    list_hoisted(emitter, &head);
    if (!emit_record(emitter, SCHEMA_HEAD, &head))
        return fail_in(emitter, "unit", head.info.path);
    add_export(emitter, SECTION_PATHS, head.info.path, 0);
    return true;
}

static bool emit_functions(Emitter *emitter)
{
    for (uint32_t i = 0; i < emitter->unit->functions.count; i++) {
        const Func *func = emitter->unit->functions.items[i];

        if (!verify_signature(&func->info, emitter->error) || !emit_record(emitter, SCHEMA_FUNCTION, &func->info))
            return fail_in(emitter, "function", func->info.name);
        if (func->class == NO_INDEX && function_is_named(&func->info))
            add_export(emitter, SECTION_FUNCTIONS, func->info.name, i);
    }
    return true;
}

static bool emit_classes(Emitter *emitter)
{
    for (uint32_t i = 0; i < emitter->unit->classes.count; i++) {
        ClassInfo class = *emitter->unit->classes.items[i];

        class.defining_function = emitter->definitions[i].function;
        class.defining_offset = emitter->definitions[i].offset;
        if (!emit_record(emitter, SCHEMA_CLASS, &class))
            return fail_in(emitter, "class", class.name);
        if (!(class.flags & CLASS_ANONYMOUS))
            add_export(emitter, SECTION_CLASSES, class.name, i);
    }
    return true;
}

static bool emit_constants(Emitter *emitter)
{
    for (uint32_t i = 0; i < emitter->unit->info.constants.count; i++) {
        const ConstantInfo *constant = &emitter->unit->info.constants.items[i];

        if (!emit_record(emitter, SCHEMA_CONSTANT, constant))
            return fail_in(emitter, "constant", constant->name);
        if (initializer_is_present(&constant->value))
            add_export(emitter, SECTION_CONSTANTS, constant->name, i);
    }
    return true;
}

static bool emit_pieces(Emitter *emitter)
{
    Buffer *pieces = &emitter->emitted->pieces;

    emitter->definitions = ARENA_ARRAY(&emitter->scratch, Definition, emitter->unit->classes.count);
    for (uint32_t i = 0; i < emitter->unit->classes.count; i++)
        emitter->definitions[i] = (Definition){NO_INDEX, NO_INDEX};

    end_piece(emitter, 0);
    if (!emit_head(emitter) || !emit_functions(emitter) || !emit_bodies(emitter) || !emit_classes(emitter) ||
        !emit_constants(emitter))
        return false;
    VEC_EACH (end, emitter->body_ends)
        end_piece(emitter, pieces->length + *end);
    buffer_append(pieces, buffer_slice(&emitter->bodies));
    return true;
}

EmittedUnit *emit_unit(const Unit *unit, Diagnostic *error)
{
    EmittedUnit *emitted = must_calloc(1, sizeof *emitted);
    ARENA_ON_STACK(scratch, 2 << 10);
    ARENA_ON_STACK(body_scratch, 2 << 10);
    Emitter emitter = {
        .unit = unit, .emitted = emitted, .error = error, .scratch = scratch, .body_scratch = body_scratch};
    LiteralTable literals = {.arena = &emitted->arena, .scratch = &emitter.scratch};

    emitted->priority = unit->info.priority;
    emitted->row = (UnitRow){
        .function_count = unit->functions.count,
        .class_count = unit->classes.count,
        .constant_count = unit->info.constants.count,
    };
    emitter.encoder = (Encoder){.out = &emitted->pieces, .literals = &literals, .row = &emitted->row, .error = error};
    bool done = emit_pieces(&emitter);
    emitted->literals = literals.list;
    emitted->row.literal_count = literals.list.count;

    literals_finish(&literals);
    buffer_free(&emitter.bodies);
    arena_free(&emitter.body_scratch);
    arena_free(&emitter.scratch);
    if (done)
        return emitted;
    emitted_unit_free(emitted);
    return NULL;
}

void emitted_unit_free(EmittedUnit *unit)
{
    if (!unit)
        return;
    buffer_free(&unit->pieces);
    arena_free(&unit->arena);
    free(unit);
}
