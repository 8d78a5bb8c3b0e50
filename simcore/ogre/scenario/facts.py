"""The columns of a game of the board game, and the functions that only its expressions have."""

from dataclasses import dataclass

from simcore.constants.codes import Fact, Harm
from simcore.messages.errors import InputError, unknown
from simcore.ogre.scenario.schema import OgreScenario, RuleSwitches
from simcore.ogre.scenario.unit_types import UnitType, damage_vp, firepower_of
from simcore.ogre.scenario.units import successor_of
from simcore.scenario.expressions.calls import calls_of
from simcore.scenario.expressions.columns import (
    FATES,
    Column,
    Function,
    Quantity,
    Vocabulary,
    game_columns,
    lot_columns,
    region_columns,
    summed,
)
from simcore.scenario.sides import Piece, Side


def successors(unit: UnitType, rules: RuleSwitches) -> list[str]:
    """The kinds that a unit can turn into: by a launch, by firing its missile or by digging in."""
    return [name for name in (unit.after_launch, successor_of(unit, rules)) if name]


def kinds_of(side: Side, units: dict[str, UnitType], rules: RuleSwitches) -> list[str]:
    """The kinds that a side's units can be at the end."""
    kinds = [p.kind for p in side.pieces if units[p.kind].is_counted and not p.blank]
    kinds = list(dict.fromkeys([*kinds, *side.builds]))
    for kind in kinds:
        kinds += [name for name in successors(units[kind], rules) if name not in kinds]
    return kinds


def _side_columns(
    side: Side, units: dict[str, UnitType], scenario: OgreScenario, events: list[str]
) -> dict[str, Column]:
    columns, rules = {}, scenario.rules
    kinds = kinds_of(side, units, rules)
    fates = ["on_map", "lost"]
    if scenario.triggers or any(part.entries or part.is_late for part in side.detachments):
        fates.append("waiting")
    if side.escape or any(units[kind].flies for kind in kinds):
        fates += ["escaped", "escaped_early"]
    if "captures" in events:
        fates.append("captured")
    for fate in fates:
        for kind in kinds:
            columns[f"{fate}.{kind}"] = Column(Fact.UNITS, side.name, kind, FATES[fate])
    for kind in kinds:
        if units[kind].category == "pack" or units[kind].ferries or "resignations" in events:
            columns[f"used_up.{kind}"] = Column(Fact.UNITS, side.name, kind, FATES["used_up"])
        for later in successors(units[kind], rules):
            fact = Fact.LAUNCHED if later == units[kind].after_launch else Fact.CONVERTED
            columns[f"{fact.name.lower()}.{kind}"] = Column(fact, side.name, kind)
    columns |= lot_columns(side)
    for number, name in enumerate(side.exits):
        columns |= {f"exited.{name}.{k}": Column(Fact.EXITED, side.name, k, number) for k in kinds}
    columns |= {f"option.{name}": Column(Fact.OPTION, side.name, name) for name in side.options}
    if side.builds:
        columns["factories"] = Column(Fact.FACTORIES, side.name)
    if any(units[kind].laser for kind in kinds):
        columns["lasers"] = Column(Fact.LASERS, side.name)
    if any(units[kind].category == "ogre" for kind in kinds):
        for fact in (Fact.TREADS, Fact.FIREPOWER, Fact.DAMAGE_VP):
            columns[f"ogres.{fact.name.lower()}"] = Column(fact, side.name)
    return columns


def _luck_columns(side: Side, units: dict[str, UnitType], rules: RuleSwitches) -> dict[str, Column]:
    """For each kind of harm that a side's units can take, how much of it the dice spared them."""
    categories = {units[kind].category for kind in kinds_of(side, units, rules)}
    harms = [Harm.SQUADS] if "infantry" in categories else []
    if categories - {"infantry", "ogre"}:
        harms += [Harm.DESTROYED, Harm.DISABLED]
    harms.append(Harm.SPECIAL)
    if "ogre" in categories:
        harms += [Harm.TREADS, Harm.OGRE_GUNS, Harm.OGRE_MISSILES]
    names = (harm.name.lower() for harm in harms)
    return {f"luck.{name}": Column(Fact.LUCK, side.name, name) for name in names}


def counts_kills(scenario: OgreScenario) -> bool:
    """Whether an expression reads the kills of any side."""
    return bool(calls_of(scenario, "kills", "kills_vp"))


