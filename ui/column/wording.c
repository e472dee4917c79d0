#include "ui/column/wording.h"

#include "util/hist/formatter.h"

#include <math.h>

struct scale {
	const char *name;
	double size;
};

static const struct accum *pooled_in(const struct row *row, const char *metric, size_t side)
{
	const struct row *other = row_in_metric(row, metric);
	const struct measure *measure = other ? row_measure(other, side, SCOPE_SELF) : NULL;

	return measure ? &measure->pooled : NULL;
}

static number value_in(const struct cell *cell, const char *metric)
{
	const struct row *other = row_in_metric(cell->row, metric);

	return other ? row_value(other, cell->side, SCOPE_SELF) : NAN;
}

/* Unlike row_value(), this is not rounded, so that a quotient of two is as exact as can be. */
static number sum_in(const struct cell *cell, const char *metric)
{
	const struct accum *pooled = pooled_in(cell->row, metric, cell->side);

	return pooled ? accum_sum(pooled) : NAN;
}

static void add_scaled(struct strbuf *out, double value, const char *unit)
{
	if (!isfinite(value)) {
		strbuf_addf(out, "n/a %s", unit);
		return;
	}
	strbuf_addf(out, "%.2f", value);
	if (span_ends_with(strbuf_span(out), ".00"))
		strbuf_truncate(out, out->len - strlen(".00"));
	strbuf_addf(out, " %s", unit);
}

static void add_bytes(struct strbuf *out, number bytes)
{
	static const char *const units[] = { "B",   "KiB", "MiB", "GiB", "TiB",
					     "PiB", "EiB", "ZiB", "YiB" };
	double value = (double)bytes;
	size_t unit = 0;

	for (; isfinite(value) && fabs(value) >= 1024 && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= 1024;
	add_scaled(out, value, units[unit]);
}

static void add_duration(struct strbuf *out, number nanoseconds)
{
	static const struct scale scales[] = {
		{ "d", 86400e9 }, { "h", 3600e9 }, { "min", 60e9 }, { "s", 1e9 },
		{ "ms", 1e6 },	  { "us", 1e3 },   { "ns", 1 },
	};
	double value = (double)nanoseconds;

	for (size_t i = 0; i < ARRAY_SIZE(scales); i++) {
		if (fabs(value) >= scales[i].size) {
			add_scaled(out, value / scales[i].size, scales[i].name);
			return;
		}
	}
	strbuf_addstr(out, "0 s");
}

static void add_plain(struct strbuf *out, number value)
{
	strbuf_addf(out, "%g", (double)value);
}

static void add_count(struct strbuf *out, const char *before, number count, const char *after)
{
	strbuf_addstr(out, before);
	if (number_is_whole(count))
		number_format_exact(out, count);
	else
		add_plain(out, count);
	strbuf_addstr(out, after);
}

static void add_throughput(const struct cell *cell, number bytes_per_ns, struct strbuf *out)
{
	const struct accum *delay = pooled_in(cell->row, METRIC_STREAM_DELAY, cell->side);

	add_bytes(out, value_in(cell, METRIC_AMOUNT));
	strbuf_addstr(out, " | ");
	add_duration(out, value_in(cell, METRIC_TIME));
	strbuf_addstr(out, " | ");
	add_bytes(out, bytes_per_ns * 1e9);
	strbuf_addstr(out, "/s | avg-stream-delay ");
	add_duration(out, delay ? accum_mean(delay) : 0);
}

static void add_gauge(const struct cell *cell, void (*add)(struct strbuf *, number), number mean,
		      struct strbuf *out)
{
	const struct accum *amount = pooled_in(cell->row, METRIC_AMOUNT, cell->side);

	if (amount && !isnan(accum_max(amount))) {
		strbuf_addstr(out, "max ");
		add(out, accum_max(amount));
		strbuf_addstr(out, " | ");
	}
	strbuf_addstr(out, "avg ");
	add(out, mean);
}

static void add_entry(const struct cell *cell, enum formatter formatter, struct strbuf *out)
{
	number amount = value_in(cell, METRIC_AMOUNT), count = value_in(cell, METRIC_DIVISOR);
	number mean = sum_in(cell, METRIC_AMOUNT) / sum_in(cell, METRIC_DIVISOR);
	bool has_several =
		sum_in(cell, METRIC_DIVISOR) > cell->row->table->sides[cell->side].nr_runs;
	void (*add)(struct strbuf *, number) =
		formatter == FORMATTER_DURATION ? add_duration : add_bytes;

	switch (formatter) {
	case FORMATTER_DEFAULT:
	case FORMATTER_UNKNOWN:
		add_plain(out, amount);
		if (has_several)
			add_count(out, " (count ", count, ")");
		break;
	case FORMATTER_BYTES:
	case FORMATTER_DURATION:
		add(out, amount);
		if (has_several) {
			strbuf_addstr(out, " | avg ");
			add(out, mean);
		}
		break;
	case FORMATTER_HIT_RATE:
		add_plain(out, amount);
		add_count(out, "/", count, " (hits/lookups)");
		break;
	case FORMATTER_THROUGHPUT:
		add_throughput(cell, mean, out);
		break;
	case FORMATTER_GAUGE:
		add_gauge(cell, add_plain, mean, out);
		add_count(out, " (", count, " samples)");
		break;
	case FORMATTER_BYTES_GAUGE:
		add_gauge(cell, add_bytes, mean, out);
		add_count(out, " | count ", count, "");
		break;
	case FORMATTER_MEAN_BYTES:
		add_gauge(cell, add_bytes, mean, out);
		break;
	}
}

/* Of the entries that a row sums. Those that collected no data have none. */
struct formatter_range {
	bool is_known;
	double least, most;
};

static struct formatter_range range_of(const struct accum *formatters)
{
	struct accum spare = { 0 };
	const struct accum_detail *detail = accum_inspect(formatters, &spare);
	struct formatter_range range = { detail->nr_bounded, detail->min, detail->max };

	accum_release(&spare);
	return range;
}

static void add_words(const struct cell *cell, struct strbuf *out)
{
	const struct accum *formatters = pooled_in(cell->row, METRIC_FORMATTER, cell->side);

	if (formatters && range_of(formatters).is_known)
		add_entry(cell, (enum formatter)range_of(formatters).least, out);
	else
		strbuf_addstr(out, "No data collected");
}

/* A row that sums entries of several formatters has none, and nor has a memory record. */
static bool has_formatter(const struct row *row, size_t side)
{
	static const char *const worded[] = { METRIC_BYTES,    METRIC_TIME,  METRIC_STREAM_DELAY,
					      METRIC_HIT_RATE, METRIC_VALUE, METRIC_MEAN_BYTES,
					      METRIC_ENTRIES };
	const struct accum *formatters = pooled_in(row, METRIC_FORMATTER, side);

	if (!formatters || range_of(formatters).least != range_of(formatters).most)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(worded); i++)
		if (!strcmp(row->table->metric.name, worded[i]))
			return true;
	return false;
}

void finish_summary(struct cell *cell, const struct column *column, const struct row *row)
{
	const struct measure *measure = row_measure(row, column->side, column->scope);

	if (cell->kind != CELL_NUMBER || !measure)
		return;
	if (has_formatter(row, column->side)) {
		cell->kind = CELL_SUMMARY;
		cell->add_words = add_words;
		cell->row = row;
		cell->side = column->side;
	} else if (measure->pooled.count > 1 && row->table->metric.kind != METRIC_LEVEL) {
		cell->low = accum_mean(&measure->pooled);
		if (!isnan(cell->low))
			cell->kind = CELL_SUMMARY;
	}
}
