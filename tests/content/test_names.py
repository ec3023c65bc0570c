import pytest

from lichsim.content.names import match
from lichsim.errors import InputError

NAMES = {
    "the-nexus": ["The Nexus"],
    "azjol-nerub": ["Azjol-Nerub"],
    "thrall": [],
    "thrall-reborn": [],
    "tirion": ["Tirion Fordring"],
}


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("nexus", "the-nexus"),
        (" The NEXUS ", "the-nexus"),
        ("Azjol Nérub", "azjol-nerub"),
        ("az", "azjol-nerub"),
        ("Thrall", "thrall"),
        ("thrall r", "thrall-reborn"),
        ("tirion fordring", "tirion"),
    ],
)
def test_names_match_loosely_and_an_exact_match_wins(text, key):
    assert match(text, NAMES, "name") == key


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("thr", "could be more than one name: thrall, thrall-reborn"),
        ("tyrion", "Did you mean 'tirion'"),
        ("!", "Choose from"),
    ],
)
def test_a_miss_says_what_to_write(text, message):
    with pytest.raises(InputError, match=message):
        match(text, NAMES, "name")
