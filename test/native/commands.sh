# shellcheck shell=bash
# Tests of --native, for test/run-commands.
# shellcheck disable=SC2016 # The dollars in single quotes are PHP's.
# shellcheck disable=SC2154 # `root` and `scratch` are the runner's.

export XDG_CACHE_HOME=$scratch/cache

# same_as_bytecode COMMAND...: for each argument of mixed.php.
same_as_bytecode() {
    for kind in int huge float string odd; do
        kiln run -O0 "$root/test/native/mixed.php" "$kind" >expected
        expect 0 "$@" "$kind"
        diff -u expected out
    done
}

test_native_code_survives_misleading_training() {
    for kind in int odd; do
        expect 0 kiln build --native --train "$kind" "$root/test/native/mixed.php" -o app.kiln
        grep -qE 'compiled [1-9][0-9]* functions' err
        same_as_bytecode kiln-run app.kiln
    done
    expect 0 kiln verify app.kiln
    nm app.kiln | grep -q ' php_Tracked__twice_\| php_work_'
}

test_native_code_for_everything_is_linked_into_an_executable() {
    expect 0 kiln build --exe --native=all "$root/test/native/mixed.php" -o app
    nm app | grep -q ' php_combine_'
    same_as_bytecode ./app
}

test_frameless_code_fails_without_a_trace() {
    for reach in --native --native=all; do
        expect 0 kiln build "$reach" --train usual "$root/test/native/frameless.php" -o app.kiln
        for name in power divisor count_down nested Link__last ended_at_the_end; do
            nm app.kiln | grep -q " php_${name}_.*_frameless"
        done
        expect 255 kiln-run app.kiln odd
        diff -u "$root/test/native/frameless.out" out
    done
}

test_loops_survive_other_lists_than_they_expect() {
    expect 0 kiln build --native --train usual "$root/test/native/lists.php" -o app.kiln
    expect 0 kiln-run app.kiln odd
    diff -u "$root/test/native/lists.out" out
}

test_native_code_runs_and_names_its_source() {
    script main.php 'function spin(int $n) { $x = 1;
        for ($i = 0; $i < $n; $i++) $x = ($x * 31 + $i) % 1000003;
        return $x; }
        echo spin((int) $argv[1]), "\n";'
    expect 0 kiln run --profile trained main.php 1000
    expect 0 kiln build --native --use-profile trained main.php -o app.kiln
    addr2line -e app.kiln "$(nm app.kiln | awk '/ php_spin_[0-9a-f]*$/ { print $1 }')" | grep -q "^$PWD/main.php:2"
    expect 0 kiln run --profile sampled app.kiln 20000000
    kiln run main.php 20000000 | diff - out
    kiln report --format folded sampled | grep -q 'spin [0-9]'
}

test_untrained_native_code_has_all_its_callees_or_is_left_out() {
    script main.php 'function fifth($n) { return $n + 1; }
        function fourth($n) { return fifth($n); }
        function third($n) { return fourth($n); }
        function second($n) { return third($n); }
        function first($n) { return second($n); }
        function closed($n) { for ($i = 0; $i < 100; $i++) $n = first($n); return $n; }
        function apply($f, $n) { return $f($n); }
        function open($f, $n) { for ($i = 0; $i < 100; $i++) $n = apply($f, $n); return $n; }
        echo closed($argc), " ", open($argv[1], $argc), "\n";'
    expect 0 kiln build --native --disable-pass inline main.php -o app.kiln
    nm app.kiln | sed -n 's/.* php_\([a-z]*\)_[0-9a-f]*$/\1/p' | sort -u >names
    holds names closed fifth first fourth second third
    expect 0 kiln-run app.kiln fifth
    holds out '102 102'
}

test_native_objects_are_cached() {
    script main.php 'for ($i = $sum = 0; $i < $argc * 100; $i++) $sum += $i; echo $sum, "\n";'
    expect 0 kiln build --native main.php -o app.kiln
    expect 0 kiln build --native main.php -o again.kiln
    grep -qE 'in ([0-9]+) files of which \1 were cached' err
    cmp app.kiln again.kiln
}

test_damaged_native_code_is_refused() {
    script main.php 'for ($i = $sum = 0; $i < $argc * 100; $i++) $sum += $i; echo $sum, "\n";'
    expect 0 kiln build --native main.php -o app.kiln
    printf damage | dd of=app.kiln bs=1 seek=4400 conv=notrunc status=none
    for command in run verify; do
        expect 1 kiln "$command" app.kiln
        holds err 'kiln: app.kiln: damaged repo: the machine code at its start does not match its checksum'
    done
}

test_native_code_takes_no_text_as_code() {
    local name='a"b\c $(touch x) */ ??/.php'
    script "$name" 'class é { static function ü($n) { for ($s = ""; $n--;) $s .= "\"; abort(); /*"; return strlen($s); } }
        echo é::ü($argc * 100), "\n";'
    expect 0 kiln build --native=all "$name" -o app.kiln
    expect 0 kiln-run app.kiln
    holds out 1400
    [[ ! -e x ]]
}

test_native_code_covers_late_code_that_training_saw() {
    script main.php 'eval("function late(\$n) { for (\$s = 0; \$n--;) \$s += \$n $argv[1]; return \$s; }"); echo late(1000), "\n";'
    expect 0 kiln build --native --train "'* 2'" main.php -o app.kiln
    nm app.kiln | grep -q ' php_late_'
    expect 0 kiln run app.kiln '* 2'
    holds out 999000
    expect 0 kiln run app.kiln '* 3'
    holds out 1498500
}

test_native_code_stops_endless_recursion() {
    script main.php 'function down($n) { return down($n + 1) + 1; } down($argc);'
    expect 255 kiln run main.php
    mv out expected
    expect 255 kiln run --native=all main.php
    diff <(head -n 2 expected) <(head -n 2 out)
}

test_native_build_reports_its_compiler_and_profile() {
    script main.php 'for ($i = 0; $i < $argc; $i++) echo $i;'
    echo old >app.kiln
    CC=no-such-compiler expect 1 kiln build --quiet --native main.php -o app.kiln
    holds err "kiln: --native needs a C compiler, and 'no-such-compiler' was not found; set CC to one"
    CC=false expect 1 kiln build --quiet --native main.php -o app.kiln
    grep -q "^kiln: the C compiler 'false' failed" err
    expect 1 kiln build --native --use-profile main.php main.php -o app.kiln
    grep -q 'cannot use main.php' err
    expect 2 kiln build --train 5 main.php -o app.kiln
    holds app.kiln old
}
