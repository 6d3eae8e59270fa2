/* runtime/lib/strings/url.c: parse_url, which guesses rather than validates, and percent-encoding. */
#include "runtime/lib/strings/url.h"

#include <stdlib.h>

#include "runtime/lib/strings/bytes.h"

enum {
    LONGEST_PORT = 5
};

/* Cuts `*text` off at `mark`, if that is not NULL, and returns what followed it. */
static Slice cut_at(Slice *text, const char *mark)
{
    if (!mark)
        return (Slice){0};
    Slice rest = slice_between(mark + 1, text->data + text->length);
    *text = slice_between(text->data, mark);
    return rest;
}

static bool parse_path(Slice text, Url *url)
{
    bool is_empty = !text.length;

    url->parts[URL_FRAGMENT] = cut_at(&text, memchr(text.data, '#', text.length));
    url->parts[URL_QUERY] = cut_at(&text, memchr(text.data, '?', text.length));
    if (text.length || is_empty)
        url->parts[URL_PATH] = text;
    return true;
}

static bool parse_port(Slice text, Url *url)
{
    char digits[LONGEST_PORT + 1] = {0}, *end;

    if (text.length > LONGEST_PORT)
        return false;
    memcpy(digits, text.data, text.length);
    long port = strtol(digits, &end, 10);
    url->parts[URL_PORT] = text;
    url->port = (uint16_t)port;
    return end != digits && port >= 0 && port <= UINT16_MAX;
}

static bool parse_from_authority(Slice text, Url *url)
{
    Slice host = {text.data, text_span(text, SLICE("/?#"), false)}, rest = slice_from(text, host.length);
    const char *at_sign = memrchr(host.data, '@', host.length);

    if (at_sign) {
        Slice user = host;
        host = cut_at(&user, at_sign);
        url->parts[URL_PASS] = cut_at(&user, memchr(user.data, ':', user.length));
        url->parts[URL_USER] = user;
    }
    if (!slice_starts_with(host, SLICE("[")) || !slice_ends_with(host, SLICE("]"))) {
        Slice port = cut_at(&host, memrchr(host.data, ':', host.length));
        if (port.length && !url->port && !parse_port(port, url))
            return false;
    }
    url->parts[URL_HOST] = host;
    return host.length && (!rest.length || parse_path(rest, url));
}

/* The digits at the start of what follows a colon, if they are all of it or a slash ends them. */
static size_t port_length(Slice text)
{
    size_t length = text_span(text, SLICE("0123456789"), true);
    return length <= LONGEST_PORT && (length == text.length || text.data[length] == '/') ? length : 0;
}

/* `after_colon` has no data unless a colon could come before a port. */
static bool parse_without_scheme(Slice text, Slice after_colon, Url *url)
{
    size_t digits = after_colon.data ? port_length(after_colon) : 0;
    bool has_slashes = slice_starts_with(text, SLICE("//"));

    if (after_colon.data && (!after_colon.length || (digits && !parse_port((Slice){after_colon.data, digits}, url))))
        return false;
    return digits || has_slashes ? parse_from_authority(slice_from(text, has_slashes ? 2 : 0), url)
                                 : parse_path(text, url);
}

static bool is_scheme(Slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!byte_is_alphanumeric(text.data[i]) && text.data[i] != '+' && text.data[i] != '-' && text.data[i] != '.')
            return false;
    }
    return true;
}

bool url_parse(Slice text, Url *url)
{
    Slice scheme = text, rest = cut_at(&scheme, memchr(text.data, ':', text.length));

    *url = (Url){0};
    if (!rest.data || !scheme.length)
        return parse_without_scheme(text, rest, url);
    if (!is_scheme(scheme)) {
        bool may_be_port = rest.length && text_span(scheme, SLICE("?#"), false) == scheme.length;
        return parse_without_scheme(text, may_be_port ? rest : (Slice){0}, url);
    }
    if (port_length(rest))
        return parse_without_scheme(text, rest, url);
    url->parts[URL_SCHEME] = scheme;
    if (!slice_starts_with(rest, SLICE("//")))
        return !rest.length || parse_path(rest, url);
    rest = slice_from(rest, 2);
    if (!slice_equal_folded(scheme, SLICE("file")) || !slice_starts_with(rest, SLICE("/")))
        return parse_from_authority(rest, url);
    bool has_drive = rest.length > 2 && rest.data[2] == ':';
    return parse_path(slice_from(rest, has_drive), url);
}

