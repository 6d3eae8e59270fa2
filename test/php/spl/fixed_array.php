<?php
require __DIR__ . '/attempt.inc';

function fixed(): SplFixedArray
{
    return SplFixedArray::fromArray([1, [2], null, 0]);
}

attempt(
    fn() => new SplFixedArray(-1),
    fn() => fixed()->setSize(-1),
    fn() => fixed()[4],
    fn() => fixed()['1'],
    fn() => fixed()[' 1'],
    fn() => fixed()['01'],
    fn() => fixed()['1.0'],
    fn() => fixed()[1.5],
    fn() => fixed()[true],
    fn() => fixed()[null],
    fn() => fixed()[[]],
    fn() => fixed()[new stdClass()],
    fn() => fixed()[] = 1,
    fn() => fixed()->offsetSet(null, 1),
    fn() => fixed()[][0] = 1,
    fn() => fixed()[1][0] = 1,
    fn() => fixed()[0]++,
    fn() => fixed()[0] += 2,
    fn() => [isset(fixed()[2]), isset(fixed()[3]), empty(fixed()[3]), fixed()[9] ?? 'none'],
    fn() => isset(fixed()['x']),
    fn() => SplFixedArray::fromArray(['a' => 1]),
    fn() => SplFixedArray::fromArray([PHP_INT_MAX => 1]),
    fn() => SplFixedArray::fromArray([2 => 1]),
    fn() => SplFixedArray::fromArray(['a' => 1], false),
    fn() => [(array) fixed(), get_object_vars(fixed()), fixed()->__serialize()],
    fn() => [fixed() == new SplFixedArray(), fixed()->getIterator()::class],
    fn() => (new SplFixedArray())->getIterator()->current(),
    function () {
        $fixed = fixed();
        foreach ($fixed as &$item) {
        }
    },
    function () {
        $fixed = fixed();
        $before = $fixed->toArray();
        $copy = clone $fixed;
        $fixed[0] = 5;
        $fixed->setSize(1);
        $fixed->setSize(2);
        return [$before, [...$copy], [...$fixed]];
    },
);
