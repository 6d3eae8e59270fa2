<?php
// test/generator/Dice.php: seeded choices that are the same on every engine. This is the Park-Miller generator.
declare(strict_types=1);

final class Dice
{
    private const int MODULUS = 2147483647;
    private int $state;

    public function __construct(int $seed)
    {
        $this->state = crc32("seed $seed") % (self::MODULUS - 1) + 1;
    }

    public function below(int $limit): int
    {
        $this->state = $this->state * 48271 % self::MODULUS;
        return $this->state % $limit;
    }

    public function chance(int $percent): bool
    {
        return $this->below(100) < $percent;
    }

    /**
     * @template T
     * @param non-empty-list<T> $choices
     * @return T
     */
    public function pick(array $choices): mixed
    {
        return $choices[$this->below(count($choices))];
    }
}
