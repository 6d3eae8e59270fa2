<?php
// Each case runs often enough to enter by register code and by machine code, and must print the same every time.
class Noisy {
    public function __construct(public string $name) {}
    public function __destruct() { echo "~$this->name "; }
}
class Loud extends Noisy {}

function trace() { return json_encode(debug_backtrace()[1]['args']); }
function plain(...$rest) { return count($rest) . trace() . func_num_args() . json_encode(func_get_args()); }
function after(int $a, $b = 'b', string ...$rest) { return json_encode([$a, $b, $rest]) . trace(); }
function changed(...$rest) { $rest[0] = 'new'; return json_encode($rest) . trace(); }
function replaced(...$rest) { $rest = 5; return json_encode(func_get_args()); }
function sorted(...$rest) { sort($rest); return json_encode($rest) . trace(); }
function dropped(...$rest) { unset($rest); return trace(); }
function by_name(...$rest) { extract(['rest' => ['x']]); return trace(); }
function walked(...$rest) { foreach ($rest as &$each) { $each++; } return trace(); }
function captured(...$rest) { (function () use (&$rest) { $rest = []; })(); return trace(); }
function moved(...$rest) { $copy = $rest; $copy[] = 1; return count($copy) . trace(); }
function given(...$rest) { return $rest; }
function bumped(int &...$rest) { foreach ($rest as &$each) { $each++; } }
function typed(Noisy|int ...$rest) { $local = new Noisy('local'); return count($rest); }
function floats(float ...$rest) { return var_export($rest, true); }
function yields($first, ...$rest) { yield $first; yield from $rest; yield trace(); }
function thrown(...$rest) { throw new Exception(); }

$suffix = '!';
$cases = [
    fn() => plain() . plain(1) . plain(1, "a$suffix", 2.5, null, true, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16),
    fn() => plain(1, x: 2) . plain(...[1, 2]) . plain([1], new stdClass()),
    fn() => after(1) . after(1, 2) . after(1, 2, 'c') . after('1', 2, 3, 'd') . after(b: 2, a: 1),
    fn() => after(1, 2, 'c', []),
    fn() => after(),
    fn() => changed(1, 2) . replaced(1, 2) . sorted(2, 1) . dropped(1, 2) . by_name(1, 2),
    fn() => walked(1, 2) . captured(1, 2) . moved(1, 2) . json_encode(given(1, "b$suffix")),
    function () { $a = 1; $b = '2'; bumped($a, $b); return var_export([$a, $b], true); },
    fn() => typed(new Noisy('a'), 1, new Loud('b')) . typed(1, '2'),
    fn() => typed(new Noisy('a'), new stdClass()),
    fn() => floats(1.5, 2),
    fn() => json_encode(iterator_to_array(yields(1, 2, "c$suffix"), false)),
    fn() => (fn($a, ...$rest) => $a . $suffix . implode($rest) . trace())(1, 2, 3),
    fn() => json_encode(array_map(given(...), [1, 2], [3, 4])) . call_user_func_array('plain', range(1, 300))[2],
    function () { try { thrown(1, 'two'); } catch (Exception $e) { return json_encode($e->getTrace()[0]['args']); } },
];
foreach ($cases as $case) {
    $seen = [];
    for ($turn = 0; $turn < 20; $turn++) {
        ob_start();
        try {
            echo $case();
        } catch (Error $error) {
            echo strtok($error->getMessage(), ',');
            unset($error);
        }
        $seen[ob_get_clean()] = true;
    }
    echo implode("\nOR\n", array_keys($seen)), "\n";
}
