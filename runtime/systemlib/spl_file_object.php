<?php

// An open file, which is also an iterator over its lines or its CSV records.

#[NotCloneable]
class SplFileObject extends SplFileInfo implements RecursiveIterator, SeekableIterator
{
    public const int DROP_NEW_LINE = 1;
    public const int READ_AHEAD = 2;
    public const int SKIP_EMPTY = 4;
    public const int READ_CSV = 8;

    /** @var ?resource */
    #[Hidden] private mixed $handle = null;
    #[Hidden] protected string $openMode = '';
    #[Hidden] private int $flags = 0;
    #[Hidden] private int $maxLength = 0;
    #[Hidden] private int $lineNumber = 0;
    /** The current line, and its fields if it was read as CSV. Null until it is read. */
    #[Hidden] private ?string $line = null;
    #[Hidden] private ?array $record = null;
    /** @var array{string, string, string} the separator, the enclosure and the escape */
    #[Hidden] protected array $csvControl = [',', '"', '\\'];
    #[Hidden] private bool $hasChosenEscape = false;

    /** @param ?resource $context */
    public function __construct(string $filename, string $mode = "r", bool $useIncludePath = false, $context = null)
    {
        self::checkPath($filename);
        self::checkContext(3, $context);
        self::open($filename, $mode, $useIncludePath, $context);
        $this->directory = substr($this->pathname, 0, (int) strrpos($this->pathname, '/'));
    }

    #[Tentative]
    public function rewind(): void
    {
        if (!rewind(self::stream())) {
            throw new RuntimeException("Cannot rewind file $this->pathname");
        }
        self::forgetLine();
        $this->lineNumber = 0;
        if ($this->flags & self::READ_AHEAD) {
            self::readElement();
        }
    }

    #[Tentative]
    public function eof(): bool
    {
        return feof(self::stream());
    }

    #[Tentative]
    public function valid(): bool
    {
        return $this->flags & self::READ_AHEAD ? $this->line !== null : !self::eof();
    }

    #[Tentative]
    public function fgets(): string
    {
        self::forgetLine();
        $line = self::requireLine();
        $this->lineNumber++;
        return $line;
    }

    #[Tentative]
    public function fread(int $length): string|false
    {
        return $length > 0 ? fread(self::stream(), $length) : spl_refuse_argument(0, 'must be greater than 0');
    }

    #[Tentative]
    public function fgetcsv(string $separator = ",", string $enclosure = "\"", string $escape = "\\"): array|false
    {
        return self::readRecord(self::csvControlFrom(0, func_get_args())) ? $this->record : false;
    }

    #[Tentative]
    public function fputcsv(
        array $fields,
        string $separator = ",",
        string $enclosure = "\"",
        string $escape = "\\",
        string $eol = "\n",
    ): int|false {
        [$separator, $enclosure, $escape] = self::csvControlFrom(1, array_slice(func_get_args(), 1, 3));
        return fputcsv(self::stream(), $fields, $separator, $enclosure, $escape, $eol);
    }

    #[Tentative]
    public function setCsvControl(string $separator = ",", string $enclosure = "\"", string $escape = "\\"): void
    {
        self::checkCsvControl(0, [$separator, $enclosure, $escape]);
        if (func_num_args() < 3 && !$this->hasChosenEscape) {
            spl_deprecate('the $escape parameter must be provided as its default value will change');
        }
        $this->hasChosenEscape = $this->hasChosenEscape || func_num_args() === 3;
        $this->csvControl = [$separator, $enclosure, func_num_args() === 3 ? $escape : $this->csvControl[2]];
    }

    #[Tentative]
    public function getCsvControl(): array
    {
        return $this->csvControl;
    }

    /** @param int $wouldBlock */
    #[Tentative]
    public function flock(int $operation, &$wouldBlock = null): bool
    {
        if (!($operation & LOCK_UN)) {
            spl_refuse_argument(0, 'must be one of LOCK_SH, LOCK_EX, or LOCK_UN');
        }
        return flock(self::stream(), $operation, $wouldBlock);
    }

    #[Tentative]
    public function fflush(): bool
    {
        return fflush(self::stream());
    }

    #[Tentative]
    public function ftell(): int|false
    {
        return ftell(self::stream());
    }

