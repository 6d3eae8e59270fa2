<?php

class Row
{
    public int $id;
    public array $tags = ['new'];
    public $note;

    public function tagged(): int { return count($this->tags); }

    public function __destruct() { echo "destructed $this->id\n"; }
}

$class = new ReflectionClass(Row::class);
$make = fn (int $id, int $options = 0): Row => $class->newLazyGhost(function (Row $row) use ($id): void {
    echo "loading $id: ";
    $row->id ??= $id;
}, $options);

$uses = [
    fn (Row $row): mixed => $row->tagged(),
    fn (Row $row): mixed => $row->tags[] = 'x',
    fn (Row $row): mixed => $row->id++,
    fn (Row $row): mixed => isset($row->note),
    fn (Row $row): mixed => $row->missing ?? 'none',
    fn (Row $row): mixed => (array) $row,
    fn (Row $row): mixed => get_object_vars($row),
    fn (Row $row): mixed => serialize($row),
    fn (Row $row): mixed => (clone $row)->id,
    fn (Row $row): mixed => property_exists($row, 'other'),
    fn (Row $row): mixed => count(@new ArrayObject($row)),
    fn (Row $row): mixed => @current($row),
    fn (Row $row): mixed => (new ReflectionObject($row))->getProperties(),
    fn (Row $row): mixed => (new ReflectionProperty($row, 'id'))->isInitialized($row),
];
foreach ($uses as $id => $use) {
    // Caches that an ordinary object has filled must not hide the next one's laziness.
    for ($round = 0; $round < 2; $round++) {
        echo json_encode($use($make($id))), "\n";
    }
}

$row = $make(20, ReflectionClass::SKIP_INITIALIZATION_ON_SERIALIZE);
$class->getProperty('id')->setRawValueWithoutLazyInitialization($row, 21);
echo $row->id, serialize($row), "\n";
$class->getProperty('tags')->skipLazyInitialization($row);
var_dump($class->getProperty('note')->isLazy($row));
$class->getProperty('note')->skipLazyInitialization($row);
var_dump($class->isUninitializedLazyObject($row));

$class->resetAsLazyGhost($row, function (Row $row): void {
    $row->id = 22;
    throw new Exception('undone');
});
try {
    $row->note = 1;
} catch (Exception $error) {
    echo $error->getMessage(), ' ', json_encode((array) $row), "\n";
}
$class->markLazyObjectAsInitialized($row)->id = 23;
