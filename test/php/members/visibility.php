<?php
require __DIR__ . '/attempt.inc';

class Base
{
    public $open = 'open';
    protected $guarded = 'guarded';
    private $secret = 'base';
    private static $count = 0;
    public static int $late;

    public function secret(): string { return $this->secret; }
    public function vars(): array { return get_object_vars($this); }
}

class Derived extends Base { public $secret = 'derived'; }
class Bare extends Base {}

attempt('shadowing', fn() => (new Derived())->secret() . ' ' . (new Derived())->secret);
attempt('inside', fn() => (new Derived())->vars());
attempt('outside', fn() => get_object_vars(new Derived()));
attempt('mangled', fn() => get_mangled_object_vars(new Derived()));
attempt('defaults', fn() => get_class_vars('Derived'));
attempt('private', fn() => (new Base())->secret);
attempt('protected', function () { $base = new Bare(); $base->guarded[] = 1; });
attempt('private of the parent', function () { $bare = new Bare(); $bare->secret = 'new'; return $bare->vars(); });
attempt('static', fn() => Base::$count);
attempt('undeclared static', fn() => Base::$open);
attempt('uninitialized static', fn() => Base::$late);
attempt('static through an instance', fn() => (new Base())->late);
attempt('unset static', function () { unset(Base::$late); });
attempt('NUL', fn() => (new Base())->{"\0Base\0secret"});
attempt('exists', fn() => [property_exists('Base', 'secret'), property_exists('Bare', 'secret'),
    property_exists((object) ['a' => null], 'a')]);
attempt('numeric names', fn() => (array) (object) [4 => 'a', 'b' => 'c']);

class Ledger
{
    public private(set) array $lines = [];
    public protected(set) int $total = 0;
    public private(set) static int $opened = 0;

    public function __construct(public readonly array $tags = [], public readonly object $owner = new stdClass()) {}
}

$ledger = new Ledger();
attempt('private(set)', fn() => $ledger->lines = []);
attempt('private(set) element', fn() => $ledger->lines[] = 1);
attempt('protected(set) increment', fn() => $ledger->total++);
attempt('protected(set) unset', function () use ($ledger) { unset($ledger->total); });
attempt('static private(set)', fn() => Ledger::$opened = 1);
attempt('static private(set) increment', fn() => Ledger::$opened++);
attempt('readonly', fn() => $ledger->tags = []);
attempt('readonly element', fn() => $ledger->tags[] = 1);
attempt('readonly unset', function () use ($ledger) { unset($ledger->tags); });
attempt('readonly object', fn() => $ledger->owner->name = 'kept');
attempt('readonly array increment', fn() => $ledger->tags++);

class Stamp { public public(set) readonly int $time; }

attempt('public(set) readonly', function () { $stamp = new Stamp(); echo '  ', $stamp->time = 1, "\n"; $stamp->time = 2; });
