/*
 * A history is what a series of points, such as one for each commit, shows of one metric. Its table
 * has a row for each shift, whose two sides are the values before and after.
 */
#ifndef UTIL_SERIES_HISTORY_H
#define UTIL_SERIES_HISTORY_H

#include "util/compare/comparison.h"
#include "util/verdict/judgement.h"

/* With fewer points before it, the last one is not judged. */
#define POINTS_FOR_A_VERDICT 5

/* One key, or the total, over all points. */
struct track {
	const char *const *key; /* NULL for the total */
	double *values;		/* at each point, the mean of its runs, or NAN */
	ARRAY(size_t) steps;	/* its change points, in order */
	struct judgement last;	/* of the last point, against the stretch before it */
	size_t steady_since;	/* where that stretch starts */
};

enum shift_kind {
	SHIFT_STEP,  /* from the points before `at` to those from `at` on */
	SHIFT_DRIFT, /* from the first point to the last */
	SHIFT_NONE,  /* the two halves of a track that has neither */
};

/* Some points of a series, from `first` to before `end`, which `at` divides. */
struct point_range {
	size_t first, at, end;
};

struct shift {
	enum shift_kind kind;
	const struct track *track;
	struct point_range points;
	struct judgement judgement;
};

struct history {
	const struct chronology *chronology;
	struct metric metric;
	ARRAY(struct track) tracks; /* those that are large enough to test, and then the total */
	ARRAY(struct shift) shifts; /* by the id of its row; the first is that of the total row */
};

/* All the points, and the history of each metric. A zeroed one is empty. */
struct chronology {
	side_list points;
	strlist names;	     /* of the points, without what all their labels share */
	struct key_set keys; /* of the rows; a key that shifts twice is there twice */
	ARRAY(struct history *) histories;
	struct arena storage;
};

/* The shift that a row stands for. NULL if the row's table has no history. */
static inline const struct shift *row_shift(const struct row *row)
{
	return row->table->history ? &row->table->history->shifts.at[row->id] : NULL;
}

static inline size_t history_length(const struct history *history)
{
	return history->chronology->points.nr;
}

static inline const char *history_point_name(const struct history *history, size_t point)
{
	return history->chronology->names.at[point];
}

/* Makes the names of the points from their labels, which must be set. */
void chronology_name_points(struct chronology *chronology);

/* Adds the track's name, or "the total". */
void track_describe(const struct history *history, const struct track *track, struct strbuf *out);

/* The mean of its values from `first` to before `end`, or NAN. */
double track_mean(const struct track *track, size_t first, size_t end);

/* A scale for a plot, on which noise does not look like a cliff. */
void track_scale(const struct track *track, size_t nr_points, double *low, double *high);

void chronology_release(struct chronology *chronology);

#endif
