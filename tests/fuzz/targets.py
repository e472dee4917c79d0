"""What is fuzzed: for each parser, the command lines that reach it. fuzzer.c explains the @ words.

They run in a folder that holds `few.pfw` and `few.folded`, the `app` of tests/data/perf in
`binaries`, and a link to the input as `mutated/app`.
"""

from product import DATA

PERF = DATA / "perf"
INPUT_PATH = "/dev/fd/100"
SYMBOLS = ["--symfs", "binaries,flat", "--force"]
FORMATS = ["json", "table", "csv", "markdown"]
WITH_STACKS = [["--children", "--tree", "callers", "--depth", "3"], ["--format", "svg"]]


def reading(name, *more, word="@file", always=()):
    """Alone, against itself, as the sides that it holds, and with `more` flags."""
    start = [*(["--input-format", name] if name else []), *always]
    return [[*start, "--report", "--format", form, word] for form in FORMATS[:2]] + [
        [*start, word, "--metric", "all"],
        [*start, word, word, "--format", FORMATS[2], "--metric", "all", "--columns",
         "+cohen,p50,extents,summary,formula,ci,u-test"],
        *([*start, "--report", *flags, word] for flags in more)]


def on_traces(*flags):
    return [*flags, "few.pfw", "few.pfw"]


TARGETS = {
    "detection": [["--report", "@file"]],
    "dftracer": reading("dftracer", *WITH_STACKS, ["-s", "file,host,rank,args.ret"],
                        ["--query", "r.exec ~ 'a' or args.a.b > 1"],
                        ["--preset", "dlio", "-t", "5"]),
    "chrome": reading("chrome", *WITH_STACKS, ["-s", "pid,tid,host,args.detail"]),
    "perf": reading("perf", *WITH_STACKS, ["-s", "comm,pid,cpu,srcline,parent"],
                    ["--time", "10%-80%"], always=SYMBOLS),
    "perf-script": reading("perf-script", *WITH_STACKS, ["-s", "comm,pid,cpu,parent"]),
    "folded": reading("folded", *WITH_STACKS, ["--format", "html"]),
    "pprof": reading("pprof", *WITH_STACKS, ["-s", "dso,srcline,parent"]),
    "summary": reading(None, *WITH_STACKS, ["--query", "name == 'read'"], word="@summary"),
    "exegesis": reading("exegesis", ["-s", "cluster"], ["-s", "cluster", "--clustering", "naive"]),
    **{name: reading(name, ["-s", "name,rank"])
       for name in ["rapidsmpf-json", "rapidsmpf-binary", "rapidsmpf-report"]},
    **{name: reading(name, ["--format", FORMATS[3]])
       for name in ["google-benchmark", "google-benchmark-console", "hyperfine", "go-bench",
                    "perf-stat-csv", "perf-stat-json"]},
    "query": [on_traces("--query", "@text"), ["--query", "@text", "--report", "few.folded"]],
    "expression": [on_traces("--define", "@text", "-F", "--columns", "x"),
                   on_traces("--define", "@text", "--format", "json"),
                   on_traces("--columns", "@text")],
    "config": [on_traces("--config", "@config", "--format", form)
               for form in ["table", "json", "arrow"]],
    "perfconfig": [[*SYMBOLS, str(PERF / "pipe.data"), str(PERF / "pipe.data")]],
    "symbol-lists": [["@symbol-lists"]],
    # No unwinding: that is libdw's parser, and tests/data/findings has what slows it down.
    "elf": [["--symfs", "mutated,flat", "--report", *flags, str(PERF / "dwarf.data")]
            for flags in [[], ["-s", "srcline"]]],
}

SETTINGS = {
    "perfconfig": {"PERF_CONFIG": INPUT_PATH},
    # libelf 0.188 leaks by itself when libdw reads a damaged section header.
    "elf": {"ASAN_OPTIONS": "detect_leaks=0"},
}

# Seeds for the parsers whose input is no file in the tests.
TEXTS = {
    "query": ["name in ['read', 'write'] and not (args.ret >= -1.5e3 or cat != \"POSIX\")",
              "name like 'r%d_' or r.fpath !~* '^/(a|b)+$' or 'x' not in symbol or ok == true"],
    "expression": ["x=(v.mean - b.p95) / sqrt(abs(B * V) + 1)", "x:ns=v * 2 - b.count / 0.5",
                   "+wdiff:1,2.5,p99.9,formula"],
    "perfconfig": ['[diff]\n\tcompute = "ratio" # why\n\torder = 1\n[hist]\npercentage=relative\n'],
    "symbol-lists": ["ffffffff81000000 T _text\nffffffffc0001000 t probe\t[ext4]\n"
                     "7f00 20 jitted\n"],
}
