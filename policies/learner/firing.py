"""The learner's fire: first a target, and then the attack on it, which may be none."""

import math
from enum import auto

from policies.features.survey import Foe
from policies.learner.choosing import FAVOURITE, choose, clear_features
from policies.learner.network import Head, Role
from policies.learner.subject import Subject, observe_subject
from policies.learner.workspace import MAX_CANDIDATES, THEM, US, Candidates, workspace_of
from policies.orders.attacks import has_part
from policies.tactical.core.blackboard import survey_of
from policies.tactical.core.fire_allocation import UNRATED, finishing_factor
from policies.tactical.core.volley import list_in_range, volley_of, write_attack
from simcore.constants.limits import GROUP, NOBODY, NOWHERE
from simcore.jit import Code, kernel
from simcore.jit.addresses import copy
from simcore.ogre.rules.odds import HALVES, part_defense
from simcore.ogre.state.codes import Disabled, Weapon
from simcore.ogre.state.game import Game
from simcore.ogre.state.setup import Setup
from simcore.ogre.state.sim_state import AgentState

_SHARPNESS = 10.0  # the fall in the logit for an attack that gains nothing
_LOSING = 4.0  # the fall for an attack that loses, where none gains
_FAINT = 1e-6  # the rating of a foe that can be attacked, but at a loss
_OUT_OF_DATE = 0.8  # If a chosen foe's rating has fallen to this share, the choice is made again.
_MOST_ODDS = 3


class TargetFeature(Code):
    """What the network knows about a foe."""

    ROLE = 0  # a flag for each, up to BUILDING
    PRIOR = Role.BUILDING + 1
    IS_NAMED = auto()
    IS_ESCORTED = auto()
    IS_DISABLED = auto()
    HAS_MISSILE = auto()
    CARRIES = auto()
    SQUADS = auto()
    DEFENSE = auto()
    ATTACK = auto()
    RANGE = auto()
    SPEED = auto()
    STACK = auto()
    GAP = auto()
    TO_OUR_GOAL = auto()
    TO_ITS_GOAL = auto()


class AttackFeature(Code):
    """What the network knows about one attack on the chosen foe."""

    PART = 0  # a flag for each part of an Ogre
    PRIOR = Weapon.CORE + 1
    HOLDS_FIRE = auto()
    USES_MISSILE = auto()
    MISSILE_AT_TREADS = auto()
    SHOOTERS = auto()
    ODDS = auto()  # a flag each for 1-2, 1-1, 2-1 and 3-1


@kernel
def _add_attack(
    setup: Setup, game: Game, mind: AgentState, foe: Foe, part: int, wanted: int, slot: int
) -> bool:
    """List an attack if it can be made, with its shooters as its `places`."""
    candidates = workspace_of(mind).candidates
    rating = write_attack(setup, game, mind, foe, part, wanted, slot)
    if rating == 0:
        return False
    attack = candidates.attacks[candidates.count]
    attack.rating = rating
    attack.part = part
    attack.halves = wanted
    attack.slot = slot
    candidates.places[candidates.count] = mind.order.count
    candidates.answers[candidates.count] = NOBODY
    candidates.count += 1
    return True


@kernel
def _list_attacks_on_part(
    setup: Setup, game: Game, mind: AgentState, foe: Foe, part: int, halves: int, most_odds: int
) -> None:
    """List the attacks on one part, from 1-2 up. Each one's `answers` is its column from 0."""
    candidates = workspace_of(mind).candidates
    defense = part_defense(setup, game, foe.unit, part) if foe.is_ogre else foe.defense
    for slot in range(2 if volley_of(mind).missiles_in_range else 1):
        if foe.is_building or part == Weapon.TREADS or defense == 0:
            _add_attack(setup, game, mind, foe, part, 1, slot)
            continue
        for column in range(most_odds + 1):
            wanted = defense * max(1, HALVES * column)
            if wanted > halves or not _add_attack(setup, game, mind, foe, part, wanted, slot):
                break
            last = candidates.count - 1
            candidates.answers[last] = column
            if column > 0 and candidates.places[last] == candidates.places[last - 1] == 1:
                if candidates.attacks[last].rating == candidates.attacks[last - 1].rating:
                    copy(candidates.attacks[last], candidates.attacks[last - 1])  # the same shot
                    candidates.answers[last - 1] = column
                    candidates.count = last


@kernel
def _list_attacks(setup: Setup, game: Game, mind: AgentState, number: int, most_odds: int) -> float:
    """List the attacks on a foe, set its rating in the volley, and return the best one's own."""
    candidates = workspace_of(mind).candidates
    foe = survey_of(mind).foes[number]
    halves = list_in_range(setup, game, mind, foe)
    candidates.count = 0
    if halves > 0 and not foe.is_ogre:
        _list_attacks_on_part(setup, game, mind, foe, 0, halves, most_odds)
    elif halves > 0:
        for part in range(Weapon.MAIN, Weapon.CORE + 1):
            if has_part(setup, game.units[foe.unit], part):
                _list_attacks_on_part(setup, game, mind, foe, part, halves, min(most_odds, 1))
    best = 0.0
    for k in range(candidates.count):
        best = max(best, candidates.attacks[k].rating)
    rating = max(_FAINT, best * finishing_factor(setup, game, mind, foe, halves))
    volley_of(mind).attacks[number].rating = rating if candidates.count > 0 else 0.0
    return best


