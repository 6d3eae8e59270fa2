/* base/hash.h: hashing of names and keys. Repos store these hashes, so changing one changes the format. */
#pragma once

#include "base/slice.h"

/* Set in the hash of every text, so that zero can mean "not computed" and integer keys can be told apart. */
#define HASH_TEXT_BIT 0x80000000U

/* The hash of a one-byte text, as a constant expression. */
#define HASH_OF_BYTE(byte) ((uint32_t)(((uint64_t)(byte) + 1) * 0x9e3779b1U) | HASH_TEXT_BIT)
#define HASH_OF_EMPTY HASH_TEXT_BIT

uint32_t hash_text(Slice text);

/* Equal for texts that differ only in ASCII case. */
uint32_t hash_text_folded(Slice text);

/* For tables whose keys an outsider picks. One who does not know the salt cannot tell which of them collide. */
uint64_t hash_salted(const void *bytes, size_t size, uint64_t salt);

/* XXH3, for checksums and content hashes. */
uint64_t hash_content(const void *bytes, size_t size);

/* For bsearch() and qsort(), of content hashes or of records that start with one. */
int hash_compare(const void *left, const void *right);
