/* analysis/passes/construct.c: where a constructor only stores its parameters and literals in plain properties, the
 * caller does that itself.
 *
 * The object is still made before the arguments are evaluated, so ids and failures are as they were. Nothing else can
 * have seen it, so each store finds the default and can neither throw nor run code: no trace could show the call.
 */
#include "analysis/passes/passes.h"
#include "model/function.h"

enum {
    MOST_STORES = 16
};

/* One cell of a Construct. Those of the parameters come first, in their order. */
typedef struct Cell {
    String *property;
    const Value *literal; /* NULL for an argument that the caller passes */
} Cell;

typedef struct Plan {
    Cell cells[MOST_STORES];
    uint32_t count;
} Plan;

/* A builtin ancestor may treat its properties in its own way. */
static bool has_known_ancestry(const IndexedClass *class)
{
    while (class->parent && !(class->info->flags & CLASS_NATIVE))
        class = class->parent;
    return !class->info->parent && !(class->info->flags & CLASS_NATIVE);
}

/* The constructor's own class must have the declaration that counts, as only that may set a readonly property. */
static bool takes_as_it_is(const Walk *walk, const String *name, Type value)
{
    const Callee *callee = &walk->callee;
    const PropertyInfo *property = find_exactly(&callee->func->class->properties, name);
    Scope scope = {.class = callee->func->class};

    for (const IndexedClass *heir = callee->made; heir != scope.class; heir = heir->parent) {
        if (!heir || heir->info->traits.count || find_exactly(&heir->properties, name))
            return false;
    }
    for (const IndexedClass *class = scope.class; class; class = class->parent) {
        const PropertyInfo *declared = find_exactly(&class->properties, name);
        if ((class != scope.class && class->info->traits.count) ||
            (declared && (declared->hooks[HOOK_GET] || declared->hooks[HOOK_SET])))
            return false;
    }
    return property && !(property->modifiers & MOD_STATIC) && !property->default_value.function &&
           type_meets_constraint(value, &property->constraint);
}

static bool is_planned(const Plan *plan, const String *property)
{
    for (uint32_t i = 0; i < plan->count; i++) {
        if (plan->cells[i].property && string_equal(plan->cells[i].property, property))
            return true;
    }
    return false;
}

static bool plan_store(const Walk *walk, Plan *plan, const PropertyStore *store)
{
    bool is_parameter = store->parameter != NO_INDEX;
    uint32_t at = is_parameter ? store->parameter : plan->count;
    const Value *literal = is_parameter ? NULL : &store->literal;

    if (at >= MOST_STORES || plan->cells[at].property || is_planned(plan, store->name) || !key_text(store->name).string)
        return false;
    if (is_parameter && at >= walk->inputs.count) {
        const ParamInfo *param = &walk->callee.info->params.items[at];
        literal = &param->default_value.value;
        if (literal->tag == KIND_UNINIT || (param->flags & PARAM_BY_REF) ||
            !type_meets_constraint(type_of_literal(*literal), &param->constraint))
            return false;
    }
    plan->cells[at] = (Cell){store->name, literal};
    plan->count += !is_parameter;
    Type value = literal ? type_of_literal(*literal) : walk->inputs.items[at].type;
    return !type_may_be(value, MAY_BE_REF) && takes_as_it_is(walk, store->name, value);
}

/* Each parameter must go to one property: an argument that the constructor dropped could run a destructor. */
static bool make_plan(const Walk *walk, Plan *plan)
{
    const IndexedFunc *constructor = walk->callee.func;

    *plan = (Plan){.count = walk->callee.info->params.count};
    if (plan->count > MOST_STORES)
        return false;
    VEC_EACH (store, constructor->stores) {
        if (!plan_store(walk, plan, store))
            return false;
    }
    return plan->count == constructor->stores.count;
}

bool replace_constructor(Rewriter *rewriter, const Instruction *instruction)
{
    const Walk *walk = rewriter->walk;
    const Callee *callee = &walk->callee;
    Value names[MOST_STORES];
    Plan plan;

    if (instruction->op != OP_Call || !callee->made || !callee->func->stores.count ||
        (callee->info->flags & (FUNC_DEPRECATED | FUNC_NO_DISCARD | FUNC_GENERATOR | FUNC_RETURNS_REF)) ||
        function_is_variadic(callee->info) || !walk_arguments_fit(walk, instruction) ||
        !has_known_ancestry(callee->made) || !make_plan(walk, &plan))
        return false;
    for (uint32_t i = 0; i < plan.count; i++) {
        names[i] = value_string(plan.cells[i].property);
        if (plan.cells[i].literal)
            rewriter_append_literal(rewriter, *plan.cells[i].literal, instruction);
    }
    Instruction construct = {
        .op = OP_Construct,
        .imm = {{.index = plan.count}, {.keys = rewriter_keys(rewriter, names, plan.count, VALUE_NULL)}}};
    rewriter_append(rewriter, construct, instruction, false);
    return count_change(rewriter->optimizer, PASS_CONSTRUCT);
}
