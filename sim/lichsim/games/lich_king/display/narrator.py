"""Tells a recorded game in plain words."""

from collections.abc import Iterable, Iterator

from lichsim.api.scenarios import Scenario
from lichsim.engine.log import Entry
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.words import PLAYED
from lichsim.games.lich_king.display.moves import card_names
from lichsim.games.lich_king.engine.codes import Activity, Cause, Deck, Event, Source

_CAUSES = {
    Cause.OVERRUN: "an overrun",
    Cause.NO_ABOMINATION: "no abomination left to place",
    Cause.NO_GHOUL: "no ghoul left to place",
    Cause.HERO_DEFEAT: "a hero's defeat",
    Cause.EMPTY_DECK: "an empty hero deck",
    Cause.EFFECT: "an effect",
}
_VERBS = {Activity.FIGHT: "fights", Activity.QUEST: "quests", Activity.REST: "rests"}

# Each event has a depth of indentation and a sentence. A log entry holds three numbers: {n1} is the first of them,
# {hero1} is the hero that the first names, {space2} is the space that the second names, and so on.
_SENTENCES = {
    Event.HERO_PLACED: (1, "{hero1} starts on {space2} with {n3} health."),
    Event.MOVE: (1, "{hero1} moves to {space2}."),
    Event.FLIGHT_PATH: (1, "{hero1} takes a flight path to {space2}."),
    Event.CONVERT_BLOCK: (2, "A block counts as a success."),
    Event.CONTRIBUTE: (2, "{hero1} contributes {card2}."),
    Event.DAMAGE: (2, "{n2} damage is dealt to {hero1}."),
    Event.WOUND: (2, "{hero1} loses {n2} health, down to {n3}."),
    Event.HEAL: (2, "{hero1} heals {n2}, to {n3} health."),
    Event.DEFEAT: (1, "{hero1} is defeated, and returns to {space2} at full health."),
    Event.DRAW: (1, "{hero1} draws {card2}."),
    Event.TAKE_DISCARD: (2, "{hero1} takes {card2} from the discard pile."),
    Event.PLAY: (1, "{hero1} plays {card2}."),
    Event.DISCARD: (1, "{hero1} discards {card2}."),
    Event.STANDING_EFFECT: (2, "{ability2} applies."),
    Event.PREVENTED: (2, "That prevents it."),
    Event.QUEST_DONE: (1, "{quest1} is complete."),
    Event.REWARD: (1, "{hero1} takes the reward {reward2}."),
    Event.REWARD_LOST: (1, "{hero1} loses the reward {reward2}."),
    Event.CITADEL_OPENS: (1, "The citadel opens, and the Lich King moves there."),
    Event.STRONGHOLD: (1, "A stronghold goes on {space1}."),
    Event.RISE: (1, "The Scourge Rises: the Scourge rate is {n1}."),
    Event.LICH_KING: (2, "The Lich King moves to the {region1} region."),
    Event.RESHUFFLE: (2, "The Scourge discard pile is shuffled onto the deck."),
    Event.CLEANSE: (2, "The Scourge card of {space1} leaves the game."),
    Event.PULL: (2, "A ghoul is pulled from {space1} to {space2}."),
    Event.OVERRUN: (2, "{space1} is overrun."),
    Event.ABOMINATION: (2, "An abomination appears on {space1}."),
    Event.SKIP_SPAWNING: (2, "The spawning step reveals no more Scourge cards this turn."),
    Event.SKIP_ABOMINATIONS: (2, "The abominations will not activate this turn."),
    Event.DAMAGE_STOPPED: (2, "{n2} damage to {hero1} is prevented."),
    Event.REDIRECT: (2, "{hero2} takes {n3} damage in place of {hero1}."),
    Event.GIVE_CARD: (2, "{hero1} hands {card3} to {hero2}."),
    Event.TAKE_SEEN: (2, "{hero1} takes {card2}."),
    Event.SHUFFLE: (2, "The Scourge deck is shuffled."),
    Event.GRANT: (2, "{ability2} now holds for {hero1}."),
    Event.REFRESH: (2, "Abilities that were used this turn can be used again."),
    Event.STRONGHOLD_LOST: (2, "The stronghold on {space1} is removed."),
    Event.DESPAIR_FALLS: (2, "Despair falls by {n1}, to {n2}."),
}


