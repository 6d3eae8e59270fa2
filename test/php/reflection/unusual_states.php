<?php
// Objects that reflection makes without a constructor, and reflectors whose properties were changed.
function attempt(Closure $action): void
{
    try {
        var_dump($action());
    } catch (Throwable $thrown) {
        echo $thrown::class, ': ', $thrown->getMessage(), "\n";
    }
}

attempt(fn() => new ReflectionClass(Directory::class)->newInstanceWithoutConstructor()->rewind());
attempt(fn() => new ReflectionClass(Generator::class)->newInstanceWithoutConstructor());

enum Suit
{
    case Hearts;
}

$case = new ReflectionEnumUnitCase(Suit::class, 'Hearts');
attempt($case->getName(...));
unset($case->name);
attempt($case->getName(...));
attempt($case->__toString(...));
