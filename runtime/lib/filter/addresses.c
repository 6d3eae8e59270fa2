/* The filters for addresses: of hosts, of mail, of the web and of hardware. */
#include <arpa/inet.h>
#include <unictype.h>

#include "runtime/lib/filter/filter.h"
#include "runtime/lib/strings/url.h"
#include "runtime/lib/utf8.h"

enum {
    LONGEST_LABEL = 63,
    LONGEST_DOMAIN = 253,
    LONGEST_MAILBOX = 64,
    LONGEST_EMAIL = 254,
    PRIVATE = FILTER_NO_PRIVATE_RANGE | FILTER_GLOBAL_RANGE,
    RESERVED = FILTER_NO_RESERVED_RANGE | FILTER_GLOBAL_RANGE,
    LOCAL = FILTER_GLOBAL_RANGE
};

/* The special-purpose blocks of RFC 6890, each with the flags that refuse it. */
static const struct {
    int family, refusers;
    uint8_t bits, prefix[16];
} blocks[] = {
    {AF_INET, RESERVED, 8, {0}},
    {AF_INET, PRIVATE, 8, {10}},
    {AF_INET, LOCAL, 10, {100, 64}},
    {AF_INET, RESERVED, 8, {127}},
    {AF_INET, RESERVED, 16, {169, 254}},
    {AF_INET, PRIVATE, 12, {172, 16}},
    {AF_INET, LOCAL, 24, {192, 0, 0}},
    {AF_INET, LOCAL, 24, {192, 0, 2}},
    {AF_INET, PRIVATE, 16, {192, 168}},
    {AF_INET, LOCAL, 15, {198, 18}},
    {AF_INET, LOCAL, 24, {198, 51, 100}},
    {AF_INET, LOCAL, 24, {203, 0, 113}},
    {AF_INET, RESERVED, 4, {240}},
    {AF_INET6, RESERVED, 127, {0}},
    {AF_INET6, RESERVED, 96, {[10] = 0xff, 0xff}},
    {AF_INET6, LOCAL, 64, {1}},
    {AF_INET6, LOCAL, 23, {0x20, 0x01}},
    {AF_INET6, LOCAL, 32, {0x20, 0x01, 0x0d, 0xb8}},
    {AF_INET6, LOCAL, 16, {0x20, 0x02}},
    {AF_INET6, PRIVATE, 7, {0xfc}},
    {AF_INET6, RESERVED, 10, {0xfe, 0x80}},
};

static bool is_ip(Slice text, int family, int64_t flags)
{
    char copy[INET6_ADDRSTRLEN] = {0};
    uint8_t address[16];

    if (text.length >= sizeof copy || memchr(text.data, '\0', text.length) ||
        inet_pton(family, memcpy(copy, text.data, text.length), address) != 1)
        return false;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        size_t whole = blocks[i].bits / 8;
        if (blocks[i].family == family && blocks[i].refusers & flags && memcmp(address, blocks[i].prefix, whole) == 0 &&
            !((address[whole] ^ blocks[i].prefix[whole]) >> (8 - blocks[i].bits % 8)))
            return false;
    }
    return true;
}

Value validate_ip(const FilterRequest *request, String *text)
{
    bool is_long = memchr(text->data, ':', text->length);

    if ((request->flags & (FILTER_IPV4 | FILTER_IPV6)) == (is_long ? FILTER_IPV4 : FILTER_IPV6))
        return VALUE_UNINIT;
    return filter_verdict(text, is_ip(string_slice(text), is_long ? AF_INET6 : AF_INET, request->flags));
}

static bool is_label(Slice label, bool is_host_name)
{
    if (!label.length || label.length > LONGEST_LABEL)
        return false;
    for (size_t i = 0; is_host_name && i < label.length; i++) {
        if (!byte_is_alphanumeric_or(label.data[i], i && i + 1 < label.length ? "-" : ""))
            return false;
    }
    return true;
}

static bool is_domain(Slice text, bool is_host_name)
{
    if (text.length - slice_ends_with(text, SLICE(".")) > LONGEST_DOMAIN || (is_host_name && !text.length))
        return false;
    while (text.length) {
        size_t length = text_span(text, SLICE("."), false);
        if (!is_label((Slice){text.data, length}, is_host_name))
            return false;
        text = slice_from(text, MIN(length + 1, text.length));
    }
    return true;
}

Value validate_domain(const FilterRequest *request, String *text)
{
    return filter_verdict(text, is_domain(string_slice(text), request->flags & FILTER_HOSTNAME));
}

/* What lies between `opener` and a closing bracket; empty if they are not there. */
static Slice bracketed(Slice text, Slice opener)
{
    if (text.length <= opener.length || !slice_equal_folded((Slice){text.data, opener.length}, opener) ||
        !slice_ends_with(text, SLICE("]")))
        return SLICE("");
    return (Slice){text.data + opener.length, text.length - opener.length - 1};
}

