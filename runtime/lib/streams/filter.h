/* runtime/lib/streams/filter.h: chains of filters, which rewrite what a stream reads or writes. */
#pragma once

#include "runtime/lib/streams/stream.h"

/* These three have the numbers of PHP's constants. */
enum {
    CHAIN_READ = 1,
    CHAIN_WRITE = 2
};

typedef enum FilterFlush {
    FLUSH_NONE,
    FLUSH_SOME,
    FLUSH_CLOSE
} FilterFlush;

typedef enum FilterStatus {
    FILTER_FAILED,
    FILTER_FEED_ME,
    FILTER_PASS_ON
} FilterStatus;

/* The pieces of data on their way from one filter to the next: the strings of a list from `first` on. */
typedef struct Brigade {
    Array *pieces;
    uint32_t first;
    int64_t last_bucket; /* the resource id of the bucket that the program added last */
} Brigade;

/* NULL if it is empty. */
String *brigade_shift(Brigade *brigade);
void brigade_add_take(Context *cx, Brigade *brigade, String *piece, bool at_front);

typedef struct Filter Filter;

/* `consumed` counts the input that it took, and may be NULL. */
typedef FilterStatus FilterFunction(Filter *filter, Brigade *in, Brigade *out, size_t *consumed, FilterFlush flush);

struct Filter {
    FilterFunction *run;
    Stream *stream;
    Filter *next;
    Resource *resource; /* borrowed; NULL if the program holds none */
    String *name;
    bool is_known; /* some family of filters has a claim to the name */
    Value state;   /* a user's filter object, or a builtin one's line break; or KIND_UNINIT */

    /* For the builtin filters. */
    const struct Conversion *conversion;
    String *pending; /* input that makes no whole unit yet */
    int64_t line_length, column;
    int phase;
    bool is_binary, encodes_first;
};

/* Each sets `run` and returns true if it has a filter of that name that accepts the parameters. */
bool builtin_filter_start(Filter *filter, Value parameters);
bool user_filter_start(Filter *filter, Value parameters);
void user_filter_stop(Filter *filter);
void builtin_filters_list(Context *cx, Array *names);

int chains_of_mode(const char *mode);

/* `parameters` may be KIND_UNINIT. NULL after a warning. */
Filter *filter_attach(Stream *stream, int chain, String *name, Value parameters, bool at_front);

/* Adds the filtered bytes to the stream's buffer. False if a filter failed. */
bool filters_read(Stream *stream, Slice bytes, FilterFlush flush);

/* Returns how much the first filter took, or -1. */
ssize_t filters_write(Stream *stream, Slice bytes, FilterFlush flush);
void filters_free(Stream *stream);
