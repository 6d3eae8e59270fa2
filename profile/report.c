#include "profile/report.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Row {
    uint32_t function, line;
    uint64_t self, total;
} Row;

typedef VEC(Row) RowList;

/* For the map whose keys are pairs of numbers: the index that the pair has, which is `next` if it is new. */
static uint32_t index_of_pair(Arena *arena, NameMap *map, uint32_t first, uint32_t second, uint32_t next)
{
    uint32_t *entry = arena_copy(arena, (uint32_t[]){first, second, next}, 3 * sizeof(uint32_t));
    void **place = name_map_place(arena, map, (Slice){(const char *)entry, 2 * sizeof(uint32_t)});

    if (!*place)
        *place = &entry[2];
    return *(uint32_t *)*place;
}

/* A node, with what walking the tree needs. */
typedef struct Branch {
    uint64_t total;
    uint32_t first_child, next_sibling; /* 0 for none, as the first node is no one's child or later sibling */
} Branch;

/* The one after the last node is the parent of the outermost. */
static Branch *link_branches(Arena *arena, const Profile *profile)
{
    Branch *branches = ARENA_ARRAY(arena, Branch, profile->nodes.count + (size_t)1);

    for (uint32_t i = profile->nodes.count; i--;) {
        Branch *parent = &branches[MIN(profile->nodes.items[i].parent, profile->nodes.count)];
        branches[i].total += profile->nodes.items[i].milliseconds;
        branches[i].next_sibling = parent->first_child;
        parent->first_child = i;
        parent->total += branches[i].total;
    }
    return branches;
}

/* A function that recurses has its total counted only at its outermost call. */
static RowList add_up_functions(Arena *arena, const Profile *profile, const Branch *branches)
{
    const ProfileNode *nodes = profile->nodes.items;
    uint32_t *open_calls = ARENA_ARRAY(arena, uint32_t, profile->functions.count);
    RowList rows;

    VEC_ALLOCATE(arena, rows, profile->functions.count);
    for (uint32_t i = 0; i < rows.count; i++)
        rows.items[i] = (Row){.function = i, .line = profile->functions.items[i].line};
    for (uint32_t at = 0; at < profile->nodes.count;) {
        rows.items[nodes[at].function].self += nodes[at].milliseconds;
        if (!open_calls[nodes[at].function]++)
            rows.items[nodes[at].function].total += branches[at].total;

        uint32_t next = branches[at].first_child;
        for (; !next && at != NO_INDEX; at = nodes[at].parent) {
            open_calls[nodes[at].function]--;
            next = branches[at].next_sibling;
        }
        at = next ? next : NO_INDEX;
    }
    return rows;
}

/* A builtin has no lines, so its time is that of the line that called it. */
static RowList add_up_lines(Arena *arena, const Profile *profile)
{
    uint32_t *row_of_node = ARENA_ARRAY(arena, uint32_t, profile->nodes.count);
    NameMap indexes = {0};
    RowList rows = {0};

    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const ProfileNode *node = &profile->nodes.items[i];
        uint32_t row = node->parent == NO_INDEX ? NO_INDEX : row_of_node[node->parent];

        if (*profile->functions.items[node->function].path)
            row = index_of_pair(arena, &indexes, node->function, node->line, rows.count);
        if (row == rows.count)
            VEC_PUSH(arena, rows, (Row){.function = node->function, .line = node->line});
        if (row < rows.count)
            rows.items[row].self += node->milliseconds;
        row_of_node[i] = row;
    }
    return rows;
}

static int compare_places(const Row *a, const Row *b)
{
    if (a->function != b->function)
        return a->function < b->function ? -1 : 1;
    return a->line < b->line ? -1 : a->line > b->line;
}

static int compare_self(const void *left, const void *right)
{
    const Row *a = left, *b = right;

    if (a->self != b->self)
        return a->self > b->self ? -1 : 1;
    return compare_places(a, b);
}

static int compare_total(const void *left, const void *right)
{
    const Row *a = left, *b = right;

    if (a->total != b->total)
        return a->total > b->total ? -1 : 1;
    return compare_self(a, b);
}

typedef struct Table {
    Buffer *out;
    const Profile *profile;
    uint64_t whole;
    uint32_t limit;
} Table;

