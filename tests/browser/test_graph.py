"""The flame graph of the HTML report, and the picture of it."""

import random

import pytest
from page import BASE, VARIANT
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select

SHRUNK = "main;work 100000\nmain;slow_parser 90000\n", "main;work 100000\nmain;slow_parser 5\n"
DEEP = "".join(";".join(f"f{depth}" for depth in range(80)) + f";{leaf} 5\n" for leaf in "ab")


def test_each_stack_has_the_larger_of_its_widths(page):
    assert [page.share(name) for name in ("Lex", "emit", "legacy")] == [0.45, 0.27, 0.18]
    assert page.frames(".frame.gone") == ["legacy"]
    assert [page.frame(name).text for name in ("Lex", "emit")] == ["+Lex", "−emit"]


def test_what_shrank_is_the_largest_change_in_the_picture(page):
    page.compare(*SHRUNK)
    assert page.share("slow_parser") == 0.47
    assert [page.frame(name).get_attribute("class") for name in ("slow_parser", "work")] == [
        "frame better4", "frame same"]
    page.compare(*SHRUNK, extension="svg")
    box = page.driver.find_element(
        "xpath", "//*[*[local-name()='title'][starts-with(., 'slow_parser')]]/*[@width]")
    assert (round(box.rect["width"] / 1180, 2), box.get_attribute("class")) == (0.47, "better4")


def test_hover_and_click(page):
    page.act().move_to_element(page.show(page.frame("Lex"))).perform()
    assert "20 → 50" in page["#detail"].text
    page.act().click().move_to_element(page["#reset"]).perform()
    assert "main › parse › Lex" in page["#detail"].text and page.in_sight(page["#detail"])


def test_every_figure_follows_a_swap(page):
    page.act().double_click(page.show(page.frame("Lex"))).perform()
    page.click("#swap")
    assert page["#detail"].text.startswith("50 → 20 (-60.0%) Lex")
    assert (page[".frame.selected"].text, page.share("Lex")) == ("−Lex", 1)
    assert Select(page["#base"]).first_selected_option.text == "side1"


def test_one_side_has_nothing_to_swap(page):
    page.compare(BASE, flags=["--report"])
    assert not page["#swap"].is_displayed() and page.share("Lex") == 0.25


def test_choosing_among_three_sides(page):
    page.compare(BASE, VARIANT, "main;parse;Lex 20\nmain;other 60\n")
    page.click("#swap")
    Select(page["#variant"]).select_by_index(2)
    page.act().move_to_element(page.show(page.frame("Lex"))).perform()
    assert "50 → 20" in page["#detail"].text
    assert page.frame("other").text == "+other"


@pytest.mark.parametrize("zoom", [
    lambda page, frame: page.act().double_click(frame),
    lambda page, frame: page.act().click(frame).send_keys(Keys.ENTER)])
def test_zoom_to_a_frame_and_reset(page, zoom):
    zoom(page, page.show(page.frame("parse"))).perform()
    assert (page.share("parse"), page.share("Lex"), page.frame("emit")) == (1, 0.83, None)
    page.click("#reset")
    assert page.share("parse") == 0.55


def test_zoom_by_keys_buttons_and_wheel(page):
    def wheel(distance):
        origin = ScrollOrigin.from_element(page.frame("Lex"))
        page.act().key_down(Keys.CONTROL).scroll_from_origin(origin, 0, distance) \
            .key_up(Keys.CONTROL).perform()

    page.act().click(page.show(page.frame("Lex"))).perform()
    for zoom_in, zoom_out in [(lambda: page.press("+"), lambda: page.press("-")),
                              (page["#zoom-in"].click, page["#zoom-out"].click),
                              (lambda: wheel(-100), lambda: wheel(100))]:
        zoom_in()
        page.until(lambda: page.share("Lex") == 0.66)  # of which a little is out of view
        zoom_out()
        page.until(lambda: page.share("Lex") == 0.45)


def test_inverted_view_merges_the_leaves(page):
    page.click("#inverted")
    assert page.share("alloc") == 0.36
    assert page.frame("alloc").rect["y"] < page.frame("emit").rect["y"]


