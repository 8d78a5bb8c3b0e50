"""Answers `odds` for the board game, by having the engine make the attacks with every roll."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from experiments.attack_odds.context import AttackContext, bundled_context, context_of
from experiments.attack_odds.firers import Attack, Firers
from experiments.attack_odds.parser import Term, parse_terms
from experiments.attack_odds.position import Position, Snapshot
from experiments.attack_odds.query import DICE_PAIR, BoardOptions, Query, refuse_options
from experiments.attack_odds.result import Odds, TableLookup
from experiments.attack_odds.rolls import every_roll
from experiments.attack_odds.targets import (
    ALTITUDES,
    Building,
    Target,
    Treads,
    build_works,
    load_riders,
    place_target,
    with_defense,
)
from simcore.messages.errors import InputError, blaming, unknown
from simcore.ogre.rules.fire import apply_attack, resolve_spillover, stealth_against
from simcore.ogre.rules.odds import HALVES, ODDS, odds_column
from simcore.ogre.scenario.case import OgreCase
from simcore.ogre.state.codes import Result, Weapon
from simcore.ogre.state.log import Note
from simcore.scenario.files.patches import Settings

_SIDES = 6
_ROLL_NOTES = (Note.ATTACK, Note.SPILLOVER, Note.CARGO)

Harms = tuple[int, ...]  # to the target, then to any riders
Distribution = dict[Harms, Fraction]


class State(NamedTuple):
    """The facts that tell apart the positions that a series can reach."""

    harms: Harms
    kinds: tuple[tuple[int, ...], ...]  # of each target's surviving units


@dataclass(frozen=True)
class Transition:
    """The result of one attack on one state."""

    chances: dict[State, Fraction]
    lookups: dict[int, TableLookup]  # by the target's place in the list; their `number` is 0


class AttackSeries:
    """Attacks in turn on a target that has been set out, and on any riders."""

    def __init__(self, targets: list[Target]) -> None:
        self.targets = targets
        self.position = targets[0].position
        self.has_drawn_lots = False  # a die has picked the squad that a group loses
        self._snapshots: dict[State, Snapshot] = {}
        self._transitions: dict[tuple[str, State], Transition] = {}
        self.position.mark_start()
        self._start = self._keep(self._state())

    @property
    def has_asked_owner(self) -> bool:
        """Whether the engine has asked which squad a group gives up."""
        return self.position.frame.asked != 0

    def _state(self) -> State:
        units = self.position.game.units
        kinds = (tuple(units[index].kind for index in v.survivors()) for v in self.targets)
        return State(tuple(target.harm() for target in self.targets), tuple(kinds))

    def _keep(self, state: State) -> State:
        """Keep a snapshot of the position if its state is new, and return the state."""
        if state not in self._snapshots:
            self._snapshots[state] = self.position.snapshot()
        return state

    def _resolve(self, attack: Attack, before: State) -> State:
        setup = self.position.setup
        frame = self.position.frame
        self.position.restore(self._snapshots[before])
        counter = self.targets[0].survivors()[0]
        if self.position.options.spillover:
            frame.scratch_list[0] = counter
            resolve_spillover(setup, frame, 1, attack.strength)
        else:
            attack.order.target = counter
            apply_attack(setup, frame, attack.order, attack.strength)
        return self._state()

    def _results(self, before: State, after: State) -> dict[int, int]:
        """The logged result of the attack just made, for each target that it harmed."""
        log = self.position.frame.log
        results = {}
        for entry in (log.entries[k] for k in range(log.count)):
            self.has_drawn_lots |= entry.note == Note.CASUALTY
            for k, target in enumerate(self.targets):
                is_roll = entry.note in _ROLL_NOTES and entry.unit in target.units
                if is_roll and after.harms[k] > before.harms[k]:
                    # The log has the table's D even where an overrun has made an X of it.
                    is_kill = self.position.options.overrun and not target.survivors()
                    results[k] = Result.DESTROYED if is_kill else entry.result
        return results

    def _lookup(self, target: Target, attack: Attack, by_face: dict[int, int]) -> TableLookup:
        d_on = [face for face, result in by_face.items() if result == Result.DISABLED]
        x_on = [face for face, result in by_face.items() if result == Result.DESTROYED]
        head = 0, attack.text, target.state_label(target.harm())
        if isinstance(target, Building):
            return TableLookup(*head, None, None, f"no roll, {attack.strength} SP", d_on, x_on)
        strength = attack.strength / HALVES
        defense = target.defense()
        if isinstance(target, Treads):
            stealth = stealth_against(self.position.setup, self.position.game, attack.order)
            return TableLookup(*head, strength, None, f"needs {defense + stealth}", d_on, x_on)
        return TableLookup(
            *head, strength, defense, ODDS[odds_column(attack.strength, defense)], d_on, x_on
        )

    def _transition(self, attack: Attack, before: State) -> Transition:
        position = self.position
        snapshot = self._snapshots[before]
        position.restore(snapshot)
        if not self.targets[0].is_under_fire():
            return Transition({before: Fraction(1)}, {})
        by_face: dict[int, dict[int, int]] = {
            k: {} for k, target in enumerate(self.targets) if target.is_under_fire()
        }
        chances: dict[State, Fraction] = defaultdict(Fraction)
        outcomes = every_roll(
            position.frame.dice, lambda: self._resolve(attack, before), lambda _: _SIDES
        )
        for rolls, after in outcomes:
            chances[self._keep(after)] += Fraction(1, _SIDES ** len(rolls))
            for k, result in self._results(before, after).items():
                by_face[k][rolls[0]] = result
        position.restore(snapshot)
        lookups = {k: self._lookup(self.targets[k], attack, by_face[k]) for k in by_face}
        return Transition(chances, lookups)

    def _cached_transition(self, attack: Attack, before: State) -> Transition:
        if (attack.text, before) not in self._transitions:
            self._transitions[attack.text, before] = self._transition(attack, before)
        return self._transitions[attack.text, before]

    def distribution_of(self, attacks: list[Attack]) -> tuple[Distribution, list[TableLookup]]:
        """The chance of each final harm, and the lookups of the attacks that may be made."""
        chances = {self._start: Fraction(1)}
        lookups = []
        for number, attack in enumerate(attacks, 1):
            transitions = {
                state: self._cached_transition(attack, state) for state in sorted(chances)
            }
            lookups += self._distinct_lookups(transitions, number)
            before = chances
            chances = defaultdict(Fraction)
            for state, transition in transitions.items():
                for after, chance in transition.chances.items():
                    chances[after] += before[state] * chance
        distribution: Distribution = defaultdict(Fraction)
        for state in sorted(chances):
            distribution[state.harms] += chances[state]
        return dict(distribution), lookups

    def _distinct_lookups(
        self, transitions: dict[State, Transition], number: int
    ) -> list[TableLookup]:
        """One attack's lookups: the target's and then the riders', each from the least harm up."""
        found: list[TableLookup] = []
        for k in range(len(self.targets)):
            for state in sorted(transitions, key=lambda state: state.harms[k]):
                lookup = transitions[state].lookups.get(k)
                if lookup is not None and lookup not in found:
                    found.append(lookup)
        return [lookup._replace(number=number) for lookup in found]


