<?php
// Every algorithm, over lengths on both sides of each block's end, whole and piece by piece.

$text = str_repeat('The quick brown fox. ', 13);
foreach (hash_algos() as $algorithm) {
    $all = '';
    $context = hash_init($algorithm);
    for ($length = 0; $length < 260; $length++) {
        $all .= $digest = hash($algorithm, substr($text, 0, $length));
        echo hash_final(hash_copy($context)) === $digest ? '' : "$algorithm differs in pieces at $length\n";
        hash_update($context, $text[$length]);
    }
    if (in_array($algorithm, hash_hmac_algos())) {
        $all .= hash_hmac($algorithm, 'data', $text) . hash_pbkdf2($algorithm, 'word', 'salt', 2, 70) . hash_hkdf($algorithm, 'key');
    }
    printf("%s %08x\n", $algorithm, crc32($all));
}

$url = 'data:,' . rawurlencode($text);
var_dump(md5_file($url) === md5($text), sha1_file($url, true) === sha1($text, true));
var_dump(hash_file('crc32c', $url), hash_hmac_file('md5', $url, 'key'), hash_file('md5', 'no such file'));
$context = hash_init('md5');
var_dump(hash_update_stream($context, fopen($url, 'r'), 3), hash_update_file($context, $url), hash_final($context) === md5("The$text"));
