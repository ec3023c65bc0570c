"""One scripted turn in which a card's text gets its chance, and what that turn did to each fighter.

Ann has the turn, Bob stands on her space, and Cat is far away. The text belongs to Ann, to Bob or to an enemy.
"""

import functools
import itertools
from collections import Counter
from typing import NamedTuple
from unittest.mock import patch

from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.display import view
from lichsim.games.wow_adventure.engine import combat
from lichsim.games.wow_adventure.engine.codes import ENEMY, SPAN, Event, Step
from tests.games.wow_adventure.scene import BLANK, NAMES, Scene, ability, enemy, event, hero, item, quest

ANN, BOB, CAT = range(3)
SUBJECT = "subject"
"""The name of the card under test."""
_SPENDING = ("movement", "before-roll", "after-roll", "response")
_CANNOT_BE_PAID = ability("idle", "response", cost=99)
"""A character who holds this card is asked for a response, which shows the energy that it has then."""
_OTHER_SIDE = {"back_health": 30}


class Setting(NamedTuple):
    """What happens around the text."""

    holder: int = ANN
    fight: str = "duel"
    """Ann attacks Bob, draws an enemy that she cannot beat, or draws one that she does."""
    ranged: int | None = None
    """The fighter whose blow lands first."""
    bait: str = "after"
    """Ann plays an ability that can be answered at this moment."""


class Host(NamedTuple):
    """A kind of card, and the field of it that holds the text."""

    table: str
    field: str
    card: dict
    place: str
    """Where the card is as the turn starts."""

    def entry(self, values):
        return self.card | values


def _sheet(**fields):
    return {"name": SUBJECT, "faction": "horde", "health": 20, "attack": 1, "defense": 2, "damage": 2, **fields}


_FIGHTER = {"name": SUBJECT, "attack": 1, "defense": 5, "damage": 2}
_BEHIND = {"back": enemy("lurker", defense=50, damage=2)}
HOSTS = {
    "character": Host("characters", "powers", _sheet(**_OTHER_SIDE), "sheet"),
    "character's back": Host("characters", "back_powers", _sheet(**_OTHER_SIDE), "sheet"),
    "weapon": Host("items", "powers", {"name": SUBJECT, "slot": "weapon", "attack": 1}, "wear"),
    "armor": Host("items", "powers", {"name": SUBJECT, "slot": "armor", "defense": 2}, "wear"),
    "trinket": Host("items", "powers", {"name": SUBJECT, "slot": "trinket"}, "bag"),
    "attached ability": Host("abilities", "powers", ability(SUBJECT, effects="attach"), "attached"),
    "ability": Host("abilities", "effects", ability(SUBJECT), "hand"),
    "green upgrade": Host("abilities", "green", ability(SUBJECT), "hand"),
    "yellow upgrade": Host("abilities", "yellow", ability(SUBJECT), "hand"),
    "red upgrade": Host("abilities", "red", ability(SUBJECT), "hand"),
    "enemy": Host("challenges", "powers", _FIGHTER | {"level": "grey"}, "deck"),
    "enemy's reward": Host("challenges", "reward", _FIGHTER | {"level": "grey"}, "deck"),
    "board enemy": Host("board_enemies", "powers", _FIGHTER, "lair"),
    "board enemy's reward": Host("board_enemies", "reward", _FIGHTER, "lair"),
    "place": Host("board_enemies", "powers", {"name": SUBJECT}, "lair"),
    "global event": Host("challenges", "powers", event(SUBJECT, "global", **_BEHIND), "deck"),
    "location event": Host("challenges", "powers", event(SUBJECT, "location", space="field", **_BEHIND), "deck"),
    "special event": Host("challenges", "powers", event(SUBJECT, "special", **_BEHIND), "deck"),
}


def is_enemy_power(host):
    return "enemy" in host and HOSTS[host].field == "powers"


