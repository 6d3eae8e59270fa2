<?php
// test/generator/Body.php: draws the body of one function from the grammar.
//
// A function calls only those that were drawn before it, and only while the steps that it may take stay in a budget.
declare(strict_types=1);

// What the optimizer may assume of a file.
enum World
{
    case Open;   // it has eval
    case Closed; // it has no late code
    case Sealed; // nor a call or a property whose name is computed, nor a builtin class or callback
}

final class Callee
{
    /** @param string $call the text of a call to it, in the grammar */
    public function __construct(public readonly string $call, public readonly int $steps) {}
}

final class Body
{
    private const int MOST_STEPS = 400;
    private const int HOT_ITERATIONS = 70;
    private const array FIRST_VALUES = ['$i' => '<small>', '$j' => '<int>', '$k' => '<small>', '$f' => '<real>',
        '$g' => '<float>', '$s' => '<text>', '$t' => '<string>', '$a' => '<list>', '$b' => '[<small>, $i]',
        '$o' => 'new <class>(<small>)', '$p' => '$o', '$v' => '<constant>', '$w' => '<any>'];

    public int $steps = 1;
    private int $repeats = 1;
    private int $depth = 0;
    private int $nesting = 0;
    private int $counters = 0;
    private bool $mayBreak = false;
    /** @var array<string, list<string>> */
    private array $dialect = [];

    /**
     * @param list<Callee> $callees
     * @param string $result the rule for what it returns
     */
    public function __construct(
        private readonly Dice $dice,
        private readonly World $world,
        private readonly array $callees,
        private readonly bool $isMethod,
        private readonly string $result,
    ) {}

    /** @param list<string> $given the variables that have a value as it starts */
    public function draw(int $statements, array $given): string
    {
        $this->dialect = DIALECTS[$this->dice->pick(['mixed', 'mixed', 'numbers', 'values'])];
        $text = '';
        for ($i = 0; $i < $statements * ($this->dialect ? 2 : 1); $i++) {
            $text .= $this->expand('<statement>') . "\n";
        }
        $text .= $this->expand("show(<$>); show(<$>);\nreturn $this->result;\n");
        return "{\n" . $this->firstValues($text, $given) . $text . '}';
    }

    /** @param list<string> $given */
    private function firstValues(string $text, array $given): string
    {
        $start = '';
        $this->depth = 9;
        foreach (array_reverse(self::FIRST_VALUES) as $variable => $value) {
            $isNeeded = !in_array($variable, $given, true) && str_contains($start . $text, $variable);
            if ($isNeeded && $this->dice->chance(96)) {
                $start = $this->expand("$variable = $value; ") . $start;
            }
        }
        return $start . "\n";
    }

    public function expand(string $template): string
    {
        static $parsed = [];
        $parts = $parsed[$template] ??= preg_split('/<([$a-z_]+)>/', $template, -1, PREG_SPLIT_DELIM_CAPTURE);
        $text = '';
        foreach ($parts as $position => $part) {
            $text .= $position % 2 ? self::fitAfter($text, $this->rule($part)) : $part;
        }
        return $text;
    }

    // PHP would take a call before the other operand of a commutative operator.
    private static function fitAfter(string $before, string $next): string
    {
        $isCall = str_ends_with($next, ')') && ($next[0] !== '(' || str_starts_with($next, '(new '));
        return $isCall && in_array(substr($before, -3), [' * ', ' & ', ' | ', ' ^ '], true) ? "($next ?? null)" : $next;
    }

    private function rule(string $name): string
    {
        if ($name === 'statement') {
            $this->steps += $this->repeats;
            return $this->expand($this->dice->pick($this->nesting < 2 ? RULES[$name] : LEAVES[$name]));
        }
        $choices = $this->dialect[$name] ?? RULES[$name] ?? null;
        if (!isset(LEAVES[$name])) {
            return $choices ? $this->expand($this->dice->pick($choices)) : $this->special($name);
        }
        $isLeaf = $this->dice->chance(20 + 30 * $this->depth++);
        $text = $this->expand($this->dice->pick($isLeaf ? LEAVES[$name] : $choices));
        $this->depth--;
        return $text;
    }

