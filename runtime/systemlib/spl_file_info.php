<?php

// A path, and what the file system says of it.

#[NotSerializable]
class SplFileInfo implements Stringable
{
    /** Null until it is constructed. */
    #[Hidden] protected ?string $pathname = null;
    #[Hidden] protected string $directory = '';
    #[Hidden] protected string $infoClass = SplFileInfo::class;
    #[Hidden] protected string $fileClass = SplFileObject::class;

    public function __construct(string $filename)
    {
        self::checkPath($filename);
        $this->pathname = rtrim($filename, '/');
        if ($this->pathname === '') {
            $this->pathname = substr($filename, 0, 1);
        }
        $this->directory = substr($this->pathname, 0, (int) strrpos($this->pathname, '/'));
    }

    #[Tentative]
    public function getPath(): string
    {
        return $this->directory;
    }

    #[Tentative]
    public function getFilename(): string
    {
        $pathname = self::checkedPathname();
        $length = strlen($this->directory);
        return $length && $length < strlen($pathname) ? substr($pathname, $length + 1) : $pathname;
    }

    #[Tentative]
    public function getExtension(): string
    {
        return pathinfo(self::getFilename(), PATHINFO_EXTENSION);
    }

    #[Tentative]
    public function getBasename(string $suffix = ""): string
    {
        return basename(self::getFilename(), $suffix);
    }

    #[Tentative]
    public function getPathname(): string
    {
        return $this instanceof DirectoryIterator && $this->entry === '' ? '' : $this->pathname ?? '';
    }

    #[Tentative]
    public function getPerms(): int|false
    {
        return self::status('fileperms');
    }

    #[Tentative]
    public function getInode(): int|false
    {
        return self::status('fileinode');
    }

    #[Tentative]
    public function getSize(): int|false
    {
        return self::status('filesize');
    }

    #[Tentative]
    public function getOwner(): int|false
    {
        return self::status('fileowner');
    }

    #[Tentative]
    public function getGroup(): int|false
    {
        return self::status('filegroup');
    }

    #[Tentative]
    public function getATime(): int|false
    {
        return self::status('fileatime');
    }

    #[Tentative]
    public function getMTime(): int|false
    {
        return self::status('filemtime');
    }

    #[Tentative]
    public function getCTime(): int|false
    {
        return self::status('filectime');
    }

    #[Tentative]
    public function getType(): string|false
    {
        return self::status('filetype');
    }

    #[Tentative]
    public function isWritable(): bool
    {
        return is_writable(self::checkedPathname());
    }

    #[Tentative]
    public function isReadable(): bool
    {
        return is_readable(self::checkedPathname());
    }

    #[Tentative]
    public function isExecutable(): bool
    {
        return is_executable(self::checkedPathname());
    }

    #[Tentative]
    public function isFile(): bool
    {
        return is_file(self::checkedPathname());
    }

    #[Tentative]
    public function isDir(): bool
    {
        return is_dir(self::checkedPathname());
    }

    #[Tentative]
    public function isLink(): bool
    {
        return is_link(self::checkedPathname());
    }

    #[Tentative]
    public function getLinkTarget(): string|false
    {
        $pathname = self::checkedPathname();
        if ($pathname === '') {
            return readlink($pathname);
        }
        try {
            return spl_call_strictly(RuntimeException::class, 'readlink', $pathname);
        } catch (RuntimeException $error) {
            throw new RuntimeException("Unable to read link $pathname, error" . strrchr($error->getMessage(), ':'));
        }
    }

    #[Tentative]
    public function getRealPath(): string|false
    {
        return $this->pathname === null ? false : realpath($this->pathname);
    }

    #[Tentative]
    public function getFileInfo(?string $class = null): SplFileInfo
    {
        return self::derive(self::infoClassFrom($class), self::entryPathname());
    }

    #[Tentative]
    public function getPathInfo(?string $class = null): ?SplFileInfo
    {
        $class = self::infoClassFrom($class);
        $pathname = self::getPathname();
        return $pathname === '' ? null : self::derive($class, dirname($pathname));
    }

