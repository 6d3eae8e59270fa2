/* test/api/graph_generate.c: making a random graph that keeps the rules.
 *
 * Nested statements and expressions make its skeleton. Then stray edges go to any node that has their shape: into and
 * out of loops' bodies, tries, faults and arguments, forwards and backwards. Each spends fuel, so every run ends.
 */
#include "test/api/graph.h"

enum {
    FUEL = 12,
    MAX_DEPTH = 6
};

/* An edge whose target is chosen once all the nodes exist. */
typedef struct Stray {
    Node *from;
    Shape *shape;
    uint32_t target; /* of the node's last step */
} Stray;

typedef struct Generator {
    Arena *arena;
    Random *random;
    Graph *graph;
    const Graph *callee;
    Node *node; /* that takes the next step */
    Shape *shape;
    Zone *zone, *fault;
    uint32_t variable_count; /* that are set by now */
    uint32_t depth;
    int budget;
    VEC(Stray) strays;
} Generator;

static const Term on_stack = {TERM_STACK, 0};

uint32_t random_below(Random *random, uint32_t limit)
{
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random->state >> 32) * limit >> 32);
}

static uint32_t below(Generator *g, uint32_t limit)
{
    return random_below(g->random, limit);
}

/* Nodes, steps and shapes */

static Node *new_node(Generator *g)
{
    return ARENA_NEW(g->arena, Node);
}

/* Continues in the node, which nothing falls through to. */
static void start(Generator *g, Node *node)
{
    *node = (Node){.shape = g->shape, .zone = g->zone, .fault = g->fault, .is_cold = below(g, 8) == 0};
    VEC_PUSH(g->arena, g->graph->nodes, node);
    g->node = node;
}

static void flow_into(Generator *g, Node *node)
{
    g->node->next = node;
    start(g, node);
}

static void push_shape(Generator *g, uint32_t cells)
{
    g->shape = arena_copy(g->arena, &(Shape){.below = g->shape, .height = g->shape->height + cells}, sizeof(Shape));
}

static void push_number(Generator *g)
{
    Shape *under = g->shape;

    if (!under->with_number) {
        push_shape(g, 1);
        under->with_number = g->shape;
    }
    g->shape = under->with_number;
}

static void add(Generator *g, Step step)
{
    VEC_PUSH(g->arena, g->node->steps, step);
    if (step.a.kind == TERM_STACK)
        g->shape = g->shape->below;
    if (step.b.kind == TERM_STACK)
        g->shape = g->shape->below;
}

/* What follows such a step is reached, if at all, by stray edges. */
static void add_last(Generator *g, Step step)
{
    add(g, step);
    start(g, new_node(g));
}

static Term number(int64_t value)
{
    return (Term){TERM_NUMBER, value};
}

static Term local(int64_t index)
{
    return (Term){TERM_LOCAL, index};
}

static Term arithmetic(Generator *g, Term a, char symbol, Term b)
{
    add(g, (Step){DO_ARITHMETIC, a, b, .number = (uint32_t)symbol});
    push_number(g);
    return on_stack;
}

/* Structures, each around a part that leaves a number on the stack or leaves nothing. */

typedef void Part(Generator *g);

static Term expression(Generator *g);
static Part statements;

static void pushed_expression(Generator *g)
{
    Term term = expression(g);

    if (term.kind != TERM_STACK) {
        add(g, (Step){.action = DO_PUSH, .a = term});
        push_number(g);
    }
}

static void branch(Generator *g, Term condition, Node *target)
{
    add(g, (Step){DO_BRANCH, condition, .number = below(g, 2), .targets = {target}});
    flow_into(g, new_node(g));
}

static Term coin(Generator *g)
{
    return arithmetic(g, expression(g), '&', number(1 << below(g, 2)));
}

static void choice(Generator *g, Part *part)
{
    Node *other = new_node(g), *end = new_node(g);

    branch(g, coin(g), other);
    Shape *shape = g->shape;
    part(g);
    g->node->next = end;
    g->shape = shape;
    start(g, other);
    part(g);
    flow_into(g, end);
}

static Zone *open_zone(Generator *g)
{
    Zone *zone = ARENA_NEW(g->arena, Zone);

    *zone = (Zone){.parent = g->zone, .shape = g->shape, .iterator = NO_INDEX};
    VEC_PUSH(g->arena, g->graph->zones, zone);
    g->zone = zone;
    flow_into(g, new_node(g));
    return zone;
}

/* Continues in a new node that has an exception on the zone's stack. */
static Node *start_landing(Generator *g, const Zone *zone)
{
    g->zone = zone->parent;
    g->shape = zone->shape;
    push_shape(g, 1);
    start(g, new_node(g));
    return g->node;
}

