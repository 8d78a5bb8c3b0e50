"""The Dirtside II conversion, as a rule set."""

from collections.abc import Mapping, Sequence

from simcore.core.case import Purpose, RuleSet
from simcore.dirtside.engine import DirtsideEngine
from simcore.dirtside.log.figures import LEGEND, describe_kind, figures_of
from simcore.dirtside.log.narration import describe_event
from simcore.dirtside.scenario.case import DirtsideCase, resolve_dirtside
from simcore.dirtside.scenario.schema import DirtsideScenario, DirtsideUnit
from simcore.dirtside.scenario.units import bundled_units, figures, resolve_units
from simcore.dirtside.state.codes import EVENT_NAMES
from simcore.scenario.maps.grid_map import Map

RECONSTRUCTED = (
    "The Dirtside II rules here are a provisional reconstruction: the conversion's weapon and "
    "terrain tables are lost, and the rulebook was not at hand."
)


def _has_missiles(unit: DirtsideUnit) -> bool:
    return bool(unit.missiles or unit.racks)


class Dirtside(RuleSet[DirtsideScenario, DirtsideCase, DirtsideUnit]):
    """The rule set that `ruleset = "dirtside"` picks."""

    title = "Dirtside II"
    scenario = DirtsideScenario
    unit = DirtsideUnit
    legend = LEGEND
    events = EVENT_NAMES
    bundled_units = staticmethod(bundled_units)
    engine = staticmethod(DirtsideEngine)
    figures = staticmethod(figures)
    describe_kind = staticmethod(describe_kind)
    kind_words = staticmethod(figures_of)
    describe_event = staticmethod(describe_event)

    def resolve(self, label: str, scenario: DirtsideScenario, board: Map) -> DirtsideCase:
        return resolve_dirtside(self, label, scenario, board)

    def known_units(self, scenario: DirtsideScenario) -> dict[str, DirtsideUnit]:
        return resolve_units(scenario.units)

    def terms(self, case: DirtsideCase) -> str:
        rules = case.scenario.rules
        return f"Dirtside II. Strikes land at their side's {rules.strikes_land}."

    def notes(self, case: DirtsideCase, units: Mapping[str, DirtsideUnit]) -> list[str]:
        board = case.board
        hills = any(map(board.elevation, range(len(board.terrain)))) or board.ridges
        flat = "The map has heights or ridges, which do not count under the Dirtside rules."
        return [RECONSTRUCTED, flat] if hills else [RECONSTRUCTED]

    def idle_switches(self, case: DirtsideCase, units: Sequence[DirtsideUnit]) -> set[str]:
        launches = any(map(_has_missiles, units))
        matters = {
            "fusion": launches,
            "strikes_land": launches or any(u.is_off_table for u in units),
        }
        return {name for name, does in matters.items() if not does}

    def purpose(self, unit: DirtsideUnit, builds: bool) -> Purpose | None:
        events = {"artillery": "fire_missions", "aircraft": "air_strikes"}
        if unit.is_off_table:
            return Purpose([events[unit.category]], "called on it")
        return Purpose(list(events.values()), "called a strike") if unit.designates else None


RULE_SET = Dirtside()
