"""Writes a position as the lines that a person sees before a decision."""

from collections.abc import Iterator

from lichsim.games.pandemic.display.view import PandemicView, Player
from lichsim.text import counted

_QUESTIONS = {
    "event_window": "An event can be played now.",
    "hand_limit": "The hand is over its limit.",
    "pay": "A card must be paid.",
    "forecast": "The cards go back one by one, so the last is drawn first.",
}


def _player_line(view: PandemicView, player: Player) -> str:
    cities = view._viewer.names.city
    by_colour: dict[str, list[str]] = {}
    for card in player.hand + player.stored:
        by_colour.setdefault(view.colour(card) if card in cities else "events", []).append(card)
    cards = "; ".join(f"{colour}: {', '.join(names)}" for colour, names in by_colour.items()) or "no cards"
    stickers = "".join(f" [{name}]" for name in player.upgrades + player.scars)
    return f"  {player.role}{stickers}, in {player.city}. {cards}"


def _cube_lines(view: PandemicView) -> Iterator[str]:
    for disease, cubes in view.cubes.items():
        status = ", eradicated" if disease in view.eradicated else ", cured" if disease in view.cured else ""
        cities = ", ".join(f"{city} {count}" for city, count in sorted(cubes.items(), key=lambda pair: -pair[1]))
        yield f"  {disease} ({view.cubes_left[disease]} left{status}): {cities or 'none'}"


def board_in_words(view: PandemicView) -> Iterator[str]:
    """Yield the lines that show the tracks, the players, the cubes and the decks."""
    if view.month:
        yield f"{view.month}, with funding {view.funding}. Objectives left: {', '.join(view.objectives) or 'none'}."
    yield f"Outbreaks {view.outbreaks} of {view._viewer.rules.outbreak_limit}. Infection rate {view.infection_rate}."
    for cards, epidemics in view.piles[:1]:
        holds = f"the top {cards} hold {'an' if epidemics else 'no'} epidemic"
        yield f"Player deck: {counted(view.cards_left, 'card')}; {holds}."
    yield "Players, in order of play"
    yield from (_player_line(view, player) for player in view.players)
    yield "Cubes"
    yield from _cube_lines(view)
    *upper, _ = view.infection_deck or [()]
    lists = {
        "Research stations": ", ".join(view.stations),
        "Panic": ", ".join(f"{city} {level}" for city, level in view.panic.items()),
        "Infection discards": ", ".join(view.infection_discards),
        "On top of the infection deck": "; then ".join(map(", ".join, upper)),
    }
    yield from (f"{label}: {text}" for label, text in lists.items() if text)
    actions = f"{view.player.role} has {counted(view.actions_left, 'action')} left."
    yield actions if view.step == "actions" else _QUESTIONS.get(view.step, "")
