/* runtime/lib/streams/kinds.h: the kinds of stream that the runtime itself implements. */
#pragma once

#include "runtime/lib/streams/stream.h"

enum {
    STANDARD_STREAMS = 3
};

/* For every resource of the stream library, so that ids come out as on PHP. */
Resource *stream_resource_new(Vm *vm, const ResourceType *type, void *data);

extern const StreamOps descriptor_ops;

/* Those of its operations that sockets share. */
bool stat_descriptor(Stream *stream, struct stat *status);
int own_descriptor(Stream *stream, bool for_select);
int close_descriptor(Stream *stream);

/* The stream owns the descriptor. */
Stream *descriptor_stream_new(Vm *vm, int descriptor, const char *mode);

/* The flags of open() for a mode of fopen. False if it is not one. */
bool mode_to_open_flags(const char *mode, int *flags);

/* Bytes in memory, which move to a temporary file when they reach `spill_size`; STREAM_ALL for never. */
Stream *memory_stream_new(Vm *vm, const char *mode, size_t spill_size);

/* The same for bytes that are only read. */
Stream *text_stream_new_take(Vm *vm, String *contents, const char *type_name, const char *mode);

/* As the exit status of a command, as PHP gives it: the raw status where a signal ended it; or -1. */
int child_wait(Vm *vm, pid_t child);
