<?php
// Filters, given their input a byte at a time.

final class Reverse extends php_user_filter
{
    private string $held = '';

    public function filter($in, $out, &$consumed, bool $closing): int
    {
        while ($bucket = stream_bucket_make_writeable($in)) {
            $this->held .= $bucket->data;
            $consumed += $bucket->datalen;
        }
        if (!$closing) {
            return PSFS_FEED_ME;
        }
        stream_bucket_append($out, stream_bucket_new($this->stream, strrev($this->held)));
        stream_bucket_prepend($out, stream_bucket_new($this->stream, "$this->filtername $this->params "));
        return PSFS_PASS_ON;
    }
}

function filter(string $name, string $text, mixed ...$parameters): void
{
    $stream = fopen('php://memory', 'w+');
    $filter = stream_filter_append($stream, $name, STREAM_FILTER_WRITE, ...$parameters);
    foreach (str_split($text) as $byte) {
        fwrite($stream, $byte);
    }
    stream_filter_remove($filter);
    echo json_encode(stream_get_contents($stream, offset: 0)), "\n";
}

stream_filter_register('reverse.*', Reverse::class);
filter('reverse.all', 'drawer', 'of');
filter('convert.base64-encode', 'pottery and glaze', ['line-length' => 8, 'line-break-chars' => '/']);
filter('convert.base64-decode', "cG90\ndGVyeQ==");
filter('convert.quoted-printable-encode', "caf\u{e9} = coffee\r\nnext", ['line-length' => 12]);
filter('convert.quoted-printable-decode', "caf=C3=A9 =\r\nau lait");
filter('dechunk', "3\r\nabc\r\nA;x=1\r\n0123456789\r\n0\r\n\r\n");
var_dump(stream_filter_append(STDIN, 'unknown'));
