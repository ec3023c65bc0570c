"""Defines the words of the vocabulary other than its effects, which are in `effect_words.py`.

This is their one definition. The models, the JSON Schema, the reference page and the sentences of `check` read it.
"""

from typing import NamedTuple

ACTIVITIES = ("fight", "quest", "rest")
"""The actions that dice are rolled for."""
HARMS = ("fight", "quest", "abominations")
"""The sources of damage that an ability can single out."""
ICONS = ("fight", "defend", "travel", "heal")


class TriggerWord(NamedTuple):
    """Defines one value of an ability's `when`."""

    opening: str
    """How a card begins the ability. A word in brackets is conjugated to agree with the actor."""
    meaning: str
    during: tuple[str, ...] = ()
    """The words that the trigger's own `during` takes."""
    can_answer_itself: bool = False
    """The ability can be triggered by what it sets off, unless it has a limit."""


TRIGGERS = {
    "always": TriggerWord("", "A standing effect.", ACTIVITIES),
    "action": TriggerWord(
        "Action",
        "Chosen in the action step, for an action. It is not offered while its first effect has nothing to choose "
        "from, unless that one is optional and others follow.",
    ),
    "free_action": TriggerWord("Free action", "The same, for no action."),
    "any_time": TriggerWord(
        "Any time",
        "A reward that is played from the hand. With two such abilities, it is played for either. A reward with none "
        "stays with the hero who took it.",
    ),
    "action_step": TriggerWord("Action step", "The same, but only in an action step."),
    "receipt": TriggerWord("Immediately", "The reward is taken."),
    "turn_start": TriggerWord("At the start of {actors} turn {place}", "Before the first action."),
    "after_action_step": TriggerWord(
        "After {actor} [end] the action step {place}", "Once a turn, even if extra actions reopen the step."
    ),
    "turn_end": TriggerWord("At the end of {actors} turn {place}", "After the abominations have activated."),
    "before_action": TriggerWord(
        "Before {actor} {rolls} {place}",
        "The action is paid for, and its dice are not yet rolled. It is lost if its hero is then moved or defeated, "
        "or has nothing left to fight or to advance.",
        ACTIVITIES,
    ),
    "after_action": TriggerWord(
        "After {actor} {rolls} {place}", "After the action's damage or healing.", ACTIVITIES, can_answer_itself=True
    ),
    "quest_completed": TriggerWord(
        "When {actor} [complete] {quest}", "Before the reward is taken.", can_answer_itself=True
    ),
    "leave": TriggerWord("When {actor} [leave] {space}", "A hero has moved. `there` is the space that they left."),
    "enter": TriggerWord(
        "When {actor} [enter] {space}",
        "A hero ends a move on a space. Spaces passed on a longer move do not count.",
        can_answer_itself=True,
    ),
    "card_played": TriggerWord(
        "When {actor} [play] {card} {place}",
        "After a Fight card has added its successes or a Defend card has stopped its damage, and before the rest of "
        "the fight or the damage; after a Travel card's move or a Heal card's rest. `there` is the space of the hero "
        "that it was played for. Contributing or discarding a card is not playing it. A fight goes on afterwards, "
        "unless its hero has been defeated.",
    ),
    "would_take_damage": TriggerWord(
        "When {actor} would suffer damage {harms} {place}",
        "Damage is left after blocks, and no Defend card has been played yet. The blows of one abomination step count "
        "together.",
        HARMS,
    ),
    "damage_taken": TriggerWord(
        "After {actor} [suffer] damage {harms} {place}",
        "A hero has lost health to damage, and has some left. Health paid as a cost is not damage.",
        HARMS,
    ),
    "would_be_defeated": TriggerWord(
        "When {actor} would be defeated {place}", "The hero is at 0 health.", can_answer_itself=True
    ),
    "would_spawn": TriggerWord(
        "When a ghoul would be placed {place}", "Before each ghoul, even one that overruns.", can_answer_itself=True
    ),
    "scourge_rises": TriggerWord(
        "After The Scourge Rises {place}", "After its reshuffle. `there` is the space that it filled with ghouls."
    ),
}
TAKEN = ("action", "free_action")
"""The triggers of an ability that a hero chooses to use in their own action step."""
PLAYED = ("any_time", "action_step")
"""The triggers of a reward that is played from the hand."""
EVENTS = tuple(when for when in TRIGGERS if when not in ("always", *TAKEN, *PLAYED))
"""The triggers that fire when something happens in the game."""
PREVENTABLE = ("would_spawn", "would_be_defeated", "would_take_damage")
"""The events that a `prevent` effect can stop."""
OF_THE_SCOURGE = ("would_spawn", "scourge_rises")
"""The events that no hero brings about."""
OF_THE_TURN = ("turn_start", "after_action_step", "turn_end", "scourge_rises")
"""The events that a quest answers wherever they take place, unless it says otherwise."""
OF_DAMAGE = ("would_take_damage", "damage_taken")


class Limit(NamedTuple):
    """Defines one value of an ability's `limit`."""

    uses: int
    period: str
    wording: str
    meaning: str = ""


