"""Words an ability as a card would. The words are generated from the data, so they cannot drift from the rules."""

import itertools
import re
from collections.abc import Sequence

from lichsim.games.lich_king.content.schema import Content, Hero, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Effect
from lichsim.games.lich_king.content.words import LIMITS, MANY_SUBJECTS, OF_DAMAGE, PLAYED, TAKEN, TRIGGERS
from lichsim.games.lich_king.display.clauses import EffectWording
from lichsim.games.lich_king.display.phrases import (
    ONE,
    SEVERAL,
    Voice,
    conditions_in_words,
    either,
    for_one,
    icons_in_words,
    location,
    spaces_in_words,
)
from lichsim.games.lich_king.engine.codes import Source
from lichsim.text import capitalized, counted, listed

_ACTORS = {"self": "you", "others": "another hero", "all": "a hero"}
_GROUPS = {"self": "you", "others": "other heroes", "all": "heroes"}
_HARMS = {"fight": "in a fight", "quest": "in a quest action", "abominations": "in the abomination step"}
_ON_A_SPACE = ("forbid_entry", "forbid_fight", "forbid_quest")
"""These bans concern the space that is entered, fought on or quested on, and not the one where the hero stands."""


def _origin(content: Content, placed: PlacedAbility) -> str:
    """Return the words for the space that an ability's own `where` is measured from."""
    if placed.ability.around:
        return content.spaces[placed.ability.around].name
    return "this space" if placed.source is Source.QUEST else "your space"


def _place(content: Content, placed: PlacedAbility, who: str) -> str:
    """Return where an ability's roll or event must be. For the hero's own, that goes without saying."""
    is_own = who == "self" and not placed.ability.around and placed.where in ("here", "nearby", "region")
    is_obvious = is_own and "fight" not in placed.ability.rolls and placed.ability.when != "card_played"
    return "" if is_obvious else location(content, placed.where, _origin(content, placed))


def _conditions(content: Content, placed: PlacedAbility, who: str) -> str:
    ability, voice = placed.ability, Voice.of(placed)
    is_standing = ability.when == "always"
    hero = "you" if who == "self" else "they" if is_standing else "that hero"
    is_own_space = who == "self" and not (
        ability.has_event or ability.rolls or "forbid_entry" in (own.do for own in ability.effects)
    )
    user = hero if placed.source is Source.QUEST else "you"
    space = voice.home if is_own_space or (placed.where == "here" and not ability.around) else "the space"
    return conditions_in_words(content, ability.only_if, ability.unless, user, hero, space)


def _standing_sentence(
    content: Content, placed: PlacedAbility, who: str, rolls: Sequence[str], effects: Sequence[Effect]
) -> str:
    """Return the sentence of the standing effects that concern the same heroes in the same rolls."""
    is_quest, place = placed.source is Source.QUEST, _place(content, placed, who)
    pronoun, own = ("you", "your") if who == "self" else ("they", "their")
    parts = [EffectWording(content, placed, effect, ()).phrase(own) for effect in effects]
    shares_verb = len({part.split()[0] for part in parts}) == 1 and not parts[0].startswith("cannot")
    phrases = listed([part.partition(" ")[2] if number and shares_verb else part for number, part in enumerate(parts)])
    first = effects[0].do
    if first == "contribute_from_afar":
        helper, whose = ("heroes", "") if is_quest else ("you", "other heroes' ")
        words = f"{helper} {phrases} to {whose}quest actions {place}"
    elif first == "add_quest_cards" and is_quest:
        words = (
            f"{'each hero' if placed.binds_all_contributors else 'the acting hero'} {phrases} to quest actions {place}"
        )
    elif first == "discard_contributions":
        actor = {"self": "your ", "others": "other heroes' ", "all": ""}[who]
        words = f"cards contributed to {actor}quest actions {place} are discarded"
    elif rolls:
        words = f"{_GROUPS[who]} {phrases} when {pronoun} {either(rolls)} {place}"
    elif first in _ON_A_SPACE or who == "self":
        words = f"{_GROUPS[who]} {phrases} {'anywhere' if first == 'forbid_entry' and not place else place}"
    else:
        is_region = placed.where == "region"
        spaces = (
            place
            if is_region or not place
            else f"on {spaces_in_words(content, placed.where, _origin(content, placed), SEVERAL)}"
        )
        words = f"{_GROUPS[who]} {spaces} {phrases}"
    opening = "while this quest is active, " * (is_quest and placed.where != "here")
    return ", ".join(filter(None, [opening + words.strip(), _conditions(content, placed, who)]))


def _standing_sentences(content: Content, placed: PlacedAbility) -> list[str]:
    """Return a sentence for each run of standing effects that can share one."""
    alone = ("contribute_from_afar", "add_quest_cards", "discard_contributions", *_ON_A_SPACE)

    def kind(effect: Effect) -> tuple[str, tuple[str, ...], str]:
        return placed.who_for(effect), placed.ability.rolls_of(effect), effect.do * (effect.do in alone)

    runs = itertools.groupby(placed.ability.effects, kind)
    return [_standing_sentence(content, placed, who, rolls, list(run)) for (who, rolls, _), run in runs]


