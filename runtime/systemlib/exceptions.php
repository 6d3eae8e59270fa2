<?php
// Throwable and the exception classes of the core and of SPL. What PHP declares without a type has none here, and the
// properties of Exception and Error are in the order of ExceptionField (runtime/vm/exception.h).

interface Throwable extends Stringable
{
    public function getMessage(): string;

    public function getCode();

    public function getFile(): string;

    public function getLine(): int;

    public function getTrace(): array;

    public function getPrevious(): ?Throwable;

    public function getTraceAsString(): string;
}

#[Native]
#[NotCloneable]
class Exception implements Throwable
{
    protected $message = "";
    private string $string = "";
    protected $code = 0;
    protected string $file = "";
    protected int $line = 0;
    private array $trace = [];
    private ?Throwable $previous = null;

    private function __clone(): void {}

    #[Native('writes_vm', 'calls_back')]
    public function __construct(string $message = "", int $code = 0, ?Throwable $previous = null) {}

    #[Native('writes_vm', 'calls_back')]
    #[Tentative]
    public function __wakeup(): void {}

    #[Native('reads_vm', 'calls_back')]
    final public function getMessage(): string {}

    #[Native('reads_vm', 'calls_back')]
    final public function getCode() {}

    #[Native('reads_vm', 'calls_back')]
    final public function getFile(): string {}

    #[Native('reads_vm', 'calls_back')]
    final public function getLine(): int {}

    #[Native('reads_vm', 'calls_back')]
    final public function getTrace(): array {}

    #[Native('reads_vm', 'calls_back')]
    final public function getPrevious(): ?Throwable {}

    #[Native('reads_vm', 'calls_back')]
    final public function getTraceAsString(): string {}

    #[Native('reads_vm', 'writes_vm', 'calls_back')]
    public function __toString(): string {}
}

#[Native]
#[NotCloneable]
class Error implements Throwable
{
    protected $message = "";
    private string $string = "";
    protected $code = 0;
    protected string $file = "";
    protected int $line;
    private array $trace = [];
    private ?Throwable $previous = null;

    private function __clone(): void {}

    #[Native('writes_vm', 'calls_back', as: 'Exception::__construct')]
    public function __construct(string $message = "", int $code = 0, ?Throwable $previous = null) {}

    #[Native('writes_vm', 'calls_back', as: 'Exception::__wakeup')]
    #[Tentative]
    public function __wakeup(): void {}

    #[Native('reads_vm', 'calls_back', as: 'Exception::getMessage')]
    final public function getMessage(): string {}

    #[Native('reads_vm', 'calls_back', as: 'Exception::getCode')]
    final public function getCode() {}

    #[Native('reads_vm', 'calls_back', as: 'Exception::getFile')]
    final public function getFile(): string {}

    #[Native('reads_vm', 'calls_back', as: 'Exception::getLine')]
    final public function getLine(): int {}

    #[Native('reads_vm', 'calls_back', as: 'Exception::getTrace')]
    final public function getTrace(): array {}

    #[Native('reads_vm', 'calls_back', as: 'Exception::getPrevious')]
    final public function getPrevious(): ?Throwable {}

    #[Native('reads_vm', 'calls_back', as: 'Exception::getTraceAsString')]
    final public function getTraceAsString(): string {}

    #[Native('reads_vm', 'writes_vm', 'calls_back', as: 'Exception::__toString')]
    public function __toString(): string {}
}

class ErrorException extends Exception
{
    protected int $severity = 1;

    #[Native('writes_vm', 'calls_back')]
    public function __construct(
        string $message = "",
        int $code = 0,
        int $severity = E_ERROR,
        ?string $filename = null,
        ?int $line = null,
        ?Throwable $previous = null,
    ) {}

    final public function getSeverity(): int
    {
        return $this->severity;
    }
}

class CompileError extends Error {}
class ParseError extends CompileError {}
class TypeError extends Error {}
class ArgumentCountError extends TypeError {}
class ValueError extends Error {}
class ArithmeticError extends Error {}
class DivisionByZeroError extends ArithmeticError {}
class UnhandledMatchError extends Error {}
class AssertionError extends Error {}
class RequestParseBodyException extends Exception {}

class LogicException extends Exception {}
class BadFunctionCallException extends LogicException {}
class BadMethodCallException extends BadFunctionCallException {}
class DomainException extends LogicException {}
class InvalidArgumentException extends LogicException {}
class LengthException extends LogicException {}
class OutOfRangeException extends LogicException {}
class RuntimeException extends Exception {}
class OutOfBoundsException extends RuntimeException {}
class OverflowException extends RuntimeException {}
class RangeException extends RuntimeException {}
class UnderflowException extends RuntimeException {}
class UnexpectedValueException extends RuntimeException {}

#[NotSerializable]
#[NoDynamicProperties]
#[Native]
final class SensitiveParameterValue
{
    private readonly mixed $value;

    public function __construct(mixed $value)
    {
        $this->value = $value;
    }

    public function getValue(): mixed
    {
        return $this->value;
    }

    public function __debugInfo(): array
    {
        return [];
    }
}
