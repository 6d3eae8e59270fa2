/* runtime/lib/streams/wrapper.h: what serves the paths of each URL scheme. */
#pragma once

#include "runtime/lib/streams/stream.h"

typedef struct Wrapper Wrapper;

/* One operation on a path. */
typedef struct Request {
    Vm *vm;
    const Wrapper *wrapper;
    const char *path;  /* as the wrapper takes it: without "file://" */
    Resource *context; /* or NULL */
    String *problem;   /* why opening failed, where errno does not say */
} Request;

/* Flags of `stat`, and PHP's STREAM_META_* constants. */
enum {
    STAT_LINK = 1,
    STAT_QUIET = 2,
    STAT_ANYWHERE = 4 /* PHP tells a user's wrapper that open_basedir has been checked */
};

typedef enum Metadata {
    META_TOUCH = 1,
    META_OWNER_NAME,
    META_OWNER,
    META_GROUP_NAME,
    META_GROUP,
    META_ACCESS
} Metadata;

/* Any operation may be NULL. All but the first three report their own failures. */
typedef struct WrapperOps {
    Stream *(*open)(Request *request, const char *mode, int flags);
    Stream *(*open_directory)(Request *request);
    bool (*stat)(Request *request, int flags, struct stat *status);
    bool (*unlink)(Request *request);
    bool (*rename)(Request *request, const char *target);
    bool (*make_directory)(Request *request, int64_t mode, bool is_recursive);
    bool (*remove_directory)(Request *request);
    bool (*set_metadata)(Request *request, Metadata which, Value value);
} WrapperOps;

struct Wrapper {
    const char *name;
    const WrapperOps *ops;
    bool is_url;
    Class *class; /* of a user's wrapper */
};

extern const Wrapper file_wrapper, php_wrapper, data_wrapper, glob_wrapper;
extern const WrapperOps user_wrapper_ops;

/* The length of the scheme, or 0 if the path is not a URL. */
size_t url_scheme_length(const char *path);

/* Finds the wrapper for a path, which must outlive the request. `wrapper` is NULL if none may serve it. */
Request request_for(Vm *vm, const char *path, Resource *context, int flags);

/* Whether the program has replaced or removed the wrapper of plain paths. */
bool file_wrapper_is_replaced(Vm *vm);

/* Gives the reason why opening failed, and returns NULL. */
Stream *request_fail(Request *request, const char *format, ...) PRINTF_LIKE(2, 3);

/* The running builtin or include, as messages name it. */
const char *operation_name(Vm *vm);

/* Raises `name(DETAIL): MESSAGE`, for the running builtin or include. Returns false. */
bool warn_about_path(Vm *vm, const char *detail, const char *format, ...) PRINTF_LIKE(3, 4);

/* Names the include that is opening a stream, for messages; NULL when it has done. Returns the previous name. */
const char *wrapper_set_includer(Vm *vm, const char *word);
