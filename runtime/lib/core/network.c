/* Internet addresses as text and as bytes, the host's own name, and the names of services and protocols. */
#include <arpa/inet.h>
#include <limits.h>
#include <netdb.h>
#include <unistd.h>

#include "runtime/vm/native.h"

enum {
    ENTRY_TEXT_SIZE = 4096
};

static bool refuses_nul(Vm *vm, const Value *args, uint32_t index)
{
    const String *text = args[index].string;

    if (strlen(text->data) != text->length)
        throw_argument_error(vm, "ValueError", index, "must not contain any null bytes");
    return vm_threw(vm);
}

static Value address_text(Vm *vm, int family, const void *address)
{
    char text[INET6_ADDRSTRLEN];
    return value_text(vm->cx, slice_of(inet_ntop(family, address, text, sizeof text)));
}

NATIVE(ip2long)
{
    uint32_t address;

    if (refuses_nul(vm, args, 0) || inet_pton(AF_INET, args[0].string->data, &address) != 1)
        return VALUE_FALSE;
    return value_int(ntohl(address));
}

NATIVE(long2ip)
{
    return address_text(vm, AF_INET, &(uint32_t){htonl((uint32_t)args[0].integer)});
}

NATIVE(inet_pton)
{
    bool is_long = strchr(args[0].string->data, ':');
    char address[sizeof(struct in6_addr)];

    if (refuses_nul(vm, args, 0) || inet_pton(is_long ? AF_INET6 : AF_INET, args[0].string->data, address) != 1)
        return VALUE_FALSE;
    return value_text(vm->cx, (Slice){address, is_long ? sizeof address : sizeof(struct in_addr)});
}

NATIVE(inet_ntop)
{
    switch (args[0].string->length) {
    case sizeof(struct in_addr): return address_text(vm, AF_INET, args[0].string->data);
    case sizeof(struct in6_addr): return address_text(vm, AF_INET6, args[0].string->data);
    default: return VALUE_FALSE;
    }
}

NATIVE(gethostname)
{
    char name[HOST_NAME_MAX + 1] = {0};
    return gethostname(name, HOST_NAME_MAX) == 0 ? value_text(vm->cx, slice_of(name)) : VALUE_FALSE;
}

NATIVE(getservbyname)
{
    char text[ENTRY_TEXT_SIZE];
    struct servent entry, *found = NULL;

    if (!refuses_nul(vm, args, 0) && !refuses_nul(vm, args, 1))
        getservbyname_r(args[0].string->data, args[1].string->data, &entry, text, sizeof text, &found);
    return found ? value_int(ntohs((uint16_t)found->s_port)) : VALUE_FALSE;
}

NATIVE(getservbyport)
{
    char text[ENTRY_TEXT_SIZE];
    struct servent entry, *found = NULL;

    if (!refuses_nul(vm, args, 1))
        getservbyport_r(htons((uint16_t)args[0].integer), args[1].string->data, &entry, text, sizeof text, &found);
    return found ? value_text(vm->cx, slice_of(found->s_name)) : VALUE_FALSE;
}

NATIVE(getprotobyname)
{
    char text[ENTRY_TEXT_SIZE];
    struct protoent entry, *found = NULL;

    if (!refuses_nul(vm, args, 0))
        getprotobyname_r(args[0].string->data, &entry, text, sizeof text, &found);
    return found ? value_int(found->p_proto) : VALUE_FALSE;
}

NATIVE(getprotobynumber)
{
    char text[ENTRY_TEXT_SIZE];
    struct protoent entry, *found = NULL;

    getprotobynumber_r((int)args[0].integer, &entry, text, sizeof text, &found);
    return found ? value_text(vm->cx, slice_of(found->p_name)) : VALUE_FALSE;
}
