/* bytecode/verify.c: the rules for a function as a whole, and the comparison of stored tables with derived ones. */
#include "bytecode/verify.h"

bool verify_signature(const FuncInfo *info, Diagnostic *error)
{
    if (info->required_count > info->params.count)
        return fail(error, "%u of %u parameters cannot be required", info->required_count, info->params.count);
    for (uint32_t i = 0; i + 1 < info->params.count; i++) {
        if (info->params.items[i].flags & PARAM_VARIADIC)
            return fail(error, "parameter %u is variadic but not the last", i);
    }
    return true;
}

static bool verify_frame(const Verifier *verifier)
{
    const FuncInfo *info = verifier->info;
    const Body *body = verifier->body;

    if (!body->code.count)
        return fail(verifier->error, "the function has no code");
    if (body->locals.count < info->params.count || body->default_entries.count != info->params.count)
        return fail(verifier->error, "each parameter needs a local and a place for its DV entry");
    VEC_EACH (capture, info->captures) {
        if (capture->local < info->params.count || capture->local >= body->locals.count)
            return fail(verifier->error, "local %u cannot be captured", capture->local);
    }
    return true;
}

bool verify_and_derive(Verifier *verifier)
{
    verifier->at = NO_INDEX;
    return verify_frame(verifier) && verify_eh_table(verifier) && verify_flow(verifier);
}

static bool compare_tables(const Body *stored, const Body *derived, Diagnostic *error)
{
    if (stored->max_stack_cells != derived->max_stack_cells)
        return fail(error, "max_stack_cells is %u, but the code needs %u", stored->max_stack_cells,
                    derived->max_stack_cells);
    if (stored->has_calls != derived->has_calls)
        return fail(error, "the flag for calls does not match the code");
    if (stored->fpi.count != derived->fpi.count ||
        (stored->fpi.count && memcmp(stored->fpi.items, derived->fpi.items, stored->fpi.count * sizeof(FpiEntry)) != 0))
        return fail(error, "the FPI table does not match the code");
    for (uint32_t i = 0; i < stored->eh.count; i++) {
        const EhEntry *claimed = &stored->eh.items[i], *found = &derived->eh.items[i];
        if (claimed->depth != found->depth || claimed->calls != found->calls)
            return fail(error, "the depth or the pending calls of EH entry %u do not match the code", i);
    }
    return true;
}

bool verify_stored_body(Verifier *verifier)
{
    Body *body = verifier->body;

    for (verifier->at = 0; verifier->at < body->code.count; verifier->at++) {
        if (!verify_instruction(verifier, &body->code.items[verifier->at], body->code.count))
            return false;
    }
    Body stored = *body;
    stored.eh.items = arena_copy(verifier->scratch, body->eh.items, body->eh.count * sizeof(EhEntry));
    if (!verify_and_derive(verifier) || !compare_tables(&stored, body, verifier->error))
        return false;
    body->fpi = stored.fpi; /* the equal table that outlives the scratch arena */
    return true;
}