static bool is_user_information(Slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        bool is_escape = text.data[i] == '%' && i + 2 < text.length && byte_is_digit(text.data[i + 1]) &&
                         byte_hex_value(text.data[i + 2]) >= 0;
        if (!is_escape && !byte_is_alphanumeric_or(text.data[i], "-._~!$&'()*+,;=:"))
            return false;
    }
    return true;
}

static bool has_fitting_host(const Url *url)
{
    Slice scheme = url->parts[URL_SCHEME], host = url->parts[URL_HOST];

    if (!host.data)
        return slice_equal(scheme, SLICE("mailto")) || slice_equal(scheme, SLICE("news")) ||
               slice_equal(scheme, SLICE("file"));
    if (!slice_equal_folded(scheme, SLICE("http")) && !slice_equal_folded(scheme, SLICE("https")))
        return true;
    return is_ip(bracketed(host, SLICE("[")), AF_INET6, 0) || is_domain(host, true);
}

Value validate_url(const FilterRequest *request, String *text)
{
    Url url;

    for (size_t i = 0; i < text->length; i++) {
        if (!byte_is_alphanumeric_or(text->data[i], URL_PUNCTUATION))
            return VALUE_UNINIT;
    }
    return filter_verdict(text, url_parse(string_slice(text), &url) && url.parts[URL_SCHEME].data &&
                                    has_fitting_host(&url) && is_user_information(url.parts[URL_USER]) &&
                                    is_user_information(url.parts[URL_PASS]) &&
                                    (url.parts[URL_PATH].data || !(request->flags & FILTER_PATH_REQUIRED)) &&
                                    (url.parts[URL_QUERY].data || !(request->flags & FILTER_QUERY_REQUIRED)));
}

static bool is_foreign_letter(uint32_t character, int64_t flags)
{
    return flags & FILTER_EMAIL_UNICODE && character <= UNICODE_LAST &&
           uc_is_general_category_withtable(character, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_N);
}

/* The end of an atom or a quoted string of RFC 5321, or NULL. Adds its characters, but for quotes, to `*count`. */
static const char *skip_word(const char *at, const char *end, int64_t flags, size_t *count)
{
    const char *start = at;
    bool is_quoted = at < end && *at == '"';

    for (at += is_quoted; at < end && *at != (is_quoted ? '"' : '.'); ++*count) {
        uint32_t character = utf8_read(&at, end);
        bool is_valid;

        if (character >= 0x80)
            is_valid = is_foreign_letter(character, flags);
        else if (!is_quoted)
            is_valid = byte_is_alphanumeric_or((char)character, "!#$%&'*+-/=?^_`{|}~");
        else if (character == '\\')
            is_valid = at < end && (uint8_t)*at++ < 0x80;
        else
            is_valid = !strchr(" \t\r\n", (int)character);
        if (!is_valid)
            return NULL;
    }
    if (is_quoted)
        return at < end ? at + 1 : NULL;
    return at > start ? at : NULL;
}

/* The number of characters of what stands before the "@", or SIZE_MAX if it is malformed. */
static size_t measure_mailbox(const char *at, const char *end, int64_t flags)
{
    size_t count = 0;

    while ((at = skip_word(at, end, flags, &count)) && at < end && *at == '.') {
        at++;
        count++;
    }
    return at == end ? count : SIZE_MAX;
}

static bool is_mail_domain(Slice text)
{
    const char *dot = memrchr(text.data, '.', text.length);

    return is_ip(bracketed(text, SLICE("[")), AF_INET, 0) || is_ip(bracketed(text, SLICE("[IPv6:")), AF_INET6, 0) ||
           (dot && byte_is_letter(dot[1]) && is_domain(text, true));
}

Value validate_email(const FilterRequest *request, String *text)
{
    const char *sign = memrchr(text->data, '@', text->length);

    if (!sign)
        return VALUE_UNINIT;

    Slice domain = slice_between(sign + 1, text->data + text->length);
    size_t count = measure_mailbox(text->data, sign, request->flags);
    return filter_verdict(text,
                          count <= LONGEST_MAILBOX && count + domain.length < LONGEST_EMAIL && is_mail_domain(domain));
}

Value validate_mac(const FilterRequest *request, String *text)
{
    Value wanted = filter_option(request, "separator");

    if (value_kind(wanted) == KIND_STRING && wanted.string->length != 1)
        return filter_refuse_option(request, "\"separator\" option must be one character long");
    if (text->length != sizeof "0000.0000.0000" - 1 && text->length != sizeof "00:00:00:00:00:00" - 1)
        return VALUE_UNINIT;

    size_t group = text->length == sizeof "0000.0000.0000" - 1 ? 4 : 2;
    char separator = group == 4 ? '.' : text->data[2] == '-' ? '-' : ':';
    for (size_t i = 0; i < text->length; i++) {
        if (i % (group + 1) == group ? text->data[i] != separator : byte_hex_value(text->data[i]) < 0)
            return VALUE_UNINIT;
    }
    return filter_verdict(text, value_kind(wanted) != KIND_STRING || wanted.string->data[0] == separator);
}
