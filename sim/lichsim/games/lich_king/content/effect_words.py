"""Defines each effect: what the engine does for it, the keys that it takes, and how a card words it.

This is their one definition. The models, the JSON Schema, the reference page and the sentences of `check` read it.
"""

from typing import NamedTuple

from lichsim.games.lich_king.content.words import ACTIVITIES, PREVENTABLE
from lichsim.games.lich_king.engine.codes import MAX_CARDS_AT_ONCE, MAX_DICE, MAX_MOVE, Op, Stat


class EffectWord(NamedTuple):
    """Defines one value of an effect's `do`."""

    code: Op | Stat
    keys: tuple[str, ...]
    """The keys that it takes, besides `do` and its conditions."""
    wording: str
    """A verb in its plain form, with what follows. Its subject is `who`, unless the wording holds `{who}` itself."""
    meaning: str
    rolls: tuple[str, ...] = ()
    """For a standing effect, the rolls that it can apply to."""
    triggers: tuple[str, ...] = ()
    """The only triggers that it works with, if it does not work with all."""
    most: int | None = None
    """The largest amount that it takes, if "all" is too much."""
    enemies: tuple[str, ...] = ()
    """The kinds of enemy that it removes or moves."""


_AMOUNT = ("amount", "per", "every")
_AREA = ("where", "around", "having", "other")
_HEROES = ("who", "heroes", *_AREA)
_REMOVAL = (*_AREA, *_AMOUNT, "spaces", "optional")
_PUSH = (*_AREA, "to", *_AMOUNT, "optional")
_GHOULS, _ABOMINATIONS, _BOTH = ("ghoul",), ("abomination",), ("ghoul", "abomination")
_WITH_BLOCKS = ("fight", "quest")

