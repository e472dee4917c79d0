#include "tools/dft-diff/stages.h"

#include "tools/common/message.h"
#include "util/base/clock.h"
#include "util/base/number.h"

void stages_start(struct stages *stages)
{
	stages->since = clock_seconds();
}

void stages_end(struct stages *stages, const char *name, uint64_t bytes, uint64_t count,
		const char *noun)
{
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%-8s%8.3f s", name, clock_seconds() - stages->since);
	if (bytes) {
		strbuf_addstr(&text, ", ");
		number_format_count(&text, bytes, "byte");
	}
	if (count) {
		strbuf_addstr(&text, ", ");
		number_format_count(&text, count, noun);
	}
	array_push(&stages->lines, strbuf_detach(&text));
	stages_start(stages);
}

void stages_report(const struct stages *stages)
{
	array_for_each(line, &stages->lines)
		report_note(*line);
}

void stages_release(struct stages *stages)
{
	strlist_release(&stages->lines);
}
