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
