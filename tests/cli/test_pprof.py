"""pprof profiles, which the tests encode themselves."""

import gzip
import random
import struct
import subprocess

import pytest
from product import DFT_DIFF, environment, error, report, table, values, write
from protobuf import field, message, varint

CPU = [("samples", "count"), ("cpu", "nanoseconds")]


def profile(samples, types=CPU, order=(1, 2, 3, 4, 5, 6), header=()):
    """A sample is (stack, values, labels...). A stack reads "leaf inlined+caller root", where "?"
    has no symbol. Numbers are packed in every other sample, and ids are sparse."""
    strings, functions, locations = [""], {}, {}

    def text(string):
        if string not in strings:
            strings.append(string)
        return strings.index(string)

    def numbers(tag, items, packed):
        if packed:
            return field(tag, b"".join(map(varint, items)))
        return b"".join(field(tag, item) for item in items)

    def label(key, value):
        return message(text(key), *([0, value] if isinstance(value, int) else [text(value)]))

    def lines(names):
        return b"".join(field(4, message(functions.setdefault(name, 7 * len(functions) + 7),
                                         len(name))) for name in names.split("+") if name != "?")

    parts = {1: [message(text(name), text(unit)) for name, unit in types], 2: []}
    for i, (stack, amounts, *labels) in enumerate(samples):
        ids = [locations.setdefault(names, 2**40 + len(locations)) for names in stack.split()]
        parts[2].append(numbers(1, ids, i % 2) + numbers(2, amounts, i % 2) +
                        b"".join(field(3, label(*pair)) for pair in labels))
    parts[3] = [message(9, 0, 0, 0, text("/bin/app"), text("0123456789abcdef"))]
    parts[4] = [message(number, 9, 0) + lines(names) for names, number in locations.items()]
    parts[5] = [message(number, text(name), 0, text(f"/src/{name}.go"))
                for name, number in functions.items()]
    start = b"".join(field(tag, text(value)) for tag, value in header)
    parts[6] = [string.encode() for string in strings]
    return start + b"".join(field(tag, part) for tag in order for part in parts[tag])


SAMPLES = [("leaf+work main", [3, 30], ("phase", "load")), ("work main", [2, 20], ("size", -5)),
           ("? main", [1, 10], ("phase", "a"), ("phase", "b"))]


@pytest.fixture
def path(tmp_path):
    return write(tmp_path / "p", gzip.compress(profile(SAMPLES)))


@pytest.mark.parametrize("order", [(1, 2, 3, 4, 5, 6), (6, 5, 4, 3, 2, 1), (4, 2, 6, 1, 5, 3)])
def test_inlined_frames_in_any_order_of_fields(tmp_path, order):
    path = write(tmp_path / "p", profile(SAMPLES, order=order))
    flat = report("--report", path)
    assert (table(flat)["metric"], table(flat)["unit"]) == ("cpu", "ns")
    assert values(flat) == {"leaf": 30, "work": 20, "[app]": 10}
    assert values(flat, field="count") == {"leaf": 3, "work": 2, "[app]": 1}
    assert values(report("--report", "--children", path)) == {
        "main": 60, "work": 50, "leaf": 30, "[app]": 10}


@pytest.mark.parametrize("key, expected", [
    ("dso,symbol", {"app/leaf": 30, "app/work": 20, "app/[unresolved]": 10}),
    ("srcline", {"leaf.go:4": 30, "work.go:4": 20, "[app]": 10}),
    ("parent", {"work": 30, "main": 30}),
    ("args.phase,args.size", {"load/": 30, "/-5": 20, "a, b/": 10})])
def test_keys(path, key, expected):
    assert values(report("--report", "-s", key, path)) == expected


@pytest.mark.parametrize("one, other, factor", [
    ("milliseconds", "millisecond", 1), ("second", "Nanoseconds", 10**9), ("hours", "s", 3600),
    ("\u03bcs", "nanosecond", 1000), ("byte", "bytes", 1), ("kB", "byte", 1024), ("", "counts", 1)])
def test_spellings_of_a_unit_pair(tmp_path, one, other, factor):
    document = report(write(tmp_path / "a", profile([("f", [2])], [("wall", one)])),
                      write(tmp_path / "b", profile([("f", [2 * factor])], [("wall", other)])))
    assert table(document)["rows"][0]["vs"][0]["ratio"] == 1


