"""Provides a small board on which any ability can be tried, with the engine held to the reference step by step."""

import copy
import functools
import itertools
from collections import Counter

from lichsim.content.overlay import Layer
from lichsim.content.validation import validate
from lichsim.engine.records import NONE, allocate
from lichsim.errors import InputError
from lichsim.games.lich_king.content.ability_checks import idle_abilities, unplayable_abilities
from lichsim.games.lich_king.content.vocabulary import Ability
from lichsim.games.lich_king.engine import health, state_machine
from lichsim.games.lich_king.engine.codes import Event as Logged
from lichsim.games.lich_king.engine.codes import Harm, Place, Step, Who
from lichsim.games.lich_king.engine.rules import AbilityRow
from lichsim.games.lich_king.engine.stack import push
from lichsim.games.lich_king.engine.standing import ability_user
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.reference import (
    ABOMINATIONS,
    FACES,
    HEROES,
    MOST_HEALTH,
    QUEST_DAMAGE,
    QUESTS,
    REGIONS,
    SPACES,
    START,
    TRACK,
    Event,
    Turn,
    UnpredictableError,
    World,
    applies,
    neighbours,
)
from tests.games.lich_king.reference_effects import NoEngine, Use
from tests.games.lich_king.scene import BLOCK, DOUBLE, HIT, HIT_AND_BLOCK, Scene
from tests.support import Stepper, first_scenario

BEARERS = {"heroes": "ann", "quests": "siege", "rewards": "gem"}
_CHOICES = (Step.EFFECT_CHOICE, Step.DISCARD, Step.DESTINATION, Step.ARRANGE, Step.OPTION)
_OTHER_LIMIT = 1 << 61
"""A bit of `state.spent` that stands for another ability's limit."""


@functools.cache
def small_content():
    """Return content with the reference's board, and with heroes, quests and rewards that have no abilities."""
    spaces = {
        space: {"name": space, "region": region, "connected_to": sorted(neighbours(space))}
        for region, in_region in REGIONS.items()
        for space in in_region
    }
    changes = {
        "remove": ["spaces", "quests", "heroes", "rewards"],
        "spaces": spaces | {"spire": {"name": "spire", "connected_to": ["cave"]}},
        "quests": {
            key: {"name": key, "space": space, "damage": QUEST_DAMAGE, "track": "T" * TRACK}
            for key, space in (QUESTS | {"last": "spire"}).items()
        },
        "heroes": {hero: {"name": hero, "health": MOST_HEALTH, "starts_at": START} for hero in HEROES},
        "rewards": {key: {"name": key} for key in ("gem", "pebble", "rock")},
        "numbers": {"starting_ghouls": [1], "despair_limit": 98, "ghouls": 99, "abominations": ABOMINATIONS},
    }
    changes["numbers"] |= {"lich_king_damage": 0, "scourge_rates": [2]}
    return GAME.content_with([Layer(changes)])


def content_with(source, ability):
    """Return the small content with one ability added. It is refused exactly as a user's file would be."""
    return GAME.content_with([Layer({source: {BEARERS[source]: {"abilities": {"it": ability}}}})], small_content())


def content_quickly_with(source, ability):
    """Do as `content_with` does, twenty times as fast, by checking the ability alone and not all the content again."""
    small, key = small_content(), BEARERS[source]
    tables = {name: getattr(small, name) for name in type(small).model_fields}
    bearer = tables[source][key].model_copy(update={"abilities": {"it": validate(Ability, ability)}})
    content = small.model_construct(**tables | {source: tables[source] | {key: bearer}})
    for fault in itertools.chain(unplayable_abilities(content), idle_abilities(content)):
        raise InputError(str(fault))
    return content


