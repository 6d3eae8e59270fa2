<?php
// An unset variable is read for the check of the return type, and again if it passes.
function nullable(): ?int
{
    return $unset;
}
function required(): int
{
    return $unset;
}
var_dump(nullable());
try {
    required();
} catch (TypeError $error) {
    echo $error->getMessage(), "\n";
}
function guarded(): ?int
{
    try {
        return $unset;
    } finally {
        echo "finally\n";
    }
}
var_dump(guarded());