LIMITS = {
    "once_a_game": Limit(1, "game", "Limit once per game."),
    "twice_a_game": Limit(2, "game", "Limit twice per game."),
    "three_times_a_game": Limit(3, "game", "Limit three times per game."),
    "once_a_round": Limit(1, "round", "Limit once per round.", "A round begins with each turn of the first hero."),
    "once_a_turn": Limit(1, "turn", "Limit once per turn.", "Any hero's turn counts."),
    "twice_a_turn": Limit(2, "turn", "Limit twice per turn."),
    "once_a_chain": Limit(0, "", "This cannot trigger itself.", "Nothing that it sets off can trigger it again."),
    "none": Limit(0, "", "", "The default."),
}
"""The limits, from the tightest to the loosest."""


class Phrase(NamedTuple):
    """Defines a word by how a card says it, and by what the reference page adds."""

    wording: str
    meaning: str = ""


DURATIONS = {
    "next_action": Phrase(
        "{next} this turn", "For an effect on a roll, the next roll of that kind. For any other, the next action."
    ),
    "until_used": Phrase("{next}", "The same, in whichever turn that comes."),
    "turn": Phrase("for the rest of this turn"),
    "until_next_turn": Phrase("until {own} next turn", "It ends as the turn of the ability's user begins."),
    "game": Phrase("for the rest of the game"),
}
PLACES = {
    "here": "The space itself.",
    "connected": "The spaces next to it.",
    "nearby": "Both.",
    "region": "Its region.",
    "anywhere": "Every open space.",
}
"""The words for a set of spaces that is measured from one space."""
SHAPES = {
    "any_region": "Spaces of any one region. Only for the effects that share their amount among enemies.",
    "group": "Up to `spaces` connected spaces that include the one measured from. Only for removing enemies.",
}
"""The places that an effect's first choices give their shape."""
FEATURES = {
    "ghoul": "a ghoul",
    "abomination": "an abomination",
    "enemy": "an enemy",
    "hero": "a hero",
    "stronghold": "a stronghold",
    "quest": "a quest",
    "lich_king": "the Lich King in its region",
}
"""What a space can have, as `having`, `to` and `on` name it."""
ORIGINS = {
    "self": "The space of the hero who has the ability, or of the quest.",
    "that_hero": "The space of the hero whom an earlier effect chose, or else of the hero of the event.",
    "there": "The space that an earlier effect chose last, or else that of the event, or else that hero's.",
}
SUBJECTS = {
    "self": Phrase("you", "The hero who uses the ability. In a quest's ability, the hero of the event."),
    "that_hero": Phrase(
        "that hero", "The hero whom an earlier effect chose, or else the hero of the event, or `self`."
    ),
    "current": Phrase("the current hero", "The hero whose turn it is."),
    "one": Phrase("one hero", "A hero of the player's choice."),
    "another": Phrase("another hero", "The same, but not `self`."),
    "others": Phrase("each other hero", "Each hero but `self`. Those with a choice to make go in the order of play."),
    "all": Phrase("each hero", "Each hero, likewise."),
}
"""The words for the heroes that an effect acts on."""
CHOSEN_SUBJECTS = ("one", "another")
MANY_SUBJECTS = ("others", "all")


class Count(NamedTuple):
    """Defines one value of an effect's `per`."""

    one: str
    many: str
    meaning: str
    needs: str = ""
    """What must have happened for there to be anything to count. It is empty if the position tells."""


COUNTS = {
    "once": Count("", "", "The default: the amount is not multiplied."),
    "success": Count(
        "success rolled",
        "successes rolled",
        "In the ability's last `roll`, `fight`, `rest` or `quest`, or else in the action that it follows. An action "
        "counts with its bonuses and cards. In a standing effect with no duration, on the dice alone.",
        "roll",
    ),
    "block": Count("block rolled", "blocks rolled", "Counted as `success` is.", "roll"),
    "symbol": Count("success or block rolled", "successes or blocks rolled", "Both together.", "roll"),
    "card_played": Count("card played", "cards played", "By the hero, in the action that it follows.", "cards"),
    "enemy_removed": Count(
        "enemy removed", "enemies removed", "By its earlier effects, and in the fight that it follows.", "removal"
    ),
    "damage": Count("point of that damage", "points of that damage", "The damage that triggered it.", "damage"),
    "healing": Count(
        "point of the rest's healing",
        "points of the rest's healing",
        "What the rest could heal, even if the hero lacked less.",
        "rest",
    ),
    "enemy": Count("enemy on {origin}", "enemies on {origin}", "On the space that `where` names or is measured from."),
    "ghoul": Count("ghoul on {origin}", "ghouls on {origin}", "On the same space as `enemy`."),
    "abomination": Count("abomination on {origin}", "abominations on {origin}", "On the same space as `enemy`."),
    "other_hero": Count("other hero on {origin}", "other heroes on {origin}", "On the same space as `enemy`."),
    "missing_health": Count(
        "health missing from {own} sheet",
        "health missing from {own} sheet",
        "Of `self`. In a standing effect with no duration, of the hero whom it concerns.",
    ),
    "card_held": Count(
        "{icons} card in {own} hand",
        "{icons} cards in {own} hand",
        "Of the same hero as `missing_health`. `icon` narrows it.",
    ),
    "scourge_rate": Count("point of the Scourge rate", "points of the Scourge rate", "As the track shows it."),
}
COUNTS_ON_A_SPACE = ("enemy", "ghoul", "abomination", "other_hero")
