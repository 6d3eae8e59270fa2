<?php
require __DIR__ . '/attempt.inc';

foreach ([null, false, true, 3] as $base) {
    $title = var_export($base, true);
    attempt("read $title", fn() => $base[0]);
    attempt("write $title", function () use ($base) { $base['a'][] = 1; return $base; });
    attempt("update $title", function () use ($base) { $base[2] .= 'x'; return $base; });
    attempt("unset $title", function () use ($base) { unset($base[0][1]); return $base; });
    attempt("destructure $title", function () use ($base) { [$first] = $base; return $first; });
    attempt("assign a property of $title", function () use ($base) { $base->a = 1; });
    attempt("modify a property of $title", function () use ($base) { $base->a[] = 1; });
    attempt("increment a property of $title", function () use ($base) { $base->a++; });
}

attempt('order of warnings', function () { $array[$key] .= $value; });
attempt('into itself', function () { $a = [1]; $a[1][] = $a; return $a; });
attempt('full', function () { $a = [PHP_INT_MAX => 1]; $a[] = 2; });
attempt('bad key', function () { $a = []; unset($a[[]]); });
attempt('bind', function () { $a = []; $x = 1; $a['k'][0] = &$x; $x++; return $a['k'][0]; });
attempt('bind a result', function () { $a = []; $one = fn() => 1; $a[0] = &$one(); return $a; });
attempt('destructure by reference', function () { $a = [1]; [&$x, [&$y]] = $a; $x++; $y = 5; return $a; });
attempt('by name', function () { $name = 'total'; $$name += 2; $$name++; return $total; });
attempt('global', function () { $GLOBALS['tally'][] = 1; return $GLOBALS['tally'] + [$GLOBALS['absent']]; });

class Shelf implements ArrayAccess
{
    public function offsetExists(mixed $key): bool { echo "  exists $key\n"; return $key !== 'no'; }
    public function offsetGet(mixed $key): mixed { echo "  get $key\n"; return $key === 'self' ? $this : 0; }
    public function offsetSet(mixed $key, mixed $value): void { echo "  set $key $value\n"; }
    public function offsetUnset(mixed $key): void { echo "  unset $key\n"; }
}

$shelf = new Shelf();
attempt('offset tests', fn() => [isset($shelf['a']), empty($shelf['a']), $shelf['no'] ?? 7, isset($shelf['self']['no'])]);
attempt('offset writes', function () use ($shelf) { $shelf[] = 1; $shelf['self']['b'] += 2; unset($shelf['self'][3]); });
attempt('offset increment', fn() => ++$shelf['a']);
attempt('offset bind', function () use ($shelf) { $shelf['self'] = &$x; });
attempt('not ArrayAccess', fn() => isset((new stdClass())[0]));
