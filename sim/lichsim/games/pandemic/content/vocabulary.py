"""The parts of the content that roles, stickers, events and objectives are written in."""

from typing import Annotated

from pydantic import Field

from lichsim.content.provenance import Sourced
from lichsim.content.shapes import Names
from lichsim.content.validation import Whole, Word
from lichsim.games.pandemic.engine.codes import Aim, Op, Power, Trait

Few = Annotated[Whole, Field(ge=0, le=12)]
Some = Annotated[Whole, Field(ge=1, le=12)]
Change = Annotated[Whole, Field(ge=-6, le=6)]
Cost = Annotated[Whole, Field(ge=0, le=3)]


class Named(Sourced):
    name: str


class Traits(Named):
    actions: Change = 0
    """More actions a turn, or fewer."""
    hand_limit: Change = 0
    cure_cards: Change = 0
    """More cards for a cure, or fewer."""
    treats_all: bool = False
    """Treating removes every cube of the colour."""
    clears_cured: bool = False
    """Cured diseases vanish from the pawn's city, and cannot be placed there."""
    gives_any_card: bool = False
    """Any city card can be shared out of this hand."""
    builds_free: bool = False
    """Building a station takes no card."""
    flies_from_stations: bool = False
    """Once a turn, any city card pays for a flight from a station to any city."""
    quarantines: bool = False
    """No cube is placed in the pawn's city or next to it."""
    dispatches: bool = False
    """Actions can move any pawn, or send one to another."""
    stores_event: bool = False
    """An action takes an event from the discard pile, for one more use."""
    treats_nearby: bool = False
    """Once a turn, a neighbouring city can be treated."""
    keeps_flight_card: bool = False
    """A direct flight does not spend its card."""
    sees_infections: Few = 0
    """Infection cards that are seen as the turn starts."""
    treat_actions: Cost = 0
    """More actions for treating."""
    station_exit_actions: Cost = 0
    """More actions for leaving a city with a station."""
    full_city_exit_cards: Cost = 0
    """City cards to discard on leaving a city that is full of one colour."""

    @property
    def row(self) -> list[int]:
        return [int(getattr(self, trait.name.lower(), 0)) for trait in Trait]


class Role(Traits):
    @property
    def powers(self) -> list[Power]:
        """The role's traits that do nothing unless its player chooses to use them."""
        return [power for power in Power if getattr(self, power.name.lower())]


class Character(Role):
    upgrade_slots: Few = 2
    scar_slots: Few = 2


class Upgrade(Traits):
    copies: Few = 1
    """Of its sticker."""


class Scar(Upgrade):
    actions_in_region: Change = 0
    """More actions, or fewer, in a turn that starts in the region chosen for the scar."""


class Event(Named):
    do: Annotated[str, Word(*(op.name.lower() for op in Op))]
    amount: Some = 1
    """Of cards, actions or cubes."""
    enabled: bool = True
    """False leaves it in the box."""

    @property
    def op(self) -> Op:
        return Op[self.do.upper()]

    @property
    def has_amount(self) -> bool:
        return self.op not in (Op.MOVE_PAWN, Op.BUILD, Op.SKIP_INFECTIONS, Op.REMOVE_INFECTION_CARD)


class UnfundedEvent(Event):
    copies: Few = 1
    """Of its sticker."""


class Mutation(Named):
    cures_anywhere: bool = False
    """A cure needs no station."""
    cures_free: bool = False
    """A cure takes no action, and can be found in anyone's turn."""
    cure_cards: Change = 0
    """More cards for a cure, or fewer."""
    treats_all: bool = False
    """Treating removes every cube, even with no cure."""


class Objective(Named):
    do: Annotated[str, Word(*(aim.name.lower() for aim in Aim))]
    count: Some | None = None
    """Of diseases, stations or regions. Without it: all of the diseases or regions, or one station."""
    diseases: tuple[Annotated[str, Names("diseases")], ...] = ()
    """To cure or eradicate: those that count. Without any, all do."""
    regions: tuple[Annotated[str, Names()], ...] = ()
    """To build: those that count. Without any, all do."""
    mandatory: bool = False
    """No game of its months is won without it."""
    once: bool = False
    """Once it is met, later months go without it."""

    @property
    def aim(self) -> Aim:
        return Aim[self.do.upper()]

    @property
    def counts_diseases(self) -> bool:
        return self.aim in (Aim.CURE, Aim.ERADICATE)
