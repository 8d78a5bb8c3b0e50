"""Who kills what, and the harm that each type does and takes for its price."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd
import pydantic

from experiments.core.results.run import Run
from experiments.explanations.answer import Answer, WordedTable, table_of
from simcore.constants.codes import Fact
from simcore.core.case import Case
from simcore.core.journal import LogEvent
from simcore.core.log.causes import LOSSES

_GONE = ("destroyed", "captured")
_HARMS = (*_GONE, "treads_lost", "part_lost", "damage")
_LEAST_SHOWN = 0.005  # kills in a game
_MOST_SHOWN = 15  # rows


class Kill(pydantic.BaseModel):
    """The units of one type that another type destroyed or captured in the mean game."""

    side: str | None  # the killer's; None for an accident or a trigger
    killer: str  # its type as it was bought; or the cause, such as "mine", if no unit did it
    victim_side: str
    victim: str
    mean: float


class TypeHarm(pydantic.BaseModel):
    """What one side's units of one type did and suffered in the mean game."""

    side: str
    unit: str
    fielded: float
    vp_spent: float
    kills: float
    sp_done: float  # to enemy buildings
    vp_done: float
    vp_taken: float
    done_per_vp: float | None
    taken_per_vp: float | None


def _per_vp(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.2f}"


class Harm(Answer):
    """The kills, and each type's harm."""

    question = "Who kills what?"

    kills: list[Kill]
    types: list[TypeHarm]

    def _of_side(self, side: str) -> list[str]:
        own = [row for row in self.types if row.side == side]
        done, sp = sum(row.vp_done for row in own), sum(row.sp_done for row in own)
        if not done and not sp:
            return [f"The {side}'s units do no harm that has a price."]
        sentences = []
        if done:
            top = max(own, key=lambda row: row.vp_done)
            share = f"{top.vp_done / done:.0%} of the {done:.1f} VP of harm"
            sentences.append(f"The {side}'s {top.unit} does {share} that its units do in a game.")
        if sp and len(own) > 1:
            top = max(own, key=lambda row: row.sp_done)
            sentences.append(
                f"The {side}'s {top.unit} does {top.sp_done / sp:.0%} of its damage to buildings."
            )
        armed = [row for row in own if row.done_per_vp]
        if armed[1:]:
            worst, *_, best = sorted(armed, key=lambda row: row.done_per_vp or 0)
            sentences.append(
                f"For each VP spent, the {side}'s {best.unit} does the most harm "
                f"({best.done_per_vp:.2f} VP), and its {worst.unit} the least "
                f"({worst.done_per_vp:.2f})."
            )
        return sentences

    def sentences(self) -> list[str]:
        done = defaultdict[str, float](float)
        for row in self.types:
            done[row.side] += row.vp_done
        sides = sorted(done, key=lambda side: -done[side])
        return [sentence for side in sides for sentence in self._of_side(side)]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"kills": table_of(self.kills, Kill), "harm": table_of(self.types, TypeHarm)}

    def worded_tables(self) -> list[WordedTable]:
        most = sorted(self.kills, key=lambda kill: -kill.mean)[:_MOST_SHOWN]
        kills = [
            [f"{k.side or ''} {k.killer}".strip(), f"{k.victim_side} {k.victim}", f"{k.mean:.2f}"]
            for k in most
            if k.mean >= _LEAST_SHOWN
        ]
        types = [
            [
                f"{row.side} {row.unit}",
                *(f"{vp:.1f}" for vp in (row.vp_spent, row.vp_done, row.vp_taken)),
                _per_vp(row.done_per_vp),
                _per_vp(row.taken_per_vp),
            ]
            for row in self.types
            if row.vp_spent or row.vp_done
        ]
        heads = ["Unit", "VP spent", "Harm done", "Taken", "Done per VP", "Taken per VP"]
        return [
            WordedTable("kills", ["Killer", "Victim", "In a game"], kills, 2),
            WordedTable("harm", heads, types),
        ]


class _Type(NamedTuple):
    side: str | None
    kind: str


