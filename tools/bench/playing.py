"""The speed of play, and how many games an answer needs."""

import statistics

import numpy as np

import experiments
from experiments.core.results.wording import table
from experiments.core.statistics import intervals
from tools.bench.measuring import CASE, PAIRS, measure, play, rates, timed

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
_TRIAL_GAMES = 20
_RUNS = 3


def speeds(cache: str) -> str:
    """The speed of each scenario, in runs of about a second, beside that of plain Python."""
    plain = timed(cache, "run", CASE, "--games=1", "--practice=0", NUMBA_DISABLE_JIT="1").result
    games, baseline = rates(plain)
    rows = [["One thread", "Games/CPU-s", "Unit moves/CPU-s", "Over the baseline", "Turns"]]
    rows.append(["Baseline: one game uncompiled", f"{games:.1f}", f"{baseline:,.0f}", "1", ""])
    for name in (scenario["name"] for scenario in experiments.list().to_dict()["scenarios"]):
        for case in (name, *(f"{name}:{variant}" for variant in VARIANTS.get(name, ()))):
            size = max(_TRIAL_GAMES, round(rates(play(cache, case, _TRIAL_GAMES))[0]))
            results = [play(cache, case, size) for _ in range(_RUNS)]
            games, moves = sorted(map(rates, results))[_RUNS // 2]
            figures = (f"{figure:,.0f}" for figure in (games, moves, moves / baseline))
            rows.append([case, *figures, f"{results[0]['turns']:.1f}"])
    return table(rows)


def growth(cache: str) -> str:
    """The cost of a game, and of a unit's move, with ten times the units."""
    pairs = [
        (rates(play(cache, CASE, 2000)), rates(play(cache, CASE, 60, *TENFOLD)))
        for _ in range(PAIRS)
    ]
    game, move = (statistics.median(few[k] / many[k] for few, many in pairs) for k in range(2))
    heading = f"{CASE} with ten times the units"
    return table([[heading, "Cost"], ["A game", f"{game:.1f}"], ["A unit's move", f"{move:.2f}"]])


def scaling(cache: str) -> str:
    """The speed of two threads over that of one."""

    def playing_time(threads: int) -> float:
        long, short = (measure(cache, CASE, n, f"--threads={threads}") for n in (40_000, 1))
        return long.seconds - short.seconds

    ratios = sorted(playing_time(1) / playing_time(2) for _ in range(PAIRS))
    spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    return table([["Two threads over one", f"{statistics.median(ratios):.2f}", spread]])


def crowds(cache: str) -> str:
    """The speed of a crowded landing under lasers, in unit moves."""
    ratios = [
        rates(play(cache, "beachhead", 200))[1] / rates(play(cache, CASE, 2000))[1]
        for _ in range(PAIRS)
    ]
    return f"beachhead makes {statistics.median(ratios):.2f} as many unit moves a second as {CASE}."


def luck(cache: str) -> str:
    """The games that a dice interval of some width needs, over those for a plain count of wins."""
    rows = [["Games needed, with luck taken out", "tactical", "learner"]]
    for case in (CASE, "mark-iii-attack", "skirmish", "convoy"):
        rows.append([case])
        for practice in ("--practice=0", "--practice-seed=0"):
            result = measure(cache, case, 5000, practice).result
            side, score = next(iter(result["score"].items()))
            worth = [{side: 1, None: 0.5}.get(level["winner"], 0) for level in result["levels"]]
            counts = [level["count"] for level in result["levels"]]
            plain = intervals.score(np.array(worth, float), counts=np.array(counts))
            rows[-1].append(f"{((score['dice_high'] - score['dice_low']) / plain.width) ** 2:.2f}")
    return table(rows)