    #[Tentative]
    public function fseek(int $offset, int $whence = SEEK_SET): int
    {
        self::forgetLine();
        return fseek(self::stream(), $offset, $whence);
    }

    #[Tentative]
    public function fgetc(): string|false
    {
        self::forgetLine();
        $byte = fgetc(self::stream());
        $this->lineNumber += (int) ($byte === "\n");
        return $byte;
    }

    #[Tentative]
    public function fpassthru(): int
    {
        return fpassthru(self::stream());
    }

    #[Tentative]
    public function fscanf(string $format, mixed &...$vars): array|int|null
    {
        return sscanf(self::requireLine(), $format, ...$vars);
    }

    #[Tentative]
    public function fwrite(string $data, ?int $length = null): int|false
    {
        return fwrite(self::stream(), $data, $length);
    }

    #[Tentative]
    public function fstat(): array
    {
        return fstat(self::stream());
    }

    #[Tentative]
    public function ftruncate(int $size): bool
    {
        if (!spl_can_truncate(self::stream())) {
            throw new LogicException("Can't truncate file $this->pathname");
        }
        return $size >= 0 && ftruncate($this->handle, $size);
    }

    #[Tentative]
    public function current(): string|array|false
    {
        if ($this->line === null) {
            self::readElement();
        }
        return ($this->flags & self::READ_CSV ? $this->record : null) ?? $this->line ?? false;
    }

    #[Tentative]
    public function key(): int
    {
        self::stream();
        return $this->lineNumber;
    }

    #[Tentative]
    public function next(): void
    {
        self::forgetLine();
        if (self::getFlags() & self::READ_AHEAD) {
            self::readElement();
        }
        $this->lineNumber++;
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        self::stream();
        $this->flags = $flags & (self::DROP_NEW_LINE | self::READ_AHEAD | self::SKIP_EMPTY | self::READ_CSV);
    }

    #[Tentative]
    public function getFlags(): int
    {
        self::stream();
        return $this->flags;
    }

    #[Tentative]
    public function setMaxLineLen(int $maxLength): void
    {
        $this->maxLength = $maxLength >= 0 ? $maxLength : spl_refuse_argument(0, 'must be greater than or equal to 0');
    }

    #[Tentative]
    public function getMaxLineLen(): int
    {
        return $this->maxLength;
    }

    #[Tentative]
    public function hasChildren(): false
    {
        return false;
    }

    #[Tentative]
    public function getChildren(): null
    {
        return null;
    }

    #[Tentative]
    public function seek(int $line): void
    {
        if ($line < 0) {
            spl_refuse_argument(0, 'must be greater than or equal to 0');
        }
        self::rewind();
        for ($skipped = 0; $skipped < $line; $skipped++) {
            if (!self::readElement()) {
                return;
            }
        }
        if ($line > 0 && !($this->flags & self::READ_AHEAD)) {
            self::next();
        }
    }

    #[Tentative]
    public function getCurrentLine(): string
    {
        return self::fgets();
    }

    public function __toString(): string
    {
        return $this->line ?? self::requireLine();
    }

    /** @param ?resource $context */
    #[Hidden]
    protected function open(string $path, string $mode, bool $useIncludePath = false, mixed $context = null): void
    {
        if ($this->handle) {
            throw new Error('Cannot call constructor twice');
        }
        if (is_dir($path)) {
            throw new LogicException('Cannot use SplFileObject with directories');
        }
        $this->handle = spl_call_strictly(RuntimeException::class, 'fopen', $path, $mode, $useIncludePath, $context)
            ?: throw new RuntimeException("Cannot open file '$path'");
        spl_keep_open($this->handle);
        $this->openMode = $mode;
        $this->pathname = $path !== '/' && str_ends_with($path, '/') ? substr($path, 0, -1) : $path;
    }

    /** @return resource */
    #[Hidden]
    private function stream(): mixed
    {
        return $this->handle ?? self::refuseUnconstructed();
    }

    #[Hidden]
    private function forgetLine(): void
    {
        $this->line = $this->record = null;
    }

