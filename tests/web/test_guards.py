import re

import pytest

from lichsim.web.uploads import MOST_BYTES

ASK = {"game": "lich-king", "heroes": ["thrall", "jaina"], "games": "10"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "127.0.0.1:8642", "Origin": "http://127.0.0.1:8642", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "rebound.example:8642"}, 400),
        ({"Host": "localhost.example"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:9999"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_its_own_pages_are_answered(visitor, headers, status):
    assert visitor.client.get("/results", headers=headers).status_code == status
    if status != 200:
        assert visitor.client.post("/", data=ASK, headers=headers).status_code == status
        assert not list(visitor.queue.jobs())


def test_a_page_needs_nothing_from_elsewhere_and_cannot_be_framed(visitor):
    response = visitor.client.get("/")
    for address in re.findall(r'<(?:script|link|img)[^>]* (?:src|href)="(.*?)"', response.text):
        with visitor.client.get(address) as asset:
            assert (address[0], asset.status_code) == ("/", 200)
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


@pytest.mark.parametrize("page", ["/", "/table"])
@pytest.mark.parametrize(
    "values",
    [
        {"policy": "mine.py"},
        {"policy": "expert:/somewhere/weights.npz"},
        {"policy": "skill:../group.toml"},
        {"game": "wow-tcg", "deck": "/somewhere/deck.txt"},
        {"game": "wow-tcg", "teams": "../a.txt+b,c+d"},
    ],
)
def test_a_form_can_name_no_file_and_no_code(visitor, page, values):
    (visitor.root / "mine.py").write_text("open('ran', 'w')")
    visitor.post(page, values)
    assert visitor.status == 422
    assert re.search("not on offer|looks like a path", visitor.text)
    assert not list(visitor.queue.jobs())


def test_keys_that_the_form_lacks_are_not_passed_on(visitor):
    visitor.post("/table", ASK | {"content": "/somewhere/a.toml", "save": "/somewhere/b.toml", "scheduler": "x"})
    assert visitor.address.startswith("/table/lich-king/games/jaina-thrall")
    saved = (visitor.root / "games/lich-king/jaina-thrall.toml").read_text()
    assert "somewhere" not in saved
    visitor.post("/table/import", {}, ("g.toml", saved.replace('"regular"', '"expert:/somewhere/w.npz"').encode()))
    assert "which this page does not load" in visitor.text


@pytest.mark.parametrize(
    ("address", "file", "message"),
    [
        ("/workshop/lich-king/import", ("mine.py", b"print()"), "not a kind of file that this takes"),
        ("/workshop/lich-king/import", ("a.toml", b'policy = "mine.py"'), "unknown key 'policy'"),
        ("/workshop/lich-king/import", ("a.toml", b"\0\1\2"), "is not a text file"),
        ("/workshop/lich-king/import", ("a.toml", b" " * (MOST_BYTES + 1)), "The most is 16 MB"),
        ("/workshop/lich-king/import", None, "No file was chosen"),
        ("/table/import", ("a.toml", b'Content = "/somewhere/a.toml"'), "names another file"),
        ("/group", ("log.py", b"print()"), "not a kind of file that this takes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_upload_gets_its_cause(visitor, address, file, message):
    visitor.post(address, {}, file)
    assert (visitor.status in (413, 422), message.lower() in visitor.text.lower()) == (True, True)


def test_an_uploads_name_cannot_leave_the_workspace(visitor):
    visitor.post("/workshop/lich-king/import", {}, ("../../Out Side.toml", b"numbers.actions = 5"))
    assert (visitor.root / "designs/lich-king/out-side.toml").exists()
    assert not list(visitor.root.parent.glob("*.toml"))


@pytest.mark.parametrize(
    "address",
    [
        "/workshop/lich-king/designs/..",
        "/workshop/lich-king/designs/..%2F..%2Fx/file",
        "/workshop/../designs/x/file",
        "/table/lich-king/games/..%5Cx/file",
        "/results/..",
        "/answers/999/files/csv",
        "/?game=nothing",
    ],
)
def test_what_is_not_in_the_workspace_is_not_found(visitor, address):
    assert visitor.go(address).status == 404


@pytest.mark.parametrize(
    ("values", "message"),
    [({"games": "6m"}, "from 1 to 5,000,000"), ({"games": "many"}, "many"), ({"seed": "-1"}, "too small")],
)
def test_a_job_past_a_limit_is_refused_before_it_is_queued(visitor, values, message):
    before = len(list(visitor.queue.jobs()))
    assert message in visitor.post("/", ASK | values).text
    assert (visitor.status, len(list(visitor.queue.jobs()))) == (422, before)


@pytest.mark.parametrize("what", ["entrant", "box", ""])
@pytest.mark.parametrize("suffix", [".txt", ".csv", ".toml"])
@pytest.mark.parametrize("game", ["wow-tcg", "wow-adventure"])
def test_no_upload_is_read_as_an_experiment(visitor, tmp_path, game, suffix, what):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    text = f"game = {game!r}\ngames = 10\npolicy = {str(tmp_path / 'mine.py')!r}\n"
    visitor.post(f"/workshop/{game}/import", {"what": what}, (f"list{suffix}", text.encode()))
    assert (visitor.status, (tmp_path / "ran").exists()) == (422, False)
