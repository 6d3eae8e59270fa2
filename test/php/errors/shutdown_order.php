<?php
class Noisy
{
    public function __construct(private string $name) {}

    public function __destruct()
    {
        echo "destruct $this->name\n";
    }
}
$shared = $alias = new Noisy('shared');
$first = new Noisy('first');
$second = new Noisy('second');
$list = [new Noisy('listed')];

register_shutdown_function(function (string $word): void {
    echo "shutdown $word\n";
    register_shutdown_function(function (): void {
        echo "added late\n";
        exit;
    });
    register_shutdown_function(fn() => print("not reached\n"));
}, 'one');
set_exception_handler(fn(Throwable $error) => print("caught {$error->getMessage()}\n"));
ob_start(fn(string $text): string => "[$text]\n");
throw new Exception('at the top');
