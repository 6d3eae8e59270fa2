<?php
// php.ini settings.

const INI_USER = 1;
const INI_PERDIR = 2;
const INI_SYSTEM = 4;
const INI_ALL = 7;

#[Native('reads_vm')]
function ini_get(string $option): string|false {}

#[Native('reads_vm', 'writes_vm')]
function ini_set(string $option, #[Unchecked] string|int|float|bool|null $value): string|false {}

#[Native('reads_vm', 'writes_vm', as: 'ini_set')]
function ini_alter(string $option, #[Unchecked] string|int|float|bool|null $value): string|false {}

#[Native('writes_vm')]
function ini_restore(string $option): void {}

#[Native('reads_vm')]
function ini_get_all(?string $extension = null, bool $details = true): array|false {}

#[Native('pure')]
function ini_parse_quantity(string $shorthand): int {}

#[Native('writes_vm', 'reads_external')]
function set_time_limit(int $seconds): bool {}

function get_include_path(): string|false
{
    return ini_get('include_path');
}

#[Native('reads_vm', 'writes_vm')]
function set_include_path(string $include_path): string|false {}

function php_ini_loaded_file(): string|false
{
    return false;
}

function php_ini_scanned_files(): string|false
{
    return false;
}

/** What `-d` has set, by name. */
#[Native('reads_vm'), Hidden]
function startup_settings(): array {}

function get_cfg_var(string $option): array|string|false
{
    $settings = startup_settings() + [
        'display_errors' => '1',
        'html_errors' => '0',
        'implicit_flush' => '1',
        'max_execution_time' => '0',
        'max_input_time' => '-1',
    ];
    $elements = [];
    foreach ($settings as $name => $value) {
        if (str_starts_with($name, "{$option}[") && str_ends_with($name, ']')) {
            $elements[substr($name, strlen($option) + 1, -1)] = $value;
        }
    }
    return $settings[$option] ?? ($elements ?: false);
}
