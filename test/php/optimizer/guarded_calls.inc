<?php
// The declarations that guarded_calls.php expects, and only partly gets.
if ($part === 'honest') {
    function twice(int $n): int { return $n << 1; }

    final class Pair
    {
        public function __construct(public int $left, public int $right = 9) {}
        public static function low(int $n): int { return $n & 15; }
    }
} else {
    function taken(int $n): int { return $n & 1; }

    final class Taken
    {
        public function __construct(public int $n) {}
        public static function low(int $n): int { return $n & 15; }
    }

    final class Aliased
    {
        public static function low(int $n): int { return $n & 15; }
    }
}
