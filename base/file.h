/* base/file.h: whole files in and out. After a failure errno says why. */
#pragma once

#include "base/buffer.h"

/* Appends the file's contents. */
bool file_read(const char *path, Buffer *contents);

/* Goes on after short and interrupted writes, and waits for a descriptor that does not block. */
bool file_write_all(int descriptor, Slice bytes);
