/* frontend/php/lexer.re: the tokens of PHP code, and the choice of a scanner for each state. Input for re2c.
 *
 * No pattern runs over a NUL byte, so the one after the source stops every match without a bounds check.
 */
#include "frontend/php/lexer_internal.h"

/*!re2c
    re2c:yyfill:enable = 0;
    re2c:define:YYCTYPE = uint8_t;
    re2c:define:YYCURSOR = at;
    re2c:define:YYMARKER = marker;

    label_start = [a-zA-Z_\x80-\xff];
    label_part = label_start | [0-9];
    label = label_start label_part*;
    blanks = [ \t]*;
    line_break = "\r\n" | "\n" | "\r";

    decimal = [0-9]+ ("_" [0-9]+)*;
    hexadecimal = '0x' [0-9a-fA-F]+ ("_" [0-9a-fA-F]+)*;
    binary = '0b' [01]+ ("_" [01]+)*;
    octal = '0o' [0-7]+ ("_" [0-7]+)*;
    integer = decimal | hexadecimal | binary | octal;
    fraction = decimal? "." decimal | decimal ".";
    float = fraction | (decimal | fraction) 'e' [+-]? decimal;

    block_comment = "/*" ([^*\x00] | "*"+ [^*/\x00])* "*"+ "/";
    line_comment = ("//" | "#" [^[\r\n\x00]) [^\r\n\x00]* [\r\n] | "#" [\r\n];
    gap = [ \t\r\n] | block_comment | line_comment;
    punctuation = [;:,.|^+/*=%!~$<>?@()[\]-];
*/

static TokenKind integer_kind(const char *start, const char *end)
{
    enum { ALWAYS_FITS = 17 };
    int64_t value;
    double approximation;
    Slice text = {start, (size_t)(end - start)};

    return text.length <= ALWAYS_FITS || read_integer_literal(text, &value, &approximation) ? T_LNUMBER : T_DNUMBER;
}

static void scan_code(Lexer *lexer, Token *token)
{
    const char *at = lexer->cursor, *marker;
    TokenKind kind;

    /*!re2c
        'include' { kind = T_INCLUDE; goto done; }
        'include_once' { kind = T_INCLUDE_ONCE; goto done; }
        'eval' { kind = T_EVAL; goto done; }
        'require' { kind = T_REQUIRE; goto done; }
        'require_once' { kind = T_REQUIRE_ONCE; goto done; }
        'or' { kind = T_LOGICAL_OR; goto done; }
        'xor' { kind = T_LOGICAL_XOR; goto done; }
        'and' { kind = T_LOGICAL_AND; goto done; }
        'print' { kind = T_PRINT; goto done; }
        'yield' { kind = T_YIELD; goto done; }
        'instanceof' { kind = T_INSTANCEOF; goto done; }
        'new' { kind = T_NEW; goto done; }
        'clone' { kind = T_CLONE; goto done; }
        'exit' | 'die' { kind = T_EXIT; goto done; }
        'if' { kind = T_IF; goto done; }
        'elseif' { kind = T_ELSEIF; goto done; }
        'else' { kind = T_ELSE; goto done; }
        'endif' { kind = T_ENDIF; goto done; }
        'echo' { kind = T_ECHO; goto done; }
        'do' { kind = T_DO; goto done; }
        'while' { kind = T_WHILE; goto done; }
        'endwhile' { kind = T_ENDWHILE; goto done; }
        'for' { kind = T_FOR; goto done; }
        'endfor' { kind = T_ENDFOR; goto done; }
        'foreach' { kind = T_FOREACH; goto done; }
        'endforeach' { kind = T_ENDFOREACH; goto done; }
        'declare' { kind = T_DECLARE; goto done; }
        'enddeclare' { kind = T_ENDDECLARE; goto done; }
        'as' { kind = T_AS; goto done; }
        'switch' { kind = T_SWITCH; goto done; }
        'endswitch' { kind = T_ENDSWITCH; goto done; }
        'case' { kind = T_CASE; goto done; }
        'default' { kind = T_DEFAULT; goto done; }
        'match' { kind = T_MATCH; goto done; }
        'break' { kind = T_BREAK; goto done; }
        'continue' { kind = T_CONTINUE; goto done; }
        'goto' { kind = T_GOTO; goto done; }
        'function' { kind = T_FUNCTION; goto done; }
        'fn' { kind = T_FN; goto done; }
        'const' { kind = T_CONST; goto done; }
        'return' { kind = T_RETURN; goto done; }
        'try' { kind = T_TRY; goto done; }
        'catch' { kind = T_CATCH; goto done; }
        'finally' { kind = T_FINALLY; goto done; }
        'throw' { kind = T_THROW; goto done; }
        'use' { kind = T_USE; goto done; }
        'insteadof' { kind = T_INSTEADOF; goto done; }
        'global' { kind = T_GLOBAL; goto done; }
        'static' { kind = T_STATIC; goto done; }
        'abstract' { kind = T_ABSTRACT; goto done; }
        'final' { kind = T_FINAL; goto done; }
        'private' { kind = T_PRIVATE; goto done; }
        'protected' { kind = T_PROTECTED; goto done; }
        'public' { kind = T_PUBLIC; goto done; }
        'private(set)' { kind = T_PRIVATE_SET; goto done; }
        'protected(set)' { kind = T_PROTECTED_SET; goto done; }
        'public(set)' { kind = T_PUBLIC_SET; goto done; }
        'readonly' { kind = T_READONLY; goto done; }
        'var' { kind = T_VAR; goto done; }
        'unset' { kind = T_UNSET; goto done; }
        'isset' { kind = T_ISSET; goto done; }
        'empty' { kind = T_EMPTY; goto done; }
        '__halt_compiler' { kind = T_HALT_COMPILER; goto done; }
        'class' { kind = T_CLASS; goto done; }
        'trait' { kind = T_TRAIT; goto done; }
        'interface' { kind = T_INTERFACE; goto done; }
        'extends' { kind = T_EXTENDS; goto done; }
        'implements' { kind = T_IMPLEMENTS; goto done; }
        'namespace' { kind = T_NAMESPACE; goto done; }
        'list' { kind = T_LIST; goto done; }
        'array' { kind = T_ARRAY; goto done; }
        'callable' { kind = T_CALLABLE; goto done; }
        '__LINE__' { kind = T_LINE; goto done; }
        '__FILE__' { kind = T_FILE; goto done; }
        '__DIR__' { kind = T_DIR; goto done; }
        '__CLASS__' { kind = T_CLASS_C; goto done; }
        '__TRAIT__' { kind = T_TRAIT_C; goto done; }
        '__METHOD__' { kind = T_METHOD_C; goto done; }
        '__FUNCTION__' { kind = T_FUNC_C; goto done; }
        '__PROPERTY__' { kind = T_PROPERTY_C; goto done; }
        '__NAMESPACE__' { kind = T_NS_C; goto done; }
        "#[" { kind = T_ATTRIBUTE; goto done; }
        "+=" { kind = T_PLUS_EQUAL; goto done; }
        "-=" { kind = T_MINUS_EQUAL; goto done; }
        "*=" { kind = T_MUL_EQUAL; goto done; }
        "/=" { kind = T_DIV_EQUAL; goto done; }
        ".=" { kind = T_CONCAT_EQUAL; goto done; }
        "%=" { kind = T_MOD_EQUAL; goto done; }
        "&=" { kind = T_AND_EQUAL; goto done; }
        "|=" { kind = T_OR_EQUAL; goto done; }
        "^=" { kind = T_XOR_EQUAL; goto done; }
        "<<=" { kind = T_SL_EQUAL; goto done; }
        ">>=" { kind = T_SR_EQUAL; goto done; }
        "??=" { kind = T_COALESCE_EQUAL; goto done; }
        "||" { kind = T_BOOLEAN_OR; goto done; }
        "&&" { kind = T_BOOLEAN_AND; goto done; }
        "==" { kind = T_IS_EQUAL; goto done; }
        "!=" | "<>" { kind = T_IS_NOT_EQUAL; goto done; }
        "===" { kind = T_IS_IDENTICAL; goto done; }
        "!==" { kind = T_IS_NOT_IDENTICAL; goto done; }
        "<=" { kind = T_IS_SMALLER_OR_EQUAL; goto done; }
        ">=" { kind = T_IS_GREATER_OR_EQUAL; goto done; }
        "<=>" { kind = T_SPACESHIP; goto done; }
        "<<" { kind = T_SL; goto done; }
        ">>" { kind = T_SR; goto done; }
        "++" { kind = T_INC; goto done; }
        "--" { kind = T_DEC; goto done; }
        "=>" { kind = T_DOUBLE_ARROW; goto done; }
        "::" { kind = T_DOUBLE_COLON; goto done; }
        "\\" { kind = T_NS_SEPARATOR; goto done; }
        "..." { kind = T_ELLIPSIS; goto done; }
        "??" { kind = T_COALESCE; goto done; }
        "**" { kind = T_POW; goto done; }
        "**=" { kind = T_POW_EQUAL; goto done; }
        "|>" { kind = T_PIPE; goto done; }

        'yield' gap+ 'from' / ([^] \ label_part) { lexer_take_lines(lexer, token, T_YIELD_FROM, at); return; }
        'enum' gap+ ('extends' | 'implements') { at = lexer->cursor + strlen("enum"); kind = T_STRING; goto done; }
        'enum' gap+ label_start { at = lexer->cursor + strlen("enum"); kind = T_ENUM; goto done; }
        "&" gap* ("$" | "...") { at = lexer->cursor + 1; kind = T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG; goto done; }
        "&" { kind = T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG; goto done; }

        "(" blanks ('int' | 'integer') blanks ")" { kind = T_INT_CAST; goto done; }
        "(" blanks ('float' | 'double' | 'real') blanks ")" { kind = T_DOUBLE_CAST; goto done; }
        "(" blanks ('string' | 'binary') blanks ")" { kind = T_STRING_CAST; goto done; }
        "(" blanks ('bool' | 'boolean') blanks ")" { kind = T_BOOL_CAST; goto done; }
        "(" blanks 'array' blanks ")" { kind = T_ARRAY_CAST; goto done; }
        "(" blanks 'object' blanks ")" { kind = T_OBJECT_CAST; goto done; }
        "(" blanks 'unset' blanks ")" { kind = T_UNSET_CAST; goto done; }
        "(" blanks 'void' blanks ")" { kind = T_VOID_CAST; goto done; }

        "$" label { kind = T_VARIABLE; goto done; }
        label { kind = T_STRING; goto done; }
        'namespace' ("\\" label)+ { kind = T_NAME_RELATIVE; goto done; }
        label ("\\" label)+ { kind = T_NAME_QUALIFIED; goto done; }
        ("\\" label)+ { kind = T_NAME_FULLY_QUALIFIED; goto done; }
        integer { kind = integer_kind(lexer->cursor, at); goto done; }
        float { kind = T_DNUMBER; goto done; }
        punctuation { kind = at[-1]; goto done; }

        "->" { push_mode(lexer, LEX_PROPERTY); kind = T_OBJECT_OPERATOR; goto done; }
        "?->" { push_mode(lexer, LEX_PROPERTY); kind = T_NULLSAFE_OBJECT_OPERATOR; goto done; }
        "{" { push_mode(lexer, LEX_CODE); kind = '{'; goto done; }
        "}" { pop_mode(lexer); kind = '}'; goto done; }
        "`" { lexer->mode.state = LEX_BACKTICKS; kind = '`'; goto done; }
        "?>" line_break? { lexer->mode.state = LEX_HTML; lexer_take_lines(lexer, token, T_CLOSE_TAG, at); return; }

        [ \t\r\n]+ { lexer_take_lines(lexer, token, T_WHITESPACE, at); return; }
        "#" | "//" { lexer_scan_line_comment(lexer, token, at); return; }
        "/*" { lexer_scan_block_comment(lexer, token, at); return; }
        'b'? "'" { lexer_scan_single_quoted(lexer, token, at); return; }
        'b'? ["] { lexer_scan_double_quoted(lexer, token, at); return; }
        'b'? "<<<" blanks (label | "'" label "'" | ["] label ["]) line_break {
            lexer_scan_heredoc_start(lexer, token, at);
            return;
        }
        * { kind = T_BAD_CHARACTER; goto done; }
    */
done:
    take_token(lexer, token, kind, at);
}

/* Returns false, with the outer mode restored, at anything that cannot lead to a property's name. */
static bool scan_property(Lexer *lexer, Token *token)
{
    const char *at = lexer->cursor, *marker;

    /*!re2c
        label { pop_mode(lexer); take_token(lexer, token, T_STRING, at); return true; }
        "->" { take_token(lexer, token, T_OBJECT_OPERATOR, at); return true; }
        "?->" { take_token(lexer, token, T_NULLSAFE_OBJECT_OPERATOR, at); return true; }
        [ \t\r\n]+ { lexer_take_lines(lexer, token, T_WHITESPACE, at); return true; }
        "#" | "//" { lexer_scan_line_comment(lexer, token, at); return true; }
        "/*" { lexer_scan_block_comment(lexer, token, at); return true; }
        * { pop_mode(lexer); return false; }
    */
}

/* Returns false if "${" is followed by an expression and not by a bare name. */
static bool scan_variable_name(Lexer *lexer, Token *token)
{
    const char *at = lexer->cursor, *marker;

    lexer->mode.state = LEX_CODE;
    /*!re2c
        label [[}] { take_token(lexer, token, T_STRING_VARNAME, at - 1); return true; }
        * { return false; }
    */
}

static void scan_offset(Lexer *lexer, Token *token)
{
    const char *at = lexer->cursor, *marker;
    TokenKind kind;

    /*!re2c
        integer { kind = T_NUM_STRING; goto done; }
        "$" label { kind = T_VARIABLE; goto done; }
        label { kind = T_STRING; goto done; }
        "]" { pop_mode(lexer); kind = ']'; goto done; }
        punctuation | [&{}"`] { kind = at[-1]; goto done; }
        [ \t\r\n\\'#] { pop_mode(lexer); at--; kind = T_ENCAPSED_AND_WHITESPACE; goto done; }
        * { kind = T_BAD_CHARACTER; goto done; }
    */
done:
    take_token(lexer, token, kind, at);
}

static bool scan_in_state(Lexer *lexer, Token *token)
{
    switch (lexer->mode.state) {
    case LEX_CODE: scan_code(lexer, token); return true;
    case LEX_PROPERTY: return scan_property(lexer, token);
    case LEX_VARIABLE_NAME: return scan_variable_name(lexer, token);
    case LEX_OFFSET: scan_offset(lexer, token); return true;
    case LEX_HTML: lexer_scan_html(lexer, token); return true;
    case LEX_HEREDOC_END: lexer_scan_heredoc_end(lexer, token); return true;
    default: lexer_scan_string_part(lexer, token); return true;
    }
}

static void scan(Lexer *lexer, Token *token)
{
    if (lexer->cursor == lexer->limit) {
        take_token(lexer, token, T_END, lexer->limit);
        return;
    }
    while (!scan_in_state(lexer, token))
        continue;
}

void lexer_init(Lexer *lexer, Arena *arena, Slice source, SourceOptions options)
{
    assert(source.data[source.length] == '\0');
    *lexer = (Lexer){.cursor = source.data,
                     .limit = source.data + source.length,
                     .line_start = source.data,
                     .line = 1,
                     .mode.state = options.starts_in_code ? LEX_CODE : LEX_HTML,
                     .arena = arena,
                     .short_open_tag = options.short_open_tag};
    if (!options.skip_shebang || !slice_starts_with(source, SLICE("#!")))
        return;
    const char *newline = memchr(source.data, '\n', source.length);
    if (newline) {
        lexer->cursor = lexer->line_start = newline + 1;
        lexer->line++;
    }
}

void lexer_next(Lexer *lexer, Token *token)
{
    if (lexer->halting && !lexer->tokens_before_halt && lexer->cursor < lexer->limit) {
        lexer_take_lines(lexer, token, T_INLINE_HTML, lexer->limit);
        return;
    }
    scan(lexer, token);

    TokenKind kind = token->kind;
    if (!lexer->halting) {
        lexer->halting = kind == T_HALT_COMPILER;
        lexer->tokens_before_halt = 3; /* "(", ")" and ";" */
    } else if (kind != T_END && kind != T_WHITESPACE && kind != T_OPEN_TAG && kind != T_COMMENT &&
               kind != T_DOC_COMMENT) {
        lexer->tokens_before_halt--;
    }
}

void lexer_next_without_whitespace(Lexer *lexer, Token *token)
{
    if (UNLIKELY(lexer->mode.state != LEX_CODE)) {
        do
            scan(lexer, token);
        while (token->kind == T_WHITESPACE);
        return;
    }
    const char *at = lexer->cursor;
    for (;; at++) {
        while (*at == ' ')
            at++;
        if (LIKELY((uint8_t)*at > '\r') || (*at != '\n' && *at != '\r' && *at != '\t'))
            break;
        if (line_break_length(at) == 1) {
            lexer->line++;
            lexer->line_start = at + 1;
        }
    }
    lexer->cursor = at;
    if (LIKELY(at < lexer->limit))
        scan_code(lexer, token);
    else
        take_token(lexer, token, T_END, at);
}
