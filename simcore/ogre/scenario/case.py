"""Checks a scenario of the board game against its map and its units."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, NamedTuple

from simcore.constants import limits
from simcore.core.case import Case, RuleSet
from simcore.messages.errors import InputError, unknown
from simcore.ogre.scenario.factories import with_blanks
from simcore.ogre.scenario.facts import OgreVocabulary, kinds_of, list_columns
from simcore.ogre.scenario.placement import place_named
from simcore.ogre.scenario.position import Position
from simcore.ogre.scenario.reserves import with_reserves
from simcore.ogre.scenario.schema import OgreScenario
from simcore.ogre.scenario.sides import SideReader
from simcore.ogre.scenario.starts import check_start
from simcore.ogre.scenario.triggers import Trigger, TriggerReader
from simcore.ogre.scenario.unit_types import UnitType
from simcore.ogre.scenario.units import known_units
from simcore.ogre.state.events import EVENT_NAMES
from simcore.scenario.expressions.compiler import (
    compiler_for,
    first_side,
    level_programs,
    reads_clock,
)
from simcore.scenario.maps.grid_map import Map
from simcore.scenario.maps.regions import RegionReader
from simcore.scenario.sides import Detachment, Piece, Side, playable


class Features(NamedTuple):
    """What the add-ons make of a scenario."""

    add_ons: frozenset[int]
    events: list[str]  # only those that can happen, since each column costs memory in every game
    changes_ground: bool


@dataclass(frozen=True, kw_only=True)
class OgreCase(Case):
    """A case of the board game."""

    scenario: OgreScenario
    units: dict[str, UnitType]
    add_ons: frozenset[int]
    changes_ground: bool  # an add-on in play can change the map
    events: list[str]  # those that can happen
    triggers: tuple[Trigger, ...]
    position: Position | None = None


def _check_allies(scenario: OgreScenario) -> None:
    leaders = [name for name, side in scenario.sides.items() if side.ally is None]
    for name, side in scenario.sides.items():
        if side.ally is not None and (side.ally not in leaders or len(leaders) < 2):
            cause = unknown("side with no `ally` of its own", side.ally, leaders)
            cause = "nobody is left to be the enemy" if side.ally in leaders else cause
            raise InputError(cause, f"sides.{name}.ally")


def _check_sizes(pieces: list[Piece], units: dict[str, UnitType]) -> None:
    sprayers = Counter(p.side for p in pieces if units[p.kind].antipersonnel and not p.blank)
    for what, count, limit in (
        ("units", len(pieces), limits.MAX_UNITS),
        ("types of unit", len(units), limits.MAX_KINDS),
        (
            "Ogres and superheavies on a side",
            max(sprayers.values(), default=0),
            limits.MAX_ANTIPERSONNEL_UNITS,
        ),
    ):
        if count > limit:
            raise InputError(f"too many {what}: {count:,}, and a scenario holds {limit:,}", "sides")


def _check_cores(scenario: OgreScenario, units: dict[str, UnitType]) -> None:
    for name, unit in units.items():
        if scenario.rules.critical_hits and unit.category == "ogre" and not unit.core_defense:
            cause = "with `rules.critical_hits`, each Ogre needs this key"
            raise InputError(cause, f"units.{name}.core_defense")


def _check_turns(sides: list[Side], scenario: OgreScenario) -> None:
    """Refuse what waits for a turn after the limit, in a scenario with no last turn of its own."""
    firsts = {f"{p.key}.arrives": p.table.arrives or 0 for side in sides for p in side.detachments}
    for name, table in scenario.sides.items():
        firsts[f"sides.{name}.escape_turns.first"] = table.escape_turns.first
        firsts |= {f"sides.{name}.exits.{way}": turns.first for way, turns in table.exits.items()}
    for key, first in firsts.items():
        if first > (limit := scenario.rules.turn_limit):
            raise InputError(f"play stops after turn {limit}, the `rules.turn_limit`", key)


def _in_play(
    sides: list[Side], units: dict[str, UnitType], scenario: OgreScenario
) -> tuple[list[Piece], dict[str, UnitType]]:
    """All the pieces, and the types that they are or can become."""
    pieces = [piece for side in sides for piece in side.pieces]
    fielded = {piece.kind: units[piece.kind] for piece in pieces}
    fielded |= {k: units[k] for side in sides for k in kinds_of(side, units, scenario.rules)}
    return pieces, fielded


def side_reader(scenario: OgreScenario, board: Map) -> SideReader:
    """A reader that knows the scenario's units, its placed units and its regions."""
    units, places = known_units(scenario), RegionReader(board)
    reader = SideReader(scenario, units, places, place_named(scenario, units, places))
    places.name_regions(scenario.regions)
    return reader


def resolve_ogre(
    rule_set: RuleSet[Any, Any, Any],
    features_of: Callable[[OgreScenario, list[UnitType]], Features],
    label: str,
    scenario: OgreScenario,
    board: Map,
    placed_sides: Collection[str] = (),
) -> OgreCase:
    """Check a scenario against its map and its units, and return its case.

    `placed_sides` are those whose whole force a position places, so that they need no room.
    """
    _check_allies(scenario)
    if scenario.finish_turn and not scenario.end:
        raise InputError("it needs an `end` to wait after", "finish_turn")
    reader = side_reader(scenario, board)
    units, places = reader.units, reader.places

    def check(part: Detachment, sides: list[Side]) -> None:
        if part.side not in placed_sides:
            check_start(reader, part, sides)

    sides = [reader.side(name) for name in scenario.sides]
    _check_sizes(*_in_play(with_blanks(sides, scenario, units, board), units, scenario))
    sides = playable(sides, check)
    fielded = _in_play(with_blanks(sides, scenario, units, board), units, scenario)[1]
    triggers = TriggerReader(scenario, fielded, places, sides).read()
    _check_cores(scenario, fielded)
    features = features_of(scenario, list(fielded.values()))
    columns = list_columns(sides, units, scenario, features.events)
    if len(columns) > limits.MAX_FACTS:
        raise InputError(
            f"its games have over {limits.MAX_FACTS:,} facts; use fewer exits", "sides"
        )
    by_name = {side.name: side for side in sides}
    facts = OgreVocabulary(by_name, units, columns, EVENT_NAMES, scenario.rules)
    counters = {name: f"counters.{name}" for name in scenario.counters}
    language = compiler_for(scenario, facts.functions(), rule_set.names(scenario), counters)
    end = language.condition(scenario.end, "end") if scenario.end else []
    if not reads_clock(end):
        _check_turns(sides, scenario)
    whens = {part.key: part.table.when for side in sides for part in side.detachments}
    whens |= {trigger.key: trigger.table.when for trigger in triggers}
    reserved = with_reserves(sides, triggers, scenario, reads_clock(end))
    return OgreCase(
        rule_set=rule_set,
        label=label,
        scenario=scenario,
        board=board,
        units=fielded,
        sides=with_blanks(reserved, scenario, units, board),
        first=first_side(scenario),
        add_ons=features.add_ons,
        changes_ground=features.changes_ground,
        regions={name: places.places[name] for name in scenario.regions},
        columns=columns,
        vocabulary=facts,
        levels=level_programs(scenario, language),
        end=end,
        events=features.events,
        triggers=triggers,
        conditions={
            key: language.condition(text, f"{key}.when") for key, text in whens.items() if text
        },
    )
