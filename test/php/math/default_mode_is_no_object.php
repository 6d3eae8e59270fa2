<?php
// A default that is an enum's case is not made when the argument is left out.
$half = $argc + 0.5;
echo round($half), ' ', spl_object_id(new stdClass()), "\n";
$randomizer = new Random\Randomizer(new Random\Engine\Mt19937(1));
echo $randomizer->getFloat(0, 1), ' ', spl_object_id(new stdClass()), "\n";
