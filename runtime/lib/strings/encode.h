/* runtime/lib/strings/encode.h: bytes as printable text, and back. */
#pragma once

#include "value/string.h"

String *base64_encode(Context *cx, Slice bytes);

/* Skips what is not in the alphabet. If `is_strict`, that may only be white space, and NULL is for malformed text. */
String *base64_decode(Context *cx, Slice text, bool is_strict);
