"""Copies and clears a state, at the cost of only the part that is in use.

The state has room for the most crowded game, and a policy is handed a copy of it for every decision.
"""

from typing import Any

from numba.core import types
from numba.extending import lower_builtin

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import clear_record, copy_record, viewer
from lichsim.engine.records import type_of
from lichsim.games.wow_tcg.engine.codes import MAX_PLAYERS
from lichsim.games.wow_tcg.engine.state import Header, State

_header_of = viewer(Header)


@jit
def clear_state(state: State) -> None:
    """Empty a state. Its lists need no clearing, since an entry is written in full when it is added."""
    clear_record(_header_of(state))
    for seat in range(MAX_PLAYERS):
        clear_record(state.players[seat])


@jit_out_of_line
def copy_state(target: State, source: State) -> None:
    """Copy the header, and the entries of each list that are in use."""
    copy_record(_header_of(target), _header_of(source))
    for seat in range(source.player_count):
        copy_record(target.players[seat], source.players[seat])
    for slot in range(source.slots_used):
        copy_record(target.pieces[slot], source.pieces[slot])
    for place in range(source.chain_length):
        copy_record(target.chain[place], source.chain[place])
    for place in range(source.trigger_count):
        copy_record(target.triggers[place], source.triggers[place])
    for place in range(source.standing_count):
        copy_record(target.standings[place], source.standings[place])
    for place in range(source.packet_count):
        copy_record(target.packets[place], source.packets[place])


@lower_builtin(copy_record, type_of(State), type_of(State))  # type: ignore[untyped-decorator]
def _lower_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Make `copy_record` run `copy_state` for this game's state. The play loop and `search` copy states with it."""
    function = types.Dispatcher(copy_state)
    call = function.get_call_type(context.typing_context, signature.args, {})
    return context.get_function(function, call)(builder, args)
