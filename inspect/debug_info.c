#include "inspect/debug_info.h"

#include "bytecode/notes.h"
#include "inspect/view.h"

/* Collecting */

static void add_rows(DebugInfo *info, const char *path, const Body *body, uint64_t start)
{
    for (uint32_t i = 0; i < body->code.count; i++) {
        SourceRange range = body->code.items[i].range;

        if (!i || range.line != VEC_LAST(info->rows).line || range.column != VEC_LAST(info->rows).column)
            VEC_PUSH(&info->arena, info->rows,
                     (DebugRow){start + body_offset(body, i), path, range.line, range.column});
    }
}

static bool add_function(DebugInfo *info, const UnitView *unit, StoredUnit *split, uint32_t index,
                         const char *unit_path, Diagnostic *error)
{
    FunctionView view = view_function(unit, index, split->arena);
    if (!function_has_body(view.info))
        return true;

    Arena bodies = {0};
    const Body *body = unit_read_body(unit->stored, index, &bodies, error);
    const Body *addresses = body ? unit_read_body(split, index, &bodies, error) : NULL;
    if (addresses) {
        const String *file = view.info->original_file;
        const char *path = file ? arena_text(&info->arena, string_slice(file)) : unit_path;
        const char *name = view.info->flags & FUNC_PSEUDOMAIN ? "{main}" : arena_text(&info->arena, view.full_name);
        uint64_t start = addresses->code.items[0].range.line;

        VEC_PUSH(&info->arena, info->functions,
                 (DebugFunction){start, start + body->size, *name ? name : "{anonymous}", path, view.info->line});
        add_rows(info, path, body, start);
    }
    arena_free(&bodies);
    return addresses;
}

static bool add_unit(DebugInfo *info, Repo *whole, Repo *split, uint32_t index, Arena *scratch, Diagnostic *error)
{
    StoredUnit *unit = repo_read_unit(whole, index, scratch, error);
    StoredUnit *split_unit = unit ? repo_read_unit(split, index, scratch, error) : NULL;
    UnitView view = {0};

    if (!split_unit || !view_unit(&view, unit, true, error))
        return false;

    const char *path = arena_text(&info->arena, string_slice(unit->info.path));
    for (uint32_t function = 0; function < unit->function_count; function++) {
        if (!add_function(info, &view, split_unit, function, path, error))
            return false;
    }
    return true;
}

bool debug_info_collect(Repo *whole, Repo *split, DebugInfo *info, Diagnostic *error)
{
    Arena scratch = {0};
    Slice id;
    bool succeeded = repo_read_debug_id(split, &id, error);

    if (succeeded)
        info->id = arena_text(&info->arena, id);
    for (uint32_t i = 0; succeeded && i < repo_unit_count(whole); i++) {
        succeeded = add_unit(info, whole, split, i, &scratch, error);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return succeeded;
}

/* Looking up */

/* The last of the items, each of which starts with its address, that is at or before this one. Or NULL. */
static const void *last_up_to(uint64_t address, const void *items, size_t count, size_t size)
{
    size_t low = 0, high = count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)items + middle * size) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (const char *)items + (low - 1) * size : NULL;
}

static const DebugRow *find_row(const DebugInfo *info, uint64_t address, const DebugFunction **function)
{
    *function = last_up_to(address, info->functions.items, info->functions.count, sizeof(DebugFunction));
    if (!*function || address >= (*function)->end)
        return NULL;
    return last_up_to(address, info->rows.items, info->rows.count, sizeof(DebugRow));
}

bool debug_info_describe(const DebugInfo *info, uint64_t address, Buffer *out)
{
    const DebugFunction *function;
    const DebugRow *row = find_row(info, address, &function);

    if (row)
        buffer_format(out, "%s at %s:%u:%u", function->name, row->path, row->line, row->column);
    return row;
}

static unsigned digit_value(char byte)
{
    byte = ascii_lower(byte);
    if (byte >= '0' && byte <= '9')
        return (unsigned)(byte - '0');
    return byte >= 'a' && byte <= 'z' ? (unsigned)(byte - 'a') + 10 : NO_INDEX;
}

bool debug_read_address(Slice word, uint64_t *address)
{
    unsigned base = slice_starts_with(word, SLICE("0x")) ? 16 : 10;
    Slice digits = slice_from(word, base == 16 ? 2 : 0);

    *address = 0;
    for (size_t i = 0; i < digits.length; i++) {
        unsigned digit = digit_value(digits.data[i]);
        if (digit >= base || __builtin_mul_overflow(*address, base, address) ||
            __builtin_add_overflow(*address, digit, address))
            return false;
    }
    return digits.length;
}

/* Whether the file's name comes shortly before, as in "a.php(", "a.php on line " or "a.php","line":. */
static bool has_just_named(Slice before, const char *path)
{
    enum {
        LONGEST_GAP = 24
    };
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t reach = MIN(before.length, strlen(name) + LONGEST_GAP);

    return memmem(before.data + before.length - reach, reach, name, strlen(name));
}

/* A program that prints getLine() itself gives an address in decimal. That could be any number, so it counts only after
 * the name of its file. */
static void symbolize_word(const DebugInfo *info, Slice before, Slice word, Buffer *out)
{
    const DebugFunction *function;
    uint64_t address;
    const DebugRow *row = debug_read_address(word, &address) ? find_row(info, address, &function) : NULL;

    if (row && has_just_named(before, row->path))
        buffer_format(out, "%u", row->line);
    else if (row && slice_starts_with(word, SLICE("0x")))
        buffer_format(out, "%s:%u", row->path, row->line);
    else
        buffer_append(out, word);
}

void debug_info_symbolize(const DebugInfo *info, Slice text, Buffer *out)
{
    for (size_t start = 0, end; start < text.length; start = end) {
        for (end = start; end < text.length && digit_value(text.data[end]) != NO_INDEX;)
            end++;
        if (end > start)
            symbolize_word(info, (Slice){text.data, start}, (Slice){text.data + start, end - start}, out);
        else
            buffer_append_byte(out, (uint8_t)text.data[end++]);
    }
}
