#include "inspect/view.h"

bool view_sizes(SizeBreakdown *sizes, Repo *repo, Diagnostic *error)
{
    *sizes = (SizeBreakdown){.total = repo->size, .sections = repo->sections};
    for (uint32_t unit = 0; unit < repo_unit_count(repo); unit++) {
        const UnitRow *row = repo_unit_row(repo, unit, error);
        if (!row)
            return false;

        const uint32_t *bounds =
            repo_span(repo, SECTION_UNITS, piece_table_offset(row), (piece_count(row) + 1) * sizeof *bounds, error);
        if (!bounds)
            return false;
        sizes->declarations += bounds[piece_of_body(row, 0)];
        sizes->bodies += bounds[piece_count(row)] - bounds[piece_of_body(row, 0)];
    }
    return true;
}

/* Units */

static bool read_functions(UnitView *view, Diagnostic *error)
{
    StoredUnit *unit = view->stored;

    for (uint32_t i = 0; i < unit->function_count; i++) {
        const FuncInfo *info = unit_read_function(unit, i, error);
        if (!info)
            return false;
        VEC_PUSH(unit->arena, view->functions, info);
        VEC_PUSH(unit->arena, view->names.functions, info->name);
    }
    return true;
}

static void note_members(UnitView *view, const ClassInfo *class)
{
    VEC_EACH (method, class->methods)
        view->owners[*method] = class;
    VEC_EACH (property, class->properties) {
        for (HookKind hook = 0; hook < HOOK_COUNT; hook++) {
            if (property->hooks[hook])
                view->owners[property->hooks[hook]] = class;
        }
    }
}

static bool read_classes(UnitView *view, Diagnostic *error)
{
    StoredUnit *unit = view->stored;

    view->owners = ARENA_ARRAY(unit->arena, const ClassInfo *, unit->function_count);
    for (uint32_t i = 0; i < unit->class_count; i++) {
        const ClassInfo *class = unit_read_class(unit, i, error);
        if (!class)
            return false;
        VEC_PUSH(unit->arena, view->classes, class);
        VEC_PUSH(unit->arena, view->names.classes, class->name);
        note_members(view, class);
    }
    return true;
}

static bool read_constants(UnitView *view, Diagnostic *error)
{
    for (uint32_t i = 0; i < view->stored->constant_count; i++) {
        const ConstantInfo *constant = unit_read_constant(view->stored, i, error);
        if (!constant)
            return false;
        VEC_PUSH(view->stored->arena, view->constants, constant);
    }
    return true;
}

bool view_unit(UnitView *view, StoredUnit *unit, bool is_excerpt, Diagnostic *error)
{
    *view =
        (UnitView){.stored = unit, .is_entry = unit->index == repo_entry_unit(unit->repo), .is_excerpt = is_excerpt};
    return read_functions(view, error) && read_classes(view, error) &&
           (is_excerpt || (read_constants(view, error) && unit_read_literals(unit, &view->literals, error)));
}

/* Functions */

FunctionView view_function(const UnitView *unit, uint32_t index, Arena *arena)
{
    const FuncInfo *info = unit->functions.items[index];
    const ClassInfo *owner = unit->owners[index];
    FunctionView view = {unit, index, info, string_slice(info->name), .names = unit->names};

    if (owner) {
        Buffer name = {0};
        buffer_append(&name, string_slice(owner->name));
        buffer_append(&name, SLICE("::"));
        buffer_append(&name, view.full_name);
        view.full_name = (Slice){arena_copy(arena, name.data, name.length), name.length};
        buffer_free(&name);
    }
    return view;
}

static bool *find_targets(const Body *body, Arena *arena)
{
    bool *is_target = ARENA_ARRAY(arena, bool, body->code.count);
    const uint32_t *target;

    VEC_EACH (instruction, body->code) {
        for (uint32_t which = 0; (target = instruction_target(instruction, which)); which++)
            is_target[*target] = true;
    }
    VEC_EACH (entry, body->eh) {
        VEC_EACH (clause, entry->catches)
            is_target[clause->handler] = true;
        if (entry->funclet != NO_INDEX)
            is_target[entry->funclet] = true;
    }
    return is_target;
}

bool view_body(FunctionView *view, bool numbers_labels, Arena *arena, Diagnostic *error)
{
    const Body *body = view->body = unit_read_body(view->unit->stored, view->index, arena, error);
    if (!body)
        return false;

    FrameLayout *frame = ARENA_NEW(arena, FrameLayout);
    view->frame = frame_layout_compute(frame, view->info, body, arena) ? frame : NULL;
    view->is_target = find_targets(body, arena);

    uint32_t *labels = ARENA_ARRAY(arena, uint32_t, body->code.count);
    for (uint32_t at = 0, count = 0; at < body->code.count; at++) {
        count += view->is_target[at];
        labels[at] = numbers_labels ? count : body->states[at].offset;
    }
    view->names = code_names_of(body->locals, arena);
    view->names.labels = labels;
    view->names.functions = view->unit->names.functions;
    view->names.classes = view->unit->names.classes;
    return true;
}

FrameArea frame_area_at(const FrameLayout *frame, uint32_t offset)
{
    FrameArea area = 0;

    while (area + 1 < AREA_COUNT && offset >= frame->starts[area + 1])
        area++;
    return area;
}

const char *frame_area_name(FrameArea area)
{
    static const char names[AREA_COUNT][12] = {
        [AREA_PARAMETERS] = "parameters", [AREA_COUNTED] = "counted",
        [AREA_UNSET] = "unset",           [AREA_INTS] = "ints",
        [AREA_DOUBLES] = "doubles",       [AREA_SCALARS] = "scalars",
        [AREA_EXTRAS] = "extras",         [AREA_ITERATORS] = "iterators",
        [AREA_STACK] = "stack",
    };
    return names[area];
}
