<?php
// Blocks that a run has freed count as growth when they are used again, so steady garbage needs no growing heap.
function litter(int $count): void
{
    for ($i = 0; $i < $count; $i++) {
        $node = new stdClass();
        $node->self = $node;
        $node->text = str_repeat('x', 900) . $i;
    }
}

litter(50000);
$settled = memory_get_peak_usage(true);
litter(100000);
var_dump(memory_get_peak_usage(true) < $settled + (4 << 20));
