"""Drives the HTML report in headless Chromium."""

import json
import random
import re

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select

from product import run, write

BASE = "main;parse;Lex 20\nmain;parse;alloc 10\nmain;emit;alloc 30\nmain;legacy 20\n"
VARIANT = "main;parse;Lex 50\nmain;parse;alloc 10\nmain;emit;alloc 20\n"
THIRD = "main;parse;Lex 20\nmain;other 60\n"


class Page:
    def __init__(self, driver, folder):
        self.driver, self.folder, self.path = driver, folder, folder / "report.html"

    def open(self, *sides, flags=()):
        inputs = [write(self.folder / f"side{n}", text) for n, text in enumerate(sides)]
        run(*inputs, *flags, "--output", self.path, cwd=self.folder)
        self.driver.get(self.path.as_uri())

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def frame(self, name):
        return self.driver.execute_script(
            "return [...document.querySelectorAll('.frame')]"
            ".find(node => node.frame.name === arguments[0])", name)

    def share(self, name):
        return round(self.frame(name).rect["width"] / self["#graph"].rect["width"], 2)

    def labels(self, selector):
        return [node.text.lstrip("+−±") for node in self.all(selector)]

    def names(self):
        return [cell.text.strip() for cell in self.all(".rows td.name") if cell.text]

    def act(self):
        return ActionChains(self.driver, duration=0)

    def search(self, text, mode="text"):
        Select(self["#mode"]).select_by_value(mode)
        self["#search"].clear()
        self["#search"].send_keys(text)
        return sorted(self.labels(".frame.match"))


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage",
                 "--window-size=1300,1400"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options) as chromium:
        chromium.get("about:blank")
        chromium.get_log("performance")
        yield chromium


@pytest.fixture
def page(driver, tmp_path):
    """Every test also checks the console and the network."""
    opened = Page(driver, tmp_path)
    opened.open(BASE, VARIANT)
    yield opened
    assert driver.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in driver.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"}
    assert requests - {"data:,"} == {opened.path.as_uri()}


def test_widths_are_the_variants_and_vanished_stacks_stay(page):
    assert [page.share(name) for name in ("Lex", "emit", "legacy")] == [0.5, 0.2, 0.2]
    assert page.labels(".frame.gone") == ["legacy"]
    assert [page.frame(name).text for name in ("Lex", "emit")] == ["+Lex", "−emit"]


def test_hover_and_click(page):
    page.act().move_to_element(page.frame("Lex")).perform()
    assert "20 → 50" in page["#status"].text
    page.frame("Lex").click()
    assert "main › parse › Lex" in page["#detail"].text


@pytest.mark.parametrize("zoom", [
    lambda page: page.act().double_click(page.frame("parse")),
    lambda page: page.act().click(page.frame("parse")).send_keys(Keys.ENTER)])
def test_zoom_to_a_frame_and_reset(page, zoom):
    zoom(page).perform()
    assert (page.share("parse"), page.share("Lex"), page.frame("emit")) == (1, 0.83, None)
    page["#reset"].click()
    assert page.share("parse") == 0.6


def test_zoom_by_keys_buttons_and_wheel(page):
    def wheel(distance):
        page.act().scroll_from_origin(ScrollOrigin.from_element(page.frame("Lex")), 0,
                                      distance).pause(0.3).perform()

    page.frame("Lex").click()
    for zoom_in, zoom_out in [
            (page.act().send_keys("+").perform, page.act().send_keys("-").perform),
            (page["#zoom-in"].click, page["#zoom-out"].click),
            (lambda: wheel(-100), lambda: wheel(100))]:
        zoom_in()
        assert 0.6 < page.share("Lex") <= 0.75  # a part may leave the view
        zoom_out()
        assert page.share("Lex") == 0.5


def test_inverted_view_merges_the_leaves(page):
    page["#inverted"].click()
    assert page.share("alloc") == 0.3
    assert page.frame("alloc").rect["y"] < page.frame("emit").rect["y"]


