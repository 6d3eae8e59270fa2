<?php
// Only a read of the variable is deprecated, and a builtin that takes it by reference does not read it.

function shift(): void
{
    if (isset($http_response_header)) {
        array_shift($http_response_header);
        echo $http_response_header[0];
    }
}

function size(): int
{
    return count($http_response_header);
}
