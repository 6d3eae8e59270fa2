#include "runtime/vm/variables.h"

#include <time.h>

#include "runtime/vm/code.h"
#include "runtime/vm/environment.h"
#include "runtime/vm/evaluation.h"

/* The table's entry for a name, which is added as null if it is missing. */
static Value *entry_for(Vm *vm, const VariableTable *table, const String *name)
{
    return array_place(vm->cx, table->variables, key_name(name));
}

/* Gives each named local an entry. With `adopts`, a variable that the table has already moves into it. */
static void link_locals(Vm *vm, VariableTable *table, Frame *frame, bool adopts)
{
    const LocalList *locals = frame_locals(frame);
    const uint32_t *offsets = frame->function->code->layout.locals;

    table->frame = frame;
    for (uint32_t local = 0; local < locals->count; local++) {
        const String *name = locals->items[local].name;
        if (!name)
            continue;
        Value *cell = frame_cell(frame, offsets[local]), *entry = array_find_name(table->variables, name);
        if (adopts)
            value_store(cell, entry ? value_load(entry) : VALUE_UNINIT);
        *(entry ? entry : entry_for(vm, table, name)) =
            (Value){.integer = (char *)cell - (char *)frame, .tag = KIND_LOCAL};
    }
}

VariableTable *frame_variables(Vm *vm, Frame *frame)
{
    VariableTable *table = frame_variable_table(frame);

    if (!table) {
        table = heap_alloc(&vm->cx->heap, sizeof *table);
        *table = (VariableTable){.variables = array_new_map(vm->cx, frame_locals(frame)->count)};
        link_locals(vm, table, frame, false);
        frame_set_variable_table(frame, table);
    }
    return table;
}

void variables_attach(Vm *vm, VariableTable *table, Frame *frame)
{
    link_locals(vm, table, frame, true);
}

typedef struct Loan {
    struct Loan *older;
    Frame *borrower;
    uint32_t count;
    struct LentVariable {
        const String *name;
        Value *cell; /* the borrower's */
        Value *home; /* the cell that it came from, or NULL for the table itself */
    } variables[];
} Loan;

static size_t loan_size(const Frame *borrower)
{
    return sizeof(Loan) + frame_locals(borrower)->count * sizeof(struct LentVariable);
}

static Value entry_at(const VariableTable *table, const Value *cell)
{
    return (Value){.integer = (intptr_t)cell - (intptr_t)table->frame, .tag = KIND_LOCAL};
}

void variables_lend(Vm *vm, VariableTable *table, Frame *borrower)
{
    const LocalList *locals = frame_locals(borrower);
    const uint32_t *offsets = borrower->function->code->layout.locals;
    Loan *loan = heap_alloc(&vm->cx->heap, loan_size(borrower));

    *loan = (Loan){.older = table->loans, .borrower = borrower};
    table->loans = loan;
    for (uint32_t local = 0; local < locals->count; local++) {
        const String *name = locals->items[local].name;
        if (!name)
            continue;
        Value *cell = frame_cell(borrower, offsets[local]), *entry = array_find_name(table->variables, name);
        Value *home = entry && entry->tag == KIND_LOCAL ? variable_at(table, entry) : NULL;
        value_store(cell, entry ? value_load(home ?: entry) : VALUE_UNINIT);
        if (home)
            home->tag = KIND_UNINIT;
        value_store(entry ?: entry_for(vm, table, name), entry_at(table, cell));
        loan->variables[loan->count++] = (struct LentVariable){name, cell, home};
    }
}

/* Fibers may end inclusions out of order. A variable that has been lent on will then go straight home. */
static COLD void pass_on_home(const VariableTable *table, const struct LentVariable *lent)
{
    for (Loan *loan = table->loans; loan; loan = loan->older) {
        for (uint32_t i = 0; i < loan->count; i++) {
            if (loan->variables[i].home == lent->cell)
                loan->variables[i].home = lent->home;
        }
    }
}

static void send_home(Vm *vm, const VariableTable *table, const struct LentVariable *lent)
{
    Value *entry = array_find_name(table->variables, lent->name), value = value_load(lent->cell);

    if (UNLIKELY(variable_at(table, entry) != lent->cell)) {
        pass_on_home(table, lent);
        return;
    }
    lent->cell->tag = KIND_UNINIT;
    if (lent->home) {
        value_store(lent->home, value);
        value_store(entry, entry_at(table, lent->home));
    } else if (value.tag != KIND_UNINIT) {
        value_store(entry, value);
    } else {
        array_remove(vm->cx, table->variables, key_name(lent->name));
    }
}

void variables_take_back(Vm *vm, VariableTable *table, const Frame *borrower)
{
    Loan **link = &table->loans;

    while (*link && (*link)->borrower != borrower)
        link = &(*link)->older;

    Loan *loan = *link;
    if (!loan)
        return;
    *link = loan->older;
    for (uint32_t i = 0; i < loan->count; i++)
        send_home(vm, table, &loan->variables[i]);
    heap_free(&vm->cx->heap, loan, loan_size(borrower));
}

void variables_take_back_from_dead(Vm *vm, VariableTable *table, bool (*is_live)(const Vm *, const Frame *))
{
    while (table->loans && !is_live(vm, table->loans->borrower))
        variables_take_back(vm, table, table->loans->borrower);
    if (table->frame && !is_live(vm, table->frame))
        variables_detach(vm, table);
}

