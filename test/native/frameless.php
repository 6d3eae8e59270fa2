<?php
// Functions that only read. Trained with "usual", and then run with "odd", which makes each of them fail in its own way.
function power($base, $n) { return $n == 0 ? 1 : $base * power($base, $n - 1); }
function divisor(int $a, int $b): int { return $b === 0 ? $a : divisor($b, $a % $b); }
function count_down(int $n, int $sum = 0): int { return $n === 0 ? $sum : count_down($n - 1, $sum + $n); }
function nested(array $tree) { $sum = 0; foreach ($tree as $key => $item) $sum += is_array($item) ? nested($item) : $item; return $sum; }

class Link
{
    public static $ended = 0;
    public function __construct(public $name, public $next = null) {}
    public function __destruct() { self::$ended++; }
    public function last() { return $this->next ? $this->next->last() : $this->name; }
}
class Loud extends Link
{
    public function last() { echo "loud\n"; return parent::last(); }
}
function ended_at_the_end($link) { if (!$link) return Link::$ended; $link = $link->next; return ended_at_the_end($link); }

$offset = 0;
$leaf = function ($n) use (&$offset) { return $n + $offset; };
$counter = function ($n) use (&$offset) { return $n < 0 ? ++$offset : $n; };
$both = fn($n) => $leaf($n) + $counter($n);
$chain = new Link('a' . $argc, new Link('b', new Link("c$argc")));
$sum = 0;
for ($i = 0; $i < 400; $i++) {
    $sum += power(2, $i % 30) + divisor(360, $i) + count_down($i, 0) + nested([1, [2, [$i]], 'k' => 4]) + $both($i);
    $sum += strlen($chain->last()) + ended_at_the_end($chain);
    $offset = $i;
}
echo $sum, "\n";
if ($argv[1] === 'usual') {
    exit;
}
var_dump(power(2, 70), power(1.5, 3), power('3', 2), divisor(-12, -18), count_down(5), count_down(50000, 1));
var_dump(nested([1.5, [2, [PHP_INT_MAX]]]), nested([[null, true]]), $both(-1), $both(-1), $offset);
$name = $chain->last();
$chain->next = new Loud('l', new Link('end'));
var_dump($name, $chain->last(), ended_at_the_end(new Link('x', new Link('y'))), (new Link("temporary $argc"))->last());
try {
    nested([1, [[new stdClass()]]]);
} catch (TypeError $error) {
    echo $error->getMessage(), ' at depth ', count($error->getTrace()), "\n";
}
ini_set('memory_limit', '16M');
ini_set('fatal_error_backtraces', '0');
ini_set('display_errors', '0');
register_shutdown_function(fn() => print(substr(error_get_last()['message'], 0, 19) . "\n"));
count_down(-1, 0);
