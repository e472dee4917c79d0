"""Where perf diff is right, the same cells; and its flags, without its defects."""

import shutil

import pytest
from product import DATA, cells, error, report, rows, run, table, values, write
from recording import compile_program, perf, record

PROGRAM = """
#define WORK(name, n) __attribute__((noinline)) void name(void) { \\
    for (volatile long i = 0; i < (n) * 4000000L; i++); }
WORK(grows, GROWS) WORK(shrinks, 9 - GROWS) WORK(same, 3) WORK(ONLY, 2)
int main(void) { grows(); shrinks(); same(); ONLY(); }
"""


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    for flags in ["-DGROWS=2", "-DONLY=gone"], ["-DGROWS=7", "-DONLY=born"]:
        record(folder / "perf.data", compile_program(folder / "app", PROGRAM, *flags))
    return folder


def separated(text):
    lines = [[cell.strip() for cell in line.split(";")] for line in text.splitlines()]
    return [line for line in lines if len(line) > 1 and not line[0].startswith("#")]


@pytest.mark.parametrize("compute", ["delta", "delta-abs", "ratio", "wdiff:2,3"])
def test_the_same_cells_in_the_same_order(live, compute):
    flags = ["-t", ";", "-p", "-F", "-c", compute]
    theirs = perf("diff", *flags, live / "perf.data.old", live / "perf.data", home=live)
    ours = run("--exact-names", *flags, cwd=live, env={"HOME": str(live)}).stdout

    def paired(text):
        return [row for row in separated(text) if row[0] and row[4] not in ("", "0")
                and "0x" not in row[-1] and "unresolved" not in row[-1]]
    assert len(paired(theirs)) >= 3 and paired(ours) == paired(theirs)
    header = next(line for line in theirs.splitlines() if "Baseline" in line)
    assert ";".join(cell.strip() for cell in header.split(";")) in ours.splitlines()


def test_default_files(tmp_path):
    assert "cannot read 'perf.data.old'" in error(cwd=tmp_path)
    for name in "perf.data", "other":
        shutil.copy(DATA / "perf" / "chains.data", tmp_path / name)
    assert "no baseline was named" in error("other", cwd=tmp_path)
    assert report("--report", cwd=tmp_path)["sides"][0]["paths"] == ["perf.data"]
    shutil.copy(tmp_path / "other", tmp_path / "perf.data.old")
    for arguments, variant in ([], "perf.data"), (["other"], "other"):
        assert [side["label"] for side in report(*arguments, cwd=tmp_path)["sides"]] == [
            "perf.data.old", variant]


def profile(path, *samples):
    """From "comm pid/tid symbol dso period [event]"."""
    lines = (sample.split(" | ") if "|" in sample else sample.split() for sample in samples)
    return write(path, "".join(
        f"{comm} {ids} 1.0: {period} {(event or ['cycles'])[0]}: 400 {symbol} ({dso})\n"
        for comm, ids, symbol, dso, period, *event in lines))


@pytest.fixture
def pair(tmp_path):
    return [profile(tmp_path / name, "app 1/1 f /bin/app 10", f"worker 1/2 f /bin/app {cost}",
                    "app | 1/1 | g(int, char) | /bin/app | 30", "other 3/3 h /lib/libx.so 40")
            for name, cost in (("old", 20), ("new", 120))]


@pytest.mark.parametrize("flags, kept", [
    (["-d", "libx.so"], {"libx.so/h": 40}),
    (["-d", "/lib/libx.so,nothing"], {"libx.so/h": 40}),
    (["-C", "worker"], {"app/f": 20}),
    (["-s", "dso", "-S", "f,h"], {"libx.so": 40, "app": 30}),
    (["-S", "g"], {"app/g(int, char)": 30}),
    (["-S", "g(int, char),h"], {"app/g(int, char)": 30, "libx.so/h": 40}),
    (["--pid", "1", "-C", "app", "-s", "dso"], {"app": 40}),
    (["--tid", "2"], {"app/f": 20}),
])
def test_filters_act_on_each_sample(pair, flags, kept):
    assert values(report(*flags, *pair)) == kept
    assert table(report(*flags, *pair))["totals"][0] == 100
    assert table(report(*flags, "--percentage", "relative", *pair))["totals"][0] == sum(
        kept.values())


def test_a_list_from_a_file_and_a_list_of_one(pair, tmp_path):
    names = write(tmp_path / "names", "f\r\nh\r\n")
    assert set(values(report("-S", f"file://{names}", *pair))) == {"app/f", "libx.so/h"}
    assert cells("-c", "ratio", "-d", "libx.so", *pair) == [["40.00%", "1.000000", "[.] h"]]
    assert cells("-c", "ratio", "-s", "dso", "-d", "libx.so", *pair)[0][-1] == "libx.so"


def test_perfconfig(pair, tmp_path):
    write(tmp_path / ".perfconfig", '# mine\n[tui]\nreport = off\n[diff]\n\tcompute = "wdiff" ; c\n'
          "order = 0\n[hist]\npercentage = relative\n")
    home = {"HOME": str(tmp_path)}
    assert [row[:2] for row in cells("-C", "app,worker", *pair, env=home)] == [
        ["50.00%", "100"], ["50.00%", "0"]]
    assert cells(*pair, env=home)[0][-1] == "[.] h"
    assert cells("-c", "ratio", "-o", "1", *pair, env=home)[0][1:] == ["4.333333", "app", "[.] f"]
    write(tmp_path / ".perfconfig", "[diff]\ncompute = sum\n")
    assert ".perfconfig': line 2: diff.compute must be" in error(*pair, env=home)


