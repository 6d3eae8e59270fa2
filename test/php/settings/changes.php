<?php
var_dump(ini_set('precision', 4), $argc / 3 . '', ini_set('precision', '-2'));
ini_restore('precision');
var_dump($argc / 3 . '', ini_get('no.such'), ini_set('no.such', '1'), ini_set('short_open_tag', '0'), ini_get('error_log'));
var_dump(ini_set('memory_limit', '1G'), ini_set('zend.assertions', '-1'), ini_get_all()['memory_limit']);

// Each listed setting can be found by name, which needs the table to be in order.
foreach (ini_get_all(null, false) as $name => $value) {
    if (ini_get($name) !== (string) $value) {
        echo "lost $name\n";
    }
}
foreach (['', '12', ' 2 k ', '0x10M', '0b11', '010', '-1g', '1x', 'x', '1.5G', '0x', '0z', '9999999999G'] as $text) {
    var_dump(ini_parse_quantity($text));
}

putenv('KILN_TEST=a=b');
var_dump(getenv('KILN_TEST'), getenv()['KILN_TEST'], putenv('KILN_TEST'), getenv('KILN_TEST'));
var_dump(extension_loaded('spl'), extension_loaded('nothing'), phpversion('nothing'), PHP_INT_MIN, NAN, -INF);
