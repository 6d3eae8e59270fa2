<?php

enum Suit
{
    case Hearts;
    const WILD = self::Hearts;
}

class Base
{
    private int $own = 1;
    protected ?Base $next = null;
    public float $size = 0.5;
}

final class Sleeper extends Base
{
    private array $own = [];

    public function __sleep(): array
    {
        return ['own', 'next', 'size', 'size', 'missing'];
    }

    public function __wakeup(): void
    {
        echo "woken\n";
    }
}

final class Pair
{
    public function __construct(public array $data) {}

    public function __serialize(): array
    {
        return $this->data;
    }

    public function __unserialize(array $data): void
    {
        $this->data = $data;
    }
}

set_error_handler(function (int $level, string $message): void {
    echo "[$message] ";
});
eval('final class Wrapper implements Serializable {
    public function __construct(public mixed $inner) {}
    public function serialize(): string { return serialize($this->inner); }
    public function unserialize(string $data): void { $this->inner = unserialize($data); }
}');

function attempt(callable $run): void
{
    try {
        echo strtr(serialize($run()), "\0", '~'), "\n";
    } catch (Throwable $error) {
        echo $error::class, ' ', $error->getMessage(), "\n";
    }
}

$base = new Base();
$loop = [1, &$base->size, $base, &$base];
$loop[] = &$loop;
$owner = new stdClass();
$owner->list = [$owner];
$values = [
    [null, true, -0.0, 0.1, 1e100, -INF, PHP_INT_MIN, "a\"b", [5 => 1, 'k' => [], 2 => 3]], $loop, [$owner->list],
    [Suit::Hearts, Suit::Hearts], new Sleeper(), new Pair([$base, 'again' => $base]),
    [$base, new Wrapper([$base, $owner]), $owner],
];
foreach ($values as $value) {
    attempt(fn (): mixed => $value);
    attempt(fn (): mixed => unserialize(serialize($value)));
}

// Every way of cutting a text short, or of spoiling one byte of it.
$text = 'a:5:{i:0;d:1.5;s:1:"k";O:4:"Base":1:{s:4:"size";i:2;}i:1;R:4;i:2;E:11:"Suit:Hearts";i:3;C:7:"Wrapper":4:{r:3;}}';
for ($at = 0; $at < strlen($text); $at++) {
    foreach ([substr($text, 0, $at), substr_replace($text, '9', $at, 1), substr_replace($text, '-', $at, 1)] as $spoiled) {
        attempt(fn (): string => get_debug_type(unserialize($spoiled)));
    }
}

$texts = [
    'i:99999999999999999999;', 'i:1;x', 'S:2:"\41b";', 'R:1;', 'a:1:{i:0;R:2;}', 'a:2:{i:0;i:1;i:0;R:2;}', 'E:9:"Suit:WILD";',
    'O:4:"Base":1:{s:4:"size";s:1:"1";}', 'O:4:"Base":2:{s:3:"own";i:5;i:7;N;}', 'O:7:"Closure":0:{}', 'O:4:"Suit":0:{}',
    'O:7:"Wrapper":0:{}', 'C:4:"Base":0:{}', 'a:1000000000:{}', 'O:4:"Lost":1:{s:1:"a";r:1;}', 'd:-0;', 'd:.5e+1;',
];
foreach ($texts as $text) {
    attempt(fn (): mixed => unserialize($text));
}
attempt(fn (): mixed => unserialize('a:1:{i:0;a:1:{i:0;N;}}', ['max_depth' => 1]));
attempt(fn (): mixed => unserialize('N;', ['allowed_classes' => [1]]));
attempt(fn (): mixed => unserialize('O:4:"Base":0:{}', ['allowed_classes' => ['BASE']]));

$lost = unserialize('O:4:"Base":1:{s:1:"a";i:1;}', ['allowed_classes' => false]);
var_dump(get_object_vars($lost), $lost->a, isset($lost->a), get_class_methods($lost));
attempt(fn (): int => $lost->a[] = 2);
attempt(fn (): int => $lost->a = 2);
attempt(fn (): mixed => $lost->run());
foreach ($lost as $name => $value) {
    echo "$name=$value\n";
}
