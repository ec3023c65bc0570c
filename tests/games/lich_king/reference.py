"""States what docs/effects.md says a second time, in plain Python, with nothing taken from the engine.

This module reads abilities as the tables that users write. Each word of the vocabulary is a key of one of the
dictionaries here, so a word that has no entry fails its tests. A `Trial` supplies choices and dice, and holds the
engine to them.
"""

from collections import Counter
from dataclasses import dataclass, field

HEROES = ("ann", "bob", "cat")
MOST_HEALTH, MOST_GHOULS, STRONGHOLDS, ABOMINATION_HEALTH, ABOMINATIONS = 40, 3, 3, 3, 12
REGIONS = {"red": ("keep", "mill", "ford", "marsh"), "blue": ("tower", "grove", "cave")}
SPACES = (*REGIONS["red"], *REGIONS["blue"])
ROADS = ("keep mill", "keep ford", "keep tower", "mill ford", "ford marsh", "tower grove", "grove cave")
QUESTS = {"siege": "keep", "vigil": "tower", "ruin": "marsh"}
NAMED_SPACE, START = "mill", "cave"
CARDS = ("fight-1", "fight-2", "defend", "travel-2", "travel-4", "heal")
FACES = ((1, 0), (1, 0), (1, 0), (2, 0), (0, 1), (1, 1))
"""The successes and blocks of each face of the boxed die."""


def neighbours(space):
    return {other for road in map(str.split, ROADS) if space in road for other in road} - {space}


def region(space):
    return next(set(spaces) for spaces in REGIONS.values() if space in spaces)


def within(steps, spaces):
    return within(steps - 1, spaces.union(*map(neighbours, spaces))) if steps else spaces


PLACES = {
    "here": lambda origin: {origin},
    "connected": neighbours,
    "nearby": lambda origin: neighbours(origin) | {origin},
    "region": region,
    "anywhere": lambda origin: set(SPACES),
    "any_region": lambda origin: set(SPACES),
    "group": lambda origin: {origin},
    NAMED_SPACE: lambda origin: {NAMED_SPACE},
}