def test_default_type_units_and_zeros(tmp_path):
    types = [("space", "kilobytes"), ("delay", "milliseconds"), ("locks", "count")]
    path = write(tmp_path / "p", profile([("a", [2, 3, 0]), ("b", [0, -1, 2**62 + 1])], types,
                                         header=[(14, "delay")]))
    document = report("--report", "--metric", "all", path)
    assert [(t["metric"], t["unit"], values(document, t["metric"])) for t in document["tables"]] \
        == [("delay", "ns", {"a": 3e6, "b": -1e6}), ("space", "bytes", {"a": 2048}),
            ("locks", "count", {"b": 2**62 + 1})]


def test_a_saved_diff_holds_two_sides(tmp_path, path):
    diff = write(tmp_path / "d", profile([("a", [5, 50]), ("b", [1, 10]),
                                          ("a", [-2, -20], ("pprof::base", "true"))]))
    document = report(diff)
    assert [values(document, side=side) for side in (0, 1)] == [{"a": 20}, {"a": 50, "b": 10}]
    assert values(document, field="count") == {"a": 2}
    assert "holds two sides" in error(diff, path)
    assert "it is one run" in error(path)


def test_frames_that_the_profile_drops(tmp_path):
    samples = [("lock alloc+user main", [1, 1]), ("alloc_kept main", [1, 2]),
               ("realloc main", [1, 4]), ("under alloc", [1, 8])]
    path = write(tmp_path / "p", profile(samples, header=[(7, "alloc.*"), (8, ".*kept")]))
    assert values(report("--report", path)) == {
        "user": 1, "alloc_kept": 2, "realloc": 4, "under": 8}


def test_the_unresolved_share_is_that_of_the_table(tmp_path):
    path = write(tmp_path / "p", profile([("work", [5]), ("", [2])], [("goroutine", "count")]))
    assert report("--report", path)["warnings"][0].startswith("29% of")


def test_a_profile_without_symbols_or_stacks(tmp_path):
    document = report("--report", write(tmp_path / "p", profile([("?", [1, 5]), ("", [1, 2])])))
    assert values(document) == {"[app]": 5, "[unresolved]": 2}
    assert "names no functions" in document["warnings"][0]


def test_a_large_profile_on_standard_input():
    data = profile([("a b", [1, 10])] * 20000, order=(2, 1, 3, 4, 5, 6))
    assert values(report("--report", "-", stdin=data)) == {"a": 200000}


@pytest.mark.parametrize("data, cause", [
    (profile(SAMPLES)[:-1], "cut short"),
    (profile(SAMPLES, order=(1, 2, 3, 5, 6)), "a location is missing"),
    (profile(SAMPLES, order=(1, 2, 3, 4, 6)), "a function is missing"),
    (profile(SAMPLES, order=(1, 2, 3, 4, 4, 5, 6)), "defined twice"),
    (profile([("a", [1])]), "one value for each type"),
    (profile([("a", [1, 1])], CPU[:1] * 2), "listed twice"),
    (profile([("a " * 250001, [1, 1])]), "limit of 250000 frames"),
    (b"heap profile: 1: 8 [1: 8] @ heap/1048576\n1: 8 [1: 8] @ 0x1\n", "pprof -proto"),
    (struct.pack("<11Q", 0, 3, 0, 10000, 0, 1, 1, 4096, 0, 1, 0), "legacy pprof"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_refusals(tmp_path, data, cause):
    assert cause in error("--report", write(tmp_path / "p", data))


def test_a_label_with_too_many_values_is_refused(tmp_path):
    path = write(tmp_path / "p", profile([("a", [1, 10], *[("k", "x" * 2**20)] * 17)]))
    assert values(report("--report", path)) == {"a": 10}
    assert "limit of 16 MiB" in error("--report", "-s", "args.k", path)


def test_cut_or_corrupted_anywhere():
    data, generator = profile(SAMPLES), random.Random(1)
    for at in range(0, len(data), 3):
        error("--report", "--input-format", "pprof", "-", stdin=data[:at])
        changed = data[:at] + generator.randbytes(1) + data[at + 1:]
        result = subprocess.run([DFT_DIFF, "--report", "--children", "-s", "+dso,args.phase", "-"],
                                input=changed, capture_output=True, env=environment())
        assert result.returncode in (0, 2), result.stderr
