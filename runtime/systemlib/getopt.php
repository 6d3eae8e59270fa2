<?php
// Reading a program's options. Unknown ones, and those that lack their value, are skipped.

#[Hidden]
final class OptionReader
{
    public array $found = [];
    public int $index = 1;

    /** Each table gives the colons after an option: one if it needs a value, and two if it may have one. */
    public function __construct(private array $arguments, private array $short, private array $long) {}

    public function read(): void
    {
        while (strlen($argument = $this->arguments[$this->index] ?? '') > 1 && $argument[0] === '-') {
            $this->index++;
            if ($argument === '--') {
                return;
            }
            $argument[1] === '-' ? $this->readLong(substr($argument, 2)) : $this->readShort($argument);
        }
    }

    private function readLong(string $text): void
    {
        $sign = strpos(substr($text, 0, -1), '=');
        $name = $sign === false ? $text : substr($text, 0, $sign);
        if (isset($this->long[$name])) {
            $this->add($name, $this->long[$name], $sign === false ? null : substr($text, $sign + 1));
        }
    }

    private function readShort(string $text): void
    {
        for ($at = 1; $at < strlen($text) && $text[$at] !== ':'; $at++) {
            $colons = $this->short[$text[$at]] ?? null;
            if ($colons) {
                $rest = substr($text, $at + 1);
                $this->add($text[$at], $colons, $rest === '' ? null : substr($rest, (int) ($rest[0] === '=')));
                return;
            }
            if ($colons === 0) {
                $this->add($text[$at], 0, null);
            }
        }
    }

    private function add(string $name, int $colons, ?string $attached): void
    {
        $value = match ($colons) {
            0 => false,
            1 => $attached ?? (isset($this->arguments[$this->index]) ? $this->arguments[$this->index++] : null),
            2 => $attached ?? false,
        };
        if ($value !== null) {
            $this->found[$name] = isset($this->found[$name]) ? [...(array) $this->found[$name], $value] : $value;
        }
    }
}

/** Those that the program started with, whatever it has done to $argv. */
#[Native('reads_external'), Hidden]
function program_arguments(): array {}

function getopt(string $short_options, array $long_options = [], &$rest_index = null): array|false
{
    $short = $long = [];
    for ($at = 0; ctype_alnum($short_options[$at] ?? ''); $at += 1 + $colons) {
        $colons = strspn($short_options, ':', $at + 1, 2);
        $short[$short_options[$at]] ??= $colons;
    }
    foreach (array_map(strval(...), $long_options) as $option) {
        $colons = strspn(strrev($option), ':', 0, 2);
        $long[substr($option, 0, strlen($option) - $colons)] ??= $colons;
    }
    $reader = new OptionReader(program_arguments(), $short, $long);
    $reader->read();
    $rest_index = $reader->index;
    return $reader->found;
}
