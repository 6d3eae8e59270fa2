<?php
// Plain files and directories, in a scratch directory.

function show(mixed ...$values): void
{
    echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n";
}

$scratch = tempnam(sys_get_temp_dir(), 'plain');
unlink($scratch);
show(mkdir("$scratch/a/b", 0777, true), chdir($scratch));

$file = fopen('notes', 'w+');
show(fwrite($file, "one\ntwo\r\n\nlast"), rewind($file), fgets($file), ftell($file));
show(fwrite($file, 'TW'), fgets($file), feof($file), fread($file, 100), feof($file));
show(fseek($file, -1), ftell($file), ftruncate($file, 12), fstat($file)['size'], flock($file, LOCK_EX));
fclose($file);
try {
    fgetc($file);
} catch (TypeError $error) {
    show($error->getMessage());
}

show(file('notes', FILE_IGNORE_NEW_LINES | FILE_SKIP_EMPTY_LINES), file_get_contents('notes', offset: -2));
show(file_put_contents('notes', [1, 'x'], FILE_APPEND), filesize('notes'), md5_file('notes'));
show(file_get_contents('missing/../notes', length: 3), hash_file('crc32b', 'notes'));
show(copy('notes', 'a/copy'), copy('notes', 'notes'), rename('a/copy', 'a/moved'), symlink('moved', 'a/link'));
show(touch('a/moved', 1000), filemtime('a/link'), filetype('a/link'), chmod('notes', 0600), decoct(fileperms('notes')));
show(scandir('a', SCANDIR_SORT_DESCENDING), glob('{a/*,n*}', GLOB_BRACE), glob('*', GLOB_ONLYDIR | GLOB_MARK));

$directory = dir('a/b');
touch('a/b/late');
$directory->rewind();
for ($count = 0; $directory->read() !== false; $count++);
show($count);

$table = fopen('php://temp/maxmemory:8', 'r+');
fputcsv($table, ["two\nlines", 'a"b', 3], escape: '');
fprintf($table, "%d apples|rest", 12);
rewind($table);
show(fgetcsv($table, escape: ''), stream_get_line($table, 0, '|'), fscanf($table, '%2s'));

fopen('missing', 'r');
rmdir('a');
array_map(unlink(...), ['notes', 'a/moved', 'a/link', 'a/b/late']);
show(array_map(rmdir(...), ['a/b', 'a', $scratch]));
