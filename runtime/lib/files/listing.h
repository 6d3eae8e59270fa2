/* runtime/lib/files/listing.h: an open directory: the names that the repo holds in it, and then the others on disk. */
#pragma once

#include "runtime/lib/streams/stream.h"

typedef struct Listing Listing;

/* NULL, with errno set, if neither has such a directory. */
Listing *listing_open(Vm *vm, const char *path);

/* As readdir: NULL at the end, and otherwise valid until the next call. */
struct dirent *listing_next(Listing *listing);
void listing_close(Listing *listing);

Stream *listing_stream_new_take(Listing *listing);

/* The d_type of the entry that a stream gave last, which is DT_UNKNOWN unless it is such a stream. */
int listing_entry_type(const Stream *stream);
