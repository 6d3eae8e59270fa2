/* runtime/vm/lower/paths.c: lowering member paths to a chain of Ops, one for each access.
 *
 * All Ops but the last only borrow, so the chain can still give up as a whole. Temporaries that they have read are
 * released after the last.
 */
#include "runtime/loader/declarations.h"
#include "runtime/vm/lower/lowering.h"
#include "runtime/vm/member/lookup.h"
#include "runtime/vm/register/caches.h"
#include "runtime/vm/register/call_fallbacks.h"
#include "runtime/vm/register/fallbacks.h"
#include "runtime/vm/register/op_objects.h"

typedef struct Chain {
    Lowering *l;
    const Path *path;
    uint32_t at;  /* the next access */
    Input holder; /* of what the accesses so far lead to */
    uint8_t options;
    uint32_t borrowed_end; /* the temporaries from the step's base up to here are still to be released */
    Property *static_property;
    String *global;
    PropertyCache *cache; /* of the PlaceProperty, if there is one */
} Chain;

Class *known_class_operand(const Lowering *l, Operand operand)
{
    if (operand_is_literal(operand, MAY_BE_STRING))
        return class_find(l->vm, string_slice(operand.literal->string));
    if (operand_kind(operand) == OPERAND_SELF)
        return l->scope;
    return operand_kind(operand) == OPERAND_PARENT && l->scope ? l->scope->parent : NULL;
}

static Property *known_static_property(const Lowering *l, const Path *path)
{
    Class *class = known_class_operand(l, path->class);

    if (!class || !class->is_prepared || class->kind == CLASS_TRAIT || !operand_is_literal(path->base, MAY_BE_STRING))
        return NULL;
    return static_property_find_accessible(class, path->base.literal->string, l->scope);
}

/* False for a path that register code does not handle. */
static bool chain_start(Chain *chain, Lowering *l, const Path *path, bool may_append)
{
    *chain = (Chain){.l = l, .path = path};
    if (current_step(l)->has_moves && path->count > 1)
        return false;
    for (uint32_t i = 0; i < path->count; i++) {
        const Access *access = &path->accesses[i];
        if (access->kind == ACCESS_APPEND && !(may_append && i + 1 == path->count))
            return false;
        if (access->kind == ACCESS_PROPERTY && !operand_is_literal(access->key, MAY_BE_STRING))
            return false;
    }
    if (path->base_kind == BASE_STATIC)
        return (chain->static_property = known_static_property(l, path));
    /* Evaluation at build time may refuse a global. */
    if (path->base_kind == BASE_GLOBAL && operand_is_literal(path->base, MAY_BE_STRING) && !l->vm->options.evaluation)
        return (chain->global = path->base.literal->string);
    return path->base_kind == BASE_VALUE && operand_kind(path->base) != OPERAND_MOVE;
}

static String *access_name(const Chain *chain)
{
    return chain->path->accesses[chain->at].key.literal->string;
}

/* In a hook, its own property means the stored value. */
static const Property *backing_property(const Lowering *l, const String *name)
{
    const Property *property = class_find_property(l->scope, name);
    bool is_own_hook =
        property && (property->hooks[HOOK_GET] == l->function || property->hooks[HOOK_SET] == l->function);

    return is_own_hook && property->owner == l->scope && property->slot != NO_INDEX ? property : NULL;
}

/* The property of $this that the next access means in every subclass, or NULL. */
static const Property *own_property(const Chain *chain, bool for_write)
{
    const Lowering *l = chain->l;
    const Path *path = chain->path;

    if (!l->has_this || chain->at != 0 || !path->count || path->base_kind != BASE_VALUE ||
        operand_kind(path->base) != OPERAND_THIS || path->accesses[0].kind != ACCESS_PROPERTY)
        return NULL;
    return plain_property(l->scope, access_name(chain), l->scope, for_write) ?: backing_property(l, access_name(chain));
}

/* A declared type holds for whatever a read gives. */
static Input slot_input(const Property *property)
{
    const Constraint *constraint = &property->info->constraint;
    KindMask kinds = constraint->kinds | (constraint->classes.count ? MAY_BE_OBJECT : 0);

    return (Input){
        .source = SOURCE_THIS, .offset = slot_offset(property), .type = constraint->spelling ? kinds : MAY_BE_ANY};
}

