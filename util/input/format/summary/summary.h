/* A summary is one run, reduced to a .dfts file. Documentation/reference/summaries.md gives the
 * format. */
#ifndef UTIL_INPUT_FORMAT_SUMMARY_SUMMARY_H
#define UTIL_INPUT_FORMAT_SUMMARY_SUMMARY_H

#include "util/input/format/summary/wire.h"
#include "util/input/reader.h"

#define SUMMARY_MAGIC "\211DFTS\r\n\032"

/* What a summary kept, and of which format. */
struct summary_header {
	const struct reader *origin;
	struct key_layout key;
	char unit[64]; /* the --unit that folded stacks were read with, or empty */
	bool stacks;
};

/* Fails for a format whose runs a summary cannot stand for. */
int summary_check_origin(const struct reader *origin, struct error *err);

/* Adds the names of its keys, as -s takes them. */
void summary_list_keys(const struct summary_header *header, struct strbuf *out);

void summary_put_header(struct strbuf *out, const struct summary_header *header);

/* Adds the body, which ends the file. Call it after summary_put_header(). */
void summary_put_body(struct strbuf *out, struct span body);

/* Needs only the start of a file, and so cannot test the checksum. */
int summary_take_header(struct summary_header *header, struct cursor *in, struct error *err);

/* Puts a whole file in an empty `out`. The profile has at most one part. */
void summary_encode(struct strbuf *out, const struct summary_header *header,
		    const struct profile *profile);

/* Fills an empty profile from a whole file. The profile needs releasing even after an error. */
int summary_decode(struct summary_header *header, struct profile *profile, struct span file,
		   struct error *err);

/* Reads the header of an input's first summary. All its summaries must be made from one format. */
int summary_peek(struct summary_header *header, const struct input *input, struct error *err);

#endif
