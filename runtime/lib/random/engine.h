/* runtime/lib/random/engine.h: sources of random bits, and uniform draws from them that match PHP's for each seed. */
#pragma once

#include "runtime/vm/vm.h"

enum {
    TWISTER_WORDS = 624,
    /* How often a draw may be rejected before its engine counts as broken. */
    MOST_REJECTIONS = 50
};

/* MT19937, by Matsumoto and Nishimura. */
typedef struct Twister {
    uint32_t words[TWISTER_WORDS];
    uint32_t next;
    bool is_legacy; /* MT_RAND_PHP: a wrong twist, and ranges that are scaled rather than drawn */
} Twister;

void twister_reload(Twister *twister);

ALWAYS_INLINE uint32_t twister_next(Twister *twister)
{
    if (UNLIKELY(twister->next >= TWISTER_WORDS))
        twister_reload(twister);

    uint32_t word = twister->words[twister->next++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680U;
    word ^= word << 15 & 0xefc60000U;
    return word ^ word >> 18;
}

int64_t twister_scale(Twister *twister, int64_t least, int64_t greatest);

/* Applies the arguments of mt_srand, or of the engine's constructor. */
void twister_seed_from(Vm *vm, Twister *twister, Value seed, bool is_legacy);

/* The one behind mt_rand, which a stored heap keeps. NULL until it has been seeded. */
Twister *seeded_shared_twister(Vm *vm);
void shared_twister_set(Vm *vm, const Twister *twister);

/* One to eight bytes, lowest first. */
typedef struct Bits {
    uint64_t value;
    size_t size;
} Bits;

typedef struct Engine {
    Bits (*generate)(Vm *vm, void *state); /* may throw */
    void *state;
} Engine;

Bits twister_generate(Vm *vm, void *state);

ALWAYS_INLINE Engine engine_of_twister(Twister *twister)
{
    return (Engine){twister_generate, twister};
}

Engine engine_of_system(void);

/* For any Random\Engine, which it borrows. */
Engine engine_of_object(Object *object);

/* NULL for any other engine. */
ALWAYS_INLINE Twister *engine_twister(Engine engine)
{
    return engine.generate == twister_generate ? engine.state : NULL;
}

/* From the operating system. False after throwing. */
bool random_fill(Vm *vm, void *bytes, size_t size);

/* These may throw, and then give some value in range. */
uint64_t draw_word(Vm *vm, Engine engine, size_t size);
uint64_t draw_up_to(Vm *vm, Engine engine, uint64_t greatest, size_t size);
int64_t draw_between(Vm *vm, Engine engine, int64_t least, int64_t greatest);

/* Counts one more rejection. False, after throwing, if that is too many. */
bool draw_may_retry(Vm *vm, int *rejections);

/* Makes the array in `place` a list in random order. */
void shuffle_array(Vm *vm, Engine engine, Value *place);
String *shuffle_bytes(Vm *vm, Engine engine, const String *string);

/* For array_rand and pickArrayKeys, which have the same parameters. A single key is not put in an array. */
Value pick_keys(Vm *vm, Engine engine, const Value *args);
