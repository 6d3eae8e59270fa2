<?php

// Autoloading.

#[Native('writes_vm', 'calls_back')]
function spl_autoload_register(?callable $callback = null, bool $throw = true, bool $prepend = false): bool {}
