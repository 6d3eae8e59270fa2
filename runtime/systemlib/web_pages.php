<?php
// What a page says of itself in its meta tags, and what a browser can do according to the browscap file.

/** The name and the content among a meta tag's attributes. Each value must follow its equals sign at once. */
#[Hidden]
function meta_tag_attributes(string $tag): array
{
    preg_match_all(
        '/\b(name|content)\s*=(?|"([^"]*)"|\'([^\']*)\'|([a-z0-9][\w.:-]*))|"[^"]*"|\'[^\']*\'/i',
        $tag,
        $found,
        PREG_SET_ORDER,
    );
    return array_change_key_case(array_column($found, 2, 1));
}

function get_meta_tags(string $filename, bool $use_include_path = false): array|false
{
    $page = file_get_contents($filename, $use_include_path);
    if ($page === false) {
        return false;
    }
    preg_match_all('~<meta\b([^<>]*)>~i', preg_split('~</head\b~i', $page, 2)[0], $tags);
    $contents = [];
    foreach (array_map(meta_tag_attributes(...), $tags[1]) as $attributes) {
        if (isset($attributes['name'])) {
            $name = strtolower(strtr($attributes['name'], '.\\+*?[^]$() ', '____________'));
            $contents[$name] = $attributes['content'] ?? '';
        }
    }
    return $contents;
}

#[Hidden]
function browser_pattern_regex(string $pattern): string
{
    $escapes = [
        '?' => '.',
        '*' => '.*',
        '.' => '\.',
        '\\' => '\\\\',
        '(' => '\(',
        ')' => '\)',
        '~' => '\~',
        '+' => '\+',
    ];
    return '~^' . strtr(strtolower($pattern), $escapes) . '$~';
}

/** Of the patterns that match, the first with the most bytes that are not wildcards. */
#[Hidden]
function browser_best_pattern(array $sections, string $agent): ?string
{
    $best = null;
    $most = -1;
    foreach ($sections as $pattern => $_) {
        $pattern = strtolower($pattern);
        $literal = strlen(str_replace(['*', '?'], '', $pattern));
        $regex = strtr('~^' . preg_quote($pattern, '~') . '$~s', ['\*' => '.*', '\?' => '.']);
        if ($literal > $most && preg_match($regex, $agent)) {
            [$best, $most] = [$pattern, $literal];
        }
    }
    return $best;
}

#[Hidden]
function browser_capabilities(array $section): array
{
    return array_map(
        static fn (string $value): string => match (strtolower($value)) {
            'on', 'yes', 'true' => '1',
            'no', 'off', 'none', 'false' => '',
            default => $value,
        },
        array_change_key_case($section),
    );
}

function get_browser(?string $user_agent = null, bool $return_array = false): object|array|false
{
    $user_agent ??= $_SERVER['HTTP_USER_AGENT'] ?? null;
    if (!ini_get('browscap') || $user_agent === null) {
        $problem = ini_get('browscap')
            ? 'HTTP_USER_AGENT variable is not set, cannot determine user agent name'
            : 'browscap ini directive not set';
        raise_diagnostic(E_WARNING, "get_browser(): $problem");
        return false;
    }
    $sections = array_filter(parse_ini_file(ini_get('browscap'), true, INI_SCANNER_RAW) ?: [], is_array(...));
    $names = array_change_key_case(array_combine(array_keys($sections), array_keys($sections)));
    $best = browser_best_pattern($sections, strtolower($user_agent));
    $name = $names[$best ?? 'default browser capability settings'] ?? null;
    if ($name === null) {
        return false;
    }
    $found = ['browser_name_regex' => browser_pattern_regex($name), 'browser_name_pattern' => (string) $name];
    while (isset($name, $sections[$name])) {
        $own = browser_capabilities($sections[$name]);
        $found += array_intersect_key($own, ['parent' => true]) + $own;
        unset($sections[$name]);
        $name = isset($own['parent']) ? $names[strtolower($own['parent'])] ?? null : null;
    }
    return $return_array ? $found : (object) $found;
}