def settings_for(host, when):
    """Yield every setting in which a text at this moment could matter, the likeliest first."""
    if "reward" in host or when == "win":
        fights = ("won",)
    elif is_enemy_power(host):
        fights = ("won",) if when == "hurt" else ("lost", "won")
    else:
        fights = ("lost",) if when in ("now", "visit") else ("duel", "lost")
    holders = (ANN, BOB) if when == "response" else (ANN,)
    baits = ("after", "movement") if when == "response" else ("after",)
    for fight, holder, bait in itertools.product(fights, holders, baits):
        first = (ANN, BOB if fight == "duel" else ENEMY) if when in ("hit", "hurt") else (None,)
        yield from (Setting(holder, fight, ranged, bait) for ranged in first)


class Trial(Scene):
    """A scene in which one card has the text under test."""

    def __init__(self, host, values, when, setting):
        self.host, self.when, self.setting = HOSTS[host], when, setting
        self.seen = Counter()
        card, seat = self.host.entry(values), setting.holder
        heroes = [self._hero(each, "lair" if self.host.place == "lair" else "field") for each in (ANN, BOB, CAT)]
        arms = {"defense": 50 if setting.fight == "lost" else 5} | {"attack_type": self._range_of(ENEMY)}
        card |= arms if "defense" in card and self.host.place in ("deck", "lair") else {}
        card |= {"attack_type": self._range_of(seat)} if host == "weapon" else {}
        deck = [enemy("boar", damage=2, **arms), *(item(f"loot{number}", level="red") for number in range(3))]
        deck += [item(f"prize{number}", level="yellow") for number in range(3)]
        holder = heroes[seat]
        if self.host.place == "sheet":
            holder["sheet"] |= card
        elif self.host.table == "items":
            holder["wear"] = [worn for worn in holder["wear"] if worn["item"]["slot"] != card["slot"]]
            holder[self.host.place].insert(0, item(**card))
        elif self.host.table == "abilities":
            holder["hand"].append(card)
        elif self.host.place == "deck":
            deck.insert(0, card)
        for each in heroes:
            each["level"] = "red" if host == "red upgrade" else "yellow"
        # Building the rules record takes most of a trial's time, so the viewer is not left to do it again.
        with patch.object(view, "build_rules", lambda *_: self.rules):
            super().__init__(
                *heroes,
                deck=deck,
                boss=card if self.host.place == "lair" else None,
                elite=[quest(f"errand{number}", travel="pit") for number in range(3)],
                trophies=[{"name": "cup", "valor": 1, "copies": 3}],
                pile="gold gold gold",
                die=((3, 3),),
                defender_energy=3,
                level_cards=0,
                hand_limit=30,
            )

    def _range_of(self, seat):
        return "ranged" if self.setting.ranged == seat else "melee"

    def _hero(self, seat, space):
        name, setting = NAMES[seat], self.setting
        hand = [_CANNOT_BE_PAID] * 2
        if seat == ANN:
            hand.append(ability("bait", setting.bait))
        if seat == BOB and setting.holder == ANN and self.when == "response":
            hand.append(ability("retort", "response"))
        return hero(
            "peak" if seat == CAT else space,
            wounds=5,
            hand=hand,
            wear=[
                item(f"{name}-coat", "armor", defense=2),
                item(f"{name}-club", "weapon", attack=1, attack_type=self._range_of(seat)),
            ],
            bag=[item(f"{name}-trinket{number}") for number in range(3)],
            deck=[BLANK] * 2,
            **{key: value for key, value in _sheet(**_OTHER_SIDE).items() if key != "name"},
        )

    def _lay_out(self, heroes, deck, markers, tokens):
        super()._lay_out(heroes, deck, markers, tokens)
        state, player = self.state, self.state.players[self.setting.holder]
        player.side = self.host.field == "back_powers"
        if self.host.place == "attached":
            card = next(number for number, name in self.viewer.abilities.items() if name == SUBJECT)
            player.hand &= ~(1 << card % SPAN)
            attached = state.attachments[0]
            attached.card, attached.item, attached.seat, state.attachment_count = card, NONE, self.setting.holder, 1
        if self.host.card.get("kind") in ("global", "location") and self.when != "now":
            grey = state.decks[0]
            card, grey.head, grey.queued = grey.queue[0], 1, grey.queued - 1
            if self.host.card["kind"] == "global":
                state.global_event = card
            else:
                state.event_at[self.numbering.spaces.index("field")] = card

    def _skip(self):
        """Skip nothing, so that every question is watched, even one that can only be passed."""

    def _choice(self, moves):
        seat, question = self.question
        holder = NAMES[seat] if self.host.place == "sheet" else SUBJECT
        is_due = seat == self.setting.holder and (self.when != "combat" or question == "after-roll")
        wanted = [f"use {holder}", f"play {SUBJECT}"] if is_due else []
        wanted += ["play bait", "play retort", f"target {NAMES[1 - min(seat, BOB)]}"]
        if question == "teleport":
            wanted.append("go keep")
        if self.setting.fight == "duel":
            wanted.append("attack bob")
        if question == "offer":
            wanted.append(f"item {NAMES[seat]}-trinket0")
        return next((move for move in wanted if move in moves), moves[0])

    def _watch_blow(self, land, state, rules, chance, seat, foe, total, defense, damage):
        is_ranged = any(frame.step == Step.BLOWS for frame in state.stack[: state.depth])
        self.seen.update({("attack", seat): total, ("defense", foe): defense, ("damage", seat): damage})
        self.seen.update({("ranged", seat): is_ranged, ("blows", None): 1})
        self.seen["rolls", seat] = sum(roller == seat for roller, _, _ in self.events(Event.COMBAT_DIE))
        land(state, rules, chance, seat, foe, total, defense, damage)

    def play(self):
        """Play Ann's turn, and return what each gauge read, by its name and the fighter."""
        self.dice = [4] * 20
        with patch.object(combat, "_land", functools.partial(self._watch_blow, combat._land)):
            while self.view.question != "equip":
                (seat, question), moves = self.question, self.moves
                if question in _SPENDING:
                    self.seen["energy", seat] = self.state.players[seat].energy
                if question == "movement":
                    self.seen["move", seat] = self.state.move_left
                if question == "target":
                    self.seen["targets", None] = len(moves)
                move = self._choice(moves)
                with self._loaded_dice():
                    self.apply(self.legal[moves.index(move)])
        self._read_gauges()
        return self.seen

    def _read_gauges(self):
        seen, state = self.seen, self.state
        seen.update(("tokens", seat) for seat, _, _ in self.events(Event.HIDE))
        seen["wounds", ENEMY] = sum(seat == ENEMY for seat, _, _ in self.events(Event.DEFEAT))
        seen["countered", None] = len(self.events(Event.COUNTERED))
        seen["flipped", None] = sum(how == 2 for _, _, how in self.events(Event.CHALLENGE))
        for seat, character in enumerate(self.view.characters):
            player = state.players[seat]
            readings = {
                "wounds": player.damage,
                "health": character.full_health,
                "hand": character.hand_size + len(character.played),
                "bag": len(character.bag),
                "items": len(character.bag) + bool(character.weapon) + bool(character.armor),
                "valor": character.valor,
                "level": player.level,
                "trophies": len(character.trophies),
                "quests": len(character.quests),
                "in a city": character.space == "keep",
                "turned": character.is_turned_over
                != (self.host.field == "back_powers" and seat == self.setting.holder),
                "attached": len(character.attached),
            }
            seen.update({(gauge, seat): int(value) for gauge, value in readings.items()})
        seen["in play", None] = self._is_in_play()

    def _is_in_play(self):
        held = (
            name
            for character in self.view.characters
            for name in (character.weapon, character.armor, *character.bag, *character.attached)
        )
        return SUBJECT in (*held, *(name for _, name in self.view.events))
