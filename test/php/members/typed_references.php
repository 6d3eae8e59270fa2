<?php
require __DIR__ . '/attempt.inc';

class Box
{
    public int $count = 0;
    public int|string $label = 0;
    public ?int $maybe;
    public float $ratio;
}

attempt('coercion', function () { $box = new Box(); return [$box->count = '12', $box->ratio = 1]; });
attempt('mismatch', function () { $box = new Box(); $box->count = 'x'; });
attempt('through a reference', function () { $box = new Box(); $r = &$box->count; $r = '3'; $r .= 'x'; });
attempt('conflict', function () { $box = new Box(); $box->label = &$box->count; $r = &$box->count; $r = '3'; });
attempt('incompatible', function () { $box = new Box(); $box->ratio = &$box->count; });
attempt('uninitialized', function () { $box = new Box(); $a = &$box->maybe; $b = &$box->ratio; });
attempt('array', function () { $box = new Box(); $box->maybe[] = 1; });
attempt('array in a reference', function () { $box = new Box(); $r = &$box->maybe; $r[] = 1; });
attempt('overflow', function () { $box = new Box(); $box->count = PHP_INT_MAX; $box->count++; });
attempt('underflow', function () { $box = new Box(); $r = &$box->count; $r = PHP_INT_MIN; --$r; });
attempt('freed', function () { $box = new Box(); $r = &$box->count; $box = null; return $r = 'free'; });
attempt('unset', function () { $box = new Box(); $r = &$box->count; unset($box->count); return $r = 'free'; });
attempt('rebound', function () { $box = new Box(); $r = &$box->count; $n = '4'; $box->count = &$n; return [$r = [], $n]; });
attempt('cloned', function () { $box = new Box(); $r = &$box->count; $box = clone $box; $r = 'held'; });
