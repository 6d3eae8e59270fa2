<?php
require __DIR__ . '/attempt.inc';

$root = sys_get_temp_dir() . '/kiln-spl-' . getmypid();
mkdir("$root/tree/sub", recursive: true);
chdir($root);
file_put_contents('tree/sub/rows.csv', "a,b\r\n\n\"c\nd\",e\n");
symlink('sub', 'tree/link');

class Unopened extends SplFileObject { public function __construct() {} }
class Unlisted extends RecursiveDirectoryIterator { public function __construct() {} }
class Unmatched extends GlobIterator { public function __construct() {} }
class Unnamed extends SplFileInfo { public function __construct() {} }
class Shouting extends SplFileObject { public function getCurrentLine(): string { return strtoupper($this->fgets()); } }

function parts(SplFileInfo $info): string
{
    return implode('|', [$info, $info->getPath(), $info->getFilename(), $info->getBasename('.gz'),
        $info->getExtension(), $info->getPathInfo()]);
}

function rows(int $flags = 0, string $class = SplFileObject::class): SplFileObject
{
    $file = new $class('tree/sub/rows.csv');
    $file->setFlags($flags);
    $file->setCsvControl(escape: '');
    return $file;
}

function steps(SplFileObject $file, string ...$methods): string
{
    $results = [];
    foreach ($methods as $method) {
        $results[] = json_encode(is_numeric($method) ? $file->seek((int) $method) : $file->$method()) . $file->key();
    }
    return implode(' ', $results);
}

function shown(object $object): string
{
    return strtr(json_encode($object->__debugInfo(), JSON_UNESCAPED_SLASHES), ['\u0000' => ':']);
}

function listed(Traversable $entries): string
{
    $lines = [];
    foreach ($entries as $key => $entry) {
        $lines[] = (is_int($key) ? '' : $key) . '=' . get_debug_type($entry) . ":$entry";
    }
    sort($lines);
    return implode(' ', $lines);
}

function spent(DirectoryIterator $entries): DirectoryIterator
{
    iterator_count($entries);
    return $entries;
}

attempt(
    ...array_map(fn($path) => fn() => parts(new SplFileInfo($path)), ['/a/b.tar.gz', '/a', '/', 'a//b//', '', '.x', '//a']),
);
attempt(
    ...array_map(fn($flags) => fn() => json_encode(iterator_to_array(rows($flags))), [0, 1, 2, 4, 6, 7, 8, 9, 14, 15]),
);
attempt(
    fn() => steps(rows(), 'current', 'fgets', 'current', 'next', 'next', 'current', 'fgetc', 'fgetcsv', 'valid'),
    fn() => steps(rows(), '1', 'current', '9', 'current', 'valid', '0', 'getCurrentLine', '__toString'),
    fn() => steps(rows(2), '1', 'current', '9', 'current', 'valid', 'rewind', 'next', '__toString'),
    fn() => steps(rows(8), 'current', '__toString', 'fgetcsv', 'fgetcsv', 'current', 'fgetcsv', 'fgetcsv'),
    fn() => steps(rows(), '9', 'fgets'),
    fn() => steps(rows(), 'fgetcsv', 'current', 'next', 'current'),
    fn() => json_encode(iterator_to_array(rows(0, Shouting::class))),
    fn() => rows()->seek(-1),
    fn() => rows()->fwrite('x'),
    fn() => rows()->ftruncate(1),
    fn() => rows()->flock(0),
    fn() => rows()->fscanf('%c,%c'),
    fn() => clone rows(),
    fn() => shown(rows()) . parts(rows()),
    fn() => shown(new SplTempFileObject(5)) . shown(new SplTempFileObject(-1)),
    fn() => (new SplTempFileObject())->fputcsv([1]),
    fn() => new SplFileObject('missing'),
    fn() => new SplFileObject('tree'),
    fn() => new SplFileObject(''),
    fn() => new SplFileObject("a\0"),
    fn() => new SplFileObject('x', 'r', false, 1),
    fn() => rows()->__construct('x'),
    fn() => (new SplFileInfo('missing'))->openFile(),
    fn() => (new SplFileInfo('tree'))->openFile(),
    fn() => (new SplFileInfo('missing'))->getType(),
    fn() => (new SplFileInfo('tree'))->getLinkTarget(),
    fn() => (new SplFileInfo(''))->getLinkTarget(),
    fn() => (new SplFileInfo('tree/link'))->getLinkTarget(),
    fn() => (new SplFileInfo(''))->getRealPath() === getcwd(),
    fn() => (new SplFileInfo(''))->getSize(),
    fn() => (new SplFileInfo('a'))->getFileInfo('stdClass'),
    fn() => (new SplFileInfo('a'))->getPathInfo('stdClass'),
    fn() => (new SplFileInfo('a'))->setFileClass('SplFileInfo'),
    fn() => new SplFileInfo("a\0"),
    fn() => (new Unopened())->getFlags(),
    fn() => (new Unopened())->fgets(),
    fn() => (new Unmatched())->count(),
    fn() => (new Unlisted())->valid(),
    fn() => (new Unlisted())->getPathname(),
    fn() => clone new Unlisted(),
    fn() => (new Unnamed())->getFilename(),
    fn() => [(new Unnamed())->getPathname(), (new Unnamed())->getPath(), shown(new Unnamed())],
    fn() => (new Unnamed())->getSize(),
);
attempt(
    fn() => listed(new DirectoryIterator('tree/')),
    fn() => listed(new FilesystemIterator('tree', FilesystemIterator::KEY_AS_FILENAME | FilesystemIterator::CURRENT_AS_SELF)),
    fn() => listed(new RecursiveIteratorIterator(new RecursiveDirectoryIterator('tree', 4096))),
    fn() => listed(new RecursiveIteratorIterator(new RecursiveDirectoryIterator('tree', 4096 | 16384 | 32))),
    fn() => listed(new GlobIterator('tree/*/*.csv')),
    fn() => listed(new DirectoryIterator('glob://tree/*')),
    fn() => shown(new GlobIterator('tree/s*')) . parts(new GlobIterator('tree/s*')) . count(new GlobIterator('t*')),
    fn() => shown(new FilesystemIterator('tree/sub')) . parts(new FilesystemIterator('tree/sub')),
    fn() => shown(spent(new FilesystemIterator('tree/sub'))) . parts(spent(new FilesystemIterator('tree/sub'))),
    fn() => spent(new FilesystemIterator('tree/sub'))->key(),
    fn() => spent(new FilesystemIterator('tree/sub'))->current(),
    fn() => spent(new DirectoryIterator('tree/sub'))->openFile(),
    fn() => spent(new DirectoryIterator('tree/sub'))->key(),
    fn() => (new DirectoryIterator('tree'))->seek(5),
    fn() => (clone new FilesystemIterator('tree/sub'))->getFilename(),
    fn() => clone new GlobIterator('*'),
    fn() => new DirectoryIterator('missing'),
    fn() => new RecursiveDirectoryIterator(''),
    fn() => (new DirectoryIterator('tree'))->__construct('tree'),
);

array_map(unlink(...), ['tree/link', 'tree/sub/rows.csv']);
array_map(rmdir(...), ['tree/sub', 'tree', $root]);
