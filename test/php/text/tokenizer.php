<?php
// Tokens as arrays, as objects and as HTML.

$source = <<<'SOURCE'
    a<?php /** b */ namespace list; class C { use T { new as protected; X::if as static echo; } const FOR = 1, DO = 2;
        function &print() { return f(array: C::class, b: "x $y[0] {$z}") . <<<E
          e
          E; } } enum E { case Default; } switch (1) { case static::A: default: } // c
    ?>
    SOURCE;
foreach ([0, TOKEN_PARSE] as $flags) {
    foreach (token_get_all($source, $flags) as $token) {
        echo is_string($token) ? $token : ($token[0] === T_WHITESPACE ? ' ' : token_name($token[0]) . ":$token[2]");
    }
    echo "\n";
}
for ($id = T_LNUMBER; token_name($id) !== 'UNKNOWN'; $id++) {
    echo constant(token_name($id)) === $id ? '' : "$id has the wrong constant\n";
}
try {
    token_get_all("<?php\n1 +;", TOKEN_PARSE);
} catch (ParseError $error) {
    echo $error->getMessage(), ' on line ', $error->getLine(), "\n";
}

class Marked extends PhpToken
{
    public bool $seen = false;
}

$tokens = Marked::tokenize('<?php echo 1;');
var_dump($tokens[1], $tokens[0]->isIgnorable(), $tokens[1]->is([1, 'echo']), $tokens[4]->getTokenName(), "$tokens[3]");
$token = new PhpToken(1000, 'x');
var_dump($token->getTokenName(), $token->is(1000), $token->line);
unset($token->id);
foreach ([1.5, [1.5], 1] as $kind) {
    try {
        $token->is($kind);
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}
highlight_string($source);
