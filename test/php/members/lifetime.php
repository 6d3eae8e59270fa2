<?php
require __DIR__ . '/attempt.inc';

class Node
{
    public static ?Node $saved = null;

    public function __construct(public string $name, public ?Node $left = null, public ?Node $right = null) {}

    public function __destruct()
    {
        echo "  end of $this->name\n";
        if ($this->name === 'phoenix') {
            self::$saved = $this;
        } elseif ($this->name === 'thrower') {
            throw new LogicException('from a destructor');
        }
    }
}

attempt('order and ids', function () {
    $tree = new Node('root', new Node('left'), new Node('right'));
    $first = spl_object_id($tree);
    $tree = null;
    $fresh = [new stdClass(), new stdClass(), new stdClass()];
    return [spl_object_id($fresh[0]) - $first, spl_object_id($fresh[1]) - $first, spl_object_id($fresh[2]) - $first];
});
attempt('resurrection', function () { new Node('phoenix'); $name = Node::$saved->name; Node::$saved = null; return $name; });
attempt('while throwing', function () { $node = new Node('thrower'); throw new Exception('first'); });

class Sealed
{
    private function __clone() {}
    private function __destruct() {}
}

attempt('private destructor', function () { new Sealed(); });

class Point
{
    public function __construct(public readonly int $x, public readonly int $y, public int $writes = 1) {}

    public function __clone()
    {
        for ($i = 0; $i < $this->writes; $i++) {
            $this->x++;
        }
    }

    public function with(array $changes): static { return clone($this, $changes); }
}

attempt('readonly in __clone', fn() => (clone new Point(1, 2))->x);
attempt('twice in __clone', fn() => clone new Point(1, 2, 2));
attempt('with changes', fn() => (array) (new Point(1, 2))->with(['x' => '7', 'y' => 8]));
attempt('with changes, outside', fn() => clone(new Point(1, 2), ['y' => 8]));
attempt('comparison', fn() => [new Point(1, 2) == new Point(1, 2), new Point(1, 2) <=> new Point(1, 3),
    (object) ['a' => 1] == (object) ['a' => '1'], new Point(1, 2) == new stdClass()]);
attempt('cycle', function () { $a = new stdClass(); $b = new stdClass(); $a->a = $a; $b->a = $b; return $a == $b; });
