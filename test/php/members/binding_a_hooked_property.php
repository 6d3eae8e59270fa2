<?php
// Binding a property that has hooks fails with one error or with two, by what its hooks are and give.
final class Hooked
{
    public int $masked = 2 { get => $this->masked & 7; }
    public int $stored = 1 { set => $value; }
    public object $made { get => new stdClass(); }
}

foreach (['masked', 'stored', 'made'] as $name) {
    $object = new Hooked();
    try {
        $object->$name = &$source;
    } catch (Error $error) {
        echo $error->getMessage(), ' after ', $error->getPrevious()?->getMessage() ?? 'nothing', "\n";
    }
}
