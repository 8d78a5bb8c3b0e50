"""The result of `tune`, and the weights file that it writes for `--policy`."""

import contextlib
import itertools
import math
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pydantic

from experiments.core.disk import files
from experiments.core.disk.files import writing
from experiments.core.results import wording
from experiments.core.results.run import Run
from experiments.core.results.study import Study, StudyManifest
from experiments.core.statistics import intervals
from experiments.core.statistics.intervals import Estimate
from experiments.core.statistics.practices import Measurement, spread_of
from policies.bundled import HEURISTIC
from policies.catalog import Origin, find_named_in
from policies.shared.weight_files import read_weights, weights_text
from simcore.core.engine import Player
from simcore.messages import shell
from simcore.messages.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

UNSPOILED = "unspoiled"
BEFORE = "before"
AFTER = "after"
MOST_SHOWN = 12


class TuningRecord(pydantic.BaseModel):
    """What the manifest of `tune` keeps under `study`."""

    side: str
    games: int
    spoil: float | None
    tried: int  # weights
    live: list[str]  # those of them that changed some game
    history: list[tuple[int, float]]
    path: str | None


class Tuning(Study):
    """One side's fitted weights, and its scores in games that the search never saw.

    Attributes:
        side: The side that was tuned.
        gain: Its score after less its score before, game by game, with the 95% interval.
        path: The weights file, if one was saved.
        player: The tuned player, for `policy=`. A loaded result has none.
    """

    player: Player | None = None

    def __init__(self, manifest: StudyManifest, cases: list[Run]) -> None:
        super().__init__(manifest, cases)
        self._record = TuningRecord.model_validate(manifest.study)
        self.side = self._record.side
        self.path = self._record.path
        self._scores = {run.label: run._scores(self.side) for run in cases}
        self._runs = {run.label: run for run in cases}
        self.gain = self._change(BEFORE, AFTER).whole

    def _change(self, before: str, after: str) -> Measurement:
        return self._runs[before]._change_to(self._runs[after], self.side)

    @property
    def score(self) -> pd.DataFrame:
        """The score and its 95% interval: before, after, and unspoiled if it was spoiled."""
        estimates = [run._score(self.side) for run in self.cases]
        return pd.DataFrame(estimates, pd.Index(self._scores, name="weights"))

    @property
    def regained(self) -> Estimate | None:
        """The share of what spoiling lost that tuning won back, if spoiling clearly lost any."""
        if UNSPOILED not in self._scores:
            return None
        unspoiled, before, after = (self._scores[label] for label in (UNSPOILED, BEFORE, AFTER))
        if (lost := self._change(BEFORE, UNSPOILED).whole).low <= 0:
            return None
        share = self.gain.value / lost.value
        residuals = after - before - share * (unspoiled - before)
        dice = intervals.Z * float(np.std(residuals)) / math.sqrt(len(before))
        half = math.hypot(dice, spread_of(residuals, self.cases[0]._seats).margin()) / lost.value
        return Estimate(share, share - half, share + half)

    @property
    def weights(self) -> pd.DataFrame:
        """The weights that were fitted, those that moved most first. From 0 there is no factor."""
        values = {run.label: run.record.policies[self.side].weights for run in self.cases}
        table = pd.DataFrame(values).loc[self._record.live].rename_axis("weight")
        table["factor"] = table[AFTER] / table[BEFORE].where(table[BEFORE] > 0)
        low = table[[BEFORE, AFTER]].min(axis=1)
        high = table[[BEFORE, AFTER]].max(axis=1)
        return table.iloc[np.argsort((low / high).fillna(1).to_numpy(), kind="stable")]

    @property
    def history(self) -> pd.DataFrame:
        """A row for each generation: the games so far, and the mean score of its candidates."""
        table = pd.DataFrame(self._record.history, columns=["games", "score"])
        return table.rename_axis("generation")

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"score": self.score, "weights": self.weights, "history": self.history}

    def _finding(self) -> str:
        if not self._record.live:
            return f"No weight changed any game that was tried, so the {self.side} is as it was."
        before, after = (f"{self._scores[label].mean():.1%}" for label in (BEFORE, AFTER))
        gain, interval = wording.points(self.gain)
        figures = f"{gain} points, 95% interval {interval}"
        change = f"the {self.side}'s score from {before} to {after} ({figures})"
        if self.gain.low > 0:
            return f"Tuning raises {change}."
        if self.gain.high < 0:
            return f"Tuning lowers {change}. Keep the old weights, or search for longer."
        return f"The gain is not significant: tuning takes {change}."

    @property
    def verdict(self) -> str:
        if UNSPOILED not in self._scores:
            return self._finding()
        control = f"{self._finding()} Unspoiled it scores {self._scores[UNSPOILED].mean():.1%}"
        if self.regained is None:
            return f"{control}, so spoiling cost nothing that these games can show."
        share, low, high = self.regained
        return f"{control}, so it regained {share:.0%} of the loss ({low:.0%} to {high:.0%})."

    def _figures(self) -> dict[str, Any]:
        weights = self.weights.drop(columns="factor").reset_index()
        return {
            "side": self.side,
            "policies": self.cases[0].policies,
            "search_games": self._record.games,
            "spoil": self._record.spoil,
            "score": {run.label: run._measure(self.side).figures() for run in self.cases},
            "gain": self._change(BEFORE, AFTER).figures(),
            "significant": self.gain.low > 0,
            "regained": self.regained and self.regained._asdict(),
            "weights": weights.to_dict("records"),
            "path": self.path,
        }

    def plot(self) -> "Figure":
        """The course of the search, the confirmed scores, and the weights that moved most."""
        from experiments.tuning.chart import tuning_chart

        return tuning_chart(self)

    def _heading(self) -> str:
        return f"{self.label}: tuning the {self.side}, seed {self.seed}; {self.cases[0]._players()}"

    def _method(self) -> str:
        record = self._record
        spoiled = f", spoiled with sigma {record.spoil:g}," if record.spoil else ""
        return (
            f"The search played {record.games:,} games. Of {record.tried:,} weights{spoiled} it "
            f"fitted the {len(record.live):,} that changed a game."
        )

    def _usage(self) -> list[str]:
        """Advice on the saved weights, which recommends them only if they beat the given ones."""
        if self.path is None:
            return []
        given = UNSPOILED if UNSPOILED in self._runs else BEFORE
        if self._change(given, AFTER).whole.low <= 0:
            return [f"Keep the given weights: those saved in {self.path} are not clearly better."]
        option = shell.quote(f"{self.side}={self.cases[-1].policies[self.side]}")
        return [f"Play these weights with --policy {option}"]

    def __str__(self) -> str:
        scores = [[f"In {self.manifest.games:,} fresh games", "Score", "95% interval"]]
        scores += [[name, *wording.percent(Estimate(*s))] for name, *s in self.score.itertuples()]
        scores.append(["Gain, in points", *wording.points(self.gain)])
        moved = self.weights.head(MOST_SHOWN)
        weights = [["Moved most", *map(str.capitalize, moved.columns)]]
        for name, *values, factor in moved.itertuples():
            times = "" if math.isnan(factor) else f"{factor:.3g}"
            weights.append([name, *(f"{value:.4g}" for value in values), times])
        parts = [f"{self._heading()}\n{self._method()}", wording.table(scores)]
        if len(moved):
            parts.append(wording.table(weights))
        return self._printed(*parts, verdict="\n".join([self.verdict, *self._usage()]))

    def _repr_html_(self) -> str:
        tables = self.score, self._method(), self.weights.head(MOST_SHOWN)
        return wording.page(self._heading(), self.verdict, *tables, self.notes + self._usage())


