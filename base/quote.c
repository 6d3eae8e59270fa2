#include "base/quote.h"

void quote_json(Buffer *out, Slice text)
{
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        uint8_t byte = (uint8_t)text.data[i];
        if (byte == '"' || byte == '\\')
            buffer_format(out, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            buffer_format(out, "\\u%04x", byte);
        else
            buffer_append_byte(out, byte);
    }
    buffer_append_byte(out, '"');
}

void quote_for_dot(Buffer *out, Slice text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == '"' || text.data[i] == '\\')
            buffer_append_byte(out, '\\');
        buffer_append(out, text.data[i] == '&' ? SLICE("&amp;") : (Slice){text.data + i, 1});
    }
}
