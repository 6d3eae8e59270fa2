#include "native/read_specimens.h"

#include <inttypes.h>
#include <nettle/base64.h>
#include <stdio.h>

#include "native/flow.h"
#include "runtime/vm/compiled/load.h"
#include "runtime/vm/compiled/record.h"

enum {
    HEX_FIELD = 17 /* with its space */
};

/* NULL if there are fewer bytes. A NUL byte follows the copy. */
static void *take_bytes(Slice *data, size_t size, Arena *arena)
{
    if (size > data->length)
        return NULL;
    char *copy = arena_alloc(arena, size + 1);
    memcpy(copy, data->data, size);
    copy[size] = '\0';
    *data = slice_from(*data, size);
    return copy;
}

#define TAKE_LIST(data, list, size, arena)                                                                             \
    ((list).count = (list).capacity = (size), (list).items = take_bytes(data, (size) * sizeof *(list).items, arena))

static bool unpack(Slice data, Arena *arena, Specimen *specimen)
{
    const SpecimenHeader *header = take_bytes(&data, sizeof *header, arena);

    if (!header)
        return false;
    *specimen = (Specimen){header->key, .code.frame = header->frame};
    specimen->name = take_bytes(&data, header->name_length, arena);
    specimen->path = take_bytes(&data, header->path_length, arena);
    return specimen->name && specimen->path && TAKE_LIST(&data, specimen->code.ops, header->op_count, arena) &&
           TAKE_LIST(&data, specimen->code.items, header->item_count, arena) &&
           TAKE_LIST(&data, specimen->hints, header->hint_count, arena) &&
           TAKE_LIST(&data, specimen->observations, header->op_count, arena) &&
           TAKE_LIST(&data, specimen->lines, header->op_count, arena) && header->op_count && !data.length;
}

static bool op_is_sound(const PortableCode *code, uint32_t index)
{
    const PortableOp *op = &code->ops.items[index];

    if (op->kind >= REGISTER_OP_COUNT || (uint64_t)op->first_item + op->item_count > code->items.count ||
        (portable_op_branches(op) && branch_target(code, index) >= code->ops.count) ||
        (op->kind == R_Switch && index + 1 == code->ops.count) || (op->kind == R_Return && (op->a < 0 || op->c < 0)) ||
        (op->kind == R_ClearOmitted && (uint32_t)op->b > MAX_FRAME_CELLS))
        return false;
    for (uint32_t i = 0; portable_op_lists_targets(op) && i < op->item_count; i++) {
        if ((uint32_t)code->items.items[op->first_item + i].offset >= code->ops.count)
            return false;
    }
    return true;
}

static bool read_specimen(Slice line, Arena *arena, Specimen *specimen, Diagnostic *error)
{
    uint64_t build, checksum;
    struct base64_decode_ctx decoder;

    if (line.length < 2 * (size_t)HEX_FIELD ||
        /* NOLINTNEXTLINE(cert-err34-c): the widths rule out an overflow */
        sscanf(arena_text(arena, (Slice){line.data, 2 * (size_t)HEX_FIELD}), "%16" SCNx64 " %16" SCNx64, &build,
               &checksum) != 2)
        return fail(error, "it is damaged");
    if (build != compiled_build())
        return fail(error, "another build of Kiln wrote it; profile the program again");

    line = slice_from(line, 2 * (size_t)HEX_FIELD);
    size_t size = BASE64_DECODE_LENGTH(line.length);
    char *data = arena_alloc(arena, size);
    base64_decode_init(&decoder);
    bool is_sound = base64_decode_update(&decoder, &size, (uint8_t *)data, line.length, line.data) &&
                    hash_content(data, size) == checksum && unpack((Slice){data, size}, arena, specimen);
    for (uint32_t index = 0; is_sound && index < specimen->code.ops.count; index++)
        is_sound = op_is_sound(&specimen->code, index);
    return is_sound || fail(error, "it is damaged");
}

bool read_specimens(Slice text, Arena *arena, SpecimenList *specimens, Diagnostic *error)
{
    for (uint32_t number = 1; text.length; number++) {
        const char *end = memchr(text.data, '\n', text.length);
        Slice line = {text.data, end ? (size_t)(end - text.data) : text.length};
        Specimen specimen;

        text = slice_from(text, line.length + !!end);
        if (!slice_starts_with(line, SLICE(SPECIMEN_WORD)))
            continue;
        if (!read_specimen(slice_from(line, strlen(SPECIMEN_WORD)), arena, &specimen, error))
            return fail_within(error, "line %u", number);
        VEC_PUSH(arena, *specimens, specimen);
    }
    return true;
}
