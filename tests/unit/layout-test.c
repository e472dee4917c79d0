/* Fitting tables and names to a width. */
#include "tests/unit/support.h"

#include "ui/column/column.h"
#include "ui/view/layout.h"
#include "ui/view/shorten.h"
#include "util/base/text.h"

#define MOST_SLOTS 12

/* Figures, then keys, and the name last. */
static size_t draw_slots(uint64_t *seed, struct slot *slots)
{
	size_t count = 1 + random_below(seed, MOST_SLOTS), nr_keys = 1 + random_below(seed, 3);

	for (size_t i = 0; i < count; i++) {
		enum slot_kind kind = i + 1 == count	     ? SLOT_NAME
				      : i + nr_keys >= count ? SLOT_KEY
							     : !random_below(seed, 5);
		int title = 3 + (int)random_below(seed, 12);

		slots[i] = (struct slot){
			.kind = kind,
			.widest = 1 + (int)random_below(seed, kind == SLOT_FIGURE ? 20 : 200),
			.compact = 1 + (int)random_below(seed, 20),
			.title = title,
			.short_title = 1 + (int)random_below(seed, (uint64_t)title),
			.pinned = kind >= SLOT_KEY || !random_below(seed, 4),
			.is_constant = kind != SLOT_NAME && !random_below(seed, 8),
			.priority = (int)random_below(seed, PRIORITY_ABOVE_ALL + 1),
			.group = kind == SLOT_FORMULA ? NULL : &slots[i],
		};
	}
	return count;
}

static void a_layout_fits_and_cuts_only_names(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 5000; round++) {
		uint64_t seed = round << 32;
		struct slot slots[MOST_SLOTS];
		size_t count = draw_slots(&seed, slots), nr_in_row = 0;
		int width = 20 + (int)random_below(&seed, 200), used = 0;
		int reported = layout_fit(slots, count, width, FIT_FOR_PEOPLE);
		const struct slot *name = &slots[count - 1];

		for (struct slot *slot = slots; slot < slots + count; slot++) {
			assert_false(slot->pinned && slot->place == PLACE_NONE);
			if (slot->place != PLACE_ROW)
				continue;
			nr_in_row++;
			used += COLUMN_GAP + slot->width;
			assert_true(slot->width >=
				    (slot->has_short_title ? slot->short_title : slot->title));
			assert_true(slot->kind >= SLOT_KEY || slot->width >= slot->widest);
		}
		assert_int_equal(reported, used);
		assert_in_range(used, 1, width);
		assert_int_equal(name->place, PLACE_ROW);
		/* The name gives way last: by then one figure is all that is left beside it. */
		assert_true(name->width >= MIN(name->widest, READABLE_OWN_NAME) || nr_in_row <= 2);
	}
}

static void check_short_forms(enum grammar grammar, const char *const *forms)
{
	const struct style style = { 0 };

	for (const char *const *form = forms; *form; form++) {
		struct shortener shortener = { grammar, BREVITY_WHOLE, &style };
		struct strbuf out = { 0 };

		shortener_apply(&shortener, span_of(forms[0]), text_width(span_of(*form)), &out);
		assert_string_equal(strbuf_str(&out), *form);
		strbuf_release(&out);
		shortener_release(&shortener);
	}
}

