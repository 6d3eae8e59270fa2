<?php
// `??=` on an element of a call's result writes to the variable if the call returns a reference.
final class Registry
{
    public static array $items = ['kept' => 1];

    public static function &shared(): array
    {
        echo "shared\n";
        return self::$items;
    }

    public static function copy(): array
    {
        return self::$items;
    }
}

function key_named(string $name): string
{
    echo "key $name\n";
    return $name;
}

function fill(ArrayObject $box): void
{
    var_dump(Registry::shared()['kept'] ??= 2);
    var_dump(Registry::shared()[key_named('a')][key_named('b')] ??= 3);
    var_dump(Registry::copy()['lost'] ??= 4);
    $give = fn(): ArrayObject => $box;
    var_dump($give()['boxed'] ??= 5);
    try {
        Registry::shared()['failed'] ??= throw new Exception('no value');
    } catch (Exception $exception) {
        echo $exception->getMessage(), "\n";
    }
}

fill($box = new ArrayObject());
$before = Registry::$items;
Registry::$items['later'] = 6;
echo json_encode([$before, Registry::$items, $box]), "\n";
