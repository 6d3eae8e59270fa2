<?php
// Normalization forms, and text as graphemes.
function show(Closure $compute): void
{
    try {
        echo json_encode($compute()), "\n";
    } catch (ValueError $error) {
        echo $error->getMessage(), "\n";
    }
}

foreach (['', 'Plain', "e\u{301}\u{323}", 'Åﬁ²ß', "한\u{AD}", "\xFF", 'é', 'ﬁ'] as $text) {
    foreach ([Normalizer::NFD, Normalizer::NFKD, Normalizer::NFC, Normalizer::NFKC, Normalizer::NFKC_CF] as $form) {
        show(fn() => [Normalizer::normalize($text, $form), normalizer_is_normalized($text, $form)]);
    }
    show(fn() => [Normalizer::getRawDecomposition($text), normalizer_get_raw_decomposition($text, Normalizer::NFKC)]);
}
show(fn() => normalizer_normalize('a', 3));

$text = "aE\u{301}b\r\n🇫🇷🇩🇪👨‍👩‍👧‍👦éz" . str_repeat("\u{301}", 20) . 'b';
show(fn() => [grapheme_strlen($text), grapheme_strlen("\xFF"), grapheme_str_split($text), grapheme_str_split($text, 4)]);
foreach ([[0, 0], [20, null], [5, null], [-20, 2], [1, -20], [2, -1], [-2, 1], [-2, -3], [1 << 40, 1]] as [$from, $length]) {
    show(fn() => grapheme_substr($text, $from, $length));
}
foreach (['grapheme_strpos', 'grapheme_stripos', 'grapheme_strrpos', 'grapheme_strripos'] as $find) {
    show(fn() => [$find($text, 'é'), $find($text, 'e'), $find($text, 'b', 3), $find($text, 'b', -2), $find($text, '🇩🇪')]);
    show(fn() => $find($text, 'b', 500));
}
show(fn() => [grapheme_strstr("aE\u{301}éb", 'é'), grapheme_stristr($text, 'é', true), grapheme_strstr($text, 'q')]);
foreach ([GRAPHEME_EXTR_COUNT, GRAPHEME_EXTR_MAXBYTES, GRAPHEME_EXTR_MAXCHARS, 7] as $unit) {
    show(fn() => [grapheme_extract($text, 3, $unit, 0, $next), $next, grapheme_extract($text, 2, $unit, 3, $next), $next]);
}
show(fn() => [grapheme_extract($text, 0), grapheme_extract($text, 1, 0, 500), grapheme_extract($text, 1, 0, -1)]);
