<?php
// HTTP headers, addresses and meta tags.

header_register_callback(function (): void {
    echo 'before the first output: ', http_response_code(), "\n";
});
header('Location: /elsewhere');
var_dump(setcookie('name', 'a value'), headers_sent());
var_dump(headers_sent($file, $line), $line, setrawcookie('late'));

var_dump(ip2long('192.0.2.1'), ip2long('1.2.3'), long2ip(-1), inet_ntop(inet_pton('2001:db8:0:0::1')), inet_ntop('x'));
echo json_encode(get_meta_tags('data:,<meta name="A.b" content="c d"><META content=e NAME=f></head><meta name="g">')), "\n";
