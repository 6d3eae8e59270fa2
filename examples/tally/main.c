/* examples/tally/main.c: the tally command, which compiles one source file to a repo. */
#include <stdio.h>
#include <stdlib.h>

#include "tally.h"

static char *read_source(const char *path)
{
    FILE *file = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;

    if (!file)
        return NULL;
    /* Reads up to a NUL byte, which is to say all of it. */
    if (getdelim(&text, &capacity, '\0', file) < 0) {
        free(text);
        text = ferror(file) ? NULL : strdup("");
    }
    fclose(file);
    return text;
}

static bool build(const char *path, const char *source, const char *output, KilnError *error)
{
    KilnProgram *program = kiln_program_new();
    KilnUnit *unit = kiln_add_unit(program, path);
    Scanner scanner = scanner_new(path, source);

    kiln_set_entry(unit);
    compile(&scanner, unit);

    /* Tally has no eval and no include, so the program is all the code that there will ever be. */
    KilnIndex *index = kiln_index_new(program, &(KilnOptions){.closed_world = true}, error);
    kiln_analyze(index);
    bool is_written = index && kiln_emit_unit(index, unit, error) && kiln_write_repo(index, output, error);
    kiln_program_free(program);
    return is_written;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("Usage: tally SOURCE REPO\n", stderr);
        return 2;
    }
    char *source = read_source(argv[1]);
    if (!source) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    KilnError error;
    bool is_built = build(argv[1], source, argv[2], &error);
    if (!is_built)
        fprintf(stderr, "%s\n", error.message);
    free(source);
    return is_built ? EXIT_SUCCESS : EXIT_FAILURE;
}
