"""States what each effect of docs/effects.md does, in plain Python, on the world of reference.py."""

import copy

from tests.games.lich_king.reference import (
    ABOMINATION_HEALTH,
    HEROES,
    MOST_GHOULS,
    MOST_HEALTH,
    NAMED_SPACE,
    PLACES,
    QUEST_DAMAGE,
    QUESTS,
    SCOURGE_RATE,
    SPACES,
    START,
    STRONGHOLDS,
    UnpredictableError,
    icon_of,
    is_met,
    region,
    within,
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
    NAMED_SPACE: lambda use: NAMED_SPACE,
}
PER = {
    "once": lambda at: 1,
    "success": lambda at: at.counts.successes,
    "block": lambda at: at.counts.blocks,
    "symbol": lambda at: at.counts.successes + at.counts.blocks,
    "card_played": lambda at: at.counts.cards_played,
    "enemy_removed": lambda at: at.counts.enemies_removed,
    "damage": lambda at: at.counts.points,
    "healing": lambda at: at.counts.points,
    "enemy": lambda at: at.world.enemies(at.origin),
    "ghoul": lambda at: at.world.ghouls[at.origin],
    "abomination": lambda at: at.world.abominations[at.origin],
    "other_hero": lambda at: sum(at.world.position[hero] == at.origin for hero in HEROES if hero != at.user),
    "missing_health": lambda at: MOST_HEALTH - at.world.health[at.user],
    "card_held": lambda at: len(at.world.held(at.user, at.effect.get("icon"))),
    "scourge_rate": lambda at: SCOURGE_RATE,
}
_ON_HEROES = (
    *("move", "place", "choose_hero", "heal", "hurt", "rest", "quest", "redirect"),
    *("draw", "discard", "give_cards", "take_cards"),
)
_DEFAULT_WHO = {"choose_hero": "one", "redirect": "one", "give_cards": "another", "take_cards": "another"}
_ALWAYS_ASK = (
    "take_discards",
    "choose_hero",
    "rest",
    "quest",
    "redirect",
    "give_cards",
    "take_cards",
    "recover_reward",
)


def amount_of(at):
    """Return an effect's amount. `at` has its `effect`, `world`, `user`, `origin` and `counts`."""
    count = PER[at.effect.get("per", "once")](at) // at.effect.get("every", 1)
    return max(-99, min(at.effect.get("amount", 1) * count, 99))


class NoEngine:
    """Stands in for the engine while the reference looks for a position worth playing."""

    def __getattr__(self, name):
        return lambda *arguments: None


