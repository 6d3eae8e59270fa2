/* bytecode/stored_unit.c: reading a unit piece by piece. Nothing is decoded before it is asked for. */
#include "bytecode/decoder.h"
#include "bytecode/partial_reads.h"
#include "bytecode/verify.h"

enum {
    /* A unit with more is mostly data, whose strings no instruction names. */
    MOST_REMEMBERED_STRINGS = 4096
};

typedef struct UnitDirectory {
    const UnitRow *row;
    const FuncInfo **functions; /* those that have been read */
    const ClassInfo **classes;
    bool skips_comments;
    const String **strings; /* once a body is read: declarations seldom repeat one */
} UnitDirectory;

static uint64_t first_piece_offset(const UnitRow *row)
{
    return piece_table_offset(row) + (piece_count(row) + 1) * sizeof(uint32_t);
}

static bool open_piece(Decoder *in, const StoredUnit *unit, uint64_t piece, Arena *arena, Diagnostic *error)
{
    const UnitRow *row = unit->directory->row;
    const uint32_t *bounds = repo_span(unit->repo, SECTION_UNITS, piece_table_offset(row) + piece * sizeof *bounds,
                                       2 * sizeof *bounds, error);
    if (!bounds)
        return false;

    uint32_t size = bounds[1] - bounds[0];
    const uint8_t *bytes = repo_span(unit->repo, SECTION_UNITS, first_piece_offset(row) + bounds[0], size, error);
    if (!bytes)
        return false;
    *in = (Decoder){.at = bytes,
                    .end = bytes + size,
                    .skips_comments = unit->directory->skips_comments,
                    .repo = unit->repo,
                    .row = row,
                    .strings = unit->directory->strings,
                    .arena = arena,
                    .error = error};
    return true;
}

static bool close_piece(Decoder *in)
{
    if (in->at != in->end)
        decoder_fail(in, "a piece of the unit is longer than its contents");
    return !in->failed;
}

static bool read_record(StoredUnit *unit, uint64_t piece, SchemaId schema, void *record, Diagnostic *error)
{
    Decoder in;

    if (!open_piece(&in, unit, piece, unit->arena, error))
        return false;
    decode_record(&in, schema, record);
    if (schema == SCHEMA_FUNCTION && !in.failed && !verify_signature(record, error))
        return repo_locate_failure(error, SECTION_UNITS, decoder_offset(&in));
    return close_piece(&in);
}

static bool read_constant(StoredUnit *unit, uint32_t index, ConstantInfo *info, Diagnostic *error)
{
    return read_record(unit, piece_of_constant(unit->directory->row, index), SCHEMA_CONSTANT, info, error);
}

static bool read_head(StoredUnit *unit, Diagnostic *error)
{
    if (!read_record(unit, 0, SCHEMA_HEAD, unit, error))
        return false;
    VEC_ALLOCATE(unit->arena, unit->info.constants, unit->info.flags & UNIT_SYSTEM ? 0 : unit->constant_count);
    for (uint32_t i = 0; i < unit->info.constants.count; i++) {
        if (!read_constant(unit, i, &unit->info.constants.items[i], error))
            return false;
    }
    return true;
}

const UnitRow *repo_unit_row(Repo *repo, uint32_t index, Diagnostic *error)
{
    const SectionHeader *units = &repo->sections[SECTION_UNITS];
    size_t offset = repo->sections[SECTION_DIRECTORY].offset + index * sizeof(UnitRow);
    const UnitRow *row = repo_span(repo, SECTION_DIRECTORY, offset, sizeof *row, error);

    if (!row || (row->offset % sizeof(uint32_t) == 0 && row->function_count > 0 &&
                 first_piece_offset(row) <= (uint64_t)units->offset + units->size))
        return row;
    repo_fail(error, SECTION_DIRECTORY, offset, "unit %u cannot have this place and these counts", index);
    return NULL;
}

StoredUnit *repo_read_unit(Repo *repo, uint32_t index, Arena *arena, Diagnostic *error)
{
    const UnitRow *row = repo_unit_row(repo, index, error);
    if (!row)
        return NULL;

    StoredUnit *unit = ARENA_NEW(arena, StoredUnit);
    *unit = (StoredUnit){
        .repo = repo,
        .arena = arena,
        .index = index,
        .function_count = row->function_count,
        .class_count = row->class_count,
        .constant_count = row->constant_count,
        .directory = ARENA_NEW(arena, UnitDirectory),
    };
    *unit->directory = (UnitDirectory){
        .row = row,
        .functions = ARENA_ARRAY(arena, const FuncInfo *, row->function_count),
        .classes = ARENA_ARRAY(arena, const ClassInfo *, row->class_count),
    };
    return read_head(unit, error) ? unit : NULL;
}

bool repo_declares_nothing(Repo *repo)
{
    Diagnostic error = {0};
    const UnitRow *row = repo_unit_row(repo, 0, &error);

    diagnostic_free(&error);
    return row && row->function_count == 1 && !row->class_count && !row->constant_count;
}

void unit_skip_comments(StoredUnit *unit)
{
    unit->directory->skips_comments = true;
}

