"""`map`."""

import os
from collections.abc import Sequence
from pathlib import Path

from experiments.authoring.map_view import MapView
from experiments.core.arguments.cases import CaseLike, changes_of, open_case
from experiments.core.disk import claims, exports, files
from simcore.loading.map_loader import load_map, replacements
from simcore.messages.errors import InputError
from simcore.scenario.files.names import matched, slug
from simcore.scenario.files.patches import Settings
from simcore.scenario.files.reading import DATA, bundled, find, read_toml
from simcore.scenario.maps.grid_map import Map


def _map_file(name: CaseLike) -> Path | None:
    """None for a case. A name that is both a map and a scenario is the map."""
    text = os.fspath(name) if isinstance(name, str | os.PathLike) else ""
    try:
        path = find(text, "maps", Path())
    except InputError:
        if not text or ":" in text or matched(text, bundled("scenarios")) in bundled("scenarios"):
            return None
        raise
    if DATA in path.parents:
        return Path(replacements({}, [path.stem]).get(path.stem, path))
    return (
        None if path.suffix == ".toml" and "sides" in [slug(k) for k in read_toml(path)] else path
    )


def _board(name: CaseLike, settings: Settings, unset: Sequence[str]) -> Map:
    if (path := _map_file(name)) is None:
        return open_case(name, settings, unset).board
    if changes_of(settings, unset).words():
        raise InputError(f"they change a scenario, and {name} is a map", source="--set and --unset")
    return load_map(path)


def _contents(board: Map, view: MapView, path: Path) -> dict[Path, bytes]:
    from experiments.authoring import map_files

    suffix, tileset = path.suffix.lower(), path.with_name(f"{path.stem}-tiles.png")
    if exports.is_picture(path):
        return {path: exports.signed(view.plot(), path, "map", dpi=200)}
    if suffix == ".tmx":
        return {
            tileset: map_files.tileset_image(board),
            path: map_files.as_tmx(board, tileset.name),
        }
    if suffix == ".toml":
        return {path: map_files.as_toml(board).encode()}
    raise InputError("name a .png, .svg, .pdf, .toml or .tmx file", source=f"--out {path}")


def _save(path: Path, contents: dict[Path, bytes], overwrite: bool) -> list[Path]:
    """Write them all or none. `overwrite` is the user's word for the file that they named alone."""
    with claims.claimed(path.parent, path.name) as claim, files.writing(path):
        own = [each.name for each in contents if exports.is_signed(each, "map")]
        if os.path.lexists(path) and not overwrite and path.name not in own:
            cause = "that file exists; name a new one, or add --overwrite"
            raise InputError(cause, source=f"--out {path}")
        swap = claim.swap()
        for each, data in contents.items():
            swap.add(each.name, data)
        swap.commit([*own, *[path.name] * (not path.is_dir())])
    return list(contents)


def map(
    name: CaseLike,
    *,
    set: Settings = (),
    unset: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
) -> MapView:
    """Read a map, to look at it or to convert it.

    Args:
        name: A bundled map; a `.toml`, `.tmx` or `.tmj` file; or a case, for its board.
        set: New values for keys of the scenario, by path.
        unset: Paths of keys to delete, before `set` applies.
        out: A picture with every hex numbered (`.png`, `.svg` or `.pdf`), or the map as a file to
            edit (`.toml`, or `.tmx` for Tiled).
        overwrite: Whether to replace that file. Its own earlier picture is always replaced.
    """
    view = MapView(board := _board(name, set, unset))
    if out is None and overwrite:
        raise InputError("it needs --out", source="--overwrite")
    if out is not None:
        path = Path(out).expanduser()
        view.files += _save(path, _contents(board, view, path), overwrite)
    return view
