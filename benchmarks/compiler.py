"""Shows what our subclasses of numba buy, by compiling and playing Lich King's heuristic with and without them.

Each mode gets a process with an empty cache. The two then take turns to play, so that both meet the same noise.
"""

import contextlib
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

MODES = {"Our subclasses": "0", "Stock numba": "1"}
"""The value of LICHSIM_STOCK_NUMBA for each mode."""
ROUNDS, GAMES_A_ROUND = 9, 2_800


def serve_rounds() -> None:
    """Compile and report on that, and then time one round for each seed that arrives on stdin."""
    from speed import SETTINGS, time_round

    from lichsim.api.policies import find_policy
    from lichsim.api.registry import find_game
    from lichsim.play.simulator import Simulator

    game = find_game("lich-king")
    content, policy = game.boxed_content, find_policy("heuristic", game)
    scenarios = game.scenarios(content, game.options_model(**SETTINGS["reference table"]))
    start = time.process_time()
    simulators = [Simulator(game, content, scenario, [policy]) for scenario in scenarios]
    seconds = time.process_time() - start
    rows = [game.results.columns(content, simulator.play(0, 0, 200)) for simulator in simulators]
    values = [column.to_pylist() for columns in rows for column in columns.values()]
    print(json.dumps([seconds, hashlib.sha256(repr(values).encode()).hexdigest()]), flush=True)
    for seed in sys.stdin:
        print(time_round(simulators, int(seed), GAMES_A_ROUND)[0], flush=True)


def main() -> None:
    players, compile_seconds, row_hashes, rates = {}, {}, {}, {mode: [] for mode in MODES}
    with contextlib.ExitStack() as cleanup:
        for mode, switch in MODES.items():
            cache = cleanup.enter_context(tempfile.TemporaryDirectory())
            settings = {"LICHSIM_STOCK_NUMBA": switch, "LICHSIM_CACHE_DIR": cache, "NUMBA_BOUNDSCHECK": "0"}
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = subprocess.Popen([sys.executable, __file__, "serve"], env=os.environ | settings, **pipes)
            players[mode] = cleanup.enter_context(process)
            compile_seconds[mode], row_hashes[mode] = json.loads(process.stdout.readline())
        for seed in range(ROUNDS):
            for mode, process in players.items():
                print(seed, file=process.stdin, flush=True)
                rates[mode].append(float(process.stdout.readline()))
    print("| Mode | Cold compile, CPU seconds | Games per CPU-second, median | Best round |\n|---|--:|--:|--:|")
    for mode, measured in rates.items():
        print(f"| {mode} | {compile_seconds[mode]:.0f} | {statistics.median(measured):,.0f} | {max(measured):,.0f} |")
    if len(set(row_hashes.values())) > 1:
        sys.exit("The two modes played different games.")
    print("\nBoth modes played the same games.")


if __name__ == "__main__":
    serve_rounds() if sys.argv[1:] == ["serve"] else main()
