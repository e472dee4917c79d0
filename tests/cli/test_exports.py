"""Each export is read back by a parser that is not ours."""

import csv
import html
import io
import json
import re
import subprocess
from xml.etree import ElementTree

import pytest

from product import DFT_DIFF, IOWORK, call, error, run, trace, write

AWKWARD = ["</script><b>x</b>", "a|b", 'say "hi", twice', "`tick`` *star*", "a&amp;b", "<!--",
           "]]>", "größe 名前", "back\\|slash", "[link](http://example.invalid)"]
SVG = "{http://www.w3.org/2000/svg}"


def traces(folder, names):
    """The Nth name takes N us on the baseline and 3N us on the variant."""
    return [trace(folder / f"{factor}.pfw",
                  *(call(name, factor * (n + 1), ts=10**6 * n) for n, name in enumerate(names)))
            for factor in (1, 3)]


def records(*arguments):
    return list(csv.DictReader(io.StringIO(run("--format", "csv", *arguments).stdout, newline="")))


def rendered(markdown):
    return subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink"], text=True,
                          input=markdown, capture_output=True, check=True).stdout


def test_csv_keeps_names_and_unrounded_base_units(tmp_path):
    names = AWKWARD + ["two\nlines"]
    found = {r["name"]: (r["unit"], r["baseline"], r["diff"])
             for r in records(*traces(tmp_path, names))}
    assert found == {name: ("ns", str(1000 * (n + 1)), str(2000 * (n + 1)))
                     for n, name in enumerate(names)}


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_csv_guards_text_but_not_numbers(tmp_path, name):
    [record] = records(*reversed(traces(tmp_path, [name])))
    assert (record["name"], record["diff"]) == ("'" + name, "-2000")


def test_json_keeps_names(tmp_path):
    document = json.loads(run("--format", "json", *traces(tmp_path, AWKWARD)).stdout)
    assert {row["key"]["name"] for row in document["tables"][0]["rows"]} == set(AWKWARD)


def test_svg_keeps_names_in_tooltips(tmp_path):
    picture = ElementTree.fromstring(
        run("--format", "svg", *traces(tmp_path, AWKWARD + ["bell\a"])).stdout)
    tips = "\n".join(title.text for title in picture.iter(SVG + "title"))
    assert [name for name in AWKWARD + ["bell\\x07"] if name not in tips] == []


def test_svg_survives_a_noncharacter(tmp_path):
    picture = ElementTree.fromstring(run("--format", "svg", *traces(tmp_path, ["a\uffffb"])).stdout)
    assert len(list(picture.iter(SVG + "title"))) == 2


def test_svg_widths_are_the_larger_of_each_stack(tmp_path):
    picture = ElementTree.fromstring(run("--format", "svg", write(tmp_path / "a", "x 5\ny 10\n"),
                                         write(tmp_path / "b", "x 30\ny 1\n")).stdout)
    width = {group.find(SVG + "title").text[0]: float(group.find(SVG + "rect").get("width"))
             for group in picture.iter(SVG + "g")}
    assert width["x"] / width["y"] == pytest.approx(3, rel=0.01)


def test_markdown_keeps_names_as_text(tmp_path):
    page = rendered(run("--format", "markdown", *traces(tmp_path, AWKWARD)).stdout)
    names = re.findall(r"<code>(.*)</code></td>\n</tr>", page)
    assert sorted(map(html.unescape, names)) == sorted(AWKWARD)
    assert "<a " not in page and "<b>" not in page


def test_markdown_fits_a_comment_and_counts_the_rest(tmp_path):
    text = run("--format", "markdown", *traces(tmp_path, [f"op{n}" for n in range(3000)])).stdout
    left_out = int(re.search(r"(\d+) rows are left out", text)[1])
    assert 60000 < len(text) <= 65000
    assert rendered(text).count("<code>op") + left_out == 3000
    assert text.count("<details>") == text.count("</details>") == 1


def test_folded_has_both_sides_of_every_stack(tmp_path):
    text = run("--format", "folded", write(tmp_path / "a", "m;x 5\nm;old 2\nm 1\n"),
               write(tmp_path / "b", "m;x 7\nm;new 3\n")).stdout
    assert sorted(text.splitlines()) == ["m 1 0", "m;new 0 3", "m;old 2 0", "m;x 5 7"]


def test_outputs_follow_their_extensions(tmp_path):
    formats = {"txt": "table", "csv": "csv", "md": "markdown", "html": "html",
               "svg": "svg", "folded": "folded"}
    assert run(*IOWORK, *(f"--output={tmp_path}/r.{end}" for end in formats)).stdout == ""
    for end, name in formats.items():
        assert (tmp_path / f"r.{end}").read_bytes().decode() == run(
            *IOWORK, "--format", name).stdout


def test_an_unknown_extension_is_refused(tmp_path):
    assert "names no format" in error(*IOWORK, "--output", tmp_path / "r.doc")


