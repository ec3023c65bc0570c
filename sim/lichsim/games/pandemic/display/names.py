"""What the numbers of compiled code are called."""

from collections.abc import Mapping

from lichsim.games.pandemic.content.schema import Content, LegacyContent
from lichsim.games.pandemic.content.vocabulary import Named


def _names(table: Mapping[str, Named]) -> list[str]:
    return [item.name for item in table.values()]


class Names:
    """A list for each kind of thing."""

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
        self._roles = len(content.roles)

    def pawn(self, role: int, player: int) -> str:
        """Civilians are told apart by their place in the lineup."""
        return self.role[role] + f" {player + 1}" * (role == self._roles)
