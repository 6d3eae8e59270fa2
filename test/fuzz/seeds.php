<?php
// Writes the first inputs of the unserialize, json and date targets: kiln run seeds.php DIRECTORY

/** Every string literal in the tests of one area. */
function literals(string $pattern): Generator
{
    foreach (glob(__DIR__ . "/../php/$pattern") as $path) {
        foreach (PhpToken::tokenize(file_get_contents($path)) as $token) {
            if ($token->is(T_CONSTANT_ENCAPSED_STRING)) {
                yield eval("return $token->text;");
            }
        }
    }
}

function serialized_values(): Generator
{
    $shared = new stdClass();
    $shared->self = $shared;
    $shared->list = [1.5, &$shared->self, 'key' => null];
    $queue = new SplQueue();
    $queue[] = $shared;
    $storage = new SplObjectStorage();
    $storage[$shared] = true;
    $heap = new SplMinHeap();
    $heap->insert(1);
    $date = new DateTimeImmutable('2024-02-29 12:00 Europe/Paris');
    $day = new DateInterval('P1D');
    $values = [
        $shared, $queue, $storage, $heap, new SplPriorityQueue(), @new ArrayObject($shared), new ArrayIterator([$shared]),
        SplFixedArray::fromArray([1, $shared]), $date, $day, $date->getTimezone(), new DatePeriod($date, $day, 2),
        new Exception('outer', 1, new TypeError()),
        new Random\Randomizer(new Random\Engine\Xoshiro256StarStar(1)), new Random\Engine\PcgOneseq128XslRr64(1),
    ];
    foreach ($values as $value) {
        yield serialize([$value, $value]);
    }
    foreach ([$queue, $storage, new ArrayObject([1])] as $old) {
        yield sprintf('C:%d:"%s":%d:{%s}', strlen($old::class), $old::class, strlen($old->serialize()), $old->serialize());
    }
    yield 'a:3:{i:0;O:5:"Wakes":1:{s:1:"a";R:1;}i:1;O:5:"Magic":1:{i:0;r:2;}i:2;C:6:"Custom":4:{r:3;}}';
    yield 'O:5:"Plain":3:{s:1:"b";i:1;s:1:"c";R:2;s:1:"a";E:11:"Suit:Hearts";}';
}

$seeds = [
    'unserialize' => [...literals('serialize/*.php'), ...serialized_values()],
    'json' => [...literals('text/json.php')],
    'date' => [...literals('date/*.php'), "D, d M Y H:i:s.v e|+\nThu, 29 Feb 2024 12:00:01.250 Asia/Tokyo"],
];
foreach ($seeds as $target => $inputs) {
    foreach ($inputs as $input) {
        file_put_contents("$argv[1]/$target/" . sha1($input), $input);
    }
}
