# Tests of build-time evaluation and of heap graphs, for test/run-commands.
# shellcheck shell=bash disable=SC2016,SC2154

# agrees BUILD-ARGUMENT...: builds app.kiln, with its notes in `notes`. It must run as it does without evaluation.
agrees() {
    kiln build --quiet --no-preeval "$@" -o plain.kiln
    kiln build "$@" -o app.kiln 2>notes
    kiln verify app.kiln
    kiln run plain.kiln one two >plain || echo "status $?" >>plain
    kiln run app.kiln one two >out || echo "status $?" >>out
    diff -u plain out
}

# stopped PLACE REASON
stopped() {
    grep -q "$1: note: build-time evaluation .*, as this $2" notes || { cat notes && false; }
}

test_the_stored_heap_keeps_every_kind_of_state() {
    cp "$root/test/preeval/state.php" .
    for level in -O0 -O2; do
        agrees "$level" state.php
        stopped "state.php:$(grep -n 'echo "resumed' state.php | cut -d: -f1)" prints
    done
    grep -q 'garbage ends' out
    kiln build --quiet state.php -o again.kiln
    cmp app.kiln again.kiln
}

test_nothing_of_the_outside_world_is_frozen() {
    local reading first second
    mkdir here there
    echo here >here/name
    echo there >there/name
    for reading in 'getenv("SECRET")' '$_ENV["SECRET"]' '$_SERVER["SECRET"]' '$argv[1]' '$argc' '$GLOBALS["argv"][1]' \
        '(function () { global $argv; return $argv[1]; })()' 'compact("argc")["argc"]' 'getcwd()' 'realpath(".")' \
        'file_get_contents("name")' 'fgets(STDIN)' 'file_get_contents("php://stdin")' 'ini_get("user_agent")' \
        '(string) (1 / 3)' 'hrtime(true)' 'microtime()' '(new DateTime())->format("su")' 'getmypid()' 'uniqid()' \
        'mt_rand() . mt_rand()' 'mt_srand() . mt_rand()' 'random_int(0, PHP_INT_MAX)' '(new Random\Randomizer())->nextInt()'; do
        script main.php "\$before = [1]; \$value = $reading; \$after = 2; echo \$value;"
        SECRET=hunter2 kiln build --quiet -O0 main.php -o app.kiln
        first=$(cd here && SECRET=a kiln run ../app.kiln a <name)
        second=$(cd there && SECRET=b kiln run -d user_agent=b -d precision=3 ../app.kiln b c <name)
        [[ $first != "$second" ]] || { echo "$reading is frozen" && false; }
        [[ $reading == ini_get* || $reading == '(string)'* ]] || [[ $(kiln dump --heap app.kiln) != *'$value'* ]]
        [[ $(grep -c hunter2 app.kiln) == 0 ]]
    done
}

test_a_program_acts_when_it_runs_and_not_when_it_is_built() {
    local action
    for action in "file_put_contents('$PWD/done', 'x')" "exec('touch $PWD/done')" "mkdir('$PWD/done')" \
        "new SplFileObject('$PWD/done', 'w')" "array_map('touch', ['$PWD/done'])" "error_log('x', 3, '$PWD/done')" \
        "ini_set('log_errors', 1); ini_set('error_log', '$PWD/done'); \$missing[0]"; do
        script main.php "\$before = 1; $action;"
        expect 0 kiln build main.php -o app.kiln
        [[ ! -e ./done && ! -s out ]]
        expect 0 kiln run app.kiln
        rm -r ./done
    done
}

test_a_statement_counts_whole_or_not_at_all() {
    script main.php '$count = 0;
function work(): void { $GLOBALS["count"]++; getenv("HOME"); }
work();
echo $count;'
    agrees main.php
    stopped main.php:3 'calls getenv()'
    grep -q 'main.php:4: note: build-time evaluation got up to here' notes
    [[ $(<out) == 1 ]]
}

