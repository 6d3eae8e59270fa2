#include "tools/arguments.h"

#include <getopt.h>
#include <limits.h>
#include <stdlib.h>

#include "tools/command.h"

enum {
    OPTION_CHECK_TYPES = UCHAR_MAX + 1,
    OPTION_EMBED,
    OPTION_CLOSED_WORLD,
    OPTION_HOSTED,
    OPTION_DISABLE_PASS,
    OPTION_DUMP_AFTER,
    OPTION_EXCLUDE,
    OPTION_EXE,
    OPTION_FORMAT,
    OPTION_FUNC,
    OPTION_KEEP,
    OPTION_INIT,
    OPTION_NATIVE,
    OPTION_TRAIN,
    OPTION_USE_PROFILE,
    OPTION_NO_PREEVAL,
    OPTION_IGNORE_EXTERNAL_INPUT,
    OPTION_HEAP,
    OPTION_ROOT,
    OPTION_DEPTH,
    OPTION_PATH_MAP,
    OPTION_PROFILE,
    OPTION_QUIET,
    OPTION_REPORT_FORMAT,
    OPTION_TOP,
    OPTION_SPLIT_DEBUG,
    OPTION_DEBUG_FILE,
    OPTION_STATS,
    OPTION_TERSE,
    OPTION_UNIT
};

enum {
    BUILDING = COMMAND_BUILD | COMMAND_RUN,
    ANY_COMMAND = BUILDING | COMMAND_DUMP | COMMAND_VERIFY | COMMAND_MANUAL | COMMAND_REPORT | COMMAND_SYMBOLIZE,
    DEFAULT_REPORT_ROWS = 20,
    MAX_JOBS = 1024
};

static const struct {
    struct option option;
    unsigned commands;
} long_options[] = {
    {{"embed", required_argument, NULL, OPTION_EMBED}, COMMAND_BUILD},
    {{"check-types", no_argument, NULL, OPTION_CHECK_TYPES}, BUILDING},
    {{"closed-world", no_argument, NULL, OPTION_CLOSED_WORLD}, BUILDING},
    {{"hosted", no_argument, NULL, OPTION_HOSTED}, COMMAND_BUILD},
    {{"disable-pass", required_argument, NULL, OPTION_DISABLE_PASS}, BUILDING},
    {{"dump-after", required_argument, NULL, OPTION_DUMP_AFTER}, COMMAND_BUILD},
    {{"exclude", required_argument, NULL, OPTION_EXCLUDE}, BUILDING},
    {{"exe", no_argument, NULL, OPTION_EXE}, COMMAND_BUILD},
    {{"format", required_argument, NULL, OPTION_FORMAT}, COMMAND_DUMP},
    {{"format", required_argument, NULL, OPTION_REPORT_FORMAT}, COMMAND_REPORT},
    {{"func", required_argument, NULL, OPTION_FUNC}, COMMAND_DUMP},
    {{"help", no_argument, NULL, 'h'}, ANY_COMMAND},
    {{"heap", no_argument, NULL, OPTION_HEAP}, COMMAND_DUMP},
    {{"root", required_argument, NULL, OPTION_ROOT}, COMMAND_DUMP},
    {{"depth", required_argument, NULL, OPTION_DEPTH}, COMMAND_DUMP},
    {{"init", required_argument, NULL, OPTION_INIT}, BUILDING},
    {{"native", optional_argument, NULL, OPTION_NATIVE}, BUILDING},
    {{"train", required_argument, NULL, OPTION_TRAIN}, COMMAND_BUILD},
    {{"use-profile", required_argument, NULL, OPTION_USE_PROFILE}, BUILDING},
    {{"no-preeval", no_argument, NULL, OPTION_NO_PREEVAL}, BUILDING},
    {{"ignore-external-input", no_argument, NULL, OPTION_IGNORE_EXTERNAL_INPUT}, COMMAND_BUILD},
    {{"keep", required_argument, NULL, OPTION_KEEP}, BUILDING},
    {{"path-map", required_argument, NULL, OPTION_PATH_MAP}, COMMAND_BUILD},
    {{"profile", required_argument, NULL, OPTION_PROFILE}, COMMAND_RUN},
    {{"quiet", no_argument, NULL, OPTION_QUIET}, BUILDING},
    {{"split-debug", no_argument, NULL, OPTION_SPLIT_DEBUG}, COMMAND_BUILD},
    {{"debug-file", required_argument, NULL, OPTION_DEBUG_FILE}, COMMAND_SYMBOLIZE},
    {{"stats", no_argument, NULL, OPTION_STATS}, BUILDING},
    {{"terse", no_argument, NULL, OPTION_TERSE}, COMMAND_DUMP},
    {{"top", required_argument, NULL, OPTION_TOP}, COMMAND_REPORT},
    {{"unit", required_argument, NULL, OPTION_UNIT}, COMMAND_DUMP},
};

