<?php

declare(strict_types=1);

namespace Shop;

final class Cart
{
    /** @var list<int> the price of each line, in cents */
    private array $lines = [];

    public function add(Product $product, int $count = 1): void
    {
        $this->lines[] = $product->take($count) * $product->cents;
    }

    public function total(int $discountPercent = 0): int
    {
        $cents = 0;
        foreach ($this->lines as $line) {
            $cents += $line;
        }
        return \intdiv($cents * (100 - $discountPercent), 100);
    }
}
