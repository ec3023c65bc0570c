"""Every power that the schema allows either acts as the docs say, or is refused with a fix after which it does.

The combinations are made from the vocabulary's own lists, so a new word fails here until it has an expectation.
"""

import itertools
import json
import random

import pytest

from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content import phrases, vocabulary
from lichsim.games.wow_tcg.content.phrases import word_for
from lichsim.games.wow_tcg.content.vocabulary import MARKS, OF_ONE_CARD, TURNS, WHENS, Power
from lichsim.games.wow_tcg.engine.codes import GRANTABLE, Pick, Ref, Side, When
from tests.games.wow_tcg.words.expectations import BUFFS, DESTINATIONS, FOR_A_PLAYER, KEYWORDS, ON_PIECES
from tests.games.wow_tcg.words.props import BEARERS, DRAW, accepted, probe
from tests.games.wow_tcg.words.trial import Trial

VERBS = [word for word in vocabulary.VERBS if word not in map(word_for, OF_ONE_CARD)]
"""The verbs of single cards are tried in cards/test_odd_cards.py."""
REFS = [word_for(ref) for ref in Ref if ref is not Ref.ANY]
NOUNS = list(phrases._NOUNS)
SIDES = ["" if whose is Side.ANY else word_for(whose) for whose in Side]
PLACES = ["", *(f"in {zone}" for zone in phrases._SINGLE_CHOICES["zone"])]
PICK_ONE = {"do": "pick", "on": "target opposing ally"}
USUAL_BEARERS = {"play": "spell", "strike": "weapon", "cast": "hero"}
SAMPLE = 6


def test_every_verb_and_keyword_has_an_expectation():
    assert {*ON_PIECES, *FOR_A_PLAYER, *DESTINATIONS, "buff", "grant"} == set(VERBS)
    assert set(KEYWORDS) == set(list(MARKS)[:GRANTABLE])


def rows_with(**keys):
    """Yield each verb, with the rows that try it."""
    for verb in VERBS:
        expectations = BUFFS.values() if verb == "buff" else [(ON_PIECES | FOR_A_PLAYER).get(verb)]
        for expectation in expectations:
            needed = {"keywords": ["untargetable"]} if verb == "grant" else expectation.keys if expectation else {}
            needed = {"amount": 2} if verb == "discard" and "on" not in keys else needed
            yield (
                verb,
                [
                    *getattr(expectation, "before", ()),
                    {"do": verb, **needed, **keys},
                    *getattr(expectation, "after", ()),
                ],
            )


def descriptions():
    """Yield every noun in every place, and with every kind of pick and side for a few nouns."""
    picks = list(map(word_for, Pick))
    for noun, place in itertools.product(NOUNS, PLACES):
        is_in_full = noun in ("ally", "card", "player")
        for pick, whose in itertools.product(picks, SIDES) if is_in_full else (("each", ""), ("chosen", "my")):
            yield " ".join(f"{pick} {whose} {noun} {place}".split())


def by_trigger():
    subjects = [*REFS, "target character", "each opposing card", "chosen ally in my hand", "chosen card on the chain"]
    for when, keys in itertools.product(WHENS, [{}, *({"on": on} for on in subjects)]):
        for verb, rows in rows_with(**keys):
            yield USUAL_BEARERS.get(when, "ally"), verb, {"when": when, "effects": rows}


def by_subject():
    for on in descriptions():
        for verb, rows in rows_with(on=on):
            if verb in ("control", "hand-over") and "friendly" in on:
                continue  # This needs a team mate, and has a test in test_other_words.py.
            bearer, when = ("ability", "play") if verb == "attach" else ("ally", "use")
            yield bearer, verb, {"when": when, "effects": rows}
    for ref, when in itertools.product(("it", "picked"), ("play", "use", "hit")):
        for verb, rows in rows_with(on=ref):
            yield USUAL_BEARERS.get(when, "ally"), verb, {"when": when, "effects": [PICK_ONE, *rows]}


def by_bearer():
    for bearer, when, on in itertools.product(BEARERS, ("use", "static"), ("self", "host", "owner")):
        yield from ((bearer, verb, {"when": when, "effects": rows}) for verb, rows in rows_with(on=on))


def by_cause():
    doers = [
        None,
        "self",
        "me",
        "host",
        "opponent",
        *(f"{whose} {noun}" for whose in ("my", "opposing") for noun in ("ally", "weapon", "item")),
    ]
    for bearer, when, doer in itertools.product(BEARERS, WHENS, doers):
        effects = [{"do": "add-hand-limit", "on": "me", "amount": 2}]
        yield bearer, "add-hand-limit", {"when": when, "effects": effects, **({"doer": doer} if doer else {})}
    for when, doer, turn in itertools.product(WHENS, ("me", "opposing character"), TURNS):
        if when in ("defend", "protect") and doer != "me" and turn == "opposing":
            continue  # One opponent would have to attack another.
        keys = {"doer": doer} if WHENS[when] > When.PLAY else {}
        yield USUAL_BEARERS.get(when, "ally"), "draw", {"when": when, "turn": turn, "effects": [DRAW], **keys}
    for when, victim in itertools.product(WHENS, [*NOUNS, "opposing ally", "picked"]):
        yield "hero", "draw", {"when": when, "victim": victim, "effects": [DRAW]}


def by_player():
    players = [*REFS, "target player", "target opponent", "each opponent", "each player"]
    for when, player, on in itertools.product(
        ("play", "use", "attack"), players, (None, "my chosen ally", "chosen card in hand")
    ):
        for verb, rows in rows_with(player=player, **({"on": on} if on else {})):
            if len(rows) == 1:
                yield USUAL_BEARERS.get(when, "ally"), verb, {"when": when, "effects": rows}


def by_keyword():
    for word, when, on in itertools.product(KEYWORDS, ("use", "static"), [f"each opposing {noun}" for noun in NOUNS]):
        yield "ally", "grant", {"when": when, "effects": [{"do": "grant", "on": on, "keywords": [word]}]}


def by_cost():
    for on in [*REFS, *(f"my chosen {noun} {place}".strip() for noun in NOUNS for place in PLACES)]:
        yield from (
            ("ally", verb, {"when": "use", "costs": rows, "effects": [DRAW]}) for verb, rows in rows_with(on=on)
        )


FAMILIES = [by_trigger, by_subject, by_bearer, by_cause, by_player, by_keyword, by_cost]


def is_in_the_schema(power):
    try:
        validate(Power, power)
    except InputError:
        return False
    return True


def try_all(cases):
    """Return how many were tried. Many refusals lead to the same mended card, which is played once."""
    played, failures, tried = set(), [], 0
    for bearer, verb, power in cases:
        changes, tried = probe(bearer, power), tried + 1
        try:
            content, _ = accepted(changes)
            if (mended := json.dumps(changes)) not in played:
                played.add(mended)
                Trial(content, verb).check()
        except Exception as error:
            failures.append(f"{bearer} {power}\n    became {changes}\n    {type(error).__name__}: {error}")
    assert not failures, "\n".join([f"{len(failures)} failed:", *failures[:20]])
    return tried


@pytest.mark.parametrize("family", FAMILIES)
def test_a_sample_acts_or_is_refused_with_a_fix_that_works(family):
    cases = list(family())
    random.Random(family.__name__).shuffle(cases)
    assert try_all(itertools.islice((case for case in cases if is_in_the_schema(case[2])), SAMPLE)) == SAMPLE


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_every_combination_acts_or_is_refused_with_a_fix_that_works(family):
    assert try_all(case for case in family() if is_in_the_schema(case[2])) > SAMPLE
