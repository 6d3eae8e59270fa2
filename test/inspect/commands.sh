# shellcheck shell=bash disable=SC2016,SC2154 # test/run-commands reads this file, and sets `root`.
# The tests of .kasm inputs, kiln dump and damaged repos.

# Uses most of what a unit can hold.
varied_program() {
    script lib.php 'enum Suit: string { case Hearts = "h"; }
        trait Named { public string $name = "n" { set => strtoupper($value); } }
        final class Cart { use Named; const LIMIT = PHP_INT_SIZE * 2;
            function items(int $from = 1, ...$rest): Generator {
                foreach ([1, 2.5, "x\xff"] as $key => $item) try { yield $key => $item; } finally { echo "."; } } }'
    script main.php 'require __DIR__ . "/lib.php"; $cart = new Cart; $cart->name = "a";
        $show = function ($item) use (&$count) { static $calls = 0; echo match ($item) { 1 => "one", default => ++$calls }; };
        foreach ($cart->items() as $item) $show($item);
        try { intdiv(1, 0); } catch (Error $e) { echo $e->getLine(), $cart->name, Cart::LIMIT, Suit::Hearts->value, "\n"; }'
}

test_dump_assembles_to_the_same_program_at_each_level() {
    varied_program
    for level in 0 1 2; do
        expect 0 kiln build "-O$level" main.php -o "$level.kiln"
    done
    rm main.php lib.php
    for level in 0 1 2; do
        kiln dump "$level.kiln" >dump.kasm
        expect 0 kiln build -O0 dump.kasm -o again.kiln
        diff <(grep -v '^//' dump.kasm) <(kiln dump again.kiln | grep -v '^//')
        ((level)) || cmp 0.kiln again.kiln
        expect 0 kiln run dump.kasm
        holds out one.1.2.5A16h
    done
}

test_dump_keeps_the_files_of_a_repo() {
    script src/main.php 'echo bin2hex(file_get_contents(__DIR__ . "/data.bin")), " ", filesize(__FILE__), "\n";'
    printf 'a\0\xff' >src/data.bin
    size=$(wc -c <src/main.php)
    expect 0 kiln build -O0 src/main.php --embed src/data.bin -o app.kiln
    rm -r src
    kiln dump app.kiln >dump.kasm
    expect 0 kiln build -O0 dump.kasm -o again.kiln
    cmp app.kiln again.kiln
    expect 0 kiln-run again.kiln
    holds out "6100ff $size"
}

test_assembly_and_php_call_each_other() {
    script main.php 'function twice($n) { return 2 * $n; } require __DIR__ . "/lib.calc"; echo apply(21), "\n";'
    printf '%s\n' 'kasm 1' 'unit "other.calc"' 'unit "lib.calc"' \
        'function "apply" { param "n"; PushFunction "twice"; Pass 0, -, $n; Call 1; Return }' >lib.kasm
    expect 0 kiln build main.php lib.kasm -o app.kiln
    expect 0 kiln-run app.kiln
    holds out 42
    printf 'kasm 1\nunit "main.php"\n' >clash.kasm
    expect 1 kiln build main.php clash.kasm -o app.kiln
    grep -q 'clash.kasm:2: the unit .*main.php is in the build already' err
}

test_assembly_errors_show_their_place() {
    printf 'kasm 1\nmain {\n    Pop at 70\n    Throw 1\n}\n' >bad.kasm
    expect 1 kiln build bad.kasm -o app.kiln
    holds err 'bad.kasm:3:5: error: function {main}: block 0, instruction 0 (Pop): it pops 1 cells, but the stack has 0' \
        '    Pop at 70' '    ^'
    expect 1 kiln run bad.kasm
    grep -q 'bad.kasm:3:5: error' err
}

