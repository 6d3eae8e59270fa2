<?php
// A real path follows the links as they are now.
$root = realpath(sys_get_temp_dir()) . '/real-paths-' . getmypid();
mkdir("$root/directory", recursive: true);
touch("$root/directory/file");
symlink('directory', "$root/link");
foreach (['directory/file', 'link/file', 'link', 'directory/', 'directory//file', 'link/../directory/.', 'none'] as $path) {
    var_dump(str_replace($root, '', realpath("$root/$path")));
}
unlink("$root/link");
unlink("$root/directory/file");
rmdir("$root/directory");
rmdir($root);
