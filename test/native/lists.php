<?php
// Loops over lists and bytes. Trained with "usual", and then run with "odd", which breaks what the loops expect.
function reversed($items)
{
    $copy = $items;
    for ($i = 0, $j = count($items) - 1, $sum = $items[0]; $i < $j; $i++, $j--) {
        $swap = $items[$i];
        $items[$i] = $items[$j];
        $items[$j] = $swap;
        if ($i == 2) {
            $copy = $items;
        }
        $items[$j + 20] = $items[$i];
    }
    return [$items, $copy];
}

function sieve($marks)
{
    for ($count = (int) $marks[0], $i = 2; $i < 12; $i++) {
        $count += $marks[$i] ? 0 : 1;
        for ($j = 2 * $i; $j < 12; $j += $i) {
            $marks[$j] = true;
        }
    }
    return $count;
}

function weighted($items)
{
    $sum = $key = $item = 0;
    foreach ($items as $key => $item) {
        $sum = $sum * 3 + (int) $key * (int) $item;
    }
    return [$sum, $key, $item];
}

function unquoted($text)
{
    for ($out = '', $sum = 0, $i = 0; $i < strlen($text); $i++) {
        $byte = $text[$i];
        if ($byte === '\\') {
            $byte = $text[++$i] === 'n' ? "new$i" : chr(ord($text[$i]) - 32);
        }
        $sum += $byte === "\xe9" ? 1000 : ord($byte[0]);
        $out .= $byte;
    }
    return [bin2hex($out), $sum];
}

for ($i = 0; $i < 100; $i++) {
    $last = [reversed(range($i, $i + 9)), sieve(array_fill(0, 12, false)), weighted([$i, 2, 3]), unquoted("a\\n\\b\xe9$i")];
}
echo json_encode($last), "\n";
if ($argv[1] === 'odd') {
    $shared = 5;
    $holes = [1, 2, 3, 4];
    unset($holes[1]);
    echo json_encode(reversed([1, "two$argc", &$shared, 4.5, [5], null, 7])), json_encode($shared), "\n";
    echo json_encode([reversed([2 => 1, 1 => 2, 0 => 3]), sieve([0, 0, '', 'x', null, 0.0, &$shared, [], 0, 0, 1, 0])]), "\n";
    echo json_encode([$shared, weighted(['a' => 1, 7 => 2]), weighted([1, '2', &$shared]), weighted($holes), weighted([])]), "\n";
    echo json_encode(weighted(new ArrayIterator([4, 5]))), "\n";
}
