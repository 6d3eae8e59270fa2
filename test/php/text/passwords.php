<?php
// Each method of crypt, and the password builtins on top of it.

foreach (['ab', 'abcdefghijklmnopqrstuvwx', '_J9..salt', '$1$salt$', '$5$rounds=1000$salt$', '$6$salt', '$2y$04$abcdefghijklmnopqrstuv', '$2y$04$short', '$y$j9T$salt', '*0', ''] as $salt) {
    echo crypt('a long password', $salt), "\n";
}
$hash = password_hash(str_repeat('x', 600), PASSWORD_DEFAULT, ['cost' => 4]);
var_dump(password_verify(str_repeat('x', 72), $hash), password_verify('x', $hash), password_verify('x', '*0'));
var_dump($hash === password_hash(str_repeat('x', 600), null, ['cost' => 4]), password_get_info($hash));
var_dump(password_needs_rehash($hash, PASSWORD_BCRYPT), password_needs_rehash($hash, PASSWORD_BCRYPT, ['cost' => 4]));
