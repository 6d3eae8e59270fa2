<?php
// The phrases of strtotime, from Tuesday 14 November 2023.
date_default_timezone_set('Europe/Oslo');
$texts = [
    'now', 'yesterday noon', 'tomorrow 4:08 pm', 'back of 7pm', '@-1.5', 't0408', '19.19.19', '1530 2001', '5/12/99',
    '2008-6', '78-12-22', '-0002-07-26', '22.12.1978', '14 III 1879', '2008 June', 'July 1st, 2008', '17 Apr', '20060212',
    '2008-07-01T22:35:17.03+08:00', '20080701t223807', '2008:08:07 18:11:31', '2008.197', '2008-W28-3', 'May-09-78',
    '1814-MAR-17', '10/Oct/2000:13:55:36 -0700', 'May 5 10:00:01 AEST', 'Sat, 13 Mar 2010 11:30:59 -0800', 'tuesday',
    'next tuesday', 'last sunday', 'friday next week', 'last day of february 2024', 'second friday of next month',
    'last monday of', '+1 week 2 days 4 hours', '3 months ago', '+8 weekdays', '-2 weekdays', 'noon America/New_York',
    '2021-03-28 02:30', '2021-10-31 02:30', '2021-10-31 02:30 Europe/Oslo', '', 'soon', '10:00 11:00',
];
foreach ($texts as $text) {
    $timestamp = strtotime($text, 1700000000);
    echo str_pad($text, 34), $timestamp === false ? 'false' : date('D c', $timestamp), "\n";
}

foreach (['2006-02-30 24:30 CEST', 'foo bar baz ?', 'first day of 2 weekdays ago', '@99999999999999999999'] as $text) {
    echo json_encode(date_parse($text)), "\n";
}

$formats = [
    ['!d/m/y g:i a', '05/11/69 12:30 am'], ['Y z|', '2020 59'], ['D, d M Y H:i:s.v T', 'Mon, 15 Aug 2005 15:52:01.25 EST'],
    ['U.u', '-5.5'], ['!jS F * Y+', '3rd June of 2001 or so'], ['!Y-m-d', '2001-02-30'], ['Y-m-d', '2001-02'],
    ['H\h i', '10x 5'], ['z Y', '5 2001'],
];
foreach ($formats as [$format, $text]) {
    $date = DateTime::createFromFormat($format, $text);
    echo $date ? $date->format('Y-m-d H:i:s.u e') : 'false', ' ', json_encode(DateTime::getLastErrors()), "\n";
}
