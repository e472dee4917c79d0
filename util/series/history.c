#include "util/series/history.h"

#include <math.h>

/* A plot spans at least this part of its highest value. */
#define LEAST_SPAN 0.3

static bool all_start_with(const side_list *points, struct span prefix)
{
	array_for_each(point, points)
		if (strlen(point->label) <= prefix.len ||
		    memcmp(point->label, prefix.at, prefix.len) != 0)
			return false;
	return true;
}

static bool all_end_with(const side_list *points, size_t skipped, const char *suffix)
{
	array_for_each(point, points)
		if (strlen(point->label) <= skipped + strlen(suffix) ||
		    !span_ends_with(span_of(point->label), suffix))
			return false;
	return true;
}

static struct span last_part(const char *path)
{
	const char *slash = strrchr(path, '/');

	return span_of(slash && slash[1] ? slash + 1 : path);
}

/* The newest point often lies in another folder than the history. */
static void drop_needless_folders(strlist *names)
{
	struct dict seen = { 0 };
	strlist shorter = { 0 };

	array_for_each(name, names)
		if (dict_add(&seen, last_part(*name)))
			strlist_add(&shorter, last_part(*name));
	if (shorter.nr == names->nr) {
		strlist_release(names);
		*names = shorter;
	} else {
		strlist_release(&shorter);
	}
	dict_release(&seen);
}

/* Paths lose the ending that they share, and the folders that are not needed to tell them apart. */
void chronology_name_points(struct chronology *chronology)
{
	const side_list *points = &chronology->points;
	const char *first = points->at[0].label;
	size_t head = 0, tail = 0;

	for (size_t i = 0; first[i] && !points->at[0].named; i++)
		if (first[i] == '/' && all_start_with(points, (struct span){ first, i + 1 }))
			head = i + 1;
	for (size_t i = head; first[i] && !tail && !points->at[0].named; i++)
		if (strchr("/.", first[i]) && all_end_with(points, head, first + i))
			tail = strlen(first + i);
	array_for_each(point, points)
		strlist_add(
			&chronology->names,
			(struct span){ point->label + head, strlen(point->label) - head - tail });
	if (!points->at[0].named)
		drop_needless_folders(&chronology->names);
}

void track_describe(const struct history *history, const struct track *track, struct strbuf *out)
{
	const struct key_layout *layout = &history->chronology->keys.layout;
	int function = key_layout_function(layout);
	size_t start = out->len;

	for (int i = 0; track->key && i < (int)layout->nr; i++)
		if (*track->key[i] && (function < 0 || i == function))
			strbuf_addf(out, "%s%s", out->len > start ? " " : "", track->key[i]);
	if (!track->key)
		strbuf_addstr(out, history->metric.kind == METRIC_LEVEL ? "the geometric mean"
									: "the total");
}

double track_mean(const struct track *track, size_t first, size_t end)
{
	double sum = 0, count = 0;

	for (size_t i = first; i < end; i++) {
		sum += isnan(track->values[i]) ? 0 : track->values[i];
		count += !isnan(track->values[i]);
	}
	return count ? sum / count : NAN;
}

void track_scale(const struct track *track, size_t nr_points, double *low, double *high)
{
	*low = *high = NAN;
	for (size_t i = 0; i < nr_points; i++) {
		*low = fmin(*low, track->values[i]);
		*high = fmax(*high, track->values[i]);
	}
	double lacking = (*high ? LEAST_SPAN * fabs(*high) : 1) - (*high - *low);

	if (lacking > 0) {
		*low -= *high ? lacking / 2 : 0;
		*high += lacking / 2;
	}
}

void chronology_release(struct chronology *chronology)
{
	array_for_each(history, &chronology->histories) {
		array_for_each(track, &(*history)->tracks) {
			free(track->values);
			array_release(&track->steps);
		}
		array_release(&(*history)->tracks);
		array_release(&(*history)->shifts);
	}
	array_release(&chronology->histories);
	side_list_release(&chronology->points);
	strlist_release(&chronology->names);
	key_set_release(&chronology->keys);
	arena_release(&chronology->storage);
}
