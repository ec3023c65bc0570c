"""Every ability that the schema allows either acts as docs/effects.md says, or is refused with a fix that works.

The cases come from the schema, and the expectations from reference.py and standing.py. A word or a key that is added
to the vocabulary fails here until it has an expectation there.
"""

import functools
import itertools
import random
import re
import tomllib
import traceback

import pytest

from lichsim.api.queries import explanations
from lichsim.content.shapes import shape_of
from lichsim.errors import InputError
from lichsim.games.lich_king.content.vocabulary import ACTIVITIES, Ability, Condition, Cost, Effect
from lichsim.games.lich_king.engine.codes import Step
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king import reference
from tests.games.lich_king.staging import (
    BEARERS,
    EVENTS,
    StagedEngine,
    Trial,
    content_quickly_with,
    content_with,
    try_ability,
)
from tests.games.lich_king.standing import STANDING_TRIALS, try_standing
from tests.support import hazards_in

MOST_POSITIONS = 4000
"""How many random positions the reference may try, in search of one in which the ability acts."""
SLICES = 20
PLAIN_OPENINGS = [
    ("heroes", {"when": "action"}),
    ("heroes", {"when": "always", "during": ["quest"]}),
    ("heroes", {"when": "would_spawn"}),
    ("quests", {"when": "after_action", "during": ["quest"]}),
    ("rewards", {"when": "any_time"}),
]
"""The triggers with which every key of every effect is tried. All others get every `who` and `where`."""


def words_of(model, key):
    """Return the words that the schema allows for a key. For a place, that includes one space by name."""
    if names := shape_of(model).fields[key].names:
        return [*names.words, reference.NAMED_SPACE]
    schema = model.model_json_schema()["properties"][key]
    return next(option["enum"] for option in schema.get("anyOf", [schema]) if "enum" in option)


DOES, TRIGGERS = words_of(Effect, "do"), words_of(Ability, "when")
EFFECT_VALUES = {
    **{key: words_of(Effect, key) for key in ("who", "where", "around", "per")},
    **{key: [True] for key in ("optional", "unharmed", "from_top")},
    **{"amount": [2, 3, -1], "times": [2], "spaces": [1, 2], "quest": ["ruin"]},
}
ABILITY_VALUES = {
    **{key: words_of(Ability, key) for key in ("who", "where", "limit")},
    "only_if": [{"alone": True}, {"enemies": 2}, {"cards_played": 1}],
    **{"cost": [{"health": 2}], "optional": [True], "mid_rise": [True], "during": [["fight", "rest"]]},
}
LIMITS = {
    "none": (True, True),
    "once_a_chain": (True, True),
    "once_a_turn": (False, True),
    "once_a_game": (False, False),
}
"""Each limit says whether a used ability can be used again in the same turn, and whether in the next."""


def openings():
    """Yield each kind of bearer with each trigger, and each roll for the triggers that take one."""
    for source, when in itertools.product(BEARERS, TRIGGERS):
        yield source, {"when": when}
        if when in ("always", "after_action"):
            yield from ((source, {"when": when, "during": [roll]}) for roll in ACTIVITIES)


def tables_of(**choices):
    """Return a table for each way to give each key one of its values, or to leave it out."""
    rows = itertools.product(*([None, *values] for values in choices.values()))
    return [{key: value for key, value in zip(choices, row, strict=True) if value is not None} for row in rows]


def with_every_reach(does):
    """Return an effect with every pairing of the `who` and the `where` that it takes."""
    keys = {key: EFFECT_VALUES[key] for key in ("who", "where") if key in Effect(do=does).taken_keys}
    return [{"do": does, **table} for table in tables_of(**keys)]


def with_every_key(does):
    """Return an effect with each value of each key, even of those that it does not take."""
    keys = Effect(do=does).taken_keys
    tables = [{key: value} for key, values in EFFECT_VALUES.items() for value in values[: None if key in keys else 1]]
    if "around" in keys:
        tables += tables_of(around=["that_hero", "there"], where=["here", "connected", reference.NAMED_SPACE])
    return [{"do": does, **table} for table in tables]


