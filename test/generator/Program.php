<?php
// test/generator/Program.php: one generated program: a namespace with classes, functions and calls to them.
declare(strict_types=1);

final class Signature
{
    // For each: the parameters, and the arguments of a call.
    private const array PARAMETERS = [
        ['int $i, int $j', '<int>, <int>'],
        ['$i, $f', '<int>, <float>'],
        ['$i, $s, $a', '<small>, <string>, <array>'],
        ['float $f, string $s', '<float>, <string>'],
        ['float $f, int|string $v', '<int>, <any>'],
        ['array $a, ?A $o', '<array>, <object>'],
        ['I $o, $v', '<object>, <any>'],
        ['&$v, int $i = 3', '<place>'],
        ['array &$a, $w', '<$array>, <any>'],
        ['$v, $i = 5, $s = "x"', '<any>, s: <string>'],
        ['$v, $i = A::N', '<constant>'],
        ['$i, ...$a', '<int>, ...[<any>, <int>]'],
    ];
    // For each: the declared type, and what is returned.
    private const array RESULTS = [['', '<int>'], ['', '<int>'], ['', '<any>'], ['', '<constant>'], ['', '<array>'],
        [': int', '<int>'], [': float', '<int>'], [': float', '<float>'], [': string', '<string>'], [': ?A', '<object>'],
        [': int|float', '<int>'], [': array', '<array>']];

    public readonly string $parameters, $arguments, $returns, $result;

    public function __construct(Dice $dice)
    {
        [$this->parameters, $this->arguments] = $dice->pick(self::PARAMETERS);
        [$this->returns, $this->result] = $dice->pick(self::RESULTS);
    }

    /** @return list<string> */
    public function variables(): array
    {
        preg_match_all('/\$\w/', $this->parameters, $matches);
        return $matches[0];
    }
}

final class Program
{
    private const int HOT_CALLS = 40;
    private const array SMALL_BODIES = ['return $i <arithmetic> $j;', 'return $i <order> $j ? $i : <small>;',
        '$k = $i & 15; $k <arithmetic>= <small>; return $k;', 'if ($i > $j) { $k = $j; } return $k ?? <small>;',
        '$a = [$i, $j]; return $i <integral> <small>;'];
    private const array TINY_BODIES = ['return $v;', 'return <is>($v) ? $v : <constant>;', 'return [$v];',
        '$w = $v; $v = <constant>; return $w ?? $v;', 'return $v === <constant>;', 'return <constant>;'];

    private readonly Dice $dice;
    /** @var list<Callee> */
    private array $callees = [];
    /** @var array<string, string> */
    private array $methods = ['A' => '', 'B' => '', 'C' => '', 'T' => '', 'Late' => ''];

    public function __construct(private readonly int $seed, private readonly World $world)
    {
        $this->dice = new Dice($seed);
    }

    public function draw(): string
    {
        $functions = $this->drawFunction('f0');
        $this->drawMethods('m0');
        $functions .= $this->drawFunction('f1');
        if ($this->dice->chance(50)) {
            $this->drawMethods('m1');
        }
        $functions .= $this->drawGenerator() . $this->drawFunction('f2');
        return "namespace P$this->seed {\nuse function show, caught, change, alias, steps;\n"
            . $this->classes() . $this->helpers() . $functions . $this->calls() . "}\n";
    }

    private function body(bool $isMethod = false, string $result = '<any>'): Body
    {
        return new Body($this->dice, $this->world, $this->callees, $isMethod, $result);
    }

    private function drawFunction(string $name): string
    {
        $signature = new Signature($this->dice);
        $body = $this->body(false, $signature->result);
        $text = $body->draw(2 + $this->dice->below(5), $signature->variables());
        if ($this->dice->chance(10) && !in_array('$k', $signature->variables(), true)) {
            $text = '{ static $k = 1;' . substr($text, 1);
        }
        $this->callees[] = new Callee("$name($signature->arguments)", $body->steps);
        $text = "function $name($signature->parameters)$signature->returns $text\n";
        return $this->dice->chance(10) ? "if (!isset(\$never)) {\n$text}\n" : $text;
    }

    private function drawGenerator(): string
    {
        $body = $this->body();
        $text = $body->expand("\$i = 1; \$f = 0.5; \$s = 's'; \$a = [\$i]; \$o = new <class>(1);\n"
            . "try {\n<guarded>\n\$w = yield <int> => <any>;\n<statement>\nyield from [<any>];\n} finally {\nshow(\$i);\n}");
        $this->callees[] = new Callee('drain(<any>, <small>)', $body->steps);
        return "function produce(\$v, \$j = 2, \$k = 3, \$g = 1.5, \$t = 't', \$b = [], \$p = null, \$w = 0) {\n$text\n}\n"
            . "function drain(\$v, \$i) { foreach (produce(\$v) as \$w) { show(\$w); if (\$i > 3) break; } return \$i; }\n";
    }

