<?php
// Conversion, counting and searching through the C library.

echo bin2hex(iconv('UTF-8', 'UTF-16LE', 'aé😀')), ' ', iconv('ISO-8859-1', 'UTF-8', "caf\xe9"), "\n";
var_dump(iconv('UTF-8', 'ISO-8859-1//IGNORE', "a€b\xffc"), strlen(iconv('UTF-8', 'UTF-32BE', str_repeat('x', 1000))));
var_dump(iconv('UTF-8', 'ISO-8859-1', 'a€'), iconv('UTF-8', 'UTF-16', "a\xc3"), iconv('nothing', 'UTF-8', 'a'));
var_dump(iconv_strlen('añb'), iconv_strlen("a\0b\0", 'UTF-16LE'), iconv_strlen("\xff"), iconv_strlen('a', 'nothing'));
var_dump(iconv_substr('añb€', 1, -1), iconv_substr('añb', 9), bin2hex(iconv_substr("a\0b\0", -1, null, 'UTF-16LE')));
var_dump(iconv_strpos('ñañ', 'ñ', 1), iconv_strpos('ñañ', 'a', -1), iconv_strrpos('ñañ', 'ñ'), iconv_strpos('a', ''));
try {
    iconv_strpos('a', 'a', 2);
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
