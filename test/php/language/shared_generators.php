<?php
function failing(): Generator
{
    yield 1;
    throw new LogicException('inner');
}

function relay(Generator $inner): Generator
{
    try {
        yield from $inner;
    } catch (Exception $exception) {
        yield $exception->getMessage();
    }
}

$inner = failing();
[$first, $second] = [relay($inner), relay($inner)];
var_dump($first->current(), $second->current());
$first->next();
var_dump($first->current(), $second->current());

function unfinished(): Generator
{
    try {
        throw new LogicException('pending');
    } finally {
        try {
            yield;
        } finally {
            echo "closing\n";
        }
    }
}

try {
    unfinished()->current();
} catch (LogicException $exception) {
    echo $exception->getMessage(), "\n";
}
