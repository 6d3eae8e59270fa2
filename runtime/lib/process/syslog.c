/* runtime/lib/process/syslog.c: the system log. */
#include <syslog.h>

#include "runtime/vm/native.h"
#include "runtime/vm/output.h"
#include "value/string_builder.h"

/* The C library keeps the address of the prefix, so each Vm holds its own, and opens the log anew for each message. */
typedef struct SystemLog {
    String *prefix; /* NULL unless the program has opened the log */
    int flags, facility;
} SystemLog;

static const Module log_module = {.size = sizeof(SystemLog)};

NATIVE(closelog)
{
    SystemLog *log = vm_module(vm, &log_module);

    if (log->prefix)
        string_release(vm->cx, log->prefix);
    *log = (SystemLog){0};
    return VALUE_TRUE;
}

NATIVE(openlog)
{
    SystemLog *log = vm_module(vm, &log_module);

    native_closelog(vm, args);
    *log = (SystemLog){value_dup(args[0]).string, (int)args[1].integer, (int)args[2].integer};
    return VALUE_TRUE;
}

/* Each line is an entry, and control characters are spelled out, so that no text can forge an entry. */
NATIVE(syslog)
{
    const SystemLog *log = vm_module(vm, &log_module);
    Slice message = string_slice(args[1].string);

    output_sync(vm);
    openlog(log->prefix ? log->prefix->data : "php", log->flags, log->prefix ? log->facility : LOG_USER);
    for (size_t at = 0; at <= message.length; at++) {
        StringBuilder line = {.cx = vm->cx};
        for (; at < message.length && message.data[at] != '\n'; at++) {
            uint8_t byte = (uint8_t)message.data[at];
            builder_format(&line, byte < ' ' || byte == 0x7F ? "\\x%02x" : "%c", byte);
        }

        String *text = builder_finish(&line);
        syslog((int)args[0].integer, "%s", text->data);
        string_release(vm->cx, text);
    }
    closelog();
    return VALUE_TRUE;
}
