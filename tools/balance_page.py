"""`make balance`: measures every bundled case, and writes docs/findings/balance.md."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import typer

import experiments
from experiments.balancing.result import Balance
from experiments.core.play.shipped import path_of
from experiments.core.results import wording
from experiments.core.results.run import Run
from simcore.scenario.schema import BOARD_GAME
from tools.bundled_cases import Plan, bundled_cases, load_plan

LOPSIDED = 0.1  # how far from even a score is when the page says so


@dataclass(frozen=True)
class Measurement:
    """A run of one case and, if that is lopsided, a search for an even game."""

    run: Run
    balance: Balance | None
    stated: float = 0  # the bundled value of the key that `balance` varied

    @property
    def score(self) -> float:
        """The first side's score."""
        return float(self.run.score["value"].iloc[0])

    @property
    def is_lopsided(self) -> bool:
        return abs(self.score - self.run.even) > LOPSIDED

    @property
    def has_crossing(self) -> bool:
        """Whether there is a clear crossing. A stretch where every game is drawn is none."""
        return self.balance is not None and bool(self.balance.crossings["way"].any())


def measure(case: str, plan: Plan, games: int, balance_games: int) -> Measurement:
    """Play a case, and look for the change that evens it if it is lopsided."""
    entry = Measurement(experiments.run(case, games=games, progress=False), None)
    group = plan.group_of(case)
    if not entry.is_lopsided or (lever := plan.groups[group].lever) is None:
        return entry
    # The shipped players stand in for a new practice, though some know only part of the range.
    players = dict.fromkeys(entry.run.sides, path_of(group))
    vary = {lever.key: lever.span(case)}
    balance = experiments.balance(
        case, vary=vary, games=balance_games, policy=players, progress=False
    )
    return Measurement(entry.run, balance, lever.stated(case))


_HEAD = """\
# The balance of the bundled cases

`make balance` writes this page. Each case was played {games:,} times with seed 0, by the players
that [ship with it](../how-to/practice.md#the-bundled-cases). A draw is shared. The 95% interval
covers the dice and the spread between four practices. The figures hold for [the forces that the
players bought](purchases.md), and on the green maps for [stand-ins](../reference/maps.md). A
printed scenario that is lopsided here may not be so at a table: see
[what practice gains](learning.md). [Another page](lopsided.md) gives the causes.

A score in **bold** is lopsided: over {lopsided:.0f} points from even. For each of those,
[`balance`](../how-to/balancing.md#balance) looks for an even game in {balance_games:,} games,
with the same players. Where the even point is *unclear*, no value in that stretch can be told from
even. An *unfinished* game stalled or reached the turn limit.
"""
_USE = """\
## Use of the rules

These are the board game's. Each mean is for one game, and for both sides together.
[The players' page](../reference/players.md#rules-that-it-seldom-uses) explains the zeros.
"""


def _table(rows: Sequence[Sequence[str]]) -> str:
    head, *body = ("| " + " | ".join(row) + " |" for row in rows)
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body]) + "\n"


def _name(entry: Measurement) -> str:
    """A case's name under its scenario's heading, where a variant goes by its own name."""
    label = entry.run.label
    return f"`{label[max(0, label.find(':')) :]}`"


def _score_table(entries: Sequence[Measurement]) -> str:
    first = entries[0].run
    levels = [str(level).capitalize() for level in first.levels.index]
    rows = [["Case", f"Score, {first.sides[0]}", "95% interval", *levels, "Turns", "Unfinished"]]
    for entry in entries:
        games = entry.run.games
        score = f"{entry.score:.1%}"
        shares = [f"{share:.0%}" for share in entry.run.levels["share"]]
        length = f"{games['turns'].mean():.1f}", f"{(games['ending'] != 'finished').mean():.1%}"
        interval = "{:.0%} to {:.0%}".format(*entry.run.score[["low", "high"]].iloc[0])
        marked = f"**{score}**" if entry.is_lopsided else score
        rows.append([_name(entry), marked, interval, *shares, *length])
    return _table(rows)


def _by_levels(entries: Sequence[Measurement]) -> list[list[Measurement]]:
    """The entries in groups with the same victory levels, since a variant may have its own."""
    groups = itertools.groupby(entries, lambda entry: list(entry.run.levels.index))
    return [list(group) for _, group in groups]


