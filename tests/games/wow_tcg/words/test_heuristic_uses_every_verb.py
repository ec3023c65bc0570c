"""For each verb there is a position in which it plainly helps, and there `heuristic` uses it on the right side."""

from typing import NamedTuple

import pytest

from lichsim.games.wow_tcg.content.vocabulary import OF_ONE_CARD, VERBS
from lichsim.games.wow_tcg.engine.codes import SPAN, Event, Mark
from tests.games.wow_tcg.scene import Scene, side
from tests.games.wow_tcg.unadjusted import UNADJUSTED

BIG, SMALL, GUARD, BLADE = "anika-berlyn", "kor-cindervein", "kulan-earthguard", "krol-blade"
DRAW = {"do": "draw", "amount": 1}


class Opportunity(NamedTuple):
    """A position in which a row plainly helps. Seat 0 has the row on an item, as a free once-a-turn power."""

    row: dict
    mine: dict = {}
    theirs: dict = {}
    first: object = None
    """This function is applied to the scene before the heuristic takes over."""
    target: object = None
    """The heuristic must target a card or the hero of this seat."""
    before: tuple = ()
    after: tuple = ()


def attacked(attacker, defender):
    return lambda scene: scene.next_turn().do("attack", attacker, defender)


def answering(card, target):
    return lambda scene: scene.next_turn().do("play", card, target)


def hurt(scene):
    scene.hurt(0, 20)


def on(phrase, **keys):
    return {"on": phrase, **keys}


def granting(keyword, noun="character"):
    return on(f"target {noun}", keywords=[keyword])


BOTH = {"mine": {"play": BIG}, "theirs": {"play": BIG}}
ATTACKING = {"mine": {"play": SMALL}, "target": 0}
ATTACKED = {"theirs": {"play": BIG}, "first": attacked(BIG, 0)}
OPPORTUNITIES = {
    "damage": Opportunity(on("target character", amount=3), **BOTH, target=1),
    "heal": Opportunity(on("target character", amount=5), first=hurt, target=0),
    "wound": Opportunity(on("target character", amount=3), **BOTH, target=1),
    "exhaust": Opportunity(on("target ally"), **ATTACKED, target=1),
    "ready": Opportunity(on("target ally"), {"play": BIG}, first=lambda scene: scene.exhaust(BIG), target=0),
    "stall": Opportunity(on("target ally"), theirs={"play": BIG}, first=lambda scene: scene.exhaust(BIG), target=1),
    "add-counter": Opportunity(on("target weapon", amount=2), {"play": "destiny"}, {"play": "destiny"}, target=0),
    "leave-combat": Opportunity(on("target attacking ally"), **ATTACKED, target=1),
    "pick": Opportunity(on("target ally"), **BOTH, target=1, after=({"do": "destroy", "on": "it"},)),
    **{verb: Opportunity(on("target ally"), **BOTH, target=1) for verb in ("hand-over", "destroy", "exile", "to-hand")},
    "discard": Opportunity({"player": "target player", "amount": 1}, theirs={"hand": BIG}, target=1),
    "to-play": Opportunity(on("target ally in my graveyard"), {"graveyard": BIG}),
    "to-top": Opportunity(on("target ally in my graveyard"), {"graveyard": BIG}),
    "to-deck": Opportunity(on("each card in my graveyard"), {"graveyard": BIG, "deck": 2}),
    "to-resources": Opportunity(on("target card in my graveyard"), {"graveyard": BIG}),
    "turn-down": Opportunity(
        on("target quest"), {"quests": "in-dreams", "resources": 2}, {"quests": "in-dreams"}, target=1
    ),
    "interrupt": Opportunity(
        on("target card on the chain"), theirs={"hand": "fire-blast"}, first=answering("fire-blast", 0)
    ),
    "draw": Opportunity({"player": "target player", "amount": 1}, target=0),
    "look": Opportunity({"amount": 3}, after=({"do": "to-hand", "on": "chosen card in view"},)),
    "reveal": Opportunity(
        {"player": "target player", "amount": 9}, target=1, after=({"do": "discard", "on": "each card in view"},)
    ),
    "pay": Opportunity({"amount": 1, "may": True}, after=({**DRAW, "provided": "done > 0"},)),
    "token": Opportunity({"player": "target player", "token": "tooga", "amount": 1}, target=0),
    "roll": Opportunity({"amount": 6}, after=({**DRAW, "provided": "x >= 3"},)),
    "repeat": Opportunity({"may": True}, before=(DRAW,)),
    "extra-turn": Opportunity({"player": "target player"}, target=0),
    "control": Opportunity(on("target ally"), **ATTACKED, target=1),
    "grant": Opportunity(granting("cannot-attack"), **ATTACKED, target=1),
    "buff": Opportunity(on("target ally", atk=3), **ATTACKING),
    "give": Opportunity(on("target ally", gift="face-smash"), **BOTH, target=0),
    "add-dealt": Opportunity(on("target character", amount=3), **ATTACKING),
    "multiply-dealt": Opportunity(on("target character", amount=2), **ATTACKING),
    "prevent-dealt": Opportunity(on("target character", amount=3), **ATTACKED, target=1),
    "add-taken": Opportunity(on("target hero", amount=3), {"play": SMALL}, target=1),
    "prevent-taken": Opportunity(on("target character", amount=3), **ATTACKED, target=0),
    "shield": Opportunity(on("target character", amount=3), **ATTACKED, target=0),
    "add-healing": Opportunity(on("target hero", amount=5), {"hand": "flash-heal"}, first=hurt, target=0),
    "add-hand-limit": Opportunity(on("target hero", amount=2), {"hand": f"{BIG} " * 10, "resources": 0}, target=0),
    "discount": Opportunity(on("target hero", amount=5), {"hand": BIG, "resources": 2}, target=0),
    "discount-strike": Opportunity(on("target hero", amount=3), {"play": BLADE, "resources": 0}, target=0),
    "toll": Opportunity(on("target ally", amount=3), theirs={"play": BIG, "resources": 1}, target=1),
    "goad": Opportunity(on("target ally"), {"play": BLADE}, {"play": "tazdingo"}, lambda scene: scene.exhaust(0), 1),
}
OTHER_FORMS = {
    "buff health": Opportunity(on("target ally", health=-9), **BOTH, target=1),
    "buff defense": Opportunity(on("target armor", defense=3), {"play": "hide-of-the-wild"}, **ATTACKED, target=0),
    "buff for good": Opportunity(on("target ally", health=3, until="used"), **BOTH, target=0),
    "grant stealth": Opportunity(granting("stealth"), {"play": SMALL}, {"play": GUARD}, target=0),
    "grant long-range": Opportunity(granting("long-range"), {"play": SMALL}, {"play": SMALL}, target=0),
    "grant unpreventable": Opportunity(
        granting("unpreventable"), {"play": SMALL}, {"play": "invulnerable-mail"}, target=0
    ),
    "grant silenced": Opportunity(granting("silenced"), {"play": SMALL}, {"play": GUARD}, target=1),
    "grant cannot-play": Opportunity(granting("cannot-play", "player"), theirs={"hand": BIG}, target=1),
    "grant cannot-strike": Opportunity(granting("cannot-strike", "player"), {}, {"play": BLADE}, attacked(1, 0), 1),
    "grant untargetable": Opportunity(
        granting("untargetable"), {"play": BIG}, {"hand": "vanquish"}, answering("vanquish", BIG), 0
    ),
}