/* What follows the program that `run` names is the program's. */
static const char *short_options(Subcommand command)
{
    if (command == COMMAND_BUILD)
        return ":O:d:hj:o:";
    return command == COMMAND_RUN ? "+:O:d:hj:" : ":h";
}

static int read_number(const char *option, long lowest, long highest, unsigned *number)
{
    char *end;
    long value = strtol(optarg, &end, 10);

    if (end == optarg || *end || value < lowest || value > highest)
        return command_misused("%s takes a number from %ld to %ld, not '%s'", option, lowest, highest, optarg);
    *number = (unsigned)value;
    return 0;
}

static int read_format(DumpFormat *format)
{
    static const char names[][8] = {[DUMP_TEXT] = "text", [DUMP_JSON] = "json", [DUMP_DOT] = "dot"};

    for (*format = 0; *format < COUNT_OF(names); ++*format) {
        if (strcmp(optarg, names[*format]) == 0)
            return 0;
    }
    return command_misused("--format takes text, json or dot, not '%s'", optarg);
}

static int read_report_format(Arguments *arguments)
{
    arguments->folds_stacks = strcmp(optarg, "folded") == 0;
    if (arguments->folds_stacks || strcmp(optarg, "text") == 0)
        return 0;
    return command_misused("--format takes text or folded, not '%s'", optarg);
}

static int read_native(NativeOptions *native)
{
    if (optarg && strcmp(optarg, "all") != 0)
        return command_misused("--native takes 'all' or nothing, not '%s'", optarg);
    native->reach = optarg ? NATIVE_ALL : NATIVE_HOT;
    return 0;
}

static int read_path_map(Arguments *arguments)
{
    Diagnostic error = {0};
    int status = 0;

    if (!build_options_map_path(&arguments->build, &arguments->arena, optarg, &error))
        status = command_misused("%s", error.message);
    diagnostic_free(&error);
    return status;
}

/* Dumping after a pass leaves out all that follow it. */
static int read_pass(Arguments *arguments, bool dumps_after)
{
    Pass pass = pass_named(optarg);
    const char *names = pass_name(0);

    if (pass != PASS_COUNT) {
        arguments->build.optimize.disabled_passes |= dumps_after ? UINT32_MAX << pass << 1 : 1U << pass;
        arguments->dumps_after |= dumps_after;
        return 0;
    }
    for (pass = 1; pass < PASS_COUNT; pass++)
        names = arena_format(&arguments->arena, "%s, %s", names, pass_name(pass));
    return command_misused("there is no pass '%s'; the passes are %s", optarg, names);
}

static void read_names(Arena *arena, TextList *names)
{
    char *rest = arena_text(arena, slice_of(optarg));

    for (const char *name; (name = strtok_r(rest, ", ", &rest));)
        VEC_PUSH(arena, *names, name + (*name == '\\'));
}

