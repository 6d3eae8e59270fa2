<?php

class Service
{
    public array $log = [];
    public int $level = 1 { set => $value * 2; }

    public function __construct(public readonly string $name = 'real') {}

    public function __get(string $name): mixed
    {
        return $this->$name ?? "no $name";
    }
}

class Wider extends Service
{
    public int $more = 0;
}

$class = new ReflectionClass(Service::class);
$proxy = $class->newLazyProxy(function (): Service {
    echo "made\n";
    return $GLOBALS['real'] = new Service();
});

echo $proxy->absent, "\n";
$proxy->log[] = 'a';
$proxy->level = 4;
$alias = &$proxy->log;
$alias[] = 'b';
unset($alias);
echo json_encode($real), json_encode($proxy), "\n";
var_dump($proxy == $real, $class->initializeLazyObject($proxy) === $real);

$copy = clone $proxy;
$copy->log = [];
foreach ($proxy as $name => $value) {
    echo "$name ", json_encode($value), "\n";
}
ob_start();
var_dump($copy);
echo preg_replace('/#\d+/', '', ob_get_clean());
print_r($proxy);

foreach ([fn (): mixed => null, fn (): object => new Wider(), fn (object $self): object => $self, fn (): object => $proxy] as $factory) {
    try {
        $class->newLazyProxy($factory)->name;
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}

$holder = new stdClass();
$holder->proxy = $class->newLazyProxy(fn (): object => $holder);
$weak = WeakReference::create($holder);
$holder = null;
gc_collect_cycles();
var_dump($weak->get());
