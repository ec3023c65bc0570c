"""What lichsim takes a card to mean where its writer left something out."""

from collections.abc import Iterator

from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.idle_cards import kind_of
from lichsim.games.wow_tcg.content.schema import Gift
from lichsim.games.wow_tcg.content.vocabulary import Effect, Power
from lichsim.games.wow_tcg.engine.codes import Pick, Ref, Verb, When

_AGENTS = {"ally": "self", "totem": "self", "token": "self", "gift": "its ally or totem, or else its hero"}


def _of_row(kind: str, power: Power, row: Effect) -> Iterator[str]:
    if row.verb is Verb.DAMAGE and row.type is None:
        yield "damage is of the type melee"
    if row.verb in (Verb.DAMAGE, Verb.HEAL) and row.by is None:
        yield f"{row.do} is done by {'your hero' if power.event is When.PLAY else _AGENTS.get(kind, 'your hero')}"
    if row.lasts and row.until is None and power.event is not When.STATIC:
        yield f"{row.do} lasts until the end of the turn"
    if row.verb is Verb.DISCARD and row.on is None:
        yield "the player who discards chooses the cards"
    for text in filter(None, (row.on, row.player)):
        own = phrases.selection(text)
        if own.pick is Pick.EACH and own.ref is Ref.ANY and not {"each", "all", "every"} & set(text.split()):
            yield f'"{text}" means every one, with no target'


def _of_power(kind: str, power: Power) -> Iterator[str]:
    if power.event in (When.START, When.END) and power.doer is None and "turn" not in power.model_fields_set:
        yield f"{power.when} triggers in every player's turn"
    if power.event > When.END and power.doer is None:
        yield f"{power.when} triggers only for this card itself"
    is_limited = power.pay or power.pay_x or power.costs or power.activate or power.flip or power.goes_to
    if power.event is When.USE and not is_limited and "pay" not in power.model_fields_set:
        yield "use costs nothing" + ", and has no limit" * (kind != "quest" and not power.once_a_turn)
    yield from (text for row in power.rows for text in _of_row(kind, power, row))


def defaults_taken(entry: Gift) -> list[str]:
    """Return a clause for each default that decides how a hero, card, token or gift plays."""
    kind, given = kind_of(entry), entry.model_fields_set
    is_card = kind not in ("hero", "token", "gift")
    clauses = [
        kind in ("ally", "weapon", "token") and "damage_type" not in given and "damage_type is melee",
        is_card and "faction" not in given and "faction is neutral",
        is_card and "classes" not in given and "every class can include it",
        kind in ("ability", "item", "quest", "hero") and not entry.powers and "it has no powers",
        *(text for power in entry.powers for text in _of_power(kind, power)),
    ]
    return [clause for clause in dict.fromkeys(clauses) if isinstance(clause, str)]
