"""What a study can move in this game."""

from collections.abc import Iterator, Sequence

from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob, is_numeric
from lichsim.games.lich_king.content.schema import Content, Placed
from lichsim.games.lich_king.content.vocabulary import SWITCHES
from lichsim.games.lich_king.display.listings import in_play


def _longer(track: str, steps: int) -> str:
    """A longer track starts its icons over."""
    return (track * (2 + steps))[: len(track) + steps] if steps > 0 else track[: max(0, len(track) + steps)]


def _more_strongholds(piles: list[int], steps: int) -> list[int]:
    """The topmost piles that have none get one, or the lowest that have one lose it. Pile 0 is never valid."""
    if steps < 0:
        return sorted(piles)[:steps] if len(piles) + steps >= 0 else [0]
    return sorted([*piles, *[pile for pile in range(1, len(piles) + steps + 1) if pile not in piles][:steps]])


def _ability_knobs(placed: Placed) -> Iterator[Knob]:
    if placed.ability.cost.health:
        yield Knob((*placed.keys, "cost", "health"), placed.ability.cost.health, is_main=False)
    for place, effect in enumerate(placed.ability.effects):
        for key in () if any(effect.code is switch for switch in SWITCHES) else effect.taken_keys:
            if is_numeric(value := getattr(effect, key)) and (key == "amount" or key in effect.model_fields_set):
                yield Knob((*placed.keys, "effects", str(place), key), value, is_main=False)


def knobs_of(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Knob]:
    playing = in_play(content, scenarios)
    for key, value in content.numbers.model_dump(mode="json").items():
        if is_numeric(value):
            yield Knob(("numbers", key), value)
    yield Knob(("dice", "count"), content.dice.count)
    for key, card in content.cards.items():
        yield Knob(("cards", key, "count"), card.count)
        yield Knob(("cards", key, "value"), card.value, is_main=False)
    for key in dict.fromkeys(scenario.axes["difficulty"] for scenario in scenarios):
        difficulty = content.difficulties[key]
        yield Knob(("difficulties", key, "piles"), difficulty.piles)
        yield Knob(("difficulties", key, "stronghold_piles"), list(difficulty.stronghold_piles), turn=_more_strongholds)
    for key in playing["heroes"]:
        yield Knob(("heroes", key, "health"), content.heroes[key].health)
    for key in playing["quests"]:
        yield Knob(("quests", key, "damage"), content.quests[key].damage)
        yield Knob(("quests", key, "track"), content.quests[key].track, is_main=False, turn=_longer)
    for placed in content.abilities:
        if placed.bearer_key in playing[placed.keys[0]]:
            yield from _ability_knobs(placed)
