<?php
// Which of two values is chosen when neither is less.
foreach ([[0.0, -0.0], [1, 1.0], [NAN, 1.0], [1, NAN], ['1', 1], [2, 3], [3, 2]] as [$a, $b]) {
    echo var_export(min($a, $b), true), ' ', var_export(max($a, $b), true), "\n";
}

// These are folded.
var_dump(min(1.0, 1), min("1", 1), max(NAN, 1), min(1.0, NAN));
