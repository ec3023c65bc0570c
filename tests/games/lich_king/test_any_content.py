"""Any content that passes `check` plays to the end, with bounds checks on."""

import random
import re

import pytest

from lichsim.api.queries import explanations
from lichsim.constants import Outcome
from lichsim.content.overlay import Layer
from lichsim.content.provenance import plays_as
from lichsim.content.reading import parse_toml
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.experiment.content_files import content_file
from lichsim.games.lich_king.content.ability_checks import first_fault
from lichsim.games.lich_king.content.effect_words import EFFECTS
from lichsim.games.lich_king.content.schema import Bearer, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Ability, Effect
from lichsim.games.lich_king.content.words import ACTIVITIES, DURATIONS, EVENTS, PLAYED, TAKEN
from lichsim.games.lich_king.engine.codes import Source
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.reference import NAMED_SPACE
from tests.games.lich_king.test_vocabulary import ABILITY_VALUES, EFFECT_VALUES
from tests.support import hazards_in, simulator_for

BOXED = GAME.boxed_content
STANDING = [does for does in EFFECTS if Effect(do=does).is_standing]
ACTIVE = [does for does in EFFECTS if does not in (*STANDING, "replace_quest")]


class Designer(random.Random):
    """Makes up content from the whole vocabulary, with a taste for extremes."""

    def number(self, low, high):
        return self.choice(
            [low, high, *(min(high, low + self.randrange(4)) for _ in range(4)), self.randint(low, high)]
        )

    def some(self, chance, **makers):
        return {key: make() for key, make in makers.items() if self.random() < chance}

    def value(self, choices, spaces):
        """Return one of the values that test_vocabulary.py tries, with this content's names in place of its own."""
        names = {NAMED_SPACE: self.choice(spaces), "ann": "jaina", "bob": "thrall"}

        def renamed(value):
            if isinstance(value, dict):
                return {key: renamed(inner) for key, inner in value.items()}
            return list(map(renamed, value)) if isinstance(value, list) else names.get(value, value)

        return renamed(self.choice(choices))

    def effect(self, words, spaces):
        does = self.choice(words)
        makers = {key: lambda key=key: self.value(EFFECT_VALUES[key], spaces) for key in Effect(do=does).taken_keys}
        extremes = {
            "amount": lambda: self.choice([self.number(0, 12), self.number(0, 98), "all", -1, -98]),
            **dict.fromkeys(("times", "spaces", "bonus"), lambda: self.number(1, 98)),
        }
        makers |= {key: make for key, make in extremes.items() if key in makers}
        usual = {key: makers.pop(key) for key in ("who", "where", "amount") if key in makers}
        return {"do": does, **self.some(0.45, **usual), **self.some(0.15, **makers)}

    def ability(self, content, source, key, is_card=False):
        spaces = list(content.spaces)
        triggers = ["always", "always", *(when for when in EVENTS if when != "receipt" or source is Source.REWARD)]
        if source is not Source.QUEST:
            triggers += TAKEN * 2
        if source is Source.QUEST and not content.region_of(key):
            triggers.remove("quest_completed")
        when = self.choice(PLAYED if is_card else triggers)
        for _ in range(10_000):
            lasts = when != "always" and self.random() < 0.3
            words = STANDING if when == "always" else STANDING + ACTIVE if lasts else [*ACTIVE, "or", "choose_hero"]
            ability = {"when": when, "effects": [self.effect(words, spaces) for _ in range(self.number(1, 4))]}
            makers = {key: lambda key=key: self.value(ABILITY_VALUES[key], spaces) for key in ABILITY_VALUES}
            ability |= self.some(0.08, **makers) | self.some(
                0.4, **{key: makers[key] for key in ("who", "where", "limit")}
            )
            ability |= self.some(0.4, during=lambda: self.sample(ACTIVITIES, self.randint(1, 2)))
            ability |= {"duration": self.choice(list(DURATIONS))} if lasts else {}
            try:
                placed = PlacedAbility(source, key, Bearer(name=key), "new", validate(Ability, ability))
            except InputError:
                continue
            if not first_fault(content, placed):
                return ability
        raise AssertionError(f"No ability with when = {when} is accepted for {key}.")

    def board(self):
        size = self.choice([12, 62, self.randint(12, 62)])
        keys, regions, links = [f"s{number}" for number in range(size)], self.randint(1, 6), self.choice([1, 2, 61])
        spaces = {
            key: {
                "name": key,
                "region": f"r{number % regions}",
                "connected_to": self.sample(keys[:number], min(number, links)),
            }
            for number, key in enumerate(keys)
        }
        del spaces[keys[-1]]["region"]
        quests = {key: {"name": key, "space": key, "damage": 1, "track": "FDTH"} for key in [*keys[:regions], keys[-1]]}
        heroes = {hero: {"starts_at": self.choice(keys[:-1])} for hero in BOXED.heroes}
        return {"remove": ["spaces", "quests"], "spaces": spaces, "quests": quests, "heroes": heroes}

    def changes(self, content):
        for key, value in content.numbers.model_dump().items():
            if type(value) is int and self.random() < 0.12:
                yield {"numbers": {key: self.number(0, self.choice([12, 98]))}}
        for key in ("scourge_rates", "starting_hands", "starting_ghouls"):
            if self.random() < 0.2:
                yield {"numbers": {key: [self.number(0, self.choice([3, 12])) for _ in range(5)]}}
        if self.random() < 0.3:
            faces = [{"successes": self.number(0, 6), "blocks": self.number(0, 6)} for _ in range(self.number(1, 20))]
            yield {"dice": {"count": self.number(1, 6), "faces": faces}}
        for number in range(self.choice([0, 0, 10])):
            card = {"icon": self.choice(["fight", "defend", "travel", "heal"]), "value": self.number(1, 12)}
            yield {"cards": {f"c{number}": {"name": f"C{number}", "count": self.number(0, 68), **card}}}
        yield {"difficulties": {"normal": {"piles": self.number(1, 12), "stronghold_piles": [1]}}}
        for source, table in zip(Source, ("heroes", "quests", "rewards"), strict=True):
            keys = list(getattr(content, table))
            for key in self.sample(keys, min(len(keys), self.randint(1, 5))):
                is_card = source is Source.REWARD and self.random() < 0.5
                abilities = {
                    f"a{number}": self.ability(content, source, key, is_card) for number in range(self.number(1, 4))
                }
                more = {"heroes": {"health": self.number(1, 98)}, "quests": {"damage": self.number(0, 12)}}.get(
                    table, {}
                )
                yield {table: {key: {"abilities": {"remove": True} if source is Source.REWARD else {}}}}
                yield {
                    table: {
                        key: {"abilities": abilities, **self.some(0.3, **{k: lambda v=v: v for k, v in more.items()})}
                    }
                }

    def content(self):
        """Return made-up content. Changes that `check` would refuse are dropped."""
        content = GAME.content_with([Layer(self.board())]) if self.random() < 0.3 else BOXED
        for changes in self.changes(content):
            try:
                changed = GAME.content_with([Layer(changes)], content)
            except InputError:
                continue
            content = content if hazards_in(GAME, changed) else changed
        return content


