// Two benchmarks. With -DSLOW, BM_Join copies its result for every word.
#include <algorithm>
#include <benchmark/benchmark.h>
#include <string>
#include <vector>

static void BM_Join(benchmark::State &state)
{
	for (auto _ : state) {
		std::string line;

		for (int i = 0; i < 200; i++)
#ifdef SLOW
			line = line + "word ";
#else
			line += "word ";
#endif
		benchmark::DoNotOptimize(line);
	}
}
BENCHMARK(BM_Join);

static void BM_Sort(benchmark::State &state)
{
	std::vector<unsigned> numbers(1000);

	for (auto _ : state) {
		std::generate(numbers.begin(), numbers.end(), [n = 1u]() mutable { return n *= 69069; });
		std::sort(numbers.begin(), numbers.end());
		benchmark::DoNotOptimize(numbers);
	}
}
BENCHMARK(BM_Sort);

BENCHMARK_MAIN();
