<?php

// Odd arguments, and the errors for bad ones.

final class Row
{
    public ?int $id = null;
    public int $unset;
    private string $secret = 's';

    public function __get(string $name): string
    {
        return "magic $name";
    }

    public function __isset(string $name): bool
    {
        return $name === 'secret';
    }
}

set_error_handler(function (int $level, string $message): void {
    echo "[$message] ";
});
$loop = [1];
$loop['self'] = &$loop;
$calls = [
    ['range', 'a', 'e', 2], ['range', 'A', 3], ['range', '1', '3'], ['range', '', 'bc'], ['range', 'a', 'c', 0.5],
    ['range', 1, 2, 0.25], ['range', 3, 1, -1], ['range', 1, 3, -1], ['range', 1, 2, 5], ['range', 0, PHP_INT_MAX],
    ['range', 0, 1e12], ['range', 1, INF], ['range', 1, 3, 1.0], ['range', '1', '2', 0.5], ['range', 1, 1, 0],
    ['array_fill', -3, 2, 0], ['array_fill', 1, 3, 0], ['array_fill', PHP_INT_MAX, 2, 0], ['array_fill', 0, 1 << 40, 0],
    ['array_pad', ['a' => 1, 5 => 2], -4, 0], ['array_chunk', ['a' => 1, 2, 3], 2, true], ['array_chunk', [], 0],
    ['array_sum', [1, '2.5', 'x', '3y', [], null, true]], ['array_product', [PHP_INT_MAX, 2]],
    ['max', 1, 1.0], ['min', 1.0, 1], ['max', '1', 1], ['min', '1', 1], ['max', ['1', 1]], ['max', NAN, 1], ['max', 1, NAN],
    ['min', NAN, 1.0], ['min', 1.0, NAN], ['max', [NAN, 1]], ['max', [1, NAN]], ['min', [NAN, 1]], ['min', [1, NAN]],
    ['max', ['a' => 1], ['b' => 1]], ['min', ['a' => 1], ['b' => 1]], ['max', []], ['max', 1], ['max', 1, 'other' => 2],
    ['array_keys', [1, '1', null], 1], ['array_search', 'abc', [0, true]], ['array_key_exists', null, ['' => 1]],
    ['array_key_exists', 1.5, [1, 2]], ['array_key_exists', [], []], ['array_flip', [1, 'a', 2.5]],
    ['array_count_values', [1, '1', null]], ['array_combine', [1.5, true, null], [1, 2, 3]], ['array_combine', [1], []],
    ['array_column', [new Row()], 'id'], ['array_column', [new Row()], 'secret', 'unset'],
    ['array_column', [['a' => 1, 'b' => []]], 'a', 'b'], ['array_column', [['a' => 1, 'b' => null]], null, 'b'],
    ['array_merge_recursive', ['a' => 1, 'b' => null, 3], ['a' => ['x' => 2], 'b' => 4, 5]],
    ['array_replace_recursive', [[1, 2], 3], [[1 => 'b'], [4]]], ['array_merge_recursive', $loop, $loop],
    ['array_replace_recursive', $loop, $loop], ['count', $loop, COUNT_RECURSIVE],
    ['array_map', null, [1, 2], ['a']], ['array_map', 'abs', 1], ['array_map', 'abs', [], 1],
    ['array_diff', [1, '1', 1.0, 'a'], [true]], ['array_intersect', [1, 2, 3], ['2', 3], [3.0]], ['array_diff'],
    ['array_intersect'], ['array_diff_key'], ['array_intersect_key'], ['array_udiff', []], ['array_uintersect', []],
    ['array_diff_ukey', []], ['array_udiff_assoc', []], ['array_udiff_uassoc', [], 'strcmp'],
    ['array_uintersect_uassoc', []], ['array_udiff', [], 1, 'strcmp'], ['array_multisort', [1], [1, 2]],
    ['array_multisort', [1], SORT_ASC, SORT_ASC], ['array_multisort', [1], 99], ['array_multisort', 1],
    ['array_find_key', ['a' => 1, 'b' => 2], fn (int $value): bool => $value > 1], ['array_last', [1, 2]],
];
foreach ($calls as $arguments) {
    $name = array_shift($arguments);
    echo "$name: ";
    try {
        echo serialize($name(...$arguments)), "\n";
    } catch (Error $error) {
        echo $error::class, ' ', $error->getMessage(), "\n";
    }
}

$tree = ['a' => 1, 'b' => [2, [3]]];
array_walk_recursive($tree, function (int &$value, int|string $key, int $step): void {
    $value += $step;
}, 10);
echo json_encode($tree), "\n";
$row = new Row();
try {
    array_walk($row, function (mixed &$value): void {
        $value = [];
    });
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
