"""Every ability that the schema allows either acts as docs/effects.md says, or is refused with a fix that works.

The cases come from the schema, and the expectations from the reference modules and standing.py. A word or a key that is
added to the vocabulary fails here until it has an expectation there.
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
from lichsim.games.lich_king.content.vocabulary import Ability, Condition, Cost, Effect
from lichsim.games.lich_king.content.words import ACTIVITIES, FEATURES
from lichsim.games.lich_king.engine.codes import Step
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king import reference, reference_effects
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

MOST_POSITIONS = 1500
"""How many random positions the reference may try, in search of one in which the ability acts."""
SLICES = 20
PLAIN_OPENINGS = [
    ("heroes", {"when": "action"}),
    ("heroes", {"when": "always", "during": ["quest"]}),
    ("heroes", {"when": "would_spawn"}),
    ("quests", {"when": "after_action", "during": ["quest"]}),
    ("rewards", {"when": "any_time"}),
    ("heroes", {"when": "would_take_damage", "who": "all"}),
]
"""The triggers with which every key of every effect is tried. All others get each `who` and `where`."""


def words_of(model, key):
    """Return the words that the schema allows for a key. For a place, that includes one space by name."""
    if names := shape_of(model).fields[key].names:
        return [*names.words, reference.NAMED_SPACE]
    schema = model.model_json_schema()["properties"][key]
    return next(option["enum"] for option in schema.get("anyOf", [schema]) if "enum" in option)


DOES, TRIGGERS = words_of(Effect, "do"), words_of(Ability, "when")
CONDITIONS = [
    *({key: True} for key in ("alone", "own_actions")),
    *({key: 1} for key in ("abominations", "cards_held", "cards_played", "blocks", "enemies_removed", "despair")),
    *({key: 2} for key in ("enemies", "ghouls", "successes")),
    *({key: 35} for key in ("health_at_most", "their_health_at_most")),
    {"heroes": ["ann", "bob"]},
    *({"on": [word]} for word in (*FEATURES, reference.NAMED_SPACE)),
]
EFFECT_VALUES = {
    **{key: words_of(Effect, key) for key in ("who", "where", "around", "per", "having", "to", "deck")},
    **{key: [True] for key in ("optional", "unharmed", "from_top", "other", "split", "from_bottom", "reorder")},
    **{"amount": [2, 3, -1], "times": [2], "spaces": [1, 2], "quest": ["ruin"], "every": [2], "bonus": [2, -1]},
    **{"take": [1], "bury": [1, 2], "icon": [["travel"]], "heroes": [["ann", "bob"]], "during": [["quest"]]},
    **{"only_if": [{"enemies": 2}], "unless": [{"health_at_most": 35}]},
}
ABILITY_VALUES = {
    **{key: words_of(Ability, key) for key in ("who", "where", "limit", "duration", "around")},
    **{"only_if": CONDITIONS, "unless": CONDITIONS[:3]},
    "cost": [{"health": 2}, {"cards": 1}, {"cards": 1, "icon": ["travel"]}, {"actions": 2}],
    **{"optional": [True], "mid_rise": [True], "during": [["fight", "rest"]], "icon": [["fight", "travel"]]},
}
LIMITS = {
    "none": (4, 4, 4),
    "once_a_chain": (4, 4, 4),
    "twice_a_turn": (2, 2, 2),
    "once_a_turn": (1, 1, 1),
    "once_a_round": (1, 0, 1),
    "three_times_a_game": (3, 0, 0),
    "twice_a_game": (2, 0, 0),
    "once_a_game": (1, 0, 0),
}
"""How many of four tries each limit allows in a first turn, in the next, and in the first of the next round."""


def openings():
    """Yield each kind of bearer with each trigger, and each roll for the triggers that take one."""
    for source, when in itertools.product(BEARERS, TRIGGERS):
        yield source, {"when": when}
        if when in ("always", "before_action", "after_action"):
            yield from ((source, {"when": when, "during": [roll]}) for roll in ACTIVITIES)


def tables_of(**choices):
    """Return a table for each way to give each key one of its values, or to leave it out."""
    rows = itertools.product(*([None, *values] for values in choices.values()))
    return [{key: value for key, value in zip(choices, row, strict=True) if value is not None} for row in rows]


def with_every_reach(does):
    """Return an effect with each `who` and each `where` that it takes. A few effects get every pairing of the two."""
    keys = {key: EFFECT_VALUES[key] for key in ("who", "where") if key in Effect(do=does).taken_keys}
    if does in STANDING_TRIALS and does != "add_blocks":
        return [{"do": does}]
    tables = tables_of(**keys)
    return [{"do": does, **table} for table in tables if len(table) < 2 or does in ("heal", "hurt", "move", "fight")]


def with_every_key(does):
    """Return an effect with each value of each key, even of those that it does not take."""
    keys = Effect(do=does).taken_keys
    tables = [{key: value} for key, values in EFFECT_VALUES.items() for value in values[: None if key in keys else 1]]
    if "around" in keys:
        tables += tables_of(around=["that_hero", "there"], where=["here", "connected", reference.NAMED_SPACE])
    if "per" in keys:
        tables += [{"per": "card_held", "icon": ["travel"]}, {"per": "missing_health", "every": 2}]
    if does == "look":
        tables += tables_of(
            amount=[4], deck=["hero"], take=[1], bury=[1], reorder=[True], from_bottom=[True], optional=[True]
        )
    if does in ("remove_ghouls", "spawn", "remove_enemies"):
        tables += tables_of(amount=[3], where=["nearby", "group", "any_region"], spaces=[2], split=[True])
    return [{"do": does, **table} for table in tables]


def made_up_ability(seed):
    """Return a bearer and an ability with several effects, whose keys are drawn at random."""
    rng = random.Random(seed)
    source, opening = rng.choice(list(openings()))
    does = [word for word in DOES if word not in STANDING_TRIALS] + ["or", "or", "choose_hero", "roll", "add_blocks"]
    if opening["when"] == "always":
        trial = rng.choice(list(STANDING_TRIALS.values()))
        does = [word for word in DOES if STANDING_TRIALS.get(word) is trial]
    effects = [{"do": word} for word in rng.choices(does, k=rng.randint(2, 4))]
    for effect in effects:
        taken = Effect(**effect).taken_keys
        keys = [key for key in taken if rng.random() < (0.4 if key in ("who", "where", "amount") else 0.12)]
        effect |= {key: rng.choice(EFFECT_VALUES[key]) for key in keys}
    extras = {key: rng.choice(values) for key, values in ABILITY_VALUES.items() if rng.random() < 0.08}
    return source, {**extras, **opening, "effects": effects}


@functools.cache
def every_case():
    every_reach = [effect for does in DOES for effect in with_every_reach(does)]
    cases, every_key = [], every_reach + [effect for does in DOES for effect in with_every_key(does)]
    for source, opening in openings():
        is_plain = (source, opening) in PLAIN_OPENINGS
        # Each opening has each effect, and a different share of the ways to aim it.
        rng = random.Random(f"{source} {opening}")
        for effect in every_key if is_plain else every_reach:
            is_its_home = is_plain and opening["when"] == ("always" if effect["do"] in STANDING_TRIALS else "action")
            if is_its_home or len(effect) == 1 or rng.random() < 0.08:
                cases.append((source, {**opening, "effects": [effect]}))
        tables = tables_of(**{key: ABILITY_VALUES[key] for key in ("who", "where")})
        tables += tables_of(only_if=ABILITY_VALUES["only_if"][:3], who=["others"], where=["here"])
        tables += [{key: value} for key, values in ABILITY_VALUES.items() for value in values]
        for does, table in itertools.product(STANDING_TRIALS if opening["when"] == "always" else ["despair"], tables):
            if does == "despair" or rng.random() < 0.25:
                cases.append((source, {**opening, **table, "effects": [{"do": does}]}))
    for condition in CONDITIONS:
        effects = [{"do": "fight", "optional": True}, {"do": "despair", "only_if": condition}]
        cases.append(("heroes", {"when": "after_action", "during": ["quest"], "who": "all", "effects": effects}))
    # In a quest's action, the quest's space and that of the hero who acts may differ.
    for does, key in (("spawn", "around"), ("move_ghouls", "to")):
        effects = [{"do": does, key: word} for word in ("that_hero", "there")]
        cases += [("quests", {"when": "action", "where": "nearby", "effects": [effect]}) for effect in effects]
    # Each effect as an option, and as what is repeated for each hero.
    for does in (word for word in DOES if word not in ("either", "or")):
        lists = [
            [{"do": does}, {"do": "or"}, {"do": "despair"}],
            [{"do": "despair"}, {"do": "either", "optional": True}, {"do": does}],
        ]
        follower = {"do": does, "who" if "who" in Effect(do=does).taken_keys else "around": "that_hero"}
        lists += [[{"do": "choose_hero", **how}, follower] for how in ({"who": "all"}, {"times": 2})]
        cases += [("heroes", {"when": "action", "effects": effects}) for effects in lists]
    # Each effect that can be measured from a hero or a space, after each effect that can choose one.
    for first, second, around in itertools.product(DOES, DOES, ("that_hero", "there")):
        is_follower = "around" in Effect(do=second).taken_keys and second not in STANDING_TRIALS
        if (Effect(do=first).asks or first == "remove_ghouls") and is_follower:
            chooser = {"who": "one"} if "who" in Effect(do=first).taken_keys else {}
            chooser |= {"where": "connected", "spaces": 1} if "spaces" in Effect(do=first).taken_keys else {}
            follower = {"who": "all"} if second in ("heal", "hurt") else {"amount": 2} if second == "spawn" else {}
            effects = [{"do": first, **chooser}, {"do": second, "around": around, **follower}]
            cases += [
                ("heroes", {"when": when, "effects": effects})
                for when in [random.Random(first + second).choice(["action", "turn_start"])]
            ]
    return cases + [made_up_ability(seed) for seed in range(3000)]


def words_in(case):
    source, ability = case
    words = {(key, repr(value)) for key, value in ability.items() if key != "effects"} | {(source, ability["when"])}
    for effect in ability["effects"]:
        words |= {("effect", key, repr(value)) for key, value in effect.items()}
        words |= {(effect["do"], key) for key in effect if key in Effect(do=effect["do"]).word.keys[:3]}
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
        taken_out = re.findall(r"# Take out '(\w+)'", lines)
        ability = {key: value for key, value in (ability | tomllib.loads(lines)).items() if key not in taken_out}
        content = build(source, ability)
        assert hazards_in(GAME, content) == [], reason
    if hazards := hazards_in(GAME, content):
        ability = ability | tomllib.loads(re.search(r'limit = "\w+"', hazards[0])[0])
        content = build(source, ability)
        assert hazards_in(GAME, content) == []
    return ability, content


the_engine = functools.cache(StagedEngine)
_NARROWING_KEYS = {"only_if", "unless", "having", "deck"}
_played = set()
"""Many refusals lead to the same ability, which need only be played once."""


def _needs_a_rare_position(ability):
    """Return whether an ability with one effect can act in a real game, but not in the positions that are staged."""
    effect = ability["effects"][0]
    # Only another ability could have this hero act in a turn that is not their own.
    is_out_of_turn = effect.get("who") == "current" and ("where" in effect or effect["do"].endswith("_cards"))
    return (
        is_out_of_turn
        or (effect["do"], effect.get("to")) == ("move", "start")
        or (effect["do"], ability["when"]) == ("remove_stronghold", "receipt")
        or (effect["do"], effect.get("per")) == ("add_threat", "abomination")
    )


def check_that_it_acts(source, written, build=content_quickly_with):
    ability, content = accepted(source, written, build)
    does = written["effects"][0]["do"]
    is_simple = len(written["effects"]) == 1
    if is_simple and (does != "replace_quest" or source == "quests"):
        assert does in [effect["do"] for effect in ability["effects"]], "The fix throws the effect away."
    if (key := (source, content.abilities[0].ability.model_dump_json(exclude_defaults=True))) in _played:
        return
    _played.add(key)
    assert all(explanations(GAME, content).values())
    attempt, engine = try_standing if ability["when"] == "always" else try_ability, the_engine().playing(content)
    is_covered_elsewhere = False
    # The first position is played whatever happens in it, to show that the ability does nothing where it should not.
    for position in range(MOST_POSITIONS if is_simple else MOST_POSITIONS // 10):
        seed = f"{ability} {position}"
        try:
            has_acted = attempt(Trial(random.Random(seed), source), ability)
        except reference.UnpredictableError:
            is_covered_elsewhere = True
            if position > 50:
                return
            continue
        if has_acted or position == 0:
            attempt(Trial(random.Random(seed), source, engine), ability)
        if has_acted and position:
            return
    is_covered_elsewhere |= _needs_a_rare_position(ability)
    # Several keys can rule each other out in more ways than `check` knows. `balance` then finds the ability unused.
    if is_simple and not is_covered_elsewhere and not (ability.keys() | ability["effects"][0].keys()) & _NARROWING_KEYS:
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
    active = {name.removeprefix("do_") for name in vars(reference_effects.Use) if name.startswith("do_")}
    assert set(DOES) == active | set(STANDING_TRIALS) | {"either", "or"}
    assert set(TRIGGERS) == {"always", *EVENTS}
    words = {"who": reference_effects.WHO, "where": reference.PLACES, "around": reference_effects.AROUND}
    for key, known in (words | {"per": reference_effects.PER}).items():
        assert set(EFFECT_VALUES[key]) == set(known)
    assert set(ABILITY_VALUES["limit"]) == set(LIMITS)
    assert set(Effect.model_fields) == {"do", *EFFECT_VALUES}
    assert set(Ability.model_fields) == {"name", "standing", "standing_of", "when", "effects", *ABILITY_VALUES}
    assert set(Condition.model_fields) == set(reference.CONDITIONS) == {key for table in CONDITIONS for key in table}
    assert set(Cost.model_fields) == {key for table in ABILITY_VALUES["cost"] for key in table}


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
    engine = the_engine().playing(content)
    trial = Trial(random.Random(0), "heroes", engine)
    trial.turn.current, trial.turn.actions = "ann", 4
    trial.begin()

    def acts():
        despair, wanted = engine.state.despair, "use it" if when == "action" else "move "
        engine.do(*[name for name in engine.options() if name.startswith(wanted)][:1])
        return engine.state.despair > despair

    uses = []
    for turn in (1, 2, 4):
        engine.state.turn, engine.state.stack[0].step = turn - 1, Step.BEGIN_TURN
        engine.run_step()
        uses.append(sum(acts() for _ in range(4)))
    assert tuple(uses) == LIMITS[ability["limit"]]
