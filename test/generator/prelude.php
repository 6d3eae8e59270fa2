<?php
// test/generator/prelude.php: what all generated programs share. It keeps a sealed world sealed.
namespace {
    function describe(mixed $value, int $depth): string
    {
        if (is_object($value)) {
            return $value::class;
        }
        if (!is_array($value)) {
            return is_float($value) && is_nan($value) ? 'nan' : gettype($value)[0] . $value;
        }
        $text = '';
        foreach ($depth ? array_slice($value, -4, null, true) : [] as $key => $element) {
            $text .= "$key:" . describe($element, $depth - 1) . ' ';
        }
        return count($value) . "[$text]";
    }

    function show(mixed $value): void
    {
        echo describe($value, 2), "\n";
    }

    // PHP sometimes throws a second error on top of the first.
    function caught(Throwable $error): void
    {
        while ($error->getPrevious()) {
            $error = $error->getPrevious();
        }
        echo $error::class, ' ', $error->getLine(), ' ', count($error->getTrace()), ' ', $error->getMessage(), "\n";
    }

    function change(mixed &$place, mixed $value): void
    {
        $place = $value;
    }

    function &alias(mixed &$place): mixed
    {
        return $place;
    }

    function steps(mixed $first, mixed $second): Generator
    {
        yield $first;
        yield $first => $second;
    }
}
