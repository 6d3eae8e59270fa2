<?php

// Arithmetic, rounding and number bases.

const M_E = 2.718281828459045;
const M_LOG2E = 1.4426950408889634;
const M_LOG10E = 0.4342944819032518;
const M_LN2 = 0.6931471805599453;
const M_LN10 = 2.302585092994046;
const M_PI = 3.141592653589793;
const M_PI_2 = 1.5707963267948966;
const M_PI_4 = 0.7853981633974483;
const M_1_PI = 0.3183098861837907;
const M_2_PI = 0.6366197723675814;
const M_SQRTPI = 1.772453850905516;
const M_2_SQRTPI = 1.1283791670955126;
const M_LNPI = 1.1447298858494002;
const M_EULER = 0.5772156649015329;
const M_SQRT2 = 1.4142135623730951;
const M_SQRT1_2 = 0.7071067811865476;
const M_SQRT3 = 1.7320508075688772;
const PHP_ROUND_HALF_UP = 1;
const PHP_ROUND_HALF_DOWN = 2;
const PHP_ROUND_HALF_EVEN = 3;
const PHP_ROUND_HALF_ODD = 4;

enum RoundingMode
{
    case HalfAwayFromZero;
    case HalfTowardsZero;
    case HalfEven;
    case HalfOdd;
    case TowardsZero;
    case AwayFromZero;
    case NegativeInfinity;
    case PositiveInfinity;
}

#[Native('pure')]
function abs(int|float $num): int|float {}

#[Native('pure')]
function ceil(int|float $num): float {}

#[Native('pure')]
function floor(int|float $num): float {}

#[Native('pure')]
function round(int|float $num, int $precision = 0, RoundingMode|int $mode = RoundingMode::HalfAwayFromZero): float {}

#[Native('pure')]
function sin(float $num): float {}

#[Native('pure')]
function cos(float $num): float {}

#[Native('pure')]
function tan(float $num): float {}

#[Native('pure')]
function asin(float $num): float {}

#[Native('pure')]
function acos(float $num): float {}

#[Native('pure')]
function atan(float $num): float {}

#[Native('pure')]
function atanh(float $num): float {}

#[Native('pure')]
function atan2(float $y, float $x): float {}

#[Native('pure')]
function sinh(float $num): float {}

#[Native('pure')]
function cosh(float $num): float {}

#[Native('pure')]
function tanh(float $num): float {}

#[Native('pure')]
function asinh(float $num): float {}

#[Native('pure')]
function acosh(float $num): float {}

#[Native('pure')]
function expm1(float $num): float {}

#[Native('pure')]
function log1p(float $num): float {}

#[Native('pure')]
function pi(): float {}

#[Native('pure')]
function is_finite(float $num): bool {}

#[Native('pure')]
function is_nan(float $num): bool {}

#[Native('pure')]
function intdiv(int $num1, int $num2): int {}

#[Native('pure')]
function is_infinite(float $num): bool {}

#[Native('pure')]
function pow(mixed $num, mixed $exponent): object|int|float {}

#[Native('pure')]
function exp(float $num): float {}

#[Native('pure')]
function log(float $num, float $base = M_E): float {}

#[Native('pure')]
function log10(float $num): float {}

#[Native('pure')]
function sqrt(float $num): float {}

#[Native('pure')]
function hypot(float $x, float $y): float {}

#[Native('pure')]
function deg2rad(float $num): float {}

#[Native('pure')]
function rad2deg(float $num): float {}

#[Native('pure')]
function bindec(string $binary_string): int|float {}

#[Native('pure')]
function hexdec(string $hex_string): int|float {}

#[Native('pure')]
function octdec(string $octal_string): int|float {}

#[Native('pure')]
function decbin(int $num): string {}

#[Native('pure')]
function decoct(int $num): string {}

#[Native('pure')]
function dechex(int $num): string {}

#[Native('pure')]
function base_convert(string $num, int $from_base, int $to_base): string {}

#[Native('pure')]
function fmod(float $num1, float $num2): float {}

#[Native('pure')]
function fdiv(float $num1, float $num2): float {}

#[Native('pure')]
function fpow(float $num, float $exponent): float {}
