/* test/api/graph_build.c: giving a graph to the API, one block for each node. */
#include "test/api/fixture.h"
#include "test/api/graph.h"

const char *const exception_names[EXCEPTION_CLASS_COUNT] = {"RuntimeException", "LogicException", "DivisionByZeroError",
                                                            "Exception", "Error"};

static void build_guard_class(KilnUnit *unit)
{
    KilnClass *guard = kiln_add_class(unit, "Guard");
    KilnBlock *block = kiln_add_block(kiln_add_method(guard, "__destruct"), NULL);

    kiln_class_set(guard, "property[+].name", kiln_string("id"));
    KILN_APPEND(block, "Get", kiln_word(KILN_THIS), kiln_word(KILN_PROPERTY), kiln_string("id"));
    KILN_APPEND(block, "Join", kiln_string("~"), kiln_stack(), kiln_string(" "));
    KILN_APPEND(block, "Echo", kiln_stack());
    append_return(block, kiln_null());
}

/* Calls a method of the local, which leaves its result on the stack. */
static void build_method_call(KilnBlock *block, KilnValue object, const char *name)
{
    KILN_APPEND(block, "PushMethod", object, kiln_string(name));
    KILN_APPEND(block, "Call", kiln_int(0));
}

/* Logs an exception as graph_evaluate does. Its class and the digest stay on the stack through the loop. */
static void build_caught_function(KilnUnit *unit)
{
    KilnFunction *function = kiln_add_function(unit, "caught");
    KilnValue exception = kiln_local(kiln_add_param(function, "exception"));
    KilnBlock *start = kiln_add_block(function, NULL), *loop = kiln_add_block(function, NULL);
    KilnBlock *end = kiln_add_block(function, NULL);

    KILN_APPEND(start, "ClassName", exception);
    KILN_APPEND(start, "Push", kiln_int(0));
    kiln_set_fallthrough(start, loop);
    build_method_call(loop, exception, "getCode");
    KILN_APPEND(loop, "Add", kiln_stack(), kiln_stack());
    KILN_APPEND(loop, "Add", kiln_stack(), kiln_int(1));
    build_method_call(loop, exception, "getPrevious");
    KILN_APPEND(loop, "SetLocal", exception, kiln_stack());
    KILN_APPEND(loop, "JumpIf", exception, kiln_target(loop));
    kiln_set_fallthrough(loop, end);
    KILN_APPEND(end, "Join", kiln_string("!"), kiln_stack(), kiln_string(":"), kiln_stack(), kiln_string(" "));
    KILN_APPEND(end, "Echo", kiln_stack());
    append_return(end, kiln_null());
}

void graph_build_support(KilnUnit *unit)
{
    KilnFunction *mix = add_native(unit, "mix");

    kiln_function_set(mix, "returns.spelling", kiln_string("int"));
    kiln_function_set(mix, "returns.kinds", kiln_string("int"));
    build_caught_function(unit);
    build_guard_class(unit);
}

static KilnValue operand(Term term)
{
    switch (term.kind) {
    case TERM_NUMBER: return kiln_int(term.value);
    case TERM_LOCAL: return kiln_local((uint32_t)term.value);
    default: return kiln_stack();
    }
}

static KilnValue target(const Step *step, uint32_t which)
{
    return kiln_target(step->targets[which]->built);
}

static void build_arithmetic(KilnBlock *block, const Step *step)
{
    static const char symbols[] = "+-*^%&>";
    static const char *const opcodes[] = {"Add", "Subtract", "Multiply", "BitXor", "Modulo", "BitAnd", "Greater"};

    KILN_APPEND(block, opcodes[strchr(symbols, (int)step->number) - symbols], operand(step->a), operand(step->b));
}

static void build_guard(KilnBlock *block, const Step *step)
{
    KILN_APPEND(block, "PushNew", kiln_string("Guard"));
    KILN_APPEND(block, "Call", kiln_int(0));
    append_bare(block, "Pop");
    append_bare(block, "Dup");
    KILN_APPEND(block, "Set", kiln_stack(), kiln_word(KILN_PROPERTY), kiln_string("id"), kiln_int(step->number));
    append_bare(block, "Pop");
}