const String *repo_read_comment(Repo *repo, const String *comment, Diagnostic *error)
{
    uintptr_t offset = (uintptr_t)comment - (uintptr_t)repo->bytes;
    return offset < repo->size ? repo_literal(repo, LITERAL_STRING, (uint32_t)offset, error) : comment;
}

/* Indexes come from the repo's own tables, so a bad one is damage. */
static bool check_index(const StoredUnit *unit, uint32_t index, uint32_t count, const char *what, Diagnostic *error)
{
    return index < count ||
           repo_fail(error, SECTION_UNITS, unit->directory->row->offset, "the unit has no %s %u", what, index);
}

const FuncInfo *unit_read_function(StoredUnit *unit, uint32_t index, Diagnostic *error)
{
    if (!check_index(unit, index, unit->function_count, "function", error))
        return NULL;

    const FuncInfo **known = &unit->directory->functions[index];
    if (!*known) {
        FuncInfo *info = ARENA_NEW(unit->arena, FuncInfo);
        if (read_record(unit, piece_of_function(index), SCHEMA_FUNCTION, info, error))
            *known = info;
    }
    return *known;
}

const ClassInfo *unit_read_class(StoredUnit *unit, uint32_t index, Diagnostic *error)
{
    if (!check_index(unit, index, unit->class_count, "class", error))
        return NULL;

    const ClassInfo **known = &unit->directory->classes[index];
    if (!*known) {
        ClassInfo *info = ARENA_NEW(unit->arena, ClassInfo);
        if (read_record(unit, piece_of_class(unit->directory->row, index), SCHEMA_CLASS, info, error))
            *known = info;
    }
    return *known;
}

const ConstantInfo *unit_read_constant(StoredUnit *unit, uint32_t index, Diagnostic *error)
{
    ConstantInfo *info = ARENA_NEW(unit->arena, ConstantInfo);

    return check_index(unit, index, unit->constant_count, "constant", error) && read_constant(unit, index, info, error)
               ? info
               : NULL;
}

static const FuncInfo *find_function(void *unit, uint32_t index, Diagnostic *error)
{
    return unit_read_function(unit, index, error);
}

static bool decode_and_verify(Decoder *in, Verifier *verifier)
{
    size_t start = decode_body(in, verifier->body, verifier->scratch);

    if (!close_piece(in))
        return false;
    if (verify_stored_body(verifier))
        return true;
    size_t within = verifier->at == NO_INDEX ? 0 : verifier->body->states[verifier->at].offset;
    return repo_locate_failure(verifier->error, SECTION_UNITS, start + within);
}

Body *unit_read_body(StoredUnit *unit, uint32_t function, Arena *arena, Diagnostic *error)
{
    const FuncInfo *info = unit_read_function(unit, function, error);
    UnitDirectory *directory = unit->directory;
    Decoder in;

    if (!directory->strings && !unit->repo->kept_literals && directory->row->literal_count <= MOST_REMEMBERED_STRINGS)
        directory->strings = ARENA_ARRAY(unit->arena, const String *, directory->row->literal_count);
    if (!info || !open_piece(&in, unit, piece_of_body(directory->row, function), arena, error))
        return NULL;

    ARENA_ON_STACK(scratch, 16 << 10);
    Verifier verifier = {
        .info = info,
        .body = ARENA_NEW(arena, Body),
        .function_count = unit->function_count,
        .class_count = unit->class_count,
        .find_function = find_function,
        .unit = unit,
        .scratch = &scratch,
        .error = error,
    };
    bool sound = decode_and_verify(&in, &verifier);
    arena_free(&scratch);
    return sound ? verifier.body : NULL;
}

uint32_t unit_count_instructions(const StoredUnit *unit, uint32_t function)
{
    Diagnostic error = {0};
    Decoder in;
    uint32_t count = 0;

    if (open_piece(&in, unit, piece_of_body(unit->directory->row, function), NULL, &error)) {
        decode_number(&in); /* the size of a branch */
        count = decode_count(&in);
    }
    diagnostic_free(&error);
    return count;
}

/* The table does not say what kind a literal is, but the section that it lies in does. */
bool repo_read_literals(Repo *repo, const UnitRow *row, Arena *arena, StoredLiteralList *literals, Diagnostic *error)
{
    const uint32_t *offsets = repo_span(repo, SECTION_UNITS, row->offset, row->literal_count * sizeof *offsets, error);

    for (uint32_t i = 0; offsets && i < row->literal_count; i++) {
        LiteralKind kind = LITERAL_STRING;
        while (kind < LITERAL_SHAPE && offsets[i] >= repo->sections[kind + 1].offset)
            kind++;

        const void *block = repo_literal(repo, kind, offsets[i], error);
        if (!block)
            return false;
        VEC_PUSH(arena, *literals, (StoredLiteral){kind, block});
    }
    return offsets;
}

bool unit_read_literals(StoredUnit *unit, StoredLiteralList *literals, Diagnostic *error)
{
    return repo_read_literals(unit->repo, unit->directory->row, unit->arena, literals, error);
}

const FuncInfo *unit_peek_function(const StoredUnit *unit, uint32_t index)
{
    return unit->directory->functions[index];
}
