#include "util/input/format/rapidsmpf/report-line.h"

#include <ctype.h>
#include <math.h>

#define MOST_FIGURES 4

struct unit_size {
	const char *name;
	number size;
};

static const struct unit_size byte_units[] = {
	{ "B", 1 },	   { "KiB", 0x1p10 },
	{ "MiB", 0x1p20 }, { "GiB", 0x1p30 },
	{ "TiB", 0x1p40 }, { "PiB", 0x1p50 },
	{ "EiB", 0x1p60 }, { "ZiB", 0x1p70 },
	{ "YiB", 0x1p80 }, { 0 },
};

static const struct unit_size time_units[] = {
	{ "d", 86400 },	 { "h", 3600 },	  { "min", 60 },   { "s", 1 },
	{ "ms", 1e-3L }, { "us", 1e-6L }, { "ns", 1e-9L }, { 0 },
};

/* What a figure in a rendering is. */
enum role {
	SUM = 's',
	MEAN = 'a',
	COUNT = 'n',
	LARGEST = 'm',
	TIME = 't',
	RATE = 'r',
	DELAY = 'd',
};

/* In a pattern %N is a number, %B a size, %D a duration, and %* a rate that is not finite. */
static const struct rendering {
	enum formatter formatter;
	const char *pattern;
	char roles[MOST_FIGURES];
} renderings[] = {
	{ FORMATTER_DEFAULT, "%N", { SUM } },
	{ FORMATTER_DEFAULT, "%N (count %N)", { SUM, COUNT } },
	{ FORMATTER_DEFAULT, "%N (avg %N)", { SUM, MEAN } },
	{ FORMATTER_BYTES, "%B", { SUM } },
	{ FORMATTER_BYTES, "%B | avg %B", { SUM, MEAN } },
	{ FORMATTER_BYTES, "%B (avg %B)", { SUM, MEAN } },
	{ FORMATTER_DURATION, "%D", { SUM } },
	{ FORMATTER_DURATION, "%D | avg %D", { SUM, MEAN } },
	{ FORMATTER_DURATION, "%D (avg %D)", { SUM, MEAN } },
	{ FORMATTER_HIT_RATE, "%N/%N (hits/lookups)", { SUM, COUNT } },
	{ FORMATTER_THROUGHPUT,
	  "%B | %D | %B/s | avg-stream-delay %D",
	  { SUM, TIME, RATE, DELAY } },
	{ FORMATTER_THROUGHPUT, "%B | %D | %*| avg-stream-delay %D", { SUM, TIME, RATE, DELAY } },
	{ FORMATTER_GAUGE, "max %N | avg %N (%N samples)", { LARGEST, MEAN, COUNT } },
	{ FORMATTER_BYTES_GAUGE, "max %B | avg %B | count %N", { LARGEST, MEAN, COUNT } },
	{ FORMATTER_MEAN_BYTES, "avg %B", { MEAN } },
	{ FORMATTER_UNKNOWN, "No data collected", { 0 } },
};

static struct span take_while(struct span *text, int (*accepts)(int))
{
	struct span taken = { text->at, 0 };

	while (taken.len < text->len && accepts((unsigned char)text->at[taken.len]))
		taken.len++;
	*text = span_skip(*text, taken.len);
	return taken;
}

static int is_in_number(int c)
{
	return isdigit(c) || c == '.' || c == '-' || c == '+' || c == 'e';
}

static int is_not_bar(int c)
{
	return c != '|';
}

/* `units` may be NULL. On failure `text` stays as it was. */
static bool take_quantity(struct span *text, const struct unit_size *units, number *out)
{
	struct span rest = span_trim(*text);
	number value;

	if (!number_parse(take_while(&rest, is_in_number), &value))
		return false;
	if (units) {
		rest = span_trim(rest);
		struct span name = take_while(&rest, isalpha);

		while (units->name && !span_is(name, units->name))
			units++;
		if (!units->name)
			return false;
		value *= units->size;
	}
	*out = value;
	*text = rest;
	return true;
}

static bool take_figure(struct span *text, char kind, number *out)
{
	if (kind != '*')
		return take_quantity(text,
				     kind == 'N'   ? NULL
				     : kind == 'B' ? byte_units
						   : time_units,
				     out);
	struct span rate = take_while(text, is_not_bar);

	*out = NAN;
	return span_contains(rate, "inf") || span_contains(rate, "nan");
}

static bool matches(struct span text, const char *pattern, number *figures)
{
	for (; *pattern; pattern++) {
		if (*pattern == ' ') {
			take_while(&text, isspace);
		} else if (*pattern == '%') {
			if (!take_figure(&text, *++pattern, figures++))
				return false;
		} else if (text.len && text.at[0] == *pattern) {
			text = span_skip(text, 1);
		} else {
			return false;
		}
	}
	return !text.len;
}

static number figure_for(const struct rendering *rendering, const number *figures, enum role role)
{
	const char *place = memchr(rendering->roles, (int)role, MOST_FIGURES);

	return place ? figures[place - rendering->roles] : NAN;
}

/* A mean is shown only for two or more, and one that reads 0 says nothing of how many. */
static number implied_count(number sum, number mean)
{
	if (isnan(mean))
		return 1;
	return mean != 0 && sum / mean > 1 ? sum / mean : 2;
}

