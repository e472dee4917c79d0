#include "ui/stdio/pairs.h"

#include "util/base/text.h"

#define NARROWEST_TEXT 2 /* as text_wrap() needs */

struct lister {
	FILE *out;
	const struct stdio_options *options;
	const side_list *sides;
	int label_width;
	struct strbuf text;
};

/* Prints a text whole, escaped, on as many lines as it needs. An empty label takes no room. */
static void print_wrapped(const struct lister *lister, const char *margin, const char *label,
			  const char *text)
{
	int label_width = *label ? MAX(lister->label_width, (int)strlen(label)) + COLUMN_GAP : 0;
	int room = MAX(lister->options->width - (int)strlen(margin) - label_width, NARROWEST_TEXT);
	struct strbuf safe = { 0 };

	text_escape(&safe, span_of(text));
	struct span rest = strbuf_span(&safe);

	for (; lister->options->width && text_width(rest) > room; label = "") {
		struct span line = text_wrap(&rest, room);

		fprintf(lister->out, "%s%-*s%.*s\n", margin, label_width, label, SPAN_ARGS(line));
	}
	fprintf(lister->out, "%s%-*s%.*s\n", margin, label_width, label, SPAN_ARGS(rest));
	strbuf_release(&safe);
}

static void print_comment(const struct lister *lister, const char *label, const char *text)
{
	if (!lister->options->quiet)
		print_wrapped(lister, "# ", label, text);
}

static void print_item(const struct lister *lister, const char *label, const char *text)
{
	print_wrapped(lister, "  ", label, text);
}

/* It holds until the lister's text is next used. */
static const char *side_title(struct lister *lister, size_t side)
{
	size_t nr_sides = lister->sides->nr;

	strbuf_reset(&lister->text);
	strbuf_addstr(&lister->text, nr_sides == 1 ? "run" : side ? "variant" : "baseline");
	if (side && nr_sides > 2)
		strbuf_addf(&lister->text, "/%zu", side);
	return strbuf_str(&lister->text);
}

static void print_sides(struct lister *lister)
{
	for (size_t side = 0; side < lister->sides->nr; side++)
		print_comment(lister, side_title(lister, side), lister->sides->at[side].label);
}

static void print_rules(const struct lister *lister, rule_set rules)
{
	struct strbuf text = { 0 };

	for (enum pair_rule rule = 0; rule < NR_PAIR_RULES; rule++) {
		if (!(rules & RULE_BIT(rule)))
			continue;
		strbuf_reset(&text);
		strbuf_addf(&text, "%s%s: %s", rule == main_rule(rules) ? "" : "and ",
			    pair_rules[rule].title, pair_rules[rule].meaning);
		print_wrapped(lister, "", "", strbuf_str(&text));
	}
	strbuf_release(&text);
}

static bool is_on_every_side(const struct lister *lister, const struct name_match *match,
			     size_t index)
{
	const struct spelling *spelling = &match->spellings.at[index];
	size_t nr_sides = lister->sides->nr, first = index - spelling->side;

	return nr_sides > 1 && index >= spelling->side && first + nr_sides <= match->spellings.nr &&
	       match->spellings.at[first].name == spelling->name &&
	       match->spellings.at[first + nr_sides - 1].name == spelling->name;
}

/* Those that all sides have come first and once, then each side's own. */
static void print_spellings(struct lister *lister, const struct name_match *match)
{
	const struct spelling *spellings = match->spellings.at;

	for (size_t i = 0; i < match->spellings.nr; i++)
		if (!spellings[i].side && is_on_every_side(lister, match, i))
			print_item(lister, lister->sides->nr == 2 ? "both" : "all",
				   spellings[i].name);
	for (size_t side = 0; side < lister->sides->nr; side++)
		for (size_t i = 0; i < match->spellings.nr; i++)
			if (spellings[i].side == side && !is_on_every_side(lister, match, i))
				print_item(lister, side_title(lister, side), spellings[i].name);
}

static void print_match(struct lister *lister, const struct name_match *match)
{
	struct dict aliases = { 0 };
	bool shows_shared_name = false;

	print_spellings(lister, match);
	array_for_each(spelling, &match->spellings) {
		shows_shared_name |= spelling->name == match->shared.name;
		if (spelling->alias && dict_add(&aliases, span_of(spelling->alias)))
			print_item(lister, "--alias", spelling->alias);
	}
	if (!shows_shared_name)
		print_item(lister, "shown as", match->shared.name);
	if (match->shared.object && *match->shared.object)
		print_item(lister, "in", match->shared.object);
	if (match->shared.symbol)
		print_item(lister, "symbol", match->shared.symbol);
	dict_release(&aliases);
}

static void print_family(struct lister *lister, const struct comparison *comparison,
			 const struct family *family)
{
	const struct key_set *keys = &comparison->keys;
	int symbol = key_layout_find(&keys->layout, FIELD_SYMBOL);
	const struct table *table = comparison->tables.at[0];

	strbuf_reset(&lister->text);
	strbuf_addf(&lister->text, "one net row, %s: %s", family->label, family->evidence);
	print_wrapped(lister, "", "", strbuf_str(&lister->text));
	array_for_each(key, &family->keys) {
		const struct row *part = table_find_entry(table, *key);
		bool is_old =
			row_measure(part, 0, SCOPE_SELF) || row_measure(part, 0, SCOPE_INCLUSIVE);
		bool is_new =
			row_measure(part, 1, SCOPE_SELF) || row_measure(part, 1, SCOPE_INCLUSIVE);

		print_item(lister, is_old && is_new ? "both" : side_title(lister, is_new),
			   part->key[symbol]);
	}
}

static void print_counts(const struct lister *lister, const struct comparison *comparison)
{
	const struct ledger *ledger = &comparison->keys.ledger;
	struct strbuf text = { 0 };

	if (!ledger->matches.nr && !comparison->families.nr)
		print_comment(lister, "", "No name needed a rule.");
	if (lister->sides->nr == 1)
		return;
	number_format_count(&text, ledger->nr_rows_by_rule, "row");
	strbuf_addstr(&text, " paired by a rule, ");
	number_format_grouped(&text, ledger->nr_equal_rows);
	strbuf_addstr(&text, " by equal names; ");
	number_format_grouped(&text, ledger->nr_lone_rows);
	strbuf_addstr(&text, " on one side only.");
	print_comment(lister, "", strbuf_str(&text));
	strbuf_release(&text);
}

void stdio_pairs(FILE *out, const struct comparison *comparison,
		 const struct stdio_options *options)
{
	const struct ledger *ledger = &comparison->keys.ledger;
	struct lister lister = { .out = out, .options = options, .sides = &comparison->sides };
	int widest_title = (int)strlen(side_title(&lister, comparison->sides.nr - 1));
	rule_set rules = 0;

	lister.label_width = MAX(widest_title, (int)strlen("baseline"));
	print_sides(&lister);
	array_for_each(match, &ledger->matches) {
		if (ferror(out))
			break;
		if (rules && name_matches_are_one_move(match - 1, match)) {
			print_item(&lister, "symbol", match->shared.symbol);
			continue;
		}
		if (rules || !options->quiet)
			putc('\n', out);
		if (match->rules != rules)
			print_rules(&lister, match->rules);
		rules = match->rules;
		print_match(&lister, match);
	}
	array_for_each(family, &comparison->families) {
		if (rules || family > comparison->families.at || !options->quiet)
			putc('\n', out);
		print_family(&lister, comparison, family);
	}
	if (!options->quiet)
		putc('\n', out);
	print_counts(&lister, comparison);
	strbuf_release(&lister.text);
}
