#include "ui/column/style.h"

#define DIGITS "0123456789"

/*
 * The order of strverscmp(), in which a number is compared by its value. Each number gets a prefix
 * that grows with its length. One with leading zeros is a fraction, and more zeros come first.
 */
static void add_natural_key(struct strbuf *out, const char *name)
{
	while (*name) {
		size_t nr_letters = strcspn(name, DIGITS);
		size_t nr_digits = strspn(name + nr_letters, DIGITS);
		size_t nr_zeros = strspn(name + nr_letters, "0");

		strbuf_add(out, (struct span){ name, nr_letters + nr_zeros });
		if (nr_zeros && nr_zeros == nr_digits)
			strbuf_addch(out, '~');
		for (size_t i = 0; !nr_zeros && i < nr_digits; i++)
			strbuf_addch(out, i + 1 < nr_digits ? '2' : '1');
		strbuf_add(out,
			   (struct span){ name + nr_letters + nr_zeros, nr_digits - nr_zeros });
		name += nr_letters + nr_digits;
	}
}

const struct preset readable_preset = {
	.result = "diff-abs",
	.absent = "-",
	.undefined = "n/a",
	.add_sort_key = add_natural_key,
	.titles_name_sides = true,
};

const char *style_title(const struct style *style, const char *title)
{
	const char *const(*pair)[2] = style_preset(style)->titles;

	for (; pair && (*pair)[0]; pair++)
		if (!strcmp((*pair)[0], title))
			return (*pair)[1];
	return title;
}
