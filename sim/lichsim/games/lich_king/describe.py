"""Abilities in plain English, generated from their rows so that the words cannot drift from the rules."""

import re
from collections.abc import Iterator

from lichsim.games.lich_king.codes import Source
from lichsim.games.lich_king.content import Content, Hero, Placed
from lichsim.games.lich_king.vocabulary import EVENTS, Ability, Effect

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
_ORIGINS = {"self": "this space", "that_hero": "that hero's space", "there": "that space"}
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
    "pull_ghouls": "pull up to {amount} ghoul{s} from {place} onto it",
    "cleanse": "a card of the Scourge discard pile leaves the game, and its space loses its ghouls",
    "stronghold": "place a stronghold {place}",
    "heal": "{who} {place} heals {amount}",
    "hurt": "{who} {place} takes {amount} damage",
    "spawn": "spawn {amount} ghoul{s} on each space {place}",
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
    "add_quest_cards": "{signed} card{s} to contribute",
    "contribute_from_afar": "this hero contributes as if there",
    "discard_contributions": "contributed cards are discarded",
    "forbid_rest": "no Rest action, though Heal cards work",
    "add_hand_limit": "{signed} to the hand limit",
    "add_actions": "{signed} action{s} a turn",
    "add_scourge_cards": "{signed} Scourge card{s} a turn",
}
_NEVER_ALL = ("hurt", "spawn", "despair", "extra_actions", "reroll")
"""There is no all of these, so the word is just a large number."""
_SMOOTHED = {
    "heals all": "heals fully",
    "split 1 damage among enemies": "deal 1 damage to an enemy",
    "(from|on) (each|one) space on (?!or)": r"\1 ",
    "from next to": "from spaces next to",
    "up to all": "any number of",
}


def _place(content: Content, where: str, around: str = "self") -> str:
    return _PLACES[where].format(origin=_ORIGINS[around]) if where in _PLACES else f"on {content.spaces[where].name}"


def _describe_effect(content: Content, effect: Effect, source: Source) -> str:
    several = effect.amount not in (1, -1)
    preposition, spaces = ("on", "") if effect.do == "damage_enemies" else ("of", "space")
    if effect.spaces:
        spaces = f"{preposition} up to {effect.spaces} space{'s' * (effect.spaces > 1)}"
    if effect.do == "remove_ghouls":
        spaces = {None: "each space", 1: "one space"}.get(effect.spaces, f"each {spaces}")
    is_own_fight = effect.do == "fight" and effect.place == "here"
    text = _EFFECTS[effect.do].format(
        who="that hero" if source is Source.QUEST and effect.subject == "self" else _SUBJECTS[effect.subject],
        place="" if is_own_fight else _place(content, effect.place, effect.around),
        amount=effect.number if effect.do in _NEVER_ALL else effect.amount,
        signed=f"{effect.number:+}",
        spaces=spaces,
        top="the top of " * effect.from_top,
        quest=content.quests[effect.quest].name if effect.quest else "",
        s="s" * several,
        es="es" * several,
    )
    notes = {
        f"for each {effect.per.replace('_', ' ')}": effect.per != "once",
        "and takes no damage": effect.unharmed,
        f"(up to {effect.times} times)": effect.times > 1,
        "(optional)": effect.optional,
    }
    text = " ".join(text.split())
    for clumsy, plain in _SMOOTHED.items():
        text = re.sub(clumsy, plain, text)
    return " ".join([text, *(note for note, applies in notes.items() if applies)])


def _as_played(ability: Ability) -> Iterator[Effect]:
    """With no event and no choice yet, that hero is this one, and that space is this one."""
    has_event = has_hero = ability.when in EVENTS
    for effect in ability.effects:
        words = {"who": effect.who, "around": effect.around}
        vacant = ["that_hero"] * (not has_hero) + ["there"] * (not has_event and effect is ability.effects[0])
        yield effect.model_copy(update={key: "self" for key, word in words.items() if word in vacant})
        has_hero |= effect.subject in ("one", "another", "current")


def describe(content: Content, placed: Placed) -> str:
    ability = placed.ability
    standing = "When {actor} {rolls} {place}" if ability.during else "For {actor} {place}"
    opening = _TRIGGERS.get(ability.when, standing).format(
        actor=_ACTORS[placed.who],
        rolls=" or ".join(_ROLLS[roll] for roll in ability.during),
        place=_place(content, placed.where),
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
    opening = ", ".join([opening.strip(), *(term for term, applies in terms.items() if applies)])
    effects = "; then ".join(_describe_effect(content, effect, placed.source).strip() for effect in _as_played(ability))
    return " ".join(f"{opening}: {effects}.".split())


def explanations(content: Content) -> Iterator[tuple[str, str]]:
    """A sentence for each component, by its dotted path."""
    for key, hero in content.heroes.items():
        yield (
            f"heroes.{key}",
            f"{hero.name} has {hero.health} health and starts at {content.spaces[hero.starts_at].name}.",
        )
    for key, quest in content.quests.items():
        icons = ", ".join(
            f"{quest.track.count(letter)} {icon}" for letter, icon in _ICONS.items() if letter in quest.track
        )
        where = f"{content.spaces[quest.space].name} ({content.region_of(key) or 'the citadel'})"
        yield f"quests.{key}", f"{quest.name} lies at {where} and deals {quest.damage} damage. Its track has {icons}."
    for key, reward in content.rewards.items():
        kind = "is held in the hand and played once" if reward.is_card else "stays with the hero who takes it"
        yield f"rewards.{key}", f"{reward.name} {kind if reward.abilities else 'does nothing'}."
    for placed in content.abilities:
        yield placed.path, f"{placed.name}. {describe(content, placed)}"
    for key, card in content.cards.items():
        yield f"cards.{key}", f"The deck has {card.count} of {card.name}, a {card.icon} card worth {card.value}."
    for key, difficulty in content.difficulties.items():
        piles = ", ".join(map(str, difficulty.stronghold_piles))
        strongholds = f"a stronghold in pile{'s' * (len(piles) > 2)} {piles}" if piles else "no stronghold"
        yield (
            f"difficulties.{key}",
            f"The deck has {difficulty.piles} piles, each with The Scourge Rises, and {strongholds}.",
        )
    links = {key: set(space.connected_to) for key, space in content.spaces.items()}
    for key, space in content.spaces.items():
        others = [content.spaces[other].name for other in links if other in links[key] or key in links[other]]
        region = f"in the {space.region} region" if space.region else "the citadel"
        yield f"spaces.{key}", f"{space.name} is {region}, next to {', '.join(others)}."
    faces = [
        " and ".join(f"{count} {symbol}{plural * (count > 1)}" for count, symbol, plural in symbols if count) or "blank"
        for face in content.dice.faces
        for symbols in [((face.successes, "success", "es"), (face.blocks, "block", "s"))]
    ]
    yield "dice", f"A roll is {content.dice.count} of these dice: {'; '.join(faces)}."
