<?php
// A conditional ranks as a computed operand even if it is constant, so the factors stay in their order.
$lists = [[]];
try {
    (true ? null : 1) * $lists[0];
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
