<?php
// The mb_ builtins, on valid and malformed text in several encodings.

function show(mixed ...$values): void
{
    echo implode(' ', array_map(fn (mixed $value): string => addcslashes(var_export($value, true), "\0..\37"), $values)), "\n";
}

$text = 'Añb 漢字 😀 ß and a tail that is longer than a word';
foreach (['UTF-8', 'UTF-16LE', 'UTF-32', 'UCS-2', 'UTF-7', 'UTF7-IMAP', 'ISO-8859-1', 'Windows-1252', 'ASCII'] as $encoding) {
    $encode = fn (string $text): string => mb_convert_encoding($text, $encoding, 'UTF-8');
    $decode = fn (string $text): string => mb_convert_encoding($text, 'UTF-8', $encoding);
    $own = $encode($text);
    show($encoding, crc32($own), mb_strlen($own, $encoding), mb_strwidth($own, $encoding), $decode(mb_substr($own, 1, -38, $encoding)));
    show(mb_strpos($own, $encode('word'), 2, $encoding), mb_strripos($own, $encode('A'), -8, $encoding), $decode(mb_strtoupper($own, $encoding)));
}
show(mb_strlen("a\xe2\x82b\xff"), mb_substr("a\xffb", 1), mb_scrub("\xf0\x9f"), mb_check_encoding(['a' => ["\xc0\x80"]]));
show(mb_str_split('añb漢', 3), mb_strcut('ñañ', 1, 3), mb_strimwidth('漢字漢字', 0, 6, '…'), mb_substr_count('ñññ', 'ññ'));
show(mb_strstr('añbñc', 'ñ'), mb_strrichr('añbñc', 'Ñ', true), mb_trim("\u{3000}a\u{a0}"), mb_rtrim('aññ', 'ñ'), mb_str_pad('ñ', 6, 'é漢', STR_PAD_BOTH));
show(mb_strtolower('ΟΔΟΣ ΣΑ İ'), mb_convert_case("o'neil ǆe ßa", MB_CASE_TITLE), mb_convert_case('ẞς', MB_CASE_FOLD), mb_ucfirst('ǆa'), mb_lcfirst('ÉÉ'));
show(mb_ord('€'), mb_ord("\x80", 'cp1252'), mb_chr(0x1f600), mb_chr(0xd800), mb_chr(0x100, 'latin1'));
show(mb_detect_encoding('abc'), mb_detect_encoding('é'), mb_detect_encoding("\xe9", 'UTF-8, ISO-8859-1'), mb_detect_encoding("\xe9", 'UTF-8', true));
foreach (['none', 'long', 'entity', 0x2a] as $substitute) {
    mb_substitute_character($substitute);
    show(mb_convert_encoding("€\xff", 'ASCII'));
}
show(mb_encode_numericentity('aé😀', [0x80, 0x10ffff, 0, 0x1fffff], hex: true), mb_decode_numericentity('&#233;&#xe9&#65;', [0x80, 0xffff, 0, 0xffff]));
show(mb_convert_kana('ｶﾞｱ a1', 'KVAS'), mb_convert_kana('ぱガ。Ａ', 'hka'), mb_convert_kana('あア', 'C'));
show($header = mb_encode_mimeheader("Subject: $text", 'UTF-8', 'Q'), mb_decode_mimeheader($header), mb_encode_mimeheader($text));
$variables = ["\xe9", (object) ['a' => ["\xf1"]]];
show(mb_convert_variables('UTF-8', 'UTF-8, latin1', $variables), $variables[0], $variables[1]->a[0]);
show(mb_internal_encoding('latin1'), mb_strlen('é'), mb_language('de'), mb_get_info('mail_charset'));
foreach ([fn () => mb_strlen('', 'nothing'), fn () => mb_strpos('a', 'a', 2), fn () => mb_detect_order([]), fn () => mb_convert_kana('', 'x')] as $call) {
    try {
        $call();
    } catch (ValueError $error) {
        echo $error->getMessage(), "\n";
    }
}