def _opening(content: Content, placed: PlacedAbility) -> str:
    """Return the words for an ability's trigger."""
    ability, who = placed.ability, placed.who
    opening, place = TRIGGERS[ability.when].opening, _place(content, placed, who)
    if ability.when in TAKEN:
        opening = f"{ability.cost.actions} actions" if ability.cost.actions > 1 else opening
        user = {"self": "only", "others": "for any other hero", "all": "for any hero"}[who]
        return opening if who == "self" and not place else f"{opening}, {user} {place}".strip()
    if ability.mid_rise:
        return f"{opening}, even just before The Scourge Rises reshuffles"

    def agreeing(verb: str) -> str:
        return verb if who == "self" else for_one(verb)

    space = spaces_in_words(content, placed.where, _origin(content, placed), ONE) if place else "a space"
    is_own_quest = placed.source is Source.QUEST and space == "this space"
    return (
        re.sub(r"\[(\w+)]", lambda verb: agreeing(verb[1]), opening)
        .format(
            actor=_ACTORS[who],
            actors="your" if who == "self" else f"{_ACTORS[who]}'s",
            rolls=either([agreeing(roll) for roll in ability.rolls]),
            harms=either([_HARMS[harm] for harm in ability.during]) if ability.when in OF_DAMAGE else "",
            card=f"a {icons_in_words(ability.icon)} card",
            quest="this quest" if is_own_quest else f"a quest {place}",
            space=space,
            place=place,
        )
        .strip()
    )


def _cost(placed: PlacedAbility) -> str:
    cost = placed.ability.cost
    cards = f"discard {counted(cost.cards, f'{icons_in_words(cost.icon)} card')}"
    return listed(
        [part for part, number in ((cards, cost.cards), (f"pay {cost.health} health", cost.health)) if number]
    )


def effects_in_words(
    content: Content, placed: PlacedAbility, start: int = 0, end: int | None = None, follows_verb: bool = False
) -> str:
    """Return the effects from `start` up to `end` as one run of clauses.

    With `follows_verb`, the first is in the form that follows "may" or "to".
    """
    effects, reader = placed.played_effects, Voice.of(placed).user
    markers = [effect.do for effect in effects[start:end] if effect.do in ("either", "or")]
    words, joint = "either " * (markers[:1] == ["or"]), ""
    for index, effect in itertools.islice(enumerate(effects), start, end):
        clause = EffectWording(content, placed, effect, effects[:index]).clause()
        if effect.do == "or":
            joint = "; or " if len(effects) > 3 else ", or "
            continue
        if effect.do == "either":
            has_options = [own.do for own in effects[index + 1 :] if own.do in ("either", "or")][:1] == ["or"]
            lead = f"{clause.condition}, " * bool(clause.condition) + f"{reader} may " * effect.optional
            lead += "do all of this: " * (not has_options and len(effects) - index > 2 and effect.optional)
            words, joint = words + joint + lead + "either " * has_options, ""
            follows_verb |= effect.optional
            continue
        if effect.repeats_the_rest and effect.subject in MANY_SUBJECTS:
            clause = clause._replace(phrase=f"do this for {clause.phrase.removeprefix('choose ')}")
        words += joint + (clause.as_infinitive(reader) if follows_verb else clause.told(reader))
        # Options are all worded alike, but what comes after an effect is a clause of its own.
        follows_verb &= effects[index + 1 :][:1] != [] and effects[index + 1].do == "or"
        # A new sentence ends the reach of an effect's own condition.
        joint = ". Then " if clause.condition and not markers else ", then "
        if effect.repeats_the_rest:
            joint = ": " if effect.subject in MANY_SUBJECTS else ", and for each: "
    return words


def _sentence(content: Content, placed: PlacedAbility) -> str:
    """Return the sentence of an ability that is carried out at one moment."""
    ability, user, cost = placed.ability, Voice.of(placed).user, _cost(placed)
    body = effects_in_words(content, placed, follows_verb=ability.optional or bool(cost))
    body = f"{cost} to {body}" if cost else body
    if ability.optional or (cost and user != "you"):
        body = f"{user} {'may' if ability.optional else 'must'} {body}"
    body = ", ".join(filter(None, [_conditions(content, placed, placed.who), body]))
    is_heading = ability.when in (*TAKEN, *PLAYED, "receipt")
    return f"{_opening(content, placed)}: {capitalized(body)}" if is_heading else f"{_opening(content, placed)}, {body}"


def describe(content: Content, placed: PlacedAbility) -> str:
    """Return what an ability does, as a card would word it."""
    ability = placed.ability
    sentences = _standing_sentences(content, placed) if ability.when == "always" else [_sentence(content, placed)]
    is_unpayable = isinstance(placed.bearer, Hero) and ability.cost.health >= placed.bearer.health
    notes = [LIMITS[ability.limit].wording, "This hero can never pay that." * is_unpayable]
    return " ".join(" ".join([*(f"{capitalized(sentence.strip())}." for sentence in sentences), *notes]).split())
