"""Measures the CPU time and peak memory of `summary` and `report`, as the rows grow.

A real run is repeated under new game indices, since playing 20 million games would take too long.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

import lichsim
from lichsim.store.manifest import MANIFEST_NAME, read_manifest
from lichsim.store.parts import GAMES_FOLDER, encode_part, find_parts
from lichsim.store.writer import save_part

GAMES_A_CELL = 7200
REPEATS = (5, 20)
COMMANDS = ("summary", "summary --by difficulty", "summary --by lineup,quests --format csv", "report")


def repeat_run(folder: Path, into: Path, times: int) -> int:
    """Copy a run's games into another folder that many times, and return the number of rows.

    Parts that the other folder already has from a smaller number of times are kept.
    """
    manifest = read_manifest(folder)
    into.mkdir(exist_ok=True)
    (into / MANIFEST_NAME).write_text(manifest.model_copy(update={"games": times * manifest.games}).model_dump_json())
    for part in find_parts(folder, manifest.run_id()):
        table = part.read(None)
        place, field = table.schema.get_field_index("game_index"), table.schema.field("game_index")
        for shift in range(0, times * manifest.games, manifest.games):
            spans = [span._replace(first=span.first + shift) for span in part.spans]
            if not (into / GAMES_FOLDER / part._replace(spans=spans).name).exists():
                shifted = table.set_column(place, field, pc.add(table["game_index"], pa.scalar(shift, field.type)))
                save_part(into, encode_part(manifest.run_id(), spans, shifted))
    return times * manifest.games * len(manifest.cells)


def measure(command: str, folder: Path) -> str:
    """Run a command on a folder in a new process, and return its CPU time and peak memory in words."""
    name, *flags = command.split()
    arguments = [sys.executable, "-m", "lichsim", name, str(folder), *flags]
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"lichsim {command} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {megabytes:.0f} MB"


def prepare(real: Path, repeated: Path, times: int) -> int:
    """Play the real run if that is not done yet, repeat it, and return the number of rows."""
    if not real.exists():
        lichsim.run(players=3, difficulty="all", policy="heuristic", games=GAMES_A_CELL, out=real)
    return repeat_run(real, repeated, times)


def main() -> None:
    print(f"| Rows | {' | '.join(f'`{command}`' for command in COMMANDS)} |\n|--:{'|--:' * len(COMMANDS)}|")
    with tempfile.TemporaryDirectory() as temporary:
        real, repeated = Path(temporary, "real"), Path(temporary, "repeated")
        for times in REPEATS:
            # This runs in another process, since a child's peak memory counts from its parent's.
            with ProcessPoolExecutor(1) as helper:
                rows = helper.submit(prepare, real, repeated, times).result()
            print(f"| {rows:,} | {' | '.join(measure(command, repeated) for command in COMMANDS)} |", flush=True)


if __name__ == "__main__":
    main()
