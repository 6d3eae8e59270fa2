<?php

function attempt(Closure $action): void
{
    try {
        echo var_export($action(), true), "\n";
    } catch (Error $error) {
        echo $error::class, ': ', $error->getMessage(), "\n";
    }
}

set_error_handler(function (int $level, string $message): bool {
    echo "[$message]\n";
    return true;
});

class Animal
{
    public function sound(): string { return 'noise'; }
    public static function kind(): string { return static::class; }
    private function secret(): string { return 'animal secret'; }
    protected function family(): string { return 'family'; }
    public function tell(): string { return $this->secret() . ', ' . call_user_func([$this, 'secret']); }
}

class Dog extends Animal
{
    public function sound(): string { return 'bark'; }
    public function secret(): string { return 'dog secret'; }
    public function relay(mixed $callback): mixed { return call_user_func($callback); }
    public static function forward(): string { return forward_static_call('Animal::kind'); }
}

class Proxy
{
    public function __call(string $name, array $arguments): string { return "call $name " . count($arguments); }
    public static function __callStatic(string $name, array $arguments): string { return "static $name"; }
    private function inner(): void {}
    public function viaClass(): string { return Proxy::missing(); }
}

abstract class Shape
{
    abstract public static function make(): void;
}

$dog = new Dog();
$callbacks = [
    'Dog::kind', '\Dog::kind', ['Dog', 'kind'], [$dog, 'SOUND'], [$dog, 'kind'], [$dog, 'family'], [$dog, 'nothing'],
    [$dog, 'Animal::sound'], [$dog, 'parent::sound'], [$dog, 'Proxy::inner'], 'Dog::sound', 'self::kind', 'Shape::make',
    'Nowhere::f', 'nowhere', '::f', [new Proxy(), 'inner'], 'Proxy::other', [$dog], [1, 2], [$dog, 2],
    ['a' => $dog, 'sound'], 7, $dog,
];
foreach ($callbacks as $callback) {
    echo '-- ', var_export(is_callable($callback, true, $name), true), " ", $name, "\n";
    attempt(fn () => call_user_func($callback));
    attempt(fn () => $callback());
}

foreach (['parent::sound', 'static::kind', ['self', 'family'], 'Animal::sound'] as $callback) {
    attempt(fn () => $dog->relay($callback));
}
attempt(fn () => $dog->tell());
attempt(fn () => Dog::forward());
attempt(fn () => (new Proxy())->viaClass());
attempt(fn () => (new Proxy())->{'get' . 'Name'}(1, 2));
attempt(fn () => call_user_func_array(fn (int $a, int $b): int => $a - $b, ['b' => 1, 'a' => 5]));
attempt(fn () => call_user_func(fn (int $a, int $b): int => $a - $b, 9, b: 2));
attempt(fn () => (function (int $first): array {
    $first++;
    return [func_num_args(), func_get_arg(1), func_get_args()];
})(1, 'two'));
attempt(fn () => func_get_arg(0));
