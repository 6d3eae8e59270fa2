<?php
// Cases that have a quick path, beside those that must leave it. Each runs twice, as caches are only filled by then.

class Noisy
{
    public function __construct(public string $name) {}
    public function __destruct() { echo "[$this->name]"; }
}

class Base
{
    public const KIND = 'base';
    public static ?int $count = 1;
    protected static int $hidden = 2;
    public int $typed;
    protected array $list = [];
    private ?string $secret = null;

    public static function count(): ?int { return static::$count; }
}

class Derived extends Base
{
    public const KIND = 'derived';
    public static ?int $count = null;
    private string $secret = 'own';
}

class Sized implements Countable
{
    #[ReturnTypeWillChange]
    public function count(): mixed { return (string) count(debug_backtrace()); }
}

class Overloaded
{
    public function __isset(string $name): bool { return $name !== 'absent' && !isset($this->inner); }
    public function &__get(string $name): mixed { static $value = 'got'; return $value; }
    public function __set(string $name, mixed $value): void { echo "set $name "; }
}

function show(Closure $case): void
{
    for ($turn = 0; $turn < 2; $turn++) {
        try {
            echo json_encode($case()), "\n";
        } catch (Error $error) {
            echo $error->getMessage(), "\n";
        }
    }
}

foreach (['Base', new Derived(), '\derived', 'Sized'] as $class) {
    show(fn(): array => [isset($class::$count), isset($class::$hidden), $class::KIND, $class::$count, $class::count()]);
    show(fn(): int => $class::$hidden);
}

// Arguments past the parameters.
$one = function (int $value): array { return func_get_args(); };
show(fn(): array => [$one(1, 2), $one('3', 'four'), call_user_func($one, 5, [6], 7)]);
show(fn(): array => $one('no', 1));
show(fn(): mixed => (function (Noisy $first): void { $local = new Noisy('local'); })(new Noisy('first'), new Noisy('extra')));
show(function (): void {
    $holder = new Noisy('holder');
    (function (Noisy $first): void {})($holder, $holder);
    echo 'after';
});

// Arrays.
$names = explode(',', 'pear,fig,,figs,fig tree of old,fig tree,10,9');
$map = array_flip($names);
foreach (['ksort', 'krsort', 'arsort'] as $sort) {
    show(function () use ($map, $sort): array {
        next($map);
        $sort($map);
        $map[] = key($map);
        return $map;
    });
}
show(fn(): array => [array_fill_keys([...$names, 'fig', -5, 1.5], 0) + ['fig' => 1, 'new' => 2], array_slice($map, 5, 3)]);
show(fn(): array => array_column([['k' => 7, 'v' => 1], ['k' => '7', 'v' => 2], ['v' => 3], ['k' => null, 'v' => 4]], 'v', 'k'));
show(fn(): array => [[...$names, ...[]], [...$map, ...$names], [...[], ...range(1, 3), 4]]);
show(fn(): array => [$map == array_reverse($map, true), $map === array_reverse($map, true), $map === array_flip($names), [0, ''] == [0, null]]);
show(function (): array {
    $numbers = [...range(1, 17), new Noisy('last')];
    $copy = $numbers;
    $copy[3] = 0;
    return [$numbers[3], $copy[16], $copy[17]];
});

// Objects.
show(function (): array {
    $object = new Derived();
    $before = (array) $object;
    $object->typed = 1;
    $after = (array) $object;
    $after['added'] = 2;
    return [$before, $after, serialize([$object, $object, clone $object]), $object == clone $object, $object == new Derived()];
});
show(function (): array {
    $seen = [];
    foreach ($object = (object) ['a' => 1, 'b' => 2, "\0*\0c" => 3, 'd' => 4] as $key => $value) {
        $seen[$key] = $value;
        unset($object->b);
    }
    return $seen;
});
show(function (): array {
    $object = new Overloaded();
    $object->name = 1;
    return [$object->name, isset($object->name), isset($object->absent), count(new Sized())];
});
show(fn(): array => iterator_to_array(new LimitIterator(new ArrayIterator($names), 1, 2)));
show(function (): array {
    $key = new stdClass();
    [$wrapper, $weak] = [new ArrayObject($lists = ['a' => [0], 'b' => null]), new WeakMap()];
    $weak[$key] = [];
    $wrapper['a'][] = $wrapper['b'][] = $wrapper['c']['d'] = $weak[$key][] = 1;
    $key->added = $key->again = [];
    $key->added = 2;
    return [$lists, $wrapper, $weak[$key], $key];
});
show(fn(): array => iterator_to_array(new RecursiveIteratorIterator(new RecursiveArrayIterator([1, [2, [], [3]]])), false));

// Text.
show(fn(): array => [implode(', ', [0, 9, 10, -1, 99999999, 100000000, PHP_INT_MIN]), implode('', [1, '2', 3.5, 40])]);
show(fn(): array => [addcslashes("a\n\"z\x80~", "\0..\37\"z\x80"), stripos('a few words: KILN', 'kiln'), "$names[0]" ^ "$names[1]"]);
show(fn(): array => [md5(addcslashes(str_repeat("ab\"\t\xff", 200), "a\"\t\xff")), stripos(str_repeat('.', 700) . 'kiLn', 'KILN')]);
show(fn(): string => str_replace(__DIR__, '', strstr((fn(): string => (new Error())->getTraceAsString())("a\\b\n'é", 'a string that is cut', new Base()), "\n", true)));
show(fn(): mixed => unserialize('a:2:{i:0;a:3:{s:0:"";i:1;s:5:"a1b2c";i:2;s:5:"a3b4c";i:3;}i:1;a:2:{s:5:"a1b2c";i:4;s:5:"a1b2c";i:5;}}'));
$constant = 'LATER' . count($names);
show(fn(): array => [defined($constant), defined($constant) || define($constant, 1), defined('nUll')]);
$directory = sys_get_temp_dir();
putenv('TMPDIR=/elsewhere');
var_dump(sys_get_temp_dir() === $directory);
