"""Every trait, event, mutation and objective, on everything that can have it, acts as the docs say or is refused.

The cases are generated from the vocabulary, so a new word fails here until it has an expectation.
"""

import itertools
import random

import pytest

from lichsim.core.errors import InputError
from lichsim.core.overlay import Layer
from lichsim.games.pandemic.codes import MAX_EVENT_CARDS, Aim, Ending, Event, Op, Power, Trait
from lichsim.games.pandemic.engine import campaign, panic
from lichsim.games.pandemic.engine.objectives import check_objectives
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.game import GAME, LEGACY
from lichsim.games.pandemic.vocabulary import Character, Mutation, Named, Objective, Role, Scar, Upgrade
from tests.games.fixes import fix_in
from tests.games.pandemic.scene import Scene

BLUE = ["Paris", "London", "Essen", "Milan", "Madrid", "Montreal", "New York"]
PLAIN = {"name": "Ann"}
BEARERS = {"role": Role, "character": Character, "civilian": Character, "upgrade": Upgrade, "scar": Scar}
NO_TRAITS = {*Named.model_fields, "copies", "upgrade_slots", "scar_slots"}


def staged(changes, game=LEGACY):
    """Ann and Bob have no traits but those in `changes`."""
    roles = {"ann": PLAIN | changes.get("roles", {}).get("ann", {}), "bob": {"name": "Bob"}}
    return Scene("ann,bob", changes | {"roles": roles}, game.name)


def sampled(cases, count):
    """Keep a seeded sample for every run, and mark the rest as slow."""
    kept = set(random.Random(0).sample(range(len(cases)), count))
    return [pytest.param(*case, marks=() if number in kept else pytest.mark.slow) for number, case in enumerate(cases)]


# Traits. Each gauge plays a little, and reads the number or the truth that its trait changes.


def next_turn_of_ann(scene):
    scene.end_turn()
    scene.end_turn()
    return scene.view


def actions(scene):
    return next_turn_of_ann(scene).actions_left - 4


def actions_in_region(scene):
    scene.campaign.characters[0].scar_region = scene.names.region.index("North America")
    at_home = actions(scene)
    scene.put("Paris", "ann")
    assert actions(scene) == 0
    return at_home


def hand_limit(scene):
    scene.give("ann", *BLUE, "Cairo", "Delhi")
    scene.end_turn()
    while scene.view.step == "hand_limit":
        scene.do(scene.options()[0])
    return len(scene.player("ann").hand) - 7


def cure_cards(scene):
    for held, card in enumerate(BLUE, 1):
        scene.give("ann", card)
        if [text for text in scene.options() if "cures" in text]:
            return held - 5
    return None


def treats_all(scene):
    scene.cubes("Atlanta", 3)
    scene.do("treat blue in Atlanta")
    return scene.view.cubes["blue"]["Atlanta"] == 0


def clears_cured(scene):
    scene.cure("blue")
    scene.cubes("Chicago", 2)
    scene.cubes("Paris", 1)
    scene.infection_deck("Chicago", "Lima")
    scene.do(scene.offers("drive")[0])
    scene.end_turn()
    return scene.view.cubes["blue"]["Chicago"] == 0


def takes(scene, start):
    """Take the first action that starts with these words, and tell whether there was one."""
    found = scene.offers(start)[:1]
    scene.do(*found)
    return bool(found)


def gives_any_card(scene):
    scene.give("ann", "Paris")
    return takes(scene, "give Paris") and scene.player("bob").hand == ("Paris",)


def builds_free(scene):
    scene.put("Paris", "ann")
    return takes(scene, "build") and "Paris" in scene.view.stations


def flies_from_stations(scene):
    scene.give("ann", "Paris")
    if takes(scene, f"fly {scene.player('ann').role} from"):
        scene.do(f"fly {scene.player('ann').role} to Tokyo")
    return scene.player("ann").city == "Tokyo"


def quarantines(scene):
    scene.infection_deck("Atlanta", "Chicago", "Lima")
    scene.end_turn()
    return not scene.view.cubes["blue"]


def dispatches(scene):
    return takes(scene, "drive Bob to Chicago") and scene.player("bob").city == "Chicago"


def stores_event(scene):
    scene.board.discards = scene.mask("Airlift")
    return takes(scene, "store") and scene.player("ann").stored == ("Airlift",)


def treats_nearby(scene):
    scene.cubes("Chicago", 1)
    return takes(scene, "treat") and not scene.view.cubes["blue"]


def keeps_flight_card(scene):
    scene.give("ann", "Paris")
    return takes(scene, f"fly {scene.player('ann').role} direct") and scene.player("ann").hand == ("Paris",)


def sees_infections(scene):
    next_turn_of_ann(scene)
    log = scene.chance.log
    told = [entry.event for entry in log.entries[: log.length]]
    return told[::-1].index(Event.TURN) * (told[-1] == Event.SEEN)


def treat_actions(scene):
    scene.cubes("Atlanta", 2)
    scene.board.actions_left = 9
    scene.do("treat blue in Atlanta")
    return 8 - scene.view.actions_left


def station_exit_actions(scene):
    scene.board.actions_left = 9
    takes(scene, "drive")
    return 8 - scene.view.actions_left


def full_city_exit_cards(scene):
    scene.cubes("Atlanta", 3)
    scene.give("ann", *BLUE[:4])
    takes(scene, "drive")
    while scene.view.step == "pay":
        scene.do(scene.options()[0])
    return 4 - len(scene.player("ann").hand)


