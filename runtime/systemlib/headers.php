<?php
// HTTP headers as PHP's command line treats them: they are checked, and then only the status code is kept.

const CONNECTION_NORMAL = 0;
const CONNECTION_ABORTED = 1;
const CONNECTION_TIMEOUT = 2;

#[Hidden]
final class HttpResponse
{
    private const string SEPARATORS = ",; \t\r\n\v\f";
    private const string SEPARATOR_NAMES = '",", ";", " ", "\t", "\r", "\n", "\013", or "\014"';
    private const array COOKIE_OPTIONS = ['expires', 'path', 'domain', 'secure', 'httponly', 'samesite', 'partitioned'];
    private const string ALREADY_SENT = 'Cannot modify header information - headers already sent by';
    private const int YEAR_10000 = 253402300800;

    public static int $code = 0;
    public static bool $hasStatusLine = false;

    /** Warns if output has begun. */
    public static function isOpen(string $complaint = self::ALREADY_SENT): bool
    {
        if (!headers_sent($file, $line)) {
            return true;
        }
        raise_diagnostic(E_WARNING, "$complaint (output started at $file:$line)");
        return false;
    }

    public static function add(string $header, int $code): void
    {
        if (strncasecmp($header, 'HTTP/', 5) === 0) {
            self::$hasStatusLine = true;
            self::$code = str_contains($header, ' ') ? (int) strstr($header, ' ') : 200;
        } elseif (strncasecmp($header, 'Location:', 9) === 0 && intdiv(self::$code, 100) !== 3 && self::$code !== 201) {
            self::$code = 302;
        } elseif (strncasecmp($header, 'WWW-Authenticate:', 17) === 0) {
            self::$code = 401;
        }
        self::$code = $code ?: self::$code;
    }

    private static function cookieOptions(string $function, array $given): array
    {
        foreach ($given as $name => $_) {
            if (is_int($name)) {
                throw new ValueError("$function(): option array cannot have numeric keys");
            }
            if (!in_array(strtolower($name), self::COOKIE_OPTIONS)) {
                throw new ValueError("$function(): option \"$name\" is invalid");
            }
        }
        return array_change_key_case($given);
    }

    /** `$rest` has the arguments after the name and the value. */
    public static function addCookie(string $function, string $name, string $value, array $rest): bool
    {
        if (is_array($rest[0] ?? 0) && count($rest) > 1) {
            throw new ArgumentCountError(
                "$function(): Expects exactly 3 arguments when argument #3 (\$expires_or_options) is an array",
            );
        }
        $options = is_array($rest[0] ?? 0)
            ? self::cookieOptions($function, $rest[0])
            : ['expires' => $rest[0] ?? 0, 'path' => $rest[1] ?? '', 'domain' => $rest[2] ?? ''];
        $separates = static fn (mixed $text): bool => strpbrk((string) $text, self::SEPARATORS) !== false;
        $problem = match (true) {
            $name === '' => 'Argument #1 ($name) must not be empty',
            $separates($name) || str_contains($name, '=')
                => 'Argument #1 ($name) cannot contain "=", ' . self::SEPARATOR_NAMES,
            $separates($value) => 'Argument #2 ($value) cannot contain ' . self::SEPARATOR_NAMES,
            $separates($options['path'] ?? '') => '"path" option cannot contain ' . self::SEPARATOR_NAMES,
            $separates($options['domain'] ?? '') => '"domain" option cannot contain ' . self::SEPARATOR_NAMES,
            (int) ($options['expires'] ?? 0) >= self::YEAR_10000
                => '"expires" option cannot have a year greater than 9999',
            !empty($options['partitioned']) && empty($options['secure'])
                => '"partitioned" option cannot be used without "secure" option',
            default => null,
        };
        return $problem === null ? self::isOpen() : throw new ValueError("$function(): $problem");
    }
}

function header(string $header, bool $replace = true, int $response_code = 0): void
{
    if (!HttpResponse::isOpen()) {
        return;
    }
    $header = rtrim($header, " \t\r\n\v\f");
    match ($header[strcspn($header, "\r\n\0")] ?? null) {
        null => HttpResponse::add($header, $response_code),
        "\0" => raise_diagnostic(E_WARNING, 'Header may not contain NUL bytes'),
        default => raise_diagnostic(E_WARNING, 'Header may not contain more than a single header, new line detected'),
    };
}

function header_remove(?string $name = null): void
{
    if (HttpResponse::isOpen() && str_contains($name ?? '', ':')) {
        raise_diagnostic(E_WARNING, 'Header to delete may not contain colon.');
    }
}

function headers_list(): array
{
    return [];
}

#[Native('reads_vm', 'writes_vm', 'reads_external')]
function headers_sent(&$filename = null, &$line = null): bool {}

#[Native('writes_vm', 'writes_external', 'calls_back')]
function header_register_callback(#[Unchecked] callable $callback): bool {}

function http_response_code(int $response_code = 0): int|bool
{
    $previous = HttpResponse::$code;
    if (!$response_code) {
        return $previous ?: false;
    }
    if (!HttpResponse::isOpen('http_response_code(): Cannot set response code - headers already sent')) {
        return false;
    }
    if (HttpResponse::$hasStatusLine) {
        raise_diagnostic(
            E_WARNING,
            "http_response_code(): Calling http_response_code() after header('HTTP/...') has no effect",
        );
    }
    HttpResponse::$code = $response_code;
    return $previous ?: true;
}

function setcookie(string $name, string $value = '', array|int $expires_or_options = 0, string $path = '', string $domain = '', bool $secure = false, bool $httponly = false): bool
{
    return HttpResponse::addCookie('setcookie', $name, rawurlencode($value), array_slice(func_get_args(), 2));
}

function setrawcookie(string $name, string $value = '', array|int $expires_or_options = 0, string $path = '', string $domain = '', bool $secure = false, bool $httponly = false): bool
{
    return HttpResponse::addCookie('setrawcookie', $name, $value, array_slice(func_get_args(), 2));
}

#[Native('reads_external')]
function connection_status(): int {}

function connection_aborted(): int
{
    return connection_status() & CONNECTION_ABORTED;
}

function ignore_user_abort(?bool $enable = null): int
{
    $previous = $enable === null ? ini_get('ignore_user_abort') : ini_set('ignore_user_abort', $enable ? '1' : '0');
    return (int) filter_var($previous, FILTER_VALIDATE_BOOL);
}
