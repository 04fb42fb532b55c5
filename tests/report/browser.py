"""Headless Chromium for the report's tests. It also takes screenshots:

python -m tests.report.browser .harness/runs/latest/report.html report.png --dark
"""

import argparse
import os
import shutil
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait


def is_installed():
    return bool(shutil.which("chromium") and shutil.which("chromedriver"))


def start():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.add_argument("--headless")
    options.add_argument("--remote-debugging-pipe")
    options.add_argument("--disable-dev-shm-usage")
    options.add_argument("--disable-component-update")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")  # offline, Chromium's own requests too
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root otherwise
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # With the driver named, Selenium does not try to download one.
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def open_report(driver, report, *, scenario="", dark=False, size=(1400, 1000)):
    scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
    metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
    driver.get("about:blank")
    driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    driver.get(f"{report.resolve().as_uri()}#{scenario}")
    wait_until_drawn(driver)


def wait_until_drawn(driver):
    busy = "return document.querySelector('[aria-busy=true]') !== null"
    WebDriverWait(driver, 60, poll_frequency=0.02).until_not(lambda _: driver.execute_script(busy))


def main():
    parser = argparse.ArgumentParser(description="Take a screenshot of an HTML report.")
    parser.add_argument("report", type=Path)
    parser.add_argument("png")
    parser.add_argument("--scenario", default="", help="the name of its folder; the first failure by default")
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    with start() as driver:
        open_report(driver, arguments.report, scenario=arguments.scenario, dark=arguments.dark)
        driver.save_screenshot(arguments.png)


if __name__ == "__main__":
    main()
