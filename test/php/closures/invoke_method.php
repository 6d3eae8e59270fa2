<?php
// __invoke takes its arguments as the closure does.
$list = [];
$reads = fn($value) => $value;
var_dump($reads->__invoke($list['missing']), $list);
$writes = function (&$value): void {
    $value = 1;
};
$writes->__invoke($list['missing']);
var_dump($list);
