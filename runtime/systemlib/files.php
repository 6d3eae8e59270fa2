<?php
// Files and directories.

const FILE_USE_INCLUDE_PATH = 1;
const FILE_IGNORE_NEW_LINES = 2;
const FILE_SKIP_EMPTY_LINES = 4;
const FILE_APPEND = 8;
const FILE_NO_DEFAULT_CONTEXT = 16;
#[\Deprecated(since: '8.1', message: 'as the constant has no effect')]
const FILE_TEXT = 0;
#[\Deprecated(since: '8.1', message: 'as the constant has no effect')]
const FILE_BINARY = 0;
const FNM_NOESCAPE = 2;
const FNM_PATHNAME = 1;
const FNM_PERIOD = 4;
const FNM_CASEFOLD = 16;
const GLOB_BRACE = 128;
const GLOB_ERR = 4;
const GLOB_MARK = 8;
const GLOB_NOCHECK = 16;
const GLOB_NOESCAPE = 4096;
const GLOB_NOSORT = 32;
const GLOB_ONLYDIR = 1073741824;
const GLOB_AVAILABLE_FLAGS = 1073746108;
const SCANDIR_SORT_ASCENDING = 0;
const SCANDIR_SORT_DESCENDING = 1;
const SCANDIR_SORT_NONE = 2;

#[Native('reads_external', 'writes_external', 'calls_back')]
function file_get_contents(string $filename, bool $use_include_path = false, $context = null, int $offset = 0, ?int $length = null): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function file_put_contents(string $filename, mixed $data, int $flags = 0, $context = null): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function file(string $filename, int $flags = 0, $context = null): array|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function readfile(string $filename, bool $use_include_path = false, $context = null): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function copy(string $from, string $to, $context = null): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function rename(string $from, string $to, $context = null): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function unlink(string $filename, $context = null): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function mkdir(string $directory, int $permissions = 0777, bool $recursive = false, $context = null): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function rmdir(string $directory, $context = null): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function touch(string $filename, ?int $mtime = null, ?int $atime = null): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function chmod(string $filename, int $permissions): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function chown(string $filename, string|int $user): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function chgrp(string $filename, string|int $group): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function lchown(string $filename, string|int $user): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function lchgrp(string $filename, string|int $group): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function link(string $target, string $link): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function symlink(string $target, string $link): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function umask(?int $mask = null): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function tempnam(string $directory, string $prefix): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function tmpfile() {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function clearstatcache(bool $clear_realpath_cache = false, string $filename = ""): void {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function opendir(string $directory, $context = null) {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function dir(string $directory, $context = null): Directory|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function readdir($dir_handle = null): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function rewinddir($dir_handle = null): void {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function closedir($dir_handle = null): void {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function scandir(string $directory, int $sorting_order = SCANDIR_SORT_ASCENDING, $context = null): array|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function chdir(string $directory): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function file_exists(string $filename): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function is_file(string $filename): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function is_dir(string $filename): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function is_link(string $filename): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function is_readable(string $filename): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function is_writable(string $filename): bool {}

#[Native('reads_external', 'writes_external', 'calls_back', as: 'is_writable')]
function is_writeable(string $filename): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function is_executable(string $filename): bool {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function stat(string $filename): array|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function lstat(string $filename): array|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fileatime(string $filename): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function filectime(string $filename): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function filemtime(string $filename): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function filegroup(string $filename): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fileowner(string $filename): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fileinode(string $filename): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function fileperms(string $filename): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function filesize(string $filename): int|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function filetype(string $filename): string|false {}

#[Native('reads_external')]
function sys_get_temp_dir(): string {}

#[Native('reads_external')]
function getcwd(): string|false {}

#[Native('reads_external')]
function glob(string $pattern, int $flags = 0): array|false {}

#[Native('reads_external')]
function fnmatch(string $pattern, string $filename, int $flags = 0): bool {}

#[Native('reads_external')]
function realpath(string $path): string|false {}

#[Native('reads_external')]
function readlink(string $path): string|false {}

#[Native('reads_external')]
function linkinfo(string $path): int|false {}

#[Native('reads_external')]
function disk_total_space(string $directory): float|false {}

#[Native('reads_external')]
function disk_free_space(string $directory): float|false {}

#[Native('reads_external', as: 'disk_free_space')]
function diskfreespace(string $directory): float|false {}

#[Native, NotSerializable, NotCloneable, NoDynamicProperties]
final class Directory
{
    public readonly string $path;
    public readonly mixed $handle;

    #[Native('reads_external', 'writes_external', 'calls_back')]
    public function close(): void {}

    #[Native('reads_external', 'writes_external', 'calls_back')]
    public function rewind(): void {}

    #[Native('reads_external', 'writes_external', 'calls_back')]
    public function read(): string|false {}
}

// A command-line program receives no uploads.

function is_uploaded_file(string $filename): bool
{
    return false;
}

function move_uploaded_file(string $from, string $to): bool
{
    return false;
}

// Real paths are never cached.
function realpath_cache_get(): array
{
    return [];
}

function realpath_cache_size(): int
{
    return 0;
}
