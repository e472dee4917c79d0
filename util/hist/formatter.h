/*
 * A formatter is the way that rapidsmpf words a report entry. Its readers record it beside the
 * entry's figures, so that the summary column can word the entry again after merging.
 */
#ifndef UTIL_HIST_FORMATTER_H
#define UTIL_HIST_FORMATTER_H

enum formatter {
	/* These have the codes of the binary serialization. */
	FORMATTER_DEFAULT,
	FORMATTER_BYTES,
	FORMATTER_DURATION,
	FORMATTER_HIT_RATE,
	FORMATTER_THROUGHPUT,

	FORMATTER_GAUGE,
	FORMATTER_BYTES_GAUGE,
	FORMATTER_MEAN_BYTES,
	FORMATTER_UNKNOWN, /* the text of an entry without data does not show it */
};

/* The figures of entries, with METRIC_BYTES. */
#define METRIC_TIME "time"
#define METRIC_STREAM_DELAY "stream-delay"
#define METRIC_HIT_RATE "hit-rate"
#define METRIC_VALUE "value"
#define METRIC_MEAN_BYTES "mean-bytes"

/* Auxiliary: 1 for each entry, so that one table lists them all. */
#define METRIC_ENTRIES "entries"

/* Auxiliary. Each entry with data adds its formatter as a value; one without adds only a count. */
#define METRIC_FORMATTER "formatter"

/* Auxiliary: the sum that an entry leads with, and what divides it into its mean or rate. */
#define METRIC_AMOUNT "amount"
#define METRIC_DIVISOR "divisor"

#endif
