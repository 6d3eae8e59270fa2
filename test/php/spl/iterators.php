<?php
require __DIR__ . '/attempt.inc';

/** Says which of its methods are called. */
class Loud extends RecursiveArrayIterator
{
    public function rewind(): void { echo 'r'; parent::rewind(); }
    public function valid(): bool { echo 'v'; return parent::valid(); }
    public function current(): mixed { echo 'c'; return parent::current(); }
    public function key(): string|int|null { echo 'k'; return parent::key(); }
    public function next(): void { echo 'n'; parent::next(); }
    public function seek(int $offset): void { echo 's'; parent::seek($offset); }
    public function hasChildren(): bool { echo 'h'; return parent::hasChildren(); }
    public function getChildren(): ?RecursiveArrayIterator { echo 'g'; return parent::getChildren(); }
    public function extra(int $number): int { return $number + 1; }
}

class Hooked extends RecursiveIteratorIterator
{
    public function beginIteration(): void { echo '['; }
    public function endIteration(): void { echo ']'; }
    public function beginChildren(): void { echo '(', $this->getDepth(); }
    public function endChildren(): void { echo $this->getDepth(), ')'; }
    public function nextElement(): void { echo '.'; }
}

class UnbuiltLimit extends LimitIterator { public function __construct() {} }
class UnbuiltTree extends RecursiveTreeIterator { public function __construct() {} }

function flat(): Loud { return new Loud(['a' => 'x1', 'b' => 'y', 'c' => 'x3']); }
function deep(): Loud { return new Loud([1, [2, [], [3]], 4]); }

function all(Traversable $items): string
{
    $seen = '';
    foreach ($items as $key => $item) {
        $seen .= json_encode([$key, $item]);
    }
    return $seen;
}

function appended(): AppendIterator
{
    $all = new AppendIterator();
    foreach ([new Loud([]), new Loud([1]), new Loud([]), new Loud([2])] as $part) {
        $all->append($part);
        echo '+', $all->getIteratorIndex();
    }
    return $all;
}

function multiple(int $flags): MultipleIterator
{
    $all = new MultipleIterator($flags);
    $all->attachIterator(new Loud([1]), 'a');
    $all->attachIterator(new Loud([2, 3]), 5);
    return $all;
}

attempt(
    fn() => all(new IteratorIterator(flat())),
    fn() => (new IteratorIterator(flat()))->extra(1),
    fn() => (new RecursiveIteratorIterator(flat()))->extra(1),
    fn() => (new IteratorIterator(flat()))->__construct(flat()),
    fn() => new IteratorIterator(new ArrayObject(), 'stdClass'),
    fn() => clone new IteratorIterator(flat()),
    fn() => all(new CallbackFilterIterator(flat(), fn($item) => $item !== 'y')),
    fn() => all(new LimitIterator(flat(), 1, 1)),
    fn() => all(new LimitIterator(new IteratorIterator(flat()), 1, 1)),
    fn() => all(new LimitIterator(flat(), 1, 0)),
    fn() => (new LimitIterator(flat(), 1, 1))->seek(0),
    fn() => (new LimitIterator(flat(), 1, 1))->seek(2),
    fn() => all(new LimitIterator(new InfiniteIterator(flat()), 0, 4)),
    fn() => all(new NoRewindIterator(flat())),
    fn() => all($cache = new CachingIterator(flat(), 257)) . $cache . count($cache) . $cache['a'] . $cache['z'],
    fn() => (new CachingIterator(flat()))->setFlags(0),
    fn() => (new CachingIterator(flat(), 8))->setFlags(0),
    fn() => (new CachingIterator(flat(), 8))->setFlags(9),
    fn() => all(appended()),
    fn() => (new AppendIterator())->getIteratorIndex(),
    fn() => (new EmptyIterator())->key(),
    fn() => all(new RegexIterator(flat(), '/x(.)/', RegexIterator::GET_MATCH)),
    fn() => all(new RegexIterator(flat(), '/x(.)/', RegexIterator::ALL_MATCHES)),
    fn() => all(new RegexIterator(flat(), '/x/', RegexIterator::SPLIT)),
    fn() => all(new RegexIterator(flat(), '/b/', RegexIterator::REPLACE, RegexIterator::USE_KEY)),
    fn() => all(new RegexIterator(flat(), '/x/', flags: RegexIterator::INVERT_MATCH)),
    fn() => new RegexIterator(flat(), '/(/'),
    fn() => new RegexIterator(flat(), '/x/', 9),
    fn() => all(new RecursiveIteratorIterator(new RecursiveRegexIterator(deep(), '/3/'))),
    fn() => all(new RecursiveIteratorIterator(new ParentIterator(deep()), 1)),
    fn() => all(new Hooked(deep())),
    fn() => all(new Hooked(deep(), Hooked::SELF_FIRST)),
    fn() => all(new Hooked(deep(), Hooked::CHILD_FIRST)),
    fn() => all(new RecursiveTreeIterator(deep())),
    fn() => all(new RecursiveTreeIterator(new RecursiveArrayIterator([[1]]), RecursiveTreeIterator::BYPASS_CURRENT)),
    fn() => new RecursiveIteratorIterator(new ArrayObject()),
    fn() => new RecursiveIteratorIterator(new ArrayIterator()),
    fn() => new RecursiveTreeIterator(new ArrayIterator()),
    fn() => new RecursiveTreeIterator(new ArrayObject()),
    fn() => (new UnbuiltLimit())->valid(),
    fn() => (new UnbuiltLimit())->getInnerIterator(),
    fn() => (new UnbuiltLimit())->missing(),
    fn() => (new UnbuiltTree())->valid(),
    fn() => (new UnbuiltTree())->getDepth(),
    fn() => all(new UnbuiltTree()),
    fn() => all(multiple(MultipleIterator::MIT_NEED_ALL)),
    fn() => all(multiple(MultipleIterator::MIT_KEYS_ASSOC)),
    fn() => multiple(0)->attachIterator(flat(), 5),
    fn() => array_keys(multiple(0)->__debugInfo()),
    fn() => (new MultipleIterator())->current(),
);
