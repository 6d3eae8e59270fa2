/* frontend/php/parse_literal.c: numbers and strings, decoded. Text without escapes is borrowed from the source. */
#include <stdlib.h>

#include "frontend/php/parser_internal.h"

static double read_decimal_float(Parser *parser, Slice text)
{
    size_t start = parser->pending.length;

    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] != '_')
            buffer_append_byte(&parser->pending, (uint8_t)text.data[i]);
    }
    double number = strtod(buffer_text(&parser->pending) + start, NULL);
    parser->pending.length = start;
    return number;
}

Ast *parse_number(Parser *parser)
{
    Slice text = parser->token.text;
    Ast *node = begin_node(parser, at_token(parser, T_LNUMBER) ? AST_INT : AST_FLOAT, AST_SIZE(integer));
    bool has_prefix = false, is_octal = false;

    if (text.data[0] == '0' && text.length > 1) {
        has_prefix = strchr("xXbBoO", text.data[1]) != NULL;
        is_octal = strspn(text.data, "0123456789_") >= text.length;
    }
    if (is_octal && strspn(text.data, "01234567_") < text.length)
        parser_fail(parser, node->range, "Invalid numeric literal");
    if (node->kind == AST_INT || has_prefix || is_octal)
        read_integer_literal(text, &node->integer, &node->number);
    else
        node->number = read_decimal_float(parser, text);
    parser_advance(parser);
    return node;
}

/* A run of string text being decoded. No escape is shorter than its bytes, so the output fits in the input's size. */
typedef struct Decoder {
    Parser *parser;
    const char *at, *end;
    char *out;
    SourceRange position;
} Decoder;

static unsigned read_digits(Decoder *decoder, unsigned base, int most)
{
    unsigned value = 0;

    for (; most && decoder->at < decoder->end && literal_digit_value(*decoder->at) < base; most--)
        value = value * base + literal_digit_value(*decoder->at++);
    return value;
}

/* Surrogates are encoded like any other code point. */
static void write_utf8(Decoder *decoder, uint32_t code_point)
{
    static const uint8_t lead_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    int trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);

    *decoder->out++ = (char)(lead_bits[trailing] | code_point >> (6 * trailing));
    while (trailing--)
        *decoder->out++ = (char)(0x80 | (code_point >> (6 * trailing) & 0x3F));
}

/* Starts after "\u{". */
static void decode_code_point(Decoder *decoder)
{
    enum {
        TOO_LARGE = 0x110000
    };
    const char *digits = decoder->at;
    uint32_t code_point = 0;

    for (; decoder->at < decoder->end && literal_digit_value(*decoder->at) < 16; decoder->at++)
        code_point = MIN(code_point * 16 + literal_digit_value(*decoder->at), (uint32_t)TOO_LARGE);
    if (decoder->at == digits || decoder->at == decoder->end || *decoder->at++ != '}')
        parser_fail(decoder->parser, decoder->position, "Invalid UTF-8 codepoint escape sequence");
    else if (code_point == TOO_LARGE)
        parser_fail(decoder->parser, decoder->position, "Invalid UTF-8 codepoint escape sequence: Codepoint too large");
    else
        write_utf8(decoder, code_point);
}

static void decode_octal(Decoder *decoder)
{
    Parser *parser = decoder->parser;
    unsigned value = read_digits(decoder, 8, 3);

    if (value > UINT8_MAX) {
        char *message = arena_format(parser->arena, "Octal escape sequence overflow \\%o is greater than \\377", value);
        parser_warn(parser, (SourceWarning){NULL, SOURCE_COMPILE_WARNING, message, decoder->position});
    }
    *decoder->out++ = (char)value;
}

/* Starts after a backslash that is not the last byte. One that starts no escape stands for itself. */
static void decode_escape(Decoder *decoder, char quote)
{
    static const char controls[UINT8_MAX + 1] = {
        ['n'] = '\n', ['r'] = '\r', ['t'] = '\t', ['v'] = '\v', ['e'] = 0x1B, ['f'] = '\f', ['$'] = '$'};
    char letter = *decoder->at, next = (char)(decoder->at + 1 < decoder->end ? decoder->at[1] : '\0');
    bool is_rich = quote != '\'';

    if (letter == '\\' || (quote && letter == quote)) {
        *decoder->out++ = *decoder->at++;
    } else if (is_rich && controls[(uint8_t)letter]) {
        *decoder->out++ = controls[(uint8_t)*decoder->at++];
    } else if (is_rich && ascii_lower(letter) == 'x' && literal_digit_value(next) < 16) {
        decoder->at++;
        *decoder->out++ = (char)read_digits(decoder, 16, 2);
    } else if (is_rich && letter == 'u' && next == '{') {
        decoder->at += 2;
        decode_code_point(decoder);
    } else if (is_rich && literal_digit_value(letter) < 8) {
        decode_octal(decoder);
    } else {
        *decoder->out++ = '\\';
    }
}

static SourceRange start_of_next_line(SourceRange position)
{
    return (SourceRange){position.line + 1, 1, position.line + 1, 1};
}

