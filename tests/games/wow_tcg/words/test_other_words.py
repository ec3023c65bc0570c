"""The words that the combinations leave out: filters, states, measures, durations and the keys of cards and powers."""

import pytest

from lichsim.api.diagnostics import Severity
from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.phrases import word_for
from lichsim.games.wow_tcg.content.schema import Card
from lichsim.games.wow_tcg.content.vocabulary import DAMAGE_TYPES, HARMS, Effect, Power, quantities_in
from lichsim.games.wow_tcg.engine.codes import Filter, Measure, Until
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.scene import Scene, side
from tests.games.wow_tcg.words.props import BEARERS, DRAW, accepted, probe
from tests.games.wow_tcg.words.trial import Trial

POWERS = [power for *_, entry in GAME.boxed_content.bearers() for power in entry.powers]
ROWS = [row for power in POWERS for row in power.rows]


def using(*rows, **keys):
    return {"when": "use", "effects": list(rows), **keys}


def scene_with(power, bearer="ally"):
    content, refusals = accepted(probe(bearer, power))
    assert refusals == []
    return Scene(side("hero", play="probe ally weapon", hand="ally ally"), side("hero", play="ally"), box=content)


def test_every_filter_measure_duration_and_key_is_on_a_boxed_card_and_so_has_a_test():
    """Each boxed card has a test in cards/. The exceptions are tested below."""
    quantities = [quantity for row in ROWS for quantity in row.quantities]
    quantities += [quantity for power in POWERS for quantity in quantities_in(power.provided)]
    assert {condition for power in POWERS for selection in power.selections for condition in selection.filters} == set(
        Filter
    )
    assert {quantity.measure for quantity in quantities} | {Measure.RESOURCES} == set(Measure)
    assert {row.until or "turn" for row in ROWS} == set(map(word_for, Until))
    assert {key for row in ROWS for key in row.model_fields_set} == set(Effect.model_fields)
    assert {key for power in POWERS for key in power.model_fields_set} == set(Power.model_fields)


def test_resources_are_measured():
    assert (
        scene_with(using({"do": "add-counter", "on": "me", "plus": "resources of me"})).use("probe")[0].counters == 10
    )


@pytest.mark.parametrize("word", phrases._STATES)
def test_a_state_picks_out_the_pieces_that_are_in_it(word):
    rows = [
        {"do": "add-counter", "on": f"each {no}{word} card", "amount": amount} for no, amount in (("", 1), ("not ", 2))
    ]
    scene, mark = scene_with(using(*rows)), phrases._STATES[word]
    scene.do("use", "probe").do("pass")
    scene.state.marks[mark], scene.state.pieces[1].host, scene.state.is_stale = 1 << 1, 0, False
    scene.do("pass")
    assert [piece.counters for piece in scene.view.pieces] == [2, 1, 2, 2, 2, 2]


@pytest.mark.parametrize("only", [harm for harm in HARMS if harm != "unpreventable"])
def test_only_limits_an_effect_to_one_kind_of_damage(only):
    rows = [{"do": "add-taken", "on": "opposing hero", "amount": 10, "only": only}]
    kinds = [only if only in DAMAGE_TYPES else "fire", "holy" if only != "holy" else "fire"]
    rows += [{"do": "damage", "on": "opposing hero", "amount": 1, "type": kind, "by": "me"} for kind in kinds]
    scene = scene_with(using(*rows), "ability").use("probe")
    assert scene[1].damage == {"combat": 2, "ability": 22}.get(only, 12)
    assert scene.fight("ally", 1)[1].damage - {"combat": 2, "ability": 22}.get(only, 12) == 2 + 10 * (
        only in ("combat", "melee")
    )


@pytest.mark.parametrize("verb", ["control", "hand-over"])
def test_a_team_mates_ally_can_be_taken_over(verb):
    content, _ = accepted(probe("item", using({"do": verb, "on": "each friendly ally"})))
    sides = [side("hero", play="probe"), *[side("hero", play="ally")] * 3]
    scene = Scene(*sides, teams=((0, 2), (1, 3)), box=content).use("probe")
    assert [scene.in_play(seat) for seat in range(4)] == [["ally", "probe"], ["ally"], [], ["ally"]]


@pytest.mark.parametrize("zone", ["graveyard", "exile"])
def test_a_piece_goes_where_its_power_says(zone):
    scene = scene_with(using(DRAW, goes_to=zone)).use("probe")
    assert (scene.slot("probe"), scene.pile(0, zone), len(scene.hand())) == (None, ["probe"], 4)


