<?php
// Running other programs.

$lines = ['kept'];
var_dump(exec('printf "a  \nb\n"; exit 3', $lines, $status), $lines, $status);
var_dump(system('echo shown'), passthru('echo raw'), shell_exec('true'));
echo shell_exec('printf %s ' . escapeshellarg("it's \$HOME; *")), "\n", escapeshellcmd('a "b" \'c; d'), "\n";

$pipe = popen('tr a-z A-Z', 'w');
fwrite($pipe, "loud\n");
var_dump(pclose($pipe));

$descriptors = [['pipe', 'r'], ['pipe', 'w'], ['redirect', 1]];
$process = proc_open(['sh', '-c', 'read word; echo "$word $NAME $PWD" >&2; exit 7'], $descriptors, $pipes, '/', ['NAME' => 'x']);
[$ready, $none] = [['out' => $pipes[1]], null];
var_dump(stream_select($ready, $none, $none, 0), proc_get_status($process)['running']);
fwrite($pipes[0], "hello\n");
$ready = ['out' => $pipes[1]];
var_dump(stream_select($ready, $none, $none, null), array_keys($ready), fgets($pipes[1]), proc_close($process));
var_dump(is_resource($pipes[0]), proc_close(@proc_open(['/no/such/program'], [], $pipes)));
