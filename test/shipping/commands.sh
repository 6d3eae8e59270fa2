# shellcheck shell=bash
# Tests of executables, debug files and profiles, for test/run-commands.
# shellcheck disable=SC2016 # The dollars in single quotes are PHP's.

has_compiler() {
    nm "$1" | grep ' php_compile$' >/dev/null
}

test_executable_takes_every_argument_and_its_settings() {
    script src/main.php 'echo implode(" ", $argv), " ", 1 / 3, " ", preg_match("/a+/", $argv[1]), "\n"; exit(3);'
    CC=false expect 0 kiln build --exe -d precision=3 src/main.php -o app
    rm -r src
    expect 3 ./app --help -d precision=5 --version
    holds out './app --help -d precision=5 --version 0.333 0'
    expect 3 kiln run -d precision=5 app a
    holds out 'app a 0.33333 1'
    expect 0 kiln verify app
    expect 1 has_compiler app
    readelf -d app | grep NEEDED | expect 1 grep -vE '\[(libc|libm|libpthread|libdl|ld-linux.*|libasan|libubsan)\.so'
}

test_executable_loads_no_library_later() {
    script main.php 'echo crypt($argv[1], "ab"), " ", md5($argv[1]), " ", mb_strtoupper("é$argv[1]"), "\n";
        preg_match_all("~/(lib[a-z0-9+-]+)\\.so~", file_get_contents("/proc/self/maps"), $found);
        echo implode(" ", array_unique($found[1])), "\n";'
    expect 0 kiln build --exe main.php -o app
    expect 0 ./app a
    grep -q '^abxxB7HlIeckU 0cc175b9c0f1b6a831c399e269772661 ÉA$' out
    grep -qw libc out
    mv out libraries
    expect 1 grep -E 'crypt|nettle|unistring|pcre|mimalloc|dwarf' libraries
}

test_executable_has_the_compiler_for_late_code() {
    script late.php 'eval("assert(print(\"asserted\")); echo $argv[1], PHP_EOL;");'
    expect 0 kiln build --exe -d zend.assertions=-1 late.php -o app
    expect 0 ./app '6 * 7'
    holds out 42
    has_compiler app
    expect 0 kiln build --exe --closed-world late.php -o app
    expect 1 has_compiler app

    script tokens.php 'echo count(token_get_all($argv[1], TOKEN_PARSE)), "\n";'
    expect 0 kiln build --exe tokens.php -o app
    expect 0 ./app '<?php f();'
    holds out 5
}

test_executable_without_its_repo_says_so() {
    script main.php 'echo "ran\n";'
    expect 0 kiln build --exe main.php -o app
    truncate -s -1 app
    expect 1 ./app
    grep -q 'cannot read the program at the end of this file' err
}

test_missing_runtime_is_named() {
    script main.php ''
    cp "$(command -v kiln)" .
    expect 1 ./kiln build --exe main.php -o app
    grep -q 'needs the runtime exe-plain' err
    test ! -e app
}

# share FOLDED PATTERN: the percentage of the time that is in the stacks that match.
share() {
    awk -v pattern="$2" '{ all += $NF } $0 ~ pattern { part += $NF } END { print int(100 * part / all) }' "$1"
}

