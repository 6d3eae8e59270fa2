/* driver/embed.h: the files that a repo shows to its program: its sources, what --embed names, and links to them. */
#pragma once

#include "driver/sources.h"

/* Fills in the files of `contents`, which last as long as the set. Fails for a glob that matches nothing. */
bool sources_list_files(SourceSet *set, RepoContents *contents, Diagnostic *error);
