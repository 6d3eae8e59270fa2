#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SMALLEST_READ = 4096
};

static bool read_all(int descriptor, size_t limit, Buffer *contents)
{
    struct stat status;

    if (fstat(descriptor, &status) != 0)
        return false;
    size_t start = contents->length;
    for (size_t wanted = (size_t)status.st_size + SMALLEST_READ;
         MAX((size_t)status.st_size, contents->length - start) <= limit;
         wanted = MAX(SMALLEST_READ / 2, contents->capacity - contents->length - 1)) {
        ssize_t count = read(descriptor, buffer_extend(contents, wanted), wanted);
        contents->length -= wanted - (size_t)MAX(count, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return count == 0;
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, Buffer *contents)
{
    return file_read_limited(path, SIZE_MAX, contents);
}

bool file_read_limited(const char *path, size_t limit, Buffer *contents)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;

    bool succeeded = read_all(descriptor, limit, contents);
    int reason = errno;
    close(descriptor);
    errno = reason;
    return succeeded;
}

bool file_write_all(int descriptor, Slice bytes)
{
    while (bytes.length) {
        ssize_t count = write(descriptor, bytes.data, bytes.length);
        if (count >= 0)
            bytes = slice_from(bytes, (size_t)count);
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}
