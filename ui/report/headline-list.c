#include "ui/report/headline-list.h"

#include "ui/view/layout.h"
#include "util/base/alloc.h"
#include "util/base/text.h"

void headline_add(headline_list *out, const char *topic, struct strbuf *text, enum tone tone)
{
	struct strbuf safe_topic = { 0 }, safe_text = { 0 };

	text_escape(&safe_topic, span_of(topic));
	text_escape(&safe_text, strbuf_span(text));
	array_push(out, (struct headline){ topic ? strbuf_detach(&safe_topic) : NULL,
					   strbuf_detach(&safe_text), tone });
	strbuf_release(text);
}

void headline_set_topic(struct headline *line, const char *topic)
{
	struct strbuf safe = { 0 };

	text_escape(&safe, span_of(topic));
	free(line->topic);
	line->topic = strbuf_detach(&safe);
}

int headline_indent(const headline_list *lines, int width)
{
	int indent = 0;

	array_for_each(line, lines)
		if (line->topic && *line->topic)
			indent = MAX(indent, text_width(span_of(line->topic)) + COLUMN_GAP);
	return width ? MIN(indent, width / 2) : indent;
}

static void add_piece(headline_list *out, struct span topic, struct span text, enum tone tone)
{
	array_push(out, (struct headline){ topic.at ? must_strndup(topic.at, topic.len) : NULL,
					   must_strndup(text.at, text.len), tone });
}

void headline_wrap(headline_list *lines, int width)
{
	int indent = headline_indent(lines, width);
	headline_list wrapped = { 0 };

	array_for_each(line, lines) {
		struct span topic = span_of(line->topic), text = span_of(line->text);
		int room = MAX(width - (line->topic ? indent : 0), 2);

		/* A topic that leaves no room beside it gets lines of its own. */
		if (text_width(topic) >= indent)
			while (topic.len)
				add_piece(&wrapped, text_wrap(&topic, MAX(width, 2)), span_of(""),
					  TONE_PLAIN);
		for (; text_width(text) > room; topic.len = 0)
			add_piece(&wrapped, topic, text_wrap(&text, room), line->tone);
		add_piece(&wrapped, topic, text, line->tone);
	}
	headline_list_release(lines);
	*lines = wrapped;
}

void headline_list_release(headline_list *lines)
{
	array_for_each(line, lines) {
		free(line->topic);
		free(line->text);
	}
	array_release(lines);
}
