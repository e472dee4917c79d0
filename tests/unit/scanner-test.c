/* The fast ways of reading a record must agree with the plain ones. */
#include "tests/unit/support.h"

#include "util/base/digits.h"
#include "util/input/format/trace/event.h"

#include <stdio.h>

#define PADDING (2 * SHAPE_BLOCK)

static const char *const records[] = {
	"{\"id\":39,\"name\":\"write\",\"cat\":\"POSIX\",\"ts\":1798196438115512,\"ph\":\"X\","
	"\"args\":{\"hhash\":\"6882804a826580cd\",\"ret\":-1,\"level\":1.5e+3}}",
	"{\"id\":\"39\",\"name\":\"a name that is longer than one vector of bytes\",\"args\":[1]}",
	"{ \"args\" : {\"size\": {\"a\": [1,\n2]}, \"ret\": null,},\r\n"
	"                                        \"dur\": 7, \"name\": \"\", \"name\": \"again\" }",
	"{\"id\":39,\"args\":{}}",
	"{\"name\":\"{a\\\"b\\\\}\\u00e9\",\"args\":{\"fname\":\"/data/\xc3\xa9_1.npz\"}}",
};

static bool recognises(const struct shape_matcher *matcher, struct shapes *shapes, struct span text,
		       struct sighting *seen)
{
	return matcher->sight(shapes, text, seen, 1) && matcher->recognise(shapes, seen, 1);
}

/* Returns whether it matched. */
static bool check_matcher(const struct shape_matcher *matcher, struct shapes *shapes,
			  struct span text)
{
	struct sighting seen;
	struct json json = json_scan(text);
	struct trace_event expected;

	if (!recognises(matcher, shapes, text, &seen))
		return false;
	const struct shape *shape = seen.shape;

	trace_event_parse(&json, NULL, &expected);
	assert_int_equal(json.state, JSON_OK);
	assert_int_equal(shape->len, expected.text.len);
	assert_true(expected.text.len + SHAPE_SLACK <= text.len);
	assert_int_equal(shape->newlines, json.newlines);
	for (size_t i = 0; i < SHAPE_SLOTS; i++) {
		struct json_value found = shape_value(shape, text.at, i);

		assert_int_equal(found.type, expected.slots[i].type);
		assert_int_equal(found.text.len, expected.slots[i].text.len);
		assert_true(!found.type || found.text.at == expected.slots[i].text.at);
	}
	return true;
}

static bool check_matchers(struct shapes *shapes, struct span text)
{
	bool matched = check_matcher(shape_matchers(), shapes, text);

	for (const struct shape_matcher *other = shape_matchers() + 1; other->name; other++)
		assert_int_equal(check_matcher(other, shapes, text), matched);
	return matched;
}

static void set_padded(struct strbuf *text, const char *record)
{
	strbuf_reset(text);
	strbuf_addstr(text, record);
	strbuf_repeat(text, " ", PADDING);
}

static void shapes_agree_with_the_parser_on_every_changed_byte(void **state)
{
	struct shapes shapes = { 0 };
	struct strbuf text = { 0 };
	struct trace_event event;

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(records); i++) {
		set_padded(&text, records[i]);
		struct json json = json_scan(strbuf_span(&text));

		trace_event_parse(&json, &shapes, &event);
		assert_true(check_matchers(&shapes, strbuf_span(&text)));
		for (size_t change = 0; change < strlen(records[i]) * 256; change++) {
			set_padded(&text, records[i]);
			text.at[change / 256] = (char)(change % 256);
			check_matchers(&shapes, strbuf_span(&text));
		}
		set_padded(&text, records[i]);
		for (size_t len = 1; len < text.len; len++) {
			char *cut = array_clone(text.at, len);

			check_matchers(&shapes, (struct span){ cut, len });
			free(cut);
		}
	}
	strbuf_release(&text);
	shapes_release(&shapes);
}

/* The note that the record gets, after which `next` is set for it. */
static uint64_t swap_note(struct shapes *shapes, const char *record, uint64_t next)
{
	struct strbuf text = { 0 };
	struct trace_event event;
	struct sighting seen;

	set_padded(&text, record);
	struct json json = json_scan(strbuf_span(&text));

	trace_event_parse(&json, shapes, &event);
	assert_true(recognises(shape_matchers(), shapes, strbuf_span(&text), &seen));
	shape_set_note(shapes, &seen, next);
	strbuf_release(&text);
	return seen.note;
}

static void a_note_lasts_until_a_telling_value_changes(void **state)
{
	struct shapes shapes = { .telling = 1U << TRACE_SLOT(name) };

	(void)state;
	assert_int_equal(swap_note(&shapes, "{\"name\":\"read\",\"dur\":10}", 1), 0);
	assert_int_equal(swap_note(&shapes, "{\"name\":\"read\",\"dur\":11}", 2), 1);
	assert_int_equal(swap_note(&shapes, "{\"name\":\"read\",\"dur\":12}", 3), 2);
	assert_int_equal(swap_note(&shapes, "{\"name\":\"reap\",\"dur\":12}", 4), 0);
	assert_int_equal(swap_note(&shapes, "{\"name\":\"reap\",\"dur\":13}", 5), 4);
	shapes.era++;
	assert_int_equal(swap_note(&shapes, "{\"name\":\"reap\",\"dur\":14}", 6), 0);
	shapes_release(&shapes);
}

static void whole_numbers_of_every_length_are_exact(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int i = 0; i < 20000; i++) {
		uint64_t value = random_below(&seed, UINT64_MAX) >> random_below(&seed, 64);
		char text[32] = { 0 };
		int len = snprintf(text, sizeof(text), "%ju", (uintmax_t)value);
		uint64_t whole = 0;
		number parsed;

		assert_true(number_parse(span_of(text), &parsed) && parsed == value);
		assert_int_equal(digits_parse_padded(span_of(text), &whole) && whole == value,
				 len <= MOST_DIGITS);
		text[random_below(&seed, (uint64_t)len)] = "/:?@x \xb5"[i % 7];
		assert_false(number_parse(span_of(text), &parsed));
		assert_false(digits_parse_padded(span_of(text), &whole));
	}
}

static void thousandths_have_up_to_three_decimals(void **state)
{
	static const struct {
		char text[32];
		uint64_t value;
	} good[] = {
		{ "7", 7000 },
		{ "7.5", 7500 },
		{ "0.05", 50 },
		{ "12.345", 12345 },
		{ "9999999999999999.999", 9999999999999999999U },
	};
	static const char bad[][32] = { "",	".",	 ".5",	  "5.",	 "1.2345",
					"-1.5", "1.5e3", "1.2.3", "1e3", "99999999999999999" };
	uint64_t value = 0;

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(good); i++) {
		assert_true(digits_parse_thousandths(span_of(good[i].text), &value));
		assert_int_equal(value, good[i].value);
	}
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_false(digits_parse_thousandths(span_of(bad[i]), &value));
}

TEST_MAIN(cmocka_unit_test(shapes_agree_with_the_parser_on_every_changed_byte),
	  cmocka_unit_test(a_note_lasts_until_a_telling_value_changes),
	  cmocka_unit_test(thousandths_have_up_to_three_decimals),
	  cmocka_unit_test(whole_numbers_of_every_length_are_exact))
