# Tests of very large and of hostile inputs, for test/run-commands.
# shellcheck shell=bash disable=SC2016,SC2154 # The dollars in single quotes are PHP's, and $root is the runner's.

# within SECONDS STATUS COMMAND...: the limit is on processor time, so that load does not decide.
within() {
    (ulimit -t "$1" && expect "${@:2}")
}

test_colliding_keys_take_linear_time() {
    within 20 0 kiln run "$root/test/limits/collisions.php"
    diff -u "$root/test/limits/collisions.out" out
}

test_colliding_keys_of_a_literal_are_found_in_the_repo() {
    local i keys=
    for ((i = 1; i <= 200; i++)); do
        keys+="$i << 50 => $i, "
    done
    script main.php "\$map = [$keys 'name' => 0];"'
        echo $map[$argc << 57], " ", $map["name"], " ", json_encode(isset($map[$argc])), "\n";
        $map[$argc] = 1;
        echo array_sum($map), "\n";'
    expect 0 kiln build main.php -o one.kiln
    expect 0 kiln build main.php -o two.kiln
    cmp one.kiln two.kiln
    expect 0 kiln verify one.kiln
    expect 0 kiln-run one.kiln
    holds out '128 0 false' 20101
}

# large SHAPE COUNT SECONDS: the generated program builds in that time, and works.
large() {
    kiln run -d memory_limit=-1 "$root/test/limits/generate.php" "$1" "$2" >"$1.php"
    within "$3" 0 kiln build --quiet "$1.php" -o large.kiln
    within "$3" 0 kiln-run -d memory_limit=-1 large.kiln
    holds out ok
}

# The time allows for a sanitizer. KILN_LARGE=100000 is a harder test.
test_large_constructs_build() {
    local shape
    for shape in $(kiln run "$root/test/limits/generate.php"); do
        large "$shape" "${KILN_LARGE:-5000}" 10
    done
}

test_sizes_that_the_manual_promises_build() {
    large switch 20000 10
    large elseif 20000 10
    large concatenation 100000 10
    large globals 100000 10
    large conditional-arguments 20000 10
}

# refused TEXT ARGUMENT...: the build fails with that message, in 2 seconds and, but for a sanitizer, in 512 MiB.
refused() {
    (
        ! can_limit_memory || ulimit -v 524288
        within 2 1 kiln build -j1 "${@:2}" -o refused.kiln
    )
    grep -q "$1" err
    [[ ! -e refused.kiln ]]
}

can_limit_memory() {
    ! grep -qa '__[at]san_init' "$(command -v kiln)"
}

test_huge_file_is_refused_unread() {
    script main.php ''
    truncate -s 5G huge.php huge.kasm
    refused 'larger than the limit of 1 GiB' huge.php
    refused 'larger than the limit of 1 GiB' huge.kasm
    refused 'larger than the limit of 1 GiB' main.php --embed huge.php
}

test_deep_nesting_is_refused() {
    local opening
    for opening in '(' '[' '{' '!' 'f(' '$a = ' 'fn() => ' 'if (1) ' '"{$a[' 'function () {' 'try {' '$a ?? '; do
        { echo '<?php' && yes "$opening" | head -n 200000; } >deep.php
        refused 'nested more than 3000 levels deep' deep.php
    done
}

test_nesting_within_the_limit_builds() {
    script nest.php '[, $opening, $closing] = $argv;
        echo "<?php \$a = 0;", str_repeat($opening, 900), "exit(\$argc + 2)", str_repeat($closing, 900), ";";'
    local pair
    for pair in '[|]' 'max(0,|)' '$a ? 0 : (|)' 'if ($argc) {|;}' 'for (;; $a++) {|;}' 'try {|;} finally { $a++; }' \
        'foreach ($argv as $a) {|;}' '(fn() => |)()'; do
        kiln run nest.php "${pair%|*}" "${pair#*|}" >nested.php
        within 10 0 kiln build --quiet --no-preeval nested.php -o nested.kiln
        within 10 3 kiln-run nested.kiln
    done
}

test_nested_code_compiles_where_the_stack_is_short() {
    script main.php 'function nested($last) { echo eval("return " . str_repeat("(fn() => max(0, ", 700) . $last . str_repeat("))()", 700) . ";"), "\n"; }
        (new Fiber(nested(...)))->start(1);
        function descend() { try { return array_map("descend", [0])[0] - 1 ?: nested(2) ?? -1; } catch (Error) { return 20; } }
        descend();'
    within 10 0 kiln run main.php
    holds out 1 2
}

test_late_code_that_declares_nothing_is_freed() {
    can_limit_memory || return 0
    script main.php 'function run($from, $to) {
            for ($i = $from; $i < $to; $i++) $sum = eval("for (\$n = 0; \$n < 9; \$n++); return $i + \$n;");
            return getrusage()["ru_maxrss"];
        }
        $before = run(0, 10000);
        echo run(10000, 40000) - $before < 4096 ? "steady" : "growing", "\n";'
    expect 0 kiln run main.php
    holds out steady
}

test_late_code_that_runs_twice_is_remembered_within_bounds() {
    can_limit_memory || return 0
    script main.php 'function run($from, $to) {
            for ($padding = str_repeat(" ", 200000); $from < $to; $from++) eval("$padding $from;") ?? eval("$padding $from;");
            return getrusage()["ru_maxrss"];
        }
        $before = run(0, 60);
        echo run(60, 260) - $before < 8192 ? "steady" : "growing", "\n";'
    expect 0 kiln run main.php
    holds out steady
}

test_build_without_enough_memory_says_so() {
    can_limit_memory || return 0
    { echo '<?php [' && yes '[1],' | head -n 8000000 && echo '];'; } >table.php
    refused 'kiln: out of memory' table.php
}

test_fuzz_targets_take_their_seeds() {
    local target
    "$root/test/fuzz/write-seeds" kiln seeds
    for target in seeds/*; do
        fuzz-replay "${target#*/}" "$target"/*
    done
}
