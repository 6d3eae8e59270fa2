<?php
// Does the same work on values of the kind that its argument names, so that training on one misleads about the others.

class Tracked
{
    public static int $alive = 0;

    public function __construct(public mixed $value)
    {
        self::$alive++;
    }

    public function __destruct()
    {
        self::$alive--;
    }

    public function value()
    {
        return $this->value;
    }

    public function twice()
    {
        return combine($this->value, $this->value);
    }
}

class Other extends Tracked
{
    public function value()
    {
        return parent::value() ?? 'none';
    }

    public function twice()
    {
        return [$this->value, $this->value][1];
    }
}

function combine($left, $right)
{
    return $left * 3 + $right;
}

function each_of(array $values)
{
    foreach ($values as $key => $value) {
        try {
            yield $key => $value;
        } finally {
            $GLOBALS['finished']++;
        }
    }
}

function scale(array &$values, $factor)
{
    foreach ($values as &$value) {
        $value *= $factor;
    }
}

function unite($left, $right)
{
    $sum = $left + $right;
    return [$sum, $sum];
}

#[NoDiscard]
function wanted($value)
{
    $GLOBALS['finished']++;
    return $value;
}

function discard_each(array $values)
{
    foreach ($values as $value) {
        wanted($value);
    }
}

function depth(int $left)
{
    return $left ? depth($left - 1) + 1 : 0;
}

function work(array $values, string $class)
{
    $sum = 0;
    $text = '';
    $counts = [];
    foreach (each_of($values) as $key => $value) {
        $box = new $class($value);
        try {
            $sum += $box->twice() - $key;
            $counts["k$value"] = ($counts["k$value"] ?? 0) + 1;
            $text .= $box->value() === $value ? '=' : '!';
        } catch (TypeError $error) {
            $text .= $error->getLine() . '/' . count($error->getTrace());
        }
        if (Fiber::getCurrent()) {
            $sum += Fiber::suspend($key);
        }
    }
    return [$sum, md5($text), count($counts), Tracked::$alive];
}

$finished = 0;
set_error_handler(function ($level, $message, $file, $line) {
    $GLOBALS['warnings'][$message . $line] = true;
});
$make = [
    'int' => fn($i) => $i % 7,
    'huge' => fn($i) => PHP_INT_MAX - $i,
    'float' => fn($i) => $i / 4,
    'string' => fn($i) => $i % 5 ? "$i" : "$i apples",
    'odd' => fn($i) => [null, true, [], 1.5, 'x', $i][$i % 6],
][$argv[1]];
$values = array_map($make, range(1, 300));

for ($round = 0; $round < 4; $round++) {
    echo json_encode(work($values, $argv[1] === 'int' || $round % 2 ? 'Tracked' : 'Other')), "\n";
}
echo md5(serialize(array_map(fn($value) => unite([$value], [1 => new Other($value)]), $values))), Tracked::$alive, "\n";
$spare = fn($value, $unit = 1) => "$value:" . func_num_args();
echo md5(implode(array_map(fn($value) => @$spare($value, 2, [$value]), $values))), "\n";
$discarded = 0;
set_error_handler(function () use (&$discarded) { $discarded++; });
for ($round = 0; $round < 4; $round++) {
    discard_each($values);
}
restore_error_handler();
echo "$discarded\n";
$fiber = new Fiber(work(...));
for ($key = $fiber->start($values, 'Tracked'); !$fiber->isTerminated();) {
    $key = $fiber->resume($key % 3);
}
echo json_encode($fiber->getReturn()), "\n";
try {
    scale($values, $argv[1] === 'int' ? 2 : 0.5);
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
echo md5(serialize($values)), " $finished ", depth($argv[1] === 'int' ? 100 : 200000), ' ', json_encode($warnings ?? []), "\n";
