<?php
// Joins, concatenations, casts and comparisons of values that are not plain strings or ints.
set_error_handler(function (int $level, string $message): bool {
    echo "[$message]";
    return true;
});

class Word
{
    public function __construct(public mixed $text, public ?Closure $effect = null) {}

    public function __toString(): string
    {
        $this->effect && ($this->effect)();
        return $this->text;
    }
}

class Label
{
    private string $text = 'label';

    public function forget(): void { unset($this->text); }
    public function __toString(): string { return $this->text; }
}

class Mortal
{
    public function __toString(): string { return 'mortal'; }
    public function __destruct() { echo '[gone]'; }
}

function attempt(Closure $body): void
{
    try {
        var_dump($body());
    } catch (Throwable $error) {
        echo get_class($error), ': ', $error->getMessage(), "\n";
    }
}

function joined(mixed $a, mixed $b): string { return "<$a|$b>"; }
function pair(mixed $a, mixed $b): string { return $a . $b; }
function grown(string $a, mixed $b): string { $a .= $b; return $a; }
function cast(mixed $a): string { return (string) $a; }
function show(mixed $a): void { echo $a; }

$forgotten = new Label();
$forgotten->forget();
$throws = new Word('never', fn() => throw new Exception('no text'));
$values = [null, true, false, -7, 1.5, NAN, '', 'x', [], new Word('w'), new Word(3), new Label(), $forgotten, $throws,
    new stdClass()];
foreach ($values as $value) {
    attempt(fn() => joined($value, 1));
    attempt(fn() => joined('a', $value));
    attempt(fn() => pair($value, $value));
    attempt(fn() => pair(str_repeat('b', 2), $value));
    attempt(fn() => grown('c', $value));
    attempt(fn() => cast($value));
    attempt(fn() => show($value));
}

function changed_meanwhile(): string
{
    $later = 'before';
    $word = new Word('w', function () use (&$later) { $later = 'after'; });
    return "$word $later";
}
function make(): Mortal { return new Mortal(); }
echo changed_meanwhile(), "\n", '<' . make() . '>', (string) make(), "\n";

// Pieces on both sides of each size at which copying changes.
$text = implode(range('a', 'z')) . implode(range('A', 'Z')) . implode(range(0, 30));
$all = '';
for ($i = 0; $i < 70; $i++) {
    for ($j = 0; $j < 70; $j++) {
        [$a, $b] = [substr($text, 0, $i), substr($text, 3, $j)];
        $all .= joined($a, $b) . pair($a, $b) . "$a$j$b" . (int) ($a === substr("$a!", 0, -1)) . (int) ("$a!" === "$a?");
    }
}
echo md5($all), "\n", "$i$j$i$j$i$j$i$j$i$j$i$j$i$j$i$j$i$j", "\n";

function loosely(mixed $a): string
{
    return (int) ($a == 'word') . (int) ($a != '') . (int) ($a == '0') . (int) ('1e1' == $a) . (int) ($a == '5 w')
        . (int) ($a == 'INF') . (int) ($a == true) . (int) (false == $a) . (int) ($a != true);
}
foreach ([null, true, false, 0, 5, 10, 0.0, INF, '', '0', '00', '10', 'word', 'worD', [], [0], new Word('word')] as $value) {
    echo loosely($value), ' ';
}
echo "\n";

function same(mixed $a, mixed $b): int { return (int) ($a === $b); }
$values = [null, false, 1, 1.0, NAN, 'ab', 'a' . chr(98), 'ac', [], [1], [$i - 69], [2], $throws, $forgotten, STDIN];
foreach ($values as $a) {
    foreach ($values as $b) {
        echo same($a, $b);
    }
    echo "\n";
}

function unite(array $a, array $b): array { return array_reverse($a, true) + $b; }
function unite_with_new(array $a): array { return $a + ['k' => new Mortal()]; }
$shared = ['k' => 1, 5 => 2];
echo json_encode([unite($shared, ['z' => 0, 5 => 3]), unite([], $shared), $shared + $shared, ['k' => 0, 7 => 1] + unite($shared, []),
    unite_with_new($shared), $shared]), "\n";

function is_instance(mixed $value, mixed $class): bool { return $value instanceof $class; }
foreach (['Word', 'word', '\Word', 'Stringable', 'Label', 'Missing', $throws, $forgotten, 1] as $class) {
    attempt(fn() => [is_instance($throws, $class), is_instance('Word', $class)] === [true, false]);
}

function is_late(object $value): bool { return $value instanceof Late; }
for ($i = 0; $i < 4; $i++) {
    if ($i === 2) {
        class_alias('Word', 'Late');
    }
    var_dump(is_late($throws));
}
