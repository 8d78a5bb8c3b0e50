"""Checks a scenario of the board game against its map and its units."""

import functools
from collections import Counter
from dataclasses import dataclass

from simcore.messages.errors import InputError, unknown
from simcore.ogre.state import limits
from simcore.ogre.state.events import EVENT_NAMES
from simcore.scenario.case import Case
from simcore.scenario.expressions import reads_clock
from simcore.scenario.features import add_ons_for, events_for
from simcore.scenario.industry import with_blanks
from simcore.scenario.lots import playable
from simcore.scenario.maps import Map
from simcore.scenario.ogre_facts import OgreVocabulary, kinds_of, list_columns
from simcore.scenario.pieces import Piece, place_named
from simcore.scenario.regions import Gazetteer
from simcore.scenario.schema import OgreScenario
from simcore.scenario.scoring import first_side, language_of, level_programs
from simcore.scenario.sides import Side, SideReader
from simcore.scenario.starts import check_start
from simcore.scenario.unit_types import UnitType
from simcore.scenario.units import known_units


@dataclass(frozen=True, kw_only=True)
class OgreCase(Case):
    scenario: OgreScenario
    units: dict[str, UnitType]
    add_ons: frozenset[int]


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
            limits.MAX_SPRAYERS,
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


def resolve_ogre(label: str, scenario: OgreScenario, board: Map) -> OgreCase:
    _check_allies(scenario)
    if scenario.finish_turn and not scenario.end:
        raise InputError("it needs an `end` to wait after", "finish_turn")
    units, places = known_units(scenario), Gazetteer(board)
    reader = SideReader(scenario, units, places, place_named(scenario, units, places))
    for name, text in scenario.regions.items():
        places.name(name, places.read(text, f"regions.{name}"), f"regions.{name}")
    sides = [reader.side(name) for name in scenario.sides]
    _check_sizes(*_in_play(with_blanks(sides, scenario, units, board), units, scenario))
    sides = playable(sides, functools.partial(check_start, reader))
    built = with_blanks(sides, scenario, units, board)
    fielded = _in_play(built, units, scenario)[1]
    _check_cores(scenario, fielded)
    events = events_for(scenario, list(fielded.values()))
    columns = list_columns(sides, units, scenario, events)
    if len(columns) > limits.MAX_FACTS:
        raise InputError(
            f"its games have over {limits.MAX_FACTS:,} facts; use fewer exits", "sides"
        )
    by_name = {side.name: side for side in sides}
    facts = OgreVocabulary(by_name, units, columns, EVENT_NAMES, scenario.rules)
    language = language_of(scenario, facts.functions())
    end = language.condition(scenario.end, "end") if scenario.end else []
    if not reads_clock(end):
        _check_turns(sides, scenario)
    return OgreCase(
        label=label,
        scenario=scenario,
        board=board,
        units=fielded,
        sides=built,
        first=first_side(scenario),
        add_ons=add_ons_for(scenario, list(fielded.values())),
        regions={name: places.places[name] for name in scenario.regions},
        columns=columns,
        levels=level_programs(scenario, language),
        end=end,
        triggers={
            part.key: language.condition(part.table.when, f"{part.key}.when")
            for side in sides
            for part in side.detachments
            if part.table.when
        },
    )
