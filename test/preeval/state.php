<?php
// Makes one of each thing that a heap can hold, and then, after the first output, shows that all of it is as it was.
namespace Shop;

const LIMITS = ['low' => 1.5, 'high' => -0.0];
define('Shop\OWNER', new \stdClass());

enum Suit: string
{
    case Hearts = 'H';
    case Spades = 'S';
    const WILD = self::Spades;
}

trait Counts
{
    public static int $made = 0;

    public function tick(): int
    {
        static $ticks = 0;
        return ++$ticks;
    }
}

#[\AllowDynamicProperties]
class Node
{
    use Counts;

    public int $typed = 1;
    public int $never;
    public ?Node $next = null;
    public Suit $suit = Suit::WILD;

    public function __construct(public readonly string $name)
    {
        self::$made++;
    }

    public function __get(string $name): string
    {
        return "magic $name";
    }

    public function __destruct()
    {
        echo "$this->name ends\n";
    }

    public function greeter(): \Closure
    {
        return fn (): string => "$this->name greets";
    }

    public static function load(string $class): void
    {
        echo "looking for $class\n";
    }
}

function serial(): int
{
    static $last = 100;
    return ++$last;
}

$gone = [new \stdClass(), new \stdClass(), new \stdClass()];
$ring = new Node('first');
$ring->next = new Node('second');
$ring->next->next = $ring;
$ring->{'0'} = ['extra', $ring];
unset($ring->next->typed);
unset($gone[0], $gone[2]);
$bound = &$ring->typed;
$garbage = new Node('garbage');
$garbage->next = $garbage;
unset($garbage);

$list = ['b' => 1, 5 => 2, 'a' => 3, 9 => 4];
unset($list[9], $list['b']);
next($list);
$loop = [1];
$loop[] = &$loop;
$total = 0;
$add = function (int $amount) use (&$total): array {
    static $calls = 0;
    return [$total += $amount, ++$calls];
};
$add(2);
$greet = $ring->greeter();
$tick = $ring->tick(...);
$length = strlen(...);
$tick();
serial();
$anonymous = new class extends \Exception {};
class_alias(Node::class, 'Knot');
$mode = \RoundingMode::HalfEven;
mt_srand(7);
$drawn = mb_strtoupper('é') . mt_rand();
ini_set('precision', '5');
error_reporting(E_ALL & ~E_NOTICE);
spl_autoload_register(Node::class . '::load');
set_error_handler(fn (int $level, string $message) => print("outer: $message\n"));
set_error_handler(fn (int $level, string $message) => print("inner: $message\n"), E_WARNING);
set_exception_handler(function (\Throwable $error): void {
    echo 'uncaught ', $error->getMessage(), "\n";
});
register_shutdown_function(fn (Node $node) => print("shutdown with $node->name\n"), $ring);

echo "resumed\n";
var_dump($ring, $gone, new \stdClass(), new \stdClass(), OWNER, LIMITS, $loop, $ring->next->typed);
var_dump(key($list), array_push($list, 'new'), $list, $add(3), $total, $greet(), $tick(), $length('four'), serial());
var_dump(Suit::from('S') === $ring->suit, $mode === \RoundingMode::HalfEven, Node::$made, $ring instanceof \Knot);
var_dump($anonymous->getLine(), strrchr($anonymous::class, '$'), strrchr((new class {})::class, '$'));
echo M_PI, ' ', error_reporting(), ' ', implode(',', array_slice(array_keys($GLOBALS), 7)), "\n";
try {
    $bound = 'text';
} catch (\TypeError $error) {
    echo $error->getMessage(), "\n";
}
echo $drawn, ' ', mt_rand(), "\n";
class_exists('Missing');
echo $undefined;
restore_error_handler();
echo $undefined;
gc_collect_cycles();
throw new \LogicException('at last');