    /** Reading on from a line that is still current counts as a step. False at the end. */
    #[Hidden]
    private function readLine(bool $dropsEnding): bool
    {
        $step = (int) ($this->line !== null);
        self::forgetLine();
        if (feof(self::stream())) {
            return false;
        }
        $limit = $this->maxLength && $this->maxLength < PHP_INT_MAX ? $this->maxLength + 1 : null;
        $line = (string) fgets($this->handle, $limit);
        if ($dropsEnding && str_ends_with($line, "\n")) {
            $line = substr($line, 0, str_ends_with($line, "\r\n") ? -2 : -1);
        }
        $this->line = $line;
        $this->lineNumber += $step;
        return true;
    }

    #[Hidden]
    private function requireLine(): string
    {
        return self::readLine((bool) ($this->flags & self::DROP_NEW_LINE))
            ? $this->line
            : throw new RuntimeException("Cannot read from file $this->pathname");
    }

    /** @param array{string, string, string} $control */
    #[Hidden]
    private function readRecord(array $control): bool
    {
        $skipsBlank = ($this->flags & self::READ_CSV) && ($this->flags & self::DROP_NEW_LINE);
        do {
            if (!self::readLine(false)) {
                return false;
            }
            $isEmpty = $this->line === '' || ($skipsBlank && ($this->line === "\n" || $this->line === "\r\n"));
        } while ($isEmpty && ($this->flags & self::SKIP_EMPTY));
        $this->record = spl_read_csv($this->handle, $this->line, ...$control);
        return true;
    }

    /** Reads through a subclass's getCurrentLine. */
    #[Hidden]
    private function askForLine(): bool
    {
        self::forgetLine();
        if (self::eof()) {
            return false;
        }
        $line = $this->getCurrentLine();
        if (!is_string($line)) {
            throw new TypeError(static::class . '::getCurrentLine(): Return value must be of type string, '
                . get_debug_type($line) . ' returned');
        }
        $this->lineNumber += (int) ($this->line !== null);
        $this->line = $line;
        $this->record = null;
        return true;
    }

    /** Reads what current() is to give. False at the end. */
    #[Hidden]
    private function readElement(): bool
    {
        if ($this->flags & self::READ_CSV) {
            return self::readRecord($this->csvControl);
        }
        $asks = spl_overrides($this, 'getCurrentLine');
        while ($asks ? self::askForLine() : self::readLine((bool) ($this->flags & self::DROP_NEW_LINE))) {
            if ($this->line !== '' || !($this->flags & self::SKIP_EMPTY)) {
                return true;
            }
            self::forgetLine();
        }
        return false;
    }

    /** @param list<string> $given the arguments from position `$first` on */
    #[Hidden]
    private static function checkCsvControl(int $first, array $given): void
    {
        foreach ($given as $index => $character) {
            if ($index === 2 ? strlen($character) > 1 : strlen($character) !== 1) {
                $alternative = $index === 2 ? 'empty or ' : '';
                spl_refuse_argument($first + $index, "must be {$alternative}a single character");
            }
        }
    }

    /** @param list<string> $given the same; the file's own settings stand in for the rest */
    #[Hidden]
    private function csvControlFrom(int $first, array $given): array
    {
        self::checkCsvControl($first, $given);
        if (count($given) < 3 && !$this->hasChosenEscape) {
            spl_deprecate('the $escape parameter must be provided, as its default value will change, '
                . 'either explicitly or via SplFileObject::setCsvControl()');
        }
        return $given + $this->csvControl;
    }
}

class SplTempFileObject extends SplFileObject
{
    public function __construct(int $maxMemory = 2 * 1024 * 1024)
    {
        $limit = func_num_args() ? "/maxmemory:$maxMemory" : '';
        self::open($maxMemory < 0 ? 'php://memory' : "php://temp$limit", 'wb');
    }
}

/**
 * Splits a line into fields, and reads on from the stream while one is unfinished.
 * @param resource $stream
 */
#[Native('reads_external', 'writes_external', 'calls_back'), Hidden]
function spl_read_csv(mixed $stream, string $line, string $separator, string $enclosure, string $escape): array {}

/** @param resource $stream */
#[Native('reads_external', 'calls_back'), Hidden]
function spl_can_truncate(mixed $stream): bool {}

/**
 * Makes fclose refuse the stream.
 * @param resource $stream
 */
#[Native('writes_vm'), Hidden]
function spl_keep_open(mixed $stream): void {}