# In the manual, a block that is marked `kasm` is a program, and the next that is marked `output` is what it prints.
test_examples_in_the_kasm_manual_run() {
    awk '/^```kasm$/ { file = ++count ".kasm"; next } /^```output$/ { file = count ".out"; next }
         /^```/ { file = "" } file { print >file }' "$root/docs/kasm.md"
    for example in *.kasm; do
        for level in 0 2; do
            expect 0 kiln run "-O$level" "$example"
            diff -u "${example%.kasm}.out" out
        done
    done
}

test_opcode_reference_is_current() {
    kiln opcodes | diff -u "$root/docs/opcodes.md" - || { echo 'run: kiln opcodes > docs/opcodes.md' && false; }
}

test_extension_reference_is_current() {
    kiln extensions | diff -u "$root/docs/extensions.md" - || { echo 'run: kiln extensions > docs/extensions.md' && false; }
}

test_dump_filters_suggest_near_names() {
    varied_program
    expect 0 kiln build main.php -o app.kiln
    expect 1 kiln dump app.kiln --func item
    holds err "kiln: app.kiln: there is no function 'item'; did you mean 'Cart::items'?"
    test ! -s out
    expect 1 kiln dump app.kiln --unit lob.php
    holds err "kiln: app.kiln: there is no unit 'lob.php'; did you mean '$PWD/lib.php'?"
    expect 2 kiln dump app.kiln --format xml
}

test_dump_formats_are_read_by_other_programs() {
    varied_program
    script count.php '$dump = json_decode(file_get_contents("app.json"), flags: JSON_THROW_ON_ERROR);
        echo count($dump->units), " ", $dump->units[1]->classes[2]->name, "\n";'
    expect 0 kiln build main.php -o app.kiln
    kiln dump app.kiln --format json >app.json
    expect 0 kiln run count.php
    holds out '2 Cart'
    if command -v dot >/dev/null; then
        kiln dump app.kiln --format dot >app.dot
        expect 0 dot -Tsvg app.dot
        grep -q 'Cart::items' out
    fi
}

test_dump_has_colour_only_on_a_terminal() {
    script main.php 'echo 1;'
    expect 0 kiln build main.php -o app.kiln
    expect 0 kiln dump app.kiln
    test "$(grep -c $'\033' out)" = 0
    if type -P script >/dev/null; then
        TERM=xterm NO_COLOR='' command script -qec 'kiln dump app.kiln' /dev/null >out </dev/null
        grep -q $'\033\\[1mEcho' out
    fi
}

test_bad_repos_get_one_line_from_every_command() {
    script main.php 'function late() { return "'"$(printf 'x%.0s' {1..2000})"'"; } echo strlen(late());'
    expect 0 kiln build -O0 main.php -o app.kiln
    overwrite() {
        cp app.kiln "$1"
        printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
    }
    : >empty.kiln
    cp main.php foreign.kiln
    head -c 700 app.kiln >cut.kiln
    overwrite changed.kiln 1200 y
    overwrite huge.kiln 28 '\xff\xff\xff\x7f'
    overwrite version.kiln 8 '\xfe'
    for command in 'kiln verify' 'kiln dump' 'kiln run' kiln-run; do
        for repo in empty foreign cut changed huge version; do
            # shellcheck disable=SC2086 # The command has two words.
            expect 1 $command $repo.kiln
            test "$(wc -l <err)" = 1
            if [[ $repo == version ]]; then grep -q rebuild err; else grep -Eq '(header|section), offset [0-9]+: ' err; fi
        done
    done
}

test_a_damaged_doc_comment_is_found_when_reflection_reads_it() {
    local padding offset
    printf -v padding '%1100s' ''
    script main.php "/** $padding marker $padding */ function documented(): string { return 'ran'; }"'
        echo documented(), "\n"; if ($argc > 1) echo strlen(new ReflectionFunction($argv[1])->getDocComment()), "\n";'
    kiln build --quiet main.php -o app.kiln
    expect 0 kiln run app.kiln documented
    holds out ran 2215
    offset=$(grep -abo marker app.kiln | cut -d: -f1)
    printf M | dd of=app.kiln bs=1 seek="$offset" conv=notrunc status=none
    expect 0 kiln run app.kiln
    expect 1 kiln run app.kiln documented
    grep -q 'damaged repo: strings section' err
}
