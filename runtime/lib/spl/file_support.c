/* runtime/lib/spl/file_support.c: what the SPL needs of its streams, and no public function gives. */
#include <dirent.h>

#include "runtime/lib/files/listing.h"
#include "runtime/lib/streams/kinds.h"
#include "runtime/lib/streams/stream.h"
#include "runtime/lib/strings/csv.h"

NATIVE(spl_read_csv)
{
    Stream *stream = stream_argument(vm, args, 0);
    CsvDialect dialect;

    if (!stream || !csv_dialect_from_arguments(vm, args, 2, &dialect))
        return VALUE_NULL;
    return value_array(csv_read(vm, string_slice(args[1].string), dialect, stream_next_line, stream));
}

NATIVE(spl_can_truncate)
{
    Stream *stream = stream_argument(vm, args, 0);
    return value_bool(stream && stream_control(stream, CONTROL_CAN_TRUNCATE, 0, 0) == CONTROL_DONE);
}

NATIVE(spl_keep_open)
{
    Stream *stream = stream_argument(vm, args, 0);

    if (stream)
        stream->busy++;
    return VALUE_NULL;
}

NATIVE(spl_entry_is_directory)
{
    const Stream *stream = stream_argument(vm, args, 0);
    int type = stream ? listing_entry_type(stream) : DT_UNKNOWN;

    return type == DT_UNKNOWN || type == DT_LNK ? VALUE_NULL : value_bool(type == DT_DIR);
}
