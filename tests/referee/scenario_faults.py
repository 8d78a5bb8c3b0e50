"""Breaches of the rules that scenarios turn on, and the finding that each must draw."""

from pathlib import Path

from tests.referee.planting import Fault, Spot, after, one_more, setting

AMBUSH = "convoy:ambush"
BEACHHEAD, ICEPICK = "beachhead:assorted+advanced", "icepick"
ALLIES = str(Path(__file__).parents[1] / "data" / "allies.toml")
MISSILES = f"{ALLIES}:missiles"
CROSSING = str(Path(__file__).parents[1] / "data" / "crossing.toml")


def terms(**values):
    """Change the terms of the detachment that acts."""
    return lambda spot: spot.terms(spot["units"][0]).update(values)


def rules(**values):
    return lambda spot: spot.scene["rules"].update(values)


def figures(kind, **values):
    return lambda spot: spot.scene["kinds"][kind].update(values)


def side(name, **values):
    return lambda spot: spot.scene["sides"][name].update(values)


def by(kind):
    """A unit of a kind moves, sets up or fires first."""

    def fits(spot):
        names = spot.event.get("units") or [shot["unit"] for shot in spot.event.get("shots", ())]
        return spot.kind(names[0] if names else spot["unit"]) == kind

    return fits


def both(*tests):
    return lambda spot: all(fits(spot) for fits in tests)


def having(**values):
    return lambda spot: values.items() <= spot.event.items()


def _is_on_water(spot):
    return spot.scene["map"]["terrain"][spot["hex"]] == "water"


def _paint(terrain):
    return lambda spot: spot.scene["map"]["terrain"].update({spot["path"][0]: terrain})


def _rewrite(terrain, **values):
    return lambda spot: spot.scene["map"]["own_terrain"][terrain].update(values)


def _put_off(spot):
    spot.scene["sides"][spot["owner"]]["detachments"][spot["detachment"]]["arrives"] = 99


def _take_other_option(spot):
    spot.change(option="pursuit" if spot["option"] == "ambush" else "ambush")


def _take_other_exit(spot):
    for route in spot.scene["sides"]["defender"]["routes"]:
        route["exit"] = []


def _leaves_by_the_exit(spot):
    chosen = next(event for event in spot.log if event["event"] == "route_chosen")
    return spot["leaves"] and [spot["start"], *spot["path"]][-1] == chosen["exit"]


def _sail_first(spot):
    move = {"units": [spot["craft"], *spot["units"]], "path": [], "leaves": False}
    spot.insert(0, event="moved", **move)


def _land_on_water(spot):
    spot.change(path=[spot["start"]])


def _is_sunk_with_craft(spot):
    before = spot.log[spot.index - 1]
    sinks = before["event"] == "destroyed" and "craft" in spot.kind(before["unit"])
    return sinks and spot.kind(spot["unit"]) == "heavy-tank"


def _pool_pulses(spot):
    spot["shots"].append(spot["shots"][0])


def _fire_thrice(spot):
    spot.repeat()
    spot.repeat()


def _is_first_pulse_after_a_try(spot):
    tries = [e for e in spot.log if e["event"] == "interception" and e["turn"] == spot["turn"]]
    return len(tries) == 1 and spot["result"] == "no effect"


def _hold_back(spot):
    """Its identification is never logged."""
    spot.log[:] = [
        event
        for event in spot.log
        if (event["event"], event.get("unit")) != ("identified", spot["unit"])
    ]


def _identify_at_once(spot):
    spot.insert(1, event="identified", unit="reactor", kind="reactor")


def _is_in_total_blast(spot):
    blast = spot.log[spot.index - 2]
    is_fire = spot.near(-1) == "destroyed" and blast["event"] == "self_destruct"
    return is_fire and spot["hex"] != blast["hex"]


def _disable_target(spot):
    spot.insert(1, event="disabled", unit=spot["target"])


def _is_d_on_hunter(spot):
    return spot["result"] == "D" and spot.kind(spot["target"]) == "tank-hunter"


