/* runtime/lib/random/twister.c: the Mersenne Twister. */
#include "runtime/lib/random/engine.h"

enum {
    MIDDLE_WORD = 397
};

ALWAYS_INLINE uint32_t twist(uint32_t word, uint32_t following, uint32_t middle, bool is_legacy)
{
    uint32_t joined = (word & 0x80000000U) | (following & 0x7fffffffU);
    return middle ^ joined >> 1 ^ (-((is_legacy ? word : following) & 1) & 0x9908b0dfU);
}

ALWAYS_INLINE void twist_all(uint32_t *words, bool is_legacy)
{
    size_t i = 0;

    for (; i < TWISTER_WORDS - MIDDLE_WORD; i++)
        words[i] = twist(words[i], words[i + 1], words[i + MIDDLE_WORD], is_legacy);
    for (; i < TWISTER_WORDS - 1; i++)
        words[i] = twist(words[i], words[i + 1], words[i + MIDDLE_WORD - TWISTER_WORDS], is_legacy);
    words[i] = twist(words[i], words[0], words[MIDDLE_WORD - 1], is_legacy);
}

void twister_reload(Twister *twister)
{
    if (twister->is_legacy)
        twist_all(twister->words, true);
    else
        twist_all(twister->words, false);
    twister->next = 0;
}

static void twister_seed(Twister *twister, uint32_t seed)
{
    for (uint32_t i = 0; i < TWISTER_WORDS; i++) {
        twister->words[i] = seed;
        seed = 1812433253U * (seed ^ seed >> 30) + i + 1;
    }
    twister_reload(twister);
}

void twister_seed_from(Vm *vm, Twister *twister, Value seed, bool is_legacy)
{
    uint32_t word = (uint32_t)seed.integer;

    if (is_legacy)
        diagnose(vm->cx, E_DEPRECATED, "The MT_RAND_PHP variant of Mt19937 is deprecated");
    if (seed.tag == KIND_NULL)
        random_fill(vm, &word, sizeof word);
    twister->is_legacy = is_legacy;
    twister_seed(twister, word);
}

int64_t twister_scale(Twister *twister, int64_t least, int64_t greatest)
{
    double fraction = (twister_next(twister) >> 1) / (INT32_MAX + 1.0);
    return (int64_t)((uint64_t)(((double)greatest - (double)least + 1.0) * fraction) + (uint64_t)least);
}

Bits twister_generate(UNUSED Vm *vm, void *state)
{
    return (Bits){twister_next(state), sizeof(uint32_t)};
}
