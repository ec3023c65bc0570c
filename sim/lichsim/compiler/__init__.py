"""How Python functions become machine code: numba, our changes to it, and the cache of compiled code.

Other code compiles through `jit.py`. Behind it, `switch.py` picks one of two backends: `custom.py`, which subclasses
numba's internals with the help of `lowering.py`, `linking.py` and `tracing.py`, or `stock.py`, which does not.
"""
