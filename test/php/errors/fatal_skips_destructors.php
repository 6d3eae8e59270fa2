<?php
class Noisy
{
    public function __destruct()
    {
        echo "destruct\n";
    }
}
$noisy = new Noisy;
$kept = 'still here';
register_shutdown_function(function (): void {
    echo $GLOBALS['kept'], ' ', error_get_last()['type'], "\n";
});

function twice(): void
{
    eval('class Child extends Noisy { function __destruct(int $extra) {} }');
}
twice();
