<?php
// Prints a program with one very large construct, which prints "ok" if it works: kiln run generate.php SHAPE COUNT

/** Repeats a piece of source, with each "#" replaced by the piece's number and each "@" by the next. */
function pieces(string $piece): string
{
    $text = '';
    for ($i = 0; $i < COUNT; $i++) {
        $text .= str_replace(['#', '@'], [$i, $i + 1], $piece);
    }
    return $text;
}

define('COUNT', (int) ($argv[2] ?? 0));

// Each is the body of a function whose $n is COUNT - 1 and whose $s is "x", though the optimizer cannot know that.
$shapes = [
    'list' => fn() => '$a = [' . pieces('#,') . ']; return $a[$n] === $n;',
    'map' => fn() => '$a = [' . pieces("'key #' => 'value #',\n") . ']; return $a["key $n"] === "value $n";',
    'table' => fn() => '$a = [' . pieces("['id' => #, 'name' => 'row #', 'tags' => [#, 0.5, true]],\n")
        . ']; return $a[$n]["tags"][0] === $n;',
    'pairs' => fn() => '$a = [' . pieces('[#,1],') . ']; return $a[$n][0] === $n;',
    'computed' => fn() => '$a = [' . pieces("'key #' => [\$s, #],\n") . ']; return $a["key $n"][1] === $n;',
    'switch' => fn() => 'switch ($n) {' . pieces("case #: \$r = #; break;\n") . '} return $r === $n;',
    'string-switch' => fn() => 'switch ($s . $n) {' . pieces("case 'x#': return \$n === #;\n") . '}',
    'computed-switch' => fn() => 'switch (true) {' . pieces("case \$n == #: \$r = #; break;\n") . '} return $r === $n;',
    'match' => fn() => 'return $n === match ($n) {' . pieces("# => #,\n") . '};',
    'elseif' => fn() => 'if ($n < 0) {}' . pieces("elseif (\$n === #) { \$r = #; }\n") . 'return $r === $n;',
    'else-if' => fn() => 'if ($n < 0) {}' . pieces("else if (\$n === #) { \$r = #; }\n") . 'return $r === $n;',
    'concatenation' => fn() => 'return strlen(""' . pieces(" . \$s . '-'\n") . ') === 2 * $n + 2;',
    'call-concatenation' => fn() => 'return strlen(""' . pieces(" . strrev(\$s)\n") . ') === $n + 1;',
    'interpolation' => fn() => 'return strlen("' . pieces('$s-') . '") === 2 * $n + 2;',
    'sum' => fn() => 'return 0' . pieces(" + \$n\n") . ' === $n * ($n + 1);',
    'or' => fn() => 'return false' . pieces(" || \$n === #\n") . ';',
    'arguments' => fn() => 'return max(' . pieces("\$n - #,\n") . ') === $n;',
    'conditional-arguments' => fn() => 'return max(' . pieces("\$n > # ? 0 : #,\n") . ') === $n;',
    'conditional-items' => fn() => 'return max([' . pieces("\$n > # ? 0 : #,\n") . ']) === $n;',
    'conditional-concatenation' => fn() => 'return strlen(""' . pieces(" . (\$n > # ? 'a' : \$s)\n") . ') === $n + 1;',
    'parameters' => fn() => 'return (function (' . pieces("\$p# = #,\n") . ') { return $p0; })($n) === $n;',
    'destructuring' => fn() => '[' . pieces("\$v#,\n") . '] = range(0, $n); return $v0 === 0;',
    'catches' => fn() => 'try { throw new Error; }' . pieces("catch (E#) { return false; }\n") . 'catch (Error) { return true; }',
    'returns' => fn() => 'try {' . pieces("if (\$n === #) return true;\n") . '} finally { $s = 0; }',
    'yields' => fn() => 'return iterator_count((function () {' . pieces("yield #;\n") . '})()) === $n + 1;',
    'statics' => fn() => pieces("static \$v# = #;\n") . 'return $v0 === 0;',
    'back-jumps' => fn() => 'goto l' . COUNT . '; l0: return $n === -1;' . pieces("l@: if (\$n-- >= 0) goto l#;\n"),
    'call-chain' => fn() => 'return f0($n) === $n; } function f' . COUNT . '($n) { return $n; } {'
        . pieces("function f#(\$n) { return f@(\$n); }\n"),
    'subclasses' => fn() => 'return (new ("C$n"))->g() === $n; } class B { function g() { return $this->f(); } } {'
        . pieces("class C# extends B { function f() { return #; } }\n"),
    'statements' => fn() => '$a = [];' . pieces("\$a['key #'] = \$s . '#';\n") . 'return count($a) === $n + 1;',
    'locals' => fn() => pieces("\$v# = \$s . '#';\n") . 'return strlen(""' . pieces(" . \$v#") . ') > $n;',
    'branches' => fn() => '$r = 0;' . pieces("if (\$n >= #) { \$r++; }\n") . 'return $r === $n + 1;',
    'branches-with-locals' => fn() => '$r = 0;' . pieces("if (\$v# = strlen(\$s)) { \$r += \$v#; }\n") . 'return $r === $n + 1;',
    'loops' => fn() => '$r = 0;' . pieces("foreach ([\$n] as \$v) { \$r++; }\n") . 'return $r === $n + 1;',
    'tries' => fn() => '$r = 0;' . pieces("try { \$r += strlen(\$s); } catch (Error) {} finally { \$s = 'y'; }\n")
        . 'return $r === $n + 1;',
    'labels' => fn() => '$r = 0;' . pieces("goto l#; l#: \$r++;\n") . 'return $r === $n + 1;',
    'closures' => fn() => pieces("\$a[] = fn() => #;\n") . 'return $a[$n]() === $n;',
    'globals' => fn() => 'return $GLOBALS["g$n"] === $n; } ' . pieces("\$g# = #;\n") . '{',
    'functions' => fn() => 'return "f$n"() === $n; } {' . pieces("function f#() { return #; }\n"),
    'classes' => fn() => 'return (new ("C$n"))->f() === $n; } {' . pieces("class C# { function f() { return #; } }\n"),
    'members' => fn() => 'return (new C)->{"f$n"}() === $n; } class C {'
        . pieces("const K# = #; public \$p# = self::K#; function f#() { return \$this->p#; }\n"),
    'cases' => fn() => 'return E::from($n)->value === $n; } enum E: int {' . pieces("case C# = #;\n"),
];

if (!COUNT) {
    exit(implode("\n", array_keys($shapes)) . "\n");
}
echo "<?php\nfunction large(\$n, \$s) {\n", $shapes[$argv[1]](), "\n}\n";
echo 'echo large(', COUNT - 2, ' + $argc, str_repeat("x", $argc)) ? "ok\n" : "wrong\n";', "\n";
