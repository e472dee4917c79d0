#include "util/base/text.h"

size_t text_decode(struct span text, wchar_t *out)
{
	mbstate_t state = { 0 };

	if ((unsigned char)text.at[0] < 0x80) {
		*out = (unsigned char)text.at[0];
		return 1;
	}
	size_t len = mbrtowc(out, text.at, text.len, &state);

	return len <= 4 && *out <= 0x10ffff ? len : 0;
}

/* These have a width of zero, but reorder the rest of the line. */
static bool is_bidi_control(wchar_t c)
{
	return c == 0x61c || c == 0x200e || c == 0x200f || (c >= 0x202a && c <= 0x202e) ||
	       (c >= 0x2066 && c <= 0x2069);
}

bool text_is_printable(wchar_t c)
{
	return wcwidth(c) >= 0 && !is_bidi_control(c);
}

static size_t plain_ascii_prefix(struct span text)
{
	size_t len = 0;

	while (len < text.len && text.at[len] >= ' ' && text.at[len] <= '~')
		len++;
	return len;
}

void text_escape(struct strbuf *out, struct span raw)
{
	while (raw.len) {
		size_t len = plain_ascii_prefix(raw);
		wchar_t c = ' ';

		if (!len && (len = text_decode(raw, &c)) <= 1) {
			strbuf_addf(out, "\\x%02x", (unsigned char)raw.at[0]);
			len = 1;
		} else if (!text_is_printable(c)) {
			strbuf_addf(out, c > 0xffff ? "\\U%08x" : "\\u%04x", (unsigned)c);
		} else {
			strbuf_add(out, (struct span){ raw.at, len });
		}
		raw = span_skip(raw, len);
	}
}

/* Takes the first character off `rest` and returns its width. */
static int take_character(struct span *rest)
{
	wchar_t c;
	size_t len = text_decode(*rest, &c);

	*rest = span_skip(*rest, MAX(len, 1));
	return len > 1 ? MAX(wcwidth(c), 0) : 1;
}

int text_width(struct span text)
{
	int width = 0;

	while (text.len)
		width += take_character(&text);
	return width;
}

struct span text_head(struct span text, int width)
{
	struct span rest = text;

	while (rest.len) {
		struct span next = rest;

		width -= take_character(&next);
		if (width < 0)
			break;
		rest = next;
	}
	return (struct span){ text.at, text.len - rest.len };
}

struct span text_tail(struct span text, int width)
{
	int excess = text_width(text) - width;

	if (excess <= 0)
		return text;
	while (text.len && excess > 0)
		excess -= take_character(&text);
	return span_skip(text, text_head(text, 0).len);
}

struct span text_wrap(struct span *rest, int width)
{
	struct span line = text_head(*rest, width);

	if (line.len < rest->len) {
		/* A run of spaces separates phrases, which are better kept whole. */
		const char *space = memrchr(line.at, ' ', line.len + 1), *gap = space;

		while (gap && gap > line.at && !(gap[0] == ' ' && gap[-1] == ' '))
			gap--;
		if (gap && gap > line.at)
			line = span_between(line.at, gap);
		else if (space && space > line.at)
			line = span_between(line.at, space);
	}
	*rest = span_trim(span_skip(*rest, line.len));
	return span_trim(line);
}
