"""The keys of a board game's `[rules]`. docs/reference/keys.md describes each."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import (
    Field,
    create_model,
    model_validator,
)

from simcore.ogre.addons.catalog import RULES
from simcore.ogre.state import limits
from simcore.scenario.reading import Table

Turn = Annotated[int, Field(ge=1, le=limits.MAX_TURNS)]


class _Switches(Table):
    close_combat: Literal["overrun", "ram"] = "overrun"
    stacking: Annotated[int, Field(ge=1, le=limits.MAX_STACKING)] = 5
    turn_limit: Turn = 60
    stall_turns: Turn = 10
    casualties: Literal["owner", "random"] = "random"
    riders_stack: bool = False
    infantry_stops_ogres: bool = False
    building_cover: bool = True
    infantry_overrun_damage: Literal[4, 8] = 4
    early_escapes_count: bool = True
    end_at_goal: bool = False
    destructible: bool = False
    self_destruct: bool = False
    capture_stuck: bool = False
    critical_hits: bool = False
    critical_xx: Literal["never", "1-1", "2-1", "3-1", "4-1"] = "never"
    smoke: bool = False
    deep_trenches: bool = False
    self_destruct_blast: Literal["table", "total"] = "table"
    undersea_fire: bool = False
    submerged_missiles: Literal["own hex", "any target"] = "own hex"
    rearming: bool = False
    gev_pc_price: Literal["today", "article", "old"] = "today"
    line_of_sight: bool = False
    elevation: bool = False
    anti_air: Literal["standard", "alternate"] = "standard"
    suppression: bool = False
    thick_ice: bool = False
    builds_per: Literal["factory", "army"] = "factory"
    build_tiers: bool = False
    ogre_repair: bool = False
    dig_in: bool = False

    @model_validator(mode="after")
    def _readings_need_their_rules(self) -> "_Switches":
        for reading, rule in READINGS.items():
            is_set = getattr(self, reading) != _Switches.model_fields[reading].default
            if is_set and not getattr(self, rule):
                raise ValueError(f"`{reading}` needs `{rule} = true`")
        if self.riders_stack and self.stacking == 1:
            raise ValueError("`riders_stack` needs a `stacking` of 2 or more")
        return self


_OWN = {rule.switch: (bool, False) for rule in RULES.values() if rule.switch}
if TYPE_CHECKING:
    RuleSwitches = _Switches
else:
    RuleSwitches = create_model("RuleSwitches", __base__=_Switches, __module__=__name__, **_OWN)

# Switches that mean something only under another.
READINGS = {
    "critical_xx": "critical_hits",
    "self_destruct_blast": "self_destruct",
    "submerged_missiles": "undersea_fire",
    "elevation": "line_of_sight",
}
# Switches that pick a scenario's game. The others settle points that the rules leave open.
OPTIONAL_RULES = (
    *("close_combat", "stacking", "destructible", "self_destruct", "capture_stuck"),
    *("critical_hits", "smoke", "deep_trenches", "undersea_fire"),
    *("rearming", "gev_pc_price", "line_of_sight", "elevation", "suppression"),
    *("build_tiers", "ogre_repair", "dig_in", *_OWN),
)
