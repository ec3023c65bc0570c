import html
import os
import re
import shlex
import shutil

import pytest

import lichsim
from lichsim.analysis.words import percent, points
from tests.analysis.awkward import NAME


@pytest.fixture(scope="module")
def report(awkward_run, tmp_path_factory):
    return awkward_run.report(tmp_path_factory.mktemp("report") / "report.html")


def test_the_page_stands_alone_and_names_stay_text(report):
    page = report.read_text(encoding="utf-8")
    assert {link[:5] for link in re.findall(r'(?:src|href)="([^#].*?)"', page)} == {"data:"}
    assert (page.count("<script"), "<i>" in page, NAME in html.unescape(page)) == (1, False, True)


def test_the_page_gives_the_tables_numbers_and_the_assumptions(awkward_run, report):
    page = html.unescape(report.read_text(encoding="utf-8"))
    rate = awkward_run.table("difficulty").iloc[0]
    assert (
        f"heuristic: wins {percent(rate.win_rate)} ({percent(rate.ci_low)} to {percent(rate.ci_high)}) on heroic"
        in page
    )
    for row in awkward_run.heroes().itertuples():
        assert f">{points(row.ci_low)} to {points(row.ci_high)}<" in page
    assert f"10% mistakes wins less, at {points(awkward_run.compare('mistakes')['difference'].item())} points" in page
    assert "<li>Chain Lightning (Thrall)</li>" in page


def shown(page, name):
    return html.unescape(re.search(rf'<pre id="{name}">(.*?)</pre>', page, re.DOTALL)[1])


def reproduced(cli, page):
    command = shlex.split(shown(page, "command").splitlines()[0])
    assert cli(*command[1:])[0] == 0
    return lichsim.load("results/again").games


def test_its_command_plays_the_same_games(awkward_run, report, cli):
    assert reproduced(cli, report.read_text(encoding="utf-8")).equals(awkward_run.games)


def test_policies_by_difficulty_are_reproduced_through_a_file(cli, tmp_path):
    results = lichsim.run(heroes="thrall,jaina", policy={"normal": "idle", "mythic": ["random"]}, precision=0.2)
    page = results.report("lost games.html").read_text(encoding="utf-8")
    (tmp_path / "experiment.toml").write_text(shown(page, "experiment"))
    assert reproduced(cli, page).equals(results.games)
    assert "None of these games was won" in page


def test_a_competitive_game_gets_a_report(cli):
    results = lichsim.run(game="tricks", seat_policy="heuristic,random", games=150)
    page = results.report("tricks.html").read_text(encoding="utf-8")
    assert "the median win ends with lead at" in page
    assert reproduced(cli, page).equals(results.games)
    with pytest.raises(lichsim.InputError, match="no folder"):
        results.report()


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and chromedriver")
@pytest.mark.parametrize("width", [360, 1280])
def test_in_a_browser_it_fits_the_screen_and_tables_sort(report, width):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    for flag in flags + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    options.add_experimental_option("mobileEmulation", {"deviceMetrics": {"width": width, "height": 800}})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get(report.as_uri())
        browser.execute_script("for (const part of document.querySelectorAll('details')) part.open = true")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= width
        assert browser.execute_script("return [...document.images].every(image => image.naturalWidth > 300)")
        heading = browser.find_element("xpath", "//*[@id='cells']//button[.='win rate']")
        for is_descending in (False, True):
            heading.click()
            cells = browser.find_elements("css selector", "#cells td:nth-child(4)")
            rates = [float(cell.get_attribute("textContent").rstrip("%")) for cell in cells]
            assert (len(rates), rates) == (12, sorted(rates, reverse=is_descending))
        assert browser.get_log("browser") == []
