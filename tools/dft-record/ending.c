#include "tools/dft-record/ending.h"

#include "util/io/source.h"

#include <sys/wait.h>

enum {
	QUOTED_LINES = 6,
	QUOTED_WIDTH = 200,
};

static void quote_log(const char *log, struct strbuf *out)
{
	struct strbuf last[QUOTED_LINES] = { 0 };
	struct source source;
	struct error ignored;
	struct span line;
	size_t count = 0;

	if (source_open(&source, log, &ignored) == 0) {
		while (source_line(&source, &line, &ignored) > 0) {
			if (!span_trim(line).len)
				continue;
			strbuf_reset(&last[count % QUOTED_LINES]);
			strbuf_add(&last[count++ % QUOTED_LINES],
				   (struct span){ line.at, MIN(line.len, QUOTED_WIDTH) });
		}
	}
	source_close(&source);
	if (count)
		strbuf_addf(out, "; %s ends:", log);
	for (size_t i = count - MIN(count, QUOTED_LINES); i < count; i++) {
		strbuf_addf(out, "\n  %s", strbuf_str(&last[i % QUOTED_LINES]));
		strbuf_release(&last[i % QUOTED_LINES]);
	}
}

static void describe_ending(int status, struct strbuf *out)
{
	if (!WIFSIGNALED(status))
		strbuf_addf(out, "it exited with status %d", WEXITSTATUS(status));
	else if (sigabbrev_np(WTERMSIG(status)))
		strbuf_addf(out, "it was ended by SIG%s", sigabbrev_np(WTERMSIG(status)));
	else
		strbuf_addf(out, "it was ended by signal %d", WTERMSIG(status));
}

int ending_explain(int status, const char *log, struct error *err)
{
	struct strbuf text = { 0 };

	describe_ending(status, &text);
	quote_log(log, &text);
	error_format(err, "%s", strbuf_str(&text));
	strbuf_release(&text);
	return -1;
}