def narrate(content: Content, scenario: Scenario, log: Iterable[Entry]) -> Iterator[str]:
    """Yield the story of a recorded game, line by line."""
    return _Narrator(content, scenario).lines(log)


def _count(number: int, singular: str, plural: str) -> str:
    return f"{number} {singular if number == 1 else plural}"


def _counts(*counts: tuple[int, str, str]) -> str:
    """Return the counts that are not 0 as a phrase, such as "2 successes and 1 block", or else "nothing"."""
    return " and ".join(_count(number, singular, plural) for number, singular, plural in counts if number) or "nothing"


def symbols_in_words(successes: int, blocks: int) -> str:
    """Return what some dice show, such as "2 successes and 1 block"."""
    return _counts((successes, "success", "successes"), (blocks, "block", "blocks"))


def _ability_title(placed: PlacedAbility) -> str:
    """Return what the story calls an ability. A quest's nameless one is that quest's effect."""
    return f"{placed.title}'s effect" if placed.source is Source.QUEST and not placed.ability.name else placed.title


class _Narrator:
    """Turns log entries into sentences. It remembers the dice of the roll under way, to tell them in one line."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.content = content
        self.quests = list(content.quests.values())
        self.names = {
            "hero": dict(enumerate(content.heroes[key].name for key in scenario.lineup)),
            "space": dict(enumerate(space.name for space in content.spaces.values())),
            "card": card_names(content),
            "quest": dict(enumerate(quest.name for quest in self.quests)),
            "reward": dict(enumerate(reward.name for reward in content.rewards.values())),
            "region": dict(enumerate(content.regions)),
            "ability": dict(enumerate(map(_ability_title, content.abilities))),
        }
        self.dice: list[str] = []
        self.seen: list[str] = []
        self.rolled_successes = 0
        self.tells_each_card = False
        """True while the cards of a quest action are contributed one by one, so that each has a line of its own."""

    def lines(self, log: Iterable[Entry]) -> Iterator[str]:
        yield "Set-up"
        for entry in log:
            numbers = (entry.first, entry.second, entry.third)
            if entry.event in (Event.ATTEMPT, Event.CONTRIBUTE):
                self.tells_each_card = entry.event == Event.CONTRIBUTE
            depth, sentence = _SENTENCES.get(Event(entry.event)) or self._compose(Event(entry.event), *numbers)
            words = {f"n{place}": str(number) for place, number in enumerate(numbers, 1)}
            for kind, names in self.names.items():
                words |= {f"{kind}{place}": names.get(number, "") for place, number in enumerate(numbers, 1)}
            if sentence:
                yield "  " * depth + sentence.format_map(words)

    def _face(self, number: int) -> str:
        face = self.content.dice.faces[number]
        return f"[{symbols_in_words(face.successes, face.blocks)}]"

    def _arranging(self, event: Event, where: int, card: int, number: int) -> str:
        """Return the sentence for a card that is looked at or moved. Those looked at are told in one sentence."""
        from_bottom, deck = divmod(where, 2)
        name = self.names["space" if deck == Deck.SCOURGE else "card"][card].replace("{", "{{").replace("}", "}}")
        if event is Event.BURY:
            return f"{name} goes to the bottom of the deck."
        if event is Event.PUT_BACK:
            return f"{name} is put back as number {number} of those cards."
        self.seen.append(name)
        if number:
            return ""
        names, self.seen = ", ".join(self.seen), []
        end, deck_name = "bottom" if from_bottom else "top", "Scourge" if deck == Deck.SCOURGE else "hero"
        return f"At the {end} of the {deck_name} deck, from the top down: {names}."

    def _compose(self, event: Event, first: int, second: int, third: int) -> tuple[int, str]:
        """Return the depth and the sentence of an event whose wording depends on its numbers."""
        limit = self.content.numbers.despair_limit
        match event:
            case Event.TURN:
                return 0, "Turn {n3}: {hero1}, on {space2}"
            case Event.TURN_OVER:
                return 1, f"The turn ends with despair at {first} of {limit}."
            case Event.QUEST_PLACED:
                quest = self.quests[first]
                space = self.content.spaces[quest.space].name
                where = "" if space == quest.name else " on " + space.replace("{", "{{").replace("}", "}}")
                return 1, f"Quest: {{quest1}}{where}, {quest.damage} damage, track {quest.track}."
            case Event.EXTRA_ACTIONS:
                when = "" if third else ", for their next turn"
                return 2, f"{{hero1}} gets {_count(second, 'more action', 'more actions')}{when}."
            case Event.ATTEMPT:
                return 1, f"{{hero1}} {_VERBS[Activity(second)]} on {{space3}}."
            case Event.DIE:
                self.dice.append(self._face(first))
                return 0, ""
            case Event.REROLL:
                dice = " ".join(self.dice)
                self.dice.remove(self._face(second))
                return 2, f"Dice: {dice}. {{hero1}} rerolls {self._face(second)}."
            case Event.REROLL_ALL:
                dice, self.dice = " ".join(self.dice), []
                return 2, f"Dice: {dice}. {{hero1}} rerolls them all."
            case Event.SEEN | Event.BURY | Event.PUT_BACK:
                return 2, self._arranging(event, first, second, third)
            case Event.ENEMY_MOVE:
                return 2, f"{'An abomination' if third else 'A ghoul'} is moved from {{space1}} to {{space2}}."
            case Event.SHIFT:
                way, length = "forward" if second > 0 else "back", len(self.quests[first].track)
                return 2, f"The marker of {{quest1}} goes {way} {abs(second)}, to {third} of {length}."
            case Event.SYMBOLS:
                dice, self.dice, self.rolled_successes = " ".join(self.dice), [], first
                blocks = 0 if third == Activity.REST else second
                return 2, f"Dice: {dice}, which count as {symbols_in_words(first, blocks)}."
            case Event.SLAY:
                slain = _counts((second, "ghoul", "ghouls"), (third, "abomination", "abominations"))
                return 2, f"Removed from {{space1}}: {slain}."
            case Event.ADVANCE:
                cards = 0 if self.tells_each_card else second - self.rolled_successes
                helped = f" with {_count(cards, 'card', 'cards')} contributed" if cards > 0 else ""
                return 2, f"{{quest1}} advances {second}{helped}, to {third} of {len(self.quests[first].track)}."
            case Event.ABILITY:
                placed = self.content.abilities[second]
                if placed.source is Source.QUEST:
                    return 1, "{ability2} resolves."
                verb = "plays" if placed.ability.when in PLAYED else "uses"
                full_stop = "" if placed.title[-1:] in ".!?" else "."
                return 1, f"{{hero1}} {verb} {{ability2}}{full_stop}"
            case Event.SCOURGE_CARD:
                return (2, "Bottom Scourge card: {space1}.") if second else (1, "Scourge card: {space1}.")
            case Event.GHOUL:
                total = f", and has {third}" if third > second else ""
                return 2, f"{{space1}} gets {_count(second, 'ghoul', 'ghouls')}{total}."
            case Event.ABOMINATION_MOVE:
                if first == second:
                    return 1, "An abomination stays on {space1}."
                return 1, "An abomination moves from {space1} to {space2}."
            case _:
                return 2, f"Despair rises by {second}, to {third} of {limit}, for {_CAUSES[Cause(first)]}."