def play_until_turn(scene, turn):
    context = scene.context_for(UNADJUSTED)
    while not scene.is_over and scene.state.turn < turn:
        scene.apply(scene.legal[scene.ask(UNADJUSTED, context) if len(scene.actions()) > 1 else 0])
    return scene


def targets_of_the_probe(scene):
    """Return, for each use or play of the probe, the seats whose cards it targeted."""
    log, uses, is_probes = scene.log, [], False
    for event, first, *_ in log.raw["entries"][0, : log.length].tolist():
        if event == Event.LINK and (is_probes := scene.cards.key(first) == "probe"):
            uses.append([])
        elif event == Event.TARGET and is_probes:
            uses[-1].append(first // SPAN)
    return uses


def test_every_verb_has_an_opportunity():
    assert {*OPPORTUNITIES, "attach", *(word for word, verb in VERBS.items() if verb in OF_ONE_CARD)} == set(VERBS)


@pytest.mark.parametrize("name", [*OPPORTUNITIES, *OTHER_FORMS])
def test_it_uses_a_power_that_plainly_helps(name):
    opportunity, verb = (OPPORTUNITIES | OTHER_FORMS)[name], name.split()[0]
    rows = [*opportunity.before, {"do": verb, **opportunity.row}, *opportunity.after]
    card = {
        "name": "Probe",
        "type": "item",
        "cost": 1,
        "powers": [{"when": "use", "once_a_turn": True, "effects": rows}],
    }
    mine = side("tazo", **opportunity.mine)
    mine["play"].append("probe")
    scene = Scene(mine, side("tazo", **opportunity.theirs), content={"cards": {"probe": card}})
    scene.state.marks[Mark.FLIPPED] = 0b11
    if opportunity.first:
        opportunity.first(scene)
    uses = targets_of_the_probe(play_until_turn(scene, 3))
    assert uses
    assert opportunity.target is None or uses[0] == [opportunity.target]
    if verb in ("pay", "repeat"):
        assert len(scene.events(Event.DRAW)) > 2


@pytest.mark.parametrize(
    ("row", "seat"),
    [
        ({"do": "buff", "atk": 2, "health": 2}, 0),
        ({"do": "buff", "atk": -3}, 1),
        ({"do": "add-dealt", "amount": 2}, 0),
        ({"do": "add-dealt", "amount": -2}, 1),
        ({"do": "add-taken", "amount": 2}, 1),
        ({"do": "prevent-dealt", "all": True}, 1),
        ({"do": "toll", "amount": 5}, 1),
        ({"do": "grant", "keywords": ["cannot-be-healed"]}, 1),
        ({"do": "grant", "keywords": ["protector"]}, 0),
        ({"do": "give", "gift": "wisdom"}, 0),
    ],
    ids=str,
)
def test_it_attaches_a_blessing_to_a_friend_and_a_curse_to_a_foe(row, seat):
    powers = [
        {"when": "play", "effects": [{"do": "attach", "on": "target ally"}]},
        {"when": "static", "effects": [{"on": "host", **row}]},
    ]
    card = {"name": "Probe", "type": "ability", "cost": 0, "keywords": ["ongoing"], "powers": powers}
    # With a full hand, a card is worth playing for any gain at all.
    mine = side(play=BIG, hand="probe" + f" {BIG}" * 8, resources=0)
    scene = Scene(mine, side(play=BIG), content={"cards": {"probe": card}})
    scene.state.placed = 1
    assert targets_of_the_probe(play_until_turn(scene, 2)) == [[seat]]
