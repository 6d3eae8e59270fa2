<?php
require __DIR__ . '/attempt.inc';

#[AllowDynamicProperties]
class Proxy
{
    public int $lazy;
    public int $never;
    private $hidden = 1;

    public function __construct() { unset($this->lazy); }
    public function __get(string $name): mixed { echo "  get $name\n"; return $name === 'loop' ? $this->loop : '5'; }
    public function __set(string $name, mixed $value): void { echo "  set $name\n"; $this->$name = $value; }
    public function __isset(string $name): bool { echo "  isset $name\n"; return $name !== 'no'; }
    public function __unset(string $name): void { echo "  unset $name\n"; }
}

attempt('private', fn() => (new Proxy())->hidden);
attempt('recursion', fn() => (new Proxy())->loop);
attempt('unset and typed', fn() => (new Proxy())->lazy);
attempt('never initialized', fn() => (new Proxy())->never);
attempt('compound', function () { $proxy = new Proxy(); $proxy->n += 2; return $proxy->n++; });
attempt('indirect', function () { $proxy = new Proxy(); $proxy->text[0] = 'x'; });
attempt('bind', function () { $proxy = new Proxy(); $proxy->a = &$x; });
attempt('tests', function () { $p = new Proxy(); return [isset($p->a), empty($p->a), $p->no ?? 0, $p->a ?? 0]; });
attempt('unset', function () { $proxy = new Proxy(); unset($proxy->a, $proxy->never); });

class Plain
{
    public $first = 1;
    public $size = 2;

    public function grow(): int { return ++$this->size; }
}

class Hooked extends Plain
{
    public $size = 2 { get => $this->size * 10; set => $value + 1; }
    public $area { get => $this->size ** 2; }
    public $sink { set { echo "  sank $value\n"; } }
    public array $items = [] { &get => $this->items; }
}

$hooked = new Hooked();
attempt('through the parent', fn() => [$hooked->grow(), $hooked->size]);
attempt('read-only', fn() => $hooked->area = 1);
attempt('write-only', fn() => $hooked->sink);
attempt('set hook', fn() => $hooked->sink = 3);
attempt('indirect hook', fn() => $hooked->area[] = 1);
attempt('by reference', function () use ($hooked) { $hooked->items[] = 4; return $hooked->items; });
attempt('unset hook', function () use ($hooked) { unset($hooked->size); });
attempt('computed', fn() => get_object_vars($hooked));
attempt('stored', fn() => (array) $hooked);
attempt('foreach by reference', function () use ($hooked) { foreach ($hooked as &$value); });
attempt('bind a hooked property', function () use ($hooked) { $hooked->size = &$x; });
