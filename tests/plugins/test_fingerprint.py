"""The hash decides whether compiled code and stored games are reused, so it must follow every edit."""

import pytest

from lichsim.plugins.fingerprint import fingerprint_of

CHAIN = "\n".join(f"def h{depth}(): return h{depth + 1}()" for depth in range(30))
# In each, THING depends on the 1.
SOURCES = [
    "THING = {'a': np.full(3, 1), 'b': {5, 6}}",
    "THING = {frozenset([1, 'x'])}",
    "def make(n): return lambda: n\nTHING = make(1)",
    "def THING(n=1): return n",
    CHAIN.replace("1", "one") + "\ndef h30(): return 1\nTHING = h0",
    "THING = functools.partial(max, 1)",
    "@functools.cache\ndef THING(): return 1",
    "@numba.njit\ndef THING(): return 1",
    "@functools.wraps(max)\ndef THING(): return 1",
    "@dataclasses.dataclass(slots=True)\nclass A: n: int\nTHING = A(1)",
    "class A:\n def f(self): return 1\nclass B(A): pass\nTHING = B()",
    "class A:\n @property\n def f(self): return 1\nTHING = A()",
    "class THING:\n @staticmethod\n def f(): return 1",
    "class A(typing.NamedTuple):\n n: int\n def f(self): return 1\nTHING = A(0)",
    "class A:\n def f(self): return self.n\na = A()\na.n = 1\nTHING = a.f",
    "THING = types.SimpleNamespace(n=1)",
    "THING = collections.deque([1])",
    "THING = pd.DataFrame({'a': [1], 'b': ['x']})",
    "THING = [1]\nTHING.append(THING)",
]


def fingerprint(source):
    names = {"__name__": "__main__"}
    imports = "import collections, dataclasses, functools, types, typing, numba, numpy as np, pandas as pd"
    exec(f"{imports}\n{source}\ndef mine(view, actions): return THING, view.hero", names)
    return fingerprint_of(names["mine"])


@pytest.mark.parametrize("source", SOURCES, ids=range(len(SOURCES)))
def test_it_follows_an_edit_but_not_comments_or_unrelated_names(source):
    assert (
        fingerprint(source) == fingerprint(f"# comment\n\nhero = 7\n{source}") != fingerprint(source.replace("1", "2"))
    )
