#include "util/input/format/rapidsmpf/rows.h"

#include "util/base/alloc.h"
#include "util/input/format/rapidsmpf/catalog.h"
#include "util/input/format/rapidsmpf/metrics.h"

#include <math.h>

#define NS_PER_SECOND 1e9L

/* One input on its way from ledger to rows. */
struct row_maker {
	struct input *input;
	const struct ledger *ledger;
	const struct hist *read; /* what the files left beside the ledger, which is only facts */
	struct catalog own;
	const struct catalog *all;
	struct sink sink;
	uint32_t key;	   /* of the row being added */
	struct span rank;  /* likewise */
	struct dict added; /* the rank and label of each entry that has its row */
	struct dict texts; /* that those point to */
	bool *used;	   /* by account: is its stat part of a row? */
};

static void start_row(struct row_maker *run, struct span name, struct span srcline)
{
	run->sink.fields[FIELD_RANK] = run->rank;
	run->sink.fields[FIELD_NAME] = name;
	run->sink.fields[FIELD_SRCLINE] = srcline;
	run->key = sink_key(&run->sink);
}

static struct accum *row_figure(struct row_maker *run, enum figure figure)
{
	struct hist *hist = run->sink.hist;

	return hist_entry(hist, hist_add_metric(hist, &figure_metrics[figure]), run->key);
}

static void add_figure(struct row_maker *run, enum figure figure, const struct accum *stat,
		       number scale)
{
	accum_add_bounded(row_figure(run, figure), stat->count, (double)(accum_sum(stat) * scale),
			  NAN, (double)(accum_max(stat) * scale));
}

static enum figure leading_figure(enum formatter formatter)
{
	switch (formatter) {
	case FORMATTER_BYTES:
	case FORMATTER_THROUGHPUT:
	case FORMATTER_BYTES_GAUGE:
		return FIGURE_BYTES;
	case FORMATTER_DURATION:
		return FIGURE_TIME;
	case FORMATTER_HIT_RATE:
		return FIGURE_HIT_RATE;
	case FORMATTER_MEAN_BYTES:
		return FIGURE_MEAN_BYTES;
	default:
		return FIGURE_VALUE;
	}
}

static void add_complete(struct row_maker *run, enum formatter formatter, const uint32_t *ids)
{
	const struct account *accounts = run->ledger->accounts.at;
	const struct accum *stat = &accounts[ids[0]].stat;
	number finer = accounts[ids[0]].divisor;
	number scale = formatter == FORMATTER_DURATION ? NS_PER_SECOND : 1;
	number divisor = finer > 0 ? finer : stat->count;

	add_figure(run, leading_figure(formatter), stat,
		   formatter == FORMATTER_HIT_RATE ? 100 : scale);
	if (formatter == FORMATTER_THROUGHPUT) {
		const struct accum *time = &accounts[ids[1]].stat;

		add_figure(run, FIGURE_TIME, time, NS_PER_SECOND);
		add_figure(run, FIGURE_STREAM_DELAY, &accounts[ids[2]].stat, NS_PER_SECOND);
		divisor = (finer > 0 ? finer : accum_sum(time)) * NS_PER_SECOND;
	}
	add_figure(run, FIGURE_AMOUNT, stat, scale);
	accum_add_weight(row_figure(run, FIGURE_DIVISOR), 1, divisor);
	accum_add(row_figure(run, FIGURE_FORMATTER), formatter, false);
}

/*
 * Alone, it needs a row to say so in; 0 is true of a sum, though not of a level. Beside other runs
 * that row would be a call that they lack.
 */
static void add_incomplete(struct row_maker *run, enum formatter formatter)
{
	enum figure figure = leading_figure(formatter);

	if (figure_metrics[figure].kind == METRIC_LEVEL)
		figure = FIGURE_VALUE;
	if (run->sink.request->nr_inputs == 1)
		accum_add_weight(row_figure(run, figure), 1, 0);
	accum_add_weight(row_figure(run, FIGURE_FORMATTER), 1, 0);
}

