/* An extension counts as loaded when the system library declares the builtin that stands for it. */
#include "runtime/lib/core/extensions.h"

#include "model/system.h"
#include "runtime/vm/native.h"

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
    Diagnostic error = {0};
    Symbol symbol;
    bool found = repo_find_symbol(system_repo(), extension->kind, slice_of(extension->witness), &symbol, &error);

    diagnostic_free(&error);
    return found && symbol.unit != NO_INDEX;
}

const char *extension_named(Slice name)
{
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (slice_equal_folded(name, slice_of(extensions[i].name)))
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
    } exceptions[] = {
        {"autoload", "SPL"},      {"iterables", "SPL"},  {"class_queries", "Core"},     {"closure", "Core"},
        {"declarations", "Core"}, {"errors", "Core"},    {"exceptions", "Core"},        {"fiber", "Core"},
        {"gc", "Core"},           {"generator", "Core"}, {"internal_iterator", "Core"}, {"objects", "Core"},
        {"platform", "Core"},     {"weak", "Core"}};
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

NATIVE(extension_loaded)
{
    return value_bool(extension_is_loaded(string_slice(args[0].string)));
}

NATIVE(get_loaded_extensions)
{
    Array *names = array_new(vm->cx, COUNT_OF(extensions));

    for (size_t i = 0; i < COUNT_OF(extensions) && args[0].tag == KIND_FALSE; i++) {
        if (is_provided(&extensions[i]))
            array_append_take(vm->cx, names, value_text(vm->cx, slice_of(extensions[i].name)));
    }
    return value_array(names);
}
