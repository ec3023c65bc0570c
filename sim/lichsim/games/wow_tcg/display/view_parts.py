"""The things that a plain Python policy sees in a position. Cards go by their keys, and players by their names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Piece:
    """A hero, an ally, a piece of equipment or an ongoing ability in play."""

    slot: int
    card: str
    player: str
    """This player controls the piece."""
    atk: int
    health: int
    damage: int
    marks: frozenset[str]
    """These are the piece's type, keywords and states, such as ally, protector and exhausted."""
    owner: str
    defense: int
    counters: int
    host: "Piece | None"
    """An attachment is attached to this piece."""
    used_powers: tuple[int, ...]
    """The once-a-turn powers at these places on the card are used up."""


@dataclass(frozen=True)
class Player:
    """What the player to move knows about one player, who may be themselves."""

    name: str
    is_friendly: bool
    health: int
    """The hero has this much health left."""
    hand_size: int
    deck_size: int
    resources: int
    ready_resources: int
    seen_in_hand: tuple[str, ...]
    quests: tuple[str, ...]
    graveyard: tuple[str, ...]
    exile: tuple[str, ...]
    set_aside: tuple[str, ...]
    """These cards go back into the hand at the next end of a turn."""
    removed_deck: tuple[str, ...]
    """These cards were the deck. A hero who picks draws takes one in place of each draw."""
    games_won: int
    """The player has won this many games of the match."""
    known_face_down: tuple[str, ...]
    """This field and the next three hold only the cards that the player to move knows of."""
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
    """The hero has struck with this weapon in this combat."""
    strike_atk: int
    """The hero's strikes add this much ATK in this combat."""
    has_hit: tuple[Piece, ...]
    """The hero has dealt combat damage to these pieces this turn."""


@dataclass(frozen=True)
class Target:
    """A piece, a card or a link that is targeted, or that can be picked."""

    card: str
    player: str
    zone: str
    """The target is in this zone, such as play, graveyard, resources or chain."""
    piece: Piece | None = None
    link: int | None = None
    """A target on the chain has this place in the view's `links`."""


@dataclass(frozen=True)
class Link:
    """A card or a power on the chain, or a trigger that is about to join it."""

    card: str
    player: str
    when: str
    """This is play, use, or the event that triggered the power."""
    power: int
    """The power has this place on its card."""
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
    """The effect ends on turn, combat, readied or used. A static one lasts as long as its card is in play."""


@dataclass(frozen=True)
class Damage:
    """Damage that is about to be dealt."""

    dealer: Piece
    victim: Piece
    amount: int
    kinds: frozenset[str]
    """This holds the damage's type, and perhaps combat, ability or unpreventable."""


@dataclass(frozen=True)
class Move:
    """A legal action. It prints as its `text`."""

    kind: str
    text: str
    """This says the action in words, and differs from the text of every other legal action."""
    card: str | None = None
    piece: Piece | None = None
    number: int | None = None
    """This is the value of X, or the place of the power on its card."""
    target: Target | None = None
    """A pick takes this piece or card, unless it picks a number."""

    def __repr__(self) -> str:
        return self.text
