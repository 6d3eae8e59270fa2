<?php
// Streams: reading and writing, contexts, wrappers and filters.

// The runtime supplies the values of these three.
const STDIN = STDIN;
const STDOUT = STDOUT;
const STDERR = STDERR;

const SEEK_SET = 0;
const SEEK_CUR = 1;
const SEEK_END = 2;
const LOCK_SH = 1;
const LOCK_EX = 2;
const LOCK_UN = 3;
const LOCK_NB = 4;
const STREAM_NOTIFY_CONNECT = 2;
const STREAM_NOTIFY_AUTH_REQUIRED = 3;
const STREAM_NOTIFY_AUTH_RESULT = 10;
const STREAM_NOTIFY_MIME_TYPE_IS = 4;
const STREAM_NOTIFY_FILE_SIZE_IS = 5;
const STREAM_NOTIFY_REDIRECTED = 6;
const STREAM_NOTIFY_PROGRESS = 7;
const STREAM_NOTIFY_FAILURE = 9;
const STREAM_NOTIFY_COMPLETED = 8;
const STREAM_NOTIFY_RESOLVE = 1;
const STREAM_NOTIFY_SEVERITY_INFO = 0;
const STREAM_NOTIFY_SEVERITY_WARN = 1;
const STREAM_NOTIFY_SEVERITY_ERR = 2;
const STREAM_FILTER_READ = 1;
const STREAM_FILTER_WRITE = 2;
const STREAM_FILTER_ALL = 3;
const PSFS_PASS_ON = 2;
const PSFS_FEED_ME = 1;
const PSFS_ERR_FATAL = 0;
const PSFS_FLAG_NORMAL = 0;
const PSFS_FLAG_FLUSH_INC = 1;
const PSFS_FLAG_FLUSH_CLOSE = 2;
const STREAM_USE_PATH = 1;
const STREAM_IGNORE_URL = 2;
const STREAM_REPORT_ERRORS = 8;
const STREAM_MUST_SEEK = 16;
const STREAM_URL_STAT_LINK = 1;
const STREAM_URL_STAT_QUIET = 2;
const STREAM_MKDIR_RECURSIVE = 1;
const STREAM_IS_URL = 1;
const STREAM_OPTION_BLOCKING = 1;
const STREAM_OPTION_READ_TIMEOUT = 4;
const STREAM_OPTION_READ_BUFFER = 2;
const STREAM_OPTION_WRITE_BUFFER = 3;
const STREAM_BUFFER_NONE = 0;
const STREAM_BUFFER_LINE = 1;
const STREAM_BUFFER_FULL = 2;
const STREAM_CAST_AS_STREAM = 0;
const STREAM_CAST_FOR_SELECT = 3;
const STREAM_META_TOUCH = 1;
const STREAM_META_OWNER = 3;
const STREAM_META_OWNER_NAME = 2;
const STREAM_META_GROUP = 5;
const STREAM_META_GROUP_NAME = 4;
const STREAM_META_ACCESS = 6;

#[Native('reads_external', 'writes_external', 'calls_back')]
function fopen(string $filename, string $mode, bool $use_include_path = false, $context = null) {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fclose($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function feof($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fread($stream, int $length): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fgetc($stream): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fgets($stream, ?int $length = null): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fscanf($stream, string $format, mixed &...$vars): array|int|false|null {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fpassthru($stream): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fwrite($stream, string $data, ?int $length = null): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back', as: 'fwrite')]
function fputs($stream, string $data, ?int $length = null): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fprintf($stream, string $format, mixed ...$values): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function vfprintf($stream, string $format, array $values): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fputcsv($stream, array $fields, string $separator = ",", string $enclosure = "\"", string $escape = "\\", string $eol = "\n"): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fgetcsv($stream, ?int $length = null, string $separator = ",", string $enclosure = "\"", string $escape = "\\"): array|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fflush($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fsync($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fdatasync($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function ftell($stream): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fseek($stream, int $offset, int $whence = SEEK_SET): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function rewind($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fstat($stream): array|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function ftruncate($stream, int $size): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function flock($stream, int $operation, &$would_block = null): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_get_line($stream, int $length, string $ending = ""): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_get_contents($stream, ?int $length = null, int $offset = -1): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_copy_to_stream($from, $to, ?int $length = null, int $offset = 0): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_select(?array &$read, ?array &$write, ?array &$except, ?int $seconds, ?int $microseconds = null): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_supports_lock($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_set_blocking($stream, bool $enable): bool {}

#[Native('reads_external', 'writes_external', 'calls_back', as: 'stream_set_blocking')]
function socket_set_blocking($stream, bool $enable): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_set_timeout($stream, int $seconds, int $microseconds = 0): bool {}

#[\Deprecated(since: '8.5', message: 'use stream_set_timeout() instead')]
#[Native('reads_external', 'writes_external', 'calls_back', as: 'stream_set_timeout')]
function socket_set_timeout($stream, int $seconds, int $microseconds = 0): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_set_read_buffer($stream, int $size): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_set_write_buffer($stream, int $size): int {}

#[Native('reads_external', 'writes_external', 'calls_back', as: 'stream_set_write_buffer')]
function set_file_buffer($stream, int $size): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_set_chunk_size($stream, int $size): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_get_meta_data($stream): array {}

#[Native('reads_external', 'writes_external', 'calls_back', as: 'stream_get_meta_data')]
function socket_get_status($stream): array {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_is_local($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_isatty($stream): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_context_create(?array $options = null, ?array $params = null) {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_context_get_default(?array $options = null) {}

#[Native('reads_external', 'writes_external', 'calls_back', as: 'stream_context_get_default')]
function stream_context_set_default(array $options) {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_context_get_options($stream_or_context): array {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_context_set_option($context, array|string $wrapper_or_options, ?string $option_name = null, #[NoDefault] mixed $value = null): true {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_context_set_options($context, array $options): true {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_context_get_params($context): array {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_context_set_params($context, array $params): true {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_wrapper_register(string $protocol, string $class, int $flags = 0): bool {}

#[Native('reads_external', 'writes_external', 'calls_back', as: 'stream_wrapper_register')]
function stream_register_wrapper(string $protocol, string $class, int $flags = 0): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_wrapper_unregister(string $protocol): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_wrapper_restore(string $protocol): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_get_wrappers(): array {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_filter_append($stream, string $filter_name, int $mode = 0, #[NoDefault] mixed $params = null) {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_filter_prepend($stream, string $filter_name, int $mode = 0, #[NoDefault] mixed $params = null) {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_filter_remove($stream_filter): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_filter_register(string $filter_name, string $class): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_get_filters(): array {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_bucket_make_writeable($brigade): ?StreamBucket {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_bucket_new($stream, string $buffer): StreamBucket {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_bucket_append($brigade, StreamBucket $bucket): void {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stream_bucket_prepend($brigade, StreamBucket $bucket): void {}

class php_user_filter
{
    public string $filtername = '';
    public mixed $params = '';
    public $stream = null;

    #[Tentative]
    public function filter($in, $out, &$consumed, bool $closing): int
    {
        return PSFS_ERR_FATAL;
    }

    #[Tentative]
    public function onCreate(): bool
    {
        return true;
    }

    #[Tentative]
    public function onClose(): void {}
}

final class StreamBucket
{
    public $bucket = null;
    public string $data;
    public int $datalen;
    public int $dataLength;
}
