"""Every moment, target and effect, on every kind of card, either acts as the docs say or is refused with a fix.

The cases are generated from the vocabulary, so a new word fails here until it has an expectation.
"""

import functools
import random
import typing

import pytest

from lichsim.content.overlay import Layer
from lichsim.content.validation import Word, validate
from lichsim.errors import InputError
from lichsim.games.wow_adventure.content import phrases, texts
from lichsim.games.wow_adventure.content.phrases import WHENS, WHOS, word_for, words_for
from lichsim.games.wow_adventure.content.schema import TABLES, Ability
from lichsim.games.wow_adventure.content.sheets import entry_faults
from lichsim.games.wow_adventure.engine.codes import ENEMY, Face, Slot, Verb, Who
from lichsim.games.wow_adventure.game import GAME
from tests.games.fixes import fix_in
from tests.games.wow_adventure.trial import ANN, BOB, CAT, HOSTS, Setting, Trial, is_enemy_power, settings_for

EXPECTED = {
    # For each verb: the ways to write it, the gauge that each must move, and by how much.
    **{
        verb: {f"{word_for(verb)} {amount:+}": (word_for(verb), amount) for amount in (1, -1)}
        for verb in (Verb.ATTACK, Verb.DEFENSE, Verb.DAMAGE, Verb.MOVE, Verb.ENERGY, Verb.HEALTH)
    },
    Verb.RANGED: {"ranged": ("ranged", 1)},
    Verb.REROLL: {"reroll": ("rolls", 1)},
    Verb.NEGATE: {"negate": ("blows", None)},
    Verb.WOUND: {"wound 1": ("wounds", 1)},
    Verb.HEAL: {"heal 2": ("wounds", -2)},
    Verb.DRAW: {"draw 2": ("hand", 2)},
    Verb.DISCARD: {"discard 1": ("hand", -1)},
    Verb.ITEM: {"item": ("bag", 1), "item red": ("bag", 1)},
    Verb.LOSE: {"lose 2": ("items", -2)},
    Verb.SPILL: {"spill 2": ("bag", -2)},
    Verb.OFFER: {"offer 1": ("bag", -1)},
    Verb.VALOR: {"valor 2": ("valor", 2)},
    Verb.LEVEL: {"level red": ("level", 1), "level grey": ("level", 1)},
    Verb.TROPHY: {"trophy cup": ("trophies", 1)},
    Verb.QUEST: {"quest": ("quests", 1)},
    Verb.DISCOVER: {"discover": ("tokens", 1)},
    Verb.TELEPORT: {"teleport": ("in a city", 1)},
    Verb.SHIFT: {"shift": ("turned", 1)},
    Verb.FLIP: {"flip": ("flipped", 1)},
    Verb.SPEND: {"spend": ("in play", None)},
    Verb.ATTACH: {f"attach {word}".strip(): ("attached", 1) for word in ("", "weapon", "armor")},
    Verb.COUNTER: {"counter": ("countered", 1)},
}
FOR_THIS_TURN = ("attack", "defense", "damage", "ranged", "move", "energy", "rolls")
"""These gauges read only for a fighter who goes on to strike, move, pay or roll."""
TIMINGS = next(mark.words for mark in Ability.model_fields["timing"].metadata if isinstance(mark, Word))
NO_CHANGE = "attack +0"


class Case(typing.NamedTuple):
    """One effect, at one moment, on one kind of card."""

    host: str
    when: str
    effect: str

    def __str__(self):
        return f"{self.host} / {self.when}: {self.effect}"

    @property
    def values(self):
        field = HOSTS[self.host].field
        if field == "reward":
            return {field: self.effect}
        if not field.endswith("powers"):
            return {field: self.effect, "timing": self.when}
        # A global event's powers are everyone's. Limiting them to one holder keeps the others' gauges still.
        limit = " for {holder}" if self.host == "global event" else ""
        return {field: f"{self.when.replace('roll', 'roll 3-4')}{limit}: {self.effect}"}

    def values_for(self, holder):
        return {key: value.format(holder=("ann", "bob")[holder]) for key, value in self.values.items()}


def moments_of(host):
    field = HOSTS[host].field
    return ["win"] if field == "reward" else list(WHENS) if field.endswith("powers") else TIMINGS


def cases_of(host, when):
    wordings = [wording for verb in Verb for wording in EXPECTED[verb]]
    return [Case(host, when, f"{who} {wording}".removeprefix("self ")) for who in WHOS for wording in wordings]


def refusal_of(host, values):
    """Return what `check` says is wrong with the card, or None."""
    kind = HOSTS[host]
    entry = kind.entry(values)
    entry |= {"back": "lurker"} if "back" in entry else {"character": "ann"} if kind.table == "abilities" else {}
    return next(map(str, entry_faults(kind.table, validate(TABLES[kind.table], entry))), None)


