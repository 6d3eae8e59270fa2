<?php
// Included code borrows the variables that it names, and gives them back however it ends.

function render(string $shared, bool $throws): void
{
    $untouched = 'untouched';
    $dropped = $bound = 1;
    try {
        echo json_encode(include __DIR__ . '/lent/outer.inc'), "\n";
    } catch (Exception $error) {
        echo $error->getMessage(), "\n";
        unset($error);
    }
    echo json_encode(get_defined_vars()), "\n";
    $late ??= 'never';
}

function paused(string $word): Generator
{
    yield eval('$word .= "!"; return Fiber::suspend($word);');
    yield $word;
}

render('first', false);
render('second', true);

$fiber = new Fiber(fn(): array => iterator_to_array(paused('word')));
echo $fiber->start(), "\n";
$fiber->resume('resumed');
echo json_encode($fiber->getReturn()), "\n";

$shared = 'global';
$untouched = 'still here';
$bound = 5;
include __DIR__ . '/lent/outer.inc';
echo "$shared $bound $GLOBALS[fresh]\n";

ini_set('display_errors', '0');
register_shutdown_function(function (): void {
    echo "$GLOBALS[shared], $GLOBALS[only_here], $GLOBALS[untouched]\n";
});
include __DIR__ . '/lent/fatal.inc';
