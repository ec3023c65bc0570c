"""How long does the browser app keep you waiting? Times a warm server over HTTP, by the clock."""

import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request

QUESTIONS = {
    "Two heroes, `regular`": ("", "heroes=thrall&heroes=jaina"),
    "All 35 trios at 4 difficulties, `regular`": ("", "difficulty=all"),
    "Two heroes, `expert`": ("", "heroes=thrall&heroes=jaina&policy=expert"),
    "Pandemic, two roles, `regular`": ("", "game=pandemic&heroes=medic&heroes=scientist"),
    "The card game, two decks": ("", "game=wow-tcg&deck=mage&deck=hunter"),
    "A group's record": ("group", "won:normal=4&played:normal=9"),
}
ROUNDS = 3


def waits(address, form):
    """Return the seconds until the first answer and the last, and those that the slowest page took meanwhile."""
    start, first, slowest = time.perf_counter(), None, 0
    with urllib.request.urlopen(address, form.encode()) as response:
        address = response.url
    while True:
        asked = time.perf_counter()
        with urllib.request.urlopen(address) as response:
            page, now = response.read().decode(), time.perf_counter()
        slowest = max(slowest, now - asked)
        if 'id="answer"' in page:
            first = first or now - start
        if " data-poll" not in page:
            return first, now - start, slowest
        time.sleep(0.1)


def main():
    print("| Question | First answer, s | Last answer, s | Slowest page meanwhile, s |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "lichsim", "ui", folder, "--port", "0", "--no-browser"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                address = re.search(r"http://\S+", server.stderr.readline())[0]
                for label, (page, form) in QUESTIONS.items():
                    warm = [waits(address + page, form) for _ in range(1 + ROUNDS)][1:]
                    first, last, slowest = map(statistics.median, zip(*warm, strict=True))
                    print(f"| {label} | {first:.1f} | {last:.1f} | {slowest:.2f} |", flush=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
