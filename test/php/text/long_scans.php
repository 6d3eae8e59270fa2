<?php
// Builtins that take whole blocks of long text at once, at every length around the blocks' edges.
$bytes = '';
for ($i = 0; $i < 400; $i++) {
    $bytes .= chr(($i * 151 + ($i >> 3)) % 256);
}
$digests = [];
for ($length = 0; $length < 330; $length++) {
    $text = substr($bytes, $length % 7, $length);
    $digits = substr(str_repeat('1234567890', 40), 0, $length);
    $padding = str_repeat('.', $length);
    $results = [
        'base64' => base64_encode($text),
        'case' => strtolower($text) . strtoupper($text),
        'mb_strlen' => mb_strlen("{$padding}é→" . str_repeat('ü', $length)),
        'strcmp' => [strcmp("{$text}a$bytes", "{$text}d$bytes"), strcasecmp("{$text}A", "{$text}a")],
        'stripos' => [stripos("{$padding}K.lnKiLn$padding", 'kiln'), stripos("{$padding}kiln", 'KILN'), stripos($padding, 'k')],
        'strspn' => [strspn("$digits:$digits", '0123456789'), strspn("$digits/$digits", '0123456789'), strspn($padding, '.')],
        'numbers' => [(float) $digits, (int) $digits, (float) "{$digits}e-300", is_numeric("{$digits}x$digits")],
        'addcslashes' => addcslashes($text, "\0..\37a..f\200..\377"),
        'bitwise' => ($text ^ $bytes) . ($text | $digits) . ($padding & $bytes),
    ];
    foreach ($results as $name => $result) {
        $digests[$name] = md5(($digests[$name] ?? '') . serialize($result));
    }
}
print_r($digests);
