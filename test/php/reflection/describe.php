<?php

namespace Shop;

const RATE = 3;

interface Priced
{
    public const CURRENCY = 'EUR';

    public function price(int $count): float;
}

trait Labelled
{
    public function label(): string { return static::class; }
}

enum Size: string
{
    /** The smallest. */
    case Small = 's';
    public const USUAL = self::Small;
}

abstract class Item implements Priced
{
    protected static ?int $made = 0;
    private int $secret = 1;

    public function __construct() {}
}

/** Something to read. */
final class Book extends Item
{
    use Labelled { label as protected title; }

    final protected const int PAGES = 100;
    public private(set) int $rate = RATE;
    public array $tags = ['a' => [1.0, "two\n"]];
    public Size $size = Size::Small;
    public int $double { get => 2 * $this->rate; }

    public function __construct(public readonly string $isbn = '') {}

    public function price(int $count, ?Size &$size = Size::USUAL, object $at = new \stdClass(), string ...$notes): float
    {
        return 1.0;
    }

    #[\Deprecated]
    public static function &make() {}
}

function show(\Stringable $reflector): void
{
    echo str_replace(__FILE__, 'FILE', (string) $reflector), "\n";
}

$rate = 1;
show(new \ReflectionClass(Book::class));
show(new \ReflectionClass(Size::class));
show(new \ReflectionObject((object) ['extra' => 1]));
show(new \ReflectionFunction(function (int $a) use ($rate): void { static $calls; }));
show(new \ReflectionMethod(fn (int $x = 3): int => $x, '__invoke'));
show(new \ReflectionFunction('array_keys'));
show(new \ReflectionClass(\Countable::class));
show(new \ReflectionConstant('Shop\RATE'));
