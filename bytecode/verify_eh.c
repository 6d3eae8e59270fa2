/* bytecode/verify_eh.c: the shape of the EH table: its order, its nesting, and where its handlers lie. */
#include "bytecode/verify.h"

static uint32_t parent_region(const Body *body, const EhEntry *entry)
{
    return entry->parent == NO_INDEX ? NO_INDEX : body->eh.items[entry->parent].region;
}

static bool catches_are_equal(const Catch *a, const Catch *b)
{
    return a->handler == b->handler && a->class_name == b->class_name;
}

/* Equal strings are one pointer both in a unit and in a repo. */
static bool are_of_one_region(const Body *body, const EhEntry *a, const EhEntry *b)
{
    if (a->region != b->region || parent_region(body, a) != parent_region(body, b) || a->funclet != b->funclet ||
        a->iterator != b->iterator || a->iterator_by_ref != b->iterator_by_ref || a->catches.count != b->catches.count)
        return false;
    for (uint32_t i = 0; i < a->catches.count; i++) {
        if (!catches_are_equal(&a->catches.items[i], &b->catches.items[i]))
            return false;
    }
    return true;
}

/* What is wrong with an entry that starts inside the entry `enclosing`, or NULL. */
static const char *find_fault(const Body *body, uint32_t index, uint32_t enclosing)
{
    const EhEntry *entry = &body->eh.items[index];
    uint32_t limit = enclosing == NO_INDEX ? body->code.count : body->eh.items[enclosing].end;

    if (entry->parent != enclosing || entry->end > limit)
        return "does not nest in its parent";
    if (entry->end <= entry->start)
        return "is empty";
    if (entry->region > index || !are_of_one_region(body, entry, &body->eh.items[entry->region]))
        return "differs from the first entry of its region";
    if (entry->funclet != NO_INDEX && entry->catches.count)
        return "is both a try and a fault";
    if (entry->funclet != NO_INDEX && (entry->funclet == 0 || entry->funclet >= body->code.count))
        return "has no funclet at its offset";
    if (entry->iterator != NO_INDEX && (entry->funclet == NO_INDEX || entry->iterator >= body->iterator_count))
        return "cannot free its iterator";
    VEC_EACH (clause, entry->catches) {
        if (clause->handler >= body->code.count)
            return "has a handler outside the code";
    }
    return NULL;
}

bool verify_eh_table(Verifier *verifier)
{
    Body *body = verifier->body;
    const EhEntry *entries = body->eh.items;
    uint32_t innermost = NO_INDEX, next = 0;

    body->first_funclet = body->code.count;
    for (uint32_t at = 0; at < body->code.count; at++)
        body->states[at].eh = NO_INDEX;
    for (uint32_t at = 0; body->eh.count && at < body->code.count; at++) {
        while (innermost != NO_INDEX && entries[innermost].end == at)
            innermost = entries[innermost].parent;
        for (; next < body->eh.count && entries[next].start == at; innermost = next++) {
            const char *fault = find_fault(body, next, innermost);
            if (fault)
                return fail(verifier->error, "EH entry %u %s", next, fault);
            body->first_funclet = MIN(body->first_funclet, entries[next].funclet);
        }
        body->states[at].eh = innermost;
    }
    return next == body->eh.count || fail(verifier->error, "EH entry %u is out of order", next);
}