def _turn_order_table(entries: Sequence[Measurement]) -> list[str]:
    """The table of scores by turn order, for cases in which a die picks who moves first."""
    sides = entries[0].run.sides
    places = ("first", "second", "third", "fourth")
    rows = []
    for entry in entries:
        if len(entry.run.turn_order):
            scores = *entry.run.score["value"], *entry.run.turn_order["value"]
            rows.append([_name(entry), *(f"{score:.1%}" for score in scores)])
    head = ["Score", *map(str.capitalize, sides), *(f"Moving {p}" for p in places[: len(sides)])]
    return [_table([head, *rows])] if rows else []


def _balance_cells(entry: Measurement, balance: Balance) -> list[str]:
    found = f"Nowhere from {balance.curve.index[0]:g} to {balance.curve.index[-1]:g}"
    scores = dict(zip(balance.legal.index, balance.legal["value"], strict=True))
    if entry.has_crossing:
        crossing = next(each for each in balance.to_dict()["crossings"] if each["way"])
        figures = wording.figures(crossing["value"], crossing["low"], crossing["high"])
        found = "{} ({} to {})".format(*figures)
        scores = {legal["value"]: legal["score"]["value"] for legal in crossing["legal"]}
    elif len(balance.crossings):
        ends = balance.crossings["low"].min(), balance.crossings["high"].max()
        found = "Unclear ({:.3g} to {:.3g})".format(*ends)
    nearest = min(scores, key=lambda value: abs(scores[value] - balance.target))
    key = f"`{balance.path.removeprefix('sides.')}`"
    return [key, f"{entry.stated:g}", found, f"{scores[nearest]:.0%} at {nearest:g}"]


def _balance_table(entries: Sequence[Measurement]) -> list[str]:
    rows = [
        [_name(entry), *_balance_cells(entry, entry.balance)] for entry in entries if entry.balance
    ]
    head = ["Lopsided", "Key, under `sides`", "Bundled", "Even at (95% interval)", "Nearest score"]
    return [_table([head, *rows])] if rows else []


def _options_table(entries: Sequence[Measurement]) -> list[str]:
    rows = [
        [_name(entry), side, ", ".join(f"{name} {share:.0%}" for name, share in shares.items())]
        for entry in entries
        for side, shares in entry.run.options.items()
    ]
    return [_table([["Case", "Side", "The option that it took"], *rows])] if rows else []


def _event_row(event: str, entries: Sequence[Measurement]) -> list[str]:
    tables = {entry.run.label: entry.run.events["all sides"] for entry in entries}
    means = {label: float(table[event]) for label, table in tables.items() if event in table}
    used = {label: mean for label, mean in means.items() if mean > 0}
    most = max(used, key=used.__getitem__, default="")
    peak = [f"`{most}`", f"{used[most]:.3g}"] if used else ["", "0"]
    return [f"`{event}`", str(len(means)), str(len(used)), *peak]


def page(
    scenarios: Mapping[str, Sequence[Measurement]], events: Sequence[str], searched: int
) -> str:
    """The page as Markdown. `searched` is the number of games of each `balance`."""
    everything = [entry for entries in scenarios.values() for entry in entries]
    games = len(everything[0].run.games)
    parts = [_HEAD.format(games=games, balance_games=searched, lopsided=LOPSIDED / wording.POINT)]
    for entries in scenarios.values():
        title = f"## {entries[0].run.record.scenario['name']}\n"
        scores = [
            text
            for alike in _by_levels(entries)
            for text in (_score_table(alike), *_turn_order_table(alike))
        ]
        parts += [title, *scores, *_balance_table(entries), *_options_table(entries)]
    head = ["Event", "Cases that allow it", "Cases that use it", "Most in", "Mean there"]
    ours = [entry for entry in everything if entry.run.record.ruleset == BOARD_GAME]
    parts += [_USE, _table([head, *(_event_row(event, ours) for event in events)])]
    return "\n".join(parts)


def main(out: Path, games: int = 1000, balance_games: int = 1500) -> None:
    """Measure every bundled case, and write the page to OUT."""
    plan = load_plan()
    scenarios = dict[str, list[Measurement]]()
    for name, cases in bundled_cases().items():
        for case in cases:
            entry = measure(case, plan, games, balance_games)
            scenarios.setdefault(name, []).append(entry)
            print(f"{case}: {(entry.balance or entry.run).verdict}", flush=True)
    out.write_text(page(scenarios, plan.events, balance_games), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
