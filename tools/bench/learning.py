"""The speed of `learner`, of its practice, and of `lookahead`."""

import statistics

from experiments.core.arguments.cases import open_case
from experiments.core.play.practising import PracticeOptions, self_play
from experiments.core.play.session import Session, Trial
from experiments.core.results.wording import table
from policies.learner.trained import with_training
from policies.lookahead.search import LOOKAHEAD
from tools.bench.measuring import CASE, PAIRS, measure, play, rates

_SHORT_PRACTICE = 16_000
_PRACTICES = 10_000, 20_000, 40_000
_SEARCHED_GAMES = 60


def learner(cache: str) -> str:
    """The speed of play with `learner` on both sides, over that with `tactical`."""
    seed = "--practice-seed=1"  # The usual seed ships practised.
    measure(cache, CASE, 1, "--practice=4")
    practice = measure(cache, CASE, 1, seed)
    ratios = [
        rates(play(cache, CASE, 1500, seed))[0] / rates(play(cache, CASE, 3000))[0]
        for _ in range(PAIRS)
    ]
    return (
        f"`learner` plays {CASE} at {statistics.median(ratios):.2f} of the speed of `tactical`. "
        f"Its practice took {practice.seconds:.0f} s and {practice.megabytes:.0f} MB."
    )


def _practice_seconds(cache: str, games: int, seed: int, threads: int) -> float:
    """The wall time of a new practice, less that of starting up."""
    options = f"--practice={games}", f"--practice-seed={seed}", f"--threads={threads}"
    first, again = (measure(cache, CASE, 1, *options).seconds for _ in range(2))
    return first - again


def practice(cache: str) -> str:
    """The speed of practice on two threads, and what it gains for its time."""
    measure(cache, CASE, 1, "--practice=4")
    ratios = sorted(
        _practice_seconds(cache, _SHORT_PRACTICE, 10 + pair, 1)
        / _practice_seconds(cache, _SHORT_PRACTICE, 20 + pair, 2)
        for pair in range(3)
    )
    rows = [["Games of practice", "Cost, in games of tactical", "Mean score against tactical"]]
    for games in _PRACTICES:
        cost = _practice_seconds(cache, games, 0, 1) * rates(play(cache, CASE, 3000))[0]
        scores = [
            measure(cache, CASE, 4000, f"--practice={games}", f"--policy={other}=tactical").result
            for other in ("defender", "attacker")
        ]
        mean = (
            scores[0]["score"]["attacker"]["value"] + scores[1]["score"]["defender"]["value"]
        ) / 2
        rows.append([f"{games:,}", f"{cost:,.0f}", f"{mean:.1%}"])
    spread = f"{ratios[1]:.2f} ({ratios[0]:.2f} to {ratios[2]:.2f})"
    return f"Practice on two threads over one: {spread}\n\n{table(rows)}"


def lookahead(_: str) -> str:
    """`lookahead` with practice, against its search to the end of the game with none."""
    session = Session(0, None, progress=False)
    rows = [["lookahead", "Time for a game", "Score against the long search"]]
    for name in (CASE, "mark-iii-attack", "skirmish"):
        case = open_case(name, (), ())
        (trained,) = session.practise([self_play([case], PracticeOptions())], "")
        short = with_training(LOOKAHEAD, trained)
        seatings = [short, short], [LOOKAHEAD, LOOKAHEAD], [short, LOOKAHEAD], [LOOKAHEAD, short]
        counts = _SEARCHED_GAMES // 4, _SEARCHED_GAMES // 4, _SEARCHED_GAMES, _SEARCHED_GAMES
        runs = session.runs([Trial(case, *trial) for trial in zip(seatings, counts, strict=True)])
        share = runs[0].record.cpu_seconds / runs[1].record.cpu_seconds
        score = (runs[2].score["value"].iloc[0] + runs[3].score["value"].iloc[1]) / 2
        rows.append([name, f"{share:.2f}", f"{score:.0%}"])
    return table(rows)
