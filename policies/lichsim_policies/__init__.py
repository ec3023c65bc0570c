"""The policies that ship with lichsim. Importing a policy's module registers it."""

from lichsim_policies import generic
from lichsim_policies.lich_king import heuristic as lich_king_heuristic
from lichsim_policies.tricks import heuristic as tricks_heuristic

__all__ = ["generic", "lich_king_heuristic", "tricks_heuristic"]
