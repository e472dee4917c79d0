#include "ui/export/markup.h"

#include "util/base/text.h"

#define LEFT_TO_RIGHT_MARK "&#x200e;"

EMBED(palette_css, "palette.css");

/* Unicode keeps these blocks for scripts such as Hebrew and Arabic. */
static bool is_right_to_left(wchar_t c)
{
	return (c >= 0x590 && c <= 0x8ff) || (c >= 0xfb1d && c <= 0xfdff) ||
	       (c >= 0xfe70 && c <= 0xfeff) || (c >= 0x10800 && c <= 0x10fff) ||
	       (c >= 0x1e800 && c <= 0x1efff);
}

/* Does a right-to-left name go on here, perhaps after a gap between its words? */
static bool continues_right_to_left(struct span rest)
{
	wchar_t c = 0;

	if (rest.len > 1 && strchr(" _-", *rest.at))
		rest = span_skip(rest, 1);
	return rest.len && text_decode(rest, &c) && is_right_to_left(c);
}

void markup_alone(FILE *out, struct span text)
{
	for (size_t i = 0; i < text.len; i++) {
		if (strchr("<>&\"'", text.at[i]))
			fprintf(out, "&#%d;", text.at[i]);
		else
			putc_unlocked(text.at[i], out);
	}
}

void markup_text(FILE *out, struct span text)
{
	while (text.len) {
		wchar_t c = 0;
		size_t len = MAX(text_decode(text, &c), 1);

		markup_alone(out, (struct span){ text.at, len });
		text = span_skip(text, len);
		/* Otherwise the arrows and figures that follow it would take its direction. */
		if (is_right_to_left(c) && !continues_right_to_left(text))
			fputs(LEFT_TO_RIGHT_MARK, out);
	}
}

void markup_raw(FILE *out, const char *raw)
{
	struct strbuf text = { 0 };

	text_escape(&text, span_of(raw));
	markup_text(out, strbuf_span(&text));
	strbuf_release(&text);
}

const char *markup_frame_class(const struct flame_frame *frame)
{
	static const char *const classes[][FLAME_HEATS] = {
		{ "better1", "better2", "better3", "better4" },
		{ "worse1", "worse2", "worse3", "worse4" },
	};

	if (frame->mixed || !frame->heat)
		return frame->mixed ? "mixed" : "same";
	bool is_worse = frame->tone ? frame->tone == TONE_WORSE : frame->after > frame->before;

	return classes[is_worse][frame->heat - 1];
}

const char *markup_tone_class(enum tone tone)
{
	static const char *const classes[NR_TONES] = { "", "worse", "better", "dim" };

	return classes[tone];
}

void markup_left_out(struct strbuf *out, size_t nr_rows)
{
	if (nr_rows == 1)
		strbuf_addstr(out, "The row after these is left out.");
	else if (nr_rows)
		strbuf_addf(out, "The %zu rows after these are left out.", nr_rows);
}
