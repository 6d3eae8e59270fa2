<?php
// Writes the rows of the .tsv files as one program, runs it on PHP and on Kiln, and prints the rows from worst to best.
// A ratio is PHP's processor time over Kiln's. Both must compute the same.
// Usage: compare.php KILN SCRATCH [PATTERN]...
//
// A row is a name, optional statements that run once, and the body of a loop over $i: statements that leave a result in
// $r, or an expression. It may use the variables of inputs.php, and runs at both sizes if it uses one that has two.

declare(strict_types=1);

require __DIR__ . '/inputs.php';

const PEER = [PHP_BINARY, '-n', '-d', 'opcache.enable_cli=1', '-d', 'opcache.file_update_protection=0', '-d', 'opcache.jit=disable'];
const ROUNDS = 2;
const COMMAND_RUNS = 5;

/** @param list<string> $patterns */
function is_chosen(string $name, array $patterns): bool
{
    return $patterns === [] || array_any($patterns, fn(string $pattern): bool => preg_match("~$pattern~", $name) === 1);
}

/** @param list<string> $patterns */
function write_program(array $patterns): string
{
    $program = "<?php\n";
    foreach (['inputs', 'subjects', 'timer'] as $file) {
        $program .= 'require ' . var_export(__DIR__ . "/$file.php", true) . ";\n";
    }
    $fixed = fixed_inputs('');
    $sized = sized_inputs(1);
    $lines = array_merge(...array_map(fn(string $file): array => file($file, FILE_IGNORE_NEW_LINES), glob(__DIR__ . '/*.tsv')));
    foreach (preg_grep('/^[^#]/', $lines) as $number => $line) {
        $fields = explode("\t", $line);
        [$name, $setup, $body] = count($fields) === 3 ? $fields : [$fields[0], '', $fields[1]];
        preg_match_all('/\$(\w+)/', "$setup $body", $variables);
        $used = array_flip($variables[1]);
        $loads = array_map(fn(string $input): string => "\$$input = \$inputs['$input'];", array_keys(array_intersect_key($fixed + $sized, $used)));
        $body = preg_match('/[;}]$/', $body) ? $body : "\$r = $body;";
        $sizes = array_intersect_key($sized, $used) ? ["$name, small" => SMALL, "$name, large" => LARGE] : [$name => SMALL];
        $sizes = array_filter($sizes, fn(string $label): bool => is_chosen($label, $patterns), ARRAY_FILTER_USE_KEY);
        if ($sizes !== []) {
            $program .= "function row_$number(int \$times, array \$inputs): mixed\n{\n" . implode(' ', $loads)
                . "\n\$r = null; $setup\nfor (\$i = 0; \$i < \$times; \$i++) { $body }\nreturn \$r;\n}\n";
        }
        foreach ($sizes as $label => $size) {
            $program .= 'time_row(' . var_export($label, true) . ", row_$number(...), $size);\n";
        }
    }
    return $program;
}

/** @param list<string> $command */
function run(array $command): string
{
    $process = proc_open($command, [1 => ['pipe', 'w']], $pipes);
    $output = stream_get_contents($pipes[1]);
    if (proc_close($process) !== 0) {
        fwrite(STDERR, 'sweep: ' . implode(' ', $command) . " failed:\n" . substr($output, -1000) . "\n");
        exit(1);
    }
    return $output;
}

/**
 * Keeps each row's best time, and stops at a row whose result is not the one seen before.
 * @param list<string> $command
 * @param array<string, array<string, float|string>> $rows
 */
function sample_rows(string $engine, array $command, array &$rows): void
{
    foreach (array_filter(explode("\n", run($command))) as $line) {
        [$name, $nanoseconds, $result] = explode("\t", $line) + ['', '', ''];
        if ($result === '' || ($rows[$name]['result'] ??= $result) !== $result) {
            fwrite(STDERR, "sweep: $engine gives an unexpected result: $line\n");
            exit(1);
        }
        $rows[$name][$engine] = min($rows[$name][$engine] ?? INF, (float) $nanoseconds);
    }
}

/** @param list<string> $command */
function time_command(array $command): float
{
    $best = INF;
    for ($run = 0; $run < COMMAND_RUNS; $run++) {
        $start = processor_nanoseconds(children: true);
        run($command);
        $best = min($best, processor_nanoseconds(children: true) - $start);
    }
    return $best;
}

/**
 * PHP's nearest match for `verify` is its syntax check, and for `dump` its listing of the source.
 * @param list<string> $patterns
 * @return array<string, array<string, float>>
 */
function time_commands(string $kiln, string $scratch, array $patterns): array
{
    $rows = [];
    file_put_contents("$scratch/hello.php", "<?php echo 'Hello';");
    foreach (['small' => "$scratch/hello.php", 'large' => __DIR__ . '/subjects.php'] as $size => $script) {
        run([$kiln, 'build', '--quiet', $script, '-o', "$scratch/command.kiln"]);
        $commands = [
            "kiln run script, $size" => [[$script], ['run', $script]],
            "kiln run repo, $size" => [[$script], ['run', "$scratch/command.kiln"]],
            "kiln dump, $size" => [['-s', $script], ['dump', "$scratch/command.kiln"]],
            "kiln verify, $size" => [['-l', $script], ['verify', "$scratch/command.kiln"]],
        ];
        foreach ($commands as $name => [$theirs, $ours]) {
            if (is_chosen($name, $patterns)) {
                $rows[$name] = ['php' => time_command([...PEER, ...$theirs]), 'kiln' => time_command([$kiln, ...$ours])];
            }
        }
    }
    return $rows;
}

/** @param array<string, array<string, float|string>> $rows */
function print_table(array $rows): void
{
    $ratios = array_map(fn(array $row): float => $row['php'] / $row['kiln'], $rows);
    asort($ratios);
    printf("%-44s %12s %12s %8s\n", 'row', 'PHP ns', 'Kiln ns', 'ratio');
    foreach ($ratios as $name => $ratio) {
        printf("%-44s %12.1f %12.1f %7.2fx\n", $name, $rows[$name]['php'], $rows[$name]['kiln'], $ratio);
    }
    printf("%-70s %7.2fx\n", 'geometric mean of ' . count($rows) . ' rows', exp(array_sum(array_map(log(...), $ratios)) / count($rows)));
}

require __DIR__ . '/timer.php';

[, $kiln, $scratch] = $argv;
$patterns = array_slice($argv, 3);
file_put_contents("$scratch/rows.php", write_program($patterns));
run([$kiln, 'build', '--quiet', "$scratch/rows.php", __DIR__ . '/included', '-o', "$scratch/rows.kiln"]);
$rows = time_commands($kiln, $scratch, $patterns);
for ($round = 0; $round < ROUNDS; $round++) {
    sample_rows('php', [...PEER, "$scratch/rows.php", $scratch], $rows);
    sample_rows('kiln', [$kiln, 'run', "$scratch/rows.kiln", $scratch], $rows);
}
if ($rows === []) {
    fwrite(STDERR, "sweep: no row matches\n");
    exit(1);
}
print_table($rows);
