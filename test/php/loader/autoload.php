<?php
function announce(string $class): void
{
    echo "wanted $class\n";
}

spl_autoload_register('announce');
spl_autoload_register($once = function (string $class) use (&$once): void {
    echo "once $class\n";
    spl_autoload_unregister($once);
}, prepend: true);
class_exists('\First');
class_exists('not a name');
spl_autoload_call('Second');
print_r(spl_autoload_functions());

try {
    class Lacking { use Nothing; }
} catch (Error $error) {
    echo $error->getMessage(), "\n";
}

// Return types that mention one another load in PHP's order, and a class is not asked for while it is being declared.
spl_autoload_register(function (string $class): void {
    eval(match ($class) {
        'Farm' => 'class Farm { function crop(): Crop {} }',
        'Orchard' => 'class Orchard extends Farm { function crop(): Apple {} }',
        'Crop' => 'class Crop { function next(): Crop {} }',
        'Fruit' => 'class Fruit extends Crop { function next(): Pear {} }',
        'Apple' => 'class Apple extends Fruit {}',
    });
    echo "declared $class\n";
});
if ($argc) {
    class Pear extends Fruit {}
}
new Orchard();

function is_grove(object $place): bool
{
    return $place instanceof Grove;
}

var_dump(is_grove(new Orchard()), class_alias('Orchard', 'Grove'), is_grove(new Orchard()));
print_r(array_slice(get_declared_classes(), -1));
print_r(get_defined_functions()['user']);
print_r(get_included_files());
