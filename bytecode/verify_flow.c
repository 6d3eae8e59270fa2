/* bytecode/verify_flow.c: carrying frame states along every edge of a body, to a fixed point.
 *
 * Handlers are not reached from each instruction that they protect, but once from their region, with the state in which
 * control enters it. That is sound because code in a region leaves that part of the frame alone, and it keeps the work
 * linear however deeply regions nest. A region is named by its first EH entry.
 */
#include "bytecode/format.h"
#include "bytecode/frame_state.h"
#include "bytecode/ranges.h"

/* A region, or an instruction that begins a run, and what holds as control enters it. Control enters a run only at its
 * start, and it lies in one region and one section. */
typedef struct Point {
    FrameState state;
    uint32_t index;
    uint32_t section; /* the first instruction of its funclet, or 0 in the primary body */
    bool reached, queued;
} Point;

/* The regions inside one, itself included, have the `size` numbers from `first` on. */
typedef struct Subtree {
    uint32_t first, size;
} Subtree;

typedef struct Flow {
    Verifier *verifier;
    Body *body;
    Arena *scratch;
    Point **points; /* for the instructions, and then for the EH entries; NULL inside a run */
    VEC(Point *) queue;
    Subtree *subtrees;   /* for each region */
    PendingCall **begun; /* for each instruction: the call that it begins */
    VEC(PendingCall *) calls;
    uint32_t unreached_count; /* of points */
    uint32_t deepest_stack, deepest_calls;
} Flow;

/* Regions and sections */

static uint32_t region_of_entry(const Flow *flow, uint32_t entry)
{
    return entry == NO_INDEX ? NO_INDEX : flow->body->eh.items[entry].region;
}

static uint32_t region_at(const Flow *flow, uint32_t instruction)
{
    return region_of_entry(flow, flow->body->states[instruction].eh);
}

static uint32_t region_parent(const Flow *flow, uint32_t region)
{
    return region_of_entry(flow, flow->body->eh.items[region].parent);
}

static Point *region_point(const Flow *flow, uint32_t region)
{
    return flow->points[flow->body->code.count + region];
}

static bool region_contains(const Flow *flow, uint32_t outer, uint32_t inner)
{
    return outer == NO_INDEX || (inner != NO_INDEX && flow->subtrees[inner].first - flow->subtrees[outer].first <
                                                          flow->subtrees[outer].size);
}

/* Numbers the tree in preorder, without walking it: a parent always comes before its children. */
static void number_regions(Flow *flow)
{
    uint32_t count = flow->body->eh.count, next_root = 0;
    uint32_t *next_child = ARENA_ARRAY(flow->scratch, uint32_t, count);
    Subtree *subtrees = flow->subtrees = ARENA_ARRAY(flow->scratch, Subtree, count);

    for (uint32_t region = count; region-- > 0;) {
        subtrees[region].size++;
        if (region_parent(flow, region) != NO_INDEX)
            subtrees[region_parent(flow, region)].size += subtrees[region].size;
    }
    for (uint32_t region = 0; region < count; region++) {
        uint32_t parent = region_parent(flow, region);
        uint32_t *next = parent == NO_INDEX ? &next_root : &next_child[parent];
        subtrees[region].first = *next;
        next_child[region] = *next + 1;
        *next += subtrees[region].size;
    }
}

static Point *add_point(Flow *flow, uint32_t index)
{
    if (!flow->points[index]) {
        flow->points[index] = ARENA_NEW(flow->scratch, Point);
        flow->points[index]->index = index;
        flow->unreached_count++;
    }
    return flow->points[index];
}

static void add_points_of_code(Flow *flow)
{
    const Body *body = flow->body;
    const uint32_t *target;

    add_point(flow, 0);
    VEC_EACH (entry, body->default_entries) {
        if (*entry < body->code.count)
            add_point(flow, *entry);
    }
    for (uint32_t at = 0; at < body->code.count; at++) {
        for (uint32_t which = 0; (target = instruction_target(&body->code.items[at], which)); which++)
            add_point(flow, *target);
        if ((op_info[body->code.items[at].op].flags & OP_ENDS_FLOW) && at + 1 < body->code.count)
            add_point(flow, at + 1);
    }
}

static void add_points_of_regions(Flow *flow)
{
    const Body *body = flow->body;

    for (uint32_t i = 0; i < body->eh.count; i++) {
        const EhEntry *entry = &body->eh.items[i];
        add_point(flow, body->code.count + i);
        add_point(flow, entry->start);
        if (entry->end < body->code.count)
            add_point(flow, entry->end);
        VEC_EACH (clause, entry->catches)
            add_point(flow, clause->handler);
        if (entry->funclet != NO_INDEX)
            add_point(flow, entry->funclet)->section = entry->funclet;
    }
}

