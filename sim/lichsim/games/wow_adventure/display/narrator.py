"""Tells a recorded game in plain words."""

from collections.abc import Callable, Iterable, Iterator

from lichsim.api.scenarios import Scenario
from lichsim.engine.log import Entry
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.content.numbering import numbering_of
from lichsim.games.wow_adventure.content.phrases import word_for
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.display.describe import effect_in_words
from lichsim.games.wow_adventure.engine.codes import ENEMY, Discovery, Event, Level, Potion, Resource, Verb

_SILENT = (
    *(Verb.WOUND, Verb.HEAL, Verb.DRAW, Verb.DISCARD, Verb.ITEM, Verb.LOSE, Verb.SPILL, Verb.VALOR, Verb.LEVEL),
    *(Verb.TROPHY, Verb.QUEST, Verb.DISCOVER, Verb.TELEPORT, Verb.FLIP, Verb.ATTACH, Verb.COUNTER),
)
"""An effect with one of these verbs gets no line, because what it does is logged as an event of its own."""


def _spoken(code: Discovery | Resource | Potion) -> str:
    """Return the name of a code with spaces in place of hyphens."""
    return word_for(code).replace("-", " ")


class _Narrator:
    """Turns the log of one game into lines. `second` and `third` are the numbers of an entry that follow its seat."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.content, self.numbering = content, numbering_of(content)
        self.names = dict(enumerate(content.characters[key].name for key in scenario.lineup))
        self.abilities = self.numbering.ability_names(scenario.lineup)

    def _card_phrase(self, event: Event, second: int, third: int) -> str | None:
        """Return what a character does in an event that concerns a card, such as "draws Brace"."""
        numbering = self.numbering
        if event in (Event.DRAW, Event.DISCARD, Event.PLAY):
            return f"{event.name.lower()}s {self.abilities[second]}"
        if event is Event.COUNTERED:
            return f"has {self.abilities[second]} negated"
        if event is Event.ATTACH:
            return f"has {self.abilities[second]} attached" + (
                "" if third == NONE else f" to {numbering.item_name(third)}"
            )
        if event is Event.TROPHY:
            return f"takes the trophy {self.content.trophies[numbering.trophies[second]].name}"
        if event is Event.GAIN and third != NONE:
            return f"takes {numbering.item_name(second)} from {self.names[third]}"
        if event in (Event.GAIN, Event.LOSE):
            return f"{'gains' if event is Event.GAIN else 'discards'} {numbering.item_name(second)}"
        if event is Event.EQUIP:
            return f"{'equips' if third else 'puts away'} {numbering.item_name(second)}"
        if event is Event.DRINK:
            return f"uses {numbering.item_name(second)} as a potion of {_spoken(Potion(third))}"
        if event is Event.CHALLENGE:
            return f"{('draws', 'visits', 'turns the card over, to')[third]} {numbering.sides[second].name}"
        if event is Event.COLLECT:
            doing = "collects a token" if third == NONE else f"meets {self.names[third]}"
            return f"{doing} for {numbering.quest_name(second)}"
        verb = {Event.QUEST: "takes the quest", Event.DROP_QUEST: "gives up", Event.COMPLETE: "completes"}.get(event)
        return verb and f"{verb} {numbering.quest_name(second)}"

    def _phrase(self, event: Event, second: int, third: int) -> str | None:
        """Return what a character or enemy does in an event, as a sentence without its subject."""
        phrases: dict[Event, Callable[[], str]] = {
            Event.MOVEMENT_DIE: lambda: f"rolls {second} movement and {third} energy",
            Event.ARRIVE: lambda: f"goes to {self.numbering.space_name(second)}",
            Event.RESOURCE: lambda: f"uses the {_spoken(Resource(second))}",
            Event.HIDE: lambda: f"hides a token, {_spoken(Discovery(second))}, at {self.numbering.space_name(third)}",
            Event.FIND: lambda: f"discovers: {_spoken(Discovery(second))}",
            Event.SPEND: lambda: f"spends the {_spoken(Discovery(second))} token",
            Event.LIFT: lambda: f"{'swaps' if third else 'removes'} the token at {self.numbering.space_name(second)}",
            Event.COMBAT: lambda: f"fights {self.names[second]}",
            Event.COMBAT_DIE: lambda: f"rolls a {second}",
            Event.BLOW: lambda: f"{'hits' if second >= third else 'misses'}, with {second} against {third}",
            Event.WOUND: lambda: f"takes {second} damage, and has {third} health left",
            Event.HEAL: lambda: f"heals {second}",
            Event.DEFEAT: lambda: "is defeated",
            Event.MARKER: lambda: (
                f"leaves {'a fierce' if third else 'an'} enemy at {self.numbering.space_name(second)}"
            ),
            Event.VALOR: lambda: f"gains {second} valor, and has {third}",
            Event.LEVEL: lambda: f"reaches the {word_for(Level(second))} level",
        }
        return phrases[event]() if event in phrases else self._card_phrase(event, second, third)

    def tell(self, log: Iterable[Entry], listener: int | None) -> Iterator[str]:
        """Yield a heading for the set-up and for each turn, and an indented line for each event."""
        yield "Set-up"
        for entry in log:
            event, seat, second, third = Event(entry.event), entry.first, entry.second, entry.third
            if event is Event.COMBAT and second == ENEMY:
                self.names[ENEMY] = self.numbering.sides[third].name
            if event is Event.TURN:
                yield f"Turn {second}: {self.names[seat]}"
            elif event is Event.DRAW and listener not in (None, seat):
                yield f"  {self.names[seat]} draws an ability card."
            elif event is Event.HIDE and listener not in (None, seat):
                yield f"  {self.names[seat]} hides a token at {self.numbering.space_name(third)}."
            elif event is Event.POWER:
                owner = self.numbering.power_owners[second]
                holder = "" if owner == self.names[seat] else f" for {self.names[seat]}"
                yield f"  A power of {owner} takes effect{holder}."
            elif event is not Event.EFFECT:
                yield f"  {self.names[seat]} {self._phrase(event, second, third)}."
            elif (effect := self.numbering.effects[second][0]).verb not in _SILENT:
                yield f"    {self.names[seat]}: {effect_in_words(effect)}."


def narrate(content: Content, scenario: Scenario, log: Iterable[Entry], seat: int | None = None) -> Iterator[str]:
    """Yield the lines that tell a recorded game. If it is told to one seat, it names nothing that is hidden from it."""
    return _Narrator(content, scenario).tell(log, seat)
