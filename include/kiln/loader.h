/* kiln/loader.h: opening a repo, and reading what its units declare. Link with `pkg-config --libs kiln-runtime`.
 *
 * Threads may share a KilnRepo. A KilnReader has one thread at a time. docs/embedding.md is the guide.
 */
#ifndef KILN_LOADER_H
#define KILN_LOADER_H

#include "kiln/value.h"

typedef struct KilnRepo KilnRepo;
typedef struct KilnReader KilnReader;

/* Maps the file. The cost does not depend on its size: each part is checked when it is first used. */
KILN_API KilnRepo *kiln_repo_open(const char *path, KilnError *error);

/* For a repo in memory. The bytes are aligned to 8 and must outlive the repo. */
KILN_API KilnRepo *kiln_repo_open_bytes(const void *bytes, size_t size, KilnError *error);

/* Its readers and VMs must have been freed. */
KILN_API void kiln_repo_close(KilnRepo *repo);

/* Units are numbered from 0, by falling priority. */
KILN_API uint32_t kiln_repo_unit_count(const KilnRepo *repo);

/* The unit of that path, or the entry for NULL. If there is none, the result is KILN_NO_INDEX and an error. */
KILN_API uint32_t kiln_repo_find_unit(KilnRepo *repo, const char *path, KilnError *error);

/* Decodes and verifies the whole of one unit. */
KILN_API KilnReader *kiln_reader_new(KilnRepo *repo, uint32_t unit, KilnError *error);
KILN_API void kiln_reader_free(KilnReader *reader);

/* The field that the formatted text names, such as "function[%u].param[0].name". A list gives its length. The result
 * is nothing if the field is absent or there is no such field, and it lasts as long as the reader. */
KILN_API KilnValue kiln_read(KilnReader *reader, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For a KILN_ARRAY from a reader or a VM. Any other value counts as empty. */
KILN_API size_t kiln_array_count(KilnValue array);

/* Gives the elements in order, and false after the last. Start with `*cursor` at 0; `key` and `value` may be NULL.
 * What it gives lasts as long as the array does, unless the element is a reference and the program assigns to it. */
KILN_API bool kiln_array_next(KilnValue array, size_t *cursor, KilnValue *key, KilnValue *value);

#endif
