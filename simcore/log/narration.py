"""Puts a game's log into words that can be followed on a real table."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from simcore.log.entries import Happening
from simcore.state.limits import WHOLE_HEX

OFF_MAP = "off the map"

# One of each, and several.
PART_WORDS = {
    "gun": ("gun", "guns"),
    "missile": ("missile", "missiles"),
    "main": ("main battery", "main batteries"),
    "secondary": ("secondary", "secondaries"),
    "antipersonnel": ("AP gun", "AP guns"),
    "missiles": ("missile", "missiles"),
    "racks": ("rack", "racks"),
    "arms": ("arm", "arms"),
    "cruise_missiles": ("cruise missile", "cruise missiles"),
    "treads": ("treads", "treads"),
    "core": ("core", "cores"),
}
_TASK_WORDS = {
    "clear obstacle": "clear the obstacle",
    "repair drive": "repair the drive of",
    "repair guns": "repair the guns of",
}

# A line for each event. Where there are several, `_variant` picks one.
_LINES = {
    "first_move": "The die shows {die}: the first move goes to {first}",
    "set_up": "{units} set{s} up in {hex}",
    "set_up secret": "{units} set{s} up in {hex}, in secret",
    "entry_chosen": "{force} will enter by: {zone}",
    "entry_chosen chooser": "{chooser} picks where {force} will enter: {zone}",
    "option_chosen": "{owner} chooses its force: {option}",
    "option_chosen rolled": "{owner} rolls for its force: {option}",
    "route_chosen": "{owner} will enter by {hex}, and notes its exit in secret: {exit}",
    "arrival": "{force}{rolls_and} does not arrive",
    "arrival arrives": "{force}{rolls_and} arrives",
    "landed": "{units} land{s} from {craft}: {route}",
    "craft_left": "{unit} is empty, and leaves play",
    "obstacle_found": "{unit} sights an obstacle in {hex}",
    "identified": "{unit} in {hex} is identified: {kind}",
    "bombardment": "{owner} calls for a cruise missile: {route}",
    "moved": "{units}: {route}",
    "regrouped": "{units} form{s} a group",
    "hazard": "{unit} rolls {die} for the terrain in {hex}: {fate}",
    "hazard disabled": "{unit} rolls {die} for the terrain in {hex}: fails",
    "held": "{unit} holds the ground; turns held: {turns}",
    "recovery": "{unit}{rolls_and} stays disabled",
    "recovery recovered": "{unit}{rolls_and} recovers",
    "attack": "{shots} at {aim}: {outcome}",
    "spillover": "  spillover on {aim}: {outcome}",
    "cargo": "  the same die on {aim}: {outcome}",
    "damage": "  {target}{rolls_and} loses {points} SP, {left} left",
    "damage shots": "{shots} at {target}: {points} SP, {left} left",
    "disabled": "  {unit} is disabled",
    "destroyed": "  {unit} is destroyed",
    "captured": "{unit} is captured",
    "treads_lost": "  {unit}{rolls_and} loses {lost} of its treads, {left} left",
    "part_lost": "  {unit} loses 1 {weapon}, {left} left",
    "overrun": "overrun in {hex}",
    "again": "{units} spend{s} 1 MP to stay in {hex}",
    "round": "{firing}'s round",
    "withdrawn": "{unit} leaves the fight, and stays in {hex}",
    "overrun_over": "the overrun in {hex} is over",
    "ram": "{unit}{rolls_and} rams {target} in {hex}",
    "ram_roll": "  {target} rolls {die}, {result}",
    "ram_attack": "  the collision on {aim}: {outcome}",
    "crush": "{unit} drives over {target}'s group, and kills nobody",
    "crush kills": "{unit} drives over {target}'s group",
    "picked_up": "{unit}'s group picks up {pack}",
    "dropped": "{unit}'s group drops {pack}",
    "reloaded": "{unit} reloads from {pack}, {left} left",
    "mounted": "{unit} goes aboard {carrier}",
    "dismounted": "{unit} gets off {carrier}",
    "dismounted swims": "{unit} swims clear of {carrier}",
    "unfolding": "{unit} unfolds",
    "unfolding ready": "{unit} is ready to fire",
    "launched": "{unit} launches: {route}",
    "interception": "{unit} at a missile aimed at {hex}: needs {needs}, rolls {dice}, {hit}",
    "interception cruise": "{shooter} at it in {hex}: needs {needs}, rolls {dice}, {hit}",
    "missile_down shot down": "  the missile rolls {die}, and is gone",
    "missile_down bursts": "  the missile rolls {die}, and bursts",
    "missile_down fratricide": "  the missile is lost in {hex}, too near an earlier blast",
    "blast": "the missile explodes in {hex}",
    "blast_attack": "  on {aim}: {odds}, {outcome}",
    "self_destruct": "{unit} destroys itself in {hex}",
    "work": "{units} in {hex}, to {task}:{rolls_and} it is {done}",
    "work target": "{units} in {hex}, to {task} {target}:{rolls_and} it is {done}",
    "works": "{owner} hides a {works} in {hex}",
    "works obstacle": "{owner} hides an obstacle in {hex}",
    "works entrenchment": "{hex} has a trench for {holds}",
    "works deep": "{hex} has a trench for all its squads",
    "works revetment": "{hex} has a revetment for size {holds}",
    "mine": "{unit} sets off a road mine in {hex}",
    "mine needs": "a mine in {hex} needs {needs} under {unit}, rolls {die}: it {fires}",
    "mine_found": "{unit} finds a mine in {hex}",
    "mine_disarmed": "  a mine in {hex} is disarmed",
    "face_down": "{marker} in {hex} is a dummy",
    "face_down units": "{marker} in {hex} hides {units}",
    "revealed": "{marker} in {hex} is turned up: a dummy",
    "revealed units": "{marker} in {hex} is turned up: {units}",
    "wasted": "{shots} at {hex}: nothing is there",
    "demolition": "{shots} at the {part} {hexes}: {outcome}",
    "terrain": "  {hex} is now {terrain}",
    "terrain obstacle": "  {hex} is closed to craft and armor",
    "terrain cleared-obstacle": "  {hex} is open to craft again",
    "road_cut": "  the road in {hex} is cut",
    "road_cut bridge": "  the bridge in {hex} falls",
    "road_mended": "  the road in {hex} is mended",
    "bridge_down": "  the bridge between {hex} and {across} falls",
    "ridge_levelled": "  the ridge between {hex} and {across} is levelled",
    "fall": "  {unit} falls with it, and rolls {dice}",
    "fall stuck": "  {unit} falls with it, rolls {dice}, and is stuck",
    "mine_carried": "{unit} takes an anti-Ogre mine, in secret",
    "mine_carried giver": "{giver} hands its anti-Ogre mine to {unit}, in secret",
    "mine_planted": "{unit} plants a mine under {target}, rolls {die}: it {fires}",
    "critical_hit": "  the critical hit is an XX",
    "critical_hit harmless": "  the critical hit rolls {die}, no effect",
    "critical_hit die": "  the critical hit rolls {die}",
    "breakdown": "  {unit} cannot {cannot} until it is repaired",
    "breakdown turns": "  {unit} rolls {turns}, and cannot {cannot} for that many turns",
    "restored": "{unit} can {can} again",
    "smoke": "{unit} lays smoke in {hex}",
    "smoke_cleared": "the smoke in {hex} clears",
    "casualty": "  the group rolls {die} for its loss: {unit}",
    "replaced": "  {unit} is now {becomes}",
    "rearmed": "{unit} draws a missile from {source}, and has {missiles}",
    "towed": "  {tower} tows {unit} off the map",
    "towed hex": "  {tower} tows {unit} to {hex}",
    "directed": "{unit} directs fire on {hex}; directions left: {left}",
    "climbed": "{units} come{s} down from the roofs in {hex}",
    "climbed up": "{units} climb{s} to the roofs in {hex}",
    "smoke_issued": "{unit} takes a smoke round, and has {rounds}",
    "smoke_round": "{unit} puts a smoke round in {hex}, {left} left",
    "suppression": "{shots} to suppress {hex}: strength {strength}",
    "suppressed": "  on {aim}, with no cover: {outcome}",
    "flew": "{unit}{rises} stays {height} over {start}",
    "flew path": "{unit}{rises} flies {height}: {route}",
    "touched_down": "  {unit} lands in {hex}",
    "forced_down": "  {unit}{rolls_and} crashes in {hex}",
    "forced_down survives": "  {unit}{rolls_and} makes a forced landing in {hex}",
    "climbed_out": "{unit} climbs from {hex}, rolls {die}, and is shot down",
    "climbed_out survives": "{unit}{rolls_and} leaves the game from {hex}",
    "embarked": "{units} board{s} {aircraft}",
    "disembarked": "{units} get{s} off {aircraft} in {hex}",
    "tube_fired": "{unit} launches a cruise missile, {left} left: {route}",
    "ejected": "{unit} has ejected the missile that was hit",
    "detonated": "{unit} sets off a cruise missile in its own hex, {hex}",
    "founded": "{unit} founds a factory in {hex}",
    "ordered": "the factory in {hex} starts on {kind}, in secret, for turn {due}",
    "built": "the factory in {hex} delivers {units}",
    "build_delayed": "the factory in {hex} has no room to deliver {kind}",
    "build_delayed no_counters": "the factory in {hex} cannot deliver {kind}: no counter is left",
    "razed": "{unit} destroys {owner}'s factory in {hex}",
    "overhauled": "{unit} is rearmed in {hex}",
    "overhauled repaired": "{unit} is repaired in {hex}",
    "dug_in": "{unit} digs in at {hex}, and is now a {becomes}",
    "resigned": "{owner} resigns",
}


def _shots(shots: list[Happening]) -> str:
    names = []
    for (unit, at), own in itertools.groupby(shots, lambda shot: (shot["unit"], shot["hex"])):
        counts = Counter((shot["weapon"], shot["shot_down"]) for shot in own)
        weapons = [
            f"{f'{n} ' * (n > 1)}{PART_WORDS[weapon][n > 1]}{' shot down' * lost}"
            for (weapon, lost), n in counts.items()
        ]
        names.append(f"{unit}{'' if weapons == ['gun'] else ' ' + ', '.join(weapons)} ({at})")
    return " + ".join(names)


def _target(event: Happening) -> str:
    part = event.get("part")
    if event["target"] is None:
        return f"the road in {event['hex']}" if part == "road" else f"hex {event['hex']}"
    return f"{event['target']}{f' {PART_WORDS[part][0]}' if part else ''} in {event['hex']}"


def _roll(event: Happening) -> str:
    if event["die"] is None:
        return f"no roll, {event['result']}"
    shift = event.get("stealth", 0)
    less = f" {'less' if shift > 0 else 'plus'} {abs(shift)}" if shift else ""
    result = "hit" if event.get("needs") and event["result"] == "X" else event["result"]
    if result == "D" and event.get("part") in PART_WORDS:
        result = "D, which an Ogre ignores"
    elif event.get("ignored"):
        result = "D, which it ignores"
    return f"rolls {event['die']}{less}, {result}"


def _outcome(event: Happening) -> str:
    if event["die"] is None or "strength" not in event:
        return _roll(event)
    if event.get("needs"):
        return f"strength {event['strength']:g} needs {event['needs']}, {_roll(event)}"
    return f"{event['strength']:g}:{event['defense']} is {event['odds']}, {_roll(event)}"


def _variant(event: Happening) -> str:
    """The line for a key of the event that is set, or for a value that it has; or the plain one."""
    words = [key for key, value in event.items() if value]
    words += ["deep"] * (event.get("works") == "entrenchment" and event["holds"] == WHOLE_HEX)
    words += [event[key] for key in ("fate", "works", "terrain") if key in event]
    variants = (f"{event['event']} {word}" for word in words)
    return next((variant for variant in variants if variant in _LINES), event["event"])


def _phrases(event: Happening) -> dict[str, str]:
    dice = event.get("dice") or ([event["die"]] if event.get("die") else [])
    rolled = (", " if event["event"] == "work" else "+").join(map(str, dice))
    start = event.get("start") or event.get("hex") or OFF_MAP
    weapon, task = event.get("weapon") or event.get("part"), str(event.get("task"))
    one = PART_WORDS[weapon][0] if weapon in PART_WORDS else ""
    return {
        "units": " + ".join(event.get("units", [])),
        "s": "s" * (len(event.get("units", [])) == 1),
        "force": "'s ".join(filter(None, (event.get("owner"), event.get("detachment")))),
        "shots": _shots(event.get("shots", [])),
        "hexes": "-".join(event.get("hexes", [])),
        "route": " > ".join([start, *event.get("path", []), *[OFF_MAP] * event.get("leaves", 0)]),
        "dice": rolled,
        "rolls_and": f" rolls {rolled} and" if rolled else "",
        "height": "nap-of-earth" if event.get("altitude") == "nap" else "at low altitude",
        "rises": " takes off and" * event.get("takes_off", False),
        "weapon": one,
        "shooter": f"{event.get('unit')}{f' {one}' * (weapon != 'gun')}",
        "task": _TASK_WORDS.get(task, task),
        "aim": _target(event) if {"target", "hex"} <= event.keys() else "",
        "outcome": _outcome(event) if "result" in event else "",
        "hit": "hit" if event.get("hit") else "miss",
        "done": "done" if event.get("done") else "not done",
        "fires": "goes off" if event.get("fires") else "fails",
    }


def describe_event(event: Happening) -> str:
    """One line. A consequence of the line before starts with two spaces."""
    return _LINES[_variant(event)].format_map(event | _phrases(event))


def heading_of(event: Happening) -> str:
    return "Turn {turn}, {side}: {step}".format_map(event) if event["side"] else "Set-up"


def narrate(
    log: Iterable[Happening], describe: Callable[[Happening], str] = describe_event
) -> Iterator[str]:
    """Each step in which something happened, under a heading."""
    for heading, events in itertools.groupby(log, heading_of):
        yield heading
        depth = 1
        for event in events:
            if event["event"] not in (
                "round",
                "overrun_over",
            ):  # the indent and the shots tell these
                yield "  " * depth + describe(event)
            depth += (event["event"] == "overrun") - (event["event"] == "overrun_over")
