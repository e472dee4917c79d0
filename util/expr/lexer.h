/* Splits an expression into names, numbers, strings and punctuation. */
#ifndef UTIL_EXPR_LEXER_H
#define UTIL_EXPR_LEXER_H

#include "util/base/error.h"
#include "util/base/number.h"

enum token_kind {
	TOKEN_END,
	TOKEN_NAME,	   /* a letter or _, then letters, digits, _ and dots */
	TOKEN_QUOTED_NAME, /* any text between backquotes, which it includes */
	TOKEN_NUMBER,
	TOKEN_STRING, /* with its quotes, within which a backslash protects the next character */
	TOKEN_OTHER,  /* punctuation, or a malformed number or string */
};

struct token {
	enum token_kind kind;
	struct span text;
	number value;
};

struct lexer {
	const char *source;
	struct token token; /* the next one, not yet accepted */
};

void lexer_init(struct lexer *lexer, const char *source);
void lexer_advance(struct lexer *lexer);

/* Words are alike in either case. */
bool token_is(struct token token, const char *text);

static inline struct span token_string(struct token token)
{
	return (struct span){ token.text.at + 1, token.text.len - 2 };
}

/* Advances if the next token is `text`. */
bool lexer_accept(struct lexer *lexer, const char *text);

/* Adds the next token's column to the message in `err`, and the source with a caret. Returns -1. */
int lexer_blame(const struct lexer *lexer, struct error *err);

#endif
