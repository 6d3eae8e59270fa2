<?php
// A destructuring with references gives its source variable, which a callee can take by reference.
function extend(array &$list): void
{
    $list[] = 'added';
}

function run(): void
{
    $pair = ['left', 'right'];
    extend([, &$second] = $pair);
    $second = 'changed';
    echo implode(' ', $pair), "\n";
    echo count([&$first] = $pair), " $first\n";
    try {
        $callee = 'extend';
        $callee([$copy] = $pair);
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
run();
