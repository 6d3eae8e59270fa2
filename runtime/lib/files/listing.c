#include "runtime/lib/files/listing.h"

#include <dirent.h>
#include <errno.h>

#include "runtime/loader/held_files.h"

struct Listing {
    Vm *vm;
    Array *held; /* as held_names gives them */
    uint32_t next_held;
    DIR *disk; /* or NULL */
    uint8_t latest_type;
    struct dirent held_entry;
};

Listing *listing_open(Vm *vm, const char *path)
{
    HeldFile held = held_find(vm, path);
    DIR *disk = held.kind == HELD_FILE ? NULL : opendir(held.disk_path);

    if (held.kind == HELD_FILE)
        errno = ENOTDIR;
    if (!disk && held.kind != HELD_DIRECTORY)
        return NULL;

    Listing *listing = heap_alloc(&vm->cx->heap, sizeof *listing);
    *listing = (Listing){.vm = vm,
                         .held = held.kind == HELD_DIRECTORY ? held_names(vm, held) : array_empty(),
                         .disk = disk,
                         .held_entry.d_ino = 1};
    return listing;
}

static struct dirent *next_held(Listing *listing)
{
    const Array *held = listing->held;
    struct dirent *entry = &listing->held_entry;
    uint32_t at = listing->next_held++;
    const String *name = array_key_at(held, at).string;

    *(char *)mempcpy(entry->d_name, name->data, MIN(name->length, sizeof entry->d_name - 1)) = '\0';
    entry->d_type = held->values[at].tag == KIND_TRUE ? DT_REG : DT_UNKNOWN;
    return entry;
}

struct dirent *listing_next(Listing *listing)
{
    if (listing->next_held < listing->held->count)
        return next_held(listing);
    for (struct dirent *entry; listing->disk && (entry = readdir(listing->disk));) {
        if (!array_find_slice(listing->held, slice_of(entry->d_name)))
            return entry;
    }
    return NULL;
}

void listing_close(Listing *listing)
{
    Context *cx = listing->vm->cx;

    if (listing->disk)
        closedir(listing->disk);
    array_release(cx, listing->held);
    heap_free(&cx->heap, listing, sizeof *listing);
}

/* The stream */

static String *next_name(Stream *stream)
{
    const struct dirent *entry = listing_next(stream->listing);

    stream->is_at_end = !entry;
    stream->listing->latest_type = entry ? entry->d_type : DT_UNKNOWN;
    return entry ? string_new(stream->vm->cx, slice_of(entry->d_name)) : NULL;
}

static bool rewind_names(Stream *stream, UNUSED int64_t offset, UNUSED int whence)
{
    if (stream->listing->disk)
        rewinddir(stream->listing->disk);
    stream->listing->next_held = 0;
    return true;
}

static int close_names(Stream *stream)
{
    listing_close(stream->listing);
    return 0;
}

Stream *listing_stream_new_take(Listing *listing)
{
    static const StreamOps ops = {.seek = rewind_names, .next_entry = next_name, .close = close_names};
    Stream *stream = stream_new(listing->vm, &ops, "dir", "r");

    stream->listing = listing;
    stream->is_unbuffered = true;
    return stream;
}

int listing_entry_type(const Stream *stream)
{
    return stream->listing ? stream->listing->latest_type : DT_UNKNOWN;
}
