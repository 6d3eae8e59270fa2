<?php

declare(strict_types=1);

namespace Shop;

final class Product
{
    public function __construct(public readonly string $name, public readonly int $cents, private int $stock) {}

    public function take(int $count): int
    {
        if ($count > $this->stock) {
            throw new OutOfStock("{$this->name} is out of stock");
        }
        $this->stock -= $count;
        return $count;
    }
}
