"""The models that roles, stickers, events and objectives are written in."""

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
    """A component with a name that players see."""

    name: str


class Traits(Named):
    """The ways in which a role, an upgrade or a scar can change the rules for one player."""

    actions: Change = 0
    """This is added to the actions of each turn."""
    hand_limit: Change = 0
    """This is added to the hand limit."""
    cure_cards: Change = 0
    """This is added to the cards that a cure takes."""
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
    """This many cards on top of the infection deck are revealed as the turn starts."""
    treat_actions: Cost = 0
    """Treating costs this many extra actions."""
    station_exit_actions: Cost = 0
    """Leaving a city with a station costs this many extra actions."""
    full_city_exit_cards: Cost = 0
    """Leaving a city that is full of one colour costs this many city cards."""

    @property
    def row(self) -> list[int]:
        """The value of each `Trait` in order, as the rules record holds them."""
        return [int(getattr(self, trait.name.lower(), 0)) for trait in Trait]


class Role(Traits):
    """A role that a player takes, such as the Medic."""

    @property
    def powers(self) -> list[Power]:
        """The role's traits that do nothing unless its player chooses to use them."""
        return [power for power in Power if getattr(self, power.name.lower())]


class Character(Role):
    """A role in a campaign, with room for upgrades and scars."""

    upgrade_slots: Few = 2
    scar_slots: Few = 2


class Upgrade(Traits):
    """A sticker that gives a character more traits."""

    copies: Few = 1
    """The sticker sheet holds this many copies."""


class Scar(Upgrade):
    """A sticker that a character takes when caught in an outbreak."""

    actions_in_region: Change = 0
    """This is added to the actions of a turn that starts in the region chosen for the scar."""


class Event(Named):
    """An event card, which is played at no cost in actions."""

    do: Annotated[str, Word(*(op.name.lower() for op in Op))]
    amount: Some = 1
    """The number of cards, actions or cubes, for an effect that takes one."""
    enabled: bool = True
    """Set this to false to leave the event in the box."""

    @property
    def op(self) -> Op:
        """The effect that `do` names."""
        return Op[self.do.upper()]

    @property
    def has_amount(self) -> bool:
        """True if the effect uses `amount`."""
        return self.op not in (Op.MOVE_PAWN, Op.BUILD, Op.SKIP_INFECTIONS, Op.REMOVE_INFECTION_CARD)


class UnfundedEvent(Event):
    """An event on a sticker, which an upgrade adds to a city card."""

    copies: Few = 1
    """The sticker sheet holds this many copies."""


class Mutation(Named):
    """One level of the helpful mutations that an eradicated disease can gain."""

    cures_anywhere: bool = False
    """A cure needs no station."""
    cures_free: bool = False
    """A cure takes no action, and can be found in anyone's turn."""
    cure_cards: Change = 0
    """This is added to the cards that a cure takes."""
    treats_all: bool = False
    """Treating removes every cube, even with no cure."""


class Objective(Named):
    """Something to achieve in a game of a campaign."""

    do: Annotated[str, Word(*(aim.name.lower() for aim in Aim))]
    count: Some | None = None
    """The diseases, stations or regions needed. The default is all the diseases or regions, or one station."""
    diseases: tuple[Annotated[str, Names("diseases")], ...] = ()
    """Only these diseases count toward curing or eradicating. If none is listed, all count."""
    regions: tuple[Annotated[str, Names()], ...] = ()
    """Only stations in these regions count. If none is listed, all count."""
    mandatory: bool = False
    """A month that lists a mandatory objective cannot be won without it."""
    once: bool = False
    """If this is true, later months leave the objective out once it has been met."""

    @property
    def aim(self) -> Aim:
        """The kind of objective that `do` names."""
        return Aim[self.do.upper()]

    @property
    def counts_diseases(self) -> bool:
        """True if the objective is about diseases, and False if it is about stations."""
        return self.aim in (Aim.CURE, Aim.ERADICATE)
