<?php
// The build does not compute what would take it long, or more memory than there is.
function never_called(): array
{
    return [
        hash_pbkdf2('sha1', 'password', 'salt', 2000000000),
        str_repeat('x', 1 << 40),
        range(0, 1 << 30),
        array_fill(0, 1 << 29, 0),
        number_format(1, 1 << 30),
    ];
}
echo "built\n";
