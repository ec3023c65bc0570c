"""Does `tune` find a planted change, and how soon? `expert` plays all trios, on every core."""

import time

import lichsim
from lichsim.analysis.words import percent
from lichsim.execution.dispatch import Dispatcher
from lichsim.experiment.experiment import read_experiment
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

KNOBS = "despair_limit,lich_king_damage,abomination_damage,hand_limit,heroes.*.health"
PLANTED = {
    "normal": ["numbers.abomination_damage=2"],
    "beginner": ["numbers.lich_king_damage=2", "numbers.abomination_damage=2"],
}
GAMES_FOR_THE_TRUTH = 14_000


def true_rate(difficulty: str, values: list[str]) -> float:
    """Return the win rate with these values, on a seed that `tune` does not use and with no shared luck."""
    experiment = read_experiment(None, {"difficulty": difficulty, "set": values})
    (rate,) = WinRateSampler(experiment, 99, Dispatcher(None)).play(
        [(experiment.content, experiment.cells, GAMES_FOR_THE_TRUTH)]
    )
    return rate.value


def print_row(task: str, **settings: object) -> None:
    """Run `tune`, and print its winner, games and time as a row of a Markdown table."""
    start = time.perf_counter()
    study = lichsim.tune(**settings)
    seconds, lead = time.perf_counter() - start, study.table[study.table["policy"] == "regular"].iloc[1]
    (games,) = (line.split()[2] for line in study.findings if line.startswith("This took"))
    found = f"`{lead['edits']}`" if study.content else "out of reach"
    print(f"| {task} | {found} | {percent(lead['win_rate'])} | {games} | {seconds:.0f} |", flush=True)


if __name__ == "__main__":
    lichsim.run(heroes="jaina,thrall", policy="regular,expert", games=1)
    print("| Task | Winner | Confirmed at | Games | Seconds |\n|---|---|--:|--:|--:|")
    print_row("Normal to 50%, with the default knobs", target=0.5)
    print_row("Normal as hard as heroic", match="heroic")
    for difficulty, values in PLANTED.items():
        rate = true_rate(difficulty, values)
        task = f"{difficulty.capitalize()} to {percent(rate)}, the rate with `{' '.join(values)}`"
        print_row(task, target=round(rate, 3), difficulty=difficulty, knobs=KNOBS)
    print_row("Normal to 30%, with heroes' health alone", target=0.3, knobs="heroes.*.health", steps=1)
