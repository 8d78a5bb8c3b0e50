"""Reads Dirtside's position as plain values, secrets included."""

from simcore.constants.limits import NOWHERE
from simcore.core.log.changes import Columns, Fields, PositionReader, byte_rows
from simcore.dirtside.log.figures import describe_kind
from simcore.dirtside.scenario.case import DirtsideCase
from simcore.dirtside.state.codes import Part
from simcore.dirtside.state.frame import SimState


class DirtsidePositionReader(PositionReader):
    """Reads one `SimState`, as it stands at each call."""

    def __init__(self, case: DirtsideCase, sim: SimState) -> None:
        super().__init__(case)
        self._sim = sim
        self._parts = [list(describe_kind(unit)["parts"]) for unit in case.units.values()]
        self._columns = [byte_rows(sim.game.units, len(case.pieces))]

    def unit_columns(self) -> Columns:
        """The units' records. `disabled` reads the turn too, but recovery resets `activated`."""
        return self._columns

    def unit(self, index: int) -> Fields:
        game = self._sim.game
        unit = game.units[index]
        if unit.alive:
            status = "waiting" if unit.hex == NOWHERE else "on_map"
        else:
            status = "absent" if unit.absent else "destroyed"
        is_jammed = unit.jams[Part.GUN] + unit.resting[Part.GUN] > 0
        return {
            "kind": self.kinds[unit.kind],
            "status": status,
            "hex": None if unit.hex == NOWHERE else self.labels[unit.hex],
            "group": index,
            "stock": unit.stock,
            "parts": {name: unit.left[Part[name.upper()]] for name in self._parts[unit.kind]},
            "magazine": unit.magazine,
            "disabled": unit.disabled_until >= game.turn,
            "stuck": unit.stuck,
            "cannot": ["fire"] * is_jammed + ["move"] * unit.immobilized,
            "dug_in": unit.dug_in,
        }

    def hex_contents(self) -> dict[int, Fields]:
        contents: dict[int, Fields] = {}
        for number, side in enumerate(self.sides):
            state = self._sim.game.sides[number]
            for k in range(state.strike_count):
                strike, warhead = state.strikes[k], self._sim.warheads[number][k]
                real = [warhead.real[n] for n in range(warhead.count)]
                for at in (strike.markers[n] for n in range(strike.count)):
                    contents.setdefault(at, {"markers": []})["markers"].append([side, at in real])
                    if at in real:
                        real.remove(at)
        return contents
