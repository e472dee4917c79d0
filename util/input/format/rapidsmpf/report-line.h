/* Parses one line of the text of Statistics::report(), as it appears in a log. */
#ifndef UTIL_INPUT_FORMAT_RAPIDSMPF_REPORT_LINE_H
#define UTIL_INPUT_FORMAT_RAPIDSMPF_REPORT_LINE_H

#include "util/input/format/rapidsmpf/ledger.h"

enum line_kind {
	LINE_BLANK,
	LINE_OTHER,
	LINE_HEADER, /* it speaks of statistics; a header that does not is LINE_OTHER */
	LINE_DISABLED,
	LINE_ENTRY,
	LINE_BAD_ENTRY,
	LINE_MEMORY_TITLE,
	LINE_MEMORY,
	LINE_BAD_MEMORY,
};

struct report_line {
	enum line_kind kind;
	struct span rank; /* from "[RANK:PRINT:...]" */
	struct span pid;  /* from Ray's "(Actor pid=PID)" */
	struct span name; /* of an entry or a memory record */

	bool is_padded;	 /* as rapidsmpf pads a label, and another list would not */
	bool is_telling; /* no other program would word a figure so */
	enum formatter formatter;
	struct stat_figures stats[MOST_ENTRY_STATS];
	number memory[NR_MEMORY_FIELDS];
};

struct report_line report_line_parse(struct span text);

#endif
