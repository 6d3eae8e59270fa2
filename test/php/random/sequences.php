<?php

use Random\Engine;
use Random\IntervalBoundary;
use Random\Randomizer;

final class Counter implements Engine
{
    private int $count = 0;

    public function generate(): string
    {
        return substr(md5((string) $this->count++, true), 0, 3);
    }
}

function show(string $label, callable $draw): void
{
    try {
        $drawn = array_map($draw, range(1, 700));
        echo "$label ", crc32(serialize($drawn)), "\n";
    } catch (Throwable $error) {
        echo "$label ", $error::class, ' ', $error->getMessage(), "\n";
    }
}

$holes = range(0, 9);
unset($holes[2], $holes[5]);
foreach ([0, 1] as $mode) {
    @mt_srand(42, $mode);
    show('mt_rand', fn (int $i): array => [mt_rand(), mt_rand(-5, $i), mt_rand(0, 3 << 30), mt_rand(0, $i << 40)]);
    show('rand', fn (int $i): array => [rand(), rand(1, $i), rand($i, -3)]);
    show('shuffle', fn (): array => [shuffle($holes), $holes, str_shuffle('abcdefg')]);
    show('array_rand', fn (int $i): int|array => array_rand($holes, $i % 8 + 1));
}

$engines = [
    new Engine\Mt19937(7), @new Engine\Mt19937(7, 1), new Engine\PcgOneseq128XslRr64(-7),
    new Engine\PcgOneseq128XslRr64('0123456789abcdef'), new Engine\Xoshiro256StarStar(7),
    new Engine\Xoshiro256StarStar(str_repeat('seed', 8)), new Counter(),
];
$engines[2]->jump(123456789);
$engines[4]->jump();
$engines[5]->jumpLong();
foreach ($engines as $engine) {
    echo $engine::class, ' ', bin2hex((clone $engine)->generate()), ' ', crc32(serialize($engine)), "\n";
    $random = unserialize(serialize(new Randomizer($engine)));
    show('ints', fn (int $i): array => [$random->nextInt(), $random->getInt(-$i, 9), $random->getInt(0, 3 << 61)]);
    show('bytes', fn (int $i): array => [$random->getBytes(11), $random->getBytesFromString(str_pad('', $i, 'abcde'), 5)]);
    show('arrays', fn (int $i): array => [$random->shuffleArray($holes), $random->pickArrayKeys($holes, $i % 8 + 1)]);
    show('floats', fn (int $i): array => [
        $random->nextFloat(), $random->getFloat($i % 9 * -1.1, 4.3, IntervalBoundary::cases()[$i % 4]),
        $random->getFloat(-1 - 1e-15, -1, IntervalBoundary::cases()[$i % 4]),
    ]);
}

$stuck = new Randomizer(new class implements Engine {
    public function generate(): string
    {
        return "\xff";
    }
});
show('stuck', fn (): int => $stuck->getInt(0, 2));
show('empty', fn (): float => $stuck->getFloat(1, 1 + PHP_FLOAT_EPSILON, IntervalBoundary::OpenOpen));
show('order', fn (): int => random_int(2, 1));
show('order', fn (): int => mt_rand(2, 1));
show('one', fn (): int => rand(2));
show('seed', fn (): Engine => new Engine\Xoshiro256StarStar(str_repeat("\0", 32)));
show('seed', fn (): Engine => new Engine\PcgOneseq128XslRr64('short'));
show('state', fn (): Engine => unserialize('O:21:"Random\Engine\Mt19937":2:{i:0;a:0:{}i:1;a:0:{}}'));
show('secure', fn (): array => [strlen(random_bytes(9)), random_int(4, 4), (new Randomizer())->getInt(3, 3)]);
var_dump($engines[2]);
