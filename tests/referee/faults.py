"""Breaches of the base rules, and the finding that each must draw."""

from tests.referee.board import Board
from tests.referee.planting import Fault, Spot, after, one_more, setting

HOPE, ADVANCED, OGRE = "forlorn-hope", "forlorn-hope:advanced", "forlorn-hope:ogre"
CLASSIC, SKIRMISH = "mark-iii-attack", "skirmish"


def in_fire_step(spot):
    return spot["step"] == "fire"


def at_a_unit(spot):
    return in_fire_step(spot) and spot["part"] is None


def firing(weapon):
    return lambda spot: in_fire_step(spot) and spot.weapons() == [weapon]


def _is_long_walk(spot):
    """Three hexes are the most for infantry, and only by road."""
    on_foot = spot.kind(spot["units"][0]) == "infantry"
    return on_foot and len(spot["path"]) == 3 and not spot["leaves"]


def _is_plain_move(spot):
    return spot["start"] and len(spot["path"]) >= 2


def _is_through(spot):
    return spot["step"] == "movement" and _is_plain_move(spot) and not spot["leaves"]


def _is_slowed_ogre_move(spot):
    """Its whole move, after it has lost a third of its treads."""
    past = spot.log[: spot.index]
    slowed = any(event["event"] == "treads_lost" and event["left"] <= 30 for event in past)
    return spot.kind(spot["units"][0]) == "mark-iii" and slowed and len(spot["path"]) == 2


def _step_back(spot):
    spot["path"].append([spot["start"], *spot["path"]][-2])


def _pave_nothing(spot):
    spot.scene["map"].update(roads=[], rails=[], road_ends=[], rail_ends=[])


def _dig_crater(spot):
    _pave_nothing(spot)
    spot.scene["map"]["terrain"][spot["path"][0]] = "crater"


def _tank(side, at):
    return {"kind": "heavy-tank", "side": side, "detachment": "", "lost": {}, "hex": at}


def _block_way(spot):
    enemy = next(side for side in spot.scene["sides"] if side != spot["side"])
    spot.scene["units"]["block"] = _tank(enemy, spot["path"][0])


def _crowd(spot):
    for n in range(5):
        spot.scene["units"][f"crowd {n}"] = _tank(spot["side"], spot["path"][-1])


def _outside_zone(spot):
    zone = spot.scene["sides"]["defender"]["detachments"][""]["setup"]
    spot.change(hex=next(at for at in spot.scene["map"]["terrain"] if at not in zone))


def _lower_limit(spot):
    spot.scene["sides"]["defender"]["setup_limits"][0]["attack"] = 0


def _close_edges(spot):
    spot.scene["sides"][spot["side"]]["escape"] = []


def _shorten_range(spot):
    shot = spot["shots"][0]
    distance = Board(spot.scene["map"]).distance(shot["hex"], spot["hex"])
    spot.scene["kinds"][spot.kind(shot["unit"])]["range"] = distance - 1


def _double_shot(spot):
    spot["shots"].append(spot["shots"][0])


def _flip_result(spot):
    spot.change(result="no effect" if spot["result"] == "X" else "X")


def _flip_side(spot):
    spot.change(firing=next(side for side in spot.scene["sides"] if side != spot["firing"]))


def _flip_recovery(spot):
    spot.change(recovered=not spot["recovered"])


def _kill_target(spot):
    spot.insert(1, event="destroyed", unit=spot["target"])


def _spill_on_target(spot):
    spot.insert(1, event="spillover")


def _move_at_once(spot):
    when = {"turn": spot["turn"] + 1, "side": spot.scene["units"][spot["unit"]]["side"]}
    move = {"units": [spot["unit"]], "start": spot["hex"], "path": [], "leaves": False}
    spot.log[spot.index + 1 :] = [when | {"step": "movement", "event": "moved"} | move]


def _cut_short(spot):
    spot.log[spot.index + 1 :] = [spot.event | {"event": "overrun_over"}]


def _is_tank_on_treads(spot):
    return spot["part"] == "treads" and spot.kind(spot["shots"][0]["unit"]) == "heavy-tank"


def _is_ogre_on_squad(spot):
    return set(spot.weapons()) == {"antipersonnel"} and spot["result"] == "no effect"


def _leave_riders(spot):
    spot.change(units=spot["units"][:1])


def _has_riders(spot):
    return spot.kind(spot["units"][0]) == "gev-pc" and len(spot["units"]) > 1


def _shrink_carriers(spot):
    spot.scene["kinds"][spot.kind(spot["carrier"])]["carry"] = 0


def _is_miss(spot):
    return at_a_unit(spot) and spot["result"] == "no effect"


def _is_enemy_hit(spot):
    return in_fire_step(spot) and spot.scene["units"][spot["unit"]]["side"] != spot["side"]


