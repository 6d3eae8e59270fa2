/* crypt, from libxcrypt. */
#include <crypt.h>
#include <stdlib.h>

#include "runtime/lib/strings/bytes.h"

enum {
    LONGEST_BCRYPT_PASSWORD = 72
};

static const Module crypt_module = {.size = sizeof(struct crypt_data)};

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
    struct crypt_data *scratch = vm_module(vm, &crypt_module);
    const char *salt = args[1].string->data, *password = args[0].string->data;
    char setting[CRYPT_OUTPUT_SIZE] = {0}, shortened[LONGEST_BCRYPT_PASSWORD + 1] = {0};

    memcpy(setting, salt, MIN(setting_length(salt), sizeof setting - 1));
    if (slice_starts_with(slice_of(setting), SLICE("$2")))
        password = memcpy(shortened, password, strnlen(password, LONGEST_BCRYPT_PASSWORD));

    const char *hash = setting[0] ? crypt_rn(password, setting, scratch, sizeof *scratch) : NULL;
    explicit_bzero(shortened, sizeof shortened);
    /* A failure never equals the salt, so it verifies no password. */
    return value_text(vm->cx, slice_of(hash ? hash : salt[0] == '*' && salt[1] == '0' ? "*1" : "*0"));
}
