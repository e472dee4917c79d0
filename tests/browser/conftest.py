"""Each test runs in headless Chromium and Firefox, at the widths of a laptop and of a phone."""

import json
import os
import shutil

import pytest
from page import BASE, VARIANT, Page
from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.wait import WebDriverWait

SCREENS = {"laptop": (1280, 800), "phone": (390, 760)}


def chromium(width, height):
    options = webdriver.ChromeOptions()
    for flag in ("--headless=new", "--no-sandbox", "--disable-dev-shm-usage",
                 "--disable-smooth-scrolling", f"--window-size={width},{height + 200}"):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    driver = webdriver.Chrome(service=ChromeService(shutil.which("chromedriver")), options=options)
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
        "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
    driver.get("about:blank")
    driver.get_log("performance")
    return driver


def firefox(width, height):
    if not shutil.which("geckodriver"):
        pytest.skip("geckodriver and Firefox are not on the PATH")
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.set_preference("general.smoothScroll", False)
    options.set_preference("dom.w3c_touch_events.enabled", 1)
    service = FirefoxService(shutil.which("geckodriver"), service_args=["--allow-system-access"],
                             log_path=os.devnull)
    driver = webdriver.Firefox(service=service, options=options)
    # Its window cannot be as narrow as a phone, but the part that shows the page can.
    with driver.context(driver.CONTEXT_CHROME):
        driver.set_window_size(SCREENS["laptop"][0] + 20, height + 200)
        driver.execute_script("gBrowser.selectedBrowser.style.cssText = arguments[0]",
                              f"width: {width}px; height: {height}px")
    return driver


@pytest.fixture(scope="session", ids=lambda choice: f"{choice[0].__name__}-{choice[1]}",
                params=[(start, screen) for start in (chromium, firefox) for screen in SCREENS])
def driver(request):
    start, screen = request.param
    with start(*SCREENS[screen]) as started:
        WebDriverWait(started, 30).until(
            lambda _: started.execute_script("return innerWidth") == SCREENS[screen][0])
        yield started


@pytest.fixture
def page(driver, tmp_path):
    """In Chromium, every test also checks the console and the network."""
    opened = Page(driver, tmp_path)
    opened.compare(BASE, VARIANT)
    yield opened
    if driver.name == "firefox":
        return
    assert driver.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in driver.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in requests - {"data:,"} if not url.startswith(tmp_path.as_uri())} == set()
