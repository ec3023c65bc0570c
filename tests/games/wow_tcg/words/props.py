"""A small box of plain cards, and the homebrew card, called the probe, that is tried among them."""

import copy
import re
import tomllib

from lichsim.content.overlay import Layer
from lichsim.content.paths import split_path, value_at
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.scene import FILLER

HERO = {"faction": "horde", "hero_class": "mage", "talent": "fire", "atk": 1, "health": 30}
PROPS = {
    "ally": {"type": "ally", "cost": 3, "atk": 2, "health": 9},
    "totem": {"type": "ability", "cost": 3, "health": 9, "keywords": ["totem"]},
    "weapon": {"type": "weapon", "cost": 3, "atk": 2, "strike_cost": 3},
    "armor": {"type": "armor", "cost": 3, "defense": 0},
    "item": {"type": "item", "cost": 3},
    "ability": {"type": "ability", "cost": 3, "keywords": ["ongoing"]},
    "quest": {"type": "quest"},
}
"""Each prop is named after its type. The armor has no DEF, so that it stops no damage."""
ATTACH = {"when": "play", "effects": [{"do": "attach", "on": "target character"}]}
BEARERS = {
    **{kind: ("cards", card) for kind, card in PROPS.items()},
    "spell": ("cards", {"type": "ability", "cost": 1}),
    "attachment": ("cards", PROPS["ability"] | {"powers": [ATTACH]}),
    "hero": ("heroes", HERO),
    "token": ("tokens", {"atk": 2, "health": 9}),
    "gift": ("gifts", {}),
}
DRAW = {"do": "draw", "amount": 2}


def _instant(card):
    return card if card["type"] == "quest" else card | {"keywords": [*card.get("keywords", []), "instant"]}


BOX = validate(
    Content,
    {
        "format": 1,
        "sources": {},
        "numbers": GAME.boxed_content.numbers.model_dump(exclude_unset=True),
        "limits": {},
        "decks": {},
        "heroes": {"hero": {"name": "Hero", **HERO}},
        "cards": {key: {"name": key, **_instant(card)} for key, card in {**PROPS, FILLER: PROPS["item"]}.items()},
        "tokens": {"imp": {"name": "Imp", "atk": 3, "health": 3}},
        "gifts": {"boon": {"name": "Boon", "powers": [{"when": "use", "once_a_turn": True, "effects": [DRAW]}]}},
    },
)


def probe(bearer, power, **keys):
    """Return the content file of a card, hero, token or gift with one more power."""
    table, entry = BEARERS[bearer]
    powers = [*entry.get("powers", []), *[power] * bool(power)]
    changes = {table: {"probe": {"name": "Probe", **entry, "powers": powers, **keys}}}
    if bearer == "gift":
        giving = {"when": "static", "effects": [{"do": "give", "on": "my ally named ally", "gift": "probe"}]}
        changes["cards"] = {"giver": {"name": "Giver", **PROPS["item"], "powers": [giving]}}
    return copy.deepcopy(changes)


def paste(changes, message):
    """Do to a content file what a refusal says, as its writer would."""
    path, _, advice = message.partition(": ")
    table = value_at(changes, split_path(path))
    removed, written = re.findall(r" Remove (\w+)\.", advice), re.search(r" Write (\w+ = .*)\.$", advice)
    assert removed or written, f"this gives no fix: {message}"
    for key in removed:
        del table[key]
    table.update(tomllib.loads(re.sub(r" and (?=\w+ = )", "\n", written[1])) if written else {})


def accepted(changes):
    """Return the content once `check` accepts it, and the refusals whose fixes were pasted on the way."""
    refusals = []
    while True:
        try:
            return GAME.content_with([Layer(changes)], BOX), refusals
        except InputError as error:
            refusals.append(str(error))
        assert len(set(refusals)) == len(refusals) <= 5, f"the fixes do not work: {refusals}"
        paste(changes, refusals[-1])