static int read_option(Arguments *arguments, int found, char **argv)
{
    switch (found) {
    case 'O': return read_number("-O", OPTIMIZE_NOTHING, OPTIMIZE_PROGRAM, &arguments->build.optimize.level);
    case 'j': return read_number("-j", 1, MAX_JOBS, &arguments->build.optimize.jobs);
    case 'd':
        VEC_PUSH(&arguments->arena, arguments->settings, optarg);
        build_options_define(&arguments->build, &arguments->arena, slice_of(optarg));
        break;
    case 'h': arguments->help = true; break;
    case 'o': arguments->output = optarg; break;
    case OPTION_EMBED: VEC_PUSH(&arguments->arena, arguments->build.embeds, optarg); break;
    case OPTION_PATH_MAP: return read_path_map(arguments);
    case OPTION_CHECK_TYPES: arguments->build.optimize.asserts_all = true; break;
    case OPTION_CLOSED_WORLD: arguments->build.optimize.closed_world = true; break;
    case OPTION_HOSTED: arguments->build.optimize.has_host = true; break;
    case OPTION_DISABLE_PASS:
    case OPTION_DUMP_AFTER: return read_pass(arguments, found == OPTION_DUMP_AFTER);
    case OPTION_EXCLUDE: VEC_PUSH(&arguments->arena, arguments->build.excludes, optarg); break;
    case OPTION_EXE: arguments->makes_executable = true; break;
    case OPTION_FORMAT: return read_format(&arguments->dump.format);
    case OPTION_FUNC: arguments->dump.function_name = optarg; break;
    case OPTION_KEEP: read_names(&arguments->arena, &arguments->build.optimize.kept); break;
    case OPTION_INIT:
        read_names(&arguments->arena, &arguments->build.initializers);
        read_names(&arguments->arena, &arguments->build.optimize.kept);
        break;
    case OPTION_NATIVE: return read_native(&arguments->native);
    case OPTION_TRAIN: arguments->native.training = optarg; break;
    case OPTION_USE_PROFILE: arguments->native.profile = optarg; break;
    case OPTION_NO_PREEVAL: arguments->build.marks_statements = false; break;
    case OPTION_IGNORE_EXTERNAL_INPUT: arguments->ignores_input = true; break;
    case OPTION_HEAP: arguments->dumps_heap = true; break;
    case OPTION_ROOT: arguments->heap_root = optarg; break;
    case OPTION_DEPTH: return read_number("--depth", 0, INT_MAX, &arguments->heap_depth);
    case OPTION_PROFILE: arguments->profile = optarg; break;
    case OPTION_REPORT_FORMAT: return read_report_format(arguments);
    case OPTION_TOP: return read_number("--top", 1, INT_MAX, &arguments->report_rows);
    case OPTION_QUIET: arguments->quiet = true; break;
    case OPTION_SPLIT_DEBUG: arguments->splits_debug = true; break;
    case OPTION_DEBUG_FILE: arguments->debug_file = optarg; break;
    case OPTION_STATS: arguments->stats = true; break;
    case OPTION_TERSE: arguments->dump.is_terse = true; break;
    case OPTION_UNIT: arguments->dump.unit_path = optarg; break;
    default: return command_refuse_option(found, argv);
    }
    return 0;
}

int arguments_read(Arguments *arguments, Subcommand command, int argc, char **argv)
{
    struct option allowed[COUNT_OF(long_options) + 1] = {0};

    for (size_t i = 0, count = 0; i < COUNT_OF(long_options); i++) {
        if (long_options[i].commands & command)
            allowed[count++] = long_options[i].option;
    }
    *arguments =
        (Arguments){.build = DEFAULT_BUILD_OPTIONS, .heap_depth = NO_INDEX, .report_rows = DEFAULT_REPORT_ROWS};
    arguments->build.marks_statements = command == COMMAND_BUILD;
    for (int found; (found = getopt_long(argc, argv, short_options(command), allowed, NULL)) != -1;) {
        int status = read_option(arguments, found, argv);
        if (status)
            return status;
    }
    if (!arguments->native.reach && (arguments->native.training || arguments->native.profile))
        return command_misused("%s needs --native", arguments->native.training ? "--train" : "--use-profile");
    if (arguments->native.training && arguments->native.profile)
        return command_misused("give either --train or --use-profile");
    arguments->operands = argv + optind;
    arguments->operand_count = argc - optind;
    return 0;
}