def test_an_input_is_never_overwritten(tmp_path):
    stacks = write(tmp_path / "a.folded", "x 5\n")
    (tmp_path / "link.csv").symlink_to(stacks)
    for output in (stacks, tmp_path / "link.csv"):
        assert "one of the inputs" in error(stacks, stacks, "--output", output)
    assert stacks.read_text() == "x 5\n"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    output = write(tmp_path / "r.html", "old")
    message = error("--fsize=2000", DFT_DIFF, *IOWORK, "--output", output, program="prlimit")
    assert "r.html': File too large" in message
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_advice_on_runs_comes_once_and_one_value_has_no_extents(tmp_path):
    result = write(tmp_path / "go.txt", "BenchmarkA 10 5 ns/op 7 B/op\n")
    for name in ("table", "markdown", "html"):
        text = run("--format", name, "--metric", "all", result, result).stdout
        assert (text.count("One run a side"), text.count("Extents")) == (1, 0)


def test_a_chart_draws_noise_pale(tmp_path):
    def results(name, slow):
        return write(tmp_path / name, "".join(
            f"BenchmarkSlow 1 {slow + n} ns/op\nBenchmarkSame 1 {100 + 9 * n + slow / 200} ns/op\n"
            for n in range(6)))

    picture = ElementTree.fromstring(
        run("--format", "svg", results("a", 100), results("b", 200)).stdout)
    assert [group.findall(SVG + "rect")[1].get("class")
            for group in picture.iter(SVG + "g")] == ["worse4", "worse1"]


def test_markdown_leads_with_a_regression_among_larger_gains(tmp_path):
    def results(name, fast, slow):
        return write(tmp_path / name, "".join(
            f"Benchmark{row} 1 {(fast if row else slow) + n} ns/op\n"
            for row in range(40) for n in range(6)))

    text = run("--format", "markdown", results("a", 90000, 100), results("b", 100, 900)).stdout
    assert text.index("**worse**") < text.index("| better") < text.index("<details>")


def test_a_file_that_a_flag_reads_is_not_overwritten(tmp_path):
    rules = write(tmp_path / "rules.txt", "read=io\n")
    assert "one of the inputs" in error(*IOWORK, "--alias", f"file://{rules}", "--output", rules)


def test_dev_stdout_adds_to_a_log(tmp_path):
    log = write(tmp_path / "log", "first\n")
    run("-c", f'"$@" --format csv --output /dev/stdout >>{log}', "sh", DFT_DIFF, *IOWORK,
        program="sh")
    assert log.read_text().startswith("first\nmetric,")


def test_folded_follows_a_named_metric(tmp_path):
    path = trace(tmp_path / "t.pfw", call("read", 5, ret=4096))
    assert run("--format", "folded", "--metric", "bytes", path, path).stdout == (
        "POSIX;read 4096 4096\n")


def test_what_the_stacks_ignore_is_said(tmp_path):
    stacks = write(tmp_path / "a", "x 5\n")
    assert "--sides" in run("--format", "folded", stacks, stacks, stacks).stderr
    assert "--query" in run("--format", "svg", "--grep", "y", stacks, stacks).stderr
    assert "No row passes" in run("--format", "markdown", "--grep", "y", stacks, stacks).stdout


def test_a_defined_column_does_not_replace_the_key(tmp_path):
    [record] = records(*traces(tmp_path, ["read"]), "--define", "name=v*2")
    assert (record["name"], record["name_column"]) == ("read", "6000")


def test_csv_gives_a_nested_row_its_path(tmp_path):
    stacks = write(tmp_path / "a", "main;mid;leaf 5\n")
    found = records(stacks, stacks, "--tree", "callers", "--depth", "3")
    assert [(r["path"], r["symbol"]) for r in found] == [
        ("", "leaf"), ("leaf", "mid"), ("leaf > mid", "main")]


def test_one_row_left_out_is_in_the_singular(tmp_path):
    for name, time_of_b in ("a", 0), ("b", 7):
        write(tmp_path / name, f"BenchmarkA 1 5 ns/op\nBenchmarkB 1 {time_of_b} ns/op\n")
    assert "without 1 that is not above 0" in run("a", "b", cwd=tmp_path).stdout
    sentence = "The row after these is left out."
    assert sentence in run("--format", "html", "--top", "1", "a", "b", cwd=tmp_path).stdout
    write(tmp_path / "c", "".join(f"BenchmarkN{i} 1 5 ns/op\n" for i in range(41)))
    assert sentence in run("--format", "svg", "c", "c", cwd=tmp_path).stdout
    assert sentence in run("--format", "svg", "--top", "1", "a", "b", cwd=tmp_path).stdout
    assert "1 more row past" in run("--format", "markdown", "--top", "1", "a", "b",
                                    cwd=tmp_path).stdout
