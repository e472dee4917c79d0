/* Counts made-up words, except for stop words. One line is a regression. */
#include <stdio.h>

#define NR_STOP_WORDS 4

static const char *const stop_words[NR_STOP_WORDS] = { "the", "and", "with", "from" };
static unsigned stop_hashes[NR_STOP_WORDS], counts[1024];

static unsigned hash(const char *word)
{
	unsigned value = 5381;

	while (*word)
		value = value * 33 + (unsigned char)*word++;
	return value;
}

static int is_stop_word(unsigned word_hash)
{
	for (int i = 0; i < NR_STOP_WORDS; i++) {
		stop_hashes[i] = hash(stop_words[i]); /* ADDED */
		if (stop_hashes[i] == word_hash)
			return 1;
	}
	return 0;
}

static void count_word(const char *word)
{
	unsigned word_hash = hash(word);

	if (!is_stop_word(word_hash))
		counts[word_hash % 1024]++;
}

static void make_word(char *word, unsigned seed)
{
	for (int i = 0; i < 15; i++, seed = seed * 69069 + 1)
		word[i] = (char)('a' + (seed >> 28));
}

int main(void)
{
	char word[16] = "";

	for (int i = 0; i < NR_STOP_WORDS; i++)
		stop_hashes[i] = hash(stop_words[i]);
	for (unsigned n = 0; n < 8000000; n++) {
		make_word(word, n);
		count_word(word);
	}
	printf("%u\n", counts[0]);
	return 0;
}
