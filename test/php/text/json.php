<?php
// Reading and writing JSON, with each error.

function read(string $text, int $flags = 0, int $depth = 512): void
{
    $value = json_decode($text, null, $depth, $flags);
    echo json_last_error() ? json_last_error_msg() : serialize($value), json_validate($text, $depth) ? "\n" : " (invalid)\n";
}

function write(mixed $value, int $flags = 0, int $depth = 512): void
{
    echo json_encode($value, $flags, $depth), json_last_error() ? ' ' . json_last_error_msg() : '', "\n";
}

foreach (['', ' [1, -0, -0.0, 1e2, "\u00e9\ud83d\ude00\n"] ', '{"a":1,"a":2,"7":{}}', '[1}', '[1,]', "\"\x01\"", "\"\xff\"", '"\ud800"', '{"\u0000":1}', 'TRUE', '01'] as $text) {
    read($text);
}
read('[[]]', depth: 2);
read('{"7":99999999999999999999}', JSON_OBJECT_AS_ARRAY | JSON_BIGINT_AS_STRING);
read("\"a\xffb\"", JSON_INVALID_UTF8_SUBSTITUTE);
var_dump(json_decode('{"first":{"x":1},"second":{}}'));

// Records that share their keys stay apart when one is changed.
$text = json_encode(array_map(fn (int $id): array => ['id' => $id, 'name' => "n$id"], range(1, 40)));
[$objects, $arrays] = [json_decode($text), json_decode($text, true)];
$objects[0]->extra = $arrays[0]['extra'] = 1;
unset($objects[1]->id, $arrays[1]['id']);
write([array_slice($objects, 0, 3), array_slice($arrays, 0, 3)]);

enum Suit: string
{
    case Hearts = 'H';
}

enum Plain
{
    case One;
}

class Point
{
    public int $unset;
    protected int $hidden = 1;
    public int $x = 2;
}

class Wrapper implements JsonSerializable
{
    public function __construct(public mixed $inner) {}

    public function jsonSerialize(): mixed
    {
        return $this->inner ?? $this;
    }
}

write([new Point(), Suit::Hearts, new Wrapper([1]), new Wrapper(null), [1 => 1], [], 0.1, 1e30], JSON_PRETTY_PRINT);
write("a long enough <line> with 'all' \"the\" / marks & é\u{2028}😀\x1f");
write("<'\"&/é\u{2028}", JSON_HEX_TAG | JSON_HEX_APOS | JSON_HEX_QUOT | JSON_HEX_AMP | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE);
write(['1.0', ' 2', '1e999', 3.0], JSON_NUMERIC_CHECK | JSON_PRESERVE_ZERO_FRACTION | JSON_FORCE_OBJECT);
$loop = new stdClass();
$loop->self = $loop;
foreach ([NAN, "\xff", Plain::One, STDIN, $loop, [[[1]]]] as $value) {
    write([$value], 0, 3);
    write([$value], JSON_PARTIAL_OUTPUT_ON_ERROR, 3);
}
try {
    json_decode('{', flags: JSON_THROW_ON_ERROR);
} catch (JsonException $error) {
    echo $error->getMessage(), ' ', $error->getCode(), "\n";
}
