/* tools/arguments.h: the command line of kiln, and the subcommands that act on it. */
#pragma once

#include "driver/options.h"
#include "inspect/dump.h"
#include "native/native.h"

typedef enum Subcommand {
    COMMAND_BUILD = 1,
    COMMAND_RUN = 2,
    COMMAND_DUMP = 4,
    COMMAND_VERIFY = 8,
    COMMAND_MANUAL = 16,
    COMMAND_REPORT = 32,
    COMMAND_SYMBOLIZE = 64
} Subcommand;

typedef struct Arguments {
    Arena arena;
    BuildOptions build;
    TextList settings;
    const char *output;
    DumpOptions dump;
    bool quiet, stats, dumps_after, help;
    bool ignores_input, dumps_heap;
    bool makes_executable;
    const char *profile; /* that run writes, or NULL */
    bool folds_stacks;
    unsigned report_rows;
    NativeOptions native;
    bool splits_debug;
    const struct DebugInfo *positions; /* of such a build, once they are known */
    const char *debug_file;            /* that symbolize reads, or NULL */
    const char *heap_root;             /* or NULL */
    unsigned heap_depth;
    char **operands;
    int operand_count;
} Arguments;

/* `argv` starts with the subcommand's name. Returns 0, or the status after reporting bad usage. */
int arguments_read(Arguments *arguments, Subcommand command, int argc, char **argv);

/* Each has the operands that it needs, and returns the exit status. */
int kiln_build(Arguments *arguments);
int kiln_run(Arguments *arguments);
int kiln_dump(Arguments *arguments);
int kiln_verify(Arguments *arguments);
int kiln_report(Arguments *arguments);
int kiln_symbolize(Arguments *arguments);
int kiln_extensions(Arguments *arguments);
int kiln_opcodes(Arguments *arguments);
