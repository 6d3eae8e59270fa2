<?php
// array_splice frees what it removes during the call if its result is unused, and notices a change to the array.
final class Meddler
{
    public static array $queue = [];

    public function __construct(private bool $meddles) {}

    public function __destruct()
    {
        echo "freed\n";
        if ($this->meddles) {
            self::$queue = ['replaced'];
        }
    }
}

foreach ([false, true] as $meddles) {
    Meddler::$queue = [1, [new Meddler($meddles)], 3];
    try {
        array_splice(Meddler::$queue, 1, 1);
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
    echo json_encode(Meddler::$queue), "\n";
}

Meddler::$queue = [new Meddler(true), 2];
$removed = array_splice(Meddler::$queue, 0, 1);
echo count($removed), " kept\n";
$removed = null;