static void attempt(Generator *g, Part *part)
{
    Zone *zone = open_zone(g);
    Node *end = new_node(g);

    part(g);
    for (uint32_t count = 1 + below(g, 2); count > 0; count--) {
        g->node->next = end;
        VEC_PUSH(g->arena, zone->handlers, (Handler){below(g, EXCEPTION_CLASS_COUNT), start_landing(g, zone)});
        add(g, (Step){.action = DO_CAUGHT, .a = on_stack});
        part(g);
    }
    flow_into(g, end);
}

/* Makes the zone a fault, and continues in `end`, outside it. */
static void close_fault(Generator *g, Zone *zone, Node *end)
{
    Zone *section = g->fault;
    Shape *shape = g->shape;

    g->fault = zone;
    zone->funclet = start_landing(g, zone);
    if (zone->iterator != NO_INDEX) {
        add(g, (Step){DO_FREE_LOOP, .number = zone->iterator});
        push_shape(g, 0);
    }
    if (g->variable_count == VARIABLE_COUNT)
        statements(g);
    add(g, (Step){.action = DO_UNWIND});
    g->fault = section;
    g->shape = shape;
    start(g, end);
}

static void protect(Generator *g, Part *part)
{
    Zone *zone = open_zone(g);

    part(g);
    g->node->next = new_node(g);
    close_fault(g, zone, g->node->next);
}

static void loop(Generator *g)
{
    uint32_t iterator = g->graph->iterator_count++;
    Shape *outside = g->shape;
    Node *body = new_node(g), *end = new_node(g);

    add(g, (Step){DO_BEGIN_LOOP, .number = iterator});
    push_shape(g, 0);
    Zone *zone = open_zone(g);
    Node *head = g->node;
    zone->iterator = iterator;
    add(g, (Step){DO_NEXT, local(below(g, VARIABLE_COUNT)), .number = iterator, .targets = {body}});
    head->next = end;
    start(g, body);
    statements(g);
    g->node->next = head;
    g->shape = outside;
    close_fault(g, zone, end);
}

/* Expressions */

static Term call(Generator *g)
{
    const Graph *callee = below(g, 2) ? g->callee : NULL;
    uint32_t least = callee ? callee->required_count : 0, most = callee ? callee->param_count : MAX_PARAMS;
    uint32_t count = least + below(g, most - least + 1);
    Shape *before = g->shape;

    add(g, (Step){DO_BEGIN_CALL, .callee = callee});
    push_shape(g, 1);
    for (uint32_t i = 0; i < count; i++) {
        add(g, (Step){DO_PASS, expression(g), .number = i});
        push_shape(g, 1);
    }
    add(g, (Step){DO_CALL, .number = count});
    g->shape = before;
    push_number(g);
    return on_stack;
}

static Term operation(Generator *g)
{
    Term a = expression(g), b = expression(g);

    return arithmetic(g, arithmetic(g, a, "+-*^%"[below(g, 5)], b), '&', number(NUMBER_MASK));
}

static Term compound_expression(Generator *g)
{
    switch (below(g, 9)) {
    case 0: choice(g, pushed_expression); return on_stack;
    case 1: attempt(g, pushed_expression); return on_stack;
    case 2: protect(g, pushed_expression); return on_stack;
    case 3:
    case 4:
    case 5: return call(g);
    case 6:
        if (g->variable_count == VARIABLE_COUNT)
            statements(g);
        return expression(g);
    default: return operation(g);
    }
}

static bool has_room(const Generator *g)
{
    return g->depth < MAX_DEPTH && g->budget > 0;
}

static Term expression(Generator *g)
{
    if (!has_room(g) || below(g, 2))
        return g->variable_count && below(g, 4) ? local(below(g, g->variable_count)) : number(below(g, 6));
    g->depth++;
    g->budget--;
    Term term = compound_expression(g);
    g->depth--;
    return term;
}

/* Statements */

/* Gives `term`, or 0 once the fuel is spent. */
static Term while_fueled(Generator *g, Term term)
{
    add(g, (Step){DO_ASSIGN, arithmetic(g, local(FUEL_LOCAL), '-', number(1)), .number = FUEL_LOCAL});
    return arithmetic(g, term, '*', arithmetic(g, local(FUEL_LOCAL), '>', number(0)));
}

static void note_stray(Generator *g, uint32_t target)
{
    VEC_PUSH(g->arena, g->strays, (Stray){g->node, g->shape, target});
}

static void stray_branch(Generator *g)
{
    add(g, (Step){DO_BRANCH, while_fueled(g, coin(g)), .number = true});
    note_stray(g, 0);
    flow_into(g, new_node(g));
}