def _ally_with_target(spot):
    sides = spot.scene["sides"]
    sides["partisans"]["team"] = sides["garrison"]["team"]


def _is_partisan_fire(spot):
    return spot["side"] == "partisans" and spot["step"] == "fire"


def _call_for_fewer(spot):
    spot.scene["sides"]["fleet"]["cruise_missiles"]["stock"] = 0


def _start_unharmed(spot):
    spot.scene["units"]["veteran"]["lost"] = {}


def _flip_done(spot):
    spot.change(done=not spot["done"])


def _keep_in_the_lot(spot):
    spot.change(units=spot["units"][1:])


def _leave_out_a_unit_that_plays(spot):
    placed = [event["units"][0] for event in spot.log if event["event"] == "set_up"]
    spot["units"].append(next(n for n in placed if spot.scene["units"][n]["side"] == spot["owner"]))


def _take_spare_mines(spot):
    units = spot.scene["units"]
    spot.scene["units"] = {name: u for name, u in units.items() if u["kind"] != "spare-mine"}


def _roll_all(die):
    return lambda spot: spot.change(dice=[die] * len(spot["dice"]))


def _is_mine_laid(spot):
    return spot["task"].startswith("lay") and spot["done"]


def _is_only_push(spot):
    return "pushed_out" not in (spot.near(-1), spot.near(1))


def _opens_step(spot):
    return spot.log[spot.index - 1]["step"] == "movement"


def _push_far(spot):
    spot.change(hex="1208")


def _is_harmless_crush(spot):
    return spot["unit"] == "hulk" and spot.near(-1) == "moved"


def _is_loaded_move(spot):
    """A vehicle with its riders, which fill more than one stacking point."""
    return spot.kind(spot["units"][0]) == "gev-pc" and len(spot["units"]) == 4 and spot["path"]


def _count_riders_beside_a_tank(spot):
    tank = {"kind": "heavy-tank", "side": spot["side"], "detachment": "", "lost": {}}
    spot.scene["units"]["parked"] = tank | {"hex": spot["path"][-1]}
    spot.scene["rules"]["close_combat"] = "ram"  # under which no move may overstack


def _disband_the_callers(spot):
    when = {key: spot[key] for key in ("turn", "side", "step")}
    spot.log.insert(spot.index, when | {"event": "resigned", "owner": spot["owner"]})


def _swap_defenders(spot):
    other = spot.log[spot.index + 1 :]
    spot.change(firing=next(e["firing"] for e in other if e["event"] == "round"))


def _opens_a_defence_by_two_sides(spot):
    rest = spot.log[spot.index + 1 :]
    following = next(e for e in rest if e["event"] in ("round", "overrun_over"))
    return following["event"] == "round" and spot["side"] not in (
        spot["firing"],
        following["firing"],
    )


_ENTERS, _IN_FIRE_STEP = having(start=None), having(step="fire")
_PULSE = both(by("pulse-laser"), _IN_FIRE_STEP)

