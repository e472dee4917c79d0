#include "tests/unit/support.h"

#include "ui/view/layout.h"
#include "ui/view/shorten.h"
#include "util/base/text.h"

#define MOST_SLOTS 12

static size_t draw_slots(uint64_t *seed, struct slot *slots)
{
	size_t count = 1 + random_below(seed, MOST_SLOTS);

	for (size_t i = 0; i < count; i++) {
		bool is_name = !random_below(seed, 4);

		slots[i] = (struct slot){
			.natural = 1 + (int)random_below(seed, is_name ? 200 : 20),
			.is_name = is_name,
			.is_minor = random_below(seed, 2),
			.pinned = is_name || !random_below(seed, 4),
			.priority = (int)random_below(seed, 5),
			.group = &slots[i],
		};
	}
	return count;
}

static void a_layout_meets_any_width_that_it_can(void **state)
{
	(void)state;
	for (uint64_t round = 0; round < 5000; round++) {
		uint64_t seed = round << 32;
		struct slot slots[MOST_SLOTS];
		size_t count = draw_slots(&seed, slots);
		int width = 1 + (int)random_below(&seed, 220), least = 0, natural = 0, used = 0;
		int reported = layout_fit(slots, count, width, FIT_SHORTEN | FIT_DROP);

		for (struct slot *slot = slots; slot < slots + count; slot++) {
			natural += COLUMN_GAP + slot->natural;
			if (slot->pinned)
				least += COLUMN_GAP + MIN(slot->natural, slot->is_name ? 8 : 200);
			if (!slot->dropped)
				used += COLUMN_GAP + slot->width;
			assert_false(slot->pinned && slot->dropped);
			assert_true(slot->is_name ? slot->width <= slot->natural
						  : slot->width == slot->natural);
		}
		assert_int_equal(reported, used);
		assert_true(used <= width || least > width);
		assert_true(used == natural || natural > width);
	}
}

static void shortened_names_fit_and_stay_apart(void **state)
{
	static const char *const pieces[] = {
		"std::", "vector<", "関数", "e\xcc\x81", "alloc", "_"
	};
	const struct style style = { 0 };

	(void)state;
	for (uint64_t round = 0; round < 1000; round++) {
		uint64_t seed = round << 32;
		struct strbuf names[2] = { 0 }, cut[2] = { 0 };
		struct shortener shortener = { 0 };
		size_t length = 5 + random_below(&seed, 40), differs = random_below(&seed, length);
		int width = 5 + (int)random_below(&seed, 40);

		for (size_t at = 0; at < length; at++) {
			const char *piece = pieces[random_below(&seed, ARRAY_SIZE(pieces))];

			for (int i = 0; i < 2; i++)
				strbuf_addstr(&names[i], at != differs ? piece : i ? "X" : "Y");
		}
		for (int i = 0; i < 2; i++)
			shortener_learn(&shortener, strbuf_span(&names[i]), width, &style);
		for (int i = 0; i < 2; i++) {
			shortener_apply(&shortener, strbuf_span(&names[i]), width, &style, &cut[i]);
			assert_in_range(text_width(strbuf_span(&cut[i])), 1, width);
			assert_int_not_equal(mbstowcs(NULL, strbuf_str(&cut[i]), 0), (size_t)-1);
		}
		assert_string_not_equal(strbuf_str(&cut[0]), strbuf_str(&cut[1]));
		for (int i = 0; i < 2; i++) {
			strbuf_release(&names[i]);
			strbuf_release(&cut[i]);
		}
		shortener_release(&shortener);
	}
}

TEST_MAIN(cmocka_unit_test(a_layout_meets_any_width_that_it_can),
	  cmocka_unit_test(shortened_names_fit_and_stay_apart))