def reached_by(who, holder, foe):
    """Return the seats that an effect should happen to in a trial."""
    others = {ANN, BOB, CAT} - {holder}
    nearest = {BOB if holder == ANN else ANN}
    return {
        Who.SELF: {holder},
        Who.FOE: {foe},
        Who.TARGET: nearest,
        Who.NEARBY: nearest,
        Who.ALL: {ANN, BOB, CAT},
        Who.OTHERS: others,
    }[who]


@functools.cache
def readings(case, setting):
    return Trial(case.host, case.values_for(setting.holder), case.when, setting).play()


def acts_in(case, setting):
    """Return whether the effect moved its gauge. Fail if it moved it by another amount, or for the wrong fighter."""
    (effect,) = phrases.effects(case.effect)
    gauge, amount = EXPECTED[effect.verb][str(effect._replace(who=Who.SELF))]
    after, before = readings(case, setting), readings(case._replace(effect=NO_CHANGE), setting)
    if effect.verb is Verb.SPEND:
        return not after[gauge, None]
    if gauge in ("blows", "flipped", "countered"):
        return after[gauge, None] < before[gauge, None] if amount is None else after[gauge, None] == amount
    holder = ENEMY if is_enemy_power(case.host) else setting.holder
    foe = ANN if holder != ANN else BOB if setting.fight == "duel" else ENEMY
    named = reached_by(effect.who, holder, foe)
    changes = {seat: change for seat in (ANN, BOB, CAT, ENEMY) if (change := after[gauge, seat] - before[gauge, seat])}
    if effect.verb is Verb.WOUND and ENEMY in changes:
        changes = {ENEMY: changes[ENEMY]}  # An enemy that falls early lands no blow.
    if effect.who in (Who.TARGET, Who.NEARBY) and changes:
        assert after["targets", None] == (2 if effect.who is Who.TARGET else 1)
    assert changes.items() <= dict.fromkeys(named, amount).items(), f"{case} did something else in {setting}"
    return bool(changes) if gauge in FOR_THIS_TURN else changes.keys() == named


def acts(case):
    return any(acts_in(case, setting) for setting in settings_for(case.host, case.when))


def assert_acts_or_has_a_fix(case):
    if case.host == "red upgrade" and "level red" in case.effect:
        case = case._replace(host="yellow upgrade")  # The scripted characters would be red already.
    values = case.values_for(ANN)
    if (refusal := refusal_of(case.host, values)) is None:
        assert acts(case), f"{case} is accepted, and does nothing"
        return
    fix = fix_in(refusal)
    assert refusal_of(case.host, values | fix) is None, f"the fix for {case} is refused too: {refusal}"


def test_every_word_and_kind_of_card_is_in_the_sweep():
    assert set(EXPECTED) == set(Verb)
    assert all(reached_by(who, ANN, BOB) for who in Who)
    assert {(host.table, host.field) for host in HOSTS.values()} == {
        (table, field) for table, fields in texts.TEXT_FIELDS.items() for field in fields
    }
    assert {host.card.get("kind", "enemy") for host in HOSTS.values()} == set(words_for(Face))
    assert {host.card["slot"] for host in HOSTS.values() if host.table == "items"} == set(words_for(Slot))


PLACES = [(host, when) for host in HOSTS for when in moments_of(host)]


@pytest.mark.slow
@pytest.mark.parametrize(("host", "when"), PLACES)
def test_every_text_acts_or_is_refused_with_a_fix(host, when):
    for case in cases_of(host, when):
        assert_acts_or_has_a_fix(case)
    readings.cache_clear()


@pytest.mark.slow
@pytest.mark.parametrize("host", ["character", "enemy", "enemy's reward", "ability", "special event", "place"])
def test_a_text_that_is_refused_for_its_timing_does_nothing(host):
    """A refusal must be true too: played without `check`, the text changes nothing."""
    for case in (case for when in moments_of(host) for case in cases_of(host, when)):
        if "at that moment" in (refusal_of(host, case.values_for(ANN)) or ""):
            assert not acts(case), case


def test_a_sample_of_texts_acts_or_is_refused_with_a_fix():
    cases = [case for place in PLACES for case in cases_of(*place)]
    for case in random.Random(0).sample(cases, 80):
        assert_acts_or_has_a_fix(case)


def changed(path, values):
    table, key = path.split(".")
    return GAME.content_with([Layer({table: {key: values}})])


