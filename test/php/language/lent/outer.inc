<?php
$shared .= ' outer';
$fresh = 'made by outer';
unset($dropped);
$alias = &$bound;
$result = include __DIR__ . '/inner.inc';
echo "outer sees $shared, $late, ", ${'untouched'}, "\n";
return $result;
