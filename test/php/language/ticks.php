<?php
function mark(string $text): void
{
    echo $text;
}

register_tick_function('mark', '.');
declare(ticks=1) {
    echo 'a';
    if ($argc) {
        echo 'b';
    }
}
echo 'c';
echo 'd';
unregister_tick_function('mark');
declare(ticks=1);
echo "e\n";
