<?php

set_error_handler(function (int $level, string $message): bool {
    echo "[$message]\n";
    return true;
});

class Safe
{
    private static string $code = '1234';

    public function __construct(private int $amount = 0) {}
    public function amount(): int { return $this->amount; }
    public function peeker(): Closure { return fn (): int => $this->amount; }
}

$peek = function (int $extra = 0): int {
    return $this->amount + $extra;
};
var_dump($peek->bindTo(new Safe(5), Safe::class)(), $peek->call(new Safe(7), extra: 1));
var_dump(Closure::bind(static fn (): string => self::$code . static::class, null, 'Safe')());
var_dump((new Safe(1))->peeker()->bindTo(new Safe(2))(), (new Safe(1))->amount(...)->call(new Safe(3)));

(static fn () => 1)->bindTo(new Safe());
(new Safe())->peeker()->bindTo(null);
(new Safe())->amount(...)->bindTo(null);
(new Safe())->amount(...)->bindTo(new stdClass());
$peek->bindTo(null, 'stdClass');
$peek->bindTo(null, 'Absent');
strlen(...)->bindTo(null, Safe::class);

$count = function (): int {
    static $calls = 0;
    return ++$calls;
};
$count();
$copy = clone $count;
var_dump($count(), $count->__invoke(), $copy(), $count->call(new Safe()), $count());

$increment = function (int &$number): void {
    $number++;
};
$number = 1;
$increment->__invoke($number);
var_dump($number);

$safe = new Safe();
var_dump($safe->amount(...) == Closure::fromCallable([$safe, 'AMOUNT']), $safe->amount(...) == (new Safe())->amount(...));
var_dump($count == $copy, Closure::fromCallable($count) === $count);
var_dump((fn (int $n): int => $n ? $n * Closure::getCurrent()($n - 1) : 1)(5));
print_r($safe->amount(...));
print_r(str_repeat(...));

foreach ([fn () => new Closure(), fn () => Closure::fromCallable('absent'), Closure::getCurrent(...)] as $action) {
    try {
        $action();
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