class StagedEngine(Scene):
    """Runs the real rules only when told to, so that the reference can keep in step."""

    def __init__(self):
        content = small_content()
        scenario = first_scenario(GAME, content, heroes=list(HEROES), seating="fixed", quests="siege,vigil")
        Stepper.__init__(self, GAME, scenario, content)
        self.hero_keys, self.space_keys, self.card_keys = list(HEROES), list(content.spaces), list(content.cards)
        self.blank, self.viewer = self.state.raw.copy(), GAME.presenter.viewer(content, scenario)

    def playing(self, content):
        self.content, self.rules = content, GAME.build_rules(content, self.table)
        self.rules.refreshable |= _OTHER_LIMIT
        self.rules.reward_cards |= 1 << 2
        return self

    def stage(self, world, turn, has_gem):
        """Set up the position that the reference's `world` and `turn` describe."""
        state = self.state
        state.raw[:] = self.blank
        for name in ("cards", "icons", "types_held", "hand_size", "saved_actions"):
            state.raw[name] = 0
        self.chance.tally.raw["uses"] = self.chance.tally.defeats = self.log.length = self.chance.loaded_count = 0
        state.depth, state.spent, state.acting, state.actions_left = (
            1,
            _OTHER_LIMIT * turn.has_spent_other,
            True,
            turn.actions,
        )
        self.give_turn_to(turn.current)
        state.lich_king, state.despair, state.reward_holder[2] = 1 if world.has_lich_king else NONE, world.despair, 0
        for quest, progress in world.progress.items():
            self.set_progress(quest, progress)
        for space in SPACES:
            self.enemies(space, world.ghouls[space], world.abominations[space])
        for space in world.strongholds:
            self.stronghold(space)
        for hero in HEROES:
            self.put(world.position[hero], hero)
            self.set_health(hero, world.health[hero])
            self.give(hero, *world.hands[hero].elements(), *(["gem"] if has_gem and hero == "ann" else []))
        for place, card in enumerate(world.discards):
            state.discards[place] = self.card_keys.index(card)
        state.discard_count = len(world.discards)
        self.hero_deck()
        self.scourge_deck(*(card for (card,) in world.scourge_deck), discards=world.scourge_discards)
        self.ability_depth = None

    def give_turn_to(self, hero):
        self.state.current = self.state.stack[0].owner = HEROES.index(hero)

    def world(self):
        """Return the engine's position in the reference's terms."""
        state, view = self.state, self.view()
        on_top, at_bottom = map(len, view.seen_hero_cards)
        waiting = [frame for frame in state.stack[: state.depth] if frame.step == Step.DAMAGE]
        return World(
            {hero: self.where(hero) for hero in HEROES},
            {hero: self.health(hero) for hero in HEROES},
            {hero: Counter(card for card in self.hand(hero) if card in self.card_keys) for hero in HEROES},
            self.discards(),
            Counter({space: self.on(space)[0] for space in SPACES}),
            Counter({space: self.on(space)[1] for space in SPACES}),
            self.spaces_in(state.strongholds),
            self.spaces_in(state.scourge_discards),
            {quest: self.progress(quest) for quest in ("siege", "vigil")},
            state.despair,
            self.chance.tally.defeats,
            state.lich_king == 1,
            [set(layer) for layer in view.scourge_deck],
            self.spaces_in(state.scourge_seen),
            (on_top, state.hero_deck.cards_left, at_bottom),
            Counter({(slot, hero): state.lasting[slot, seat] for slot in range(4) for seat, hero in enumerate(HEROES)}),
            Counter(
                {
                    hero: state.wounds[seat] + sum(frame.amount for frame in waiting if frame.owner == seat)
                    for seat, hero in enumerate(HEROES)
                }
            ),
            HEROES[state.reward_holder[2]] if state.rewards_in_hand >> 2 & 1 else None,
        )

    def view(self):
        return self.viewer.view(self.state, 0, {})

    def can_use_a_hero_ability(self, hero):
        plain, seat = allocate(AbilityRow), HEROES.index(hero)
        plain.bearer, plain.where, plain.anchor = seat, Place.ANYWHERE, NONE
        return ability_user(self.state, self.rules, plain, Who.SELF, seat, self.state.position[seat]) != NONE

    @property
    def uses(self):
        return self.chance.tally.uses[0]

    @property
    def is_deciding(self):
        return state_machine.awaits_decision(self.state, self.rules, self.state.stack[self.state.depth - 1])

    def load(self, faces):
        self.dice(*reversed(self.chance.loaded_faces[: self.chance.loaded_count].tolist()), *faces)

    def run_step(self):
        assert not self.is_over
        state_machine.run_step(self.state, self.rules, self.chance)

    def take(self, name):
        """Run to the next decision, and take one action without going on to what it leads to."""
        while not self.is_deciding:
            self.run_step()
        options = self.options()
        assert name in options
        state_machine.answer(self.state, self.rules, self.chance, self.legal[options.index(name)])

    def run_until(self, is_there):
        """Take the first option at any decision on the way, which in a fight is to strike the ghouls."""
        while not is_there():
            assert self.step != Step.ACTIONS or not self.is_deciding, "The engine has nothing more to do."
            if self.is_deciding:
                assert self.step not in (*_CHOICES, Step.TRIGGERED), f"It asks {self.options()} unexpectedly."
                self.take(self.options()[0])
            else:
                self.run_step()

    def starts_ability(self):
        """Run until the ability starts or is offered, or the event is over. Return whether it was the ability."""
        self.run_until(lambda: self.state.depth == 1 or self.step in (Step.EFFECT, Step.DISCARD) or self.is_offering)
        self.ability_depth = self.state.depth - (self.step == Step.DISCARD)
        return self.state.depth > 1

    @property
    def is_offering(self):
        return self.step == Step.TRIGGERED and self.is_deciding

    @property
    def has_ended_ability(self):
        steps = (Step.EFFECT, Step.EFFECT_CHOICE, Step.OPTION)
        return self.state.depth < self.ability_depth or self.state.stack[self.ability_depth - 1].step not in steps

    def expect_choice(self, names):
        self.run_until(lambda: self.has_ended_ability or (self.step in _CHOICES and self.is_deciding))
        assert not self.has_ended_ability, f"The ability ended without asking {sorted(names)}."
        assert set(self.options()) == names

    def rest_of_turn(self):
        """Take every action that is left. Return their number, the Scourge cards, and whether abominations moved."""
        turn, actions, self.log.length = self.state.turn, 0, 0
        self.state.next_hero[self.state.current] = self.state.current
        state_machine.run_to_decision(self.state, self.rules, self.chance)
        while self.state.turn == turn:
            moves = [name for name in self.options() if name.startswith("move ")]
            actions += bool(moves)
            self.apply(self.legal[self.options().index(moves[0]) if moves else 0])
        return actions, len(self.events(Logged.SCOURGE_CARD)), bool(self.events(Logged.ABOMINATION_MOVE))


