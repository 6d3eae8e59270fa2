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