MISTAKES = [
    ("ally", using({"do": "draw", "plus": "x"}), "nothing sets x"),
    ("ally", using({"do": "draw", "plus": "done"}), "done is always 0"),
    ("ally", using({"do": "draw", "plus": "atk of my armor"}), "something that has none"),
    ("ally", using({"do": "draw", "minus": "hand of me"}), "no negative amount"),
    ("ally", using({"do": "heal", "on": "me", "all": True, "amount": 2}), "amount is ignored"),
    ("ally", using({"do": "discard", "on": "chosen card in my hand", "amount": 2}), "amount is ignored"),
    ("ally", using({"do": "exhaust", "on": "another target ally"}), "other leaves out this card"),
    ("ally", using({"do": "exhaust", "on": "target exhausted not exhausted ally"}), "nothing can ever be"),
    ("ally", using({"do": "exhaust", "on": "target damaged weapon"}), "nothing can ever be"),
    ("ally", using({"do": "exhaust", "on": "x target allies"}), "nothing sets x"),
    ("ally", using({"do": "buff", "on": "self", "atk": 1, "defense": 1}), "defense works only on an armor"),
    ("ally", using({"do": "buff", "on": "self", "atk": 1, "during": "weapon"}), "never weapon"),
    ("ally", using({"do": "buff", "on": "self", "atk": 1, "until": "readied"}), "nothing exhausts the card"),
    ("ally", using({"do": "grant", "on": "self", "keywords": []}), "no keyword"),
    ("ally", using({"do": "grant", "on": "self", "keywords": ["elusive", "cannot-draw"]}), "only on a hero"),
    ("ally", using({"do": "discount", "on": "me", "amount": 1, "of": "self"}), "type and labels alone"),
    ("ally", using({"do": "discount-strike", "on": "me", "amount": 1, "of": "ally"}), "never a weapon"),
    ("ally", using({"do": "damage", "on": "me", "amount": 1, "by": "host"}), "not attached"),
    ("ally", using({"do": "roll", "amount": 6}), "no later row"),
    ("ally", using({"do": "pick", "on": "target ally"}), "no later row"),
    ("ally", using({"do": "repeat"}), "no earlier row"),
    ("ally", using(DRAW, provided="victim"), "have a victim"),
    ("ally", using(DRAW, most_x=3), "nothing sets x"),
    ("ally", using({"do": "ready", "on": "self"}, costs=[{"do": "destroy", "on": "self"}]), "has left play"),
    ("ally", {"when": "enter", "doer": "ally", "effects": [{"do": "token", "token": "imp", "amount": 1}]}, "for ever"),
    ("attachment", using({"do": "exhaust", "on": "host"}, {"do": "stall", "on": "it"}), "not the host"),
    (
        "spell",
        {"when": "play", "effects": [{"do": "shield", "on": "me", "amount": 2, "against_it": True}]},
        "earlier row",
    ),
    ("spell", {"when": "play", "effects": [{"do": "buff", "on": "me", "atk": 2, "until": "readied"}]}, "not in play"),
    ("item", {"when": "play", "goes_to": "exile"}, "meant to stay in play"),
    ("quest", using(DRAW, activate=True), "no piece in play"),
    ("gift", None, "has none"),
]


@pytest.mark.parametrize(("bearer", "power", "reason"), MISTAKES, ids=[mistake[2] for mistake in MISTAKES])
def test_a_key_that_would_be_ignored_is_refused_with_a_fix_that_is_accepted(bearer, power, reason):
    assert reason in accepted(probe(bearer, power))[1][0]


def test_a_gift_must_fit_someone_who_is_given_it():
    changes = probe("gift", {"when": "strike", "effects": [DRAW]})
    content, (refusal,) = accepted(changes)
    assert "works only on a weapon" in refusal
    Trial(content, "draw").check()


@pytest.mark.parametrize("bearer", [name for name, (table, _) in BEARERS.items() if table in ("cards", "tokens")])
def test_each_number_that_a_card_needs_is_asked_for_by_name(bearer):
    table, entry = BEARERS[bearer]
    for key in [key for key, value in entry.items() if isinstance(value, int)]:
        changes = probe(bearer, None)
        del changes[table]["probe"][key]
        (refusal,) = accepted(changes)[1]
        assert f"needs its {key}." in refusal


@pytest.mark.parametrize("bearer", [name for name, (table, _) in BEARERS.items() if table == "cards"])
def test_a_keyword_is_refused_on_a_card_that_it_cannot_work_on(bearer):
    stays = set(BEARERS) - {"quest", "spell"}
    works_on = {
        **{name: {"ally"} for name in ("protector", "ferocity", "long-range", "stealth")},
        **{name: {"totem", "ability", "spell", "attachment"} for name in ("ongoing", "totem")},
        **{"elusive": {"ally", "totem"}, "unique": stays, "instant": stays | {"spell"}},
        **{"unlimited": set(BEARERS), "blank": set(BEARERS) - {"attachment"}},
    }
    assert set(works_on) == set(Card.model_json_schema()["properties"]["keywords"]["items"]["enum"])
    for keyword, bearers in works_on.items():
        keywords = [*BEARERS[bearer][1].get("keywords", []), keyword]
        keys = {"health": 1} if keyword == "totem" and bearer in bearers else {}
        assert bool(accepted(probe(bearer, None, keywords=keywords, **keys))[1]) == (bearer not in bearers), keyword


def test_every_default_that_is_taken_is_said_back():
    rows = [{"do": "damage", "on": "opposing ally", "amount": 1}, {"do": "buff", "on": "self", "atk": 1}]
    content, _ = accepted(probe("ally", {"when": "attack", "effects": rows}))
    defaults = GAME.diagnostics(content, Severity.DEFAULT)
    assert {default.key: default.message for default in defaults if default.key.startswith("cards.probe")} == {
        "cards.probe": 'damage_type = "melee", faction = "neutral", classes = [] (every class)',
        "cards.probe.powers.0": 'doer = "self"',
        "cards.probe.powers.0.effects.0": 'type = "melee", by = "self", on = "each opposing ally" (with no target)',
        "cards.probe.powers.0.effects.1": 'until = "turn"',
    }
