<?php
// One `new` meets classes of every sort, often enough to be lowered and stitched.
class Plain { public function __construct(public $n = 0) {} }
class Bare { public $list = [1]; }
class ByRef { public function __construct(&$n) { $n++; } }
class Guarded
{
    private function __construct(public $n) {}
    public static function make($class, $n) { return new $class($n); }
}
abstract class Partial {}
enum Suit { case Hearts; }
class Noisy { public function __destruct() { $GLOBALS['destroyed']++; } }

function make($class, $n) { $made = new $class($n); return $made::class . " $n"; }
function make_of_temporary() { return new (new Noisy())(); }
function make_anonymous($n) { return new class ($n) extends Plain { public function twice() { return 2 * $this->n; } }; }
function count_arguments($first = null) { return func_num_args(); }

$destroyed = 0;
$seen = [];
$classes = ['Plain', '\plain', 'Bare', 'ByRef', 'Guarded', 'Partial', 'Suit', 'Countable', 'SplStack', 'Generator',
    'Missing', new Plain(), 3, null];
for ($round = 0; $round < 300; $round++) {
    foreach ($classes as $class) {
        try {
            $outcome = make($class, 1);
        } catch (Error $error) {
            $outcome = $error->getMessage();
        }
        $seen[$outcome] = ($seen[$outcome] ?? 0) + 1;
    }
    make_of_temporary();
    $sum = ($sum ?? 0) + Guarded::make('Guarded', 1)->n + make_anonymous($round)->twice();
    $counts = [count_arguments(), count_arguments(1), count_arguments(1, "a$round", [])];
}
print_r($seen);
echo $destroyed, ' ', $sum, ' ', implode(',', $counts), "\n";
