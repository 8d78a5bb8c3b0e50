"""The names that counters and rulebooks print for units, where they differ from ours."""

import functools
import re
import unicodedata

_PRINTED = {
    "infantry": ("Regular Infantry", "Infantry Squad"),
    "engineers": ("Combat Engineer", "Engineer"),
    "marine-engineers": ("Marine Engineer", "Marine Combat Engineer"),
    "heavy-weapons": ("Heavy Weapons Team", "Heavy Weapon Team", "Heavy Weapons Squad"),
    "marine-heavy-weapons": ("Marine Heavy Weapons Team", "Marine Heavy Weapon Team"),
    "superheavy": ("Superheavy Tank",),
    "gev": ("Ground Effect Vehicle",),
    "gev-pc": ("GEV Personnel Carrier",),
    "missile-gev": ("M-GEV",),
    "artillery-drone": ("Light Artillery Drone",),
    "missile-crawler": ("Cruise Missile Crawler",),
    "post-alpha": ("Command Post Alpha", "CP Alpha"),
    "post-beta": ("Command Post Beta", "CP Beta"),
    "post-gamma": ("Command Post Gamma", "CP Gamma"),
    "mobile-command-post": ("Mobile CP",),
    "admin-building": ("Administration Building", "Administrative Building"),
    "doppelsoldner": ("Doppelsoeldner",),
    "mark-i": ("Mark 1",),
    "mark-ii": ("Mark 2",),
    "mark-iii": ("Mark 3",),
    "mark-iii-b": ("Mark 3-B",),
    "mark-iv": ("Mark 4",),
    "mark-v": ("Mark 5",),
    "mark-vi": ("Mark 6",),
    "mark-vii": ("Mark 7",),
}


def bare(name: str) -> str:
    """A unit's name without accents, spaces or marks. `Ogre Mk. III` is `markiii`."""
    text = unicodedata.normalize("NFKD", name).casefold().strip()
    text = re.sub(r"^mk(?=[\W0-9])", "mark", re.sub(r"^ogre[\s_-]+", "", text))
    return re.sub(r"[\s._\u0300-\u036f\u2010-\u2015-]", "", text)


@functools.lru_cache(maxsize=1024)
def printed_forms(name: str) -> set[str]:
    """The bare forms of one of our names: its own, those in print, and their plurals."""
    forms = {bare(form) for form in (name, *_PRINTED.get(name, ()))}
    return forms | {f"{form}s" for form in forms if not form.endswith("s")}
