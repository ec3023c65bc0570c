"""`balance` beyond its verdict on a hero: other designs, stopping early, abilities, the fix and the page."""

import html
import json
import re

import pytest

import lichsim
from lichsim.errors import InputError
from lichsim.games.lich_king.game import GAME
from lichsim.workflows.balancing import rounds

QUICK = {"policy": "heuristic", "difficulty": "heroic", "jobs": 1, "players": 2}
HERO = '[heroes.aaron]\nname = "Aaron"\nstarts_at = "dalaran"\n'
HASTE = "abilities.haste = { when = 'always', effects = [{ do = 'add_actions', amount = %d }] }\n"


@pytest.fixture
def file_of(tmp_path):
    def write(text):
        (tmp_path / "my.toml").write_text(text, encoding="utf-8")
        return tmp_path / "my.toml"

    return write


def about(study, start):
    (sentence,) = (finding for finding in study.findings if finding.startswith(start))
    return sentence


def test_a_hero_that_is_too_strong_gets_the_smallest_fix_and_the_fixed_file_needs_none(file_of, tmp_path):
    study = lichsim.balance(file_of(HERO + "health = 7\n" + HASTE % 3), **QUICK, games=300, out=tmp_path / "run")
    assert study.findings[0].startswith("Aaron is too strong")
    assert about(study, "The smallest fix").endswith("heroes.aaron.abilities.haste.effects.0.amount from 3 to 2.")
    assert (tmp_path / "run" / "fixed.toml").read_text() == study.content
    again = lichsim.balance(tmp_path / "run" / "fixed.toml", **QUICK, games=100, seed=5)
    assert (again.table["difference"].min() < 0.02, again.content) == (True, None)


@pytest.mark.slow
def test_a_fixed_file_that_the_user_has_edited_is_kept(file_of, tmp_path):
    file, fixed = file_of(HERO + "health = 7\n" + HASTE % 3), tmp_path / "run" / "fixed.toml"
    for _ in range(2):
        lichsim.balance(file, **QUICK, games=300, out=tmp_path / "run")
    assert [path.name for path in fixed.parent.glob("*.toml")] == ["fixed.toml"]
    fixed.write_text("# mine")
    study = lichsim.balance(file, **QUICK, games=300, out=tmp_path / "run")
    assert (fixed.read_text(), fixed.with_stem("fixed-2").read_text()) == ("# mine", study.content)


def test_where_no_number_can_help_it_says_so(file_of):
    bans = "abilities.a = { when = 'always', effects = [{ do = 'forbid_quest' }, { do = 'forbid_fight' }] }"
    study = lichsim.balance(file_of(f"{HERO}health = 7\n{bans}"), **QUICK, games=60)
    assert study.findings[0].startswith("Aaron is too weak")
    assert ("Change what it does" in about(study, "No change to the numbers"), study.content) == (True, None)


def test_each_ability_has_its_worth_and_its_flags(file_of):
    abilities = """health = 7
    abilities.a = { name = 'Smite', when = 'always', during = 'quest', effects = { do = 'add_successes', amount = 2 } }
    abilities.b = { name = 'Siege', when = 'action', only_if.enemies = 6, effects.do = 'heal' }
    abilities.c = { name = 'Rush', when = 'turn_start', optional = true, effects.do = 'extra_actions' }
    abilities.d = { name = 'Echo', when = 'would_spawn', only_if.enemies = 6, effects.do = 'spawn' }"""
    study = lichsim.balance(file_of(HERO + abilities), **QUICK, games=30)
    assert re.match(r"Smite is worth \+[\d.]+ points .* times a game by the heuristic bot\.$", about(study, "Smite"))
    assert re.match("Siege is worth 0.0 points .* never used", about(study, "Siege"))
    assert "always used" in about(study, "Rush")
    assert "It can loop: it may trigger itself" in about(study, "Echo")
    assert study.findings[0].startswith("Aaron is too strong"), "An unused ability cannot make it weaker."


def test_the_partners_are_ranked(file_of):
    study = lichsim.balance(file_of(f"{HERO}health = 7\n{HASTE % 1}[heroes.thrall]\nhealth = 1"), **QUICK, games=60)
    assert re.search(r"the worst is Thrall \(.* won\)\.$", about(study, "The best partner for Aaron"))


