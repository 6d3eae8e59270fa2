// test/api/both_halves.cpp: C++ builds a program with one library and runs it with the other. test/run-install uses it.
#include <cstdio>
#include <kiln/compiler.h>
#include <kiln/runtime.h>

int main()
{
    KilnProgram *program = kiln_program_new();
    KilnUnit *unit = kiln_add_unit(program, "answer");
    KilnBlock *block = kiln_add_block(kiln_unit_main(unit), nullptr);

    KILN_APPEND(block, "Multiply", kiln_int(6), kiln_int(7));
    kiln_append(block, "Return", nullptr, 0);

    size_t size = 0;
    KilnIndex *index = kiln_index_new(program, nullptr, nullptr);
    kiln_analyze(index);
    const void *bytes = kiln_repo_bytes(index, &size, nullptr);
    KilnRepo *repo = kiln_repo_open_bytes(bytes, size, nullptr);
    KilnVm *vm = kiln_vm_new(repo);
    KilnValue answer;

    kiln_vm_run(vm, "answer", &answer, nullptr);
    std::printf("%d\n", static_cast<int>(answer.integer));
    kiln_vm_free(vm);
    kiln_repo_close(repo);
    kiln_program_free(program);
}
