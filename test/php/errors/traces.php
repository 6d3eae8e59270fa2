<?php
enum Suit { case Hearts; }

class Oven
{
    public function fire(mixed ...$all): void
    {
        debug_print_backtrace();
        foreach (debug_backtrace(DEBUG_BACKTRACE_PROVIDE_OBJECT, 1)[0] as $key => $_) {
            echo $key, ' ';
        }
        echo "\n";
    }

    public static function open(string $user, #[SensitiveParameter] string $password): void
    {
        (new self)->fire(1.0, "a line\nthat goes on and on", null, [1], Suit::Hearts, new stdClass, named: true);
    }
}
eval('Oven::open("ann", "secret");');

class Failure extends RuntimeException
{
    protected $message = 'by default';
    protected $code = 'text';
}
$failure = new Failure;
var_dump($failure->getMessage(), $failure->getCode(), $failure->getLine());
echo new ErrorException('outer', 1, E_NOTICE, 'elsewhere', 5, $failure), "\n";

function replace(): void
{
    try {
        throw new LogicException('first');
    } finally {
        throw new TypeError;
    }
}
replace();
