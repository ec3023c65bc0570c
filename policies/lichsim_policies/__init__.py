"""The policies that ship with lichsim. Importing a policy's module registers it."""

from lichsim_policies import generic, search
from lichsim_policies.lich_king.expert import policy as lich_king_expert
from lichsim_policies.lich_king.heuristic import policy as lich_king_heuristic
from lichsim_policies.pandemic import policy as pandemic
from lichsim_policies.tricks import heuristic as tricks_heuristic
from lichsim_policies.wow_adventure import policy as wow_adventure
from lichsim_policies.wow_tcg import policy as wow_tcg

__all__ = [
    "generic",
    "lich_king_expert",
    "lich_king_heuristic",
    "pandemic",
    "search",
    "tricks_heuristic",
    "wow_adventure",
    "wow_tcg",
]
