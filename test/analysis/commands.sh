# shellcheck shell=bash disable=SC2016
# Tests of the optimizer's options and of what a build reports. test/run-commands reads this file.

test_stats_show_phases_passes_and_shares() {
    script main.php 'function twice(int $n) { return 2 * $n; } echo twice(3 + strlen("ab"));'
    expect 0 kiln build --stats main.php -o app.kiln
    for phase in compile index analyze emit link; do
        grep -Eq "^$phase +[0-9.]+ ms, peak memory [0-9.]+ MB$" err
    done
    grep -Eq '^fold +[1-9]' err
    grep -Eq '^bound +100.0% of' err
    expect 0 kiln build -O0 --stats main.php -o app.kiln
    test "$(grep -Ec '^(fold|analyze)' err)" = 0
}

test_a_disabled_pass_does_nothing() {
    script main.php 'function f() { $a = 20; return $a + 22; } echo f();'
    expect 0 kiln run --stats --disable-pass fold main.php
    test "$(cat out)" = 42
    grep -Eq '^fold +0 ' err
    expect 2 kiln build --disable-pass unroll main.php -o app.kiln
    grep -q "there is no pass 'unroll'; the passes are shake, " err
}

test_dump_after_stops_at_the_pass() {
    script main.php 'function f() { $a = 20; return $a + 22; }'
    expect 0 kiln build --dump-after bind main.php -o app.kiln
    grep -q ' Add ' out
    expect 0 kiln build --dump-after fold main.php -o app.kiln
    grep -q ' Push 42' out
}

test_a_build_says_what_keeps_its_world_open() {
    script main.php $'echo 1;\neval($argv[1]);'
    expect 0 kiln build --no-preeval main.php -o app.kiln
    holds err "$PWD/main.php:3: note: eval keeps the program open to late code"
    for option in --quiet --closed-world -O1; do
        expect 0 kiln build --no-preeval "$option" main.php -o app.kiln
        test ! -s err
    done
}

test_a_closed_world_refuses_late_code() {
    script main.php 'try { eval($argv[1]); } catch (Error $e) { echo $e->getMessage(), "\n"; }'
    expect 0 kiln run --closed-world main.php 'echo "ran";'
    grep -q -- --closed-world out
}

