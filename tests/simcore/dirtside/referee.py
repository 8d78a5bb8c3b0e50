"""Reads the log of a Dirtside game, and checks it against the rules. It imports no engine code."""

import functools
import math
from collections import Counter
from types import SimpleNamespace

INCHES = {
    "ogre": {"town": 4, "water": 4, "crater": 4, "swamp": 6},
    "tracked": {"town": 4, "forest": 4, "swamp": 6, "water": None, "crater": None},
    "hover": {"town": 6, "forest": None, "crater": None},
    "foot": {"swamp": 4, "water": None, "crater": 6},
}
QUALITY = {"none": 4, "basic": 6, "enhanced": 8, "superior": 10}


def sides_of(die):
    return int(die[1:])


def shifted(die, sizes):
    return max(4, min(12, die + 2 * sizes))


def place(at):
    column, row = divmod(int(at), 100)
    return complex(column * math.sqrt(3) / 2, row + (column % 2 == 0) / 2)


def apart(one, other):
    gap = place(one) - place(other)
    across = round(abs(gap.real) / (math.sqrt(3) / 2))
    return 2 * round(across + max(0, abs(gap.imag) - across / 2))


def cuts(start, end, at):
    """Whether a line passes well inside a hex. One that only grazes it is let pass."""
    line, spot = place(end) - place(start), place(at) - place(start)
    along = (spot / line).real
    return 0 < along < 1 and abs(spot - along * line) < 0.499


