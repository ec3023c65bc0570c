"""Abilities in plain English, generated from their rows so that the words cannot drift from the rules."""

import re
from collections.abc import Iterator
from typing import Any

from lichsim.games.lich_king.content.schema import Content, Hero, Placed
from lichsim.games.lich_king.content.vocabulary import EVENTS, Effect
from lichsim.games.lich_king.engine.codes import Source

_SUBJECTS = {
    "self": "this hero",
    "that_hero": "that hero",
    "current": "the current hero",
    "one": "any one hero",
    "another": "another hero",
    "others": "every other hero",
    "all": "every hero",
}
_ACTORS = {"self": "this hero", "others": "another hero", "all": "a hero"}
_COUNTED = {
    "success": "success of the roll",
    "block": "block of the roll",
    "enemy": "enemy on {origin}",
    "card_played": "card played",
}
_PLACES = {
    "here": "on {origin}",
    "connected": "next to {origin}",
    "nearby": "on or next to {origin}",
    "region": "in the region of {origin}",
    "any_region": "in any one region",
    "anywhere": "",
    "group": "in a connected group that includes {origin}",
}
_ROLLS = {"fight": "fights", "quest": "quests", "rest": "rests"}
_LIMITS = {
    "none": "",
    "once_a_turn": "once a turn",
    "once_a_game": "once a game",
    "once_a_chain": "but never in answer to itself",
}
_ICONS = {"F": "Fight", "D": "Defend", "T": "Travel", "H": "Heal"}
_TRIGGERS = {
    "action": "Action",
    "free_action": "Free action",
    "any_time": "Any time",
    "action_step": "In the action step",
    "receipt": "When it is taken",
    "turn_start": "When {actor} starts a turn {place}",
    "after_action": "After {actor} {rolls} {place}",
    "after_action_step": "After {actor} ends the action step {place}",
    "quest_completed": "When {actor} completes a quest {place}",
    "enter": "When {actor} enters a space {place}",
    "would_spawn": "When a ghoul would be placed {place}",
    "would_be_defeated": "When {actor} would be defeated {place}",
}
_EFFECTS = {
    "move": "move {who} {place} up to {amount} space{s}",
    "place": "put {who} {place} on any open space",
    "fight": "{who} fights {place}",
    "choose_hero": "choose {who} {place}",
    "take_discards": "{who} takes up to {amount} card{s} from {top}the hero discard pile",
    "remove_ghouls": "remove {amount} ghoul{s} from {spaces} {place}",
    "damage_enemies": "split {amount} damage among enemies {spaces} {place}",
    "pull_ghouls": "pull up to {amount} ghoul{s} from {place} onto {origin}",
    "cleanse": "a card of the Scourge discard pile leaves the game, and its space loses its ghouls",
    "stronghold": "place a stronghold {place}",
    "heal": "{who} {place} heals {amount}",
    "hurt": "{who} {place} takes {amount} damage",
    "spawn": "spawn {amount} ghoul{s} on each space {place}",
    "spawn_abomination": "spawn {amount} abomination{s} on each space {place}",
    "despair": "despair rises by {amount}",
    "roll": "roll {amount} of the dice",
    "extra_actions": "the current hero gets {amount} more action{s}",
    "skip_spawning": "no more Scourge cards are revealed this turn",
    "skip_abominations": "abominations do not activate this turn",
    "prevent": "prevent it",
    "replace_quest": "{quest} takes its place",
    "add_successes": "{signed} success{es}",
    "add_blocks": "{signed} block{s}",
    "cancel_successes": "cancel {amount} rolled success{es}",
    "cancel_blocks": "cancel {amount} rolled block{s}",
    "blocks_as_successes": "{amount} rolled block{s} may count as successes",
    "reroll": "may reroll {amount} of the dice",
    "add_damage": "{signed} damage taken",
    "add_healing": "{signed} healing",
    "add_quest_cards": "{contributor} may contribute {size} {more} card{s}",
    "contribute_from_afar": "{helper} may contribute from any distance",
    "discard_contributions": "contributed cards are discarded",
    "forbid_rest": "no Rest action, though Heal cards work",
    "add_hand_limit": "{signed} to the hand limit",
    "add_actions": "{signed} action{s} in that hero's turns",
    "add_scourge_cards": "{signed} Scourge card{s} in that hero's turns",
}
_NEVER_ALL = ("hurt", "spawn", "spawn_abomination", "despair", "extra_actions", "reroll")
"""There is no all of these, so the word is just a large number."""
_SMOOTHED = {
    "heals all": "heals fully",
    "split 1 damage among enemies": "deal 1 damage to an enemy",
    "(from|on) (each|one) space on (?!or)": r"\1 ",
    "from (next to|on or next to|in the)": r"from spaces \1",
    "from onto": "from any spaces onto",
    "from on ": "from ",
    "up to all": "any number of",
}


