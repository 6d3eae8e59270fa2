<?php
require __DIR__ . '/attempt.inc';

$keys = ['-1' => -1, '7' => 7, '-7' => -7, 'double' => 1.5, 'null' => null, 'true' => true, 'array' => [],
    'object' => new stdClass(), 'prefix' => '1x', 'word' => 'x', 'fraction' => '1.5', 'spaced' => ' 1'];
foreach ($keys as $title => $key) {
    $text = 'k0ln';
    attempt("read $title", fn() => $text[$key]);
    attempt("coalesce $title", fn() => $text[$key] ?? 'none');
    attempt("test $title", fn() => (int) isset($text[$key]) . (int) empty($text[$key]));
    attempt("write $title", function () use ($text, $key) { $text[$key] = '*'; return $text; });
}

attempt('several bytes', function () { $text = 'abc'; return ($text[0] = 'xyz') . $text; });
attempt('no bytes', function () { $text = 'abc'; $text[0] = ''; });
attempt('empty string', function () { $text = ''; $text[2] = 5; return $text; });
attempt('copy on write', function () { $a = str_repeat('a', 3); $b = $a; $b[1] = 'b'; return "$a $b"; });
attempt('append', function () { $text = 'abc'; $text[] = 'x'; });
attempt('nested', function () { $text = 'abc'; $text[0][0] = 'x'; });
attempt('property', function () { $text = 'abc'; $text[0]->name = 'x'; });
attempt('compound', function () { $text = 'abc'; $text[0] .= 'x'; });
attempt('increment', function () { $text = 'abc'; $text[0]++; });
attempt('reference', function () { $text = 'abc'; $byte = &$text[0]; });
attempt('unset', function () { $text = 'abc'; unset($text[0]); });
attempt('offset before value', function () { $text = 'abc'; $text[-9] = $unset; $text[1.0] = $unset; });
