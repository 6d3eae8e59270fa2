<?php
// Which entries of a directory have children, whether the listing or the file system has to tell.

class Walker extends RecursiveDirectoryIterator
{
    private string $handle = 'its own';
}

$root = sys_get_temp_dir() . '/kiln-children-' . getmypid();
mkdir("$root/directory", recursive: true);
touch("$root/file");
symlink("$root/directory", "$root/link");
symlink("$root/nowhere", "$root/broken");

foreach ([0, FilesystemIterator::FOLLOW_SYMLINKS] as $flags) {
    $walker = new Walker($root, $flags);
    $found = [];
    foreach ($walker as $entry) {
        $found[$entry->getFilename()] = [$walker->hasChildren(), $walker->hasChildren(true)];
    }
    ksort($found);
    echo json_encode([$found, $walker->hasChildren()]), "\n";
}

array_map(unlink(...), ["$root/file", "$root/link", "$root/broken"]);
rmdir("$root/directory");
rmdir($root);
