"""Finds the nearest wording of a refused text that does work, so that each refusal can end with a fix to paste."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from lichsim.content.writing import toml_value
from lichsim.games.wow_adventure.content.phrases import EVERY_LEVEL, Effect, Power
from lichsim.games.wow_adventure.content.text_faults import CharacterTraits, blocker_of, is_enemy, is_sound, moments_for
from lichsim.games.wow_adventure.content.texts import UPGRADES, Text, texts_on
from lichsim.games.wow_adventure.engine.codes import COMBAT_DIE, Verb, When, Who

# These costs say how far each kind of change strays from what the writer meant. The cheapest rewrite is offered.
_SIMILAR_VERB, _NO_LIMIT, _OTHER_MOMENT, _OTHER_WHO, _LEFT_OUT = 1, 2, 3, 4, 20
_LESS_LIKELY = (When.ALWAYS, When.ROLL, When.HURT, When.WIN, When.NOW, When.RESPONSE)
"""A rewrite moves a power to one of these moments only if no other moment is as good."""
_TIMINGS = ("before", "after", "movement", "response")
_ANY_VISIT = "visit: heal 1"
"""A place on the board needs some power, so this stands in for one that cannot be mended."""


class _Rewrite(NamedTuple):
    """A changed power, and the total cost of the changes."""

    distance: int
    power: Power


def to_write(values: Mapping[str, Any]) -> str:
    """Return the end of a refusal: the keys and values to put in the entry's table, one to a line."""
    return "Write: " + "\n".join(f"{key} = {toml_value(value)}" for key, value in values.items())


def _variations(effect: Effect) -> Iterator[tuple[int, Effect]]:
    """Yield an effect as it is, and then with a similar verb or for someone else, each with its cost."""
    similar = {
        Verb.HEALTH: effect._replace(verb=Verb.HEAL if effect.amount > 0 else Verb.WOUND, amount=abs(effect.amount)),
        Verb.FLIP: effect._replace(verb=Verb.SHIFT),
        Verb.LEVEL: effect._replace(word="green"),
    }
    verbs = [(0, effect)]
    if effect.verb in similar and effect.amount:
        verbs.append((_SIMILAR_VERB, similar[effect.verb]))
    yield from verbs
    for who in (Who.SELF, Who.FOE, Who.TARGET) if effect.who <= Who.FOE else (Who.TARGET, Who.FOE, Who.SELF):
        yield from ((distance + _OTHER_WHO, changed._replace(who=who)) for distance, changed in verbs)


def _with_sound_effects(text: Text, traits: CharacterTraits) -> _Rewrite:
    """Return the power with its moment and limits kept, and each unsuitable effect changed, moved or dropped."""
    kept: list[Effect] = []
    distance = 0
    for effect in text.power.effects:
        for cost, variation in _variations(effect):
            place = blocker_of(text, kept, variation)
            tried = [*kept, variation] if place is None else [*kept[:place], variation, *kept[place:]]
            if is_sound(text._replace(power=text.power._replace(effects=tuple(tried))), traits):
                kept, distance = tried, distance + cost
                break
        else:
            distance += _LEFT_OUT
    return _Rewrite(distance, text.power._replace(effects=tuple(kept)))


def _other_headings(text: Text) -> Iterator[_Rewrite]:
    """Yield the power at each moment that its card has, the likeliest first, with and without its limits."""
    power, is_optional = text.power, text.power.when >= When.MOVEMENT

    def unlikeness(when: When) -> tuple[bool, bool, int]:
        return (when >= When.MOVEMENT) != is_optional, when in _LESS_LIKELY, abs(when - power.when)

    for when in sorted(moments_for(text), key=unlikeness):
        moved, distance = power, 0
        if when is not power.when:
            moved = power._replace(when=when, low=1, high=COMBAT_DIE, pay=power.pay if when >= When.MOVEMENT else 0)
            distance = _OTHER_MOMENT
        for_anyone = moved._replace(only_for="", levels=EVERY_LEVEL if is_enemy(text) else power.levels)
        yield _Rewrite(distance, moved)
        yield _Rewrite(distance + _NO_LIMIT, for_anyone)
        yield _Rewrite(distance + _NO_LIMIT, moved._replace(against=""))
        yield _Rewrite(distance + 2 * _NO_LIMIT, for_anyone._replace(against=""))


def _sound_power(text: Text, traits: CharacterTraits) -> Power:
    """Return the working power that is nearest to a refused one."""
    rewrites = (
        _Rewrite(heading.distance + mended.distance, mended.power)
        for heading in _other_headings(text)
        for mended in [_with_sound_effects(text._replace(power=heading.power), traits)]
    )
    return min(rewrites, key=lambda rewrite: rewrite.distance).power


def _in_words(power: Power) -> str:
    """Return a power's effects as a user would write them, without its moment."""
    return ", ".join(map(str, power.effects))


def _sound_ability(text: Text, traits: CharacterTraits) -> dict[str, str]:
    """Return the fields to change in an ability. Its effects and upgrades share a timing, so all are mended at once."""
    entry, options = text.entry, []
    # An ability with an attack must be played before the roll, so its timing stays.
    other_timings = _TIMINGS if entry.attack is None else ()
    for timing in dict.fromkeys([entry.timing, *other_timings]):
        distance, changes = (0, {}) if timing == entry.timing else (_OTHER_MOMENT, {"timing": timing})
        for part in texts_on(text.table, text.key, entry.model_copy(update=changes)):
            if part.field in UPGRADES and not is_sound(part, traits):
                mended = _with_sound_effects(part, traits)
                distance, changes[part.field] = distance + mended.distance, _in_words(mended.power)
        options.append((distance, changes))
    return min(options, key=lambda option: option[0])[1]


def fix_for(text: Text, traits: CharacterTraits) -> str:
    """Return what to write in place of a refused text, and of any other in the same field."""
    if text.field in UPGRADES:
        return to_write(_sound_ability(text, traits))
    if text.field == "reward":
        return to_write({"reward": _in_words(_with_sound_effects(text, traits).power)})
    texts = (other for other in texts_on(text.table, text.key, text.entry) if other.field == text.field)
    powers = (other.power if is_sound(other, traits) else _sound_power(other, traits) for other in texts)
    written = "; ".join(str(power) for power in powers if power.effects)
    is_a_place = text.table == "board_enemies" and not is_enemy(text)
    return to_write({text.field: _ANY_VISIT if is_a_place and not written else written})
