<?php
// The decoded form of late code that ran once is dropped. It must come back, and what is running must stay.
function churn(int $from): int
{
    $sum = 0;
    for ($i = $from; $i < $from + 300; $i++)
        $sum += eval("function once$i(int \$n): int { static \$calls = 0; return \$n + $i + ++\$calls; } return once$i(1);");
    return $sum;
}

eval('function outer(int $from): string { $before = "kept"; $sum = churn($from); return "$before $sum"; }
      function paused(): void { $word = "fiber"; Fiber::suspend(); echo "$word resumed\n"; }
      function counter(int $start): Closure { return function () use (&$start): int { return $start++; }; }');

$fiber = new Fiber('paused');
$fiber->start();
$next = counter(5);
echo $next(), "\n", outer(0), "\n";
$fiber->resume();
echo once0(1), ' ', once299(1), ' ', $next(), "\n", outer(300), "\n";
print_r((new ReflectionFunction($next))->getStaticVariables());
echo once0(1), "\n";
