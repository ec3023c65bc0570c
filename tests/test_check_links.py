from tools.check_links import broken_links


def test_only_the_links_to_missing_files_and_headings_are_reported(tmp_path):
    (tmp_path / "other.md").write_text("# Don't `stop`, now\n\n## Twice\n\n## Twice\n")
    page = tmp_path / "page.md"
    page.write_text(
        "# Top\n\n[a](other.md#dont-stop-now) [b](other.md#twice-1) [c](#top) "
        "[d](https://example.org/x) `[e](code)`\n\n"
        '| A |\n|---|\n| [f](gone.md) |\n\n[g](other.md#gone) [h](#bottom)\n\n<img src="gone.png">\n'
    )
    assert list(broken_links(page)) == ["gone.md", "other.md#gone", "#bottom", "gone.png"]
