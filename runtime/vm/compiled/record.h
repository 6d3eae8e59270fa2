/* runtime/vm/compiled/record.h: specimens as the lines of a profile.
 *
 * Each line is "specimen BUILD CHECKSUM DATA". The first two are in hexadecimal. The data, in Base64, is a
 * SpecimenHeader and then the name, the path, the Ops, the items, the hints, the observations and the lines.
 */
#pragma once

#include "runtime/vm/compiled/observe.h"

#define SPECIMEN_WORD "specimen "

typedef struct SpecimenHeader {
    uint64_t key;
    PortableFrame frame;
    uint32_t name_length, path_length, op_count, item_count, hint_count, padding;
} SpecimenHeader;

void specimen_line_write(Slice data, Buffer *out);
void specimens_write(const SpecimenList *specimens, Buffer *out);
