"""Describes abilities in plain English. The words are generated from the data, so they cannot drift from the rules."""

import re

from lichsim.games.lich_king.content.schema import Content, Hero, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Effect
from lichsim.games.lich_king.engine.codes import Source
from lichsim.text import counted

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
_MULTIPLIERS = {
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
"""These effects have no natural "all", so that amount is described as the large number that it is played as."""
_REWORDINGS = {
    "heals all": "heals fully",
    "split 1 damage among enemies": "deal 1 damage to an enemy",
    "(from|on) (each|one) space on (?!or)": r"\1 ",
    "from (next to|on or next to|in the)": r"from spaces \1",
    "from onto": "from any spaces onto",
    "from on ": "from ",
    "up to all": "any number of",
}
"""Each pattern matches a clumsy phrase that the templates can produce, and is replaced with a plainer one."""


def _place(content: Content, where: str, origin: str) -> str:
    """Return the phrase for a `where`, such as "next to this space". `origin` names what it is measured from."""
    return _PLACES[where].format(origin=origin) if where in _PLACES else f"on {content.spaces[where].name}"


def _subject(placed: PlacedAbility, word: str, earlier: list[Effect]) -> str:
    """Return the phrase for the hero that a `who` means. In a quest's ability, `self` is the hero of the event."""
    is_chosen = any(map(placed.ability.names_hero, earlier))
    of_the_event = "the current hero" if placed.ability.when == "would_spawn" else "that hero"
    if word == "that_hero":
        return "the chosen hero" if is_chosen else of_the_event
    return of_the_event if word == "self" and placed.source is Source.QUEST else _SUBJECTS[word]


def _origin(placed: PlacedAbility, effect: Effect, earlier: list[Effect]) -> str:
    """Return the phrase for the space that an effect is measured from."""
    if effect.do == "fight":
        return "their space"
    if effect.around == "that_hero":
        return f"{_subject(placed, 'that_hero', earlier)}'s space"
    if effect.around == "there":
        return "the space chosen last" if any(other.names_space for other in earlier) else "that space"
    return "this space"


def _describe_effect(content: Content, placed: PlacedAbility, effect: Effect, earlier: list[Effect]) -> str:
    """Return the clause for one effect. `earlier` holds the ability's effects that come before it."""
    several, origin = effect.amount not in (1, -1), _origin(placed, effect, earlier)
    preposition, spaces = ("on", "") if effect.do == "damage_enemies" else ("of", "space")
    if effect.spaces:
        spaces = f"{preposition} up to {counted(effect.spaces, 'space')}"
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
        top="the top of " if effect.from_top else "",
        quest=content.quests[effect.quest].name if effect.quest else "",
        s="s" if several else "",
        es="es" if several else "",
    )
    is_named = effect.place in content.spaces and effect.do != "pull_ghouls"
    multiplier = _MULTIPLIERS.get(effect.per, "").format(
        origin=content.spaces[effect.place].name if is_named else origin
    )
    notes = {
        f"for each {multiplier}": multiplier,
        "and takes no damage": effect.unharmed,
        f"(up to {effect.times} times)": effect.times > 1,
        "(optional)": effect.optional,
        "(which turns it off)": effect.number == 0,
    }
    text = " ".join(text.split())
    for clumsy, plain in _REWORDINGS.items():
        text = re.sub(clumsy, plain, text)
    return " ".join([text, *(note for note, applies in notes.items() if applies)])


def _trigger(content: Content, placed: PlacedAbility, who: str) -> str:
    """Return the opening of an ability's sentence: its trigger, conditions, limit and cost."""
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


def describe(content: Content, placed: PlacedAbility) -> str:
    """Return what an ability does. Standing effects that concern different heroes' rolls get a sentence each."""
    effects, clauses_by_who = placed.ability.played_effects, dict[str, list[str]]()
    for index, effect in enumerate(effects):
        text = _describe_effect(content, placed, effect, effects[:index]).strip()
        clauses_by_who.setdefault(placed.who_for(effect), []).append(text)
    separator = "; " if placed.ability.when == "always" else "; then "
    sentences = [
        f"{_trigger(content, placed, who)}: {separator.join(clauses)}." for who, clauses in clauses_by_who.items()
    ]
    return " ".join(" ".join(sentences).split())
