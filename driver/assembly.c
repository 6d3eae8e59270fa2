#include "driver/assembly.h"

#include "emit/emit.h"

static bool verify_units(const Assembly *assembly, Diagnostic *error)
{
    VEC_EACH (each, assembly->units) {
        EmittedUnit *emitted = emit_unit(each->unit, error);
        if (!emitted) {
            if (!error->range.line)
                error->range = each->range;
            return false;
        }
        emitted_unit_free(emitted);
    }
    return true;
}

bool assemble_and_verify(Slice path, Slice text, AsmOptions options, Assembly *assembly, Diagnostic *error)
{
    if (!assemble(path, text, options, assembly, error))
        return false;
    if (verify_units(assembly, error))
        return true;
    assembly_free(assembly);
    if (options.ignores_positions)
        return false;

    /* The same fault is found again, now with its place in the text. */
    diagnostic_free(error);
    options.ignores_positions = true;
    return assemble_and_verify(path, text, options, assembly, error);
}