def cures_anywhere(scene):
    scene.put("Paris", "ann")
    scene.give("ann", *BLUE[:5])
    return takes(scene, "Ann cures") and scene.view.cured == ("blue",)


def cures_free(scene):
    scene.give("bob", *BLUE[:5])
    return takes(scene, "Bob cures") and (scene.view.cured, scene.view.actions_left) == (("blue",), 4)


GAUGES = {
    gauge.__name__: gauge
    for gauge in (
        *(actions, actions_in_region, hand_limit, cure_cards, treats_all, clears_cured, gives_any_card, builds_free),
        *(flies_from_stations, quarantines, dispatches, stores_event, treats_nearby, keeps_flight_card),
        *(sees_infections, treat_actions, station_exit_actions, full_city_exit_cards, cures_anywhere, cures_free),
    )
}


def values_of(model):
    """Yield each key of the model that has an effect, with values on both sides of 0 where it allows them."""
    for key, field in model.model_fields.items():
        if key not in NO_TRAITS:
            may_be_negative = any(getattr(bound, "ge", 0) < 0 for bound in field.metadata)
            yield from (
                (key, value) for value in ([True] if field.annotation is bool else [2, *[-2] * may_be_negative])
            )


def with_traits(bearer, traits):
    if bearer in ("role", "character"):
        return staged({"roles": {"ann": traits}}, GAME if bearer == "role" else LEGACY)
    if bearer == "civilian":
        scene = staged({"civilian": traits})
        panic.take_role(scene.state, scene.rules, 0, scene.rules.role_count)
        return scene
    scene = staged({f"{bearer}s": {"new": {"name": "New", **traits}}})
    scene.sticker("ann", "new")
    return scene


def test_every_word_has_an_expectation():
    assert {key for model in (*BEARERS.values(), Mutation) for key, _ in values_of(model)} == set(GAUGES)
    assert {trait.name.lower() for trait in Trait} <= set(GAUGES)
    assert (set(EVENTS), set(STEPS)) == (set(Op), set(Aim))
    assert set(Objective.model_fields) - NO_TRAITS == {"do", "count", "diseases", "regions", "mandatory", "once"}


@pytest.mark.parametrize("key", GAUGES)
def test_a_gauge_reads_nothing_without_its_trait(key):
    assert GAUGES[key](staged({})) == 0


TRAIT_CASES = [(bearer, *own) for bearer, model in BEARERS.items() for own in values_of(model)]


@pytest.mark.parametrize(("bearer", "key", "value"), sampled(TRAIT_CASES, 20))
def test_a_trait_acts_on_whatever_has_it(bearer, key, value):
    assert GAUGES[key](with_traits(bearer, {key: value})) == value


@pytest.mark.parametrize("power", Power)
def test_the_use_of_a_power_is_counted_for_its_role_alone(power):
    scene = with_traits("role", {power.name.lower(): True})
    assert GAUGES[power.name.lower()](scene)
    counts = scene.chance.tally.raw["powers"][0]
    assert counts[list(scene.content.roles).index("ann"), power] == counts.sum() == 1
    assert list(GAME.ability_columns(scene.content, "ann")) == [f"uses_ann_{power.name.lower()}"]


@pytest.mark.parametrize(("key", "value"), list(values_of(Mutation)))
def test_a_mutation_acts(key, value):
    scene = staged({"mutations": {"remove": True, "new": {"name": "New", key: value}}})
    scene.board.eradicated = scene.board.cured = 1
    scene.end_game(Ending.OBJECTIVES)
    scene.do("mutate blue", scene.offers("add the event")[0], "stick it on Tokyo")
    scene.start_game()
    assert GAUGES[key](scene) == value


# Events. Each is played with the first answers that it offers, and returns how many times it acted.


def answer_all(scene, start):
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
    before, put_back = scene.events(Event.SEEN), answer_all(scene, "put")
    assert {city for (city,) in scene.view.infection_deck[:put_back]} == {scene.names.city[own[0]] for own in before}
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
        assert "taken as: amount = 1" in game.explain(scene.content)[f"{table}.new"]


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
    ("game", "table", "entry", "said"),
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
def test_a_default_is_said_back_by_check_and_with_the_results(game, table, entry, said):
    content = game.content_with([Layer({table: {"new": {"name": "New"} | entry}})])
    assert game.explain(content)[f"{table}.new"].endswith(f"Not given, so taken as: {said}.")
    assert any(own.startswith(f"No number is given for {said.split()[0]} ") for own in game.cautions(content))


def test_an_event_that_is_given_another_effect_has_its_amount_looked_at_again():
    content = GAME.content_with([Layer({"events": {"airlift": {"do": "remove_cubes"}}})])
    assert GAME.explain(content)["events.airlift"].endswith("taken as: amount = 1.")
    with pytest.raises(InputError) as refusal:
        GAME.content_with([Layer({"events": {"forecast": {"do": "build"}}})])
    GAME.content_with([Layer({"events": {"forecast": {"do": "build"} | fix_in(refusal.value)}})])


def test_an_objective_of_no_month_and_a_population_in_a_campaign_are_said_to_be_unused():
    changes = {"objectives": {"new": {"name": "New", "do": "cure"}}, "cities": {"lima": {"population": 5}}}
    content = LEGACY.content_with([Layer(changes)])
    assert any(own.startswith("No month lists the objective 'new'") for own in LEGACY.cautions(content))
    assert "population is not used" in LEGACY.explain(content)["cities.lima"]
