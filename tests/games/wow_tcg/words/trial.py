"""Makes a probe's power happen, and compares all that it changed with what its words say.

What a phrase stands for is worked out here from the policies' view, and not by the engine's own code.
"""

from collections import Counter

from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.phrases import word_for
from lichsim.games.wow_tcg.engine import damage, pieces
from lichsim.games.wow_tcg.engine.codes import SPAN, Filter, Mark, Phase, Pick, Ref, Side, When, Zone
from tests.games.wow_tcg.scene import FILLER, Scene, side
from tests.games.wow_tcg.words.expectations import (
    CARDS,
    CHARACTERS,
    DESTINATIONS,
    FOR_A_PLAYER,
    MORTALS,
    PIECES,
    expectation_of,
)
from tests.games.wow_tcg.words.props import PROPS

_PILES = {
    "hand": [Zone.HAND],
    "graveyard": [Zone.GRAVEYARD],
    "exile": [Zone.EXILE],
    "resources": [Zone.RESOURCES],
    "face-down": [Zone.FACE_DOWN],
    "deck": [Zone.DECK, Zone.BOTTOM, Zone.VIEW],
}


def type_of(piece):
    return "totem" if "totem" in piece.marks else next(kind for kind in PIECES if kind in piece.marks)


def seat_of(thing):
    return "ab".index(thing.player)


def has_noun(selection, kind):
    nouns = set(map(word_for, selection.types))
    is_ally_target = selection.pick is Pick.TARGET and selection.zone is Zone.PLAY and "ally" in nouns
    return not nouns or kind in nouns or (kind == "totem" and ("ability" in nouns or is_ally_target))