int32_t returned_slot(const Lowering *l)
{
    const Body *body = l->code->body;
    const Instruction *get = body->code.items;

    if (body->code.count != 2 || get[0].op != OP_Get || get[1].op != OP_Return || get->imm[0].path->count != 1 ||
        !operand_is_literal(get->imm[0].path->accesses[0].key, MAY_BE_STRING) || l->function->info->params.count ||
        (l->function->info->flags & (FUNC_DEPRECATED | FUNC_NO_DISCARD | FUNC_RETURNS_REF)))
        return 0;
    const Property *own = own_property(&(Chain){.l = (Lowering *)l, .path = get->imm[0].path}, false);
    return own ? slot_offset(own) : 0;
}

static Input borrow(Chain *chain, Input input)
{
    if (input.source == SOURCE_TEMP) {
        chain->borrowed_end = (uint32_t)input.offset + sizeof(Value);
        input.source = SOURCE_CELL;
    }
    return input;
}

static bool is_field(Input key)
{
    return input_is_literal(key, MAY_BE_STRING) && key_text(key.literal.string).string;
}

/* Where the path starts at a local that only holds objects of one class. */
static void fix_slot(const Chain *chain, Draft *read, const String *name)
{
    const Lowering *l = chain->l;
    Operand base = chain->path->base;

    if (chain->path->base_kind != BASE_VALUE || operand_kind(base) != OPERAND_LOCAL || (l->scope && !l->has_self))
        return;
    InferredType type = l->code->body->locals.items[operand_local(base)].type;
    Class *class = type.bits & TYPE_EXACT_CLASS ? class_find(l->vm, string_slice(type.class_name)) : NULL;
    const Property *property = class && class->is_plain ? plain_property(class, name, l->scope, false) : NULL;
    if (!property)
        return;
    read->op.choice = CHOICE_FIXED_SLOT;
    read->op.x.class = class;
    read->op.c = slot_offset(property);
}

/* Drafts the next access as one of the three Ops. The last of a chain consumes its inputs. */
static Draft *draft_read(Chain *chain, RegisterOp element, RegisterOp field, RegisterOp property, bool is_last)
{
    const Access *access = &chain->path->accesses[chain->at++];
    Input holder = is_last ? chain->holder : borrow(chain, chain->holder);
    Input key = operand_input(chain->l, access->key);
    Draft *read;

    if (access->kind == ACCESS_PROPERTY) {
        read = draft_with(chain->l, property, holder);
        set_input(read, FIELD_D, key);
        if (chain->at == 1)
            fix_slot(chain, read, key.literal.string);
    } else if (is_field(key)) {
        read = draft_with(chain->l, field, holder);
        read->op.x.string = key.literal.string;
        read->op.c = (int32_t)string_hash(key.literal.string);
    } else {
        read = draft_with(chain->l, element, holder);
        set_input(read, FIELD_C, is_last ? key : borrow(chain, key));
    }
    read->op.options = chain->options;
    return read;
}

static void hold_in_scratch(Chain *chain, Draft *peek)
{
    peek->op.a = (int32_t)scratch_cell(chain->l);
    chain->holder = cell_input(scratch_cell(chain->l));
}

/* Makes `holder` what the base and the first `count` accesses lead to, borrowed. */
static void peek_through(Chain *chain, uint32_t count)
{
    const Property *own = count ? own_property(chain, false) : NULL;

    if (own) {
        chain->holder = slot_input(own);
        chain->at = 1;
    } else if (chain->static_property) {
        Draft *peek = draft(chain->l, R_PeekStatic);
        peek->op.x.place = &chain->static_property->static_value;
        hold_in_scratch(chain, peek);
    } else if (chain->global) {
        Draft *peek = draft(chain->l, R_PeekGlobal);
        peek->op.x.string = chain->global;
        hold_in_scratch(chain, peek);
    } else {
        chain->holder = operand_input(chain->l, chain->path->base);
    }
    while (chain->at < count)
        hold_in_scratch(chain, draft_read(chain, R_PeekElement, R_PeekField, R_PeekProperty, false));
}

static Draft *draft_release(const Chain *chain, RegisterOp kind)
{
    Draft *release = draft(chain->l, kind);

    release->op.b = (int32_t)current_step(chain->l)->base;
    release->op.c = (int32_t)chain->borrowed_end;
    release->op.d = (int32_t)scratch_cell(chain->l);
    return release;
}