class Trial:
    """Holds a random position, and makes the choices and rolls that both the reference and the engine then get."""

    def __init__(self, random, source, engine=None):
        self.random, self.source, self.engine, self.is_real = random, source, engine or NoEngine(), bool(engine)
        spot = random.choice(SPACES)
        spots = [spot, spot, *sorted(neighbours(spot)), *random.sample(SPACES, 2)]
        self.world = World(
            position={hero: random.choice(spots) for hero in HEROES},
            health={hero: random.choice([30, 35, 39, MOST_HEALTH]) for hero in HEROES},
            hands={
                hero: Counter(random.sample(["travel-2", "heal", "fight-2"], random.choice([0, 0, 1, 2])))
                for hero in HEROES
            },
            discards=random.sample(["travel-2", "travel-4", "travel-2", "heal"], random.randint(0, 4)),
            ghouls=Counter({space: random.choice([0, 0, 1, 2, 3]) for space in SPACES}),
            abominations=Counter(random.sample(SPACES, 2)),
            strongholds=set(random.sample(["ford", "grove", "cave", "mill"], random.choice([0, 0, 1, 3]))),
            scourge_discards=set(random.sample(SPACES, random.choice([0, 2, 2]))),
            progress={quest: random.choice([0, 2, 5]) for quest in ("siege", "vigil")},
            despair=random.choice([0, 2]),
            has_lich_king=random.random() < 0.5,
        )
        self.turn = Turn(random.choice(HEROES), has_spent_other=random.random() < 0.5)

    def begin(self, has_gem=True):
        self.world.scourge_deck = self.world.scourge_deck or [
            {card} for card in sorted(set(SPACES) - self.world.scourge_discards)
        ]
        self.engine.stage(self.world, self.turn, has_gem and self.source == "rewards")

    def event(self, hero=None, *roll):
        hero = hero or self.turn.current
        return Event(hero, self.world.position[hero], *roll)

    def choose(self, names):
        self.engine.expect_choice(names)
        is_declined = "pass" in names and self.random.random() < 0.2
        name = "pass" if is_declined else self.random.choice(sorted(names - {"pass"}))
        self.engine.take(name)
        return name

    def roll(self, dice):
        faces = [self.random.randrange(len(FACES)) for _ in range(dice)]
        self.engine.load(faces)
        return sum(FACES[face][0] for face in faces), sum(FACES[face][1] for face in faces)


def _own_turn(trial, ability):
    if trial.source != "quests" and ability.get("who", "self") == "self":
        trial.turn.current = "ann"
    trial.begin()
    return trial.event()


