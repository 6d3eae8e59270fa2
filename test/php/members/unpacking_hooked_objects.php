<?php
// An object whose class has hooks is unpacked and delegated to as foreach would walk it, though it is no Traversable.
class Hooked
{
    public int $plain = 1;
    public int $raised = 2 { get => $this->raised + 1; }
    private int $hidden = 3;
}

final class Heir extends Hooked {}

function delegate(object $source): Generator
{
    yield from $source;
}

foreach ([new Hooked(), new Heir()] as $object) {
    echo json_encode([[...$object], (fn (...$all) => $all)(...$object), iterator_to_array(delegate($object))]), "\n";
}
