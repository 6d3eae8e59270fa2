<?php
// The running process: its end, its memory, its environment and its clocks.

#[Native('writes_vm', 'writes_external', 'calls_back')]
function exit(string|int $status = 0): never {}

#[Native('writes_vm', 'writes_external', 'calls_back', as: 'exit')]
function die(string|int $status = 0): never {}

#[Native('writes_vm', 'calls_back')]
function register_shutdown_function(callable $callback, mixed ...$args): void {}

#[Native('reads_external')]
function memory_get_usage(bool $real_usage = false): int {}

#[Native('reads_external')]
function memory_get_peak_usage(bool $real_usage = false): int {}

#[Native('writes_vm')]
function memory_reset_peak_usage(): void {}

#[Native('reads_external')]
function getenv(?string $name = null, bool $local_only = false): array|string|false {}

#[Native('writes_external')]
function putenv(string $assignment): bool {}

#[Native('reads_external')]
function getmypid(): int|false {}

#[Native('reads_external')]
function php_uname(string $mode = "a"): string {}

#[Native('reads_external')]
function microtime(bool $as_float = false): string|float {}

#[Native('reads_external')]
function hrtime(bool $as_number = false): array|int|float|false {}

#[Native('reads_external')]
function time(): int {}

#[Native('reads_vm', 'reads_external')]
function gettimeofday(bool $as_float = false): array|float {}

#[Native('reads_external', 'writes_external')]
function sleep(int $seconds): int {}

#[Native('reads_external', 'writes_external')]
function usleep(int $microseconds): void {}

#[Native('reads_external', 'writes_external')]
function time_nanosleep(int $seconds, int $nanoseconds): array|bool {}

function time_sleep_until(float $timestamp): bool
{
    if (!($timestamp >= 0 && $timestamp <= 18446744073)) {
        throw new ValueError('time_sleep_until(): Argument #1 ($timestamp) must be between 0 and 18446744073');
    }
    if ($timestamp <= microtime(true)) {
        raise_diagnostic(
            E_WARNING,
            'time_sleep_until(): Argument #1 ($timestamp) must be greater than or equal to the current time',
        );
        return false;
    }
    while (($left = $timestamp - microtime(true)) > 0) {
        usleep((int) ($left * 1e6) + 1);
    }
    return true;
}

#[Native('reads_external')]
function getrusage(int $mode = 0): array|false {}

#[Native('reads_external')]
function sys_getloadavg(): array|false {}
