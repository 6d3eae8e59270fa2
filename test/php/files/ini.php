<?php
// INI text in each scanner mode, and its syntax errors.

const SIZE = 12;
putenv('KILN_PLACE=here');
$text = <<<'INI'
    ; a comment
    plain = two words  ; and another
    flag = on
    nothing = null
    [first part]
    number = 42
    padded = 007
    mask = E_ALL & ~(E_NOTICE | 1)
    joined = SIZE " \"px\"" '${raw}'
    list[] = ${KILN_PLACE}
    list[key] = "${KILN_UNSET:-fallback};"
    INI;
foreach ([INI_SCANNER_NORMAL, INI_SCANNER_RAW, INI_SCANNER_TYPED] as $mode) {
    echo json_encode(parse_ini_string($text, $mode !== INI_SCANNER_RAW, $mode)), "\n";
}
foreach (["a = 1\nyes = 2", 'a = "open', '[open', 'a = (1', 'a = b = c'] as $bad) {
    var_dump(parse_ini_string($bad));
}