static void finish_with_result(const Chain *chain, Draft *last, bool is_test, bool negated)
{
    if (chain->borrowed_end) {
        last->op.a = (int32_t)scratch_cell(chain->l);
        last->op.options |= negated ? OPTION_NEGATES : 0;
        draft_result(chain->l, draft_release(chain, R_Finish));
    } else if (is_test) {
        draft_test(chain->l, last, negated);
    } else {
        draft_result(chain->l, last);
    }
}

static bool select_presence_test(Chain *chain, Opcode op)
{
    const Path *path = chain->path;

    if (op == OP_Isset && path->count && path->accesses[path->count - 1].kind == ACCESS_ELEMENT) {
        peek_through(chain, path->count - 1);
        finish_with_result(chain, draft_read(chain, R_IssetElement, R_IssetField, R_Steps, true), true, false);
        return true;
    }
    if (!path->count && operand_kind(path->base) == OPERAND_STACK)
        return false;
    peek_through(chain, path->count);
    Draft *test = draft_with(chain->l, op == OP_Isset ? R_IsNull : R_IsTrue, chain->holder);
    /* An unset property may have a magic accessor. */
    test->op.options = chain->holder.source == SOURCE_THIS ? 0 : OPTION_QUIET;
    finish_with_result(chain, test, true, true);
    return true;
}

/* Drafts an access to `$object->$name`, or returns false for any other path. */
static bool select_access_by_name(Lowering *l, const Path *path, Routine *routine)
{
    if (path->count != 1 || path->base_kind != BASE_VALUE || path->accesses[0].kind != ACCESS_PROPERTY ||
        operand_kind(path->accesses[0].key) == OPERAND_LITERAL || current_step(l)->has_moves)
        return false;

    Draft *access = draft_routine(l, routine, operand_input(l, path->base));
    set_input(access, FIELD_C, operand_input(l, path->accesses[0].key));
    if (routine == routine_set_by_name)
        set_input(access, FIELD_D, operand_input(l, current_immediates(l)[1].operand));
    draft_result(l, access);
    return true;
}

bool select_read(Lowering *l, Opcode op, const Path *path)
{
    Chain chain;

    if (op == OP_Get && path->base_kind == BASE_VARIABLE && !path->count && !l->vm->options.evaluation) {
        draft_result(l, draft_routine(l, routine_get_variable, operand_input(l, path->base)));
        return true;
    }
    if ((op == OP_Get && select_access_by_name(l, path, routine_get_by_name)) ||
        (op == OP_Isset && select_access_by_name(l, path, routine_isset_by_name)))
        return true;
    if (path->base_kind == BASE_STATIC && !path->count && (op == OP_Get || op == OP_Isset) &&
        select_static_member(l, op == OP_Get ? routine_get_static : routine_isset_static, path->class, path->base))
        return true;
    if (!chain_start(&chain, l, path, false))
        return false;
    chain.options = op == OP_Get ? 0 : OPTION_QUIET;
    /* A deferred local that is unset warns, and a quiet base would not. */
    if (op != OP_Get && operand_kind(path->base) == OPERAND_STACK)
        flush_deferred(l);
    if (op == OP_Isset || op == OP_Empty)
        return select_presence_test(&chain, op);

    const Property *own = path->count == 1 ? own_property(&chain, false) : NULL;
    Draft *last;
    if (own && op == OP_Get) {
        defer(l, slot_input(own));
        return true;
    }
    if (own) {
        last = draft_with(l, R_Copy, slot_input(own));
    } else if (path->count) {
        peek_through(&chain, path->count - 1);
        last = draft_read(&chain, R_GetElement, R_GetField, R_GetProperty, true);
    } else if (chain.static_property) {
        last = draft(l, R_GetStatic);
        last->op.x.place = &chain.static_property->static_value;
    } else if (chain.global) {
        peek_through(&chain, 0);
        last = draft_with(l, R_Copy, chain.holder);
    } else if (operand_kind(path->base) == OPERAND_LOCAL) {
        last = draft_with(l, R_Copy, operand_input(l, path->base));
    } else {
        return false;
    }
    finish_with_result(&chain, last, false, false);
    return true;
}

/* One more than the position of the last property access, or 0. What lies before that is only read. */
static uint32_t last_property_end(const Path *path)
{
    uint32_t end = path->count;
    while (end && path->accesses[end - 1].kind != ACCESS_PROPERTY)
        end--;
    return end;
}

static PropertyCache *new_property_cache(const Chain *chain, const Property *property)
{
    PropertyCache *cache = ARENA_NEW(chain->l->code->arena, PropertyCache);

    if (property)
        property_cache_fill(cache, property);
    else
        cache->name = access_name(chain);
    return cache;
}

