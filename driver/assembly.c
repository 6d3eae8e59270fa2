#include "driver/assembly.h"

#include "emit/emit.h"
#include "repr/declaration_check.h"

static bool verify_unit(const AssembledUnit *assembled, Diagnostic *error)
{
    EmittedUnit *emitted = emit_unit(assembled->unit, error);
    /* A dump of PHP may declare a name twice, for the runtime to report. */
    bool is_sound = emitted && (assembled->is_verbatim || unit_check_declarations(assembled->unit, error));

    emitted_unit_free(emitted);
    return is_sound;
}

static bool verify_units(const Assembly *assembly, Diagnostic *error)
{
    VEC_EACH (each, assembly->units) {
        if (!verify_unit(each, error)) {
            if (!error->range.line)
                error->range = each->range;
            return false;
        }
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
