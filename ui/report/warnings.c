#include "ui/report/warnings.h"

#include "util/base/dict.h"
#include "util/base/strbuf.h"

#include <ctype.h>

/* Two are often one for each side, and hiding the second would save next to nothing. */
#define SMALLEST_GROUP 3
#define SHORTEST_BUILD_ID 16
#define MOST_COUNTED_WORDS 2 /* as in "3 unusable lines" */
#define WORD_ENDS " ,;()"
/* Like the s of a plural, this says only that a count is above one. */
#define FIRST_OF_SEVERAL "first, "

/* The warnings of one kind. */
struct group {
	size_t size, nr_seen;
};

static bool is_alphanumeric(char c)
{
	return isalnum((unsigned char)c) != 0;
}

/* Each of these gives the length of what it looks for at the start of `text`, or 0. */

static size_t quoted_length(const char *text)
{
	if (*text != '\'')
		return 0;
	for (const char *end = text; (end = strchr(end + 1, '\''));)
		if (!end[1] || strchr(WORD_ENDS ":", end[1]))
			return (size_t)(end + 1 - text);
	return 0;
}

/* A slash alone does not make a path: cpu/cycles/ is an event. So it is absolute, or in `input`. */
static size_t path_length(const char *text, struct span input)
{
	if (input.len && !strncmp(text, input.at, input.len) &&
	    (text[input.len] == '/' || text[input.len] == ':' || span_ends_with(input, "/")))
		return input.len + strcspn(text + input.len, WORD_ENDS);
	return *text == '/' ? strcspn(text, WORD_ENDS) : 0;
}

/* Digits within a name, as in L1-dcache or 64-bit, are part of that name. */
static size_t number_length(const char *text)
{
	size_t len = strspn(text, "0123456789abcdef");

	if (len < SHORTEST_BUILD_ID)
		for (len = 0; isdigit((unsigned char)text[len]);)
			if (text[++len] && strchr(".,", text[len]) &&
			    isdigit((unsigned char)text[len + 1]))
				len++;
	return is_alphanumeric(text[len]) || text[len] == '-' || text[len] == '_' ? 0 : len;
}

/* Adds the warning without its particulars. The first name that it quotes is taken as its input. */
static void add_kind(struct strbuf *out, const char *text)
{
	struct span input = { 0 };
	int nr_counted_words = 0;

	while (*text) {
		size_t len = quoted_length(text);

		if (len && !input.at)
			input = (struct span){ text + 1, len - 2 };
		if (len || (len = path_length(text, input))) {
			strbuf_addstr(out, "''");
		} else if (span_starts_with(span_of(text), FIRST_OF_SEVERAL)) {
			len = strlen(FIRST_OF_SEVERAL);
		} else if ((len = number_length(text))) {
			strbuf_addch(out, '0');
			nr_counted_words = MOST_COUNTED_WORDS;
		} else if ((len = strcspn(text, WORD_ENDS))) {
			bool is_plural = nr_counted_words && text[len - 1] == 's';

			strbuf_add(out, (struct span){ text, len - is_plural });
			nr_counted_words -= nr_counted_words > 0;
		} else {
			strbuf_addch(out, *text);
			len = 1;
		}
		text += len;
	}
}

static uint32_t kind_of(struct dict *kinds, const char *warning)
{
	struct strbuf kind = { 0 };

	add_kind(&kind, warning);
	uint32_t id = dict_intern(kinds, strbuf_span(&kind));

	strbuf_release(&kind);
	return id;
}

strlist warnings_grouped(const strlist *warnings, bool verbose)
{
	struct dict kinds = { 0 };
	ARRAY(struct group) groups = { 0 };
	strlist shown = { 0 };

	array_for_each(warning, warnings) {
		size_t kind = kind_of(&kinds, *warning);

		array_extend(&groups, kind + 1);
		groups.at[kind].size++;
	}
	for (size_t i = 0; groups.at && i < warnings->nr; i++) {
		size_t kind = kind_of(&kinds, warnings->at[i]), size = groups.at[kind].size;

		if (verbose || size < SMALLEST_GROUP)
			strlist_add(&shown, span_of(warnings->at[i]));
		else if (!groups.at[kind].nr_seen++)
			strlist_addf(&shown, "%s (and %zu more like it; -v lists all)",
				     warnings->at[i], size - 1);
	}
	dict_release(&kinds);
	array_release(&groups);
	return shown;
}