def _place(content: Content, where: str, origin: str) -> str:
    return _PLACES[where].format(origin=origin) if where in _PLACES else f"on {content.spaces[where].name}"


def _subject(placed: Placed, word: str, earlier: list[Effect]) -> str:
    """Return the hero that a word means. In a quest's ability, `self` is the hero of the event."""
    is_chosen = any(map(placed.ability.names_hero, earlier))
    of_the_event = "the current hero" if placed.ability.when == "would_spawn" else "that hero"
    if word == "that_hero":
        return "the chosen hero" if is_chosen else of_the_event
    return of_the_event if word == "self" and placed.source is Source.QUEST else _SUBJECTS[word]


def _origin(placed: Placed, effect: Effect, earlier: list[Effect]) -> str:
    """Return the space that an effect is measured from."""
    if effect.do == "fight":
        return "their space"
    if effect.around == "that_hero":
        return f"{_subject(placed, 'that_hero', earlier)}'s space"
    if effect.around == "there":
        return "the space chosen last" if any(own.names_space for own in earlier) else "that space"
    return "this space"


def _describe_effect(content: Content, placed: Placed, effect: Effect, earlier: list[Effect]) -> str:
    several, origin = effect.amount not in (1, -1), _origin(placed, effect, earlier)
    preposition, spaces = ("on", "") if effect.do == "damage_enemies" else ("of", "space")
    if effect.spaces:
        spaces = f"{preposition} up to {effect.spaces} space{'s' * (effect.spaces > 1)}"
    if effect.do == "remove_ghouls":
        spaces = {None: "each space", 1: "one space"}.get(effect.spaces, f"each {spaces}")
    is_own_fight = effect.do == "fight" and effect.place == "here"
    is_anywhere = effect.place == "anywhere" and effect.do in ("fight", "damage_enemies", "stronghold")
    text = _EFFECTS[effect.do].format(
        who=_subject(placed, effect.subject, earlier),
        place="anywhere" if is_anywhere else "" if is_own_fight else _place(content, effect.place, origin),
        origin=origin,
        amount=effect.number if effect.do in _NEVER_ALL else effect.amount,
        signed=f"{effect.number:+}",
        size=abs(effect.number),
        more="fewer" if effect.number < 0 else "more",
        contributor="every hero" if placed.binds_all_contributors else "the acting hero",
        helper="every hero" if placed.source is Source.QUEST else "this hero",
        spaces=spaces,
        top="the top of " * effect.from_top,
        quest=content.quests[effect.quest].name if effect.quest else "",
        s="s" * several,
        es="es" * several,
    )
    is_named = effect.place in content.spaces and effect.do != "pull_ghouls"
    counted = _COUNTED.get(effect.per, "").format(origin=content.spaces[effect.place].name if is_named else origin)
    notes = {
        f"for each {counted}": counted,
        "and takes no damage": effect.unharmed,
        f"(up to {effect.times} times)": effect.times > 1,
        "(optional)": effect.optional,
        "(which turns it off)": effect.number == 0,
    }
    text = " ".join(text.split())
    for clumsy, plain in _SMOOTHED.items():
        text = re.sub(clumsy, plain, text)
    return " ".join([text, *(note for note, applies in notes.items() if applies)])


def _trigger(content: Content, placed: Placed, who: str) -> str:
    ability = placed.ability
    # A hero is always on, near and in the region of that hero's own space.
    is_obvious = who == "self" and placed.where in ("here", "nearby", "region") and "fight" not in ability.during
    standing = "When {actor} {rolls} {place}" if ability.during else "For {actor} {place}"
    opening = _TRIGGERS.get(ability.when, standing).format(
        actor=_ACTORS[who],
        rolls=" or ".join(_ROLLS[roll] for roll in ability.during),
        place="" if is_obvious else _place(content, placed.where, "this space"),
    )
    opening = re.sub("enters a space on (?!or)", "enters ", opening)
    if not ability.during and ability.when == "always" and placed.source is Source.QUEST:
        opening = opening.replace("For a hero", "While it stands, for each hero")
    terms = {
        "also before The Scourge Rises reshuffles": ability.mid_rise,
        "if alone" if ability.only_if.alone else "alone or not": "alone" in ability.only_if.model_fields_set,
        f"against {ability.only_if.enemies} or more enemies": ability.only_if.enemies,
        f"having played {ability.only_if.cards_played} or more cards": ability.only_if.cards_played,
        _LIMITS[ability.limit]: ability.limit != "none",
        "optionally": ability.optional,
        f"for {ability.cost.health} health": ability.cost.health,
        "which this hero can never pay": isinstance(placed.bearer, Hero)
        and ability.cost.health >= placed.bearer.health,
    }
    return ", ".join([opening.strip(), *(term for term, applies in terms.items() if applies)])


