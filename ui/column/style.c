#include "ui/column/style.h"

const struct preset readable_preset = {
	.result = "diff-abs",
	.absent = "-",
	.undefined = "n/a",
	.compare_names = strverscmp,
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
