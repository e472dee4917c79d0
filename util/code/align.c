#include "util/code/align.h"

#include "util/base/alloc.h"

#include <ctype.h>
#include <xxhash.h>

/* One search looks this many edits ahead, which costs half its square in time and in memory. */
#define MOST_EDITS 2048

struct item {
	uint64_t value;
	uint32_t index; /* in the caller's sequence */
};

typedef ARRAY(struct item) item_list;

/*
 * Myers's search. A path that has made `edits` edits, `added` of them insertions, and has passed
 * x old items has passed x + 2 * added - edits new ones.
 */
struct search {
	const struct item *old, *new;
	long nr_old, nr_new;
	ARRAY(int32_t) reach; /* the greatest x for each number of edits and of insertions, or -1 */
};

static int32_t *reach(const struct search *search, long edits, long added)
{
	return &search->reach.at[edits * (edits + 1) / 2 + added];
}

/* The x at which the best path stands just after its last edit, or -1 if there is no such path. */
static long after_last_edit(const struct search *search, long edits, long added, bool *inserts)
{
	long by_removal = added < edits ? *reach(search, edits - 1, added) : -1;
	long by_insertion = added ? *reach(search, edits - 1, added - 1) : -1;

	by_removal = by_removal >= 0 && by_removal < search->nr_old ? by_removal + 1 : -1;
	if (by_insertion + 2 * added - edits > search->nr_new)
		by_insertion = -1;
	*inserts = by_insertion >= by_removal;
	return !edits ? 0 : *inserts ? by_insertion : by_removal;
}

static void pair_along(struct alignment *out, const struct search *search, long edits, long added)
{
	for (bool inserts; edits >= 0; edits--, added -= inserts) {
		long end = *reach(search, edits, added);

		for (long x = after_last_edit(search, edits, added, &inserts); x < end; x++) {
			uint32_t old = search->old[x].index;
			uint32_t new = search->new[x + 2 * added - edits].index;

			out->partners[0].at[old] = new;
			out->partners[1].at[new] = old;
		}
	}
}

/* Pairs the items along the path that gets furthest, and leaves the search with what remains. */
static void advance(struct alignment *out, struct search *search)
{
	long best_x = 0, best_y = 0, best_edits = 0, best_added = 0;

	for (long edits = 0;
	     edits <= MOST_EDITS && best_x + best_y < search->nr_old + search->nr_new; edits++) {
		array_extend(&search->reach, (edits + 1) * (edits + 2) / 2);
		for (long added = 0; added <= edits; added++) {
			bool inserts;
			long x = after_last_edit(search, edits, added, &inserts);
			long y = x + 2 * added - edits;

			while (x >= 0 && x < search->nr_old && y < search->nr_new &&
			       search->old[x].value == search->new[y].value)
				x++, y++;
			*reach(search, edits, added) = (int32_t)x;
			if (x >= 0 && x + y > best_x + best_y)
				best_x = x, best_y = y, best_edits = edits, best_added = added;
		}
	}
	pair_along(out, search, best_edits, best_added);
	search->old += best_x;
	search->nr_old -= best_x;
	search->new += best_y;
	search->nr_new -= best_y;
}

/* What the other sequence lacks can have no partner, and would only use up the search's edits. */
static void keep_shared(item_list *items, const item_list *other)
{
	struct dict values = { 0 };
	size_t kept = 0;

	array_for_each(item, other)
		dict_add(&values, BYTES_OF(item->value));
	array_for_each(item, items)
		if (dict_find(&values, BYTES_OF(item->value)) != NO_ID)
			items->at[kept++] = *item;
	items->nr = kept;
	dict_release(&values);
}

/* Releases the lists. */
static void pair_items(struct alignment *out, item_list items[2])
{
	if (items[0].nr && items[1].nr) {
		keep_shared(&items[0], &items[1]);
		keep_shared(&items[1], &items[0]);
	}

	struct search search = { items[0].at, items[1].at, (long)items[0].nr, (long)items[1].nr };

	while (search.nr_old && search.nr_new)
		advance(out, &search);
	array_release(&search.reach);
	array_release(&items[0]);
	array_release(&items[1]);
}

static void start_unpaired(struct alignment *out, size_t nr_old, size_t nr_new)
{
	alignment_release(out);
	while (out->partners[0].nr < nr_old)
		array_push(&out->partners[0], NO_ID);
	while (out->partners[1].nr < nr_new)
		array_push(&out->partners[1], NO_ID);
}

