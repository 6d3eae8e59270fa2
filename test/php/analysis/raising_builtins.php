<?php

// A pure builtin that warns or throws is not folded, so it does so when the program runs.

echo ini_parse_quantity('0x 0'), "\n";
try {
    echo str_repeat('a', -1);
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
echo str_repeat('ab', 2), "\n";
