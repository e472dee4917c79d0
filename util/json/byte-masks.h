/*
 * Tests of 64 bytes at once, which give a bit for each byte. Each is written for any CPU, and again
 * with AVX2 and with AVX-512.
 */
#ifndef UTIL_JSON_BYTE_MASKS_H
#define UTIL_JSON_BYTE_MASKS_H

#include "util/json/json.h"

#include <endian.h>

struct byte_masks {
	uint64_t (*same)(const char *at, const char *other);
	uint64_t (*equal)(const char *at, char c);
	uint64_t (*words)(const char *at); /* as json_is_word_character() */
};

/* The compiler gives these what every CPU of the target has: SSE2, or NEON. */
typedef uint8_t bytes16 __attribute__((vector_size(16)));
typedef uint64_t halves16 __attribute__((vector_size(16)));

static inline bytes16 portable_load(const char *at)
{
	bytes16 bytes;

	memcpy(&bytes, at, sizeof(bytes));
	return bytes;
}

/* A product gathers one bit of each byte in its top byte. */
static inline uint64_t portable_bits(halves16 flags)
{
	const uint64_t ones = 0x0101010101010101, gather = 0x0102040810204080;

	return (le64toh(flags[0]) & ones) * gather >> 56 |
	       (le64toh(flags[1]) & ones) * gather >> 56 << 8;
}

static inline uint64_t portable_same(const char *at, const char *other)
{
	uint64_t mask = 0;

	for (int i = 0; i < 64; i += 16)
		mask |= portable_bits((halves16)(portable_load(at + i) == portable_load(other + i)))
			<< i;
	return mask;
}

static inline uint64_t portable_equal(const char *at, char c)
{
	uint64_t mask = 0;

	for (int i = 0; i < 64; i += 16)
		mask |= portable_bits((halves16)(portable_load(at + i) == (uint8_t)c)) << i;
	return mask;
}

static inline uint64_t portable_words(const char *at)
{
	uint64_t mask = 0;

	for (int i = 0; i < 64; i += 16) {
		bytes16 c = portable_load(at + i);

		mask |= portable_bits((halves16)((c - '0' <= 9) | ((c | 0x20) - 'a' <= 'z' - 'a') |
						 (c == '-') | (c == '.') | (c == '+')))
			<< i;
	}
	return mask;
}

#define PORTABLE_MASKS ((struct byte_masks){ portable_same, portable_equal, portable_words })

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

/* A byte is a word character if its low half and its high half have a group in common. */
enum word_group {
	GROUP_SIGN = 1,
	GROUP_DIGIT = 2,
	GROUP_A_TO_O = 4,
	GROUP_P_TO_Z = 8,
};

static inline __m128i groups_by_low_half(void)
{
	const char letter = GROUP_A_TO_O | GROUP_P_TO_Z;
	const char any = GROUP_DIGIT | GROUP_A_TO_O | GROUP_P_TO_Z;
	const char sign = GROUP_SIGN | GROUP_A_TO_O;

	return _mm_setr_epi8(GROUP_DIGIT | GROUP_P_TO_Z, any, any, any, any, any, any, any, any,
			     any, letter, sign, GROUP_A_TO_O, sign, sign, GROUP_A_TO_O);
}

static inline __m128i groups_by_high_half(void)
{
	return _mm_setr_epi8(0, 0, GROUP_SIGN, GROUP_DIGIT, GROUP_A_TO_O, GROUP_P_TO_Z,
			     GROUP_A_TO_O, GROUP_P_TO_Z, 0, 0, 0, 0, 0, 0, 0, 0);
}

AVX2 static inline __m256i avx2_load(const char *at)
{
	return _mm256_loadu_si256((const __m256i *)at);
}

AVX2 static inline uint64_t avx2_compare(__m256i a, __m256i b)
{
	return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b));
}

AVX2 static inline uint64_t avx2_same(const char *at, const char *other)
{
	return avx2_compare(avx2_load(at), avx2_load(other)) |
	       avx2_compare(avx2_load(at + 32), avx2_load(other + 32)) << 32;
}

AVX2 static inline uint64_t avx2_equal(const char *at, char c)
{
	return avx2_compare(avx2_load(at), _mm256_set1_epi8(c)) |
	       avx2_compare(avx2_load(at + 32), _mm256_set1_epi8(c)) << 32;
}

AVX2 static inline __m256i avx2_groups(__m256i bytes)
{
	__m256i high = _mm256_srli_epi16(bytes, 4) & _mm256_set1_epi8(0xf);

	return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(groups_by_low_half()), bytes) &
	       _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(groups_by_high_half()), high);
}

AVX2 static inline uint64_t avx2_words(const char *at)
{
	return ~(avx2_compare(avx2_groups(avx2_load(at)), _mm256_setzero_si256()) |
		 avx2_compare(avx2_groups(avx2_load(at + 32)), _mm256_setzero_si256()) << 32);
}

#define AVX2_MASKS ((struct byte_masks){ avx2_same, avx2_equal, avx2_words })

#define AVX512 __attribute__((target("avx512bw,bmi,bmi2,popcnt")))

AVX512 static inline uint64_t avx512_same(const char *at, const char *other)
{
	return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(at), _mm512_loadu_si512(other));
}

AVX512 static inline uint64_t avx512_equal(const char *at, char c)
{
	return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(at), _mm512_set1_epi8(c));
}

AVX512 static inline uint64_t avx512_words(const char *at)
{
	__m512i bytes = _mm512_loadu_si512(at);
	__m512i high = _mm512_srli_epi16(bytes, 4) & _mm512_set1_epi8(0xf);

	return _mm512_test_epi8_mask(
		_mm512_shuffle_epi8(_mm512_broadcast_i32x4(groups_by_low_half()), bytes),
		_mm512_shuffle_epi8(_mm512_broadcast_i32x4(groups_by_high_half()), high));
}

#define AVX512_MASKS ((struct byte_masks){ avx512_same, avx512_equal, avx512_words })
#endif

#endif
