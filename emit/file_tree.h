/* emit/file_tree.h: writes the files section of a repo. */
#pragma once

#include "emit/emit.h"

/* Appends the section. False if one path is needed both as a file and as a directory. */
bool file_tree_write(const RepoContents *contents, Buffer *out, Diagnostic *error);
