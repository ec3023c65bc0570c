import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lichsim.errors import InputError
from lichsim.execution.chunks import split_spans
from lichsim.experiment.experiment import read_experiment
from lichsim.experiment.manifests import manifest_of
from lichsim.store.parts import Span
from tests.support import ROOT

CLEAN = '# Équipe\nheroes = ["thrall", "jaina"]\ndifficulty = ["normal", "mythic"]\ngames = 20\nseed = 7\n'


def keys_of(file=None, **flags):
    return [cell.key for cell in read_experiment(file, flags).cells]


def test_a_cells_key_does_not_depend_on_the_order_of_flags():
    one = keys_of(heroes=["thrall,jaina", "varian,tirion"], difficulty="mythic,normal", policy="random,idle")
    other = keys_of(
        heroes=[["Tirion", "var"], ["jaina", "thrall"]],
        difficulty=["normal", "mythic", "normal"],
        policy="idle,random",
    )
    assert one == other
    assert one[:3] == [
        "jaina+thrall/2p/normal/idle",
        "jaina+thrall/2p/normal/random",
        "jaina+thrall/2p/mythic/idle",
    ]


def test_fixed_seating_keeps_two_orders_of_a_lineup_apart():
    assert len(keys_of(heroes=["thrall,jaina", "jaina,thrall"])) == 1
    assert len(keys_of(heroes=["thrall,jaina", "jaina,thrall"], seating="fixed")) == 2


def test_flags_override_the_file(tmp_path):
    file = tmp_path / "my experiment.toml"
    file.write_text(CLEAN, encoding="utf-8")
    experiment = read_experiment(file, {"difficulty": "heroic", "games": "5", "seed": None})
    assert [cell.key for cell in experiment.cells] == ["jaina+thrall/2p/heroic/regular"]
    assert (experiment.settings.games, experiment.settings.seed) == (5, 7)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.upper().encode(),
        b'Heroes = " Thrall , Jaina Proudmoore "\ndifficulty = "normal, mythic,"\ngames = "20"\nseed = 7.0',
        b'heroes = [["thrall", "jaina"]]\ndifficulty = ["mythic", "normal"]\ngames = 20\nseed = 7',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    (tmp_path / "clean.toml").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "saved.toml").write_bytes(saved)
    clean, read = (manifest_of(read_experiment(tmp_path / name, {})) for name in ("clean.toml", "saved.toml"))
    assert clean.difference_from(read) is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dificulty = 'all'", "bad.toml: unknown key 'dificulty'. Did you mean 'difficulty'"),
        ("heroes = ['thrall', 'jania']", "bad.toml: .*unknown hero 'jania'. Did you mean 'jaina'"),
        ("games = true", "bad.toml: games: true is not a number"),
        ("games = 2.5", "bad.toml: games: 2.5 is not a whole number"),
        ("games = 5\nGames = 6", "bad.toml: the key 'games' is given twice"),
        ("games = ", r"bad.toml is not valid TOML"),
        ("heroes = [1, 2]", "bad.toml: heroes: 1 is not valid"),
        ("mistakes = 10", "bad.toml: mistakes: 10 is too large. If you mean 10 percent, write 10% or 0.1"),
        ("mistakes = nan", "bad.toml: mistakes: nan is not a number"),
        ("mistakes = true", "bad.toml: mistakes: true is not a number"),
        ("policy = ''", "bad.toml: policy: it is empty"),
        ("policy = 'expert:'", "bad.toml: policy: nothing follows the colon"),
        ("policy.mythic = []", "bad.toml: policy: the list for mythic is empty"),
        ("difficulty = 'mythic'\npolicy = {mythic = 'idle', default = 'exprt'}", "Did you mean 'expert'"),
        ("policy = 7", "bad.toml: policy: 7 is not a policy"),
        ("policy.mythc = 'idle'", "bad.toml: unknown difficulty 'mythc'. Did you mean 'mythic'"),
        ("policy = {beginner = 'idle', introductory = 'idle'}", "bad.toml: policy: beginner is given twice"),
        ("difficulty = 'all'\npolicy.mythic = 'idle'", "bad.toml: policy: beginner has none"),
        ("game = 'tricks'\npolicy.mythic = 'idle'", "bad.toml: policy: tricks has no difficulties"),
        ("content = 'none.toml'", "bad.toml: cannot read none.toml"),
        ("difficulty = []", "bad.toml: difficulty: none is given"),
    ],
)
def test_a_fault_in_a_file_names_the_file_and_the_key(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_experiment(tmp_path / "bad.toml", {})


def test_each_difficulty_can_have_its_own_policy(tmp_path):
    file = tmp_path / "ladder.toml"
    file.write_text('heroes = "thrall,jaina"\n[Policy]\nMythic = ["search:50", "expert"]\nintro = "heuristic:heroic"\n')
    ends = ["beginner/heuristic:heroic", "mythic/expert", "mythic/search:50"]
    assert keys_of(file) == [f"jaina+thrall/2p/{end}" for end in ends]
    assert keys_of(file, difficulty="beginner") == ["jaina+thrall/2p/beginner/heuristic:heroic"]
    assert keys_of(file, policy="idle") == ["jaina+thrall/2p/normal/idle"]
    with_default = keys_of(heroes="thrall,jaina", policy={"heroic": "idle", "default": "random"})
    assert [key.split("/")[-1] for key in with_default] == ["random", "random", "idle", "random"]


def test_an_array_of_chances_is_a_sweep():
    keys = keys_of(heroes="thrall,jaina", mistakes=np.arange(4) * 0.1)
    assert [key.rpartition("/")[2] for key in keys] == ["regular", "mistakes=0.1", "mistakes=0.2", "mistakes=0.3"]


def test_content_files_are_laid_over_the_box_in_order(tmp_path):
    (tmp_path / "a.toml").write_text("heroes.jaina.health = 9\nheroes.thrall.health = 9")
    (tmp_path / "b.toml").write_text("heroes.jaina.health = 5")
    (tmp_path / "study.toml").write_text('content = ["a.toml", "b.toml"]')
    heroes = read_experiment(tmp_path / "study.toml", {}).content.heroes
    assert [heroes[key].health for key in ("jaina", "thrall", "tirion")] == [5, 9, 8]
    (tmp_path / "b.toml").write_text("heroes.jaina.helth = 5")
    with pytest.raises(InputError, match=r"b.toml: heroes.jaina: unknown key 'helth'"):
        read_experiment(None, {"content": tmp_path / "b.toml"})


def test_a_fault_in_a_flag_is_not_blamed_on_the_file(tmp_path):
    (tmp_path / "good.toml").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(InputError, match=r"^games: "):
        read_experiment(tmp_path / "good.toml", {"games": 0})


@pytest.mark.parametrize("file", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda file: file.name)
def test_the_shipped_experiments_read(file):
    assert keys_of(file)


@given(st.lists(st.tuples(st.integers(1, 300), st.integers(1, 200)), min_size=1, max_size=6))
def test_chunks_hold_every_game_once_and_in_order(cells):
    spans = [Span(cell, 10, games) for cell, (games, _) in enumerate(cells)]

    def games_in(spans):
        return [(span.cell, span.first + offset) for span in spans for offset in range(span.games)]

    chunks = list(split_spans(spans, [size for _, size in cells]))
    assert [game for chunk in chunks for game in games_in(chunk)] == games_in(spans)
    assert all(span.games <= cells[span.cell][1] for chunk in chunks for span in chunk)