/* Text keeps few digits and few counts. The divisor is what gives back its mean or rate. */
static void recover_stats(struct report_line *line, const struct rendering *rendering,
			  const number *figures)
{
	number mean = figure_for(rendering, figures, MEAN);
	number count = figure_for(rendering, figures, COUNT);
	struct stat_figures *stat = &line->stats[0];

	line->formatter = rendering->formatter;
	line->is_telling = strchr(rendering->pattern, '|') ||
			   line->formatter == FORMATTER_HIT_RATE ||
			   line->formatter == FORMATTER_UNKNOWN;
	stat->max = figure_for(rendering, figures, LARGEST);
	stat->sum = figure_for(rendering, figures, SUM);
	if (isnan(stat->sum)) {
		count = isnan(count) ? 1 : count;
		stat->sum = mean * count;
	}
	stat->divisor = isnan(count) ? implied_count(stat->sum, mean) : count;
	stat->count = rintl(stat->divisor);
	if (line->formatter == FORMATTER_DEFAULT)
		stat->divisor = stat->count;
	if (line->formatter != FORMATTER_THROUGHPUT)
		return;
	number rate = figure_for(rendering, figures, RATE);
	number time = figure_for(rendering, figures, TIME);

	stat->divisor = rate > 0 ? stat->sum / rate : time;
	line->stats[1] = (struct stat_figures){ 1, time, NAN };
	line->stats[2] = (struct stat_figures){ 1, figure_for(rendering, figures, DELAY), NAN };
}

/* "- LABEL:  RENDERING". No rendering holds a colon, though a label may. */
static enum line_kind parse_entry(struct span text, struct report_line *line)
{
	const char *colon = memrchr(text.at, ':', text.len);
	number figures[MOST_FIGURES] = { 0 };

	if (!colon)
		return LINE_BAD_ENTRY;
	struct span rest = span_between(colon + 1, text.at + text.len);

	line->name = span_trim(span_between(text.at + 1, colon));
	line->is_padded = take_while(&rest, isspace).len > 1;
	for (size_t i = 0; line->name.len && i < ARRAY_SIZE(renderings); i++) {
		if (matches(rest, renderings[i].pattern, figures)) {
			recover_stats(line, &renderings[i], figures);
			return LINE_ENTRY;
		}
	}
	return LINE_BAD_ENTRY;
}

/* "NCALLS PEAK G-PEAK ACCUM [MAX] NAME", which is the order of memory_field. */
static enum line_kind parse_memory(struct span text, struct report_line *line)
{
	size_t nr_fields = 0;

	line->memory[MEMORY_LARGEST] = NAN;
	while (nr_fields < NR_MEMORY_FIELDS &&
	       take_quantity(&text, nr_fields ? byte_units : NULL, &line->memory[nr_fields]))
		nr_fields++;
	line->name = span_trim(text);
	if (nr_fields >= MEMORY_LARGEST && line->name.len &&
	    !isdigit((unsigned char)*line->name.at))
		return LINE_MEMORY;
	return nr_fields > MEMORY_PEAK ? LINE_BAD_MEMORY : LINE_OTHER;
}

static void note_origin(struct span tag, struct report_line *line)
{
	const char *pid = memmem(tag.at, tag.len, "pid=", strlen("pid="));
	struct span rest = span_skip(tag, 1), digits = take_while(&rest, isdigit);

	if (digits.len && span_starts_with(rest, ":")) {
		line->rank = digits;
	} else if (pid) {
		rest = span_between(pid + strlen("pid="), tag.at + tag.len);
		line->pid = take_while(&rest, isdigit);
	}
}

/* Takes off what loggers put first: "[...]", "(...)" and colours. */
static struct span take_tags(struct span text, struct report_line *line)
{
	static const char opening[] = "[(\x1b", closing[] = "])m";

	for (text = span_trim(text); text.len;) {
		const char *kind = memchr(opening, text.at[0], sizeof(opening) - 1);
		const char *end = kind ? memchr(text.at, closing[kind - opening], text.len) : NULL;

		if (!end)
			break;
		note_origin(span_between(text.at, end), line);
		text = span_trim(span_between(end + 1, text.at + text.len));
	}
	return text;
}

static enum line_kind classify(struct span text, struct report_line *line)
{
	bool is_list_item = span_starts_with(text, "- ");

	if (!text.len)
		return LINE_BLANK;
	if (memchr(text.at, '\0', text.len) || memchr(text.at, '\r', text.len))
		return is_list_item ? LINE_BAD_ENTRY : LINE_OTHER;
	if (is_list_item)
		return parse_entry(text, line);
	if (span_is(text, "Memory Profiling"))
		return LINE_MEMORY_TITLE;
	enum line_kind kind = parse_memory(text, line);

	if (kind != LINE_OTHER ||
	    (!span_contains(text, "Statistics") && !span_contains(text, "statistics")))
		return kind;
	return span_ends_with(text, ": disabled.") ? LINE_DISABLED : LINE_HEADER;
}

struct report_line report_line_parse(struct span text)
{
	struct report_line line = { 0 };

	line.kind = classify(take_tags(text, &line), &line);
	return line;
}
