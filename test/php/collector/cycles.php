<?php

class Link
{
    public mixed $next = null;
}

class Phoenix extends Link
{
    public static ?Phoenix $risen = null;

    public function __destruct()
    {
        echo "destructed\n";
        self::$risen = $this;
    }
}

gc_disable();
var_dump(gc_enabled());

$first = new Link();
$first->next = [$first];
$kept = $first->next;
unset($first);
var_dump(gc_collect_cycles(), count($kept[0]->next));
unset($kept);
var_dump(gc_collect_cycles());

$array = [1];
$array[] = &$array;
unset($array);
var_dump(gc_collect_cycles());

$holder = new Link();
$holder->next = fn (): Link => $holder;
unset($holder);
var_dump(gc_collect_cycles());

$bird = new Phoenix();
$bird->next = $bird;
unset($bird);
var_dump(gc_collect_cycles(), Phoenix::$risen->next === Phoenix::$risen);
Phoenix::$risen = null;
var_dump(gc_collect_cycles());

$head = $tail = new Link();
for ($i = 1; $i < 5000; $i++) {
    $tail = $tail->next = new Link();
}
$tail->next = $head;
unset($tail);
var_dump(gc_collect_cycles());
unset($head);
var_dump(gc_collect_cycles());

gc_enable();
for ($i = 0; $i < 300; $i++) {
    $link = new Link();
    $link->next = [$link, str_repeat('x', 100000 + $i)];
}
var_dump(gc_status()['running']);
