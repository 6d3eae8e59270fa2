<?php
// What is left done when an error handler throws in the middle of an operation.
set_error_handler(function (int $level, string $message): never {
    throw new Exception($message);
});

function attempt(Closure $action): void
{
    try {
        $action();
    } catch (Throwable $error) {
        echo $error->getMessage(), $error->getPrevious() ? ', after: ' . $error->getPrevious()->getMessage() : '', "\n";
    }
}

class Plain {}
$object = new Plain();
attempt(fn() => $object->fresh = 1);
echo json_encode($object), "\n";
attempt(fn(): int => '1.5');

function assign(): void
{
    $target = 1;
    try {
        echo $target = $unset;
    } catch (Exception) {
        var_dump($target);
    }
}
assign();
