"""The things that a plain Python policy sees at the table. Cards go by their keys, and players by their names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """A hero, an ally, a piece of equipment or an ongoing ability in play."""

    slot: int
    card: str
    player: str
    """Who controls it."""
    atk: int
    health: int
    damage: int
    marks: frozenset[str]
    """Its type, keywords and states, such as ally, protector and exhausted."""
    owner: str
    defense: int
    counters: int
    host: "Piece | None"
    """What it is attached to."""
    used_powers: tuple[int, ...]
    """Which of its once-a-turn powers are used up, by their places on the card."""


@dataclass(frozen=True)
class Player:
    name: str
    is_friendly: bool
    health: int
    """What the hero has left."""
    hand_size: int
    deck_size: int
    resources: int
    ready_resources: int
    seen_in_hand: tuple[str, ...]
    quests: tuple[str, ...]
    graveyard: tuple[str, ...]
    exile: tuple[str, ...]
    known_face_down: tuple[str, ...]
    """This and the next three hold the cards that the player to move knows of."""
    known_on_top: tuple[str | None, ...]
    """The next draw comes first. None is a card that its owner has seen, and the player to move has not."""
    known_on_bottom: tuple[str, ...]
    known_in_view: tuple[str, ...]
    deck_list: tuple[str, ...]
    hand_limit: int
    mulligans: int
    extra_turns: int
    is_out: bool
    weapon: Piece | None
    """What the hero has struck with in this combat."""
    strike_atk: int
    """The ATK that the hero's strikes add in this combat."""
    has_hit: tuple[Piece, ...]
    """Whom the hero has dealt combat damage this turn."""


@dataclass(frozen=True)
class Target:
    card: str
    player: str
    zone: str
    """Where it is: play, graveyard, resources or chain."""
    piece: Piece | None = None
    link: int | None = None
    """Its place in the view's `links`, if it is on the chain."""


@dataclass(frozen=True)
class Link:
    """A card or a power on the chain, or a trigger that is about to join it."""

    card: str
    player: str
    when: str
    """play, use, or the event that triggered it."""
    power: int
    """The place of the power on the card."""
    source: Piece | None
    doer: Piece | None
    victim: Piece | None
    x: int = 0
    targets: tuple[Target, ...] = ()


@dataclass(frozen=True)
class Lasting:
    """An effect that lasts, such as a shield or a gift. Static buffs and keywords show only in the pieces."""

    do: str
    text: str
    card: str
    player: str
    pieces: tuple[Piece, ...]
    amount: int
    until: str
    """turn, combat, readied, used, or static for as long as its card is in play."""


@dataclass(frozen=True)
class Damage:
    """Damage that is about to be dealt."""

    dealer: Piece
    victim: Piece
    amount: int
    kinds: frozenset[str]
    """Its type, and perhaps combat, ability or unpreventable."""


@dataclass(frozen=True)
class Move:
    kind: str
    card: str | None = None
    piece: Piece | None = None
    number: int | None = None
    """X, or which of a card's powers."""
    target: Target | None = None
    """What a pick takes, unless it is a number."""

    def __repr__(self) -> str:
        whose = self.piece or self.target
        parts = (self.kind, self.card, whose and f"({whose.player})", self.number)
        return " ".join(str(part) for part in parts if part is not None)