/* Finds the accounts of the entry's stats on the current rank. Are they all there? */
static bool find_stats(const struct row_maker *run, const struct entry *entry, uint32_t *ids)
{
	bool complete = entry->formatter != FORMATTER_UNKNOWN;

	for (size_t i = 0; i < formatter_nr_stats(entry->formatter); i++) {
		ids[i] = ledger_find(run->ledger, run->rank, entry->stats[i]);
		complete &= ids[i] != NO_ID && run->ledger->accounts.at[ids[i]].stat.count;
	}
	return complete;
}

static bool is_first_of_label(struct row_maker *run, struct span label)
{
	const char *pair[] = { dict_string(&run->texts, run->rank),
			       dict_string(&run->texts, label) };

	return dict_add(&run->added, BYTES_OF(pair));
}

static void add_entry(struct row_maker *run, const struct entry *entry)
{
	uint32_t ids[MOST_ENTRY_STATS] = { 0 };
	bool complete = find_stats(run, entry, ids);

	for (size_t i = 0; i < formatter_nr_stats(entry->formatter); i++)
		if (ids[i] != NO_ID)
			run->used[ids[i]] = true;
	start_row(run, entry->label, span_of(""));
	accum_add_weight(row_figure(run, FIGURE_ENTRIES), 1, 1);
	if (complete)
		add_complete(run, entry->formatter, ids);
	else
		add_incomplete(run, entry->formatter);
}

static void add_defined(struct row_maker *run, const struct entry *entry)
{
	const struct entry *known = catalog_find(&run->own, entry->label);

	if (!known)
		known = catalog_find(run->all, entry->label);
	if (is_first_of_label(run, entry->label))
		add_entry(run, known ? known : entry);
}

static bool add_if_complete(struct row_maker *run, const struct entry *entry)
{
	uint32_t ids[MOST_ENTRY_STATS];

	if (!entry || !find_stats(run, entry, ids) || !is_first_of_label(run, entry->label))
		return false;
	add_entry(run, entry);
	return true;
}

/* LABEL-bytes, LABEL-time and LABEL-stream-delay together make a throughput. */
static bool add_if_throughput(struct row_maker *run, struct span stat)
{
	struct entry entry = { .formatter = FORMATTER_THROUGHPUT };
	strlist names = { 0 };

	for (size_t i = 0; i < MOST_ENTRY_STATS; i++)
		if (span_ends_with(stat, throughput_suffixes[i]))
			entry.label =
				(struct span){ stat.at, stat.len - strlen(throughput_suffixes[i]) };
	for (size_t i = 0; i < MOST_ENTRY_STATS; i++) {
		strlist_addf(&names, "%.*s%s", SPAN_ARGS(entry.label), throughput_suffixes[i]);
		entry.stats[i] = span_of(array_last(&names));
	}
	bool added = entry.label.len && add_if_complete(run, &entry);

	strlist_release(&names);
	return added;
}

/* JSON defines no entries. What another input defines is surer than what a name suggests. */
static void add_undefined(struct row_maker *run, const struct account *account)
{
	struct span name = account->name;
	struct entry alone = { .label = name, .formatter = FORMATTER_DEFAULT, .stats = { name } };

	if (add_if_complete(run, catalog_user(&run->own, name)) ||
	    add_if_complete(run, catalog_user(run->all, name)))
		return;
	if (!account->declared)
		alone.formatter = catalog_guess(run->all, name);
	if (alone.formatter == FORMATTER_DEFAULT || !add_if_throughput(run, name))
		add_entry(run, &alone);
}

/* Of "FILE:LINE(FUNCTION)" only the function lasts from one build to the next. */
static void start_memory_row(struct row_maker *run, struct span name)
{
	for (const char *colon = name.at; (colon = strchr(colon, ':')); colon++) {
		const char *open = colon + 1 + strspn(colon + 1, "0123456789");

		if (open > colon + 1 && *open == '(' && span_ends_with(name, ")")) {
			start_row(run, span_between(open + 1, name.at + name.len - 1),
				  span_between(name.at, open));
			return;
		}
	}
	start_row(run, name, span_of(""));
}

