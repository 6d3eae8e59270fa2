<?php
interface Facade
{
    public static function __callStatic(string $name, array $arguments);
}

class Proxy
{
    #[NoDiscard]
    public function __call(string $name, array $arguments): int
    {
        return ++$arguments[0];
    }
}

try {
    Facade::open();
} catch (Error $error) {
    echo $error->getMessage(), "\n";
}
$count = 1;
new Proxy()->add(5);
var_dump(call_user_func_array([new Proxy(), 'add'], [&$count]), $count);