def describe(content: Content, placed: Placed) -> str:
    """Return what an ability does. Standing effects that concern different heroes' rolls get a sentence each."""
    effects, texts = placed.ability.played_effects, dict[str, list[str]]()
    for index, effect in enumerate(effects):
        text = _describe_effect(content, placed, effect, effects[:index]).strip()
        texts.setdefault(placed.who_for(effect), []).append(text)
    joint = "; " if placed.ability.when == "always" else "; then "
    sentences = [f"{_trigger(content, placed, who)}: {joint.join(own)}." for who, own in texts.items()]
    return " ".join(" ".join(sentences).split())


def defaults_of(content: Content) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the dotted path of each ability and effect, with the values that are played for the keys it leaves out."""
    for placed in content.abilities:
        ability = placed.ability
        is_standing = ability.when == "always"
        has_subject = is_standing or ability.has_event
        whose = {placed.who_for(effect) for effect in ability.effects}
        values = {
            "who": (whose.pop() if len(whose) == 1 else placed.who) if has_subject else None,
            "where": placed.where if has_subject else None,
            "only_if": {},
            "cost": None if is_standing else {"health": 0},
            "limit": None if is_standing else "none",
            "optional": False if ability.when in EVENTS else None,
            "mid_rise": False if ability.when == "any_time" else None,
        }
        left_out = {key: value for key, value in values.items() if key not in ability.model_fields_set}
        yield placed.path, {key: value for key, value in left_out.items() if value is not None}
        for index, effect in enumerate(ability.effects):
            values = effect.model_dump() | {"who": effect.subject, "where": effect.place}
            keys = [key for key in effect.taken_keys if key not in effect.model_fields_set and values[key] is not None]
            yield f"{placed.path}.effects.{index}", {key: values[key] for key in keys}


def explanations(content: Content) -> Iterator[tuple[str, str]]:
    """A sentence for each component, by its dotted path."""
    for key, hero in content.heroes.items():
        start = content.spaces[hero.starts_at].name
        blank = "" if hero.abilities else " This hero has no abilities."
        yield f"heroes.{key}", f"{hero.name} has {hero.health} health and starts at {start}.{blank}"
    for key, quest in content.quests.items():
        icons = ", ".join(
            f"{quest.track.count(letter)} {icon}" for letter, icon in _ICONS.items() if letter in quest.track
        )
        where = f"{content.spaces[quest.space].name} ({content.region_of(key) or 'the citadel'})"
        track = f"Its track has {icons}.{'' if quest.abilities else ' It has no effect.'}"
        yield f"quests.{key}", f"{quest.name} lies at {where} and deals {quest.damage} damage. {track}"
    for key, reward in content.rewards.items():
        kind = "is held in the hand and played once" if reward.is_card else "stays with the hero who takes it"
        yield f"rewards.{key}", f"{reward.name} {kind if reward.abilities else 'does nothing'}."
    for placed in content.abilities:
        yield placed.path, f"{placed.title}. {describe(content, placed)}"
    for key, card in content.cards.items():
        yield f"cards.{key}", f"The deck has {card.count} of {card.name}, a {card.icon} card worth {card.value}."
    for key, difficulty in content.difficulties.items():
        piles = ", ".join(map(str, difficulty.stronghold_piles))
        strongholds = f"a stronghold in pile{'s' * (len(piles) > 2)} {piles}" if piles else "no stronghold"
        yield (
            f"difficulties.{key}",
            f"The deck has {difficulty.piles} piles, each with The Scourge Rises, and {strongholds}.",
        )
    for key, space in content.spaces.items():
        others = [content.spaces[other].name for other in content.spaces if other in content.neighbours[key]]
        region = f"in the {space.region} region" if space.region else "the citadel"
        yield f"spaces.{key}", f"{space.name} is {region}, next to {', '.join(others)}."
    faces = [
        " and ".join(f"{count} {symbol}{plural * (count > 1)}" for count, symbol, plural in symbols if count) or "blank"
        for face in content.dice.faces
        for symbols in [((face.successes, "success", "es"), (face.blocks, "block", "s"))]
    ]
    yield "dice", f"A roll is {content.dice.count} of these dice: {'; '.join(faces)}."
