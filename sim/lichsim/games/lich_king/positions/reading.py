"""Turns the keys of a position file into a state, and refuses what no game can reach."""

import logging

from lichsim.api.positions import Things, actions_left, under
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.content.validation import validate
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE, allocate
from lichsim.errors import InputError
from lichsim.games.lich_king.build import build_rules
from lichsim.games.lich_king.content.schema import SOLO_HEROES, Content
from lichsim.games.lich_king.engine.board import add_abominations, add_ghouls
from lichsim.games.lich_king.engine.cards import add_cards, remove_reward, take_reward
from lichsim.games.lich_king.engine.codes import ALL, Stat, Step
from lichsim.games.lich_king.engine.quests import lay_out_quest
from lichsim.games.lich_king.engine.rewards import hand_limit, hero_over_hand_limit
from lichsim.games.lich_king.engine.stack import push
from lichsim.games.lich_king.engine.standing import grant, standing_here
from lichsim.games.lich_king.engine.state import Chance, State
from lichsim.games.lich_king.options import Options, scenarios
from lichsim.games.lich_king.positions.decks import build_hero_deck, build_scourge_deck, refuse_extra_copies
from lichsim.games.lich_king.positions.keys import Components, Lasting, Position, all_heroes
from lichsim.text import counted

logger = logging.getLogger("lichsim")


def read(content: Content, written: Position) -> tuple[Scenario, State]:
    """Return the scenario and the state that a position file describes. Raises InputError if they are impossible."""
    scenario = _scenario_of(content, written)
    reader = _Reader(content, scenario, written)
    return scenario, reader.read()


def _scenario_of(content: Content, written: Position) -> Scenario:
    """Return the scenario whose lineup is the position's heroes, in their order of play."""
    with under("heroes"):
        lineup = [all_heroes(content).key(hero.name) for hero in written.heroes]
    players = written.players or len(lineup)
    if len(lineup) != (wanted := SOLO_HEROES if players == 1 else players):
        raise InputError(f"players = {players} needs {wanted} [[heroes]], not {len(lineup)}. List each hero.")
    with under("difficulty"):
        levels = {key: level.also_called for key, level in content.difficulties.items()}
        difficulty = Things("difficulty", levels).key(written.difficulty)
    with under("rewards"):
        every_reward = Things("reward", {key: [reward.name] for key, reward in content.rewards.items()})
        rewards = list(map(every_reward.key, written.rewards))
    options = {"heroes": [lineup], "players": players, "difficulty": difficulty, "rewards": rewards, "seating": "fixed"}
    return scenarios(content, validate(Options, options))[0]


