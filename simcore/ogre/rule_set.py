"""The rule set of the board game, Ogre/G.E.V."""

from collections.abc import Mapping, Sequence

from simcore.core.case import Missiles, Purpose, RuleSet
from simcore.ogre.engine import OgreEngine
from simcore.ogre.features import OgreScenario, features_of, idle_switches
from simcore.ogre.log.narration import LEGEND, describe_event, describe_kind, figures_of
from simcore.ogre.position.resolve import resolve_with_position
from simcore.ogre.scenario.bans import ban_words, idle_bans
from simcore.ogre.scenario.case import OgreCase, resolve_ogre
from simcore.ogre.scenario.unit_types import UnitType, bundled_units, firepower_of, parts_of
from simcore.ogre.scenario.units import figures, known_units
from simcore.ogre.state.events import EVENT_NAMES
from simcore.scenario.maps.grid_map import Map


class BoardGame(RuleSet[OgreScenario, OgreCase, UnitType]):
    """The default rule set, which `ruleset = "ogre"` picks."""

    title = "Ogre/G.E.V."
    scenario = OgreScenario
    unit = UnitType
    legend = LEGEND
    events = EVENT_NAMES
    bundled_units = staticmethod(bundled_units)
    known_units = staticmethod(known_units)
    engine = staticmethod(OgreEngine)
    figures = staticmethod(figures)
    describe_kind = staticmethod(describe_kind)
    kind_words = staticmethod(figures_of)
    describe_event = staticmethod(describe_event)

    def resolve(self, label: str, scenario: OgreScenario, board: Map) -> OgreCase:
        if scenario.position is not None:
            return resolve_with_position(self, features_of, label, scenario, board)
        return resolve_ogre(self, features_of, label, scenario, board)

    def terms(self, case: OgreCase) -> str:
        rules = case.scenario.rules
        terms = [f"Close combat: {rules.close_combat}. Stacking: {rules.stacking}."]
        for name, side in case.scenario.sides.items():
            if side.may_not:
                terms.append(f"The {name} {ban_words(side.may_not)}.")
        return " ".join(terms)

    def notes(self, case: OgreCase, units: Mapping[str, UnitType]) -> list[str]:
        rules = case.scenario.rules
        board = case.board
        notes = [
            f"The defence of {name} against critical hits is provisional."
            for name, unit in case.units.items()
            if unit.provisional_core and rules.critical_hits
        ]
        if not rules.elevation and any(map(board.elevation, range(len(board.terrain)))):
            notes.append("The map has heights, which count only under rules.elevation.")
        if rules.line_of_sight:
            notes.append("The line of sight rule is provisional: the article's own was not found.")
        tried = [unit for name, unit in units.items() if name not in case.units]
        return notes + [
            f"sides.{side.name}.may_not has {ban}, but nothing in the case comes under it."
            for side in case.sides
            for ban in idle_bans(case, side, tried)
        ]

    def idle_switches(self, case: OgreCase, units: Sequence[UnitType]) -> set[str]:
        return idle_switches(case.scenario, list(units), case.board)

    def is_armed(self, unit: UnitType) -> bool:
        return firepower_of(unit) > 0

    def missiles(self, unit: UnitType) -> Missiles:
        if unit.missiles or unit.rack_missiles:
            spending = ["ogre_missiles_fired", "weapons_lost"]
            return Missiles(unit.missiles + unit.rack_missiles, spending)
        if unit.missile_attack:
            return Missiles(1, ["missiles_fired"])
        return Missiles(int(unit.after_launch is not None), [])  # a launch changes its type

    def part_vp(self, unit: UnitType, part: str) -> float:
        figures = {str(name): own for name, own in parts_of(unit).items()}
        return figures[part].vp if part in figures else float(part == "treads")

    def purpose(self, unit: UnitType, builds: bool) -> Purpose | None:
        """A unit's use. A transport also earns its price by towing and by rearming."""
        haulage = "loaded_moves"
        if unit.tows:
            haulage += " tows"
        if unit.supplies:
            haulage += " rearmings"
        launches = unit.after_launch or unit.cruise_missiles
        purposes = {
            ("reloads", "reloaded from it"): unit.category == "pack",
            ("rearmings", "rearmed a unit"): unit.works == "spare-missile",
            ("mines_laid", "laid a mine"): unit.works == "spare-mine",
            ("smoke_rounds", "used a smoke round"): unit.works == "smoke-round",
            ("directed_attacks", "directed an attack"): unit.directs,
            ("airlifts", "set down a passenger"): unit.seats and not unit.attack,
            ("missiles_fired", "fired a missile"): unit.missile_attack,
            ("cruise_missiles", "launched a cruise missile"): launches,
            ("factories_built", "founded a factory"): unit.founds and builds,
            ("engineer_tasks", "did an engineering task"): unit.engineers,
            ("mines_fired", "had a mine go off"): unit.works in ("mine", "road-mine"),
            ("anti_ogre_mines", "planted one"): unit.is_carried_mine,
            (haulage, "carried a load"): unit.is_transport,
        }
        fitting = (key for key, fits in purposes.items() if fits)
        return next((Purpose(events.split(), words) for events, words in fitting), None)


RULE_SET = BoardGame()
