<?php
// Diagnostics, their handlers, backtraces and assertions.

const E_ERROR = 1;
const E_WARNING = 2;
const E_PARSE = 4;
const E_NOTICE = 8;
const E_CORE_ERROR = 16;
const E_CORE_WARNING = 32;
const E_COMPILE_ERROR = 64;
const E_COMPILE_WARNING = 128;
const E_USER_ERROR = 256;
const E_USER_WARNING = 512;
const E_USER_NOTICE = 1024;
#[\Deprecated(since: '8.4', message: 'the error level was removed')]
const E_STRICT = 2048;
const E_RECOVERABLE_ERROR = 4096;
const E_DEPRECATED = 8192;
const E_USER_DEPRECATED = 16384;
const E_ALL = 30719;

const DEBUG_BACKTRACE_PROVIDE_OBJECT = 1;
const DEBUG_BACKTRACE_IGNORE_ARGS = 2;

#[\Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_ACTIVE = 1;
#[\Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_CALLBACK = 2;
#[\Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_BAIL = 3;
#[\Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_WARNING = 4;
#[\Deprecated(since: '8.3', message: 'as assert_options() is deprecated')]
const ASSERT_EXCEPTION = 5;

#[Native('reads_vm', 'writes_vm')]
function error_reporting(?int $error_level = null): int {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function trigger_error(string $message, int $error_level = E_USER_NOTICE): true {}

#[Native('reads_vm', 'writes_vm', 'calls_back', as: 'trigger_error')]
function user_error(string $message, int $error_level = E_USER_NOTICE): true {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function set_error_handler(#[Unchecked] ?callable $callback, int $error_levels = E_ALL) {}

#[Native('writes_vm', 'calls_back')]
function restore_error_handler(): true {}

#[Native('reads_vm')]
function get_error_handler(): ?callable {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function set_exception_handler(#[Unchecked] ?callable $callback) {}

#[Native('writes_vm', 'calls_back')]
function restore_exception_handler(): true {}

#[Native('reads_vm')]
function get_exception_handler(): ?callable {}

#[Native('reads_vm')]
function error_get_last(): ?array {}

#[Native('writes_vm')]
function error_clear_last(): void {}

#[Native('reads_vm', 'reads_external', 'writes_external')]
function error_log(string $message, int $message_type = 0, ?string $destination = null, ?string $additional_headers = null): bool {}

#[Native('reads_vm')]
function debug_backtrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT, int $limit = 0): array {}

#[Native('reads_vm', 'writes_external', 'calls_back')]
function debug_print_backtrace(int $options = 0, int $limit = 0): void {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function assert(mixed $assertion, Throwable|string|null $description = null): bool {}

#[\Deprecated(since: '8.3')]
#[Native('reads_vm', 'writes_vm', 'calls_back')]
function assert_options(int $option, #[NoDefault] mixed $value = null): mixed {}

/** For builtins that are written in PHP. */
#[Native('reads_vm', 'writes_vm', 'writes_external', 'calls_back'), Hidden]
function raise_diagnostic(int $level, string $message): void {}
