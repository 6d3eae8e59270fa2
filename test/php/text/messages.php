<?php
// Edge cases of the text builtins, and faults whose wording depends on the arguments.

foreach ([
    fn () => strtr('a', 1),
    fn () => strtr('a', [], 'b'),
    fn () => strtr('a1', 1, 'b'),
    fn () => sprintf('%$s', 1),
    fn () => sprintf('%.*f', -1, 1.5),
    fn () => explode('', 'a'),
    fn () => str_getcsv('a', 'ab'),
    fn () => unpack('N', 'a'),
    fn () => htmlspecialchars("\x8e\xe0", ENT_QUOTES, 'EUC-JP'),
    fn () => preg_grep('/a/u', ['a', "\xff", 'a']),
    fn () => json_encode(strptime('2020 x', '%Y')),
    fn () => highlight_string('<?php __halt_compiler(); echo 1;', true),
    fn () => ini_set('precision', []),
    fn () => time_nanosleep(0, -1),
] as $call) {
    try {
        var_dump($call());
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