class Trial(Scene):
    """Both players have one of each prop in play, in hand, in the graveyard and on top of the deck."""

    def __init__(self, content, verb):
        self.table_name, _, self.entry = next(bearer for bearer in content.bearers() if bearer[1] == "probe")
        self.power = self.entry.powers[-1]
        rows = self.power.costs or self.power.effects
        self.row = next((row for row in reversed(rows) if row.do == verb), rows[-1])
        self.earlier = rows[: next(place for place, row in enumerate(rows) if row is self.row)]
        self.subject, self.expectation = self.row.subject, expectation_of(self.row)
        top = sorted(PROPS, key=lambda key: (not self.subject or not has_noun(self.subject, key), key == "quest"))
        every, in_play = " ".join(PROPS), " ".join(key for key in PROPS if key != "quest")
        sides = [
            side("hero", in_play, f"{every} ally ally", every, "quest", " ".join(top), resources=12) for _ in range(2)
        ]
        is_quest = getattr(self.entry, "type", None) == "quest"
        if self.table_name == "cards":
            sides[0]["quests" if is_quest else "hand"].append("probe")
        sides[0]["hero"] = "probe" if self.table_name == "heroes" else "hero"
        sides[0]["play"] += ["giver"] * (self.table_name == "gifts")
        super().__init__(*sides, box=content)
        self.refs, self.picks, self.has_repeated = {Ref.OWNER: [0]}, [], False

    def has_lasting(self, verb, word, slot):
        return any(
            effect.do == verb and word in effect.text and slot in [piece.slot for piece in effect.pieces]
            for effect in self.view.lasting
        )

    def _is_on_side(self, selection, seat, actor):
        if selection.side is Side.THEIR:
            return seat in {self.state.pieces[slot].seat for slot in self.refs[Ref.IT]}
        return selection.side is Side.ANY or (seat == actor) != (selection.side is Side.OPPOSING)

    def matching(self, selection, actor=0):
        """Return the pieces in play that a phrase stands for."""
        named = [actor] if selection.ref is Ref.ME else self.refs.get(selection.ref)
        assert named is not None or selection.ref is Ref.ANY, f"{selection.ref} refers to nothing"
        return [
            piece
            for piece in self.view.pieces
            if (named is None or piece.slot in named)
            and has_noun(selection, type_of(piece))
            and self._is_on_side(selection, seat_of(piece), actor)
        ]

    def _cards(self):
        """Count the cards of each player in each place."""
        view, found = self.view, Counter()
        for seat, player in enumerate(self.state.players[:2]):
            found.update((seat, name, key) for name in _PILES for zone in _PILES[name] for key in self.pile(seat, zone))
            found.update((seat, "deck", self.cards.key(seat * SPAN + kind)) for kind in player.top[: player.top_count])
        found.update(("ab".index(piece.owner), "play", piece.card) for piece in view.pieces)
        found.update((seat_of(link), "chain", link.card) for link in view.links if link.when == "play")
        follows_the_probe = self.subject and Filter.NAMESAKE in self.subject.filters
        return Counter({key: count for key, count in found.items() if key[2] != "probe" or follows_the_probe})

    # Making the power happen.

    def _as(self, seat, has_the_turn=False):
        self.state.priority, self.state.passes = seat, 0
        self.state.turn_seat = seat if has_the_turn else self.state.turn_seat
        return self.settle()

    def _fill_chain(self):
        if self.subject and self.subject.zone is Zone.CHAIN:
            for seat in (1, 0):
                self._as(seat).do("play", next(key for key in PROPS if has_noun(self.subject, key)))

    def _host(self):
        slots = [self.slot("ally", 0), self.slot("ally", 1) or 1, 0, self.slot("armor", 0)]
        if self.table_name == "cards" and not (self.subject and self.subject.ref is Ref.HOST):
            slots.pop()  # Only a power that acts on its host is ever mended to attach to armor.
        if self.power.doer == "host" and self.power.event is When.STRIKE:
            return self.slot("weapon", 0)
        if self.power.doer == "host":
            return 0 if self.power.event in (When.START, When.END, When.CAST) else slots[0]
        return next((slot for slot in slots if self._would_change(self[slot])), slots[0])

    def _taker(self):
        """Return the piece that has been given the probe as a gift. An ability is attached to the ally first."""
        piece = min(self.view.lasting[0].pieces, key=lambda piece: (seat_of(piece), type_of(piece) == "totem"))
        if type_of(piece) == "ability":
            self.state.pieces[piece.slot].host = self._host()
            self.state.marks[Mark.ATTACHED] |= 1 << piece.slot
        return piece.slot

    def _bring_into_play(self):
        state, rules, chance, host = self.state, self.rules, self.chance, self._host()
        if self.table_name == "tokens":
            pieces.enter_play(state, rules, chance, self.cards.tokens["probe"], 0, NONE)
        elif self.table_name == "heroes" and self.power.event is When.ENTER:
            pieces.fire(state, rules, When.ENTER, 0, NONE, 0)
        elif self.table_name == "cards":
            self._as(0).do("play", "probe", *[host] * (len(self.entry.powers) > 1))
            while self.slot("probe") is None:
                self.do("pass")
        is_gift = self.table_name == "gifts"
        self.refs[Ref.SELF] = self.refs[Ref.IT] = [self._taker() if is_gift else self.slot("probe", 0)]
        self.refs[Ref.HOST] = [host]
        state.marks[Mark.NEW] = 0

    def _choose_doer(self, types):
        doers = [piece for piece in self.matching(phrases.selection(self.power.usual_doer)) if type_of(piece) in types]
        wanted = {"mine": 0, "opposing": 1}.get(self.power.turn)
        is_defending = self.power.event in (When.DEFEND, When.PROTECT)
        subject = self.subject or phrases.selection("card")

        def unfitness(piece):
            is_unfit = subject.ref in (Ref.DOER, Ref.IT) and not self._would_change(piece)
            return wanted is not None and (seat_of(piece) == wanted) == is_defending, is_unfit, piece.card == "probe"

        doer = min(doers, key=unfitness)
        self.refs[Ref.DOER] = self.refs[Ref.IT] = [doer.slot]
        return doer.slot, seat_of(doer)

    def _choose_victim(self, seat):
        victims = [
            piece
            for piece in self.matching(phrases.selection(self.power.victim or "card"))
            if type_of(piece) in MORTALS
        ]
        victim = min(victims, key=lambda piece: (seat_of(piece) == seat, not self._would_change(piece)))
        self.refs[Ref.VICTIM] = self.refs[Ref.IT] = [victim.slot]
        return victim.slot

    def _cause_combat(self, event):
        types = {When.DEFEND: MORTALS, When.STRIKE: {"weapon"}, When.HIT: CHARACTERS | {"weapon"}}
        doer, seat = self._choose_doer(types.get(event, CHARACTERS))
        if event is When.DEFEND:
            self._as(1 - seat, True).do("attack", 1 - seat, doer)
        elif event is When.PROTECT:
            self.state.marks[Mark.PROTECTOR] = self.state.printed[Mark.PROTECTOR] = 1 << doer
            self._as(1 - seat, True).do("attack", 1 - seat, self.slot("totem", seat))
            while self.question == "priority":
                self.do("pass")
            self.answer(doer)
            self.state.marks[Mark.PROTECTOR] = self.state.printed[Mark.PROTECTOR] = 0
        elif event is not When.ATTACK and self.power.turn == ("mine" if seat else "opposing"):
            is_weapon = type_of(self[doer]) == "weapon"
            self._as(1 - seat, True).do("attack", 1 - seat, seat if is_weapon else doer).to_stage("defense")
            if is_weapon:
                self._as(seat).do("strike", doer)
        elif type_of(self[doer]) == "weapon":
            self._as(seat, True).do("attack", seat, 1 - seat if event is When.STRIKE else self._choose_victim(seat))
            self.to_stage("defense")._fill_chain()
            self._as(seat).do("strike", doer)
            self.refs[Ref.DOER] = [doer if event is When.STRIKE else seat]
        else:
            self._as(seat, True).do("attack", doer, self._choose_victim(seat))

    def _cause(self, event):
        state, rules, chance = self.state, self.rules, self.chance
        if event in (When.START, When.END):
            _, seat = self._choose_doer({"hero"})
            state.turn_seat = state.regular_seat = seat if event is When.END else 1 - seat
            return self._as(state.turn_seat)
        if event in (When.ATTACK, When.DEFEND, When.PROTECT, When.STRIKE, When.HIT):
            return self._cause_combat(event)
        state.turn_seat = int(self.power.turn == "opposing")
        self._fill_chain()
        state.trigger_count = 0
        doer, seat = self._choose_doer(
            {When.CAST: {"hero"}, When.DAMAGE: MORTALS, When.EXHAUST: PIECES}.get(event, CARDS)
        )
        if event is When.CAST:
            played = phrases.selection(self.power.victim or "card")
            return self._as(seat).do("play", next(key for key in PROPS if has_noun(played, key)))
        if event is When.ENTER:
            slot = pieces.enter_play(state, rules, chance, state.pieces[doer].card, seat, NONE).bit_length() - 1
            self.refs[Ref.DOER] = self.refs[Ref.IT] = [slot]
        elif event is When.DAMAGE:
            damage.send_damage(state, doer, self._choose_victim(seat), 1, 0)
        elif event is When.DEATH:
            pieces.destroy(state, rules, chance, 1 << doer)
        else:
            assert event is When.EXHAUST, f"say here how to cause {event.name}"
            pieces.exhaust(state, rules, doer)
        return self.settle()

    def _is_probes(self, link):
        return link.power != NONE and self.cards.powers[link.power] is self.power

    def _would_change(self, piece):
        if self.expectation is None or self.row.do in FOR_A_PLAYER:
            return True
        takes_over = self.row.do in ("control", "hand-over")
        return type_of(piece) in self.expectation.types and not (
            takes_over and seat_of(piece) == self.state.seat * bool(self.row.player)
        )

    def _answer(self):
        """Accept what is optional, and pick what the row can change."""
        state, moves = self.state, self.moves
        is_probes = state.work.phase != Phase.IDLE and self._is_probes(state.link)
        if self.question not in ("target", "choice") or not is_probes:
            is_wanted = is_probes and not (self.row.do == "repeat" and self.has_repeated)
            self.has_repeated |= is_probes and self.question == "may-do"
            return self.apply(self.legal[len(moves) - 1 if is_wanted else 0])
        row = self.cards.effects[state.work.row]

        def fitness(place):
            move = moves[place]
            is_fit = self._would_change(move.piece) if move.piece else move.card not in ("probe", "quest", FILLER)
            return move.kind == "pick", is_fit, move.card != "probe", move.card == "quest" and row.do == "turn-down"

        place = max(range(len(moves)), key=fitness)
        self.picks.append((row, state.seat if self.question == "choice" else 0, moves[place].target))
        return self.apply(self.legal[place])

    def _until_it_resolves(self):
        for _ in range(200):
            state = self.state
            if self.question != "priority":
                self._answer()
            elif state.chain_length and self._is_probes(state.chain[state.chain_length - 1]) and state.passes:
                return
            else:
                self.do("pass")
        raise AssertionError("the power never happened")

    def _bring_about(self):
        """Return the step that makes the row happen, once all is ready for it."""
        event, doer = self.power.event, phrases.selection(self.power.usual_doer)
        is_quest = getattr(self.entry, "type", None) == "quest"
        if event is When.ENTER and doer.ref in (Ref.SELF, *[Ref.ME] * (self.table_name == "heroes")):
            self.state.turn_seat = int(self.power.turn == "opposing")
            self._fill_chain()
            self._bring_into_play()
            self.refs[Ref.DOER] = self.refs[Ref.SELF]
            if self.state.trigger_count and self.question == "priority":
                self.settle()
        elif event is When.STATIC:
            self._bring_into_play()
            watchers, self.state.watchers[When.STATIC] = self.state.watchers[When.STATIC], 0
            self.settle()
            return lambda: self.state.watchers.__setitem__(When.STATIC, watchers) or self.settle()
        elif event in (When.PLAY, When.USE):
            if event is When.USE and not is_quest:
                self._bring_into_play()
            self.state.turn_seat = int(self.power.turn == "opposing")
            self._fill_chain()
            kind = "complete" if is_quest else self.power.when
            self._as(0)
            action = (kind, self.refs[Ref.SELF][0] if kind == "use" else "probe")
            if self.power.costs:
                return lambda: self.do(*action)
            self.do(*action, power=len(self.entry.powers) - 1 if kind == "play" else None)
        else:
            self._bring_into_play()
            self.state.chain_length = self.state.trigger_count = 0
            self._cause(event)
        self._until_it_resolves()
        return lambda: self.do("pass")

    # Comparing.

    def _prepare(self):
        state = self.state
        for piece in self.view.pieces:
            if type_of(piece) in MORTALS:
                damage.set_damage(state, piece.slot, 3)
        state.is_stale = False
        for mark in (Mark.EXHAUSTED, *getattr(self.expectation, "marks", ())):
            state.marks[mark] = state.in_play * (mark in getattr(self.expectation, "marks", ()))

    def _picked(self, row, actor=None):
        return [target for picking_row, seat, target in self.picks if picking_row is row and actor in (None, seat)]

    def _actors(self):
        if not self.row.player:
            return [0]
        who = phrases.selection(self.row.player)
        if who.pick is Pick.TARGET:
            return sorted({seat_of(target) for target in self._picked(self.row)})
        if who.ref not in (Ref.ANY, Ref.ME):
            return sorted({self.state.pieces[slot].seat for slot in self.refs[who.ref]})
        return sorted({seat_of(piece) for piece in self.matching(who)})

    def _taken(self, actor, fitting):
        """Return the slots that the row takes, of those that fit its phrase."""
        if self.subject.pick is Pick.EACH:
            is_single = self.row.do in ("attach", "pick")
            return [piece.slot for piece in (fitting[-1:] if is_single else fitting)]
        picked = [
            target.piece.slot
            for target in self._picked(self.row, actor)
            if target.piece.slot in [p.slot for p in fitting]
        ]
        assert len(picked) == 1, f"it picked {self._picked(self.row)}"
        return picked

    def _moved_cards(self, actor, cards, in_view):
        """Return each card that the row moves, with its player and its place."""
        subject, place = self.subject, word_for(self.subject.zone)
        if subject.zone in (Zone.HAND, Zone.DECK, Zone.VIEW):
            cards = Counter({key: count for key, count in cards.items() if key[0] == actor})
        if subject.zone is Zone.VIEW:
            cards, place = Counter((actor, "deck", key) for key in in_view), "deck"
        places = (place, "face-down") if place == "resources" and self.row.do == "destroy" else (place,)
        fitting = [
            (seat, where, key)
            for seat, where, key in cards.elements()
            if where in places
            and (not subject.types if where == "face-down" else has_noun(subject, "item" if key == FILLER else key))
            and self._is_on_side(subject, seat, actor)
            and (Filter.NAMESAKE not in subject.filters or key == self.cards.key(self._namesake))
            and not (self.row.do == "to-play" and key == "quest")
        ]
        if subject.pick is Pick.EACH:
            return fitting
        picks = [target for target in self._picked(self.row, actor) if target.zone != "play"]
        moved = [
            (seat_of(target), "face-down", FILLER)
            if target.card == "face-down"
            else (seat_of(target), place, target.card)
            for target in picks
        ]
        assert set(moved) <= set(fitting)
        assert len(moved) == (self.row.amount if self.row.on is None else 1)
        return moved

    def _check_cards(self, cards, moved):
        assert moved, "it moved no card"
        expected = cards - Counter(moved) + Counter((seat, DESTINATIONS[self.row.do], key) for seat, _, key in moved)
        assert self._cards() == expected
        for seat, _, key in moved if self.row.do in ("to-top", "to-deck") else ():
            player = self.state.players[seat]
            known = [self.cards.key(seat * SPAN + kind) for kind in player.top[: player.top_count]]
            assert key in known[-len(moved) :] if self.row.do == "to-top" else not known

    def check(self):
        step, expectation, subject = self._bring_about(), self.expectation, self.subject
        self._prepare()
        for row in self.earlier:
            if row.do == "pick":
                self.refs[Ref.IT] = self.refs[Ref.PICKED] = [target.piece.slot for target in self._picked(row)]
        self._namesake = self.state.pieces[self.refs.get(Ref.IT, [0])[0]].card
        actors, cards, is_of_cards = self._actors(), self._cards(), subject and subject.zone is not Zone.PLAY
        player, before = self.state.players[0], self.view.pieces
        in_view = [self.cards.key(kind) for kind in player.top[: player.top_count]][-3:]
        measured = [] if is_of_cards else [piece.slot for piece in before if type_of(piece) in expectation.types]
        measured = [0, 1] if subject is None else measured
        expected = {slot: expectation.measure(self, slot) for slot in measured}
        old = dict(expected)
        fitting = {actor: self.matching(subject, actor) for actor in actors if subject and not is_of_cards}
        step()
        while self.question != "priority" and self.state.work.phase not in (Phase.IDLE, Phase.TARGETING):
            self._answer()
        if is_of_cards:
            return self._check_cards(
                cards, [move for actor in actors for move in self._moved_cards(actor, cards, in_view)]
            )
        for actor in actors:
            for slot in set(self._taken(actor, fitting[actor]) if subject else [actor]) & set(measured):
                change = expectation.change
                is_final = isinstance(change, bool)
                expected[slot] = (
                    change(old[slot], actor) if callable(change) else change if is_final else old[slot] + change
                )
        assert expected != old, "there is nothing that it could change"
        is_removal = self.row.do in DESTINATIONS
        orphans = [piece.slot for piece in before if is_removal and piece.host and expected[piece.host.slot]]
        assert {slot: expectation.measure(self, slot) for slot in measured} == expected | dict.fromkeys(orphans, True)
        if is_removal:
            for orphan in (orphan for orphan in before if orphan.slot in orphans and orphan.card != "probe"):
                cards = cards - Counter([(0, "play", orphan.card)]) + Counter([(0, "graveyard", orphan.card)])
            gone = [piece for piece in before if expected.get(piece.slot) and piece.card != "probe"]
            if gone:
                self._check_cards(cards, [(seat_of(piece), "play", piece.card) for piece in gone])
        return None
