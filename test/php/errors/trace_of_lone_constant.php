<?php
// A class constant that only names another constant has no frame of its own, with or without assertions of types.
enum Suit: string
{
    const WILD = MISSING;
}
try {
    echo Suit::WILD;
} catch (Error $error) {
    echo $error->getMessage(), ' ', count($error->getTrace()), "\n";
}
