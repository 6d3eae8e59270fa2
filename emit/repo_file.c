/* emit/repo_file.c: putting a repo on disk in one step, so that no reader ever sees a part of one. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "bytecode/trailer.h"
#include "emit/emit.h"

enum {
    PIECE_SIZE = 64 << 10
};

static bool fail_to_write(const char *path, Diagnostic *error)
{
    return fail(error, "cannot write %s: %s", path, strerror(errno));
}

/* Linux caches one large write in pieces of up to 2 MiB, and a run would map all of one to read a byte of it. */
static bool write_in_pieces(int file, Slice bytes)
{
    for (size_t done = 0; done < bytes.length; done += PIECE_SIZE) {
        if (!file_write_all(file, (Slice){bytes.data + done, MIN(bytes.length - done, (size_t)PIECE_SIZE)}))
            return false;
    }
    return true;
}

static bool write_contents(int file, Slice prefix, Slice repo)
{
    if (!prefix.length)
        return write_in_pieces(file, repo);

    RepoTrailer trailer = {.repo_offset = align_up(prefix.length, PREFIX_ALIGNMENT)};
    memcpy(trailer.magic, TRAILER_MAGIC, sizeof trailer.magic);
    return write_in_pieces(file, prefix) && lseek(file, (off_t)trailer.repo_offset, SEEK_SET) >= 0 &&
           write_in_pieces(file, repo) && file_write_all(file, (Slice){(const char *)&trailer, sizeof trailer});
}

static bool write_and_rename(const char *temporary, const char *path, Slice prefix, Slice repo, unsigned mode,
                             Diagnostic *error)
{
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0)
        return fail_to_write(path, error);

    bool written = write_contents(file, prefix, repo) || fail_to_write(path, error);
    bool closed = close(file) == 0 || fail_to_write(path, error);
    if (written && closed && (rename(temporary, path) == 0 || fail_to_write(path, error)))
        return true;
    unlink(temporary);
    return false;
}

bool emit_prefixed_repo(const char *path, Slice prefix, Slice repo, unsigned mode, Diagnostic *error)
{
    struct stat status;
    uint64_t random;

    /* Renaming would put a file in the place of a device or a pipe. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(error, "cannot write %s: it is not a regular file", path);
    /* Not mkstemp, whose files ignore the umask and are for their owner alone. */
    if (getentropy(&random, sizeof random) != 0)
        return fail_to_write(path, error);

    Buffer temporary = {0};
    buffer_format(&temporary, "%s.%016" PRIx64 ".tmp", path, random);
    bool done = write_and_rename(buffer_text(&temporary), path, prefix, repo, mode, error);
    buffer_free(&temporary);
    return done;
}

bool emit_replace_file(const char *path, Slice bytes, Diagnostic *error)
{
    return emit_prefixed_repo(path, (Slice){0}, bytes, 0666, error);
}

bool emit_repo_file(const RepoContents *contents, const char *path, Diagnostic *error)
{
    Buffer repo = {0};
    bool done = emit_repo(contents, &repo, error) && emit_replace_file(path, buffer_slice(&repo), error);

    buffer_free(&repo);
    return done;
}
