<?php
// The declared type of a property holds however the value is found.
class Bag extends ArrayObject
{
    public int $size = 1;

    public function read()
    {
        try {
            return is_int($this->size);
        } catch (Error $error) {
            return $error->getMessage();
        }
    }
}
$bag = new Bag(['size' => 5], ArrayObject::ARRAY_AS_PROPS);
unset($bag->size);
var_dump($bag->read());

class Magic
{
    public float $size = 1.5;

    public function __get(string $name): mixed
    {
        return '2';
    }
}
function size_of(Magic $magic): void
{
    var_dump(is_float($magic->size), isset($magic->size));
}
$magic = new Magic();
unset($magic->size);
size_of($magic);
size_of(new ReflectionClass(Magic::class)->newLazyProxy(fn() => new Magic()));
size_of(new ReflectionClass(Magic::class)->newLazyGhost(function (Magic $ghost): void {
    unset($ghost->size);
}));

interface Settable
{
    public int $value { set; }
}
final class Wide implements Settable
{
    public int|string $value = 'text';
}
function value_of(Settable $settable): void
{
    var_dump(is_int($settable->value));
}
value_of(new Wide());
