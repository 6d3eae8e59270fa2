<?php

// Random\Randomizer, and what it shares with its engines.

namespace Random;

interface Engine
{
    public function generate(): string;
}

interface CryptoSafeEngine extends Engine {}

#[\NoDynamicProperties]
class RandomError extends \Error {}

#[\NoDynamicProperties]
class BrokenRandomEngineError extends RandomError {}

#[\NoDynamicProperties]
class RandomException extends \Exception {}

enum IntervalBoundary
{
    case ClosedOpen;
    case ClosedClosed;
    case OpenClosed;
    case OpenOpen;
}

#[\NoDynamicProperties, \NotCloneable]
final class Randomizer
{
    public readonly Engine $engine;

    public function __construct(?Engine $engine = null)
    {
        $this->engine = $engine ?? new Engine\Secure();
    }

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function nextInt(): int {}

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function nextFloat(): float {}

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function getFloat(float $min, float $max, IntervalBoundary $boundary = IntervalBoundary::ClosedOpen): float {}

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function getInt(int $min, int $max): int {}

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function getBytes(int $length): string {}

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function getBytesFromString(string $string, int $length): string {}

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function shuffleArray(array $array): array {}

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function shuffleBytes(string $bytes): string {}

    #[\Native('reads_vm', 'writes_vm', 'reads_external', 'calls_back')]
    public function pickArrayKeys(array $array, int $num): array {}

    public function __serialize(): array
    {
        return [['engine' => $this->engine]];
    }

    public function __unserialize(array $data): void
    {
        $properties = \count($data) === 1 ? $data[0] ?? null : null;
        $engine = \is_array($properties) && \count($properties) === 1 ? $properties['engine'] ?? null : null;
        if (!$engine instanceof Engine || isset($this->engine)) {
            throw new \Exception('Invalid serialization data for Random\Randomizer object');
        }
        $this->engine = $engine;
    }
}
