"""One search finds the rows of the tables and the frames of the graph."""

from selenium.webdriver import Keys


def test_kinds_of_search(page):
    assert page.search("le") == ["Lex", "legacy"]
    page.click("#case")
    assert page.search("le") == ["legacy"]
    assert page.search("^(emit|main)$") == []
    assert page["#count"].text == "No match"
    assert page.search("^(emit|main)$", "regex") == ["emit", "main"]
    assert page.search("(", "regex") == []
    assert "Not a valid" in page["#count"].text
    assert page.search("pre", "fuzzy") == ["parse"]


def test_rows_are_found_and_then_frames(page):
    page.search("alloc")
    assert (page["#count"].text, page.names(".match")) == ("1 row and 2 frames", ["alloc"])
    page["#search"].send_keys(Keys.ENTER)
    assert page.names(".current") == ["alloc"]
    callers = []
    for button, place in ("#next", 1), ("#next", 2), ("#previous", 1):
        page[button].click()
        assert page["#count"].text == f"Frame {place} of 2"
        callers.append(page["#detail"].text.split(" › ")[1])
    assert callers == ["emit", "parse", "emit"]


def test_rows_are_found_without_stacks_and_in_folds(page):
    page.compare("BenchmarkA 1 5 ns/op\nBenchmarkB 1 5 ns/op\n", "BenchmarkB 1 7 ns/op\n")
    page["#search"].send_keys("markB")
    assert page.names(".match") == ["BenchmarkB"]
    page.compare("main;leaf 1\n", "main;leaf 5\n", flags=["--tree", "callers"])
    page.click(".fold")
    page.click(".metric summary")
    page["#search"].send_keys("main", Keys.ENTER)
    assert page.names(".current") == ["main"]


def test_the_controls_stay_in_reach(page):
    stacks = "".join(";".join(f"f{depth}" for depth in range(30 * n)) + f";needle{n} 5\n"
                     for n in range(1, 5))
    page.compare(stacks, stacks)
    page["#search"].send_keys("needle")
    for place in range(8):
        page.act().click(page["#next"]).perform()
        match = page[".current .names" if place < 4 else ".frame.selected"]
        assert page.in_sight(match) and page.in_sight(page["#next"])
        assert place < 4 or page.in_sight(page["#swap"])
