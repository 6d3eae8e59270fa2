/* frontend/php/lexer_text.c: the tokens that are runs of free text: HTML, comments and the parts of strings.
 *
 * The NUL byte after the source makes it safe to look one byte past any byte that is not NUL.
 */
#include <strings.h>

#include "frontend/php/lexer_internal.h"

static void count_lines(Lexer *lexer, const char *from, const char *to)
{
    for (const char *at = from; at < to; at++) {
        if (UNLIKELY((uint8_t)*at <= '\r') && line_break_length(at) == 1) {
            lexer->line++;
            lexer->line_start = at + 1;
        }
    }
}

void lexer_take_lines(Lexer *lexer, Token *token, TokenKind kind, const char *end)
{
    take_token(lexer, token, kind, end);
    if (!token->text.length)
        return;
    count_lines(lexer, token->text.data, end - 1);
    token->range.end_line = lexer->line;
    token->range.end_column = (uint32_t)(end - lexer->line_start);
    count_lines(lexer, end - 1, end);
}

void lexer_scan_line_comment(Lexer *lexer, Token *token, const char *body)
{
    const char *at = body + strcspn(body, "\r\n?");

    while (at < lexer->limit && (*at == '\0' || (*at == '?' && at[1] != '>')))
        at += 1 + strcspn(at + 1, "\r\n?");
    take_token(lexer, token, T_COMMENT, at);
}

