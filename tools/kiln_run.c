/* tools/kiln_run.c: kiln-run, which runs a repo and has no compiler. */
#include <getopt.h>

#include "tools/command.h"

static const char usage[] = "Usage: kiln-run [-d NAME=VALUE]... REPO [ARG]...\n"
                            "Runs a repo that 'kiln build' wrote.\n"
                            "\n"
                            "  -d NAME=VALUE   a php.ini setting\n"
                            "  --help          print this text\n"
                            "  --version       print the version\n";

int main(int argc, char **argv)
{
    static const struct option names[] = {{"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'v'}, {0}};
    /* The settings take the place of the arguments that have been read, which are at least as many. */
    const char **settings = (const char **)argv + 1;
    size_t setting_count = 0;

    for (int found; (found = getopt_long(argc, argv, "+:d:h", names, NULL)) != -1;) {
        switch (found) {
        case 'd': settings[setting_count++] = optarg; break;
        case 'h': return command_print(slice_of(usage));
        case 'v': return command_print_version();
        default: return command_refuse_option(found, argv);
        }
    }
    if (optind == argc)
        return command_misused("no repo to run");

    Diagnostic error = {0};
    Repo *repo = command_open_program(argv[optind], &error);
    if (!repo)
        return command_fail(&error);
    command_run_program(&(VmOptions){.repo = repo}, settings, setting_count, argc - optind, argv + optind);
}
