#include "runtime/lib/files/ini_lexer.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define NOT_IN_KEY "=\n\r\t;&|^$~(){}!\"[]"

static Slice take(IniLexer *lexer, size_t length)
{
    lexer->at += length;
    return (Slice){lexer->at - length, length};
}

static IniToken token(IniLexer *lexer, int kind, size_t length)
{
    return (IniToken){kind, take(lexer, length)};
}

static void skip_blanks(IniLexer *lexer)
{
    lexer->at += strspn(lexer->at, BLANKS);
}

static IniToken token_and_blanks(IniLexer *lexer, int kind, size_t length)
{
    IniToken found = token(lexer, kind, length);

    skip_blanks(lexer);
    return found;
}

static Slice trimmed(Slice text)
{
    while (text.length && strchr(BLANKS, text.data[0]))
        text = slice_from(text, 1);
    while (text.length && strchr(BLANKS, text.data[text.length - 1]))
        text.length--;
    return text;
}

static size_t line_break_length(const char *at)
{
    return at[0] == '\r' && at[1] == '\n' ? 2 : at[0] == '\r' || at[0] == '\n';
}

/* At a line break or a comment. */
static IniToken end_line(IniLexer *lexer)
{
    lexer->at += strcspn(lexer->at, "\r\n");
    lexer->line += *lexer->at != '\0';
    return token(lexer, *lexer->at ? INI_LINE_END : INI_END, line_break_length(lexer->at));
}

static int keyword_kind(Slice word, int otherwise)
{
    static const struct {
        char word[6];
        int kind;
    } keywords[] = {{"true", INI_TRUE}, {"on", INI_TRUE},  {"yes", INI_TRUE},   {"false", INI_FALSE},
                    {"off", INI_FALSE}, {"no", INI_FALSE}, {"none", INI_FALSE}, {"null", INI_NULL}};

    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (slice_equal_folded(word, slice_of(keywords[i].word)))
            return keywords[i].kind;
    }
    return otherwise;
}

static IniToken next_in_line(IniLexer *lexer)
{
    const char *after = lexer->at + strspn(lexer->at, BLANKS);
    size_t length = strcspn(lexer->at, NOT_IN_KEY);

    if (strchr("\r\n;", *after))
        return end_line(lexer);
    if (*after == '=') {
        lexer->at = after;
        return token_and_blanks(lexer, '=', 1);
    }
    if (length && lexer->at[length] == '[') {
        Slice key = trimmed(take(lexer, length));
        token_and_blanks(lexer, '[', 1);
        return (IniToken){INI_KEY_WITH_OFFSET, key};
    }
    if (after > lexer->at && lexer->at + length <= after) {
        lexer->at = after;
        return next_in_line(lexer);
    }
    if (!length)
        return token(lexer, *after == '[' ? INI_SECTION : *after, 1);

    Slice key = trimmed(take(lexer, length));
    return (IniToken){key.data == lexer->at - length ? keyword_kind(key, INI_KEY) : INI_KEY, key};
}

/* A dollar sign protects the byte after it, and so does a backslash where `has_escapes`. */
static size_t run_length(const char *start, const char *stops, bool has_escapes)
{
    const char *at = start;

    while (*at) {
        if (*at == '$' && at[1] && at[1] != '{')
            at += at[1] == '\\' && at[2] ? 3 : 2;
        else if (*at == '\\' && has_escapes && at[1])
            at += 2;
        else if (*at != '$' && !strchr(stops, *at) && !(*at == '\\' && has_escapes))
            at++;
        else
            break;
    }
    return (size_t)(at - start);
}

static int word_kind(Slice word)
{
    const char *end = word.data + word.length, *digits = word.data + (word.data[0] == '-');
    size_t whole = strspn(digits, DIGITS), name = 0;

    if (whole && digits + whole >= end)
        return INI_NUMBER;
    if (digits == word.data && digits[whole] == '.' && word.length > 1 &&
        digits + whole + 1 + strspn(digits + whole + 1, DIGITS) >= end)
        return INI_NUMBER;
    for (char byte; name < word.length && (byte = ascii_lower(word.data[name])); name++) {
        if (!(byte >= 'a' && byte <= 'z') && byte != '_' && !(name && byte >= '0' && byte <= '9'))
            return INI_TEXT;
    }
    return INI_NAME;
}

static IniToken single_quoted(IniLexer *lexer)
{
    size_t length = strcspn(lexer->at + 1, "'");

    if (!lexer->at[1 + length])
        return token(lexer, INI_END, length + 1);
    return (IniToken){INI_SINGLE_QUOTED, {take(lexer, length + 2).data + 1, length}};
}

