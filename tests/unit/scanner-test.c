/* The fast ways of reading a record must agree with the plain ones. */
#include "tests/unit/support.h"

#include "util/input/trace-event.h"

#include <stdio.h>

#define PADDING (3 * SHAPE_TEXT)

static const char *const records[] = {
	"{\"id\":39,\"name\":\"write\",\"cat\":\"POSIX\",\"ts\":1798196438115512,\"ph\":\"X\","
	"\"args\":{\"hhash\":\"6882804a826580cd\",\"ret\":-1,\"level\":1.5e+3}}",
	"{\"id\":\"39\",\"name\":\"a name that is longer than one vector of bytes\",\"args\":[1]}",
	"{ \"args\" : {\"size\": {\"a\": [1,\n2]}, \"ret\": null,},\r\n"
	"                                        \"dur\": 7, \"name\": \"\", \"name\": \"again\" }",
	"{\"id\":39,\"args\":{}}",
};

/* Returns whether it matched. */
static bool check_matcher(shape_matcher *match, struct shapes *shapes, struct span text)
{
	struct json fast = json_scan(text), plain = fast;
	struct trace_event found = { 0 }, expected;

	if (!match(shapes, &fast, found.slots))
		return false;
	trace_event_parse(&plain, NULL, &expected);
	assert_int_equal(plain.state, JSON_OK);
	assert_ptr_equal(fast.at, plain.at);
	assert_int_equal(fast.newlines, plain.newlines);
	for (size_t i = 0; i < ARRAY_SIZE(found.slots); i++) {
		assert_int_equal(found.slots[i].type, expected.slots[i].type);
		assert_ptr_equal(found.slots[i].text.at, expected.slots[i].text.at);
		assert_int_equal(found.slots[i].text.len, expected.slots[i].text.len);
	}
	return true;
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
		assert_true(check_matcher(shapes_best_matcher(), &shapes, strbuf_span(&text)));
		for (size_t change = 0; change < strlen(records[i]) * 256; change++) {
			set_padded(&text, records[i]);
			text.at[change / 256] = (char)(change % 256);
			assert_int_equal(
				check_matcher(shapes_best_matcher(), &shapes, strbuf_span(&text)),
				check_matcher(shapes_match_scalar, &shapes, strbuf_span(&text)));
		}
		set_padded(&text, records[i]);
		for (size_t len = 1; len < text.len; len++) {
			char *cut = array_clone(text.at, len);

			check_matcher(shapes_best_matcher(), &shapes, (struct span){ cut, len });
			free(cut);
		}
	}
	strbuf_release(&text);
	shapes_release(&shapes);
}

static void whole_numbers_of_every_length_are_exact(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int i = 0; i < 20000; i++) {
		uint64_t value = random_below(&seed, UINT64_MAX) >> random_below(&seed, 64);
		char text[24];
		int len = snprintf(text, sizeof(text), "%ju", (uintmax_t)value);
		number parsed;

		assert_true(number_parse(span_of(text), &parsed) && parsed == value);
		text[random_below(&seed, (uint64_t)len)] = "/:?@x \xb5"[i % 7];
		assert_false(number_parse(span_of(text), &parsed));
	}
}

TEST_MAIN(cmocka_unit_test(shapes_agree_with_the_parser_on_every_changed_byte),
	  cmocka_unit_test(whole_numbers_of_every_length_are_exact))