shaken_program() {
    script main.php 'function unused() { return new Orphan(fn() => 1); }
        class Orphan { const LIST = [Base::class, PHP_EOL]; function lost() {} }
        #[Attribute] class Tag { function __construct(public $value) {} }
        class Base { static function greet() { return (new class { public $text = "hello" . PHP_EOL; })->text; } }
        class Child extends Base { function __construct(#[Tag(PHP_EOL . "tag")] public $field = 0) {} }
        function by_string() { return "string\n"; }
        function computed() { return "computed\n"; }
        if ($argc) { function conditional() {} }
        foreach ([["Child::greet"], ["\\by_string"]] as [$callable]) echo $callable();
        echo trim((new ReflectionProperty("Child", "field"))->getAttributes()[0]->newInstance()->value), "\n";
        echo function_exists($argv[1]) ? $argv[1]() : "gone\n";'
}

test_only_a_promised_closed_world_loses_what_nothing_names() {
    shaken_program
    expect 0 kiln build main.php -o app.kiln
    expect 0 kiln-run app.kiln computed
    holds out hello string tag computed
    expect 0 kiln build --closed-world main.php -o app.kiln
    expect 0 kiln-run app.kiln computed
    holds out hello string tag gone
    expect 0 kiln dump app.kiln
    test "$(grep -Ec 'unused"|Orphan|lost|conditional' out)" = 0
}

test_keep_names_further_roots() {
    shaken_program
    expect 0 kiln build --closed-world --keep COMPUTED,unused main.php -o app.kiln
    expect 0 kiln-run app.kiln computed
    holds out hello string tag computed
    expect 0 kiln dump app.kiln --func Orphan::lost
}

test_a_program_that_lists_its_declarations_keeps_them() {
    script main.php 'function hidden() {} echo get_defined_functions()["user"][0], "\n";'
    expect 0 kiln run --closed-world main.php
    holds out hidden
}

test_a_build_reports_what_is_missing() {
    script main.php 'namespace App;
        new Optional\Library;
        local(); shared(); strlen(new Own); new \ArrayObject;
        curl_init(); curl_init();
        class Own extends \PDO { function f(\Typed $x) { return $x instanceof \Tested ? \Statics::$a : 0; } }
        function local() {}'
    script lib/shared.php 'function shared() {}'
    local lacks='warning: neither Kiln nor the program has the'
    for level in -O0 -O1 -O2; do
        expect 0 kiln build --no-preeval "$level" main.php lib -o app.kiln
        holds err "main.php:5: $lacks function curl_init (extension curl)" "main.php:6: $lacks class Statics" \
            "main.php:6: $lacks class PDO (extension PDO)" "main.php:3: $lacks class App\\Optional\\Library"
    done
    expect 0 kiln build --no-preeval --quiet main.php lib -o app.kiln
    test ! -s err
}

test_guarded_uses_are_not_reported() {
    script main.php 'if (function_exists("first")) { first(); second(fn() => third()); } else { unguarded(); }
        function early() { if (!class_exists(Fourth::class, false)) return; new Fifth; }
        if (!function_exists("strlen")) sixth();
        if (defined("SEVENTH") && seventh()) { class Eighth extends Ninth { function f() { tenth(); } } }
        $has_gmp = extension_loaded("gmp");
        if ($has_gmp) gmp_add(1, 2);'
    expect 0 kiln build --no-preeval main.php -o app.kiln
    holds err 'main.php:2: warning: neither Kiln nor the program has the function unguarded'
}

test_the_report_is_short() {
    script main.php "$(printf 'missing%s();\n' {1..25})"
    expect 0 kiln build --no-preeval main.php -o app.kiln
    test "$(wc -l <err)" = 21
    grep -qx 'kiln: warning: 5 more names are missing' err
}

test_a_disabled_builtin_is_replaced_only_if_the_build_knew() {
    script main.php 'if (!function_exists("ord")) { function ord($text) { return "mine"; } }
        function f($text) { $code = ord($text); return $code; } echo f("a");'
    expect 0 kiln build main.php -o app.kiln
    expect 255 kiln run -d disable_functions=ord app.kiln
    grep -q 'Cannot replace the disabled function ord(): give disable_functions to the build too' out
    expect 0 kiln build -d disable_functions=ord main.php -o app.kiln
    expect 0 kiln run -d disable_functions=ord app.kiln
    test "$(cat out)" = mine

    script main.php 'function ord($text) { return "mine"; } echo ord("a"), strlen("a");'
    expect 0 kiln build main.php -o app.kiln
    expect 0 kiln run -d disable_functions=ord app.kiln
    test "$(cat out)" = mine1
}

test_a_prepended_file_is_late_code() {
    script main.php 'function kind($value) { return is_int($value) ? "int " : "other "; } echo kind(1);'
    script first.php 'register_shutdown_function(function () { echo kind("a"); });'
    expect 0 kiln run -d auto_prepend_file=first.php main.php
    test "$(cat out)" = 'int other '
    expect 0 kiln build main.php -o app.kiln
    expect 255 kiln run -d auto_prepend_file=first.php app.kiln
    grep -q 'Cannot run .*first.php, which is not in the repo' out
}

test_an_element_in_place_of_a_typed_property_has_its_type() {
    script main.php 'class Bag extends ArrayObject { public int $size; function read() { return is_int($this->size); } }
        new Bag(["size" => "text"], ArrayObject::ARRAY_AS_PROPS)->read();'
    expect 255 kiln run main.php
    grep -q 'Cannot assign string to property Bag::$size of type int' out
}

test_a_sealed_world_records_the_types_of_private_properties() {
    script main.php 'class Counter { private $count = 0; function reset() { $this->count = "none"; } } new Counter;'
    expect 0 kiln build main.php -o app.kiln
    kiln dump app.kiln | grep -Eq 'property "count" .* inferred int\|(static.)?string'
    expect 0 kiln build --hosted main.php -o app.kiln
    test "$(kiln dump app.kiln | grep -c inferred)" = 0
}

test_large_functions_build_in_time() {
    kiln run /dev/stdin >main.php <<<'<?php
        function repeat($form) { for ($i = 1; $i <= 20000; $i++) echo str_replace("#", $i, $form), "\n"; }
        echo "<?php function arms(\$x) { switch (\$x) {"; repeat("case #: \$y = #; break;");
        echo "} if (!\$x) {}"; repeat("elseif (\$x == #) \$y += #;");
        echo "\$v = \$y;"; repeat("\$v# = \$v; \$v = \$v# + 1;");
        echo "return \$v"; repeat(". \$x . \"#\""); echo "; }";
        echo "function nest() {"; for ($i = 0; $i < 150; $i++) echo "for (\$i$i = 0; \$i$i < 9; \$i$i++) "; echo "; }";
        repeat("function f#() { return #; }");
        echo "echo strlen(arms(f7()));";'
    expect 0 timeout 60 kiln run main.php
    test "$(cat out)" = 108899
}