test_a_program_resumes_inside_included_files() {
    script main.php '$outer = 1; $result = require __DIR__ . "/boot.php"; var_dump($result, get_defined_vars()["deep"], $outer);
echo count(get_included_files()), (int) fopen("php://memory", "r"); require_once __DIR__ . "/boot.php";'
    script boot.php '$outer++; require __DIR__ . "/deep.php"; return $deep;'
    script deep.php '$deep = range(1, 3); $data = file_get_contents(__DIR__ . "/data") . is_file(__FILE__);
$deep[] = getenv("NOTHING"); debug_print_backtrace(); echo $data; if (isset($fails)) throw new Exception("late");'
    echo held >data
    agrees main.php --embed data
    stopped deep.php:3 'calls getenv()'
    sed -i 's/$outer = 1;/$outer = $fails = 1;/' main.php
    agrees main.php --embed data
    grep -q 'Uncaught Exception: late' out
}

test_a_name_that_fell_back_at_build_time_stays_so() {
    script main.php 'namespace App;
function early(): string { return strrev("ab") . PHP_EOL; }
function late(): string { return ucfirst("ab") . PHP_OS; }
early() . late();
if ($on ?? true) { function strrev(): string { return "mine"; } define("App\\PHP_EOL", "mine"); }
if (!getenv("NOTHING")) { function ucfirst(): string { return "mine"; } define("App\\PHP_OS", "mine"); }
echo late(), early(), strrev(), ucfirst(), "\n";'
    agrees -O0 main.php
    stopped main.php:7 'calls getenv()'
    holds out AbLinuxba minemine
}

test_initializers_run_before_the_entry_whether_evaluated_or_not() {
    script main.php 'function first(): void { $sum = 0; $half = 0.5; for ($i = 0; $i < 9; $i++) $sum += $i; $held = new stdClass();
Log::$lines[] = getenv("NOTHING") . $sum * $half; require __DIR__ . "/part.php";
Log::$lines[] = $part . getenv("NOTHING") . spl_object_id($held); }
class Log { public static array $lines = []; }
echo implode(" ", Log::$lines), "\n";'
    script part.php '$part = "part$sum";'
    script other.php 'function second(): void { Log::$lines[] = "second"; }'
    agrees main.php other.php --init first,second --closed-world
    stopped main.php:3 'calls getenv()'
    holds out '18 part361 second'
    sed -i '3s/getenv("NOTHING")/""/' main.php
    agrees main.php other.php --init first,second
    stopped main.php:4 'calls getenv()'
    agrees main.php other.php --init first --init second --ignore-external-input
    stopped main.php:6 prints
    expect 1 kiln build main.php --init third -o app.kiln
    holds err 'kiln: --init: the program declares no function third()'
}

test_external_input_is_ignored_only_on_request() {
    script main.php '$seen = [$argc, getenv("SECRET"), getenv(), file_get_contents("php://stdin")]; echo json_encode($seen), "\n";'
    echo text | SECRET=hunter2 kiln build --quiet --ignore-external-input main.php -o app.kiln
    expect 0 kiln run app.kiln one
    holds out '[1,false,[],""]'
}

test_evaluation_stops_at_errors_and_at_what_cannot_be_stored() {
    local case
    for case in 'throw new Exception();|throws an uncaught Exception' '@$b = $missing;|raises "Undefined variable' \
        '$b = (function () { yield 1; })();|finds an object of the class Generator' 'ob_start();|finds an output buffer' \
        '$b = WeakReference::create($a);|finds an object' 'strtok("a b", " ");|changes a part' 'json_decode("{");|finds .* an error or option' 'exit(3);|calls exit()' \
        'eval("\$b = 1;");|runs code that is not in the repo' 'include "/no/file";|looks for /no/file' \
        'ini_set("memory_limit", -1); $b = $a->size > 0 ? strlen(str_repeat("x", $a->size)) : 0;|raises "Allowed memory'; do
        script main.php "\$a = new stdClass(); \$a->size = 1100 << 20;
${case%|*} \$c = 1; \$d = 2; echo json_last_error();"
        if [[ $case == *memory* ]]; then
            kiln build main.php -o app.kiln 2>notes
        else
            agrees main.php
        fi
        stopped '' "${case#*|}"
    done
    script main.php '$a = 1; while ($a);'
    kiln build main.php -o app.kiln 2>notes
    stopped main.php:2 'goes past the budget'
}