/* `quote` is NUL in a heredoc. */
static void decode_escapes(Parser *parser, Ast *string, char quote)
{
    Slice text = string->text;

    if (!memchr(text.data, '\\', text.length))
        return;
    char *bytes = arena_alloc(parser->arena, text.length);
    Decoder decoder = {parser, text.data, text.data + text.length, bytes, string->range};
    while (decoder.at < decoder.end) {
        if (line_break_length(decoder.at) == 1)
            decoder.position = start_of_next_line(decoder.position);
        char byte = *decoder.at++;
        if (byte == '\\' && decoder.at < decoder.end)
            decode_escape(&decoder, quote);
        else
            *decoder.out++ = byte;
    }
    string->text = (Slice){bytes, (size_t)(decoder.out - bytes)};
}

Ast *parse_quoted_string(Parser *parser)
{
    Slice text = parser->token.text;
    char quote = text.data[text.length - 1];
    Ast *node = begin_node(parser, AST_STRING, AST_SIZE(text));

    node->text = slice_from(text, text.data[0] == quote ? 1 : 2);
    node->text.length--;
    decode_escapes(parser, node, quote);
    parser_advance(parser);
    return node;
}

/* In "$name[12]" the offset is an integer if it is written as PHP would print one, and otherwise a string. */
static Ast *parse_numeric_offset(Parser *parser)
{
    Ast *node = begin_node(parser, AST_STRING, AST_SIZE(text));
    const char *start = parser->token.text.data;
    bool is_negative = accept_token(parser, '-');
    Slice digits = parser->token.text;
    bool is_canonical = strspn(digits.data, "0123456789") == digits.length &&
                        (digits.data[0] != '0' || (digits.length == 1 && !is_negative));
    int64_t value;
    double approximation;

    expect_token(parser, T_NUM_STRING);
    if (is_canonical && read_integer_literal(digits, &value, &approximation)) {
        node->kind = AST_INT;
        node->integer = is_negative ? -value : value;
    } else {
        node->text = (Slice){start, digits.length + is_negative};
    }
    return end_node(parser, node);
}

static Ast *parse_bare_offset(Parser *parser)
{
    if (at_token(parser, T_STRING))
        return parse_text_node(parser, AST_STRING, 0);
    if (at_token(parser, T_VARIABLE))
        return parse_simple_variable(parser);
    if (!at_token(parser, '-') && !at_token(parser, T_NUM_STRING))
        parser_unexpected(parser, "\"-\" or identifier or variable or number");
    return parse_numeric_offset(parser);
}

/* "$name", "$name[offset]" or "$name->property". */
static Ast *parse_bare_interpolation(Parser *parser)
{
    Ast *variable = parse_simple_variable(parser), *node;
    bool is_nullsafe = at_token(parser, T_NULLSAFE_OBJECT_OPERATOR);

    if (accept_token(parser, '[')) {
        node = begin_node(parser, AST_INDEX, AST_SIZE(index));
        node->index.base = variable;
        node->index.offset = parse_bare_offset(parser);
        expect_token(parser, ']');
    } else if (is_nullsafe || at_token(parser, T_OBJECT_OPERATOR)) {
        node = begin_node(parser, AST_PROPERTY, AST_SIZE(member));
        node->flags = is_nullsafe ? AST_NULLSAFE : 0;
        parser_advance(parser);
        node->member.base = variable;
        node->member.name = parse_text_node(parser, AST_STRING, 0);
    } else {
        return variable;
    }
    node->range = variable->range;
    return end_node(parser, node);
}

static Ast *parse_dollar_brace(Parser *parser)
{
    Ast *node;

    parser_advance(parser);
    if (at_token(parser, T_STRING_VARNAME)) {
        node = parse_text_node(parser, AST_VARIABLE, 0);
        if (accept_token(parser, '[')) {
            Ast *variable = node;
            node = wrap_node(parser, AST_INDEX, AST_SIZE(index), variable);
            node->index.base = variable;
            node->index.offset = parse_expression(parser);
            expect_among(parser, ']', NULL);
        }
    } else {
        node = begin_node(parser, AST_DYNAMIC_VARIABLE, AST_SIZE(operand));
        node->operand = parse_expression(parser);
    }
    node->flags |= AST_DOLLAR_BRACE;
    expect_among(parser, '}', node->kind == AST_INDEX ? "\"}\"" : NULL);
    return end_node(parser, node);
}

/* Returns NULL at the end of the parts. The text of a heredoc, whose `quote` is NUL, is left undecoded. */
static Ast *parse_string_part(Parser *parser, char quote)
{
    Ast *part;

    switch (parser->token.kind) {
    case T_ENCAPSED_AND_WHITESPACE:
        part = parse_text_node(parser, AST_STRING, 0);
        if (quote)
            decode_escapes(parser, part, quote);
        return part;
    case T_VARIABLE: return parse_bare_interpolation(parser);
    case T_DOLLAR_OPEN_CURLY_BRACES: return parse_dollar_brace(parser);
    case T_CURLY_OPEN:
        parser_advance(parser);
        part = parse_variable(parser);
        expect_among(parser, '}', "\"->\" or \"?->\" or \"[\"");
        return part;
    default: return NULL;
    }
}

