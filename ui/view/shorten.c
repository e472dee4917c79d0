#include "ui/view/shorten.h"

#include "util/base/text.h"

/* Names that a plain cut would make equal, and how many bytes they all start and end with. */
struct lookalikes {
	struct span first;
	size_t prefix, suffix;
};

static void cut_middle(struct span name, int width, const struct style *style, struct strbuf *out)
{
	if (text_width(name) <= width) {
		strbuf_add(out, name);
	} else if (width > 0) {
		struct span head = text_head(name, width / 2);

		strbuf_add(out, head);
		strbuf_addstr(out, ellipsis(style));
		strbuf_add(out, text_tail(name, width - 1 - text_width(head)));
	}
}

static struct span plain_cut(struct shortener *shortener, struct span name, int width,
			     const struct style *style)
{
	strbuf_reset(&shortener->scratch);
	cut_middle(name, width, style, &shortener->scratch);
	return strbuf_span(&shortener->scratch);
}

void shortener_learn(struct shortener *shortener, struct span name, int width,
		     const struct style *style)
{
	if (text_width(name) <= width)
		return;
	uint32_t id = dict_intern(&shortener->cuts, plain_cut(shortener, name, width, style));

	if (id == shortener->by_cut.nr) {
		struct span copy = { arena_copy(&shortener->names, name), name.len };

		array_push(&shortener->by_cut, (struct lookalikes){ copy, name.len, name.len });
		return;
	}
	struct lookalikes *group = &shortener->by_cut.at[id];
	const char *end = name.at + name.len, *first_end = group->first.at + group->first.len;
	size_t prefix = 0, suffix = 0;

	while (prefix < MIN(group->prefix, name.len) && name.at[prefix] == group->first.at[prefix])
		prefix++;
	while (suffix < MIN(group->suffix, name.len) &&
	       *(end - suffix - 1) == *(first_end - suffix - 1))
		suffix++;
	group->prefix = prefix;
	group->suffix = suffix;
}

static bool is_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* Shows the start, the part that differs with what fits around it, and the end. */
static void cut_around(struct span name, const struct lookalikes *group, int width,
		       const struct style *style, struct strbuf *out)
{
	size_t start = MIN(group->prefix, name.len);
	size_t end = MAX(start, name.len - MIN(group->suffix, name.len));

	while (start && start < name.len && is_continuation(name.at[start]))
		start--;
	while (end < name.len && is_continuation(name.at[end]))
		end++;
	struct span before = { name.at, start }, after = span_skip(name, end);
	struct span differing = span_between(name.at + start, after.at);
	int core = MIN(text_width(differing), MAX(width * 2 / 3, 1));
	int right = MIN(text_width(after), MAX((width - core) / 3, 1));
	int left = MIN(text_width(before), width - core - right);

	cut_middle(before, left, style, out);
	cut_middle(differing, core, style, out);
	cut_middle(after, width - core - left, style, out);
}

void shortener_apply(struct shortener *shortener, struct span name, int width,
		     const struct style *style, struct strbuf *out)
{
	struct span cut = plain_cut(shortener, name, width, style);
	uint32_t id = span_equal(cut, name) ? NO_ID : dict_find(&shortener->cuts, cut);
	const struct lookalikes *group = id == NO_ID ? NULL : &shortener->by_cut.at[id];

	if (group && MIN(group->prefix, group->suffix) < group->first.len)
		cut_around(name, group, width, style, out);
	else
		strbuf_add(out, cut);
}

void shortener_release(struct shortener *shortener)
{
	dict_release(&shortener->cuts);
	array_release(&shortener->by_cut);
	arena_release(&shortener->names);
	strbuf_release(&shortener->scratch);
}
