<?php

set_error_handler(function (int $level, string $message): bool {
    echo "[$message]\n";
    return true;
});

enum Level: int
{
    case Low = 1;
}

class Account
{
    public int $unset;
    protected array $tags = ['a' => 1.0];
    private ?Level $level = Level::Low;
}

class Masked
{
    public function __debugInfo(): array
    {
        echo "asked\n";
        return ['shown' => true, 3 => null];
    }
}

$shared = 'text';
$loop = new stdClass();
$loop->self = $loop;
$loop->{'5'} = [];
$values = [null, false, -0.0, 1e100, 0.1 + 0.2, PHP_INT_MIN, "it's\\", [&$shared, 'k' => [[]]], new Account(), [new Masked()], $loop];
foreach ($values as $value) {
    var_dump($value);
    print_r($value);
    echo "\n", var_export($value, true), "\n";
}
var_export("a\0b");
debug_zval_dump([str_repeat('x', count($values)), 1]);
