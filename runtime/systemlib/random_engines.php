<?php

// The engines that a Random\Randomizer draws from.

namespace Random\Engine;

#[\Native, \NoDynamicProperties]
final class Mt19937 implements \Random\Engine
{
    #[\Native('writes_vm', 'reads_external')]
    public function __construct(?int $seed = null, int $mode = \MT_RAND_MT19937) {}

    #[\Native('reads_vm', 'writes_vm')]
    public function generate(): string {}

    #[\Native('reads_vm')]
    public function __serialize(): array {}

    #[\Native('writes_vm')]
    public function __unserialize(array $data): void {}

    #[\Native('reads_vm')]
    public function __debugInfo(): array {}
}

#[\Native, \NoDynamicProperties]
final class PcgOneseq128XslRr64 implements \Random\Engine
{
    #[\Native('writes_vm', 'reads_external')]
    public function __construct(string|int|null $seed = null) {}

    #[\Native('reads_vm', 'writes_vm', as: 'Random\Engine\Mt19937::generate')]
    public function generate(): string {}

    #[\Native('reads_vm', 'writes_vm')]
    public function jump(int $advance): void {}

    #[\Native('reads_vm', as: 'Random\Engine\Mt19937::__serialize')]
    public function __serialize(): array {}

    #[\Native('writes_vm', as: 'Random\Engine\Mt19937::__unserialize')]
    public function __unserialize(array $data): void {}

    #[\Native('reads_vm', as: 'Random\Engine\Mt19937::__debugInfo')]
    public function __debugInfo(): array {}
}

#[\Native, \NoDynamicProperties]
final class Xoshiro256StarStar implements \Random\Engine
{
    #[\Native('writes_vm', 'reads_external')]
    public function __construct(string|int|null $seed = null) {}

    #[\Native('reads_vm', 'writes_vm', as: 'Random\Engine\Mt19937::generate')]
    public function generate(): string {}

    #[\Native('reads_vm', 'writes_vm')]
    public function jump(): void {}

    #[\Native('reads_vm', 'writes_vm')]
    public function jumpLong(): void {}

    #[\Native('reads_vm', as: 'Random\Engine\Mt19937::__serialize')]
    public function __serialize(): array {}

    #[\Native('writes_vm', as: 'Random\Engine\Mt19937::__unserialize')]
    public function __unserialize(array $data): void {}

    #[\Native('reads_vm', as: 'Random\Engine\Mt19937::__debugInfo')]
    public function __debugInfo(): array {}
}

#[\NoDynamicProperties, \NotSerializable, \NotCloneable]
final class Secure implements \Random\CryptoSafeEngine
{
    #[\Native('reads_external', as: 'Random\Engine\Mt19937::generate')]
    public function generate(): string {}
}
