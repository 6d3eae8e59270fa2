/* runtime/lib/strings/locale.c: setlocale and what reads the locale.
 *
 * Invariant: `vm->locale` is NULL until something needs the C library's data, so most programs load none.
 */
#include "runtime/lib/strings/locale.h"

#include <langinfo.h>

#include "runtime/lib/strings/bytes.h"

typedef struct Locale {
    locale_t handle;
} Locale;

/* PHP starts in the C locale, but with UTF-8 as its character set where the system has that. */
static void start_locale(Vm *vm, void *state)
{
    Locale *locale = vm->locale = state;

    locale->handle = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!locale->handle)
        locale->handle = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

static void stop_locale(UNUSED Vm *vm, void *state)
{
    freelocale(((Locale *)state)->handle);
}

static const Module locale_module = {.size = sizeof(Locale), .start = start_locale, .stop = stop_locale};

locale_t locale_peek(Vm *vm)
{
    return ((Locale *)vm_module(vm, &locale_module))->handle;
}

char locale_decimal_point(Vm *vm)
{
    return (char)(vm->locale ? *nl_langinfo_l(RADIXCHAR, vm->locale->handle) : '.');
}

int locale_compare(Vm *vm, const String *a, const String *b)
{
    return vm->locale ? strcoll_l(a->data, b->data, vm->locale->handle) : strcmp(a->data, b->data);
}

NATIVE(strcoll)
{
    return value_int(locale_compare(vm, args[0].string, args[1].string));
}