/* Case 0 is taken when the fuel is spent, so it never strays. */
static void switch_statement(Generator *g)
{
    Term subject = while_fueled(g, arithmetic(g, expression(g), '&', number(CASE_COUNT)));
    Node *end = new_node(g), *head = g->node;

    add(g, (Step){DO_SWITCH, subject, .number = below(g, 5) / 2});
    for (uint32_t i = 1; i <= CASE_COUNT; i++) {
        if (below(g, 3) == 0)
            note_stray(g, i);
    }
    head->next = end;
    for (uint32_t i = 0; i <= CASE_COUNT; i++) {
        start(g, VEC_LAST(head->steps).targets[i] = new_node(g));
        add(g, (Step){.action = DO_ECHO, .a = number(i)});
        if (below(g, 2))
            statements(g);
        g->node->next = end;
    }
    start(g, end);
}

static void guarded(Generator *g)
{
    add(g, (Step){DO_GUARD, .number = below(g, 100)});
    push_shape(g, 1);
    statements(g);
    add(g, (Step){.action = DO_POP, .a = on_stack});
}

static void leave(Generator *g)
{
    bool returns = !g->shape->below && below(g, 3) == 0;
    Node *end = new_node(g);

    if (below(g, 6))
        branch(g, coin(g), end);
    add_last(g, (Step){returns ? DO_RETURN : DO_THROW, expression(g), .number = below(g, DIVISION_BY_ZERO_ERROR)});
    flow_into(g, end);
}

static void statement(Generator *g)
{
    switch (has_room(g) ? below(g, 14) : below(g, 2)) {
    case 0: add(g, (Step){DO_ASSIGN, expression(g), .number = below(g, VARIABLE_COUNT)}); break;
    case 1: add(g, (Step){.action = DO_ECHO, .a = expression(g)}); break;
    case 2: choice(g, statements); break;
    case 3: switch_statement(g); break;
    case 4:
    case 5:
    case 6: attempt(g, statements); break;
    case 7:
    case 8: protect(g, statements); break;
    case 9: guarded(g); break;
    case 10: leave(g); break;
    case 11:
        if (g->graph->iterator_count < MAX_ITERATORS)
            loop(g);
        break;
    default: stray_branch(g); break;
    }
}

static void statements(Generator *g)
{
    g->depth++;
    for (uint32_t count = below(g, 4); count > 0; count--) {
        g->budget--;
        statement(g);
    }
    g->depth--;
}

/* The whole graph */

static bool zone_holds(const Zone *outer, const Zone *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner == outer;
}

static bool may_stray_to(const Stray *stray, const Node *node)
{
    for (const Zone *zone = node->zone; !zone_holds(zone, stray->from->zone); zone = zone->parent) {
        if (zone->shape != stray->shape)
            return false;
    }
    return node->shape == stray->shape && node->fault == stray->from->fault;
}

/* Some node fits: the one that follows the stray's own. The main entry is left out, because it fills the tank. */
static void settle_strays(Generator *g)
{
    VEC_EACH (stray, g->strays) {
        uint32_t seen = 0;
        for (uint32_t i = 1; i < g->graph->nodes.count; i++) {
            if (may_stray_to(stray, g->graph->nodes.items[i]) && below(g, ++seen) == 0)
                VEC_LAST(stray->from->steps).targets[stray->target] = g->graph->nodes.items[i];
        }
    }
}

static void generate_body(Generator *g)
{
    Graph *graph = g->graph;

    start(g, graph->entries[graph->param_count] = new_node(g));
    for (uint32_t i = graph->param_count; i <= FUEL_LOCAL; i++)
        add(g, (Step){DO_ASSIGN, number(i == FUEL_LOCAL ? FUEL : below(g, 8)), .number = i});
    g->variable_count = VARIABLE_COUNT;
    flow_into(g, new_node(g));
    while (g->budget > 0)
        statements(g);
    add_last(g, (Step){.action = DO_RETURN, .a = expression(g)});
    add(g, (Step){.action = DO_RETURN, .a = number(0)});
    settle_strays(g);
}

static void generate_default_entries(Generator *g)
{
    Graph *graph = g->graph;

    for (uint32_t i = graph->param_count; i-- > graph->required_count;) {
        g->variable_count = i;
        g->budget = 3;
        start(g, graph->entries[i] = new_node(g));
        add(g, (Step){DO_ASSIGN, expression(g), .number = i});
        g->node->next = graph->entries[i + 1];
    }
}

Graph *graph_generate(Arena *arena, Random *random, const Graph *callee)
{
    Graph *graph = ARENA_NEW(arena, Graph);
    Generator g = {
        .arena = arena, .random = random, .graph = graph, .callee = callee, .shape = ARENA_NEW(arena, Shape)};

    g.budget = 1 + (int)below(&g, 40);
    graph->param_count = below(&g, MAX_PARAMS + 1);
    graph->required_count = below(&g, graph->param_count + 1);
    generate_body(&g);
    generate_default_entries(&g);
    return graph;
}
