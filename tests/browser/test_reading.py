"""What a reader sees of the whole page: on the screen, in either theme, and on paper."""

import base64
import re
import subprocess

import pytest
from cli.test_why import compared
from product import IOWORK, call, trace, write

# WCAG 2's contrast ratio of each text against the nearest background behind it.
LEAST_CONTRAST = """
    const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
    const luminance = (colour) => channels(colour).slice(0, 3).map((value) => value / 255)
        .map((value) => value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4)
        .reduce((sum, value, i) => sum + value * [0.2126, 0.7152, 0.0722][i], 0);
    const background = (node) => channels(getComputedStyle(node).backgroundColor)[3] === 0
        ? background(node.parentNode) : getComputedStyle(node).backgroundColor;
    return [...document.querySelectorAll("body :not(script, option, select, .controls button)")]
        .filter((node) => [...node.childNodes].some((child) => child.data && child.data.trim()))
        .map((node) => {
            const [a, b] = [getComputedStyle(node).color, background(node)].map(luminance);
            return [(Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05), node.outerHTML];
        }).sort((a, b) => a[0] - b[0])[0];"""

# Where each of some texts starts on the screen, within an element.
PLACES = """
    const walker = document.createTreeWalker(arguments[0], NodeFilter.SHOW_TEXT), nodes = [];
    while (walker.nextNode())
        nodes.push(walker.currentNode);
    return arguments[1].map((text) => {
        const node = nodes.find((each) => each.data.includes(text)), range = new Range();
        range.setStart(node, node.data.indexOf(text));
        range.setEnd(node, node.data.indexOf(text) + text.length);
        const box = range.getBoundingClientRect();
        return [Math.round(box.bottom / 10), box.left];
    });"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_meets_wcag_aa(page, scheme):
    changes = [0, 150, 400, 1000, 2000]
    page.compare(*("".join(f"{way}{n} {3000 + sign * change * (way == 'a' or -1)}\n"
                           for way in "ab" for n, change in enumerate(changes))
                   for sign in (0, 1)))
    assert {f"frame {way}{heat}" for way in ("worse", "better") for heat in (2, 3, 4)} <= {
        frame.get_attribute("class") for frame in page.all(".frame")}
    page.open_row("a4")
    page.search("b1")
    with page.scheme(scheme):
        paper = page["body"].value_of_css_property("background-color")
        assert (int(re.findall(r"\d+", paper)[0]) < 128) == (scheme == "dark")
        ratio, text = page.script(LEAST_CONTRAST)
        assert ratio >= 4.5, text


def test_names_stay_text(page):
    names = ["</script><img src=x onerror=alert(1)>", "<!--<script>", 'a"b&amp']
    stacks = "".join(f"{name} 5\n" for name in names)
    page.compare(stacks, stacks, flags=["--input-format", "folded"])
    assert sorted(page.names()) == sorted(names)
    assert [page.frame(name).get_property("textContent") for name in names] == names
    assert page.open_row(names[0]).startswith(names[0])
    assert page.all("img") == []


def test_right_to_left_names_leave_the_text_around_them_in_order(page):
    def is_in_order(selector, *texts):
        places = page.script(PLACES, page[selector], texts)
        return places == sorted(places)

    page.compare("ראשי;פענח 100\n", "ראשי;פענח 300\n")
    page.act().click(page.show(page.frame("פענח"))).perform()
    assert is_in_order("#detail p", "100", "→", "300", "פענח")
    assert is_in_order("#detail .dim", "ראשי", "›", "פענח")
    page.compare("פענח 100\nf 1000\n", "פענח 120\nf 1000\n", flags=["--label", "ישן,חדש"])
    assert is_in_order("h1", "פענח", "+20.")
    assert page.driver.title == "dft-diff: ישן\u200e → חדש\u200e"
    assert page.search("^פענח$", "regex") == ["פענח"] and page.names(".match") == ["פענח"]


@pytest.mark.parametrize("nr_calls", [0, 50], ids=["untested", "suspect"])
def test_a_picture_of_a_change_without_a_verdict_says_slower(page, tmp_path, nr_calls):
    if nr_calls:
        page.open(*(trace(tmp_path / f"{dur}.pfw", *(call("read", dur + n % 3, ts=dur * 2 * n)
                                                     for n in range(nr_calls)))
                    for dur in (100, 200)), "--metric", "duration", extension="svg")
    else:
        page.compare("BenchmarkA 1 100 ns/op\n", "BenchmarkA 1 200 ns/op\n", extension="svg")
    words = " ".join(text.get_property("textContent") for text in page.all("text"))
    assert words.startswith("Looks slower") and " slower faster " in words
    assert "worse" not in words and (") suspect" in words) == bool(nr_calls)


def test_print_cuts_nothing(page, tmp_path):
    names = [f"operation{n:03}_" + "x" * 150 + f"_end{n:03}" for n in range(120)]
    page.open(*(trace(tmp_path / f"{factor}.pfw", *(call(name, factor * (1000 + n), ts=10000 * n)
                                                    for n, name in enumerate(names)))
                for factor in (1, 3)), "--columns", "+max")
    page.click(".metric summary")
    document = write(tmp_path / "page.pdf", base64.b64decode(page.driver.print_page()))
    text = subprocess.run(["pdftotext", "-raw", document, "-"], capture_output=True, text=True,
                          check=True).stdout
    assert [name for name in names if name not in re.sub(r"\s", "", text)] == []
    assert text.count("+200.0%") >= len(names) and text.count("3.36 ms") >= 2  # Variant and Max
    assert text.count("Baseline") > 1 and "Swap" not in text


def test_the_page_leads_with_the_answer(page):
    page.open(*IOWORK)
    assert page["body > :first-child"].text.startswith("Similar overall (one run a side)")
    assert page.in_sight(page["h1"])


def test_a_series_is_plotted(page, tmp_path):
    results = [f"BenchmarkA 1 {100 + 50 * (n > 6)} ns/op\n" for n in range(14)]
    page.open("--series", *(write(tmp_path / f"c{n:02}", text).name
                            for n, text in enumerate(results)))
    plot = page.show(page[".series svg"])
    assert "c07" in page["h1"].text and "c07" in plot.text
    assert plot.rect["width"] <= page.script("return innerWidth")


def test_phases_are_rows(page, tmp_path):
    def steps(name, slow):
        return trace(tmp_path / name, *(record for n in range(3) for record in (
            call("read", slow if n == 1 else 10, ts=1000 * n + 1),
            call(f"ProfilerStep#{n}", 900, "step", ts=1000 * n))))

    page.open("-s", "phase,name", steps("a.pfw", 10), steps("b.pfw", 800))
    assert re.fullmatch(r"read .*2", page["tr[data-depth] .names"].text)


@pytest.fixture(scope="session")
def regression(tmp_path_factory):
    """An edit of line 29 of parse(), whose cost is in libc."""
    return compared(tmp_path_factory.mktemp("runs"), [("sink += *text;", "sink += strlen(text);")],
                    {"calls serve;calls parse;parse;libc": 60})


def test_the_cause_follows_the_answer_and_comes_with_its_rows(page, regression):
    page.open("--children", *regression)
    assert "29 + sink += strlen(text);" in page["#causes"].text and page.in_sight(page[".cause"])
    assert "Its cause\n1. parse" in page.open_row("parse")


def test_annotated_lines_are_a_diff(page, regression):
    page.open("--annotate", "parse", *regression)
    added = next(row for row in page.all("tr[data-depth]") if "strlen" in row.text)
    parts = sorted(page.show(added).find_elements("css selector", "bdi"),
                   key=lambda part: part.rect["x"])
    assert [part.text.strip() for part in parts] == [
        "27", "29", "!", "sink += strlen(text); /* parse */"]
    assert "+60.2 ms" in added.get_property("textContent")