static void print_time(const Table *table, uint64_t milliseconds)
{
    buffer_format(table->out, "%5.1f%% %7" PRIu64 "  ", 100.0 * (double)milliseconds / (double)table->whole,
                  milliseconds);
}

static void print_functions(const Table *table, RowList rows, bool is_by_total)
{
    buffer_format(table->out, "\n  self      ms   total      ms  function, by %s time\n",
                  is_by_total ? "total" : "own");
    qsort(rows.items, rows.count, sizeof(Row), is_by_total ? compare_total : compare_self);
    for (const Row *row = rows.items; row < rows.items + MIN(rows.count, table->limit); row++) {
        const ProfileFunction *function = &table->profile->functions.items[row->function];

        if (!(is_by_total ? row->total : row->self))
            break;
        print_time(table, row->self);
        print_time(table, row->total);
        buffer_append(table->out, slice_of(function->name));
        if (*function->path && !strstr(function->name, function->path))
            buffer_format(table->out, "  %s:%u", function->path, row->line);
        buffer_append_byte(table->out, '\n');
    }
}

static void print_lines(const Table *table, RowList rows)
{
    if (!rows.count)
        return;
    buffer_append(table->out, SLICE("\n  self      ms  line, with the builtins that it calls\n"));
    qsort(rows.items, rows.count, sizeof(Row), compare_self);
    for (const Row *row = rows.items; row < rows.items + MIN(rows.count, table->limit) && row->self; row++) {
        const ProfileFunction *function = &table->profile->functions.items[row->function];

        print_time(table, row->self);
        buffer_format(table->out, "%s:%u", function->path, row->line);
        if (!strstr(function->name, function->path))
            buffer_format(table->out, "  %s", function->name);
        buffer_append_byte(table->out, '\n');
    }
}

void report_tables(Buffer *out, const Profile *profile, uint32_t limit)
{
    Arena arena = {0};
    const Branch *branches = link_branches(&arena, profile);
    Table table = {out, profile, branches[profile->nodes.count].total, limit};

    if (table.whole) {
        RowList functions = add_up_functions(&arena, profile, branches);
        buffer_format(out, "%" PRIu64 " ms of processor time\n", table.whole);
        print_functions(&table, functions, false);
        print_functions(&table, functions, true);
        print_lines(&table, add_up_lines(&arena, profile));
    } else {
        buffer_append(out, SLICE("The program ended before the first sample.\n"));
    }
    arena_free(&arena);
}

typedef struct FoldedStack {
    uint32_t parent, function;
    uint64_t milliseconds;
} FoldedStack;

/* `path` has room for any stack. */
static void print_stack(Buffer *out, const Profile *profile, const FoldedStack *stacks, uint32_t index, uint32_t *path)
{
    uint32_t depth = 0;

    for (uint32_t at = index; at != NO_INDEX; at = stacks[at].parent)
        path[depth++] = stacks[at].function;
    while (depth--) {
        for (const char *at = profile->functions.items[path[depth]].name; *at; at++)
            buffer_append_byte(out, *at == ';' ? ',' : (uint8_t)*at);
        buffer_append_byte(out, depth ? ';' : ' ');
    }
    buffer_format(out, "%" PRIu64 "\n", stacks[index].milliseconds);
}

void report_folded(Buffer *out, const Profile *profile)
{
    Arena arena = {0};
    FoldedStack *stacks = ARENA_ARRAY(&arena, FoldedStack, profile->nodes.count);
    uint32_t *stack_of_node = ARENA_ARRAY(&arena, uint32_t, profile->nodes.count);
    uint32_t *path = ARENA_ARRAY(&arena, uint32_t, profile->nodes.count);
    uint32_t count = 0;
    NameMap indexes = {0};

    for (uint32_t i = 0; i < profile->nodes.count; i++) {
        const ProfileNode *node = &profile->nodes.items[i];
        uint32_t parent = node->parent == NO_INDEX ? NO_INDEX : stack_of_node[node->parent];

        stack_of_node[i] = index_of_pair(&arena, &indexes, parent, node->function, count);
        if (stack_of_node[i] == count)
            stacks[count++] = (FoldedStack){parent, node->function, 0};
        stacks[stack_of_node[i]].milliseconds += node->milliseconds;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (stacks[i].milliseconds)
            print_stack(out, profile, stacks, i, path);
    }
    arena_free(&arena);
}
