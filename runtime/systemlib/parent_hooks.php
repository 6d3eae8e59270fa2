<?php

// What a parent hook call runs for a property that lacks that hook.

#[Native('reads_vm', 'calls_back'), Hidden]
function read_stored_property(): mixed {}

#[Native('writes_vm', 'calls_back'), Hidden]
function write_stored_property(mixed $value): mixed {}
