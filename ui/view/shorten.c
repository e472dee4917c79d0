#include "ui/view/shorten.h"

#include "util/base/alloc.h"
#include "util/base/text.h"

#include <ctype.h>
#include <stdio.h>

enum {
	MOST_CLUES = 4,
	LONGEST_CLUE = 12, /* in bytes */
	SHORTEST_CLUE = 6,
	LEAST_LETTERS = 6, /* of the start of a name that is cut around its clues */
	NUMBER_WIDTH = 2,  /* of "#2" */
};

/* A name, and the words in it that tell it from the names that would otherwise look the same. */
struct lookalike {
	uint32_t id;
	uint32_t look; /* equal for those names */
	struct span name;
	struct span telling; /* the end of the name, in which clues are looked for */
	int width;
	size_t nr_clues;
	struct span clues[MOST_CLUES]; /* in order */
};

/* Text that is on its way to a cell, with the places of its clues. */
struct draft {
	struct strbuf *text;
	bool in_scope;	 /* some of a scope was written, but not yet its separator */
	bool skipped;	 /* something was left out after the text so far */
	bool after_clue; /* the text so far ends in a piece that was kept for its clue */
	size_t nr_clues;
	struct {
		size_t start, end;
	} clues[MOST_CLUES];
};

static struct span overlap(struct span a, struct span b)
{
	const char *start = MAX(a.at, b.at), *end = MIN(span_end(a), span_end(b));

	return span_between(start, MAX(start, end));
}

static bool has_clue(const struct lookalike *item, struct span text)
{
	for (size_t i = 0; i < item->nr_clues; i++)
		if (overlap(item->clues[i], text).len)
			return true;
	return false;
}

/* Adds `text`, or with a `gap`, only its clues and a gap for each stretch around them. */
static void add_text(struct draft *draft, const struct lookalike *item, struct span text,
		     const char *gap)
{
	for (size_t i = 0; i < item->nr_clues; i++) {
		struct span clue = overlap(item->clues[i], text);

		if (!clue.len)
			continue;
		if (clue.at > text.at)
			strbuf_add(draft->text,
				   gap ? span_of(gap) : span_between(text.at, clue.at));
		if (draft->nr_clues < MOST_CLUES) {
			draft->clues[draft->nr_clues].start = draft->text->len;
			draft->clues[draft->nr_clues++].end = draft->text->len + clue.len;
		}
		strbuf_add(draft->text, clue);
		text = span_between(span_end(clue), span_end(text));
	}
	if (text.len)
		strbuf_add(draft->text, gap ? span_of(gap) : text);
}

static void add_piece(struct draft *draft, const struct lookalike *item, const struct piece *piece,
		      enum brevity brevity, const char *gap)
{
	struct span text = piece->text;
	struct span inside =
		span_between(text.at + piece->opening, span_end(text) - piece->closing);
	bool ends_open_scope = piece->ends_scope && draft->in_scope;
	bool is_for_clue = brevity >= piece->gone && has_clue(item, text);

	if (brevity >= piece->gone && !is_for_clue && !ends_open_scope) {
		draft->skipped = draft->text->len;
		return;
	}
	/* Pieces that were not neighbours must not read as if they were. */
	if (draft->skipped && (is_for_clue || draft->after_clue) &&
	    !span_ends_with(strbuf_span(draft->text), gap))
		strbuf_addstr(draft->text, gap);
	draft->skipped = false;
	draft->after_clue = is_for_clue || (draft->after_clue && piece->ends_scope);
	draft->in_scope = !piece->ends_scope;
	if (brevity < MIN(piece->elided, piece->gone) || piece->ends_scope || inside.len <= 1) {
		add_text(draft, item, text, NULL);
		return;
	}
	add_text(draft, item, span_between(text.at, inside.at), NULL);
	add_text(draft, item, inside, gap);
	add_text(draft, item, span_between(span_end(inside), span_end(text)), NULL);
}

/* Replaces the shortener's text. The name must be the one that was divided last. */
static struct draft write_name(struct shortener *shortener, const struct lookalike *item,
			       enum brevity brevity)
{
	struct draft draft = { &shortener->text };

