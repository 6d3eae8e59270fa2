/* runtime/lib/streams/url_wrappers.c: the php:// and data: wrappers. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/lib/files/local.h"
#include "runtime/lib/streams/filter.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/streams/wrapper.h"
#include "runtime/lib/strings/encode.h"
#include "runtime/lib/strings/url.h"
#include "runtime/vm/output.h"
#include "runtime/vm/settings.h"

enum {
    DEFAULT_SPILL_SIZE = 2 << 20
};

static ssize_t write_output(Stream *stream, Slice bytes)
{
    stream->busy++;
    output_write(stream->vm, bytes);
    stream->busy--;
    return (ssize_t)bytes.length;
}

static ssize_t read_output(Stream *stream, UNUSED char *bytes, UNUSED size_t size)
{
    stream->is_at_end = true;
    return -1;
}

static const StreamOps output_ops = {.read = read_output, .write = write_output};

/* What follows `prefix` in any case, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    return strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static Stream *open_temporary(Request *request, const char *options, const char *mode)
{
    const char *limit = after(options, "/maxmemory:");
    long long size = limit ? strtoll(limit, NULL, 10) : DEFAULT_SPILL_SIZE;

    if (size >= 0)
        return memory_stream_new(request->vm, mode, (size_t)size);
    throw_argument_error(request->vm, "ValueError", 1, "must be greater than or equal to 0");
    return NULL;
}

static Stream *open_copy(Request *request, int original, const char *mode)
{
    int descriptor = dup(original);

    if (descriptor < 0)
        return request_fail(request, "Error duping file descriptor %d; possibly it doesn't exist: [%d]: %s", original,
                            errno, strerror(errno));
    return descriptor_stream_new(request->vm, descriptor, mode);
}

static Stream *open_numbered(Request *request, const char *number, const char *mode)
{
    char *end;
    long long original = strtoll(number, &end, 10);

    if (end == number || *end)
        return request_fail(request, "php://fd/ stream must be specified in the form php://fd/<orig fd>");
    if (original < 0 || original >= getdtablesize())
        return request_fail(request, "The file descriptors must be non-negative numbers smaller than %d",
                            getdtablesize());
    return open_copy(request, (int)original, mode);
}

/* Splits off the text up to `separator`, and the separator. */
static Slice next_piece(Slice *text, char separator)
{
    const char *end = memchr(text->data, separator, text->length);
    Slice piece = {text->data, end ? (size_t)(end - text->data) : text->length};

    *text = slice_from(*text, piece.length + (end != NULL));
    return piece;
}

static void add_filters(Stream *stream, Slice names, int chains)
{
    Vm *vm = stream->vm;

    while (names.length && !vm_threw(vm)) {
        String *name = url_decode(vm->cx, next_piece(&names, '|'), false);
        for (int chain = CHAIN_READ; chain <= CHAIN_WRITE && name->length; chain++) {
            if ((chains & chain) && !filter_attach(stream, chain, name, VALUE_UNINIT, false))
                diagnose(vm->cx, E_WARNING, "%s(): Unable to create filter (%s)", operation_name(vm), name->data);
        }
        string_release(vm->cx, name);
    }
}

static Stream *open_filtered(Request *request, const char *options, const char *mode, int flags)
{
    Vm *vm = request->vm;
    const char *resource = strstr(options, "/resource=");

    if (!resource) {
        throw_error(vm->cx, "Error", "No URL resource specified");
        return NULL;
    }
    if (!context_has_stack(vm->cx))
        return NULL;
    String *path = string_new(vm->cx, slice_of(resource + strlen("/resource=")));
    Stream *stream = stream_open(vm, path, mode, flags, request->context);
    if (stream && !stream->opened_path && !url_scheme_length(path->data))
        stream->opened_path = local_real_path(vm, path->data);
    string_release(vm->cx, path);

    for (Slice rest = {options, (size_t)(resource - options)}; stream && rest.length;) {
        String *part = url_decode(vm->cx, next_piece(&rest, '/'), false);
        if (after(part->data, "read="))
            add_filters(stream, slice_of(after(part->data, "read=")), CHAIN_READ);
        else if (after(part->data, "write="))
            add_filters(stream, slice_of(after(part->data, "write=")), CHAIN_WRITE);
        else
            add_filters(stream, string_slice(part), chains_of_mode(mode));
        string_release(vm->cx, part);
    }
    return stream;
}