class HarmTally:
    """Sums the losses in some games' logs, by their causes.

    A unit's harm is its VP. An Ogre or a building gives that up part by part, and the rest when it
    dies. Units that attack together share the harm by their strengths.
    """

    def __init__(self, case: Case) -> None:
        self._case = case
        self._kills = defaultdict[tuple[_Type, _Type], float](float)
        self._by_type = defaultdict[tuple[str, _Type], float](float)  # by a field of `TypeHarm`

    def _part_vp(self, kind: str, part: str, count: int) -> float:
        return count * self._case.rule_set.part_vp(self._case.units[kind], part)

    def _whole_vp(self, unit: dict[str, Any]) -> float:
        lost = sum(self._part_vp(unit["kind"], *part) for part in unit["lost"].items())
        return max(0.0, self._case.units[unit["kind"]].vp - lost)

    def _vp_of(self, event: LogEvent, unit: dict[str, Any], sp: int) -> float:
        """The VP of a loss, if the unit has that much left."""
        kind = unit["kind"]
        match event["event"]:
            case "treads_lost":
                return self._part_vp(kind, "treads", event["lost"])
            case "part_lost":
                return self._part_vp(kind, event["part"], 1)
            case "damage":
                return float(self._case.units[kind].vp * sp / unit["sp"])
        return self._case.units[kind].vp

    def _credit(
        self, event: LogEvent, units: dict[str, Any], victim: _Type, harm: dict[str, float]
    ) -> None:
        cause, teams = event["cause"], self._case.scenario.teams
        side = cause["side"]
        shares = [(units[each["unit"]]["kind"], each["share"]) for each in cause["units"]]
        for kind, share in shares or [(cause["kind"].replace("_", " "), 1.0)]:
            killer = _Type(side, kind)
            if harm["kills"]:
                self._kills[killer, victim] += share
            if side is not None and teams[side] != teams[str(victim.side)]:
                for field, amount in harm.items():
                    self._by_type[field, killer] += share * amount

    def add(self, log: Sequence[LogEvent], units: dict[str, Any]) -> None:
        """Count one game, given each of its units as a scene has it."""
        vp_left: dict[str, float] = {}
        sp_left: dict[str, int] = {}
        kinds_now: dict[str, str] = {}
        for event in log:
            if event.get("becomes"):
                kinds_now[event["unit"]] = event["becomes"]
            if event["event"] not in _HARMS:
                continue
            name = event[LOSSES[event["event"]]]
            unit = units[name]
            if not self._case.units[unit["kind"]].is_counted:
                continue
            sp = 0
            if event["event"] == "damage":
                sp = min(event["points"], sp_left.get(name, unit["sp"]))
                sp_left[name] = event["left"]
            left = vp_left[name] if name in vp_left else self._whole_vp(unit)
            vp = min(left, self._vp_of(event, unit, sp))
            vp_left[name] = left - vp
            self._by_type["vp_taken", _Type(unit["side"], unit["kind"])] += vp
            victim = _Type(unit["side"], kinds_now.get(name, unit["kind"]))
            harm = {"kills": float(event["event"] in _GONE), "sp_done": sp, "vp_done": vp}
            self._credit(event, units, victim, harm)
        for name, kind in kinds_now.items():  # The game's facts count each as what it became.
            self._by_type["fielded", _Type(units[name]["side"], units[name]["kind"])] += 1
            self._by_type["fielded", _Type(units[name]["side"], kind)] -= 1

    def answer(self, run: Run) -> Harm:
        """The means over the games that were added, which are all those of `run`."""
        fielded = defaultdict[_Type, float](float)
        for name, column in self._case.columns.items():
            if column.fact == Fact.UNITS and name in run._rows.columns:
                fielded[_Type(column.side, str(column.subject))] += run._rows.totals.sums[name]
        types = []
        for own, total in fielded.items():
            count = (total + self._by_type["fielded", own]) / run.count
            spent = count * self._case.units[own.kind].vp
            fields = ("kills", "sp_done", "vp_done", "vp_taken")
            means = {field: self._by_type[field, own] / run.count for field in fields}
            row = {"side": own.side, "unit": own.kind, "fielded": count, "vp_spent": spent}
            per_vp = {
                f"{how}_per_vp": means[f"vp_{how}"] / spent if spent else None
                for how in ("done", "taken")
            }
            if count > 0:
                types.append(TypeHarm.model_validate(row | means | per_vp))
        kills = [
            Kill(
                side=killer.side,
                killer=killer.kind,
                victim_side=str(victim.side),
                victim=victim.kind,
                mean=total / run.count,
            )
            for (killer, victim), total in self._kills.items()
            if total > 0
        ]
        places = {side: place for place, side in enumerate([*run.sides, None])}
        kills.sort(key=lambda kill: (places[kill.side], kill.killer, kill.victim_side, kill.victim))
        return Harm(kills=kills, types=types)
