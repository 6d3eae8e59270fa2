<?php
// Accesses that register code hands to a fallback or a routine, each run often enough to be stitched.
class Magic implements ArrayAccess
{
    public array $log = [];
    public function __get(string $name): mixed { return $name === 'bad' ? throw new Exception('get') : "<$name>"; }
    public function __set(string $name, mixed $value): void { $this->log[$name] = $value; }
    public function __isset(string $name): bool { return $name === 'there'; }
    public function offsetExists(mixed $key): bool { return $key === 1; }
    public function offsetGet(mixed $key): mixed { return $key === 'bad' ? throw new Exception('offset') : "[$key]"; }
    public function offsetSet(mixed $key, mixed $value): void { $this->log[$key] = $value; }
    public function offsetUnset(mixed $key): void {}
}
class Hooked
{
    public int $value = 1 { get => $this->value + 1; set => $value * 2; }
    public int $plain = 0;
}
class Rehooked extends Hooked
{
    public int $value = 5 { get => parent::$value::get() * 100; }
}
function members(Magic $magic, Hooked $hooked, string $name, int $i): array
{
    $seen = [$magic->a, $magic->b = "v$i", isset($magic->there), isset($magic->absent) ? 'yes' : 'no'];
    $seen[] = [$magic[$i], $magic['key'], isset($magic[1]), $magic[2] ?? 'none', $magic[0] = "e$i", $magic->log];
    $seen[] = [$hooked->value = $i, $hooked->value, $hooked->$name = "$i", $hooked->$name, $hooked::class];
    foreach ([fn() => $magic->bad, fn() => $magic["ba" . "d"], fn() => $hooked->value = 'word'] as $fails) {
        try {
            $fails();
        } catch (Throwable $e) {
            $seen[] = get_class($e);
        }
    }
    return $seen;
}
function dynamics(int $i): array
{
    $object = (object) ['a' => 0];
    $copy = (array) $object;
    $alias = &$object->b;
    $object->a = $i;
    $object->b = "b$i";
    $object->c = [$i];
    $object->c[] = $alias;
    return [$object, $copy, $object == (object) $copy, (array) $object === $copy];
}
function globals(int $i): array
{
    global $bound;
    $bound = $i;
    $GLOBALS['list'] = [];
    $GLOBALS['list'][] = $GLOBALS['bound']++;
    $GLOBALS['list']['x'][] = $GLOBALS['missing'] ?? 'unset';
    return [$bound, $GLOBALS['list'], isset($GLOBALS['missing'])];
}
function elements(int $i): array
{
    $text = $shared = "abc$i";
    $text[0] = 'x';
    $text[1] = 'y';
    $groups = $before = [];
    $groups[$i & 1][] = $i;
    $groups['k']['l']['m'] = $text;
    return [$shared, $groups, $before];
}
for ($i = 0; $i < 3000; $i++) {
    $all = [members(new Magic(), $i & 1 ? new Rehooked() : new Hooked(), 'plain', $i), dynamics($i), globals($i), elements($i)];
    if ($i < 2 || $i > 2997) {
        echo json_encode($all), "\n";
    }
}

class Noisy implements Countable
{
    public function __construct(private string $name) {}
    public function count(): int { return $this->name === '' ? throw new Exception('count') : strlen($this->name); }
    public function __destruct() { $GLOBALS['destroyed'] .= $this->name; }
}
function rest(mixed ...$values): int
{
    $local = new Noisy('local');
    return count($values) + count($local);
}
function spreads(string $name, int $i): array
{
    $map = ['a' => $i, 5 => 'gone', 'b' => 2];
    unset($map[5]);
    $record = ['a' => $i, 'b' => 2];
    next($record);
    $copy = [...$record, 'last'];
    $object = (object) $record;
    unset($object->a);
    $sum = $record;
    $sum += ['b' => 0, 'c' => 3];
    return [[...$map, 'last'], $copy, key($copy), $object, $sum, $$name, array_column([$record, $sum], 'c', 'a')];
}
for ($i = 0; $i < 3000; $i++) {
    $destroyed = '';
    $all = [rest($i, "s$i"), rest(new Noisy('argument')), spreads('i', $i), unpack('n*', 'abcdef')];
    try {
        count(new Noisy(''));
    } catch (Exception $e) {
        $all[] = $e->getLine();
    }
    if ($i === 0 || $i === 2999) {
        echo json_encode($all), " $destroyed\n";
    }
}
