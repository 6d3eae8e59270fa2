<?php
// An open directory is read as it goes, and stays the same directory when its name changes.
$root = sys_get_temp_dir() . '/kiln-listing-' . getmypid();
mkdir($root);
touch("$root/first");
touch("$root/12");

function names($handle) {
    for ($names = []; ($name = readdir($handle)) !== false;) {
        $names[] = $name;
    }
    sort($names, SORT_STRING);
    return json_encode($names) . "\n";
}

$handle = opendir($root);
touch("$root/early");
echo names($handle);
rename($root, "$root-moved");
mkdir("$root-moved/inner");
rewinddir($handle);
echo names($handle);

$matches = opendir("glob://$root-moved/*i*");
echo names($matches);
rewinddir($matches);
echo names($matches);

array_map(fn($name) => unlink("$root-moved/$name"), ['first', '12', 'early']);
rmdir("$root-moved/inner");
rmdir("$root-moved");
