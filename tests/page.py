"""An HTML report in a browser, and what a reader can see of it and do with it."""

import contextlib

from product import run, write
from selenium.webdriver import ActionChains
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

# The larger widths of the stacks are 50, 10, 30 and 20.
BASE = "main;parse;Lex 20\nmain;parse;alloc 10\nmain;emit;alloc 30\nmain;legacy 20\n"
VARIANT = "main;parse;Lex 50\nmain;parse;alloc 10\nmain;emit;alloc 20\n"

IS_IN_SIGHT = """
    const box = arguments[0].getBoundingClientRect();
    const [x, y] = [box.left + Math.min(box.width / 2, 8), box.top + Math.min(box.height / 2, 8)];
    return arguments[0].contains(document.elementFromPoint(x, y));"""


class Page:
    def __init__(self, driver, folder):
        self.driver, self.folder, self.count = driver, folder, 0
        self.script = driver.execute_script

    def open(self, *arguments, extension="html"):
        self.count += 1
        self.path = self.folder / f"report{self.count}.{extension}"
        run(*arguments, "--output", self.path, cwd=self.folder)
        self.driver.get(self.path.as_uri())

    def compare(self, *sides, flags=(), **options):
        paths = [write(self.folder / f"side{n}", text).name for n, text in enumerate(sides)]
        self.open(*paths, *flags, **options)

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def until(self, holds):
        WebDriverWait(self.driver, 10, poll_frequency=0.02).until(lambda _: holds())

    def in_sight(self, node):
        """On the screen, and under nothing else."""
        return self.script(IS_IN_SIGHT, node)

    def show(self, node):
        self.script("arguments[0].scrollIntoView({block: 'center'})", node)
        return node

    def click(self, selector):
        self.show(self[selector]).click()

    def frame(self, name):
        return self.script("return [...document.querySelectorAll('.frame')]"
                           ".find(node => node.frame.name === arguments[0])", name)

    def share(self, name):
        return round(self.frame(name).rect["width"] / self["#graph"].rect["width"], 2)

    def frames(self, selector):
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".map(node => node.frame.name)", selector)

    def names(self, selector=""):
        """Of the rows that are not folded away."""
        return self.script("return [...document.querySelectorAll(arguments[0])]"
                           ".filter(node => node.checkVisibility()).map(node => node.textContent)",
                           f"tr[data-depth]{selector} .names .name")

    def row(self, name):
        return self.script("return [...document.querySelectorAll('.names .name')]"
                           ".find(node => node.textContent === arguments[0]).closest('tr')", name)

    def open_row(self, name):
        """Returns the text of its panel."""
        self.show(self.row(name).find_element("css selector", ".name")).click()
        return self.row(name).find_element("xpath", "following-sibling::tr").text

    def act(self):
        return ActionChains(self.driver, duration=0)

    def press(self, *keys):
        self.act().send_keys(*keys).perform()

    def search(self, text, mode="text"):
        """Returns the names of the frames that match."""
        Select(self["#mode"]).select_by_value(mode)
        self["#search"].clear()
        self["#search"].send_keys(text)
        return sorted(self.frames(".frame.match"))

    def set_scheme(self, scheme):
        if self.driver.name == "firefox":
            with self.driver.context(self.driver.CONTEXT_CHROME):
                self.script("gBrowser.selectedBrowser.browsingContext"
                            ".prefersColorSchemeOverride = arguments[0]", scheme)
        else:
            self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {
                "features": [{"name": "prefers-color-scheme", "value": scheme}]})
        self.until(lambda: self.script(
            f"return matchMedia('(prefers-color-scheme: {scheme})').matches"))

    @contextlib.contextmanager
    def scheme(self, scheme):
        self.set_scheme(scheme)
        try:
            yield
        finally:
            self.set_scheme("light")
