<?php
// assert() shows its argument in a canonical form.

function show(Closure $test): void
{
    try {
        $test();
    } catch (AssertionError $error) {
        echo $error->getMessage(), "\n";
    }
}

show(fn() => assert((1 + 2) * 3 - (4 - 5) === 2 ** (-1) and !(true ?: 'it\'s')));
show(fn() => assert(false && "$a[0] {$b}c\n" . $o?->m(x: 1)::$p . list(, $q) = array(1.0, 'k' => &$r, ...$s)));
show(fn() => assert(0 && static function (?int $a = null, A|B &...$rest) use (&$seen): void {
    foreach ($rest as $key => &$item) if ($key) continue; else if ($a) break; else echo $key, $item;
    try { $seen = match ($a) { 1, 2 => new class ($a) extends Base { const N = 1; }, default => null }; }
    catch (E | F) {} finally { unset($a, $seen); }
}));