@pytest.mark.parametrize(
    ("path", "values", "fix"),
    [
        ("items.yew-bow", {"powers": "hit: damage +1"}, {"powers": "fight: damage +1"}),
        ("items.yew-bow", {"powers": "win: foe discard 1"}, {"powers": "hit: foe discard 1"}),
        ("items.yew-bow", {"powers": "hit: health +2"}, {"powers": "hit: heal 2"}),
        ("items.yew-bow", {"powers": "before pay 1: reroll"}, {"powers": "after pay 1: reroll"}),
        ("items.yew-bow", {"powers": "red win: move +1; hit: draw 1"}, {"powers": "red turn: move +1; hit: draw 1"}),
        ("items.yew-bow", {"powers": "always vs beast: move +1"}, {"powers": "always: move +1"}),
        ("items.yew-bow", {"powers": "always for beast: attack +1"}, {"powers": "always: attack +1"}),
        ("items.yew-bow", {"powers": "hit vs beast: foe discard 1"}, {"powers": "hit: foe discard 1"}),
        ("items.yew-bow", {"powers": "after: negate, wound 1"}, {"powers": "after: wound 1, negate"}),
        ("items.yew-bow", {"defense": 1}, {"defense": 0}),
        ("items.hide-jerkin", {"attack": 1}, {"attack": 0}),
        ("items.hide-jerkin", {"attack_type": "ranged"}, {"attack_type": "melee"}),
        ("items.lucky-pebble", {"symbols": ["staff"]}, {"symbols": []}),
        ("characters.mage", {"powers": "fight for horde: attack +1"}, {"powers": "fight: attack +1"}),
        ("abilities.heavy-swing", {"effects": "reroll"}, {"timing": "after"}),
        ("abilities.ice-lance", {"red": "reroll, heal 1"}, {"red": "heal 1"}),
        ("abilities.ice-lance", {"timing": "after"}, {"timing": "before"}),
        ("abilities.wasting-curse", {"effects": "others attach"}, {"effects": "target attach"}),
        ("abilities.brace", {"powers": "always: attack +1"}, {"effects": "defense +2, attach"}),
        ("abilities.brace", {"attack_type": "melee"}, {"attack_type": "ranged"}),
        ("challenges.ridge-boar", {"powers": "hit: discard 1"}, {"powers": "hit: foe discard 1"}),
        ("challenges.ridge-boar", {"powers": "green hit for horde: foe spill 1"}, {"powers": "hit: foe spill 1"}),
        ("challenges.ridge-boar", {"powers": "always vs beast: attack +1"}, {"powers": "always: attack +1"}),
        ("challenges.ridge-boar", {"reward": "foe draw 1"}, {"reward": "draw 1"}),
        ("challenges.ridge-boar", {"defense": 0}, {"defense": 5}),
        ("challenges.market-day", {"attack": 2, "damage": 1}, {"attack": 0, "damage": 0}),
        ("challenges.market-day", {"reward": "draw 1"}, {"reward": ""}),
        ("challenges.market-day", {"traits": "fierce; beast"}, {"traits": ["beast"]}),
        ("challenges.sealed-tomb", {"powers": "visit: valor 1, flip"}, {"powers": "visit: flip, valor 1"}),
        ("challenges.sealed-tomb", {"powers": "visit: flip, attack +1"}, {"powers": "visit: attack +1, flip"}),
        ("board_enemies.nefarian", {"traits": "dragon; fierce"}, {"traits": ["dragon"]}),
        ("quests.sealed-letter", {"count": 2}, {"count": 1}),
    ],
)
def test_a_fix_keeps_the_meaning_and_works_when_pasted(path, values, fix):
    with pytest.raises(InputError, match=f"^{path}") as refusal:
        changed(path, values)
    assert fix_in(refusal.value) == fix
    changed(path, values | fix)


@pytest.mark.parametrize("field", [{"item": "yew-bow"}, {"kind": "global", "back": "clearing-skies"}])
def test_the_back_of_a_card_has_no_back_of_its_own(field):
    back = "startled-stag" if "item" in field else "clearing-skies"
    with pytest.raises(InputError, match=r"this is only the back of .* Remove this key"):
        changed(f"challenges.{back}", field)


@pytest.mark.parametrize(
    ("limit", "is_in_force"),
    [
        *(("yellow fight", True), ("green+ fight", True), ("green fight", False), ("red+ fight", False)),
        *(
            ("fight vs bob", True),
            ("fight vs character", True),
            ("fight vs alliance", False),
            ("fight vs beast", False),
        ),
        *(("fight for ann", True), ("fight for horde", True), ("fight for bob", False)),
        *(("roll 4", True), ("roll 1-3", False), ("roll 5-6", False), ("before pay 3", True), ("before pay 4", False)),
    ],
)
def test_a_limit_decides_whether_a_power_works(limit, is_in_force):
    seen = Trial("trinket", {"powers": f"{limit}: valor 1"}, "fight", Setting()).play()
    assert seen["valor", ANN] == is_in_force