class _Reader:
    """Fills in a state, one part of the table after another."""

    def __init__(self, content: Content, scenario: Scenario, written: Position) -> None:
        self.content, self.written = content, written
        self.rules = build_rules(content, scenario)
        self.names = Components(content, scenario, self.rules)
        self.state, self.chance = allocate(State), allocate(Chance)

    def read(self) -> State:
        state, rules, written = self.state, self.rules, self.written
        state.raw["quest"] = state.raw["reward_holder"] = NONE
        if written.despair >= rules.despair_limit:
            raise InputError(f"despair: the game is lost at {rules.despair_limit}, so there is nothing left to decide.")
        state.despair = written.despair
        with under("quests"):
            self._lay_out_quests()
        self._place_enemies()
        with under("strongholds"):
            self._place_strongholds()
        self._seat_heroes()
        self._account_for_rewards()
        drawn = build_hero_deck(state, self.names, written)
        build_scourge_deck(state, self.names, written)
        with under("lich_king"):
            self._place_lich_king()
        for lasting in written.lasting:
            with under("lasting"):
                self._grant(lasting)
        with under("used"):
            self._spend_abilities()
        self._begin_acting(written.turn or drawn // rules.hero_draws + 1)
        return state

    def _open_space(self, text: str) -> int:
        """Return the number of a space that a piece can stand on."""
        space = self.names.spaces.number(text)
        if space == self.rules.citadel and not self.state.citadel_open:
            raise InputError(f"nothing can be on {self.names.spaces.name(space)} until the other quests are complete.")
        return space

    def _lay_out_quests(self) -> None:
        """Lay out the quests under way. A region without one has been completed, and so has a full track."""
        state, rules, quests = self.state, self.rules, self.names.quests
        by_region: dict[int, tuple[int, int]] = {}
        for quest, progress in zip(quests.distinct(self.written.quests), self.written.quests.values(), strict=True):
            row, region = rules.quests[quest], rules.region[rules.quests[quest].space]
            if progress > row.length:
                raise InputError(f"the track of {quests.name(quest)} has {row.length} icons, not {progress}.")
            if progress == row.length and row.space == rules.citadel:
                raise InputError(f"{quests.name(quest)} is complete, so the game is won.")
            if progress < row.length and by_region.setdefault(region, (quest, progress))[0] != quest:
                other = quests.name(by_region[region][0])
                raise InputError(f"{other} and {quests.name(quest)} are in one region, which has one quest at a time.")
        last = by_region.pop(rules.region_count, (lowest_bit(rules.quest_pool[rules.region_count]), 0))
        if by_region and last[1] > rules.starting_progress:
            raise InputError(f"{quests.name(last[0])} cannot advance until the other quests are complete.")
        state.citadel_open = not by_region
        for region, (quest, progress) in (by_region or {rules.region_count: last}).items():
            lay_out_quest(state, rules, self.chance, region, quest)
            state.progress[region] = max(progress, rules.starting_progress)

    def _figures(self, written: dict[str, int], supply: int, word: str) -> dict[int, int]:
        """Return the figures of one kind by space, once they are known to fit the supply."""
        self.names.spaces.distinct(written)
        if (total := sum(written.values())) > supply:
            raise InputError(f"that is {counted(total, word)}, and the game has {supply}.")
        return {self._open_space(text): count for text, count in written.items() if count}

    def _place_enemies(self) -> None:
        state, rules = self.state, self.rules
        state.ghoul_supply, state.abomination_supply = rules.ghouls, rules.abominations
        with under("ghouls"):
            for space, ghouls in self._figures(self.written.ghouls, rules.ghouls, "ghoul").items():
                if ghouls > rules.ghouls_per_space:
                    name = self.names.spaces.name(space)
                    raise InputError(f"{name} has {ghouls}, and a space holds at most {rules.ghouls_per_space}.")
                add_ghouls(state, rules, space, ghouls)
        with under("abominations"):
            for space, count in self._figures(self.written.abominations, rules.abominations, "abomination").items():
                add_abominations(state, space, count)

    def _place_strongholds(self) -> None:
        state, rules, content = self.state, self.rules, self.content
        spaces = self.names.spaces.distinct(self.written.strongholds)
        if len(spaces) > rules.strongholds:
            raise InputError(f"that is {counted(len(spaces), 'stronghold')}, and the game has {rules.strongholds}.")
        # A quest that takes another's place can come to lie under a stronghold.
        has_follow_ups = any(map(content.follow_ups, content.quests))
        for space in spaces:
            if space == rules.citadel or (has(state.quest_spaces, space) and not has_follow_ups):
                raise InputError(f"none can be built on {self.names.spaces.name(space)}, which has a quest.")
            state.strongholds |= 1 << space

    def _seat_heroes(self) -> None:
        """Place the heroes, and give them their cards and rewards. The first is the one whose turn it is."""
        state, rules, names = self.state, self.rules, self.names
        hands = []
        for hero, written in enumerate(self.written.heroes):
            with under(names.heroes.name(hero)):
                state.next_hero[hero], state.saved_actions[hero] = (hero + 1) % rules.hero_count, written.saved_actions
                state.position[hero] = self._open_space(written.space) if written.space else rules.start_space[hero]
                state.health[hero] = written.health or rules.max_health[hero]
                if state.health[hero] > rules.max_health[hero]:
                    raise InputError(f"health is {written.health}, and this hero has at most {rules.max_health[hero]}.")
                hands.append(list(map(names.held.number, written.hand)))
        refuse_extra_copies(names, [card for hand in hands for card in hand if card < rules.card_types], "the hands")
        for hero, hand in enumerate(hands):
            for card in hand:
                if card < rules.card_types:
                    add_cards(state, rules, hero, card, 1)
                else:
                    self._take_reward(hero, card - rules.card_types)

    def _take_reward(self, hero: int, reward: int) -> None:
        name = self.names.rewards.name(reward)
        if self.state.reward_holder[reward] != NONE:
            raise InputError(f"the reward {name} is listed twice, and there is one such card. Keep one.")
        if not has(self.rules.reward_pool, reward):
            raise InputError(f"the reward {name} is not among those that `rewards` lists. Add it there.")
        take_reward(self.state, self.rules, hero, reward)

    def _account_for_rewards(self) -> None:
        state, rules, rewards = self.state, self.rules, self.names.rewards
        with under("rewards_played"):
            for reward in rewards.distinct(self.written.rewards_played):
                if not has(rules.reward_cards, reward):
                    raise InputError(f"{rewards.name(reward)} is never played. List it in the hand of its hero.")
                self._take_reward(0, reward)
                remove_reward(state, rules, reward)
        with under("rewards_recovered"):
            state.rewards_recovered = rewards.mask(self.written.rewards_recovered)
        taken = sum(state.reward_holder[reward] != NONE for reward in range(len(rewards.keys)))
        completed = sum(state.quest[region] == NONE for region in range(rules.region_count))
        if taken > completed:
            raise InputError(
                f"the heroes hold or have played {counted(taken, 'reward')}, with {counted(completed, 'quest')} "
                "complete. Each quest gives one. Take a completed quest out of [quests]."
            )

    def _place_lich_king(self) -> None:
        state, rules, text = self.state, self.rules, self.written.lich_king
        regions = self.content.regions
        spaces = {f"on {key}": [key, space.name] for key, space in self.content.spaces.items()}
        if text is not None:
            number = Things("region or space", {region: [] for region in regions} | spaces).number(text)
            state.lich_king = number if number < len(regions) else rules.region[number - len(regions)]
        elif state.citadel_open:
            state.lich_king = rules.region_count
        else:
            state.lich_king = rules.region[max(range(rules.space_count), key=lambda space: state.ghouls[space])]
            state.lich_king %= rules.region_count
            logger.warning("lich_king is not given, so he is taken to be in the %s region.", regions[state.lich_king])
        if (state.lich_king == rules.region_count) != bool(state.citadel_open):
            raise InputError("he is in the citadel once the other quests are complete, and not before. Check [quests].")

    def _grant(self, lasting: Lasting) -> None:
        names = self.names
        effects = names.lasting_effects(names.abilities.number(lasting.ability))
        if lasting.effect > len(effects):
            raise InputError(f"{lasting.ability} has {counted(len(effects), 'effect')} with a duration.")
        effect, owner = effects[lasting.effect - 1], names.heroes.number(lasting.granted_by or names.heroes.keys[0])
        amount = effect.amount if lasting.amount is None else lasting.amount
        grant(self.state, self.rules, self.chance, effect, owner, names.heroes.mask(lasting.heroes), amount)
        if self.state.outcome != Outcome.PLAYING:
            raise InputError("more effects are listed than can be in force at once.")

    def _spend_abilities(self) -> None:
        state, abilities = self.state, self.names.abilities
        for number in map(abilities.number, self.written.used):
            bits = self.rules.abilities[self.names.ability_numbers[number]].limit_bits
            unspent = bits & ~state.spent
            if bits and not unspent:
                raise InputError(f"{abilities.name(number)} is listed more often than its limit allows.")
            state.spent |= unspent & -unspent

    def _begin_acting(self, turn: int) -> None:
        state, rules, written = self.state, self.rules, self.written
        for hero in range(rules.hero_count):
            size, limit = state.hand_size[rules.hand_of[hero]], hand_limit(state, rules, hero)
            # A hand that was dealt over the limit is not checked until its hero draws.
            is_checked = size > rules.starting_hand and state.types_held[rules.hand_of[hero]] and not hero * rules.solo
            if (is_checked and size > limit) or hero_over_hand_limit(state, rules) == hero:
                name = self.names.heroes.name(hero)
                raise InputError(f"{name}: the hand has {size} cards, and the limit is {limit}. Discard first.")
        actions = max(0, min(rules.actions + standing_here(state, rules, Stat.ADD_ACTIONS, 0), ALL))
        state.turn, state.acting = turn, True
        state.actions_left = actions_left(written.actions_left, actions)
        state.skip_spawning, state.skip_abominations = "spawning" in written.skipped, "abominations" in written.skipped
        push(state, Step.ACTIONS, 0, NONE, 0)