ENEMY_EFFECTS = {
    "remove_ghouls": EffectWord(
        Op.REMOVE_GHOULS,
        (*_REMOVAL, "split"),
        "remove {amount} ghoul{s} from {each}",
        "Remove `amount` ghouls from each space, or from each of up to `spaces` chosen ones. With `split`, share "
        "`amount` among them.",
        enemies=_GHOULS,
    ),
    "remove_abominations": EffectWord(
        Op.DAMAGE_ENEMIES,
        _REMOVAL,
        "remove {up_to} abomination{s} from {among}",
        "Remove up to `amount` abominations in all, whatever their health.",
        enemies=_ABOMINATIONS,
    ),
    "remove_enemies": EffectWord(
        Op.DAMAGE_ENEMIES,
        _REMOVAL,
        "remove {up_to} enem{ies} from {among}",
        "Remove up to `amount` ghouls and abominations in all.",
        enemies=_BOTH,
    ),
    "damage_enemies": EffectWord(
        Op.DAMAGE_ENEMIES,
        _REMOVAL,
        "deal {amount} damage to enemies on {among}",
        "Share `amount` damage among enemies, on up to `spaces` spaces. An abomination takes its whole health at once.",
        enemies=_BOTH,
    ),
    "pull_ghouls": EffectWord(
        Op.PULL_GHOULS,
        (*_AREA, *_AMOUNT, "optional"),
        "move {up_to} ghoul{s} from {among} to {origin}",
        "Move up to `amount` ghouls to the space that `where` is measured from, without overrunning.",
    ),
    "move_ghouls": EffectWord(
        Op.MOVE_ENEMIES,
        _PUSH,
        "move {up_to} ghoul{s} from {among} to {to}",
        "Move up to `amount` ghouls, one at a time, from `where` to `to`, without overrunning.",
        enemies=_GHOULS,
    ),
    "move_abominations": EffectWord(
        Op.MOVE_ENEMIES,
        _PUSH,
        "move {up_to} abomination{s} from {among} to {to}",
        "As `move_ghouls`, for abominations.",
        enemies=_ABOMINATIONS,
    ),
    "move_enemies": EffectWord(
        Op.MOVE_ENEMIES,
        _PUSH,
        "move {up_to} enem{ies} from {among} to {to}",
        "As `move_ghouls`, for either kind.",
        enemies=_BOTH,
    ),
    "spawn": EffectWord(
        Op.SPAWN,
        (*_AREA, *_AMOUNT, "spaces", "split"),
        "spawn {number} ghoul{s} on {each}",
        "Place `amount` ghouls on each space, or on each of `spaces` chosen ones. With `split`, share `amount` among "
        "them. They can overrun.",
    ),
    "spawn_abomination": EffectWord(
        Op.SPAWN_ABOMINATION,
        (*_AREA, *_AMOUNT, "spaces", "split"),
        "spawn {number} abomination{s} on {each}",
        "As `spawn`, for abominations. Each that the supply lacks advances despair.",
    ),
}
HERO_EFFECTS = {
    "move": EffectWord(
        Op.MOVE,
        (*_HEROES, "to", *_AMOUNT, "times", "optional"),
        "move {up_to} space{s} {ending}",
        "Move a hero up to `amount` spaces.",
        most=MAX_MOVE,
    ),
    "place": EffectWord(
        Op.PLACE,
        (*_HEROES, "to", "optional"),
        "move directly to {to}",
        "Put a hero on any open space that `to` allows.",
    ),
    "fight": EffectWord(
        Op.FIGHT,
        ("who", "heroes", "where", "bonus", "unharmed", "optional"),
        "fight {on_a_space} {successes} {unharmed}",
        "A hero fights, at a place measured from that hero.",
    ),
    "quest": EffectWord(
        Op.QUEST,
        (*_HEROES, "bonus", "unharmed", "optional"),
        "take a quest action {successes} {unharmed}",
        "A hero who is on a quest's space takes a quest action.",
    ),
    "rest": EffectWord(
        Op.REST,
        (*_HEROES, "bonus", "optional"),
        "rest {healing}",
        "A hero rests, as with a Heal card: even on a quest's space.",
    ),
    "heal": EffectWord(
        Op.HEAL, (*_HEROES, *_AMOUNT), "heal {fully}", "Healing a hero who would be defeated averts the defeat."
    ),
    "hurt": EffectWord(Op.HURT, (*_HEROES, *_AMOUNT), "suffer {number} damage", "Defend cards work against it."),
    "prevent": EffectWord(
        Op.PREVENT,
        (),
        "prevent it",
        "Stop the ghoul or the damage, or leave the hero at 1 health.",
        triggers=PREVENTABLE,
    ),
    "reduce_damage": EffectWord(
        Op.REDUCE_DAMAGE, _AMOUNT, "prevent {amount} of it", "Stop some of the damage.", triggers=("would_take_damage",)
    ),
    "redirect": EffectWord(
        Op.REDIRECT,
        (*_HEROES, "optional"),
        "suffer it instead",
        "A hero other than the victim takes the damage. No ability answers it a second time.",
        triggers=("would_take_damage",),
    ),
    "extra_actions": EffectWord(
        Op.EXTRA_ACTIONS,
        _AMOUNT,
        "give the current hero {number} more action{s}",
        "They reopen an action step that has ended. After the hero draw, or once the hero has fallen to 0 health, "
        "they wait for that hero's next turn.",
    ),
    "refresh": EffectWord(
        Op.REFRESH,
        (),
        "reset this turn's limits on abilities",
        "Abilities with a limit for each turn can be used again, except those that refresh.",
    ),
}
CARD_EFFECTS = {
    "draw": EffectWord(
        Op.DRAW,
        (*_HEROES, *_AMOUNT),
        "draw {number} hero card{s}",
        "In the order of play, and as in the hero draw: special cards resolve at once, and an empty deck "
        "advances despair.",
        most=MAX_CARDS_AT_ONCE,
    ),
    "discard": EffectWord(
        Op.DISCARD,
        (*_HEROES, *_AMOUNT, "icon"),
        "discard {amount} {icons} card{s}",
        "As far as the hand goes, and never a reward. With `one` or `another`, the heroes share `amount` between them.",
    ),
    "take_discards": EffectWord(
        Op.TAKE_DISCARDS,
        ("who", "heroes", *_AMOUNT, "icon", "from_top", "optional"),
        "take {up_to} {icons} card{s} from {top} the hero discard pile",
        "Take up to `amount` cards from the hero discard pile.",
    ),
    "give_cards": EffectWord(
        Op.GIVE_CARDS,
        (*_HEROES, *_AMOUNT, "icon", "optional"),
        "give {up_to} {icons} card{s} to {who}",
        "`self` gives up to `amount` cards to `who`. In solo play there is one hand, and it does nothing.",
    ),
    "take_cards": EffectWord(
        Op.TAKE_CARDS,
        (*_HEROES, *_AMOUNT, "icon", "optional"),
        "take {up_to} {icons} card{s} from {who}",
        "As `give_cards`, the other way.",
    ),
    "recover_reward": EffectWord(
        Op.RECOVER_REWARD,
        ("who", "heroes", "optional"),
        "take back a reward card that has left the game, unless it has come back before",
        "Each reward can come back once.",
    ),
    "look": EffectWord(
        Op.LOOK,
        ("who", "deck", *_AMOUNT, "from_bottom", "take", "bury", "reorder", "optional"),
        "look at the {end} {cards} of the {deck} deck{arranging}",
        "The cards stay known to all until they are drawn or shuffled. `who` then takes, buries and reorders them, "
        "in that order. A special card cannot be taken.",
        most=MAX_CARDS_AT_ONCE,
    ),
    "reveal_scourge": EffectWord(
        Op.REVEAL_SCOURGE,
        _AMOUNT,
        "reveal {number} Scourge card{s} and spawn a ghoul for each",
        "As in the spawning step, even if that is skipped.",
        most=MAX_CARDS_AT_ONCE,
    ),
    "shuffle_scourge": EffectWord(
        Op.SHUFFLE_SCOURGE, (), "shuffle the Scourge deck", "The discard pile stays where it is."
    ),
    "cleanse": EffectWord(
        Op.CLEANSE,
        ("times", "optional"),
        "remove a card in the Scourge discard pile from the game, and all ghouls from its space",
        "A Scourge discard leaves the game, and its space loses its ghouls.",
    ),
}
BOARD_EFFECTS = {
    "advance_quest": EffectWord(
        Op.ADVANCE_QUEST,
        (*_AREA, *_AMOUNT, "optional"),
        "advance the marker of {quests} by {number}",
        "It takes no dice or cards, and deals no damage. If it completes the quest, `self` takes the reward.",
    ),
    "retreat_quest": EffectWord(
        Op.RETREAT_QUEST,
        (*_AREA, *_AMOUNT),
        "move the marker of {quests} back {number}",
        "It stops at the start of the track. A quest that has just been completed stays so.",
    ),
    "replace_quest": EffectWord(
        Op.REPLACE_QUEST,
        ("quest",),
        "replace it with {quest}, which keeps its reward",
        "Another quest of the region takes this one's place, and the reward waits. It is never laid out at set-up.",
        triggers=("quest_completed",),
    ),
    "stronghold": EffectWord(
        Op.STRONGHOLD,
        (*_AREA, "optional"),
        "place a stronghold on {a_space}",
        "It comes from the supply. It can take the space of a quest that has just been completed.",
    ),
    "remove_stronghold": EffectWord(
        Op.REMOVE_STRONGHOLD, _AREA, "remove a stronghold from {a_space}", "It goes back to the supply."
    ),
    "despair": EffectWord(Op.DESPAIR, _AMOUNT, "{raise} despair by {size}", "A negative amount lowers despair."),
    "skip_spawning": EffectWord(
        Op.SKIP_SPAWNING, (), "skip the rest of this turn's spawning step", "No more of its cards are revealed."
    ),
    "skip_abominations": EffectWord(
        Op.SKIP_ABOMINATIONS, (), "skip this turn's abomination step", "The abominations do not activate."
    ),
}
FLOW_EFFECTS = {
    "roll": EffectWord(
        Op.ROLL, ("amount",), "roll {number} {dice}", "Roll dice for later effects to count.", most=MAX_DICE
    ),
    "choose_hero": EffectWord(
        Op.CHOOSE_HERO,
        (*_HEROES, "times"),
        "choose {who}",
        "Choose `that_hero`. With `all` or `others`, or for up to `times` different heroes, the effects after it are "
        "repeated for each.",
    ),
    "choose_space": EffectWord(Op.CHOOSE_SPACE, _AREA, "choose {a_space}", "Choose `there`."),
    "either": EffectWord(
        Op.EITHER,
        ("optional",),
        "",
        "The options start here, and not at the first effect. With `optional`, all that follows can be declined. With "
        "a condition that fails, it is skipped.",
    ),
    "or": EffectWord(
        Op.OR, (), "", "Ends one option and starts the next. An option is offered if its first effect can do something."
    ),
}

