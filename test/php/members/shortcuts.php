<?php
// Accesses by a name in a variable take short cuts, which must respect types, visibility, references and sharing.
require __DIR__ . '/attempt.inc';

#[AllowDynamicProperties]
class Base
{
    private string $secret = 'base';
    public int $count = 0;

    public function read(string $name): mixed { return $this->$name; }
}

class Derived extends Base
{
    public string $secret = 'derived';
}

$object = new Derived();
[$secret, $count, $extra] = ['secret', 'count', 'extra'];
attempt('shadowed', fn() => [$object->$secret, $object->read($secret)]);
attempt('coerced', fn() => $object->$count = '5');
attempt('refused', fn() => $object->$count = 'five');
attempt('missing', fn() => [isset($object->$extra), $object->$extra ?? 'none', $object->$extra]);
attempt('through a reference', function () use ($object, $extra) {
    $alias = &$object->$extra;
    $object->$extra = 'both';
    return $alias;
});
attempt('bytes', function () {
    $text = str_repeat('a', 3);
    $seen = [$text => 1];
    $copy = $text;
    $text[0] = 'b';
    $seen[$text] = 2;
    $text[1] = 'c';
    return [$copy, $text, isset($seen[$text])];
});

function three(int $a, int $b = 2, int $c = 3): string { return "$a$b$c"; }

attempt('named', fn() => [three(c: 5, a: 1), three(...[7, 8], ...[9]), three(...[7], c: 0)]);
