#include "runtime/vm/stitch/choose.h"

#include <stdlib.h>

static int compare_key(const void *key, const void *stencil)
{
    uint64_t wanted = *(const uint64_t *)key, found = ((const Stencil *)stencil)->key;
    return (wanted > found) - (wanted < found);
}

const Stencil *stencil_with_key(uint64_t key)
{
    return bsearch(&key, stencils, stencil_count, sizeof(Stencil), compare_key);
}

/* The letters of the InputForms that are true of an input, the sharpest first. */
static const char *fitting_forms(const Code *code, const Op *op, Field field, bool is_written)
{
    static const char by_proof[][6] = {"cr", "vcr", "uvcr", "nuvcr"};
    int32_t offset = op_offset(op, field);

    switch (op_source(op, field)) {
    case SOURCE_CELL: return offset ? by_proof[op_proof(op, field)] : "or";
    case SOURCE_TEMP: return (uint32_t)offset >= code->layout.starts[AREA_STACK] ? "tr" : "mr";
    case SOURCE_THIS: return "s";
    default:
        if (is_written)
            return "p";
        return ((const Value *)op_displaced(op, offset))->tag == KIND_INT ? "il" : "l";
    }
}

static InputForm choose_form(const Code *code, const Op *op, Field field)
{
    const char *listed = listed_forms(stencil_cases(op->kind), field);
    size_t count = strcspn(listed, " ");

    if (*listed == INPUT_NONE)
        return INPUT_NONE;
    for (const char *form = fitting_forms(code, op, field, field_is_written(op->kind, field)); *form; form++) {
        if (memchr(listed, *form, count))
            return (InputForm)*form;
    }
    return INPUT_ANY;
}

const Stencil *stencil_for(const Code *code, const Op *op, Variant variant)
{
    const StencilCases *cases = stencil_cases(op->kind);
    StencilCase which = {.kind = op->kind,
                         .variant = variant,
                         .options = op->options & cases->options,
                         .choice = op->choice < cases->choices ? op->choice : 0};

    for (Field field = 0; field < FIELD_COUNT; field++)
        which.forms[field] = choose_form(code, op, field);
    const Stencil *stencil = stencil_with_key(stencil_key(which));
    if (stencil)
        return stencil;
    for (Field field = 0; field < FIELD_COUNT; field++)
        which.forms[field] = INPUT_ANY;
    return stencil_with_key(stencil_key(which));
}
