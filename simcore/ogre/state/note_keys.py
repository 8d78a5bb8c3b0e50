"""The keys that many notes share. Each names a field of the log `Entry`, then how to read it."""

UNIT = {"unit": "unit:unit"}
HEX = {"hex": "subject:hex"}
HERE = UNIT | HEX
UNITS = {"units": "list:units"}
SHOTS = {"shots": "list:shots"}
DICE = {"dice": "list:dice"}
TARGET = {"target": "unit:unit"} | HEX
ROLL = {"die": "die:die", "result": "result:result"}
STRIKE = {"strength": "amount:halves", "defense": "against"} | ROLL
OWNER = {"owner": "subject:side"}
DETACHMENT = OWNER | {"detachment": "unit:detachment"}
FLIGHT = {"altitude": "amount:altitude", "takes_off": "result:flag"}
FATE = {"die": "die:die", "survives": "result:flag"}
KIND = HEX | {"kind": "unit:kind"}
ACROSS = HEX | {"across": "amount:hex"}