def _any_turn(trial, ability):
    trial.begin()
    return trial.event("ann")


def _turn_start(trial, ability):
    trial.turn.actions, trial.turn.has_spent_other = 4, False
    trial.begin()
    if trial.is_real:
        trial.engine.state.stack[0].step = Step.BEGIN_TURN
        trial.engine.run_step()
    return trial.event()


def _after_action_step(trial, ability):
    trial.turn.actions, trial.turn.is_acting = 0, False
    trial.begin()
    trial.engine.take("pass")
    trial.engine.run_step()
    return trial.event()


def _after_the_draw(trial, step):
    """Stage a position in which the turn has come to `step`."""
    trial.turn.actions, trial.turn.has_drawn, trial.turn.is_acting = 0, True, False
    trial.begin()
    if trial.is_real:
        state = trial.engine.state
        state.acting, state.stack[0].step, state.stack[0].amount = False, step, 0


def _turn_end(trial, ability):
    trial.world.abominations.clear()
    trial.turn.is_over, trial.turn.scourge_cards = True, 0
    _after_the_draw(trial, Step.ABOMINATION_STEP)
    trial.engine.run_step()
    if "abomination" in repr(ability):
        # Abominations would have moved in their step, so they are put on the board once it is over.
        for space in trial.random.sample(SPACES, 2):
            trial.world.abominations[space] = 1
            trial.engine.enemies(space, trial.world.ghouls[space], 1)
    return trial.event()


def _scourge_rises(trial, ability):
    world = trial.world
    world.scourge_discards, world.has_lich_king = set(), False
    world.scourge_deck = [{card} for card in trial.random.sample(SPACES, len(SPACES))]
    _after_the_draw(trial, Step.SPAWN_STEP)
    if trial.is_real:
        push(trial.engine.state, Step.RISE, trial.engine.state.current, NONE, 0)
    world.scourge_deck.insert(0, world.scourge_deck.pop())
    (space,) = world.scourge_deck[0]
    world.ghouls[space], world.has_lich_king = 3, space in REGIONS["blue"]
    world.add_abomination(space)
    if "lich_king" in repr(ability) and not world.has_lich_king:
        raise UnpredictableError
    return Event(trial.turn.current, space)


def _before_action(trial, ability):
    world, hero, activity = trial.world, trial.turn.current, trial.random.choice(ability["during"])
    if activity == "quest":
        world.position[hero] = QUESTS[trial.random.choice(["siege", "vigil"])]
    space = world.position[hero]
    world.ghouls[space] = max(world.ghouls[space], int(activity == "fight"))
    needs_card = activity == "rest" and space in ("keep", "tower")
    world.hands[hero]["heal"] += needs_card
    trial.begin()
    trial.engine.take(f"play heal {hero}" if needs_card else activity)
    if needs_card:
        world.discard(hero, "heal")
    trial.turn.actions -= not needs_card
    return trial.event()


def _card_played(trial, ability):
    """Have a hero play a card of any icon, for any hero on the space."""
    world, engine, player = trial.world, trial.engine, trial.turn.current
    card, space = trial.random.choice(["fight-1", "defend", "travel-2", "heal"]), world.position[player]
    other = trial.random.choice([hero for hero in HEROES if world.position[hero] == space])
    player, receiver = (other, player) if card in ("fight-1", "defend") else (player, other)
    world.hands[player][card] += 1
    world.ghouls[space] = max(world.ghouls[space], int(card == "fight-1"))
    trial.begin()
    world.discard(player, card)
    if card == "fight-1":
        trial.roll(2)
        engine.take("fight")
        trial.turn.actions -= 1
    elif card == "defend":
        _deal_damage(trial, receiver, 1, "effect")
    elif card == "heal":
        world.heal(receiver, trial.roll(2)[0] + 1 + (space in world.strongholds))
    engine.take(f"play {card} {player if card in ('fight-1', 'defend') else receiver}")
    if card == "travel-2":
        world.position[receiver] = trial.random.choice(sorted(neighbours(space)))
        engine.take(f"choose {receiver} {world.position[receiver]}")
    return Event(player, world.position[receiver], kind=card.partition("-")[0])


def _deal_damage(trial, hero, damage, harm):
    if trial.is_real:
        engine = trial.engine
        health.hurt(engine.state, engine.rules, engine.chance, 1 << HEROES.index(hero), damage, Harm[harm.upper()])


