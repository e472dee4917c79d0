/*
 * For libFuzzer: runs dft-diff on each input, with one of the command lines in $FUZZ_COMMANDS,
 * which tests/fuzz/run.py sets. Lines end in a newline and words in a tab. The words in `stand_ins`
 * are replaced; the input is also at INPUT_PATH, for links and variables to name.
 */
#include "tools/dft-diff/command.h"
#include "util/base/alloc.h"
#include "util/comparator/config.h"
#include "util/input/format/summary/summary.h"
#include "util/symbol/symbol-lists.h"

#include <sys/mman.h>
#include <unistd.h>

#define INPUT_FD 100
#define INPUT_PATH "/dev/fd/100"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void store(struct span bytes)
{
	int fd = memfd_create("input", 0);

	if (write(fd, bytes.at, bytes.len) != (ssize_t)bytes.len || dup2(fd, INPUT_FD) < 0)
		abort();
	close(fd);
}

/* Each returns the word to use, or NULL to run no command. */
static char *as_file(struct span input)
{
	(void)input;
	return must_strdup(INPUT_PATH);
}

static char *as_text(struct span input)
{
	return must_strndup(input.at, input.len);
}

/* A header and then the body, unpacked: no mutation would get past the checksum. */
static char *as_summary(struct span input)
{
	struct summary_header header;
	struct cursor body = { input };
	struct strbuf file = { 0 };
	struct error err;

	if (summary_take_header(&header, &body, &err) == 0) {
		strbuf_add(&file, span_between(input.at, body.rest.at));
		summary_put_body(&file, body.rest);
		store(strbuf_span(&file));
		strbuf_release(&file);
	}
	return as_file(input);
}

/* One that names runs would have any path on the machine read. */
static char *as_config(struct span input)
{
	struct config_overrides overrides = { default_node_settings(), -1 };
	struct config config = { 0 };
	struct error err;
	bool usable = config_read(&config, INPUT_PATH, &overrides, &err) == 0 && !config.baseline &&
		      !config.variant;

	config_release(&config);
	return usable ? as_file(input) : NULL;
}

static char *as_symbol_lists(struct span input)
{
	struct symtab tables[2] = { 0 };
	struct module_symbols modules = { 0 };

	kallsyms_read(INPUT_PATH, &tables[0], &modules);
	jit_map_read(INPUT_PATH, &tables[1]);
	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		symtab_finish(&tables[i]);
		array_for_each(symbol, &tables[i].symbols)
			symtab_find(&tables[i], symbol->start + input.len % 64);
		symtab_release(&tables[i]);
	}
	module_symbols_release(&modules);
	return NULL;
}

static char *expand(struct span word, struct span input)
{
	static const struct {
		const char *word;
		char *(*replace)(struct span input);
	} stand_ins[] = {
		{ "@file", as_file },
		{ "@text", as_text },
		{ "@summary", as_summary },
		{ "@config", as_config },
		{ "@symbol-lists", as_symbol_lists },
	};

	for (size_t i = 0; i < ARRAY_SIZE(stand_ins); i++)
		if (span_is(word, stand_ins[i].word))
			return stand_ins[i].replace(input);
	return must_strndup(word.at, word.len);
}

/* By the input's size, so that a finding repeats. */
static struct span choose_command(size_t size)
{
	ARRAY(struct span) lines = { 0 };
	struct span rest = span_of(getenv("FUZZ_COMMANDS")), line;

	while (span_next(&rest, '\n', &line))
		array_push(&lines, line);
	if (!lines.nr)
		abort();
	line = lines.at[size % lines.nr];
	array_release(&lines);
	return line;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span input = { (const char *)data, size }, command = choose_command(size), word;
	strlist words = { 0 };

	store(input);
	strlist_add(&words, span_of("dft-diff"));
	while (array_last(&words) && span_next(&command, '\t', &word))
		array_push(&words, expand(word, input));
	if (array_last(&words)) {
		array_push(&words, NULL);
		dft_diff_main((int)words.nr - 1, words.at);
	}
	strlist_release(&words);
	return 0;
}
