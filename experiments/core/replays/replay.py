"""One game, told move by move."""

import dataclasses
import functools
import html
import operator
import os
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from experiments.core.chances.learning import ChanceSource
from experiments.core.chances.model import teams_of
from experiments.core.disk.pages import write_page
from experiments.core.replays.key import key_of
from experiments.core.replays.outcome import Outcome, level_tests, why_stopped
from experiments.core.results import wording
from experiments.core.results.manifest import case_of
from experiments.core.results.notes import case_notes
from experiments.core.results.run import Run
from simcore.core.case import Case
from simcore.core.engine import Engine
from simcore.core.journal import LogEvent
from simcore.core.log.narration import narrate
from simcore.core.log.position import Position
from simcore.core.log.scene import all_units, describe_scene

if TYPE_CHECKING:
    from matplotlib.figure import Figure


FORMAT = 1
_WIDTH = 100


def _fold(line: str, hang: int) -> list[str]:
    """Break a long line at its commas."""
    first, *phrases = line.split(", ")
    lines = [first]
    for phrase in phrases:
        if len(lines[-1]) + len(phrase) + 2 < _WIDTH:
            lines[-1] += f", {phrase}"
        else:
            lines[-1:] = [f"{lines[-1]},", " " * hang + phrase]
    return lines


@dataclass(frozen=True, repr=False)
class Replay:
    """One game, move by move. `log` has a dict for each event, and `lines` is the same in words."""

    case: Case
    seed: int
    game: int
    picked: str | None  # why this game, if it was not asked for by number
    policies: dict[str, str]
    level: str
    ending: str
    turns: int
    outcome: Outcome  # why play stopped, and why at this level
    notes: list[str]
    scene: dict[str, Any]
    log: list[LogEvent]
    chance_source: ChanceSource | None  # None if no chance of winning is to be shown
    step_ends: list[int]  # the number of events by the end of each step
    path: Path | None = None  # of the page, if `out` was given

    @property
    def heading(self) -> str:
        return f"{self.case.label}: game {self.game} of seed {self.seed}"

    @property
    def terms(self) -> str:
        """The map and the rules in force, in words."""
        return f"Map: {self.scene['map']['name']}. {self.case.rule_set.terms(self.case)}"

    @property
    def result(self) -> str:
        """The victory level and the ending, in words."""
        return f"Result: {self.level}; {self.ending} in turn {self.turns}."

    @property
    def lines(self) -> list[str]:
        return list(narrate(self.log, operator.itemgetter("text")))

    @property
    def events(self) -> pd.DataFrame:
        """The log, with a row for each event."""
        return pd.DataFrame(self.log)

    @functools.cached_property
    def chances(self) -> pd.DataFrame:
        """Each team's chance of winning after each step, by the number of events so far.

        The first use takes a few seconds, to learn it from other games. It is empty for a game
        of a run that is very short or has been rescored.
        """
        index, teams = pd.Index(self.step_ends, name="events"), teams_of(self.case)
        source = self.chance_source
        found = source.chances(self.seed, self.game) if source else None
        if found is None:
            return pd.DataFrame([], index[:0], teams)
        return pd.DataFrame(found, index, teams)[~index.duplicated(keep="last")]

    @property
    def units(self) -> pd.DataFrame:
        """Each unit's side, and how it ended the game."""
        rows = {
            name: {"side": self.scene["units"][name]["side"]} | dataclasses.asdict(unit)
            for name, unit in Position(self.scene, self.log).units.items()
            if self.scene["kinds"][unit.kind]["category"] != "marker"
        }
        columns = ["side", "kind", "status", "hex", "disabled", "stuck", "stock"]
        return pd.DataFrame(rows.values(), pd.Index(rows, name="unit"), columns)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        own = ("seed", "game", "picked", "policies", "level", "ending", "turns", "notes")
        return {
            "format": FORMAT,
            "scenario": self.case.label,
            **{key: getattr(self, key) for key in own},
            "outcome": dataclasses.asdict(self.outcome),
            **self.scene,
            "log": self.log,
            "lines": self.lines,
        }

    def to_html(self) -> str:
        """The whole page."""
        from experiments.core.replays.webpage import render

        return render(self)

    def save(self, out: str | os.PathLike[str]) -> Path:
        """Write the page to a .html file, or as replay.html in a folder. Returns its path."""
        return write_page(out, "replay", self.to_html())

    def plot(self) -> "Figure":
        """The map, with every move and loss on it."""
        from experiments.core.replays.chart import tracks_chart

        return tracks_chart(self)

    def _key(self) -> list[str]:
        blocks = []
        for side, rows in key_of(self.scene).items():
            lines = [f"{side}, played by {self.policies[side]}"]
            for line, row in zip(wording.table(rows, 3).splitlines(), rows, strict=True):
                lines += _fold(f"  {line}", 2 + len(line) - len(row.figures))
            blocks.append("\n".join(lines))
        return [*blocks, textwrap.fill(self.case.rule_set.legend, _WIDTH)]

    def __str__(self) -> str:
        head = [self.heading]
        if self.picked:
            head.append(textwrap.fill(f"Game {self.game} is {self.picked}.", _WIDTH))
        head.append(self.terms)
        head += [f"- {note}" for note in self.notes]
        why = [
            textwrap.fill(sentence, _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
            for sentence in self.outcome.sentences
        ]
        blocks = ["\n".join(head), *self._key(), "\n".join(self.lines)]
        return "\n\n".join([*blocks, "\n".join([*why, self.result])])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        """The page in a frame, which keeps its keys and styles out of the notebook's."""
        return (
            f'<div><iframe title="{html.escape(self.heading)}" sandbox="allow-scripts" '
            'style="width:100%;height:760px;border:1px solid #ccc" '
            f'srcdoc="{html.escape(self.to_html())}"></iframe></div>'
        )


def tell(
    engine: Engine,
    seed: int,
    game: int,
    picked: str | None,
    run: Run | None,
    chance_source: ChanceSource | None,
) -> Replay:
    """Play one game with its log on.

    `picked` says why this game was chosen. `run` is the stored run that it belongs to, if any.
    """
    case, story = engine.case, engine.narrate(seed, game, changes=True)
    changes = [note for note in run.notes if note.startswith("Changed by")] if run else []
    level, scene = case.scenario.victory[story.level].name, describe_scene(case)
    scene |= {"units": all_units(scene, story.log), "opening": story.opening}
    facts = dict(zip(case.columns, engine.play(seed, game, 1)[0].tolist(), strict=False))
    judged_by = case
    if run is not None and run.record.played_for:
        changes.append(f"The game was played as {level}, and has since been rescored.")
        level = str(run._rows.span(game, game + 1)["level"].iloc[0])
        judged_by = case_of(run.record)
        chance_source = None
    return Replay(
        case=case,
        seed=seed,
        game=game,
        picked=picked,
        policies={s.name: p.name for s, p in zip(case.sides, engine.players, strict=True)},
        level=level,
        ending=story.ending.name.lower(),
        turns=story.turns,
        outcome=Outcome(
            why_stopped(case, scene, story, facts), level_tests(judged_by, level, facts)
        ),
        notes=changes + case_notes(case),
        scene=scene,
        log=[event | {"text": case.rule_set.describe_event(event)} for event in story.log],
        chance_source=chance_source,
        step_ends=story.step_ends,
    )