def _damage(trial, ability):
    hero, damage = trial.random.choice(HEROES), trial.random.randint(1, 3)
    harm = trial.random.choice(["fight", "quest", "abominations", "effect"])
    if harm == "quest":
        trial.world.position[hero] = QUESTS[trial.random.choice(["siege", "vigil"])]
    trial.begin()
    _deal_damage(trial, hero, damage, harm)
    if ability["when"] == "damage_taken":
        trial.world.hurt(hero, damage)
    else:
        trial.world.incoming[hero] = damage
    return Event(hero, trial.world.position[hero], points=damage, kind=harm)


def _perhaps_in_anothers_turn(trial, ability):
    """Sometimes give the turn to another hero, since cards and rewards let a hero move or fight out of turn."""
    if trial.random.random() < 0.3 and "own_actions" not in repr(ability):
        trial.turn.current = trial.random.choice(HEROES)
        trial.engine.give_turn_to(trial.turn.current)


def _enter(trial, ability):
    position, hero = trial.world.position, trial.turn.current
    space, position[hero] = position[hero], trial.random.choice(sorted(neighbours(position[hero])))
    start = position[hero]
    trial.begin()
    trial.engine.take(f"move {space}")
    position[hero] = space
    trial.turn.actions -= 1
    _perhaps_in_anothers_turn(trial, ability)
    return Event(hero, start if ability["when"] == "leave" else space)


def _would_spawn(trial, ability):
    space = trial.random.choice(sorted(set(SPACES) - trial.world.scourge_discards))
    trial.world.scourge_deck = [
        {card} for card in (space, *sorted(set(SPACES) - trial.world.scourge_discards - {space}))
    ]
    trial.turn.is_threatened = True
    _after_the_draw(trial, Step.SPAWN_STEP)
    trial.engine.run_step()
    del trial.world.scourge_deck[0]
    trial.world.scourge_discards.add(space)
    trial.turn.scourge_cards -= 1
    return Event(trial.turn.current, space)


def _would_be_defeated(trial, ability):
    hero = trial.random.choice(HEROES)
    trial.world.health[hero], trial.turn.is_threatened = 1, True
    trial.begin()
    _deal_damage(trial, hero, 1, "effect")
    trial.world.health[hero] = 0
    return trial.event(hero)


def _roll_for(trial, ability, activity, quest=None, has_gem=True):
    """Have the current hero roll a block and 1 or 3 successes, and perhaps play a card. Return the event."""
    world, engine, hero = trial.world, trial.engine, trial.turn.current
    card = {"fight": "fight-1", "quest": "defend", "rest": "heal"}[activity]
    if activity == "quest":
        world.position[hero] = QUESTS[quest or trial.random.choice(["siege", "vigil"])]
    space = world.position[hero]
    if activity == "fight":
        world.ghouls[space], world.abominations[space] = 3, trial.random.choice([0, 2])
    cards = int(trial.random.random() < 0.7 or (activity == "rest" and space in ("keep", "tower")))
    world.hands[hero][card] += cards
    if quest:
        world.progress[quest] = TRACK - 1
    trial.begin(has_gem)
    if quest and trial.is_real:
        engine.chance.rewards[list(QUESTS).index(quest)] = int(has_gem)
    successes, faces = trial.random.choice([(3, [DOUBLE, HIT_AND_BLOCK]), (1, [HIT, BLOCK])])
    engine.load(faces)
    if activity != "rest" or not cards:
        engine.take(activity)
        trial.turn.actions -= 1
    if cards:
        engine.take(f"play {card} {hero}")
        world.discard(hero, card)
    successes += cards * (activity == "fight")
    removed = healing = 0
    if activity == "fight":
        removed = world.fight(hero, space, successes, 1)
        _perhaps_in_anothers_turn(trial, ability)
    elif activity == "quest":
        key = quest or world.quest_on(space)
        world.progress[key] = min(TRACK, world.progress[key] + successes + world.contributed(space))
        world.hurt(hero, QUEST_DAMAGE - 1 - cards)
    else:
        world.heal(hero, healing := successes + cards + (space in world.strongholds))
    trial.turn.completed = quest
    return trial.event(hero, successes, 1, cards, removed, healing)