def _kill_columns(
    side: Side, sides: list[Side], units: dict[str, UnitType], scenario: OgreScenario
) -> dict[str, Column]:
    """What a side has destroyed of each type that its enemies have."""
    columns = {}
    enemies = [other for other in sides if scenario.teams[other.name] != scenario.teams[side.name]]
    for kind in (kind for enemy in enemies for kind in kinds_of(enemy, units, scenario.rules)):
        columns[f"kills.{kind}"] = Column(Fact.KILLS, side.name, kind)
        if units[kind].category == "ogre":
            columns["kills.ogres.vp"] = Column(Fact.OGRE_VP_KILLED, side.name)
    return columns


def _trigger_columns(sides: list[Side], scenario: OgreScenario) -> dict[str, Column]:
    """Each counter, how often each trigger happened, and how often each of its rows came up."""
    columns = {f"counters.{name}": Column(Fact.COUNTER, subject=name) for name in scenario.counters}
    for trigger in scenario.triggers:
        columns[f"triggers.{trigger.name}"] = Column(Fact.FIRED, subject=trigger.name)
        for row in (f"{trigger.name}.{heading}" for heading in trigger.on):
            columns[f"triggers.{row}"] = Column(Fact.ROLLED, subject=row)
    owners = [name for side in sides for name in (side.name, *(p.name for p in side.pieces))]
    for word in ("counters", "triggers"):
        if word in owners and getattr(scenario, word):
            raise InputError(f"a side or a unit is named {word}, as its columns are", word)
    return columns


def _is_damaged_at_start(scenario: OgreScenario) -> bool:
    effects = (e for trigger in scenario.triggers if trigger.is_at_set_up for e in trigger.effects)
    return any(effect.treads or effect.weapons for effect in effects)


def list_columns(
    sides: list[Side], units: dict[str, UnitType], scenario: OgreScenario, events: list[str]
) -> dict[str, Column]:
    """The columns of a game's row, by name."""
    columns = game_columns() | _trigger_columns(sides, scenario)
    named = [piece for side in sides for piece in side.pieces if piece.name]
    for piece in (piece for piece in named if units[piece.kind].is_counted):
        columns[f"{piece.name}.destroyed"] = Column(Fact.DESTROYED, subject=piece.name)
        if units[piece.kind].category in ("building", "ogre"):
            columns[f"{piece.name}.damage"] = Column(Fact.DAMAGE, subject=piece.name)
    if "hexes_damaged" in events:
        for region in scenario.regions:
            columns[f"damaged.{region}"] = Column(Fact.RUINED, subject=region)
    for side in sides:
        own = _side_columns(side, units, scenario, events)
        if "ogres.treads" in own and _is_damaged_at_start(scenario):
            own["ogres.start_damage_vp"] = Column(Fact.START_DAMAGE_VP, side.name)
        kinds = {kind: units[kind] for kind in kinds_of(side, units, scenario.rules)}
        own |= region_columns(side, scenario, kinds)
        if counts_kills(scenario):
            own |= _kill_columns(side, sides, units, scenario)
        own |= {event: Column(Fact.EVENT, side.name, event) for event in events}
        own |= _luck_columns(side, units, scenario.rules)
        columns |= {f"{side.name}.{name}": column for name, column in own.items()}
    return columns


