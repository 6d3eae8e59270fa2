/* base/common.h: the standard types and the few compiler hints that every file uses. */
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold))
#define UNUSED __attribute__((unused))
#define FALLTHROUGH __attribute__((fallthrough))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Stands for "absent" wherever a 32-bit index, id or offset is optional. */
#define NO_INDEX UINT32_MAX

/* Sanitizers cannot see inside custom allocators, so their builds take every block from malloc. */
#if defined(__SANITIZE_ADDRESS__)
#define KILN_PLAIN_MALLOC 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define KILN_PLAIN_MALLOC 1
#endif
#endif

/* With ASan's checks in all of them, inlining every operation into the interpreter takes the compiler many minutes. */
#if defined(__SANITIZE_ADDRESS__) && !defined(__clang__)
#define ALWAYS_INLINE static inline
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#endif

/* `alignment` is a power of two. */
static inline size_t align_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) & ~(alignment - 1);
}
