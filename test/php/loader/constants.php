<?php
function attempt(Closure $body): void
{
    try {
        echo var_export($body(), true), "\n";
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}

class Limits
{
    public const HIGH = self::LOW * 10;
    private const LOW = 2;
    public const LOOP = self::BACK;
    public const BACK = self::LOOP;
    public const LOST = self::NOWHERE;
}

$size = 1;
define('Shop\Sizes\SMALL', ['size' => &$size]);
$size = 2;
foreach (['\shop\SIZES\SMALL', 'Shop\Sizes\small', 'limits::HIGH', 'Limits::LOW', 'Gone::X', 'self::X', 'Limits::LOOP', 'Limits::LOST'] as $name) {
    attempt(fn() => defined($name));
    attempt(fn() => constant($name));
}
attempt(fn() => define('PHP_EOL', ''));
attempt(fn() => define('Limits::NEW', 1));
attempt(function () { $loop = [1]; $loop[] = &$loop; return define('LOOP', $loop); });
attempt(fn() => array_keys(get_defined_constants(true)['user']));

enum Level: int
{
    case Low = 1;
    case High = Limits::HIGH;
}

attempt(fn() => [Level::from('20'), Level::tryFrom(3)]);
attempt(fn($name = Level::Low->name) => $name);
attempt(fn($name = (new stdClass())->name) => $name);
attempt(fn($first = (new stdClass())[0]) => $first);
