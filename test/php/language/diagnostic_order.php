<?php
// Diagnostics whose moment, line or wording follows from how PHP compiles the code.
set_error_handler(function (int $level, string $message, string $file, int $line): void {
    echo "line $line: $message\n";
});

function attempt(string $code): void
{
    echo "-- ", strtr($code, "\n", ' '), "\n";
    try {
        eval($code);
    } catch (Error $error) {
        echo $error->getMessage(), "\n";
    }
}

attempt('echo "started\n"; $o = new stdClass; $o->{[1, 2]} = 3; echo json_encode($o), "\n";');
attempt('$o = new ArrayObject; echo $o . [1];');
attempt('echo "a" . [1] . [2], "\n";');
attempt('$list = [[1]]; $list[0] | new ArrayObject;');
attempt('range(1, 2) * new ArrayObject;');
attempt("match (\$missing) {\n false => 1,\n true => 2,\n default => 3 };");
attempt("switch (\$missing) {\n case 1 > 0:\n case 2.5: }");
attempt('strlen(isset);');
attempt('strlen(1, new +);');
attempt('strlen(print 1 +);');
attempt('strlen(fn);');
