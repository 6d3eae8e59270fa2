<?php
$shared = 'set before the fatal error';
$only_here = 'and so was this';
function twice(): void {}
eval('function twice(): void {}');
