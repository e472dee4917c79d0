#include "util/expr/lexer.h"

#include "util/base/text.h"

#include <strings.h>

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

/* 0 if it has no end. */
static size_t string_length(const char *text)
{
	size_t len = 1;

	while (text[len] && text[len] != text[0])
		len += text[len] == '\\' && text[len + 1] ? 2 : 1;
	return text[len] ? len + 1 : 0;
}

static size_t punctuation_length(const char *text)
{
	static const char *const longer[] = { "!~*", "!~", "~*", "==", "!=", "<=", ">=" };

	for (size_t i = 0; i < ARRAY_SIZE(longer); i++)
		if (!strncmp(text, longer[i], strlen(longer[i])))
			return strlen(longer[i]);
	return 1;
}

void lexer_advance(struct lexer *lexer)
{
	const char *at = lexer->token.text.at + lexer->token.text.len;
	struct token *token = &lexer->token;

	at += strspn(at, " \t\r\n");
	*token = (struct token){ .kind = TOKEN_OTHER, .text = { at, punctuation_length(at) } };
	if (!*at) {
		token->kind = TOKEN_END;
		token->text.len = 0;
	} else if (strchr(LETTERS, *at)) {
		token->kind = TOKEN_NAME;
		token->text.len = strspn(at, LETTERS DIGITS ".");
	} else if ((*at == '"' || *at == '\'') && string_length(at)) {
		token->kind = TOKEN_STRING;
		token->text.len = string_length(at);
	} else if (*at == '`' && string_length(at) > strlen("``")) {
		token->kind = TOKEN_QUOTED_NAME;
		token->text.len = string_length(at);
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

bool token_is(struct token token, const char *text)
{
	return token.text.len == strlen(text) && !strncasecmp(token.text.at, text, token.text.len);
}

bool lexer_accept(struct lexer *lexer, const char *text)
{
	if (!token_is(lexer->token, text))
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
