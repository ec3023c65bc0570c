import re
from xml.etree import ElementTree

import matplotlib
import pytest

import lichsim
from lichsim.analysis.board_layout import initials
from lichsim.analysis.files import figure_bytes
from lichsim.workflows.replay import Replay
from tests.analysis.awkward import HERO, NAME
from tests.analysis.planted import cell, planted

KINDS = "difficulty players lineups heroes synergy despair finishes endings causes quests rewards compare".split()  # noqa: SIM905


def texts_in(figure):
    """Reading the SVG proves that it is well formed, and that no text was typeset as a formula."""
    return " ".join(ElementTree.fromstring(figure_bytes(figure, "svg")).itertext())


def assert_fits(figure):
    box, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert (min(box.x0, box.y0) >= -0.01, box.x1 <= width + 0.01, box.y1 <= height + 0.01) == (True, True, True)


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_labelled_axes_a_game_count_and_nothing_cut_off(awkward_run, kind):
    figure = awkward_run.plot(kind, by="mistakes" if kind == "compare" else None)
    texts = texts_in(figure)
    panels = [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]
    assert panels
    for axes in panels:
        assert "" not in (axes.get_xlabel(), axes.get_ylabel())
        assert re.search(r"\d games", axes.get_title("left"))
    assert {"heroes": NAME, "lineups": HERO, "synergy": HERO}.get(kind, "") in texts
    assert_fits(figure)


@pytest.mark.parametrize("policy", ["idle", "heuristic"])
def test_one_game_gets_a_figure_or_a_reason(policy):
    results, drawn = lichsim.run(heroes="thrall,jaina", difficulty="beginner", policy=policy, games=1), []
    for kind in KINDS:
        try:
            figure = results.plot(kind)
        except lichsim.InputError:
            continue
        assert "1 game" in texts_in(figure)
        drawn.append(kind)
    assert {"difficulty", "players", "lineups", "despair", "endings", "causes"} <= set(drawn)


def test_a_figure_shows_its_tables_numbers(awkward_run):
    (axes,) = awkward_run.plot("difficulty").axes
    drawn = [bars.lines[0].get_ydata()[0] for bars in axes.containers]
    assert (
        drawn == list(awkward_run.table("difficulty")["win_rate"]) == list(awkward_run.summary("mistakes")["win_rate"])
    )


def test_variant_names_stay_text_whatever_the_users_matplotlib_settings():
    results = planted([cell([0, 1], variant="_$a^$\x07"), cell([1, 1], variant="$b$")])
    with matplotlib.rc_context({"text.usetex": True, "text.parse_math": True}):
        texts = texts_in(results.plot("difficulty"))
    assert ("_$a^$\\x07" in texts, "$b$" in texts) == (True, True)


@pytest.mark.parametrize(("suffix", "start"), [("PNG", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_each_format_is_written_the_same_every_time(tmp_path, suffix, start):
    results, files = planted([cell([0, 1])]), [tmp_path / "new folder" / f"{name}.{suffix}" for name in "ab"]
    for file in files:
        results.plot("difficulty", file)
    assert files[0].read_bytes().startswith(start)
    assert files[0].read_bytes() == files[1].read_bytes()


@pytest.mark.parametrize("name", ["manifest.json", "games/figure.png", "figure", "manifest.json/figure.png"])
def test_a_figure_never_harms_the_results(awkward_run, name):
    before = {path: path.stat().st_mtime_ns for path in awkward_run.folder.rglob("*")}
    with pytest.raises(lichsim.InputError, match=r"cannot write|nothing else"):
        awkward_run.plot("difficulty", awkward_run.folder / name)
    assert {path: path.stat().st_mtime_ns for path in awkward_run.folder.rglob("*")} == before


def test_the_board_of_each_turn_agrees_with_the_stored_row_and_the_story(awkward_run):
    game = Replay(awkward_run.where(lineup=[HERO, "jaina"], mistakes=0), None, 3, None, None)
    story, despair = game.story(), game.stored["despair_by_turn"]
    for turn in (1, 7, len(despair)):
        figure = game.board(turn, None)
        texts = texts_in(figure)
        mover = re.search(rf"Turn {turn}: (.*), on ", story)[1]
        assert f"{mover} to play. Despair {[0, *despair][turn - 1]} of 7" in texts
        assert "$\\bad$" in texts
        assert_fits(figure)
    assert f"Despair {despair[-1]} of 7" in texts_in(game.board(None, None))
    with pytest.raises(lichsim.InputError, match=f"from 1 to {len(despair)}"):
        game.board(99, None)


@pytest.mark.parametrize(
    ("names", "letters"),
    [
        (["Thrall", "Tirion"], ["Th", "Ti"]),
        (["Warlock", "Warrior", "Mage"], ["Wl", "Wr", "Ma"]),
        (["The Lancer", "The Hermit", "Thrall"], ["TL", "TH", "Tr"]),
        (["Al", "Ali"], ["A1", "Ai"]),
    ],
)
def test_no_two_pawns_bear_the_same_letters(names, letters):
    assert initials(names) == dict(zip(names, letters, strict=True))
