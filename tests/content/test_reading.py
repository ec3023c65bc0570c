"""Bytes become text as they were written, and TOML is read as people type it."""

import random

import pytest

from lichsim import InputError
from lichsim.content.reading import MAX_FILE_BYTES, parse_toml, read_text
from lichsim.content.spreadsheets import read_sheet

WESTERN = ["", "a", "é", "Træ", "Crème brûlée", "Señor", "Œil", "Ta\u2019zo", "“€5…”", "ÉÉÉ", "½ ¿ £", "#" * 80 + "ß"]
OTHERS = ["Łuk Węża", "Артас", "アーサス", "😀😀", "━━━ ★ → ✓ ━━━", "aБcДeЖ", "e\u0301", "\x1b[32m", "ก"]
FORMS = ["{}", "{}\n", 'name = "{}"\n', "# coding: cp1252\n# {}\n", '<?xml encoding="utf-16"?>{}', "x,y\n" * 900 + "{}"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("reading") / "file.txt"

    def run(data):
        path.write_bytes(data)
        return read_text(path)

    return run


@pytest.mark.parametrize(
    ("mark", "encoding", "words"),
    [
        ("", "cp1252", WESTERN),
        ("", "utf-8", WESTERN + OTHERS),
        *(("\ufeff", encoding, WESTERN + OTHERS) for encoding in ("utf-8", "utf-16-le", "utf-16-be")),
    ],
)
def test_text_is_read_as_it_was_written(read, mark, encoding, words):
    for text in (form.format(word) for form in FORMS for word in words):
        assert read((mark + text).encode(encoding)) == text


def test_valid_utf_8_is_never_misread_or_refused(read):
    draw, blocks = random.Random(1), [(14, 0x7F), (0x80, 0x24F), (0x250, 0xD7FF), (0x10000, 0x10FFFF)]
    for _ in range(300):
        text = "".join(chr(draw.randint(*draw.choice(blocks))) for _ in range(draw.randint(1, 40)))
        assert read(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_the_largest_file_is_read(read, encoding):
    text = "x" * (MAX_FILE_BYTES - 2) + "æ"
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize(
    "data",
    [b"PK\x03\x04\0\0", b"\x89PNG\x81\x8d", *("Træ 李".encode(name) for name in ("utf-16-le", "utf-16-be", "utf-32"))],
)
def test_other_bytes_are_refused_and_never_misread(read, data):
    with pytest.raises(InputError, match=r"file\.txt is not a text file: .* in UTF-8"):
        read(data)


def test_a_western_sheet_keeps_its_accents(tmp_path):
    names = ["Træ", "Crème brûlée", "Año", "Niños", "Œl", "£ag"]
    (tmp_path / "a.csv").write_bytes("\r\n".join(["name,level", *(f"{name},grey" for name in names)]).encode("cp1252"))
    assert [row.cells[0] for row in read_sheet(tmp_path / "a.csv", lambda cells: "name" in cells).rows] == names


@pytest.mark.parametrize("start", ["0x", "0o", "0b", "", "-", "+"])
@pytest.mark.parametrize("form", ["a = {}", "a = [1,\n{}]", "a = {{b = {}}}"])
def test_a_huge_number_is_refused_with_its_line(start, form):
    text = '# A comment\nb = """\n"""\n' + form.format(start + "1" * 100_000)
    with pytest.raises(InputError, match=f"the number in line {text.count(chr(10)) + 1} has more than 100 digits"):
        parse_toml(text, "a.toml")


def test_the_fence_of_a_pasted_block_is_ignored(tmp_path):
    assert parse_toml("```toml\na = 1\n```\n", "a.toml") == {"a": 1}
    (tmp_path / "a.csv").write_text("```csv\nname,level\nRat,grey\n```\n")
    assert [row.cells for row in read_sheet(tmp_path / "a.csv", lambda cells: "name" in cells).rows] == [
        ["Rat", "grey"]
    ]


def test_valid_toml_is_left_as_it_is():
    digits = "1" * 200
    text = f'a = "10% = 1,000 = {digits}" # = {digits}\nb = {{c = 1, 2 = 3}}\nd = [1,\n200]\ne = 51.507\n10k = 1e3'
    expected = {"a": f"10% = 1,000 = {digits}", "b": {"c": 1, "2": 3}, "d": [1, 200], "e": 51.507, "10k": 1000}
    assert parse_toml(text, "a.toml") == expected
