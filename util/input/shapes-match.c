/* The walk along a shape is written once, and compiled with each set of byte tests. */
#include "util/input/shapes.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define TRUSTED_STREAK 32
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Each may look at SHAPE_TEXT bytes, and the last two count no further. */
struct byte_tests {
	bool (*has_text)(const char *at, const struct shape_step *step);
	size_t (*string_len)(const char *at); /* up to a quote, a backslash, a newline or NUL */
	size_t (*word_len)(const char *at);
};

/* The end of a run of any length, or NULL if that is too near `end` to look at. */
ALWAYS_INLINE const char *run_end(size_t (*measure)(const char *), struct shape_step *step,
				  const char *at, const char *end)
{
	size_t len = measure(at);

	/* Reading the length again, not using its equal, lets the CPU run ahead of the test. */
	if (step->streak >= TRUSTED_STREAK && len == step->usual_len)
		return at + *(volatile uint8_t *)&step->usual_len;
	step->streak =
		(uint8_t)((step->streak + 1) * (len == step->usual_len) * (len < SHAPE_TEXT));
	step->usual_len = (uint8_t)len;
	for (; len == SHAPE_TEXT; len = measure(at)) {
		at += SHAPE_TEXT;
		if (end - at < SHAPE_TEXT)
			return NULL;
	}
	return at + len;
}

static const char *read_nested(const char *bracket, struct json *walk, struct json_value *value)
{
	struct json json = json_scan(span_between(bracket, walk->end));

	*value = json_read_value(&json);
	if (json.state != JSON_OK)
		return NULL;
	walk->newlines += json.newlines;
	return json.at;
}

/* Takes what follows the step's text. Returns its end, or NULL if it is something else. */
ALWAYS_INLINE const char *read_part(struct byte_tests tests, struct shape_step *step,
				    const char *at, struct json *walk, struct json_value *slot)
{
	const char *end = at;

	if (step->part == PART_WORD) {
		end = run_end(tests.word_len, step, at, walk->end);
		if (!end || end == at)
			return NULL;
		*slot = (struct json_value){ JSON_WORD, span_between(at, end) };
	} else if (step->part == PART_STRING) {
		end = run_end(tests.string_len, step, at, walk->end);
		if (!end || *end != '"')
			return NULL;
		*slot = (struct json_value){ JSON_STRING, span_between(at, end) };
	} else if (step->part == PART_OPENED) {
		*slot = (struct json_value){ JSON_OBJECT, { at - 1, 1 } };
	} else if (step->part == PART_CLOSED) {
		slot->text.len = (size_t)(at - slot->text.at);
	} else if (step->part == PART_NESTED) {
		end = read_nested(at - 1, walk, slot);
	}
	return end;
}

ALWAYS_INLINE bool match(struct byte_tests tests, struct shapes *shapes, struct json *json,
			 struct json_value *slots)
{
	struct shape_step *step = shapes->first;
	struct json walk = { .end = json->end };
	struct json_value unwanted = { 0 };
	const char *at = json->at;
	unsigned newlines = 0;

	while (step && json->end - at >= 2L * SHAPE_TEXT) {
		const char *end =
			!tests.has_text(at, step)
				? NULL
				: read_part(tests, step, at + step->len, &walk,
					    step->slot == NO_SLOT ? &unwanted : &slots[step->slot]);

		if (!end) {
			step = step->other;
			continue;
		}
		at = end;
		newlines += step->newlines;
		if (step->part == PART_END) {
			json->at = at;
			json->newlines += newlines + walk.newlines;
			return true;
		}
		step = step->next;
	}
	return false;
}

ALWAYS_INLINE bool scalar_has_text(const char *at, const struct shape_step *step)
{
	return !memcmp(at, step->text, step->len);
}

ALWAYS_INLINE size_t scalar_string_len(const char *at)
{
	size_t len = 0;

	while (len < SHAPE_TEXT && at[len] != '"' && at[len] != '\\' && at[len] != '\n' && at[len])
		len++;
	return len;
}

ALWAYS_INLINE size_t scalar_word_len(const char *at)
{
	size_t len = 0;

	while (len < SHAPE_TEXT && json_is_word_character(at[len]))
		len++;
	return len;
}

bool shapes_match_scalar(struct shapes *shapes, struct json *json, struct json_value *slots)
{
	return match((struct byte_tests){ scalar_has_text, scalar_string_len, scalar_word_len },
		     shapes, json, slots);
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi")))

AVX2 static inline __m256i load(const char *at)
{
	return _mm256_loadu_si256((const __m256i *)at);
}

AVX2 static inline __m256i equal(__m256i bytes, char c)
{
	return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(c));
}

AVX2 static inline uint32_t bits(__m256i flags)
{
	return (uint32_t)_mm256_movemask_epi8(flags);
}

AVX2 static inline bool avx2_has_text(const char *at, const struct shape_step *step)
{
	return !(step->text_mask & ~bits(_mm256_cmpeq_epi8(load(at), load(step->text))));
}

AVX2 static inline size_t avx2_string_len(const char *at)
{
	__m256i bytes = load(at);

	return _tzcnt_u32(bits(equal(bytes, '"') | equal(bytes, '\\') | equal(bytes, '\n') |
			       equal(bytes, '\0')));
}

AVX2 static inline size_t avx2_word_len(const char *at)
{
	__m256i bytes = load(at);

	/* A byte belongs if its low half and its high half have a group in common. */
	enum {
		SIGN = 1,
		DIGIT = 2,
		A_TO_O = 4,
		P_TO_Z = 8,
		LETTER = A_TO_O | P_TO_Z,
		ANY = DIGIT | LETTER
	};
	__m128i by_low =
		_mm_setr_epi8(DIGIT | P_TO_Z, ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY, LETTER,
			      SIGN | A_TO_O, A_TO_O, SIGN | A_TO_O, SIGN | A_TO_O, A_TO_O);
	__m128i by_high = _mm_setr_epi8(0, 0, SIGN, DIGIT, A_TO_O, P_TO_Z, A_TO_O, P_TO_Z, 0, 0, 0,
					0, 0, 0, 0, 0);
	__m256i high = _mm256_srli_epi16(bytes, 4) & _mm256_set1_epi8(0xf);

	return _tzcnt_u32(
		bits(equal(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(by_low), bytes) &
				   _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(by_high), high),
			   0)));
}

AVX2 __attribute__((flatten)) static bool match_avx2(struct shapes *shapes, struct json *json,
						     struct json_value *slots)
{
	return match((struct byte_tests){ avx2_has_text, avx2_string_len, avx2_word_len }, shapes,
		     json, slots);
}
#endif

shape_matcher *shapes_best_matcher(void)
{
#ifdef __x86_64__
	if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi"))
		return match_avx2;
#endif
	return shapes_match_scalar;
}
