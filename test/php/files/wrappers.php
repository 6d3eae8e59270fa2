<?php
// A program's own wrapper, for reading, writing and including; and the builtin URLs.

final class Shelf
{
    public static array $texts = ['shelf://lib/a.php' => '<?php return __FILE__;'];
    public static mixed $closing = null;
    public mixed $context;
    private string $path;
    private int $offset = 0;

    public function stream_open(string $path, string $mode): bool
    {
        $this->path = $path;
        if ($mode[0] === 'w') {
            self::$texts[$path] = stream_context_get_options($this->context)['shelf']['start'] ?? '';
        }
        return isset(self::$texts[$path]);
    }

    public function stream_read(int $size): string
    {
        if (self::$closing) {
            fclose(self::$closing);
        }
        $piece = substr(self::$texts[$this->path], $this->offset, min($size, 5));
        $this->offset += strlen($piece);
        return $piece;
    }

    public function stream_write(string $bytes): int
    {
        self::$texts[$this->path] .= $bytes[0];
        return 1;
    }

    public function stream_eof(): bool
    {
        return $this->offset >= strlen(self::$texts[$this->path]);
    }

    public function stream_stat(): array
    {
        return [];
    }

    public function url_stat(string $path): array|false
    {
        return isset(self::$texts[$path]) ? ['mode' => 0100644, 'size' => strlen(self::$texts[$path])] : false;
    }
}

stream_wrapper_register('shelf', Shelf::class);
file_put_contents('shelf://b', "first\nsecond", 0, stream_context_create(['shelf' => ['start' => '> ']]));
var_dump(file('shelf://b'), filesize('shelf://b'), is_file('shelf://c'), unlink('shelf://b'));

set_include_path('shelf://lib:.');
var_dump(require_once 'a.php', require_once 'a.php', include 'shelf://c');

Shelf::$closing = fopen('shelf://b', 'r');
var_dump(fread(Shelf::$closing, 3));

var_dump(file_get_contents('data:text/plain;base64,aGk='), file_get_contents('data:text,hi'));
var_dump(file_get_contents('php://filter/read=string.toupper|string.rot13/resource=data:,abc'));
