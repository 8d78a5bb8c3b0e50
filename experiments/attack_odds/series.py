"""Has the engine make a series of attacks with every fall of the dice, and adds up the chances."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from experiments.attack_odds.position import Snapshot
from experiments.attack_odds.result import Reading
from experiments.attack_odds.rolls import every_roll
from experiments.attack_odds.victims import Building, Treads, Victim
from experiments.attack_odds.volleys import Volley
from simcore.ogre.rules.fire import apply_attack, resolve_spillover, stealth_against
from simcore.ogre.rules.odds import HALVES, ODDS, odds_column
from simcore.ogre.state.codes import Result
from simcore.ogre.state.log import Note

_SIDES = 6
_ROLL_NOTES = (Note.ATTACK, Note.SPILLOVER, Note.CARGO)

Harms = tuple[int, ...]  # to the target, then to any riders
Spread = dict[Harms, Fraction]


class State(NamedTuple):
    """What tells apart the positions that a series can reach."""

    harms: Harms
    kinds: tuple[tuple[int, ...], ...]  # of each victim's surviving units


@dataclass(frozen=True)
class Step:
    """One attack on one state."""

    chances: dict[State, Fraction]
    readings: dict[int, Reading]  # by the victim's place in the list; their numbers are 0


class Series:
    """Attacks in turn on a target that has been set out, and on any riders."""

    def __init__(self, victims: list[Victim]) -> None:
        self.victims = victims
        self.position = victims[0].position
        self.has_drawn_lots = False  # a die has picked the squad that a group loses
        self._snapshots: dict[State, Snapshot] = {}
        self._steps: dict[tuple[str, State], Step] = {}
        self.position.mark_start()
        self._start = self._keep(self._state())

    @property
    def has_asked_owner(self) -> bool:
        """Whether the engine has asked which squad a group gives up."""
        return self.position.frame.asked != 0

    def _state(self) -> State:
        units = self.position.game.units
        kinds = (tuple(units[index].kind for index in v.survivors()) for v in self.victims)
        return State(tuple(victim.harm() for victim in self.victims), tuple(kinds))

    def _keep(self, state: State) -> State:
        if state not in self._snapshots:
            self._snapshots[state] = self.position.snapshot()
        return state

    def _land(self, volley: Volley, before: State) -> State:
        setup, frame = self.position.setup, self.position.frame
        self.position.restore(self._snapshots[before])
        counter = self.victims[0].survivors()[0]
        if self.position.setting.spillover:
            frame.scratch_list[0] = counter
            resolve_spillover(setup, frame, 1, volley.strength)
        else:
            volley.order.target = counter
            apply_attack(setup, frame, volley.order, volley.strength)
        return self._state()

    def _results(self, before: State, after: State) -> dict[int, int]:
        """By victim, the logged result of the attack just made, if it did any harm."""
        log, results = self.position.frame.log, {}
        for entry in (log.entries[k] for k in range(log.count)):
            self.has_drawn_lots |= entry.note == Note.CASUALTY
            for k, victim in enumerate(self.victims):
                is_roll = entry.note in _ROLL_NOTES and entry.unit in victim.units
                if is_roll and after.harms[k] > before.harms[k]:
                    # The log has the table's D even where an overrun has made an X of it.
                    is_kill = self.position.setting.overrun and not victim.survivors()
                    results[k] = Result.DESTROYED if is_kill else entry.result
        return results

    def _reading(self, victim: Victim, volley: Volley, by_face: dict[int, int]) -> Reading:
        d_on = [face for face, result in by_face.items() if result == Result.DISABLED]
        x_on = [face for face, result in by_face.items() if result == Result.DESTROYED]
        head = 0, volley.text, victim.facing(victim.harm())
        if isinstance(victim, Building):
            return Reading(*head, None, None, f"no roll, {volley.strength} SP", d_on, x_on)
        strength, defense = volley.strength / HALVES, victim.defense()
        if isinstance(victim, Treads):
            stealth = stealth_against(self.position.setup, self.position.game, volley.order)
            return Reading(*head, strength, None, f"needs {defense + stealth}", d_on, x_on)
        return Reading(
            *head, strength, defense, ODDS[odds_column(volley.strength, defense)], d_on, x_on
        )

    def _step(self, volley: Volley, before: State) -> Step:
        position, snapshot = self.position, self._snapshots[before]
        position.restore(snapshot)
        if not self.victims[0].is_under_fire():
            return Step({before: Fraction(1)}, {})
        by_face: dict[int, dict[int, int]] = {
            k: {} for k, victim in enumerate(self.victims) if victim.is_under_fire()
        }
        chances: dict[State, Fraction] = defaultdict(Fraction)
        falls = every_roll(
            position.frame.dice, lambda: self._land(volley, before), lambda _: _SIDES
        )
        for rolls, after in falls:
            chances[self._keep(after)] += Fraction(1, _SIDES ** len(rolls))
            for k, result in self._results(before, after).items():
                by_face[k][rolls[0]] = result
        position.restore(snapshot)
        readings = {k: self._reading(self.victims[k], volley, by_face[k]) for k in by_face}
        return Step(chances, readings)

    def _step_once(self, volley: Volley, before: State) -> Step:
        if (volley.text, before) not in self._steps:
            self._steps[volley.text, before] = self._step(volley, before)
        return self._steps[volley.text, before]

    def follow(self, volleys: list[Volley]) -> tuple[Spread, list[Reading]]:
        """The chance of each final harm, and the readings of the attacks that may be made."""
        chances, readings = {self._start: Fraction(1)}, []
        for number, volley in enumerate(volleys, 1):
            steps = {state: self._step_once(volley, state) for state in sorted(chances)}
            readings += self._distinct_readings(steps, number)
            before, chances = chances, defaultdict(Fraction)
            for state, step in steps.items():
                for after, chance in step.chances.items():
                    chances[after] += before[state] * chance
        spread: Spread = defaultdict(Fraction)
        for state in sorted(chances):
            spread[state.harms] += chances[state]
        return dict(spread), readings

    def _distinct_readings(self, steps: dict[State, Step], number: int) -> list[Reading]:
        """Of one attack: the target's and then the riders', each from the least harm up."""
        found: list[Reading] = []
        for k in range(len(self.victims)):
            for state in sorted(steps, key=lambda state: state.harms[k]):
                reading = steps[state].readings.get(k)
                if reading is not None and reading not in found:
                    found.append(reading)
        return [reading._replace(number=number) for reading in found]
