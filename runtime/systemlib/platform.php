<?php
// The version of PHP that Kiln implements, and the facts of its platform.

const PHP_VERSION = '8.5.9';
const PHP_MAJOR_VERSION = 8;
const PHP_MINOR_VERSION = 5;
const PHP_RELEASE_VERSION = 9;
const PHP_EXTRA_VERSION = '';
const PHP_VERSION_ID = 80509;
const PHP_ZTS = false;
const PHP_DEBUG = false;
const ZEND_THREAD_SAFE = false;
const ZEND_DEBUG_BUILD = false;
const PHP_SAPI = 'cli';
const PHP_BINARY = PHP_BINARY; // The runtime supplies its value.

// Kiln has no installation of its own to describe, so these are those of a PHP that was configured with the defaults.
const PHP_PREFIX = '/usr/local';
const PHP_BINDIR = '/usr/local/bin';
const PHP_SBINDIR = '/usr/local/sbin';
const PHP_MANDIR = '/usr/local/php/man';
const PHP_LIBDIR = '/usr/local/lib/php';
const PHP_DATADIR = '/usr/local/share/php';
const PHP_SYSCONFDIR = '/usr/local/etc';
const PHP_LOCALSTATEDIR = '/usr/local/var';
const PHP_CONFIG_FILE_PATH = '/usr/local/lib';
const PHP_CONFIG_FILE_SCAN_DIR = '';
const PHP_EXTENSION_DIR = '/usr/local/lib/php/extensions/no-debug-non-zts-20250925';
const PEAR_EXTENSION_DIR = '/usr/local/lib/php/extensions/no-debug-non-zts-20250925';
const PEAR_INSTALL_DIR = '';

const PHP_OS = 'Linux';
const PHP_OS_FAMILY = 'Linux';
const PHP_EOL = "\n";
const PHP_MAXPATHLEN = 4096;
const PHP_FD_SETSIZE = 1024;
const PHP_SHLIB_SUFFIX = 'so';
const DEFAULT_INCLUDE_PATH = '.:';
const DIRECTORY_SEPARATOR = '/';
const PATH_SEPARATOR = ':';

const PHP_INT_MAX = 9223372036854775807;
const PHP_INT_MIN = ~9223372036854775807;
const PHP_INT_SIZE = 8;
const PHP_FLOAT_DIG = 15;
const PHP_FLOAT_EPSILON = 2.220446049250313E-16;
const PHP_FLOAT_MAX = 1.7976931348623157E+308;
const PHP_FLOAT_MIN = 2.2250738585072014E-308;
const INF = 1e999;
const NAN = 1e999 - 1e999;

const UPLOAD_ERR_OK = 0;
const UPLOAD_ERR_INI_SIZE = 1;
const UPLOAD_ERR_FORM_SIZE = 2;
const UPLOAD_ERR_PARTIAL = 3;
const UPLOAD_ERR_NO_FILE = 4;
const UPLOAD_ERR_NO_TMP_DIR = 6;
const UPLOAD_ERR_CANT_WRITE = 7;
const UPLOAD_ERR_EXTENSION = 8;

function phpversion(?string $extension = null): string|false
{
    return $extension === null || extension_loaded($extension) ? PHP_VERSION : false;
}

function zend_version(): string
{
    return '4.5.9';
}

function php_sapi_name(): string|false
{
    return PHP_SAPI;
}

#[Native('pure')]
function extension_loaded(string $extension): bool {}

#[Native('pure')]
function get_loaded_extensions(bool $zend_extensions = false): array {}

function get_extension_funcs(string $extension): array|false
{
    $name = strcasecmp($extension, 'zend') === 0 ? 'Core' : $extension;
    return extension_loaded($name) ? (array_keys(new ReflectionExtension($name)->getFunctions()) ?: false) : false;
}
