"""The hash decides whether compiled code and stored games are reused, so it must follow every edit."""

import pytest

from lichsim.user_policies.fingerprint import fingerprint_of

CHAIN = "\n".join(f"def h{depth}(): return h{depth + 1}()" for depth in range(30))
# In each of these sources, what THING does depends on the digit 1, which the test changes to 2.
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
    "pair = [lambda: 0, lambda: 5]\nTHING = pair[1 % 2]",
    "class THING(enum.Enum):\n A = 1",
    "class THING(enum.Enum):\n A = 0\n def f(self): return 1",
    "@dataclasses.dataclass(slots=True)\nclass THING: n: int = 1",
    "@dataclasses.dataclass\nclass THING: n: list = dataclasses.field(default_factory=lambda: [1])",
    "class THING:\n def __init__(self): self.n = 1",
    "class THING(typing.NamedTuple):\n n: int = 1",
    "def THING(n): return f'{n:>1}'",
    "THING = [1]\nTHING.append(THING)",
]


IMPORTS = "import collections, dataclasses, enum, functools, types, typing, numba, numpy as np, pandas as pd"
PORTABLE = """
import collections, dataclasses, enum, functools, math, typing
class Mood(enum.IntEnum):
    CALM = 1
    def twice(self): return 2 * self
class Pair(typing.NamedTuple):
    low: int
    high: int = 2
@dataclasses.dataclass(frozen=True, order=True)
class Taste:
    weight: float = 0.5
    def __call__(self, rank): return self.weight * rank
@functools.cache
def worth(rank): return math.log(1 + rank)
def mine(view, actions):
    ranks = [worth(action.rank) for action in actions if Mood.CALM.twice()]
    print(f"{ranks!r:>{Pair(9).low}} {'a' if ranks else 'b'}")
    return max(range(len(ranks)), key=lambda index: Taste()(ranks[index]))
"""


@pytest.fixture(params=["from a file", "with no source"])
def fingerprint(request, tmp_path):
    def of(source):
        text = f"{IMPORTS}\n{source}\ndef mine(view, actions): return THING, view.hero"
        if request.param == "from a file":
            return fingerprint_of(loaded(tmp_path / f"{len(list(tmp_path.iterdir()))}.py", text))
        names = {"__name__": "__main__"}
        exec(text, names)
        return fingerprint_of(names["mine"])

    return of


def loaded(file, text):
    file.write_text(text)
    names = {"__name__": "__main__"}
    exec(compile(text, file, "exec"), names)
    return names["mine"]


@pytest.mark.parametrize("source", SOURCES, ids=range(len(SOURCES)))
def test_the_hash_follows_an_edit_but_not_comments_or_unrelated_names(fingerprint, source):
    assert (
        fingerprint(source) == fingerprint(f"# comment\n\nhero = 7\n{source}") != fingerprint(source.replace("1", "2"))
    )


def test_a_tensor_counts_by_its_values_and_not_by_its_address():
    class Tensor:
        def __init__(self, values):
            self.values, self.address = values, id(self)

        def detach(self):
            return self

        def tolist(self):
            return self.values

    def holding(tensor):
        return lambda: tensor

    policies = [holding(Tensor(values)) for values in ([1.0], [1.0], [2.0])]
    assert fingerprint_of(policies[0]) == fingerprint_of(policies[1]) != fingerprint_of(policies[2])


def test_the_hash_is_the_same_in_every_version_of_python(tmp_path):
    """Python 3.11 and 3.13 both gave this value. Any version that runs the tests must give it too."""
    assert fingerprint_of(loaded(tmp_path / "mine.py", PORTABLE)) == "2b8db55aa3d8a408"


def test_a_function_whose_file_has_been_edited_is_not_taken_for_the_new_one(tmp_path):
    old = loaded(tmp_path / "mine.py", "def mine(view, actions): return 1")
    new = loaded(tmp_path / "mine.py", "def mine(view, actions): return 22")
    assert fingerprint_of(old) != fingerprint_of(new)
