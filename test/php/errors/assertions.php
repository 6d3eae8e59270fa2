<?php
try {
    assert(1 > 2);
} catch (AssertionError $error) {
    echo $error->getMessage(), "\n";
}
try {
    assert(false, new DomainException('my own'));
} catch (DomainException $error) {
    echo $error->getMessage(), "\n";
}
ini_set('assert.exception', '0');
var_dump(assert(0, 'zero'));
ini_set('zend.assertions', '0');
var_dump(assert(print 'not evaluated'));

#[Deprecated('use another', since: '2.0')]
function old(): void {}
old();

#[NoDiscard('it has the result')]
function answer(): int
{
    return 42;
}
answer();
echo E_STRICT, "\n";
