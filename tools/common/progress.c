#include "tools/common/progress.h"

#include "tools/common/terminal.h"
#include "ui/column/unit.h"

#include <stdio.h>
#include <unistd.h>

#define QUIET_TICKS 4

void progress_describe(const struct load_progress *progress, struct strbuf *out)
{
	const struct style readable = { 0 };

	strbuf_addf(out, "Reading: %zu of %zu files", progress->files_done, progress->files);
	if (progress->bytes_done) {
		strbuf_addstr(out, ", ");
		unit_format(out, unit_named("bytes"), progress->bytes_done, false, &readable);
	}
	if (progress->bytes && progress->bytes_done <= progress->bytes)
		strbuf_addf(out, " (%ju%%)",
			    (uintmax_t)(100 * progress->bytes_done / progress->bytes));
}

void progress_show(void *context, const struct load_progress *progress)
{
	struct progress_line *line = context;
	struct strbuf text = { 0 };

	if (line->ticks++ < QUIET_TICKS || !terminal_is_smart(STDERR_FILENO))
		return;
	progress_describe(progress, &text);
	fprintf(stderr, CLEAR_LINE "%.*s", terminal_width(STDERR_FILENO) - 1, strbuf_str(&text));
	line->shown = true;
	strbuf_release(&text);
}

void progress_clear(struct progress_line *line)
{
	if (line->shown)
		fputs(CLEAR_LINE, stderr);
	*line = (struct progress_line){ 0 };
}
