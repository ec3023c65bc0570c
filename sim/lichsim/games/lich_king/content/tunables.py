"""Says which values a study can move, and which have another reading. This module is the game's `Tunables`."""

import functools
from collections.abc import Iterator, Sequence

from lichsim.api import doubts
from lichsim.api.protocols import Alternative
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob, is_numeric
from lichsim.games.lich_king.content import house_rules
from lichsim.games.lich_king.content.assumptions import in_play, label
from lichsim.games.lich_king.content.effect_words import SWITCHES
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.words import LIMITS, PLAYED
from lichsim.games.lich_king.engine.codes import ALL

_USERS_OWN = ("homebrew", "yours")
"""The standings of the abilities whose limit, or amount of "all", a study may move."""


def _resized_track(track: str, steps: int) -> str:
    """Return a quest track with `steps` more icons, or fewer. A longer track repeats its icons from the start."""
    return (track * (2 + steps))[: len(track) + steps] if steps > 0 else track[: max(0, len(track) + steps)]


def _resized_stronghold_piles(piles: list[int], steps: int) -> list[int]:
    """Return the piles that hold a stronghold, with `steps` more of them, or fewer.

    The topmost piles that have none get one, or the lowest that have one lose it. Taking away too many gives pile 0,
    which the schema refuses.
    """
    if steps < 0:
        return sorted(piles)[:steps] if len(piles) + steps >= 0 else [0]
    without_one = [pile for pile in range(1, len(piles) + steps + 1) if pile not in piles]
    return sorted([*piles, *without_one[:steps]])


def _other_limit(placed: PlacedAbility, limit: str, steps: int) -> str:
    """Return the limit that is so many steps looser, or tighter. Past either end it is empty, which the schema refuses.

    In a hero's own turn, once a round is the same as once a turn.
    """
    same = {"once_a_chain": "none"} | ({"once_a_round": "once_a_turn"} if placed.who == "self" else {})
    ladder = [word for word in LIMITS if word not in same]
    place = ladder.index(same.get(limit, limit)) + steps
    return ladder[place] if 0 <= place < len(ladder) else ""


def _less_than_all(amount: str, steps: int) -> int:
    """Return what "all" becomes when it is lowered: 3, which is a full stack of ghouls, and then less."""
    return max(0, 4 + steps) if steps < 0 else ALL


def _ability_knobs(placed: PlacedAbility) -> Iterator[Knob]:
    """Yield an ability's limit, its effects' amounts, and any other number that it spells out."""
    ability = placed.ability
    if ability.when not in ("always", "receipt", "quest_completed", *PLAYED) and ability.standing in _USERS_OWN:
        yield Knob((*placed.keys, "limit"), ability.limit, is_main=False, turn=functools.partial(_other_limit, placed))
    for table in ("cost", "only_if", "unless"):
        written = own.model_dump(exclude_defaults=True) if (own := getattr(ability, table)) else {}
        yield from (
            Knob((*placed.keys, table, key), value, is_main=False)
            for key, value in written.items()
            if is_numeric(value)
        )
    for index, effect in enumerate(ability.effects):
        for key in () if effect.do in SWITCHES else effect.taken_keys:
            path, value = (*placed.keys, "effects", str(index), key), getattr(effect, key)
            if is_numeric(value) and (key == "amount" or key in effect.model_fields_set):
                yield Knob(path, value, is_main=False)
            elif key == "amount" and ability.standing in _USERS_OWN:
                yield Knob(path, value, is_main=False, turn=_less_than_all)


def knobs(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Knob]:
    """Yield the numbers of the rules, and those of each component that can turn up in these scenarios."""
    playing = in_play(content, scenarios)
    for key, value in content.numbers.model_dump(mode="json").items():
        if is_numeric(value):
            yield Knob(("numbers", key), value, wording=house_rules.NUMBERS[key])
    yield Knob(("dice", "count"), content.dice.count, wording=house_rules.DICE)
    for key, card in content.cards.items():
        yield Knob(("cards", key, "count"), card.count, wording=house_rules.card_copies(card.name))
        yield Knob(("cards", key, "value"), card.value, is_main=False, wording=house_rules.card_value(card.name))
    for key in dict.fromkeys(scenario.axes["difficulty"] for scenario in scenarios):
        difficulty = content.difficulties[key]
        yield Knob(("difficulties", key, "piles"), difficulty.piles, wording=house_rules.piles)
        yield Knob(
            ("difficulties", key, "stronghold_piles"),
            list(difficulty.stronghold_piles),
            turn=_resized_stronghold_piles,
            wording=house_rules.stronghold_piles,
        )
    for key in playing["heroes"]:
        hero = content.heroes[key]
        yield Knob(("heroes", key, "health"), hero.health, wording=house_rules.hero_health(hero.name))
    for key in playing["quests"]:
        quest = content.quests[key]
        yield Knob(("quests", key, "damage"), quest.damage, wording=house_rules.quest_damage(quest.name))
        wording = house_rules.quest_track(quest.name)
        yield Knob(("quests", key, "track"), quest.track, is_main=False, turn=_resized_track, wording=wording)
    for placed in content.abilities:
        if placed.bearer_key in playing[placed.keys[0]]:
            yield from _ability_knobs(placed)


def alternatives(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Alternative]:
    """Yield the other reading of each doubtful value in play, and then one that changes all the quests together."""
    singles = doubts.single_readings(content, in_play(content, scenarios), label)
    yield from singles
    of_quests = [single for single in singles if single.key.startswith("quests.") and single.changes]
    if len(of_quests) > 1:
        changes = [change for single in of_quests for change in single.changes]
        yield Alternative("quests", f"all {len(of_quests)} quests in doubt", "Each has its other reading.", changes)
