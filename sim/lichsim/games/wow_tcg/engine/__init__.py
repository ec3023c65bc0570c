"""The rules, in numba. Each file is one area of them."""
