<?php

declare(strict_types=1);

use Shop\Cart;
use Shop\OutOfStock;
use Shop\Product;

spl_autoload_register(static function (string $class): void {
    require __DIR__ . '/src/' . substr($class, strlen('Shop\\')) . '.php';
});

$tea = new Product('Tea', cents: 450, stock: 10);
$pot = new Product('Teapot', cents: 2900, stock: 1);

$cart = new Cart();
foreach ([[$tea, 3], [$pot, 1], [$pot, 1]] as [$product, $count]) {
    try {
        $cart->add($product, $count);
        echo "Added $count x {$product->name}\n";
    } catch (OutOfStock $error) {
        echo $error->getMessage(), "\n";
    }
}
printf("Total: %.2f\n", $cart->total(discountPercent: 10) / 100);
