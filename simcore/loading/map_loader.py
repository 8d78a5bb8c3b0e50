"""Finds and loads the maps that a scenario names: bundled, typed, traced, or a user's in place."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from simcore.messages.errors import InputError, in_source, under_key, unknown
from simcore.scenario.files import inputs
from simcore.scenario.files.names import folded
from simcore.scenario.files.reading import DATA, Document, bundled, display_name, find
from simcore.scenario.maps.grid_map import Map, MapFile, build_map
from simcore.scenario.maps.terrain import TerrainFile, terrain_chart
from simcore.scenario.schema import Scenario

OWN_MAPS = "OGRESIM_MAPS"
_TILED = (".tmx", ".tmj", ".json")
_ENDINGS = (".toml", *_TILED)


def load_map(path: Path, chart: TerrainFile | None = None) -> Map:
    """The map in a typed file or a Tiled one."""
    chart = chart or terrain_chart()
    if path.suffix.lower() not in _TILED:
        with (document := Document(path)).blamed():
            return build_map(document.validated(MapFile), chart)
    from simcore.scenario.maps.tiled.tracing import read_tiled

    with in_source(display_name(path)):
        return build_map(read_tiled(path, chart), chart)


def replacements(given: Mapping[str, str], used: list[str]) -> dict[str, str]:
    """The user's own files for bundled maps: those given, and then those in `OGRESIM_MAPS`."""
    chosen = dict(given)
    for name in chosen:
        if name not in bundled("maps"):
            raise InputError(unknown("bundled map", name, bundled("maps")), f"replace_maps.{name}")
    read = inputs.current()
    if read.saved_in is not None:
        return {name: read.own_maps[name] for name in used if name in read.own_maps} | chosen
    if not (folder := os.path.expanduser(os.environ.get(OWN_MAPS, ""))):
        return chosen
    if not os.path.isdir(folder):
        raise InputError(f"{folder} is not a folder", source=OWN_MAPS)
    files = [path for path in sorted(Path(folder).iterdir()) if path.suffix.lower() in _ENDINGS]
    if not {folded(path.stem) for path in files} & {*bundled("maps")}:
        cause = f"no file in {folder} is named for a bundled map, as g1.tmx or g1.toml would be"
        raise InputError(cause, source=OWN_MAPS)
    for name in (name for name in used if name not in chosen):
        own = [path for path in files if folded(path.stem) == name]
        if len(own) > 1:
            raise InputError(f"it holds both {own[0].name} and {own[1].name}", source=OWN_MAPS)
        if own:
            chosen[name] = read.own_maps[name] = str(own[0].absolute())
    return chosen


def maps_of(scenario: Scenario, folders: Sequence[Path]) -> tuple[Scenario, list[list[Map]]]:
    """The scenario with its maps' clean names and replacements, and those maps in rows."""

    def found(name: str, key: str) -> Path:
        with under_key(key):
            return find(name, "maps", *folders)

    rows = [[scenario.map]] if isinstance(scenario.map, str) else scenario.map
    paths = {name: found(name, "map") for row in rows for name in row}
    stems = {name: path.stem for name, path in paths.items() if DATA in path.parents}
    own = replacements(scenario.replace_maps or {}, list(stems.values()))
    for stem, file in own.items():
        path = found(file, f"replace_maps.{stem}")
        paths |= {name: path for name in stems if stems[name] == stem}
    boards = {name: load_map(path, scenario.chart()) for name, path in paths.items()}
    clean = [[stems.get(name, name) for name in row] for row in rows]
    named = {"map": clean[0][0] if isinstance(scenario.map, str) else clean}
    scenario = scenario.model_copy(update=named | {"replace_maps": own or None})
    return scenario, [[boards[name] for name in row] for row in rows]
