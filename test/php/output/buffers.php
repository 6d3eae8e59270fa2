<?php
ob_start();
echo 'outer ';
ob_start();
echo 'inner';
$level = ob_get_level();
$inner = ob_get_clean();
echo $inner, " at $level\n";
ob_end_flush();

function tag(string $text, int $phase): string
{
    return "<$phase:$text>";
}
ob_start('tag', 4);
echo 'ab';
echo 'cde';
echo 'f';
ob_flush();
echo 'g';
ob_clean();
$status = ob_get_status();
ob_end_flush();
print_r($status);

ob_start(fn(): bool => false);
echo "unchanged\n";
ob_flush();
print_r(ob_get_status(true)[0]['flags']);
ob_end_clean();

var_dump(ob_get_clean(), ob_end_clean(), ob_start('no_such_function'));
ob_start(null, 0, 0);
var_dump(ob_get_clean(), ob_list_handlers());