/* Control characters become underscores. */
static Value part_value(Vm *vm, const Url *url, size_t part)
{
    Slice text = url->parts[part];

    if (!text.data)
        return VALUE_NULL;
    if (part == URL_PORT)
        return value_int(url->port);
    String *string = string_alloc(vm->cx, text.length);
    for (size_t i = 0; i < text.length; i++)
        string->data[i] = (char)((uint8_t)text.data[i] < ' ' || text.data[i] == 0x7f ? '_' : text.data[i]);
    return value_string(string);
}

NATIVE(parse_url)
{
    static const char names[][9] = {"scheme", "host", "port", "user", "pass", "path", "query", "fragment"};
    int64_t component = args[1].integer;
    Url url;

    if (!url_parse(string_slice(args[0].string), &url))
        return VALUE_FALSE;
    if (component >= URL_PART_COUNT)
        return throw_argument_error(vm, "ValueError", 1, "must be a valid URL component identifier, %lld given",
                                    (long long)component);
    if (component >= 0)
        return part_value(vm, &url, (size_t)component);
    Array *parts = array_new_map(vm->cx, URL_PART_COUNT);
    for (size_t part = 0; part < URL_PART_COUNT; part++) {
        if (url.parts[part].data)
            array_set_field_take(vm->cx, parts, names[part], part_value(vm, &url, part));
    }
    return value_array(parts);
}

#define UNRESERVED ['0' ... '9'] = 1, ['A' ... 'Z'] = 1, ['a' ... 'z'] = 1, ['-'] = 1, ['.'] = 1, ['_'] = 1

/* The second is for the raw notation. */
static const ByteSet unreserved[2] = {{{UNRESERVED}}, {{UNRESERVED, ['~'] = 1}}};

static char *write_encoded(char *out, Slice text, bool is_raw)
{
    for (size_t i = 0; i < text.length; i++) {
        if (byte_set_has(&unreserved[is_raw], text.data[i]))
            *out++ = text.data[i];
        else if (text.data[i] == ' ' && !is_raw)
            *out++ = '+';
        else
            out = write_hex_escape(out, '%', text.data[i]);
    }
    return out;
}

void url_append_encoded(StringBuilder *out, Slice text, bool is_raw)
{
    char *end = write_encoded(builder_extend(out, 3 * text.length), text, is_raw);
    out->length = (size_t)(end - out->string->data);
}

static Value encode(Vm *vm, Value argument, bool is_raw)
{
    Slice text = string_slice(argument.string), plain = {text.data, 0};

    while (byte_set_has(&unreserved[is_raw], text.data[plain.length]))
        plain.length++;
    if (plain.length == text.length)
        return value_dup(argument);
    text = slice_from(text, plain.length);
    String *result = string_alloc(vm->cx, plain.length + 3 * text.length);
    return value_written_take(vm, result, write_encoded(write_slice(result->data, plain), text, is_raw));
}

NATIVE(urlencode)
{
    return encode(vm, args[0], false);
}

NATIVE(rawurlencode)
{
    return encode(vm, args[0], true);
}

String *url_decode(Context *cx, Slice text, bool is_raw)
{
    String *result = string_alloc(cx, text.length);
    char *out = result->data;

    for (size_t i = 0; i < text.length; i++) {
        int byte = text.data[i] == '%' && i + 2 < text.length ? hex_pair_value(text.data + i + 1) : -1;
        *out++ = (char)(byte >= 0 ? byte : text.data[i] == '+' && !is_raw ? ' ' : text.data[i]);
        i += byte >= 0 ? 2 : 0;
    }
    return string_resize_take(cx, result, (size_t)(out - result->data));
}

static Value decode(Vm *vm, Value argument, bool is_raw)
{
    Slice text = string_slice(argument.string);

    if (text_span(text, is_raw ? SLICE("%") : SLICE("%+"), false) == text.length)
        return value_dup(argument);
    return value_string(url_decode(vm->cx, text, is_raw));
}

NATIVE(urldecode)
{
    return decode(vm, args[0], false);
}

NATIVE(rawurldecode)
{
    return decode(vm, args[0], true);
}
