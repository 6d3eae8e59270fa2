<?php
require __DIR__ . '/../members/attempt.inc';

[$list, $nothing] = [[1], null];
attempt('a literal comes second', fn() => 2 * $list);
attempt('but not in a sum', fn() => 2 + $list);
attempt('an array is asked for', fn() => reset($nothing));
attempt('foreach by reference', function () { foreach ($unset as &$value); });
attempt('a lone variable', function () { $unset; });
attempt('a temporary', fn($sort = 'sort') => $sort([[2, 1]][0]));
attempt('a constant spread', fn($all = [...new ArrayObject()]) => $all);
