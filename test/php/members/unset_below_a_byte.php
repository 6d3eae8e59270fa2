<?php
// The error for unsetting below an offset of a string depends on the offset.
$text = 'abc';
foreach (['a', '1x', '1', 1, null, []] as $offset) {
    try {
        unset($text[$offset][0]);
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
