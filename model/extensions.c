/* An extension counts as loaded when the system library declares the builtin that stands for it. */
#include "model/extensions.h"

#include "model/system.h"

typedef struct Extension {
    char name[12], witness[24];
    SymbolKind kind;
} Extension;

static const Extension extensions[] = {
    {"Core", "Exception", SYMBOL_CLASS},
    {"date", "DateTime", SYMBOL_CLASS},
    {"pcre", "preg_match", SYMBOL_FUNCTION},
    {"zlib", "gzcompress", SYMBOL_FUNCTION},
    {"ctype", "ctype_alpha", SYMBOL_FUNCTION},
    {"filter", "filter_input", SYMBOL_FUNCTION},
    {"hash", "hash", SYMBOL_FUNCTION},
    {"iconv", "iconv", SYMBOL_FUNCTION},
    {"json", "json_encode", SYMBOL_FUNCTION},
    {"mbstring", "mb_strlen", SYMBOL_FUNCTION},
    {"SPL", "LogicException", SYMBOL_CLASS},
    {"standard", "ini_get", SYMBOL_FUNCTION},
    {"random", "mt_rand", SYMBOL_FUNCTION},
    {"Reflection", "ReflectionClass", SYMBOL_CLASS},
    {"tokenizer", "token_get_all", SYMBOL_FUNCTION},
};

static bool is_provided(const Extension *extension)
{
    return system_declares(extension->kind, slice_of(extension->witness));
}

const char *extension_next(size_t *position)
{
    while (*position < COUNT_OF(extensions)) {
        if (is_provided(&extensions[(*position)++]))
            return extensions[*position - 1].name;
    }
    return NULL;
}

const char *extension_named(Slice name)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (name.length && ascii_lower(name.data[0]) == ascii_lower(extensions[i].name[0]) &&
            slice_equal_folded(name, slice_of(extensions[i].name)))
            return is_provided(&extensions[i]) ? extensions[i].name : NULL;
    }
    return NULL;
}

const char *extension_of_function(const String *name, const String *path)
{
    /* The starts of the names of those that are declared beside the functions of another extension. */
    static const struct {
        char start[28], extension[9];
    } strays[] = {{"assert", "standard"},
                  {"class_implements", "SPL"},
                  {"class_parents", "SPL"},
                  {"class_uses", "SPL"},
                  {"constant", "standard"},
                  {"crc32", "standard"},
                  {"ctype_", "ctype"},
                  {"die", "Core"},
                  {"error_clear_last", "standard"},
                  {"error_get_last", "standard"},
                  {"error_log", "standard"},
                  {"exit", "Core"},
                  {"func_", "Core"},
                  {"function_exists", "Core"},
                  {"get_defined_vars", "Core"},
                  {"get_resource", "Core"},
                  {"highlight_", "standard"},
                  {"md5", "standard"},
                  {"php", "standard"},
                  {"sha1", "standard"},
                  {"show_source", "standard"},
                  {"spl_", "SPL"},
                  {"str_shuffle", "standard"},
                  {"strcasecmp", "Core"},
                  {"strcmp", "Core"},
                  {"stream_", "standard"},
                  {"strlen", "Core"},
                  {"strncasecmp", "Core"},
                  {"strncmp", "Core"}};

    for (size_t i = 0; i < COUNT_OF(strays); i++) {
        if (slice_starts_with(string_slice(name), slice_of(strays[i].start)))
            return strays[i].extension;
    }
    return slice_equal(string_slice(name), SLICE("time")) ? "date" : extension_of_file(path);
}

const char *extension_of_file(const String *path)
{
    static const struct {
        char start[20], extension[8];
    } exceptions[] = {{"autoload", "SPL"},
                      {"iterables", "SPL"},
                      {"class_queries", "Core"},
                      {"closure", "Core"},
                      {"declarations", "Core"},
                      {"errors", "Core"},
                      {"exceptions", "Core"},
                      {"fiber", "Core"},
                      {"gc", "Core"},
                      {"generator", "Core"},
                      {"internal_iterator", "Core"},
                      {"objects", "Core"},
                      {"platform", "Core"},
                      {"weak", "Core"},
                      {"unicode", "intl"}};
    const char *file = strrchr(path->data, '/') + 1;

    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strncasecmp(file, extensions[i].name, strlen(extensions[i].name)) == 0)
            return extensions[i].name;
    }
    for (size_t i = 0; i < COUNT_OF(exceptions); i++) {
        if (slice_starts_with(slice_of(file), slice_of(exceptions[i].start)))
            return exceptions[i].extension;
    }
    return "standard";
}

const char *absent_extension_of(Slice name)
{
    /* By how the names of their functions and classes start. */
    static const struct {
        char start[18], extension[10];
    } absent[] = {
        {"apcu_", "apcu"},
        {"bcadd", "bcmath"},
        {"bccomp", "bcmath"},
        {"bcdiv", "bcmath"},
        {"BcMath\\", "bcmath"},
        {"bcmod", "bcmath"},
        {"bcmul", "bcmath"},
        {"bcpow", "bcmath"},
        {"bcscale", "bcmath"},
        {"bcsqrt", "bcmath"},
        {"bcsub", "bcmath"},
        {"bz", "bz2"},
        {"Collator", "intl"},
        {"curl", "curl"},
        {"Dom\\", "dom"},
        {"DOMDocument", "dom"},
        {"DOMElement", "dom"},
        {"DOMNode", "dom"},
        {"DOMXPath", "dom"},
        {"exif_", "exif"},
        {"FFI", "FFI"},
        {"finfo", "fileinfo"},
        {"ftp_", "ftp"},
        {"gettext", "gettext"},
        {"gmp", "gmp"},
        {"grapheme_", "intl"},
        {"gz", "zlib"},
        {"idn_", "intl"},
        {"imagecolor", "gd"},
        {"imagecopy", "gd"},
        {"imagecreate", "gd"},
        {"imagejpeg", "gd"},
        {"imagepng", "gd"},
        {"Intl", "intl"},
        {"ldap", "ldap"},
        {"libxml", "libxml"},
        {"locale_", "intl"},
        {"MessageFormatter", "intl"},
        {"mysqli", "mysqli"},
        {"normalizer", "intl"},
        {"NumberFormatter", "intl"},
        {"openssl", "openssl"},
        {"pcntl_", "pcntl"},
        {"PDO", "PDO"},
        {"pg_", "pgsql"},
        {"Phar", "Phar"},
        {"posix_", "posix"},
        {"readline", "readline"},
        {"Redis", "redis"},
        {"session_", "session"},
        {"simplexml", "SimpleXML"},
        {"Soap", "soap"},
        {"socket_", "sockets"},
        {"sodium", "sodium"},
        {"SQLite3", "sqlite3"},
        {"transliterator", "intl"},
        {"xml_", "xml"},
        {"XMLReader", "xmlreader"},
        {"XMLWriter", "xmlwriter"},
        {"XSLT", "xsl"},
        {"ZipArchive", "zip"},
    };
    bool has_namespace = memchr(name.data, '\\', name.length);

    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        Slice start = slice_of(absent[i].start);
        if (name.length >= start.length && slice_equal_folded((Slice){name.data, start.length}, start) &&
            has_namespace == slice_ends_with(start, SLICE("\\")))
            return extension_is_loaded(slice_of(absent[i].extension)) ? NULL : absent[i].extension;
    }
    return NULL;
}
