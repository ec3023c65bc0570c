"""A recorded game, in plain words."""

from collections.abc import Callable, Iterable, Iterator

from lichsim.api.scenarios import Scenario
from lichsim.engine.log import Entry
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.content.catalogue import catalogue_of
from lichsim.games.wow_adventure.content.phrases import word_for
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.display.describe import effect_in_words
from lichsim.games.wow_adventure.engine.codes import ENEMY, Discovery, Event, Level, Potion, Resource, Verb

_SILENT = (
    *(Verb.WOUND, Verb.HEAL, Verb.DRAW, Verb.DISCARD, Verb.ITEM, Verb.LOSE, Verb.SPILL, Verb.VALOR, Verb.LEVEL),
    *(Verb.TROPHY, Verb.QUEST, Verb.DISCOVER, Verb.TELEPORT, Verb.FLIP, Verb.ATTACH, Verb.COUNTER),
)
"""What these do has a line of its own, which is left out when they find nothing to act on."""


def _spoken(code: Discovery | Resource | Potion) -> str:
    return word_for(code).replace("-", " ")


class Narrator:
    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.content, self.cards = content, catalogue_of(content)
        self.names = dict(enumerate(content.characters[key].name for key in scenario.lineup))
        self.abilities = {
            number: content.abilities[key].name for number, key in self.cards.abilities(scenario.lineup).items()
        }

    def _of_cards(self, event: Event, second: int, third: int) -> str | None:
        cards = self.cards
        if event in (Event.DRAW, Event.DISCARD, Event.PLAY):
            return f"{event.name.lower()}s {self.abilities[second]}"
        if event is Event.COUNTERED:
            return f"has {self.abilities[second]} negated"
        if event is Event.ATTACH:
            return f"has {self.abilities[second]} attached" + ("" if third == NONE else f" to {cards.item_name(third)}")
        if event is Event.TROPHY:
            return f"takes the trophy {self.content.trophies[cards.trophies[second]].name}"
        if event is Event.GAIN and third != NONE:
            return f"takes {cards.item_name(second)} from {self.names[third]}"
        if event in (Event.GAIN, Event.LOSE):
            return f"{'gains' if event is Event.GAIN else 'discards'} {cards.item_name(second)}"
        if event is Event.EQUIP:
            return f"{'equips' if third else 'puts away'} {cards.item_name(second)}"
        if event is Event.DRINK:
            return f"uses {cards.item_name(second)} as a potion of {_spoken(Potion(third))}"
        if event is Event.CHALLENGE:
            return f"{('draws', 'visits', 'turns the card over, to')[third]} {cards.sides[second].name}"
        if event is Event.COLLECT:
            doing = "collects a token" if third == NONE else f"meets {self.names[third]}"
            return f"{doing} for {cards.quest_name(second)}"
        verb = {Event.QUEST: "takes the quest", Event.DROP_QUEST: "gives up", Event.COMPLETE: "completes"}.get(event)
        return verb and f"{verb} {cards.quest_name(second)}"

    def _doing(self, event: Event, second: int, third: int) -> str | None:
        tellers: dict[Event, Callable[[], str]] = {
            Event.MOVEMENT_DIE: lambda: f"rolls {second} movement and {third} energy",
            Event.ARRIVE: lambda: f"goes to {self.cards.space_name(second)}",
            Event.RESOURCE: lambda: f"uses the {_spoken(Resource(second))}",
            Event.HIDE: lambda: f"hides a token, {_spoken(Discovery(second))}, at {self.cards.space_name(third)}",
            Event.FIND: lambda: f"discovers: {_spoken(Discovery(second))}",
            Event.SPEND: lambda: f"spends the {_spoken(Discovery(second))} token",
            Event.LIFT: lambda: f"{'swaps' if third else 'removes'} the token at {self.cards.space_name(second)}",
            Event.COMBAT: lambda: f"fights {self.names[second]}",
            Event.COMBAT_DIE: lambda: f"rolls a {second}",
            Event.BLOW: lambda: f"{'hits' if second >= third else 'misses'}, with {second} against {third}",
            Event.WOUND: lambda: f"takes {second} damage, and has {third} health left",
            Event.HEAL: lambda: f"heals {second}",
            Event.DEFEAT: lambda: "is defeated",
            Event.MARKER: lambda: f"leaves {'a fierce' if third else 'an'} enemy at {self.cards.space_name(second)}",
            Event.VALOR: lambda: f"gains {second} valor, and has {third}",
            Event.LEVEL: lambda: f"reaches the {word_for(Level(second))} level",
        }
        return tellers[event]() if event in tellers else self._of_cards(event, second, third)

    def tell(self, log: Iterable[Entry]) -> Iterator[str]:
        yield "Set-up"
        for entry in log:
            event, seat, second, third = Event(entry.event), entry.first, entry.second, entry.third
            if event is Event.COMBAT and second == ENEMY:
                self.names[ENEMY] = self.cards.sides[third].name
            if event is Event.TURN:
                yield f"Turn {second}: {self.names[seat]}"
            elif event is Event.POWER:
                owner = self.cards.power_owners[second]
                yield f"  A power of {owner} takes effect{f' for {self.names[seat]}' * (owner != self.names[seat])}."
            elif event is not Event.EFFECT:
                yield f"  {self.names[seat]} {self._doing(event, second, third)}."
            elif (effect := self.cards.effects[second][0]).verb not in _SILENT:
                yield f"    {self.names[seat]}: {effect_in_words(effect)}."
