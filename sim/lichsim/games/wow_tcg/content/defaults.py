"""Finds the keys that a user's cards leave out, and the values that they are played with."""

from collections.abc import Iterator

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.card_checks import kind_of
from lichsim.games.wow_tcg.content.memo import once_an_entry
from lichsim.games.wow_tcg.content.schema import Content, Gift, boxed_content
from lichsim.games.wow_tcg.content.vocabulary import Effect, Power
from lichsim.games.wow_tcg.engine.codes import Pick, Ref, Verb, When


def default_diagnostics(content: Content) -> Iterator[Diagnostic]:
    """Yield a diagnostic for each card, power and row that leaves out a key whose default affects play.

    A default that the box takes in the same place is left out, because the user had no part in it.
    """
    box = boxed_content()
    for table, key, entry in content.bearers():
        boxed = getattr(box, table).get(key)
        if entry is boxed:
            continue
        defaults, boxed_defaults = _defaults_in(entry), _defaults_in(boxed) if boxed else {}
        for path, values in defaults.items():
            if taken := [value for value in values if value not in boxed_defaults.get(path, ())]:
                yield Diagnostic(Severity.DEFAULT, f"{table}.{key}{path}", ", ".join(taken))


@once_an_entry
def _defaults_in(entry: Gift) -> dict[str, list[str]]:
    """Return an entry's defaults as `key = value`, by the rest of their table's path, such as `.powers.0`."""
    kind = kind_of(entry)
    tables = {"": list(_entry_defaults(kind, entry))}
    for place, power in enumerate(entry.powers):
        tables[f".powers.{place}"] = list(_power_defaults(kind, power))
        for key, rows in (("costs", power.costs), ("effects", power.effects)):
            for index, row in enumerate(rows):
                tables[f".powers.{place}.{key}.{index}"] = list(_row_defaults(kind, power, row))
    return {path: values for path, values in tables.items() if values}


def _entry_defaults(kind: str, entry: Gift) -> Iterator[str]:
    given, is_card = entry.model_fields_set, kind not in ("hero", "token", "gift")
    if kind in ("ally", "weapon", "token") and "damage_type" not in given:
        yield 'damage_type = "melee"'
    if is_card and "faction" not in given:
        yield 'faction = "neutral"'
    if is_card and "classes" not in given:
        yield "classes = [] (every class)"
    if kind in ("ability", "item", "quest", "hero") and not entry.powers:
        yield "powers = []"


def _power_defaults(kind: str, power: Power) -> Iterator[str]:
    if power.event in (When.START, When.END) and power.doer is None and "turn" not in power.model_fields_set:
        yield 'turn = "any"'
    if power.event > When.END and power.doer is None:
        yield 'doer = "self"'
    has_cost = power.pay or power.pay_x or power.costs or power.activate or power.flip or power.goes_to
    if power.event is When.USE and not has_cost and "pay" not in power.model_fields_set:
        yield "pay = 0"
        if kind != "quest" and not power.once_a_turn:
            yield "once_a_turn = false"


def _row_defaults(kind: str, power: Power, row: Effect) -> Iterator[str]:
    if row.verb is Verb.DAMAGE and row.type is None:
        yield 'type = "melee"'
    if row.verb in (Verb.DAMAGE, Verb.HEAL) and row.by is None:
        if kind == "gift":
            yield 'by = "self" (on an ally or a totem, and otherwise "me")'
        else:
            acts_itself = kind in ("ally", "totem", "token") and power.event is not When.PLAY
            yield 'by = "self"' if acts_itself else 'by = "me"'
    if row.lasts and row.until is None and power.event is not When.STATIC:
        yield 'until = "turn"'
    if row.verb is Verb.DISCARD and row.on is None:
        yield 'on = "chosen cards in hand" (chosen by the player who discards)'
    for key, text in (("on", row.on), ("player", row.player)):
        if text and not {"each", "all", "every"} & set(text.split()):
            selection = phrases.selection(text)
            if selection.pick is Pick.EACH and selection.ref is Ref.ANY:
                yield f'{key} = "each {text}" (with no target)'