static void build_caught(KilnBlock *block, uint32_t scratch)
{
    KILN_APPEND(block, "SetLocal", kiln_local(scratch), kiln_stack());
    KILN_APPEND(block, "PushFunction", kiln_string("caught"));
    KILN_APPEND(block, "Pass", kiln_int(0), kiln_nothing(), kiln_local(scratch));
    KILN_APPEND(block, "Call", kiln_int(1));
    append_bare(block, "Pop");
}

static void build_throw(KilnBlock *block, const Step *step)
{
    KILN_APPEND(block, "SetLocal", kiln_local(SCRATCH_LOCAL), operand(step->a));
    KILN_APPEND(block, "PushNew", kiln_string(exception_names[step->number]));
    KILN_APPEND(block, "Pass", kiln_int(0), kiln_nothing(), kiln_string("thrown"));
    KILN_APPEND(block, "Pass", kiln_int(1), kiln_nothing(), kiln_local(SCRATCH_LOCAL));
    KILN_APPEND(block, "Call", kiln_int(2));
    append_bare(block, "Pop");
    KILN_APPEND(block, "Throw", kiln_stack());
}

static void build_switch(KilnBlock *block, const Step *step)
{
    KilnValue arguments[2 + 2 * CASE_COUNT] = {kiln_stack(), target(step, CASE_COUNT)};

    if (step->number == SWITCH_ON_STRING)
        KILN_APPEND(block, "Cast", kiln_string("string"), kiln_stack());
    for (uint32_t i = 0; i < CASE_COUNT; i++) {
        arguments[2 + 2 * i] = step->number == SWITCH_ON_INT ? kiln_int(i) : kiln_bytes(&"0123456789"[i], 1);
        arguments[3 + 2 * i] = target(step, i);
    }
    kiln_append(block, step->number == SWITCH_ON_INT ? "SwitchInt" : "SwitchString", arguments, COUNT_OF(arguments));
}

static void build_loop(KilnBlock *block, const Step *step)
{
    KilnValue items[LOOP_LENGTH];

    for (uint32_t i = 0; i < LOOP_LENGTH; i++)
        items[i] = kiln_int(i);
    KILN_APPEND(block, "IterInit", kiln_int(step->number), kiln_list(items, LOOP_LENGTH));
}

static void build_step(KilnBlock *block, const Step *step)
{
    KilnValue a = operand(step->a), number = kiln_int(step->number);

    switch (step->action) {
    case DO_PUSH: KILN_APPEND(block, "Push", a); break;
    case DO_POP: append_bare(block, "Pop"); break;
    case DO_ASSIGN: KILN_APPEND(block, "SetLocal", kiln_local(step->number), a); break;
    case DO_ECHO:
        KILN_APPEND(block, "Echo", a);
        KILN_APPEND(block, "Echo", kiln_string(" "));
        break;
    case DO_ARITHMETIC: build_arithmetic(block, step); break;
    case DO_GUARD: build_guard(block, step); break;
    case DO_CAUGHT: build_caught(block, SCRATCH_LOCAL); break;
    case DO_BEGIN_CALL:
        KILN_APPEND(block, "PushFunction", kiln_string(step->callee ? step->callee->name : "mix"));
        break;
    case DO_PASS: KILN_APPEND(block, "Pass", number, kiln_nothing(), a); break;
    case DO_CALL: KILN_APPEND(block, "Call", number); break;
    case DO_BEGIN_LOOP: build_loop(block, step); break;
    case DO_FREE_LOOP: KILN_APPEND(block, "IterFree", number); break;
    case DO_NEXT: KILN_APPEND(block, "IterNext", number, a, kiln_nothing(), target(step, 0)); break;
    case DO_BRANCH: KILN_APPEND(block, step->number ? "JumpIf" : "JumpUnless", a, target(step, 0)); break;
    case DO_SWITCH: build_switch(block, step); break;
    case DO_THROW: build_throw(block, step); break;
    case DO_RETURN: append_return(block, a); break;
    case DO_UNWIND: append_bare(block, "Unwind"); break;
    }
}

