<?php
// References to properties, returned references and accesses by a computed name, each met more than once.
set_error_handler(function (int $level, string $message): bool {
    echo "[$message]";
    return true;
});

function attempt(Closure $body): void
{
    try {
        echo json_encode($body()), "\n";
    } catch (Throwable $error) {
        echo $error->getMessage(), "\n";
    }
}

#[AllowDynamicProperties]
class Box
{
    public $loose = 1;
    public int $typed = 2;
    public int $unset;
    public readonly int $fixed;
    public private(set) int $guarded = 4;
    private int $hidden = 5;
    public int $hooked { get => 6; }
    public static int $shared = 7;

    public function __construct() { $this->fixed = 3; $this->extra = 8; }
    public function own(mixed $value): int { $alias = &$this->hidden; $alias = $value; return $this->hidden; }
    public static function share(mixed $value): int { $alias = &self::$shared; $alias = $value; return self::$shared; }
    public function &lend(string $name): mixed { return $this->$name; }
    public function &literal(): mixed { return 1 + $this->loose; }
    public function store(mixed $value): void { $this->loose = $value; }
    public function is_mine(object $other): bool { return $other instanceof static; }
}

class Magic extends Box
{
    public function __isset(string $name): bool { echo "[isset $name]"; return $name !== 'missing'; }
    public function __get(string $name): mixed { echo "[get $name]"; return $name; }
}

function by_name(object $box, string $name, mixed $value): mixed { $alias = &$box->$name; $alias = $value; return $box->$name; }
function by_literal(object $box, mixed $value): mixed { $alias = &$box->typed; $alias = $value; return $box->typed; }
function has(mixed $box, string $name): bool { return isset($box->$name); }
function get(mixed $box, string $name): mixed { return $box->$name; }

foreach (['loose', 'typed', 'unset', 'fixed', 'guarded', 'hidden', 'hooked', 'extra', 'missing', ''] as $name) {
    echo "-- $name\n";
    attempt(fn() => by_name(new Box(), $name, '9'));
    attempt(fn() => by_name(new Box(), $name, 'text'));
    foreach ([new Box(), new Magic(), null] as $box) {
        attempt(fn() => [has($box, $name), get($box, $name)]);
    }
}
foreach (['9', 'text'] as $value) {
    foreach ([new Box(), (object) ['typed' => 0], new Box()] as $box) {
        attempt(fn() => by_literal($box, $value));
    }
    attempt(fn() => new Box()->own($value));
    attempt(fn() => Box::share($value));
}

for ($i = 0; $i < 2; $i++) {
    $box = new Box();
    $copy = $box->lend('loose');
    $copy++;
    $alias = &$box->lend('typed');
    $alias++;
    attempt(fn() => [$box->loose, $box->typed, $box->literal(), abs($box->lend('typed'))]);

    $watcher = &$box->loose;
    $box->store('stored');
    echo $watcher, "\n";
    $box->loose = &$box->typed;
    attempt(fn() => $box->store('refused'));
    attempt(fn() => [$box->is_mine(new Magic()), new Magic()->is_mine($box)]);
    unset($alias, $watcher);
}

function doubled(mixed $items): mixed
{
    foreach ($items as &$item) {
        $item *= 2;
    }
    return $items;
}
function first_of(mixed $item, bool $starts): mixed
{
    if ($starts) {
        $list = null;
    }
    $list[] = $item;
    $list[] = $list;
    return $list;
}
foreach ([[1, 2], (object) ['a' => 3], 4, new ArrayObject([5])] as $items) {
    attempt(fn() => doubled($items));
}
attempt(fn() => [first_of(1, true), first_of('a', false)]);
