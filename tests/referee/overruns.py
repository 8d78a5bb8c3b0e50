"""Overruns: who fights, whose round it is, and when the fight ends."""

from tests.referee import packs, weapons
from tests.referee.charts import HOPELESS, odds_of
from tests.referee.defense import defense_of, part_defense
from tests.referee.position import FoulError
from tests.referee.units import MISSILES

BUILDING_ROUNDS = 2


def _is_armed_laser(unit):
    """One that fires pulses is a plain building here."""
    return unit.firepower and not unit.is_pulse_laser


def _crew(vehicle):
    """Riders get off to fight. What a craft carries fights from aboard, and is no target."""
    return [u for u in vehicle.cargo if u.is_squad or (u.is_ferried and u.is_fighter)]


class Fight:
    def __init__(self, game, at):
        self.game, self.hex = game, at
        met = {enemy for unit in game.movers for enemy in game.enemies_met(unit, at)}
        self.buildings = [unit for unit in met if unit.category == "building"]
        counters = game.movers + [u for u in met if u.is_fighter or _is_armed_laser(u)]
        self.fighters = counters + [load for unit in counters for load in _crew(unit)]
        self.firing, self.fired = None, {}
        self.rounds = dict.fromkeys(game.sides, 0)  # against units
        self.building_rounds = 0
        self.at_building = self.acted = self.rammed = self.must_fire = False
        self.idle = set()  # the sides whose last round had no chance of harm
        self.rammers = set()

    def present(self):
        return [
            unit
            for unit in self.fighters
            if not unit.gone and (unit.is_fighter or unit.firepower)  # a silenced laser is out
        ]

    def firing_now(self):
        return [unit for unit in self.present() if unit.side == self.firing]

    def opponents(self, side):
        """Defenders of several sides do not fire at each other."""
        attacker = self.game.side
        foes = [unit for unit in self.present() if (unit.side == attacker) != (side == attacker)]
        return [unit for unit in foes if not unit.is_ferried]

    def is_contested(self):
        return len({unit.side == self.game.side for unit in self.present()}) == 2

    def next_side(self):
        """The defenders in order of play after the attacker, and then the attacker."""
        seat = self.game.order.index(self.game.side) + 1
        order = self.game.order[seat:] + self.game.order[:seat]
        after = order.index(self.firing) + 1 if self.firing else 0
        sides = {unit.side for unit in self.present()}
        return next(side for side in order[after:] + order if side in sides)

    def check_target(self, target):
        targets = self.buildings if self.at_building else self.opponents(self.firing)
        self.game.require(target in targets, "not a target in this round", target)

    def note_attack(self, had_chance):
        self.game.require(not self.rammed, "fires after its side has rammed")
        self.acted = True
        if had_chance:
            self.idle.discard(self.firing)

    def end_round(self):
        self.game.require(self.acted or not self.must_fire, "must fire in its round", self.firing)


def _fight(game):
    if not game.fight:
        raise FoulError("no overrun is being fought")
    return game.fight


def _guns(unit):
    """All its weapons but missiles, which it may always keep."""
    guns = [] if unit.is_ogre else ["gun"] * (unit.kind.guns or 1)
    return guns + [part for part in unit.parts.elements() if part not in MISSILES]


def _pooled(game, units, target):
    return sum(
        weapons.strength_of(game, weapons.Shot(unit, weapon), target)
        for unit in units
        if weapons.is_manned(game, unit)
        for weapon in _guns(unit)
        if weapon != "antipersonnel" or weapons.is_soft(target)
        if weapons.may_target(unit, weapon, target)
    )


def _can_harm(game, units, target):
    strength = _pooled(game, units, target)
    if target.category == "building":
        return strength >= 1
    # Vehicles cannot pool on treads, so two disabled ones of half a point each can do nothing.
    if target.is_ogre and target.treads and any(_pooled(game, [u], target) >= 1 for u in units):
        return True
    if target.is_ogre:
        defenses = [
            part_defense(game, target, part) for part in target.parts if target.exposed(part)
        ]
    else:
        defenses = [defense_of(game, target)]
    return any(odds_of(strength, defense) != HOPELESS for defense in defenses)


def overrun(game, event):
    if game.fight or not game.movers or game.collect("overrun", _survivor(game)) is None:
        raise FoulError("an overrun without cause")
    game.agree(event, hex=_survivor(game).hex)
    game.fight, game.contested = Fight(game, event["hex"]), event["hex"]
    for unit in game.fight.fighters:
        packs.force_drop(game, unit)
        if unit.carrier and not unit.is_ferried:
            game.owe("dismounted", unit)


def _survivor(game):
    return next((unit for unit in game.movers if not unit.gone), None)


def round_(game, event):
    fight = _fight(game)
    fight.end_round()
    late = [unit for unit in game.movers if unit in game.hazards]
    game.require(not late, "missing hazard roll", *late)
    fight.at_building = not fight.is_contested()
    if fight.at_building:
        fight.building_rounds += 1
        fight.rammers.clear()
        standing = any(not building.gone for building in fight.buildings)
        game.require(standing and fight.building_rounds <= BUILDING_ROUNDS, "a round too many")
    game.agree(event, firing=game.side if fight.at_building else fight.next_side())
    fight.firing, fight.fired, fight.acted, fight.rammed = event["firing"], {}, False, False
    fight.rounds[fight.firing] += not fight.at_building
    fight.idle.add(fight.firing)
    for unit in fight.fighters:
        unit.resting = False
    units = fight.firing_now()
    fight.must_fire = any(_can_harm(game, units, foe) for foe in fight.opponents(fight.firing))
    game.sprayed.clear()


def withdrawn(game, event):
    """An Ogre with nothing to fire at those present leaves after two enemy rounds."""
    fight, ogre = _fight(game), game.on_map(event["unit"])
    if not game.require(ogre.is_ogre and ogre in fight.fighters, "may not withdraw", ogre):
        return
    foes = fight.opponents(ogre.side)
    game.require(not any(_pooled(game, [ogre], foe) for foe in foes), "withdraws armed", ogre)
    endured = sum(count for side, count in fight.rounds.items() if side != ogre.side)
    game.require(endured >= 2, "withdraws too soon", ogre)
    fight.fighters.remove(ogre)


def overrun_over(game, event):
    fight = _fight(game)
    fight.end_round()
    game.agree(event, hex=fight.hex)
    sides = {unit.side for unit in fight.present()}
    if fight.is_contested():
        game.require(sides <= fight.idle, "the overrun ends too soon")
    elif game.side in sides and fight.buildings and not any(b.gone for b in fight.buildings):
        game.require(fight.building_rounds == BUILDING_ROUNDS, "the overrun ends too soon")
    for side in sides:
        packs.claim_lone_packs(game, side, fight.hex)
    game.fight = None
    game.sprayed.clear()
