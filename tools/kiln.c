/* tools/kiln.c: the kiln command, which hands its arguments to a subcommand. */
#include "tools/arguments.h"
#include "tools/command.h"

static const char usage[] =
    "Usage: kiln build [OPTION]... ENTRY [FILE|DIR]... -o REPO\n"
    "       kiln run [OPTION]... PROGRAM [ARG]...\n"
    "       kiln dump [OPTION]... REPO\n"
    "       kiln verify REPO\n"
    "       kiln report [--format text|folded] [--top N] PROFILE\n"
    "       kiln symbolize [--debug-file FILE] REPO [ADDRESS]...\n"
    "       kiln opcodes | extensions\n"
    "       kiln --help | --version\n"
    "\n"
    "build compiles ENTRY, each FILE, the .php and .inc files under each DIR, and what\n"
    "they include by constant paths. run takes a repo, or a script that it builds in memory.\n"
    "ENTRY, FILE and the script are PHP, or assembly if their name ends in .kasm.\n"
    "\n"
    "Options of build and run:\n"
    "  -O0, -O1, -O2    no analysis, per function, or whole program (the default)\n"
    "  -j N             use N workers (default: one for each processor)\n"
    "  -d NAME=VALUE    a php.ini setting; build reads auto_prepend_file, auto_append_file,\n"
    "                   disable_functions, include_path, short_open_tag and zend.assertions\n"
    "  --exclude GLOB   leave out the files and directories whose path ends with a match\n"
    "  --quiet          no progress, notes or warnings, and no errors of files that were only found\n"
    "  --stats          print the time and memory of each phase, and what each pass did\n"
    "  --closed-world   promise that there is no eval, and no include from outside the repo\n"
    "                   (-O2 then removes the functions and classes that no code or string names)\n"
    "  --keep NAME,...  keep these functions and classes all the same\n"
    "  --hosted         build for a host, which may call any function with any arguments\n"
    "  --init NAME,...  call these functions before the entry script\n"
    "  --native[=all]   compile the hot functions, or all, with $CC (default: cc)\n"
    "  --use-profile FILE\n"
    "                   for --native: expect what 'kiln run --profile FILE' saw\n"
    "  --check-types    state every inferred type (build), and test each as the program runs (run)\n"
    "  --disable-pass NAME\n"
    "                   leave out a pass of the optimizer\n"
    "\n"
    "Options of build:\n"
    "  --exe            write an executable that needs only the C library, and keeps the -d settings\n"
    "  --train 'ARGS'   for --native: run the program once with these arguments, and expect what it does\n"
    "  --embed GLOB     also hold these files, or the files in these directories, read-only\n"
    "  --path-map OLD=NEW\n"
    "                   store the paths under OLD as if they were under NEW\n"
    "  --split-debug    move the source positions to REPO.debug, as DWARF; traces then show addresses,\n"
    "                   which symbolize turns back into lines, from its arguments or its input\n"
    "  --no-preeval     do not run the program's start at build time and store its heap\n"
    "  --ignore-external-input\n"
    "                   run it with no arguments, an empty environment and empty input\n"
    "  --dump-after NAME\n"
    "                   stop optimizing after a pass, and print the repo\n"
    "\n"
    "Options of run:\n"
    "  --profile FILE   sample the program, for report to print its hottest functions and lines\n"
    "\n"
    "Options of dump:\n"
    "  --unit PATH      only the units whose path ends with PATH\n"
    "  --func NAME      only the functions of this name, or the method CLASS::NAME\n"
    "  --format FORMAT  text, which is valid .kasm (the default); json; or dot, for Graphviz\n"
    "  --heap           the stored heap, in place of the code\n"
    "  --root NAME      only what this root of the heap reaches, such as '$cart'\n"
    "  --depth N        only the values at most N steps from a root\n"
    "  --terse          text without offsets, source positions and tables\n";

static const struct {
    const char *name;
    Subcommand command;
    bool takes_more;
    const char *operand; /* NULL if it takes none */
    int (*run)(Arguments *arguments);
} subcommands[] = {
    {"build", COMMAND_BUILD, true, "an entry file", kiln_build},
    {"run", COMMAND_RUN, true, "a script or a repo", kiln_run},
    {"dump", COMMAND_DUMP, false, "a repo", kiln_dump},
    {"verify", COMMAND_VERIFY, false, "a repo", kiln_verify},
    {"report", COMMAND_REPORT, false, "a profile", kiln_report},
    {"symbolize", COMMAND_SYMBOLIZE, true, "a repo", kiln_symbolize},
    {"opcodes", COMMAND_MANUAL, false, NULL, kiln_opcodes},
    {"extensions", COMMAND_MANUAL, false, NULL, kiln_extensions},
};

static int dispatch(size_t which, Arguments *arguments)
{
    int needed = subcommands[which].operand ? 1 : 0;

    if (arguments->help)
        return command_print(slice_of(usage));
    if (arguments->operand_count < needed)
        return command_misused("%s needs %s", subcommands[which].name, subcommands[which].operand);
    if (arguments->operand_count > needed && !subcommands[which].takes_more)
        return command_misused("unexpected argument '%s'", arguments->operands[needed]);
    return subcommands[which].run(arguments);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return command_misused("no command given");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        return command_print(slice_of(usage));
    if (strcmp(argv[1], "--version") == 0)
        return command_print_version();

    for (size_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (strcmp(argv[1], subcommands[i].name) != 0)
            continue;
        Arguments arguments;
        int status = arguments_read(&arguments, subcommands[i].command, argc - 1, argv + 1);
        if (!status)
            status = dispatch(i, &arguments);
        arena_free(&arguments.arena);
        return status;
    }
    return command_misused("unknown %s '%s'", argv[1][0] == '-' ? "option" : "command", argv[1]);
}
