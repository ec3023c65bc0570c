"""Installs any commit beside this checkout, and drives an installation through its public interface alone."""

import json
import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
PLAYER = """
import hashlib, json, logging, sys, time
import pyarrow as pa
import lichsim

def middle(view, actions):
    return actions[len(actions) // 2]

logging.getLogger("lichsim").setLevel(logging.ERROR)
for line in sys.stdin:
    request = json.loads(line)
    request |= {"policy": middle} if request.get("policy") == "plain Python" else {}
    start = time.process_time()
    results = lichsim.run(jobs=1, **request)
    answer = {"seconds": time.process_time() - start}
    if request["seed"] == 0:
        rows = pa.Table.from_pandas(results.games).to_pylist()
        answer |= {"games": len(rows), "rows": hashlib.sha256(repr(rows).encode()).hexdigest()}
        answer |= {"decisions": int(results.games["decisions"].sum())}
        answer |= {"bytes": int(results.games.memory_usage(deep=True).sum())}
    print(json.dumps(answer), flush=True)
"""


class Installation:
    """A clone of one commit in a folder, with a cache of compiled code of its own."""

    def __init__(self, commit, folder):
        self.folder, self._player = Path(folder), None
        self._environment = os.environ | {"LICHSIM_CACHE_DIR": str(self.folder / ".cache")}
        for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
            self._environment.pop(name, None)
        subprocess.run(["git", "clone", "--quiet", ROOT, self.folder], check=True)
        wanted = subprocess.check_output(["git", "-C", ROOT, "rev-parse", commit], text=True).strip()
        subprocess.run(["git", "-C", self.folder, "checkout", "--quiet", wanted], check=True)

    def seconds(self, *command, **environment):
        """Run a command in the clone, and return how long it took by the clock."""
        start, words = time.perf_counter(), list(map(str, command))
        subprocess.run(words, cwd=self.folder, env=self._environment | environment, check=True, capture_output=True)
        return time.perf_counter() - start

    def lichsim(self, *arguments, **environment):
        return self.seconds(self.folder / ".venv/bin/lichsim", *arguments, **environment)

    def play(self, **request):
        """Play on one core in a process that stays warm. Return the CPU seconds and, for seed 0, the rows' hash."""
        if self._player is None:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": self._environment}
            self._player = subprocess.Popen([self.folder / ".venv/bin/python", "-P", "-c", PLAYER], text=True, **pipes)
        print(json.dumps(request), file=self._player.stdin, flush=True)
        return json.loads(self._player.stdout.readline())