@dataclass
class World:
    """Holds everything that an effect can change at once."""

    position: dict
    health: dict
    hands: dict
    discards: list
    ghouls: Counter
    abominations: Counter
    strongholds: set
    scourge_discards: set
    despair: int = 0
    defeats: int = 0

    def enemies(self, space):
        return self.ghouls[space] + self.abominations[space]

    def fight(self, hero, space, successes, blocks):
        """Resolve a fight. Successes go to the ghouls first, and the survivors strike back."""
        slain = min(self.abominations[space], max(0, successes - self.ghouls[space]) // ABOMINATION_HEALTH)
        self.abominations[space] -= slain
        self.ghouls[space] -= min(self.ghouls[space], successes - slain * ABOMINATION_HEALTH)
        self.hurt(hero, self.enemies(space) - blocks)

    def hurt(self, hero, damage):
        if 0 < self.health[hero] <= damage:
            self.position[hero], self.health[hero], self.despair = START, MOST_HEALTH, self.despair + 2
            self.defeats += 1
            for card in sorted(self.hands[hero].elements(), key=CARDS.index):
                self.discard(hero, card)
        elif self.health[hero]:
            self.health[hero] -= max(0, damage)

    def heal(self, hero, amount):
        self.health[hero] = min(MOST_HEALTH, self.health[hero] + max(0, amount))

    def discard(self, hero, card):
        self.hands[hero][card] -= 1
        self.discards.append(card)

    def add_abomination(self, space):
        has_one = self.abominations.total() < ABOMINATIONS
        self.abominations[space] += has_one
        self.despair += not has_one


@dataclass
class Turn:
    """Holds what shows only as the turn goes on."""

    current: str
    actions: int = 2
    actions_next_turn: int = 4
    has_drawn: bool = False
    scourge_cards: int = 2
    abominations_move: bool = True
    is_threatened: bool = False
    """The ghoul or the defeat of the event is still to come."""
    quests: set = field(default_factory=lambda: {"siege", "vigil"})
    completed: str | None = None


@dataclass
class Event:
    """Holds the hero, the space and the roll of whatever triggered an ability."""

    hero: str
    space: str
    successes: int = 0
    blocks: int = 0
    cards_played: int = 0


def applies(ability, source, world, event):
    """Return whether the ability's own `who`, `where` and `only_if` let it apply to an event or a roll."""
    when, condition = ability["when"], ability.get("only_if", {})
    user = event.hero if source == "quests" else "ann"
    is_of_the_turn = when in ("turn_start", "after_action_step") or (when == "always" and not ability.get("during"))
    where = ability.get("where", "here" if source == "quests" and not is_of_the_turn else "anywhere")
    whose = {"self": event.hero == user, "others": event.hero != user, "all": True}
    loner = user if when == "would_spawn" else event.hero
    conditions = {
        "alone": lambda wanted: not wanted or all(world.position[h] != event.space for h in HEROES if h != loner),
        "enemies": lambda least: world.enemies(event.space) >= least,
        "cards_played": lambda least: event.cards_played >= least,
    }
    return (
        whose[ability.get("who", "all" if when == "would_spawn" else "self")]
        and event.space in PLACES[where](QUESTS["siege"] if source == "quests" else world.position[user])
        and all(conditions[key](value) for key, value in condition.items())
    )


WHO = {
    "self": lambda use: {use.user},
    "that_hero": lambda use: {use.that_hero} - {None},
    "current": lambda use: {use.turn.current},
    "one": lambda use: set(HEROES),
    "all": lambda use: set(HEROES),
    "another": lambda use: set(HEROES) - {use.user},
    "others": lambda use: set(HEROES) - {use.user},
}
AROUND = {
    "self": lambda use: QUESTS["siege"] if use.source == "quests" else use.world.position[use.user],
    "that_hero": lambda use: use.world.position.get(use.that_hero),
    "there": lambda use: use.there if use.has_space else use.world.position.get(use.that_hero),
}
PER = {
    "once": lambda use, space: 1,
    "success": lambda use, space: use.roll[0],
    "block": lambda use, space: use.roll[1],
    "enemy": lambda use, space: use.world.enemies(space),
    "card_played": lambda use, space: use.event.cards_played,
}
_ON_HEROES = ("move", "place", "choose_hero", "heal", "hurt")


class Use:
    """Carries out one use of an ability that is not a standing effect. The method `do_NAME` is the effect NAME."""

    def __init__(self, ability, source, trial, event):
        self.ability, self.source, self.trial, self.event = ability, source, trial, event
        self.world, self.turn = trial.world, trial.turn
        self.user = event.hero if source == "quests" else "ann"
        self.that_hero, self.there, self.roll = event.hero, event.space, (event.successes, event.blocks)
        self.has_space = ability["when"] not in ("action", "free_action", "any_time", "action_step", "receipt")
        self.is_paid = self.is_counted = self.was_asked = False

    def pay(self):
        if not self.is_paid:
            self.world.health[self.user] -= self.ability.get("cost", {}).get("health", 0)
            self.turn.actions -= self.ability["when"] == "action"
        self.is_paid = True

    def act(self):
        self.pay()
        self.is_counted = True

    def carry_out(self, effect):
        self.effect, does = effect, effect["do"]
        around, self.who = effect.get("around", "self"), effect.get("who", "one" if does == "choose_hero" else "self")
        is_everywhere = does in (*_ON_HEROES, "stronghold") and around == "self"
        self.where = effect.get(
            "where", "connected" if does == "pull_ghouls" else "anywhere" if is_everywhere else "here"
        )
        is_named = self.where == NAMED_SPACE and does != "pull_ghouls"
        self.origin = NAMED_SPACE if is_named else AROUND[around](self)
        self.spaces, self.heroes, self.amount = set(), set(), 0
        if self.origin:
            self.spaces, self.heroes = PLACES[self.where](self.origin), WHO[self.who](self)
            self.amount = effect.get("amount", 1) * PER[effect.get("per", "once")](self, self.origin)
        if does in _ON_HEROES:
            self.heroes = {hero for hero in self.heroes if self.world.position[hero] in self.spaces}
        self.chosen_hero = self.chosen_space = None
        chooses_space = getattr(self, f"do_{does}")()
        if self.who in ("one", "another") or does == "choose_hero":
            self.that_hero = self.chosen_hero
        elif self.who == "current" and self.ability["when"] in ("any_time", "action_step"):
            self.that_hero = self.turn.current
        if chooses_space:
            self.there, self.has_space = self.chosen_space, True

    def choices(self, times, options, may_stop=False):
        """Yield (hero, target) for up to `times` choices. After the first, a series can always stop."""
        for made in range(times if self.amount else 0):
            names = {f"choose {hero} {target}" if hero else f"hit_abomination {target}" for hero, target in options()}
            if not names:
                return
            self.was_asked = True
            words = self.trial.choose(names | ({"pass"} if made or may_stop or self.effect.get("optional") else set()))
            if words == "pass":
                return
            *_, hero, self.chosen_space = words.split()
            self.chosen_hero = hero if hero in HEROES else None
            yield self.chosen_hero, self.chosen_space

    def space_choices(self, times, spaces, may_stop=False):
        for _, space in self.choices(times, lambda: [(self.user, candidate) for candidate in spaces()], may_stop):
            self.act()
            yield space

    def hero_choice(self):
        return [hero for hero, _ in self.choices(1, lambda: [(h, self.world.position[h]) for h in self.heroes])]

    def with_ghouls(self, spaces):
        return {space for space in spaces if self.world.ghouls[space]}

    def _go(self, destinations):
        position = self.world.position
        for hero, space in self.choices(
            self.effect.get("times", 1), lambda: [(h, s) for h in self.heroes for s in destinations(position[h])]
        ):
            if space != position[hero]:
                self.act()
                position[hero] = space
        return True

    def do_move(self):
        return self._go(lambda start: within(self.amount, {start}) - {start})

    def do_place(self):
        return self._go(lambda start: SPACES)

    def do_fight(self):
        world, self.roll = self.world, (0, 0)
        options = [(h, s) for h in self.heroes for s in PLACES[self.where](world.position[h]) if world.enemies(s)]
        for hero, space in self.choices(1, lambda: options):
            self.act()
            self.roll = self.trial.roll(2)
            world.fight(hero, space, self.roll[0], 99 if self.effect.get("unharmed") else self.roll[1])
        return True

    def do_choose_hero(self):
        self.hero_choice()

    def do_take_discards(self):
        pile, start = self.world.discards, -1 if self.effect.get("from_top") else 0
        for hero, card in self.choices(
            self.amount, lambda: [(h, discarded) for h in self.heroes for discarded in pile[start:]]
        ):
            self.act()
            del pile[max(place for place, discarded in enumerate(pile) if discarded == card)]
            self.world.hands[hero][card] += 1

    def _remove(self, space):
        self.world.ghouls[space] -= min(self.amount, self.world.ghouls[space])

    def do_remove_ghouls(self):
        if self.where == "group":
            return self._remove_from_group()
        if "spaces" not in self.effect:
            for space in self.with_ghouls(self.spaces) if self.amount else ():
                self.act()
                self._remove(space)
            return False
        for space in self.space_choices(self.effect["spaces"], lambda: self.with_ghouls(self.spaces)):
            self.spaces = self.spaces - {space}
            self._remove(space)
        return True

    def _remove_from_group(self):
        most, group, has_removed = self.effect["spaces"], set(), False

        def links():
            """A space can join if the group could still grow from it to one with ghouls."""
            frontier = within(1, group) - group if group else {self.origin}
            return {
                candidate
                for candidate in frontier
                if self.with_ghouls(within(most - len(group) - 1, {candidate}) - group)
            }

        if self.amount and not self.effect.get("optional"):
            group, self.chosen_space, has_removed = {self.origin}, self.origin, bool(self.world.ghouls[self.origin])
            if has_removed:
                self.act()
                self._remove(self.origin)
        for space in self.space_choices(most - len(group), links, has_removed):
            group.add(space)
            self._remove(space)
        return True

    def do_damage_enemies(self):
        world, left, hit = self.world, self.amount, set()

        def options():
            spaces = region(min(hit)) if hit and self.where == "any_region" else self.spaces
            spaces = hit if len(hit) == self.effect.get("spaces") else spaces
            ghouls = [(self.user, space) for space in self.with_ghouls(spaces) if left]
            return ghouls + [(None, space) for space in spaces if world.abominations[space] and left >= 3]

        for hero, space in self.choices(self.amount, options):
            self.act()
            hit.add(space)
            (world.ghouls if hero else world.abominations)[space] -= 1
            left -= 1 if hero else ABOMINATION_HEALTH
        return True

    def do_pull_ghouls(self):
        ghouls, to = self.world.ghouls, self.origin
        for space in self.space_choices(
            self.amount, lambda: self.with_ghouls(self.spaces) - {to} if ghouls[to] < MOST_GHOULS else ()
        ):
            ghouls[space] -= 1
            ghouls[to] += 1
        return True

    def do_cleanse(self):
        for space in self.space_choices(self.effect.get("times", 1), lambda: self.world.scourge_discards):
            self.world.scourge_discards.remove(space)
            self.world.ghouls[space] = 0
        return True

    def do_stronghold(self):
        built = self.world.strongholds
        taken = built | {QUESTS[quest] for quest in self.turn.quests - {self.turn.completed, "ruin"}}
        for space in self.space_choices(1, lambda: self.spaces - taken if len(built) < STRONGHOLDS else ()):
            built.add(space)
        return True

    def _patients(self, unless_health):
        heroes = self.hero_choice() if self.who in ("one", "another") else self.heroes
        if not self.amount or all(self.world.health[hero] == unless_health for hero in heroes):
            return []
        self.act()
        return heroes

    def do_heal(self):
        for hero in self._patients(MOST_HEALTH):
            self.turn.is_threatened &= self.world.health[hero] > 0
            self.world.heal(hero, self.amount)

    def do_hurt(self):
        for hero in self._patients(0):
            self.world.hurt(hero, self.amount)

    def _each_figure(self):
        for space in sorted([*self.spaces] * self.amount, key=SPACES.index):
            self.act()
            yield space

    def do_spawn(self):
        for space in self._each_figure():
            if self.world.ghouls[space] < MOST_GHOULS:
                self.world.ghouls[space] += 1
            else:
                self.world.despair += 1
                self.world.add_abomination(space)

    def do_spawn_abomination(self):
        for space in self._each_figure():
            self.world.add_abomination(space)

    def do_despair(self):
        if self.amount:
            self.act()
            self.world.despair += self.amount

    def do_roll(self):
        self.act()
        self.roll = self.trial.roll(self.amount)

    def do_extra_actions(self):
        if self.amount:
            self.act()
        if self.turn.has_drawn or self.world.health[self.turn.current] == 0:
            self.turn.actions_next_turn += self.amount
        else:
            self.turn.actions += self.amount

    def do_skip_spawning(self):
        if self.turn.scourge_cards:
            self.act()
            self.turn.scourge_cards = 0

    def do_skip_abominations(self):
        if self.turn.abominations_move:
            self.act()
            self.turn.abominations_move = False

    def do_prevent(self):
        if self.turn.is_threatened:
            self.act()
            self.turn.is_threatened = False
            self.world.health[self.event.hero] = max(1, self.world.health[self.event.hero])

    def do_replace_quest(self):
        self.act()
        self.turn.quests.add(self.effect["quest"])
