#include "util/expr/lexer.h"

#include "util/base/text.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"

static size_t number_length(const char *text)
{
	size_t len = strspn(text, DIGITS ".");

	if (text[len] == 'e' || text[len] == 'E') {
		size_t marks = text[len + 1] == '+' || text[len + 1] == '-' ? 2 : 1;
		size_t digits = strspn(text + len + marks, DIGITS);

		if (digits)
			len += marks + digits;
	}
	return len;
}

void lexer_advance(struct lexer *lexer)
{
	const char *at = lexer->token.text.at + lexer->token.text.len;
	struct token *token = &lexer->token;

	at += strspn(at, " \t\r\n");
	*token = (struct token){ .kind = TOKEN_OTHER, .text = { at, 1 } };
	if (!*at) {
		token->kind = TOKEN_END;
		token->text.len = 0;
	} else if (strchr(LETTERS, *at)) {
		token->kind = TOKEN_NAME;
		token->text.len = strspn(at, LETTERS DIGITS ".");
	} else if (strchr(DIGITS ".", *at)) {
		token->text.len = number_length(at);
		if (number_parse(token->text, &token->value))
			token->kind = TOKEN_NUMBER;
	}
}

void lexer_init(struct lexer *lexer, const char *source)
{
	*lexer = (struct lexer){ .source = source, .token.text.at = source };
	lexer_advance(lexer);
}

bool lexer_accept(struct lexer *lexer, const char *text)
{
	if (!span_is(lexer->token.text, text))
		return false;
	lexer_advance(lexer);
	return true;
}

int lexer_blame(const struct lexer *lexer, struct error *err)
{
	struct strbuf shown = { 0 };
	struct error cause = *err;

	text_escape(&shown, span_between(lexer->source, lexer->token.text.at));
	int before = text_width(strbuf_span(&shown));

	text_escape(&shown, span_of(lexer->token.text.at));
	error_format(err, "column %d: %s\n  %s\n  %*s^", before + 1, cause.message,
		     strbuf_str(&shown), before, "");
	strbuf_release(&shown);
	return -1;
}
