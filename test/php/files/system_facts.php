<?php
// What libraries ask about the system that they run on.
var_dump(get_extension_funcs('tokenizer'), get_extension_funcs('Reflection'), get_extension_funcs('none'));
var_dump(str_starts_with(PCRE_VERSION, PCRE_VERSION_MAJOR . '.' . PCRE_VERSION_MINOR), is_bool(PCRE_JIT_SUPPORT));
var_dump(PHP_BINDIR === PHP_PREFIX . '/bin', is_array(realpath_cache_get()), realpath_cache_size() >= 0);
var_dump(getservbyname('no such service', 'tcp'), getservbyport(80, 'none'), getprotobyname('none'), getprotobynumber(-1));
var_dump(in_array(getservbyname('http', 'tcp'), [80, false], true), in_array(getprotobynumber(6), ['tcp', false], true));
var_dump(LOG_DEBUG, LOG_LOCAL0, openlog('test', LOG_PID, LOG_USER), closelog());
var_dump(preg_match('/^\d+\.\d+/', ICONV_VERSION));
