<?php

// Each change replaces the C library's locale, which the leak check watches.
var_dump(setlocale(LC_ALL, 'C'), setlocale(LC_ALL, 'no-such-locale'), setlocale(LC_NUMERIC, 'C'), setlocale(LC_ALL, '0'));
