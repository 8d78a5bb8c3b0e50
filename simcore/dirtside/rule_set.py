"""The Dirtside II conversion as a rule set, with the engine that plays its cases."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence

from simcore.constants.codes import Ending
from simcore.core.case import Missiles, Purpose, RuleSet
from simcore.core.engine import (
    Engine,
    GameRecord,
    Player,
    RefusedError,
    ResultBuffer,
    seat,
    seat_networks,
)
from simcore.core.log.narration import Roster
from simcore.dirtside.encode.scenario import encode
from simcore.dirtside.log.narration import LEGEND, describe_event, describe_kind, figures_of
from simcore.dirtside.log.reader import LogReader
from simcore.dirtside.rules.decisions import PASS, PROTOTYPES, call_overrule
from simcore.dirtside.rules.ending import judge
from simcore.dirtside.rules.turn import advance, call_advance, new_game, play_games
from simcore.dirtside.scenario.case import DirtsideCase, resolve_dirtside
from simcore.dirtside.scenario.schema import DirtsideScenario, DirtsideUnit
from simcore.dirtside.scenario.units import bundled_units, figures, resolve_units
from simcore.dirtside.state.codes import EVENT_NAMES, REASONS, Fault, Step, Verb
from simcore.dirtside.state.sim_state import SimState
from simcore.jit import allocate, link
from simcore.messages.errors import IllegalOrderError
from simcore.scenario.maps.grid_map import Map


class DirtsideEngine(Engine):
    """The engine of the Dirtside rules."""

    case: DirtsideCase

    def __init__(self, case: DirtsideCase, players: Sequence[Player]) -> None:
        self.setup = encode(case)
        super().__init__(case, players)

    def new_frame(self) -> SimState:
        frame = allocate(SimState)
        frame.advance = link(call_advance, advance)
        for side, player in enumerate(self.players):
            seat(frame.minds[side], side, player, PROTOTYPES)
            seat_networks(frame.minds[side], player, self.case, call_overrule, frame)
        return frame

    def start_game(self, frame: SimState, seed: int, index: int) -> None:
        new_game(self.setup, frame, seed, index)

    def _play_batch(
        self, frame: SimState, buffer: ResultBuffer, seed: int, first: int, games: int
    ) -> None:
        with self.refereeing(frame):
            play_games(self.setup, frame, buffer, seed, first, games)

    def narrate(self, seed: int, index: int, changes: bool = False) -> GameRecord:
        frame = self.new_frame()
        reader = LogReader(self.case)
        log, step_ends = [], []
        new_game(self.setup, frame, seed, index)
        frame.log.on = True
        if changes:
            reader.record_changes(frame)
        while frame.game.step != Step.OVER:
            frame.log.count = 0
            with self.refereeing(frame):
                advance(self.setup, frame)
            log += reader.go(frame)
            step_ends.append(len(log))
        level, ending = judge(self.setup, frame), Ending(frame.game.ending)
        return GameRecord(log, level, ending, frame.game.turn, reader.opening, step_ends)

    def _refused(self, frame: SimState) -> str:
        """The last answer of the side at fault, in words."""
        mind = frame.minds[frame.fault_side]
        names = dict(enumerate(Roster(self.case).names))
        subject = names.get(frame.subject)
        order = mind.order
        asked = frame.asked
        verb = {verb.value: verb.name.lower() for verb in Verb}.get(order.verb, order.verb)
        if asked == mind.decisions.choose:
            chosen = names.get(frame.choice, frame.choice)
            return "pass" if frame.choice == PASS else f"activate {chosen}"
        if asked == mind.decisions.react:
            return f"{names.get(order.unit, order.unit)}: {verb} at {subject}"
        if asked == mind.decisions.deploy:
            return f"set up {subject}"
        return f"{subject}: {verb}" if asked == mind.decisions.act else "plan"

    @contextlib.contextmanager
    def refereeing(self, frame: SimState) -> Iterator[None]:
        """Turn a refused order into an error that says what happened."""
        try:
            yield
        except RefusedError:
            cause = f"{self._refused(frame)}: {REASONS[Fault(frame.fault)]}"
            raise IllegalOrderError(self._blame(frame, cause)) from None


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

    def is_armed(self, unit: DirtsideUnit) -> bool:
        return unit.fights and bool(unit.power or unit.main or unit.secondary)

    def missiles(self, unit: DirtsideUnit) -> Missiles:
        launches = ["open_sheaves", "closed_sheaves", "fusion_missiles", "counter_battery"]
        return Missiles(unit.missiles + unit.rack_missiles, [*launches, "weapons_lost"])

    def part_vp(self, unit: DirtsideUnit, part: str) -> float:
        """Half of an Ogre's price is in its treads, and half in its guns and racks."""
        if part == "treads":
            return unit.vp / 2 / max(1, unit.treads)
        guns = unit.main + unit.secondary + unit.antipersonnel + unit.racks
        return 0.0 if part == "missiles" else unit.vp / 2 / max(1, guns)

    def purpose(self, unit: DirtsideUnit, builds: bool) -> Purpose | None:
        events = {"artillery": "fire_missions", "aircraft": "air_strikes"}
        if unit.is_off_table:
            return Purpose([events[unit.category]], "called on it")
        return Purpose(list(events.values()), "called a strike") if unit.designates else None


RULE_SET = Dirtside()