/* A funclet runs up to the next one. */
static void mark_sections(Flow *flow)
{
    for (uint32_t at = flow->body->first_funclet, section = 0; at < flow->body->code.count; at++) {
        if (flow->points[at])
            section = flow->points[at]->section = MAX(section, flow->points[at]->section);
    }
}

/* Edges */

static inline bool arrive(Flow *flow, Point *point, const FrameState *state, const char *place)
{
    bool changed = true;

    if (!point->reached)
        point->state = *state;
    else if (!frame_state_join(flow->verifier, &point->state, state, place, &changed))
        return false;
    flow->unreached_count -= !point->reached;
    point->reached = true;
    if (changed && !point->queued) {
        point->queued = true;
        VEC_PUSH(flow->scratch, flow->queue, point);
    }
    return true;
}

/* Control goes to `target` from code in the given section and region. A failure is the target's, if it is at a join. */
static inline bool follow_edge(Flow *flow, uint32_t section, uint32_t from, uint32_t target, const FrameState *state)
{
    Verifier *verifier = flow->verifier;
    uint32_t source = verifier->at;

    if (flow->points[target]->section != section)
        return fail(verifier->error, "control goes into or out of a funclet");
    verifier->at = target;
    for (uint32_t entered = region_at(flow, target); !region_contains(flow, entered, from);
         entered = region_parent(flow, entered)) {
        Point *point = region_point(flow, entered);
        if (point->reached && point->section != section)
            return fail(verifier->error, "control enters its region from two sections");
        point->section = section;
        if (!arrive(flow, point, state, "its region"))
            return false;
    }
    if (!arrive(flow, flow->points[target], state, "it"))
        return false;
    verifier->at = source;
    return true;
}

static bool follow_exception(Flow *flow, uint32_t region, uint32_t section, uint32_t handler)
{
    FrameState state = region_point(flow, region)->state;

    state.depth++;
    flow->verifier->at = handler;
    if (region_contains(flow, region, region_at(flow, handler)))
        return fail(flow->verifier->error, "a handler lies inside the region that it handles");
    return follow_edge(flow, section, region_parent(flow, region), handler, &state);
}

static bool visit_region(Flow *flow, uint32_t region)
{
    const EhEntry *entry = &flow->body->eh.items[region];

    VEC_EACH (clause, entry->catches) {
        if (!follow_exception(flow, region, region_point(flow, region)->section, clause->handler))
            return false;
    }
    return entry->funclet == NO_INDEX || follow_exception(flow, region, entry->funclet, entry->funclet);
}

/* Instructions */

static bool begin_call(Flow *flow, uint32_t at, uint32_t section, FrameState *state)
{
    if (section && state->depth < flow->points[section]->state.depth)
        return fail(flow->verifier->error, "it begins a call in the place of its funclet's exception");
    if (!flow->begun[at]) {
        uint32_t level = state->call ? state->call->level + 1 : 1;
        PendingCall call = {flow->calls.count, at, NO_INDEX, state->depth, level, state->call};

        flow->begun[at] = arena_copy(flow->scratch, &call, sizeof call);
        VEC_PUSH(flow->scratch, flow->calls, flow->begun[at]);
        flow->deepest_calls = MAX(flow->deepest_calls, level);
    }
    state->call = flow->begun[at];
    return true;
}

static uint32_t call_id(const PendingCall *call)
{
    return call ? call->id : NO_INDEX;
}

/* An Unwind leaves the state as the funclet found it, less the exception. */
static bool check_exit(const Flow *flow, Opcode op, uint32_t section, const FrameState *state)
{
    Diagnostic *error = flow->verifier->error;
    const FrameState *entry = &flow->points[section]->state;

    if (op == OP_Return && section)
        return fail(error, "a funclet cannot return");
    if (op == OP_Unwind && !section)
        return fail(error, "only a funclet can unwind");
    if (op == OP_Unwind && (state->depth + 1 != entry->depth || state->call != entry->call))
        return fail(error, "the funclet ends with another stack than it began with");
    return true;
}

static bool follow_branches(Flow *flow, uint32_t section, uint32_t region, const Instruction *branch, FrameState *state)
{
    const uint32_t *target;

    for (uint32_t which = 0; (target = instruction_target(branch, which)); which++) {
        if (!follow_edge(flow, section, region, *target, state))
            return false;
    }
    frame_state_fall_through(flow->verifier, state);
    return true;
}