def unfinished_games(seed):
    """Play made-up content, and return how many games each policy failed to finish."""
    designer = Designer(seed)
    content = designer.content()
    players = designer.randint(1, 5)
    options = {"players": players, "heroes": designer.sample(list(content.heroes), players if players > 1 else 3)}
    assert all(explanations(GAME, content).values())
    text = content_file(GAME, content, [])
    assert plays_as(GAME.content_with([Layer(parse_toml(text, "it"))])) == plays_as(content)
    capped = {}
    for policy, games in (("random", 60), ("heuristic", 30), ("expert", 2)):
        simulator = simulator_for(GAME, policy, content, **options)
        if count := (simulator.play(seed, 0, games)["outcome"] == Outcome.CAPPED).sum():
            capped[policy] = count
        assert next(GAME.presenter.narrate(content, simulator.scenario, simulator.record(seed, 0)[1])) == "Set-up"
    return capped


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(4, 300))])
def test_content_that_passes_check_plays_to_the_end(seed):
    assert unfinished_games(seed) == {}


def ability_of(table, key, when, *effects, **more):
    return {table: {key: {"abilities": {"extra": {"when": when, "effects": list(effects), **more}}}}}


@pytest.mark.parametrize(
    ("changes", "hazard"),
    [
        (ability_of("heroes", "jaina", "would_spawn", {"do": "spawn"}), "jaina.abilities.extra: it may trigger itself"),
        (
            ability_of("heroes", "jaina", "enter", {"do": "fight"})
            | ability_of("quests", "ulduar", "after_action", {"do": "move"}, during="fight"),
            "may trigger itself, through .*extra, without end",
        ),
        (ability_of("heroes", "jaina", "free_action", {"do": "heal"}), "a turn never ends"),
        (ability_of("heroes", "jaina", "turn_end", {"do": "despair", "amount": -2}), "a game never ends"),
        (ability_of("heroes", "jaina", "action", {"do": "extra_actions", "amount": 2}), "a turn never ends"),
        (ability_of("heroes", "jaina", "enter", {"do": "take_discards"}), "a turn never ends"),
        (ability_of("heroes", "jaina", "enter", {"do": "extra_actions"}, cost={"health": 1}), "a turn never ends"),
        (
            ability_of("heroes", "jaina", "free_action", {"do": "move"}, cost={"health": 1})
            | ability_of("quests", "ulduar", "enter", {"do": "heal"}),
            "a turn never ends",
        ),
        ({"numbers": {"despair_limit": 98, "hero_draws": 1}, "cards": {"heal": {"count": 78}}}, "Give 70 or less"),
    ],
)
def test_check_finds_what_may_never_end(changes, hazard):
    (found,) = hazards_in(GAME, GAME.content_with([Layer(changes)]))
    assert re.search(hazard, found)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        ability_of("heroes", "jaina", "would_spawn", {"do": "spawn"}, limit="once_a_chain"),
        ability_of("heroes", "jaina", "enter", {"do": "move", "who": "another"}),
        ability_of("quests", "ulduar", "would_spawn", {"do": "spawn", "where": "connected"}),
        ability_of("heroes", "jaina", "free_action", {"do": "damage_enemies"}),
        ability_of("heroes", "jaina", "damage_taken", {"do": "hurt"}),
        ability_of("heroes", "jaina", "free_action", {"do": "heal"}, cost={"cards": 1}),
        ability_of("heroes", "jaina", "free_action", {"do": "move"}, cost={"health": 1}),
    ],
)
def test_check_passes_what_must_end(changes):
    assert hazards_in(GAME, GAME.content_with([Layer(changes)])) == []
