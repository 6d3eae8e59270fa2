<?php
// Builtin classes list what they inherit in an order of their own.
foreach ([ArrayObject::class, RecursiveArrayIterator::class, CachingIterator::class, SplStack::class] as $class) {
    echo implode(' ', class_implements($class)), "\n";
    echo implode(' ', array_keys((new ReflectionClass($class))->getConstants())), "\n";
}
echo count(array_filter(spl_classes(), fn(string $name) => class_exists($name) || interface_exists($name))), "\n";
