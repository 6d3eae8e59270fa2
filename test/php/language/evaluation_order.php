<?php
// When operands are read, converted and assigned.

function note(string $label, mixed $value = null): mixed
{
    echo "$label ";
    return $value ?? $label;
}

final class Loud
{
    public function __construct(private string $name) {}

    public function __toString(): string
    {
        echo "<{$this->name}> ";
        return $this->name;
    }
}

function operands(): void
{
    $a = 1;
    echo $a + ($a = 5), ' ', $a . ($a = 'x') . $a . ($a = 'y') . $a, "\n";
    $i = 0;
    echo implode(',', [$i, $i++, $i, ++$i, $i]), ' ', implode(',', ['p' => $i, 'q' => $i--, 'p' => $i]), "\n";
    $first = new Loud('first');
    echo $first . note('a') . new Loud('second') . note('b'), "\n";
    $note = note(...);
    echo "$first {$note('c')} $first", "\n";
}

function targets(): void
{
    $table = [];
    $table[note('row')][note('column')] = note('value');
    $table[note('row')][note('other')] ??= note('filled');
    $table[note('row')][note('other')] ??= note('skipped');
    $table['self'] = $table;
    echo count($table, COUNT_RECURSIVE), "\n";

    [$table[note('left')], [, $inner]] = [note('one'), [note('two'), note('three')]];
    [$x, $y] = [1, 2];
    [$x, $y] = [$y, $x];
    ['k' => &$bound, 'l' => [&$table[note('deep')]]] = $source;
    $bound = 7;
    $table['deep'] = 8;
    echo $inner, $x, $y, $source['k'], $source['l'][0], "\n";

    foreach ([[1, 2]] as $table[note('key')] => [$table[note('value')], $last]) {
        echo $last, "\n";
    }
}

function chains(): void
{
    $none = null;
    var_dump($none?->a[note('no')]->b(note('no'))::$c, isset($none?->a['b']), empty($none?->a), $unset?->a ?? 'default');
    echo note('argument') |> note('callee', 'strtoupper') |> strrev(...), "\n";
}

operands();
targets();
chains();