def test_back_returns_the_graph_and_the_controls_together(page):
    def seen():
        return (page.frame("parse").text, page.share("parse"), page.frames(".frame.match"),
                page["#search"].get_property("value"), page["#base"].get_property("value"))

    states = [seen()]
    for action in (lambda: page.act().double_click(page.show(page.frame("parse"))).perform(),
                   lambda: page["#search"].send_keys("Lex"), lambda: page.click("#swap")):
        action()
        states.append(seen())
    assert states[-1] == ("−parse", 1, ["Lex"], "Lex", "1")
    page.driver.get("data:,")
    for state in reversed(states):
        page.driver.back()
        page.until(lambda: page.frame("parse") and seen() == state)


def test_the_wrong_parts_of_an_address_are_ignored(page):
    page.driver.get(f"{page.path.as_uri()}#text=Lex&base=7&variant=x&width=-&left=9&frame=1e9")
    page.until(lambda: page.frames(".frame.match") == ["Lex"])
    assert (page.frame("Lex").text, page.share("main")) == ("+Lex", 1)


def test_the_wheel_over_the_graph_scrolls_the_page(page):
    page.compare(DEEP, DEEP)
    page.act().double_click(page.show(page.frame("b"))).perform()
    for distance in -200, 200:
        before = page.script("return scrollY")
        page.act().scroll_from_origin(ScrollOrigin.from_viewport(150, 300), 0, distance).perform()
        page.until(lambda: (page.script("return scrollY") - before) * distance > 0)
    assert page.share("b") == 1


@pytest.mark.parametrize("kind", ["touch", "mouse"])
def test_dragging_pans(page, kind):
    page.act().double_click(page.show(page.frame("Lex"))).perform()
    quarter = int(page["#graph"].rect["width"] / 4)
    actions = ActionBuilder(page.driver, mouse=PointerInput(kind, kind), duration=50)
    actions.pointer_action.move_to(page.frame("Lex")).pointer_down() \
        .move_by(quarter // 2, 0).move_by(quarter - quarter // 2, 0).pointer_up()
    actions.perform()
    page.until(lambda: page.share("Lex") == 0.75)
    assert page.share("legacy") == 0.25


def test_the_keyboard_alone_reaches_everything(page):
    reached = []
    while "graph" not in reached:
        assert len(reached) < 40
        page.press(Keys.TAB)
        focused = page.driver.switch_to.active_element
        # Of a row or a scrolling table, the first cell stands for the whole.
        assert page.in_sight((focused.find_elements("css selector", "th") or [focused])[0])
        reached.append(focused.get_attribute("id") or focused.tag_name)
    assert [name for name in reached if name not in ("summary", "button", "div")] == [
        "search", "previous", "next", "mode", "case", "tr", "base", "variant", "swap", "inverted",
        "zoom-in", "zoom-out", "reset", "graph"]
    assert reached.count("button") == sum(button.is_displayed()
                                          for button in page.all("thead button"))
    page.press(Keys.DOWN * 3, Keys.LEFT)
    assert page.frames(".frame.selected") == ["legacy"]
    page.press(Keys.RIGHT, Keys.DOWN, Keys.ENTER)
    assert page.share("Lex") == 1
    page.press(Keys.ESCAPE, "/", "emit")
    assert (page.share("Lex"), page.frames(".frame.match")) == (0.45, ["emit"])


def test_a_hundred_thousand_stacks(page):
    draw = random.Random(8)
    stacks = [";".join(f"level{depth}::function{n // 10**depth}" for depth in range(4, -1, -1))
              for n in range(100000)]
    page.compare(*("".join(f"{stack} {draw.randint(1, 99)}\n" for stack in stacks) for _ in "ab"),
                 flags=["--top", "100"])
    assert page.path.stat().st_size < 10**7
    assert "under 0.01% of the width" in page["#pruned"].text
    page["#search"].send_keys("level3::function7")
    assert page["#count"].text == "11 frames"
    page.act().double_click(page.show(page.frame("level3::function7"))).perform()
    assert page.share("level3::function7") == 1
