#include "profile/profile.h"

#define FIRST_WORDS "kiln profile "
#define VERSION_LINE FIRST_WORDS "1"

static void append_printable(Buffer *out, Slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        if (byte < ' ' || byte == 0x7f)
            buffer_format(out, "\\x%02X", byte);
        else
            buffer_append_byte(out, byte);
    }
}

static const char *printable(Arena *arena, Slice text)
{
    Buffer escaped = {0};

    append_printable(&escaped, text);
    const char *copy = arena_text(arena, buffer_slice(&escaped));
    buffer_free(&escaped);
    return copy;
}

static void push_function(Profile *profile, Slice name, Slice path, uint32_t line)
{
    Arena *arena = &profile->arena;

    VEC_PUSH(arena, profile->functions, (ProfileFunction){printable(arena, name), printable(arena, path), line});
}

uint32_t profile_add_function(Profile *profile, Slice name, Slice path, uint32_t line)
{
    Buffer key = {0};

    buffer_format(&key, "%u %zu %.*s%.*s", line, name.length, SLICE_ARGS(name), SLICE_ARGS(path));
    uint32_t *index = name_map_find(&profile->indexes, buffer_slice(&key));
    if (!index) {
        index = arena_copy(&profile->arena, &profile->functions.count, sizeof *index);
        *name_map_place(&profile->arena, &profile->indexes, slice_of(arena_text(&profile->arena, buffer_slice(&key)))) =
            index;
        push_function(profile, name, path, line);
    }
    buffer_free(&key);
    return *index;
}

/* Writing */

void profile_write_heading(Buffer *out, const char *section)
{
    buffer_format(out, "[%s]\n", section);
}

void profile_write(Buffer *out, const Profile *profile)
{
    buffer_append(out, SLICE(VERSION_LINE "\n"));
    profile_write_heading(out, "functions");
    VEC_EACH (function, profile->functions)
        buffer_format(out, "%u\t%s\t%s\n", function->line, function->name, function->path);
    profile_write_heading(out, "calls");
    VEC_EACH (node, profile->nodes)
        buffer_format(out, "%u\t%u\t%u\t%u\n", node->parent + 1, node->function + 1, node->line, node->milliseconds);
}

void profile_write_end(Buffer *out)
{
    profile_write_heading(out, "end");
}

/* Reading */

static Slice take_until(Slice *rest, char separator)
{
    const char *end = memchr(rest->data, separator, rest->length);
    Slice taken = {rest->data, end ? (size_t)(end - rest->data) : rest->length};

    *rest = slice_from(*rest, taken.length + (end != NULL));
    return taken;
}

/* What is left to read of a section. */
typedef struct ProfileSection {
    Slice rest;
    uint32_t line; /* the number in the file of the one that was taken last */
} ProfileSection;

/* Without its newline. False at the end of the section. */
static bool profile_take_line(ProfileSection *section, Slice *line)
{
    if (!section->rest.length)
        return false;
    *line = take_until(&section->rest, '\n');
    section->line++;
    return true;
}

static bool fail_on_line(const ProfileSection *section, Diagnostic *error, const char *what)
{
    return fail_at(error, (SourceRange){.line = section->line}, "damaged profile: %s", what);
}

static bool read_version(ProfileSection *file, Diagnostic *error)
{
    Slice line;

    if (!profile_take_line(file, &line) || !slice_starts_with(line, SLICE(FIRST_WORDS)))
        return fail_at(error, (SourceRange){.line = 1}, "not a profile: it does not start with '" VERSION_LINE "'");
    return slice_equal(line, SLICE(VERSION_LINE)) ||
           fail_at(error, (SourceRange){.line = 1},
                   "this Kiln reads only '" VERSION_LINE "': record the profile again");
}

static bool is_heading(Slice line, const char *name)
{
    return line.length >= 2 && line.data[line.length - 1] == ']' &&
           slice_equal((Slice){line.data + 1, line.length - 2}, slice_of(name));
}

/* Checks the file's first and last lines. `section->rest.data` is NULL if it has no such section. */
static bool profile_find_section(Slice text, const char *name, ProfileSection *section, Diagnostic *error)
{
    ProfileSection file = {.rest = text};
    bool is_inside = false;

    *section = (ProfileSection){0};
    if (!read_version(&file, error))
        return false;
    for (Slice line; profile_take_line(&file, &line);) {
        if (!slice_starts_with(line, SLICE("[")))
            continue;
        if (is_inside)
            section->rest.length = (size_t)(line.data - section->rest.data);
        if (is_heading(line, "end"))
            return !profile_take_line(&file, &line) || fail_on_line(&file, error, "the file goes on after [end]");
        is_inside = is_heading(line, name);
        if (is_inside && section->rest.data)
            return fail_on_line(&file, error, "a section is repeated");
        if (is_inside)
            *section = file;
    }
    return fail_on_line(&file, error, "the file ends before [end]");
}

static bool take_number(Slice *line, uint32_t *number)
{
    Slice digits = take_until(line, '\t');

    *number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        unsigned digit = (unsigned)(digits.data[i] - '0');
        if (digit > 9 || __builtin_mul_overflow(*number, 10, number) || __builtin_add_overflow(*number, digit, number))
            return false;
    }
    return digits.length;
}

static const char *read_function(Profile *profile, Slice line)
{
    uint32_t number;

    if (!take_number(&line, &number) || !memchr(line.data, '\t', line.length))
        return "expected a line, a name and a path";
    Slice name = take_until(&line, '\t');
    push_function(profile, name, line, number);
    return NULL;
}

static const char *read_node(Profile *profile, Slice line)
{
    ProfileNode node;

    if (!take_number(&line, &node.parent) || !take_number(&line, &node.function) || !take_number(&line, &node.line) ||
        !take_number(&line, &node.milliseconds) || line.length)
        return "expected four numbers";
    if (node.parent-- > profile->nodes.count)
        return "the caller is not on an earlier line";
    if (--node.function >= profile->functions.count)
        return "there is no such function";
    VEC_PUSH(&profile->arena, profile->nodes, node);
    return NULL;
}

/* Returns what is wrong with the line, or NULL. */
typedef const char *LineReader(Profile *profile, Slice line);

static bool read_section(Slice text, const char *name, LineReader *read_line, Profile *profile, Diagnostic *error)
{
    ProfileSection section;

    if (!profile_find_section(text, name, &section, error))
        return false;
    if (!section.rest.data)
        return fail_at(error, (SourceRange){.line = 1}, "damaged profile: it has no section [%s]", name);
    for (Slice line; profile_take_line(&section, &line);) {
        const char *fault = read_line(profile, line);
        if (fault)
            return fail_on_line(&section, error, fault);
    }
    return true;
}

bool profile_read(Slice text, Profile *profile, Diagnostic *error)
{
    return read_section(text, "functions", read_function, profile, error) &&
           read_section(text, "calls", read_node, profile, error);
}