_FOR_DIRTSIDE = "it is for the Dirtside rules: add a --case that is played under them"


def _refuse_dirtside(query: Query) -> None:
    refuse_options(query.dirtside, _FOR_DIRTSIDE)
    for text in query.attacks:
        if DICE_PAIR.search(text):
            raise InputError(_FOR_DIRTSIDE, source=text)


def _check_options(options: BoardOptions) -> None:
    if options.altitude is not None and options.altitude not in ALTITUDES:
        raise InputError(unknown("altitude", options.altitude, ALTITUDES), source="--altitude")
    if options.overrun and options.spillover:
        raise InputError("fire in an overrun causes no spillover", source="--spillover")


def _place_targets(query: Query, position: Position) -> tuple[list[Term], list[Target]]:
    """The target's terms, and all that can be hurt: the target, then any riders."""
    with blaming(f"--target {query.target}"):
        terms = [with_defense(term) for term in parse_terms(query.target, position.context)]
        targets = [place_target(position, terms)]
    if (works := query.board_game.works) is not None:
        with blaming("--works"):
            build_works(targets[0], works)
    if (riders := query.board_game.riders) is not None:
        with blaming(f"--riders {riders}"):
            squads = parse_terms(str(riders), position.context)
            targets.append(load_riders(targets[0], terms[0], squads))
    return terms, targets