def test_kinds_of_search(page):
    assert page.search("le") == ["Lex", "legacy"]
    page["#case"].click()
    assert page.search("le") == ["legacy"]
    assert page.search("^(emit|main)$") == []
    assert page["#count"].text == "No match"
    assert page.search("^(emit|main)$", "regex") == ["emit", "main"]
    assert page.search("(", "regex") == []
    assert "Not a valid" in page["#count"].text
    assert page.search("pre", "fuzzy") == ["parse"]
    red, green, blue = map(int, re.findall(
        r"\d+", page[".frame.match"].value_of_css_property("background-color"))[:3])
    assert green < red < blue


def test_stepping_through_matches(page):
    page.search("alloc")
    places = {}
    for step, count in [(page["#next"].click, "2 of 2"), (page["#next"].click, "1 of 2"),
                        (page["#previous"].click, "2 of 2"),
                        (page.act().send_keys(Keys.LEFT).perform, "1 of 2"),
                        (page.act().send_keys(Keys.RIGHT).perform, "2 of 2")]:
        step()
        [current] = page.all(".frame.current")
        assert page["#count"].text == count
        assert current.value_of_css_property("outline-style") == "solid"
        assert places.setdefault(count, current.rect["x"]) == current.rect["x"]
    assert places["1 of 2"] != places["2 of 2"]


def test_swapping_and_choosing_sides(page):
    page.open(BASE, VARIANT, THIRD)
    page["#swap"].click()
    assert (page.frame("Lex").text, page.share("Lex"), page.all(".frame.gone")) == (
        "−Lex", 0.25, [])
    Select(page["#variant"]).select_by_index(2)
    page.act().move_to_element(page.frame("Lex")).perform()
    assert "50 → 20" in page["#status"].text
    assert page.frame("other").text == "+other"


def test_sorting_a_table(page):
    title = next(th for th in page.all(".rows th") if th.text == "Baseline")
    title.click()
    assert page.names()[0] == "alloc"
    title.click()
    assert page.names()[-1] == "alloc"
    page[".rows th.name"].click()
    assert page.names() == ["alloc", "legacy", "Lex"]


def test_folding_rows_and_tables(page):
    page.open("main;leaf 1\n", "main;leaf 5\n", flags=["--tree", "callers"])
    assert page.names() == ["leaf", "main"]
    page[".fold"].click()
    assert page.names() == ["leaf"]
    page[".metric summary"].click()
    assert page.names() == []


def test_extents_are_under_their_mean(page):
    times = '{"results": [{"command": "c", "mean": 2, "times": [1, 2, 3]}]}'
    page.open(times, times)
    extents = page[".rows small"]
    assert extents.find_element("xpath", "..").text == "2.000 s\n[1.000 s;3.000 s]"


def test_dark_scheme(page):
    def brightness():
        colour = page["body"].value_of_css_property("background-color")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    for scheme, is_dark in ("dark", True), ("light", False):
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
            "features": [{"name": "prefers-color-scheme", "value": scheme}]})
        assert (brightness() < 128) == is_dark


def test_names_stay_text(page):
    names = ["</script><img src=x onerror=alert(1)>", "<!--<script>", 'a"b&amp']
    stacks = "".join(f"{name} 5\n" for name in names)
    page.open(stacks, stacks, flags=["--input-format", "folded"])
    assert sorted(page.names()) == sorted(names)
    assert [page.frame(name).text for name in names] == names
    assert page.all("img") == []


def test_a_hundred_thousand_stacks(page):
    draw = random.Random(8)
    stacks = [";".join(f"level{depth}::function{n // 10**depth}" for depth in range(4, -1, -1))
              for n in range(100000)]
    page.open(*("".join(f"{stack} {draw.randint(1, 99)}\n" for stack in stacks) for _ in "ab"))
    assert page.path.stat().st_size < 10**7
    assert "under 0.01% of the width" in page["#pruned"].text
    page["#search"].send_keys("level3::function7")
    assert page["#count"].text == "1 of 11"
    page.act().double_click(page.frame("level3::function7")).perform()
    assert page.share("level3::function7") == 1
