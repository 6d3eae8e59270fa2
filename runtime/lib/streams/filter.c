#include "runtime/lib/streams/filter.h"

#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/streams/wrapper.h"

String *brigade_shift(Brigade *brigade)
{
    if (brigade->first == brigade->pieces->count)
        return NULL;
    String *piece = brigade->pieces->values[brigade->first].string;
    brigade->pieces->values[brigade->first++] = VALUE_NULL;
    return piece;
}

void brigade_add_take(Context *cx, Brigade *brigade, String *piece, bool at_front)
{
    array_append_take(cx, brigade->pieces, value_string(piece));
    if (at_front) {
        Value *front = brigade->pieces->values + brigade->first;
        memmove(front + 1, front, (brigade->pieces->count - 1 - brigade->first) * sizeof *front);
        *front = value_string(piece);
    }
}

static bool deliver(Stream *stream, int chain, Brigade *brigade)
{
    bool succeeded = true;

    for (String *piece; (piece = brigade_shift(brigade)); string_release(stream->vm->cx, piece)) {
        if (chain == CHAIN_READ)
            stream_buffer_append(stream, string_slice(piece));
        else
            succeeded &= stream_write_unfiltered(stream, string_slice(piece)) >= 0;
    }
    return succeeded;
}

/* Passes bytes through `first` and the filters after it, and on to the buffer or the sink. Only the first filter is
 * given `flush`; the others get `later_flush`. */
static bool run_chain(Filter *first, int chain, Slice bytes, size_t *consumed, FilterFlush flush,
                      FilterFlush later_flush)
{
    Stream *stream = first->stream;
    Context *cx = stream->vm->cx;
    Brigade in = {.pieces = array_new(cx, 1)};
    FilterStatus status = FILTER_PASS_ON;

    if (bytes.length)
        brigade_add_take(cx, &in, string_new(cx, bytes), false);
    stream->busy++;
    for (Filter *filter = first; filter && status == FILTER_PASS_ON; filter = filter->next) {
        Brigade out = {.pieces = array_new(cx, 1)};
        status =
            filter->run(filter, &in, &out, filter == first ? consumed : NULL, filter == first ? flush : later_flush);
        array_release(cx, in.pieces);
        in = out;
    }
    bool succeeded = status == FILTER_PASS_ON ? deliver(stream, chain, &in) : status == FILTER_FEED_ME;
    stream->busy--;
    array_release(cx, in.pieces);
    return succeeded;
}

bool filters_read(Stream *stream, Slice bytes, FilterFlush flush)
{
    return !stream->read_filters || run_chain(stream->read_filters, CHAIN_READ, bytes, NULL, flush, flush);
}

ssize_t filters_write(Stream *stream, Slice bytes, FilterFlush flush)
{
    size_t consumed = 0;
    return run_chain(stream->write_filters, CHAIN_WRITE, bytes, &consumed, flush, flush) ? (ssize_t)consumed : -1;
}

static void free_filter(Filter *filter)
{
    Context *cx = filter->stream->vm->cx;

    if (filter->resource)
        filter->resource->type = NULL;
    if (filter->state.tag == TAG_OBJECT)
        user_filter_stop(filter);
    value_release(cx, filter->state);
    string_release(cx, filter->name);
    string_release(cx, filter->pending);
    heap_free(&cx->heap, filter, sizeof *filter);
}

/* The link that points to the filter, or else the one that ends the chain. */
static Filter **find_link(Filter **link, const Filter *filter)
{
    while (*link && *link != filter)
        link = &(*link)->next;
    return link;
}

static int chain_of(Filter *filter)
{
    return *find_link(&filter->stream->read_filters, filter) ? CHAIN_READ : CHAIN_WRITE;
}

static Filter **chain_head(Stream *stream, int chain)
{
    return chain == CHAIN_READ ? &stream->read_filters : &stream->write_filters;
}

static void remove_filter(Filter *filter)
{
    *find_link(chain_head(filter->stream, chain_of(filter)), filter) = filter->next;
    free_filter(filter);
}

