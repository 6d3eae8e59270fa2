<?php
// PHP moves a constant to the right of `*`, but a cast of one is not a constant to it.
$text = ['a'];
foreach ([fn () => 2 * $text[0], fn () => (int) false * $text[0], fn () => (-(int) true + 3) * $text[0]] as $product) {
    try {
        $product();
    } catch (TypeError $error) {
        echo $error->getMessage(), "\n";
    }
}