/* Until the FPI table is made, each instruction's `fpi` holds the id of its call. */
static bool visit_run(Flow *flow, const Point *start)
{
    Body *body = flow->body;
    uint32_t section = start->section, region = region_at(flow, start->index);
    const FrameState *region_state = region == NO_INDEX ? NULL : &region_point(flow, region)->state;
    FrameState state = start->state;

    for (uint32_t at = start->index;;) {
        const Instruction *instruction = &body->code.items[at];
        const OpInfo *info = &op_info[instruction->op];

        flow->verifier->at = at;
        body->states[at].depth = state.depth;
        body->states[at].fpi = call_id(state.call);
        flow->deepest_stack = MAX(flow->deepest_stack, state.depth);
        if (!frame_state_step(flow->verifier, instruction, &state, region_state) ||
            ((info->flags & OP_BEGINS_CALL) && !begin_call(flow, at, section, &state)) ||
            (info->target_places && !follow_branches(flow, section, region, instruction, &state)))
            return false;
        if (info->flags & OP_ENDS_FLOW)
            return check_exit(flow, instruction->op, section, &state);
        if (++at == body->code.count)
            return fail(flow->verifier->error, "control runs off the end of the code");
        if (flow->points[at])
            return follow_edge(flow, section, region, at, &state);
    }
}

static bool run_from(Flow *flow, uint32_t entry)
{
    uint32_t count = flow->body->code.count;

    flow->verifier->at = NO_INDEX;
    if (entry >= count)
        return fail(flow->verifier->error, "a DV entry lies outside the code");
    if (!follow_edge(flow, 0, NO_INDEX, entry, &(FrameState){0}))
        return false;
    while (flow->queue.count) {
        Point *next = VEC_POP(flow->queue);
        next->queued = false;
        if (!(next->index < count ? visit_run(flow, next) : visit_region(flow, next->index - count)))
            return false;
    }
    return true;
}

/* Results */

static bool record_depths(const Flow *flow)
{
    Body *body = flow->body;
    Verifier *verifier = flow->verifier;

    for (verifier->at = 0; flow->unreached_count && verifier->at < body->code.count; verifier->at++) {
        if (flow->points[verifier->at] && !flow->points[verifier->at]->reached)
            return fail(verifier->error, "nothing reaches the instruction");
    }
    verifier->at = NO_INDEX;
    VEC_EACH (entry, body->eh) {
        const FrameState *state = &region_point(flow, entry->region)->state;
        entry->depth = state->depth;
        entry->calls = state->call ? state->call->level : 0;
    }
    return true;
}

static void record_fpi_table(const Flow *flow)
{
    Body *body = flow->body;
    uint32_t *parents = ARENA_ARRAY(flow->scratch, uint32_t, flow->calls.count);
    RangeBuilder builder = ranges_new(flow->scratch, parents, flow->calls.count);

    VEC_EACH (call, flow->calls)
        parents[(*call)->id] = call_id((*call)->parent);
    for (uint32_t at = 0, call = NO_INDEX; flow->calls.count && at < body->code.count; at++) {
        if (body->states[at].fpi != call)
            ranges_move_to(&builder, at, call = body->states[at].fpi);
        body->states[at].fpi = builder.innermost;
    }
    ranges_move_to(&builder, body->code.count, NO_INDEX);

    VEC_ALLOCATE(flow->scratch, body->fpi, builder.ranges.count);
    for (uint32_t i = 0; i < body->fpi.count; i++) {
        const Range *range = &builder.ranges.items[i];
        const PendingCall *call = flow->calls.items[range->node];
        body->fpi.items[i] = (FpiEntry){range->start, range->end, call->push, call->call, call->depth, range->parent};
    }
    body->has_calls = flow->calls.count > 0;
}

static bool record_frame_size(const Flow *flow)
{
    Body *body = flow->body;
    uint64_t cells = (uint64_t)flow->deepest_stack + body->locals.count +
                     (uint64_t)body->iterator_count * CELLS_PER_ITERATOR +
                     (uint64_t)flow->deepest_calls * CELLS_PER_ACTIVATION;

    body->max_stack_cells = (uint32_t)cells;
    return cells <= MAX_STACK_CELLS ||
           fail(flow->verifier->error, "the frame needs more than the limit of %d cells", MAX_STACK_CELLS);
}

bool verify_flow(Verifier *verifier)
{
    Body *body = verifier->body;
    Flow flow = {
        .verifier = verifier,
        .body = body,
        .scratch = verifier->scratch,
        .points = ARENA_ARRAY(verifier->scratch, Point *, (size_t)body->code.count + body->eh.count),
        .begun = ARENA_ARRAY(verifier->scratch, PendingCall *, body->code.count),
    };

    number_regions(&flow);
    add_points_of_code(&flow);
    add_points_of_regions(&flow);
    mark_sections(&flow);
    if (!run_from(&flow, 0))
        return false;
    VEC_EACH (entry, body->default_entries) {
        if (*entry != NO_INDEX && !run_from(&flow, *entry))
            return false;
    }
    if (!record_depths(&flow))
        return false;
    record_fpi_table(&flow);
    return record_frame_size(&flow);
}
