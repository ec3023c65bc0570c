"""The main journeys, through the real command and a real Chromium. Any message in its console fails them."""

import contextlib
import re
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from tests.browser import chromium, needs_a_browser


@contextlib.contextmanager
def server(folder):
    """Yield the process of `lichsim ui`, with its address."""
    command = [sys.executable, "-m", "lichsim", "ui", folder, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.address = re.search(r"http://\S+", process.stderr.readline())[0]
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with server(tmp_path_factory.mktemp("workspace")) as process:
        yield process.address


class Tab:
    def __init__(self, browser, address, width):
        self.browser, self.address, self.width = browser, address, width

    def until(self, script):
        WebDriverWait(self.browser, 600, 0.05).until(lambda own: own.execute_script(f"return Boolean({script})"))
        assert self.browser.execute_script("return document.documentElement.scrollWidth") <= self.width

    def settle(self):
        self.until("document.readyState === 'complete' && !document.body.ariaBusy")

    def has(self, selector):
        self.until(f"document.querySelector({selector!r})")
        self.settle()

    def go(self, page):
        self.browser.get(self.address + page)

    def __getitem__(self, name):
        found = self.browser.find_element("id", name)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", found)
        return found

    def click(self, *names):
        for name in names:
            self[name].click()
            self.settle()

    def type(self, name, text):
        self[name].send_keys(Keys.CONTROL, "a")
        self[name].send_keys(text)
        self.settle()

    def choose(self, name, value):
        Select(self[name]).select_by_value(value)
        self.settle()

    def keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()
        self.settle()

    def tab_to(self, selector):
        for _ in range(120):
            self.keys(Keys.TAB)
            if self.browser.execute_script(f"return document.activeElement.matches({selector!r})"):
                return
        pytest.fail(f"Tab never reaches {selector}")


@pytest.fixture
def tab(request, address):
    width = getattr(request, "param", 1280)
    with chromium(width) as browser:
        yield Tab(browser, address, width)


@needs_a_browser
def test_asking_designing_and_moving(tab):
    tab.go("")
    tab.click("heroes=thrall", "heroes=jaina", "ask")
    tab.has("#answer")
    assert "A regular team" in tab["answer"].text
    tab.has("[data-state=done]")
    assert "50,000" in tab["answer"].text
    tab.go("workshop")
    tab.type("name", "<b>Warden")
    tab.click("begin")
    tab.has("#editor")
    tab.type("health", "200")
    assert "too large" in tab["health!error"].text
    tab.type("health", "9")
    tab.browser.refresh()
    assert "<b>Warden has 9 health" in tab["preview"].text
    tab.go("table?heroes=thrall&heroes=jaina&seed=3")
    tab.click("deal")
    tab.has("#moves")
    tab.click(tab.browser.find_element("css selector", ".spot").get_attribute("id"))
    assert "3 actions left" in tab["question"].text


@needs_a_browser
@pytest.mark.slow
@pytest.mark.parametrize("tab", [360], indirect=True)
def test_a_design_from_its_menus_to_its_fix(tab):
    tab.go("workshop")
    tab.type("name", f"Titan {tab.width}")
    tab.choose("source", "muradin")
    tab.click("begin")
    tab.has("#editor")
    tab.click("add:abilities")
    tab.choose("abilities:ability-1:when", "free_action")
    tab.type("abilities:ability-1:effects:0:amount", "2")
    assert "Free action: Remove 2 ghouls" in tab["preview"].text
    tab.click("test")
    tab.has("#apply")
    assert "too strong" in tab["answer"].text
    tab.click("apply")
    tab.has("#compare-1")
    tab.click("restore-1")
    tab.browser.back()
    tab.until("document.querySelector('#preview')?.innerText.includes('Free action: Remove 2 ghouls')")


@needs_a_browser
@pytest.mark.slow
@pytest.mark.parametrize("tab", [360, 1280], indirect=True)
def test_a_game_from_its_deal_to_its_review(tab):
    tab.go("table?game=pandemic")
    tab.click("heroes=medic", "heroes=scientist")
    tab.choose("seat:1", "bot")
    tab.click("deal")
    tab.has("#moves")
    tab.click("hint")
    tab.has("#follow")
    tab.click("follow", "undo")
    while not tab.browser.find_elements("id", "review"):
        tab.browser.execute_script("document.querySelector('.move').click()")
        tab.settle()
    tab.click("review")
    tab.has("#stepper")
    tab.click("following", "following")
    assert "turn=2" in tab.browser.current_url
    assert "%" in tab["chance"].text


@needs_a_browser
@pytest.mark.slow
@pytest.mark.parametrize("tab", [360, 1280], indirect=True)
def test_a_position_by_keyboard_alone(tab):
    tab.go("table")
    tab.tab_to("#position")
    tab.keys(Keys.ENTER)
    tab.has("#editor")
    tab.tab_to("[data-spot=Dalaran]")
    tab.keys(Keys.ENTER, Keys.ENTER)
    assert "2 ghouls" in tab.browser.switch_to.active_element.get_attribute("textContent")
    tab.tab_to("[name='add:heroes:0:hand']")
    tab.keys(Keys.DOWN, Keys.DOWN, Keys.ENTER)
    assert tab["heroes:0:hand"].find_element("css selector", "button").text.startswith("Fight 2")
    tab.tab_to("#advise")
    tab.keys(Keys.ENTER)
    tab.has("#answer")
    assert "The best plan" in tab["answer"].text


@needs_a_browser
@pytest.mark.slow
@pytest.mark.parametrize("tab", [360], indirect=True)
def test_stopping_a_run_and_reading_its_report(tab):
    tab.go("?games=5m")
    tab.click("ask")
    tab.has("#answer")
    tab.click("stop")
    tab.has("[data-state=stopped]")
    ActionChains(tab.browser).move_to_element(tab["answer"].find_element("css selector", "abbr")).perform()
    tab.has(".tooltip")
    tab.click("to-run", "report")
    tab.has("#open-page")
    tab.click("open-page")
    tab.has(".sheet")
    tab.go("results")
    tab.has("#compare")


@needs_a_browser
@pytest.mark.slow
def test_a_stale_tab_and_a_double_click_take_nothing_from_a_position(tab):
    tab.go("table")
    tab.click("position")
    for card in ("Heal", "Defend"):
        tab.choose("add:heroes:0:hand", card)
    ActionChains(tab.browser).double_click(tab["heroes:0:hand"].find_element("css selector", "button")).perform()
    tab.settle()
    assert len(tab["heroes:0:hand"].find_elements("css selector", "button")) == 1
    first, address = tab.browser.current_window_handle, tab.browser.current_url
    tab.browser.switch_to.new_window("tab")
    tab.browser.get(address)
    tab.click("spot-3")
    tab.browser.switch_to.window(first)
    tab.type("despair", "1")
    tab.type("despair", "2")
    tab.browser.refresh()
    assert ("ghoul" in tab["spot-3"].get_attribute("textContent"), "Despair 2" in tab["verdict"].text) == (True, True)


def test_ctrl_c_in_mid_run_leaves_no_process_and_it_listens_on_loopback_alone(tmp_path, cli):
    with server(tmp_path) as process:
        port = int(process.address.split(":")[2].strip("/"))
        listening = [own.laddr for own in psutil.Process(process.pid).net_connections() if own.status == "LISTEN"]
        assert listening == [("127.0.0.1", port)]
        assert "already serving" in cli("ui", tmp_path, "--port", "0")[2]
        assert "cannot listen on port" in cli("ui", tmp_path / "other", "--port", port)[2]
        with socket.create_connection(("127.0.0.1", port)) as connection:
            form = "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 8\r\n\r\ngames=5m"
            connection.sendall(f"POST / HTTP/1.1\r\nHost: localhost\r\n{form}".encode())
            assert b" 303 " in connection.recv(100)
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert len(workers) >= 2
    assert not [own for own in psutil.wait_procs(workers, timeout=20)[1] if own.status() != psutil.STATUS_ZOMBIE]
