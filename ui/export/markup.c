#include "ui/export/markup.h"

#define EMBED(symbol, file)                                                 \
	__asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n" \
		".incbin \"ui/export/" file "\"\n.byte 0\n.popsection")

EMBED(palette_css, "palette.css");
EMBED(page_css, "page.css");
EMBED(page_js, "page.js");
EMBED(flame_html, "flame.html");

void markup_text(FILE *out, struct span text)
{
	for (size_t i = 0; i < text.len; i++) {
		if (strchr("<>&\"'", text.at[i]))
			fprintf(out, "&#%d;", text.at[i]);
		else
			putc(text.at[i], out);
	}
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
