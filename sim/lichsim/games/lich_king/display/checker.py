"""Says what is wrong or worth knowing in some content, and what each component does. This module is the `Checker`."""

from collections.abc import Iterator, Sequence

from lichsim.api.diagnostics import Diagnostic
from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.games.lich_king.content.assumptions import assumptions
from lichsim.games.lich_king.content.defaults import defaults
from lichsim.games.lich_king.content.errors import first_error
from lichsim.games.lich_king.content.hazards import hazards
from lichsim.games.lich_king.content.schema import Content, Face
from lichsim.games.lich_king.display.describe import describe

_ICON_NAMES = {"F": "Fight", "D": "Defend", "T": "Travel", "H": "Heal"}


def diagnose(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
    """Yield the content's first error, or else its hazards, its defaults and what `scenarios` assume."""
    if error := first_error(content):
        yield error
        return
    yield from _hazards_and_defaults(content)
    if scenarios:
        yield from assumptions(content, scenarios)


@once_a_content
def _hazards_and_defaults(content: Content) -> tuple[Diagnostic, ...]:
    return (*hazards(content), *defaults(content))


def explain(content: Content) -> dict[str, str]:
    """Return what each component does in plain English, by its dotted path."""
    return dict([*_explain_bearers(content), *_explain_cards_and_board(content)])


def _explain_bearers(content: Content) -> Iterator[tuple[str, str]]:
    """Yield the path and the explanation of each hero, quest and reward, and of their abilities."""
    for key, hero in content.heroes.items():
        start = content.spaces[hero.starts_at].name
        blank = "" if hero.abilities else " This hero has no abilities."
        yield f"heroes.{key}", f"{hero.name} has {hero.health} health and starts at {start}.{blank}"
    for key, quest in content.quests.items():
        icons = ", ".join(
            f"{quest.track.count(letter)} {icon}" for letter, icon in _ICON_NAMES.items() if letter in quest.track
        )
        where = f"{content.spaces[quest.space].name} ({content.region_of(key) or 'the citadel'})"
        track = f"Its track has {icons}.{'' if quest.abilities else ' It has no effect.'}"
        yield f"quests.{key}", f"{quest.name} lies at {where} and deals {quest.damage} damage. {track}"
    for key, reward in content.rewards.items():
        kind = "is held in the hand and played once" if reward.is_card else "stays with the hero who takes it"
        yield f"rewards.{key}", f"{reward.name} {kind if reward.abilities else 'does nothing'}."
    for placed in content.abilities:
        yield placed.path, f"{placed.title}. {describe(content, placed)}"


def _explain_cards_and_board(content: Content) -> Iterator[tuple[str, str]]:
    """Yield the path and the explanation of each hero card, difficulty and space, and of the dice."""
    for key, card in content.cards.items():
        yield f"cards.{key}", f"The deck has {card.count} of {card.name}, a {card.icon} card worth {card.value}."
    for key, difficulty in content.difficulties.items():
        piles = difficulty.stronghold_piles
        noun = "piles" if len(piles) > 1 else "pile"
        strongholds = f"a stronghold in {noun} {', '.join(map(str, piles))}" if piles else "no stronghold"
        text = f"The deck has {difficulty.piles} piles, each with The Scourge Rises, and {strongholds}."
        yield f"difficulties.{key}", text
    for key, space in content.spaces.items():
        neighbours = [content.spaces[other].name for other in content.spaces if other in content.neighbours[key]]
        region = f"in the {space.region} region" if space.region else "the citadel"
        yield f"spaces.{key}", f"{space.name} is {region}, next to {', '.join(neighbours)}."
    faces = "; ".join(map(_face_in_words, content.dice.faces))
    yield "dice", f"A roll is {content.dice.count} of these dice: {faces}."


def _face_in_words(face: Face) -> str:
    symbols = ((face.successes, "success", "successes"), (face.blocks, "block", "blocks"))
    return " and ".join(f"{count} {one if count == 1 else many}" for count, one, many in symbols if count) or "blank"
