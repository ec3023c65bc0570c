from concurrent.futures import ThreadPoolExecutor

from lichsim.store.new_files import write_new


def test_writers_that_want_one_name_each_get_a_file_of_their_own(tmp_path):
    (tmp_path / "tuned.toml").write_bytes(b"mine")
    texts = [b"%d" % number for number in range(20)]
    with ThreadPoolExecutor(8) as threads:
        paths = list(threads.map(lambda text: write_new(tmp_path / "tuned.toml", text), texts))
    assert [path.read_bytes() for path in paths] == texts
    assert (tmp_path / "tuned.toml").read_bytes() == b"mine"
    assert {path.name for path in tmp_path.iterdir()} == {"tuned.toml", *(f"tuned-{n}.toml" for n in range(2, 22))}
