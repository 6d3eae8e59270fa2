/* runtime/lib/process/facts.c: what the system knows of this process, its script and its machine. */
#include <errno.h>
#include <pwd.h>
#include <unistd.h>

#include "runtime/lib/files/local.h"
#include "runtime/loader/tables.h"

enum {
    ACCOUNT_TEXT_SIZE = 1 << 14
};

/* That of the program's entry. */
static bool script_status(Vm *vm, struct stat *status)
{
    const NameMap *included = &vm->declarations->included;
    const SourceUnit *entry = included->entries.count ? included->entries.items[0].value : NULL;

    return entry && local_status(vm, entry->path->data, 0, status);
}

NATIVE(getmyuid)
{
    struct stat status;
    return value_int(script_status(vm, &status) ? status.st_uid : getuid());
}

NATIVE(getmygid)
{
    struct stat status;
    return value_int(script_status(vm, &status) ? status.st_gid : getgid());
}

NATIVE(getmyinode)
{
    struct stat status;
    return script_status(vm, &status) ? value_int((int64_t)status.st_ino) : VALUE_FALSE;
}

NATIVE(getlastmod)
{
    struct stat status;
    return script_status(vm, &status) ? value_int(status.st_mtime) : VALUE_FALSE;
}

NATIVE(get_current_user)
{
    char text[ACCOUNT_TEXT_SIZE];
    struct passwd user, *found = NULL;

    getpwuid_r((uid_t)native_getmyuid(vm, args).integer, &user, text, sizeof text, &found);
    return value_text(vm->cx, slice_of(found ? user.pw_name : ""));
}

NATIVE(proc_nice)
{
    errno = 0;
    if (nice((int)args[0].integer) == -1 && errno)
        return native_diagnose(vm, E_WARNING, "Only a super user may attempt to increase the priority of a process");
    return VALUE_TRUE;
}
