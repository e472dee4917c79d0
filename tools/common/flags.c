#include "tools/common/flags.h"

#include "util/base/alloc.h"
#include "util/base/number.h"
#include "util/base/text.h"

#include <getopt.h>
#include <limits.h>

enum {
	OPERAND = 1,	  /* as getopt reports one */
	FIRST_LONG = 256, /* then the flag's index */
	HELP_INDENT = 30,
};

int flag_set(const struct flag_use *use, struct error *err)
{
	(void)err;
	*(bool *)use->target = true;
	return 0;
}

int flag_clear(const struct flag_use *use, struct error *err)
{
	(void)err;
	*(bool *)use->target = false;
	return 0;
}

int flag_string(const struct flag_use *use, struct error *err)
{
	if (!*use->argument)
		return error_set(err, "its value is empty");
	*(const char **)use->target = use->argument;
	return 0;
}

int flag_append(const struct flag_use *use, struct error *err)
{
	(void)err;
	strlist_add(use->target, span_of(use->argument));
	return 0;
}

int flag_list(const struct flag_use *use, struct error *err)
{
	strlist *list = use->target;
	size_t nr_before = list->nr;

	strlist_split(list, use->argument, ',');
	return list->nr > nr_before ? 0 : error_set(err, "its list is empty");
}

static int store_integer(const struct flag_use *use, size_t least, struct error *err)
{
	size_t value;

	if (!number_parse_size(span_of(use->argument), &value) || value < least || value > INT_MAX)
		return error_set(err, "'%s' is not a whole number from %zu to %d", use->argument,
				 least, INT_MAX);
	*(size_t *)use->target = value;
	return 0;
}

int flag_count(const struct flag_use *use, struct error *err)
{
	return store_integer(use, 1, err);
}

int flag_index(const struct flag_use *use, struct error *err)
{
	return store_integer(use, 0, err);
}

int flag_choice(const struct flag_use *use, struct error *err)
{
	struct span rest = span_of(use->flag->argument), choice;

	for (int i = 0; span_next(&rest, '|', &choice); i++) {
		if (span_is(choice, use->argument)) {
			*(int *)use->target = i;
			return 0;
		}
	}
	return error_set(err, "unknown value '%s'; choose from: %s", use->argument,
			 use->flag->argument);
}

static const struct flag *find_flag(const struct flag *flags, size_t nr_flags, int code)
{
	for (size_t i = 0; i < nr_flags; i++)
		if (flags[i].name &&
		    (code == FIRST_LONG + (int)i || (code && code == flags[i].letter)))
			return &flags[i];
	return NULL;
}

/* Lists the flags that `word` could be the start of, or else all of them. */
static int refuse_flag(const struct flag *flags, size_t nr_flags, const char *word,
		       struct error *err)
{
	struct strbuf all = { 0 }, similar = { 0 };
	char *start =
		must_strndup(word + strspn(word, "-"), strcspn(word + strspn(word, "-"), "="));
	bool is_long = span_starts_with(span_of(word), "--");

	for (const struct flag *flag = flags; flag < flags + nr_flags; flag++) {
		if (!flag->name || !flag->help)
			continue;
		strbuf_addf(&all, "%s--%s", all.len ? ", " : "", flag->name);
		if (is_long && span_starts_with(span_of(flag->name), start))
			strbuf_addf(&similar, "%s--%s", similar.len ? ", " : "", flag->name);
	}
	error_format(err, "%s flag '%s'; choose from: %s", similar.len ? "ambiguous" : "unknown",
		     word, strbuf_str(similar.len ? &similar : &all));
	strbuf_release(&all);
	strbuf_release(&similar);
	free(start);
	return -1;
}

static int explain_misuse(const struct flag *flags, size_t nr_flags, char **argv, struct error *err)
{
	const struct flag *flag = find_flag(flags, nr_flags, optopt);
	char letter[] = { '-', (char)optopt, '\0' };

	if (flag && flag->argument)
		return error_set(err, "--%s needs a value: %s", flag->name, flag->argument);
	if (flag)
		return error_set(err, "--%s takes no value", flag->name);
	return refuse_flag(flags, nr_flags, optopt ? letter : argv[optind - 1], err);
}

static int apply(const struct flag_table *table, const struct flag *flag, const char *argument,
		 struct error *err)
{
	const struct flag_use use = { flag, argument, (char *)table->settings + flag->offset };

