<?php
// A call that is inlined from another file still fails, autoloads or reaches late code when it has to.
function attempt(string $name, int $n): void
{
    try {
        echo $name, ' ', json_encode(match ($name) {
            'twice' => twice($n),
            'low' => Pair::low($n),
            'pair' => new Pair($n),
            'taken' => [taken($n), Taken::low($n), new Taken($n)],
            'aliased' => Aliased::low($n),
            'passed' => max(twice($n), Pair::low($n)),
        }), "\n";
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}

final class Other
{
    public static function low(int $n): string { return 'other'; }
}

attempt('twice', 21);
attempt('pair', 21);
spl_autoload_register(function (string $class): void {
    echo "loading $class\n";
    $part = 'honest';
    require __DIR__ . '/guarded_calls.inc';
});
eval('function taken($n) { return "late"; }
      class Taken { public $made; function __construct($n) { $this->made = "late"; } static function low($n) { return "late"; } }');
class_alias('Other', 'Aliased');
for ($n = 21; $n < 23; $n++) {
    foreach (['low', 'twice', 'pair', 'taken', 'aliased', 'passed'] as $name) {
        attempt($name, $n);
    }
}
