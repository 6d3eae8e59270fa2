<?php
// A compound assignment that cannot read its element throws a second error on top of the first.
final class Failing implements ArrayAccess
{
    public function offsetGet(mixed $key): mixed { throw new Exception('cannot read'); }
    public function offsetSet(mixed $key, mixed $value): void { echo "set\n"; }
    public function offsetExists(mixed $key): bool { return true; }
    public function offsetUnset(mixed $key): void {}
}

foreach ([new stdClass(), new Failing()] as $object) {
    foreach ([fn () => $object['a'] += 1, fn () => $object['a']++] as $update) {
        try {
            $update();
        } catch (Throwable $error) {
            echo $error->getMessage(), ' after ', $error->getPrevious()?->getMessage() ?? 'nothing', "\n";
        }
    }
}
