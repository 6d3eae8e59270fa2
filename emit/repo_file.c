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

    RepoTrailer trailer = {prefix.length, hash_content(prefix.data, prefix.length), {0}};
    memcpy(trailer.magic, TRAILER_MAGIC, sizeof trailer.magic);
    return write_in_pieces(file, prefix) &&
           lseek(file, (off_t)align_up(prefix.length, PREFIX_ALIGNMENT), SEEK_SET) >= 0 &&
           write_in_pieces(file, repo) && file_write_all(file, (Slice){(const char *)&trailer, sizeof trailer});
}

/* A file that has no name until it is whole leaves nothing behind if the build is killed. False, with nothing made, if
 * this fails for any reason: not every file system has such files. */
static bool write_and_name(const char *name, Slice prefix, Slice repo, unsigned mode)
{
    const char *slash = strrchr(name, '/');
    Buffer directory = {0};
    char handle[32];

    buffer_append(&directory, slash ? (Slice){name, (size_t)(slash - name) + 1} : SLICE("."));
    int file = open(buffer_text(&directory), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    buffer_free(&directory);
    if (file < 0)
        return false;

    snprintf(handle, sizeof handle, "/proc/self/fd/%d", file);
    bool is_named =
        write_contents(file, prefix, repo) && linkat(AT_FDCWD, handle, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    close(file);
    return is_named;
}

static bool write_named(const char *name, Slice prefix, Slice repo, unsigned mode)
{
    int file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0)
        return false;

    bool is_written = write_contents(file, prefix, repo);
    return close(file) == 0 && is_written;
}

static bool write_and_rename(const char *temporary, const char *path, Slice prefix, Slice repo, unsigned mode,
                             Diagnostic *error)
{
    if ((write_and_name(temporary, prefix, repo, mode) || write_named(temporary, prefix, repo, mode)) &&
        rename(temporary, path) == 0)
        return true;
    fail_to_write(path, error);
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