    // The rules that depend on where they are used.
    private function special(string $name): string
    {
        $dice = $this->dice;
        $isSealed = $this->world === World::Sealed;
        return match ($name) {
            'counter' => $this->counters ? '($n' . $dice->below($this->counters) . ' % 5)' : '2',
            'receiver' => $this->isMethod && $dice->chance(70) ? '$this' : $this->rule('$object'),
            'scope' => $dice->pick($this->isMethod ? ['self', 'static', 'A'] : RULES['class']),
            'call' => $this->call(),
            'block' => $this->block($this->mayBreak),
            'fenced' => $this->block(false), // neither break nor continue may leave it
            'loop' => $this->loop(),
            'closure' => $this->closure(),
            'leave' => $this->mayBreak && $dice->chance(70) 
                ? $dice->pick(['break;', 'break;', 'continue;'])
                : $this->expand("return $this->result;"),
            'throw' => $isSealed ? 'intdiv(1, 0);' : "throw new \\Exception('thrown');",
            'late' => $this->expand($this->world === World::Open && $dice->chance(30) ? "late()" : '<any>'),
            'by_name' => $this->byName(),
        };
    }

    private function call(): string
    {
        $callee = $this->callees ? $this->dice->pick($this->callees) : null;
        if (!$callee || $this->steps + $callee->steps * $this->repeats > self::MOST_STEPS) {
            return $this->rule('small_call');
        }
        $this->steps += $callee->steps * $this->repeats;
        return $this->expand($callee->call);
    }

    private function block(bool $mayBreak): string
    {
        [$couldBreak, $this->mayBreak] = [$this->mayBreak, $mayBreak];
        $this->nesting++;
        $text = $this->expand($this->dice->pick(["{\n<statement>\n}", "{\n<statement>\n<statement>\n}"]));
        $this->nesting--;
        $this->mayBreak = $couldBreak;
        return $text;
    }

    private function loop(): string
    {
        $isHot = $this->repeats === 1 && $this->dice->chance(15);
        $head = $isHot ? 'for (# = 0; # < ' . self::HOT_ITERATIONS . '; #++)' : $this->dice->pick(LOOPS);
        if ($this->world !== World::Sealed && $this->dice->chance(8)) {
            return $this->expand('$a = <list>; foreach ($a as &<$any>) { <$any> = <constant>; }');
        }
        $iterations = $isHot ? self::HOT_ITERATIONS : 4;
        $counts = (int) str_contains($head, '#');
        $head = str_replace('#', '$n' . $this->counters, $this->expand($head));

        $this->counters += $counts;
        $this->repeats *= $iterations;
        $text = "$head " . $this->block(true);
        $this->repeats = intdiv($this->repeats, $iterations);
        $this->counters -= $counts;
        return $text;
    }

    // It is called where it is made, and no value of the grammar holds it: it cannot come to call itself.
    private function closure(): string
    {
        $call = $this->world === World::Sealed ? '$c->__invoke(<any>)' : '$c(<any>)';
        if ($this->dice->chance(40)) {
            return $this->expand("\$c = fn(\$v) => <any>; <simple> show($call);");
        }
        $inner = new self($this->dice, $this->world, [], $this->isMethod, '<any>');
        $inner->nesting = 1;
        $captures = $this->dice->pick([['$i', '$a'], ['&$i', '$s'], ['$f', '&$w', '$o'], ['$j', '$w', '&$b']]);
        $body = $inner->draw(2, ['$v', ...str_replace('&', '', $captures)]);
        $this->steps += 2 * $inner->steps * $this->repeats;
        return '$c = function ($v) use (' . implode(', ', $captures) . ") $body;\n"
            . $this->expand("show($call); <\$int>++; show($call);");
    }

    private function byName(): string
    {
        $choices = ["\${'v'} = <any>;", "\$name = 'j'; \$\$name = <any>;", 'global $w;'];
        if ($this->world !== World::Sealed) {
            $choices[] = "extract(['i' => <any>]);";
            $choices[] = "\$name = '<property>'; <receiver>->\$name = <any>;";
            $choices[] = "(function (\$v) { \$this->p = \$v; })->call(<\$object>, <any>);";
        }
        if ($this->world === World::Open) {
            $choices[] = "eval('<\$> = <small>;');";
        }
        return $this->expand($this->dice->pick($choices));
    }
}
