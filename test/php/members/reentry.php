<?php
// PHP code that runs in the middle of a write may free or move what is being written.

function with_handler(Closure $handler, Closure $body): void
{
    set_error_handler($handler);
    $body();
    restore_error_handler();
    var_dump($GLOBALS['subject']);
}

$drop = function () { $GLOBALS['subject'] = 'dropped'; };

$subject = [[$argc]];
with_handler($drop, function () { $GLOBALS['subject'][0]['missing'] .= 'x'; });
$subject = [$argc];
with_handler($drop, function () { $GLOBALS['subject'][1.5][] = 2; });
$subject = false;
with_handler($drop, function () { $GLOBALS['subject']['a'] = 2; });
$subject = str_repeat('s', $argc + 2);
with_handler($drop, function () { $GLOBALS['subject'][0] = 'long'; });

class Grower
{
    public function __toString(): string
    {
        for ($i = 0; $i < 100; $i++) {
            $GLOBALS['subject']->{"p$i"} = $i;
        }
        return '!';
    }
}

$subject = new stdClass();
$subject->text = 'hello';
$alias = &$subject->text;
$subject->text .= new Grower();
echo $subject->text, ' ', $subject->p99, "\n";

$bag = (object) ['a' => 1, 'b' => 2];
foreach ($bag as $name => $value) {
    echo $name, ' ';
    unset($bag->a);
    for ($i = 0; $name === 'b' && $i < 12; $i++) {
        $bag->{"x$i"} = $i;
    }
}
