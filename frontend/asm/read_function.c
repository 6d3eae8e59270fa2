/* frontend/asm/read_function.c: a function: its locals, labels, regions and funclets.
 *
 * Nested braces are kept on a stack of their own, so their depth has no limit.
 */
#include "base/spelling.h"
#include "bytecode/repo.h"
#include "frontend/asm/assembler.h"

/* Locals */

static NameMap *locals_like(FunctionScope *scope, AsmToken token)
{
    return token.kind == ASM_TEMPORARY ? &scope->temporaries : &scope->locals;
}

static AsmToken read_local_name(Scanner *in)
{
    return scan_kind(in, in->token.kind == ASM_TEMPORARY ? ASM_TEMPORARY : ASM_LOCAL, "a local: $name or %name");
}

uint32_t read_local(Assembler *as)
{
    AsmToken token = read_local_name(&as->in);
    const NameMap *locals = locals_like(as->scope, token);
    const AsmName *local = name_map_find(locals, token.value);
    Suggestions near = {.wanted = token.value};

    if (local)
        return local->index;
    VEC_EACH (entry, locals->entries)
        suggestions_offer(&near, &as->arena, (Slice){entry->name, entry->length});
    scan_fail(&as->in, token.range, "no 'local' or 'param' declares %.*s%s", SLICE_ARGS(token.text),
              suggestions_text(&near, &as->arena));
    return 0;
}

uint32_t read_declared_local(Assembler *as)
{
    AsmToken token = read_local_name(&as->in);
    bool is_new;
    AsmName *local = find_name(as, locals_like(as->scope, token), token, &is_new);

    if (is_new)
        local->index =
            func_add_local(as->scope->func, token.kind == ASM_LOCAL ? unit_string(as->unit, token.value) : NULL);
    return local->index;
}

static void read_local_declarations(Assembler *as)
{
    do {
        uint32_t index = read_declared_local(as);
        LocalInfo *local = &as->scope->func->locals.items[index];
        if (scan_accept(&as->in, "named"))
            local->name = read_string(as);
        if (scan_accept(&as->in, ":"))
            local->type = read_type(as);
    } while (scan_accept(&as->in, ","));
}

/* Gives the parameter that was just read its local. One whose name is taken is known by its position, as %2. */
static void declare_parameter(Assembler *as, SourceRange range)
{
    FunctionScope *scope = as->scope;
    Func *func = scope->func;
    String *name = VEC_LAST(func->info.params).name;
    AsmToken token = {.kind = ASM_LOCAL, .value = string_slice(name)};
    bool is_new;

    if (func->locals.count != func->default_entries.count)
        scan_fail(&as->in, range, "parameters come before all other locals");
    if (name_map_find(&scope->locals, token.value))
        token = (AsmToken){ASM_TEMPORARY, .value = slice_of(arena_format(&as->arena, "%u", func->locals.count))};
    find_name(as, locals_like(scope, token), token, &is_new)->index = func_add_local(func, name);
    VEC_PUSH(&as->unit->arena, func->default_entries, NO_INDEX);
}

uint32_t read_iterator(Assembler *as)
{
    Func *func = as->scope->func;
    uint32_t iterator = (uint32_t)scan_integer(&as->in, 0, NO_INDEX - 1);

    if (!as->scope->declares_iterators)
        func->iterator_count = MAX(func->iterator_count, iterator + 1);
    return iterator;
}

/* Blocks */

static AsmName *find_label(Assembler *as, AsmToken token)
{
    bool is_new;
    AsmName *label = find_name(as, &as->scope->labels, token, &is_new);

    if (is_new)
        label->index = builder_label(&as->scope->code);
    return label;
}

uint32_t read_label(Assembler *as)
{
    return find_label(as, scan_kind(&as->in, ASM_LABEL, "a label: @name"))->index;
}

static uint32_t start_block(Assembler *as, uint32_t block)
{
    builder_start(&as->scope->code, block);
    VEC_PUSH(&as->unit->arena, as->scope->block_order, block);
    return block;
}

static uint32_t start_new_block(Assembler *as)
{
    return start_block(as, builder_label(&as->scope->code));
}

Instruction *append_instruction(Assembler *as, Opcode op)
{
    if (!as->scope->code.block)
        start_new_block(as);
    return builder_append(&as->scope->code, op);
}

static uint32_t place_label(Assembler *as)
{
    AsmToken token = scan_kind(&as->in, ASM_LABEL, "a label: @name");
    AsmName *label = find_label(as, token);

    define_name(as, label, token);
    return start_block(as, label->index);
}

static void read_label_statement(Assembler *as)
{
    place_label(as);
    if (scan_accept(&as->in, "cold"))
        as->scope->code.block->cold = true;
    scan_expect(&as->in, ":");
}

static void read_default_entry(Assembler *as)
{
    IndexList *entries = &as->scope->func->default_entries;
    uint32_t parameter = read_local(as);

    if (parameter >= entries->count)
        scan_fail(&as->in, as->in.previous, "only a parameter has a default entry");
    else if (entries->items[parameter] != NO_INDEX)
        scan_fail(&as->in, as->in.previous, "the parameter has a default entry already");
    else
        entries->items[parameter] = start_new_block(as);
    scan_expect(&as->in, ":");
}

/* Regions and funclets */

static Nesting *open_braces(Assembler *as)
{
    FunctionScope *scope = as->scope;

    VEC_PUSH(&as->arena, scope->nesting, (Nesting){.opening = as->in.token.range, .outer_node = scope->code.node});
    scan_expect(&as->in, "{");
    return &VEC_LAST(scope->nesting);
}

static void close_braces(Assembler *as)
{
    FunctionScope *scope = as->scope;
    Nesting closed = VEC_POP(scope->nesting);

    if (closed.outer_code)
        scope->code = *closed.outer_code;
    else
        builder_move_to_node(&scope->code, closed.outer_node);
}