	strbuf_reset(draft.text);
	array_for_each(piece, &shortener->pieces)
		add_piece(&draft, item, piece, brevity, ellipsis(shortener->style));
	return draft;
}

static int text_cells(const struct shortener *shortener)
{
	return text_width(strbuf_span(&shortener->text));
}

/* Dividing is the slow part, and one name is often tried in many ways in a row. */
static void divide(struct shortener *shortener, struct span name)
{
	if (!name.len || name.at != shortener->divided.at || name.len != shortener->divided.len)
		grammar_divide(&shortener->pieces, name, shortener->grammar);
	shortener->divided = shortener->is_settling ? name : (struct span){ 0 };
}

int shortener_measure(struct shortener *shortener, struct span name, enum brevity brevity)
{
	divide(shortener, name);
	write_name(shortener, &(struct lookalike){ 0 }, brevity);
	return text_cells(shortener);
}

/* Leaves the longest form that fits in the text, or else the shortest. */
static struct draft strip(struct shortener *shortener, const struct lookalike *item)
{
	enum brevity brevity = shortener->least;
	struct draft draft;

	divide(shortener, item->name);
	do
		draft = write_name(shortener, item, brevity);
	while (text_cells(shortener) > item->width && brevity++ < BREVITY_OWN);
	return draft;
}

/* Keeps the clues, and as much of the start as then fits. False if that would be too little. */
static bool cut_around_clues(struct shortener *shortener, struct draft draft, int width)
{
	const char *gap = ellipsis(shortener->style);
	struct span text = strbuf_span(draft.text), start = { text.at, draft.clues[0].start };
	struct strbuf rest = { 0 };

	for (size_t i = 0; i < draft.nr_clues; i++) {
		size_t next = i + 1 < draft.nr_clues ? draft.clues[i + 1].start : text.len;
		struct span after = span_between(text.at + draft.clues[i].end, text.at + next);

		strbuf_add(&rest, span_between(text.at + draft.clues[i].start, after.at));
		strbuf_add(&rest, text_width(after) > 2 ? span_of(gap) : after);
	}

	int room = width - text_width(strbuf_span(&rest));
	bool fits = text_width(start) <= room || room > MIN(LEAST_LETTERS, width / 5);

	if (fits && text_width(start) > room) {
		strbuf_truncate(draft.text, text_head(start, room - 1).len);
		strbuf_addstr(draft.text, gap);
	} else if (fits) {
		strbuf_truncate(draft.text, start.len);
	}
	if (fits)
		strbuf_add(draft.text, strbuf_span(&rest));
	strbuf_release(&rest);
	return fits;
}

/* Puts the name in the text, with no regard to others. */
static void shorten_alone(struct shortener *shortener, struct span name, int width)
{
	struct strbuf *text = &shortener->text;

	if (!shortener->least && text_width(name) <= width) {
		strbuf_reset(text);
		strbuf_add(text, name);
		return;
	}
	strip(shortener, &(struct lookalike){ .name = name, .width = width });
	if (text_cells(shortener) > width) {
		strbuf_truncate(text, text_head(strbuf_span(text), MAX(width - 1, 0)).len);
		strbuf_addstr(text, width > 0 ? ellipsis(shortener->style) : "");
	}
}

/* False if the clues do not fit. An own name that can be read whole is worth more than they are. */
static bool shorten_with_clues(struct shortener *shortener, const struct lookalike *item)
{
	int own = shortener_measure(shortener, item->name, BREVITY_OWN);
	struct draft draft = strip(shortener, item);

	if (text_cells(shortener) <= item->width)
		return true;
	return own > MIN(item->width - NUMBER_WIDTH, READABLE_OWN_NAME) && draft.nr_clues &&
	       cut_around_clues(shortener, draft, item->width);
}

static struct span key_for(struct shortener *shortener, struct span text, int width)
{
	strbuf_reset(&shortener->key);
	strbuf_add(&shortener->key, BYTES_OF(width));
	strbuf_add(&shortener->key, text);
	return strbuf_span(&shortener->key);
}

