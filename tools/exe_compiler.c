/* tools/exe_compiler.c: the runtime of an executable whose program may have late code. */
#include "bytecode/notes.h"
#include "driver/late_build.h"
#include "tools/command.h"
#include "tools/exe_start.h"
#include "tools/late_compiler.h"

int main(int argc, char **argv)
{
    Repo *repo = exe_start();
    BuildOptions build = DEFAULT_BUILD_OPTIONS;
    BuiltinRunner runner;
    Diagnostic error = {0};
    Arena arena = {0};
    Slice settings;

    if (!repo_read_settings(repo, &settings, &error))
        return command_fail(&error);
    for (const char *setting; (setting = settings_take_first(&settings));)
        build_options_define(&build, &arena, slice_of(setting));
    lend_builtins(&build, &runner);
    command_run_program(&(VmOptions){.repo = repo, .compile = build_late_code, .compile_context = &build}, NULL, 0,
                        argc, argv);
}
