/* frontend/php/parser.c: the parser's entry point, its view of the tokens, and its lists. */
#include "frontend/php/parser_internal.h"

static void check_comment(Parser *parser, const Token *comment)
{
    Slice text = comment->text;

    if (parser->lexer.cursor == parser->lexer.limit && slice_starts_with(text, SLICE("/*")) &&
        !slice_ends_with(slice_from(text, 2), SLICE("*/")))
        parser_fail(parser, comment->range, "Unterminated comment starting line %u", comment->range.line);
}

ALWAYS_INLINE void read_token(Parser *parser, Token *token, Slice *doc_comment)
{
    for (;;) {
        lexer_next_without_whitespace(&parser->lexer, token);
        if (LIKELY(token->kind < T_COMMENT || token->kind > T_CLOSE_TAG))
            return;
        switch (token->kind) {
        case T_OPEN_TAG_WITH_ECHO: token->kind = T_ECHO; return;
        case T_CLOSE_TAG: token->kind = ';'; return;
        case T_DOC_COMMENT: *doc_comment = token->text; FALLTHROUGH;
        case T_COMMENT: check_comment(parser, token); break;
        default: break;
        }
    }
}

void parser_advance(Parser *parser)
{
    parser->last_line = parser->token.range.end_line;
    parser->last_column = parser->token.range.end_column;
    if (parser->has_peeked) {
        parser->has_peeked = false;
        parser->token = parser->peeked;
        if (parser->peeked_doc_comment.length)
            parser->doc_comment = parser->peeked_doc_comment;
    } else {
        read_token(parser, &parser->token, &parser->doc_comment);
    }
    if (at_token(parser, '}'))
        parser->doc_comment.length = 0;
}

TokenKind parser_peek(Parser *parser)
{
    if (!parser->has_peeked) {
        parser->peeked_doc_comment.length = 0;
        read_token(parser, &parser->peeked, &parser->peeked_doc_comment);
        parser->has_peeked = true;
    }
    return parser->peeked.kind;
}

void parser_stop(Parser *parser)
{
    parser->lexer.cursor = parser->lexer.limit;
    parser->has_peeked = false;
    parser->token.kind = T_END;
}

Slice parser_take_doc_comment(Parser *parser)
{
    Slice comment = parser->doc_comment;

    parser->doc_comment.length = 0;
    return comment.length ? comment : (Slice){0};
}

void *parser_end_items(Parser *parser, size_t start, size_t item_size, uint32_t *count)
{
    size_t size = parser->pending.length - start;

    *count = (uint32_t)(size / item_size);
    parser->pending.length = start;
    return size ? arena_copy(parser->arena, parser->pending.data + start, size) : NULL;
}

AstList parser_end_list(Parser *parser, size_t start)
{
    AstList list;

    list.items = (Ast **)parser_end_items(parser, start, sizeof(Ast *), &list.count);
    return list;
}

AstList parse_open_list(Parser *parser, Ast *(*parse_item)(Parser *), bool (*starts_item)(TokenKind))
{
    size_t start = begin_list(parser);

    do
        add_to_list(parser, parse_item(parser));
    while (accept_token(parser, ',') && (!starts_item || starts_item(parser->token.kind)));
    return parser_end_list(parser, start);
}

AstList parse_comma_list(Parser *parser, Ast *(*parse_item)(Parser *))
{
    return parse_open_list(parser, parse_item, NULL);
}

bool php_parse(Arena *arena, Slice source, SourceOptions options, ParsedFile *file, Diagnostic *error)
{
    *file = (ParsedFile){0};
    if (source.length >= UINT32_MAX)
        return fail(error, "a source file must be smaller than 4 GiB");

    Parser parser = {.arena = arena,
                     .source = {arena_text(arena, source), source.length},
                     .options = options,
                     .file = file,
                     .next_warning = &file->warnings,
                     .error = error};
    lexer_init(&parser.lexer, arena, parser.source, options);
    parser_advance(&parser);
    Ast *root = parse_file(&parser);
    buffer_free(&parser.pending);
    file->root = parser.failed ? NULL : root;
    return !parser.failed;
}
