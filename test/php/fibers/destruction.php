<?php

class Noisy
{
    public ?object $link = null;

    public function __construct(private string $name, private bool $suspends = false) {}

    public function __destruct()
    {
        if ($this->suspends) {
            $GLOBALS['destructing'] = Fiber::getCurrent();
            Fiber::suspend();
        }
        echo "$this->name destructed\n";
    }
}

function wait(string $name, bool $holdsItself): void
{
    $local = new Noisy($name);
    $local->link = $holdsItself ? Fiber::getCurrent() : null;
    try {
        Fiber::suspend();
    } finally {
        echo "$name unwound\n";
    }
}

$fiber = new Fiber('wait');
$fiber->start('dropped', false);
$fiber = null;

$fiber = new Fiber(function (): void {
    $self = Fiber::getCurrent();
    array_map(fn (): mixed => [$self, Fiber::suspend()], [new stdClass()]);
});
$fiber->start();
$weak = WeakReference::create($fiber);
gc_collect_cycles();
var_dump($weak->get() === $fiber);
$fiber = null;
gc_collect_cycles();
var_dump($weak->get());

(new Fiber(function (): void {
    $cycle = new Noisy('cycle', true);
    $cycle->link = $cycle;
    $cycle = null;
    gc_collect_cycles();
    echo "collected\n";
}))->start();
$destructing->resume();

$last = new Fiber('wait');
$last->start('last', false);
(new Fiber(function (): void {
    try {
        exit("exit\n");
    } finally {
        echo "not reached\n";
    }
}))->start();
