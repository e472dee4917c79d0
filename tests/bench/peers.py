"""Times dft-diff beside its peers and against itself, after checking that the answers agree.

Arguments choose benchmarks by name; without any, all run.
"""

import sys

import growth
import profiles
import traces

BENCHMARKS = {benchmark.__name__.removeprefix("bench_"): benchmark
              for part in (traces, profiles, growth) for benchmark in part.BENCHMARKS}

if __name__ == "__main__":
    if not BENCHMARKS.keys() >= set(sys.argv[1:]):
        sys.exit("The benchmarks are: " + ", ".join(BENCHMARKS))
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
