<?php
// The class declares no member of its own, so the message names both traits.
trait Counts
{
    public const STEP = 1;
    public int $total = 0;
}

trait Weighs
{
    public const STEP = 1;
    public float $total = 0;
}

final class Scale
{
    use Counts, Weighs;
}
