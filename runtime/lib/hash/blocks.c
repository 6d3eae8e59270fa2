/* Feeds input to a compression function, a block at a time. */
#include "runtime/lib/hash/blocks.h"

_Static_assert(sizeof(BlockHash) <= sizeof(HashState), "the state must fit");

void block_hash_update(void *state, size_t size, const uint8_t *data)
{
    BlockHash *hash = state;

    while (size) {
        size_t used = hash->length % hash->block_size, taken = MIN(size, hash->block_size - used);
        memcpy(hash->block + used, data, taken);
        hash->length += taken;
        data += taken;
        size -= taken;
        if (used + taken == hash->block_size)
            hash->compress(hash);
    }
}

void block_hash_pad(BlockHash *hash, uint8_t mark, const uint8_t *tail, size_t tail_size)
{
    uint8_t padding[sizeof hash->block] = {mark};

    block_hash_update(hash, hash->block_size - (hash->length + tail_size) % hash->block_size, padding);
    block_hash_update(hash, tail_size, tail);
}

void block_hash_pad_with_length(BlockHash *hash, uint8_t mark)
{
    uint8_t tail[8];

    store_little_endian(tail, sizeof tail, hash->length * 8);
    block_hash_pad(hash, mark, tail, sizeof tail);
}