def made_up_ability(seed):
    """Return a bearer and an ability with several effects, whose keys are drawn at random."""
    rng = random.Random(seed)
    source, opening = rng.choice(list(openings()))
    does = [word for word in DOES if (word in STANDING_TRIALS) == (opening["when"] == "always")]
    effects = [{"do": word} for word in rng.choices(does, k=rng.randint(2, 3))]
    for effect in effects:
        keys = [key for key in Effect(**effect).taken_keys if rng.random() < 0.4]
        effect |= {key: rng.choice(EFFECT_VALUES[key]) for key in keys}
    extras = {key: rng.choice(values) for key, values in ABILITY_VALUES.items() if rng.random() < 0.15}
    return source, {**extras, **opening, "effects": effects}


@functools.cache
def every_case():
    every_reach = [effect for does in DOES for effect in with_every_reach(does)]
    cases, every_key = [], every_reach + [effect for does in DOES for effect in with_every_key(does)]
    for source, opening in openings():
        is_plain = (source, opening) in PLAIN_OPENINGS
        cases += [(source, {**opening, "effects": [effect]}) for effect in (every_key if is_plain else every_reach)]
        tables = tables_of(**{key: ABILITY_VALUES[key] for key in ("who", "where")})
        tables += tables_of(only_if=ABILITY_VALUES["only_if"], who=["others"], where=["here"])
        tables += [{key: value} for key, values in ABILITY_VALUES.items() for value in values]
        for does, table in itertools.product(STANDING_TRIALS if opening["when"] == "always" else ["despair"], tables):
            cases.append((source, {**opening, **table, "effects": [{"do": does}]}))
    # Each effect that can be measured from a hero or a space, after each effect that can choose one.
    for first, second, around in itertools.product(DOES, DOES, ("that_hero", "there")):
        if (Effect(do=first).asks or first == "remove_ghouls") and "around" in Effect(do=second).taken_keys:
            chooser = {"who": "one"} if "who" in Effect(do=first).taken_keys else {}
            chooser |= {"where": "connected", "spaces": 1} if "spaces" in Effect(do=first).taken_keys else {}
            follower = {"who": "all"} if second in ("heal", "hurt") else {"amount": 2} if second == "spawn" else {}
            effects = [{"do": first, **chooser}, {"do": second, "around": around, **follower}]
            cases += [("heroes", {"when": when, "effects": effects}) for when in ("action", "turn_start")]
    return cases + [made_up_ability(seed) for seed in range(2000)]


def words_in(case):
    source, ability = case
    words = {(key, repr(value)) for key, value in ability.items() if key != "effects"} | {(source, ability["when"])}
    for effect in ability["effects"]:
        words |= {("effect", key, value) for key, value in effect.items()} | {(effect["do"], key) for key in effect}
    return words


def accepted(source, ability, build=content_quickly_with):
    """Return the ability once the lines that `check` suggests are pasted in, with its content."""
    refusal = None
    try:
        content = build(source, ability)
    except InputError as error:
        refusal = str(error)
    if refusal:
        reason, _, lines = refusal.partition(f"in [{source}.{BEARERS[source]}.abilities.it] write:\n")
        assert lines, f"The message gives no fix: {refusal}"
        ability = ability | tomllib.loads(lines)
        content = build(source, ability)
        assert hazards_in(GAME, content) == [], reason
    if hazards := hazards_in(GAME, content):
        ability = ability | tomllib.loads(re.search(r'limit = "\w+"', hazards[0])[0])
        content = build(source, ability)
        assert hazards_in(GAME, content) == []
    return ability, content


the_engine = functools.cache(StagedEngine)
_played = set()
"""Many refusals lead to the same ability, which need only be played once."""