static IniToken next_in_value(IniLexer *lexer)
{
    const char *after = lexer->at + strspn(lexer->at, BLANKS);

    if (*after && strchr("\r\n;", *after))
        return end_line(lexer);
    if (after > lexer->at)
        return token(lexer, INI_BLANKS, (size_t)(after - lexer->at));
    if (!*after || *after == '=')
        return token(lexer, INI_LINE_END, 0);
    if (*after == '\'')
        return single_quoted(lexer);
    if (strchr("&|^~!()", *after))
        return token_and_blanks(lexer, *after, 1);

    Slice word = take(lexer, run_length(after, "= \t\n\r;&|^~()!\"'", false));
    int kind = word.length ? keyword_kind(word, word_kind(word)) : INI_LINE_END;
    if (kind >= INI_TRUE && kind <= INI_NULL)
        skip_blanks(lexer);
    lexer->at += !word.length;
    return (IniToken){kind, word};
}

static IniToken next_in_brackets(IniLexer *lexer, IniPlace place)
{
    const char *after = lexer->at + strspn(lexer->at, BLANKS);
    char closer = place == INI_IN_FALLBACK ? '}' : ']';

    if (place == INI_IN_OFFSET && *after == ']')
        lexer->at = after;
    if (*lexer->at == closer && place == INI_IN_SECTION) {
        IniToken bracket = token_and_blanks(lexer, ']', 1);
        lexer->at += line_break_length(lexer->at);
        lexer->line++;
        return bracket;
    }
    if (*lexer->at == closer)
        return token(lexer, closer, 1);
    if (*lexer->at == '\'' && place != INI_IN_FALLBACK)
        return single_quoted(lexer);

    Slice word = take(lexer, run_length(lexer->at, place == INI_IN_FALLBACK ? "\n\r;\"'}" : "\n\r;\"']", true));
    return (IniToken){word.length ? word_kind(word) : INI_END, word};
}

static IniToken next_in_quotes(IniLexer *lexer)
{
    const char *at = lexer->at;

    if (*at == '"')
        return token_and_blanks(lexer, '"', 1);
    for (; *at && *at != '"' && !(at[0] == '$' && at[1] == '{'); at++) {
        /* A quote after a backslash still closes the text at the end of a line, as in "C:\dir\". */
        if (*at == '\\' && at[1] && !(at[1] == '"' && strchr("\r\n", at[2])))
            at++;
        lexer->line += line_break_length(at) == 1;
    }
    return token(lexer, at > lexer->at ? INI_DOUBLE_QUOTED : INI_END, (size_t)(at - lexer->at));
}

IniToken ini_next_token(IniLexer *lexer, IniPlace place)
{
    size_t blanks = strspn(lexer->at, BLANKS);

    if (place == INI_IN_LINE)
        return next_in_line(lexer);
    if (lexer->at[0] == '$' && lexer->at[1] == '{')
        return token(lexer, INI_VARIABLE, 2);
    if (place == INI_IN_QUOTES)
        return next_in_quotes(lexer);
    if (lexer->at[blanks] == '"')
        return token(lexer, '"', blanks + 1);
    return place == INI_IN_VALUE ? next_in_value(lexer) : next_in_brackets(lexer, place);
}

static Slice unquoted(Slice text, const char *quotes)
{
    bool is_quoted = text.length > 1 && strchr(quotes, text.data[0]) && text.data[text.length - 1] == text.data[0];
    return is_quoted ? (Slice){text.data + 1, text.length - 2} : text;
}

Slice ini_read_raw(IniLexer *lexer, bool is_section)
{
    if (is_section)
        return unquoted(take(lexer, strcspn(lexer->at, "]\r\n")), "\"'");

    Slice line = {lexer->at, strcspn(lexer->at, "\r\n")};
    const char *last_quote = line.data[0] == '"' ? memrchr(line.data, '"', line.length) : line.data;
    const char *comment = memchr(last_quote, ';', line.length - (size_t)(last_quote - line.data));
    return unquoted(trimmed(take(lexer, comment ? (size_t)(comment - line.data) : line.length)), "\"");
}

Slice ini_read_variable_name(IniLexer *lexer)
{
    size_t length = strcspn(lexer->at, NOT_IN_KEY);
    const char *fallback = memmem(lexer->at, length, ":-", 2);

    return trimmed(take(lexer, fallback ? (size_t)(fallback - lexer->at) : length));
}

const char *ini_token_name(int kind)
{
    static const char names[][17] = {"end of file",     "END_OF_LINE", "TC_LABEL",        "TC_OFFSET",
                                     "TC_SECTION",      "BOOL_TRUE",   "BOOL_FALSE",      "NULL_NULL",
                                     "TC_DOLLAR_CURLY", "TC_CONSTANT", "TC_NUMBER",       "TC_STRING",
                                     "TC_WHITESPACE",   "TC_RAW",      "TC_QUOTED_STRING"};
    return kind >= INI_END ? names[kind - INI_END] : NULL;
}