@pytest.mark.parametrize(
    ("text", "column", "verdict"),
    [
        ("[quests.aaron]\nspace = 'dalaran'\ndamage = 9\ntrack = 'FFFFDDDDHHHHTTTTFFFF'", "quests", "too hard"),
        ("[rewards.aaron]\n" + HASTE % 12, "rewards", "too strong"),
    ],
)
def test_a_quest_or_a_reward_is_ranked_in_games_where_it_is_dealt(file_of, text, column, verdict):
    study = lichsim.balance(
        file_of(text.replace("\n", "\nname = 'Aaron'\n", 1)), **QUICK, heroes="jaina,thrall", games=500
    )
    assert study.findings[0].startswith(f"Aaron is {verdict}")
    assert (len(study.table), set(study.table[column[:-1]])) == (9, {"aaron"})
    for variant, dealt in study.results.games.groupby("variant", observed=True)[column]:
        key = found[1] if (found := re.match(r"(?:quest|reward)=([\w-]+)", variant)) else "aaron"
        sets = [set(names.split("+")) for names in dealt]
        assert set.intersection(*sets) == {key}
        assert ("aaron" in set.union(*sets)) == (key == "aaron")


def test_a_sweep_gives_a_verdict_for_each_value_and_replays_the_rivals_only_if_it_affects_them(file_of):
    file = file_of(HERO + "health = 7\n" + HASTE % 1)
    study = lichsim.balance(file, **QUICK, games=60, sweep="heroes.aaron.abilities.haste.effects.0.amount=1,5")
    assert re.match(r"Aaron with \S+amount=5 is too strong", study.findings[1])
    assert (len(study.table), study.results.games["cell"].nunique()) == (14, 7 + 7 + 42)
    study = lichsim.balance(file, **QUICK, games=6, sweep="numbers.actions=4,5")
    assert study.results.games["cell"].nunique() == 2 * (7 + 42)