static void build_frame(const Graph *graph, KilnFunction *function)
{
    static const char *const names[LOCAL_COUNT] = {"a", "b", "c", "d", "fuel"};

    for (uint32_t i = 0; i < LOCAL_COUNT; i++)
        (i < graph->param_count ? kiln_add_param : kiln_add_local)(function, names[i]);
    for (uint32_t i = 0; i < graph->iterator_count; i++)
        kiln_add_iterator(function);
}

static KilnRegion *region_of(const Zone *zone)
{
    return zone ? zone->built : NULL;
}

static void build_handles(Graph *graph, KilnFunction *function)
{
    VEC_EACH (each, graph->zones) {
        Zone *zone = *each;
        zone->built = zone->funclet ? kiln_add_fault(function, region_of(zone->parent), zone->iterator, false)
                                    : kiln_add_try(function, region_of(zone->parent));
    }
    VEC_EACH (each, graph->nodes) {
        Node *node = *each;
        node->built = node->fault ? kiln_add_funclet_block(node->fault->built, region_of(node->zone))
                                  : kiln_add_block(function, region_of(node->zone));
    }
}

static void build_node(const Node *node)
{
    VEC_EACH (step, node->steps)
        build_step(node->built, step);
    if (node->next)
        kiln_set_fallthrough(node->built, node->next->built);
    if (node->is_cold)
        kiln_set_cold(node->built);
}

void graph_build(Graph *graph, KilnUnit *unit)
{
    KilnFunction *function = kiln_add_function(unit, graph->name);

    build_frame(graph, function);
    build_handles(graph, function);
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        kiln_set_position(function, i + 1, 1, i + 1, 1);
        build_node(graph->nodes.items[i]);
    }
    VEC_EACH (zone, graph->zones) {
        VEC_EACH (handler, (*zone)->handlers)
            kiln_add_catch((*zone)->built, exception_names[handler->class], handler->node->built);
    }
    for (uint32_t i = graph->required_count; i < graph->param_count; i++)
        kiln_set_default_entry(graph->entries[i]->built, i);
}

static KilnBlock *build_trial(KilnFunction *function, KilnBlock *before, const Trial *trial)
{
    KilnRegion *region = kiln_add_try(function, NULL);
    KilnBlock *call = kiln_add_block(function, region), *handler = kiln_add_block(function, NULL);
    KilnBlock *after = kiln_add_block(function, NULL);

    kiln_set_fallthrough(before, call);
    KILN_APPEND(call, "PushFunction", kiln_string(trial->graph->name));
    for (uint32_t i = 0; i < trial->count; i++)
        KILN_APPEND(call, "Pass", kiln_int(i), kiln_nothing(), kiln_int(trial->arguments[i]));
    KILN_APPEND(call, "Call", kiln_int(trial->count));
    KILN_APPEND(call, "Concat", kiln_string("="), kiln_stack());
    KILN_APPEND(call, "Echo", kiln_stack());
    kiln_set_fallthrough(call, after);
    kiln_add_catch(region, NULL, handler);
    build_caught(handler, 0);
    kiln_set_fallthrough(handler, after);
    KILN_APPEND(after, "Echo", kiln_string("\n"));
    return after;
}

void graph_build_trials(KilnUnit *unit, const Trial *trials, size_t count)
{
    KilnFunction *top_level = kiln_unit_main(unit);
    KilnBlock *block = kiln_add_block(top_level, NULL);

    kiln_add_local(top_level, NULL);
    for (size_t i = 0; i < count; i++)
        block = build_trial(top_level, block, &trials[i]);
    append_return(block, kiln_null());
}
