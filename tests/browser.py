"""Drives a real Chromium."""

import contextlib
import os
import shutil

import pytest

needs_a_browser = pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and chromedriver")
_FLAGS = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@contextlib.contextmanager
def chromium(width=1280):
    """Yield a browser with a screen of this width. It must end with nothing in its console."""
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    for flag in [*_FLAGS, "--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else _FLAGS:
        options.add_argument(flag)
    metrics = {"width": width, "height": 800, "touch": False}
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": metrics})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser
        assert browser.get_log("browser") == []
