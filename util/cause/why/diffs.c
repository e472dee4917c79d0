#include "util/cause/why/diffs.h"

#include "util/base/alloc.h"

static struct file_diff *make_diff(const struct definition sides[2])
{
	const struct source_file *old = source_of(sides[0].binary, sides[0].path);
	const struct source_file *new = old ? source_of(sides[1].binary, sides[1].path) : NULL;

	if (!new)
		return NULL;

	struct file_diff *diff = must_calloc(1, sizeof(*diff));

	*diff = (struct file_diff){ { old, new },
				    .has_code = { source_find_code(old), source_find_code(new) } };
	align_sources(&diff->alignment, old, new);
	return diff;
}

const struct file_diff *diffs_find(struct diffs *diffs, const struct definition sides[2])
{
	if (!sides[0].path || !sides[1].path)
		return NULL;

	char *key =
		must_asprintf("%p %s\n%s", (void *)sides[0].binary, sides[0].path, sides[1].path);
	uint32_t id = dict_intern(&diffs->ids, span_of(key));

	free(key);
	if (id == diffs->list.nr)
		array_push(&diffs->list, make_diff(sides));
	return diffs->list.at[id];
}

bool file_diff_changed(const struct file_diff *diff, int side, int line)
{
	return line > 0 && (size_t)line <= diff->files[side]->lines.nr &&
	       diff->has_code[side][line - 1] &&
	       diff->alignment.partners[side].at[line - 1] == NO_ID;
}

int file_diff_new_line(const struct file_diff *diff, int old_line)
{
	for (size_t index = MIN((size_t)old_line, diff->alignment.partners[0].nr); index--;) {
		uint32_t partner = diff->alignment.partners[0].at[index];

		if (partner != NO_ID)
			return (int)partner + 1 + ((int)index + 1 < old_line);
	}
	return 1;
}

void diffs_release(struct diffs *diffs)
{
	array_for_each(diff, &diffs->list) {
		if (!*diff)
			continue;
		alignment_release(&(*diff)->alignment);
		free((*diff)->has_code[0]);
		free((*diff)->has_code[1]);
		free(*diff);
	}
	array_release(&diffs->list);
	dict_release(&diffs->ids);
}