    // A declares it, itself or through its trait. B, C and a class that eval declares may override it.
    private function drawMethods(string $name): void
    {
        $signature = new Signature($this->dice);
        $modifiers = $this->dice->pick(['public', 'public', 'public', 'public', 'protected', 'private', 'final public']);
        $steps = 0;
        foreach ([$this->dice->pick(['A', 'A', 'T']), 'B', 'C', 'Late'] as $position => $class) {
            $isAbsent = $class === 'Late' ? $this->world !== World::Open : $this->dice->chance(65);
            if ($position && ($isAbsent || $modifiers === 'final public')) {
                continue;
            }
            $body = $this->body(true, $signature->result);
            $text = $body->draw($class === 'Late' ? 0 : 1 + $this->dice->below(3), $signature->variables());
            $this->methods[$class] .= "$modifiers function $name($signature->parameters)$signature->returns $text\n";
            $steps = max($steps, $body->steps);
        }
        $this->callees[] = new Callee("<receiver>->$name($signature->arguments)", $steps);
    }

    private function maybe(string $text): string
    {
        return $this->dice->chance(25) ? $text : '';
    }

    private function classes(): string
    {
        $expand = $this->body()->expand(...);
        $final = $this->maybe('final ');
        $magic = $this->maybe('function __get($name) { echo "get $name\n"; return 4; } ')
            . $this->maybe('function __toString(): string { return "A"; } ');
        $hooked = $this->maybe('public int $i = 2 { get => $this->i & 1023; }');
        return "interface I {}\nenum E { case One; }\n"
            . "trait T { public \$w = 0; private \$q;\n{$this->methods['T']}}\n"
            . $expand('class A implements I { use T; const N = <small>, S = <text>, L = <list>;' . "\n"
                . 'public int $i = 1; public float $f = 0.5; public string $s = ""; public array $a = [];' . "\n"
                . 'public ?I $o = null; public $v = <constant>; private $p = <constant>;' . "\n"
                . 'public static int $count = 0; public static $shared = <constant>; private static $hidden = <small>;' . "\n"
                . 'function __construct($i) { $this->v = $i; } function me(): static { return $this; }' . "\n"
                . 'function get() { return $this->i; } function peek() { return $this->p; }' . "\n"
                . 'function put($v) { $this->q = $v; return $this->q; }' . "\n"
                . 'static function little($i) { return $i <arithmetic> self::N; }' . "\n")
            . "$magic\n{$this->methods['A']}}\n"
            . 'class B extends A { ' . $expand($this->maybe('const N = <real>; ') . $this->maybe('public $p = <text>; ')
                . $this->maybe('function get() { return <constant>; } ')) . "\n{$this->methods['B']}}\n"
            . "{$final}class C extends {$this->dice->pick(['A', 'B'])} { $hooked\n{$this->methods['C']}}\n"
            . 'final class D extends A { function __construct(private int $id) {} '
            . 'function __destruct() { echo "~$this->id\n"; self::$count = $this->id; } }' . "\n";
    }

    private function helpers(): string
    {
        $expand = $this->body()->expand(...);
        $text = 'function small($i, $j) { ' . $expand($this->dice->pick(self::SMALL_BODIES)) . " }\n"
            . 'function tiny($v) { ' . $expand($this->dice->pick(self::TINY_BODIES)) . " }\n"
            . $this->maybe("function abs(\$v) { return 'mine'; }\n");
        if ($this->world !== World::Open) {
            return $text;
        }
        $late = "namespace P$this->seed; use function show, caught, change, alias, steps;\n"
            . "function strlen(\$v) { return 0.5; }\n"
            . "class Late extends A { const N = 'late'; function get() { return [1]; }\n{$this->methods['Late']}}";
        // PHP keeps what a call once fell back to, so the function is declared before any call is made.
        return $text . "function late() { return new Late(1); }\neval(" . var_export($late, true) . ");\n";
    }

    private function calls(): string
    {
        $text = "function main(\$n0) {\n\$i = \$n0; \$j = 2; \$k = -3; \$f = 1.5; \$g = -0.0; \$s = '5'; \$t = 'text';\n"
            . "\$a = [1, 2]; \$b = ['a' => 0.5]; \$o = new A(1); \$p = new C(2); \$v = null; \$w = \$n0 > 30 ? 0.5 : 7;\n";
        $steps = 0;
        foreach ($this->callees as $callee) {
            $body = $this->body();
            $text .= $body->expand("try { show($callee->call); } catch (\\Throwable \$e) { caught(\$e); }\n");
            $steps += $callee->steps + $body->steps;
        }
        $rounds = $steps < 150 && $this->dice->chance(25) ? self::HOT_CALLS : 2;
        return $text . "}\necho \"== $this->seed\\n\";\n"
            . "for (\$round = 0; \$round < $rounds; \$round++) { main(\$round); }\n\$w = null;\n";
    }
}
