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
        [': int', '<int>'], [': float', '<int>'], [': float', '<float>'], [': string', '<string>'],
        [': ?A', '<object>'], [': int|float', '<int>'], [': array', '<array>']];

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
    private const string IMPORTS = 'use function show, caught, change, alias, steps;';
    private const array MODIFIERS = ['public', 'public', 'public', 'public', 'protected', 'private', 'final public'];
    private const array SMALL_BODIES = ['return $i <arithmetic> $j;', 'return $i <order> $j ? $i : <small>;',
        '$k = $i & 15; $k <arithmetic>= <small>; return $k;', 'if ($i > $j) { $k = $j; } return $k ?? <small>;',
        '$a = [$i, $j]; return $i <integral> <small>;', 'if ($i <order> <small>) return $j; show($i); return $i;',
        '$t = "j$j"; if ($i === <small>) return $t; throw new \\Error($t);'];
    private const array TYPED_BODIES = ['return $i < 1 || $i > 4 ? $v : typed($i - 1, $s, [$v]);',
        'if ($s === <text>) return $v; return $i / strlen($s);', 'return $i & 1 ? $s . $i : $v;'];
    private const array TINY_BODIES = ['return $v;', 'return <is>($v) ? $v : <constant>;', 'return [$v];',
        '$w = $v; $v = <constant>; return $w ?? $v;', 'return $v === <constant>;', 'return <constant>;'];

    // In these, @NAME stands for the methods that were drawn for a class, and {{text}} is there in one program of four.
    private const string CLASSES = <<<'PHP'
        interface I {}
        enum E { case One; }
        trait T { public $w = 0; private $q; @T }
        class A implements I {
            use T;
            const N = <small>, S = <text>, L = <list>;
            public int $i = 1; public float $f = 0.5; public string $s = ''; public array $a = []; public ?I $o = null;
            public $v = <constant>; private $p = <constant>;
            public static int $count = 0; public static $shared = <constant>; private static $hidden = <small>;
            function __construct($i) { $this->v = $i; }
            function me(): static { return $this; }
            function get() { return $this->i; }
            function peek() { return $this->p; }
            function put($v) { $this->q = $v; return $this->q; }
            static function little($i) { return $i <arithmetic> self::N; }
            {{function __get($name) { echo "get $name\n"; return 4; }}}
            {{function __toString(): string { return 'A'; }}}
            @A
        }
        class B extends A { {{const N = <real>;}} {{public $p = <text>;}} {{function get() { return <constant>; }}} @B }
        {{final}} class C extends <parent> { {{public int $i = 2 { get => $this->i & 1023; }}} @C }
        final class D extends A {
            function __construct(private int $id) {}
            function __destruct() { echo "~$this->id\n"; self::$count = $this->id; }
        }
        function total(int $i, int $j): int { return $i <arithmetic> $j; }
        {{final}} class Pair {
            function __construct(public {{readonly}} int $i, public $v = <constant>) {}
            static function pick(int $i, $v) { return $i > 3 ? $v : $i; }
        }
        function sum(Pair $pair) { show($pair->v); return $pair->i; }
        {{function abs($v) { return 'mine'; }}}

        PHP;
    // PHP remembers what a call fell back to, so this runs before any call is made.
    private const string LATE_CODE = <<<'PHP'
        function strlen($v) { return 0.5; }
        class Late extends A { const N = 'late'; function get() { return [1]; } @Late }
        PHP;
    private const string GENERATOR = <<<'PHP'
        function produce($v, $j = 2, $k = 3, $g = 1.5, $t = 't', $b = [], $p = null, $w = 0) {
        $i = 1; $f = 0.5; $s = 's'; $a = [$i]; $o = new <class>(1);
        try {
        <guarded>
        $w = yield <int> => <any>;
        <statement>
        yield from [<any>];
        } finally { show($i); }
        }
        function drain($v, $i) { foreach (produce($v) as $w) { show($w); if ($i > 3) break; } return $i; }

        PHP;
    private const string MAIN = <<<'PHP'
        function main($round) {
        $i = $round; $j = 2; $k = -3; $f = 1.5; $g = -0.0; $s = '5'; $t = 'text'; $a = [1, 2]; $b = ['a' => 0.5];
        $o = new A(1); $p = new C(2); $v = null; $w = $round > 30 ? 0.5 : 7;

        PHP;

    // The classes and the small functions, which may go in a file of their own.
    public readonly string $library;
    public readonly string $script;

    private readonly Dice $dice;
    /** @var list<Callee> */
    private array $callees = [];
    /** @var array<string, string> */
    private array $methods = ['@A' => '', '@B' => '', '@C' => '', '@T' => '', '@Late' => ''];

    public function __construct(private readonly int $seed, private readonly World $world)
    {
        $this->dice = new Dice($seed);
        $functions = $this->drawFunction('f0');
        $this->drawMethods('m0');
        $functions .= $this->drawFunction('f1');
        if ($this->dice->chance(50)) {
            $this->drawMethods('m1');
        }
        $functions .= $this->drawGenerator() . $this->drawFunction('f2');
        $this->library = $this->inNamespace($this->fill(self::CLASSES) . $this->smallFunctions());
        $this->script = $this->inNamespace($this->lateCode() . $functions . $this->calls());
    }

    private function inNamespace(string $code): string
    {
        return "namespace P$this->seed {\n" . self::IMPORTS . "\n$code}\n";
    }

    private function body(bool $isMethod = false, string $result = '<any>'): Body
    {
        return new Body($this->dice, $this->world, $this->callees, $isMethod, $result);
    }

    private function fill(string $template): string
    {
        $maybe = fn(array $match): string => $this->dice->chance(25) ? $match[1] : '';
        $chosen = preg_replace_callback('/\{\{(.*?)\}\}(?!\})/', $maybe, $template);
        return strtr($this->body()->expand($chosen), $this->methods);
    }

    private function drawFunction(string $name): string
    {
        $signature = new Signature($this->dice);
        $body = $this->body(false, $signature->result);
        $text = $body->draw(2 + $this->dice->below(5), $signature->variables());
        if ($this->dice->chance(10)) {
            $text = '{ static $k = 1;' . substr($text, 1);
        }
        $this->callees[] = new Callee("$name($signature->arguments)", $body->steps);
        $text = "function $name($signature->parameters)$signature->returns $text\n";
        return $this->dice->chance(10) ? "if (!isset(\$never)) {\n$text}\n" : $text;
    }

    private function drawGenerator(): string
    {
        $body = $this->body();
        $text = $body->expand(self::GENERATOR);
        $this->callees[] = new Callee('drain(<any>, <small>)', $body->steps);
        return $text;
    }

    // A declares it, itself or through its trait. B, C and a class that eval declares may override it.
    private function drawMethods(string $name): void
    {
        $signature = new Signature($this->dice);
        $modifiers = $this->dice->pick(self::MODIFIERS);
        $steps = 0;
        foreach ([$this->dice->pick(['@A', '@A', '@T']), '@B', '@C', '@Late'] as $position => $class) {
            $isAbsent = $class === '@Late' ? $this->world !== World::Open : $this->dice->chance(65);
            if ($position && ($isAbsent || $modifiers === 'final public')) {
                continue;
            }
            $body = $this->body(true, $signature->result);
            $text = $body->draw($class === '@Late' ? 0 : 1 + $this->dice->below(3), $signature->variables());
            $this->methods[$class] .= "\n$modifiers function $name($signature->parameters)$signature->returns $text\n";
            $steps = max($steps, $body->steps);
        }
        $this->callees[] = new Callee("<receiver>->$name($signature->arguments)", $steps);
    }

    private function smallFunctions(): string
    {
        return $this->fill('function small($i, $j) { ' . $this->dice->pick(self::SMALL_BODIES) . " }\n"
            . 'function tiny($v) { ' . $this->dice->pick(self::TINY_BODIES) . " }\n"
            . 'function typed(int $i, string $s, $v) { ' . $this->dice->pick(self::TYPED_BODIES) . " }\n");
    }

    private function lateCode(): string
    {
        if ($this->world !== World::Open) {
            return '';
        }
        $code = var_export($this->inNamespace($this->fill(self::LATE_CODE)), true);
        return "function late() { return new Late(1); }\neval($code);\n";
    }

    private function calls(): string
    {
        $text = self::MAIN;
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