test_profile_sees_leaves_builtins_generators_and_fibers() {
    script main.php 'function leaf(int $n): int {
            for ($i = 0; $i < 300; $i++) $n = ($n * 31 + $i) % 1000003;
            return $n;
        }
        function busy(Closure $work): void {
            for ($end = cpu() + 80000; cpu() < $end;) for ($i = 0; $i < 200; $i++) $work();
        }
        function cpu(): int { $used = getrusage(); return $used["ru_utime.tv_sec"] * 1000000 + $used["ru_utime.tv_usec"]; }
        function numbers(): Generator { $text = str_repeat("x", 9999); while (true) yield md5($text); }
        $n = $argc;
        busy(function () use (&$n) { $n = leaf($n); });
        $numbers = numbers();
        (new Fiber(fn () => busy(fn () => $numbers->next())))->start();
        chdir("/");
        exit(3);'
    for after in 200 0; do
        expect 3 kiln run -d kiln.stitch_after=$after --profile run.profile main.php
        kiln report --format folded run.profile >stacks
        (($(share stacks ';Fiber::start;.*;busy;.*;numbers;md5 ') > 25))
        # The sanitizers, like -O0, keep the frame of the interpreter out of its registers.
        if grep -qE '^(SANITIZER_CFLAGS = .|CFLAGS =.*-O0)' "$(dirname "$(command -v kiln)")/Makefile"; then
            continue
        fi
        (($(share stacks '^.main:[^;]*;busy;.closure:[^;]*;leaf ') > 25))
        expect 0 kiln report --top 2 run.profile
        grep -q "  $PWD/main.php:3  leaf$" out
    done
}

sample_profile() {
    printf '%b\n' 'kiln profile 1' '[functions]' '1\t{main:/a.php}\t/a.php' '3\tf;g\t/a.php' '0\tmd5\t' '[other]' 'text' \
        '[calls]' '0\t1\t9\t10' '1\t2\t4\t0' '2\t2\t5\t20' '3\t3\t0\t40' '2\t2\t6\t30' '[end]'
}

test_report_adds_up_recursion_and_lines() {
    sample_profile >run.profile
    expect 0 kiln report --top 2 run.profile
    holds out '100 ms of processor time' \
        '' '  self      ms   total      ms  function, by own time' \
        ' 50.0%      50   90.0%      90  f;g  /a.php:3' ' 40.0%      40   40.0%      40  md5' \
        '' '  self      ms   total      ms  function, by total time' \
        ' 10.0%      10  100.0%     100  {main:/a.php}' ' 50.0%      50   90.0%      90  f;g  /a.php:3' \
        '' '  self      ms  line, with the builtins that it calls' \
        ' 60.0%      60  /a.php:5  f;g' ' 30.0%      30  /a.php:6  f;g'
    expect 0 kiln report --format folded run.profile
    holds out '{main:/a.php} 10' '{main:/a.php};f,g;f,g 50' '{main:/a.php};f,g;f,g;md5 40'
}

# refuses_profile SED-SCRIPT MESSAGE
refuses_profile() {
    sample_profile | sed "$1" >bad
    expect 1 kiln report bad
    holds err "kiln: bad:$2"
}

test_damaged_profile_is_refused_with_its_line() {
    refuses_profile 1d "1: not a profile: it does not start with 'kiln profile 1'"
    refuses_profile 1s/1/2/ "1: this Kiln reads only 'kiln profile 1': record the profile again"
    refuses_profile '4s/\t.*//' '4: damaged profile: expected a line, a name and a path'
    refuses_profile 9s/10/99999999999/ '9: damaged profile: expected four numbers'
    refuses_profile 10s/1/2/ '10: damaged profile: the caller is not on an earlier line'
    refuses_profile 10s/2/4/ '10: damaged profile: there is no such function'
    refuses_profile '$d' '13: damaged profile: the file ends before [end]'
    script main.php 'echo "ran\n";'
    expect 1 kiln run --profile missing/run.profile main.php
    test ! -s out
    expect 2 kiln run --profile main.php main.php
}

thrower() {
    script cart.php 'namespace Shop;
        class Cart {
            function total(int $count): int {
                echo $unset;
                throw new \Exception("none of $count");
            }
        }'
    script main.php 'require __DIR__ . "/cart.php";
        #[Deprecated] const LATE = new stdClass;
        try { (new Shop\Cart)->total([LATE]); } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
        try { intdiv(1, 0); } catch (Error $e) { echo json_encode([$e->getFile(), $e->getLine()]), "\n"; }
        echo (new ReflectionMethod("Shop\Cart::total"))->getStartLine(), " ", __LINE__, "\n";
        array_map((new Shop\Cart)->total(...), [$argc]);'
}