# Prints the least processor time of three runs, in milliseconds.
least_time() {
    local TIMEFORMAT='%3U %3S' _
    for _ in 1 2 3; do
        { time "$@" >/dev/null; } 2>&1
    done | awk '{ print int(1000 * ($1 + $2)) }' | sort -n | head -1
}

test_work_that_was_done_at_build_time_is_not_done_again() {
    script main.php 'final class Town { public array $roads = []; public function __construct(public string $name) {} }
for ($name = "", $i = 0; $i < 1000000; $i++) $table[$i % 5000] = $name = md5($name);
foreach (array_slice($table, 0, 1000) as $name) $towns[] = new Town($name);
foreach ($towns as $i => $town) $town->roads = [$towns[($i + 1) % 1000], $towns[$i * 7 % 1000]];
echo $towns[$argc]->roads[1]->name, $table[$argc], "\n";'
    agrees main.php
    script empty.php ''
    kiln build --quiet empty.php -o empty.kiln
    # A sanitizer makes any start slow.
    (($(least_time kiln run plain.kiln) >= 20 * ($(least_time kiln run app.kiln) - $(least_time kiln run empty.kiln))))
}

test_a_million_linked_objects_are_stored_restored_and_dumped() {
    script main.php 'final class Link { public function __construct(public ?Link $next) {} }
for ($head = null, $i = 0; $i < 1000000; $i++) $head = new Link($head);
echo "length ";
for ($n = 0, $at = $head; $at; $at = $at->next) $n++;
echo $n, "\n";'
    kiln build --quiet main.php -o app.kiln
    expect 0 kiln run app.kiln
    holds out 'length 1000000'
    kiln dump --heap app.kiln | tail -2 >out
    holds out '1000000 nodes, 48000000 bytes' '  $head alone retains 48000000 bytes'
}

test_the_heap_is_dumped_from_its_roots() {
    script main.php '$shared = new stdClass(); $shared->{"a\"<&"} = [$shared, 1.0]; $big = [range(1, 9), $shared]; $alias = &$small;
$small = 1; echo 1;'
    kiln build --quiet main.php -o app.kiln
    expect 0 kiln dump --heap --root '$big' --depth 0 app.kiln
    holds out roots '  $big = @0' '@0 array(2), 80 bytes' '  [0] = array(9) ...' '  [1] = stdClass#1 ...' \
        '4 nodes, 488 bytes' '  $big alone retains 488 bytes'
    kiln dump --heap --format json app.kiln >heap.json
    script check.php '$heap = json_decode(file_get_contents("heap.json"), true);
foreach ($heap["roots"] as $root) echo $root["name"], ":", $heap["nodes"][$root["node"]]["kind"], ":", $root["retained"], " ";
echo $heap["nodes"][0]["edges"][0]["name"], "\n";'
    expect 0 kiln run check.php
    holds out '$shared:object:0 $big:array:272 $alias:reference:0 $small:reference:0 ->a"<&'
    expect 0 kiln dump --heap --format dot app.kiln
    grep -qF '[label="->a\"<&amp;"];' out
    expect 1 kiln dump --heap --root '$bog' app.kiln
    holds err "kiln: app.kiln: the stored heap has no root '\$bog'; did you mean '\$big'?"
    kiln build --quiet --no-preeval main.php -o app.kiln
    expect 1 kiln dump --heap app.kiln
}

test_live_values_share_their_nodes() {
    script main.php '$object = new ArrayObject([1]); $count = 0;
echo kiln_heap_graph([$object], function () use ($object, &$count) {}, "text");
echo kiln_heap_graph($object, format: "dot", depth: 0) === kiln_heap_graph($object) ? "same\n" : "other\n";
kiln_heap_graph(1, format: "svg");'
    expect 255 kiln run main.php
    grep -q '^@2 ArrayObject#1, [0-9]* bytes, held 2 times' out
    grep -q '^  use $count = @3' out
    grep -q '^  #3 = "text"' out
    grep -q '^other' out
    grep -qF '$format must be "text", "json" or "dot"' out
}
