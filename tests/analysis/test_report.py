import html
import multiprocessing
import re
import shlex
from pathlib import Path

import pytest

import lichsim
from lichsim.analysis.repeat import repeat_call
from lichsim.analysis.words import percent, points
from lichsim.text import for_shell
from tests.analysis.awkward import NAME
from tests.browser import chromium, needs_a_browser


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
        f"The bot wins {percent(rate.win_rate)} ({percent(rate.ci_low)} to {percent(rate.ci_high)}) on heroic" in page
    )
    loss = awkward_run.compare("mistakes")["difference"].item()
    for row in awkward_run.heroes().itertuples():
        assert f">{points(row.ci_low)} to {points(row.ci_high)}<" in page
    assert f"fewer games are won than with 0% mistakes, by {-100 * loss:.1f} points" in page
    assert "<li>Chain Lightning (Thrall)</li>" in page


def shown(page, name):
    return html.unescape(re.search(rf'<pre id="{name}">(.*?)</pre>', page, re.DOTALL)[1])


def reproduced(cli, page):
    command = shlex.split(shown(page, "command").splitlines()[0])
    assert cli(*command[1:])[0] == 0
    return lichsim.load("results/again").games


def test_its_command_plays_the_same_games(awkward_run, report, cli):
    assert reproduced(cli, report.read_text(encoding="utf-8")).equals(awkward_run.games)


@pytest.mark.parametrize(
    "settings",
    [
        {"heroes": [["jaina", "thrall"]], "content": ["one", "two"]},
        {"heroes": ["jaina,thrall", "tirion,varian"], "content": ["a, `b`.toml", "one"], "mistakes": [0, 0.1]},
        {"players": 2, "set": {"numbers.actions": 5}, "sweep": {"numbers.despair_limit": [6, 8]}},
        {"heroes": "jaina,thrall", "variants": {"odd": "a, `b`.toml", "plain": "two"}, "difficulty": "normal,mythic"},
    ],
)
def test_a_command_that_is_shown_asks_for_the_same_run_in_the_shell_and_in_python(cli, settings):
    for name, health in (("one", 7), ("two", 8), ("a, `b`.toml", 9)):
        Path(name).write_text(f"heroes.jaina.health = {health}")
    manifest = lichsim.run(**settings, policy="idle", games=1, jobs=1)._dataset.manifest
    command, experiment_file = repeat_call(manifest.command, manifest.experiment | {"jobs": 1})
    assert experiment_file is None
    assert cli(*shlex.split(for_shell(command))[1:], "--out", "again")[0] == 0
    for again in (lichsim.load("again"), eval(command.strip("`"), {"lichsim": lichsim})):
        assert again._dataset.manifest.run_id() == manifest.run_id()


def test_policies_by_difficulty_are_reproduced_through_a_file(cli, tmp_path):
    results = lichsim.run(heroes="thrall,jaina", policy={"normal": "idle", "mythic": ["random"]}, precision=0.2)
    page = results.report("lost games.html").read_text(encoding="utf-8")
    (tmp_path / "experiment.toml").write_text(shown(page, "experiment"))
    assert reproduced(cli, page).equals(results.games)
    assert "None of these games was won" in page


def test_a_competitive_game_gets_a_report(cli):
    results = lichsim.run(game="tricks", seat_policy="heuristic,random", games=150)
    page = results.report("tricks.html").read_text(encoding="utf-8")
    assert "Wins typically end with lead at" in page
    assert reproduced(cli, page).equals(results.games)
    with pytest.raises(lichsim.InputError, match="no folder"):
        results.report()


@pytest.mark.slow
@needs_a_browser
@pytest.mark.parametrize("width", [360, 1280])
def test_in_a_browser_it_fits_the_screen_and_tables_sort(report, width):
    with chromium(width) as browser:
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


@pytest.fixture(scope="module")
def duos():
    return lichsim.run(players=2, difficulty="normal,heroic", games=30, set={"heroes.jaina.health": 9}, jobs=1)


def test_it_has_a_sheet_for_each_hero_and_the_content_that_was_played(duos, tmp_path):
    page = html.unescape(duos.report(tmp_path / "report.html").read_text(encoding="utf-8"))
    sheet = re.search(r'<article class="sheet" data-hero="jaina">(.*?)</article>', page, re.DOTALL)[1]
    games = duos.games[duos.games["lineup"].astype(str).str.contains("jaina")]
    assert "Jaina Proudmoore has 9 health" in sheet
    assert f"Teleport {games['uses_jaina_teleport'].astype(float).mean():.1f}" in sheet
    assert f">{percent((games[games['difficulty'] == 'heroic']['outcome'] == 'win').mean())}<" in sheet
    assert page.count('class="sheet"') == 7
    assert "[heroes.jaina]\nhealth = 9" in page


@pytest.mark.slow
def test_a_large_run_gets_the_same_page_from_a_helper_that_then_ends(duos, tmp_path, monkeypatch):
    page, children = duos.report(tmp_path / "here.html").read_bytes(), multiprocessing.active_children()
    monkeypatch.setattr("lichsim.execution.reports.MANY_GAMES", 1)
    monkeypatch.setattr("lichsim.execution.exhibits.exhibits_of", None)
    assert duos.report(tmp_path / "helped.html").read_bytes() == page
    assert set(multiprocessing.active_children()) <= set(children)


def test_its_sample_games_are_a_stored_win_and_a_stored_loss(duos, tmp_path):
    page = html.unescape(duos.report(tmp_path / "report.html").read_text(encoding="utf-8"))
    found = re.findall(r"<summary>A typical (\w+): game (\d+) of (\S+)</summary>(.*?)</details>", page, re.DOTALL)
    assert [outcome for outcome, *_ in found] == ["win", "loss"]
    for outcome, index, cell, shown in found:
        story = lichsim.replay(duos, cell, int(index))
        turns = re.findall(r"^Turn .*", story, re.MULTILINE)
        assert f"Outcome: {outcome}" in story
        assert re.findall(r"<h3>(.*?)</h3>", shown) == ["Set-up", *turns, "The end"]
        movers = re.findall(r'<p class="setting">([^.]*?) to play', shown)[1:]
        assert movers == [re.match(r"Turn \d+: (.*?),", turn)[1] for turn in turns]


@pytest.mark.slow
@needs_a_browser
def test_in_a_browser_it_filters_and_steps_through_a_game(duos, tmp_path):
    from selenium.webdriver.support.ui import Select

    with chromium() as browser:
        browser.get(duos.report(tmp_path / "report.html").as_uri())
        browser.execute_script("for (const part of document.querySelectorAll('details')) part.open = true")
        Select(browser.find_element("name", "hero")).select_by_value("thrall")
        Select(browser.find_element("name", "difficulty")).select_by_value("heroic")
        cells = [cell.text for cell in browser.find_elements("css selector", "#cells tr:not([hidden]) td:first-child")]
        assert len(cells) == 6
        assert all("thrall" in cell and "heroic" in cell for cell in cells)
        assert len(browser.find_elements("css selector", ".sheet:not([hidden])")) == 1
        for _ in range(2):
            browser.execute_script("document.querySelector('.stepper [value=\"1\"]').click()")
        assert browser.find_element("css selector", ".turn:not([hidden]) h3").text.startswith("Turn 2")