_SETTINGS = re.compile(r",(?=[^,=]*=|\s*python\s*(,|$)).*")
_FILE = re.compile(r"(.*\.py)(:[^:/\\]*)?", re.IGNORECASE)


def _root(spec: str, beside: Path) -> tuple[Path | None, str]:
    """The player under any settings and weights files: its Python file, if any, and its name.

    A tuned file starts from that, so it outlives the files that it came from, and may replace one.
    """
    name = re.sub(r"(?i)(\.py:[^:/\\,]*),.*", r"\1", _SETTINGS.sub("", spec)).strip()
    if name.lower().endswith(".toml"):
        path = beside / os.path.expanduser(name)
        return _root(read_weights(path).policy, path.parent)
    if file := _FILE.fullmatch(name):
        return (beside / os.path.expanduser(file[1])).resolve(), file[2] or ""
    return None, name


def _seen_from(folder: Path, spec: str) -> str:
    """The name of the player under a spec, with any path made relative to the folder."""
    file, name = _root(spec, Path())
    if file is None:
        return name
    with contextlib.suppress(ValueError):  # on another drive
        file = Path(os.path.relpath(file, folder.resolve()))
    return file.as_posix() + name


def _policy(folder: Path, player: Player, named: bool) -> str | None:
    """The `policy` by which a file in the folder finds this player, if there is one."""
    for spec in (player.name, HEURISTIC):
        try:
            policy = _seen_from(folder, spec)
            found = find_named_in(policy, Origin(player.ruleset, beside=folder))
        except InputError:
            continue
        alike = (found.decisions, found.hooks) == (player.decisions, player.hooks)
        is_same_player = alike or (named and spec == player.name)
        if is_same_player and list(found.weights) == list(player.weights):
            return policy
    return None


def _free_path(path: Path) -> Path:
    """The path, or the first numbered one like it that nothing holds."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


class WeightsPath:
    """Where tuned weights are to be saved.

    It is made before the search, so that a bad path or a player with no name costs no games.
    `named` says that the player was given by its name, and not as an object. `usable` is false if
    no file could name the player.
    """

    def __init__(self, path: Path, player: Player, named: bool, replaces: bool) -> None:
        self._path = path
        self.replaces = replaces
        if _SETTINGS.search(str(path)):
            raise InputError("--policy would read a weight in that name", source=str(path))
        with writing(path, "--save"):
            path.parent.mkdir(parents=True, exist_ok=True)
            files.check_writable(path.parent)
        self._policy = _policy(path.parent, player, named)
        self.usable = self._policy is not None

    def place(self) -> Path:
        """The path itself if it may be replaced, and else the first free one like it."""
        return self._path if self.replaces else _free_path(self._path)

    def usage(self, path: Path) -> str:
        """What `--policy` takes to play the weights, once they are there."""
        assert self._policy is not None
        file, name = _root(self._policy, path.parent)
        if file is None:
            return str(path)
        # A policy file must be named again, beside its weights.
        return f"{_seen_from(Path(), f'{file}{name}')},{path}"

    def contents(self, tuned: Player, description: str) -> bytes:
        """The file's bytes. It lists every weight, so no change of the defaults can alter it."""
        assert self._policy is not None
        return weights_text(self._policy, tuned.weights, description).encode()


def check_path(given: str | os.PathLike[str], overwrite: bool) -> Path:
    """The path that the user gave to `--save`. Raises `InputError` if it cannot be used."""
    path = Path(given).expanduser()
    with writing(path, "--save"):
        if path.suffix.lower() != ".toml" or path.is_dir():
            raise InputError(
                "it should be a file whose name ends in .toml", source=f"--save {given}"
            )
        if path.exists() and not overwrite:
            cause = "that file exists; name a new one, or add --overwrite"
            raise InputError(cause, source=f"--save {given}")
    return path
