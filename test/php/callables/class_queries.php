<?php

interface Named {}
interface Titled extends Named {}
trait Greets {}
enum Suit { case Hearts; }

class Base implements Titled
{
    use Greets;

    public function open(): array { return get_class_methods($this); }
    protected function guarded(): void {}
    private function closed(): void {}
    public static function called(): string { return get_called_class(); }
}

class Derived extends Base {}

spl_autoload_register(function (string $name): void {
    echo "load $name\n";
});

foreach (['Base', '\base', 'Named', 'Greets', 'Suit', 'Absent'] as $name) {
    var_dump([class_exists($name), interface_exists($name, false), trait_exists($name, false), enum_exists($name, false)]);
}
$object = new Derived();
var_dump(get_class($object), get_parent_class($object), get_parent_class('Base'), Derived::called());
var_dump(method_exists($object, 'CLOSED'), method_exists('Derived', 'closed'), method_exists(fn () => 1, '__invoke'));
var_dump(is_a($object, 'Named'), is_a('Derived', 'Base'), is_a('Derived', 'Base', true), is_a($object, 'Absent'));
var_dump(is_subclass_of($object, 'Derived'), is_subclass_of('Derived', 'Titled'), function_exists('\STRLEN'));
print_r([get_class_methods('Derived'), $object->open(), class_implements('Base'), class_parents($object), class_uses('Base')]);

function pairs(): Generator
{
    yield 'a' => 1;
    yield 'a' => 2;
    yield 3;
}

print_r([iterator_to_array(pairs()), iterator_to_array(pairs(), false), iterator_count(pairs())]);
var_dump(iterator_apply(pairs(), fn (int $limit): bool => $limit > 1, [1]));
