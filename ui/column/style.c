#include "ui/column/style.h"

#include <ctype.h>

/* strverscmp() is slow, so it starts at the first number or letter in which the names differ. */
static int compare_naturally(const char *a, const char *b)
{
	size_t same = 0;

	while (a[same] && a[same] == b[same])
		same++;
	while (same && isdigit((unsigned char)a[same - 1]))
		same--;
	return strverscmp(a + same, b + same);
}

const struct preset readable_preset = {
	.result = "diff-abs",
	.absent = "-",
	.undefined = "n/a",
	.compare_names = compare_naturally,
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
