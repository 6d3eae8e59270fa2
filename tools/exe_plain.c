/* tools/exe_plain.c: the runtime of an executable whose program has no late code. */
#include "tools/command.h"
#include "tools/exe_start.h"

int main(int argc, char **argv)
{
    command_run_program(&(VmOptions){.repo = exe_start()}, NULL, 0, argc, argv);
}
