#include "tools/common/stages.h"

#include "tools/common/message.h"
#include "util/base/number.h"

void report_stage(const char *name, double seconds, uint64_t bytes, uint64_t count,
		  const char *noun)
{
	struct strbuf text = { 0 };

	strbuf_addf(&text, "%-8s%8.3f s", name, seconds);
	if (bytes) {
		strbuf_addstr(&text, ", ");
		number_format_count(&text, bytes, "byte");
	}
	if (count) {
		strbuf_addstr(&text, ", ");
		number_format_count(&text, count, noun);
	}
	report_note(text.at);
	strbuf_release(&text);
}
