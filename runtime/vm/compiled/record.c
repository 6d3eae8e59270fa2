#include "runtime/vm/compiled/record.h"

#include <inttypes.h>
#include <nettle/base64.h>

#include "runtime/vm/compiled/load.h"

#define APPEND_LIST(data, list) buffer_append_bytes(data, (list).items, (list).count * sizeof *(list).items)

static void pack(const Specimen *specimen, Buffer *data)
{
    const SpecimenHeader header = {specimen->key,
                                   specimen->code.frame,
                                   (uint32_t)strlen(specimen->name),
                                   (uint32_t)strlen(specimen->path),
                                   specimen->code.ops.count,
                                   specimen->code.items.count,
                                   specimen->hints.count,
                                   0};

    buffer_append_bytes(data, &header, sizeof header);
    buffer_append(data, slice_of(specimen->name));
    buffer_append(data, slice_of(specimen->path));
    APPEND_LIST(data, specimen->code.ops);
    APPEND_LIST(data, specimen->code.items);
    APPEND_LIST(data, specimen->hints);
    APPEND_LIST(data, specimen->observations);
    APPEND_LIST(data, specimen->lines);
}

void specimen_line_write(Slice data, Buffer *out)
{
    buffer_format(out, SPECIMEN_WORD "%016" PRIx64 " %016" PRIx64 " ", compiled_build(),
                  hash_content(data.data, data.length));
    base64_encode_raw(buffer_extend(out, BASE64_ENCODE_RAW_LENGTH(data.length)), data.length,
                      (const uint8_t *)data.data);
    buffer_append_byte(out, '\n');
}

void specimens_write(const SpecimenList *specimens, Buffer *out)
{
    Buffer data = {0};

    VEC_EACH (specimen, *specimens) {
        data.length = 0;
        pack(specimen, &data);
        specimen_line_write(buffer_slice(&data), out);
    }
    buffer_free(&data);
}
