<?php
// An enum is checked when it is declared, not when its file is compiled.
ini_set('fatal_error_backtraces', '0');
echo "running\n";

enum Signal
{
    public function __clone() {}
}
