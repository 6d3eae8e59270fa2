<?php
// What each kind of jump runs and releases on its way.

final class Guard
{
    public function __construct(private string $name) {}

    public function __destruct()
    {
        echo "~{$this->name} ";
    }
}

function leave(string $how): string
{
    foreach ([new Guard('outer'), 2] as $position => $item) {
        unset($item);
        try {
            switch ([new Guard('subject')]) {
                default:
                    try {
                        if ($how === 'break') break 2;
                        if ($how === 'continue') continue 2;
                        if ($how === 'goto') goto end;
                        if ($how === 'throw') throw new Exception();
                        return 'returned';
                    } finally {
                        echo 'inner ';
                    }
            }
        } catch (Exception) {
            echo 'caught ';
        } finally {
            echo "outer$position ";
        }
    }
    echo 'after ';
    end:
    return 'ended';
}

function replace(): int
{
    try {
        try {
            throw new Exception('first');
        } finally {
            throw new Exception('second');
        }
    } catch (Exception $caught) {
        echo $caught->getMessage(), ' after ', $caught->getPrevious()->getMessage(), ' ';
        throw $caught;
    } finally {
        return 3;
    }
}

function &shared(int &$number): int
{
    try {
        return $number;
    } finally {
        $number++;
    }
}

foreach (['break', 'continue', 'goto', 'throw', 'return'] as $how) {
    echo leave($how), "\n";
}
echo replace(), "\n";
$number = 1;
$alias = &shared($number);
$alias *= 10;
echo $number, "\n";

try {
    echo match (new Guard('match')) { 1, 'a' => 'no', default => @throw new Exception() };
} catch (Exception) {
    echo error_reporting() === E_ALL ? "restored\n" : "silenced\n";
}