test_symbolize_restores_what_a_split_repo_prints() {
    thrower
    expect 0 kiln build main.php -o whole.kiln
    expect 255 kiln-run whole.kiln
    mv out wanted
    for options in -O0 -O2 --exe; do
        expect 0 kiln build --split-debug $options main.php -o app.kiln
        expect 0 kiln verify app.kiln
        expect 255 kiln-run app.kiln
        grep -q "^#1 $PWD/main.php(0x4[0-9a-f]*): array_map" out
        kiln symbolize app.kiln <out | diff -u wanted -
    done
}

test_debug_file_is_dwarf() {
    thrower
    expect 0 kiln build main.php -o whole.kiln
    expect 0 kiln build --split-debug main.php -o app.kiln
    (($(wc -c <app.kiln) < $(wc -c <whole.kiln)))
    expect 255 kiln-run app.kiln
    local address
    address=$(sed -n 's/.*thrown in .* on line //p' out)
    expect 0 addr2line -f -e app.kiln.debug "$address"
    holds out 'Shop\Cart::total' "$PWD/cart.php:6"
    expect 0 dwarfdump -a app.kiln.debug
    grep -q 'DW_AT_name *Shop.Cart::total' out
    expect 0 kiln symbolize app.kiln "$address"
    holds out "Shop\\Cart::total at $PWD/cart.php:6:23"
    expect 0 kiln symbolize app.kiln <<<"at $address, of $((address)) bytes"
    holds out "at $PWD/cart.php:6, of $((address)) bytes"
    expect 1 kiln symbolize app.kiln 0x12
    holds err "kiln: '0x12' is not an address in the repo's code"
}

test_debug_file_of_another_build_is_refused() {
    script main.php 'echo $argc;'
    expect 0 kiln build --split-debug main.php -o old.kiln
    script main.php ' echo $argc;'
    expect 0 kiln build --split-debug main.php -o app.kiln
    expect 1 kiln symbolize --debug-file old.kiln.debug app.kiln </dev/null
    grep -q '^kiln: old.kiln.debug: it is from another build' err
    truncate -s 400 app.kiln.debug
    expect 1 kiln symbolize app.kiln </dev/null
    grep -q '^kiln: app.kiln.debug: not a sound debug file' err
    expect 0 kiln build main.php -o app.kiln
    expect 1 kiln symbolize app.kiln </dev/null
    grep -q 'was not built with --split-debug' err
}

test_failed_split_build_leaves_the_old_pair() {
    script main.php 'echo $argc;'
    expect 0 kiln build --split-debug main.php -o app
    grep -q "^$PWD/main.php:2: note: build-time evaluation" err
    cp app.debug old.debug
    cp "$(command -v kiln)" .
    script main.php ' echo $argc;'
    expect 1 ./kiln build --split-debug --exe main.php -o app
    cmp app.debug old.debug
    expect 0 kiln symbolize app </dev/null
    expect 1 kiln build --split-debug main.php --embed old.debug -o old
    holds err 'kiln: the debug file old.debug is also an input'
    expect 2 kiln build main.php --embed old.debug -o old.debug
    mkdir new.debug
    expect 1 kiln build --split-debug main.php -o new
    test ! -e new
    test -z "$(find . -name '*.tmp')"
}

test_symbolize_restores_the_lines_of_a_report() {
    script main.php 'function spin(int $n): int {
            for ($i = 0; $i < 5000000; $i++) $n = ($n * 31 + $i) % 1000003;
            return $n;
        }
        for ($end = hrtime(true) + 5e7; hrtime(true) < $end;) spin($argc);'
    expect 0 kiln build --split-debug main.php -o app.kiln
    expect 0 kiln run --profile run.profile app.kiln
    kiln report run.profile | kiln symbolize app.kiln >out
    grep -qE "  $PWD/main.php:[236]  " out
    mv out report
    expect 1 grep -E 'main.php:[0-9]{2}' report
}