static void hold_in_place(Chain *chain)
{
    chain->holder = (Input){.source = SOURCE_PLACE, .is_place = true};
}

/* Makes `holder` the place that the base and the first `count` accesses lead to. */
static void place_through(Chain *chain, uint32_t count)
{
    uint32_t property_end = last_property_end(chain->path);
    const Property *own = property_end == 1 ? own_property(chain, true) : NULL;

    if (own && !(own->modifiers & MOD_READONLY)) {
        chain->holder = slot_input(own);
        chain->at = 1;
    } else if (property_end) {
        peek_through(chain, property_end - 1);
        chain->cache = new_property_cache(chain, NULL);
        draft_with(chain->l, R_PlaceProperty, borrow(chain, chain->holder))->op.x.property = chain->cache;
        chain->at++;
        hold_in_place(chain);
    } else if (chain->static_property) {
        draft(chain->l, R_PlaceStatic)->op.x.place = &chain->static_property->static_value;
        hold_in_place(chain);
    } else if (chain->global) {
        draft(chain->l, R_PlaceGlobal)->op.x.string = chain->global;
        hold_in_place(chain);
    } else {
        chain->holder = operand_input(chain->l, chain->path->base);
    }
    while (chain->at < count) {
        Input key = borrow(chain, operand_input(chain->l, chain->path->accesses[chain->at++].key));
        set_input(draft_with(chain->l, R_PlaceElement, chain->holder), FIELD_C, key);
        hold_in_place(chain);
    }
}

static Draft *draft_store(Chain *chain)
{
    Lowering *l = chain->l;
    const Path *path = chain->path;
    const Access *last = path->count ? &path->accesses[path->count - 1] : NULL;
    const Property *own = path->count == 1 ? own_property(chain, true) : NULL;
    Draft *store;

    if (!last || own) {
        store = draft(l, own ? R_SetOwnProperty : R_SetStatic);
        store->op.c = own ? slot_offset(own) : 0;
        store->op.x.property = new_property_cache(chain, own ? own : chain->static_property);
    } else if (last->kind == ACCESS_PROPERTY) {
        peek_through(chain, path->count - 1);
        store = draft_with(l, R_SetProperty, chain->holder);
        store->op.x.property = new_property_cache(chain, NULL);
    } else {
        place_through(chain, path->count - 1);
        store = draft_with(l, last->kind == ACCESS_APPEND ? R_Append : R_SetElement, chain->holder);
        if (last->kind == ACCESS_ELEMENT)
            set_input(store, FIELD_C, operand_input(l, last->key));
    }
    Input value = operand_input(l, current_immediates(l)[1].operand);
    set_input(store, FIELD_D, value);
    if (!last || own) {
        const PropertyCache *cache = store->op.x.property;
        store->op.options = (input_read_type(value) & MAY_BE_ANY & ~cache->kinds ? 0 : OPTION_CHECKED) |
                            (cache->is_readonly ? OPTION_READONLY : 0);
    }
    return store;
}

static void finish_without_result(const Chain *chain)
{
    if (chain->borrowed_end)
        draft_release(chain, R_ReleaseRange);
}

static bool select_set(Chain *chain)
{
    Lowering *l = chain->l;

    if (path_is_bare(chain->path, OPERAND_LOCAL)) {
        Draft *assign = draft_with(l, R_AssignAndKeep, operand_input(l, chain->path->base));
        set_input(assign, FIELD_C, operand_input(l, current_immediates(l)[1].operand));
        draft_result(l, assign);
        return true;
    }
    if (chain->global && !chain->path->count) {
        Draft *assign = draft_routine(l, routine_set_global, operand_input(l, chain->path->base));
        set_input(assign, FIELD_D, operand_input(l, current_immediates(l)[1].operand));
        draft_result(l, assign);
        return true;
    }
    Draft *store = draft_store(chain);
    if (absorb_pop(l)) {
        finish_without_result(chain);
        return true;
    }
    store->op.options |= OPTION_KEEPS;
    store->op.a = (int32_t)(chain->borrowed_end ? scratch_cell(l) : current_step(l)->base);
    if (chain->borrowed_end)
        draft_result(l, draft_release(chain, R_Finish));
    return true;
}

static RegisterOp update_op(Operator kind)
{
    switch (kind) {
    case OPERATOR_ADD: return R_AddTo;
    case OPERATOR_SUBTRACT: return R_SubtractFrom;
    case OPERATOR_CONCAT: return R_ConcatTo;
    default: return R_Update;
    }
}

