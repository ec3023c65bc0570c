"""The names of the things that compiled code knows by number."""

from collections.abc import Mapping

from lichsim.games.pandemic.content.schema import Content, LegacyContent
from lichsim.games.pandemic.content.vocabulary import Named


def _names(table: Mapping[str, Named]) -> list[str]:
    return [item.name for item in table.values()]


class Names:
    """The names of each kind of thing, by number: `names.city[3]` is the name of city 3."""

    def __init__(self, content: Content) -> None:
        self.city, self.disease, self.role = _names(content.cities), _names(content.diseases), _names(content.roles)
        self.card = [*self.city, *_names(content.events)]
        self.event = {number: event.name for number, (_, event) in content.numbered_events.items()}
        self.region = [region.title() for region in content.regions]
        self.month = [month.title() for month in content.calendar]
        self.objective = _names(content.goals)
        self.upgrade, self.scar, self.mutation = [], [], [""]
        if isinstance(content, LegacyContent):
            self.role.append(content.civilian.name)
            self.upgrade, self.scar = _names(content.upgrades), _names(content.scars)
            self.mutation += _names(content.mutations)
        self.civilian = len(content.roles)
        """The number of the Civilian's role, which comes after all the others."""

    def pawn(self, role: int, player: int) -> str:
        """Return the name of a player's character. Civilians are numbered by their place in the lineup."""
        return f"{self.role[role]} {player + 1}" if role == self.civilian else self.role[role]

    def by_number(self, kind: str) -> Mapping[int, str]:
        """Return the names of one kind of thing, such as "card", under their numbers."""
        names = getattr(self, kind)
        return names if isinstance(names, dict) else dict(enumerate(names))
