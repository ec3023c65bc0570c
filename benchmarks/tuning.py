"""Does `tune` find a planted change, and how soon? `expert` plays all trios, on every core."""

import time

import lichsim
from lichsim.analysis.words import percent

KNOBS = "despair_limit,lich_king_damage,abomination_health,hand_limit,heroes.*.health"
PLANTED = {
    "mythic": ["numbers.abomination_health=4"],
    "heroic": ["numbers.lich_king_damage=2", "numbers.abomination_health=4"],
}
TRUTH = {"seed": 99, "games": 600}


def print_row(task: str, **settings: object) -> None:
    start = time.perf_counter()
    study = lichsim.tune(**settings)
    seconds, lead = time.perf_counter() - start, study.table[study.table["policy"] == "expert"].iloc[1]
    (games,) = (line.split()[2] for line in study.findings if line.startswith("This took"))
    found = f"`{lead['edits']}`" if study.content else "out of reach"
    print(f"| {task} | {found} | {percent(lead['win_rate'])} | {games} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    lichsim.run(heroes="jaina,thrall", policy="expert,heuristic", games=1)
    print("| Task | Winner | Confirmed at | Games | Seconds |\n|---|---|--:|--:|--:|")
    print_row("Normal to 60%, with the default knobs", target=0.6)
    for difficulty, values in PLANTED.items():
        rate = lichsim.run(difficulty=difficulty, set=values, **TRUTH).summary("variant")["win_rate"].iloc[0]
        task = f"{difficulty.capitalize()} to {percent(rate)}, the rate with `{' '.join(values)}`"
        print_row(task, target=round(rate, 3), difficulty=difficulty, knobs=KNOBS)
    print_row("Normal to 60%, with heroes' health alone", target=0.6, knobs="heroes.*.health", steps=1)