static void enter_region(Assembler *as, uint32_t node)
{
    open_braces(as);
    builder_move_to_node(&as->scope->code, node);
}

/* Reads the region's name, if it has one. */
static uint32_t add_region(Assembler *as)
{
    FunctionScope *scope = as->scope;
    uint32_t node = func_add_node(scope->func, scope->code.node);

    if (as->in.token.kind == ASM_REFERENCE) {
        AsmToken token = scan(&as->in);
        bool is_new;
        AsmName *region = find_name(as, &scope->regions, token, &is_new);
        define_name(as, region, token);
        region->index = node;
    }
    return node;
}

static void read_try(Assembler *as)
{
    uint32_t node = add_region(as);

    while (scan_accept(&as->in, "catch")) {
        String *class_name = as->in.token.kind == ASM_STRING ? read_string(as) : NULL;
        builder_add_catch(&as->scope->code, node, class_name, read_label(as));
    }
    enter_region(as, node);
}

static void read_fault(Assembler *as)
{
    uint32_t node = add_region(as);
    ExceptionNode *fault = &as->scope->func->nodes.items[node];

    fault->funclet = read_label(as);
    if (scan_accept(&as->in, "iterator"))
        fault->iterator = read_iterator(as);
    fault->iterator_by_ref = scan_accept(&as->in, "by_ref");
    enter_region(as, node);
}

static void read_within(Assembler *as)
{
    AsmToken token = scan_kind(&as->in, ASM_REFERENCE, "a region: #name");
    const AsmName *region = name_map_find(&as->scope->regions, token.value);

    if (region)
        enter_region(as, region->index);
    else
        scan_fail(&as->in, token.range, "no earlier 'try' or 'fault' is named %.*s", SLICE_ARGS(token.text));
}

/* The code before a funclet goes on after it, so it can be written beside its fault. */
static void read_funclet(Assembler *as)
{
    Builder *code = &as->scope->code;
    Builder *outer = arena_copy(&as->arena, code, sizeof *code);

    code->block = code->unfinished = NULL;
    code->funclet = place_label(as);
    code->func->blocks.items[code->funclet]->funclet = code->funclet;
    open_braces(as)->outer_code = outer;
}

static void read_iterator_count(Assembler *as)
{
    as->scope->func->iterator_count = scan_count(&as->in);
    as->scope->declares_iterators = true;
}

/* Functions */

static const struct {
    char keyword[12];
    void (*read)(Assembler *as);
} statements[] = {
    {"local", read_local_declarations},
    {"iterators", read_iterator_count},
    {"default", read_default_entry},
    {"try", read_try},
    {"fault", read_fault},
    {"within", read_within},
    {"funclet", read_funclet},
};

/* Instructions start with a capital, and keywords do not. */
static void read_statement(Assembler *as, OpenRecord *record)
{
    Scanner *in = &as->in;
    AsmToken first = in->token;
    const Func *func = as->scope->func;

    if (first.kind == ASM_LABEL) {
        read_label_statement(as);
        return;
    }
    if (first.kind == ASM_WORD && ascii_lower(*first.text.data) != *first.text.data) {
        read_instruction(as);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (scan_accept(in, statements[i].keyword)) {
            statements[i].read(as);
            return;
        }
    }
    read_entry(as, record);
    if (func->info.params.count > func->default_entries.count)
        declare_parameter(as, first.range);
}

static void read_body(Assembler *as, OpenRecord *record)
{
    FunctionScope *scope = as->scope;

    open_braces(as);
    while (scope->nesting.count) {
        if (scan_next_statement(&as->in, VEC_LAST(scope->nesting).opening))
            read_statement(as, record);
        else
            close_braces(as);
    }
    check_names_are_defined(as, &scope->labels, "label");
}

static bool has_code(const Func *func)
{
    VEC_EACH (block, func->blocks) {
        if ((*block)->code.count)
            return true;
    }
    return false;
}

static void read_header_and_body(Assembler *as, Func *func, OpenRecord *record)
{
    FunctionScope scope = {.func = func, .has_position = as->is_verbatim};

    as->scope = &scope;
    builder_init(&scope.code, func);
    VEC_PUSH(&as->unit->arena, scope.block_order, func->main_entry);
    read_header(as, record);
    if (scan_sees(&as->in, "{"))
        read_body(as, record);

    if (function_has_body(&func->info) != has_code(func))
        scan_fail(&as->in, record->start,
                  has_code(func) ? "a native or abstract function cannot have code"
                                 : "the function has no code, and is neither native nor abstract");
    if (!function_has_body(&func->info))
        func->blocks.count = 0;
    else if (as->is_verbatim && !as->options.frees_layout)
        func->fixed_order = scope.block_order;
    complete_record(as, record);
    as->scope = NULL;
}

uint32_t read_function(Assembler *as, const char *keyword)
{
    Func *func = unit_add_function(as->unit, NULL);
    OpenRecord record = {SCHEMA_FUNCTION, &func->info, keyword, .start = as->in.previous};
    uint32_t slot = read_definition(as, &as->functions, func->index);

    func->info.name = read_string(as);
    read_header_and_body(as, func, &record);
    return slot;
}

void read_main(Assembler *as)
{
    Func *main = as->unit->functions.items[0];
    OpenRecord record = {SCHEMA_FUNCTION, &main->info, "main", .start = as->in.previous};

    if (as->has_main) {
        scan_fail(&as->in, record.start, "the unit has a 'main' already");
        return;
    }
    as->has_main = true;
    if (as->in.token.kind == ASM_STRING)
        main->info.name = read_string(as);
    read_header_and_body(as, main, &record);
}
