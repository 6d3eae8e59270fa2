#include "runtime/vm/compiled/load.h"

#include <dlfcn.h>

#include "bytecode/trailer.h"
#include "runtime/vm/compiled/operations.h"

enum {
#define IMPORT(name) IMPORT_##name,
#include "imports.def"
#undef IMPORT
    IMPORT_COUNT
};

uint64_t compiled_build(void)
{
#ifdef KILN_PLAIN_MALLOC
    return ~(uint64_t)PRELUDE_HASH;
#else
    return PRELUDE_HASH;
#endif
}

bool compiled_image_link(Repo *repo, const CompiledImage *image, Diagnostic *error)
{
    const void *imports[IMPORT_COUNT];

    if (image->build != compiled_build())
        return fail(error, "its native code is for another build of Kiln; rebuild it");
#define IMPORT(name) imports[IMPORT_##name] = (const void *)&(name);
#include "imports.def"
#undef IMPORT
    image->link(imports);
    *repo_image(repo) = image;
    return true;
}

bool compiled_image_open(Repo *repo, const char *path, Diagnostic *error)
{
    Buffer name = {0};

    /* A name without a slash would be searched for among the system's libraries. */
    buffer_format(&name, "%s%s", *path == '/' ? "" : "./", path);
    void *library = dlopen(buffer_text(&name), RTLD_NOW | RTLD_LOCAL);
    buffer_free(&name);
    const CompiledImage *image = library ? dlsym(library, COMPILED_IMAGE_SYMBOL) : NULL;
    return !image || compiled_image_link(repo, image, error);
}

bool compiled_image_attach(Repo *repo, const char *path, Diagnostic *error)
{
    return !repo_prefix(repo).length || (repo_check_prefix(repo, error) && compiled_image_open(repo, path, error));
}
