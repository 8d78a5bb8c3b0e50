"""Where each note keeps its values: for each key, a field of the `Entry` and how to read it."""

from simcore.state.log import Note

_UNIT = {"unit": "unit:unit"}
_HEX = {"hex": "subject:hex"}
_HERE = _UNIT | _HEX
_UNITS = {"units": "list:units"}
_SHOTS = {"shots": "list:shots"}
_DICE = {"dice": "list:dice"}
_TARGET = {"target": "unit:unit"} | _HEX
_ROLL = {"die": "die:die", "result": "result:result"}
_STRIKE = {"strength": "amount:halves", "defense": "against"} | _ROLL
_OWNER = {"owner": "subject:side"}
_DETACHMENT = _OWNER | {"detachment": "unit:detachment"}
_FLIGHT = {"altitude": "amount:altitude", "takes_off": "result:flag"}
_FATE = {"die": "die:die", "survives": "result:flag"}
_KIND = _HEX | {"kind": "unit:kind"}
_ACROSS = _HEX | {"across": "amount:hex"}

FIELDS: dict[Note, dict[str, str]] = {
    Note.FIRST_MOVE: {"first": "subject:side", "die": "amount"},
    Note.SET_UP: _UNITS | _HEX,
    Note.ENTRY_CHOSEN: _DETACHMENT | {"choice": "amount"},
    Note.MOVED: _UNITS | {"start": "subject:hex", "path": "list:path", "leaves": "amount:flag"},
    Note.REGROUPED: _UNITS | _HEX,
    Note.HAZARD: _HERE | {"die": "die"},
    Note.HELD: _UNIT | {"turns": "amount"},
    Note.RECOVERY: _UNIT | {"die": "die:die", "recovered": "result:flag"},
    Note.ATTACK: _SHOTS | _TARGET | _STRIKE | {"stealth": "stealth"},
    Note.SPILLOVER: _TARGET | _STRIKE,
    Note.CARGO: _TARGET | _STRIKE,
    Note.DAMAGE: _SHOTS | _DICE | {"target": "unit:unit", "points": "amount", "left": "subject"},
    Note.DISABLED: _HERE,
    Note.DESTROYED: _HERE,
    Note.CAPTURED: _HERE,
    Note.TREADS_LOST: _UNIT | _DICE | {"lost": "amount", "left": "subject"},
    Note.PART_LOST: _UNIT | {"part": "part:weapon", "left": "subject", "rack_missiles": "amount"},
    Note.OVERRUN: _HEX,
    Note.AGAIN: _UNITS | _HEX,
    Note.ROUND: {"firing": "subject:side"},
    Note.WITHDRAWN: _HERE,
    Note.OVERRUN_OVER: _HEX,
    Note.RAM: _UNIT | _DICE | {"target": "subject:unit", "hex": "amount:hex"},
    Note.RAM_ROLL: _TARGET | _ROLL,
    Note.RAM_ATTACK: _TARGET | _STRIKE,
    Note.CRUSH: _UNIT | {"target": "subject:unit", "kills": "amount:flag"},
    Note.PICKED_UP: _UNIT | {"pack": "subject:unit"},
    Note.DROPPED: _UNIT | {"pack": "subject:unit"},
    Note.RELOADED: _UNIT | {"pack": "subject:unit", "left": "amount"},
    Note.MOUNTED: _UNIT | {"carrier": "subject:unit"},
    Note.DISMOUNTED: _UNIT | {"carrier": "subject:unit", "forced": "amount:flag"},
    Note.UNFOLDING: _UNIT | {"ready": "amount:flag"},
    Note.LAUNCHED: _HERE | {"path": "list:path", "becomes": "amount:kind"},
    Note.INTERCEPTION: _HERE
    | _DICE
    | {"weapon": "part:weapon", "cruise": "amount:flag", "needs": "against", "hit": "result:flag"},
    Note.MISSILE_DOWN: _HEX | {"fate": "amount:fate", "die": "die:die"},
    Note.BLAST: _HEX,
    Note.BLAST_ATTACK: _TARGET | _ROLL | {"odds": "amount:odds", "stealth": "stealth"},
    Note.SELF_DESTRUCT: _HERE,
    Note.WORK: _UNITS | _DICE | _TARGET | {"task": "part:task", "done": "amount:flag"},
    Note.WORKS: _HEX | {"owner": "unit:side", "works": "part:works", "holds": "amount"},
    Note.MINE: _HERE
    | {"owner": "amount:side", "needs": "against:die", "die": "die:die", "fires": "result:flag"},
    Note.MINE_FOUND: _HERE | {"owner": "amount:side"},
    Note.MINE_DISARMED: _HEX | {"owner": "unit:side", "on_road": "amount:flag"},
    Note.FACE_DOWN: _UNITS | _HEX | {"marker": "unit:unit"},
    Note.REVEALED: _UNITS | _HEX | {"marker": "unit:unit"},
    Note.WASTED: _SHOTS | _HEX,
    Note.DEMOLITION: _SHOTS | _STRIKE | {"hexes": "list:path", "part": "part:demolition"},
    Note.TERRAIN: _HEX | {"terrain": "amount:terrain"},
    Note.ROAD_CUT: _HEX | {"bridge": "amount:flag"},
    Note.ROAD_MENDED: _HEX,
    Note.BRIDGE_DOWN: _ACROSS,
    Note.RIDGE_LEVELLED: _ACROSS,
    Note.FALL: _HERE | _DICE | {"stuck": "amount:flag"},
    Note.MINE_CARRIED: _UNIT | {"giver": "subject:unit"},
    Note.MINE_PLANTED: _UNIT
    | {"target": "subject:unit", "hex": "amount:hex", "die": "die", "fires": "result:flag"},
    Note.CRITICAL_HIT: _HERE | {"harmless": "amount:flag", "die": "die:die"},
    Note.BREAKDOWN: _HERE | _DICE | {"cannot": "part:system", "turns": "amount:die"},
    Note.RESTORED: _HERE | {"can": "part:system"},
    Note.SMOKE: _HERE,
    Note.SMOKE_CLEARED: _HEX,
    Note.OPTION_CHOSEN: _OWNER | {"choice": "amount"},
    Note.ROUTE_CHOSEN: _OWNER | {"choice": "amount"},
    Note.ARRIVAL: _DETACHMENT
    | {"needs": "against:die", "die": "die:die", "arrives": "result:flag"},
    Note.LANDED: _UNITS | {"craft": "unit:unit", "start": "subject:hex", "path": "list:path"},
    Note.CRAFT_LEFT: _HERE,
    Note.OBSTACLE_FOUND: _HERE,
    Note.IDENTIFIED: _HERE,
    Note.BOMBARDMENT: _OWNER | {"path": "list:path"},
    Note.CASUALTY: _HERE | {"die": "amount"},
    Note.REPLACED: _HERE | {"becomes": "amount:kind"},
    Note.REARMED: _UNIT | {"source": "subject:unit", "missiles": "amount"},
    Note.TOWED: _UNIT | {"tower": "subject:unit", "hex": "amount:hex"},
    Note.DIRECTED: _HERE | {"left": "amount"},
    Note.CLIMBED: _UNITS | _HEX | {"up": "amount:flag"},
    Note.SMOKE_ISSUED: _UNIT | {"rounds": "amount"},
    Note.SMOKE_ROUND: _HERE | {"left": "amount"},
    Note.SUPPRESSION: _SHOTS | _HEX | {"strength": "amount:halves"},
    Note.SUPPRESSED: _TARGET | _STRIKE,
    Note.FLEW: _UNIT | _FLIGHT | {"start": "subject:hex", "path": "list:path"},
    Note.TOUCHED_DOWN: _HERE,
    Note.FORCED_DOWN: _HERE | _FATE,
    Note.CLIMBED_OUT: _HERE | _FATE | {"passengers": "list:units"},
    Note.EMBARKED: _UNITS | _HEX | {"aircraft": "unit:unit"},
    Note.DISEMBARKED: _UNITS | _HEX | {"aircraft": "unit:unit"},
    Note.TUBE_FIRED: _HERE | {"path": "list:path", "left": "amount"},
    Note.EJECTED: _HERE,
    Note.DETONATED: _HERE,
    Note.FOUNDED: _HERE | {"owner": "amount:side"},
    Note.ORDERED: _KIND | {"due": "amount"},
    Note.BUILT: _KIND | _UNITS | {"owner": "amount:side"},
    Note.BUILD_DELAYED: _KIND | {"no_counters": "amount:flag"},
    Note.RAZED: _HERE | {"owner": "amount:side"},
    Note.OVERHAULED: _HERE | {"repaired": "amount:flag"},
    Note.DUG_IN: _HERE | {"becomes": "amount:kind"},
    Note.RESIGNED: _OWNER,
}
