/* crypt, from the system's libcrypt. That is loaded on first use, to keep it out of every program's start. */
#include <crypt.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "runtime/lib/strings/bytes.h"

enum {
    LONGEST_BCRYPT_PASSWORD = 72
};

typedef struct Crypt {
    void *library;
    __typeof__(crypt_rn) *hash;
    struct crypt_data scratch;
} Crypt;

static void start_crypt(UNUSED Vm *vm, void *state)
{
    Crypt *crypt = state;

    crypt->library = dlopen("libcrypt.so.1", RTLD_NOW);
    if (crypt->library)
        crypt->hash = (__typeof__(crypt->hash))dlsym(crypt->library, "crypt_rn");
}

static void stop_crypt(UNUSED Vm *vm, void *state)
{
    if (((Crypt *)state)->library)
        dlclose(((Crypt *)state)->library);
}

static const Module crypt_module = {.size = sizeof(Crypt), .start = start_crypt, .stop = stop_crypt};

/* How much of the salt to pass on; zero for a method that PHP lacks. The library reads a long DES salt as bigcrypt. */
static size_t setting_length(const char *salt)
{
    if (salt[0] != '$')
        return strnlen(salt, salt[0] == '_' ? sizeof "_RRRRSSSS" - 1 : 2);
    if (salt[1] == '2')
        return strnlen(salt, sizeof "$2y$10$SSSSSSSSSSSSSSSSSSSSSS" - 1);
    return salt[1] && strchr("156", salt[1]) && salt[2] == '$' ? strlen(salt) : 0;
}

NATIVE(crypt)
{
    Crypt *crypt = vm_module(vm, &crypt_module);
    const char *salt = args[1].string->data, *password = args[0].string->data;
    char setting[CRYPT_OUTPUT_SIZE] = {0}, shortened[LONGEST_BCRYPT_PASSWORD + 1] = {0};

    if (!crypt->hash)
        return throw_error(vm->cx, "Error", "Hashing a password needs libcrypt.so.1 from libxcrypt, which is missing");
    memcpy(setting, salt, MIN(setting_length(salt), sizeof setting - 1));
    if (slice_starts_with(slice_of(setting), SLICE("$2")))
        password = memcpy(shortened, password, strnlen(password, LONGEST_BCRYPT_PASSWORD));

    const char *hash = setting[0] ? crypt->hash(password, setting, &crypt->scratch, sizeof crypt->scratch) : NULL;
    explicit_bzero(shortened, sizeof shortened);
    /* A failure never equals the salt, so it verifies no password. */
    return value_text(vm->cx, slice_of(hash ? hash : salt[0] == '*' && salt[1] == '0' ? "*1" : "*0"));
}