@pytest.mark.parametrize("text", [
    "[diff] compute = ratio\n", "[tui][diff]compute=ratio", '[diff]\ncompute = ra"ti"o # a = b\n',
    "[diff] ; compute = sum\r\ncompute = rat\\\r\nio\r\n",
    '[diff]\ncompute = ratio\n[diff "x"] compute = sum\n',
    '[diff]\ncompute = ratio\nnote = "#" \\\ncompute = sum\n'])
def test_perfconfig_as_perf_parses_it(pair, tmp_path, text):
    write(tmp_path / ".perfconfig", text)
    assert cells(*pair, env={"HOME": str(tmp_path)}) == cells("-c", "ratio", *pair)


def test_verbose_changes_no_number(pair):
    assert cells("-v", "-m", *pair) == cells(*pair)


def test_the_header(pair):
    text = run(*pair).stdout
    assert "100 → 200 (2.00x)   100% paired, 0% on one side, 0% unresolved" in text
    assert "# by object  app +100\n" in text


def test_instructions_per_cycle(tmp_path):
    paths = [profile(tmp_path / str(cycles), f"a 1/1 f /a {cycles} {event}:u",
                     "a 1/1 f /a 300 instructions:u", "a 1/1 f /a 7 instructions:k")
             for cycles, event in ((100, "cycles"), (200, "cpu_core/cycles/"))]
    paths[1].write_text(paths[1].read_text().replace("/:u", "/u"))
    assert "3.00 → 1.50 (-50.0%)" in run(*paths).stdout.split("IPC")[1].splitlines()[0]


def test_events_of_one_side_are_named(tmp_path):
    old = profile(tmp_path / "old", "a 1/1 f /a 5 cycles:u", "a 1/1 f /a 5 cycles:k")
    new = profile(tmp_path / "new", "a 1/1 f /a 9 cycles:u", "a 1/1 f /a 9 branches")
    document = report(old, new)
    assert [t["totals"] for t in document["tables"]] == [[5, 9]]
    assert [warning.split()[0] for warning in document["warnings"]] == ["cycles:k", "branches"]
    assert "has branches (count)" in error(old, profile(tmp_path / "x", "a 1/1 f /a 9 branches"))


def keys(tmp_path, old, new, *flags):
    paths = [profile(tmp_path / name, *(f"a | 1/1 | {place.replace(' in ', ' | /')} | 5"
                                        for place in places))
             for name, places in (("old", old), ("new", new))]
    return {key: [bool(value) for value in row["values"]]
            for key, row in rows(report(*flags, *paths)).items()}


BOTH, OLD, NEW = [True, True], [True, False], [False, True]


def test_objects_pair_only_if_their_stem_is_unique(tmp_path):
    assert keys(tmp_path, ["f in libz.so.1"], ["g in libz.so.2", "h in libz3.so"]) == {
        "libz.so.1/f": OLD, "libz.so.1/g": NEW, "libz3.so/h": NEW}
    assert keys(tmp_path, ["f in libz.so.1"], ["f in libz.so.2", "f in libz.so.3"]) == {
        "libz.so.1/f": OLD, "libz.so.2/f": NEW, "libz.so.3/f": NEW}
    assert keys(tmp_path, ["f in libz.so.1"], ["f in libz.so.2"], "--exact-names") == {
        "libz.so.1/f": OLD, "libz.so.2/f": NEW}


def test_a_symbol_moves_only_to_its_one_namesake(tmp_path):
    assert keys(tmp_path, ["f in a", "init in a", "init in b"],
                ["f in b", "init in c", "x in a"]) == {
        "a/f": BOTH, "a/init": OLD, "b/init": OLD, "c/init": NEW, "a/x": NEW}


def test_jit_code_pairs_without_its_pid(tmp_path):
    assert keys(tmp_path, ["f in tmp/perf-11.map"], ["f in tmp/perf-22.map"]) == {"[JIT]/f": BOTH}


def test_filters_take_the_names_on_screen_and_warn_if_one_side_lacks_them(tmp_path):
    old = profile(tmp_path / "old", "a 1/1 __memcpy_avx_unaligned /a 5",
                  "a | 1/1 | long ns::g<long, int>(long) | /a | 1", "a | 1/1 | f(int) | /a | 2",
                  "a | 1/1 | f(char) const & | /a | 3")
    assert values(report("--report", "-S", "memmove,ns::g<long, int>", old)) == {
        "a/memmove": 5, "a/long ns::g<long, int>(long)": 1}
    assert [row[-1] for row in cells("--report", "-S", "f", old)] == ["f(char) const &", "f(int)"]
    new = profile(tmp_path / "new", "a 1/1 [unknown] /b 5")
    assert "the filters keep nothing of" in run("-d", "a", old, new).stderr
    assert "100% of" in run("-s", "sym", old, new).stderr
