<?php
// Each filter of filter_var, on text that it should accept and text that it should refuse.

function show(int $filter, array|int $options, mixed ...$values): void
{
    foreach ($values as $value) {
        try {
            echo json_encode(filter_var($value, $filter, $options), JSON_PRESERVE_ZERO_FRACTION | JSON_UNESCAPED_SLASHES), ' ';
        } catch (Throwable $error) {
            echo $error::class, ': ', $error->getMessage(), "\n";
        }
    }
    echo "\n";
}

show(FILTER_VALIDATE_INT, 0, ' 12 ', '-0', '+7', '012', '', '1.0', 3.0, true, null, [], new stdClass(), PHP_INT_MIN, '9223372036854775808');
show(FILTER_VALIDATE_INT, FILTER_FLAG_ALLOW_HEX | FILTER_FLAG_ALLOW_OCTAL, '0x1F', '0x', '017', '0o17', '0o', '08', '-0x1', '0xffffffffffffffff', '00');
show(FILTER_VALIDATE_INT, ['options' => ['min_range' => 1, 'max_range' => 5, 'default' => 'no']], 0, 3, 6);
show(FILTER_VALIDATE_INT, FILTER_FORCE_ARRAY | FILTER_NULL_ON_FAILURE, '1', ['a' => 'x', ['2']]);
show(FILTER_VALIDATE_INT, FILTER_THROW_ON_FAILURE, 'x', [], new stdClass());
show(FILTER_VALIDATE_INT, FILTER_THROW_ON_FAILURE | FILTER_REQUIRE_ARRAY, 'x');
show(FILTER_VALIDATE_INT, FILTER_THROW_ON_FAILURE | FILTER_NULL_ON_FAILURE, 1);
show(FILTER_VALIDATE_FLOAT, 0, '1', '-.5e2', '1.', '.', '1e', '1,000', '1e999', '1e-999', '0e1', '0.0', '-0', '1.2.3');
show(FILTER_VALIDATE_FLOAT, FILTER_FLAG_ALLOW_THOUSAND, '1,000.5', '1,00', '1234,567', "1'234'567", ',123');
show(FILTER_VALIDATE_FLOAT, ['options' => ['decimal' => ',', 'max_range' => 2]], '1,5', '1.5', '2,5');
show(FILTER_VALIDATE_FLOAT, ['options' => ['decimal' => '']], '1');
show(FILTER_VALIDATE_FLOAT, ['options' => ['thousand' => '']], '1');
show(FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE, 'YES', ' off', '', '2', false, null);
show(FILTER_VALIDATE_REGEXP, ['options' => ['regexp' => '/^a/']], 'ab', 'ba');
show(FILTER_VALIDATE_REGEXP, 0, 'a');
show(FILTER_CALLBACK, ['options' => strrev(...)], 123, ['ab', ['cd']]);
show(FILTER_CALLBACK, 0, 'a');
foreach ([0, FILTER_FLAG_IPV6, FILTER_FLAG_NO_PRIV_RANGE, FILTER_FLAG_NO_RES_RANGE, FILTER_FLAG_GLOBAL_RANGE] as $flags) {
    show(FILTER_VALIDATE_IP, $flags, '8.8.8.8', '1.2.3', '01.2.3.4', '172.31.0.1', '127.0.0.1', '100.64.0.1', '255.255.255.255', '::', '::2', 'fd00::1', 'fe80::1', '2001:db8::1', '2002::1', '::ffff:1.2.3.4', '1::2::3');
}
show(FILTER_VALIDATE_DOMAIN, 0, 'a_b.c', 'a..b', '', '.', 'a.', str_repeat('a', 64));
show(FILTER_VALIDATE_DOMAIN, FILTER_FLAG_HOSTNAME, 'a_b.c', 'a-b.c.', '-a.b', 'a-.b', 'a.b-', '');
show(FILTER_VALIDATE_URL, 0, 'http://a.test/b?c#d', 'a.test', 'http://a_b.test', 'ftp://a_b', 'mailto:a@b', 'tel:1', 'http://[::1]:80/', 'http://a b', 'http://u%41:p@h', 'http://u%zz@h', 'http://u%aa@h', 'file:///x');
show(FILTER_VALIDATE_URL, FILTER_FLAG_PATH_REQUIRED, 'http://a', 'http://a/');
show(FILTER_VALIDATE_EMAIL, 0, 'a.b+c@d.test', 'a@b', 'a..b@c.d', '.a@c.d', '"a@b".c@d.e', '"a b"@d.e', '"a\ b"@d.e', 'a@[1.2.3.4]', 'a@[IPv6:::1]', 'a@b.1c', 'a@b.c.', 'é@b.c', str_repeat('a', 65) . '@b.c');
show(FILTER_VALIDATE_EMAIL, FILTER_FLAG_EMAIL_UNICODE, 'é@b.c', '€@b.c', 'a@é.c');
show(FILTER_VALIDATE_MAC, 0, '01:23:45:67:89:aB', '01-23-45-67-89:ab', '0123.4567.89ab', '01');
foreach (['unsafe_raw', 'encoded', 'special_chars', 'full_special_chars', 'email', 'url', 'number_int', 'number_float', 'add_slashes'] as $name) {
    show(filter_id($name), 0, "<a`'é&amp;\t-1,2.5e~>");
    show(filter_id($name), FILTER_FLAG_STRIP_BACKTICK | FILTER_FLAG_ENCODE_HIGH | FILTER_FLAG_STRIP_LOW | FILTER_FLAG_ALLOW_FRACTION, "<a`'é&\t\x7f-1,2.5e~>");
}
show(1, 0, 'a');
echo json_encode(filter_var_array(['a' => '1', 'b' => ['x']], ['a' => FILTER_VALIDATE_INT, 'b' => ['flags' => FILTER_REQUIRE_ARRAY], 'c' => 0])), "\n";
echo json_encode(filter_var_array(['1', 'x'], FILTER_VALIDATE_INT)), "\n";
