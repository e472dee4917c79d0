#include "ui/tui/canvas.h"

#include "util/base/text.h"

void canvas_clear(struct canvas *canvas, int width, int height)
{
	canvas->width = width;
	canvas->height = height;
	canvas->strokes.nr = 0;
	strbuf_reset(&canvas->text);
}

int canvas_put(struct canvas *canvas, int y, int x, struct span text, int look)
{
	if (y < 0 || y >= canvas->height || x < 0 || x >= canvas->width)
		return x;
	text = text_head(text, canvas->width - x);
	array_push(&canvas->strokes, (struct stroke){ y, x, look, canvas->text.len, text.len });
	strbuf_add(&canvas->text, text);
	return x + text_width(text);
}

void canvas_fill(struct canvas *canvas, int y, int x, int width, const char *text, int look)
{
	struct strbuf run = { 0 };

	strbuf_repeat(&run, text, width);
	canvas_put(canvas, y, x, strbuf_span(&run), look);
	strbuf_release(&run);
}

void canvas_put_lines(struct canvas *canvas, int y, const headline_list *lines, size_t first,
		      int count)
{
	int indent = headline_indent(lines, canvas->width);

	for (size_t i = first; i < lines->nr && count-- > 0; i++, y++) {
		const struct headline *line = &lines->at[i];
		struct span text = span_of(line->text);
		int x = line->topic ? indent : 0;

		canvas_put(canvas, y, 0,
			   text_head(span_of(line->topic), text.len ? x - 1 : canvas->width),
			   LOOK_TITLE);
		if (text_width(text) > canvas->width - x)
			text = text_wrap(&text, MAX(canvas->width - x, 2));
		canvas_put(canvas, y, x, text, (int)line->tone);
	}
}

void canvas_release(struct canvas *canvas)
{
	array_release(&canvas->strokes);
	strbuf_release(&canvas->text);
}