void variables_detach(Vm *vm, VariableTable *table)
{
    while (table->loans)
        variables_take_back(vm, table, table->loans->borrower);
    if (!table->frame)
        return;

    const LocalList *locals = frame_locals(table->frame);
    const uint32_t *offsets = table->frame->function->code->layout.locals;
    for (uint32_t local = 0; local < locals->count; local++) {
        const String *name = locals->items[local].name;
        Value *cell = frame_cell(table->frame, offsets[local]);
        if (name && cell->tag == KIND_UNINIT)
            array_remove(vm->cx, table->variables, key_name(name));
        else if (name)
            value_store(array_find_name(table->variables, name) ?: entry_for(vm, table, name), value_load(cell));
        if (name)
            *cell = VALUE_UNINIT;
    }
    table->frame = NULL;
}

void variables_free(Vm *vm, VariableTable *table)
{
    Array *variables = table->variables;

    heap_free(&vm->cx->heap, table, sizeof *table);
    array_release(vm->cx, variables);
}

static Value server_variables(Vm *vm)
{
    Context *cx = vm->cx;
    Array *server = environment_to_array(vm), *arguments = array_new(cx, (size_t)vm->argc);
    Value holder = value_array(server);
    const char *const script_fields[] = {"PHP_SELF", "SCRIPT_NAME", "SCRIPT_FILENAME", "PATH_TRANSLATED"};
    const struct timespec now = vm->started;

    server = place_writable_array(cx, &holder);
    for (size_t i = 0; i < COUNT_OF(script_fields); i++)
        array_set_field_take(cx, server, script_fields[i], value_text(cx, slice_of(vm->argc ? vm->argv[0] : "")));
    array_set_field_take(cx, server, "DOCUMENT_ROOT", value_string(string_empty()));
    array_set_field_take(cx, server, "REQUEST_TIME", value_int(now.tv_sec));
    array_set_field_take(cx, server, "REQUEST_TIME_FLOAT",
                         value_double((double)now.tv_sec + (double)now.tv_nsec / 1e9));
    for (int i = 0; i < vm->argc; i++)
        array_append_take(cx, arguments, value_text(cx, slice_of(vm->argv[i])));
    array_set_field_take(cx, server, "argv", value_array(arguments));
    array_set_field_take(cx, server, "argc", value_int(vm->argc));
    return holder;
}

/* Each is made when it is first looked for, and so stays away once it has been unset. */
static void fill_superglobal(Vm *vm, Slice name)
{
    static const char names[][9] = {"_SERVER", "_ENV", "_REQUEST"};
    static const Module filled_module = {.size = COUNT_OF(names) * sizeof(bool)};

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!slice_equal(name, slice_of(names[i])))
            continue;
        evaluation_refuse(vm, OBSTACLE_WORLD, "reads $%s", names[i]);
        bool *filled = (bool *)vm_module(vm, &filled_module) + i;
        if (*filled)
            continue;
        *filled = true;
        Value value = i == 0 ? server_variables(vm) : value_array(i == 1 ? environment_to_array(vm) : array_empty());
        array_set_field_take(vm->cx, vm->globals.variables, names[i], value);
    }
}

static NOINLINE Value *find_special_entry(Vm *vm, const VariableTable *table, const String *name)
{
    if (UNLIKELY(vm->options.evaluation) && table == &vm->globals)
        vm->options.evaluation->use_global(vm, name);
    Value *entry = array_find_name(table->variables, name);
    if (table != &vm->globals || name->data[0] != '_' || (entry && entry->tag == TAG_ARRAY && !vm->options.evaluation))
        return entry;
    fill_superglobal(vm, string_slice(name));
    return array_find_name(table->variables, name);
}

ALWAYS_INLINE Value *find_entry(Vm *vm, const VariableTable *table, const String *name)
{
    if (UNLIKELY(vm->options.evaluation || name->data[0] == '_'))
        return find_special_entry(vm, table, name);
    return array_find_name(table->variables, name);
}

Value *variable_find(Vm *vm, VariableTable *table, String *name)
{
    Value *entry = find_entry(vm, table, name);
    return entry && variable_at(table, entry)->tag != KIND_UNINIT ? variable_at(table, entry) : NULL;
}

Value *variable_place(Vm *vm, VariableTable *table, String *name)
{
    Value *entry = find_entry(vm, table, name);
    Value *place = entry ? variable_at(table, entry) : entry_for(vm, table, name);

    if (place->tag == KIND_UNINIT)
        *place = VALUE_NULL;
    return place;
}

void variable_unset(Vm *vm, VariableTable *table, String *name)
{
    Value *entry = find_entry(vm, table, name);

    if (entry && entry->tag == KIND_LOCAL)
        value_replace_take(vm->cx, variable_at(table, entry), VALUE_UNINIT);
    else if (entry)
        array_remove(vm->cx, table->variables, key_name(name));
}

Array *variables_to_array(Vm *vm, VariableTable *table)
{
    if (table == &vm->globals)
        fill_superglobal(vm, SLICE("_SERVER"));

    Array *copy = array_new_map(vm->cx, table->variables->count);
    ARRAY_EACH (position, table->variables) {
        Value value = *variable_at(table, &table->variables->values[position]);
        if (value.tag != KIND_UNINIT)
            array_set_take(vm->cx, copy, key_text(array_key_at(table->variables, position).string),
                           value_dup_element(value));
    }
    return copy;
}
