/* base/file.h: whole files in and out. After a failure errno says why. */
#pragma once

#include "base/buffer.h"

/* Appends the file's contents. */
bool file_read(const char *path, Buffer *contents);

/* The same, but fails with EFBIG for a file of more than `limit` bytes: at once, if its size is known. */
bool file_read_limited(const char *path, size_t limit, Buffer *contents);

/* Goes on after short and interrupted writes, and waits for a descriptor that does not block. */
bool file_write_all(int descriptor, Slice bytes);
