#include "util/code/machine/agreement.h"

enum {
	MOST_NEIGHBOURS = 32, /* symbols on each side of an address that it may be meant from */
	FARTHEST_NEIGHBOUR = 4096,
	MOST_ALIASES = 32,
};

static bool is_string(const struct reference *reference)
{
	return reference->meaning == MEANS_STRING || reference->meaning == MEANS_SOURCE_FILE;
}

static bool are_namesakes(const char *a, const char *b)
{
	struct strbuf ours = { 0 }, theirs = { 0 };

	reference_add_name(&ours, a);
	reference_add_name(&theirs, b);
	bool same = span_equal(strbuf_span(&ours), strbuf_span(&theirs));

	strbuf_release(&ours);
	strbuf_release(&theirs);
	return same;
}

/* Which of its names a symbol goes by can depend on the order of linking. */
static bool share_name(const struct symtab *old, const struct symbol *ours,
		       const struct symtab *new, const struct symbol *theirs)
{
	const char *a, *b;

	for (size_t i = 0; i < MOST_ALIASES && (a = symtab_name(old, ours, i)); i++)
		for (size_t j = 0; j < MOST_ALIASES && (b = symtab_name(new, theirs, j)); j++)
			if (are_namesakes(a, b))
				return true;
	return false;
}

static bool refers_to(const struct references *references, const struct symbol *symbol)
{
	array_for_each(reference, &references->list)
		if (reference->meaning == MEANS_SYMBOL && reference->value >= symbol->start &&
		    reference->value < symbol->end)
			return true;
	return false;
}

/* Two references that read differently, each with the code that it is in. */
struct dispute {
	const struct references *old, *new;
	const struct reference *was, *is;
};

static bool are_in_same_symbol(const struct dispute *dispute)
{
	const struct symtab *old = binary_symbols(dispute->old->image->binary);
	const struct symtab *new = binary_symbols(dispute->new->image->binary);
	uint64_t was = dispute->was->address, is = dispute->is->address;
	const struct symbol *ours = symtab_find(old, was), *theirs = symtab_find(new, is);

	return was && is && ours && theirs && was - ours->start == is - theirs->start &&
	       share_name(old, ours, new, theirs);
}

/* As for the end of an array, or for table[c - 'a']. */
static bool are_beside_same_symbol(const struct dispute *dispute)
{
	const struct symtab *old = binary_symbols(dispute->old->image->binary);
	const struct symtab *new = binary_symbols(dispute->new->image->binary);
	uint64_t was = dispute->was->value, shift = dispute->is->value - was;
	size_t after = array_upper_bound(&old->symbols, start, was);
	size_t end = MIN(after + MOST_NEIGHBOURS, old->symbols.nr);
	bool are_strings = is_string(dispute->was) && is_string(dispute->is);

	for (size_t i = after - MIN(after, MOST_NEIGHBOURS); i < end; i++) {
		const struct symbol *ours = &old->symbols.at[i];
		const struct symbol *theirs = symtab_find(new, ours->start + shift);
		const struct section *section = image_section(dispute->old->image, ours->start);

		if (!theirs || theirs->start != ours->start + shift || !section ||
		    section->is_code || ours->start > was + FARTHEST_NEIGHBOUR ||
		    was > ours->end + FARTHEST_NEIGHBOUR)
			continue;
		/* A string that was edited in place has not moved from its neighbours either. */
		if ((!are_strings || refers_to(dispute->old, ours)) &&
		    share_name(old, ours, new, theirs))
			return true;
	}
	return false;
}

static bool are_same_thread_variable(const struct dispute *dispute, bool from_thread_pointer)
{
	struct image *old = dispute->old->image, *new = dispute->new->image;
	uint64_t was = dispute->was->value, is = dispute->is->value;

	if (from_thread_pointer) {
		was -= (uint64_t)old->thread_block;
		is -= (uint64_t) new->thread_block;
	}
	const struct symbol *ours = image_thread_symbol(old, was);
	const struct symbol *theirs = image_thread_symbol(new, is);

	return ours && theirs && was - ours->start == is - theirs->start &&
	       are_namesakes(ours->name, theirs->name);
}

/* Reads two other addresses. The meanings in the mask `refused` prove nothing. */
static bool read_alike(const struct dispute *dispute, uint64_t was, uint64_t is, unsigned size,
		       unsigned refused)
{
	struct reference old = { REFERENCE_ADDRESS, was, size },
			 new = { REFERENCE_ADDRESS, is, size };
	struct arena strings = { 0 };

	reference_explain(&old, dispute->old->image, &strings);
	reference_explain(&new, dispute->new->image, &strings);
	bool same = !(refused >> old.meaning & 1) && !strcmp(old.text, new.text);

	arena_release(&strings);
	return same;
}

static uint64_t follow_offset(const struct image *image, uint64_t table)
{
	int32_t offset = 0;

	image_read(image, table, &offset, sizeof(offset));
	return table + (uint64_t)offset;
}

/* The start of a table of pointers or offsets can look like a short string. */
static bool are_same_table(const struct dispute *dispute)
{
	uint64_t was = dispute->was->value, is = dispute->is->value;

	return (is_string(dispute->was) || is_string(dispute->is)) &&
	       (read_alike(dispute, was, is, sizeof(uint64_t),
			   1 << MEANS_SECTION | 1 << MEANS_CONTENT) ||
		read_alike(dispute, follow_offset(dispute->old->image, was),
			   follow_offset(dispute->new->image, is), 0, 1 << MEANS_SECTION));
}

/* With the same code around them, both have the same pages in the same order. */
static bool are_in_same_page(const struct dispute *dispute)
{
	const page_list *old = &dispute->old->pages, *new = &dispute->new->pages;

	for (size_t i = 0; i < MIN(old->nr, new->nr); i++)
		if (read_alike(dispute, old->at[i] + dispute->was->value,
			       new->at[i] + dispute->is->value, dispute->was->size,
			       1 << MEANS_SECTION))
			return true;
	return false;
}

static bool agree(const struct dispute *dispute)
{
	const struct reference *was = dispute->was, *is = dispute->is;
	bool is_number = was->kind == REFERENCE_NUMBER;

	if (was->text && is->text ? !strcmp(was->text, is->text)
				  : !was->text && !is->text && was->value == is->value)
		return true;
	if (are_in_same_symbol(dispute))
		return true;
	if (was->kind == REFERENCE_IN_PAGE && is->kind == REFERENCE_IN_PAGE)
		return are_in_same_page(dispute);
	if (was->kind != is->kind || (!is_number && was->kind != REFERENCE_ADDRESS))
		return false;
	if (is_number && dispute->old->uses_thread_data &&
	    (are_same_thread_variable(dispute, true) || are_same_thread_variable(dispute, false)))
		return true;
	if (was->size || (is_number && !dispute->old->image->is_fixed))
		return false;
	if (is_number && was->value == is->value && !(is_string(was) && is_string(is)))
		return true;
	/* A short string can happen to look like a table of labels. */
	if ((was->meaning == MEANS_LABEL) != (is->meaning == MEANS_LABEL))
		return read_alike(dispute, was->value, is->value, 0, 0);
	return are_beside_same_symbol(dispute) || are_same_table(dispute);
}

bool references_agree(const struct references *old, const struct references *new)
{
	if (old->list.nr != new->list.nr)
		return false;
	for (size_t i = 0; i < old->list.nr; i++)
		if (!agree(&(struct dispute){ old, new, &old->list.at[i], &new->list.at[i] }))
			return false;
	return true;
}