static void fail_shallow_line(Parser *parser, SourceRange position, Slice indentation)
{
    parser_fail(parser, position, "Invalid body indentation level (expecting an indentation level of at least %zu)",
                indentation.length);
}

static void fail_mixed_indentation(Parser *parser, SourceRange position)
{
    parser_fail(parser, position, "Invalid indentation - tabs and spaces cannot be mixed");
}

/* Returns what follows the indentation of the line at `at`. Only a blank line may have less. */
static const char *skip_indentation(Parser *parser, const char *at, Slice indentation, SourceRange position)
{
    for (size_t i = 0; i < indentation.length && !line_break_length(at); i++, at++) {
        if (*at == indentation.data[0])
            continue;
        if (*at == ' ' || *at == '\t')
            fail_mixed_indentation(parser, position);
        else
            fail_shallow_line(parser, position, indentation);
        break;
    }
    return at;
}

/* The piece is still a part of the source, where a line break or an interpolation follows it. */
static void remove_indentation(Parser *parser, Ast *piece, Slice indentation, bool starts_line)
{
    const char *at = piece->text.data, *end = at + piece->text.length;
    char *bytes = arena_alloc(parser->arena, piece->text.length + 1), *out = bytes;
    SourceRange position = piece->range;

    if (starts_line)
        at = skip_indentation(parser, at, indentation, position);
    while (at < end) {
        bool ends_line = line_break_length(at) == 1;
        *out++ = *at++;
        if (ends_line) {
            position = start_of_next_line(position);
            at = skip_indentation(parser, at, indentation, position);
        }
    }
    piece->text = (Slice){bytes, (size_t)(out - bytes)};
}

/* The current token is the closing label, whose indentation every line loses. The last line break goes too. */
static void decode_heredoc(Parser *parser, AstList parts, bool is_nowdoc)
{
    Slice indentation = {parser->token.text.data, strspn(parser->token.text.data, " \t")};

    if (memchr(indentation.data, ' ', indentation.length) && memchr(indentation.data, '\t', indentation.length))
        fail_mixed_indentation(parser, parts.count ? parts.items[parts.count - 1]->range : parser->token.range);
    if (parts.count && parts.items[0]->kind != AST_STRING && indentation.length)
        fail_shallow_line(parser, parts.items[0]->range, indentation);
    for (uint32_t i = 0; i < parts.count; i++) {
        Ast *piece = parts.items[i];
        if (piece->kind != AST_STRING)
            continue;
        if (i == parts.count - 1)
            piece->text.length -= slice_ends_with(piece->text, SLICE("\r\n")) ? 2 : 1;
        if (indentation.length)
            remove_indentation(parser, piece, indentation, i == 0);
        if (!is_nowdoc)
            decode_escapes(parser, piece, '\0');
    }
}

/* What PHP expects in a string that does not end depends on how far it has come. */
static const char *expected_in_string(TokenKind closing, AstList parts)
{
    if (parts.count > 1 || (parts.count && parts.items[0]->kind != AST_STRING))
        return NULL;
    if (closing == '`')
        return "\"`\"";
    if (closing == T_END_HEREDOC)
        return parts.count ? "variable or heredoc end or \"${\" or \"{$\"" : NULL;
    return parts.count ? "variable or \"${\" or \"{$\"" : "variable or string content or \"${\" or \"{$\"";
}

static void set_string_parts(Ast *node, AstList parts)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < parts.count; i++) {
        if (parts.items[i]->kind != AST_STRING || parts.items[i]->text.length)
            parts.items[kept++] = parts.items[i];
    }
    if (kept == 0 || (kept == 1 && parts.items[0]->kind == AST_STRING)) {
        node->kind = AST_STRING;
        node->text = kept ? parts.items[0]->text : SLICE("");
    } else {
        node->list = (AstList){parts.items, kept};
    }
}

Ast *parse_interpolated_string(Parser *parser)
{
    bool is_heredoc = at_token(parser, T_START_HEREDOC);
    TokenKind closing = is_heredoc ? T_END_HEREDOC : parser->token.kind;
    Ast *node = begin_node(parser, AST_INTERPOLATION, AST_SIZE(list));
    Slice opening = take_text(parser);
    size_t start = begin_list(parser);

    node->line = parser->token.range.line;
    for (Ast *part; (part = parse_string_part(parser, (char)(is_heredoc ? '\0' : closing)));)
        add_to_list(parser, part);
    AstList parts = parser_end_list(parser, start);
    if (at_token(parser, T_END_HEREDOC))
        decode_heredoc(parser, parts, memchr(opening.data, '\'', opening.length) != NULL);
    expect_among(parser, closing, expected_in_string(closing, parts));
    set_string_parts(node, parts);
    return end_node(parser, node);
}
