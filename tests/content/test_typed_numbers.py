"""Counts and shares are read as people mean them, from flags, experiment files and Python, or else refused."""

import re
from fractions import Fraction

import numpy as np
import pytest

from lichsim import InputError
from lichsim.api.registry import find_game
from lichsim.content.numerals import whole_number
from lichsim.content.reading import parse_toml
from lichsim.content.validation import validate
from lichsim.experiment.experiment import read_experiment
from lichsim.experiment.layers import read_content
from lichsim.experiment.settings import Settings

HUGE = 16**100_000


def setting(key, value):
    return getattr(validate(Settings, {key: value}), key)


def in_a_file(key, text):
    """Return the setting from a TOML line that has no quotes."""
    return setting(key, parse_toml(f"{key} = {text} # A comment", "a.toml")[key])


def refusal(read, *arguments):
    with pytest.raises(InputError) as refused:
        read(*arguments)
    return str(refused.value)


@pytest.mark.parametrize("read", [setting, in_a_file])
@pytest.mark.parametrize(
    ("key", "texts", "meant"),
    [
        ("games", ["1000", "1e3", "1E+3", "1,000", "1_000", "1 000", "1\u202f000", "1k", "1 K", "1000.0"], 1000),
        ("games", ["2.5e4", "25k", "25,000", "25,000.00"], 25_000),
        ("games", ["1.5M", "1,500,000", "1.500.000", "1 500 000", "1500k"], 1_500_000),
        ("seed", ["9223372036854775807", "9,223,372,036,854,775,807"], 2**63 - 1),
        ("precision", ["0.005", "0,005", "0.5%", "0,5 %", "5e-3"], 0.005),
        ("mistakes", ["0.1", "10%", "10 %", "1e-1"], [0.1]),
        ("mistakes", ["0,0.1", "0, 0.1", "0%,10%", "0%, 10 %", "0,10%"], [0, 0.1]),
        ("mistakes", ["5%,10%", "0.05,10%"], [0.05, 0.1]),
    ],
)
def test_a_number_is_read_as_it_is_meant(read, key, texts, meant):
    assert [read(key, text) for text in texts] == [meant] * len(texts)


def test_other_ways_to_give_a_number():
    assert {setting("games", own) for own in (1e3, np.int32(1000), np.float64(1000), "1'000", "1 thousand")} == {1000}
    assert setting("mistakes", [Fraction(1, 10), np.float64(0.1), "10 percent", 0.3 - 0.2]) == [0.1] * 4
    assert in_a_file("mistakes", "[5%, 12.5 %]") == [0.05, 0.125]
    assert whole_number("1,000", "index") == 1000
    assert refusal(whole_number, "2.5", "index").startswith("index: '2.5' is not a whole number")
    assert read_experiment(None, {"game": "tricks", "players": "2,3"}).options.players == [2, 3]


@pytest.mark.parametrize("read", [setting, in_a_file])
@pytest.mark.parametrize(
    ("key", "text", "said"),
    [
        ("games", "1.000", "could mean 1 or 1000"),
        ("games", "250.000", "could mean 250 or 250000"),
        ("games", "1,5", "is not one whole number. Write one with no comma"),
        ("games", "1,00", "is not one whole number"),
        ("games", "100,2000", "is not one whole number"),
        ("games", "1 00", "is not a whole number"),
        ("games", "10%", "is not a whole number"),
        ("games", "1e-3", "is not a whole number. The nearest valid value is 1."),
        ("mistakes", "10", "If you mean 10 percent, write 10% or 0.1."),
        ("mistakes", "5,10", "If you mean 5 percent, write 5% or 0.05."),
        ("mistakes", "0,01", "Write 0.01 for one, or 0%,1% for two."),
        ("mistakes", "0,5", "Write 0.5 for one, or 0%,5% for two."),
        ("mistakes", "1,5%", "Write 1.5% for one, or 1%,5% for two."),
        ("mistakes", "150%", "is too large. Give 0 to 1, or 0% to 100%."),
        ("precision", "1", "If you mean 1 percent, write 1% or 0.01."),
    ],
)
def test_an_ambiguous_number_is_refused_with_its_fix(read, key, text, said):
    assert said in refusal(read, key, text)


def test_a_dot_is_a_decimal_point_where_thousands_would_be_out_of_range(tmp_path):
    (tmp_path / "a.toml").write_text("heroes.jaina.health = 7.000")
    assert read_content(find_game("lich-king"), [tmp_path / "a.toml"]).heroes["jaina"].health == 7
    assert "could mean 2 or 2000" in refusal(validate, Settings, {"games": "2.000", "jobs": "2.000"})


def test_a_list_that_could_be_one_decimal_is_said_back(caplog):
    assert setting("mistakes", "0,1") == [0, 1]
    assert "is read as two chances, 0 and 1. For one, write 0.1." in caplog.text


def test_a_sweep_does_not_take_a_thousand_for_two_values():
    assert "commas separate the values" in refusal(setting, "sweep", "numbers.ghouls=500,1,000")


@pytest.mark.parametrize(
    ("key", "value", "nearest"),
    [
        ("seed", 2**63, 2**63 - 1),
        ("seed", "1e30", 2**63 - 1),
        ("seed", -1, 0),
        ("seed", -0.7, 0),
        ("games", 0.4, 1),
        ("games", "6.7", 7),
        ("games", "1e12", 10**11),
        ("jobs", 2000.5, 1024),
    ],
)
def test_a_message_gives_no_bound_but_the_nearest_valid_value(key, value, nearest):
    said = refusal(setting, key, value)
    assert re.fullmatch(rf"{key}: \S+ is [a-z ]+\. The nearest valid value is {nearest}\.", said)
    assert setting(key, nearest) == nearest


@pytest.mark.parametrize(
    "value",
    [HUGE, -HUGE, [[HUGE]], "9" * 100_000, "0x" + "f" * 100_000, "1e999999999", "inf", "nan", np.inf, np.nan, 1e308],
    ids=range(11),
)
def test_a_number_beyond_all_reason_gets_a_short_refusal(value):
    lich_king, pandemic = find_game("lich-king"), find_game("pandemic")
    said = [refusal(setting, key, value) for key in ("games", "seed", "jobs", "precision", "mistakes")]
    said += [
        refusal(read_content, lich_king, [], {key: value}) for key in ("numbers.ghouls", "spaces.dalaran.position.0")
    ]
    said += [
        refusal(read_content, pandemic, [], {"cities.atlanta.latitude": value}),
        refusal(read_experiment, None, {"game": "tricks", "sweep": {"hand": [3, value]}}),
        refusal(read_experiment, None, {"players": value}),
    ]
    assert max(map(len, said)) < 300


@pytest.mark.parametrize("written", ["0,1,2%", [1, "5%"]])
def test_a_bare_one_among_percentages_is_refused(written):
    with pytest.raises(InputError, match="1% or 100%"):
        setting("mistakes", written)


def test_a_dot_for_thousands_is_not_rounded_away():
    with pytest.raises(InputError, match="Write 2500"):
        in_a_file("games", "2.500")
