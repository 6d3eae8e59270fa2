<?php
$shared .= ' inner';
$late = 'late';
${'al' . 'ias'}++;
if ($throws ?? false) {
    throw new Exception('from inner');
}
return debug_backtrace()[2]['args'] ?? null;