def _receipt(trial, ability):
    trial.turn.current = "ann"
    if "quest" in repr(ability["effects"]) or "on" in {**ability.get("only_if", {}), **ability.get("unless", {})}:
        raise UnpredictableError
    return _roll_for(trial, ability, "quest", trial.random.choice(["siege", "vigil"]), has_gem=False)


EVENTS = {
    "action": _own_turn,
    "free_action": _own_turn,
    "any_time": _any_turn,
    "action_step": _any_turn,
    "receipt": _receipt,
    "turn_start": _turn_start,
    "after_action": lambda trial, ability: _roll_for(trial, ability, trial.random.choice(ability["during"])),
    "after_action_step": _after_action_step,
    "quest_completed": lambda trial, ability: _roll_for(
        trial, ability, "quest", trial.random.choice(["siege", "vigil"])
    ),
    "turn_end": _turn_end,
    "before_action": _before_action,
    "leave": _enter,
    "enter": _enter,
    "card_played": _card_played,
    "would_take_damage": _damage,
    "damage_taken": _damage,
    "scourge_rises": _scourge_rises,
    "would_spawn": _would_spawn,
    "would_be_defeated": _would_be_defeated,
}
"""The function that brings about each trigger but `always`."""
_SHOW_LATER = ("extra_actions", "skip_spawning", "skip_abominations", "prevent", "replace_quest")


def _check_rest_of_turn(trial, ability, event):
    """Check the effects that show only later in the turn, such as a skipped step."""
    engine, turn = trial.engine, trial.turn
    starts, engine.log.length = engine.rules.raw["first_listener"].copy(), 0
    engine.rules.raw["first_listener"] = 0
    engine.run_until(lambda: engine.state.depth == 1)
    has_fallen = turn.is_threatened and ability["when"] == "would_be_defeated"
    has_spawned = bool(engine.events(Logged.GHOUL) or engine.events(Logged.OVERRUN))
    assert (engine.chance.tally.defeats, has_spawned) == (has_fallen, turn.is_threatened and not has_fallen)
    assert engine.spaces_in(engine.state.quest_spaces) == {QUESTS[key] for key in turn.quests - {turn.completed}}
    actions = 0 if has_fallen and event.hero == turn.current else turn.actions
    engine.enemies("cave", abominations=max(1, engine.on("cave")[1]))
    assert engine.rest_of_turn() == (actions, turn.scourge_cards, turn.abominations_move and not turn.is_over)
    assert engine.state.actions_left == turn.actions_next_turn
    engine.rules.raw["first_listener"] = starts


def try_ability(trial, ability):
    """Bring the trigger about, and hold the engine to the reference. Return whether the ability changed anything."""
    engine, when = trial.engine, ability["when"]
    event = EVENTS[when](trial, ability)
    before = copy.deepcopy((trial.world, trial.turn))
    use, cost, world = Use(ability, trial, event), ability.get("cost", {}), trial.world
    is_due = (
        applies(ability, trial, event)
        and (not cost.get("health") or world.health[use.user] > cost["health"])
        and len(world.held(use.user, cost.get("icon"))) >= cost.get("cards", 0)
    )
    is_played, is_taken = when in ("any_time", "action_step"), when in ("action", "free_action")
    if is_played or is_taken:
        is_due = is_due and (is_played or use.can_start())
        assert not trial.is_real or ("use it" in engine.options()) == is_due
    else:
        assert not trial.is_real or engine.starts_ability() == is_due
    if not is_due:
        return False
    if is_played or is_taken or ability.get("optional"):
        engine.take("use it")
        engine.starts_ability()
        use.pay()
        before = copy.deepcopy((trial.world, trial.turn))
    if is_played or ability.get("only_if", {}).get("cards_played") or cost.get("cards"):
        use.act()
        before = copy.deepcopy((trial.world, trial.turn))
    use.run()
    if trial.is_real:
        engine.run_until(lambda: engine.has_ended_ability)
        found = engine.world()
        if when == "receipt":
            found.progress[trial.turn.completed] = TRACK
        assert found == trial.world
        assert engine.uses == use.is_counted
        assert bool(engine.state.spent & _OTHER_LIMIT) == trial.turn.has_spent_other
        shows_later = when == "would_be_defeated" or any(effect["do"] in _SHOW_LATER for effect in ability["effects"])
        if shows_later and not trial.world.defeats and not trial.world.lasting and not found.reward_in_hand:
            _check_rest_of_turn(trial, ability, event)
    return use.is_counted and before != (trial.world, trial.turn)