void shortener_learn(struct shortener *shortener, struct span name, int width)
{
	dict_intern(&shortener->names, key_for(shortener, name, width));
}

static struct lookalike lookalike_for(const struct shortener *shortener, uint32_t id)
{
	struct span key = dict_key(&shortener->names, id);
	struct lookalike item = { .id = id, .name = span_skip(key, sizeof(item.width)) };

	memcpy(&item.width, key.at, sizeof(item.width));
	return item;
}

/* Gives the text to a name, unless another has it. */
static bool claim(struct shortener *shortener, const struct lookalike *item)
{
	struct span key = key_for(shortener, strbuf_span(&shortener->text), item->width);

	if (!dict_add(&shortener->taken, key))
		return false;
	shortener->shown.at[item->id] = array_last(&shortener->taken.keys).at + sizeof(item->width);
	return true;
}

/* Bytes beyond ASCII count as letters, so that a word never ends within a character. */
static bool is_letter(char c)
{
	return isalnum((unsigned char)c) || (c & 0x80);
}

static bool is_continuation(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* The word around the byte at `place`, or some of it. Empty if the name ends there. */
static struct span word_at(struct span name, size_t place, size_t earliest)
{
	size_t start = place, end = place;

	/* Where a name goes on with a sign, the word after that says more. */
	while (place < name.len && !is_letter(name.at[place]))
		place++;
	if (place >= name.len)
		return span_skip(name, MIN(start, name.len));
	start = end = place;
	while (start > earliest && is_letter(name.at[place]) && is_letter(name.at[start - 1]) &&
	       place - start < LONGEST_CLUE / 2)
		start--;
	while (start && is_continuation(name.at[start]))
		start--;
	do
		end++;
	while (end < name.len && is_letter(name.at[end]) &&
	       (end - start < LONGEST_CLUE || is_continuation(name.at[end])));
	return span_between(name.at + start, name.at + end);
}

/* Takes the word at which sorted names first part, and then looks among those that share it. */
static void find_clues(struct lookalike *first, struct lookalike *end, size_t earliest)
{
	struct span a = first->telling, b = end[-1].telling;
	size_t place = MIN(earliest, a.len);

	if (end - first < 2 || first->nr_clues == MOST_CLUES)
		return;
	while (place < MIN(a.len, b.len) && a.at[place] == b.at[place])
		place++;
	for (struct lookalike *item = first; item < end; item++)
		item->clues[item->nr_clues++] = word_at(item->telling, place, earliest);
	for (struct lookalike *next = first; first < end; first = next) {
		struct span clue = first->clues[first->nr_clues - 1];

		while (next < end && span_equal(next->clues[next->nr_clues - 1], clue))
			next++;
		find_clues(first, next, (size_t)(span_end(clue) - first->telling.at));
	}
}

static int by_look_and_name(const void *left, const void *right, void *context)
{
	const struct lookalike *a = left, *b = right;

	(void)context;
	return a->look != b->look ? COMPARE(a->look, b->look)
				  : strcmp(a->telling.at, b->telling.at);
}

/* Tries the clues whole, then their starts, and then fewer and fewer of them. */
static bool claim_with_clues(struct shortener *shortener, struct lookalike item)
{
	if (shorten_with_clues(shortener, &item) && claim(shortener, &item))
		return true;
	for (size_t i = 0; i < item.nr_clues; i++)
		item.clues[i] = text_head(item.clues[i], SHORTEST_CLUE);
	for (; item.nr_clues; item.nr_clues--) {
		if (shorten_with_clues(shortener, &item) && claim(shortener, &item))
			return true;
		memmove(item.clues, item.clues + 1, (item.nr_clues - 1) * sizeof(*item.clues));
	}
	return false;
}

/* The last resort: "name#2". A longer number leaves a shorter stem, which has its own count. */
static void add_number(struct shortener *shortener, const struct lookalike *item)
{
	struct strbuf *text = &shortener->text;
	unsigned long most = 9;

	for (int room = item->width - NUMBER_WIDTH; room >= 0; room--, most = most * 10 + 9) {
		shorten_alone(shortener, item->name, room);

		size_t len = text->len;
		uint32_t stem = dict_intern(&shortener->stems,
					    key_for(shortener, strbuf_span(text), item->width));

		array_extend(&shortener->nr_numbered, dict_size(&shortener->stems));
		while (shortener->nr_numbered.at[stem] < most) {
			strbuf_truncate(text, len);
			strbuf_addf(text, "#%lu", ++shortener->nr_numbered.at[stem]);
			if (claim(shortener, item))
				return;
		}
	}
	shortener->shown.at[item->id] = ellipsis(shortener->style);
}

static void tell_apart(struct shortener *shortener, struct lookalike *first, struct lookalike *end)
{
	find_clues(first, end, 0);
	for (struct lookalike *item = first; item < end; item++)
		if (!shortener->shown.at[item->id] && !claim_with_clues(shortener, *item))
			add_number(shortener, item);
}

/* A return type only repeats what template arguments say. */
static struct span without_result(struct shortener *shortener, struct span name)
{
	const piece_list *pieces = &shortener->pieces;

	divide(shortener, name);
	return pieces->nr && pieces->at[0].gone == BREVITY_RESULT
		       ? span_skip(name, pieces->at[0].text.len)
		       : name;
}

void shortener_settle(struct shortener *shortener)
{
	uint32_t nr_names = dict_size(&shortener->names);
	uint32_t *look_of = must_calloc(nr_names, sizeof(*look_of));
	uint32_t *nr_alike = must_calloc(nr_names, sizeof(*nr_alike));
	ARRAY(struct lookalike) items = { 0 };
	struct dict looks = { 0 };

	shortener->is_settling = true;
	array_extend(&shortener->shown, nr_names);
	for (uint32_t id = 0; id < nr_names; id++) {
		struct lookalike item = lookalike_for(shortener, id);

		shorten_alone(shortener, item.name, item.width);
		look_of[id] = dict_intern(
			&looks, key_for(shortener, strbuf_span(&shortener->text), item.width));
		nr_alike[look_of[id]]++;
	}
	for (uint32_t id = 0; id < nr_names; id++) {
		struct lookalike item = lookalike_for(shortener, id);
		struct span look = span_skip(dict_key(&looks, look_of[id]), sizeof(item.width));

		item.look = look_of[id];
		if (nr_alike[item.look] > 1) {
			item.telling = without_result(shortener, item.name);
			array_push(&items, item);
		}
		/* A name that is whole stays so, whatever comes to look like it. */
		if (nr_alike[item.look] == 1 || span_equal(look, item.name)) {
			strbuf_reset(&shortener->text);
			strbuf_add(&shortener->text, look);
			claim(shortener, &item);
		}
	}
	dict_release(&looks);
	free(look_of);
	free(nr_alike);

	array_sort(&items, by_look_and_name, NULL);
	for (size_t first = 0, end = 0; first < items.nr; first = end) {
		while (end < items.nr && items.at[end].look == items.at[first].look)
			end++;
		tell_apart(shortener, &items.at[first], items.at + end);
	}
	array_release(&items);
	shortener->is_settling = false;
}

void shortener_apply(struct shortener *shortener, struct span name, int width, struct strbuf *out)
{
	uint32_t id = dict_find(&shortener->names, key_for(shortener, name, width));

	if (id < shortener->shown.nr) {
		strbuf_addstr(out, shortener->shown.at[id]);
		return;
	}
	shorten_alone(shortener, name, width);
	strbuf_add(out, strbuf_span(&shortener->text));
}

void shortener_release(struct shortener *shortener)
{
	dict_release(&shortener->names);
	dict_release(&shortener->taken);
	dict_release(&shortener->stems);
	array_release(&shortener->nr_numbered);
	array_release(&shortener->shown);
	array_release(&shortener->pieces);
	strbuf_release(&shortener->key);
	strbuf_release(&shortener->text);
}