FAULTS = {
    "an unknown event": Fault(HOPE, "moved", setting(event="teleported"), "unknown event"),
    "a turn gone back": Fault(
        HOPE, "moved", setting(turn=1), "out of order", lambda spot: spot["turn"] > 2
    ),
    "a move in the fire step": Fault(HOPE, "moved", setting(step="fire"), "in the wrong step"),
    "set up outside the zone": Fault(HOPE, "set_up", _outside_zone, "outside its set-up zone"),
    "over the set-up limit": Fault(CLASSIC, "entry_chosen", _lower_limit, "over the set-up limit"),
    "entry from the wrong edge": Fault(
        HOPE, "moved", setting(path=["0101"]), "enters outside", lambda spot: not spot["start"]
    ),
    "held back off the map": Fault(
        CLASSIC, "moved", setting(step="second move"), "must enter", lambda spot: not spot["start"]
    ),
    "escape by a closed edge": Fault(
        HOPE, "moved", _close_edges, "may not escape", lambda spot: spot["leaves"]
    ),
    "a hex too far": Fault(HOPE, "moved", _step_back, "too far", _is_long_walk, "tactical"),
    "the bonus with no road": Fault(
        HOPE, "moved", _pave_nothing, "too far", _is_long_walk, "tactical"
    ),
    "a slowed Ogre at full speed": Fault(
        CLASSIC, "moved", _step_back, "too far", _is_slowed_ogre_move, "rush"
    ),
    "a jump": Fault(
        SKIRMISH, "moved", lambda s: s["path"].insert(0, "1108"), "do not touch", _is_plain_move
    ),
    "into a crater": Fault(SKIRMISH, "moved", _dig_crater, "forbidden terrain", _is_plain_move),
    "through an enemy": Fault(SKIRMISH, "moved", _block_way, "through an armed", _is_through),
    "overstacking": Fault(SKIRMISH, "moved", _crowd, "overstacked", _is_through),
    "a disabled unit moves": Fault(
        SKIRMISH,
        "disabled",
        _move_at_once,
        "moves while disabled",
        lambda spot: _is_enemy_hit(spot) and spot["side"] != spot.log[0]["first"],
    ),
    "a missing hazard roll": Fault(HOPE, "hazard", Spot.remove, "missing hazard roll"),
    "a second hazard roll": Fault(HOPE, "hazard", Spot.repeat, "no hazard roll is due"),
    "a misread hazard roll": Fault(
        HOPE, "hazard", setting(die=2), "wrong fate", lambda spot: spot["fate"] == "safe"
    ),
    "a missing recovery": Fault(HOPE, "recovery", Spot.remove, "missing recovery"),
    "a misread recovery": Fault(HOPE, "recovery", _flip_recovery, "wrong recovered"),
    "out of range": Fault(SKIRMISH, "attack", _shorten_range, "out of range", firing("gun")),
    "a second shot": Fault(SKIRMISH, "attack", _double_shot, "fires twice", in_fire_step),
    "a second shot in a round": Fault(HOPE, "attack", _double_shot, "fires twice", after("round")),
    "a main battery twice": Fault(CLASSIC, "attack", _double_shot, "fires twice", firing("main")),
    "a spent missile": Fault(HOPE, "attack", _double_shot, "no missile left", firing("missile")),
    "antipersonnel twice": Fault(
        OGRE, "attack", Spot.repeat, "a second antipersonnel attack", _is_ogre_on_squad
    ),
    "tanks pool on treads": Fault(
        CLASSIC, "attack", _double_shot, "may not pool on treads", _is_tank_on_treads
    ),
    "a wrong strength": Fault(HOPE, "attack", one_more("strength"), "wrong strength"),
    "a wrong defence": Fault(HOPE, "attack", one_more("defense"), "wrong defense", at_a_unit),
    "wrong odds": Fault(HOPE, "attack", setting(odds="automatic"), "wrong odds", _is_miss),
    "a wrong result": Fault(HOPE, "attack", _flip_result, "wrong result"),
    "a die of seven": Fault(HOPE, "attack", setting(die=7), "a die shows 1 to 6"),
    "a missing loss": Fault(HOPE, "destroyed", Spot.remove, "missing destroyed", after("attack")),
    "a missing disabling": Fault(HOPE, "disabled", Spot.remove, "missing disabled"),
    "a loss without cause": Fault(HOPE, "attack", _kill_target, "without cause", _is_miss),
    "a missing spillover": Fault(HOPE, "spillover", Spot.remove, "missing spillover"),
    "spillover on the target": Fault(
        HOPE, "attack", _spill_on_target, "spillover without cause", _is_miss
    ),
    "too many treads": Fault(
        CLASSIC, "treads_lost", one_more("lost"), "wrong lost", after("attack")
    ),
    "the wrong part lost": Fault(CLASSIC, "part_lost", setting(part="arms"), "wrong part"),
    "wrong building damage": Fault(HOPE, "damage", one_more("points"), "wrong points"),
    "a missing overrun": Fault(HOPE, "overrun", Spot.remove, "missing overrun"),
    "the wrong side fires first": Fault(
        SKIRMISH, "round", _flip_side, "wrong firing", after("overrun")
    ),
    "an overrun cut short": Fault(SKIRMISH, "overrun", _cut_short, "ends too soon"),
    "a wrong ram toll": Fault(
        CLASSIC,
        "treads_lost",
        one_more("lost"),
        "wrong lost",
        lambda spot: spot["step"] == "movement" and spot.near(-2) == "ram_roll",
    ),
    "a misread ram": Fault(CLASSIC, "ram_roll", _flip_result, "wrong result"),
    "a free ram": Fault(CLASSIC, "ram", Spot.repeat, "rams without moving in"),
    "a missing crush": Fault(CLASSIC, "crush", Spot.remove, "missing crush", after("moved")),
    "no room aboard": Fault(ADVANCED, "mounted", _shrink_carriers, "no room aboard"),
    "cargo left behind": Fault(ADVANCED, "moved", _leave_riders, "move whole", _has_riders),
    "riders spared the die": Fault(ADVANCED, "cargo", Spot.remove, "missing cargo"),
    "a bottomless pack": Fault(ADVANCED, "reloaded", one_more("left"), "wrong left"),
    "a second reload": Fault(
        ADVANCED, "reloaded", Spot.repeat, "needs no missile", lambda spot: spot["left"]
    ),
}
