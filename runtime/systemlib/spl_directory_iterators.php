<?php

// Iterators over the entries of a directory. Each is also the SplFileInfo of its current entry.

class DirectoryIterator extends SplFileInfo implements SeekableIterator
{
    /** @var ?resource */
    #[Hidden] protected mixed $handle = null;
    /** A glob:// URL, whose matches take the place of a handle. */
    #[Hidden] protected ?string $pattern = null;
    /** @var list<string> */
    #[Hidden] protected array $matches = [];
    #[Hidden] private int $nextMatch = 0;
    /** Empty at the end. */
    #[Hidden] protected string $entry = '';
    #[Hidden] private int $index = 0;
    #[Hidden] protected int $flags = 0;
    #[Hidden] protected string $subPath = '';

    public function __construct(string $directory)
    {
        self::open($directory, 0);
    }

    #[Tentative]
    public function getFilename(): string
    {
        self::checkedPathname();
        return $this->entry;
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
    public function isDot(): bool
    {
        return self::getFilename() === '.' || $this->entry === '..';
    }

    #[Tentative]
    public function rewind(): void
    {
        self::checkedPathname();
        $this->index = $this->nextMatch = 0;
        if ($this->handle) {
            rewinddir($this->handle);
        }
        self::read();
    }

    #[Tentative]
    public function valid(): bool
    {
        return self::getFilename() !== '';
    }

    #[Tentative]
    public function key(): mixed
    {
        self::checkedPathname();
        return $this->index;
    }

    #[Tentative]
    public function current(): mixed
    {
        self::checkedPathname();
        return $this;
    }

    #[Tentative]
    public function next(): void
    {
        self::checkedPathname();
        $this->index++;
        self::read();
    }

    #[Tentative]
    public function seek(int $offset): void
    {
        if (self::key() > $offset) {
            $this->rewind();
        }
        while ($this->index < $offset) {
            if (!$this->valid()) {
                throw new OutOfBoundsException("Seek position $offset is out of range");
            }
            $this->next();
        }
    }

    public function __toString(): string
    {
        return self::getFilename();
    }

    /** A clone reads the directory afresh, up to the same entry. */
    #[Hidden]
    public function __clone(): void
    {
        if ($this->handle) {
            $index = $this->index;
            $this->handle = spl_call_strictly(UnexpectedValueException::class, 'opendir', $this->directory);
            for (self::rewind(); $this->index < $index;) {
                self::next();
            }
        }
    }

    #[Hidden]
    protected function open(string $directory, int $flags, string $scheme = ''): void
    {
        self::checkPath($directory);
        if ($directory === '') {
            spl_refuse_argument(0, 'must not be empty');
        }
        if ($this->pathname !== null) {
            throw new Error('Directory object is already initialized');
        }
        $url = str_starts_with($directory, $scheme) ? $directory : $scheme . $directory;
        if (str_starts_with($url, 'glob://')) {
            $this->pattern = $url;
            $this->matches = glob(substr($url, strlen('glob://'))) ?: [];
        } else {
            $this->handle = spl_call_strictly(UnexpectedValueException::class, 'opendir', $url);
            $this->directory = $url !== '/' && str_ends_with($url, '/') ? substr($url, 0, -1) : $url;
        }
        $this->flags = $flags;
        self::read();
    }

    #[Hidden]
    private function read(): void
    {
        do {
            $this->entry = $this->handle ? (string) readdir($this->handle) : self::readMatch();
            $this->pathname = $this->directory === '' ? $this->entry : "$this->directory/$this->entry";
        } while (($this->flags & FilesystemIterator::SKIP_DOTS) && self::isDot());
    }

    #[Hidden]
    private function readMatch(): string
    {
        $match = $this->matches[$this->nextMatch++] ?? '';
        $slash = strrpos($match, '/');
        $this->directory = $slash === false ? '' : substr($match, 0, max($slash, 1));
        return $slash === false ? $match : substr($match, $slash + 1);
    }
}

class FilesystemIterator extends DirectoryIterator
{
    public const int CURRENT_MODE_MASK = 240;
    public const int CURRENT_AS_PATHNAME = 32;
    public const int CURRENT_AS_FILEINFO = 0;
    public const int CURRENT_AS_SELF = 16;
    public const int KEY_MODE_MASK = 3840;
    public const int KEY_AS_PATHNAME = 0;
    public const int FOLLOW_SYMLINKS = 16384;
    public const int KEY_AS_FILENAME = 256;
    public const int NEW_CURRENT_AND_KEY = 256;
    public const int OTHER_MODE_MASK = 28672;
    public const int SKIP_DOTS = 4096;
    public const int UNIX_PATHS = 8192;

    public function __construct(
        string $directory,
        int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO
            | FilesystemIterator::SKIP_DOTS,
    ) {
        self::open($directory, $flags);
    }

    #[Tentative]
    public function rewind(): void
    {
        parent::rewind();
    }

    #[Tentative]
    public function key(): string
    {
        return ($this->flags & self::KEY_MODE_MASK) === self::KEY_AS_FILENAME ? $this->entry : self::checkedPathname();
    }

    #[Tentative]
    public function current(): string|SplFileInfo|FilesystemIterator
    {
        if ($this->flags & self::CURRENT_AS_PATHNAME) {
            return self::checkedPathname();
        }
        return $this->flags & self::CURRENT_MODE_MASK ? $this : parent::getFileInfo();
    }

    #[Tentative]
    public function getFlags(): int
    {
        return $this->flags & (self::KEY_MODE_MASK | self::CURRENT_MODE_MASK | self::OTHER_MODE_MASK);
    }

    #[Tentative]
    public function setFlags(int $flags): void
    {
        $this->flags = $flags;
        $this->flags = self::getFlags();
    }
}

class RecursiveDirectoryIterator extends FilesystemIterator implements RecursiveIterator
{
    public function __construct(
        string $directory,
        int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO,
    ) {
        self::open($directory, $flags);
    }

    #[Tentative]
    public function hasChildren(bool $allowLinks = false): bool
    {
        if ($this->entry === '' || parent::isDot()) {
            return false;
        }
        return ($this->handle ? spl_entry_is_directory($this->handle) : null) ?? (
            is_dir($this->pathname)
            && ($allowLinks || ($this->flags & self::FOLLOW_SYMLINKS) || !is_link($this->pathname))
        );
    }

    #[Tentative]
    public function getChildren(): RecursiveDirectoryIterator
    {
        $children = self::derive(static::class, self::checkedPathname(), $this->flags);
        $children->subPath = self::getSubPathname();
        return $children;
    }

    #[Tentative]
    public function getSubPath(): string
    {
        return $this->subPath;
    }

    #[Tentative]
    public function getSubPathname(): string
    {
        return $this->subPath === '' ? $this->entry : "$this->subPath/$this->entry";
    }
}

#[NotCloneable]
class GlobIterator extends FilesystemIterator implements Countable
{
    public function __construct(
        string $pattern,
        int $flags = FilesystemIterator::KEY_AS_PATHNAME | FilesystemIterator::CURRENT_AS_FILEINFO,
    ) {
        self::open($pattern, $flags, 'glob://');
    }

    #[Tentative]
    public function count(): int
    {
        self::checkedPathname();
        return count($this->matches);
    }
}

/**
 * Of the entry last read. Null for a link, and where the listing did not tell.
 * @param resource $directory
 */
#[Native('reads_external', 'calls_back'), Hidden]
function spl_entry_is_directory(mixed $directory): ?bool {}
