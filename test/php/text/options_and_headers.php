<?php
// A program's options, its HTTP status, and addresses.

header_register_callback(function (): void {
    echo 'before the first output: ', http_response_code(), "\n";
});
header('Location: /elsewhere');
var_dump(setcookie('name', 'a value'), headers_sent());
var_dump(headers_sent($file, $line), $line, setrawcookie('late'));

foreach (['-ab -c1 -c=2 -c 3 -d -d4 -x rest -a', '--one --two=2 --two 3 --three 4 --one', '-1 -a -- -b', '-c'] as $line) {
    $_SERVER['argv'] = ['program', ...explode(' ', $line)];
    echo json_encode(getopt('abc:d::1', ['one', 'two:', 'three::'], $rest)), " $rest\n";
}

var_dump(ip2long('192.0.2.1'), ip2long('1.2.3'), long2ip(-1), inet_ntop(inet_pton('2001:db8:0:0::1')), inet_ntop('x'));
echo json_encode(get_meta_tags('data:,<meta name="A.b" content="c d"><META content=e NAME=f></head><meta name="g">')), "\n";
