<?php
// get_resources lists open and closed resources by id, for as long as something holds them.
function show(?string $type): void
{
    foreach (get_resources($type) as $id => $resource) {
        echo $id === get_resource_id($resource) ? get_resource_type($resource) : 'wrong id', ', ';
    }
    echo "\n";
}

$streams = [fopen('php://memory', 'r'), fopen('php://memory', 'r'), fopen('php://memory', 'r')];
$filter = stream_filter_append($streams[0], 'string.rot13');
show(null);
fclose($streams[1]);
show('Unknown');
unset($streams[1], $streams[2]);
show(null);
show('stream filter');
show('process');
var_dump(get_resources('stream')[2] === STDOUT);
try {
    get_resources('socket');
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
