# Tests that a build which goes wrong says so, and leaves the old repo and the sources whole. For test/run-commands.
# shellcheck shell=bash disable=SC2016 # The dollars in single quotes are PHP's.

# Makes a project in app/ with an old repo, and a copy of it in whole/.
old_project() {
    script app/main.php 'echo "old\n";'
    kiln build --quiet app/main.php -o app/app.kiln
    script app/main.php "echo \$argc ? 'new' : '$(printf '%020000d' 0)';"
    cp -r app whole
}

is_whole() {
    diff -r whole app
}

# A limit on the size of files fails a write as a full disk does, and needs no root.
test_fault_full_disk() {
    old_project
    for options in -O0 --exe; do
        (ulimit -f 8 && expect 1 kiln build --quiet "$options" app/main.php -o app/app.kiln)
        holds err 'kiln: cannot write app/app.kiln: File too large'
        is_whole
    done
}

# The build reads a pipe, so it is under way once the other end opens.
test_fault_kill_while_compiling() {
    old_project
    mkfifo slow.php
    kiln build app/main.php slow.php -o app/app.kiln &
    exec 3>slow.php
    kill -KILL $!
    expect 137 wait $!
    is_whole
}

test_fault_kill_while_writing() {
    old_project
    truncate -s 32M data
    kiln build --quiet -O0 --no-preeval app/main.php --embed data -o app/app.kiln &
    local build=$! written=0
    while ((written == 0)) && kill -0 $build; do
        written=$(awk '$1 == "wchar:" { print $2 }' "/proc/$build/io") || break
    done 2>/dev/null
    kill -KILL $build 2>/dev/null || true
    wait $build 2>/dev/null || true
    kiln verify app/app.kiln
    [[ $(kiln-run app/app.kiln) == @(old|new) ]]
    cmp whole/main.php app/main.php
}

test_fault_two_builds_to_one_output() {
    old_project
    mkfifo slow.php
    kiln build --no-preeval slow.php -o app/app.kiln 2>slow.err &
    exec 3>slow.php
    expect 0 kiln build app/main.php -o app/app.kiln
    [[ $(kiln-run app/app.kiln) == new ]]
    echo slow >&3
    exec 3>&-
    wait $!
    holds slow.err 'app/app.kiln: warning: something else wrote this file during the build, which now replaces it'
    [[ $(kiln-run app/app.kiln) == slow ]]
    [[ $(ls app) == $'app.kiln\nmain.php' ]]
}

# Root may read any ordinary file, but nobody can read the start of a process's memory.
test_fault_unreadable_input() {
    old_project
    mkdir lib
    ln -s /proc/self/mem lib/secret.php
    for input in lib/secret.php lib --embed=lib; do
        expect 1 kiln build --quiet app/main.php "$input" -o app/app.kiln
        grep -q 'cannot read .*: Input/output error' err
        is_whole
    done
    expect 0 kiln build app/main.php lib --exclude secret.php -o app/app.kiln
}

test_fault_loop_of_links() {
    old_project
    mkdir lib
    ln -s ring.php lib/ring.php
    ln -s .. lib/up
    expect 1 kiln build app/main.php lib/ring.php -o app/app.kiln
    holds err 'kiln: cannot read lib/ring.php: Too many levels of symbolic links'
    expect 1 kiln build --quiet app/main.php -o lib/ring.php/app.kiln
    holds err 'kiln: cannot write lib/ring.php/app.kiln: Too many levels of symbolic links'
    is_whole
    expect 0 kiln build --no-preeval app/main.php lib -o new.kiln
    holds err "$PWD/lib/ring.php: warning: this symbolic link is part of a loop, and is left out"
}

test_fault_output_is_an_input() {
    old_project
    script other.php 'require __DIR__ . "/app/main.php";'
    ln -s app/main.php link
    for output in app/main.php link; do
        for input in app/main.php other.php; do
            expect 2 kiln build "$input" -o "$output"
            grep -q "the output $output is also an input" err
        done
    done
    expect 2 kiln build app/main.php --embed app -o app/app.kiln
    is_whole
}