@kernel
def _describe_target(setup: Setup, game: Game, mind: AgentState, foe: Foe, k: int) -> None:
    workspace = workspace_of(mind)
    features = workspace.candidates.features
    unit = game.units[foe.unit]
    kind = setup.kinds[unit.kind]
    distance = setup.board.distance[foe.hex]
    features[TargetFeature.ROLE + workspace.roles[unit.kind]][k] = 1.0
    features[TargetFeature.PRIOR][k] = workspace.candidates.prior[k] / 8
    features[TargetFeature.IS_NAMED][k] = setup.pieces[foe.unit].named
    features[TargetFeature.IS_ESCORTED][k] = setup.pieces[foe.unit].escorted
    features[TargetFeature.IS_DISABLED][k] = unit.disabled != Disabled.NO
    features[TargetFeature.HAS_MISSILE][k] = unit.loaded
    features[TargetFeature.CARRIES][k] = unit.pack != NOBODY or unit.cargo != NOBODY
    features[TargetFeature.SQUADS][k] = unit.squads / GROUP
    features[TargetFeature.DEFENSE][k] = min(foe.defense, 9) / 3
    features[TargetFeature.ATTACK][k] = min(kind.attack, 6) / 3
    features[TargetFeature.RANGE][k] = min(kind.range, 8) / 4
    features[TargetFeature.SPEED][k] = min(kind.move, 6) / 3
    features[TargetFeature.STACK][k] = game.sides[unit.side].load[foe.hex] / (2 * GROUP)
    features[TargetFeature.GAP][k] = workspace.teams[US].influence.gap[foe.hex] / 2
    if workspace.teams[US].goal != NOWHERE:
        features[TargetFeature.TO_OUR_GOAL][k] = distance[workspace.teams[US].goal] / 3
    if workspace.teams[THEM].goal != NOWHERE:
        features[TargetFeature.TO_ITS_GOAL][k] = distance[workspace.teams[THEM].goal] / 3


@kernel
def _choose_foe(setup: Setup, game: Game, mind: AgentState) -> int:
    """The number of a foe that could be attacked when it was last rated, or NOBODY."""
    candidates = workspace_of(mind).candidates
    attacks = volley_of(mind).attacks
    survey = survey_of(mind)
    best = 0.0
    for number in range(survey.foe_count):
        if attacks[number].rating == UNRATED:
            _list_attacks(setup, game, mind, number, 1)
        best = max(best, attacks[number].rating)
    candidates.count = 0
    for number in range(survey.foe_count):
        share = attacks[number].rating / max(best, _FAINT)
        if share > 0 and candidates.count < MAX_CANDIDATES:
            candidates.answers[candidates.count] = number
            candidates.prior[candidates.count] = _SHARPNESS * (math.sqrt(share) - 1) * 1.5
            candidates.count += 1
    if candidates.count <= 1:
        return candidates.answers[0] if candidates.count == 1 else NOBODY
    clear_features(candidates)
    for k in range(candidates.count):
        _describe_target(setup, game, mind, survey.foes[candidates.answers[k]], k)
    observe_subject(setup, game, mind, NOBODY)
    return candidates.answers[choose(mind, Head.TARGET)]


@kernel
def _describe_attacks(candidates: Candidates, best: float) -> None:
    """Fill the priors and features of the listed attacks, and add holding fire as the last."""
    features = candidates.features
    holding = candidates.count
    candidates.count += 1
    clear_features(candidates)
    favourite = holding
    for k in range(holding):
        attack = candidates.attacks[k]
        share = max(-0.2, attack.rating / best) if best > 0 else 0.0
        candidates.prior[k] = _SHARPNESS * (share - 1) if best > 0 else -_LOSING
        if share > 0.999 and (favourite == holding or attack.slot == Weapon.GUN):
            favourite = k
        features[AttackFeature.PART + attack.part][k] = 1.0
        features[AttackFeature.USES_MISSILE][k] = attack.slot
        features[AttackFeature.MISSILE_AT_TREADS][k] = attack.slot * (attack.part == Weapon.TREADS)
        features[AttackFeature.SHOOTERS][k] = min(candidates.places[k], 6) / 3
        if candidates.answers[k] != NOBODY:
            features[AttackFeature.ODDS + candidates.answers[k]][k] = 1.0
    candidates.prior[holding] = -_SHARPNESS if best > 0 else 0.0
    candidates.prior[favourite] += FAVOURITE
    features[AttackFeature.HOLDS_FIRE][holding] = 1.0
    for k in range(candidates.count):
        features[AttackFeature.PRIOR][k] = candidates.prior[k] / 8


@kernel
def choose_target(setup: Setup, game: Game, mind: AgentState) -> int:
    """The number of the foe to attack next, with its `Attack` in the volley; or NOBODY."""
    workspace = workspace_of(mind)
    candidates = workspace.candidates
    volley = volley_of(mind)
    while True:
        number = _choose_foe(setup, game, mind)
        if number == NOBODY:
            return NOBODY
        planned = volley.attacks[number]
        before = planned.rating
        best = _list_attacks(setup, game, mind, number, _MOST_ODDS)
        if planned.rating < _OUT_OF_DATE * before:
            continue
        _describe_attacks(candidates, best)
        observe_subject(setup, game, mind, survey_of(mind).foes[number].unit)
        workspace.subject[Subject.OPPORTUNITY] = min(volley.in_range_count, 12) / 6
        workspace.subject[Subject.DANGER] = best > 0
        chosen = choose(mind, Head.ATTACK)
        if chosen == candidates.count - 1:
            planned.rating = 0.0
            continue
        planned.part = candidates.attacks[chosen].part
        planned.halves = candidates.attacks[chosen].halves
        planned.slot = candidates.attacks[chosen].slot
        return number