void filters_free(Stream *stream)
{
    while (stream->read_filters || stream->write_filters)
        remove_filter(stream->read_filters ? stream->read_filters : stream->write_filters);
}

int chains_of_mode(const char *mode)
{
    return (strpbrk(mode, "r+") ? CHAIN_READ : 0) | (strpbrk(mode, "wa+") ? CHAIN_WRITE : 0);
}

/* A filter that is added at the end also sees what has been read ahead. */
static bool filter_buffered(Filter *filter)
{
    Stream *stream = filter->stream;
    ByteQueue before = stream->buffer;
    size_t consumed = 0;

    stream->buffer.start = stream->buffer.end;
    if (run_chain(filter, CHAIN_READ, (Slice){before.bytes + before.start, before.end - before.start}, &consumed,
                  FLUSH_NONE, FLUSH_NONE))
        return true;
    if (stream->buffer.end == before.end)
        stream->buffer.start = before.start;
    return warn_about_path(stream->vm, "", "Filter failed to process pre-buffered data");
}

Filter *filter_attach(Stream *stream, int chain, String *name, Value parameters, bool at_front)
{
    Filter *filter = heap_alloc(&stream->vm->cx->heap, sizeof *filter);

    *filter = (Filter){.stream = stream, .name = string_dup(name), .pending = string_empty()};
    stream->busy++;
    bool exists = user_filter_start(filter, parameters) || builtin_filter_start(filter, parameters);
    if (!exists)
        diagnose(stream->vm->cx, E_WARNING, "%s(): Unable to %slocate filter \"%s\"", operation_name(stream->vm),
                 filter->is_known ? "create or " : "", name->data);
    stream->busy--;
    if (!exists) {
        free_filter(filter);
        return NULL;
    }
    Filter **link = at_front ? chain_head(stream, chain) : find_link(chain_head(stream, chain), NULL);
    filter->next = *link;
    *link = filter;
    if (chain == CHAIN_READ && !at_front && stream_buffered(stream) && !filter_buffered(filter)) {
        remove_filter(filter);
        return NULL;
    }
    return filter;
}

/* The filter stays on its stream when the program drops the resource. */
static void forget_resource(UNUSED Context *cx, Resource *resource)
{
    ((Filter *)resource->data)->resource = NULL;
}

static const ResourceType filter_type = {"stream filter", forget_resource};

static Value add_filter(Vm *vm, const Value *args, bool at_front)
{
    Stream *stream = stream_argument(vm, args, 0);
    int chains = (int)args[2].integer & (CHAIN_READ | CHAIN_WRITE);
    Filter *filter = NULL;

    if (!stream)
        return VALUE_NULL;
    chains = chains ? chains : chains_of_mode(stream->mode);
    for (int chain = CHAIN_READ; chain <= CHAIN_WRITE; chain++) {
        if ((chains & chain) && !(filter = filter_attach(stream, chain, args[1].string, args[3], at_front)))
            return VALUE_FALSE;
    }
    return filter ? value_resource(filter->resource = stream_resource_new(vm, &filter_type, filter)) : VALUE_FALSE;
}

NATIVE(stream_filter_append)
{
    return add_filter(vm, args, false);
}

NATIVE(stream_filter_prepend)
{
    return add_filter(vm, args, true);
}

NATIVE(stream_filter_remove)
{
    Filter *filter = resource_data_argument(vm, args, 0, &filter_type);

    if (!filter)
        return VALUE_NULL;
    if (filter->stream->busy || !run_chain(filter, chain_of(filter), SLICE(""), NULL, FLUSH_CLOSE, FLUSH_NONE))
        return native_diagnose(vm, E_WARNING, "Unable to flush filter, not removing");

    Stream *stream = value_dup(value_resource(filter->stream->resource)).resource->data;
    stream->busy++;
    remove_filter(filter);
    stream->busy--;
    stream_release(stream);
    return VALUE_TRUE;
}
