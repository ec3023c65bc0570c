"""How Python functions become machine code: numba, our changes to it, and the cache of compiled code."""
