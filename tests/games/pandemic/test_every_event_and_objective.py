"""Every event and objective acts as the docs say, or is refused with a fix.

The cases are generated from the vocabulary, so a new word fails here until it has an expectation.
"""

import itertools

import pytest

from lichsim.api.diagnostics import Severity
from lichsim.api.queries import explanations
from lichsim.content.overlay import Layer
from lichsim.errors import InputError
from lichsim.games.pandemic.content.vocabulary import Objective
from lichsim.games.pandemic.engine import campaign, panic
from lichsim.games.pandemic.engine.codes import MAX_EVENT_CARDS, Aim, Ending, Event, Op
from lichsim.games.pandemic.engine.objectives import check_objectives
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.game import GAME, LEGACY
from tests.games.fixes import fix_in
from tests.games.pandemic.cases import BLUE, WITHOUT_EFFECT, sampled, staged, takes
from tests.support import cautions_in

# Events. Each is played with the first answers that it offers, and returns how many times it acted.


def answer_all(scene, start):
    """Keep taking actions that start with these words until the event is over, and return how many there were."""
    answers = 0
    while scene.view.step != "actions" and takes(scene, start):
        answers += 1
    return answers


def move_pawn(scene):
    scene.do("place Bob in Tokyo")
    return scene.player("bob").city == "Tokyo"


def build(scene):
    scene.do("build in Tokyo")
    return "Tokyo" in scene.view.stations


def reorder_infections(scene):
    seen, put_back = scene.events(Event.SEEN), answer_all(scene, "put")
    assert {city for (city,) in scene.view.infection_deck[:put_back]} == {scene.names.city[entry[0]] for entry in seen}
    return put_back


def skip_infections(scene):
    scene.end_turn()
    return not scene.view.cubes["yellow"]


def remove_infection_card(scene):
    scene.do("remove the infection card Cairo")
    return scene.view.infection_cards_removed == ("Cairo",)


def extra_actions(scene):
    return scene.view.actions_left - 4


def cards_for_actions(scene):
    paid = answer_all(scene, "Ann discards")
    assert len(scene.player("ann").hand) == 4 - paid
    return extra_actions(scene)


def remove_cubes(scene):
    answer_all(scene, "remove")
    return 6 - sum(scene.view.cubes["blue"].values())


def cards_for_cubes(scene):
    while takes(scene, "Ann discards"):
        scene.do(scene.offers("remove")[0])
    assert len(scene.player("ann").hand) == 4 - remove_cubes(scene)
    return remove_cubes(scene)


EVENTS = {
    Op[gauge.__name__.upper()]: gauge
    for gauge in (
        *(move_pawn, build, reorder_infections, skip_infections, remove_infection_card, extra_actions),
        *(cards_for_actions, remove_cubes, cards_for_cubes),
    )
}
EVENT_CASES = list(itertools.product(("event", "funded event", "unfunded event"), Op, (None, 1, 3)))


def defaults_in(game, content):
    """Return the defaults that `check` lists, by the path of their entry."""
    return {default.key: default.message for default in game.diagnostics(content, Severity.DEFAULT)}


def with_a_fix_if_refused(game, table, entry):
    """Return the entry as `check` accepts it."""
    try:
        game.content_with([Layer({table: {"new": entry}})])
    except InputError as refusal:
        return entry | fix_in(refusal)
    return entry


@pytest.mark.parametrize(("kind", "op", "amount"), sampled(EVENT_CASES, 15))
def test_an_event_acts_or_is_refused_with_a_fix(kind, op, amount):
    game, table = GAME if kind == "event" else LEGACY, "unfunded_events" if kind == "unfunded event" else "events"
    entry = {"name": "New", "do": op.name.lower()} | ({} if amount is None else {"amount": amount})
    entry = with_a_fix_if_refused(game, table, entry)
    scene = staged({table: {"new": entry}}, game)
    if table == "unfunded_events":
        number = MAX_EVENT_CARDS + list(scene.content.unfunded_events).index("new")
        campaign.add_sticker(scene.state, scene.chance, scene.names.city.index("Seoul"), number)
    scene.give("ann", "Seoul" if table == "unfunded_events" else "New", *BLUE[:4])
    scene.cubes("Paris", 3)
    scene.cubes("London", 3)
    scene.board.infection_discards = scene.mask("Cairo", "Delhi")
    assert takes(scene, "Ann plays New")
    assert EVENTS[op](scene) == entry.get("amount", 1)
    if "amount" not in entry and getattr(scene.content, table)["new"].has_amount:
        assert "amount = 1" in defaults_in(game, scene.content)[f"{table}.new"]


# Objectives. Each aim has steps toward it: first two that a limit to some diseases or regions leaves out.


def cure(scene, disease):
    scene.cure(disease)


def eradicate(scene, disease):
    scene.cure(disease)
    scene.board.eradicated |= 1 << scene.names.disease.index(disease)


def add_station(scene, city):
    scene.stations(*scene.view.stations, city)


LIMITS = {"diseases": ["black", "red"], "regions": ["africa", "asia"]}
STEPS = {
    Aim.CURE: (cure, ["blue", "yellow", "black", "red"]),
    Aim.ERADICATE: (eradicate, ["blue", "yellow", "black", "red"]),
    Aim.BUILD: (add_station, ["Atlanta", "Paris", "Cairo", "Lagos", "Delhi", "Kinshasa", "Khartoum", "Mumbai"]),
    Aim.BUILD_IN_REGIONS: (add_station, ["Atlanta", "Paris", "Cairo", "Delhi", "Lima", "Sydney"]),
}
OBJECTIVE_CASES = list(itertools.product(Aim, (None, 1, 2, 12), (None, *LIMITS)))


