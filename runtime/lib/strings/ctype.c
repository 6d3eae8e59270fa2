/* runtime/lib/strings/ctype.c: the ctype functions. Every locale agrees on ASCII, so only other bytes ask it. */
#include <ctype.h>

#include "runtime/lib/strings/bytes.h"
#include "runtime/lib/strings/locale.h"

typedef struct CharacterClass {
    uint64_t ascii[2];
    int (*test)(int byte, locale_t locale);
} CharacterClass;

/* The bits of a run of characters that lies within one word. */
#define RUN(first, last) (UINT64_MAX >> (63 - ((last) - (first))) << (first) % 64)

ALWAYS_INLINE bool is_member(Vm *vm, CharacterClass class, uint8_t byte)
{
    return LIKELY(byte < 0x80) ? class.ascii[byte / 64] >> byte % 64 & 1
                               : vm->locale && class.test(byte, locale_peek(vm));
}

/* An int from -128 to 255 is a byte. Any other is taken for its decimal text. */
static COLD bool test_other(Vm *vm, Value value, CharacterClass class)
{
    native_diagnose(vm, E_DEPRECATED, "Argument of type %s will be interpreted as string in the future",
                    value_type_name(vm->cx, value));
    if (value.tag != KIND_INT)
        return false;
    if (value.integer >= INT8_MIN && value.integer <= UINT8_MAX)
        return is_member(vm, class, (uint8_t)value.integer);
    return is_member(vm, class, '1') && (value.integer > 0 || is_member(vm, class, '-'));
}

ALWAYS_INLINE Value test_all(Vm *vm, Value value, CharacterClass class)
{
    if (UNLIKELY(value_kind(value) != KIND_STRING))
        return value_bool(test_other(vm, value, class));
    for (size_t i = 0; i < value.string->length; i++) {
        if (!is_member(vm, class, (uint8_t)value.string->data[i]))
            return VALUE_FALSE;
    }
    return value_bool(value.string->length != 0);
}

NATIVE(ctype_alnum)
{
    return test_all(vm, args[0], (CharacterClass){{RUN('0', '9'), RUN('A', 'Z') | RUN('a', 'z')}, isalnum_l});
}

NATIVE(ctype_alpha)
{
    return test_all(vm, args[0], (CharacterClass){{0, RUN('A', 'Z') | RUN('a', 'z')}, isalpha_l});
}

NATIVE(ctype_cntrl)
{
    return test_all(vm, args[0], (CharacterClass){{RUN(0, 0x1f), RUN(0x7f, 0x7f)}, iscntrl_l});
}

NATIVE(ctype_digit)
{
    return test_all(vm, args[0], (CharacterClass){{RUN('0', '9'), 0}, isdigit_l});
}

NATIVE(ctype_graph)
{
    return test_all(vm, args[0], (CharacterClass){{RUN('!', '?'), RUN('@', '~')}, isgraph_l});
}

NATIVE(ctype_lower)
{
    return test_all(vm, args[0], (CharacterClass){{0, RUN('a', 'z')}, islower_l});
}

NATIVE(ctype_print)
{
    return test_all(vm, args[0], (CharacterClass){{RUN(' ', '?'), RUN('@', '~')}, isprint_l});
}

NATIVE(ctype_punct)
{
    return test_all(
        vm, args[0],
        (CharacterClass){{RUN('!', '/') | RUN(':', '?'), RUN('@', '@') | RUN('[', '`') | RUN('{', '~')}, ispunct_l});
}

NATIVE(ctype_space)
{
    return test_all(vm, args[0], (CharacterClass){{RUN('\t', '\r') | RUN(' ', ' '), 0}, isspace_l});
}

NATIVE(ctype_upper)
{
    return test_all(vm, args[0], (CharacterClass){{0, RUN('A', 'Z')}, isupper_l});
}

NATIVE(ctype_xdigit)
{
    return test_all(vm, args[0], (CharacterClass){{RUN('0', '9'), RUN('A', 'F') | RUN('a', 'f')}, isxdigit_l});
}