def check_that_it_acts(source, written, build=content_quickly_with):
    ability, content = accepted(source, written, build)
    does = written["effects"][0]["do"]
    if len(written["effects"]) == 1 and (does != "replace_quest" or source == "quests"):
        assert does in [effect["do"] for effect in ability["effects"]], "The fix throws the effect away."
    if (key := (source, content.abilities[0].ability.model_dump_json())) in _played:
        return
    assert all(explanations(GAME, content).values())
    attempt, engine = try_standing if ability["when"] == "always" else try_ability, the_engine().playing(content)
    # The first position is played whatever happens in it, to show that the ability does nothing where it should not.
    for position in range(MOST_POSITIONS):
        seed = f"{ability} {position}"
        if position == 0 or attempt(Trial(random.Random(seed), source), ability):
            has_acted = attempt(Trial(random.Random(seed), source, engine), ability)
            if has_acted and position:
                _played.add(key)
                return
    pytest.fail(f"{ability} is accepted, and never acts.")


def check_all(cases, build):
    failures = []
    for source, ability in cases:
        try:
            check_that_it_acts(source, ability, build)
        except (AssertionError, InputError, pytest.fail.Exception) as failure:
            failures.append(f"{source} {ability}\n{''.join(traceback.format_exception(failure, limit=-1)[1:])}")
    assert not failures, f"{len(failures)} of {len(cases)} cases fail:\n" + "\n".join(failures[:10])


def test_every_word_and_every_key_has_an_expectation():
    active = {name.removeprefix("do_") for name in vars(reference.Use) if name.startswith("do_")}
    assert set(DOES) == active | set(STANDING_TRIALS)
    assert set(TRIGGERS) == {"always", *EVENTS}
    for key, known in {"who": reference.WHO, "where": reference.PLACES, "around": reference.AROUND}.items():
        assert set(EFFECT_VALUES[key]) == set(known)
    assert (set(EFFECT_VALUES["per"]), set(ABILITY_VALUES["limit"])) == (set(reference.PER), set(LIMITS))
    assert set(Effect.model_fields) == {"do", *EFFECT_VALUES}
    assert set(Ability.model_fields) == {"name", "standing", "standing_of", "when", "effects", *ABILITY_VALUES}
    assert set(Condition.model_fields) == {key for table in ABILITY_VALUES["only_if"] for key in table}
    assert set(Cost.model_fields) == {"health"}


def test_a_sample_with_every_word_acts_or_is_refused_with_a_fix_that_works():
    cases, sample, seen = random.Random(0).sample(every_case(), len(every_case())), [], set()
    for case in cases:
        if not words_in(case) <= seen:
            sample.append(case)
            seen |= words_in(case)
    check_all(sample, content_with)


@pytest.mark.slow
@pytest.mark.parametrize("part", range(SLICES))
def test_every_ability_acts_or_is_refused_with_a_fix_that_works(part):
    size = -(-len(every_case()) // SLICES)
    check_all(every_case()[part * size : (part + 1) * size], content_quickly_with)


@pytest.mark.parametrize("limit", ABILITY_VALUES["limit"])
@pytest.mark.parametrize("when", ["action", "enter"])
def test_a_limit_holds_for_as_long_as_it_says(when, limit):
    ability, content = accepted("heroes", {"when": when, "limit": limit, "effects": [{"do": "despair"}]})
    engine, trial = the_engine().playing(content), Trial(random.Random(0), "heroes")
    trial.turn.current, trial.turn.actions = "ann", 4
    engine.stage(trial.world, trial.turn, has_gem=False)

    def acts():
        despair, wanted = engine.state.despair, "use it" if when == "action" else "move "
        engine.do(*[name for name in engine.options() if name.startswith(wanted)][:1])
        return engine.state.despair > despair

    assert acts()
    again = acts()
    engine.state.stack[0].step = Step.BEGIN_TURN
    engine.run_step()
    assert (again, acts()) == LIMITS[ability["limit"]]
