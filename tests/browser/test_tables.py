"""The tables of the HTML report."""

from product import IOWORK, call, trace
from selenium.webdriver import Keys

KERNEL = "void at::native::elementwise_kernel<" + "at::native::AddFunctor<float>, " * 30 + "end>()"


def test_sorting(page):
    title = page.show(next(th for th in page.all(".rows thead th")
                           if th.get_property("textContent") == "Diff"))
    title.click()
    assert page.names() == ["Lex", "alloc", "legacy"]
    title.click()
    assert page.names() == ["legacy", "alloc", "Lex"]
    page.click(".rows thead th")
    assert page.names() == ["alloc", "legacy", "Lex"]


def test_folding_rows_and_tables(page):
    page.compare("main;leaf 1\n", "main;leaf 5\n", flags=["--tree", "callers"])
    assert page.names() == ["leaf", "main"]
    page.click(".fold")
    assert page.names() == ["leaf"]
    page.press(" ", Keys.DOWN, Keys.ENTER)
    assert page.names() == ["leaf", "main"] and page[".panel .whole"].text == "main"
    page.click(".metric summary")
    assert page.names() == []


def test_a_row_opens_to_its_callers_and_its_frames(page):
    page.click("#swap")  # which the tables do not follow
    panel = page.open_row("alloc")
    assert "emit 30 → 20 (-33.3%)\nparse 10 → 10 (same)\n" in panel
    page.click(".panel .frames")
    assert page.frames(".frame.match") == ["alloc", "alloc"]
    assert "main › emit › alloc" in page["#detail"].text and page.in_sight(page[".selected"])
    page.show(page.row("alloc").find_element("css selector", ".name")).click()
    assert page.all(".panel") == []


def test_a_row_without_stacks_opens_to_its_figures(page):
    page.compare(*("".join(f"Benchmark{row:02} 1 {(100 - row) * factor + n} ns/op\n"
                           for row in range(60) for n in range(5)) for factor in (100, 200)))
    assert "Verdict worse" in page.open_row("Benchmark59") and page.in_sight(page[".whole"])


def test_long_names_come_first_stay_in_sight_and_can_be_read_whole(page, tmp_path):
    page.open(*(trace(tmp_path / f"{dur}.pfw", call(KERNEL, dur, "kernel"), call("aten::mm", 5))
                for dur in (100, 900)), "--columns", "+p50,p95,p99,min,max,stdev")
    scroller, row = page.show(page[".scroller"]), page.row(KERNEL)
    name, figure = (row.find_element("css selector", part) for part in (".names", "td:not(.side)"))
    assert page.in_sight(name) and page.in_sight(figure) and name.rect["x"] < figure.rect["x"]
    page.script("arguments[0].scrollLeft = 10000", scroller)
    assert scroller.get_property("scrollLeft") > 100 and page.in_sight(name)
    assert page.script("return document.documentElement.scrollWidth <= innerWidth")
    page.act().click(name).perform()
    whole = page[".panel .whole"]
    assert whole.text.startswith(KERNEL) and page.in_sight(whole)
    assert whole.rect["x"] + whole.rect["width"] <= scroller.rect["x"] + scroller.rect["width"]


def test_a_comparison_tree_is_folded_to_what_changed(page, tmp_path):
    page.open(*(argument for flag, dur in (("--baseline", 100), ("--variant", 900))
                for argument in (flag, trace(tmp_path / f"{dur}.pfw", call("write", dur),
                                             call("read", 100), call("fopen", 100, "STDIO"),
                                             call("close", dur / 1000)))))
    shown = page.names()
    assert [name for name in shown if name.isalpha() and name != "SUMMARY"] == [
        "RUN", "root", "POSIX", "write", "count", "close", "read", "STDIO"]
    assert shown.count("dur_mean") == 1


def test_extents_are_under_their_mean(page):
    times = '{"results": [{"command": "c", "mean": 2, "times": [1, 2, 3]}]}'
    page.compare(times, times)
    extents = page[".rows small"].find_element("xpath", "..")
    assert extents.get_property("innerText") == "2.000 s\n[1.000 s;3.000 s]"


def test_the_rows_of_a_trace_lead_to_their_frames(page):
    page.open(*IOWORK)
    assert "Show its frame in the graph" in page.open_row("fsync")
    page.click(".panel .frames")
    assert page.frames(".frame.selected") == ["fsync"]
    page.press(Keys.ESCAPE)
    assert page.frames(".frame.match") == []


def test_a_row_that_only_calls_others_has_its_callers_too(page):
    page.compare("main;load;read 10\n", "main;load;read 30\n", flags=["--children"])
    assert "calls, by caller (weight)\nmain 10 → 30" in page.open_row("load")
