<?php
// Other programs, and what the system knows of this one.

#[Native('reads_external', 'writes_external', 'calls_back')]
function exec(string $command, &$output = null, &$result_code = null): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function system(string $command, &$result_code = null): string|false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function passthru(string $command, &$result_code = null): ?false {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function shell_exec(string $command): string|false|null {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function popen(string $command, string $mode) {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function pclose($handle): int {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function proc_open(array|string $command, array $descriptor_spec, &$pipes, ?string $cwd = null, ?array $env_vars = null, ?array $options = null) {}

#[Native('reads_external', 'writes_external', 'calls_back')]
function proc_close($process): int {}

#[Native('reads_external', 'writes_external')]
function proc_terminate($process, int $signal = 15): bool {}

#[Native('reads_external', 'writes_external')]
function proc_get_status($process): array {}

#[Native('reads_external', 'writes_external')]
function proc_nice(int $priority): bool {}

#[Native('reads_vm')]
function escapeshellarg(string $arg): string {}

#[Native('reads_vm')]
function escapeshellcmd(string $command): string {}

#[Native('reads_external')]
function getmyuid(): int|false {}

#[Native('reads_external')]
function getmygid(): int|false {}

#[Native('reads_external')]
function getmyinode(): int|false {}

#[Native('reads_external')]
function getlastmod(): int|false {}

#[Native('reads_external')]
function get_current_user(): string {}
