<?php

final class Late
{
    public static function shorten(string $text, int $size = null): string
    {
        return substr($text, 0, 35);
    }
}