static bool select_set_op(Chain *chain)
{
    const Immediate *imm = current_immediates(chain->l);

    if (!absorb_pop(chain->l))
        return false;
    place_through(chain, chain->path->count);
    Draft *update = draft_with(chain->l, update_op(imm[1].index), chain->holder);
    set_input(update, FIELD_C, operand_input(chain->l, imm[2].operand));
    update->op.d = (int32_t)imm[1].index;
    finish_without_result(chain);
    return true;
}

static bool select_inc_dec(Chain *chain)
{
    IncDec kind = current_immediates(chain->l)[1].index;
    int64_t change = kind == PRE_INCREMENT || kind == POST_INCREMENT ? 1 : -1;

    place_through(chain, chain->path->count);
    if (absorb_pop(chain->l)) {
        set_input(draft_with(chain->l, R_AddTo, chain->holder), FIELD_C, literal_input(value_int(change)));
        finish_without_result(chain);
        return true;
    }
    Draft *update = draft_with(chain->l, R_IncDec, chain->holder);
    update->op.x.integer = change;
    update->op.options = kind == POST_INCREMENT || kind == POST_DECREMENT ? OPTION_POSTFIX : 0;
    finish_with_result(chain, update, false, false);
    return true;
}

static bool select_unset(Chain *chain)
{
    const Path *path = chain->path;

    if (path->count == 1 && path->base_kind == BASE_VALUE && path->accesses[0].kind == ACCESS_PROPERTY) {
        Draft *unset = draft_routine(chain->l, routine_unset_property, operand_input(chain->l, path->base));
        unset->literals[FIELD_D] = value_string(access_name(chain));
        unset->op.a = (int32_t)scratch_cell(chain->l);
        return true;
    }
    if (!path->count || path->accesses[path->count - 1].kind != ACCESS_ELEMENT)
        return false;
    place_through(chain, path->count - 1);
    Input key = operand_input(chain->l, path->accesses[path->count - 1].key);
    set_input(draft_with(chain->l, R_UnsetElement, chain->holder), FIELD_C, key);
    finish_without_result(chain);
    return true;
}

static bool select_box(Chain *chain)
{
    const Path *path = chain->path;
    const Property *known = path->count ? own_property(chain, true) : chain->static_property;

    place_through(chain, path->count);
    Draft *box = draft_with(chain->l, R_Box, chain->holder);
    /* A reference to a typed property has to know of it. */
    if (path->count == last_property_end(path) && (known || chain->cache))
        box->op.x.property = chain->cache ? chain->cache : new_property_cache(chain, known);
    finish_with_result(chain, box, false, false);
    return true;
}

bool select_bind(Lowering *l)
{
    const Immediate *imm = current_immediates(l);

    if (!path_is_bare(imm[0].path, OPERAND_LOCAL) || operand_kind(imm[1].operand) != OPERAND_STACK || !absorb_pop(l))
        return false;
    flush_deferred(l);
    Draft *bind = draft_routine(l, routine_bind_local, operand_input(l, imm[0].path->base));
    bind->op.a = bind->op.c = (int32_t)current_step(l)->base;
    return true;
}

bool select_write(Lowering *l, Opcode op, const Path *path)
{
    Chain chain;

    if ((op == OP_Set && select_access_by_name(l, path, routine_set_by_name)) ||
        (op == OP_Box && select_access_by_name(l, path, routine_box_by_name)))
        return true;
    if (!chain_start(&chain, l, path, op == OP_Set))
        return false;
    if (!last_property_end(path) && !chain.global) {
        bool is_writable = chain.static_property ? property_is_settable(chain.static_property, l->scope)
                                                 : operand_kind(path->base) == OPERAND_LOCAL;
        if (!is_writable)
            return false;
    }
    /* A longer chain separates arrays before it takes the value, which a deferred read may find among them. */
    if (op == OP_Set && path->count > 1 && l->deferred_count &&
        l->deferred[l->deferred_count - 1].input.source != SOURCE_LITERAL &&
        operand_kind(current_immediates(l)[1].operand) == OPERAND_STACK)
        flush_deferred(l);

    switch (op) {
    case OP_Set: return select_set(&chain);
    case OP_SetOp: return select_set_op(&chain);
    case OP_IncDec: return select_inc_dec(&chain);
    case OP_Unset: return select_unset(&chain);
    default: return select_box(&chain);
    }
}