static Stream *open_php(Request *request, const char *mode, int flags)
{
    static const char standard_names[][7] = {"stdin", "stdout", "stderr"};
    const char *name = request->path + strlen("php://");
    Vm *vm = request->vm;

    if (after(name, "filter/"))
        return open_filtered(request, after(name, "filter"), mode, flags);
    if (after(name, "temp"))
        return open_temporary(request, after(name, "temp"), mode);
    if (strcasecmp(name, "memory") == 0)
        return memory_stream_new(vm, mode, STREAM_ALL);
    if (strcasecmp(name, "output") == 0)
        return stream_new(vm, &output_ops, "Output", "wb");
    if ((flags & OPEN_FOR_INCLUDE) && !setting_bool(vm, "allow_url_include"))
        return NULL;
    if (strcasecmp(name, "input") == 0)
        return text_stream_new_take(vm, string_empty(), "Input", "rb");
    if (after(name, "fd/"))
        return open_numbered(request, after(name, "fd/"), mode);
    for (int i = 0; i < (int)COUNT_OF(standard_names); i++) {
        if (strcasecmp(name, standard_names[i]) == 0)
            return open_copy(request, i, mode);
    }
    warn_about_path(vm, "", "Invalid php:// URL specified");
    return NULL;
}

const Wrapper php_wrapper = {.name = "PHP", .ops = &(const WrapperOps){.open = open_php}};

/* Reads what precedes the comma of a data: URL. Returns what is wrong with it, or NULL. */
static const char *read_media_type(Context *cx, Slice header, Array *metadata, bool *is_base64)
{
    bool has_more = memchr(header.data, ';', header.length);
    Slice rest = header, type = next_piece(&rest, ';');

    if (memchr(type.data, '/', type.length))
        array_set_field_take(cx, metadata, "mediatype", value_text(cx, type));
    else if (header.length && !slice_equal(header, SLICE(";base64")))
        return "illegal media type";
    while (has_more) {
        has_more = memchr(rest.data, ';', rest.length);
        Slice value = next_piece(&rest, ';');
        if (!memchr(value.data, '=', value.length)) {
            *is_base64 = !has_more && slice_equal(value, SLICE("base64"));
            return *is_base64 ? NULL : "illegal parameter";
        }
        String *name = string_new(cx, next_piece(&value, '='));
        if (!slice_equal(string_slice(name), SLICE("mediatype")))
            array_set_take(cx, metadata, key_text(name), value_text(cx, value));
        string_release(cx, name);
    }
    return NULL;
}

/* RFC 2397. */
static Stream *open_data(Request *request, const char *mode, UNUSED int flags)
{
    Context *cx = request->vm->cx;
    const char *text = request->path + strlen("data:");
    Slice rest = slice_of(after(text, "//") ? text + 2 : text);
    bool is_base64 = false;

    if (!strchr(text, ','))
        return request_fail(request, "rfc2397: no comma in URL");
    Array *metadata = array_new_map(cx, 0);
    const char *problem = read_media_type(cx, next_piece(&rest, ','), metadata, &is_base64);
    String *contents = NULL;
    if (!problem)
        contents = is_base64 ? base64_decode(cx, rest, true) : url_decode(cx, rest, false);
    if (!contents) {
        array_release(cx, metadata);
        return request_fail(request, "rfc2397: %s", problem ? problem : "unable to decode");
    }
    array_set_field_take(cx, metadata, "base64", value_bool(is_base64));

    Stream *stream = text_stream_new_take(request->vm, contents, "RFC2397", mode);
    stream->metadata = metadata;
    stream->spill_size = STRING_MAX_LENGTH;
    cx->last_resource_id++;
    return stream;
}

const Wrapper data_wrapper = {.name = "RFC2397", .ops = &(const WrapperOps){.open = open_data}, .is_url = true};
