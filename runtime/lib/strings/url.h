/* runtime/lib/strings/url.h: URLs as parse_url sees them, and percent-encoding. */
#pragma once

#include "value/string_builder.h"

/* In the order of the PHP_URL_* constants. */
typedef enum UrlPart {
    URL_SCHEME,
    URL_HOST,
    URL_PORT,
    URL_USER,
    URL_PASS,
    URL_PATH,
    URL_QUERY,
    URL_FRAGMENT,
    URL_PART_COUNT
} UrlPart;

typedef struct Url {
    Slice parts[URL_PART_COUNT]; /* an absent one has no data */
    uint16_t port;
} Url;

/* False for one that is seriously malformed. */
bool url_parse(Slice text, Url *url);

/* The raw notation is that of RFC 3986. In the other, which forms use, a space is a plus sign. */
void url_append_encoded(StringBuilder *out, Slice text, bool is_raw);
String *url_decode(Context *cx, Slice text, bool is_raw);
