/* runtime/lib/filter/filter.h: the filters of filter_var. The flags have PHP's values. */
#pragma once

#include "runtime/lib/strings/bytes.h"

enum {
    FILTER_ALLOW_OCTAL = 1,
    FILTER_ALLOW_HEX = 2,
    FILTER_STRIP_LOW = 4,
    FILTER_STRIP_HIGH = 8,
    FILTER_ENCODE_LOW = 16,
    FILTER_ENCODE_HIGH = 32,
    FILTER_ENCODE_AMP = 64,
    FILTER_NO_ENCODE_QUOTES = 128,
    FILTER_EMPTY_STRING_NULL = 256,
    FILTER_STRIP_BACKTICK = 512,
    FILTER_ALLOW_FRACTION = 1 << 12,
    FILTER_ALLOW_THOUSAND = 1 << 13,
    FILTER_ALLOW_SCIENTIFIC = 1 << 14,
    FILTER_PATH_REQUIRED = 1 << 18,
    FILTER_QUERY_REQUIRED = 1 << 19,
    FILTER_HOSTNAME = 1 << 20,
    FILTER_EMAIL_UNICODE = 1 << 20,
    FILTER_IPV4 = 1 << 20,
    FILTER_IPV6 = 1 << 21,
    FILTER_NO_RESERVED_RANGE = 1 << 22,
    FILTER_NO_PRIVATE_RANGE = 1 << 23,
    FILTER_REQUIRE_ARRAY = 1 << 24,
    FILTER_REQUIRE_SCALAR = 1 << 25,
    FILTER_FORCE_ARRAY = 1 << 26,
    FILTER_NULL_ON_FAILURE = 1 << 27,
    FILTER_THROW_ON_FAILURE = 1 << 28,
    FILTER_GLOBAL_RANGE = 1 << 29
};

typedef struct FilterRequest {
    Vm *vm;
    int64_t flags;
    Value options; /* an array, a callback, or KIND_UNINIT */
} FilterRequest;

/* Gives KIND_UNINIT for text that fails. It may throw. */
typedef Value Filter(const FilterRequest *request, String *text);

/* Borrowed; KIND_UNINIT if it is absent. */
Value filter_option(const FilterRequest *request, const char *name);

/* Throws a ValueError for the running builtin. */
Value filter_refuse_option(const FilterRequest *request, const char *problem);

/* Calls a builtin that is not hidden. */
Value filter_call(const FilterRequest *request, const char *function, const Value *args, uint32_t argc);

static inline Value filter_verdict(String *text, bool passes)
{
    return passes ? value_string(string_dup(text)) : VALUE_UNINIT;
}

/* scalars.c */
Filter validate_int, validate_float, validate_bool, validate_regexp, filter_by_callback;

/* addresses.c */
Filter validate_domain, validate_url, validate_email, validate_ip, validate_mac;

/* sanitize.c */
Filter sanitize_raw, sanitize_encoded, sanitize_special_chars, sanitize_full_special_chars, sanitize_email;
Filter sanitize_url, sanitize_int, sanitize_float, sanitize_slashes;

/* Letters, digits and these. */
#define URL_PUNCTUATION "$-_.+!*'(),{}|\\^~[]`<>#%\";/?:@&="

static inline bool byte_is_alphanumeric_or(char byte, const char *others)
{
    return byte_is_alphanumeric(byte) || (byte && strchr(others, byte));
}