# A standing effect takes the keys that pick heroes only if it has a duration.
_SIZED, _FIXED = (*_AMOUNT, *_HEROES), ("amount", *_HEROES)
ROLL_EFFECTS = {
    "add_successes": EffectWord(Stat.ADD_SUCCESSES, _SIZED, "have {signed} success{es}", "", ACTIVITIES),
    "add_blocks": EffectWord(Stat.ADD_BLOCKS, _SIZED, "have {signed} block{s}", "", _WITH_BLOCKS),
    "cancel_successes": EffectWord(
        Stat.CANCEL_SUCCESSES,
        _SIZED,
        "cancel {amount} rolled success{es}",
        "Cancelling touches only what was rolled.",
        ACTIVITIES,
    ),
    "cancel_blocks": EffectWord(
        Stat.CANCEL_BLOCKS,
        _SIZED,
        "cancel {amount} rolled block{s}",
        "Cancelling touches only what was rolled.",
        _WITH_BLOCKS,
    ),
    "blocks_as_successes": EffectWord(
        Stat.BLOCKS_AS_SUCCESSES,
        _FIXED,
        "may treat {amount} rolled block{s} as {a}success{es}",
        "A choice for each block. To force it, cancel all blocks and add a success `per` block.",
        ("fight",),
    ),
    "reroll": EffectWord(Stat.REROLL, _FIXED, "may reroll a die {how_often}", "One die, `amount` times.", ACTIVITIES),
    "reroll_all": EffectWord(
        Stat.REROLL_ALL, _FIXED, "may reroll all the dice {how_often}", "All together, `amount` times.", ACTIVITIES
    ),
    "add_dice": EffectWord(
        Stat.ADD_DICE, _SIZED, "roll {size} {more} {dice}", f"A roll has at most {MAX_DICE} dice.", ACTIVITIES
    ),
    "add_damage": EffectWord(
        Stat.ADD_DAMAGE, _SIZED, "suffer {size} {less} damage", "Blocks count against it.", _WITH_BLOCKS
    ),
    "add_healing": EffectWord(Stat.ADD_HEALING, _SIZED, "heal {size} {less}", "", ("rest",)),
    "add_progress": EffectWord(
        Stat.ADD_PROGRESS,
        _SIZED,
        "move the marker {forward} {size} before advancing",
        "The marker moves after the roll, before successes and cards advance it.",
        ("quest",),
    ),
    "add_quest_cards": EffectWord(
        Stat.ADD_QUEST_CARDS,
        _SIZED,
        "may contribute {size} {more} card{s}",
        'A quest\'s holds for every hero, or with `who = "self"` for the acting hero alone. Any other holds for the '
        "acting hero.",
        ("quest",),
    ),
    "contribute_from_afar": EffectWord(
        Stat.CONTRIBUTE_FROM_AFAR,
        _FIXED,
        "may contribute from any distance",
        "The hero who has it contributes to others' quest actions as if on the space, whatever its `who`. A quest's "
        "lets every hero do so. It cannot have a duration.",
        ("quest",),
    ),
    "contribute_top_card": EffectWord(
        Stat.CONTRIBUTE_TOP_CARD,
        ("deck", *_FIXED),
        "may contribute the top card of the {pile} as if it were in hand",
        'The top hero discard, or with `deck = "hero"` the top of the deck if it has been seen. It stays where it is, '
        "and so cannot be used where contributions are discarded.",
        ("quest",),
    ),
    "discard_contributions": EffectWord(
        Stat.DISCARD_CONTRIBUTIONS,
        _FIXED,
        "cause all contributed cards to be discarded",
        "They are discarded after the action and its damage.",
        ("quest",),
    ),
}
BANS = {
    "forbid_move": EffectWord(Stat.FORBID_MOVE, _FIXED, "cannot take the Move action", "Cards and effects still move."),
    "forbid_flight": EffectWord(Stat.FORBID_FLIGHT, _FIXED, "cannot take a flight path", "From the place."),
    "forbid_entry": EffectWord(
        Stat.FORBID_ENTRY,
        _FIXED,
        "cannot end a move",
        "No move of any kind may end in the place. A longer one can pass through, and a defeated hero goes home.",
    ),
    "forbid_fight": EffectWord(Stat.FORBID_FIGHT, _FIXED, "cannot fight", "Neither as an action nor by an effect."),
    "forbid_quest": EffectWord(
        Stat.FORBID_QUEST,
        _FIXED,
        "cannot quest",
        "Neither as an action nor by an effect. It also stops `advance_quest`.",
    ),
    "forbid_rest": EffectWord(Stat.FORBID_REST, _FIXED, "cannot take the Rest action", "Heal cards still work."),
    "forbid_healing": EffectWord(
        Stat.FORBID_HEALING, _FIXED, "cannot heal", "By any means. A defeat still restores health."
    ),
    "forbid_cards": EffectWord(
        Stat.FORBID_CARDS, ("icon", *_FIXED), "cannot play {icons} cards", "Rewards can still be played."
    ),
    "forbid_helping": EffectWord(
        Stat.FORBID_HELPING, ("icon", *_FIXED), "cannot play {icons} cards for other heroes", ""
    ),
    "forbid_contributing": EffectWord(Stat.FORBID_CONTRIBUTING, _FIXED, "cannot contribute cards to quests", ""),
    "forbid_abilities": EffectWord(
        Stat.FORBID_ABILITIES,
        _FIXED,
        "cannot use hero abilities",
        "Those of the hero's sheet stop working, standing ones too. Rewards do not.",
    ),
}
OTHER_STANDING_EFFECTS = {
    "add_hand_limit": EffectWord(
        Stat.ADD_HAND_LIMIT,
        _SIZED,
        "have {signed} to the hand limit",
        "If the limit falls, the hero discards before the next action or step.",
    ),
    "add_actions": EffectWord(Stat.ADD_ACTIONS, _SIZED, "start a turn with {size} {more} action{s}", ""),
    "add_hero_draws": EffectWord(
        Stat.ADD_HERO_DRAWS,
        _SIZED,
        "draw {size} {more} card{s} in the hero draw",
        f"A hero draw is 1 to {MAX_CARDS_AT_ONCE} cards.",
    ),
    "add_scourge_cards": EffectWord(
        Stat.ADD_SCOURGE_CARDS,
        _SIZED,
        "reveal {size} {more} Scourge card{s} in the spawning step",
        "In that hero's turn.",
    ),
    "add_card_value": EffectWord(
        Stat.ADD_CARD_VALUE,
        ("icon", *_SIZED),
        "play {icons} cards at {signed} to their value",
        f"A card is worth 0 to {MAX_MOVE}.",
    ),
    "match_any_icon": EffectWord(
        Stat.MATCH_ANY_ICON,
        _FIXED,
        "may contribute cards as if they had any icon",
        "In solo play, that holds for the whole hand.",
    ),
    "ignore_damage": EffectWord(
        Stat.IGNORE_DAMAGE, _SIZED, "ignore {of_any} damage", "From any source, each time, before abilities answer it."
    ),
    "add_threat": EffectWord(
        Stat.ADD_THREAT,
        _SIZED,
        "have {signed} threat (abominations go for the heroes with the most)",
        "Abominations move toward the heroes with the most, and strike one with the most on their space. Everyone "
        "starts with 0.",
    ),
}
EFFECTS = (
    ENEMY_EFFECTS
    | HERO_EFFECTS
    | CARD_EFFECTS
    | BOARD_EFFECTS
    | FLOW_EFFECTS
    | ROLL_EFFECTS
    | BANS
    | OTHER_STANDING_EFFECTS
)
SWITCHES = (*BANS, "contribute_from_afar", "contribute_top_card", "discard_contributions", "match_any_icon")
"""The standing effects whose amount only turns them on or off."""
AFTER_THE_ROLL = ("add_successes", "add_blocks", "add_damage", "add_healing", "add_progress")
"""The standing effects that can count the roll that they apply to."""