    /** @param ?resource $context */
    #[Tentative]
    public function openFile(string $mode = "r", bool $useIncludePath = false, $context = null): SplFileObject
    {
        self::checkContext(2, $context);
        $options = $useIncludePath || $context ? [$useIncludePath, $context] : [];
        return self::derive($this->fileClass, self::entryPathname(), $mode, ...$options);
    }

    #[Tentative]
    public function setFileClass(string $class = SplFileObject::class): void
    {
        $this->fileClass = self::checkedClass($class, SplFileObject::class);
    }

    #[Tentative]
    public function setInfoClass(string $class = SplFileInfo::class): void
    {
        $this->infoClass = self::checkedClass($class, SplFileInfo::class);
    }

    public function __toString(): string
    {
        return self::getPathname();
    }

    #[Tentative]
    public function __debugInfo(): array
    {
        $fields = get_mangled_object_vars($this) + ["\0SplFileInfo\0pathName" => self::getPathname()];
        if (self::getPathname() !== '') {
            $fields["\0SplFileInfo\0fileName"] = self::getFilename();
        }
        if ($this instanceof DirectoryIterator && $this->pathname !== null) {
            $fields["\0DirectoryIterator\0glob"] = $this->pattern ?? false;
            $fields["\0RecursiveDirectoryIterator\0subPathName"] = $this->subPath;
        } elseif ($this instanceof SplFileObject && $this->pathname !== null) {
            $fields["\0SplFileObject\0openMode"] = $this->openMode;
            [$fields["\0SplFileObject\0delimiter"], $fields["\0SplFileObject\0enclosure"]] = $this->csvControl;
        }
        return $fields;
    }

    #[\Deprecated(since: '8.2')]
    final public function _bad_state_ex(): void
    {
        self::refuseUnconstructed();
    }

    #[Hidden]
    protected static function refuseUnconstructed(): never
    {
        throw new Error('The parent constructor was not called: the object is in an invalid state');
    }

    #[Hidden]
    protected function checkedPathname(): string
    {
        if ($this->pathname === null && ($this instanceof SplFileObject || $this instanceof GlobIterator)) {
            self::refuseUnconstructed();
        }
        return $this->pathname ?? throw new Error('Object not initialized');
    }

    #[Hidden]
    protected static function checkPath(string $path): void
    {
        if (str_contains($path, "\0")) {
            spl_refuse_argument(0, 'must not contain any null bytes');
        }
    }

    #[Hidden]
    protected static function checkContext(int $index, mixed $context): void
    {
        if ($context !== null && !str_starts_with(gettype($context), 'resource')) {
            $type = get_debug_type($context);
            spl_refuse_argument($index, "must be of type resource or null, $type given", TypeError::class);
        }
    }

    /** A new object, which takes over this one's choice of classes. */
    #[Hidden]
    protected function derive(string $class, mixed ...$arguments): SplFileInfo
    {
        $derived = new $class(...$arguments);
        self::copyClassesTo($derived);
        return $derived;
    }

    #[Hidden]
    private function copyClassesTo(SplFileInfo $other): void
    {
        if ($this->infoClass !== SplFileInfo::class) {
            $other->infoClass = $this->infoClass;
        }
        if ($this->fileClass !== SplFileObject::class) {
            $other->fileClass = $this->fileClass;
        }
    }

    #[Hidden]
    private function entryPathname(): string
    {
        $pathname = self::checkedPathname();
        return $this instanceof DirectoryIterator && $this->entry === ''
            ? throw new RuntimeException('Could not open file')
            : $pathname;
    }

    #[Hidden]
    private function infoClassFrom(?string $class): string
    {
        return $class === null ? $this->infoClass : self::checkedClass($class, SplFileInfo::class, ' or null');
    }

    #[Hidden]
    private static function checkedClass(string $class, string $base, string $alternative = ''): string
    {
        if (!is_a($class, $base, true)) {
            $problem = "must be a class name derived from $base$alternative, $class given";
            spl_refuse_argument(0, $problem, TypeError::class);
        }
        return $class;
    }

    #[Hidden]
    private function status(string $function): int|string|false
    {
        return spl_call_strictly(RuntimeException::class, $function, self::checkedPathname());
    }
}
