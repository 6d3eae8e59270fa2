/* analysis/walk_builtins.c: what is known of calls to builtins, beyond their declared return types. */
#include "analysis/walk.h"
#include "model/builtin.h"

enum {
    MOST_FOLDED_ARGUMENTS = 8
};

/* A builtin of one argument, which is quiet for those kinds. */
typedef struct Measure {
    char name[8];
    KindMask quiet_kinds;
    Range result;
} Measure;

static const Measure *find_measure(const String *name)
{
    static const Measure measures[] = {
        {"strlen", MAY_BE_STRING, {0, STRING_MAX_LENGTH}},
        {"count", MAY_BE_ARRAY, {0, ARRAY_MAX_COUNT}},
        {"sizeof", MAY_BE_ARRAY, {0, ARRAY_MAX_COUNT}},
        {"ord", 0, {0, UINT8_MAX}},
    };

    for (const Measure *each = measures; each < measures + COUNT_OF(measures); each++) {
        if (strcmp(each->name, name->data) == 0)
            return each;
    }
    return NULL;
}

/* The text of a float depends on a setting, so a builtin that is given one is folded only to a number. */
static bool fold_call(Walk *walk, const FuncInfo *builtin)
{
    const OptimizeOptions *options = &walk->index->options;
    Value args[MOST_FOLDED_ARGUMENTS], result;
    bool has_float = false;

    if (!options->fold_builtin || builtin->effects || !(builtin->flags & FUNC_NATIVE) ||
        walk->inputs.count > COUNT_OF(args) || type_may_be(walk->result, MAY_BE_OBJECT | MAY_BE_RESOURCE))
        return false;
    for (uint32_t i = 0; i < walk->inputs.count; i++) {
        Type type = walk_value(walk, i);
        if (!type_constant(type, &args[i]))
            return false;
        has_float |= type_may_be(type, MAY_BE_DOUBLE) ||
                     (type_may_be(type, MAY_BE_ARRAY) && (shape_of(type).values & (MAY_BE_DOUBLE | MAY_BE_ARRAY)));
    }
    if ((has_float && !type_is(walk->result, MAY_BE_NUMBER)) ||
        !options->fold_builtin(options->fold_context, builtin->name, args, walk->inputs.count,
                               &walk->constants->literals, &result))
        return false;
    walk->result = constant_type_take(walk->constants, result);
    return true;
}

void walk_builtin(Walk *walk, const FuncInfo *builtin, bool is_entered_quietly)
{
    KindMask tested = walk->inputs.count == 1 ? builtin_tested_kinds(builtin->name) : 0;
    const Measure *measure = walk->inputs.count == 1 ? find_measure(builtin->name) : NULL;
    bool is_quiet = false;

    if (tested && is_entered_quietly) {
        walk_test_kinds(walk, tested);
        return;
    }
    /* Only a Countable can give a count out of range. */
    if (measure && (measure->quiet_kinds != MAY_BE_ARRAY || type_is(walk->inputs.items[0].type, MAY_BE_ARRAY))) {
        walk->result = type_of_range(measure->result);
        is_quiet = type_is(walk_value(walk, 0), measure->quiet_kinds);
    }
    if (!is_entered_quietly || !(fold_call(walk, builtin) || is_quiet))
        walk->impact = IMPACT_ANY;
}