def _notes(pools: list[list[Term]], target: list[Term], series: AttackSeries) -> Iterator[str]:
    position = series.position
    fired = [term for pool in pools for term in pool]
    for term in [*target, *fired]:
        if term.unit.provisional:
            yield f"The figures of {term.name} are provisional."
    if target[0].part == Weapon.CORE and target[0].unit.provisional_core:
        yield f"The defence of {target[0].name} against critical hits is provisional."
    if target[0].part == Weapon.CORE and not position.context.rules.critical_hits:
        yield "In a game, an attack on the core needs rules.critical_hits."
    yield from position.notes
    if any(len({position.name_of(unit) for unit in v.units}) > 1 for v in series.targets):
        if series.has_drawn_lots:
            yield "A die picks the squad that a D takes."
        if series.has_asked_owner:
            yield "A D takes the squad that is named last."
    if position.options.altitude:
        yield "Fire ends once it is forced down. Whether it survives that depends on the hex."
    elif target[0].unit.flies:
        yield f"The {target[0].name} is taken to have landed; give --altitude for one in flight."
    if target[0].unit.category == "building" and any(term.unit.engineers for term in fired):
        yield "Engineers double the damage of all that pools with them, taken to share their hex."


def _shots_needed(target: Target, attacks: list[Attack]) -> Iterator[str]:
    if isinstance(target, Building) and len(attacks) == 1:
        damage = attacks[0].strength
        if 0 < damage < target.limit:
            yield f"It falls to {math.ceil(target.limit / damage)} such attacks."


def _outcomes(targets: list[Target], distribution: Distribution) -> dict[str, Fraction]:
    return {
        ", ".join(target.label(harm) for target, harm in zip(targets, state, strict=True)): chance
        for state, chance in distribution.items()
    }


def _means(targets: list[Target], distribution: Distribution) -> dict[str, Fraction]:
    return {
        target.harm_name: sum(
            (state[k] * chance for state, chance in distribution.items()), Fraction()
        )
        for k, target in enumerate(targets)
        if target.harm_name and target.limit > 1 and len(distribution) > 1
    }


def _odds(query: Query, context: AttackContext) -> Odds:
    _check_options(query.board_game)
    terms, targets = _place_targets(query, Position(context, query.board_game))
    firers = Firers(targets[0])
    pools = []
    attacks = []
    for text in query.attacks:
        with blaming(text):
            pools.append(parse_terms(text, context))
            attacks.append(firers.attack(text, pools[-1]))
    series = AttackSeries(targets)
    distribution, lookups = series.distribution_of(attacks)
    notes = [*context.notes, *_notes(pools, terms, series), *_shots_needed(targets[0], attacks)]
    return Odds(
        fired=query.attacks,
        target=query.target if terms[0].number is None else f"defence {query.target}",
        setting=query.board_game._asdict(),
        lookups=lookups,
        chances=_outcomes(targets, distribution),
        means=_means(targets, distribution),
        notes=list(dict.fromkeys(notes)),
    )


def bundled_odds(query: Query, settings: Settings, unset: Sequence[str]) -> Odds:
    """The odds with no case, under the bundled units and terrain."""
    _refuse_dirtside(query)
    return _odds(query, bundled_context(settings, unset))


def odds_in(case: OgreCase, query: Query) -> Odds:
    """The odds under a case's units and rules."""
    _refuse_dirtside(query)
    return _odds(query, context_of(case))
