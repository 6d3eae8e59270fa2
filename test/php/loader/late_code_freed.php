<?php
// What late code leaves behind outlives it, however much more is compiled afterwards.
function churn(int $count): void
{
    static $serial = 0;
    while ($count--) {
        $body = str_repeat('$sum += strlen("filler' . ++$serial . '"); ', 60);
        (eval("return function () { \$sum = 0; $body return \$sum; };"))();
    }
}

$kept = [];
for ($i = 0; $i < 3; $i++) {
    $kept[] = eval("\$made$i = 'variable $i'; return ['key $i' => ['text $i', $i.5], 'other' => \"and \$i\"];");
}
$error = eval('try { throw new Exception("from eval"); } catch (Exception $caught) { return $caught; }');
eval('const LATE = PHP_INT_SIZE . " bytes";');
echo eval('$sum = 0; for ($n = 0; $n < 30; $n++) $sum += strlen($error->getMessage()); return $sum;'), "\n";
echo eval('$sum = 0; for ($n = 0; $n < 3000; $n++) $sum += $n; return $sum;'), "\n";

eval('function late_numbers() { for ($n = 0; $n < 40; $n++) yield $n; }
      function late_double($n) { return $n * 2; }
      function late_nested() { churn(120); return "back"; }');
$numbers = late_numbers();
$fiber = new Fiber(fn() => eval('return "fiber " . Fiber::suspend();'));
foreach ([1, 2, 3] as $round) {
    for ($n = 0; $n < 10; $n++) {
        $doubled = late_double($numbers->current());
        $numbers->next();
    }
    echo $doubled, ' ', late_nested(), "\n";
    if ($round === 2) {
        $fiber->start();
    }
}
$fiber->resume('resumed');
echo $fiber->getReturn(), "\n", json_encode($kept), "\n$made2\n", LATE, "\n";
echo $error->getMessage(), ' in ', basename($error->getFile()), "\n";
