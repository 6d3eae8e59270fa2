<?php
// A lookahead and what follows it may both need the same byte of the subject.
$patterns = ['/(?=a)b?a/', '/(?=a)b?a/i', '/(?=a)b?a|(?=a)a/', '/(*pla:a)b?a/', '/(?*a)b?a/', '/(?=a).*a/',
    '/(?=a)aa/', '/(?=é)b?é/u'];
foreach ($patterns as $pattern) {
    echo $pattern;
    foreach (['a', 'xa', 'aa', 'é', str_repeat('x', 5000) . 'a'] as $subject) {
        echo ' ', preg_match_all($pattern, $subject);
    }
    echo "\n";
}