	return flag->apply(&use, err);
}

static int take_operand(const struct flag_table *table, const char *operand, struct error *err)
{
	if (table->echo)
		strlist_addf(table->echo, "%s%s", operand[0] == '-' && operand[1] ? "./" : "",
			     operand);
	return apply(table, &table->operand, operand, err);
}

static int take_flag(const struct flag_table *table, const struct flag *flag, const char *argument,
		     struct error *err)
{
	if (table->echo && flag < table->flags + table->nr_echoed)
		strlist_addf(table->echo, "--%s%s%s", flag->name, argument ? "=" : "",
			     argument ? argument : "");
	return apply(table, flag, argument, err) < 0 ? error_prefix(err, "--%s", flag->name) : 0;
}

typedef ARRAY(struct option) option_list;

/* Does the prefix fit later flags too, but no other flag that is as old as this one? */
static bool inherits_prefix(const struct flag_table *table, const struct flag *flag,
			    const char *prefix)
{
	bool contested = false;

	for (const struct flag *other = table->flags; other < table->flags + table->nr_flags;
	     other++) {
		if (other == flag || !other->name ||
		    !span_starts_with(span_of(other->name), prefix))
			continue;
		if (other->since <= flag->since || !strcmp(other->name, prefix))
			return false;
		contested = true;
	}
	return contested;
}

/* getopt would call an inherited prefix ambiguous, so each becomes a name of its own. */
static void add_names(option_list *longs, strlist *prefixes, const struct flag_table *table,
		      const struct flag *flag)
{
	struct option option = { flag->name, flag->argument != NULL, NULL,
				 FIRST_LONG + (int)(flag - table->flags) };

	array_push(longs, option);
	for (size_t len = 1; flag->name[len]; len++) {
		strlist_add(prefixes, (struct span){ flag->name, len });
		option.name = array_last(prefixes);
		if (inherits_prefix(table, flag, option.name))
			array_push(longs, option);
	}
}

int flags_parse(int argc, char **argv, const struct flag_table *table, struct error *err)
{
	const struct flag *flags = table->flags;
	size_t nr_flags = table->nr_flags;
	option_list longs = { 0 };
	strlist prefixes = { 0 };
	struct strbuf letters = { 0 };
	int code, ret = 0;

	strbuf_addstr(&letters, "-:");
	for (size_t i = 0; i < nr_flags; i++) {
		bool takes_argument = flags[i].argument;

		if (flags[i].name)
			add_names(&longs, &prefixes, table, &flags[i]);
		if (flags[i].letter)
			strbuf_addf(&letters, "%c%s", flags[i].letter, takes_argument ? ":" : "");
	}
	array_push(&longs, (struct option){ 0 });

	optind = 0;
	while (!ret && (code = getopt_long(argc, argv, letters.at, longs.at, NULL)) != -1) {
		const struct flag *flag = find_flag(flags, nr_flags, code);

		if (code == OPERAND)
			ret = take_operand(table, optarg, err);
		else if (!flag)
			ret = explain_misuse(flags, nr_flags, argv, err);
		else
			ret = take_flag(table, flag, optarg, err);
	}
	while (!ret && optind < argc)
		ret = take_operand(table, argv[optind++], err);
	strbuf_release(&letters);
	strlist_release(&prefixes);
	array_release(&longs);
	return ret;
}

static void print_flag(FILE *out, const struct flag *flag)
{
	struct span help = span_of(flag->help);
	int used = flag->letter ? fprintf(out, "  -%c, ", flag->letter) : fprintf(out, "      ");

	used += fprintf(out, "--%s", flag->name);
	if (flag->argument)
		used += fprintf(out, " %s", flag->argument);
	if (used + 2 > HELP_INDENT) {
		putc('\n', out);
		used = 0;
	}
	for (; help.len; used = 0) {
		struct span line = text_wrap(&help, HELP_WIDTH - HELP_INDENT);

		fprintf(out, "%*s%.*s\n", HELP_INDENT - used, "", SPAN_ARGS(line));
	}
}

void flags_print_help(FILE *out, const struct flag *flags, size_t nr_flags)
{
	if (flags->name)
		putc('\n', out);
	for (const struct flag *flag = flags; flag < flags + nr_flags; flag++) {
		if (!flag->name)
			fprintf(out, "\n%s:\n", flag->help);
		else if (flag->help)
			print_flag(out, flag);
	}
}
