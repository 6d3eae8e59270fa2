<?php
// Two connected sockets: time-outs, shutting down, and the end of the other side.
[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, STREAM_IPPROTO_IP);
echo json_encode(stream_get_meta_data($near)), "\n";
var_dump(fwrite($near, "one\ntwo"), fgets($far), fread($far, 100), feof($far), ftell($far));

var_dump(stream_set_timeout($far, 0, 1000), fread($far, 1), stream_get_meta_data($far)['timed_out'], feof($far));
var_dump(stream_set_blocking($far, false), fread($far, 1), stream_set_blocking($far, true));

fwrite($far, 'back');
[$readable, $none] = [[$near, $far], null];
var_dump(stream_select($readable, $none, $none, 1), $readable === [$near], fread($near, 10));

var_dump(stream_socket_shutdown($near, STREAM_SHUT_WR), feof($far), stream_socket_shutdown(STDIN, STREAM_SHUT_RD));
fclose($near);
var_dump(@fwrite($far, 'late'), error_get_last()['message']);
var_dump(@stream_socket_pair(STREAM_PF_INET, STREAM_SOCK_STREAM, 0), error_get_last()['message']);
try {
    stream_socket_shutdown($far, 9);
} catch (ValueError $error) {
    echo $error->getMessage(), "\n";
}