@dataclass
class OgreVocabulary(Vocabulary):
    """The shared functions of expressions, with those that only the board game has."""

    units: dict[str, UnitType]
    rules: RuleSwitches

    @property
    def survivors(self) -> list[str]:
        fates = ["waiting", "on_map", "escaped"]
        return [*fates, "escaped_early"] if self.rules.early_escapes_count else fates

    def _lost_before(self, piece: Piece) -> float:
        return damage_vp(self.units[piece.kind], piece.lost)

    def _vp_left(self, side: str) -> Quantity:
        """The VP that a side has left. A landing craft that was sent away keeps its VP."""
        return super()._vp_left(side) | self._used_up(side, craft=True)

    def _used_up(self, side: str, craft: bool) -> Quantity:
        units = self.units
        return self._total(
            side, ["used_up"], lambda k: units[k].vp if bool(units[k].ferries) == craft else 0
        )

    def _lost_vp(self, side: str) -> Quantity:
        """All that a side has had and no longer has; a captured unit counts double."""

        def fall(kind: str, later: str | None) -> float:
            return self.units[kind].vp - self.units[later or kind].vp

        units = self.units
        rules = self.rules
        return summed(
            super()._lost_vp(side),
            self._ogres(side, "start_damage_vp", -1),
            self._total(side, ["captured"], lambda kind: 2 * units[kind].vp),
            self._vp(side, [] if rules.early_escapes_count else ["escaped_early"]),
            self._used_up(side, craft=False),
            self._total(side, ["launched"], lambda k: fall(k, units[k].after_launch)),
            self._total(side, ["converted"], lambda k: fall(k, successor_of(units[k], rules))),
        )

    def _start_vp(self, side: str) -> Quantity:
        return super()._start_vp(side) | self._ogres(side, "start_damage_vp", -1)

    def _strength(self, side: str) -> Quantity:
        def guns(kind: str) -> int:
            unit = self.units[kind]
            return firepower_of(unit) if unit.category in ("infantry", "vehicle") else 0

        return self._total(side, self.survivors, guns) | self._ogres(side, "firepower")

    def _start_strength(self, side: str) -> Quantity:
        def guns(piece: Piece) -> int:
            unit = self.units[piece.kind]
            return firepower_of(unit, piece.lost) if unit.fights else 0

        return self._at_start(side, guns)

    def _exited(self, side: str, name: str, only: str | None = None) -> Quantity:
        if name not in self.sides[side].exits:
            raise InputError(
                f"in exited(): {unknown(f'exit of {side}', name, self.sides[side].exits)}"
            )
        return self._counting([f"exited.{name}"]).build(side, only)

    def _chose(self, side: str, name: str) -> Quantity:
        if name not in self.sides[side].options:
            raise InputError(
                f"in chose(): {unknown(f'option of {side}', name, self.sides[side].options)}"
            )
        return {f"{side}.option.{name}": 1}

    def _kinds_killed(self, side: str) -> list[str]:
        """The types by which a side's kills are counted."""
        kills = [column for column in self.columns.values() if column.fact == Fact.KILLS]
        if not kills:
            raise InputError(f"write the name {side} plainly, with no brackets")
        return [column.subject or "" for column in kills if column.side == side]

    def _kills(self, side: str, only: str | None = None) -> Quantity:
        kinds = self._kinds_killed(side)
        counted = [kind for kind in kinds if (kind == only if only else self.units[kind].fights)]
        return {f"{side}.kills.{kind}": 1 for kind in counted}

    def _kills_vp(self, side: str) -> Quantity:
        return self._worth(f"{side}.kills", self._kinds_killed(side))

    def _of_mechanisms(self) -> dict[str, Function]:
        side = ("side", list(self.sides))
        unit = ("unit", list(self.units))
        exits = [name for each in self.sides.values() for name in each.exits]
        armed = [name for name in self.sides if f"{name}.lasers" in self.columns]
        builders = [name for name, each in self.sides.items() if each.builds]
        return {
            "factories": Function(
                [("side that builds", builders)], lambda name: {f"{name}.factories": 1}
            ),
            "fired": Function(
                [("trigger", self._subjects(Fact.FIRED))], lambda name: {f"triggers.{name}": 1}
            ),
            "exited": Function([side, ("exit", exits), unit], self._exited, optional=1),
            "kills": Function([side, unit], self._kills, optional=1),
            "kills_vp": self._of_a_side(self._kills_vp),
            "chose": Function(
                [side, ("option", self._subjects(Fact.OPTION))], self._chose, is_condition=True
            ),
            "lasers": Function([("side with lasers", armed)], lambda name: {f"{name}.lasers": 1}),
            "damaged": Function(
                [("region that fire can damage", self._subjects(Fact.RUINED))],
                lambda region: {f"damaged.{region}": 1},
            ),
        }

    def functions(self) -> dict[str, Function]:
        return {
            **self._of_mechanisms(),
            **super().functions(),
            "damage": Function(
                [("building or Ogre", self._subjects(Fact.DAMAGE))],
                lambda name: {f"{name}.damage": 1},
            ),
            "escaped": self._counting(["escaped", "escaped_early"]),
            "strength": self._of_a_side(self._strength),
            "start_strength": self._of_a_side(self._start_strength),
        }