def test_a_clear_verdict_stops_early_and_the_folder_is_complete_and_can_grow(file_of, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(rounds, "SLOW_LEAD_GAMES", 1200)
    file, out = file_of(HERO + "health = 1"), tmp_path / "run"
    first = lichsim.balance(file, **QUICK, out=out)
    assert (first.findings[0].startswith("Aaron is too weak"), set(first.table["games"])) == (True, {300})
    assert lichsim.load(out)._dataset.shortfall() is None
    assert lichsim.balance(file, **QUICK, out=out).findings == first.findings
    assert set(lichsim.balance(file, **QUICK, out=out, games=60).table["games"]) == {360}
    with pytest.raises(InputError, match="a run with `games=60`"):
        lichsim.balance(file, **QUICK, out=out)


@pytest.mark.slow
def test_a_study_that_is_stopped_between_rounds_ends_as_a_clean_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(rounds, "SLOW_LEAD_GAMES", 160)
    settings, after = {"hero": "muradin", **QUICK}, rounds.UntilClear.after
    clean = lichsim.balance(**settings)
    assert clean.table["games"].iloc[0] > 100

    def stop_at_the_second_look(self, dataset):
        if dataset.manifest.games > 10:
            raise KeyboardInterrupt
        return after(self, dataset)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(rounds.UntilClear, "after", stop_at_the_second_look)
        lichsim.balance(**settings, out=tmp_path / "run")
    assert lichsim.balance(**settings, out=tmp_path / "run").table.equals(clean.table)


def test_the_page_has_the_card_the_verdict_one_chart_and_the_fix_and_text_stays_text(cli, file_of, tmp_path):
    name = "<script>A & $b$"
    file = file_of(HERO.replace("Aaron", name) + "health = 7\n" + HASTE % 3)
    flags = [word for key, value in QUICK.items() for word in (f"--{key}", value)]
    code, out, _ = cli("balance", file, *flags, "--games", 300, "--out", "post.html")
    assert (code, out.startswith(f"{name} is too strong"), (tmp_path / "post-fixed.toml").exists()) == (0, True, True)
    page = (tmp_path / "post.html").read_text(encoding="utf-8")
    assert (page.count("<img"), "<script" in page, str(tmp_path) in page) == (1, False, False)
    said = html.unescape(page)
    parts = ["with 3 more actions", f"{name} is too strong", "<img", "The smallest fix", "with 2 more actions"]
    assert [said.index(part) for part in parts] == sorted(said.index(part) for part in parts)


def test_a_pandemic_role_gets_the_same_page(cli, file_of, tmp_path):
    file = file_of("[roles.hero]\nname = 'Hero'\nactions = 6\nbuilds_free = true\nflies_from_stations = true")
    flags = ["--game", "pandemic", "--policy", "heuristic", "--players", 2, "--difficulty", "heroic", "--games", 150]
    code, out, err = cli("balance", file, "--role", "hero", *flags, "--jobs", 1, "--out", "run", "--format", "json")
    assert (code, json.loads(out)[0]["hero"]) == (0, "hero")
    page = html.unescape((tmp_path / "run" / "report.html").read_text(encoding="utf-8"))
    for part in (
        "Hero is too strong",
        '"Builds with no card" is worth',
        "roles.hero.actions from 6 to",
    ):
        assert (part in page, part in err) == (True, True), err


def test_a_file_with_more_heroes_than_lineups_can_be_listed_for_is_judged(file_of):
    heroes = "".join(f"[heroes.h{n}]\nname = 'H{n}'\nhealth = 7\nstarts_at = 'dalaran'\n" for n in range(90))
    study = lichsim.balance(file_of(heroes), hero="h5", policy="heuristic", difficulty="heroic", games=1, jobs=1)
    assert (len(study.table), "heroes" in study.results._dataset.manifest.experiment) == (7, False)


def test_a_file_with_several_kinds_says_how_to_judge_the_others(file_of):
    file = file_of(f"{HERO}health = 7\n[rewards.gem]\nname = 'Gem'")
    assert "reward=['gem']" in about(lichsim.balance(file, **QUICK, games=2), "To judge Gem").replace('"', "'")
    with pytest.raises(InputError, match="one kind of design at a time"):
        lichsim.balance(file, hero="aaron", reward="gem")
    with pytest.raises(InputError, match="pandemic has no quests"):
        lichsim.balance(game="pandemic", quest="gem")


def test_a_copy_of_a_boxed_reward_ties_with_it_and_never_meets_it_in_that_comparison():
    boxed = GAME.boxed_content.rewards["borrowed-time"].model_dump(mode="json", exclude_unset=True)["abilities"]
    study = lichsim.balance(set={"rewards.copy": {"name": "Copy", "abilities": boxed}}, **QUICK, games=200)
    row = study.table.set_index("rival").loc["Borrowed Time"]
    assert (row["ci_low"] < 0 < row["ci_high"], row["games"]) == (True, 14 * 200)
    with pytest.raises(InputError, match="deals the rewards itself"):
        lichsim.balance(reward="borrowed-time", setup="first-game")


def test_of_several_difficulties_the_most_even_one_leads(file_of):
    study = lichsim.balance(file_of(HERO + "health = 1"), **QUICK | {"difficulty": "beginner,heroic"}, games=30)
    assert ("on heroic" in study.findings[0], "That holds throughout" in study.findings[1]) == (True, True)


def test_a_hero_of_the_box_is_not_said_to_beat_the_strongest_in_the_box():
    study = lichsim.balance(
        set={
            "numbers.actions": 3,
            "heroes.thrall.abilities.more": {"when": "always", "effects": [{"do": "add_actions", "amount": 4}]},
        },
        **QUICK,
        games=30,
    )
    assert "the strongest of the other heroes" in study.findings[0]


def test_a_change_that_has_no_rivals_is_sent_to_run():
    with pytest.raises(InputError, match="give it to `lichsim run`"):
        lichsim.balance(set="quests.icecrown-citadel.damage=4")


@pytest.mark.slow
def test_the_report_of_a_balance_folder_leaves_its_page_alone(file_of, tmp_path):
    study = lichsim.balance(
        file_of(HERO + "health = 1"), **QUICK, games=2, out=tmp_path / "run", set="numbers.actions=5"
    )
    assert study.results.report().name == "full-report.html"
    assert "changes to the box: numbers.actions" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
