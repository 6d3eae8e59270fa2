<?php
// The variables that a row may use.

declare(strict_types=1);

const SMALL = 4;
const LARGE = 1000;

/** @return array<string, mixed> */
function fixed_inputs(string $scratch): array
{
    return [
        'int' => 12345, 'two' => 2, 'float' => 1234.5678, 'word' => 'Kiln', 'numeric' => '12345', 'nothing' => null,
        'class' => 'Child', 'method' => 'add', 'property' => 'x', 'function' => 'add', 'builtin' => 'strtolower',
        'path' => '/usr/share/php/Example/File.php', 'scratch' => $scratch, 'included' => __DIR__ . '/included',
    ];
}

/** @return array<string, mixed> */
function sized_inputs(int $n): array
{
    $stems = ['alpha', 'Bravo', 'charlie', 'delta', 'Echo', 'foxtrot', 'golf'];
    $list = array_map(fn(int $i): int => ($i * 7919 + 13) % (3 * $n + 1), range(0, $n - 1));
    $words = array_map(fn(int $i): string => $stems[$i % 7] . $i, $list);
    $records = array_map(fn(int $id, string $name): array => ['id' => $id, 'name' => $name, 'tags' => [1.5, true]], $list, $words);
    return [
        'n' => $n, 'list' => $list, 'words' => $words, 'map' => array_combine($words, $list), 'records' => $records,
        'text' => implode(' ', $words), 'unicode' => implode(' é→', $words), 'html' => '<p>' . implode('</p> &amp; "<p>', $words),
        'digits' => str_repeat('1234', $n), 'letters' => str_repeat('abcd', $n), 'json' => json_encode($records),
        'source' => '<?php ' . str_repeat('$a = f($b, "c") + 1; ', $n),
    ];
}