static bool is_whitespace(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

void lexer_scan_block_comment(Lexer *lexer, Token *token, const char *body)
{
    TokenKind kind = body[0] == '*' && is_whitespace(body[1]) ? T_DOC_COMMENT : T_COMMENT;
    const char *slash = body;

    while (slash && slash < lexer->limit && (slash == body || slash[-1] != '*' || *slash != '/'))
        slash = memchr(slash + 1, '/', (size_t)(lexer->limit - slash - 1));
    lexer_take_lines(lexer, token, kind, slash && slash < lexer->limit ? slash + 1 : lexer->limit);
}

void lexer_scan_single_quoted(Lexer *lexer, Token *token, const char *body)
{
    const char *at = body;

    while (at < lexer->limit && *at != '\'')
        at += *at == '\\' ? 2 : 1;
    if (at < lexer->limit)
        lexer_take_lines(lexer, token, T_CONSTANT_ENCAPSED_STRING, at + 1);
    else
        take_token(lexer, token, T_ENCAPSED_AND_WHITESPACE, lexer->limit);
}

static bool starts_interpolation(const char *at)
{
    return (at[0] == '$' && (starts_label(at[1]) || at[1] == '{')) || (at[0] == '{' && at[1] == '$');
}

/* Returns the closing quote, the next interpolation or the limit. */
static const char *skip_quoted_text(const Lexer *lexer, const char *at, char quote)
{
    while (at < lexer->limit && *at != quote && !starts_interpolation(at))
        at += *at == '\\' && at + 1 < lexer->limit ? 2 : 1;
    return at;
}

void lexer_scan_double_quoted(Lexer *lexer, Token *token, const char *body)
{
    const char *end = skip_quoted_text(lexer, body, '"');

    if (*end == '"') {
        lexer_take_lines(lexer, token, T_CONSTANT_ENCAPSED_STRING, end + 1);
        return;
    }
    lexer->mode.state = LEX_QUOTES;
    take_token(lexer, token, '"', body);
}

/* PHP does not see a closing label that is the very last thing in the file. */
static bool is_closing_line(const Lexer *lexer, const char *line)
{
    const char *word = line + strspn(line, " \t");
    Slice rest = {word, (size_t)(lexer->limit - word)}, label = lexer->mode.label;

    return rest.length > label.length && slice_starts_with(rest, label) && !continues_label(word[label.length]);
}

static const char *skip_label(const char *at)
{
    while (continues_label(*at))
        at++;
    return at;
}

void lexer_scan_heredoc_start(Lexer *lexer, Token *token, const char *body)
{
    const char *label = lexer->cursor + strspn(lexer->cursor, "bB");

    label += strspn(label, "< \t\"'");
    lexer->mode.label = (Slice){label, (size_t)(skip_label(label) - label)};
    lexer->mode.state = label[-1] == '\'' ? LEX_NOWDOC : LEX_HEREDOC;
    if (is_closing_line(lexer, body))
        lexer->mode.state = LEX_HEREDOC_END;
    lexer_take_lines(lexer, token, T_START_HEREDOC, body);
}

void lexer_scan_heredoc_end(Lexer *lexer, Token *token)
{
    lexer->mode.state = LEX_CODE;
    take_token(lexer, token, T_END_HEREDOC, lexer->cursor + strspn(lexer->cursor, " \t") + lexer->mode.label.length);
}

static void scan_heredoc_text(Lexer *lexer, Token *token)
{
    bool interpolates = lexer->mode.state == LEX_HEREDOC;
    const char *at = lexer->cursor;

    while (at < lexer->limit && !(interpolates && starts_interpolation(at))) {
        size_t line_break = line_break_length(at);
        if (!line_break) {
            at += interpolates && *at == '\\' && at + 1 < lexer->limit && !line_break_length(at + 1) ? 2 : 1;
            continue;
        }
        at += line_break;
        if (is_closing_line(lexer, at)) {
            lexer->mode.state = LEX_HEREDOC_END;
            break;
        }
    }
    lexer_take_lines(lexer, token, T_ENCAPSED_AND_WHITESPACE, at);
}

static void scan_interpolation(Lexer *lexer, Token *token)
{
    const char *at = lexer->cursor;

    if (at[0] == '{') {
        push_mode(lexer, LEX_CODE);
        take_token(lexer, token, T_CURLY_OPEN, at + 1);
    } else if (at[1] == '{') {
        push_mode(lexer, LEX_VARIABLE_NAME);
        take_token(lexer, token, T_DOLLAR_OPEN_CURLY_BRACES, at + 2);
    } else {
        const char *end = skip_label(at + 1), *arrow = end + (*end == '?');
        if (*end == '[')
            push_mode(lexer, LEX_OFFSET);
        else if (arrow[0] == '-' && arrow[1] == '>' && starts_label(arrow[2]))
            push_mode(lexer, LEX_PROPERTY);
        take_token(lexer, token, T_VARIABLE, end);
    }
}

void lexer_scan_string_part(Lexer *lexer, Token *token)
{
    LexerState state = lexer->mode.state;
    char quote = state == LEX_QUOTES ? '"' : '`';

    if (state != LEX_NOWDOC && starts_interpolation(lexer->cursor)) {
        scan_interpolation(lexer, token);
    } else if (state == LEX_HEREDOC || state == LEX_NOWDOC) {
        scan_heredoc_text(lexer, token);
    } else if (*lexer->cursor == quote) {
        lexer->mode.state = LEX_CODE;
        take_token(lexer, token, quote, lexer->cursor + 1);
    } else {
        lexer_take_lines(lexer, token, T_ENCAPSED_AND_WHITESPACE, skip_quoted_text(lexer, lexer->cursor, quote));
    }
}

/* `at` points to "<?". Returns 0 if that opens no code. */
static size_t open_tag_length(const Lexer *lexer, const char *at)
{
    if (at[2] == '=')
        return 3;
    if (strncasecmp(at + 2, "php", 3) == 0) {
        if (at + 5 == lexer->limit)
            return 5;
        if (is_whitespace(at[5]))
            return 5 + MAX(line_break_length(at + 5), 1);
    }
    return lexer->short_open_tag ? 2 : 0;
}

void lexer_scan_html(Lexer *lexer, Token *token)
{
    const char *at = lexer->cursor;
    size_t tag = 0;

    while ((at = memchr(at, '<', (size_t)(lexer->limit - at)))) {
        tag = at[1] == '?' ? open_tag_length(lexer, at) : 0;
        if (tag)
            break;
        at++;
    }
    if (!at || at != lexer->cursor) {
        lexer_take_lines(lexer, token, T_INLINE_HTML, at ? at : lexer->limit);
        return;
    }
    lexer->mode.state = LEX_CODE;
    lexer_take_lines(lexer, token, at[2] == '=' ? T_OPEN_TAG_WITH_ECHO : T_OPEN_TAG, at + tag);
}
