/*
 * What Statistics::serialize() writes: a flag, the stats, then the entries. The first builds wrote
 * the stats alone. With no magic number to go by, a file is known by fitting the layout.
 */
#include "util/input/format/rapidsmpf/ledger.h"
#include "util/input/format/rapidsmpf/rows.h"
#include "util/input/formats.h"
#include "util/io/cursor.h"

#include <ctype.h>

#define LONGEST_NAME 4096
#define MOST_RECORDS (SOURCE_WINDOW_LIMIT / sizeof(uint64_t))

struct walk {
	struct cursor cursor;
	bool is_early;
	struct ledger_writer *writer; /* NULL to check the layout only */
	uint64_t nr_stats;	      /* that were whole */
	const char *problem;
};

static bool goes_on(struct walk *walk)
{
	if (walk->cursor.overrun && !walk->problem)
		walk->problem = "it is cut short";
	return !walk->problem;
}

static void refuse(struct walk *walk, const char *problem)
{
	if (goes_on(walk))
		walk->problem = problem;
}

static uint8_t take_byte(struct walk *walk)
{
	uint8_t value;

	take_into(&walk->cursor, &value, sizeof(value));
	return value;
}

static double take_double(struct walk *walk)
{
	double value;

	take_into(&walk->cursor, &value, sizeof(value));
	return value;
}

static uint64_t take_length(struct walk *walk, uint64_t limit)
{
	uint64_t length = take_u64(&walk->cursor);

	if (length > limit)
		refuse(walk, "it holds an impossible length");
	return length;
}

static struct span take_name(struct walk *walk)
{
	struct span name = take_bytes(&walk->cursor, take_length(walk, LONGEST_NAME));
	bool is_text = name.len;

	for (size_t i = 0; i < name.len; i++)
		is_text &= !iscntrl((unsigned char)name.at[i]);
	if (!is_text)
		refuse(walk, "a name is not text");
	return name;
}

static void take_stat(struct walk *walk)
{
	struct stat_figures stat = { .declared = !walk->is_early };
	struct span name = take_name(walk);

	stat.count = take_u64(&walk->cursor);
	stat.sum = take_double(walk);
	stat.max = take_double(walk);
	if (!goes_on(walk))
		return;
	walk->nr_stats++;
	if (walk->writer && !ledger_add_stat(walk->writer, name, stat))
		sink_damage(walk->writer->sink, "a stat is impossible or not finite");
}

static void take_entry(struct walk *walk)
{
	struct entry entry = { .label = take_name(walk) };

	entry.formatter = take_byte(walk);
	if (entry.formatter > FORMATTER_THROUGHPUT)
		refuse(walk,
		       "an entry has an unknown formatter code; use write_json() or report()");
	uint64_t nr_names = take_length(walk, MOST_RECORDS);

	if (nr_names < formatter_nr_stats(entry.formatter))
		refuse(walk, "an entry names too few stats for its formatter");
	for (uint64_t i = 0; i < nr_names && goes_on(walk); i++) {
		struct span name = take_name(walk);

		if (i < MOST_ENTRY_STATS)
			entry.stats[i] = name;
	}
	if (goes_on(walk) && walk->writer)
		ledger_add_entry(walk->writer, &entry);
}

static void take_list(struct walk *walk, void (*take)(struct walk *walk))
{
	for (uint64_t left = take_length(walk, MOST_RECORDS); goes_on(walk) && left; left--)
		take(walk);
}

static struct walk walk_layout(struct span data, bool is_early, struct ledger_writer *writer)
{
	struct walk walk = { .cursor.rest = data, .is_early = is_early, .writer = writer };
	uint8_t enabled = is_early ? 1 : take_byte(&walk);

	if (enabled > 1)
		refuse(&walk, "its first byte is neither 0 nor 1");
	if (writer && !enabled)
		ledger_add_disabled(writer);
	take_list(&walk, take_stat);
	if (!is_early)
		take_list(&walk, take_entry);
	return walk;
}

static bool fits_exactly(struct walk walk)
{
	return !walk.problem && !walk.cursor.rest.len;
}

static bool has_early_layout(struct span data)
{
	struct walk walk = walk_layout(data, true, NULL);

	return walk.nr_stats && fits_exactly(walk);
}

static enum match probe(struct span head)
{
	struct walk walk = walk_layout(head, false, NULL);

	if (fits_exactly(walk) || has_early_layout(head))
		return MATCH_CERTAIN;
	return walk.nr_stats ? MATCH_LIKELY : MATCH_NONE;
}

/* The entries come last and give the units, so a part of a file would be misread. */
static int read_binary(struct source *source, struct sink *sink, struct error *err)
{
	struct ledger_writer writer;

	if (source_need(source, SIZE_MAX, err) < 0)
		return -1;
	ledger_writer_init(&writer, sink);
	struct walk walk = walk_layout(source->window, has_early_layout(source->window), &writer);

	ledger_writer_release(&writer);
	if (walk.problem)
		return error_set(err, "it is not a whole rapidsmpf serialization: %s",
				 walk.problem);
	if (walk.cursor.rest.len)
		sink_damage(sink, "the bytes after the last entry were not read");
	return 0;
}

const struct reader reader_rapidsmpf_binary = {
	.name = "rapidsmpf-binary",
	.extensions = "bin",
	.probe = probe,
	.read = read_binary,
	RAPIDSMPF_READER,
};