static void add_memory(struct row_maker *run, const struct account *account)
{
	const struct accum *calls = &account->memory[MEMORY_CALLS];

	start_memory_row(run, account->name);
	for (size_t i = 0; i < NR_MEMORY_FIELDS; i++) {
		const struct accum *field = &account->memory[i];

		if (!field->count)
			continue;
		struct accum *row = row_figure(run, FIGURE_MEMORY + i);

		if (figure_metrics[FIGURE_MEMORY + i].kind != METRIC_LEVEL) {
			accum_add_bounded(row, (uint64_t)MAX(accum_sum(calls), 1), accum_sum(field),
					  NAN, NAN);
		} else if (!row->count || accum_max(field) > accum_max(row)) {
			accum_release(row);
			accum_add(row, accum_max(field), false);
		}
	}
}

static void add_rows(struct row_maker *run)
{
	array_for_each(definition, &run->ledger->definitions) {
		run->rank = definition->rank;
		add_defined(run, &definition->entry);
	}
	for (size_t i = 0; i < run->ledger->accounts.nr; i++) {
		const struct account *account = &run->ledger->accounts.at[i];

		run->rank = account->rank;
		if (account->stat.count && !run->used[i])
			add_undefined(run, account);
		if (account->memory)
			add_memory(run, account);
	}
}

/* A log names its ranks. Otherwise each file of a directory is one; a lone file may be a merge. */
static void count_ranks(const struct row_maker *run, struct facts *facts)
{
	facts_merge(facts, &run->read->facts);
	if (!facts_known(facts, FACT_PROCESS) && run->input->files.nr > 1)
		array_for_each(file, &run->input->files)
			facts_add(facts, FACT_PROCESS, span_of(file->path));
}

static int open_run(struct row_maker *run, struct catalog *all, struct error *err)
{
	run->all = all;
	run->ledger = ledger_of(&run->input->profile);
	run->read = profile_hist(&run->input->profile, NULL, 0);
	run->used = must_calloc(run->ledger->accounts.nr, sizeof(*run->used));
	if (!run->ledger->accounts.nr && !run->ledger->definitions.nr)
		return error_set(err,
				 "cannot read '%s': rapidsmpf's statistics were disabled; "
				 "enable them and run again",
				 run->input->path);
	if (catalog_add(&run->own, run->ledger, AGREE_EXACTLY, err) < 0)
		return error_prefix(err, "cannot merge the ranks of '%s'", run->input->path);
	if (catalog_add(all, run->ledger, AGREE_IN_UNITS, err) < 0)
		return error_prefix(err, "cannot compare '%s' with the runs before it",
				    run->input->path);
	count_ranks(run, &run->sink.hist->facts);
	return 0;
}

/* The rows take the ledger's place. */
static void close_run(struct row_maker *run)
{
	profile_drop_draft(&run->input->profile);
	profile_remove(&run->input->profile, run->read);
	profile_absorb(&run->input->profile, &run->sink.profile);
	sink_release(&run->sink);
	catalog_release(&run->own);
	dict_release(&run->added);
	dict_release(&run->texts);
	free(run->used);
}

int rapidsmpf_finish(struct input *inputs, size_t nr_inputs, const struct request *request,
		     struct error *err)
{
	ARRAY(struct row_maker) runs = { 0 };
	ARRAY(struct profile *) profiles = { 0 };
	struct catalog all = { 0 };
	int ret = 0;

	for (size_t i = 0; i < nr_inputs && ret == 0; i++) {
		if (inputs[i].reader->finish != rapidsmpf_finish)
			continue;
		struct row_maker *run = array_add(&runs);

		run->input = &inputs[i];
		sink_init(&run->sink, request, inputs[i].path, i);
		array_push(&profiles, &inputs[i].profile);
		ret = open_run(run, &all, err);
	}
	for (size_t i = 0; i < runs.nr && ret == 0; i++)
		add_rows(&runs.at[i]);
	array_for_each(run, &runs)
		close_run(run);
	align_metrics(profiles.at, profiles.nr);
	catalog_release(&all);
	array_release(&profiles);
	array_release(&runs);
	return ret;
}
