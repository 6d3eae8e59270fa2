/* test/api/graph_evaluate.c: what a graph means, by walking its nodes. It has no layout, offsets or tables. */
#include <inttypes.h>

#include "test/api/graph.h"

enum {
    MAX_HEIGHT = 128
};

typedef struct Cell {
    enum {
        CELL_NUMBER,
        CELL_GUARD,
        CELL_CALL,
        CELL_EXCEPTION
    } kind;
    int64_t value; /* a number, a guard's id or an exception's digest */
    ExceptionClass class;
    const Graph *callee;
} Cell;

typedef struct Run {
    Buffer *log;
    int64_t locals[LOCAL_COUNT];
    int64_t iterators[MAX_ITERATORS];
    Cell stack[MAX_HEIGHT];
    uint32_t height;
    const Node *next; /* where control goes after this node */
    bool is_leaving;  /* by a return or an exception, which is the outcome */
    Cell outcome;
} Run;

static Cell run_graph(const Graph *graph, const int64_t *arguments, uint32_t count, Buffer *log);

static void log_exception(Buffer *log, Cell exception)
{
    buffer_format(log, "!%s:%" PRId64 " ", exception_names[exception.class], exception.value);
}

static Cell number(int64_t value)
{
    return (Cell){.kind = CELL_NUMBER, .value = value};
}

static Cell exception(ExceptionClass class, int64_t code)
{
    return (Cell){.kind = CELL_EXCEPTION, .value = code + 1, .class = class};
}

static void push(Run *run, Cell cell)
{
    assert(run->height < MAX_HEIGHT);
    run->stack[run->height++] = cell;
}

static Cell read_term(Run *run, Term term)
{
    if (term.kind == TERM_STACK)
        return run->stack[--run->height];
    return number(term.kind == TERM_LOCAL ? run->locals[term.value] : term.value);
}

static void leave(Run *run, Cell outcome)
{
    run->is_leaving = true;
    run->outcome = outcome;
}

static void push_or_throw(Run *run, Cell result)
{
    (result.kind == CELL_EXCEPTION ? leave : push)(run, result);
}

static void release(Run *run, Cell cell)
{
    if (cell.kind == CELL_GUARD)
        buffer_format(run->log, "~%" PRId64 " ", cell.value);
    /* One that a funclet was carrying becomes a cause of the exception that interrupts it. */
    if (cell.kind == CELL_EXCEPTION)
        run->outcome.value += cell.value;
}

static Cell arithmetic(uint32_t symbol, int64_t a, int64_t b)
{
    switch (symbol) {
    case '+': return number(a + b);
    case '-': return number(a - b);
    case '*': return number(a * b);
    case '^': return number(a ^ b);
    case '&': return number(a & b);
    case '>': return number(a > b);
    default: return b ? number(a % b) : exception(DIVISION_BY_ZERO_ERROR, 0);
    }
}

static Cell call(Run *run, uint32_t count)
{
    int64_t arguments[MAX_PARAMS], mixed = 0;

    run->height -= count + 1;
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = run->stack[run->height + 1 + i].value;
        mixed = mix_in(mixed, arguments[i]);
    }
    if (run->stack[run->height].callee)
        return run_graph(run->stack[run->height].callee, arguments, count, run->log);
    return mix_is_unlucky(mixed) ? exception(RUNTIME_EXCEPTION, 0) : number(mixed);
}

static void branch_if(Run *run, bool is_taken, const Node *target)
{
    if (is_taken)
        run->next = target;
}

static void advance_loop(Run *run, const Step *step)
{
    if (run->iterators[step->number] == LOOP_LENGTH)
        return;
    run->locals[step->a.value] = run->iterators[step->number]++;
    run->next = step->targets[0];
}

static void run_step(Run *run, const Step *step)
{
    Cell b = read_term(run, step->b), a = read_term(run, step->a);

    switch (step->action) {
    case DO_PUSH:
    case DO_PASS: push(run, a); break;
    case DO_POP: release(run, a); break;
    case DO_ASSIGN: run->locals[step->number] = a.value; break;
    case DO_ECHO: buffer_format(run->log, "%" PRId64 " ", a.value); break;
    case DO_ARITHMETIC: push_or_throw(run, arithmetic(step->number, a.value, b.value)); break;
    case DO_GUARD: push(run, (Cell){.kind = CELL_GUARD, .value = step->number}); break;
    case DO_CAUGHT: log_exception(run->log, a); break;
    case DO_BEGIN_CALL: push(run, (Cell){.kind = CELL_CALL, .callee = step->callee}); break;
    case DO_CALL: push_or_throw(run, call(run, step->number)); break;
    case DO_BEGIN_LOOP: run->iterators[step->number] = 0; break;
    case DO_FREE_LOOP: break;
    case DO_NEXT: advance_loop(run, step); break;
    case DO_BRANCH: branch_if(run, (a.value != 0) == step->number, step->targets[0]); break;
    case DO_SWITCH: branch_if(run, step->number != SWITCH_ON_WRONG_KIND, step->targets[a.value]); break;
    case DO_THROW: leave(run, exception(step->number, a.value)); break;
    case DO_RETURN: leave(run, a); break;
    case DO_UNWIND: leave(run, run->stack[--run->height]); break;
    }
}

/* The cells of each half-built call and each funclet, innermost first, and then the rest. Each part goes bottom up. */
static void cut_stack(Run *run, uint32_t floor)
{
    while (run->height > floor) {
        uint32_t start = run->height - 1;
        while (start > floor && run->stack[start].kind != CELL_CALL && run->stack[start].kind != CELL_EXCEPTION)
            start--;
        for (uint32_t i = start; i < run->height; i++)
            release(run, run->stack[i]);
        run->height = start;
    }
}

static bool catches(ExceptionClass named, ExceptionClass thrown)
{
    return named == thrown || named == ANYTHING ||
           named == (thrown == DIVISION_BY_ZERO_ERROR ? ANY_ERROR : ANY_EXCEPTION);
}

static const Node *landing_of(const Zone *zone, ExceptionClass thrown)
{
    VEC_EACH (handler, zone->handlers) {
        if (catches(handler->class, thrown))
            return handler->node;
    }
    return zone->funclet;
}

/* NULL if the exception leaves the graph. */
static const Node *unwind(Run *run, const Zone *zone)
{
    for (; zone; zone = zone->parent) {
        const Node *landing = landing_of(zone, run->outcome.class);
        cut_stack(run, zone->shape->height);
        if (landing) {
            push(run, run->outcome);
            run->is_leaving = false;
            return landing;
        }
    }
    cut_stack(run, 0);
    return NULL;
}

static Cell run_graph(const Graph *graph, const int64_t *arguments, uint32_t count, Buffer *log)
{
    Run run = {.log = log};

    for (uint32_t i = 0; i < count; i++)
        run.locals[i] = arguments[i];
    for (const Node *node = graph->entries[count]; node; node = run.next) {
        run.next = node->next;
        for (uint32_t i = 0; i < node->steps.count && !run.is_leaving; i++)
            run_step(&run, &node->steps.items[i]);
        if (run.is_leaving)
            run.next = run.outcome.kind == CELL_EXCEPTION ? unwind(&run, node->zone) : NULL;
    }
    return run.outcome;
}

void graph_evaluate(const Trial *trial, Buffer *log)
{
    Cell outcome = run_graph(trial->graph, trial->arguments, trial->count, log);

    if (outcome.kind == CELL_EXCEPTION)
        log_exception(log, outcome);
    else
        buffer_format(log, "=%" PRId64, outcome.value);
    buffer_append_byte(log, '\n');
}