_DETACHMENTS = {
    "a stage out of order": Fault(ICEPICK, "set_up", terms(stage=0), "out of order", by("mark-ii")),
    "a stack short": Fault(ICEPICK, "set_up", terms(stacks=4), "wrong stacks", by("light-tank")),
    "an escort astray": Fault(
        ICEPICK, "set_up", terms(stack_with=["rudolf"]), "away from its hosts", by("infantry")
    ),
    "an ambush too near": Fault(AMBUSH, "set_up", terms(keep_off=40), "too near the enemy"),
    "an early arrival": Fault(AMBUSH, "arrival", _put_off, "arrives out of its time"),
    "a missing arrival": Fault(ALLIES, "arrival", Spot.remove, "missing arrival", having(needs=5)),
    "a misread arrival": Fault(
        ALLIES, "arrival", setting(die=6), "wrong arrives", having(arrives=False)
    ),
    "both options": Fault("convoy", "option_chosen", Spot.repeat, "one of its options, once"),
    "the other option's units": Fault("convoy", "option_chosen", _take_other_option, "not in play"),
    "a column that enters abreast": Fault(
        "forlorn-hope", "moved", terms(column=True), "too far", _ENTERS, "rush"
    ),
    "an exit off the route": Fault(
        AMBUSH, "moved", _take_other_exit, "may not escape", _leaves_by_the_exit, "rush"
    ),
    "an escape out of its turns": Fault(
        ALLIES,
        "moved",
        side("fleet", escape_turns={"first": 99, "last": 99}),
        "may not escape in this turn",
        having(leaves=True),
    ),
    "waiting without leave": Fault(
        BEACHHEAD,
        "moved",
        terms(may_wait=False),
        "must enter",
        both(_ENTERS, having(turn=1)),
        "tactical",
    ),
    "on foot where all must ride": Fault(
        AMBUSH, "moved", terms(mounted=True), "must take the field aboard", by("infantry"), "rush"
    ),
    "fire at an ally": Fault(
        ALLIES, "attack", _ally_with_target, "fires at a friend", _is_partisan_fire
    ),
    "starting damage forgotten": Fault(
        ALLIES, "treads_lost", _start_unharmed, "wrong left", having(unit="veteran")
    ),
}
_LANDINGS = {
    "a craft on land": Fault(
        ALLIES, "moved", _paint("clear"), "forbidden", both(by("armored-landing-craft"), _ENTERS)
    ),
    "a craft in an obstacle": Fault(
        ALLIES, "moved", _paint("obstacle"), "forbidden", both(by("armored-landing-craft"), _ENTERS)
    ),
    "too big for its craft": Fault(
        ALLIES,
        "mounted",
        figures("armored-landing-craft", ferries=4),
        "cannot ride",
        by("superheavy"),
    ),
    "a landing under way": Fault(ALLIES, "landed", _sail_first, "a craft that has moved"),
    "a landing at sea": Fault(ALLIES, "landed", _land_on_water, "must land on a shore"),
    "an empty craft stays": Fault(ALLIES, "craft_left", Spot.remove, "missing craft_left"),
    "a tank outlives its craft": Fault(
        BEACHHEAD, "destroyed", Spot.remove, "missing destroyed", _is_sunk_with_craft, "rush"
    ),
    "squads never swim": Fault(
        BEACHHEAD, "dismounted", Spot.remove, "missing dismounted", after("destroyed"), "rush"
    ),
    "an obstacle on land": Fault(
        ALLIES, "works", setting(hex="1101"), "needs shallow water", having(works="obstacle")
    ),
    "an obstacle unseen": Fault(
        BEACHHEAD, "obstacle_found", Spot.remove, "missing obstacle_found", player="rush"
    ),
    "an obstacle cleared too soon": Fault(
        ALLIES, "work", _flip_done, "wrong done", having(task="clear obstacle")
    ),
}
_FIRE = {
    "pooled pulses": Fault(ICEPICK, "attack", _pool_pulses, "pools with nothing", _PULSE),
    "a third pulse at a missile": Fault(ALLIES, "interception", _fire_thrice, "no pulse left"),
    "a pulse fired twice": Fault(
        ALLIES, "attack", Spot.repeat, "fires twice", both(_PULSE, _is_first_pulse_after_a_try)
    ),
    "an easy interception": Fault(ALLIES, "interception", setting(needs=5), "wrong needs"),
    "a stopped missile flies on": Fault(
        ALLIES, "interception", Spot.remove, "wrong missiles shot down", having(hit=True)
    ),
    "marines fire down without the rule": Fault(
        ICEPICK,
        "attack",
        rules(undersea_fire=False),
        "cannot harm it",
        both(by("marines"), _IN_FIRE_STEP, _is_on_water),
        "rush",
    ),
    "a missile from under water": Fault(
        f"{ALLIES}:ram",
        "attack",
        rules(submerged_missiles="own hex"),
        "only at marines in its hex",
        lambda spot: by("mark-iii")(spot) and spot["shots"][0]["hex"] < "0300",
    ),
    "spared by the total blast": Fault(
        ALLIES, "destroyed", Spot.remove, "missing destroyed", _is_in_total_blast
    ),
    "a cruise missile too many": Fault(MISSILES, "bombardment", _call_for_fewer, "too many"),
    "a cruise missile from the wrong edge": Fault(
        MISSILES, "bombardment", setting(path=["0101"]), "enters outside"
    ),
    "no help from the long flight": Fault(
        MISSILES, "interception", one_more("needs"), "wrong needs", having(cruise=True)
    ),
    "a blast off target": Fault(MISSILES, "blast", setting(hex="0101"), "wrong hex"),
    "a forbidden target": Fault(
        ALLIES,
        "attack",
        figures("tank-hunter", targets=["building"]),
        "not a target for the weapon",
        by("tank-hunter"),
    ),
    "a D that is not ignored": Fault(
        ALLIES, "attack", _disable_target, "without cause", _is_d_on_hunter
    ),
    "an Ogre escapes the trap": Fault(
        ALLIES, "fall", setting(stuck=False), "wrong stuck", having(stuck=True)
    ),
    "a terrain's own cover": Fault(
        ALLIES,
        "attack",
        _rewrite("dunes", cover=3),
        "wrong defense",
        lambda spot: (
            spot["hex"] == "0502" and spot.kind(spot["target"]) == "gev" and _IN_FIRE_STEP(spot)
        ),
    ),
    "an Ogre ashore unidentified": Fault(ICEPICK, "identified", _hold_back, "missing identified"),
    "a building identified from afar": Fault(
        ICEPICK, "moved", _identify_at_once, "identified without cause"
    ),
}
_BRIDGING = having(task="bridge stream", done=True)
_CROSSING = {
    "a lot that gives a unit too many": Fault(
        CROSSING, "left_out", _keep_in_the_lot, "never set up"
    ),
    "a unit that the lot left out plays": Fault(
        CROSSING, "left_out", _leave_out_a_unit_that_plays, "not in play"
    ),
    "a hex left overstacked": Fault(
        CROSSING, "pushed_out", Spot.remove, "left overstacked", _is_only_push, "crowding"
    ),
    "a push with room to spare": Fault(
        CROSSING, "pushed_out", rules(stacking=9), "pushed out without cause", player="crowding"
    ),
    "a push across the map": Fault(
        CROSSING, "pushed_out", _push_far, "cannot be pushed there", player="crowding"
    ),
    "riders that take no room": Fault(
        f"{CROSSING}:riders-stack",
        "moved",
        _count_riders_beside_a_tank,
        "overstacked",
        _is_loaded_move,
    ),
    "an Ogre with no AP gun among infantry": Fault(
        f"{CROSSING}:ram",
        "crush",
        rules(infantry_stops_ogres=True),
        "stopped by infantry",
        _is_harmless_crush,
    ),
    "work in the movement step": Fault(
        CROSSING, "work", setting(step="movement"), "in the wrong step", _opens_step
    ),
    "a mine from no stock": Fault(
        CROSSING, "work", _take_spare_mines, "no spare mine", _is_mine_laid
    ),
    "a mine laid on a 4": Fault(CROSSING, "work", _roll_all(4), "wrong done", _is_mine_laid),
    "a stream bridged on a 5": Fault(CROSSING, "work", _roll_all(5), "wrong done", _BRIDGING),
    "a bridge that is never built": Fault(
        CROSSING, "stream_bridged", Spot.remove, "missing stream_bridged"
    ),
    "a bridge with no stream": Fault(
        CROSSING, "stream_bridged", setting(across="1208"), "no stream is there"
    ),
    "a missile for a side with no units": Fault(
        MISSILES, "bombardment", _disband_the_callers, "no units calls a missile"
    ),
    "defenders that fire out of order": Fault(
        ALLIES, "round", _swap_defenders, "wrong firing", _opens_a_defence_by_two_sides
    ),
    "a squad that the owner picks": Fault(CROSSING, "casualty", Spot.remove, "missing casualty"),
}
SCENARIO_FAULTS = _DETACHMENTS | _LANDINGS | _FIRE | _CROSSING