@pytest.mark.parametrize(("aim", "count", "limit"), sampled(OBJECTIVE_CASES, 10))
def test_an_objective_is_met_at_its_count_or_is_refused_with_a_fix(aim, count, limit):
    entry = {"name": "New", "do": aim.name.lower()} | ({"count": count} if count else {})
    entry |= {limit: LIMITS[limit]} if limit else {}
    for _ in range(2):  # A case can have both a key that is not looked at and a count that is too high.
        entry = with_a_fix_if_refused(LEGACY, "objectives", entry)
    step, targets = STEPS[aim]
    is_limited = bool(entry.get(limit))
    every = 1 if aim is Aim.BUILD else 2 if is_limited else len(targets)
    needed = entry.get("count", every) + 2 * is_limited
    assert needed <= len(targets)
    scene = staged({"objectives": {"new": entry}, "months": {"february": {"objectives": ["new"]}}})
    scene.campaign.month = 1
    scene.stations()
    for taken, target in enumerate(targets[:needed], 1):
        step(scene, target)
        check_objectives(scene.state, scene.rules, scene.chance)
        assert (scene.ending is Ending.OBJECTIVES) == (taken == needed)


@pytest.mark.parametrize(("mandatory", "once"), list(itertools.product((False, True), repeat=2)))
def test_mandatory_and_once_act(mandatory, once):
    objectives = {
        "red": {"name": "Red", "do": "cure", "diseases": ["red"], "mandatory": mandatory, "once": once},
        "blue": {"name": "Blue", "do": "cure", "diseases": ["blue"]},
    }
    month = {"objectives": ["red", "blue"], "required": 1}
    for disease in ("blue", "red"):
        scene = staged({"objectives": objectives, "months": {"january": month, "february": month}})
        scene.cure(disease)
        check_objectives(scene.state, scene.rules, scene.chance)
        assert (scene.ending is Ending.OBJECTIVES) == (disease == "red" or not mandatory)
    scene.end_game(Ending.OBJECTIVES)
    scene.start_game()
    assert ("Red" in scene.view.objectives) != once


@pytest.mark.parametrize("slots", [0, 1, 3])
def test_slots_and_copies_act(slots):
    scene = staged(
        {"roles": {"ann": {"scar_slots": slots, "upgrade_slots": slots}}, "upgrades": {"pilot": {"copies": 1}}}
    )
    for _ in range(slots):
        panic.raise_panic(scene.state, scene.rules, scene.chance, scene.board.position[0])
        while top(scene.state).step != scene.state.stack[0].step:
            scene.do(scene.options()[0])
        scene.put("Paris", "bob")
    assert (scene.player("ann").role, scene.player("ann").scar_count) == ("Ann", slots)
    scene.end_game(Ending.CARDS)
    assert bool(scene.offers("upgrade Ann")) == bool(slots)
    scene.do("upgrade Bob with Pilot")
    assert not scene.offers("upgrade Ann with Pilot")
    panic.raise_panic(scene.state, scene.rules, scene.chance, scene.board.position[0])
    assert scene.view.characters_lost == ("Ann",)


# What is left out, or can never come into play, is said.


@pytest.mark.parametrize(
    ("game", "table", "entry", "defaults"),
    [
        (GAME, "cities", {"disease": "red", "region": "asia", "connected_to": ["tokyo"]}, "population = 0"),
        (GAME, "events", {"do": "remove_cubes"}, "amount = 1"),
        (LEGACY, "unfunded_events", {"do": "extra_actions"}, "amount = 1, copies = 1"),
        (LEGACY, "roles", {"actions": 1}, "upgrade_slots = 2, scar_slots = 2"),
        (LEGACY, "upgrades", {"actions": 1}, "copies = 1"),
        (LEGACY, "scars", {"actions": -1}, "copies = 1"),
        (LEGACY, "objectives", {"do": "cure"}, "count = 4, mandatory = false, once = false"),
    ],
)
def test_a_default_is_said_back_by_check_and_with_the_results(game, table, entry, defaults):
    content = game.content_with([Layer({table: {"new": {"name": "New"} | entry}})])
    assert defaults_in(game, content) == {f"{table}.new": defaults}
    assert defaults not in explanations(game, content)[f"{table}.new"]
    start = f"No number is given for {defaults.split()[0]} "
    assert any(caution.startswith(start) for caution in cautions_in(game, content))


def test_an_event_that_is_given_another_effect_has_its_amount_looked_at_again():
    content = GAME.content_with([Layer({"events": {"airlift": {"do": "remove_cubes"}}})])
    assert defaults_in(GAME, content) == {"events.airlift": "amount = 1"}
    with pytest.raises(InputError) as refusal:
        GAME.content_with([Layer({"events": {"forecast": {"do": "build"}}})])
    GAME.content_with([Layer({"events": {"forecast": {"do": "build"} | fix_in(refusal.value)}})])


def test_an_objective_of_no_month_and_a_population_in_a_campaign_are_said_to_be_unused():
    changes = {"objectives": {"new": {"name": "New", "do": "cure"}}, "cities": {"lima": {"population": 5}}}
    content = LEGACY.content_with([Layer(changes)])
    assert any(caution.startswith("No month lists the objective 'new'") for caution in cautions_in(LEGACY, content))
    assert "population is not used" in explanations(LEGACY, content)["cities.lima"]


def test_every_event_and_objective_has_an_expectation():
    assert (set(EVENTS), set(STEPS)) == (set(Op), set(Aim))
    assert set(Objective.model_fields) - WITHOUT_EFFECT == {"do", "count", "diseases", "regions", "mandatory", "once"}
