<?php
// test/generator/generate.php: writes random PHP programs, for test/run-generated.
//
// Usage: generate.php DIRECTORY FIRST_SEED COUNT
// A file holds the programs of consecutive seeds, and is named after the first. A seed always gives the same program.
declare(strict_types=1);

require __DIR__ . '/Dice.php';
require __DIR__ . '/grammar.php';
require __DIR__ . '/Body.php';
require __DIR__ . '/Program.php';

const PROGRAMS_PER_FILE = 10;

// The handler changes what a program can see, as any diagnostic may. For the comparison with PHP, which would go on
// with the operation, the program gets an argument and does not throw for two kinds of diagnostic.
const ERROR_HANDLER = <<<'PHP'
    namespace {
        set_error_handler(function (int $level, string $message, string $file, int $line): void {
            echo "$level $line $message\n";
            $GLOBALS['w'] = $line;
            if ($line % 7 === 0 && ($GLOBALS['argc'] === 1 || !preg_match('/^Undefined v|^Automatic/', $message))) {
                throw new ErrorException($message);
            }
        });
    }

    PHP;

// The number of the group decides all that its programs share.
function write_group(string $directory, int $first, int $end): void
{
    $group = intdiv($first, PROGRAMS_PER_FILE);
    $world = World::cases()[$group % 3];
    $start = $group % 5 === 0 ? '<?php declare(strict_types=1);' : '<?php';
    $text = str_replace('<?php', $start, file_get_contents(__DIR__ . '/prelude.php'));
    if ($world !== World::Sealed && $group % 2 === 0) {
        $text .= ERROR_HANDLER;
    }

    $library = $scripts = '';
    for ($seed = $first; $seed < $end; $seed++) {
        $program = new Program($seed, $world);
        $library .= $program->library;
        $scripts .= $program->script;
    }
    if ($group % 7 < 2) {
        file_put_contents("$directory/$first.inc", "$start\n$library");
        $library = "namespace { require __DIR__ . '/$first.inc'; }\n";
    }
    file_put_contents("$directory/$first.php", $text . $library . $scripts);
}

[, $directory, $first, $count] = $argv;
for ($seed = (int) $first, $last = $seed + (int) $count; $seed < $last; $seed = $end) {
    $end = min($last, $seed - $seed % PROGRAMS_PER_FILE + PROGRAMS_PER_FILE);
    write_group($directory, $seed, $end);
}