/* A name, and then what is left of it in just the room that each shorter form needs. */
#define FORMS(grammar, ...) \
	check_short_forms(GRAMMAR_##grammar, (const char *[]){ __VA_ARGS__, NULL })

static void decoration_goes_before_letters(void **state)
{
	(void)state;
	FORMS(FUNCTION, "bool app::io::Reader<std::pair<int, int> >::next(char*, long) const",
	      "bool app::io::Reader<…>::next(char*, long) const",
	      "bool app::io::Reader<…>::next(…)", "app::io::Reader<…>::next(…)",
	      "io::Reader<…>::next(…)", "Reader<…>::next(…)", "Reader::next", "next", "ne…");
	FORMS(FUNCTION, "std::ostream& std::operator<< <char>(std::ostream&, char)",
	      "std::operator<< <…>(…)", "std::operator<<");
	FORMS(FUNCTION, "Less::operator()(int, int) const", "Less::operator()(…)", "operator()");
	FORMS(FUNCTION, "operator new[](unsigned long)", "operator new[](…)");
	FORMS(FUNCTION, "shop::rank(int)::{lambda(long)#2}::operator()(long) const",
	      "rank::{lambda#2}::operator()");
	FORMS(FUNCTION, "(anonymous namespace)::helper(int (*)(char))", "helper");
	FORMS(FUNCTION, "<alloc::vec::Vec<u8> as core::ops::Drop>::drop", "<Vec<…> as Drop>::drop",
	      "<Vec>::drop", "drop");
	FORMS(FUNCTION, "app::parse::<String>::{{closure}}", "parse::{{closure}}");
	FORMS(FUNCTION, "example.org/app/store.(*Cache[go.shape.int]).Get", "store.(*Cache[…]).Get",
	      "Cache.Get", "Get");
	FORMS(FUNCTION, "example.org/app.Sort[go.shape.int].func1.1", "app.Sort[…].func1.1",
	      "Sort.func1.1");
	FORMS(FUNCTION, "int java.util.HashMap.hash(java.lang.Object)", "HashMap.hash(…)", "hash");
	FORMS(FUNCTION, "torch/nn/module.py(1501): _call_impl", "_call_impl");
	FORMS(FUNCTION, "tokenize (lib/text/words.py:12)", "tokenize (…)", "tokenize");
	FORMS(FUNCTION, "JS:*score /srv/app/rank.js:12:3", "JS:*score …/rank.js:12:3", "JS:*score");
	FORMS(FUNCTION, "gzip -9 big.txt", "gzip -9 big…");
	FORMS(BENCHMARK, "BenchmarkCRC/poly=IEEE/size=4kB-8", "BenchmarkCRC/IEEE/4kB-8",
	      "CRC/IEEE/4kB-8");
	FORMS(PATH, "/data/set/train/img.npz", "…/set/train/img.npz", "…/train/img.npz",
	      "…/img.npz", "img.npz");
	FORMS(OBJECT, "libstdc++.so.6.0.30", "libstdc++");
	FORMS(OBJECT, "[kernel.kallsyms]", "[kernel]");
}

static void lookalikes_keep_the_word_that_differs(void **state)
{
	static const char *const cases[][2] = {
		{ "void k::gemm<float, 5ul>(float*, long)", "k::gemm<…5ul>(…)" },
		{ "void k::gemm<float, 2ul>(float*, long)", "k::gemm<…2ul>(…)" },
		{ "parse(char const*, unsigned long)", "parse(char…)" },
		{ "parse(wchar const*, unsigned long)", "parse(wchar…)" },
		{ "__vmi_class_type_info::cast(long)", "…vmi…::cast" },
		{ "__si_class_type_info::cast(long)", "…si…::cast" },
	};
	struct shortener shortener = { GRAMMAR_FUNCTION, BREVITY_WHOLE, &(struct style){ 0 } };
	struct strbuf out = { 0 };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		shortener_learn(&shortener, span_of(cases[i][0]), 18);
	shortener_settle(&shortener);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		strbuf_reset(&out);
		shortener_apply(&shortener, span_of(cases[i][0]), 18, &out);
		assert_string_equal(strbuf_str(&out), cases[i][1]);
	}
	strbuf_release(&out);
	shortener_release(&shortener);
}

/* Names that differ in a few pieces from one model, which need not be well formed. */
static void draw_names(uint64_t *seed, struct dict *names)
{
	static const char *const pieces[] = {
		"std::", "vector<", "関数",	"e\xcc\x81", "alloc", "_",  ">",
		"(",	 ")",	    " ",	"/",	     ".",     "::", "operator",
		"[",	 "]",	    "{lambda(", "}",	     " as ",  "<",  "#2",
		"…",	 "=",	    ": ",	"Benchmark", ".so",
	};
	size_t model[40], length = 1 + random_below(seed, ARRAY_SIZE(model));
	struct strbuf name = { 0 };

	for (size_t at = 0; at < length; at++)
		model[at] = random_below(seed, ARRAY_SIZE(pieces));
	for (int i = 0; i < 30; i++) {
		size_t place = random_below(seed, length);

		model[place] = random_below(seed, ARRAY_SIZE(pieces));
		strbuf_reset(&name);
		for (size_t at = 0; at < length; at++)
			strbuf_addstr(&name, pieces[model[at]]);
		dict_add(names, strbuf_span(&name));
	}
	strbuf_release(&name);
}

static void shortened_names_fit_and_stay_apart(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 2000; round++) {
		uint64_t seed = round << 32;
		const struct style style = { .ascii = round % 7 == 0 };
		struct shortener shortener = { round % (GRAMMAR_PATH + 1),
					       round % 3 ? BREVITY_WHOLE : BREVITY_COMPACT,
					       &style };
		int width = 4 + (int)random_below(&seed, 40);
		struct dict names = { 0 }, shown = { 0 };
		struct strbuf out = { 0 };

		draw_names(&seed, &names);
		array_for_each(name, &names.keys)
			shortener_learn(&shortener, *name, width);
		shortener_settle(&shortener);
		array_for_each(name, &names.keys) {
			assert_int_equal(shortener_measure(&shortener, *name, BREVITY_WHOLE),
					 text_width(*name));
			strbuf_reset(&out);
			shortener_apply(&shortener, *name, width, &out);
			assert_in_range(text_width(strbuf_span(&out)), 0, width);
			assert_int_not_equal(mbstowcs(NULL, strbuf_str(&out), 0), (size_t)-1);
			assert_true(dict_add(&shown, strbuf_span(&out)));
		}
		strbuf_release(&out);
		dict_release(&names);
		dict_release(&shown);
		shortener_release(&shortener);
	}
}

TEST_MAIN(cmocka_unit_test(a_layout_fits_and_cuts_only_names),
	  cmocka_unit_test(decoration_goes_before_letters),
	  cmocka_unit_test(lookalikes_keep_the_word_that_differs),
	  cmocka_unit_test(shortened_names_fit_and_stay_apart))
