<?php

// Values as text that can be stored, and read back.

#[Native('reads_vm', 'calls_back')]
function serialize(mixed $value): string {}

#[Native('reads_vm', 'writes_vm', 'calls_back')]
function unserialize(string $data, array $options = []): mixed {}

#[Native]
#[AllowDynamicProperties]
final class __PHP_Incomplete_Class
{
    #[Hidden, Native('reads_vm')]
    public function __get(string $name): mixed {}

    #[Hidden, Native('reads_vm')]
    public function __isset(string $name): bool {}

    #[Hidden, Native('reads_vm')]
    public function __set(string $name, mixed $value): void {}

    #[Hidden, Native('reads_vm', as: '__PHP_Incomplete_Class::__set')]
    public function __unset(string $name): void {}

    #[Hidden, Native('reads_vm')]
    public function __call(string $name, array $arguments): mixed {}
}
