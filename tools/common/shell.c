#include "tools/common/shell.h"

#include "util/base/text.h"

#define UNQUOTED "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%"

static void quote(struct strbuf *out, const char *word, bool raw)
{
	struct span rest = span_of(word);

	if (rest.len && strspn(word, UNQUOTED) == rest.len) {
		strbuf_add(out, rest);
		return;
	}
	strbuf_addch(out, '\'');
	while (rest.len) {
		wchar_t c = 0;
		size_t len = text_decode(rest, &c);

		if (c == '\'') {
			strbuf_addstr(out, "'\\''");
		} else if (raw || (len && text_is_printable(c))) {
			len = MAX(len, 1);
			strbuf_add(out, (struct span){ rest.at, len });
		} else {
			strbuf_addf(out, "'$'\\x%02x''", (unsigned char)rest.at[0]);
			len = 1;
		}
		rest = span_skip(rest, len);
	}
	strbuf_addch(out, '\'');
}

void shell_quote(struct strbuf *out, const char *word)
{
	quote(out, word, false);
}

void shell_quote_raw(struct strbuf *out, const char *word)
{
	quote(out, word, true);
}

void shell_join(struct strbuf *out, const strlist *words)
{
	array_for_each(word, words) {
		if (word != words->at)
			strbuf_addch(out, ' ');
		shell_quote(out, *word);
	}
}
