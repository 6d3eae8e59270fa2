<?php
// Code that is compiled once and run again starts afresh each time.
for ($round = 0; $round < 2; $round++) {
    echo eval('static $runs = 0; return ++$runs;');
    echo (eval('return function () { static $calls = 0; return ++$calls; };'))();
    echo (eval('return new class { public static int $uses = 0; };'))::$uses++;
    echo eval("return $round;"), "\n";
    try {
        eval('not code');
    } catch (ParseError $error) {
        echo $error->getMessage(), "\n";
    }
}