class Use:
    """Carries out one use of an ability that is not always in force. The method `do_NAME` is the effect NAME."""

    def __init__(self, ability, trial, event):
        self.ability, self.source, self.trial, self.event = ability, trial.source, trial, event
        self.world, self.turn = trial.world, trial.turn
        is_action = ability["when"] in ("action", "free_action")
        self.user = event.hero if self.source == "quests" or is_action else "ann"
        self.that_hero, self.there, self.counts = event.hero, event.space, copy.copy(event)
        self.has_space = not is_action and ability["when"] not in ("any_time", "action_step", "receipt")
        self.is_paid = self.is_counted = self.was_asked = False

    def pay(self):
        cost, is_due, self.is_paid = self.ability.get("cost", {}), not self.is_paid, True
        if is_due:
            self.world.health[self.user] -= cost.get("health", 0)
            self.turn.actions -= cost.get("actions", 1) * (self.ability["when"] == "action")
            self._discard([self.user], cost.get("cards", 0), cost.get("icon"))

    def act(self):
        self.pay()
        self.is_counted = True

    def rehearse(self, index):
        """Carry out one effect on a copy of all this, and return the copy."""
        trial = copy.copy(self.trial)
        trial.world, trial.turn, trial.random = map(copy.deepcopy, (trial.world, trial.turn, trial.random))
        trial.engine, use = NoEngine(), copy.copy(self)
        use.trial, use.world, use.turn, use.counts = trial, trial.world, trial.turn, copy.copy(self.counts)
        use.is_paid, use.is_counted, use.was_asked = True, False, False
        use.carry_out(index)
        return use

    def can_start(self):
        """Return whether an action's first effect has something to choose from, if it needs that."""
        first, *later = self.ability["effects"]
        starts_with_options = [own["do"] for own in later if own["do"] in ("either", "or")][:1] == ["or"]
        if (
            starts_with_options
            or first["do"] == "either"
            or (later and (first.get("optional") or {"only_if", "unless"} & set(first)))
        ):
            return True
        use = self.rehearse(0)
        is_chosen = use.who in ("one", "another") and first["do"] != "discard"
        asks = use.has_space or is_chosen or (first["do"] in _ALWAYS_ASK and not use.repeats_for_all)
        return not (asks or (first["do"] == "look" and not later)) or use.was_asked or use.is_counted

    def run(self, index=0):
        """Carry out the effects from `index` on."""
        effects = self.ability["effects"]
        markers = [effect["do"] for effect in effects if effect["do"] in ("either", "or")]
        if index == 0 and markers[:1] == ["or"]:
            index = self._option(0, {})
        while index is not None and index < len(effects) and effects[index]["do"] != "or":
            effect = effects[index]
            if effect["do"] == "either":
                origin = AROUND["self"](self)
                is_open = is_met(effect, self.trial, self.user, self.that_hero or self.user, origin, self.counts)
                index = self._option(index + 1, effect) if is_open else None
                continue
            self.carry_out(index)
            index += 1
            if effect["do"] == "choose_hero" and (self.repeats_for_all or effect.get("times", 1) > 1):
                return self._repeat(index, effect)
        return None

    def _option(self, start, either):
        """Choose among the options from `start` on, and return where the chosen one begins, or None."""
        effects, starts = self.ability["effects"], [start]
        for index in range(start, len(effects)):
            if effects[index]["do"] == "either":
                break
            starts += [index + 1] * (effects[index]["do"] == "or")
        rehearsals = {own: self.rehearse(own) for own in starts}
        names = {
            f"option {own}" for own, use in rehearsals.items() if use.was_asked or use.is_counted or use.can_repeat
        }
        words = self.trial.choose(names | ({"pass"} if either.get("optional") else set())) if names else "pass"
        return None if words == "pass" else int(words.split()[1])

    def _in_order_of_play(self, heroes):
        first = HEROES.index(self.turn.current)
        return [hero for hero in HEROES[first:] + HEROES[:first] if hero in heroes]

    def _repeat(self, index, effect):
        """Carry out the effects from `index` on for each hero of a `choose_hero`."""
        if self.repeats_for_all:
            for each in self._in_order_of_play(self.heroes) if self.amount else ():
                self.that_hero = each
                self.run(index)
            return
        waiting = set(self.heroes)
        for turn in range(effect["times"]):
            if turn and waiting:
                names = {f"choose {hero} {self.world.position[hero]}" for hero in waiting}
                self.that_hero = [*self.trial.choose(names | {"pass"}).split(), None][1]
            if self.that_hero is None or not waiting:
                return
            waiting.remove(chosen := self.that_hero)
            self.run(index)
            self.that_hero = chosen

    def _aim(self, effect):
        """Work out the spaces, the heroes and the amount of an effect."""
        does, around = effect["do"], effect.get("around", "self")
        by_place = does in _ON_HEROES or self.is_standing
        is_free = (by_place or does in ("stronghold", "remove_stronghold", "choose_space")) and around == "self"
        is_narrowed = effect.get("having") or effect.get("other") or (by_place and effect.get("to"))
        usual = "connected" if does == "pull_ghouls" else "anywhere" if is_free or is_narrowed else "here"
        self.where, self.who = effect.get("where", usual), effect.get("who", _DEFAULT_WHO.get(does, "self"))
        is_named = self.where == NAMED_SPACE and does != "pull_ghouls"
        self.origin = NAMED_SPACE if is_named else AROUND[around](self)
        if does == "fight" and not is_named:
            self.origin = self.world.position[self.user]
        self.spaces, self.heroes, self.amount = set(), set(), 0
        to = effect.get("to", "connected" if does.startswith("move_") else None)
        self.goal = (
            AROUND[to](self) if to in AROUND else AROUND[around](self) if to in PLACES and around != "self" else ""
        )
        if (
            self.origin
            and self.goal is not None
            and is_met(effect, self.trial, self.user, self.that_hero or self.user, self.origin, self.counts)
        ):
            self.spaces, self.heroes = self._narrowed(PLACES[self.where](self.origin)), WHO[self.who](self)
            self.amount = amount_of(self)
        self.heroes = {hero for hero in self.heroes if hero in effect.get("heroes", HEROES)}
        if by_place:
            self.heroes = {hero for hero in self.heroes if self.world.position[hero] in self.spaces}

    def _narrowed(self, spaces):
        spaces = spaces & self.world.having(self.effect["having"]) if "having" in self.effect else spaces
        return spaces - {self.origin} if self.effect.get("other") else spaces

    def carry_out(self, index):
        self.index, self.effect = index, self.ability["effects"][index]
        does = self.effect["do"]
        self.is_standing = not hasattr(self, f"do_{does}")
        self._aim(self.effect)
        self.repeats_for_all = does == "choose_hero" and self.who in ("all", "others")
        self.can_repeat = self.repeats_for_all and self.heroes and self.amount
        self.chosen_hero = self.chosen_space = None
        method = self._grant if self.is_standing else getattr(self, f"do_{does}")
        if self.who in ("all", "others") and does in ("move", "place", "fight", *_ALWAYS_ASK) and does != "choose_hero":
            chooses_space = does in ("move", "place", "fight")
            if does in ("fight", "rest", "quest"):
                self.counts.successes = self.counts.blocks = 0
            for hero in self._in_order_of_play(self.heroes):
                self.heroes, roll = {hero}, (self.counts.successes, self.counts.blocks)
                self.was_rolled = False
                method()
                if not self.was_rolled:
                    self.counts.successes, self.counts.blocks = roll
        else:
            chooses_space = method()
        if (self.who in ("one", "another") and does != "discard") or does == "choose_hero":
            self.that_hero = self.chosen_hero
        elif self.who == "current" and self.ability["when"] in ("any_time", "action_step"):
            self.that_hero = self.turn.current
        if chooses_space:
            self.there, self.has_space = self.chosen_space, True

    def choices(self, times, options, may_stop=False, must_finish=False):
        """Yield (hero, target) for up to `times` choices. After the first, a series can stop, unless it must finish."""
        kind = "pick_abomination" if self.effect["do"].startswith("move_") else "hit_abomination"
        for made in range(times if self.amount else 0):
            names = {f"choose {hero} {target}" if hero else f"{kind} {target}" for hero, target in options()}
            if not names:
                return
            self.was_asked = True
            can_pass = (made and not must_finish) or may_stop or self.effect.get("optional")
            words = self.trial.choose(names | ({"pass"} if can_pass else set()))
            if words == "pass":
                return
            *_, hero, self.chosen_space = words.split()
            self.chosen_hero = hero if hero in HEROES else None
            yield self.chosen_hero, self.chosen_space

    def space_choices(self, times, spaces, *rules):
        for _, space in self.choices(times, lambda: [(self.user, candidate) for candidate in spaces()], *rules):
            self.act()
            yield space

    def hero_choice(self):
        return [hero for hero, _ in self.choices(1, lambda: [(h, self.world.position[h]) for h in self.heroes])]

    def with_ghouls(self, spaces):
        return {space for space in spaces if self.world.ghouls[space]}

    def _allowed_by_to(self, start, to):
        """Return the spaces that `to` allows for a piece on `start`."""
        if to is None:
            return set(SPACES)
        if to in AROUND or to == "start":
            return {self.goal or START} - {start}
        return (PLACES[to](self.goal or start) if to in PLACES else self.world.having(to)) - {start}

    def _go(self, destinations):
        position, to = self.world.position, self.effect.get("to")

        def options():
            return [
                (h, s) for h in self.heroes for s in destinations(position[h]) & self._allowed_by_to(position[h], to)
            ]

        for hero, space in self.choices(self.effect.get("times", 1), options):
            if space != position[hero]:
                self.act()
                position[hero] = space
        return True

    def do_move(self):
        return self._go(lambda start: within(min(self.amount, 12), {start}) - {start})

    def do_place(self):
        return self._go(lambda start: set(SPACES))

    def _attempts(self, options):
        """Yield the hero, the space, and the damage that is stopped, for a fight, a quest action or a rest."""
        self.counts.successes = self.counts.blocks = 0
        for hero, space in self.choices(1, lambda: options):
            self.act()
            self._check_nothing_is_redirected()
            if self.ability["when"] == "after_action" and self.ability.get("limit", "").startswith(("twice", "three")):
                raise UnpredictableError  # The action may trigger the ability again.
            successes, self.counts.blocks = self.trial.roll(2)
            self.was_rolled, bonus = True, self.effect.get("bonus", 0) * (self.effect["do"] != "rest")
            self.counts.successes = max(0, successes + bonus)
            yield hero, space, 99 if self.effect.get("unharmed") else self.counts.blocks

    def _check_nothing_is_redirected(self):
        if any(damage for hero, damage in self.world.incoming.items() if hero != self.event.hero):
            raise UnpredictableError

    def do_fight(self):
        world = self.world
        options = [(h, s) for h in self.heroes for s in PLACES[self.where](world.position[h]) if world.enemies(s)]
        for hero, space, blocks in self._attempts(options):
            self.counts.enemies_removed += world.fight(hero, space, self.counts.successes, blocks)
        return True

    def do_quest(self):
        world = self.world
        for hero, space, blocks in self._attempts(
            [(h, world.position[h]) for h in self.heroes if world.quest_on(world.position[h])]
        ):
            world.advance(world.quest_on(space), self.counts.successes + world.contributed(space))
            world.hurt(hero, QUEST_DAMAGE - blocks)

    def do_rest(self):
        world = self.world
        for hero, space, _ in self._attempts([(hero, world.position[hero]) for hero in self.heroes]):
            if world.health[hero] == 0:
                raise UnpredictableError
            self.counts.points = max(
                0, self.counts.successes + self.effect.get("bonus", 0) + (space in world.strongholds)
            )
            world.heal(hero, self.counts.points)

    def do_choose_hero(self):
        if not self.repeats_for_all:
            self.hero_choice()

    def do_choose_space(self):
        list(self.choices(1, lambda: [(self.user, space) for space in self.spaces]))
        return True

    def _card_choices(self, cards_of):
        icons = self.effect.get("icon")

        def options():
            return [
                (hero, card) for hero in self.heroes for card in cards_of(hero) if not icons or icon_of(card) in icons
            ]

        for hero, card in self.choices(self.amount, options):
            self.act()
            yield hero, card
        self.world.keep_to_limit()

    def do_take_discards(self):
        pile, start = self.world.discards, -1 if self.effect.get("from_top") else 0
        for hero, card in self._card_choices(lambda hero: pile[start:]):
            del pile[max(place for place, discarded in enumerate(pile) if discarded == card)]
            self.world.hands[hero][card] += 1

    def do_give_cards(self):
        for hero, card in self._card_choices(lambda hero: self.world.held(self.user) * (hero != self.user)):
            self.world.hands[self.user][card] -= 1
            self.world.hands[hero][card] += 1

    def do_take_cards(self):
        for hero, card in self._card_choices(lambda hero: self.world.held(hero) * (hero != self.user)):
            self.world.hands[hero][card] -= 1
            self.world.hands[self.user][card] += 1

    def do_recover_reward(self):
        if self.source == "rewards":
            raise UnpredictableError
        is_gone = self.world.reward_in_hand is None and not getattr(self, "has_recovered", False)
        for hero, _ in self.choices(1, lambda: [(one, "rock") for one in self.heroes if is_gone]):
            self.act()
            self.world.reward_in_hand, self.has_recovered = hero, True

    def _discard(self, heroes, cards, icons):
        for _ in range(cards):
            if names := {f"discard {card} {hero}" for hero in heroes for card in self.world.held(hero, icons)}:
                self.act()
                _, card, hero = self.trial.choose(names).split()
                self.world.discard(hero, card)

    def do_discard(self):
        groups = (
            [self.heroes]
            if self.who in ("one", "another")
            else [[hero] for hero in self._in_order_of_play(self.heroes)]
        )
        for heroes in groups:
            self._discard(heroes, self.amount, self.effect.get("icon"))

    def do_draw(self):
        for hero in sorted(self.hero_choice() if self.who in ("one", "another") else self.heroes):
            for _ in range(min(self.amount, 8)):
                self.act()
                on_top, unseen, at_bottom = self.world.hero_cards
                self.world.hero_cards = (max(0, on_top - 1), unseen - (not on_top), at_bottom)
                self.world.hands[hero]["fight-1"] += 1
        self.world.keep_to_limit()

    def _arrange(self, kind, times, cards):
        """Yield the cards chosen for one step of a look. Only the order that is left cannot be declined."""
        for _ in range(times):
            names = {f"{kind} {card}" for card in cards}
            if len(names) < (2 if kind == "put_back" else 1):
                return
            words = self.trial.choose(
                names | ({"pass"} if self.effect.get("optional") and kind != "put_back" else set())
            )
            if words == "pass":
                return
            cards.remove(card := words.split()[1])
            yield card

    def do_look(self):
        world, effect, amount = self.world, self.effect, min(self.amount, 8) * bool(self.heroes)
        moves_cards = effect.get("take") or effect.get("bury") or effect.get("reorder")
        if effect.get("deck") == "hero":
            return self._look_at_hero_cards(amount, moves_cards)
        if any(len(layer) > 1 for layer in world.scourge_deck):
            raise UnpredictableError
        deck = [card for (card,) in world.scourge_deck]
        split = max(0, len(deck) - amount) if effect.get("from_bottom") else 0
        above, cards, below = deck[:split], deck[split : split + amount], deck[split + amount :]
        if set(cards) - world.scourge_seen or (cards and moves_cards):
            self.act()
        world.scourge_seen |= set(cards)
        buried = list(self._arrange("bury_card", effect.get("bury", 0), cards))
        ordered = list(self._arrange("put_back", 8 * bool(effect.get("reorder")), cards))
        world.scourge_deck = [{card} for card in (*above, *ordered, *cards, *below, *buried)]
        return False

    def _look_at_hero_cards(self, amount, moves_cards):
        counts, end = list(self.world.hero_cards), 2 * bool(self.effect.get("from_bottom"))
        if counts[end] < amount or (amount and moves_cards):
            self.act()
        counts[1], counts[end] = counts[1] - max(0, amount - counts[end]), max(amount, counts[end])
        cards = ["fight-1"] * amount
        for card in self._arrange("take_card", self.effect.get("take", 0), cards):
            counts[end] -= 1
            self.world.hands[min(self.heroes)][card] += 1
        for _ in self._arrange("bury_card", self.effect.get("bury", 0), cards):
            counts[0], counts[2] = counts[0] - 1, counts[2] + 1
        self.world.hero_cards = tuple(counts)
        self.world.keep_to_limit()

    def do_reveal_scourge(self):
        world = self.world
        for _ in range(self.amount):
            if not world.scourge_deck or len(world.scourge_deck[0]) > 1:
                raise UnpredictableError
            self.act()
            (space,) = world.scourge_deck.pop(0)
            world.scourge_discards.add(space)
            world.scourge_seen.discard(space)
            self._spawn_ghoul(space)

    def do_shuffle_scourge(self):
        world = self.world
        if self.amount and (len(world.scourge_deck) > 1 or world.scourge_seen):
            self.act()
            world.scourge_deck, world.scourge_seen = [set().union(*world.scourge_deck)], set()

    def _remove(self, space):
        self.counts.enemies_removed += min(self.amount, self.world.ghouls[space])
        self.world.ghouls[space] -= min(self.amount, self.world.ghouls[space])

    def do_remove_ghouls(self):
        if self.effect.get("split"):
            return self._share_out(True, None)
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

    def _share_out(self, hits_ghouls, abomination_cost):
        world, left, hit = self.world, self.amount, {self.origin} if self.where == "group" else set()

        def options():
            spaces = self._narrowed(region(min(hit))) if hit and self.where == "any_region" else self.spaces
            spaces = within(1, hit) if self.where == "group" else spaces
            spaces = hit if len(hit) == self.effect.get("spaces") else spaces
            ghouls = [(self.user, space) for space in self.with_ghouls(spaces) if left and hits_ghouls]
            can_slay = abomination_cost and left >= abomination_cost
            return ghouls + [(None, space) for space in spaces if world.abominations[space] and can_slay]

        for hero, space in self.choices(self.amount, options):
            self.act()
            hit.add(space)
            (world.ghouls if hero else world.abominations)[space] -= 1
            self.counts.enemies_removed += 1
            left -= 1 if hero else abomination_cost
        return True

    def do_damage_enemies(self):
        return self._share_out(True, ABOMINATION_HEALTH)

    def do_remove_enemies(self):
        return self._share_out(True, 1)

    def do_remove_abominations(self):
        return self._share_out(False, 1)

    def _move_enemies(self, moves_ghouls, moves_abominations):
        world = self.world

        def ends(start, is_ghoul):
            spaces = self._allowed_by_to(start, self.effect.get("to", "connected"))
            return {space for space in spaces if not is_ghoul or world.ghouls[space] < MOST_GHOULS}

        def options():
            spaces = self._narrowed(PLACES[self.where](self.origin))
            ghouls = [(self.user, s) for s in spaces if moves_ghouls and world.ghouls[s] and ends(s, True)]
            return ghouls + [
                (None, s) for s in spaces if moves_abominations and world.abominations[s] and ends(s, False)
            ]

        for is_ghoul, start in self.choices(self.amount, options):
            self.act()
            self.chosen_space = self.trial.choose(
                {f"choose {self.user} {end}" for end in ends(start, is_ghoul)}
            ).split()[2]
            figures = world.ghouls if is_ghoul else world.abominations
            figures[start] -= 1
            figures[self.chosen_space] += 1
        return True

    def do_move_ghouls(self):
        return self._move_enemies(True, False)

    def do_move_abominations(self):
        return self._move_enemies(False, True)

    def do_move_enemies(self):
        return self._move_enemies(True, True)

    def do_advance_quest(self):
        for space in self.space_choices(1, lambda: filter(self.world.quest_on, self.spaces)):
            self.world.advance(self.world.quest_on(space), self.amount)
        return True

    def do_retreat_quest(self):
        world = self.world
        for space in self.space_choices(1, lambda: [s for s in self.spaces if world.progress.get(world.quest_on(s))]):
            world.advance(world.quest_on(space), -self.amount)
        return True

    def do_remove_stronghold(self):
        for space in self.space_choices(1, lambda: self.spaces & self.world.strongholds):
            self.world.strongholds.remove(space)
        return True

    def do_pull_ghouls(self):
        ghouls, to = self.world.ghouls, self.origin
        for space in self.space_choices(
            self.amount,
            lambda: self.with_ghouls(self._narrowed(PLACES[self.where](to))) - {to} if ghouls[to] < MOST_GHOULS else (),
        ):
            ghouls[space] -= 1
            ghouls[to] += 1
        return True

    def do_cleanse(self):
        for space in self.space_choices(self.effect.get("times", 1), lambda: self.world.scourge_discards):
            self.world.scourge_discards.remove(space)
            self.counts.enemies_removed += self.world.ghouls[space]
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
            self._check_nothing_is_redirected()
            self.world.hurt(hero, self.amount)

    def _grant(self):
        number = sum(
            not hasattr(self, f"do_{own['do']}") and own["do"] not in ("either", "or")
            for own in self.ability["effects"][: self.index]
        )
        for hero in self.hero_choice() if self.who in ("one", "another") else self.heroes:
            if self.amount:
                self.act()
                self.world.lasting[number, hero] = max(-99, min(self.world.lasting[number, hero] + self.amount, 99))

    def _spawn(self, add):
        """Call `add` with the space of each figure. Return whether any space was chosen."""
        spaces = self.spaces
        if self.effect.get("split"):
            for space in self.space_choices(
                self.amount, lambda: self._narrowed(PLACES[self.where](self.origin)), False, True
            ):
                add(space)
            return True
        if "spaces" in self.effect:
            spaces = set()
            spaces.update(self.space_choices(self.effect["spaces"], lambda: self.spaces - spaces, False, True))
        for space in sorted([*spaces] * self.amount, key=SPACES.index):
            self.act()
            add(space)
        return "spaces" in self.effect

    def _spawn_ghoul(self, space):
        if self.world.ghouls[space] < MOST_GHOULS:
            self.world.ghouls[space] += 1
        else:
            self.world.despair += 1
            self.world.add_abomination(space)

    def do_spawn(self):
        return self._spawn(self._spawn_ghoul)

    def do_spawn_abomination(self):
        return self._spawn(self.world.add_abomination)

    def do_despair(self):
        if self.amount > 0 or (self.amount and self.world.despair):
            self.act()
            self.world.despair = max(0, self.world.despair + self.amount)

    def do_roll(self):
        self.counts.successes = self.counts.blocks = 0
        if self.amount:
            self.act()
            self.counts.successes, self.counts.blocks = self.trial.roll(self.amount)

    def do_extra_actions(self):
        if self.amount:
            self.act()
        if self.turn.has_drawn or self.world.health[self.turn.current] == 0:
            self.turn.actions_next_turn += self.amount
        else:
            self.turn.actions += self.amount
            self.turn.is_acting |= self.amount > 0

    def do_refresh(self):
        if self.amount and self.turn.has_spent_other:
            self.act()
            self.turn.has_spent_other = False

    def do_skip_spawning(self):
        if self.amount and self.turn.scourge_cards:
            self.act()
            self.turn.scourge_cards = 0

    def do_skip_abominations(self):
        if self.amount and self.turn.abominations_move and not self.turn.is_over:
            self.act()
            self.turn.abominations_move = False

    def _stop_damage(self, amount):
        """Take up to `amount` off the damage that is about to land, and return how much that was."""
        stopped = min(amount, self.world.incoming[self.event.hero])
        self.world.incoming[self.event.hero] -= stopped
        if stopped:
            self.act()
        return stopped

    def do_prevent(self):
        self._stop_damage(99 * self.amount)
        if self.amount and self.turn.is_threatened:
            self.act()
            self.turn.is_threatened = False
            self.world.health[self.event.hero] = max(1, self.world.health[self.event.hero])

    def do_reduce_damage(self):
        self._stop_damage(self.amount)

    def do_redirect(self):
        self.heroes = self.heroes - {self.event.hero} if self.world.incoming[self.event.hero] else set()
        for hero in self.hero_choice():
            self.world.incoming[hero] += self._stop_damage(99)

    def do_replace_quest(self):
        if self.amount:
            self.act()
            self.turn.quests.add(self.effect["quest"])
