/* api/compiler/literals.c: interning a front end's values in its unit. */
#include "api/compiler/handles.h"
#include "api/shared/values.h"

bool unit_text(KilnUnit *unit, const KilnValue *given, String **text)
{
    Slice bytes;

    if (!text_import(given, &bytes, &unit->mistake))
        return false;
    *text = unit_string(unit->unit, bytes);
    return true;
}

bool unit_literal(KilnUnit *unit, const KilnValue *given, Value *literal)
{
    String *text;

    if (scalar_import(given, literal))
        return true;
    if (given->kind == KILN_STRING) {
        if (!unit_text(unit, given, &text))
            return false;
        *literal = value_string(text);
        return true;
    }
    if (!value_check(given, NULL, &unit->mistake))
        return false;

    /* Importing a checked value raises nothing, so the context needs no hooks. */
    Context scratch;
    context_init(&scratch, NULL);
    *literal = literal_value(&unit->unit->literals, value_import(&scratch, given));
    context_destroy(&scratch);
    return true;
}
