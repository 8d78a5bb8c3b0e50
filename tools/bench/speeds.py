"""The speed of play: of each scenario, of a larger game, and on two threads."""

import statistics
from typing import Any

import experiments
from experiments.core.results.wording import table
from tools.bench.timing import CASE, PAIRS, measure, timed

# These bring in rules that their scenario does not.
VARIANTS = {
    "forlorn-hope": ["reload-packs", "advanced", "ogre"],
    "skirmish": ["air", "sight", "super-ogres"],
    "rts": ["four-player"],
    "dirtside-assault": ["mark-vi"],
}
TENFOLD = [
    "--set=sides.attacker.budget.infantry=480",
    "--set=sides.attacker.force.heavy-weapons=120",
    "--set=sides.defender.budget={ armor = 100, infantry = 80 }",
]
_TRIAL_GAMES, _RUNS = 20, 3


def _rates(result: dict[str, Any]) -> tuple[float, float]:
    """Games, and unit moves, for each CPU-second."""
    games = result["games"] / result["cpu_seconds"]
    return games, games * result["events"]["unit_moves"]


def _play(cache: str, case: str, games: int, *options: str) -> dict[str, Any]:
    return measure(cache, case, games, "--threads=1", *options).result


def speeds(cache: str) -> str:
    """Each run lasts about a second. The baseline runs the same code as plain Python."""
    plain = timed(cache, "run", CASE, "--games=1", NUMBA_DISABLE_JIT="1").result
    games, baseline = _rates(plain)
    rows = [["One thread", "Games/CPU-s", "Unit moves/CPU-s", "Over the baseline", "Turns"]]
    rows.append(["Baseline: one game uncompiled", f"{games:.1f}", f"{baseline:,.0f}", "1", ""])
    for name in (scenario["name"] for scenario in experiments.list().to_dict()["scenarios"]):
        for case in (name, *(f"{name}:{variant}" for variant in VARIANTS.get(name, ()))):
            size = max(_TRIAL_GAMES, round(_rates(_play(cache, case, _TRIAL_GAMES))[0]))
            results = [_play(cache, case, size) for _ in range(_RUNS)]
            games, moves = sorted(map(_rates, results))[_RUNS // 2]
            figures = (f"{figure:,.0f}" for figure in (games, moves, moves / baseline))
            rows.append([case, *figures, f"{results[0]['turns']:.1f}"])
    return table(rows)


def growth(cache: str) -> str:
    pairs = [
        (_rates(_play(cache, CASE, 2000)), _rates(_play(cache, CASE, 60, *TENFOLD)))
        for _ in range(PAIRS)
    ]
    game, move = (statistics.median(few[k] / many[k] for few, many in pairs) for k in range(2))
    heading = f"{CASE} with ten times the units"
    return table([[heading, "Cost"], ["A game", f"{game:.1f}"], ["A unit's move", f"{move:.2f}"]])


def scaling(cache: str) -> str:
    def playing_time(threads: int) -> float:
        long, short = (measure(cache, CASE, n, f"--threads={threads}") for n in (40_000, 1))
        return long.seconds - short.seconds

    ratios = sorted(playing_time(1) / playing_time(2) for _ in range(PAIRS))
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    return table([["Two threads over one", f"{statistics.median(ratios):.2f}", spread]])