class Referee:
    def __init__(self, scene):
        self.terrain, self.rules = scene["map"]["terrain"], scene["rules"]
        self.roads = {frozenset(pair) for pair in scene["map"]["roads"]}
        screens = [at for at, name in self.terrain.items() if name in ("forest", "town")]
        self.sees = functools.cache(
            lambda a, b: a == b or not any(cuts(a, b, s) for s in screens if s not in (a, b))
        )
        self.units = {
            name: self._unit(unit, scene["kinds"]) for name, unit in scene["units"].items()
        }
        self.turn, self.flying, self.strike, self.owed = 0, [], None, None

    @staticmethod
    def _unit(unit, kinds):
        kind = SimpleNamespace(
            **{"stealth": 0, "mode": "foot", "hardened": False} | kinds[unit["kind"]]
        )
        parts = Counter({name: part["count"] for name, part in kind.parts.items()} or {"gun": 1})
        parts["treads"] = getattr(kind, "treads", 0)
        state = {"hex": None, "dug_in": False, "alive": True, "fixed": False, "out_until": 0}
        return SimpleNamespace(kind=kind, side=unit["side"], parts=parts, **state)

    def read(self, log):
        self.last_go = log[-1]["turn"], log[-1]["step"]
        for number, event in enumerate(log):
            if event["turn"] != self.turn:
                self.turn, self.fired, self.moved, self.active = (
                    event["turn"],
                    Counter(),
                    Counter(),
                    set(),
                )
            try:
                owed, self.owed = self.owed, None
                assert owed is None or owed.items() <= event.items(), f"expected {owed}"
                if event["event"] in ("part_lost", "treads_lost"):
                    assert owed or self.rammed, "a loss without cause"
                getattr(self, f"on_{event['event']}", lambda event: None)(event)
            except AssertionError as error:
                raise AssertionError(f"event {number}: {error}: {event}") from None

    def speed(self, unit):
        speed, left = unit.kind.move, getattr(unit.kind, "treads", 0)
        for boxes, after in getattr(unit.kind, "track", ()):
            left -= boxes
            speed = after if unit.parts["treads"] <= left else speed
        return speed

    def on_set_up(self, event):
        unit = self.units[event["units"][0]]
        unit.hex, unit.dug_in = event["hex"], event["dug_in"]

    def on_activated(self, event):
        assert not self.active & {*event["units"]}, "activated twice"
        assert all(self.units[name].side == event["side"] for name in event["units"]), "out of turn"
        self.active |= {*event["units"]}
        self.acting = event["units"]

    def on_held_fire(self, event):
        assert event["unit"] in self.active
        assert self.units[event["unit"]].kind.category == "ogre"
        self.acting = [event["unit"]]

    def on_moved(self, event):
        unit = self.units[name := event["units"][0]]
        assert name in self.acting, "moves out of its activation"
        assert not unit.fixed, "cannot move"
        assert unit.out_until < self.turn, "disabled"
        assert unit.hex == event["start"]
        mode = "ogre" if unit.kind.category == "ogre" else unit.kind.mode
        for at in event["path"]:
            assert apart(unit.hex, at) == 2, "a jump"
            inches = INCHES[mode].get(self.terrain[at], 2)
            inches = (2 if mode == "foot" else 1) if {unit.hex, at} in self.roads else inches
            assert inches, "impassable"
            assert not self.moved[name] or self.moved[name] + inches <= self.speed(unit), "too far"
            foes = [u for u in self.units.values() if u.hex == at and u.side != unit.side]
            assert mode == "ogre" or not foes, "enters an enemy's hex"
            self.moved[name] += inches
            unit.hex, unit.dug_in = at, False

    def on_hazard(self, event):
        assert self.terrain[event["hex"]] == "swamp"
        self.units[event["unit"]].fixed = event["die"] == 6

    def on_freeing(self, event):
        assert event["freed"] == (event["die"] == 6)
        unit = self.units[event["unit"]]
        unit.fixed = not event["freed"] or hasattr(unit, "immobilized")

    def on_flushed(self, event):
        self.units[event["unit"]].dug_in = False

    def on_immobilized(self, event):
        self.units[event["unit"]].fixed = self.units[event["unit"]].immobilized = True

    def on_disabled(self, event):
        self.units[event["unit"]].out_until = self.turn + 1

    def on_destroyed(self, event):
        self.units[event["unit"]].alive, self.units[event["unit"]].hex = False, None

    def on_treads_lost(self, event):
        self.units[event["unit"]].parts["treads"] -= event["lost"]
        assert self.units[event["unit"]].parts["treads"] == event["left"] >= 0

    def on_part_lost(self, event):
        self.units[event["unit"]].parts[event["part"]] -= 1

    def on_missile(self, event):
        unit, weapon = self.units[event["unit"]], event["shots"][0]["weapon"]
        markers = event["real"] + event["dummies"]
        counts = {"open": (3, 5), "closed": (1, 5), "fusion": (1, 1)}[event["sheaf"]]
        assert (len(event["real"]), len(markers)) == counts or event["counter_battery"]
        assert event["counter_battery"] or any(self.sees(unit.hex, at) for at in markers), "unseen"
        assert all(apart(unit.hex, at) <= 96 for at in markers)
        for k, at in enumerate(markers if markers[1:] else []):
            assert min(apart(at, other) for other in markers[:k] + markers[k + 1 :]) <= 4
        self.fired[event["unit"], weapon] += weapon == "racks"
        assert self.fired[event["unit"], weapon] <= unit.parts[weapon] > 0, "no missile"
        unit.parts["missiles"] -= weapon == "missiles"
        self.flying.append((event["unit"], event["turn"], event["step"]))

    def on_called(self, event):
        observer = self.units[event["observer"]]
        assert self.sees(observer.hex, event["hex"]), "unseen"
        assert apart(observer.hex, event["hex"]) <= 60
        assert not event["target"] or observer.kind.designates
        self.flying.append((event["unit"], event["turn"], event["step"]))

    def on_strike(self, event):
        sent = next(each for each in self.flying if each[0] == event["unit"])
        now = event["turn"], event["step"]
        assert sent[1:] != now or now == self.last_go, "lands at once"
        self.flying.remove(sent)
        self.strike = event

    on_negated = on_turned_back = on_strike

    def _direct(self, event, unit, target):
        """The dice of a shot: to hit, then power and impact."""
        weapon, stealth, part = event["shots"][0]["weapon"], target.kind.stealth, event["part"]
        gun = SimpleNamespace(**unit.kind.parts.get(weapon, vars(unit.kind)))
        self.fired[event["unit"], weapon] += 1
        assert self.fired[event["unit"], weapon] <= unit.parts[weapon], "fires twice"
        assert unit.out_until < self.turn, "disabled"
        inches = apart(unit.hex, event["hex"])
        assert inches <= gun.range, "out of range"
        damage = [sides_of(gun.power), sides_of(gun.impact)]
        if event["manner"] == "anti air":
            return {"control": 10, "signature": QUALITY[target.kind.ecm]}, damage
        assert self.sees(unit.hex, target.hex), "unseen"
        is_hasty = weapon == "gun" and 2 * self.moved[event["unit"]] > unit.kind.move
        shift = (inches <= gun.range / 3) - (inches > gun.range * 2 / 3) - is_hasty - stealth
        size = {"treads": 5, None: getattr(target.kind, "size", 1)}.get(part, 3)
        aim = {
            "control": shifted(QUALITY[unit.kind.fire_control], shift),
            "signature": 14 - 2 * size,
        }
        cover = {"town": 10, "forest": 6, "swamp": 6}.get(self.terrain[target.hex])
        cover = 10 if target.dug_in or part not in (None, "treads") else cover
        if getattr(gun, "guided", False):
            aim["signature"] = QUALITY[getattr(target.kind, "ecm", "none")]
            aim |= {"pds": 10} if part else {}
        if target.kind.category == "infantry":
            is_strong = gun.support or getattr(gun, "troops", "") == "powered"
            return aim, [8 if is_strong else 6, {None: 8, 6: 6, 10: 4}[cover]]
        return aim | ({"cover": cover} if cover else {}), damage

    def _area(self, event, unit, target):
        strike = self.strike
        inches = min((apart(at, target.hex) for at in strike["real"]), default=0)
        assert not target.kind.hardened
        if strike["sheaf"] == "fusion":
            assert 2 < inches <= 10
            return {}, [12, 10] if inches <= 6 else [8, 8 if target.dug_in else 10]
        assert inches <= 2, "outside the blast"
        assert not event["part"] or (strike["target"], strike["part"]) == (
            event["target"],
            event["part"],
        )
        if unit.kind.category == "ogre":
            return {}, [12, 12]
        return {}, [sides_of(unit.kind.power), sides_of(unit.kind.impact)]

    def on_attack(self, event):
        unit, target, part = self.units[event["unit"]], self.units[event["target"]], event["part"]
        assert target.alive
        assert target.parts[part] > 0 if target.kind.category == "ogre" else part is None
        self.rammed = event["manner"] == "ram"
        if self.rammed:
            assert unit.hex == target.hex
            aim, damage = {}, [12, 12]
        else:
            aim, damage = (self._area if event["manner"] == "area" else self._direct)(
                event, unit, target
            )
        sides = {role: die["sides"] for role, die in event["dice"].items()}
        faces = {role: die["face"] for role, die in event["dice"].items()}
        assert all(1 <= faces[role] <= sides[role] for role in faces)
        if aim and faces["control"] <= max(faces[role] for role in aim if role != "control"):
            assert sides == aim, f"the dice should be {aim}"
            return
        armor = sides_of(target.kind.parts.get(part, vars(target.kind))["armor"])
        power, impact = (shifted(die, -target.kind.stealth) for die in damage)
        dice = aim | {"power": power, "impact": impact, "armor": armor}
        assert sides | {"tie": 10} == dice | {"tie": 10}, f"the dice should be {dice}"
        self._owe(event, target, faces)

    def _owe(self, event, target, faces):
        name, part = event["target"], event["part"]
        pick = max if part in (None, "treads") else min
        margin = pick(faces["power"], faces["impact"]) - faces["armor"]
        is_tie = margin == 0 and target.kind.category == "vehicle"
        assert event["outcome"] == ("damage" if margin > 0 else "tie" if is_tie else "no effect")
        if margin > 0 and part == "treads":
            self.owed = {
                "event": "treads_lost",
                "unit": name,
                "lost": min(margin, target.parts[part]),
            }
        elif margin > 0:
            self.owed = {"event": "part_lost" if part else "destroyed", "unit": name}
        elif is_tie and 2 <= faces["tie"] <= 8:
            self.owed = {"event": "disabled" if faces["tie"] <= 6 else "immobilized", "unit": name}
