"""Every trait and mutation acts as the docs say, on everything that can have it.

The cases are generated from the vocabulary, so a new word fails here until it has an expectation.
"""

import pytest

from lichsim.games.pandemic.content.vocabulary import Character, Mutation, Role, Scar, Upgrade
from lichsim.games.pandemic.engine import panic
from lichsim.games.pandemic.engine.codes import Ending, Event, Power, Trait
from lichsim.games.pandemic.game import GAME, LEGACY
from tests.games.pandemic.cases import BLUE, WITHOUT_EFFECT, sampled, staged, takes

BEARERS = {"role": Role, "character": Character, "civilian": Character, "upgrade": Upgrade, "scar": Scar}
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
    log = scene.log
    events = [entry.event for entry in log.entries[: log.length]]
    return events[::-1].index(Event.TURN) * (events[-1] == Event.SEEN)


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
        if key not in WITHOUT_EFFECT:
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


def test_every_trait_has_an_expectation():
    assert {key for model in (*BEARERS.values(), Mutation) for key, _ in values_of(model)} == set(GAUGES)
    assert {trait.name.lower() for trait in Trait} <= set(GAUGES)


@pytest.mark.parametrize("key", GAUGES)
def test_a_gauge_reads_nothing_without_its_trait(key):
    assert GAUGES[key](staged({})) == 0


TRAIT_CASES = [(bearer, *case) for bearer, model in BEARERS.items() for case in values_of(model)]


@pytest.mark.parametrize(("bearer", "key", "value"), sampled(TRAIT_CASES, 20))
def test_a_trait_acts_on_whatever_has_it(bearer, key, value):
    assert GAUGES[key](with_traits(bearer, {key: value})) == value


@pytest.mark.parametrize("power", Power)
def test_the_use_of_a_power_is_counted_for_its_role_alone(power):
    scene = with_traits("role", {power.name.lower(): True})
    assert GAUGES[power.name.lower()](scene)
    counts = scene.chance.tally.raw["powers"][0]
    assert counts[list(scene.content.roles).index("ann"), power] == counts.sum() == 1
    assert [ability.column for ability in GAME.metadata(scene.content).abilities if ability.hero == "ann"] == [
        f"uses_ann_{power.name.lower()}"
    ]


@pytest.mark.parametrize(("key", "value"), list(values_of(Mutation)))
def test_a_mutation_acts(key, value):
    scene = staged({"mutations": {"remove": True, "new": {"name": "New", key: value}}})
    scene.board.eradicated = scene.board.cured = 1
    scene.end_game(Ending.OBJECTIVES)
    scene.do("mutate blue", scene.offers("add the event")[0], "stick it on Tokyo")
    scene.start_game()
    assert GAUGES[key](scene) == value