void align_items(struct alignment *out, const uint64_t *old, size_t nr_old, const uint64_t *new,
		 size_t nr_new)
{
	item_list items[2] = { 0 };

	start_unpaired(out, nr_old, nr_new);
	for (uint32_t i = 0; i < nr_old; i++)
		array_push(&items[0], (struct item){ old[i], i });
	for (uint32_t i = 0; i < nr_new; i++)
		array_push(&items[1], (struct item){ new[i], i });
	pair_items(out, items);
}

bool alignment_next_gap(const struct alignment *alignment, struct gap *gap)
{
	size_t at[2] = { gap->end[0], gap->end[1] };

	while (at[0] < alignment->partners[0].nr && alignment->partners[0].at[at[0]] == at[1])
		at[0]++, at[1]++;
	for (int side = 0; side < 2; side++) {
		gap->start[side] = at[side];
		while (at[side] < alignment->partners[side].nr &&
		       alignment->partners[side].at[at[side]] == NO_ID)
			at[side]++;
		gap->end[side] = at[side];
	}
	return gap->end[0] > gap->start[0] || gap->end[1] > gap->start[1];
}

/* The length of the literal that starts `text`, or 1 for a lone quote, as in 1'000 or &'a. */
static size_t literal_length(struct span text)
{
	size_t limit = text.at[0] == '\'' && text.len > 4 ? 4 : text.len;

	for (size_t i = 1; i < limit; i += text.at[i] == '\\' ? 2 : 1)
		if (text.at[i] == text.at[0])
			return i + 1;
	return text.at[0] == '"' ? text.len : 1;
}

/* Sets `code` to the line without white space and the comments of C and its relatives. */
static void take_code(struct strbuf *code, struct span line, bool *in_comment)
{
	strbuf_reset(code);
	for (size_t len; line.len; line = span_skip(line, len)) {
		len = 1;
		if (span_starts_with(line, *in_comment ? "*/" : "/*")) {
			*in_comment = !*in_comment;
			len = 2;
		} else if (*in_comment || isspace((unsigned char)line.at[0])) {
			continue;
		} else if (span_starts_with(line, "//")) {
			break;
		} else {
			if (line.at[0] == '"' || line.at[0] == '\'')
				len = literal_length(line);
			strbuf_add(code, (struct span){ line.at, len });
		}
	}
}

/* A number for the code on each line, or 0 if it has none. The caller frees. */
static uint64_t *hash_code(const struct source_file *file)
{
	uint64_t *hashes = must_calloc(file->lines.nr + 1, sizeof(*hashes));
	struct strbuf code = { 0 };
	bool in_comment = false;

	for (size_t i = 0; i < file->lines.nr; i++) {
		take_code(&code, file->lines.at[i], &in_comment);
		hashes[i] = code.len ? XXH3_64bits(code.at, code.len) | 1 : 0;
	}
	strbuf_release(&code);
	return hashes;
}

bool *source_find_code(const struct source_file *file)
{
	uint64_t *hashes = hash_code(file);
	bool *is_code = must_calloc(file->lines.nr + 1, sizeof(*is_code));

	for (size_t i = 0; i < file->lines.nr; i++)
		is_code[i] = hashes[i];
	free(hashes);
	return is_code;
}

void align_sources(struct alignment *out, const struct source_file *old,
		   const struct source_file *new)
{
	const struct source_file *files[2] = { old, new };
	uint64_t *code[2] = { hash_code(old), hash_code(new) };
	item_list items[2] = { 0 };

	start_unpaired(out, old->lines.nr, new->lines.nr);
	for (int side = 0; side < 2; side++)
		for (uint32_t i = 0; i < files[side]->lines.nr; i++)
			if (code[side][i])
				array_push(&items[side], (struct item){ code[side][i], i });
	pair_items(out, items);

	for (struct gap gap = { 0 }; alignment_next_gap(out, &gap);) {
		for (int side = 0; side < 2; side++) {
			for (uint32_t i = (uint32_t)gap.start[side]; i < gap.end[side]; i++) {
				struct span text = span_trim(files[side]->lines.at[i]);

				if (!code[side][i])
					array_push(
						&items[side],
						(struct item){ XXH3_64bits(text.at, text.len), i });
			}
		}
		pair_items(out, items);
	}
	free(code[0]);
	free(code[1]);
}

void alignment_release(struct alignment *alignment)
{
	array_release(&alignment->partners[0]);
	array_release(&alignment->partners[1]);
}
