<?php
// A readonly property that gets its first value during a clone cannot be written again, however often the code has run.
final class Ticket
{
    public readonly int $number;

    public function __clone()
    {
        for ($number = 1; $number <= 2; $number++) {
            try {
                $this->number = $number;
            } catch (Error $error) {
                echo $error->getMessage(), "\n";
            }
        }
    }
}

$blank = new Ticket();
for ($i = 0; $i < 3; $i++) {
    echo (clone $blank)->number, "\n";
}
